//! Two float textures, each frame drawn from the other. The frame ends with one of their framebuffers bound.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 3, start);

unsafe fn start(app: &App) -> DrawFrame {
    let fade = app.fill("uniform sampler2D last;", "texture(last, uv + 0.03) * 0.8");
    let (spinner, viewer) = (app.spinner(), app.viewer());
    let mut targets = [0, 1].map(|_| Target::new(gl::RGBA16F, gl::COLOR_ATTACHMENT0));
    Box::new(move |frame| {
        show(fade, targets[0].texture);
        spin(spinner, frame);
        draw_to(0);
        clear(frame);
        show(viewer, targets[1].texture);
        targets.reverse();
        draw_to(targets[1].framebuffer);
    })
}
