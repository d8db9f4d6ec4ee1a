//! The workloads that find the device's peaks, in Retake's own context.

use super::stopwatch::{Stopwatch, Technique, intervals};
use retake_gl_driver::images::link;
use retake_gl_driver::{Gl, uniforms};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, Value, call, id};
use retake_replay::peaks::{COPY_BYTES, Recipe, Sample, TARGET_SIDE, TEXTURE_SIDE, Workload};
use std::collections::BTreeMap;

pub struct Workloads<'a> {
    gl: &'a Gl,
    stopwatch: Stopwatch,
    programs: BTreeMap<Workload, u32>,
    framebuffer: u32,
    image: u32,
    texture: u32,
    buffers: [u32; 2],
}

impl<'a> Workloads<'a> {
    pub fn new(gl: &'a Gl, technique: Technique) -> Self {
        let [framebuffer, texture] = [id::glGenFramebuffers, id::glGenTextures].map(|maker| gl.generate(maker));
        gl.run(&call!(glBindFramebuffer(GL_FRAMEBUFFER, framebuffer)));
        let image = retake_gl_driver::framebuffers::attach_canvas(gl, TARGET_SIDE);
        let texels = Value::Bytes((0..4 * TEXTURE_SIDE * TEXTURE_SIDE).map(|at| (at % 251) as u8).collect());
        gl.run_all(&[
            call!(glViewport(0, 0, TARGET_SIDE, TARGET_SIDE)),
            call!(glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA)),
            call!(glBindTexture(GL_TEXTURE_2D, texture)),
            call!(glTexImage2D(
                GL_TEXTURE_2D,
                0,
                GL_RGBA8,
                TEXTURE_SIDE,
                TEXTURE_SIDE,
                0,
                GL_RGBA,
                GL_UNSIGNED_BYTE,
                texels
            )),
            call!(glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR)),
        ]);
        let buffers = [0; 2].map(|_| gl.generate(id::glGenBuffers));
        Self {
            gl,
            stopwatch: Stopwatch::new(technique),
            programs: BTreeMap::new(),
            framebuffer,
            image,
            texture,
            buffers,
        }
    }

    pub fn run(&mut self, workload: Workload, scale: u32) -> Option<Sample> {
        let (gl, recipe) = (self.gl, workload.recipe());
        let program = *self.programs.entry(workload).or_insert_with(|| prepare(gl, &recipe, self.buffers));
        let blending =
            if workload == Workload::BlendedPixels { call!(glEnable(GL_BLEND)) } else { call!(glDisable(GL_BLEND)) };
        gl.run_all(&[blending, call!(glFinish())]);
        let (call, times): (Call, u32) = match recipe {
            Recipe::Draw { vertices, draws: 1, .. } => {
                (call!(glDrawArraysInstanced(GL_TRIANGLES, 0, vertices, scale)), 1)
            }
            Recipe::Draw { vertices, draws, .. } => (call!(glDrawArrays(GL_TRIANGLES, 0, vertices)), draws * scale),
            Recipe::Dispatch { groups, .. } => (call!(glDispatchCompute(groups, scale, 1)), 1),
            Recipe::Copy => {
                (call!(glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, COPY_BYTES)), scale)
            }
        };
        if !gl.has(call.command) || !gl.succeeds(&call!(glUseProgram(program))) {
            return None;
        }
        self.stopwatch.mark(gl);
        (0..times).for_each(|_| _ = gl.run(&call));
        self.stopwatch.mark(gl);
        let failed = gl.take_error().is_some();
        let gpu_ns = intervals(&self.stopwatch.take_times(gl)).pop()??;
        (!failed).then(|| Sample { units: workload.units() * f64::from(scale), gpu_ns })
    }
}

/// Returns the recipe's program, or 0.
fn prepare(gl: &Gl, recipe: &Recipe, [first, second]: [u32; 2]) -> u32 {
    const NAMES: &str = "#define VERTEX gl_VertexID\n#define INSTANCE gl_InstanceID\n#define AT(binding_or_location)\n";
    match recipe {
        Recipe::Draw { vertex, fragment, .. } => link(gl, &format!("{NAMES}{vertex}"), &format!("{NAMES}{fragment}")),
        Recipe::Dispatch { shader, .. } => {
            let version = if gl.profile.es { "310 es" } else { "430" };
            let source = vec![Value::Text(format!("#version {version}\n{shader}").into_bytes())];
            let program = gl.run(&call!(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, source))) as u32;
            let results = call!(glBufferData(GL_SHADER_STORAGE_BUFFER, COPY_BYTES, Value::Null, GL_DYNAMIC_COPY));
            gl.run_all(&[call!(glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, first)), results]);
            if uniforms::is_linked(gl, program) { program } else { 0 }
        }
        Recipe::Copy => {
            for (target, buffer) in [(GL_COPY_READ_BUFFER, first), (GL_COPY_WRITE_BUFFER, second)] {
                // Filled, since untouched pages all share one page of zeros in the cache.
                let bytes = Value::Bytes(vec![1; COPY_BYTES as usize]);
                gl.run_all(&[
                    call!(glBindBuffer(target, buffer)),
                    call!(glBufferData(target, COPY_BYTES, bytes, GL_STATIC_COPY)),
                ]);
            }
            0
        }
    }
}

impl Drop for Workloads<'_> {
    fn drop(&mut self) {
        let gl = self.gl;
        gl.run_all(&[call!(glDisable(GL_BLEND)), call!(glUseProgram(0))]);
        self.programs.values().for_each(|program| gl.run_all([&call!(glDeleteProgram(*program))]));
        self.buffers.iter().for_each(|buffer| gl.delete(id::glDeleteBuffers, *buffer));
        gl.delete(id::glDeleteFramebuffers, self.framebuffer);
        gl.delete(id::glDeleteRenderbuffers, self.image);
        gl.delete(id::glDeleteTextures, self.texture);
    }
}
