//! A command that Retake's tables lack, in frame 3 alone. It must reach the driver, and spoil no other frame.

use crate::support::*;
use ash::vk::BufferUsageFlags2KHR as BufferUsage;

pub const SCENE: Scene = Scene {
    extensions: &[c"VK_KHR_copy_memory_indirect", ash::khr::maintenance5::NAME],
    features,
    ..Scene::on_newer_driver("VK_KHR_maintenance5", 1, start)
};

fn features(features: &mut crate::Features) {
    features.v12.buffer_device_address = vk::TRUE;
    features.add(vk::PhysicalDeviceMaintenance5FeaturesKHR::default().maintenance5(true));
    features.add_by_number(1_000_549_000, &[true]);
}

/// `VkCopyMemoryIndirectInfoKHR`: its two sets of flags, its count, and the address, size and stride of its copies.
#[repr(C)]
struct Copies(vk::BaseInStructure<'static>, [u32; 2], u32, [u64; 3]);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let copy: extern "system" fn(vk::CommandBuffer, &Copies) = gpu.function(c"vkCmdCopyMemoryIndirectKHR");
    let usages = [
        BufferUsage::TRANSFER_SRC,
        BufferUsage::TRANSFER_DST | BufferUsage::UNIFORM_BUFFER,
        BufferUsage::INDIRECT_BUFFER,
    ];
    let [source, tint, list] = usages.map(|usage| gpu.buffer_with_address(32, usage));
    source.0.write(0, hue(1));
    list.0.write(0, [source.1, tint.1, 16]);
    let (pipeline, set) = (gpu.pipeline(["fill.vert", "uniform.frag"]), gpu.set(&[Bound::Uniform(tint.0.handle)]));
    Box::new(move |frame| {
        frame.record(|commands| {
            if frame.number == 3 {
                let header =
                    vk::BaseInStructure { s_type: vk::StructureType::from_raw(1_000_549_002), ..Default::default() };
                let device_local = 1;
                copy(*commands, &Copies(header, [device_local; 2], 1, [list.1, 24, 24]));
                commands.barrier();
            }
            frame.pass(commands, || commands.cell(0).set(set).draw(pipeline));
        })
    })
}
