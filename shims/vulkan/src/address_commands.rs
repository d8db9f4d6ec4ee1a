//! `VK_KHR_device_address_commands`, which is newer than the registry, and which Zink uses wherever it is offered.
//!
//! Each of its commands is an older one with an address in place of a buffer, and is logged as that older one. Those
//! that are not listed here are reported as unsupported, like any other command that the tables lack.

use crate::commands::CommandBuffer;
use crate::snapshot::buffer_for;
use crate::tracking::Objects;
use crate::{live, slice};
use ash::vk::{self, BufferUsageFlags as Usage};
use retake_format::{Call, Value};
use retake_runtime::guard::shielded;
use retake_vulkan_schema::handle::VkBuffer;
use retake_vulkan_schema::{Function, cmd, make};
use std::ffi::CStr;

/// Every command here takes up to five integers and pointers, so one type serves them all.
type Command = unsafe extern "system" fn(u64, u64, u64, u64, u64);

/// Each with the older command.
const COMMANDS: [(&str, u32); 10] = [
    ("vkCmdBindIndexBuffer3KHR", cmd::vkCmdBindIndexBuffer),
    ("vkCmdBindVertexBuffers3KHR", cmd::vkCmdBindVertexBuffers2),
    ("vkCmdDrawIndirect2KHR", cmd::vkCmdDrawIndirect),
    ("vkCmdDrawIndexedIndirect2KHR", cmd::vkCmdDrawIndexedIndirect),
    ("vkCmdDrawIndirectCount2KHR", cmd::vkCmdDrawIndirectCount),
    ("vkCmdDrawIndexedIndirectCount2KHR", cmd::vkCmdDrawIndexedIndirectCount),
    ("vkCmdDispatchIndirect2KHR", cmd::vkCmdDispatchIndirect),
    ("vkCmdCopyMemoryKHR", cmd::vkCmdCopyBuffer),
    ("vkCmdUpdateMemoryKHR", cmd::vkCmdUpdateBuffer),
    ("vkCmdFillMemoryKHR", cmd::vkCmdFillBuffer),
];
const HOOKS: [Command; COMMANDS.len()] =
    [hook::<0>, hook::<1>, hook::<2>, hook::<3>, hook::<4>, hook::<5>, hook::<6>, hook::<7>, hook::<8>, hook::<9>];

/// A structure's members, after its `sType` and `pNext`.
#[repr(C)]
struct Tagged<T>(vk::BaseInStructure<'static>, T);

#[repr(C)]
#[derive(Clone, Copy)]
struct AddressRange {
    address: u64,
    size: u64,
}

/// `VkBindIndexBuffer3InfoKHR`.
#[repr(C)]
struct Indices {
    range: AddressRange,
    flags: u32,
    index_type: u32,
}

/// `VkBindVertexBuffer3InfoKHR`.
#[repr(C)]
struct Vertices {
    sets_stride: vk::Bool32,
    range: AddressRange,
    stride: u64,
    flags: u32,
}

/// `VkDrawIndirect2InfoKHR`.
#[repr(C)]
struct Draws {
    range: AddressRange,
    stride: u64,
    flags: u32,
    count: u32,
}

/// `VkDrawIndirectCount2InfoKHR`.
#[repr(C)]
struct CountedDraws {
    range: AddressRange,
    stride: u64,
    flags: u32,
    count_range: AddressRange,
    count_flags: u32,
    most: u32,
}

/// `VkCopyDeviceMemoryInfoKHR`.
#[repr(C)]
struct Copies {
    count: u32,
    regions: *const Tagged<[Side; 2]>,
}

/// The source or the target in a `VkDeviceMemoryCopyKHR`.
#[repr(C)]
struct Side {
    range: AddressRange,
    flags: u32,
}

/// The next layer's functions.
pub struct Next([Option<Function>; COMMANDS.len()]);

impl Next {
    pub fn new(look_up: impl Fn(&CStr) -> Option<Function>) -> Self {
        Self(COMMANDS.map(|(name, _)| look_up(&std::ffi::CString::new(name).ok()?)))
    }
}

pub fn named(name: &CStr) -> Option<Function> {
    let row = COMMANDS.iter().position(|(known, _)| known.as_bytes() == name.to_bytes())?;
    crate::entry_point!(HOOKS[row])
}

unsafe extern "system" fn hook<const ROW: usize>(handle: u64, a: u64, b: u64, c: u64, d: u64) {
    let (buffer, (name, older)) = (CommandBuffer::of(handle), COMMANDS[ROW]);
    let Some(next) = buffer.device().address_commands.0[ROW] else { return };
    // SAFETY: the program is recording the buffer, and these are its own arguments.
    unsafe {
        shielded(|| buffer.record_as(name, older, |objects| older_calls(objects, older, [handle, a, b, c, d])));
        live::timed(older, || {
            std::mem::transmute::<Function, Command>(next)(handle, a, b, c, d);
            0
        });
    }
}

/// `None` if an address lies in no buffer that the older command could take.
unsafe fn older_calls(objects: &Objects, older: u32, args: [u64; 5]) -> Option<Vec<Call>> {
    // The buffer and the offset.
    let place = |AddressRange { address, size }, usage| match address {
        0 => Some((0, 0)),
        _ => buffer_for(objects, address, size, usage).map(|(buffer, offset)| (buffer.handle, offset)),
    };
    let rest = |(buffer, offset): (u64, u64)| VkBuffer(buffer).info(objects).map(|info| info.size() - offset);
    // SAFETY: each argument is read as the type that its command gives it.
    let mut calls = unsafe {
        match older {
            cmd::vkCmdBindIndexBuffer => {
                let Indices { range, index_type, .. } = *members(args[1]);
                let (buffer, offset) = place(range, Usage::INDEX_BUFFER)?;
                vec![match rest((buffer, offset)).is_some_and(|rest| range.size < rest) {
                    true => {
                        make!(vkCmdBindIndexBuffer2(buffer: buffer, offset: offset, size: range.size, indexType: index_type))
                    }
                    false => make!(vkCmdBindIndexBuffer(buffer: buffer, offset: offset, indexType: index_type)),
                }]
            }
            cmd::vkCmdBindVertexBuffers2 => {
                let bind = |(binding, Tagged(_, info)): (u32, &Tagged<Vertices>)| {
                    let (buffer, offset) = place(info.range, Usage::VERTEX_BUFFER)?;
                    let size = rest((buffer, offset)).map_or(vk::WHOLE_SIZE, |rest| rest.min(info.range.size));
                    let strides = match info.sets_stride {
                        vk::FALSE => Value::Null,
                        _ => Value::Array(vec![Value::Uint(info.stride)]),
                    };
                    Some(
                        make!(vkCmdBindVertexBuffers2(firstBinding: binding, pBuffers: [buffer], pOffsets: [offset], pSizes: [size], pStrides: strides)),
                    )
                };
                (args[1] as u32..).zip(slice(args[3] as *const _, args[2] as u32)).map(bind).collect::<Option<_>>()?
            }
            cmd::vkCmdDrawIndirect | cmd::vkCmdDrawIndexedIndirect => {
                let Draws { range, stride, count, .. } = *members(args[1]);
                let (buffer, offset) = place(range, Usage::INDIRECT_BUFFER)?;
                // The indexed command has the same arguments.
                vec![Call {
                    command: older,
                    ..make!(vkCmdDrawIndirect(buffer: buffer, offset: offset, drawCount: count, stride: stride))
                }]
            }
            cmd::vkCmdDrawIndirectCount | cmd::vkCmdDrawIndexedIndirectCount => {
                let CountedDraws { range, stride, count_range, most, .. } = *members(args[1]);
                let [(buffer, offset), (counter, at)] =
                    [place(range, Usage::INDIRECT_BUFFER)?, place(count_range, Usage::INDIRECT_BUFFER)?];
                let call = make!(vkCmdDrawIndirectCount(buffer: buffer, offset: offset, countBuffer: counter, countBufferOffset: at, maxDrawCount: most, stride: stride));
                vec![Call { command: older, ..call }]
            }
            cmd::vkCmdDispatchIndirect => {
                let (buffer, offset) = place(*members(args[1]), Usage::INDIRECT_BUFFER)?;
                vec![make!(vkCmdDispatchIndirect(buffer: buffer, offset: offset))]
            }
            cmd::vkCmdCopyBuffer => {
                let copy = |Tagged(_, [from, to]): &Tagged<[Side; 2]>| {
                    let [source, target] =
                        [place(from.range, Usage::TRANSFER_SRC)?, place(to.range, Usage::TRANSFER_DST)?];
                    let region =
                        make!(VkBufferCopy { srcOffset: source.1, dstOffset: target.1, size: from.range.size });
                    Some(make!(vkCmdCopyBuffer(srcBuffer: source.0, dstBuffer: target.0, pRegions: [region])))
                };
                let Copies { count, regions } = *members(args[1]);
                slice(regions, count).iter().map(copy).collect::<Option<_>>()?
            }
            _ => {
                let range = *(args[1] as *const AddressRange);
                let (buffer, offset) = place(range, Usage::TRANSFER_DST)?;
                vec![match older {
                    cmd::vkCmdUpdateBuffer => {
                        make!(vkCmdUpdateBuffer(dstBuffer: buffer, dstOffset: offset, pData: slice(args[4] as *const u8, args[3] as u32)))
                    }
                    _ => {
                        make!(vkCmdFillBuffer(dstBuffer: buffer, dstOffset: offset, size: range.size, data: args[3] as u32))
                    }
                }]
            }
        }
    };
    calls.iter_mut().for_each(|call| call.args[0] = Value::Handle(args[0]));
    Some(calls)
}

unsafe fn members<'a, T>(info: u64) -> &'a T {
    // SAFETY: the caller has a structure with these members there.
    unsafe { &(*(info as *const Tagged<T>)).1 }
}
