//! Traces, direct and indirect, with a pipeline that links a library and has every kind of ray shader.
//!
//! An unused pipeline is made first, so a driver that numbers its shader groups gives a replay other handles. The
//! frame itself copies one table into place.

use crate::support::*;
use ash::khr;
use vk::{RayTracingShaderGroupTypeKHR as Group, ShaderStageFlags as Stage};

pub const SCENE: Scene = Scene {
    extensions: &[
        khr::acceleration_structure::NAME,
        khr::deferred_host_operations::NAME,
        khr::pipeline_library::NAME,
        khr::ray_tracing_pipeline::NAME,
        khr::ray_tracing_maintenance1::NAME,
    ],
    features: |features| {
        features.add_structures();
        let pipelines = vk::PhysicalDeviceRayTracingPipelineFeaturesKHR::default().ray_tracing_pipeline(true);
        features.add(pipelines.ray_tracing_pipeline_trace_rays_indirect(true));
        let more = vk::PhysicalDeviceRayTracingMaintenance1FeaturesKHR::default();
        features.add(more.ray_tracing_pipeline_trace_rays_indirect2(true));
    },
    ..Scene::on_newer_driver("VK_KHR_ray_tracing_pipeline", 5, start)
};

const RAYS: vk::PipelineBindPoint = vk::PipelineBindPoint::RAY_TRACING_KHR;
const SIDE: u32 = 48;
/// Each trace fills a strip of the picture.
const ROWS: u32 = SIDE / 3;
const HANDLE_BYTES: usize = 32;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Record {
    handle: [u8; HANDLE_BYTES],
    tint: [f32; 4],
}

const RECORD_BYTES: u64 = size_of::<Record>() as u64;

fn group(
    kind: Group,
    [general, closest, any, intersection]: [u32; 4],
) -> vk::RayTracingShaderGroupCreateInfoKHR<'static> {
    let info = vk::RayTracingShaderGroupCreateInfoKHR::default().ty(kind).general_shader(general);
    info.closest_hit_shader(closest).any_hit_shader(any).intersection_shader(intersection)
}

unsafe fn create(gpu: &Gpu, info: vk::RayTracingPipelineCreateInfoKHR) -> vk::Pipeline {
    let functions = khr::ray_tracing_pipeline::Device::new(&gpu.instance, gpu);
    if !gpu.options.defer {
        return functions.create_ray_tracing_pipelines(Default::default(), Default::default(), &[info], None).unwrap()
            [0];
    }
    let operations = khr::deferred_host_operations::Device::new(&gpu.instance, gpu);
    let (operation, mut made) = (operations.create_deferred_operation(None).unwrap(), vk::Pipeline::null());
    let create = functions.fp().create_ray_tracing_pipelines_khr;
    let result = create(gpu.handle(), operation, vk::PipelineCache::null(), 1, &info, std::ptr::null(), &mut made);
    assert!(result.as_raw() >= 0, "{result:?}");
    while result == vk::Result::OPERATION_DEFERRED_KHR && operations.deferred_operation_join(operation).is_err() {}
    operations.get_deferred_operation_result(operation).unwrap();
    operations.destroy_deferred_operation(operation, None);
    made
}

/// Its groups are the camera, the sky, the callable, and the library's three hit groups.
unsafe fn pipeline(gpu: &Gpu, layout: vk::PipelineLayout) -> vk::Pipeline {
    const NONE: u32 = vk::SHADER_UNUSED_KHR;
    let interface = vk::RayTracingPipelineInterfaceCreateInfoKHR::default()
        .max_pipeline_ray_payload_size(16)
        .max_pipeline_ray_hit_attribute_size(8);
    let info = vk::RayTracingPipelineCreateInfoKHR::default().layout(layout).library_interface(&interface);
    let info = info.max_pipeline_ray_recursion_depth(1);

    let stages =
        [("camera.rgen", Stage::RAYGEN_KHR), ("sky.rmiss", Stage::MISS_KHR), ("shade.rcall", Stage::CALLABLE_KHR)];
    let stages = stages.map(|(name, stage)| gpu.stage(name, stage));
    let groups = [0, 1, 2].map(|shader| group(Group::GENERAL, [shader, NONE, NONE, NONE]));
    let _unused = create(gpu, info.stages(&stages).groups(&groups[..2]).flags(vk::PipelineCreateFlags::LIBRARY_KHR));

    let hits = [
        ("surface.rchit", Stage::CLOSEST_HIT_KHR),
        ("holes.rahit", Stage::ANY_HIT_KHR),
        ("disc.rint", Stage::INTERSECTION_KHR),
    ];
    let hits = hits.map(|(name, stage)| gpu.stage(name, stage));
    let hit_groups = [
        group(Group::TRIANGLES_HIT_GROUP, [NONE, 0, NONE, NONE]),
        group(Group::TRIANGLES_HIT_GROUP, [NONE, 0, 1, NONE]),
        group(Group::PROCEDURAL_HIT_GROUP, [NONE, 0, NONE, 2]),
    ];
    let libraries = [create(gpu, info.stages(&hits).groups(&hit_groups).flags(vk::PipelineCreateFlags::LIBRARY_KHR))];
    let linked = vk::PipelineLibraryCreateInfoKHR::default().libraries(&libraries);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::RAY_TRACING_PIPELINE_STACK_SIZE_KHR]);
    create(gpu, info.stages(&stages).groups(&groups).library_info(&linked).dynamic_state(&dynamic))
}

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (rays, functions) = (Rays::new(gpu), khr::ray_tracing_pipeline::Device::new(&gpu.instance, gpu));
    let more = khr::ray_tracing_maintenance1::Device::new(&gpu.instance, gpu);
    let bottoms = [rays.triangle(0), rays.triangle(3), rays.square()].map(|shape| rays.built(shape));
    let set_layout = rays.set_layout(Default::default());
    let (layout, set) = (gpu.pipeline_layout(set_layout), rays.set(set_layout, rays.built(rays.instances(&bottoms))));
    let picture = gpu.texture_of(TEXTURE_FORMAT, SIDE, &pattern(SIDE, 1), Usage::STORAGE);
    rays.update(set, Bound::StorageImage(picture.view));
    let (tracer, step, viewer) = (pipeline(gpu, layout), gpu.compute_pipeline("step.comp"), gpu.pipeline(VIEW));
    let ages = gpu.buffer(&[0_u32; 256]).handle;
    let shown = gpu.set(&[Bound::Texture(picture.view), Bound::StorageImage(picture.view), Bound::Storage(ages)]);

    let handles = functions.get_ray_tracing_shader_group_handles(tracer, 0, 6, 6 * HANDLE_BYTES).unwrap();
    let record = move |group: usize, tint: u32| Record { handle: handles.as_chunks().0[group], tint: hue(tint) };
    let records = [0, 1, 1, 2, 3, 3, 3].iter().zip(0..).map(|(group, tint)| record(*group, tint));
    let usage = vk::BufferUsageFlags::SHADER_BINDING_TABLE_KHR | vk::BufferUsageFlags::TRANSFER_DST;
    let (tables, address) = rays.mapped(&Vec::from_iter(records), usage);
    let [camera, miss, callable, hit] = [(0, 1), (1, 2), (3, 1), (4, 3)].map(|(first, count)| {
        let region = vk::StridedDeviceAddressRegionKHR::default().device_address(address + first * RECORD_BYTES);
        region.stride(RECORD_BYTES).size(count * RECORD_BYTES)
    });
    let (_, launches) = rays.input(&[SIDE, ROWS, 1]);
    let others = [miss, hit, callable].map(|table| [table.device_address, table.size, table.stride]);
    let launch = [u64::from(ROWS) << 32 | u64::from(SIDE), 1];
    let (_, whole_command) =
        rays.input(&[&[camera.device_address, camera.size], others.as_flattened(), &launch].concat());
    let stack_bytes = [(0, 0), (1, 0), (2, 0), (4, 1), (4, 2), (5, 3)].map(|(group, shader)| {
        functions.get_ray_tracing_shader_group_stack_size(tracer, group, vk::ShaderGroupShaderKHR::from_raw(shader))
    });

    Box::new(move |frame| {
        frame.record(|commands| {
            let hits = [3, 4, 5].map(|group| record(group, frame.number + group as u32));
            let bytes = hits.map(|hit| [&hit.handle, bytemuck::bytes_of(&hit.tint), &[0; 16]].concat()).concat();
            gpu.cmd_update_buffer(*commands, tables.handle, 4 * RECORD_BYTES, &bytes);
            commands.barrier();
            commands.transition(picture, Layout::UNDEFINED, Layout::GENERAL);
            // This must outlast the traces.
            gpu.cmd_bind_pipeline(*commands, vk::PipelineBindPoint::COMPUTE, step);
            gpu.cmd_bind_descriptor_sets(*commands, vk::PipelineBindPoint::COMPUTE, gpu.layout, 0, &[shown], &[]);
            gpu.cmd_bind_pipeline(*commands, RAYS, tracer);
            gpu.cmd_bind_descriptor_sets(*commands, RAYS, layout, 0, &[set], &[]);
            functions.cmd_set_ray_tracing_pipeline_stack_size(*commands, stack_bytes.iter().sum::<u64>() as u32);
            let strip = |index: u32| commands.constants(&[index * ROWS, (1.0 - 0.2 * index as f32).to_bits()]);
            functions.cmd_trace_rays(*strip(0), &camera, &miss, &hit, &callable, SIDE, ROWS, 1);
            functions.cmd_trace_rays_indirect(*strip(1), &camera, &miss, &hit, &callable, launches);
            more.cmd_trace_rays_indirect2(*strip(2), whole_command);
            commands.barrier();
            gpu.cmd_dispatch(*commands, 1, 1, 1);
            commands.transition(picture, Layout::GENERAL, Layout::SHADER_READ_ONLY_OPTIMAL);
            frame.pass(commands, || commands.cell(0).set(shown).draw(viewer));
        })
    })
}
