//! A texture that each frame takes from the undefined layout and then samples. It relies on the driver keeping the texels.

use crate::support::*;

pub const SCENE: Scene = Scene::new(1, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let texture = gpu.texture_of(TEXTURE_FORMAT, 16, &pattern(16, 1), Usage::empty());
    let (viewer, set) = (gpu.pipeline(VIEW), gpu.set(&[Bound::Texture(texture.view)]));
    Box::new(move |frame| {
        frame.record(|commands| {
            commands.transition(texture, Layout::UNDEFINED, Layout::SHADER_READ_ONLY_OPTIMAL);
            frame.pass(commands, || commands.cell(frame.number).set(set).draw(viewer));
        })
    })
}
