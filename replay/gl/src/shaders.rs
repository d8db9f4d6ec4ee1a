//! Plays a capture once, and listens to what the driver's compiler says through debug output.

mod messages;

use crate::drawing::{Drawing, STAGES, stage_of};
use crate::player::{Observer, Player};
use crate::script::Script;
use crate::timing::fixed_function_shader;
use retake_format::{Capture, EventKind, Note, NoteKind};
use retake_gl_schema::abi::MAX_PARAMS;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Class, call, id};
use retake_replay::shaders::{COMPILING, Compilation, Executable, Program, Stage};
use retake_replay::{Error, Progress, identity};
use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_void};
use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

/// Every shader that a draw uses, with whatever statistics the driver gives. It loads a driver into this process.
pub fn compile_shaders(capture: &Capture, device: Option<&str>, progress: &Progress) -> Result<Compilation, Error> {
    let (script, listener) = (Script::load(capture)?, Listener { progress, heard: Mutex::default() });
    let mut player = Player::new(&script, device, progress)?;
    let mut census = Census { listener: &listener, programs: BTreeMap::new(), draws: 0, unnamed: 0 };
    progress.step(COMPILING, 0, 0)?;
    listen(&mut player, Some(&listener))?;
    let played = player.pass(&mut census);
    // The contexts outlive the listener.
    listen(&mut player, None).and(played)?;

    let (driver, programs) = (player.driver(), Vec::from_iter(census.programs.into_values()));
    let mut notes = Vec::new();
    if programs.iter().all(|program| program.executables.is_empty()) {
        let detail = format!("{} gives none through its debug output", driver.device);
        notes.push(Note::new(NoteKind::Unsupported, "statistics", detail));
    }
    if census.unnamed > 0 {
        let detail = format!("those of {} draws are assembly programs or binaries, and are not listed", census.unnamed);
        notes.push(Note::new(NoteKind::Unsupported, "shaders", detail));
    }
    Ok(Compilation { driver, programs, notes })
}

struct Listener<'a> {
    progress: &'a Progress,
    /// The compiler's messages, by the position of the call that caused them.
    heard: Mutex<BTreeMap<usize, Vec<String>>>,
}

impl Listener<'_> {
    fn executables(&self, calls: RangeInclusive<usize>) -> Vec<Executable> {
        let heard = self.heard.lock().unwrap_or_else(PoisonError::into_inner);
        messages::parse(heard.range(calls).flat_map(|(_, messages)| messages).map(String::as_str))
    }
}

extern "C" fn hear(source: u32, _: u32, _: u32, _: u32, _: i32, message: *const c_char, listener: *const c_void) {
    // SAFETY: a message ends in a zero, and the listener lives for as long as a context has its address.
    let (message, listener) = unsafe { (CStr::from_ptr(message), &*listener.cast::<Listener>()) };
    if let Some(position) = listener.progress.call().filter(|_| source == GL_DEBUG_SOURCE_SHADER_COMPILER) {
        let mut heard = listener.heard.lock().unwrap_or_else(PoisonError::into_inner);
        heard.entry(position).or_default().push(message.to_string_lossy().into_owned());
    }
}

/// Synchronous output makes the driver compile during the call, and not later on another thread.
fn listen(player: &mut Player, listener: Option<&Listener>) -> Result<(), Error> {
    let mut words = [0; MAX_PARAMS];
    if let Some(listener) = listener {
        words[..2].copy_from_slice(&[hear as *const () as u64, std::ptr::from_ref(listener) as u64]);
    }
    for context in player.script.contexts.keys() {
        player.contexts.switch_to_context(*context)?;
        let gl = player.contexts.gl()?;
        // SAFETY: these are a callback of the right signature and its argument, or null.
        unsafe { gl.invoke(id::glDebugMessageCallback, &words) };
        gl.run_all(&[call!(glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS)), call!(glEnable(GL_DEBUG_OUTPUT))]);
    }
    Ok(())
}

/// The positions of the calls that linked a draw's programs, and its shaders.
type Key = (Vec<usize>, Vec<(Stage, u64)>);

struct Census<'a> {
    listener: &'a Listener<'a>,
    programs: BTreeMap<Key, Program>,
    draws: usize,
    unnamed: usize,
}

impl Observer for Census<'_> {
    fn after(&mut self, player: &mut Player, event: usize) -> Result<(), Error> {
        let work = &player.script.work;
        let (kind, calls) = (work.outline.events[event].kind, work.outline.events[event].call..=work.last_calls[event]);
        if !kind.is_draw() {
            return Ok(());
        }
        let (gl, drawing) = (player.contexts.gl()?, Drawing::current(player)?);
        let group = player.script.key(player.contexts.binding().context, Class::Program, 0).0;
        let (mut links, mut shaders) = (Vec::new(), Vec::new());
        let stages = STAGES.into_iter().filter_map(|(target, _)| Some((target, stage_of(target)?)));
        for (target, stage) in stages.filter(|it| (it.1 == Stage::Compute) == (kind == EventKind::Dispatch)) {
            let linked = drawing.stages.iter().find(|linked| linked.kind == target);
            let id = linked.map(|linked| identity(linked.source().as_bytes()));
            shaders.extend(id.or_else(|| fixed_function_shader(gl, &drawing, target)).map(|id| (stage, id)));
            links.extend(linked.and_then(|linked| player.linked.position(group, linked.program)));
        }
        links.dedup();
        self.unnamed += usize::from(shaders.is_empty());
        let program = self.programs.entry((links, shaders)).or_insert_with_key(|(links, shaders)| Program {
            events: Vec::new(),
            shaders: shaders.clone(),
            executables: links.iter().flat_map(|link| self.listener.executables(*link..=*link)).collect(),
        });
        program.events.push(event);
        // Fixed function, and variants for the draw's state.
        for late in self.listener.executables(calls) {
            program
                .executables
                .push(Executable { name: format!("{}, made at draw {}", late.name, self.draws), ..late });
        }
        self.draws += 1;
        Ok(())
    }
}
