//! Descriptors that the host copies into a mapped descriptor buffer, also between submits, beside stale, null, mutable,
//! immutable, embedded and pushed ones.

use crate::support::*;
use ash::{ext, khr};
use vk::{DescriptorSetLayoutCreateFlags as LayoutFlags, DescriptorType as Type};

pub const SCENE: Scene = Scene {
    extensions: &[
        ext::descriptor_buffer::NAME,
        ext::mutable_descriptor_type::NAME,
        ext::robustness2::NAME,
        khr::push_descriptor::NAME,
    ],
    features: |features| {
        descriptor_buffer_features(features);
        features.add(vk::PhysicalDeviceMutableDescriptorTypeFeaturesEXT::default().mutable_descriptor_type(true));
    },
    ..Scene::on_newer_driver("VK_EXT_descriptor_buffer", 8, start)
};

const SLOTS: u32 = 8;

unsafe fn mutable_layout(gpu: &Gpu) -> vk::DescriptorSetLayout {
    let kinds = [Type::SAMPLED_IMAGE, Type::UNIFORM_BUFFER];
    let lists = [vk::MutableDescriptorTypeListEXT::default().descriptor_types(&kinds)];
    let mut mutable = vk::MutableDescriptorTypeCreateInfoEXT::default().mutable_descriptor_type_lists(&lists);
    let bindings = [binding(0, Type::MUTABLE_EXT, SLOTS)];
    let info = vk::DescriptorSetLayoutCreateInfo::default().flags(IN_BUFFER).bindings(&bindings);
    gpu.create_descriptor_set_layout(&info.push_next(&mut mutable), None).unwrap()
}

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (own, push) = (DescriptorBuffers::new(gpu), khr::push_descriptor::Device::new(&gpu.instance, gpu));
    let (usual, mutable) = (gpu.usual_set_layout(IN_BUFFER), mutable_layout(gpu));
    let (layout, samplers) =
        (gpu.pipeline_layout(usual), [Default::default(), EMBEDDED].map(|it| own.sampler_layout(it)));
    let [bindless, embedding] = samplers.map(|sampler| own.bindless_layout([mutable, sampler]));
    let pushed = gpu.pipeline_layout(gpu.usual_set_layout(IN_BUFFER | LayoutFlags::PUSH_DESCRIPTOR_KHR));
    let (tinted, indexed) = (own.pipeline("tinted_texture.frag", layout), own.pipeline("bindless.frag", bindless));
    let (viewer, embedded) = (own.pipeline("texture.frag", pushed), own.pipeline("bindless.frag", embedding));
    let (room, picture_at, tint_at) = (own.room(usual), own.offset(usual, 0), own.offset(usual, 2));
    let (array, slot_bytes) = (4 * room, own.sizes.sampled_image_descriptor_size as u64);
    let (buffer, tints) = (gpu.located_buffer(array + own.room(mutable), FOR_DESCRIPTORS, true), gpu.tints());
    let slots = array + own.offset(mutable, 0);
    [usual, mutable].into_iter().for_each(|layout| gpu.destroy_descriptor_set_layout(layout, None));

    let textures = [0, 1, 2].map(|seed| gpu.texture(seed));
    let (kept, alone) =
        (textures.map(|texture| own.combined(texture)), textures.map(|texture| own.image(Some(texture))));
    // One lies only in the host's memory, and one in a set that is never bound.
    own.combined(gpu.unwanted_texture());
    buffer.put(3 * room + picture_at, &own.combined(gpu.unwanted_texture()));
    buffer.put(room + own.offset(samplers[0], 0), &own.sampler());
    let destroyed = gpu.texture(3);
    let contents =
        [own.image(Some(destroyed)), own.image(None), own.uniform(tints.address, 16), own.image(Some(gpu.texture(4)))];
    (0..).zip(contents).for_each(|(slot, bytes)| buffer.put(slots + slot * slot_bytes, &bytes));
    gpu.destroy_texture(destroyed);
    // Its memory outlives each image, so that a driver may give the next one the same descriptor.
    let info = image_info(TEXTURE_FORMAT, [16; 2], Usage::SAMPLED | Usage::TRANSFER_DST);
    let image = gpu.create_image(&info, None).unwrap();
    let memory = gpu.allocate(gpu.get_image_memory_requirements(image), Default::default());
    let (texels, earlier) = ([5, 6, 7].map(|seed| gpu.buffer(&pattern(16, seed))), gpu.commands());
    let (target, mut transient) = (gpu.target(&[Attachment::cleared(Layout::SHADER_READ_ONLY_OPTIMAL)]), None);
    buffer.put(2 * room + picture_at, &own.combined(target.images[0]));

    Box::new(move |frame| {
        let number = frame.number as usize;
        let mut renew = |step: usize| {
            transient.take().into_iter().for_each(|old| gpu.destroy_texture(old));
            let image = gpu.create_image(&info, None).unwrap();
            gpu.bind_image_memory(image, memory, 0).unwrap();
            let texture = *transient.insert(gpu.viewed(image, &info));
            gpu.now(|commands| commands.upload(texels[(number + step) % 3], texture));
            buffer.put(slots + 4 * slot_bytes, &own.image(Some(texture)));
            buffer.put(slots + 5 * slot_bytes, &alone[(number + step) % 3]);
        };
        renew(1);
        gpu.submit(earlier.record(ONE_TIME, |commands| {
            own.bind_with_samplers(commands, buffer, embedding);
            own.select(commands, embedding, array);
            target.pass(commands, frame.number, || {
                for (side, slot) in [(CELL, 5), ([32; 2], 4)] {
                    commands.viewport(area(side));
                    own.draw_slot(commands, embedding, embedded, slot);
                }
            });
        }));
        gpu.queue_wait_idle(gpu.queue).unwrap();
        buffer.put(picture_at, &kept[number % 3]);
        buffer.put(tint_at, &own.uniform(tints.address + number as u64 % 16 * 256, 16));
        renew(0);
        // A program that knows its driver may move the address in a descriptor itself.
        let mut tint = own.uniform(tints.address, 16);
        if let Some(plain) = tint.first_chunk_mut().filter(|first| **first == tints.address.to_le_bytes()) {
            *plain = (tints.address + 15 * 256).to_le_bytes();
        }
        buffer.put(2 * room + tint_at, &tint);
        frame.draw(|commands| {
            own.bind(commands, buffer);
            own.select(commands.cell(0), layout, 0).draw(tinted);
            own.select(commands.cell(1), layout, 2 * room).draw(tinted);
            own.api.cmd_set_descriptor_buffer_offsets(*commands, GRAPHICS, bindless, 0, &[0; 2], &[array, room]);
            own.draw_slot(commands.cell(2), bindless, indexed, [1, 3][number / 2 % 2]);
            own.draw_slot(commands.cell(3), bindless, indexed, 4);
            own.draw_slot(commands.cell(5), bindless, indexed, 5);
            gpu.describe(Bound::Texture(textures[number % 3].view), |write| {
                push.cmd_push_descriptor_set(*commands, GRAPHICS, pushed, 0, &[write])
            });
            commands.cell(4).draw(viewer);
        })
    })
}
