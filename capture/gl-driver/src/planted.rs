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

    /// So many triangles off screen.
    pub fn hidden(triangles: u32) -> Self {
        Self { vertices: 3 * triangles, ..Self::EMPTY }
    }

    pub fn times(self, factor: u32) -> Self {
        Self { instances: factor * self.instances, ..self }
    }
}

/// The program and the target. They belong to the context that made them.
pub struct Objects {
    program: u32,
    hidden_location: u64,
    framebuffer: u32,
    image: u32,
    array: u32,
}

impl Objects {
    /// `None` before OpenGL 3.3 or ES 3.0.
    pub fn new(gl: &Gl) -> Option<Self> {
        let program = link(gl, VERTEX, FRAGMENT);
        gl.succeeds(&call!(glUseProgram(program))).then_some(())?;
        let [framebuffer, array] = [id::glGenFramebuffers, id::glGenVertexArrays].map(|maker| gl.generate(maker));
        gl.run(&call!(glBindFramebuffer(GL_FRAMEBUFFER, framebuffer)));
        let image = crate::framebuffers::attach_canvas(gl, SIDE);
        let hidden_location = gl.run(&call!(glGetUniformLocation(program, "hidden")));
        Some(Self { program, hidden_location, framebuffer, image, array })
    }

    pub fn bind(&self, gl: &Gl) {
        gl.run_all(&(gl.uint(GL_VERTEX_ARRAY_BINDING) == 0).then(|| call!(glBindVertexArray(self.array))));
        gl.run_all(&[
            call!(glUseProgram(self.program)),
            call!(glBindFramebuffer(GL_FRAMEBUFFER, self.framebuffer)),
            call!(glViewport(0, 0, SIDE, SIDE)),
            // Adding, so that no driver can drop a layer for being covered.
            call!(glEnable(GL_BLEND)),
            call!(glBlendFunc(GL_ONE, GL_ONE)),
        ]);
    }

    /// While they are bound.
    pub fn draw(&self, gl: &Gl, draw: Draw) {
        gl.run(&call!(glUniform1i(self.hidden_location, draw.hidden)));
        gl.run(&call!(glDrawArraysInstanced(GL_TRIANGLES, 0, draw.vertices, draw.instances)));
    }

    pub fn unbind(&self, gl: &Gl) {
        gl.run_all(&(gl.uint(GL_VERTEX_ARRAY_BINDING) == self.array).then(|| call!(glBindVertexArray(0))));
        gl.run_all(&[call!(glBindFramebuffer(GL_FRAMEBUFFER, 0)), call!(glDisable(GL_BLEND)), call!(glUseProgram(0))]);
    }
}

/// [`Objects`] that are bound for as long as this lives, and then deleted.
pub struct Bench<'a> {
    gl: &'a Gl,
    objects: Objects,
}

impl<'a> Bench<'a> {
    /// `None` before OpenGL 3.3 or ES 3.0.
    pub fn new(gl: &'a Gl) -> Option<Self> {
        Some(Self { gl, objects: Objects::new(gl).inspect(|objects| objects.bind(gl))? })
    }

    pub fn draw(&self, draw: Draw) {
        self.objects.draw(self.gl, draw);
    }
}

impl Drop for Bench<'_> {
    fn drop(&mut self) {
        let (gl, objects) = (self.gl, &self.objects);
        objects.unbind(gl);
        gl.delete(id::glDeleteFramebuffers, objects.framebuffer);
        gl.delete(id::glDeleteRenderbuffers, objects.image);
        gl.delete(id::glDeleteVertexArrays, objects.array);
        gl.run_all([&call!(glDeleteProgram(objects.program))]);
    }
}
