//! Textures of 4 MiB, as many as `--load` says, all of which each frame uses: what a capture costs for each byte.

use crate::support::*;

pub const SCENE: Scene = Scene { max_bytes: 3 << 20, ..Scene::new(1, start) };

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let viewer = gpu.pipeline(VIEW);
    let upload = |seed| gpu.texture_of(TEXTURE_FORMAT, 1024, &scene_kit::content::grainy(1024, seed), Usage::empty());
    let sets: Vec<_> =
        (0..gpu.options.plan.scaled(1)).map(|seed| gpu.set(&[Bound::Texture(upload(seed).view)])).collect();
    Box::new(move |frame| {
        frame.draw(|commands| {
            (frame.number..).zip(&sets).for_each(|(index, set)| commands.cell(index).set(*set).draw(viewer))
        })
    })
}
