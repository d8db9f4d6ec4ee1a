//! A buffer written through another on the same memory, and two images that take turns on one allocation.

use crate::support::*;

pub const SCENE: Scene = Scene::new(5, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (viewer, striped) = (gpu.pipeline(VIEW), gpu.pipeline(["fill.vert", "stripes.frag"]));
    let [(wide, needs), (narrow, _)] = [2048, 32].map(|size| gpu.unbound_buffer(size, ANY_USE));
    let memory = gpu.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL);
    gpu.bind_buffer_memory(wide, memory, 0).unwrap();
    gpu.bind_buffer_memory(narrow, memory, 1024).unwrap();
    gpu.now(|commands| gpu.cmd_fill_buffer(*commands, wide, 0, vk::WHOLE_SIZE, 0xff40_4040));
    let stripes = gpu.set(&[Bound::Storage(narrow)]);

    let infos = [16, 8].map(|side| image_info(TEXTURE_FORMAT, [side; 2], Usage::SAMPLED | Usage::TRANSFER_DST));
    let handles = infos.map(|info| gpu.create_image(&info, None).unwrap());
    let [needs, _] = handles.map(|handle| gpu.get_image_memory_requirements(handle));
    let memory = gpu.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL);
    let tenants = [0, 1].map(|index| {
        gpu.bind_image_memory(handles[index], memory, 0).unwrap();
        let (image, (target, shown)) = (gpu.viewed(handles[index], &infos[index]), gpu.canvas());
        (
            image,
            gpu.buffer(&pattern(image.size[0], index as u32)),
            gpu.set(&[Bound::Texture(image.view)]),
            target,
            shown,
        )
    });
    Box::new(move |frame| {
        frame.record(|commands| {
            gpu.cmd_update_buffer(*commands, wide, 1024 + u64::from(frame.number % 8) * 4, &noise(4, frame.number + 1));
            for (image, texels, set, target, _) in &tenants {
                commands.upload(*texels, *image);
                target.pass(commands, 0, || commands.set(*set).draw(viewer));
            }
            frame.pass(commands, || {
                commands.cell(0).set(stripes).draw(striped);
                (1..).zip(&tenants).for_each(|(index, (.., shown))| commands.cell(index).set(*shown).draw(viewer));
            });
        })
    })
}
