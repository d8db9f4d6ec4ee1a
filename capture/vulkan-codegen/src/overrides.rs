//! What vk.xml does not say. Each row names what it covers, as patterns with `*` between spaces, and gives its reason.
//! The first row that matches wins.

/// Programs are not told of these while they may be captured.
#[rustfmt::skip]
pub const HIDDEN_EXTENSIONS: &[(&str, &str)] = &[
    ("*_video_*", "video sessions are not tracked"),
    ("VK_KHR_pipeline_binary VK_EXT_shader_module_identifier", "pipelines would be made with no SPIR-V to capture"),
    ("VK_VALVE_descriptor_set_host_mapping", "descriptor sets would change with no call for the layer to see"),
];

/// Programs may use these, and the tables leave them out. A frame that uses one is reported as unsupported.
#[rustfmt::skip]
pub const UNTRACKED_EXTENSIONS: &[(&str, &str)] = &[
    ("VK_NV_ray_tracing VK_NV_device_generated_commands VK_NV_copy_memory_indirect VK_EXT_buffer_device_address",
        "superseded by a KHR or an EXT extension"),
    ("*_micromap VK_NV_*_acceleration_structure VK_NV_ray_tracing_linear_swept_spheres VK_NV_ray_tracing_motion_blur",
        "its kinds of geometry are not tracked"),
    ("VK_KHR_copy_memory_indirect *_memory_decompression VK_NV_cooperative_vector",
        "what its commands read and write is not tracked"),
    ("VK_NVX_binary_import VK_NVX_image_view_handle", "CUDA kernels run on one vendor's driver only"),
    ("*_performance_query VK_ARM_performance_counters_by_region", "its counters belong to one device"),
    ("VK_ARM_tensors VK_ARM_data_graph VK_NV_optical_flow VK_NV_external_compute_queue VK_QCOM_tile_shading \
      VK_QCOM_tile_memory_heap VK_HUAWEI_*", "its objects and kinds of work are not tracked"),
    ("VK_KHR_display_swapchain", "shared swapchains are not tracked"),
];

/// What the layer does with a command. The names are those of `Role` in the schema crate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Create,
    Destroy,
    Record,
    Stored,
    Watched,
    Forwarded,
}

#[rustfmt::skip]
pub const COMMANDS: &[(&str, Role, &str)] = &[
    ("vkCmdPushDescriptorSetWithTemplate*", Role::Watched, "logged as vkCmdPushDescriptorSet"),
    ("vkCmdSetCheckpointNV", Role::Forwarded, "marks progress for crash reports"),
    ("vkCmd*", Role::Record, ""),
    ("retake*", Role::Stored, "Retake's own"),
    ("vkCreateDevice vkGetDeviceQueue vkAllocateDescriptorSets vkUpdateDescriptorSets \
      vkBindBufferMemory vkBindImageMemory vkGetBufferDeviceAddress vkSetDebugUtilsObjectNameEXT",
        Role::Stored, "tracked, and made up again when the frame needs it"),
    ("vkBeginCommandBuffer vkEndCommandBuffer vkQueueSubmit* vkQueuePresentKHR vkAcquireNextImage* vkQueue*LabelEXT \
      vk*WaitIdle vkWaitForFences vkResetFences vkWaitSemaphores vkSignalSemaphore vkSetEvent vkResetEvent \
      vkResetQueryPool", Role::Stored, ""),
    ("vkCreateInstance vkDestroyInstance vkGet*ProcAddr vkEnumerateDeviceExtensionProperties vkCreate*SurfaceKHR \
      vkGetPhysicalDeviceFeatures*", Role::Forwarded, "seen by the layer's instance level"),
    ("vkDestroyDevice vkGetDeviceQueue2 vkAllocateCommandBuffers vkFreeCommandBuffers vkFreeDescriptorSets \
      vkResetDescriptorPool vkUpdateDescriptorSetWithTemplate vkBind*Memory2 vkMapMemory* vkUnmapMemory* \
      vkDebugMarkerSetObjectNameEXT vkCopyMemoryToImage vkCopyImageToImage vkTransitionImageLayout",
        Role::Watched, "its effect is stored"),
    ("vkCreateSwapchainKHR vkDestroySwapchainKHR vkGetSwapchainImagesKHR", Role::Watched, "stored as plain images"),
    ("vkGetDeviceBufferMemoryRequirements vkGetDeviceImage*MemoryRequirements", Role::Watched,
        "must see the usage that the layer adds"),
    ("vkGetQueryPoolResults vkWaitForPresent* vkCopyImageToMemory", Role::Watched, "may keep the program waiting"),
    ("vkQueueBindSparse vkGetDescriptorEXT vkWrite*DescriptorsEXT vkUpdateIndirectExecutionSet* \
      vkGetAccelerationStructureDeviceAddressKHR vkGetRayTracingShaderGroupHandlesKHR",
        Role::Stored, "tracked, and made up again when the frame needs it"),
    ("vkBuildAccelerationStructuresKHR vkCopy*AccelerationStructure*KHR", Role::Watched,
        "structures that the host writes are reported"),
    ("vk*egisterCustomBorderColorEXT", Role::Watched, "its effect is stored"),
    ("vkWriteAccelerationStructuresPropertiesKHR", Role::Forwarded, "only asks"),
    ("vkDeferredOperationJoinKHR vkGetDeferredOperationResultKHR", Role::Watched, "may complete a ray pipeline"),
    ("*PipelineCache* *ValidationCache* *DeferredOperation*", Role::Forwarded, "only speeds up compilation"),
    ("*Debug* *PrivateData* vkQueueNotifyOutOfBandNV", Role::Forwarded, "changes no rendering"),
    ("*Surface* *Display* vkRegisterDeviceEventEXT *Swapchain* vkSetHdrMetadataEXT *Latency* vkAntiLagUpdateAMD \
      vkSetLocalDimmingAMD", Role::Forwarded, "concerns the window, which replay does not have"),
    ("vkImport*FdKHR", Role::Forwarded, "replay runs work in order, with no fences or semaphores"),
    ("vkFlushMappedMemoryRanges", Role::Watched, "what it flushes of non-coherent memory is saved again"),
    ("vkInvalidateMappedMemoryRanges", Role::Forwarded, "mapped memory is compared at each submit"),
    ("vkResetCommand* vkTrimCommandPool", Role::Forwarded, "a log starts afresh at vkBeginCommandBuffer"),
    ("vkSetDeviceMemoryPriorityEXT", Role::Forwarded, "replay allocates afresh"),
    ("vkGet* vkEnumerate*", Role::Forwarded, "only asks"),
    ("vkCreate* vkAllocateMemory", Role::Create, ""),
    ("vkDestroy* vkFreeMemory", Role::Destroy, ""),
];

/// What commands do, as variants of `Operation` in the schema crate, which gives the meaning of each. One that the
/// registry marks as an action must have a row; any other is `Other` without one.
#[rustfmt::skip]
pub const OPERATIONS: &[(&str, &str)] = &[
    ("vkCmdDraw* vkCmdExecuteGeneratedCommandsEXT", "Draw"),
    ("vkCmdDispatch*", "Dispatch"),
    ("vkCmdClear* vkCmdFillBuffer", "Clear"),
    ("vkCmdCopy* vkCmdBlit* vkCmdResolve* vkCmdUpdateBuffer", "Transfer"),
    ("vkCmdBeginRenderPass* vkCmdBeginRendering", "BeginPass"),
    ("vkCmdNextSubpass*", "NextSubpass"),
    ("vkCmdEndRenderPass* vkCmdEndRendering*", "EndPass"),
    ("vkCmdBeginQuery*", "BeginQuery"),
    ("vkCmdEndQuery*", "EndQuery"),
    ("*DebugUtilsLabelEXT vkCmdDebugMarker*", "Label"),
    ("vkCmdSetEvent* vkCmdResetEvent*", "Event"),
    ("vkCmdSetDeviceMask vkCmd*ConditionalRenderingEXT vkCmdBeginCustomResolveEXT vkCmdResetQueryPool \
      vkCmdWriteTimestamp* vkCmdWriteBufferMarker* vkCmdSetDescriptorBufferOffsets*", "Other"),
    ("vkCmdTraceRays*", "Dispatch"),
    ("vkCmdBuildAccelerationStructures*", "Transfer"),
    ("vkCmdWriteAccelerationStructuresPropertiesKHR vkCmdPreprocessGeneratedCommandsEXT", "Other"),
    ("vkCmdSet*", "SetState"),
    ("vkQueueSubmit*", "Submit"),
    ("vkQueuePresentKHR vkAcquireNextImage* vkWaitForPresent*", "Present"),
    ("vkCreate*Pipelines* vkCreateShader*", "Compile"),
    ("vk*WaitIdle vkWait* vkGetQueryPoolResults vkCopyImageToMemory", "Wait"),
    ("vkResetFences vkResetEvent vkResetQueryPool", "Reset"),
    ("vkAllocateMemory vkMapMemory* vkCopyMemoryToImage", "Upload"),
];

/// Chained structures that are left out of a capture. With `false`, leaving one out is reported.
#[rustfmt::skip]
pub const OMITTED_STRUCTURES: &[(&str, bool, &str)] = &[
    ("VkImport* VkExport* VkExternal* VkImageDrmFormatModifier*", true, "sharing with other processes ends at the capture"),
    ("*OpaqueCapture* VkMemoryDedicatedAllocateInfo VkDedicatedAllocation* VkImageCompressionControlEXT \
      VkImageAlignmentControlCreateInfoMESA", true, "replay allocates afresh"),
    ("Vk*FeedbackCreateInfo*", true, "an output"),
    ("VkDeviceDeviceMemoryReportCreateInfoEXT VkDebugUtilsObjectNameInfoEXT VkShaderModuleValidationCache*", true,
        "changes no rendering"),
    ("VkPresent* VkSwapchainPresent* VkDisplayPresent* VkDeviceGroupPresent* VkSetPresentConfigNV Vk*Latency*", true,
        "concerns the window, which replay does not have"),
    ("VkDeviceGroup*", true, "a group of several devices is reported when it is made"),
    ("VkImageSwapchainCreateInfoKHR", true, "such an image is stored as a plain one, like the swapchain's own"),
];

/// When a pointer is followed, or a handle looked up.
#[derive(Clone, Copy)]
pub enum When {
    /// A sibling holds one of these enumerants.
    OneOf(&'static str, &'static str),
    /// The sibling `flags` lacks this bit.
    Without(&'static str),
    /// The pipeline does not have one of these dynamic states.
    Static(&'static str),
    /// The caller of the reader decides.
    Asked,
    /// Always, unless null: the registry's mark concerns only what it points to.
    Present,
    Never,
}

#[rustfmt::skip]
pub const FIELDS: &[(&str, When, &str)] = &[
    ("VkWriteDescriptorSet.pImageInfo", When::OneOf("descriptorType", "VK_DESCRIPTOR_TYPE_SAMPLER \
      VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE VK_DESCRIPTOR_TYPE_STORAGE_IMAGE \
      VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT VK_DESCRIPTOR_TYPE_SAMPLE_WEIGHT_IMAGE_QCOM \
      VK_DESCRIPTOR_TYPE_BLOCK_MATCH_IMAGE_QCOM"), "ignored for other types"),
    ("VkWriteDescriptorSet.pBufferInfo", When::OneOf("descriptorType", "VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER \
      VK_DESCRIPTOR_TYPE_STORAGE_BUFFER VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC \
      VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC"), "ignored for other types"),
    ("VkWriteDescriptorSet.pTexelBufferView", When::OneOf("descriptorType", "VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER \
      VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER"), "ignored for other types"),
    ("*.pImmutableSamplers", When::OneOf("descriptorType",
        "VK_DESCRIPTOR_TYPE_SAMPLER VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER"), "ignored for other types"),
    ("*.pQueueFamilyIndices", When::OneOf("sharingMode", "VK_SHARING_MODE_CONCURRENT"), "ignored when exclusive"),
    ("VkFramebufferCreateInfo.pAttachments", When::Without("VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT"),
        "ignored when imageless"),
    ("VkPipelineViewportStateCreateInfo.pViewports",
        When::Static("VK_DYNAMIC_STATE_VIEWPORT VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT"), "ignored when dynamic"),
    ("VkPipelineViewportStateCreateInfo.pScissors",
        When::Static("VK_DYNAMIC_STATE_SCISSOR VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT"), "ignored when dynamic"),
    ("VkPipeline*.pSampleMask", When::Static("VK_DYNAMIC_STATE_SAMPLE_MASK_EXT"), "ignored when dynamic"),
    ("VkPipeline*.pViewportWScalings", When::Static("VK_DYNAMIC_STATE_VIEWPORT_W_SCALING_NV"), "ignored when dynamic"),
    ("VkPipeline*.pDiscardRectangles", When::Static("VK_DYNAMIC_STATE_DISCARD_RECTANGLE_EXT"), "ignored when dynamic"),
    ("VkPipeline*.pExclusiveScissors", When::Static("VK_DYNAMIC_STATE_EXCLUSIVE_SCISSOR_NV"), "ignored when dynamic"),
    ("VkPipeline*.pShadingRatePalettes", When::Static("VK_DYNAMIC_STATE_VIEWPORT_SHADING_RATE_PALETTE_NV"),
        "ignored when dynamic"),
    ("VkGraphicsPipelineCreateInfo.p*State VkGraphicsPipelineCreateInfo.pStages *.pColorAttachmentFormats \
      *.pColorAttachmentSamples VkPipelineColorBlendStateCreateInfo.pAttachments", When::Asked,
        "depends on the pipeline's parts, its dynamic state and its subpass"),
    ("VkPresentInfoKHR.pResults", When::Never, "an output, which the driver has yet to write"),
    ("*.deferredOperation", When::Never, "replay waits for its own compilations"),
    ("*.pShaderGroupCaptureReplayHandle VkAccelerationStructureCreateInfoKHR.deviceAddress", When::Never,
        "only a tool that replays gives these"),
    ("*.pTensorARM", When::Never, "tensors are not tracked"),
    ("VkHostAddressRangeEXT.address", When::Present, "an output, which is read once the driver has written it"),
    ("*.pInheritanceInfo", When::Never, "replay puts a secondary's commands into its primary"),
    ("*.basePipelineHandle vkCreate*.pipelineCache", When::Never, "only speeds up compilation"),
    ("*.ppEnabledLayerNames VkFrameBoundaryEXT.pTag VkFrameBoundaryEXT.pBuffers", When::Never, "changes no rendering"),
    ("*.pClearValues *.pColor vkCmdDrawMulti*.p*Info *.pCoverageModulationTable *.pSizes *.pCounterBuffers \
      *.pColorAttachmentLocations", When::Present, "read whenever it is there"),
];

/// Arrays of pointers to arrays: the sibling that has a structure for each, and that structure's field for the length.
pub const LISTS: &[(&str, &str, &str)] = &[("*.ppBuildRangeInfos *.ppMaxPrimitiveCounts", "pInfos", "geometryCount")];

pub fn find_row<'a, Row>(rows: &'a [Row], patterns: impl Fn(&Row) -> &str, name: &str) -> Option<&'a Row> {
    rows.iter().find(|row| patterns(row).split_whitespace().any(|pattern| matches(pattern, name)))
}

fn matches(pattern: &str, name: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == name };
    name.strip_prefix(head).is_some_and(|rest| (0..=rest.len()).any(|skipped| matches(tail, &rest[skipped..])))
}
