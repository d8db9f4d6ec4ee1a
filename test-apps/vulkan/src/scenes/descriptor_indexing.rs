//! A partly bound array of variable length, with a stale element, and one written after the set was bound.

use crate::support::*;

pub const SCENE: Scene = Scene {
    version: 2,
    features,
    expected_failure: Some(ExpectedFailure {
        driver: Driver::Lavapipe,
        lacks: "runtimeDescriptorArray",
        reason: "the lavapipe of Mesa 22 has no descriptor indexing",
    }),
    ..Scene::new(1, start)
};

fn features(features: &mut crate::Features) {
    features.v12 = (features.v12)
        .runtime_descriptor_array(true)
        .shader_sampled_image_array_non_uniform_indexing(true)
        .descriptor_binding_partially_bound(true)
        .descriptor_binding_variable_descriptor_count(true)
        .descriptor_binding_sampled_image_update_after_bind(true);
}

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    use vk::DescriptorBindingFlags as Flags;
    let flags = [Flags::PARTIALLY_BOUND | Flags::VARIABLE_DESCRIPTOR_COUNT | Flags::UPDATE_AFTER_BIND];
    let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
    let bindings = [binding(0, vk::DescriptorType::COMBINED_IMAGE_SAMPLER, 64)];
    let info =
        vk::DescriptorSetLayoutCreateInfo::default().flags(vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL);
    let set_layouts =
        [gpu.create_descriptor_set_layout(&info.bindings(&bindings).push_next(&mut flags), None).unwrap()];
    let mut length = vk::DescriptorSetVariableDescriptorCountAllocateInfo::default().descriptor_counts(&[8]);
    let pool = gpu.descriptor_pool(vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND);
    let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts);
    let set = gpu.allocate_descriptor_sets(&info.push_next(&mut length)).unwrap()[0];
    let layout = gpu.pipeline_layout(set_layouts[0]);
    let pipeline = gpu.build(PipelineState { layout, ..gpu.pipeline_state(["fill.vert", "indexed.frag"]) });

    let write = move |element, view| {
        gpu.describe(Bound::Texture(view), |write| {
            gpu.update_descriptor_sets(&[write.dst_set(set).dst_array_element(element)], &[])
        });
    };
    let pictures = [0, 1, 2, 3, 4].map(|seed| gpu.texture(seed).view);
    write(1, pictures[3]);
    write(2, pictures[4]);
    gpu.destroy_image_view(pictures[4], None);
    Box::new(move |frame| {
        frame.draw(|commands| {
            gpu.cmd_bind_descriptor_sets(*commands, GRAPHICS, layout, 0, &[set], &[]);
            commands.cell(0).draw(pipeline);
            write(6, pictures[frame.number as usize % 3]);
        })
    })
}
