//! S3TC, RGTC, BPTC and ETC2 textures, of which each frame replaces one block.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 5, start);

unsafe fn start(app: &App) -> DrawFrame {
    const FORMATS: [(u32, i32); 5] = [
        (gl::COMPRESSED_RGB_S3TC_DXT1_EXT, 8),
        (gl::COMPRESSED_RGBA_S3TC_DXT5_EXT, 16),
        (gl::COMPRESSED_RG_RGTC2, 16),
        (gl::COMPRESSED_RGBA_BPTC_UNORM, 16),
        (gl::COMPRESSED_RGB8_ETC2, 8),
    ];
    super::compressed_textures_es::show_formats(app, &FORMATS)
}
