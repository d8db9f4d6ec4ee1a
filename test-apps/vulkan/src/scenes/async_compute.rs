//! A dispatch on a compute queue, where there is one, beside a draw that does not wait for it. A last draw shows both.
//!
//! Between their submits, the host writes to mapped memory that both use. `--load` multiplies the work of both.

use crate::support::*;

pub const SCENE: Scene = Scene::new(4, start);

const GROUPS: u32 = 64;

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let [viewer, striped] = ["texture.frag", "stripes.frag"].map(|last| gpu.pipeline(["fill.vert", last]));
    let (shape, counter, compute) =
        (gpu.pipeline(SHAPE), gpu.compute_pipeline("count.comp"), gpu.family(vk::QueueFlags::COMPUTE));
    let (families, load) = ([0, compute.index], gpu.options.plan.scaled(1));
    let [counts, inputs] = [Default::default(), HOST].map(|properties| {
        let sharing = if compute.index == 0 { vk::SharingMode::EXCLUSIVE } else { vk::SharingMode::CONCURRENT };
        let info = vk::BufferCreateInfo::default().size(512).usage(ANY_USE).sharing_mode(sharing);
        let handle = gpu.create_buffer(&info.queue_family_indices(&families), None).unwrap();
        let memory = gpu.allocate(gpu.get_buffer_memory_requirements(handle), properties);
        gpu.bind_buffer_memory(handle, memory, 0).unwrap();
        gpu.now(|commands| gpu.cmd_fill_buffer(*commands, handle, 0, vk::WHOLE_SIZE, 0));
        Buffer { handle, memory, mapped: if properties == HOST { gpu.map(memory, 0) } else { std::ptr::null_mut() } }
    });
    let (set, (target, shown)) = (gpu.stripes_at(counts.handle, 0), gpu.canvas());
    let step = [whole(inputs.handle).range(4)];
    gpu.describe(Bound::Uniform(inputs.handle), |write| {
        gpu.update_descriptor_sets(&[write.dst_set(set).buffer_info(&step)], &[])
    });
    let (drawing, counting, counted) =
        (gpu.commands(), gpu.commands_from(compute.pool, vk::CommandBufferLevel::PRIMARY), [gpu.semaphore()]);
    counting.record(REUSABLE, |commands| {
        gpu.cmd_bind_pipeline(*commands, vk::PipelineBindPoint::COMPUTE, counter);
        gpu.cmd_bind_descriptor_sets(*commands, vk::PipelineBindPoint::COMPUTE, gpu.layout, 0, &[set], &[]);
        gpu.cmd_dispatch(*commands, GROUPS, load, 1);
    });
    Box::new(move |frame| {
        inputs.mapped.add(256).cast::<[[f32; 2]; 3]>().write(triangle(frame.number));
        gpu.submit(drawing.record(ONE_TIME, |commands| {
            target.pass(commands, 0, || {
                gpu.cmd_bind_pipeline(*commands.vertices(inputs.handle, 256), GRAPHICS, shape);
                gpu.cmd_draw(*commands, 3, 400 * load, 0, 0);
            })
        }));
        inputs.write(0, frame.number.wrapping_mul(0x1357_9bdf));
        let buffers = [*counting];
        let info = vk::SubmitInfo::default().command_buffers(&buffers).signal_semaphores(&counted);
        gpu.queue_submit(compute.queue, &[info], vk::Fence::null()).unwrap();
        let wait = vk::SubmitInfo::default().wait_semaphores(&counted).wait_dst_stage_mask(&[ALL_COMMANDS]);
        gpu.queue_submit(gpu.queue, &[wait], vk::Fence::null()).unwrap();
        frame.draw(|commands| {
            commands.cell(0).set(shown).draw(viewer);
            commands.cell(1).set(set).draw(striped);
        })
    })
}
