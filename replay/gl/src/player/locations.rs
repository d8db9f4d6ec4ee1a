//! Where this driver put the uniforms, blocks and subroutines that the capture's driver put elsewhere.

use retake_gl_driver::{Gl, subroutines};
use retake_gl_schema::abi::Words;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, Kind, id};
use std::collections::HashMap;

/// Only the differences, by share group and the driver's name for the program. On the same driver there are none.
#[derive(Default)]
pub struct Locations(HashMap<(u32, u32), HashMap<(Interface, u32), u32>>);

/// One series of numbers in a program. Each stage has its own subroutines.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Interface {
    Uniform,
    UniformBlock,
    StorageBlock,
    Subroutine(u32),
    SubroutineUniform(u32),
}

/// The interface that a query looks a name up in, if it is one that replay learns from.
pub fn interface_asked(args: Args) -> Option<Interface> {
    match args.command.canonical {
        id::glGetUniformLocation => Some(Interface::Uniform),
        id::glGetUniformBlockIndex => Some(Interface::UniformBlock),
        id::glGetProgramResourceIndex if args.uint(1) == GL_SHADER_STORAGE_BLOCK => Some(Interface::StorageBlock),
        id::glGetSubroutineIndex => Some(Interface::Subroutine(args.uint(1))),
        id::glGetSubroutineUniformLocation => Some(Interface::SubroutineUniform(args.uint(1))),
        _ => None,
    }
}

impl Locations {
    pub fn forget(&mut self, group: u32, program: u32) {
        self.0.remove(&(group, program));
    }

    pub fn learn(&mut self, group: u32, program: u32, interface: Interface, captured: u32, live: u32) {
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
            id::glUniformBlockBinding => Interface::UniformBlock,
            id::glShaderStorageBlockBinding => Interface::StorageBlock,
            _ => Interface::Uniform,
        };
        let Some(live) =
            self.0.get(&(group, program)).and_then(|known| known.get(&(interface, words[position] as u32)))
        else {
            return true;
        };
        words[position] = (*live).into();
        interface == Interface::Uniform || *live != GL_INVALID_INDEX
    }

    /// A stage's list of subroutines in this driver's numbers, if those differ.
    pub fn subroutines(&self, gl: &Gl, group: u32, stage: u32, given: &[u32]) -> Option<Vec<u32>> {
        let known = self.0.get(&(group, subroutines::program_at(gl, stage)))?;
        let live = |interface: Interface, captured: u32| known.get(&(interface, captured)).copied().unwrap_or(captured);
        // This driver may have optimised other uniforms away, and each that it has kept needs some function.
        let mut chosen = subroutines::chosen(gl, stage);
        for (location, index) in (0..).zip(given) {
            if let Some(slot) = chosen.get_mut(live(Interface::SubroutineUniform(stage), location) as usize) {
                *slot = live(Interface::Subroutine(stage), *index);
            }
        }
        Some(chosen)
    }
}
