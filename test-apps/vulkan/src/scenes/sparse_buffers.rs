//! A buffer of half a gigabyte with a few blocks bound: one that moves between two submits, two on the same memory, one
//! that the host writes, and one that a shader reaches by its address. One bind waits for the host.

use crate::support::*;

pub const SCENE: Scene = Scene { features, ..Scene::on_newer_driver("sparseResidencyBuffer", 7, start) };

const BYTES: u64 = 512 << 20;
/// How many blocks of memory the moving one takes turns on.
const TURNS: u64 = 3;

fn features(features: &mut crate::Features) {
    features.core = features.core.sparse_binding(true).sparse_residency_buffer(true).sparse_residency_aliased(true);
    features.v12 = features.v12.timeline_semaphore(true).buffer_device_address(true);
}

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    use vk::BufferCreateFlags as Flags;
    let [viewer, striped, follower] =
        ["texture.frag", "stripes.frag", "pointers.frag"].map(|last| gpu.pipeline(["fill.vert", last]));
    let info = vk::BufferCreateInfo::default().size(BYTES).usage(ANY_USE | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS);
    let buffer = gpu
        .create_buffer(&info.flags(Flags::SPARSE_BINDING | Flags::SPARSE_RESIDENCY | Flags::SPARSE_ALIASED), None)
        .unwrap();
    let (needs, mut binder) = (gpu.get_buffer_memory_requirements(buffer), Binder::new(gpu));
    let block = needs.alignment;
    let [pool, shared, visible] =
        [(TURNS, Default::default()), (1, Default::default()), (1, HOST)].map(|(blocks, properties)| {
            let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
            gpu.allocate_memory(
                &gpu.allocation_info(needs.size(blocks * block), properties).push_next(&mut flags),
                None,
            )
            .unwrap()
        });
    let mut bind = move |resource_offset, memory, turn: u64, how: unsafe fn(&mut Binder, vk::BindSparseInfo)| {
        let binds = [vk::SparseMemoryBind {
            resource_offset,
            size: block,
            memory,
            memory_offset: turn * block,
            ..Default::default()
        }];
        how(
            &mut binder,
            vk::BindSparseInfo::default()
                .buffer_binds(&[vk::SparseBufferMemoryBindInfo::default().buffer(buffer).binds(&binds)]),
        );
    };
    let [moving, written, alias, hosted] = [BYTES - block, 0, BYTES / 2, 3 * block];
    bind(written, shared, 0, Binder::bind);
    bind(alias, shared, 0, Binder::bind);
    bind(hosted, visible, 0, Binder::bind);
    for turn in (0..TURNS).rev() {
        bind(moving, pool, turn, Binder::bind);
        gpu.now(|commands| gpu.cmd_update_buffer(*commands, buffer, moving, &noise(32, turn as u32 + 1)));
    }
    let node = gpu.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(buffer)) + written + 256;
    gpu.now(|commands| {
        gpu.cmd_fill_buffer(*commands, buffer, written, 256, 0xff40_4040);
        let (tints, next) = ([hue(1), hue(2)], [node + 32, 0]);
        let nodes: [&[u8]; 3] =
            [bytemuck::cast_slice(&tints[0]), bytemuck::cast_slice(&next), bytemuck::cast_slice(&tints[1])];
        gpu.cmd_update_buffer(*commands, buffer, written + 256, &nodes.concat());
    });
    let mapped = gpu.map(visible, 0);
    let [moving_set, alias_set, hosted_set] = [moving, alias, hosted].map(|offset| gpu.stripes_at(buffer, offset));
    let ((target, shown), halves) =
        (gpu.canvas(), [0, 1].map(|half| area([32, 64]).offset(vk::Offset2D { x: 32 * half, y: 0 })));
    Box::new(move |frame| {
        mapped.copy_from(noise(32, 2 * frame.number + 10).as_ptr(), 32);
        gpu.now(|commands| {
            target.pass(commands, 0, || {
                for (half, set) in halves.into_iter().zip([moving_set, hosted_set]) {
                    commands.viewport(half);
                    commands.set(set).draw(striped);
                }
            })
        });
        bind(alias, shared, 0, Binder::bind_before_signal);
        bind(moving, pool, (u64::from(frame.number) + 1) % TURNS, Binder::bind);
        mapped.copy_from(noise(32, 2 * frame.number + 11).as_ptr(), 32);
        frame.record(|commands| {
            gpu.cmd_update_buffer(
                *commands,
                buffer,
                written + u64::from(frame.number % 8) * 4,
                &noise(4, frame.number + 1),
            );
            commands.barrier();
            frame.pass(commands, || {
                (0..)
                    .zip([moving_set, alias_set, hosted_set])
                    .for_each(|(cell, set)| commands.cell(cell).set(set).draw(striped));
                commands.cell(3).set(shown).draw(viewer);
                commands.cell(4).constants(&[node]).draw(follower);
            });
        })
    })
}
