//! Multisampled colour, depth and stencil whose contents are carried between frames, and a resolve.

use crate::support::*;

pub const SCENE: Scene = Scene::new(3, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (samples, format) = (vk::SampleCountFlags::TYPE_4, vk::Format::D32_SFLOAT_S8_UINT);
    let target = gpu.target(&[
        Attachment { samples, ..Attachment::kept(Layout::COLOR_ATTACHMENT_OPTIMAL) },
        Attachment { samples, format, ..Attachment::kept(Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL) },
        Attachment::cleared(Layout::SHADER_READ_ONLY_OPTIMAL),
    ]);
    let [by_depth, by_stencil] = [depth_test(), stencil_test()].map(|depth_stencil| {
        gpu.build(PipelineState { pass: target.pass, samples, depth_stencil, ..gpu.pipeline_state(SPIN) })
    });
    let (viewer, resolved) = (gpu.pipeline(VIEW), gpu.set(&[Bound::Texture(target.images[2].view)]));
    Box::new(move |frame| {
        frame.record(|commands| {
            target.pass(commands, 0, || {
                commands.spin(by_depth, frame.number);
                commands.spin(by_stencil, frame.number + 9);
            });
            frame.pass(commands, || commands.cell(0).set(resolved).draw(viewer));
        })
    })
}
