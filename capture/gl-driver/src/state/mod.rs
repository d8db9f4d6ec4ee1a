//! A context's state, as the calls that would set it.
//!
//! Capture keeps the settings that differ from a new context's. Replay applies a new context's settings between
//! passes, and reads the state again after setup to check it. Reading leaves the context as it was.

mod bound;
mod fixed_function;
mod general;
mod lighting;
mod matrices;
pub mod pixels;
mod reader;
mod texture_units;
pub mod textures;
pub mod vertex_arrays;

pub use bound::{active_queries, feedback_buffers, framebuffer_selection};
pub use reader::Setting;

use crate::{Gl, framebuffers};
use reader::Reader;
use retake_format::codec::encode_call;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, call, id};
use std::collections::HashSet;

/// All of the state, in an order in which it can be set in a new context.
pub fn read(gl: &Gl) -> Vec<Setting> {
    let mut reader = Reader::new(gl);
    pixels::with_neutral_state(gl, || {
        with_unclamped_queries(gl, || {
            // Positions and planes are answered in eye space, so they are set before the matrices.
            if gl.profile.fixed_function() {
                fixed_function::read(&mut reader);
                lighting::read(&mut reader);
            }
            texture_units::read(&mut reader);
            general::read(&mut reader);
        });
    });
    if gl.profile.fixed_function() {
        matrices::read(&mut reader);
    }
    bound::read(&mut reader);
    reader.settings
}

/// A set of settings, to compare others with.
#[derive(Default)]
pub struct Baseline(HashSet<Vec<u8>>);

impl Baseline {
    pub fn new(settings: &[Setting]) -> Self {
        Self(settings.iter().map(encoded).collect())
    }

    /// The calls of the settings that are not in this set, and of those that must always be made.
    pub fn changes(&self, settings: Vec<Setting>) -> Vec<Call> {
        let changed = settings.into_iter().filter(|setting| setting.always || !self.0.contains(&encoded(setting)));
        changed.flat_map(|setting| setting.calls).collect()
    }
}

fn encoded(setting: &Setting) -> Vec<u8> {
    let mut bytes = Vec::new();
    setting.calls.iter().for_each(|call| encode_call(call, &mut bytes));
    bytes
}

/// Takes a context from any state to `defaults`, which were read from it when it was new.
pub fn reset(gl: &Gl, defaults: &[Setting]) {
    bound::end_all(gl);
    if gl.profile.compatibility() {
        (0..gl.uint(GL_ATTRIB_STACK_DEPTH)).for_each(|_| gl.run_all([&call!(glPopAttrib())]));
        (0..gl.uint(GL_CLIENT_ATTRIB_STACK_DEPTH)).for_each(|_| gl.run_all([&call!(glPopClientAttrib())]));
    }
    if gl.profile.fixed_function() {
        matrices::empty_stacks(gl);
        gl.run(&call!(glDisable(GL_COLOR_MATERIAL)));
    }
    gl.run_all(&[call!(glBindFramebuffer(GL_FRAMEBUFFER, 0)), call!(glBindVertexArray(0)), call!(glUseProgram(0))]);
    gl.run_all(&pixels::neutral_calls());
    gl.run_all(defaults.iter().flat_map(|setting| &setting.calls));
}

/// Queries clamp the stencil reference to the framebuffer's stencil bits, and colours if it is fixed-point. So they
/// are made with a framebuffer that has both a stencil and a floating-point image.
fn with_unclamped_queries(gl: &Gl, work: impl FnOnce()) {
    if gl.profile.version < 30 {
        return work();
    }
    let framebuffer = gl.generate(id::glGenFramebuffers);
    let previous = gl.uint(GL_RENDERBUFFER_BINDING);
    let images = framebuffers::with_bound(gl, framebuffer, || {
        let formats = [(GL_COLOR_ATTACHMENT0, GL_RGBA16F), (GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8)];
        let images = formats.map(|(attachment, format)| {
            let image = gl.generate(id::glGenRenderbuffers);
            gl.run(&call!(glBindRenderbuffer(GL_RENDERBUFFER, image)));
            if gl.succeeds(&call!(glRenderbufferStorage(GL_RENDERBUFFER, format, 1, 1))) {
                gl.run(&call!(glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, image)));
            }
            image
        });
        gl.run_all([&call!(glCheckFramebufferStatus(GL_FRAMEBUFFER))]);
        work();
        images
    });
    gl.delete(id::glDeleteFramebuffers, framebuffer);
    images.iter().for_each(|image| gl.delete(id::glDeleteRenderbuffers, *image));
    gl.run_all([&call!(glBindRenderbuffer(GL_RENDERBUFFER, previous))]);
}
