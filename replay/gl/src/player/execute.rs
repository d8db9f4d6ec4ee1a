//! Makes one call of the capture.

use super::accumulation::accumulates;
use super::locations::interface_asked;
use super::names::Resolver;
use super::{Player, es_on_desktop};
use crate::egl;
use retake_format::NoteKind;
use retake_gl_schema::abi::{Words, invoke};
use retake_gl_schema::constants::*;
use retake_gl_schema::lower::{Lowered, lower};
use retake_gl_schema::{Args, Class, Kind, Role, Value, id};
use retake_replay::Error;

/// For a wait that ended in the program, and so must end here before the calls that relied on it.
const SURE_WAIT_NS: u64 = 20_000_000_000;

impl Player<'_> {
    pub fn execute(&mut self, position: usize) -> Result<(), Error> {
        let args = self.script.args(position);
        self.progress.enter_call(position);
        match args.command.role {
            Role::Pseudo => return self.execute_pseudo(position),
            Role::Query if args.command.canonical == id::glGetSynciv => return self.wait_for_polled_fence(args),
            Role::Query if interface_asked(args).is_some() && !self.script.failed(position) => {}
            Role::Query | Role::Hint => return Ok(()),
            _ => {}
        }
        if self.is_checking() {
            self.check_before(position)?;
        }
        if self.skips(position) {
            return Ok(());
        }
        if accumulates(args) && self.checks.compiling.is_none() && !self.script.failed(position) {
            self.accumulate(args)?;
            if args.command.id == id::glAccum {
                return Ok(());
            }
        }
        let (mut lowered, context) = (self.lower(position)?, self.contexts.binding().context);
        let (gl, group) = (self.contexts.gl()?, self.script.key(context, Class::Program, 0).0);
        if !self.locations.translate(gl, group, args, &mut lowered.words) {
            return Ok(());
        }
        let function = gl.function(args.command.id).unwrap_or_else(|| egl::load(args.command));
        let replaced = self.adapt(position, &mut lowered.words)?;
        // SAFETY: the values are of their parameters' kinds, and the first pass has checked every size.
        let result = if function == 0 { 0 } else { unsafe { invoke(function, args.command, &lowered.words) }.integer };
        self.take_results(position, &lowered, result);
        self.linked.follow(self.contexts.gl()?, group, position, args, lowered.words[0] as u32, result as u32);
        if self.is_checking() {
            self.check_after(position)?;
            if replaced.is_empty() {
                self.keep_shortcut(position, function, &lowered);
            }
        }
        if matches!(args.command.canonical, id::glBindFramebuffer | id::glDeleteFramebuffers) {
            self.imitate_es()?;
        }
        Ok(())
    }

    pub(super) fn resolver(&mut self) -> Result<Resolver<'_>, Error> {
        let context = self.contexts.binding().context;
        let lent = self.loan.as_ref().map(|(blob, loan)| (*blob, &**loan));
        Ok(Resolver {
            script: self.script,
            names: &mut self.names,
            gl: self.contexts.gl()?,
            context,
            lent,
            stale: None,
        })
    }

    pub(super) fn lower(&mut self, position: usize) -> Result<Lowered, Error> {
        let (script, args) = (self.script, self.script.args(position));
        let translated = self.contexts.context()?.stands_in_for_es.then(|| es_on_desktop::translate(args)).flatten();
        let mut resolver = self.resolver()?;
        let mut lowered = lower(Args { values: translated.as_deref().unwrap_or(args.values), ..args }, &mut resolver);
        lowered.keep_alive(translated);
        let stale = resolver.stale;
        match stale {
            // A list may name a program that was deleted after it was compiled.
            Some(name) if self.checks.compiling.is_none() => {
                Err(script.invalid(position, &format!("there is no program or shader {name}")))
            }
            _ => Ok(lowered),
        }
    }

    /// Changes the arguments that depend on where the call is made. It returns any array that it has replaced, which
    /// must outlive the call.
    fn adapt(&mut self, position: usize, words: &mut Words) -> Result<Vec<u32>, Error> {
        let (args, result) = self.script.stream.calls[position];
        let (script, last) = (self.script, args.values.len().saturating_sub(1));
        let given = || -> Result<Vec<u32>, Error> {
            Ok(bytemuck::pod_collect_to_vec(script.stream.capture.bytes(&args.values[last])?.unwrap_or_default()))
        };
        if let Some(output) = self.outputs.get_mut(&position) {
            words[last] = output.as_mut_ptr() as u64;
        }
        match args.command.canonical {
            id::glClientWaitSync => {
                let ended = matches!(
                    result.as_u64().map(|status| status as u32),
                    Some(GL_ALREADY_SIGNALED | GL_CONDITION_SATISFIED)
                );
                words[1..3].copy_from_slice(&[GL_SYNC_FLUSH_COMMANDS_BIT.into(), if ended { SURE_WAIT_NS } else { 0 }]);
            }
            id::glDrawBuffer | id::glNamedFramebufferDrawBuffer | id::glFramebufferDrawBufferEXT => {
                words[last] = self.surface_buffer(args.uint(last), true)?.into();
            }
            id::glReadBuffer | id::glNamedFramebufferReadBuffer | id::glFramebufferReadBufferEXT => {
                words[last] = self.surface_buffer(args.uint(last), false)?.into();
            }
            id::glDrawBuffers | id::glNamedFramebufferDrawBuffers | id::glFramebufferDrawBuffersEXT
                if !self.contexts.gl()?.profile.es =>
            {
                let sided = |buffer: u32| match buffer {
                    GL_FRONT => GL_FRONT_LEFT,
                    GL_BACK => GL_BACK_LEFT,
                    other => other,
                };
                let buffers = given()?
                    .into_iter()
                    .map(|buffer| self.surface_buffer(buffer, true).map(sided))
                    .collect::<Result<Vec<_>, _>>()?;
                words[last] = buffers.as_ptr() as u64;
                return Ok(buffers);
            }
            id::glUniformSubroutinesuiv if !script.failed(position) => {
                let group = script.key(self.contexts.binding().context, Class::Program, 0).0;
                if let Some(chosen) = self.locations.subroutines(self.contexts.gl()?, group, args.uint(0), &given()?) {
                    words[1..3].copy_from_slice(&[chosen.len() as u64, chosen.as_ptr() as u64]);
                    return Ok(chosen);
                }
            }
            _ => {}
        }
        Ok(Vec::new())
    }

    /// A pbuffer has one colour buffer, which stands for both of a window's.
    fn surface_buffer(&mut self, buffer: u32, drawn: bool) -> Result<u32, Error> {
        if !(GL_FRONT_LEFT..=GL_FRONT_AND_BACK).contains(&buffer) {
            return Ok(buffer);
        }
        let swaps = self.script.stream.capture.description().boundary == "present";
        if self.is_checking() && swaps && self.names.in_frame && matches!(buffer, GL_FRONT | GL_FRONT_LEFT) {
            let subject = if drawn { "drawing to the front buffer" } else { "reading the front buffer" };
            self.note(NoteKind::Approximate, subject, "the replay has one buffer for a window's front and back");
        }
        Ok(self.contexts.context()?.surface_buffer)
    }

    /// The answer that the program got is not recorded. It may have gone on to overwrite mapped memory.
    fn wait_for_polled_fence(&mut self, args: Args) -> Result<(), Error> {
        if let Some(sync) = args.objects().next().filter(|_| !self.mappings.is_empty()) {
            let sync = retake_gl_schema::lower::Resolve::object(&mut self.resolver()?, sync.0, sync.1);
            self.contexts.run(&retake_gl_schema::call!(glClientWaitSync(
                sync,
                GL_SYNC_FLUSH_COMMANDS_BIT,
                SURE_WAIT_NS
            )));
        }
        Ok(())
    }

    fn take_results(&mut self, position: usize, lowered: &Lowered, result: u64) {
        let (script, context) = (self.script, self.contexts.binding().context);
        let (args, captured) = script.stream.calls[position];
        match (args.command.result, captured) {
            (Kind::Object(class), Value::Handle(name)) => {
                let live = if class == Class::Sync { result } else { (result as u32).into() };
                self.names.insert(script.key(context, class, *name), live);
            }
            (Kind::Opaque, _) => self.mappings.opened(position, result),
            _ => {}
        }
        if !lowered.new_names.is_empty()
            && let Some(class) = args.class(args.values.len() - 1)
        {
            for (name, live) in args.values[args.values.len() - 1].children().iter().zip(&lowered.new_names) {
                self.names.insert(script.key(context, class, name.as_u64().unwrap_or(0)), (*live).into());
            }
        }
        if args.command.role == Role::Delete {
            args.objects().for_each(|(class, name)| self.names.forget(script.key(context, class, name)));
        }
        if let Some((interface, captured)) = interface_asked(args).zip(captured.as_u64()) {
            let group = script.key(context, Class::Program, 0).0;
            self.locations.learn(group, lowered.words[0] as u32, interface, captured as u32, result as u32);
        }
        match args.command.id {
            id::glNewList => self.checks.compiling = Some(args.uint(1)),
            id::glEndList => self.checks.compiling = None,
            _ => {}
        }
    }
}
