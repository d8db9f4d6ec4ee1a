//! A depth and stencil image that is carried between frames, tested against and sampled.

use crate::support::*;

pub const SCENE: Scene = Scene::new(4, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (kept, format) = (Attachment::kept(Layout::SHADER_READ_ONLY_OPTIMAL), vk::Format::D32_SFLOAT_S8_UINT);
    let target = gpu.target(&[kept, Attachment { format, ..kept }]);
    let spinner =
        |depth_stencil| gpu.build(PipelineState { pass: target.pass, depth_stencil, ..gpu.pipeline_state(SPIN) });
    let (spinners, viewer) = ([(0, spinner(depth_test())), (9, spinner(stencil_test()))], gpu.pipeline(VIEW));
    let depth = gpu.view(target.images[1].handle, format, first_part(vk::Format::D32_SFLOAT));
    let sets = [target.images[0].view, depth].map(|view| gpu.set(&[Bound::Texture(view)]));
    Box::new(move |frame| {
        frame.record(|commands| {
            target.pass(commands, 0, || {
                spinners.iter().for_each(|&(ahead, spinner)| commands.spin(spinner, frame.number + ahead))
            });
            frame
                .pass(commands, || (0..).zip(sets).for_each(|(index, set)| commands.cell(index).set(set).draw(viewer)));
        })
    })
}
