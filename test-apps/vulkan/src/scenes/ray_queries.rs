//! Structures that were built, compacted and copied long before the frame, and each way to put one in a descriptor.

use crate::support::*;
use vk::{AccelerationStructureTypeKHR as Level, CopyAccelerationStructureModeKHR as Mode};

pub const SCENE: Scene = Scene { max_bytes: 30_000, ..Scene::with_ray_queries(6, start) };

const POOL_BYTES: u64 = 1 << 16;

unsafe fn compacted_size(rays: &Rays, structure: Structure) -> u64 {
    let (gpu, kind, mut size) = (rays.gpu, vk::QueryType::ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR, [0_u64]);
    let pool =
        gpu.create_query_pool(&vk::QueryPoolCreateInfo::default().query_type(kind).query_count(1), None).unwrap();
    gpu.now(|commands| {
        gpu.cmd_reset_query_pool(*commands, pool, 0, 1);
        rays.functions.cmd_write_acceleration_structures_properties(*commands, &[structure.handle], kind, pool, 0);
    });
    gpu.get_query_pool_results(pool, 0, &mut size, vk::QueryResultFlags::TYPE_64).unwrap();
    size[0]
}

/// As under vkd3d-proton: generic structures share a buffer, each claims all the rest of it, and none is destroyed.
/// The first is overwritten by the two that are returned.
unsafe fn pooled(rays: &Rays) -> [Structure; 2] {
    let pool = rays.storage(POOL_BYTES);
    let [stale, first] = [RAY_ALIGNMENT, 0].map(|offset| rays.structure_in(pool, offset..POOL_BYTES, Level::GENERIC));
    let (corners, address) = rays.input(&[triangle(1), triangle(4), triangle(5), triangle(6), triangle(7)]);
    let original = rays.built(Shape::Triangles(address, 5));
    let next = compacted_size(rays, original).next_multiple_of(RAY_ALIGNMENT);
    let second = rays.structure_in(pool, next..POOL_BYTES, Level::GENERIC);
    rays.gpu.now(|commands| {
        rays.build(commands, BUILD, stale, rays.triangle(9));
        rays.copy(commands, Mode::COMPACT, [original, first]);
        rays.build(commands, BUILD, second, rays.square());
    });
    rays.functions.destroy_acceleration_structure(original.handle, None);
    rays.gpu.destroy(corners);
    [first, second]
}

/// Too large for the capture's limit, and in no top level.
unsafe fn build_unused(rays: &Rays) {
    let coordinates: Vec<f32> =
        noise(2 * 6 * 2000, 1).chunks(2).map(|it| f32::from(it[0]) + f32::from(it[1]) / 257.0).collect();
    let (corners, address) = rays.input(&coordinates);
    rays.built(Shape::Triangles(address, 2000));
    rays.gpu.destroy(corners);
}

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (rays, push) = (Rays::new(gpu), ash::khr::push_descriptor::Device::new(&gpu.instance, gpu));
    build_unused(rays);
    let ([compacted, boxes], plain) = (pooled(rays), rays.built(rays.triangle(0)));
    let shapes = [[plain, compacted], [boxes, plain], [compacted, boxes]].map(|bottoms| rays.instances(&bottoms));
    let [first, second, third] = shapes.map(|shape| rays.built(shape));
    let clone = rays.structure_for(shapes[0]);

    let set_layout = rays.set_layout(Default::default());
    let push_layout = gpu.pipeline_layout(rays.set_layout(vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR));
    let layout = gpu.pipeline_layout(set_layout);
    let [with_set, with_push] =
        [layout, push_layout].map(|layout| gpu.build(PipelineState { layout, ..gpu.pipeline_state(QUERY) }));
    let (tracer, viewer) = (rays.compute_pipeline("query.comp", layout), gpu.pipeline(VIEW));
    let picture = gpu.texture_of(TEXTURE_FORMAT, 32, &pattern(32, 1), Usage::STORAGE);
    let shown = gpu.set(&[Bound::Texture(picture.view)]);
    let [written, templated] = [0; 2].map(|_| rays.set(set_layout, first));
    rays.update(written, Bound::StorageImage(picture.view));

    let kind = vk::DescriptorType::ACCELERATION_STRUCTURE_KHR;
    let entries = [vk::DescriptorUpdateTemplateEntry::default().descriptor_type(kind).descriptor_count(1)];
    let info = vk::DescriptorUpdateTemplateCreateInfo::default().descriptor_update_entries(&entries);
    let pushing =
        info.template_type(vk::DescriptorUpdateTemplateType::PUSH_DESCRIPTORS_KHR).pipeline_layout(push_layout);
    let [template, push_template] = [info.descriptor_set_layout(set_layout), pushing]
        .map(|info| gpu.create_descriptor_update_template(&info, None).unwrap());
    gpu.update_descriptor_set_with_template(templated, template, (&raw const second.handle).cast());

    Box::new(move |frame| {
        frame.record(|commands| {
            if frame.number == 0 {
                rays.copy(commands, Mode::CLONE, [second, clone]);
            } else if frame.number == 1 {
                rays.build(commands, BUILD, second, rays.instances(&[plain, boxes]));
            }
            commands.transition(picture, Layout::SHADER_READ_ONLY_OPTIMAL, Layout::GENERAL);
            gpu.cmd_bind_pipeline(*commands, vk::PipelineBindPoint::COMPUTE, tracer);
            gpu.cmd_bind_descriptor_sets(*commands, vk::PipelineBindPoint::COMPUTE, layout, 0, &[written], &[]);
            gpu.cmd_dispatch(*commands, 4, 4, 1);
            commands.transition(picture, Layout::GENERAL, Layout::SHADER_READ_ONLY_OPTIMAL);
            frame.pass(commands, || {
                for (cell, set) in (0..).zip([written, templated]) {
                    gpu.cmd_bind_descriptor_sets(*commands, GRAPHICS, layout, 0, &[set], &[]);
                    commands.cell(cell).draw(with_set);
                }
                describe_structure(third, |write| {
                    push.cmd_push_descriptor_set(*commands, GRAPHICS, push_layout, 0, &[write])
                });
                commands.cell(2).draw(with_push);
                let data = (&raw const clone.handle).cast();
                push.cmd_push_descriptor_set_with_template(*commands, push_template, push_layout, 0, data);
                commands.cell(3).draw(with_push);
                commands.cell(4).set(shown).draw(viewer);
            });
        })
    })
}
