//! Topology, culling and vertex stride set in the command buffer, a dynamic offset and a specialization constant.

use crate::support::*;

pub const SCENE: Scene = Scene { version: 3, ..Scene::new(3, start) };

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    use vk::DynamicState as State;
    let kind = vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC;
    let (set, layout) = gpu.special_set(binding(2, kind, 1));
    let tints = [whole(gpu.buffer(&(0..64).map(hue).collect::<Vec<_>>()).handle).range(16)];
    gpu.update_descriptor_sets(
        &[vk::WriteDescriptorSet::default().dst_set(set).dst_binding(2).descriptor_type(kind).buffer_info(&tints)],
        &[],
    );
    let dynamic = &[State::PRIMITIVE_TOPOLOGY, State::CULL_MODE, State::FRONT_FACE, State::VERTEX_INPUT_BINDING_STRIDE];
    let tinted = gpu.build(PipelineState { dynamic, layout, ..gpu.pipeline_state(["shape.vert", "uniform.frag"]) });
    let (entries, blue) = ([vk::SpecializationMapEntry { constant_id: 7, offset: 0, size: 4 }], 0.1f32.to_ne_bytes());
    let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&blue);
    let gradient = gpu.build(PipelineState { dynamic, specialization, ..gpu.pipeline_state(SHAPE) });
    let corners = gpu.buffer(&[0, 1, 2, 3].map(triangle));
    Box::new(move |frame| {
        frame.draw(|commands| {
            gpu.cmd_bind_descriptor_sets(*commands, GRAPHICS, layout, 0, &[set], &[frame.number % 4 * 256]);
            gpu.cmd_set_primitive_topology(*commands, vk::PrimitiveTopology::TRIANGLE_STRIP);
            gpu.cmd_set_front_face(*commands, vk::FrontFace::CLOCKWISE);
            let (front, back) = (vk::CullModeFlags::FRONT, vk::CullModeFlags::BACK);
            for (index, pipeline, stride, cull) in
                [(0, tinted, 8, back), (1, gradient, 16, front), (2, gradient, 8, front)]
            {
                gpu.cmd_bind_pipeline(*commands.cell(index), GRAPHICS, pipeline);
                gpu.cmd_set_cull_mode(*commands, cull);
                gpu.cmd_bind_vertex_buffers2(*commands, 0, &[corners.handle], &[0], None, Some(&[stride]));
                gpu.cmd_draw(*commands, 5, 1, 0, 0);
            }
        })
    })
}
