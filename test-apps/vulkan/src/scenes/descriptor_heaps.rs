//! Descriptor heaps: bindings that are mapped by a constant, a pushed index and a pushed address, an embedded sampler,
//! a border colour with an index, stale descriptors, and with `--reserve` one in a reserved range.

use crate::support::heaps::{self, Heaps, Mapping};
use crate::support::*;
use ash::{ext, khr};

pub const SCENE: Scene = Scene {
    extensions: &[heaps::NAME, khr::maintenance5::NAME, ext::custom_border_color::NAME],
    features: |features| {
        features.v12 = features.v12.buffer_device_address(true).runtime_descriptor_array(true);
        features.core.shader_sampled_image_array_dynamic_indexing = vk::TRUE;
        features.add_by_number(heaps::FEATURES, &[true]);
        features.add(vk::PhysicalDeviceMaintenance5FeaturesKHR::default().maintenance5(true));
        features.add(vk::PhysicalDeviceCustomBorderColorFeaturesEXT::default().custom_border_colors(true));
    },
    ..Scene::on_newer_driver("VK_EXT_descriptor_heap", 3, start)
};

const HEAP_BYTES: u64 = 4096;

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let own = Heaps::new(gpu);
    let ([sampler_bytes, image_bytes, buffer_bytes], [samplers, resources]) =
        (own.properties.sizes, own.heaps(HEAP_BYTES));
    let slot = image_bytes.max(buffer_bytes);
    // The first colour is never used, so the second does not have the index that a replay would get by itself.
    own.bordered_sampler(hue(1));
    samplers.put(sampler_bytes, &own.bordered_sampler(hue(2)));
    let linear = vk::SamplerCreateInfo::default().mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR);
    samplers.put(2 * sampler_bytes, &own.sampler(&linear));
    let (kept, tints, destroyed) = ([0, 1, 2].map(|seed| own.image(gpu.texture(seed))), gpu.tints(), gpu.texture(3));
    (2..).zip(&kept).for_each(|(index, bytes)| resources.put(index * slot, bytes));
    resources.put(5 * slot, &own.image(destroyed));
    gpu.destroy_texture(destroyed);
    if gpu.options.reserve >= slot {
        resources.put(HEAP_BYTES, &own.image(gpu.unwanted_texture()));
    }
    // No descriptor names this one.
    let addressed = gpu.tints();

    let by_constants = [Mapping::constant([0, 0], 0, 0, sampler_bytes), Mapping::constant([0, 2], slot, 0, 0)];
    let by_pushes = [Mapping::pushed_index([0, 0], 4, slot, 2 * sampler_bytes), Mapping::pushed_address([0, 2], 8)];
    let [constant, pushed] = [by_constants, by_pushes].map(|mappings| own.pipeline("tinted_texture.frag", &mappings));
    let bindless = own
        .pipeline("bindless.frag", &[Mapping::constant([0, 0], 2 * slot, slot, 0), Mapping::embedded([1, 0], &linear)]);
    Box::new(move |frame| {
        let tint = u64::from(frame.number % 16) * 256;
        resources.put(0, &kept[frame.number as usize % 3]);
        resources.put(slot, &own.uniform(tints.address + tint, 16));
        frame.draw(|commands| {
            [samplers, resources].into_iter().for_each(|heap| own.bind(commands, heap));
            commands.cell(0).draw(constant);
            let address = (addressed.address + 15 * 256 - tint).to_le_bytes();
            own.push(commands, 0, &((frame.number + 2) % 3).to_le_bytes());
            own.push(commands, 4, &[&(2 + (frame.number + 1) % 3).to_le_bytes()[..], &address].concat());
            commands.cell(1).draw(pushed);
            commands.cell(2).draw(bindless);
        })
    })
}
