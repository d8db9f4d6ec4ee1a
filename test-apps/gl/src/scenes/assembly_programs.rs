//! ARB vertex and fragment programs, with local and environment parameters from earlier frames.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Compatibility, 1, start);

const VERTEX: &str = "!!ARBvp1.0
    MUL result.position, vertex.position, program.env[3];
    MOV result.texcoord, vertex.texcoord;
    END";
const FRAGMENT: &str = "!!ARBfp1.0
    TEMP texel;
    TEX texel, fragment.texcoord, texture[0], 2D;
    MUL result.color, texel, program.local[1];
    END";

unsafe fn start(_: &App) -> DrawFrame {
    for (target, source) in [(gl::VERTEX_PROGRAM_ARB, VERTEX), (gl::FRAGMENT_PROGRAM_ARB, FRAGMENT)] {
        gl::BindProgramARB(target, generate(gl::GenProgramsARB));
        gl::ProgramStringARB(target, gl::PROGRAM_FORMAT_ASCII_ARB, source.len() as i32, source.as_ptr().cast());
        gl::Enable(target);
    }
    gl::ProgramEnvParameter4fARB(gl::VERTEX_PROGRAM_ARB, 3, 0.7, -1.0, 1.0, 1.0);
    texture(1);
    Box::new(|frame| {
        clear(frame);
        immediate_triangle(frame);
        gl::ProgramLocalParameter4fvARB(gl::FRAGMENT_PROGRAM_ARB, 1, hue(frame).as_ptr());
    })
}
