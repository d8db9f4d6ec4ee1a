//! Textures of 4 MiB, as many as `--load` says, all of which each frame uses: what a capture costs for each byte.

use crate::support::*;

pub const SCENE: Scene = Scene { max_bytes: 3 << 20, ..Scene::new(Profile::Core, 1, start) };

unsafe fn start(app: &App) -> DrawFrame {
    let viewer = app.viewer();
    let upload = |seed| {
        let name = empty_texture(gl::TEXTURE_2D);
        image(gl::TEXTURE_2D, 0, 1024, pointer(&scene_kit::content::grainy(1024, seed)));
        name
    };
    let textures: Vec<_> = (0..app.plan.scaled(1)).map(upload).collect();
    Box::new(move |frame| {
        clear(frame);
        for (index, &picture) in (frame..).zip(&textures) {
            cell(index);
            show(viewer, picture);
        }
    })
}
