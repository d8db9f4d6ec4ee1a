//! Binds, indirect draws and transfers that name memory by address, with `--by-address`. Otherwise they name buffers.

use crate::support::*;
use std::ffi::CStr;
use vk::{BufferUsageFlags as BufferUsage, Handle};

pub const SCENE: Scene =
    Scene { version: 2, features: |features| features.v12.buffer_device_address = vk::TRUE, ..Scene::new(2, start) };

/// Where things lie in the one buffer.
const CORNERS: u64 = 64;
const INDICES: u64 = 256;
const ARGUMENTS: u64 = 320;
const SPARE: u64 = 384;
/// `VK_ADDRESS_COMMAND_FULLY_BOUND_BIT_KHR`.
const BOUND: u64 = 2;

/// Records a command of `VK_KHR_device_address_commands`, which is newer than `ash`.
unsafe fn record(commands: Commands, name: &CStr, [a, b, c, d]: [u64; 4]) {
    let function = commands.gpu.instance.get_device_proc_addr(commands.gpu.handle(), name.as_ptr()).unwrap();
    let function: unsafe extern "system" fn(u64, u64, u64, u64, u64) = std::mem::transmute(function);
    function(commands.as_raw(), a, b, c, d);
}

/// The words of a structure, whose type is given by its place in the extension.
fn structure(place: u64, members: &[u64]) -> Vec<u64> {
    [&[1_000_318_000 + place, 0], members].concat()
}

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let usage = BufferUsage::VERTEX_BUFFER | BufferUsage::INDEX_BUFFER | BufferUsage::INDIRECT_BUFFER;
    let all = gpu.located_buffer(512, usage | BufferUsage::TRANSFER_SRC | BufferUsage::TRANSFER_DST, true);
    all.put(CORNERS, bytemuck::cast_slice(&[0, 1, 2, 3].map(triangle)));
    all.put(INDICES, bytemuck::cast_slice(&[0_u32, 1, 2, 5, 4, 3]));
    let (pipeline, buffer, by_address) = (gpu.pipeline(SHAPE), all.buffer.handle, gpu.options.by_address);
    Box::new(move |frame| {
        // The first draw has three vertices and three instances. The second takes its first index from the same words.
        let (first, at) = (frame.number % 2 * 3, |offset: u64| all.address + offset);
        let rest = [first, 0, 0].map(u32::to_le_bytes).concat();
        frame.record(|commands| {
            if by_address {
                record(commands, c"vkCmdFillMemoryKHR", [[at(ARGUMENTS), 8].as_ptr() as u64, BOUND, 3, 0]);
                record(
                    commands,
                    c"vkCmdUpdateMemoryKHR",
                    [[at(SPARE), 12].as_ptr() as u64, BOUND, 12, rest.as_ptr() as u64],
                );
                commands.barrier();
                let region = structure(0, &[at(SPARE), 12, BOUND, at(ARGUMENTS + 8), 12, BOUND]);
                record(
                    commands,
                    c"vkCmdCopyMemoryKHR",
                    [structure(1, &[1, region.as_ptr() as u64]).as_ptr() as u64, 0, 0, 0],
                );
            } else {
                gpu.cmd_fill_buffer(*commands, buffer, ARGUMENTS, 8, 3);
                gpu.cmd_update_buffer(*commands, buffer, ARGUMENTS + 8, &rest);
            }
            commands.barrier();
            frame.pass(commands, || {
                gpu.cmd_bind_pipeline(*commands, GRAPHICS, pipeline);
                if by_address {
                    let (corners, indices) = (
                        structure(8, &[0, at(CORNERS), 96, 0, BOUND]),
                        structure(7, &[at(INDICES), 512 - INDICES, BOUND | 1 << 32]),
                    );
                    let draws = structure(9, &[at(ARGUMENTS), 20, 20, BOUND | 1 << 32]);
                    record(commands, c"vkCmdBindVertexBuffers3KHR", [0, 1, corners.as_ptr() as u64, 0]);
                    record(commands, c"vkCmdBindIndexBuffer3KHR", [indices.as_ptr() as u64, 0, 0, 0]);
                    record(commands.cell(0), c"vkCmdDrawIndirect2KHR", [draws.as_ptr() as u64, 0, 0, 0]);
                    record(commands.cell(1), c"vkCmdDrawIndexedIndirect2KHR", [draws.as_ptr() as u64, 0, 0, 0]);
                } else {
                    gpu.cmd_bind_index_buffer(
                        *commands.vertices(buffer, CORNERS),
                        buffer,
                        INDICES,
                        vk::IndexType::UINT32,
                    );
                    gpu.cmd_draw_indirect(*commands.cell(0), buffer, ARGUMENTS, 1, 20);
                    // Lavapipe 22 draws nothing if this is indirect too.
                    gpu.cmd_draw_indexed(*commands.cell(1), 3, 3, first, 0, 0);
                }
            });
            // Only the commands above may give a replay these.
            commands.barrier();
            gpu.cmd_fill_buffer(*commands, buffer, ARGUMENTS, 128, 0);
            commands.barrier();
        })
    })
}
