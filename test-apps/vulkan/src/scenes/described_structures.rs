//! Acceleration structures that the frame names only through a descriptor buffer.

use crate::support::*;
use ash::{ext, khr};

pub const SCENE: Scene = Scene {
    extensions: &[
        khr::acceleration_structure::NAME,
        khr::deferred_host_operations::NAME,
        khr::ray_query::NAME,
        khr::push_descriptor::NAME,
        ext::descriptor_buffer::NAME,
        ext::robustness2::NAME,
    ],
    features: |features| {
        features.add_structures();
        features.add(vk::PhysicalDeviceRayQueryFeaturesKHR::default().ray_query(true));
        descriptor_buffer_features(features);
    },
    ..Scene::with_ray_queries(1, start)
};

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (rays, own) = (Rays::new(gpu), DescriptorBuffers::new(gpu));
    let tops = [0, 1, 4].map(|seed| rays.built(rays.instances(&[rays.built(rays.triangle(seed))])));
    let set_layout = rays.set_layout(IN_BUFFER);
    let layout = gpu.pipeline_layout(set_layout);
    let (pipeline, buffer) =
        (own.pipeline(QUERY[1], layout), gpu.located_buffer(own.room(set_layout), FOR_DESCRIPTORS, true));
    Box::new(move |frame| {
        buffer.put(own.offset(set_layout, 0), &own.structure(tops[frame.number as usize % 3].address));
        frame.draw(|commands| {
            own.bind(commands, buffer);
            own.select(commands.cell(0), layout, 0).draw(pipeline);
        })
    })
}
