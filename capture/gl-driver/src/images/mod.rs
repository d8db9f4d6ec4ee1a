//! Reading and writing images of every kind, in a context of Retake's own that shares them with the program's.
//!
//! That context's state is free to change, so nothing here saves or restores any.

mod blocks;
mod fetch;
mod format;
mod paint;
mod plane;
mod read;

pub use format::{Level, Transfer};
pub use plane::Plane;

use crate::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Value, call, id};
use std::collections::HashMap;

pub const COVERING_TRIANGLE: &str =
    "void main() { gl_Position = vec4(float((gl_VertexID & 1) * 4 - 1), float((gl_VertexID & 2) * 2 - 1), 0.0, 1.0); }";

/// Retake's own context, with the programs that it has built.
pub struct ImageCopier {
    pub gl: Gl,
    programs: HashMap<String, u32>,
}

#[deprecated = "it is called `ImageCopier`"]
pub type Workshop = ImageCopier;

impl ImageCopier {
    pub fn new(gl: Gl) -> Self {
        let vertex_array = gl.generate(id::glGenVertexArrays);
        gl.run_all(&[
            call!(glBindVertexArray(vertex_array)),
            call!(glPixelStorei(GL_PACK_ALIGNMENT, 1)),
            call!(glPixelStorei(GL_UNPACK_ALIGNMENT, 1)),
            call!(glDisable(GL_DITHER)),
            call!(glDisable(GL_FRAMEBUFFER_SRGB)),
        ]);
        Self { gl, programs: HashMap::new() }
    }

    /// Its programs, which stay in the share group when this context is destroyed.
    pub fn programs(&self) -> impl Iterator<Item = u32> {
        self.programs.values().copied()
    }

    /// Makes current a program that covers the viewport with this fragment shader.
    fn use_program(&mut self, fragment: String) -> Option<u32> {
        let gl = &self.gl;
        let program =
            *self.programs.entry(fragment).or_insert_with_key(|fragment| link(gl, COVERING_TRIANGLE, fragment));
        gl.succeeds(&call!(glUseProgram(program))).then_some(program)
    }

    /// Runs `work` with a new framebuffer object bound to `target`.
    fn with_framebuffer<T>(&mut self, target: u32, work: impl FnOnce(&mut Self) -> T) -> T {
        let framebuffer = self.gl.generate(id::glGenFramebuffers);
        self.gl.run(&call!(glBindFramebuffer(target, framebuffer)));
        let result = work(self);
        self.gl.delete(id::glDeleteFramebuffers, framebuffer);
        self.gl.take_error();
        result
    }

    /// Runs `work` with a new texture of one level, which starts out bound. `None` if it cannot be made.
    fn with_texture<T>(&mut self, shape: &Level, work: impl FnOnce(&mut Self, u32) -> Option<T>) -> Option<T> {
        let Level { width, height, samples, internal_format, .. } = *shape;
        let (target, texture) = (shape.flat_target(), self.gl.generate(id::glGenTextures));
        self.gl.run(&call!(glBindTexture(target, texture)));
        let Transfer { format, data_type } = shape.transfer(self.gl.profile.es);
        let made = self.gl.succeeds(&match samples {
            0 => call!(glTexImage2D(target, 0, internal_format, width, height, 0, format, data_type, Value::Null)),
            _ if self.gl.profile.es => {
                call!(glTexStorage2DMultisample(target, samples, internal_format, width, height, true))
            }
            _ => call!(glTexImage2DMultisample(target, samples, internal_format, width, height, true)),
        });
        self.gl.run_all(
            &[GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER]
                .map(|filter| call!(glTexParameteri(target, filter, GL_NEAREST))),
        );
        let result = if made { work(self, texture) } else { None };
        self.gl.delete(id::glDeleteTextures, texture);
        result
    }
}

/// Links two shaders under the version line and precisions that the context takes. A program that failed to link
/// cannot be used.
pub fn link(gl: &Gl, vertex: &str, fragment: &str) -> u32 {
    let header = match gl.profile.version {
        version if gl.profile.es => {
            format!("#version {}0 es\nprecision highp float; precision highp int;\n", version.max(30))
        }
        version => format!("#version {}0\n", version.clamp(33, 40)),
    };
    let program = gl.run(&call!(glCreateProgram())) as u32;
    for (stage, body) in [(GL_VERTEX_SHADER, vertex), (GL_FRAGMENT_SHADER, fragment)] {
        let shader = gl.run(&call!(glCreateShader(stage))) as u32;
        let source = vec![Value::Text([&header, body].concat().into_bytes())];
        gl.run_all(&[
            call!(glShaderSource(shader, 1, source, Value::Null)),
            call!(glCompileShader(shader)),
            call!(glAttachShader(program, shader)),
            call!(glDeleteShader(shader)),
        ]);
    }
    gl.run_all([&call!(glLinkProgram(program))]);
    program
}

fn set_uniform(gl: &Gl, program: u32, name: &str, value: u32) {
    gl.run(&call!(glUniform1i(gl.run(&call!(glGetUniformLocation(program, name))), value)));
}
