//! Programs and shaders of every kind.

use super::Recipe;
use crate::record::Recorder;
use crate::shadow::{CompiledShader, Linked, Program, Shadow};
use retake_format::{Note, NoteKind};
use retake_gl_driver::Gl;
use retake_gl_driver::uniforms;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, Class, Part, Value, call, id};

/// The shaders that exist only to link a program are named down from here, where no driver's names reach.
const LAST_NAME: u32 = u32::MAX;
/// Local parameters beyond the last one that is set are saved up to this many, so that a loop puts them back too.
const USUAL_LOCALS: usize = 96;

fn link_calls(gl: &Gl, program: u32, linked: &Linked) -> Vec<Call> {
    if let Some(binary) = &linked.binary {
        return vec![binary.clone()];
    }
    let shaders = || (0..linked.stages.len() as u32).map(|index| LAST_NAME - index);
    let mut calls = Vec::new();
    for (shader, stage) in shaders().zip(&linked.stages) {
        calls.extend(stage.calls(shader, true));
        calls.push(call!(glAttachShader(program, shader)));
    }
    calls.extend_from_slice(&linked.settings);
    calls.extend(uniforms::attribute_bindings(gl, program));
    calls.push(call!(glLinkProgram(program)));
    calls.extend(shaders().flat_map(|shader| [call!(glDetachShader(program, shader)), call!(glDeleteShader(shader))]));
    calls
}

impl Recorder<'_> {
    /// Read in the program's own context: these are all plain queries.
    pub(super) fn program(&mut self, name: u32) -> Option<Recipe> {
        let gl = self.gl;
        if gl.is(&call!(glIsShader(name)))? {
            return Some(Recipe::default().with(Part::Storage, CompiledShader::calls_of_shader(gl, self.shadow, name)));
        }
        gl.is(&call!(glIsProgram(name))).filter(|exists| *exists)?;
        let mut storage = vec![Call { result: Value::Handle(name.into()), ..call!(glCreateProgram()) }];
        let linked = self.shadow.programs.get(&name).and_then(|known| known.linked.as_ref());
        storage.extend(linked.map(|linked| link_calls(gl, name, linked)).unwrap_or_default());
        if linked.is_some_and(|linked| linked.binary.is_some()) {
            let detail = "it was loaded as a binary, which only the same driver takes; unset RETAKE_KEEP_PROGRAM_BINARIES to avoid that";
            self.capture.recording.note(Note::new(NoteKind::Approximate, "glProgramBinary", detail));
        }
        let mut recipe = Recipe::default();
        if !uniforms::is_linked(gl, name) {
            if name == gl.uint(GL_CURRENT_PROGRAM) {
                recipe.gaps.push("it is still in use after a link that failed, and its earlier form is gone".into());
            }
            return Some(recipe.with(Part::Storage, storage));
        }
        if linked.is_none() {
            recipe.gaps.push("it was linked where Retake could not see".into());
        }
        storage.extend(uniforms::locations(gl, name));
        let values = uniforms::values(gl, name, &mut recipe.gaps);
        Some(recipe.with(Part::Storage, storage).with(Part::Settings, values))
    }

    /// Before the frame changes how a program links, it needs its present shaders and bindings too.
    pub(super) fn save_for_relinking(&mut self, name: u32) {
        if !self.capture.relinkable.insert((self.context.group, name))
            || self.gl.is(&call!(glIsProgram(name))) != Some(true)
        {
            return;
        }
        let attach =
            Program::attached_shaders(self.gl, name).into_iter().map(|shader| call!(glAttachShader(name, shader)));
        let settings = self.shadow.programs.get(&name).into_iter().flat_map(|known| known.settings.iter().cloned());
        self.write_recipe(Class::Program, name, Recipe::default().with(Part::Storage, attach.chain(settings)));
    }
}

pub fn assembly(gl: &Gl, name: u32) -> Option<Recipe> {
    gl.is(&call!(glIsProgramARB(name))).filter(|exists| *exists)?;
    let target = [GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB]
        .into_iter()
        .find(|target| gl.succeeds(&call!(glBindProgramARB(*target, name))))?;
    let get = |pname: u32| gl.uint_of(id::glGetProgramivARB, &[target, pname]);
    let mut source = vec![0_u8; get(GL_PROGRAM_LENGTH_ARB) as usize];
    // SAFETY: the string is that long, and is written with no terminator.
    let has_source = !source.is_empty()
        && unsafe { gl.fill(&call!(glGetProgramStringARB(target, GL_PROGRAM_STRING_ARB, Value::Null)), &mut source) };
    let load = has_source
        .then(|| call!(glProgramStringARB(target, GL_PROGRAM_FORMAT_ASCII_ARB, source.len(), Value::Text(source))));

    let local = |index: u32| gl.get::<u32>(id::glGetProgramLocalParameterfvARB, &[target, index]);
    let count = get(GL_MAX_PROGRAM_LOCAL_PARAMETERS_ARB);
    let mut locals: Vec<_> = (0..count).map_while(local).collect();
    let mut recipe = Recipe::default();
    if locals.len() < count as usize {
        recipe.gaps.push("the driver would not give all of its local parameters".into());
    }
    locals.truncate(locals.iter().rposition(|value| value[..4] != [0; 4]).map_or(0, |last| last + 1).max(USUAL_LOCALS));
    let locals = locals
        .iter()
        .enumerate()
        .map(|(index, value)| call!(glProgramLocalParameter4fvARB(target, index, &value[..4])));
    let bind = || [call!(glBindProgramARB(target, name))].into_iter();
    Some(recipe.with(Part::Storage, bind().chain(load)).with(Part::Settings, bind().chain(locals)))
}

pub fn ati_shader(shadow: &Shadow, name: u32) -> Option<Recipe> {
    let body = shadow.ati_shaders.get(&name)?.iter().cloned();
    let calls =
        [call!(glBindFragmentShaderATI(name))].into_iter().chain(body).chain([call!(glBindFragmentShaderATI(0))]);
    Some(Recipe::default().with(Part::Storage, calls))
}
