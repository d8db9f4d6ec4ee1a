//! Builds, traces and pipelines that no correct program would give.

use crate::checked_script::CheckedScript;
use crate::script_builder::ScriptBuilder;
use ash::vk::{self, AccelerationStructureTypeKHR as Level, ShaderStageFlags as ShaderStage};
use retake_format::{Call, Value};
use retake_vulkan_schema::make;
use retake_vulkan_schema::rays::Header;

/// Where a buffer of 1,024 bytes lies.
const START: u64 = 0x10000;

/// Why a frame is refused. `commands` is given that buffer, and a structure in it.
fn refusal(commands: impl FnOnce(&mut ScriptBuilder, u64, u64) -> Vec<Call>) -> Option<String> {
    let mut builder = ScriptBuilder::new();
    let buffer = builder.add(make!(vkCreateBuffer(pCreateInfo: make!(VkBufferCreateInfo { size: 1024 }))));
    let ask = make!(vkGetBufferDeviceAddress(pInfo: make!(VkBufferDeviceAddressInfo { buffer: buffer })));
    builder.setup.push(Call { result: Value::Uint(START), ..ask });
    let structure = builder.add(structure(buffer, 0, 512));
    let commands = commands(&mut builder, buffer, structure);
    builder.submit(commands);
    CheckedScript::new(&builder.finish().unwrap(), None).err().map(|error| error.to_string())
}

fn structure(buffer: u64, offset: u64, size: u64) -> Call {
    let info = make!(VkAccelerationStructureCreateInfoKHR { buffer: buffer, offset: offset, size: size });
    make!(vkCreateAccelerationStructureKHR(pCreateInfo: info))
}

#[test]
fn a_structure_lies_inside_its_buffer() {
    let placed = |offset, size| {
        refusal(|builder, buffer, _| {
            builder.add(structure(buffer, offset, size));
            Vec::new()
        })
    };
    assert_eq!(placed(768, 256), None);
    assert!(placed(768, 257).unwrap().contains("outside a buffer") && placed(8, 256).is_some());
}

#[test]
fn a_build_has_a_target_and_inputs_that_suit_it() {
    let build = |level: Level, count: u32, has_target: bool| {
        let geometry = make!(VkAccelerationStructureGeometryKHR {
            geometryType: vk::GeometryTypeKHR::INSTANCES.as_raw(),
            instances: make!(VkAccelerationStructureGeometryInstancesDataKHR { data: START + 512 }),
        });
        let range = make!(VkAccelerationStructureBuildRangeInfoKHR { primitiveCount: count, primitiveOffset: 64 });
        refusal(|_, _, structure| {
            let info = make!(VkAccelerationStructureBuildGeometryInfoKHR {
                r#type: level.as_raw(),
                dstAccelerationStructure: if has_target { structure } else { 0 },
                pGeometries: [geometry],
            });
            vec![make!(vkCmdBuildAccelerationStructuresKHR(pInfos: [info], ppBuildRangeInfos: [range]))]
        })
    };
    assert_eq!(build(Level::TOP_LEVEL, 7, true), None);
    assert!(build(Level::TOP_LEVEL, 8, true).unwrap().contains("outside a buffer"));
    assert!(build(Level::BOTTOM_LEVEL, 1, true).unwrap().contains("level"));
    assert!(build(Level::TOP_LEVEL, 1, false).unwrap().contains("does not exist"));
}

#[test]
fn a_trace_reads_its_tables_and_its_size_from_buffers() {
    let trace = |generator: u64, launches: u64| {
        let (unused, first) = (
            make!(VkStridedDeviceAddressRegionKHR {}),
            make!(VkStridedDeviceAddressRegionKHR { deviceAddress: generator, stride: 32, size: 32 }),
        );
        refusal(|_, _, _| {
            vec![make!(vkCmdTraceRaysIndirectKHR(
                pRaygenShaderBindingTable: first,
                pMissShaderBindingTable: &unused,
                pHitShaderBindingTable: &unused,
                pCallableShaderBindingTable: &unused,
                indirectDeviceAddress: launches,
            ))]
        })
    };
    assert_eq!(trace(START + 992, START + 1012), None);
    assert!([(START + 996, START), (0, START), (START, START + 1016)].iter().all(|it| trace(it.0, it.1).is_some()));
}

#[test]
fn a_group_names_its_own_pipelines_shaders_and_has_one_handle() {
    let pipeline = |shader: u32, handle_bytes: usize| {
        let info = make!(VkRayTracingPipelineCreateInfoKHR {
            pStages: [ShaderStage::MISS_KHR, ShaderStage::ANY_HIT_KHR]
                .map(|it| make!(VkPipelineShaderStageCreateInfo { stage: it })),
            pGroups: [make!(VkRayTracingShaderGroupCreateInfoKHR { generalShader: shader })],
        });
        refusal(|builder, _, _| {
            let (pipeline, handles) =
                (builder.add(make!(vkCreateRayTracingPipelinesKHR(pCreateInfos: [info]))), vec![0; handle_bytes]);
            builder.setup.push(
                make!(vkGetRayTracingShaderGroupHandlesKHR(pipeline: pipeline, groupCount: 1, pData: &handles[..])),
            );
            Vec::new()
        })
    };
    assert_eq!(pipeline(0, 32), None);
    assert!(pipeline(1, 32).is_some() && pipeline(2, 32).is_some() && pipeline(0, 16).unwrap().contains("handles"));
}

#[test]
fn a_serialised_structure_is_as_long_as_its_header_says() {
    let references = |stated_bytes: u64, count: u64| {
        let data = [0, 0, 0, 0, stated_bytes, 8, count, 1, 2].map(u64::to_le_bytes);
        Header::of(data.as_flattened()).map(|header| header.references.len())
    };
    assert_eq!([references(72, 2), references(64, 1)], [Some(2), Some(1)]);
    assert_eq!([references(73, 2), references(64, 2), references(72, 3), references(72, u64::MAX)], [None; 4]);
}
