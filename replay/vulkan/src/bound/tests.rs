//! Each test submits some commands, then a draw and a dispatch, and asks what those two find bound.

use super::Bound;
use crate::checked_script::CheckedScript;
use crate::script_builder::ScriptBuilder;
use ash::vk::{self, DescriptorType, PipelineBindPoint as Point, ShaderStageFlags as ShaderStage};
use retake_format::{Call, Value};
use retake_vulkan_schema::{COMMANDS, Operation, cmd, command_named, make, operation};

fn check(mut builder: ScriptBuilder, commands: Vec<Call>, check: impl FnOnce(&CheckedScript, [Bound; 2])) {
    builder.submit([commands, vec![make!(vkCmdDraw()), make!(vkCmdDispatch())]].concat());
    let script = builder.finish().unwrap();
    let source = CheckedScript::new(&script, None).unwrap();
    check(&source, [0, 1].map(|event| Bound::at(&source, event)));
}

fn buffer(builder: &mut ScriptBuilder) -> u64 {
    builder.add(make!(vkCreateBuffer(pCreateInfo: make!(VkBufferCreateInfo { size: 4096 }))))
}

fn write(set: u64, binding: u32, kind: DescriptorType, buffer: u64) -> Value {
    let info = make!(VkDescriptorBufferInfo { buffer: buffer, offset: 16, range: 16 });
    make!(VkWriteDescriptorSet { dstSet: set, dstBinding: binding, descriptorType: kind, pBufferInfo: [info] })
}

/// A set with one dynamic buffer, and that buffer.
fn set(builder: &mut ScriptBuilder) -> (u64, u64) {
    let (kind, buffer) = (DescriptorType::UNIFORM_BUFFER_DYNAMIC, buffer(builder));
    let binding = make!(VkDescriptorSetLayoutBinding { descriptorType: kind, descriptorCount: 1 });
    let layout = make!(VkDescriptorSetLayoutCreateInfo { pBindings: [binding] });
    let layout = builder.add(make!(vkCreateDescriptorSetLayout(pCreateInfo: layout)));
    let info = make!(VkDescriptorSetAllocateInfo { pSetLayouts: [layout] });
    let set = builder.add(make!(vkAllocateDescriptorSets(pAllocateInfo: info)));
    builder.setup.push(make!(vkUpdateDescriptorSets(pDescriptorWrites: [write(set, 0, kind, buffer)])));
    (set, buffer)
}

fn named(set: u32, binding: u32, buffer: u64, offset: u64) -> (String, u64, u64) {
    (format!("set {set}, binding {binding}"), buffer, offset)
}

#[test]
fn push_constants_keep_their_offsets_and_their_bind_points() {
    let second = |stages: ShaderStage, offset: u32, byte: u8| {
        let info = make!(VkPushConstantsInfo { stageFlags: stages, offset: offset, pValues: &[byte; 4][..] });
        make!(vkCmdPushConstants2(pPushConstantsInfo: info))
    };
    let commands = vec![
        second(ShaderStage::VERTEX, 0, 9),
        make!(vkCmdPushConstants(stageFlags: ShaderStage::VERTEX, pValues: &[1; 8][..])),
        second(ShaderStage::VERTEX, 4, 2),
        second(ShaderStage::ALL, 8, 3),
        second(ShaderStage::COMPUTE, 0, 4),
    ];
    check(ScriptBuilder::new(), commands, |source, [draw, dispatch]| {
        assert_eq!(draw.push_constants(source).unwrap(), [[1; 4], [2; 4], [3; 4]].concat());
        assert_eq!(dispatch.push_constants(source).unwrap(), [[4; 4], [0; 4], [3; 4]].concat());
        let shown: Vec<_> = draw.commands().map(|call| call.command).collect();
        assert_eq!(
            shown,
            [cmd::vkCmdDraw, cmd::vkCmdPushConstants, cmd::vkCmdPushConstants2, cmd::vkCmdPushConstants2]
        );
    });
}

#[test]
fn sets_are_bound_for_the_stages_that_the_second_command_names() {
    let mut builder = ScriptBuilder::new();
    let [drawn, computed, shared] = [(); 3].map(|()| set(&mut builder));
    let bind = |stages: ShaderStage, first: u32, sets: Vec<u64>, offsets: Vec<u32>| {
        let info = make!(VkBindDescriptorSetsInfo {
            stageFlags: stages,
            firstSet: first,
            pDescriptorSets: sets,
            pDynamicOffsets: offsets
        });
        make!(vkCmdBindDescriptorSets2(pBindDescriptorSetsInfo: info))
    };
    let commands = vec![
        bind(ShaderStage::FRAGMENT | ShaderStage::COMPUTE, 0, vec![drawn.0, shared.0], vec![256, 512]),
        bind(ShaderStage::COMPUTE, 0, vec![computed.0], vec![1024]),
    ];
    check(builder, commands, |_, [draw, dispatch]| {
        assert_eq!(draw.buffers(), [named(0, 0, drawn.1, 272), named(1, 0, shared.1, 528)]);
        assert_eq!(dispatch.buffers(), [named(0, 0, computed.1, 1040), named(1, 0, shared.1, 528)]);
    });
}

#[test]
fn pushes_of_either_version_add_up_and_replace_a_bound_set() {
    let mut builder = ScriptBuilder::new();
    let ((set, _), [first, second, computed]) = (set(&mut builder), [(); 3].map(|()| buffer(&mut builder)));
    let writes = |binding, buffer| [write(0, binding, DescriptorType::UNIFORM_BUFFER, buffer)];
    let push = |stages: ShaderStage, binding, buffer| {
        let info =
            make!(VkPushDescriptorSetInfo { stageFlags: stages, set: 1, pDescriptorWrites: writes(binding, buffer) });
        make!(vkCmdPushDescriptorSet2(pPushDescriptorSetInfo: info))
    };
    let commands = vec![
        make!(vkCmdBindDescriptorSets(firstSet: 1, pDescriptorSets: [set], pDynamicOffsets: [256])),
        make!(vkCmdPushDescriptorSet(pipelineBindPoint: Point::GRAPHICS, set: 1, pDescriptorWrites: writes(0, first))),
        push(ShaderStage::VERTEX, 1, second),
        push(ShaderStage::COMPUTE, 1, computed),
    ];
    check(builder, commands, |_, [draw, dispatch]| {
        assert_eq!(draw.buffers(), [named(1, 0, first, 16), named(1, 1, second, 16)]);
        assert_eq!(dispatch.buffers(), [named(1, 1, computed, 16)]);
    });
}

#[test]
fn a_compute_shader_object_leaves_the_graphics_pipeline_bound() {
    let commands = vec![
        make!(vkCmdBindPipeline(pipelineBindPoint: Point::GRAPHICS, pipeline: 70)),
        make!(vkCmdBindPipeline(pipelineBindPoint: Point::COMPUTE, pipeline: 71)),
        make!(vkCmdBindShadersEXT(pStages: [ShaderStage::COMPUTE], pShaders: [72])),
    ];
    check(ScriptBuilder::new(), commands, |_, [draw, dispatch]| {
        assert_eq!((draw.pipeline(), dispatch.pipeline()), (Some(70), None));
    });
}

#[test]
fn state_that_is_set_in_parts_keeps_each_part() {
    let blend = |first: u32, is_on: bool| make!(vkCmdSetColorBlendEnableEXT(firstAttachment: first, pColorBlendEnables: [is_on]));
    check(ScriptBuilder::new(), vec![blend(0, true), blend(1, false)], |source, [draw, _]| {
        assert!(draw.blends(source.script));
    });
    check(ScriptBuilder::new(), vec![blend(0, true), blend(1, false), blend(0, false)], |source, [draw, _]| {
        assert!(!draw.blends(source.script));
    });

    let reference = |faces: vk::StencilFaceFlags| make!(vkCmdSetStencilReference(faceMask: faces.as_raw()));
    let commands =
        [vk::StencilFaceFlags::FRONT, vk::StencilFaceFlags::FRONT_AND_BACK, vk::StencilFaceFlags::BACK].map(reference);
    check(ScriptBuilder::new(), commands.to_vec(), |_, [draw, _]| {
        assert!(draw.commands().skip(1).eq(&commands[1..]));
    });
}

#[test]
fn aliases_are_the_commands_that_are_followed_and_templates_are_never_stored() {
    for command in [cmd::vkCmdPushConstants2, cmd::vkCmdPushDescriptorSet2, cmd::vkCmdBindDescriptorSets2] {
        assert_eq!(command_named(&format!("{}KHR", COMMANDS[command as usize].name)), Some(command));
        assert_eq!(operation(command), Operation::Other);
    }
    for command in [cmd::vkCmdPushDescriptorSetWithTemplate, cmd::vkCmdPushDescriptorSetWithTemplate2] {
        assert!(retake_vulkan_schema::check_call(&Call::new(command, Vec::new()), &|_| None).is_err());
    }
}
