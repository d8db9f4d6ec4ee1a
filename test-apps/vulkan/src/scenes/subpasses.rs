//! Two subpasses, the second reading a transient attachment of the first.

use crate::support::*;

pub const SCENE: Scene = Scene::new(4, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let [shown, transient] = [0, 1].map(|index| [reference(index, Layout::COLOR_ATTACHMENT_OPTIMAL)]);
    let input = [reference(1, Layout::SHADER_READ_ONLY_OPTIMAL)];
    let pass = gpu.render_pass_of(
        &[Attachment::cleared(gpu.shown_layout), Attachment::cleared(input[0].layout)],
        &[
            vk::SubpassDescription::default().color_attachments(&transient),
            vk::SubpassDescription::default().input_attachments(&input).color_attachments(&shown),
        ],
    );
    let usage = Usage::COLOR_ATTACHMENT | Usage::INPUT_ATTACHMENT | Usage::TRANSIENT_ATTACHMENT;
    let earlier = gpu.image(&image_info(FORMAT, scene_kit::SIZE, usage));
    let kind = vk::DescriptorType::INPUT_ATTACHMENT;
    let (set, layout) = gpu.special_set(binding(0, kind, 1));
    let write = vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(kind);
    gpu.update_descriptor_sets(&[write.image_info(&[gpu.sampled(earlier.view)])], &[]);
    let [first, second] = [0, 1].map(|subpass| gpu.build(PipelineState { pass, subpass, ..gpu.pipeline_state(SPIN) }));
    let reader =
        gpu.build(PipelineState { pass, subpass: 1, layout, ..gpu.pipeline_state(["fill.vert", "input.frag"]) });
    let mut framebuffers = Vec::new();
    Box::new(move |frame| {
        for canvas in &frame.canvases[framebuffers.len()..] {
            framebuffers.push(gpu.framebuffer(pass, &[canvas.image, earlier]));
        }
        let (number, inline) = (frame.number, vk::SubpassContents::INLINE);
        frame.record(|commands| {
            commands.pass(pass, framebuffers[frame.index], earlier.size, number, inline, || {
                (0..2).for_each(|index| commands.spin(first, number + 3 * index));
                gpu.cmd_next_subpass(*commands, inline);
                gpu.cmd_bind_descriptor_sets(*commands, GRAPHICS, layout, 0, &[set], &[]);
                commands.draw(reader);
                commands.cell(0).spin(second, number);
            })
        });
    })
}
