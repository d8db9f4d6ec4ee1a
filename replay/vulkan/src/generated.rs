//! Replays commands that the device generates.
//!
//! What a driver has preprocessed cannot be copied, and another driver needs another amount of room for it. So each
//! execution does its own preprocessing, in memory of the replay's.

use crate::objects::Objects;
use crate::{failed, placement};
use ash::vk;
use retake_format::{Call, Note, NoteKind};
use retake_replay::Error;
use retake_vulkan_schema::generated::execution;
use retake_vulkan_schema::view::{UpdateExecutionSet, vkCmdExecuteGeneratedCommandsEXT};
use retake_vulkan_schema::{Class, Function, Resolver, View, cmd, make, set};

pub const EXPLICIT_PREPROCESS: u64 = 1;
const PREPROCESS_BUFFER: vk::BufferUsageFlags2KHR = vk::BufferUsageFlags2KHR::from_raw(1 << 31);

/// `VkGeneratedCommandsMemoryRequirementsInfoEXT`, which is newer than `ash`.
#[repr(C)]
struct Question<'a> {
    header: vk::BaseInStructure<'a>,
    set: u64,
    layout: u64,
    max_sequences: u32,
    max_draws: u32,
}

type Ask = unsafe extern "system" fn(vk::Device, *const Question, *mut vk::MemoryRequirements2);

/// Gives each execution its room. Call once the objects are made.
pub fn make_room(objects: &mut Objects, adapted: &mut [Vec<Call>]) -> Result<(), Error> {
    // What an execution needs may depend on all that its set comes to hold.
    for update in adapted.iter().flatten().filter(|call| UpdateExecutionSet::of(*call).is_some()) {
        objects.device.call(&objects.prepare(update)?)?;
    }
    let (mut all, mut placed) = (vk::MemoryRequirements::default().memory_type_bits(!0), Vec::new());
    for call in adapted.iter_mut().flatten() {
        let Some(needs) = needs(objects, call)? else { continue };
        if vkCmdExecuteGeneratedCommandsEXT::of(call).is_some_and(|it| it.isPreprocessed()) {
            let detail =
                "the program preprocesses them ahead, and the replay as each execution runs, which may take longer";
            objects.notes.insert(Note::new(NoteKind::Approximate, "generated commands", detail));
        }
        set!(call, vkCmdExecuteGeneratedCommandsEXT { isPreprocessed: false });
        set!(call, VkGeneratedCommandsInfoEXT { preprocessAddress: 0_u64, preprocessSize: needs.size });
        if needs.size > 0 {
            let offset = all.size.next_multiple_of(needs.alignment.max(1));
            (all.size, all.alignment) = (offset.saturating_add(needs.size), all.alignment.max(needs.alignment));
            all.memory_type_bits &= needs.memory_type_bits;
            placed.push((call, offset));
        }
    }
    if !placed.is_empty() {
        let start = allocate(objects, all)?;
        let start = objects.addresses.add_own(start, all.size);
        for (call, offset) in placed {
            set!(call, VkGeneratedCommandsInfoEXT { preprocessAddress: start + offset });
        }
    }
    Ok(())
}

/// `None` for a call that is no execution.
fn needs(objects: &Objects, call: &Call) -> Result<Option<vk::MemoryRequirements>, Error> {
    let (Some(info), device) = (execution(call), objects.device) else { return Ok(None) };
    let (prepared, name) = (objects.prepare(call)?, c"vkGetGeneratedCommandsMemoryRequirementsEXT");
    let handle = |class, id| objects.handle(class, id).unwrap_or(0);
    let mut answer = vk::MemoryRequirements2::default();
    // SAFETY: the function has this type. The question takes the same chain as the execution, which was checked.
    unsafe {
        let ask = device.instance.api.get_device_proc_addr(device.api.handle(), name.as_ptr());
        let ask = std::mem::transmute::<Function, Ask>(ask.ok_or_else(|| device.lacks(name.to_string_lossy()))?);
        let s_type = vk::StructureType::from_raw(1_000_572_002);
        let question = Question {
            header: vk::BaseInStructure { s_type, ..*(prepared.slot(2) as *const _) },
            set: handle(Class::IndirectExecutionSetEXT, info.indirectExecutionSet().0),
            layout: handle(Class::IndirectCommandsLayoutEXT, info.indirectCommandsLayout().0),
            max_sequences: info.maxSequenceCount(),
            max_draws: info.maxDrawCount(),
        };
        ask(device.api.handle(), &question, &mut answer);
    }
    Ok(Some(answer.memory_requirements))
}

/// Returns the address of a buffer to preprocess in.
fn allocate(objects: &mut Objects, wanted: vk::MemoryRequirements) -> Result<u64, Error> {
    let (device, failed) = (objects.device, failed("making room for generated commands"));
    let usage = PREPROCESS_BUFFER | vk::BufferUsageFlags2KHR::SHADER_DEVICE_ADDRESS;
    let mut usage = vk::BufferUsageFlags2CreateInfoKHR::default().usage(usage);
    let info = vk::BufferCreateInfo::default().size(wanted.size.saturating_add(wanted.alignment));
    // SAFETY: the infos are complete, and the memory suits the buffer.
    unsafe {
        let buffer = device.api.create_buffer(&info.push_next(&mut usage), None).map_err(&failed)?;
        objects.adopt(Class::Buffer, buffer, make!(vkCreateBuffer()));
        let needs = device.api.get_buffer_memory_requirements(buffer);
        let (local, allowed) =
            (vk::MemoryPropertyFlags::DEVICE_LOCAL, needs.memory_type_bits & wanted.memory_type_bits);
        let kind = placement::memory_types(local, allowed, device.memory.memory_types_as_slice()).first().copied();
        let mut addressed = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(
            kind.ok_or_else(|| device.lacks("a type of memory to preprocess generated commands in"))?,
        );
        let memory = device.api.allocate_memory(&info.push_next(&mut addressed), None).map_err(&failed)?;
        objects.adopt(Class::DeviceMemory, memory, make!(vkAllocateMemory()));
        device.api.bind_buffer_memory(buffer, memory, 0).map_err(&failed)?;
        let ask = device.function(cmd::vkGetBufferDeviceAddress)?;
        let ask = std::mem::transmute::<Function, vk::PFN_vkGetBufferDeviceAddress>(ask);
        let address = ask(device.api.handle(), &vk::BufferDeviceAddressInfo::default().buffer(buffer));
        Ok(address.next_multiple_of(wanted.alignment.max(1)))
    }
}
