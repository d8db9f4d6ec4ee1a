//! Runs the probes that find the device's peaks, in Retake's own context.

use super::stopwatch::{Stopwatch, Technique, intervals};
use super::textures::Source;
use crate::drawing::stage_kind;
use crate::variants::compile;
use retake_gl_driver::bindings::bind_texture;
use retake_gl_driver::{Gl, uniforms};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, Value, call, id};
use retake_replay::Error;
use retake_replay::peaks::Effort;
use retake_replay::probes::{Command, Probe, Program, STORAGE_BYTES, TARGET_SIDE, TEXTURE_SIDE, Target};
use std::collections::BTreeMap;
use std::time::Instant;

/// A wait this long is for the work, and no accident of scheduling.
const LONG_WAIT_NS: u64 = 20_000_000;
/// A copy's source is filled from this much, so that Retake needs no memory of the copy's size.
const FILL_BYTES: u32 = 1 << 20;

/// What probes keep from one to the next.
#[derive(Default)]
pub struct Probes {
    /// By the game's context whose twin they were linked in.
    programs: BTreeMap<(u32, Program), Option<u32>>,
    pub sources: Vec<Source>,
}

impl Probes {
    /// `context` is the game's context of which `gl` is the twin.
    pub fn time(
        &mut self,
        (gl, context): (&Gl, u32),
        technique: Technique,
        probe: &Probe,
        effort: Effort,
    ) -> Result<Option<f64>, Error> {
        let setup = probe.setup();
        let program =
            *self.programs.entry((context, setup.program.clone())).or_insert_with(|| link(gl, &setup.program));
        let mut bench = Bench { gl, made: Vec::new() };
        let is_ready = match *probe {
            Probe::Copy(bytes) => bench.prepare_copy(bytes),
            _ => {
                let source = setup.source.map(|number| &self.sources[number]);
                program.is_some_and(|program| gl.succeeds(&call!(glUseProgram(program))))
                    && bench.prepare_target(&setup.target)
                    && bench.prepare_buffers(setup.table, setup.program.has_storage())
                    && source.map_or(Some(()), |source| bench.prepare_source(source)).is_some()
                    && (source.is_some() || bench.prepare_texture(setup.program.has_storage()))
            }
        };
        if !is_ready {
            tracing::debug!(?probe, "the driver cannot set a probe up");
            return Ok(None);
        }
        let mut stopwatch = Stopwatch::new(technique);
        let least_ns = effort.least_ns(|scale| {
            let (command, times) = probe.commands(scale);
            let call = match command {
                Command::Draw { vertices, instances } => {
                    call!(glDrawArraysInstanced(GL_TRIANGLES, 0, vertices, instances))
                }
                Command::Dispatch { groups: [x, y] } => call!(glDispatchCompute(x, y, 1)),
                Command::Copy { bytes } => copy(GL_COPY_READ_BUFFER, 0, bytes),
            };
            gl.run_all([&call!(glFinish())]);
            let start = Instant::now();
            stopwatch.mark(gl);
            (0..times).for_each(|_| _ = gl.run(&call));
            stopwatch.mark(gl);
            let has_run = gl.take_error().is_none() && gl.has(call.command);
            let read_ns = intervals(&stopwatch.take_times(gl)).pop().flatten().filter(|_| has_run);
            // Zink moves copies ahead of the timestamps, and a probe that seems to take no time would grow without end.
            let waited_ns = start.elapsed().as_nanos() as u64;
            Ok(read_ns.map(|ns| if waited_ns > LONG_WAIT_NS.max(4 * ns) { waited_ns } else { ns }))
        });
        stopwatch.delete(gl);
        least_ns
    }
}

fn copy(from: u32, offset: u32, bytes: u32) -> Call {
    call!(glCopyBufferSubData(from, GL_COPY_WRITE_BUFFER, 0, offset, bytes))
}

fn link(gl: &Gl, own: &Program) -> Option<u32> {
    let header = match (gl.profile.es, own.has_storage()) {
        (true, true) => "#version 310 es\nprecision highp float; precision highp int;",
        (true, false) => "#version 300 es\nprecision highp float; precision highp int;",
        (false, true) => "#version 430",
        (false, false) => "#version 330",
    };
    let program = gl.run(&call!(glCreateProgram())) as u32;
    for shader in &own.shaders {
        let compiled = compile(gl, program, stage_kind(shader.stage())?, format!("{header}\n{}", own.glsl(*shader)));
        compiled.inspect_err(|error| tracing::debug!(?shader, error.log, "a probe's shader is refused")).ok()?;
    }
    gl.run_all([&call!(glLinkProgram(program))]);
    uniforms::is_linked(gl, program).then_some(program)
}

/// The objects of one probe, each with the command that deletes it.
struct Bench<'a> {
    gl: &'a Gl,
    made: Vec<(u32, u32)>,
}

impl Bench<'_> {
    fn make(&mut self, maker: u32, deleter: u32) -> u32 {
        let name = self.gl.generate(maker);
        self.made.push((deleter, name));
        name
    }

    fn all_succeed(&self, calls: &[Call]) -> bool {
        calls.iter().all(|call| self.gl.succeeds(call))
    }

    fn buffer(&mut self, target: u32, bytes: u32, data: Value, usage: u32) -> Option<u32> {
        let buffer = self.make(id::glGenBuffers, id::glDeleteBuffers);
        self.all_succeed(&[call!(glBindBuffer(target, buffer)), call!(glBufferData(target, bytes, data, usage))])
            .then_some(buffer)
    }

    /// Memory that was never written may all be one page of zeros.
    fn prepare_copy(&mut self, bytes: u32) -> bool {
        // A copy that spilled into system memory would give the peak of the bus.
        if self.gl.int(GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX).is_some_and(|kib| (kib as u32) < bytes / 512) {
            return false;
        }
        let noise = (0..FILL_BYTES).map(|at| (at.wrapping_mul(2_654_435_761) >> 24) as u8).collect();
        let Some(_) = self.buffer(GL_ARRAY_BUFFER, FILL_BYTES, Value::Bytes(noise), GL_STATIC_COPY) else {
            return false;
        };
        let Some(source) = self.buffer(GL_COPY_WRITE_BUFFER, bytes, Value::Null, GL_STATIC_COPY) else { return false };
        let fills = (0..bytes / FILL_BYTES).map(|part| copy(GL_ARRAY_BUFFER, part * FILL_BYTES, FILL_BYTES));
        self.all_succeed(&Vec::from_iter(fills.chain([call!(glBindBuffer(GL_COPY_READ_BUFFER, source))])))
            && self.buffer(GL_COPY_WRITE_BUFFER, bytes, Value::Null, GL_STATIC_COPY).is_some()
    }

    fn prepare_buffers(&mut self, table: Vec<u8>, has_storage: bool) -> bool {
        let storage = has_storage.then(|| (GL_SHADER_STORAGE_BUFFER, vec![0; STORAGE_BYTES as usize], GL_DYNAMIC_COPY));
        [(GL_UNIFORM_BUFFER, table, GL_STATIC_DRAW)].into_iter().chain(storage).all(|(target, data, usage)| {
            let buffer = self.buffer(target, data.len() as u32, Value::Bytes(data), usage);
            buffer.is_some_and(|buffer| self.gl.succeeds(&call!(glBindBufferBase(target, 0, buffer))))
        })
    }

    fn prepare_target(&mut self, target: &Target) -> bool {
        let (gl, framebuffer) = (self.gl, self.make(id::glGenFramebuffers, id::glDeleteFramebuffers));
        let mut calls = vec![call!(glBindFramebuffer(GL_FRAMEBUFFER, framebuffer))];
        let points = (GL_COLOR_ATTACHMENT0..).take(target.colours.len());
        let colours = points.clone().zip(target.colours.iter().map(|it| if *it == 0 { GL_RGBA8 } else { *it }));
        let samples = if target.samples > 1 { target.samples } else { 0 };
        for (point, format) in colours.chain(target.depth.map(|format| (GL_DEPTH_ATTACHMENT, format))) {
            let image = self.make(id::glGenRenderbuffers, id::glDeleteRenderbuffers);
            calls.extend([
                call!(glBindRenderbuffer(GL_RENDERBUFFER, image)),
                call!(glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, TARGET_SIDE, TARGET_SIDE)),
                call!(glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, image)),
            ]);
        }
        let buffers: Vec<u8> = points.chain([GL_NONE]).flat_map(u32::to_le_bytes).collect();
        calls.extend([
            call!(glDrawBuffers(buffers.len() as u32 / 4, Value::Bytes(buffers))),
            call!(glViewport(0, 0, TARGET_SIDE, TARGET_SIDE)),
            call!(glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT)),
            call!(glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA)),
            call!(glDepthFunc(GL_LEQUAL)),
        ]);
        let switches =
            [(GL_BLEND, target.blends), (GL_DEPTH_TEST, target.depth.is_some()), (GL_FRAMEBUFFER_SRGB, !gl.profile.es)];
        calls.extend(switches.into_iter().filter(|(_, is_on)| *is_on).map(|(switch, _)| call!(glEnable(switch))));
        self.all_succeed(&calls)
    }

    fn prepare_texture(&mut self, is_stored_to: bool) -> bool {
        let (texture, side) = (self.make(id::glGenTextures, id::glDeleteTextures), TEXTURE_SIDE);
        let texels = Value::Bytes((0..4 * side * side).map(|at| (at % 251) as u8).collect());
        let mut calls = vec![call!(glActiveTexture(GL_TEXTURE0)), call!(glBindTexture(GL_TEXTURE_2D, texture))];
        if is_stored_to {
            calls.push(call!(glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, side, side)));
            calls.push(call!(glBindImageTexture(0, texture, 0, false, 0, GL_READ_WRITE, GL_RGBA8)));
        } else {
            calls.push(call!(glTexImage2D(
                GL_TEXTURE_2D,
                0,
                GL_RGBA8,
                side,
                side,
                0,
                GL_RGBA,
                GL_UNSIGNED_BYTE,
                texels
            )));
        }
        calls.push(call!(glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR)));
        self.all_succeed(&calls)
    }

    fn prepare_source(&mut self, source: &Source) -> Option<()> {
        let (gl, sampler) = (self.gl, self.make(id::glGenSamplers, id::glDeleteSamplers));
        gl.run(&call!(glActiveTexture(GL_TEXTURE0)));
        bind_texture(gl, source.texture)?;
        let set = |(name, value): &(u32, u32)| call!(glSamplerParameteri(sampler, *name, *value));
        gl.run_all(&Vec::from_iter(source.parameters.iter().map(set)));
        gl.succeeds(&call!(glBindSampler(0, sampler))).then_some(())
    }
}

impl Drop for Bench<'_> {
    fn drop(&mut self) {
        let switches = [GL_BLEND, GL_DEPTH_TEST, GL_FRAMEBUFFER_SRGB].map(|switch| call!(glDisable(switch)));
        self.gl.run_all(switches.iter().chain(&[call!(glDepthFunc(GL_LESS)), call!(glUseProgram(0))]));
        self.made.iter().for_each(|(deleter, name)| self.gl.delete(*deleter, *name));
    }
}
