//! Whether a program draws to its window's front buffer, where a flush shows a frame.
//!
//! Asking the driver makes its thread catch up, which would slow every flush of every program. So it is asked once for
//! each window, and again only if that window starts on its front buffer or the program has ever named one.

use super::current::Current;
use crate::real;
use retake_gl_schema::abi::Words;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Command, Kind, id};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static IS_NAMED: AtomicBool = AtomicBool::new(false);

fn is_front(buffer: u32) -> bool {
    matches!(buffer, GL_FRONT | GL_FRONT_LEFT | GL_FRONT_AND_BACK | GL_LEFT)
}

fn chooses_buffers(command: &Command) -> bool {
    matches!(
        command.canonical,
        id::glDrawBuffer
            | id::glDrawBuffers
            | id::glNamedFramebufferDrawBuffer
            | id::glNamedFramebufferDrawBuffers
            | id::glFramebufferDrawBufferEXT
            | id::glFramebufferDrawBuffersEXT
    )
}

/// The two common commands have [`draw_buffer`] and [`draw_buffers`], which cost less.
pub fn watches(command: &Command) -> bool {
    chooses_buffers(command) && !matches!(command.id, id::glDrawBuffer | id::glDrawBuffers)
}

pub fn observe(command: &Command, words: &Words) {
    if chooses_buffers(command) {
        let last = command.params.len() - 1;
        match command.params[last].kind {
            Kind::Enum(_) => note(words[last] as u32),
            _ => note_first(words[last - 1] as i32, words[last] as *const u32),
        }
    }
}

fn note(buffer: u32) {
    if is_front(buffer) {
        IS_NAMED.store(true, Relaxed);
    }
}

fn note_first(count: i32, buffers: *const u32) {
    if count > 0 && !buffers.is_null() {
        // SAFETY: the program passes that many.
        note(unsafe { buffers.read_unaligned() });
    }
}

pub extern "C" fn draw_buffer(buffer: u32) {
    note(buffer);
    let function = real::function(Command::get(id::glDrawBuffer));
    // SAFETY: this is in the table only once the driver's function has been found.
    unsafe { std::mem::transmute::<usize, extern "C" fn(u32)>(function)(buffer) }
}

pub extern "C" fn draw_buffers(count: i32, buffers: *const u32) {
    note_first(count, buffers);
    let function = real::function(Command::get(id::glDrawBuffers));
    // SAFETY: as above.
    unsafe { std::mem::transmute::<usize, extern "C" fn(i32, *const u32)>(function)(count, buffers) }
}

impl Current<'_> {
    pub fn draws_to_front(&mut self) -> bool {
        let (gl, window) = (self.gl, self.binding.draw);
        let is_ruled_out = self.context.window_on_back == Some(window) && !IS_NAMED.load(Relaxed);
        if window == 0 || is_ruled_out || !self.context.recipe.has_front_buffer() || gl.profile.es {
            return false;
        }
        if gl.has(id::glBindFramebuffer) && gl.known_uint(GL_DRAW_FRAMEBUFFER_BINDING) != 0 {
            return false;
        }
        let is_front = is_front(gl.known_uint(GL_DRAW_BUFFER));
        self.context.window_on_back = (!is_front).then_some(window);
        is_front
    }
}
