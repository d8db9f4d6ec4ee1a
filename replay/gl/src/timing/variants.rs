//! A draw's program, linked again with another fragment or compute shader.

use crate::drawing::Drawing;
use retake_gl_driver::{Gl, framebuffers, subroutines, uniforms};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, Value, call, id};
use retake_replay::experiments::Experiment;
use retake_replay::glsl;
use std::collections::HashMap;
use std::rc::Rc;

const MAX_LOG_BYTES: u32 = 400;

/// The context, every shader, the number of colour outputs, and the experiment.
type Key = (u32, Vec<Rc<str>>, usize, u32);

/// Each is a program, or why it would not link.
#[derive(Default)]
pub struct Variants(HashMap<Key, Result<u32, String>>);

impl Variants {
    /// Makes the variant current, with the draw's uniforms and subroutines. Returns the calls that undo that.
    pub fn switch_to(
        &mut self,
        gl: &Gl,
        context: u32,
        drawing: &Drawing,
        experiment: Experiment,
    ) -> Result<Vec<Call>, String> {
        let outputs = framebuffers::draw_buffers(gl).len().max(1);
        let sources = drawing.stages.iter().flat_map(|stage| stage.sources.iter().cloned()).collect();
        let key = (context, sources, outputs, experiment as u32);
        let variant = self.0.entry(key).or_insert_with(|| link(gl, drawing, experiment, outputs)).clone()?;
        let (undo, choices) = (subroutines::restore_program(gl), subroutines::choices(gl));
        if !gl.succeeds(&call!(glUseProgram(variant))) {
            return Err("the program cannot be changed here, as during transform feedback".into());
        }
        drawing.programs().into_iter().for_each(|program| gl.run_all(&uniforms::copy(gl, program, variant)));
        subroutines::choose(gl, &choices);
        Ok(undo)
    }
}

fn link(gl: &Gl, drawing: &Drawing, experiment: Experiment, outputs: usize) -> Result<u32, String> {
    // Shadow and integer samplers give something other than a vec4, so their fetches stay.
    let stays = |name: &str| {
        drawing
            .uniforms
            .iter()
            .any(|uniform| uniform.name.split('[').next() == Some(name) && !uniform.is_plain_sampler())
    };
    let program = gl.run(&call!(glCreateProgram())) as u32;
    for stage in &drawing.stages {
        let texts: Vec<String> = match (stage.kind, experiment) {
            (GL_FRAGMENT_SHADER, Experiment::ConstantFragment) => {
                vec![glsl::constant_fragment(&stage.sources[0], outputs)]
            }
            (GL_FRAGMENT_SHADER | GL_COMPUTE_SHADER, _) => {
                stage.sources.iter().map(|source| glsl::without_fetches(source, &stays)).collect()
            }
            _ => stage.sources.iter().map(ToString::to_string).collect(),
        };
        for text in texts {
            let shader = gl.run(&call!(glCreateShader(stage.kind))) as u32;
            gl.run_all(&[
                call!(glShaderSource(shader, 1, vec![Value::Text(text.into_bytes())], Value::Null)),
                call!(glCompileShader(shader)),
                call!(glAttachShader(program, shader)),
                call!(glDeleteShader(shader)),
            ]);
            if gl.uint_of(id::glGetShaderiv, &[shader, GL_COMPILE_STATUS]) == 0 {
                return Err(refusal("the changed shader does not compile", gl, id::glGetShaderInfoLog, shader));
            }
        }
        if stage.kind == GL_VERTEX_SHADER {
            for mut binding in uniforms::attribute_bindings(gl, stage.program) {
                binding.args[0] = Value::Handle(program.into());
                gl.run_all([&binding]);
            }
        }
    }
    gl.run_all([&call!(glLinkProgram(program))]);
    let unlinked = || refusal("the changed program does not link", gl, id::glGetProgramInfoLog, program);
    uniforms::is_linked(gl, program).then_some(program).ok_or_else(unlinked)
}

/// With the first line of the object's log.
fn refusal(what: &str, gl: &Gl, log: u32, object: u32) -> String {
    let (text, _) = gl.text(log, &[object], MAX_LOG_BYTES);
    format!("{what}: {}", String::from_utf8_lossy(&text).lines().next().unwrap_or("the driver gives no reason"))
}
