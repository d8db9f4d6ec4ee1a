//! The generated tables, held against the committed listing, against ash's bindings and against themselves.

use ash::vk;
use proptest::prelude::*;
use retake_format::BlobId;
use retake_vulkan_schema::{
    COMMANDS, Call, Class, Fields, Prepared, Reader, Resolver, STRUCTURES, Value, View, check_call, cmd, make, set, st,
    view,
};
use std::mem::offset_of;

#[test]
fn regeneration_does_not_change_the_coverage_listing() {
    let (path, generated) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/coverage.tsv"), include_str!(concat!(env!("OUT_DIR"), "/coverage.tsv")));
    if std::env::var_os("UPDATE_COVERAGE").is_some() {
        std::fs::write(path, generated).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == generated, "run this test with UPDATE_COVERAGE=1");
}

#[test]
fn layouts_agree_with_ash() {
    macro_rules! compare {
        ($($ours:ident $theirs:ident $last:ident;)*) => {$(
            let structure = &STRUCTURES[st::$ours as usize];
            let found = (structure.size, structure.fields.last().unwrap().offset);
            assert_eq!(found, (size_of::<vk::$theirs>(), offset_of!(vk::$theirs, $last)), "{}", structure.name);
        )*};
    }
    compare! {
        VkAccelerationStructureBuildGeometryInfoKHR AccelerationStructureBuildGeometryInfoKHR scratch_data;
        VkAccelerationStructureGeometryKHR AccelerationStructureGeometryKHR flags;
        VkDescriptorGetInfoEXT DescriptorGetInfoEXT data;
        VkBufferImageCopy2 BufferImageCopy2 image_extent;
        VkClearAttachment ClearAttachment clear_value;
        VkComputePipelineCreateInfo ComputePipelineCreateInfo base_pipeline_index;
        VkDescriptorUpdateTemplateEntry DescriptorUpdateTemplateEntry stride;
        VkGraphicsPipelineCreateInfo GraphicsPipelineCreateInfo base_pipeline_index;
        VkImageBlit ImageBlit dst_offsets;
        VkImageMemoryBarrier2 ImageMemoryBarrier2 subresource_range;
        VkPhysicalDeviceVulkan12Features PhysicalDeviceVulkan12Features subgroup_broadcast_dynamic_id;
        VkPipelineColorBlendStateCreateInfo PipelineColorBlendStateCreateInfo blend_constants;
        VkPipelineRasterizationLineStateCreateInfo PipelineRasterizationLineStateCreateInfoKHR line_stipple_pattern;
        VkRenderingAttachmentInfo RenderingAttachmentInfo clear_value;
        VkShaderCreateInfoEXT ShaderCreateInfoEXT p_specialization_info;
    }
}

#[test]
fn pointers_that_a_driver_ignores_are_not_followed() {
    let buffers = [vk::DescriptorBufferInfo::default().range(16)];
    let unknown = vk::BaseInStructure { s_type: vk::StructureType::from_raw(0x7000_0000), ..Default::default() };
    let write = vk::WriteDescriptorSet {
        p_next: std::ptr::from_ref(&unknown).cast(),
        p_image_info: std::ptr::dangling(),
        p_texel_buffer_view: std::ptr::dangling(),
        ..vk::WriteDescriptorSet::default().descriptor_type(vk::DescriptorType::UNIFORM_BUFFER).buffer_info(&buffers)
    };
    let mut reader = Reader::default();
    // SAFETY: the write is valid.
    let value = unsafe { reader.structure(st::VkWriteDescriptorSet, std::ptr::from_ref(&write).cast()) };
    let read = view::VkWriteDescriptorSet::of(&value).unwrap();
    assert_eq!((read.pBufferInfo().next().unwrap().range(), read.pImageInfo().len()), (16, 0));
    assert_eq!(reader.unknown, [0x7000_0000]);
}

/// Objects 1 to 9 exist, and are their own handles.
struct Few;

impl Resolver for Few {
    fn handle(&self, _: Class, id: u64) -> Option<u64> {
        (1..10).contains(&id).then_some(id)
    }

    fn blob(&self, _: BlobId) -> Option<&[u8]> {
        Some(&[0; 4])
    }
}

#[test]
fn calls_that_would_mislead_a_driver_are_refused() {
    let push = || make!(vkCmdPushConstants(layout: 1, pValues: &[0; 8][..]));
    macro_rules! push_with {
        ($field:ident: $value:expr) => {{
            let mut call = push();
            set!(&mut call, PushConstants { $field: $value });
            call
        }};
    }
    assert!(Prepared::new(&push(), &Few).is_ok());
    for (call, complaint) in [
        (push_with!(size: 12), "pValues has 8 elements in place of 12"),
        (push_with!(pValues: Value::Blob(BlobId(0))), "pValues has 4 elements in place of 8"),
        (push_with!(pValues: Value::Null), "pValues is null"),
        (push_with!(pValues: Value::Offset(0x1000)), "pValues is not an array"),
        (push_with!(layout: 77), "VkPipelineLayout 77, which does not exist"),
        (push_with!(layout: 0), "VkPipelineLayout 0, which does not exist"),
        (push_with!(size: 8_u64 | 1 << 32), "size is too large"),
        (make!(vkCmdBindPipeline(pipeline: 1, pipelineBindPoint: 99)), "no VkPipelineBindPoint"),
        (make!(vkCmdBeginRendering(pRenderingInfo: make!(VkExtent2D {}))), "wrong type"),
    ] {
        let fault = Prepared::new(&call, &Few).err().expect(complaint).to_string();
        assert!(fault.contains(complaint), "{fault}");
    }
}

#[test]
fn one_view_reads_a_command_and_its_successor() {
    let first = make!(vkCmdPushConstants(offset: 4, pValues: &[0; 8][..]));
    let second =
        make!(vkCmdPushConstants2(pPushConstantsInfo: make!(VkPushConstantsInfo { offset: 4, pValues: &[0; 8][..] })));
    for call in [&first, &second] {
        assert_eq!(view::PushConstants::of(call).map(|push| (push.offset(), push.size())), Some((4, 8)));
    }
    assert!(view::PushConstants::of(&make!(vkCmdDraw())).is_none());

    let size = |call: Call| view::BindIndexBuffer::of(&call).unwrap().size();
    assert_eq!((size(make!(vkCmdBindIndexBuffer())), size(make!(vkCmdBindIndexBuffer2(size: 6)))), (None, Some(6)));
}

#[test]
#[allow(deprecated)]
fn fields_can_still_be_reached_by_name() {
    let extent = make!(VkExtent2D { width: 3 }).with("height", 5);
    assert_eq!((extent.u32("width"), extent.u32("height"), extent.has("depth")), (3, 5, false));
}

fn through_c_memory(call: &Call) -> Call {
    let prepared = Prepared::new(call, &Few).unwrap();
    let slots: Vec<_> = (0..COMMANDS[call.command as usize].slots).map(|slot| prepared.slot(slot)).collect();
    // SAFETY: the slots point into `prepared`.
    unsafe { Reader::default().call(call.command, &slots) }
}

#[test]
fn unions_and_pointers_to_pointers_survive_c_memory() {
    let boxes = |address| {
        let data = vk::DeviceOrHostAddressConstKHR { device_address: address };
        let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default().data(data);
        vk::AccelerationStructureGeometryKHR::default()
            .geometry_type(vk::GeometryTypeKHR::AABBS)
            .geometry(vk::AccelerationStructureGeometryDataKHR { aabbs })
    };
    let (first, second, third) = ([boxes(16)], boxes(32), boxes(48));
    let (gathered, info) = ([&second, &third], vk::AccelerationStructureBuildGeometryInfoKHR::default());
    let infos = [info.geometries(&first), info.geometries_ptrs(&gathered)];
    let ranges = [5, 6, 7].map(|count| vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count));
    let lists = [ranges[2..].as_ptr(), ranges.as_ptr()];
    let slots = [0, 2, infos.as_ptr() as u64, lists.as_ptr() as u64];
    // SAFETY: the arguments are valid.
    let call = unsafe { Reader::default().call(cmd::vkCmdBuildAccelerationStructuresKHR, &slots) };

    let mut addresses = Vec::new();
    call.visit_addresses(|_, address| addresses.push(address));
    assert_eq!(addresses, [16, 32, 48]);
    let counts: Vec<_> = call.args[3].children().iter().map(|range| range.children()[0].as_u64().unwrap()).collect();
    assert_eq!(counts, [7, 5, 6]);
    assert_eq!(through_c_memory(&call), call);
}

#[test]
fn the_results_of_a_present_are_not_read() {
    let (swapchains, mut results) = ([vk::SwapchainKHR::null()], [vk::Result::from_raw(0x5a5a_5a5a)]);
    let info = vk::PresentInfoKHR::default().swapchains(&swapchains).image_indices(&[0]).results(&mut results);
    // SAFETY: the arguments are valid.
    let call = unsafe { Reader::default().call(cmd::vkQueuePresentKHR, &[1, std::ptr::from_ref(&info) as u64]) };
    assert_eq!(check_call(&call, &|_| None), Ok(()));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn calls_survive_c_memory(
        areas in prop::collection::vec((any::<i32>(), any::<u32>()), 1..5),
        clear in any::<[u8; 16]>(),
        views in prop::collection::vec(1..10_u64, 1..5),
    ) {
        let area = |&(x, width): &(i32, u32)| make!(VkRect2D { offset: make!(VkOffset2D { x: x }), extent: make!(VkExtent2D { width: width }) });
        let begin = make!(VkRenderPassBeginInfo {
            pNext: make!(VkRenderPassAttachmentBeginInfo { pAttachments: views }),
            renderPass: 2,
            framebuffer: 3,
            renderArea: area(&areas[0]),
            pClearValues: vec![&clear[..]; areas.len()],
        });
        let scissors = make!(vkCmdSetScissor(pScissors: areas.iter().map(area).collect::<Vec<_>>()));
        for call in [make!(vkCmdBeginRenderPass(pRenderPassBegin: begin)), scissors] {
            prop_assert_eq!(through_c_memory(&call), call);
        }
    }
}

/// The build fails unless each pointer that the registry lets be rubbish, or that is not `const`, has a rule.
#[test]
fn every_pointer_with_a_rule_may_be_rubbish_while_it_is_ignored() {
    use retake_vulkan_schema::{STRUCTURES, Shape, When};
    let mut tried = 0;
    for (id, structure) in STRUCTURES.iter().enumerate() {
        for (position, field) in
            structure.fields.iter().enumerate().filter(|it| !matches!(it.1.shape, Shape::One | Shape::Inline(_)))
        {
            let (mut memory, mut reader) = (vec![0_u8; 4096], Reader::default());
            let mut put = |offset: usize, bytes: &[u8]| memory[offset..][..bytes.len()].copy_from_slice(bytes);
            // Each count then says that there is something to read.
            let counts = structure
                .fields
                .iter()
                .filter(|other| other.name.ends_with("Count") && matches!(other.shape, Shape::One));
            counts.for_each(|count| put(count.offset, &[1]));
            match field.when {
                When::Always => continue,
                When::OneOf(sibling, _) => put(structure.fields[sibling].offset, &0x7fff_0000_u32.to_le_bytes()),
                When::Without(sibling, bit) => put(structure.fields[sibling].offset, &(bit as u32).to_le_bytes()),
                When::Static(states) => reader.dynamic.push(states[0]),
                When::Asked => reader.ignored.push(field.name),
                When::Never => {}
            }
            put(field.offset, &8_u64.to_le_bytes());
            // SAFETY: every other pointer is null.
            let value = unsafe { reader.structure(id as u32, memory.as_ptr()) };
            assert_eq!(value.children()[position], Value::Null, "{}.{}", structure.name, field.name);
            tried += 1;
        }
    }
    assert!(tried > 25, "{tried}");
}
