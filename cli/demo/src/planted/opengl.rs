//! The planted draws in OpenGL 4.3, on a pbuffer.

use super::{Piece, Renderer, for_cost, for_each_cost};
use crate::Error;
use crate::opengl::{Surface, Wanted, gl, link};
use retake_planted::{COMPUTE_SHADER, Cost, GROUPS, SIZE, TEXTURE_SIDE, texels};
use std::ptr::null;
use std::time::Instant;

/// The first draws of a piece are sent on at once, so that the device works while the calls of the rest are made.
const FLUSHED_DRAWS: usize = 2;

pub struct OpenGl {
    surface: Surface,
    programs: Vec<(Cost, u32)>,
}

impl OpenGl {
    pub fn new(device: &str) -> Result<Self, Error> {
        let surface = Surface::open(&Wanted { device: Some(device), version: [4, 3], size: SIZE })?;
        let programs = for_each_cost(|cost| {
            let stages = match cost.shaders() {
                Some([vertex, fragment]) => {
                    vec![(gl::VERTEX_SHADER, vertex.glsl), (gl::FRAGMENT_SHADER, fragment.glsl)]
                }
                None => vec![(gl::COMPUTE_SHADER, COMPUTE_SHADER.glsl)],
            };
            link(&cost.to_string(), 430, &stages)
        })?;
        let (texels, side, mut texture, mut results) = (texels(), TEXTURE_SIDE as i32, 0, 0);
        // SAFETY: the surface is current, each `Gen` writes one name, and the texels fill the image.
        unsafe {
            gl::GenTextures(1, &mut texture);
            gl::BindTexture(gl::TEXTURE_2D, texture);
            gl::TexParameteri(gl::TEXTURE_2D, gl::TEXTURE_MIN_FILTER, gl::LINEAR as i32);
            let texels = texels.as_ptr().cast();
            gl::TexImage2D(gl::TEXTURE_2D, 0, gl::RGBA8 as i32, side, side, 0, gl::RGBA, gl::UNSIGNED_BYTE, texels);
            gl::GenBuffers(1, &mut results);
            gl::BindBufferBase(gl::SHADER_STORAGE_BUFFER, 1, results);
            gl::BufferData(gl::SHADER_STORAGE_BUFFER, GROUPS as isize * 64 * 4, null(), gl::DYNAMIC_COPY);
            gl::BlendFunc(gl::SRC_ALPHA, gl::ONE_MINUS_SRC_ALPHA);
        }
        Ok(Self { surface, programs })
    }
}

impl Renderer for OpenGl {
    fn send(&mut self, piece: Piece) -> Result<Instant, Error> {
        let start = Instant::now();
        if piece.begins_frame {
            // SAFETY: takes no pointer.
            unsafe { gl::Clear(gl::COLOR_BUFFER_BIT) };
        }
        for (position, copies) in piece.draws.chunk_by(PartialEq::eq).enumerate() {
            let draw = copies[0];
            let (program, [rounds, seed]) = (for_cost(&self.programs, draw.cost)?, draw.constants(piece.frame));
            // SAFETY: they take no pointers, and the draws read no arrays.
            unsafe {
                // Never after the last draw: Zink 22's glFinish does not wait if a flush has left it nothing to send.
                if (1..=FLUSHED_DRAWS).contains(&position) && !piece.is_unflushed {
                    gl::Flush();
                }
                gl::UseProgram(program);
                gl::Uniform2i(0, rounds, seed);
                (if draw.cost == Cost::Blend { gl::Enable } else { gl::Disable })(gl::BLEND);
                for _ in copies {
                    match draw.cost {
                        Cost::Compute => gl::DispatchCompute(GROUPS, 1, 1),
                        _ => gl::DrawArrays(gl::TRIANGLES, 0, draw.vertices() as i32),
                    }
                }
            }
        }
        Ok(start)
    }

    fn wait(&mut self) -> Result<(), Error> {
        // SAFETY: takes no pointer.
        unsafe { gl::Finish() };
        Ok(())
    }

    fn present(&mut self) -> Result<(), Error> {
        self.surface.present()
    }
}
