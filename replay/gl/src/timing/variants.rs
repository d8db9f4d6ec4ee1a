//! A draw's program, linked again from other shaders.

use crate::drawing::Drawing;
use retake_gl_driver::{Gl, subroutines, uniforms};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, Value, call, id};
use std::collections::HashMap;

const MAX_LOG_BYTES: u32 = 2000;

/// For each of a drawing's stages, its shaders.
pub type Texts = Vec<Vec<String>>;

/// By the context, the game's programs and the texts. Each is a program, or why it would not link.
#[derive(Default)]
pub struct Variants(HashMap<(u32, Vec<u32>, Texts), Result<u32, String>>);

impl Variants {
    /// Makes the variant current, with the draw's uniforms and subroutines. Returns the calls that undo that.
    pub fn switch_to(&mut self, gl: &Gl, context: u32, drawing: &Drawing, texts: Texts) -> Result<Vec<Call>, String> {
        let entry = self.0.entry((context, drawing.programs(), texts));
        let variant = entry.or_insert_with_key(|(.., texts)| link(gl, drawing, texts)).clone()?;
        let (undo, choices) = (subroutines::restore_program(gl), subroutines::choices(gl));
        if !gl.succeeds(&call!(glUseProgram(variant))) {
            return Err("the program cannot be changed here, as during transform feedback".into());
        }
        drawing.programs().into_iter().for_each(|program| gl.run_all(&uniforms::copy(gl, program, variant)));
        subroutines::choose(gl, &choices);
        Ok(undo)
    }
}

/// Adds a shader to a program.
pub fn compile(gl: &Gl, program: u32, kind: u32, text: String) -> Result<(), String> {
    tracing::trace!(text, "compiling a shader of Retake's making");
    let shader = gl.run(&call!(glCreateShader(kind))) as u32;
    gl.run_all(&[
        call!(glShaderSource(shader, 1, vec![Value::Text(text.into_bytes())], Value::Null)),
        call!(glCompileShader(shader)),
        call!(glAttachShader(program, shader)),
        call!(glDeleteShader(shader)),
    ]);
    if gl.uint_of(id::glGetShaderiv, &[shader, GL_COMPILE_STATUS]) == 0 {
        return Err(refusal("the changed shader does not compile", gl, id::glGetShaderInfoLog, shader));
    }
    Ok(())
}

fn link(gl: &Gl, drawing: &Drawing, texts: &Texts) -> Result<u32, String> {
    let program = gl.run(&call!(glCreateProgram())) as u32;
    for (stage, texts) in drawing.stages.iter().zip(texts) {
        texts.iter().try_for_each(|text| compile(gl, program, stage.kind, text.clone()))?;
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

/// With the first error in the object's log.
fn refusal(what: &str, gl: &Gl, log: u32, object: u32) -> String {
    let (text, _) = gl.text(log, &[object], MAX_LOG_BYTES);
    let text = String::from_utf8_lossy(&text);
    let line = text.lines().find(|line| line.to_lowercase().contains("error")).or(text.lines().next());
    format!("{what}: {}", line.unwrap_or("the driver gives no reason"))
}
