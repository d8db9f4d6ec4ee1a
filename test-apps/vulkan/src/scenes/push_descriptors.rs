//! Descriptors pushed into the command buffer, directly and through a template.

use crate::support::*;

pub const SCENE: Scene = Scene {
    version: 1,
    extensions: &[ash::khr::push_descriptor::NAME],
    expected_failure: Some(ExpectedFailure {
        driver: Driver::SwiftShader,
        lacks: "VK_KHR_push_descriptor",
        reason: "SwiftShader does not implement push descriptors",
    }),
    ..Scene::new(2, start)
};

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let push = ash::khr::push_descriptor::Device::new(&gpu.instance, gpu);
    let layout = gpu.pipeline_layout(gpu.usual_set_layout(vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR));
    let viewer = gpu.build(PipelineState { layout, ..gpu.pipeline_state(VIEW) });
    let pictures = [0, 1, 2].map(|seed| gpu.texture(seed).view);
    let entry =
        vk::DescriptorUpdateTemplateEntry::default().descriptor_type(vk::DescriptorType::COMBINED_IMAGE_SAMPLER);
    let entries = [entry.descriptor_count(1)];
    let info = vk::DescriptorUpdateTemplateCreateInfo::default()
        .template_type(vk::DescriptorUpdateTemplateType::PUSH_DESCRIPTORS_KHR)
        .descriptor_update_entries(&entries)
        .pipeline_layout(layout);
    let template = gpu.create_descriptor_update_template(&info, None).unwrap();
    Box::new(move |frame| {
        frame.draw(|commands| {
            let [first, second] = [0, 1].map(|index| pictures[(frame.number as usize + index) % 3]);
            gpu.describe(Bound::Texture(first), |write| {
                push.cmd_push_descriptor_set(*commands, GRAPHICS, layout, 0, &[write])
            });
            commands.cell(0).draw(viewer);
            let data = gpu.sampled(second);
            push.cmd_push_descriptor_set_with_template(*commands, template, layout, 0, (&raw const data).cast());
            commands.cell(1).draw(viewer);
        })
    })
}
