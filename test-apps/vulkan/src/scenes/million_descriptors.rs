//! A descriptor buffer of a million slots, of which half are empty and nearly all the rest are equal.

use crate::support::*;
use ash::ext;

pub const SCENE: Scene = Scene {
    extensions: &[ext::descriptor_buffer::NAME, ext::robustness2::NAME],
    features: descriptor_buffer_features,
    ..Scene::on_newer_driver("VK_EXT_descriptor_buffer", 2, start)
};

const SLOTS: u32 = 1_000_000;

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let own = DescriptorBuffers::new(gpu);
    let set = own.set_layout(Default::default(), &[binding(0, vk::DescriptorType::SAMPLED_IMAGE, SLOTS)]);
    let (layout, first) = (own.bindless_layout([set, own.sampler_layout(EMBEDDED)]), own.offset(set, 0));
    let pipeline = own.pipeline("bindless.frag", layout);
    let buffer = gpu.located_buffer(own.room(set), vk::BufferUsageFlags::RESOURCE_DESCRIPTOR_BUFFER_EXT, true);
    let put = move |slot: u32, bytes: &[u8]| buffer.put(first + u64::from(slot) * bytes.len() as u64, bytes);
    let kept = [0, 1, 2, 3].map(|seed| own.image(Some(gpu.texture(seed))));
    (SLOTS / 2..SLOTS).for_each(|slot| put(slot, &kept[3]));
    Box::new(move |frame| {
        put(frame.number, &kept[frame.number as usize % 3]);
        frame.draw(|commands| {
            own.bind_with_samplers(commands, buffer, layout);
            own.select(commands, layout, 0);
            own.draw_slot(commands.cell(0), layout, pipeline, frame.number);
            own.draw_slot(commands.cell(1), layout, pipeline, SLOTS - 1 - frame.number);
        })
    })
}
