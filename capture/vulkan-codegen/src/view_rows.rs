//! The calls and structures that hand-written code reads. Only these get typed views, which keeps the build short.

/// A row is either names between spaces, each of which gets a view of its own name, or `View: members`.
///
/// One view reads all of its members, such as a structure and its `2` successor. A field that only some of them have
/// reads as an `Option`, or as no items. A field that holds a structure is readable once that structure is listed, and
/// gives the first view that has it as a member.
#[rustfmt::skip]
pub const VIEWS: &[&str] = &[
    "VkExtent2D VkExtent3D VkOffset2D VkOffset3D VkRect2D",

    // The device, its queues, and what they wait for.
    "retakeDevice VkDeviceCreateInfo vkGetDeviceQueue VkDebugUtilsObjectNameInfoEXT VkDebugUtilsLabelEXT \
     VkDebugMarkerMarkerInfoEXT vkBeginCommandBuffer vkCmdExecuteCommands  VkPresentInfoKHR \
     VkFrameBoundaryEXT VkSemaphoreCreateInfo VkSemaphoreTypeCreateInfo VkSemaphoreSignalInfo VkSemaphoreSubmitInfo \
     VkTimelineSemaphoreSubmitInfo VkCommandBufferSubmitInfo vkSetEvent vkCmdWaitEvents vkCmdWaitEvents2 \
     VkDependencyInfo VkMemoryBarrier VkBufferMemoryBarrier",
    "QueueSubmit: vkQueueSubmit vkQueueSubmit2",
    "SubmitInfo: VkSubmitInfo VkSubmitInfo2",
    "ImageMemoryBarrier: VkImageMemoryBarrier VkImageMemoryBarrier2",
    "ResourceBarrier2: VkBufferMemoryBarrier2 VkImageMemoryBarrier2",
    "retakeQueueFamilies VkQueueFamilyProperties vkWaitForFences VkSemaphoreWaitInfo vkQueueWaitIdle",

    // Buffers, images and memory.
    "VkBufferCreateInfo VkBufferUsageFlags2CreateInfo VkBufferViewCreateInfo VkBufferDeviceAddressInfo \
     VkImageCreateInfo VkImageStencilUsageCreateInfo VkImageViewCreateInfo VkImageViewUsageCreateInfo \
     VkSamplerCreateInfo VkImageSubresourceRange VkImageSubresourceLayers VkMemoryAllocateInfo vkBindBufferMemory vkBindImageMemory \
     retakeBufferContents retakeImageLayouts retakeImageContents retakePresentedImage",
    "retakeOpaqueAddresses",
    "ResourceCreateInfo: VkBufferCreateInfo VkImageCreateInfo",
    "retakeImagePlace retakeImageRegion retakeSparseLayout VkSparseImageMemoryRequirements VkSparseImageFormatProperties \
     vkQueueBindSparse VkBindSparseInfo VkSparseBufferMemoryBindInfo VkSparseImageOpaqueMemoryBindInfo \
     VkSparseImageMemoryBindInfo VkSparseMemoryBind VkSparseImageMemoryBind VkImageSubresource",

    // Clears and transfers.
    "vkCmdUpdateBuffer vkCmdFillBuffer vkCmdClearAttachments",
    "ClearImage: vkCmdClearColorImage vkCmdClearDepthStencilImage",
    "WriteBufferMarker: vkCmdWriteBufferMarkerAMD vkCmdWriteBufferMarker2AMD",
    "CopyBuffer: vkCmdCopyBuffer VkCopyBufferInfo2",
    "BufferCopy: VkBufferCopy VkBufferCopy2",
    "CopyBufferToImage: vkCmdCopyBufferToImage VkCopyBufferToImageInfo2",
    "CopyImageToBuffer: vkCmdCopyImageToBuffer VkCopyImageToBufferInfo2",
    "BufferImageCopy: VkBufferImageCopy VkBufferImageCopy2",
    "CopyImage: vkCmdCopyImage VkCopyImageInfo2 vkCmdResolveImage VkResolveImageInfo2",
    "ImageCopy: VkImageCopy VkImageCopy2 VkImageResolve VkImageResolve2",
    "BlitImage: vkCmdBlitImage VkBlitImageInfo2",
    "ImageBlit: VkImageBlit VkImageBlit2",

    // Queries.
    "VkQueryPoolCreateInfo vkCmdCopyQueryPoolResults",
    "OneQuery: vkCmdBeginQuery vkCmdBeginQueryIndexedEXT vkCmdEndQuery vkCmdEndQueryIndexedEXT vkCmdWriteTimestamp \
     vkCmdWriteTimestamp2",
    "QueryRange: vkResetQueryPool vkCmdResetQueryPool vkCmdCopyQueryPoolResults",

    // Render passes.
    "VkFramebufferCreateInfo VkRenderPassBeginInfo VkRenderPassAttachmentBeginInfo VkRenderPassMultiviewCreateInfo \
     VkAttachmentDescriptionStencilLayout VkAttachmentReferenceStencilLayout VkSubpassDescriptionDepthStencilResolve \
     VkInputAttachmentAspectReference VkRenderingInfo VkRenderingAttachmentInfo",
    "RenderPassCreateInfo: VkRenderPassCreateInfo VkRenderPassCreateInfo2",
    "CreateRenderPass: vkCreateRenderPass vkCreateRenderPass2",
    "AttachmentDescription: VkAttachmentDescription VkAttachmentDescription2",
    "AttachmentReference: VkAttachmentReference VkAttachmentReference2",
    "SubpassDescription: VkSubpassDescription VkSubpassDescription2",
    "SubpassDependency: VkSubpassDependency VkSubpassDependency2",

    // Descriptors and push constants.
    "VkDescriptorSetLayoutCreateInfo VkDescriptorSetLayoutBinding VkDescriptorSetLayoutBindingFlagsCreateInfo \
     VkDescriptorSetAllocateInfo VkDescriptorSetVariableDescriptorCountAllocateInfo vkAllocateDescriptorSets vkUpdateDescriptorSets \
     VkWriteDescriptorSet VkWriteDescriptorSetInlineUniformBlock VkDescriptorImageInfo VkDescriptorBufferInfo \
     VkDescriptorUpdateTemplateCreateInfo VkDescriptorUpdateTemplateEntry VkPipelineLayoutCreateInfo VkPushConstantRange",
    "VkCopyDescriptorSet",
    "BindDescriptorSets: vkCmdBindDescriptorSets VkBindDescriptorSetsInfo",
    "PushDescriptorSet: vkCmdPushDescriptorSet VkPushDescriptorSetInfo",
    "PushConstants: vkCmdPushConstants VkPushConstantsInfo",

    // Ray tracing.
    "VkAccelerationStructureCreateInfoKHR VkAccelerationStructureDeviceAddressInfoKHR retakeAccelerationStructureContents \
     VkAccelerationStructureBuildGeometryInfoKHR VkAccelerationStructureBuildRangeInfoKHR VkAccelerationStructureGeometryKHR \
     VkAccelerationStructureGeometryTrianglesDataKHR VkAccelerationStructureGeometryAabbsDataKHR \
     VkAccelerationStructureGeometryInstancesDataKHR VkCopyAccelerationStructureInfoKHR \
     VkCopyAccelerationStructureToMemoryInfoKHR VkCopyMemoryToAccelerationStructureInfoKHR \
     vkCmdWriteAccelerationStructuresPropertiesKHR VkWriteDescriptorSetAccelerationStructureKHR \
     VkRayTracingPipelineCreateInfoKHR VkRayTracingShaderGroupCreateInfoKHR vkGetRayTracingShaderGroupHandlesKHR \
     VkStridedDeviceAddressRegionKHR vkCmdTraceRaysIndirect2KHR",
    "BuildStructures: vkCmdBuildAccelerationStructuresKHR vkCmdBuildAccelerationStructuresIndirectKHR",
    "TraceRays: vkCmdTraceRaysKHR vkCmdTraceRaysIndirectKHR vkCmdTraceRaysIndirect2KHR",

    // Descriptor buffers and heaps.
    "retakeDescriptorLimit retakeSetLayoutOffsets retakeBorderColor retakeDescriptor retakeDescriptorContents \
     vkCmdBindDescriptorBuffersEXT VkDescriptorBufferBindingInfoEXT VkBindHeapInfoEXT VkDeviceAddressRangeEXT \
     VkResourceDescriptorInfoEXT VkPushDataInfoEXT VkHostAddressRangeConstEXT VkSamplerCustomBorderColorIndexCreateInfoEXT \
     VkShaderDescriptorSetAndBindingMappingInfoEXT VkDescriptorSetAndBindingMappingEXT",
    "SetDescriptorBufferOffsets: vkCmdSetDescriptorBufferOffsetsEXT VkSetDescriptorBufferOffsetsInfoEXT",
    "BindEmbeddedSamplers: vkCmdBindDescriptorBufferEmbeddedSamplersEXT VkBindDescriptorBufferEmbeddedSamplersInfoEXT",
    "VkDescriptorMappingSourceConstantOffsetEXT VkDescriptorMappingSourcePushIndexEXT",

    // Pipelines and shaders.
    "vkCreateGraphicsPipelines VkGraphicsPipelineCreateInfo VkComputePipelineCreateInfo VkPipelineLibraryCreateInfoKHR \
     VkPipelineCreateFlags2CreateInfo VkPipelineRenderingCreateInfo VkPipelineShaderStageCreateInfo \
     VkShaderModuleCreateInfo VkShaderCreateInfoEXT VkSpecializationInfo VkSpecializationMapEntry VkViewport \
     VkPipelineDynamicStateCreateInfo VkPipelineViewportStateCreateInfo VkPipelineMultisampleStateCreateInfo \
     VkPipelineDepthStencilStateCreateInfo VkPipelineColorBlendStateCreateInfo VkPipelineColorBlendAttachmentState",
    "PipelineCreateInfo: VkGraphicsPipelineCreateInfo VkComputePipelineCreateInfo VkRayTracingPipelineCreateInfoKHR",
    "VertexAttribute: VkVertexInputAttributeDescription VkVertexInputAttributeDescription2EXT",
    "VertexBinding: VkVertexInputBindingDescription VkVertexInputBindingDescription2EXT",

    // Generated commands.
    "VkGeneratedCommandsInfoEXT VkGeneratedCommandsPipelineInfoEXT VkGeneratedCommandsShaderInfoEXT \
     VkIndirectCommandsLayoutCreateInfoEXT VkIndirectCommandsLayoutTokenEXT VkIndirectCommandsPushConstantTokenEXT \
     VkIndirectExecutionSetCreateInfoEXT VkIndirectExecutionSetPipelineInfoEXT VkIndirectExecutionSetShaderInfoEXT \
     vkCmdExecuteGeneratedCommandsEXT",
    "UpdateExecutionSet: vkUpdateIndirectExecutionSetPipelineEXT vkUpdateIndirectExecutionSetShaderEXT",
    "WriteExecutionSet: VkWriteIndirectExecutionSetPipelineEXT VkWriteIndirectExecutionSetShaderEXT",

    // State, draws and dispatches.
    "vkCmdBindPipeline vkCmdBindShadersEXT vkCmdSetColorBlendEnableEXT vkCmdSetDepthTestEnable \
     vkCmdSetDepthWriteEnable vkCmdSetStencilTestEnable vkCmdBindTransformFeedbackBuffersEXT vkCmdDrawIndirectByteCountEXT",
    "BindIndexBuffer: vkCmdBindIndexBuffer vkCmdBindIndexBuffer2",
    "BindVertexBuffers: vkCmdBindVertexBuffers vkCmdBindVertexBuffers2",
    "SetStencil: vkCmdSetStencilCompareMask vkCmdSetStencilWriteMask vkCmdSetStencilReference vkCmdSetStencilOp",
    "SetViewports: vkCmdSetViewport vkCmdSetViewportWithCount vkCmdSetViewportWScalingNV vkCmdSetViewportSwizzleNV \
     vkCmdSetViewportShadingRatePaletteNV",
    "SetScissors: vkCmdSetScissor vkCmdSetScissorWithCount",
    "SetAttachments: vkCmdSetColorBlendEnableEXT vkCmdSetColorBlendEquationEXT vkCmdSetColorWriteMaskEXT \
     vkCmdSetColorBlendAdvancedEXT vkCmdSetColorWriteEnableEXT",
    "vkCmdDraw vkCmdDrawIndexed vkCmdDrawMultiEXT vkCmdDrawMultiIndexedEXT VkMultiDrawInfoEXT VkMultiDrawIndexedInfoEXT",
    "Dispatch: vkCmdDispatch vkCmdDispatchBase",
    "Indirect: vkCmdDispatchIndirect vkCmdDrawIndirect vkCmdDrawIndirectCount vkCmdDrawIndexedIndirect \
     vkCmdDrawIndexedIndirectCount vkCmdDrawMeshTasksIndirectNV vkCmdDrawMeshTasksIndirectCountNV \
     vkCmdDrawMeshTasksIndirectEXT vkCmdDrawMeshTasksIndirectCountEXT",
];

/// Enumerations that ash knows by an older name than the registry's.
pub const ASH_NAMES: &[(&str, &str)] =
    &[("BufferUsageFlags2", "BufferUsageFlags2KHR"), ("PipelineCreateFlags2", "PipelineCreateFlags2KHR")];

/// Enumerations that ash lacks. Their fields read as plain numbers.
pub const NEWER_THAN_ASH: &[&str] = &[
    "VkDescriptorMappingSourceEXT",
    "VkIndirectCommandsInputModeFlagBitsEXT",
    "VkIndirectCommandsLayoutUsageFlagsEXT",
    "VkIndirectCommandsTokenTypeEXT",
    "VkIndirectExecutionSetInfoTypeEXT",
    "VkSpirvResourceTypeFlagsEXT",
];
