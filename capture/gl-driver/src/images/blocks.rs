//! Reads compressed texels in ES, which has no call for it: each block is copied to one texel of an integer texture.

use super::{ImageCopier, Level};
use crate::bindings::whole_texture;
use crate::state::textures;
use retake_gl_schema::constants::*;
use retake_gl_schema::{call, id};

/// In the order of the formats' values.
#[rustfmt::skip]
const ASTC_BLOCKS: [[u32; 2]; 14] = [
    [4, 4], [5, 4], [5, 5], [6, 5], [6, 6], [8, 5], [8, 6], [8, 8], [10, 5], [10, 6], [10, 8], [10, 10], [12, 10], [12, 12],
];
/// A block has 8 bytes or 16, and the driver refuses to copy it to a texel of the other size.
const CARRIERS: [(u32, [u32; 4]); 2] = [(GL_RG32UI, [32, 32, 0, 0]), (GL_RGBA32UI, [32; 4])];

fn block_size(format: u32) -> [u32; 2] {
    let astc = |first: u32| ASTC_BLOCKS.get(format.wrapping_sub(first) as usize).copied();
    astc(GL_COMPRESSED_RGBA_ASTC_4x4).or(astc(GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4)).unwrap_or([4, 4])
}

impl ImageCopier {
    /// `None` if the driver cannot copy images, or this format.
    pub fn copy_blocks(&mut self, texture: u32, face: u32, level: u32, shape: &Level) -> Option<Vec<u8>> {
        self.gl.function(id::glCopyImageSubData)?;
        let target = whole_texture(face);
        let first = if target == face { 0 } else { face - GL_TEXTURE_CUBE_MAP_POSITIVE_X };
        // Only a complete texture can be copied, so the program's own is made one of a single level for a while.
        let bind = call!(glBindTexture(target, texture));
        self.gl.run(&bind);
        let parameters = textures::texture(&self.gl, target);
        let exposing = [GL_TEXTURE_BASE_LEVEL, GL_TEXTURE_MAX_LEVEL];
        self.gl.run_all(&exposing.map(|pname| call!(glTexParameteri(target, pname, level))));

        let [across, down] = block_size(shape.internal_format);
        let (width, height) = (shape.width.div_ceil(across), shape.height.div_ceil(down));
        let bytes = CARRIERS.into_iter().find_map(|(internal_format, colour)| {
            let numbers = GL_UNSIGNED_INT;
            let carrier = Level { width, height, depth: 1, internal_format, colour, numbers, ..Level::default() };
            self.with_texture(&carrier, |copier, copy| {
                let (to, Level { width, height, .. }) = (GL_TEXTURE_2D, *shape);
                let layers = (first..first + shape.depth).map(|z| {
                    let call = call!(glCopyImageSubData(
                        texture, target, level, 0, 0, z, copy, to, 0, 0, 0, 0, width, height, 1
                    ));
                    copier.gl.succeeds(&call).then(|| copier.fetch_level(copy, to, 0, &carrier))?
                });
                Some(layers.collect::<Option<Vec<_>>>()?.concat())
            })
        });
        self.gl.run_all([&bind].into_iter().chain(parameters.iter().flat_map(|setting| &setting.calls)));
        bytes
    }
}
