//! Where this driver put the uniforms and blocks that the capture's driver put elsewhere.

use retake_gl_driver::Gl;
use retake_gl_schema::abi::Words;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, Kind, id};
use std::collections::HashMap;

/// Only the differences, by share group and the driver's name for the program. On the same driver there are none.
#[derive(Default)]
pub struct Locations(HashMap<(u32, u32), HashMap<(u32, u32), u32>>);

/// The interface that a query looks a name up in, if it is one that replay learns from.
pub fn interface_asked(args: Args) -> Option<u32> {
    match args.command.canonical {
        id::glGetUniformLocation => Some(GL_UNIFORM),
        id::glGetUniformBlockIndex => Some(GL_UNIFORM_BLOCK),
        id::glGetProgramResourceIndex => Some(args.uint(1)).filter(|interface| *interface == GL_SHADER_STORAGE_BLOCK),
        _ => None,
    }
}

impl Locations {
    pub fn forget(&mut self, group: u32, program: u32) {
        self.0.remove(&(group, program));
    }

    pub fn learn(&mut self, group: u32, program: u32, interface: u32, captured: u32, live: u32) {
        if captured != live && captured != GL_INVALID_INDEX {
            self.0.entry((group, program)).or_default().insert((interface, captured), live);
        }
    }

    /// Returns `false` for a block that this driver has optimised away, whose call must not be made.
    pub fn translate(&self, gl: &Gl, group: u32, args: Args, words: &mut Words) -> bool {
        if self.0.is_empty() {
            return true;
        }
        let Some(position) =
            args.command.params.iter().position(|param| matches!(param.kind, Kind::Location | Kind::BlockIndex))
        else {
            return true;
        };
        let program = match position {
            0 => match gl.known_uint(GL_CURRENT_PROGRAM) {
                0 => gl.uint_of(id::glGetProgramPipelineiv, &[gl.uint(GL_PROGRAM_PIPELINE_BINDING), GL_ACTIVE_PROGRAM]),
                program => program,
            },
            _ => words[0] as u32,
        };
        let interface = match args.command.canonical {
            id::glUniformBlockBinding => GL_UNIFORM_BLOCK,
            id::glShaderStorageBlockBinding => GL_SHADER_STORAGE_BLOCK,
            _ => GL_UNIFORM,
        };
        let Some(live) =
            self.0.get(&(group, program)).and_then(|known| known.get(&(interface, words[position] as u32)))
        else {
            return true;
        };
        words[position] = (*live).into();
        interface == GL_UNIFORM || *live != GL_INVALID_INDEX
    }
}
