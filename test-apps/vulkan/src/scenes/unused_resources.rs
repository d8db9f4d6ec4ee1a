//! Megabytes of noise in an image and a mapped buffer that only the first frame uses. A later capture leaves them out.

use crate::support::*;

pub const SCENE: Scene = Scene::new(1, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let large = gpu.texture_of(TEXTURE_FORMAT, 1024, &noise(4 << 20, 1), Usage::empty());
    let first = gpu.set(&[Bound::Texture(large.view), Bound::Storage(gpu.buffer(&noise(2 << 20, 2)).handle)]);
    let (viewer, later) = (gpu.pipeline(VIEW), gpu.set(&[Bound::Texture(gpu.texture(1).view)]));
    Box::new(move |frame| {
        frame.draw(|commands| {
            commands.cell(frame.number).set(if frame.number == 0 { first } else { later }).draw(viewer)
        })
    })
}
