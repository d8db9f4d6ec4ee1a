//! Wild pointers in fields that the specification says are ignored.

use crate::support::*;

pub const SCENE: Scene = Scene::new(1, start);

fn wild<T>() -> *const T {
    std::ptr::without_provenance(0xdead_0000)
}

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let pipeline = gpu.build_with(gpu.pipeline_state(["spin.vert", "uniform.frag"]), |info| {
        gpu.create(vk::GraphicsPipelineCreateInfo {
            p_tessellation_state: wild(),
            p_depth_stencil_state: wild(),
            ..info
        })
    });
    let tint = gpu.buffer(&hue(0));
    let info =
        vk::BufferCreateInfo { queue_family_index_count: 3, p_queue_family_indices: wild(), ..Default::default() };
    let alias = gpu.create_buffer(&info.size(16).usage(ANY_USE), None).unwrap();
    assert!(gpu.get_buffer_memory_requirements(alias).size >= 16);
    gpu.bind_buffer_memory(alias, tint.memory, 0).unwrap();
    let (set, commands) = (gpu.set(&[]), gpu.commands());
    Box::new(move |frame| {
        tint.write(0, hue(frame.number));
        gpu.describe(Bound::Uniform(alias), |write| {
            let write = vk::WriteDescriptorSet { p_image_info: wild(), p_texel_buffer_view: wild(), ..write };
            gpu.update_descriptor_sets(&[write.dst_set(set)], &[]);
        });
        let begin = vk::CommandBufferBeginInfo { p_inheritance_info: wild(), ..Default::default() };
        frame.submit(
            commands
                .record_as(begin, |commands| frame.pass(commands, || commands.set(set).spin(pipeline, frame.number))),
        );
    })
}
