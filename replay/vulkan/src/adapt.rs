//! Rewrites a captured call for a replay with no window, no events, one queue and no secondary command buffers.

use ash::vk::{self, ImageLayout as Layout};
use retake_format::{Call, Value};
use retake_vulkan_schema::{COMMANDS, Fields, Kind, Role, cmd, group, make, st};

/// What a replay uses in place of a layout.
pub fn layout(captured: u64) -> Layout {
    match Layout::from_raw(captured as i32) {
        Layout::PRESENT_SRC_KHR | Layout::SHARED_PRESENT_KHR | Layout::PREINITIALIZED => Layout::GENERAL,
        other => other,
    }
}

/// The calls to make in place of one, which may be none.
pub fn adapt(call: &Call) -> Vec<Call> {
    let table = &COMMANDS[call.command as usize];
    let mut calls = match call.command {
        // Barriers take the place of events, and the outline has the labels.
        cmd::vkCmdSetEvent
        | cmd::vkCmdSetEvent2
        | cmd::vkCmdResetEvent
        | cmd::vkCmdResetEvent2
        | cmd::vkCmdSetDeviceMask => Vec::new(),
        _ if table.name.contains("Debug") => Vec::new(),
        cmd::vkCmdWaitEvents => {
            let copy = |barrier: Call, name: &&str| barrier.with(name, call.get(name));
            let names =
                ["srcStageMask", "dstStageMask", "pMemoryBarriers", "pBufferMemoryBarriers", "pImageMemoryBarriers"];
            vec![names.iter().fold(make!(vkCmdPipelineBarrier()), copy)]
        }
        cmd::vkCmdWaitEvents2 => call
            .items("pDependencyInfos")
            .iter()
            .map(|info| make!(vkCmdPipelineBarrier2(pDependencyInfo: info)))
            .collect(),
        cmd::vkResetQueryPool => {
            vec![
                make!(vkCmdResetQueryPool(queryPool: call.get("queryPool"), firstQuery: call.get("firstQuery"), queryCount: call.get("queryCount"))),
            ]
        }
        _ => vec![call.clone()],
    };
    for call in &mut calls {
        call.visit_mut(&mut |field, value| match (field.kind, field.name) {
            (Kind::Enum(group::VkImageLayout), _) => {
                *value = Value::Uint((layout(value.as_u64().unwrap_or(0)).as_raw() as u32).into())
            }
            (_, "srcQueueFamilyIndex" | "dstQueueFamilyIndex") => *value = Value::Uint(vk::QUEUE_FAMILY_IGNORED.into()),
            (Kind::Enum(group::VkSubpassContents), _) => *value = Value::Uint(0),
            _ => {}
        });
        if table.role == Role::Create || call.command == cmd::vkCmdBeginRendering {
            let command = call.command;
            call.info_mut().into_iter().for_each(|info| adapt_info(command, info));
        }
    }
    calls
}

fn adapt_info(command: u32, info: &mut Value) {
    match command {
        cmd::vkCmdBeginRendering => {
            info.change_bits(
                "flags",
                vk::RenderingFlags::CONTENTS_SECONDARY_COMMAND_BUFFERS | vk::RenderingFlags::CONTENTS_INLINE_EXT,
                0,
            );
        }
        cmd::vkCreateGraphicsPipelines | cmd::vkCreateComputePipelines => {
            use vk::PipelineCreateFlags as Flags;
            let hints = Flags::DERIVATIVE | Flags::FAIL_ON_PIPELINE_COMPILE_REQUIRED | Flags::EARLY_RETURN_ON_FAILURE;
            info.change_bits("flags", hints, 0);
            info.chained_mut(st::VkPipelineCreateFlags2CreateInfo)
                .into_iter()
                .for_each(|wide| wide.change_bits("flags", hints, 0));
            info.set("basePipelineIndex", -1);
        }
        // Linked shaders are stored one by one.
        cmd::vkCreateShadersEXT => info.change_bits("flags", vk::ShaderCreateFlagsEXT::LINK_STAGE, 0),
        cmd::vkCreateBuffer => {
            use vk::BufferCreateFlags as Flags;
            let transfers = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
            let placed = Flags::SPARSE_BINDING | Flags::SPARSE_RESIDENCY | Flags::SPARSE_ALIASED | Flags::PROTECTED;
            info.change_bits("flags", placed | Flags::DEVICE_ADDRESS_CAPTURE_REPLAY, 0);
            info.change_bits("usage", 0, transfers);
            info.chained_mut(st::VkBufferUsageFlags2CreateInfo)
                .into_iter()
                .for_each(|wide| wide.change_bits("usage", 0, transfers));
            unshare(info);
        }
        cmd::vkCreateImage => {
            use vk::{ImageCreateFlags as Flags, ImageUsageFlags as Usage};
            let placed = Flags::SPARSE_BINDING | Flags::SPARSE_RESIDENCY | Flags::SPARSE_ALIASED | Flags::PROTECTED;
            info.change_bits("flags", placed | Flags::DISJOINT | Flags::SPLIT_INSTANCE_BIND_REGIONS, 0);
            let (off, on) =
                (Usage::TRANSIENT_ATTACHMENT | Usage::HOST_TRANSFER_EXT, Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
            info.change_bits("usage", off, on);
            info.chained_mut(st::VkImageStencilUsageCreateInfo)
                .into_iter()
                .for_each(|stencil| stencil.change_bits("stencilUsage", off, on));
            info.set("initialLayout", Layout::UNDEFINED);
            unshare(info);
        }
        cmd::vkCreateImageView => {
            let off = vk::ImageUsageFlags::TRANSIENT_ATTACHMENT | vk::ImageUsageFlags::HOST_TRANSFER_EXT;
            info.chained_mut(st::VkImageViewUsageCreateInfo)
                .into_iter()
                .for_each(|view| view.change_bits("usage", off, 0));
        }
        _ => {}
    }
}

fn unshare(info: &mut Value) {
    info.set("sharingMode", 0);
    info.set("queueFamilyIndexCount", 0);
    info.set("pQueueFamilyIndices", Value::Null);
}
