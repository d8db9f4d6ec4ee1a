//! A cheap frame, with whatever stall the command line plants before it, under a label.

use crate::support::*;
use scene_kit::stalls::Stall;

pub const SCENE: Scene = Scene::new(1, start);

const LARGE_BYTES: u64 = 64 << 20;

#[inline(never)]
unsafe fn planted_caller(gpu: &'static Gpu, kind: Stall) {
    match kind {
        Stall::Compile => gpu.destroy_pipeline(gpu.pipeline(["fill.vert", "counted.frag"]), None),
        // Vulkan's read-back is a wait for the queue, which here has nothing to do until the host lets it.
        Stall::ReadBack => {
            let never = gpu.fence(false);
            assert_eq!(gpu.wait_for_fences(&[never], true, 20_000_000), Err(vk::Result::TIMEOUT));
            gpu.destroy_fence(never, None);
        }
        _ => {
            let needs = vk::MemoryRequirements { size: LARGE_BYTES, alignment: 256, memory_type_bits: !0 };
            let memory = gpu.allocate(needs, vk::MemoryPropertyFlags::HOST_VISIBLE);
            gpu.map(memory, 0).write_bytes(7, LARGE_BYTES as usize);
            gpu.free_memory(memory, None);
        }
    }
}

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (spinner, labels) = (gpu.pipeline(SPIN), ash::ext::debug_utils::Device::new(&gpu.instance, gpu));
    let mut stall = gpu.options.plan.stalls.start(move |kind, _| planted_caller(gpu, kind));
    Box::new(move |frame| {
        labels.queue_begin_debug_utils_label(gpu.queue, &vk::DebugUtilsLabelEXT::default().label_name(c"update"));
        stall(frame.number);
        labels.queue_end_debug_utils_label(gpu.queue);
        frame.draw(|commands| commands.spin(spinner, frame.number))
    })
}
