//! A draw's program, linked again from other shaders.

use crate::drawing::Drawing;
use retake_gl_driver::{Gl, subroutines, uniforms};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, Value, call, id};
use std::collections::HashMap;

const MAX_LOG_BYTES: u32 = 16 << 10;

/// For each of a drawing's stages, its shaders.
pub type Texts = Vec<Vec<String>>;

/// Where a variant's vertices go.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Output {
    Rasteriser,
    /// Their positions are also written by transform feedback.
    Feedback,
}

#[derive(Clone)]
pub struct Unlinked {
    /// The kind of the shader that did not compile, if it was one.
    pub kind: Option<u32>,
    pub log: String,
}

/// With the first error in the log.
impl From<Unlinked> for String {
    fn from(Unlinked { kind, log }: Unlinked) -> Self {
        let what =
            if kind.is_some() { "the changed shader does not compile" } else { "the changed program does not link" };
        let line = log.lines().find(|line| line.to_lowercase().contains("error")).or(log.lines().next());
        format!("{what}: {}", line.unwrap_or("the driver gives no reason"))
    }
}

/// The context, the game's programs, and what differs.
type Recipe = (u32, Vec<u32>, Texts, Output);

#[derive(Default)]
pub struct Variants(HashMap<Recipe, Result<u32, Unlinked>>);

impl Variants {
    pub fn linked(
        &mut self,
        gl: &Gl,
        context: u32,
        drawing: &Drawing,
        texts: Texts,
        output: Output,
    ) -> Result<u32, Unlinked> {
        let entry = self.0.entry((context, drawing.programs(), texts, output));
        entry.or_insert_with_key(|(_, _, texts, _)| link(gl, drawing, texts, output)).clone()
    }

    /// Makes the variant current, with the draw's uniforms and subroutines. Returns the calls that undo that.
    pub fn switch_to(&mut self, gl: &Gl, context: u32, drawing: &Drawing, texts: Texts) -> Result<Vec<Call>, String> {
        use_in_place(gl, drawing, self.linked(gl, context, drawing, texts, Output::Rasteriser)?)
    }
}

pub const CANNOT_SWITCH: &str = "the program cannot be changed here, as during transform feedback";

/// Returns the calls that undo it.
pub fn use_in_place(gl: &Gl, drawing: &Drawing, variant: u32) -> Result<Vec<Call>, String> {
    let (undo, choices) = (subroutines::restore_program(gl), subroutines::choices(gl));
    if !gl.succeeds(&call!(glUseProgram(variant))) {
        return Err(CANNOT_SWITCH.into());
    }
    drawing.programs().into_iter().for_each(|program| gl.run_all(&uniforms::copy(gl, program, variant)));
    subroutines::choose(gl, &choices);
    Ok(undo)
}

/// Adds a shader to a program.
pub fn compile(gl: &Gl, program: u32, kind: u32, text: String) -> Result<(), Unlinked> {
    tracing::trace!(text, "compiling a shader of Retake's making");
    let shader = gl.run(&call!(glCreateShader(kind))) as u32;
    gl.run_all(&[
        call!(glShaderSource(shader, 1, vec![Value::Text(text.into_bytes())], Value::Null)),
        call!(glCompileShader(shader)),
        call!(glAttachShader(program, shader)),
        call!(glDeleteShader(shader)),
    ]);
    if gl.uint_of(id::glGetShaderiv, &[shader, GL_COMPILE_STATUS]) == 0 {
        return Err(Unlinked { kind: Some(kind), log: log(gl, id::glGetShaderInfoLog, shader) });
    }
    Ok(())
}

fn link(gl: &Gl, drawing: &Drawing, texts: &Texts, output: Output) -> Result<u32, Unlinked> {
    let program = gl.run(&call!(glCreateProgram())) as u32;
    for (stage, texts) in drawing.stages.iter().zip(texts) {
        texts.iter().try_for_each(|text| compile(gl, program, stage.kind, text.clone()))?;
        let bindings = match stage.kind {
            GL_VERTEX_SHADER => uniforms::attribute_bindings(gl, stage.program),
            GL_FRAGMENT_SHADER => uniforms::output_bindings(gl, stage.program),
            _ => Vec::new(),
        };
        for mut binding in bindings {
            binding.args[0] = Value::Handle(program.into());
            gl.run_all([&binding]);
        }
    }
    if output == Output::Feedback {
        let position = vec![Value::Text(b"gl_Position".to_vec())];
        gl.run_all([&call!(glTransformFeedbackVaryings(program, 1, position, GL_INTERLEAVED_ATTRIBS))]);
    }
    gl.run_all([&call!(glLinkProgram(program))]);
    let unlinked = || Unlinked { kind: None, log: log(gl, id::glGetProgramInfoLog, program) };
    uniforms::is_linked(gl, program).then_some(program).ok_or_else(unlinked)
}

fn log(gl: &Gl, getter: u32, object: u32) -> String {
    String::from_utf8_lossy(&gl.text(getter, &[object], MAX_LOG_BYTES).0).into_owned()
}
