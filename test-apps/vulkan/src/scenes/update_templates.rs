//! A set written through a template each frame, after its old contents have been copied to another.

use crate::support::*;

pub const SCENE: Scene = Scene { version: 1, ..Scene::new(3, start) };

#[repr(C)]
struct Contents {
    padding: [u8; 24],
    tint: vk::DescriptorBufferInfo,
    picture: vk::DescriptorImageInfo,
}

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (viewer, tinted) = (gpu.pipeline(VIEW), gpu.pipeline(["fill.vert", "uniform.frag"]));
    let resources = [0, 1, 2].map(|seed| (gpu.texture(seed).view, gpu.buffer(&hue(seed)).handle));
    let entry = |index, kind, offset| {
        vk::DescriptorUpdateTemplateEntry::default()
            .dst_binding(index)
            .descriptor_type(kind)
            .descriptor_count(1)
            .offset(offset)
    };
    let entries = [
        entry(0, vk::DescriptorType::COMBINED_IMAGE_SAMPLER, std::mem::offset_of!(Contents, picture)),
        entry(2, vk::DescriptorType::UNIFORM_BUFFER, std::mem::offset_of!(Contents, tint)),
    ];
    let info = vk::DescriptorUpdateTemplateCreateInfo::default().descriptor_set_layout(gpu.set_layout);
    let template = gpu.create_descriptor_update_template(&info.descriptor_update_entries(&entries), None).unwrap();
    let [current, previous] = [0, 1].map(|_| gpu.set(&[Bound::Texture(resources[2].0)]));
    Box::new(move |frame| {
        gpu.update_descriptor_sets(
            &[],
            &[vk::CopyDescriptorSet::default().src_set(current).dst_set(previous).descriptor_count(1)],
        );
        let (view, buffer) = resources[frame.number as usize % 3];
        let contents = Contents { padding: [0xaa; 24], tint: whole(buffer), picture: gpu.sampled(view) };
        gpu.update_descriptor_set_with_template(current, template, (&raw const contents).cast());
        frame.draw(|commands| {
            commands.cell(0).set(previous).draw(viewer);
            commands.cell(1).set(current).draw(viewer);
            commands.cell(2).draw(tinted);
        });
    })
}
