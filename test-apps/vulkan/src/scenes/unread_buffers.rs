//! Megabytes in buffers that have addresses, of which a frame reads a few bytes. Some are read only by hidden draws.

use crate::support::*;

pub const SCENE: Scene = Scene {
    version: 2,
    features: |features| features.v12.buffer_device_address = vk::TRUE,
    max_bytes: 300_000,
    ..Scene::new(5, start)
};

const MIB: usize = 1 << 20;
/// Where things lie in the buffer that is used, far from one another.
const TABLE: usize = MIB / 2;
const ARGUMENTS: usize = MIB;
const COPIED: usize = 3 * MIB / 2;
const TINTS: usize = 2 * MIB;
const HIDDEN_TINT: usize = MIB / 16;
/// A dynamic offset, beyond its descriptor's range.
const UNIFORM: usize = 1024;

/// Bytes that do not compress.
unsafe fn ballast(gpu: &Gpu, seed: u32, size: usize) -> (Buffer, u64) {
    let (handle, needs) = gpu.unbound_buffer(size, ANY_USE | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS);
    let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
    let memory = gpu.allocate_memory(&gpu.allocation_info(needs, HOST).push_next(&mut flags), None).unwrap();
    gpu.bind_buffer_memory(handle, memory, 0).unwrap();
    let mapped = gpu.map(memory, 0);
    mapped.copy_from(noise(size, seed).as_ptr(), size);
    let address = gpu.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(handle));
    (Buffer { handle, memory, mapped }, address)
}

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (reader, shape) = (gpu.pipeline(["fill.vert", "reached.frag"]), gpu.pipeline(SHAPE));
    let ((used, address), _unused) = (ballast(gpu, 1, 4 * MIB), ballast(gpu, 2, 4 * MIB));
    used.write(TABLE / 8, address + TINTS as u64);
    used.write(ARGUMENTS / 16, vk::DrawIndirectCommand::default().vertex_count(3).instance_count(1));
    used.write(TINTS / 16 + HIDDEN_TINT, hue(2));
    used.mapped.add(COPIED).cast::<[[f32; 2]; 3]>().write(triangle(4));
    let corners = gpu.buffer(&triangle(0));
    let (uniforms, _) = ballast(gpu, 3, 2048);
    uniforms.write(UNIFORM / 16, hue(5));
    let kind = vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC;
    let (set, layout) = gpu.special_set(binding(2, kind, 1));
    let (write, first) =
        (vk::WriteDescriptorSet::default().dst_set(set).dst_binding(2), [whole(uniforms.handle).range(16)]);
    gpu.update_descriptor_sets(&[write.descriptor_type(kind).buffer_info(&first)], &[]);
    let uniform = gpu.build(PipelineState { layout, ..gpu.pipeline_state(["fill.vert", "uniform.frag"]) });
    Box::new(move |frame| {
        used.write(TINTS / 16, hue(frame.number));
        let root = |index: usize| [address + TABLE as u64, index as u64];
        frame.record(|commands| {
            let region = vk::BufferCopy::default().src_offset(COPIED as u64).size(24);
            gpu.cmd_copy_buffer(*commands, used.handle, corners.handle, &[region]);
            commands.barrier();
            frame.pass(commands, || {
                commands.cell(0).constants(&root(HIDDEN_TINT)).draw(reader);
                gpu.cmd_bind_pipeline(*commands.vertices(corners.handle, 0), GRAPHICS, shape);
                gpu.cmd_draw_indirect(*commands, used.handle, ARGUMENTS as u64, 1, 0);
                commands.constants(&root(0)).draw(reader);
                commands.cell(1).draw(reader);
                gpu.cmd_bind_descriptor_sets(*commands, GRAPHICS, layout, 0, &[set], &[UNIFORM as u32]);
                commands.cell(2).draw(uniform);
            })
        })
    })
}
