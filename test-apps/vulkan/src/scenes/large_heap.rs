//! A set of 100,000 mutable descriptors for each unit of `--load`, filled with one texture, that changes between submits.
//! It also names a large texture that no shader picks.

use crate::support::*;
use std::slice::from_ref;
use vk::DescriptorType as Type;

pub const SCENE: Scene = Scene {
    extensions: &[ash::ext::mutable_descriptor_type::NAME],
    features,
    ..Scene::on_newer_driver("VK_EXT_mutable_descriptor_type", SUBMITS as u64, start)
};

const SUBMITS: u32 = 8;

fn features(features: &mut crate::Features) {
    features.core.shader_sampled_image_array_dynamic_indexing = vk::TRUE;
    features.v12 = (features.v12)
        .buffer_device_address(true)
        .runtime_descriptor_array(true)
        .descriptor_binding_partially_bound(true)
        .descriptor_binding_storage_image_update_after_bind(true)
        .descriptor_binding_sampled_image_update_after_bind(true);
    features.add(vk::PhysicalDeviceMutableDescriptorTypeFeaturesEXT::default().mutable_descriptor_type(true));
}

unsafe fn heap(gpu: &Gpu, count: u32) -> (vk::DescriptorSet, vk::PipelineLayout) {
    let flags = [vk::DescriptorBindingFlags::PARTIALLY_BOUND | vk::DescriptorBindingFlags::UPDATE_AFTER_BIND];
    let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
    let list =
        vk::MutableDescriptorTypeListEXT::default().descriptor_types(&[Type::SAMPLED_IMAGE, Type::STORAGE_IMAGE]);
    let mut types = vk::MutableDescriptorTypeCreateInfoEXT::default().mutable_descriptor_type_lists(from_ref(&list));
    let bindings = [binding(0, Type::MUTABLE_EXT, count)];
    let info = vk::DescriptorSetLayoutCreateInfo::default()
        .flags(vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL)
        .bindings(&bindings);
    let layout = gpu.create_descriptor_set_layout(&info.push_next(&mut flags).push_next(&mut types), None).unwrap();
    let sizes = [vk::DescriptorPoolSize { ty: Type::MUTABLE_EXT, descriptor_count: count }];
    let info = vk::DescriptorPoolCreateInfo::default().flags(vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND);
    let pool = gpu.create_descriptor_pool(&info.max_sets(1).pool_sizes(&sizes), None).unwrap();
    (gpu.set_from(pool, layout), gpu.pipeline_layout(layout))
}

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let count = gpu.options.plan.scaled(100_000);
    let (set, layout) = heap(gpu, count);
    let (kept, kept_set) = gpu.canvas();
    let reader = gpu.build(PipelineState { layout, ..gpu.pipeline_state(["fill.vert", "heap.frag"]) });
    let (viewer, pictures) = (gpu.pipeline(VIEW), [0, 1, 2, 3].map(|seed| gpu.texture(seed).view));
    let unpicked = gpu.texture_of(TEXTURE_FORMAT, 1024, &noise(4 << 20, 1), Usage::empty()).view;
    let write = move |first: u32, count: u32, picture: vk::ImageView| {
        let infos = vec![gpu.sampled(picture); count as usize];
        let write = vk::WriteDescriptorSet::default().descriptor_type(Type::SAMPLED_IMAGE).image_info(&infos);
        gpu.update_descriptor_sets(&[write.dst_set(set).dst_array_element(first)], &[]);
    };
    write(0, count, pictures[0]);
    // Of this run, only the far end is picked.
    write(count - 1000, 1000, gpu.texture(4).view);
    write(5000, 100, unpicked);
    Box::new(move |frame| {
        // Each stripe reads a descriptor that is changed just after, and one submit later reads it again.
        for stripe in 0..SUBMITS - 1 {
            let index = count - 1 - (frame.number + stripe / 2 * count / 4);
            gpu.now(|commands| {
                kept.pass(commands, 0, || {
                    commands.viewport(area([8, CELL[1]]).offset(vk::Offset2D { x: 8 * stripe as i32, y: 0 }));
                    gpu.cmd_bind_descriptor_sets(*commands, GRAPHICS, layout, 0, &[set], &[]);
                    commands.constants(&[index]).draw(reader);
                })
            });
            write(index, 1, pictures[1 + (frame.number + stripe) as usize % 3]);
        }
        frame.draw(|commands| commands.cell(0).set(kept_set).draw(viewer))
    })
}
