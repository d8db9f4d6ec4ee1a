//! Draws of known cost, for finding out which timings to believe. For a context of Retake's own.

use crate::Gl;
use crate::images::link;
use retake_gl_schema::constants::*;
use retake_gl_schema::{call, id};

/// Many tiles of a tiling driver, so that a timestamp which falls in just one of them shows.
const SIDE: u32 = 512;

const VERTEX: &str = "uniform int hidden;
void main() {
    vec2 corner = vec2(float((gl_VertexID & 1) * 4 - 1), float((gl_VertexID & 2) * 2 - 1));
    float wander = float(gl_VertexID + gl_InstanceID);
    for (int step = 0; step < 32 * hidden; step++) wander = sin(wander) + 0.5;
    gl_Position = vec4(hidden == 0 ? corner : vec2(4.0 + wander, 4.0), 0.0, 1.0);
}";
const FRAGMENT: &str = "out vec4 colour;
void main() {
    float wander = gl_FragCoord.x + gl_FragCoord.y;
    for (int step = 0; step < 2; step++) wander = sin(wander) + 0.5;
    colour = vec4(wander * 0.001);
}";

#[derive(Clone, Copy)]
pub struct Draw {
    /// Whether its triangles are off screen, so that only its vertices cost.
    hidden: bool,
    vertices: u32,
    /// Its cost grows with this.
    pub instances: u32,
}

impl Draw {
    pub const EMPTY: Self = Self { hidden: true, vertices: 3, instances: 1 };
    pub const PIXELS: Self = Self { hidden: false, ..Self::EMPTY };
    pub const VERTICES: Self = Self { vertices: 3 << 10, ..Self::EMPTY };

    pub fn times(self, factor: u32) -> Self {
        Self { instances: factor * self.instances, ..self }
    }
}

/// The program and the target, which are bound for as long as this lives.
pub struct Bench<'a> {
    gl: &'a Gl,
    program: u32,
    hidden_location: u64,
    /// A framebuffer, its image, and a vertex array.
    objects: [u32; 3],
}

impl<'a> Bench<'a> {
    /// `None` before OpenGL 3.3 or ES 3.0.
    pub fn new(gl: &'a Gl) -> Option<Self> {
        let program = link(gl, VERTEX, FRAGMENT);
        gl.succeeds(&call!(glUseProgram(program))).then_some(())?;
        let [framebuffer, array] = [id::glGenFramebuffers, id::glGenVertexArrays].map(|maker| gl.generate(maker));
        gl.run(&call!(glBindFramebuffer(GL_FRAMEBUFFER, framebuffer)));
        let objects = [framebuffer, crate::framebuffers::attach_canvas(gl, SIDE), array];
        gl.run_all(&(gl.uint(GL_VERTEX_ARRAY_BINDING) == 0).then(|| call!(glBindVertexArray(array))));
        gl.run_all(&[
            call!(glViewport(0, 0, SIDE, SIDE)),
            // Adding, so that no driver can drop a layer for being covered.
            call!(glEnable(GL_BLEND)),
            call!(glBlendFunc(GL_ONE, GL_ONE)),
        ]);
        Some(Self { gl, program, hidden_location: gl.run(&call!(glGetUniformLocation(program, "hidden"))), objects })
    }

    pub fn draw(&self, draw: Draw) {
        self.gl.run(&call!(glUniform1i(self.hidden_location, draw.hidden)));
        self.gl.run(&call!(glDrawArraysInstanced(GL_TRIANGLES, 0, draw.vertices, draw.instances)));
    }
}

impl Drop for Bench<'_> {
    fn drop(&mut self) {
        let deleters = [id::glDeleteFramebuffers, id::glDeleteRenderbuffers, id::glDeleteVertexArrays];
        deleters.into_iter().zip(self.objects).for_each(|(deleter, name)| self.gl.delete(deleter, name));
        self.gl.run_all(&[call!(glDisable(GL_BLEND)), call!(glUseProgram(0)), call!(glDeleteProgram(self.program))]);
    }
}
