//! The sources that each program was linked from.

use retake_gl_driver::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, Value, call, id};
use std::collections::HashMap;
use std::rc::Rc;

const MAX_SHADERS: usize = 64;

/// A stage, and its source.
type Shader = (u32, Rc<str>);

/// Each program's shaders at its last link, by share group and the driver's name. They may be detached afterwards.
#[derive(Default)]
pub struct LinkedShaders(HashMap<(u32, u32), (usize, Vec<Shader>)>);

impl LinkedShaders {
    pub fn of(&self, group: u32, program: u32) -> Option<&[Shader]> {
        self.0.get(&(group, program)).map(|(_, shaders)| &shaders[..])
    }

    /// Of the call that linked it.
    pub fn position(&self, group: u32, program: u32) -> Option<usize> {
        self.0.get(&(group, program)).map(|(position, _)| *position)
    }

    /// Call after each command, with its first argument and its result as the driver had them.
    pub fn follow(&mut self, gl: &Gl, group: u32, position: usize, args: Args, first: u32, result: u32) {
        match args.command.canonical {
            id::glLinkProgram => _ = self.0.insert((group, first), (position, attached(gl, first))),
            id::glCreateShaderProgramv => {
                let parts = args.values[2].children().iter().filter_map(Value::as_text);
                let text = String::from_utf8_lossy(&parts.collect::<Vec<_>>().concat()).into();
                self.0.insert((group, result), (position, vec![(first, text)]));
            }
            _ => {}
        }
    }
}

fn attached(gl: &Gl, program: u32) -> Vec<(u32, Rc<str>)> {
    let mut shaders = [0_u32; MAX_SHADERS];
    // SAFETY: the driver is told how much room there is.
    unsafe {
        gl.fill(&call!(glGetAttachedShaders(program, MAX_SHADERS as u32, Value::Null, Value::Null)), &mut shaders)
    };
    let source = |shader: u32| {
        let [stage, length] =
            [GL_SHADER_TYPE, GL_SHADER_SOURCE_LENGTH].map(|pname| gl.uint_of(id::glGetShaderiv, &[shader, pname]));
        (stage, String::from_utf8_lossy(&gl.text(id::glGetShaderSource, &[shader], length).0).into())
    };
    shaders.into_iter().take_while(|shader| *shader != 0).map(source).collect()
}
