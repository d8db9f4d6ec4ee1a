//! Shader subroutines. Each driver numbers them in its own way, and every change of program forgets which are chosen.

use crate::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, Value, call, id};

#[rustfmt::skip]
pub(crate) const STAGES: [u32; 6] = [
    GL_VERTEX_SHADER, GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER, GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER, GL_COMPUTE_SHADER,
];
pub(crate) const MAX_NAME_BYTES: u32 = 1024;

type Name = Vec<u8>;

/// The function that a subroutine uniform has, in terms that hold in any program with the same source.
pub struct Choice {
    stage: u32,
    uniform: Name,
    function: Name,
}

/// The program that runs a stage, or 0.
pub fn program_at(gl: &Gl, stage: u32) -> u32 {
    match (gl.uint(GL_CURRENT_PROGRAM), gl.uint(GL_PROGRAM_PIPELINE_BINDING)) {
        (0, pipeline @ 1..) => gl.uint_of(id::glGetProgramPipelineiv, &[pipeline, stage]),
        (program, _) => program,
    }
}

fn count(gl: &Gl, program: u32, stage: u32, what: u32) -> std::ops::Range<u32> {
    0..if program == 0 { 0 } else { gl.uint_of(id::glGetProgramStageiv, &[program, stage, what]) }
}

/// With their indices.
pub(crate) fn functions(gl: &Gl, program: u32, stage: u32) -> impl Iterator<Item = (Name, u32)> {
    count(gl, program, stage, GL_ACTIVE_SUBROUTINES).map(move |position| {
        let (name, _) = gl.text(id::glGetActiveSubroutineName, &[program, stage, position], MAX_NAME_BYTES);
        let index = gl.run(&call!(glGetSubroutineIndex(program, stage, Value::Text(name.clone())))) as u32;
        (name, index)
    })
}

/// With their locations. An array gives each of its elements.
pub(crate) fn uniforms(gl: &Gl, program: u32, stage: u32) -> impl Iterator<Item = (Name, u32)> {
    count(gl, program, stage, GL_ACTIVE_SUBROUTINE_UNIFORMS).flat_map(move |position| {
        let (name, _) = gl.text(id::glGetActiveSubroutineUniformName, &[program, stage, position], MAX_NAME_BYTES);
        let name = name.strip_suffix(b"[0]").unwrap_or(&name).to_vec();
        let length = gl.uint_of(id::glGetActiveSubroutineUniformiv, &[program, stage, position, GL_UNIFORM_SIZE]);
        (0..length).map(move |element| {
            let name = if length > 1 { [&name, format!("[{element}]").as_bytes()].concat() } else { name.clone() };
            let location = gl.run(&call!(glGetSubroutineUniformLocation(program, stage, Value::Text(name.clone()))));
            (name, location as u32)
        })
    })
}

/// The index of the function at each of a stage's locations.
pub fn chosen(gl: &Gl, stage: u32) -> Vec<u32> {
    let locations = count(gl, program_at(gl, stage), stage, GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS);
    locations.map(|location| gl.uint_of(id::glGetUniformSubroutineuiv, &[stage, location])).collect()
}

fn setter(stage: u32, chosen: &[u32]) -> Option<Call> {
    (!chosen.is_empty()).then(|| call!(glUniformSubroutinesuiv(stage, chosen.len(), chosen)))
}

/// The calls that choose what is chosen now.
pub fn selection(gl: &Gl) -> Vec<Call> {
    STAGES.into_iter().filter_map(|stage| setter(stage, &chosen(gl, stage))).collect()
}

/// The calls that come back to the current program, with its subroutines.
pub fn restore_program(gl: &Gl) -> Vec<Call> {
    [call!(glUseProgram(gl.uint(GL_CURRENT_PROGRAM)))].into_iter().chain(selection(gl)).collect()
}

pub fn choices(gl: &Gl) -> Vec<Choice> {
    let of_stage = |stage: u32| {
        let (program, chosen) = (program_at(gl, stage), chosen(gl, stage));
        let functions: Vec<_> = functions(gl, program, stage).collect();
        uniforms(gl, program, stage).filter_map(move |(uniform, location)| {
            let (function, _) = functions.iter().find(|(_, index)| Some(index) == chosen.get(location as usize))?;
            Some(Choice { stage, uniform, function: function.clone() })
        })
    };
    STAGES.into_iter().flat_map(of_stage).collect()
}

/// Makes those of the choices that the current program offers.
pub fn choose(gl: &Gl, choices: &[Choice]) {
    for of_stage in choices.chunk_by(|one, other| one.stage == other.stage) {
        let stage = of_stage[0].stage;
        let (program, mut chosen) = (program_at(gl, stage), chosen(gl, stage));
        for Choice { uniform, function, .. } in of_stage {
            let location = gl.run(&call!(glGetSubroutineUniformLocation(program, stage, Value::Text(uniform.clone()))));
            if let Some(slot) = chosen.get_mut(location as u32 as usize) {
                *slot = gl.run(&call!(glGetSubroutineIndex(program, stage, Value::Text(function.clone())))) as u32;
            }
        }
        gl.run_all(&setter(stage, &chosen));
    }
}
