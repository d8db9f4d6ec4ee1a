//! Scripts that no correct program would give, and the order of work in those that wait for their own future.

use crate::checked_script::CheckedScript;
use crate::script_builder::{self, ScriptBuilder};
use ash::vk;
use retake_format::{Call, Value};
use retake_vulkan_schema::schedule::{Work, schedule};
use retake_vulkan_schema::{Script, make};

/// Why a frame of one command is refused. It is given a buffer of 1,024 bytes and an image of 16×16 texels.
fn refusal(command: impl FnOnce(u64, u64) -> Call) -> Option<String> {
    let mut builder = ScriptBuilder::new();
    let buffer = builder.add(make!(vkCreateBuffer(pCreateInfo: make!(VkBufferCreateInfo { size: 1024 }))));
    let image = builder.add(script_builder::image(16, vk::ImageUsageFlags::SAMPLED));
    builder.submit(vec![command(buffer, image)]);
    CheckedScript::new(&builder.finish().unwrap(), None).err().map(|error| error.to_string())
}

fn upload(width: u32, row_length: u32) -> Option<String> {
    let region = make!(VkBufferImageCopy {
        bufferRowLength: row_length,
        imageSubresource: make!(VkImageSubresourceLayers { aspectMask: vk::ImageAspectFlags::COLOR, layerCount: 1 }),
        imageExtent: make!(VkExtent3D { width: width, height: 16, depth: 1 }),
    });
    refusal(|buffer, image| make!(vkCmdCopyBufferToImage(srcBuffer: buffer, dstImage: image, pRegions: [region])))
}

#[test]
fn commands_may_reach_the_end_of_a_resource_and_no_further() {
    assert_eq!(upload(16, 0), None);
    assert!(upload(17, 0).unwrap().contains("outside an image"));
    assert!(upload(16, 17).unwrap().contains("outside a buffer"));

    let fill =
        |offset: u64| refusal(|buffer, _| make!(vkCmdFillBuffer(dstBuffer: buffer, dstOffset: offset, size: 24)));
    assert_eq!(fill(1000), None);
    assert!(fill(1004).is_some() && fill(u64::MAX - 3).is_some());

    let draws =
        |count: u32| refusal(|buffer, _| make!(vkCmdDrawIndirect(buffer: buffer, drawCount: count, stride: 16)));
    assert_eq!((draws(64), draws(65).is_some()), (None, true));
}

#[test]
fn what_the_device_itself_reads_and_writes_stays_inside_its_buffer() {
    let accepts = |last: u64, command: fn(u64, u64) -> Call| {
        [last, last + 4].map(|offset| refusal(|buffer, _| command(buffer, offset)).is_none()) == [true, false]
    };
    assert!(accepts(
        1012,
        |buffer, offset| make!(vkCmdDrawMeshTasksIndirectEXT(buffer: buffer, offset: offset, drawCount: 1))
    ));
    assert!(accepts(
        1020,
        |buffer, offset| make!(vkCmdDrawIndirectByteCountEXT(counterBuffer: buffer, counterBufferOffset: offset))
    ));
    assert!(accepts(1020, |buffer, offset| make!(vkCmdWriteBufferMarkerAMD(dstBuffer: buffer, dstOffset: offset))));
}

#[test]
fn a_pass_that_clears_only_stencil_needs_a_clear_value() {
    let refusal = |clear_values: usize| {
        let (mut builder, mut image) = (ScriptBuilder::new(), script_builder::image(16, Default::default()));
        retake_vulkan_schema::set!(&mut image, VkImageCreateInfo { format: vk::Format::D24_UNORM_S8_UINT });
        let image = builder.add(image);
        let framebuffer = make!(VkFramebufferCreateInfo { pAttachments: [builder.add(script_builder::view(image))] });
        let attachment = make!(VkAttachmentDescription { stencilLoadOp: vk::AttachmentLoadOp::CLEAR });
        let pass =
            make!(VkRenderPassCreateInfo { pAttachments: [attachment], pSubpasses: [make!(VkSubpassDescription {})] });
        let begin = make!(VkRenderPassBeginInfo {
            renderPass: builder.add(make!(vkCreateRenderPass(pCreateInfo: pass))),
            framebuffer: builder.add(make!(vkCreateFramebuffer(pCreateInfo: framebuffer))),
            pClearValues: vec![&[0; 16][..]; clear_values],
        });
        builder.submit(vec![make!(vkCmdBeginRenderPass(pRenderPassBegin: begin))]);
        CheckedScript::new(&builder.finish().unwrap(), None).err().map(|error| error.to_string())
    };
    assert_eq!(refusal(1), None);
    assert!(refusal(0).unwrap().contains("clear value"));
}

/// Why the making of one object is refused.
fn refusal_to_make(creation: Call) -> Option<String> {
    let mut builder = ScriptBuilder::new();
    builder.add(creation);
    CheckedScript::new(&builder.finish().unwrap(), None).err().map(|error| error.to_string())
}

#[test]
fn a_binding_stays_within_what_a_driver_can_index() {
    let layout = |binding: u32, count: u32| {
        let bindings = [make!(VkDescriptorSetLayoutBinding { binding: binding, descriptorCount: count })];
        refusal_to_make(
            make!(vkCreateDescriptorSetLayout(pCreateInfo: make!(VkDescriptorSetLayoutCreateInfo { pBindings: bindings }))),
        )
    };
    assert_eq!(layout(1000, 1 << 20), None);
    assert!(layout(u32::MAX, 1).is_some() && layout(0, u32::MAX).is_some());
}

#[test]
fn a_pipeline_has_real_stages_samples_and_viewports() {
    let pipeline = |info: Value| refusal_to_make(make!(vkCreateGraphicsPipelines(pCreateInfos: [info])));
    let stages = |bits: [u32; 2]| {
        pipeline(make!(VkGraphicsPipelineCreateInfo {
            pStages: bits.map(|bit| make!(VkPipelineShaderStageCreateInfo { stage: bit }))
        }))
    };
    assert_eq!(stages([1, 16]), None);
    assert!([[1, 1], [1, 17], [1, 32], [0, 16]].into_iter().all(|bits| stages(bits).unwrap().contains("stage")));

    let samples = |count: u32| {
        let state = make!(VkPipelineMultisampleStateCreateInfo { rasterizationSamples: count });
        pipeline(make!(VkGraphicsPipelineCreateInfo { pMultisampleState: state }))
    };
    assert_eq!((samples(4), samples(3).is_some(), samples(128).is_some()), (None, true, true));

    let viewports = |state: Value| pipeline(make!(VkGraphicsPipelineCreateInfo { pViewportState: state }));
    assert_eq!(viewports(make!(VkPipelineViewportStateCreateInfo { pViewports: [make!(VkViewport {})] })), None);
    assert!(viewports(make!(VkPipelineViewportStateCreateInfo { viewportCount: 1 })).unwrap().contains("viewports"));
}

#[test]
fn contents_must_be_exactly_their_image() {
    let contents = |bytes: usize, level: u32| {
        refusal(
            |_, image| make!(retakeImageContents(image: image, aspect: vk::ImageAspectFlags::COLOR, mipLevel: level, pData: &vec![0; bytes][..])),
        )
    };
    assert_eq!(contents(1024, 0), None);
    assert!(contents(1020, 0).is_some() && contents(256, 1).is_some());
}

#[test]
fn a_batch_runs_after_the_signal_that_it_waits_for() {
    let kind = make!(VkSemaphoreTypeCreateInfo { semaphoreType: vk::SemaphoreType::TIMELINE, initialValue: 4 });
    let batches = |awaited: u64| {
        let mut calls =
            vec![make!(vkCreateSemaphore(pCreateInfo: make!(VkSemaphoreCreateInfo { pNext: &kind }), pSemaphore: 1))];
        for (queue, value) in [(1, awaited), (2, 5)] {
            let mut lists = [Vec::new(), Vec::new()];
            lists[queue - 1].push(make!(VkSemaphoreSubmitInfo { semaphore: 1, value: value }));
            let ([waits, signals], buffers) = (lists, [make!(VkCommandBufferSubmitInfo {})]);
            let batch = make!(VkSubmitInfo2 {
                pWaitSemaphoreInfos: waits,
                pCommandBufferInfos: buffers,
                pSignalSemaphoreInfos: signals
            });
            calls.extend([
                make!(vkBeginCommandBuffer()),
                make!(vkCmdDispatch()),
                make!(vkQueueSubmit2(queue: queue, pSubmits: [batch])),
            ]);
        }
        schedule(&Script::new(calls, 1, vec![7]).unwrap()).unwrap().remove(0)
    };
    assert_eq!(batches(5), [Work::Batch(vec![5]), Work::Batch(vec![2])]);
    assert_eq!(batches(4), [Work::Batch(vec![2]), Work::Batch(vec![5])]);
}
