//! Rewrites a captured call for a replay with no window, no events, no handovers between queues and no secondary command buffers.

use ash::vk::{self, ImageLayout as Layout};
use retake_format::{Call, Value};
use retake_vulkan_schema::layouts::ZERO_INITIALIZED;
use retake_vulkan_schema::view::{QueryRange, VkBufferCreateInfo, vkCmdWaitEvents, vkCmdWaitEvents2};
use retake_vulkan_schema::{Fields, Kind, Operation, View, cmd, field, field_mut, group, make, operation, set, st};

/// What a replay uses in place of a layout.
pub fn layout(captured: Layout) -> Layout {
    match captured {
        Layout::PRESENT_SRC_KHR | Layout::SHARED_PRESENT_KHR | Layout::PREINITIALIZED | ZERO_INITIALIZED => {
            Layout::GENERAL
        }
        other => other,
    }
}

/// The calls to make in place of one, which may be none.
pub fn adapt(call: &Call) -> Vec<Call> {
    // Barriers take the place of events, and the outline has the labels.
    let is_dropped = matches!(operation(call.command), Operation::Event | Operation::Label);
    let mut calls =
        if is_dropped || matches!(call.command, cmd::vkCmdSetDeviceMask | cmd::vkCmdPreprocessGeneratedCommandsEXT) {
            Vec::new()
        } else if let Some(wait) = vkCmdWaitEvents::of(call) {
            vec![make!(vkCmdPipelineBarrier(
                srcStageMask: wait.srcStageMask(),
                dstStageMask: wait.dstStageMask(),
                pMemoryBarriers: wait.pMemoryBarriers(),
                pBufferMemoryBarriers: wait.pBufferMemoryBarriers(),
                pImageMemoryBarriers: wait.pImageMemoryBarriers(),
            ))]
        } else if let Some(wait) = vkCmdWaitEvents2::of(call) {
            wait.pDependencyInfos().map(|info| make!(vkCmdPipelineBarrier2(pDependencyInfo: info.to_value()))).collect()
        } else if let Some(range) = QueryRange::of(call).filter(|_| call.command == cmd::vkResetQueryPool) {
            let (pool, first, count) = (range.queryPool().0, range.firstQuery(), range.queryCount());
            vec![make!(vkCmdResetQueryPool(queryPool: pool, firstQuery: first, queryCount: count))]
        } else {
            vec![call.clone()]
        };
    for call in &mut calls {
        call.visit_mut(&mut |field, value| match (field.kind, field.name, &mut *value) {
            (Kind::Enum(group::VkImageLayout), _, Value::Uint(number)) => {
                *number = (layout(Layout::from_raw(*number as i32)).as_raw() as u32).into();
            }
            (_, field::srcQueueFamilyIndex | field::dstQueueFamilyIndex, Value::Uint(family)) => {
                *family = vk::QUEUE_FAMILY_IGNORED.into();
            }
            (Kind::Enum(group::VkSubpassContents), _, Value::Uint(contents)) => {
                *contents = vk::SubpassContents::INLINE.as_raw() as u64;
            }
            (.., &mut Value::Struct(id, _)) => adapt_structure(id, value),
            _ => {}
        });
    }
    calls
}

fn adapt_structure(id: u32, info: &mut Value) {
    use vk::{BufferUsageFlags as BufferUsage, ImageUsageFlags as ImageUsage, PipelineCreateFlags as Pipeline};
    let hints = Pipeline::DERIVATIVE
        | Pipeline::FAIL_ON_PIPELINE_COMPILE_REQUIRED
        | Pipeline::EARLY_RETURN_ON_FAILURE
        | Pipeline::RAY_TRACING_SHADER_GROUP_HANDLE_CAPTURE_REPLAY_KHR;
    let buffer_copies = BufferUsage::TRANSFER_SRC | BufferUsage::TRANSFER_DST;
    let image_copies = ImageUsage::TRANSFER_SRC | ImageUsage::TRANSFER_DST;
    let unwanted = ImageUsage::TRANSIENT_ATTACHMENT | ImageUsage::HOST_TRANSFER_EXT;
    match id {
        st::VkRenderingInfo => {
            use vk::RenderingFlags as Flags;
            field_mut!(info, VkRenderingInfo.flags)
                .remove(Flags::CONTENTS_SECONDARY_COMMAND_BUFFERS | Flags::CONTENTS_INLINE_EXT);
        }
        st::VkGraphicsPipelineCreateInfo | st::VkComputePipelineCreateInfo | st::VkRayTracingPipelineCreateInfoKHR => {
            field_mut!(info, PipelineCreateInfo.flags).remove(hints);
            set!(info, PipelineCreateInfo { basePipelineIndex: -1 });
        }
        st::VkPipelineCreateFlags2CreateInfo => field_mut!(info, VkPipelineCreateFlags2CreateInfo.flags).remove(hints),
        st::VkIndirectCommandsLayoutCreateInfoEXT => {
            field_mut!(info, VkIndirectCommandsLayoutCreateInfoEXT.flags).remove(crate::generated::EXPLICIT_PREPROCESS);
        }
        st::VkAccelerationStructureCreateInfoKHR => {
            let placed = vk::AccelerationStructureCreateFlagsKHR::DEVICE_ADDRESS_CAPTURE_REPLAY;
            field_mut!(info, VkAccelerationStructureCreateInfoKHR.createFlags).remove(placed.as_raw())
        }
        // Linked shaders are stored one by one.
        st::VkShaderCreateInfoEXT => {
            field_mut!(info, VkShaderCreateInfoEXT.flags).remove(vk::ShaderCreateFlagsEXT::LINK_STAGE)
        }
        st::VkBufferCreateInfo => {
            use vk::BufferCreateFlags as Flags;
            let placed = Flags::SPARSE_BINDING | Flags::SPARSE_RESIDENCY | Flags::SPARSE_ALIASED | Flags::PROTECTED;
            field_mut!(info, VkBufferCreateInfo.flags).remove(placed | Flags::DEVICE_ADDRESS_CAPTURE_REPLAY);
            field_mut!(info, VkBufferCreateInfo.usage).insert(buffer_copies);
            // The specification has not always asked this of a buffer whose structures have addresses.
            let holds_structures = BufferUsage::ACCELERATION_STRUCTURE_STORAGE_KHR;
            if VkBufferCreateInfo::of(info).is_some_and(|info| info.usage().contains(holds_structures)) {
                field_mut!(info, VkBufferCreateInfo.usage).insert(BufferUsage::SHADER_DEVICE_ADDRESS);
            }
            unshare(info);
        }
        st::VkBufferUsageFlags2CreateInfo => {
            field_mut!(info, VkBufferUsageFlags2CreateInfo.usage).insert(buffer_copies)
        }
        st::VkImageCreateInfo => {
            use vk::ImageCreateFlags as Flags;
            let placed = Flags::SPARSE_BINDING | Flags::SPARSE_RESIDENCY | Flags::SPARSE_ALIASED | Flags::PROTECTED;
            field_mut!(info, VkImageCreateInfo.flags)
                .remove(placed | Flags::DISJOINT | Flags::SPLIT_INSTANCE_BIND_REGIONS);
            field_mut!(info, VkImageCreateInfo.usage).change_bits(unwanted, image_copies);
            set!(info, VkImageCreateInfo { initialLayout: Layout::UNDEFINED });
            unshare(info);
        }
        st::VkImageStencilUsageCreateInfo => {
            field_mut!(info, VkImageStencilUsageCreateInfo.stencilUsage).change_bits(unwanted, image_copies);
        }
        st::VkImageViewUsageCreateInfo => field_mut!(info, VkImageViewUsageCreateInfo.usage).remove(unwanted),
        _ => {}
    }
}

fn unshare(info: &mut Value) {
    set!(
        info,
        ResourceCreateInfo {
            sharingMode: vk::SharingMode::EXCLUSIVE,
            queueFamilyIndexCount: 0,
            pQueueFamilyIndices: Value::Null
        }
    );
}
