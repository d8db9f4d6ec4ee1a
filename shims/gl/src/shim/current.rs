//! The calling thread's context, and the way a call in it reaches the shadows and the recording.

use super::entry;
use crate::context::Context;
use crate::platform::Binding;
use crate::record::{Capture, Recorder};
use crate::shadow::{self, Shadow};
use retake_gl_driver::Gl;
use retake_gl_schema::abi::Words;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, Command, Role, Value, call, id, raise};

pub struct Current<'a> {
    pub gl: &'a Gl,
    pub context: &'a mut Context,
    pub shadow: &'a mut Shadow,
    pub binding: Binding,
    pub capture: Option<&'a mut Capture>,
}

impl Current<'_> {
    /// Clears the driver's error flag for the shim's own queries, and keeps the error for the program.
    pub fn take_error(&mut self) -> Option<u32> {
        let error = self.gl.take_error()?;
        self.context.pending_error.get_or_insert(error);
        entry::catch(id::glGetError);
        Some(error)
    }

    /// Runs queries that may raise errors, which the program's debug callback must not hear of.
    pub fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.take_error();
        // Switching it off would be compiled into a display list.
        let may_listen = self.context.list.is_none() && self.gl.has(id::glPushDebugGroup);
        let listening = may_listen && self.gl.is_enabled(GL_DEBUG_OUTPUT);
        self.gl.run_all(&listening.then(|| call!(glDisable(GL_DEBUG_OUTPUT))));
        let result = work(self);
        self.gl.run_all(&listening.then(|| call!(glEnable(GL_DEBUG_OUTPUT))));
        result
    }

    /// Takes the objects that are still held out of a deletion.
    pub fn keep_orphans(&mut self, command: &Command, words: &mut Words) {
        let Some(deletion) = self.context.orphans.deletion(command, words) else { return };
        if self.context.orphans.is_worth_searching(&deletion) && self.context.list.is_none() {
            self.quietly(|current| current.context.orphans.search(current.gl, &deletion));
        }
        if !self.shadow.textures.is_empty() && deletion.has_viewed_textures(self.shadow) {
            self.quietly(|current| current.context.orphans.keep_viewed(current.gl, current.shadow, &deletion));
        }
        self.context.orphans.spare(deletion, words);
    }

    /// `None` unless a capture is in progress.
    pub fn recorder(&mut self) -> Option<Recorder<'_>> {
        let Self { gl, context, shadow, binding, capture } = self;
        Some(Recorder { gl, context, shadow, binding: *binding, capture: capture.as_mut()? })
    }

    pub fn is_recorded(&self) -> bool {
        self.capture.as_ref().is_some_and(|capture| capture.has_context(self.context.id))
    }

    /// Returns whether the call is being followed.
    pub fn before(&mut self, command: &'static Command, words: &Words) -> bool {
        if self.context.primitive.is_some() {
            return true;
        }
        // Another thread's context may be inside glBegin or glNewList when a capture starts. Whatever it does before
        // it can be asked for its state is in that state.
        let can_join = self.context.list.is_none() && !matches!(command.role, Role::Vertex | Role::End | Role::Query);
        let joins = can_join && self.capture.is_some();
        if joins || (self.is_recorded() && command.role != Role::Query) {
            self.quietly(|current| current.recorder().map(|mut recorder| recorder.before(command, words)));
        } else if shadow::asks_the_driver(self.gl, command) {
            self.take_error();
        }
        self.is_recorded() || self.context.list.is_some()
    }

    pub fn after(&mut self, command: &'static Command, words: &Words, result: u64) {
        let followed = self.is_recorded() || self.context.list.is_some();
        if !followed && !shadow::asks_the_driver(self.gl, command) {
            return shadow::note_deletions(self.shadow, command, words);
        }
        let raised = |current: &Self, failed: bool| {
            // SAFETY: the driver has just taken these arguments without complaint.
            let args = if failed {
                raise::scalars(command, words)
            } else {
                unsafe { raise::values(command, words, current.gl) }
            };
            let result: Value = raise::scalar(command.result, result);
            Call { command: command.id, thread: retake_runtime::thread_number(), args, result }
        };
        if command.role == Role::Begin {
            self.context.primitive.get_or_insert_default();
        }
        let mut calls = self.context.primitive.take();
        if let Some(calls) = &mut calls {
            calls.push(raised(self, !matches!(command.role, Role::Vertex | Role::CallList)));
        }
        if calls.is_some() && !matches!(command.canonical, id::glEnd | id::glEndList) {
            self.context.primitive = calls;
            return;
        }
        let error = self.take_error();
        self.quietly(|current| {
            let calls = calls.unwrap_or_else(|| vec![raised(current, error.is_some())]);
            if current.is_recorded()
                && let Some(mut recorder) = current.recorder()
            {
                recorder.after(&calls, error);
            }
            if error.is_none() || calls.len() > 1 {
                let Context { list, ati, .. } = current.context;
                shadow::observe(current.gl, current.shadow, list, ati, calls);
            }
        });
    }
}
