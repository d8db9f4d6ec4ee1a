//! Finds what the frame uses and this device lacks, before any of it runs.
//!
//! Programs enable more than they use, so a need is taken from the calls and the shaders, not from the device's info.

use crate::checked_script::CheckedScript;
use crate::device::Device;
use ash::vk;
use retake_format::{Call, Value};
use retake_replay::Error;
use retake_vulkan_schema::view::{
    BindDescriptorSets, Dispatch, VertexAttribute, VkAccelerationStructureGeometryTrianglesDataKHR,
    VkBufferViewCreateInfo, VkDescriptorBufferInfo, VkDescriptorImageInfo, VkImageCreateInfo, VkPushConstantRange,
    VkWriteDescriptorSet,
};
use retake_vulkan_schema::{
    COMMANDS, Field, Fields, Kind, OWN_FEATURES, SPIRV_EXTENSIONS, STRUCTURES, Script, View, enumerant, enumerant_name,
    field, format, group,
};

use crate::set_layouts::dynamic_descriptors;
use std::collections::BTreeMap;

type Rule = (&'static str, fn(&Value) -> bool, &'static str);

fn is_on(value: &Value) -> bool {
    value.as_u64().is_some_and(|number| number != 0)
}

fn is_several(value: &Value) -> bool {
    value.as_u64() > Some(1)
}

fn is_second_source(value: &Value) -> bool {
    value.as_u64() >= Some(vk::BlendFactor::SRC1_COLOR.as_raw() as u64)
}

fn has_flag(flags: &Value, flag: vk::DescriptorBindingFlags) -> bool {
    flags.as_u64().is_some_and(|flags| flags & u64::from(flag.as_raw()) != 0)
}

fn is_null_image(info: &Value) -> bool {
    VkDescriptorImageInfo::of(info).is_some_and(|info| info.imageView().0 == 0 && info.sampler().0 == 0)
}

/// A field, the values of it that need a feature, and the feature.
const FEATURES: &[Rule] = &[
    (field::anisotropyEnable, is_on, field::samplerAnisotropy),
    (field::depthClampEnable, is_on, field::depthClamp),
    (field::depthBoundsTestEnable, is_on, field::depthBounds),
    (field::logicOpEnable, is_on, field::logicOp),
    (field::sampleShadingEnable, is_on, field::sampleRateShading),
    (field::alphaToOneEnable, is_on, field::alphaToOne),
    (field::polygonMode, is_on, field::fillModeNonSolid),
    (field::pipelineStatistics, is_on, field::pipelineStatisticsQuery),
    (field::viewMask, is_on, field::multiview),
    (field::pViewMasks, is_on, field::multiview),
    (field::viewportCount, is_several, field::multiViewport),
    (field::drawCount, is_several, field::multiDrawIndirect),
    (field::countBuffer, is_on, field::drawIndirectCount),
    (field::srcColorBlendFactor, is_second_source, field::dualSrcBlend),
    (field::dstColorBlendFactor, is_second_source, field::dualSrcBlend),
    (field::srcAlphaBlendFactor, is_second_source, field::dualSrcBlend),
    (field::dstAlphaBlendFactor, is_second_source, field::dualSrcBlend),
    (field::lineWidth, |width| matches!(width, Value::F32(width) if *width > 1.0), field::wideLines),
    (field::depthBiasClamp, |clamp| *clamp != Value::F32(0.0), field::depthBiasClamp),
    (
        field::viewType,
        |kind| kind.as_u64() == Some(vk::ImageViewType::CUBE_ARRAY.as_raw() as u64),
        field::imageCubeArray,
    ),
    (
        field::pBindingFlags,
        |flags| has_flag(flags, vk::DescriptorBindingFlags::PARTIALLY_BOUND),
        field::descriptorBindingPartiallyBound,
    ),
    (
        field::pBindingFlags,
        |flags| has_flag(flags, vk::DescriptorBindingFlags::VARIABLE_DESCRIPTOR_COUNT),
        field::descriptorBindingVariableDescriptorCount,
    ),
    (field::pBuffers, |buffer| *buffer == Value::Handle(0), field::nullDescriptor),
    (
        field::pBufferInfo,
        |info| VkDescriptorBufferInfo::of(info).is_some_and(|info| info.buffer().0 == 0),
        field::nullDescriptor,
    ),
    (field::pImageInfo, is_null_image, field::nullDescriptor),
    (field::stippledLineEnable, is_on, field::stippledBresenhamLines),
    (field::provokingVertexMode, is_on, field::provokingVertexLast),
];

pub struct SupportCheck<'a> {
    device: &'a Device,
    script: &'a Script,
    /// What is lacking, and the first thing that needs it.
    lacking: BTreeMap<String, String>,
    /// Only these can be lacking, which keeps the search quick.
    rules: Vec<&'static Rule>,
}

impl<'a> SupportCheck<'a> {
    pub fn new(device: &'a Device, source: &CheckedScript<'a>) -> Self {
        let rules = FEATURES.iter().filter(|rule| device.captured.has(rule.2) && !device.offers.has(rule.2)).collect();
        let mut needs = Self { device, script: source.script, lacking: BTreeMap::new(), rules };
        for shader in &source.shaders {
            shader
                .capabilities
                .iter()
                .for_each(|capability| needs.need(capability.enablers, &format!("SPIR-V's {}", capability.name)));
            let extensions = SPIRV_EXTENSIONS.iter().filter(|row| shader.extensions.iter().any(|name| name == row.0));
            extensions.for_each(|(name, enablers)| needs.need(enablers, name));
            let enablers: &[&str] = match shader.version.1 {
                0..=3 => &[],
                4 => &["VK_VERSION_1_2", "VK_KHR_spirv_1_4"],
                5 => &["VK_VERSION_1_2"],
                _ => &["VK_VERSION_1_3"],
            };
            needs.need(enablers, "a shader's version of SPIR-V");
        }
        needs
    }

    /// Any one of `enablers` is enough. If the program had none of them either, it got by without.
    fn need(&mut self, enablers: &[&str], user: &str) {
        if self.device.captured.has_any(enablers) && !self.device.offers.has_any(enablers) {
            self.lack(enablers.join(" or "), user);
        }
    }

    fn lack(&mut self, what: String, user: &str) {
        self.lacking.entry(what).or_insert_with(|| user.to_owned());
    }

    /// Adds the needs of a call as it will be made.
    pub fn add(&mut self, call: &Call) {
        let command = &COMMANDS[call.command as usize];
        self.need(command.providers, command.name);
        self.need(OWN_FEATURES[call.command as usize].as_slice(), command.name);
        call.visit(&mut |field, value| self.add_value(field, value, command.name));
        if let Some(view) = VkBufferViewCreateInfo::of(call) {
            let texels = vk::FormatFeatureFlags::UNIFORM_TEXEL_BUFFER | vk::FormatFeatureFlags::STORAGE_TEXEL_BUFFER;
            self.buffer_format(view.format(), texels, "texel buffers");
        } else if let Some(dispatch) = Dispatch::of(call) {
            let groups = [dispatch.groupCountX(), dispatch.groupCountY(), dispatch.groupCountZ()];
            for (count, limit) in groups.into_iter().zip(self.device.properties.limits.max_compute_work_group_count) {
                self.limit(count.into(), limit, "maxComputeWorkGroupCount", command.name);
            }
        } else if let Some(bind) = BindDescriptorSets::of(call) {
            let script = self.script;
            let descriptors = bind.pDescriptorSets().flat_map(|set| dynamic_descriptors(script, set));
            for (offset, (binding, _)) in bind.pDynamicOffsets().zip(descriptors) {
                self.aligned(binding.descriptorType(), offset.into(), command.name);
            }
        }
    }

    fn add_value(&mut self, field: &Field, value: &Value, user: &str) {
        if *value == Value::Null {
            return;
        }
        for position in 0..self.rules.len() {
            let (name, needs_it, feature) = *self.rules[position];
            if name == field.name && needs_it(value) {
                self.lack(feature.to_owned(), user);
            }
        }
        match (field.kind, value) {
            (_, Value::Struct(id, _)) => self.need(STRUCTURES[*id as usize].providers, STRUCTURES[*id as usize].name),
            (Kind::Enum(group), Value::Uint(number)) => self.enumerant(group, *number),
            (Kind::Flags(Some(group), _), &Value::Uint(bits @ 1..)) if !is_only_a_mask(field) => {
                (0..64).map(|bit| 1 << bit).filter(|bit| bits & bit != 0).for_each(|bit| self.enumerant(group, bit));
            }
            _ => {}
        }
        if let Some(attribute) = VertexAttribute::of(value) {
            self.buffer_format(attribute.format(), vk::FormatFeatureFlags::VERTEX_BUFFER, "vertex buffers");
        } else if let Some(triangles) = VkAccelerationStructureGeometryTrianglesDataKHR::of(value) {
            let built = vk::FormatFeatureFlags::ACCELERATION_STRUCTURE_VERTEX_BUFFER_KHR;
            self.buffer_format(triangles.vertexFormat(), built, "acceleration structures");
        } else if let Some(write) = VkWriteDescriptorSet::of(value) {
            write.pBufferInfo().for_each(|info| self.aligned(write.descriptorType(), info.offset(), user));
        }
        let limits = &self.device.properties.limits;
        if let Some(range) = VkPushConstantRange::of(value) {
            let end = u64::from(range.offset()) + u64::from(range.size());
            self.limit(end, limits.max_push_constants_size, "maxPushConstantsSize", user);
        }
        let &Value::Uint(count) = value else { return };
        let (limit, name) = match field.name {
            field::setLayoutCount => (limits.max_bound_descriptor_sets, "maxBoundDescriptorSets"),
            field::colorAttachmentCount => (limits.max_color_attachments, "maxColorAttachments"),
            field::viewportCount | field::scissorCount => (limits.max_viewports, "maxViewports"),
            field::vertexAttributeDescriptionCount => (limits.max_vertex_input_attributes, "maxVertexInputAttributes"),
            field::vertexBindingDescriptionCount => (limits.max_vertex_input_bindings, "maxVertexInputBindings"),
            _ => return,
        };
        self.limit(count, limit, name, user);
    }

    fn limit(&mut self, wanted: u64, limit: u32, name: &str, user: &str) {
        if wanted > limit.into() {
            self.lack(format!("a {name} of {wanted} (it has {limit})"), user);
        }
    }

    fn enumerant(&mut self, group: u32, number: u64) {
        enumerant(group, number).into_iter().for_each(|member| self.need(member.providers, member.name));
    }

    /// Adds the need for a buffer descriptor at this offset.
    fn aligned(&mut self, descriptor_type: vk::DescriptorType, offset: u64, user: &str) {
        let limits = &self.device.properties.limits;
        let (alignment, limit) = match descriptor_type {
            vk::DescriptorType::UNIFORM_BUFFER | vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC => {
                (limits.min_uniform_buffer_offset_alignment, "minUniformBufferOffsetAlignment")
            }
            _ => (limits.min_storage_buffer_offset_alignment, "minStorageBufferOffsetAlignment"),
        };
        if !offset.is_multiple_of(alignment.max(1)) {
            self.lack(format!("a {limit} below its {alignment}"), &format!("an offset of {offset} in {user}"));
        }
    }

    fn buffer_format(&mut self, wanted: vk::Format, any: vk::FormatFeatureFlags, purpose: &str) {
        let ask = |format| {
            // SAFETY: it only asks, about a format that exists.
            unsafe { self.device.instance.api.get_physical_device_format_properties(self.device.physical, format) }
        };
        if !format(wanted.as_raw() as u32).is_some_and(|format| ask(format.vk()).buffer_features.intersects(any)) {
            self.lack(enumerant_name(group::VkFormat, wanted.as_raw() as u64), purpose);
        }
    }

    pub fn image(&mut self, info: VkImageCreateInfo) -> Result<(), Error> {
        if !crate::resources::can_make(self.device, info)? {
            let ([width, height, _], samples, usage) = (info.extent().sides(), info.samples().as_raw(), info.usage());
            self.lack(
                enumerant_name(group::VkFormat, info.format().as_raw() as u64),
                &format!("a {width}×{height} image with {samples} samples a texel and the usage {usage:?}"),
            );
        }
        Ok(())
    }

    pub fn check(&self) -> Result<(), Error> {
        let lacking: Vec<_> = self.lacking.iter().map(|(what, user)| format!("{what}, for {user}")).collect();
        if lacking.is_empty() { Ok(()) } else { Err(self.device.lacks(lacking.join("; "))) }
    }
}

/// Programs name stages and usages that they may never use, and drivers pass over those that they do not know.
fn is_only_a_mask(field: &Field) -> bool {
    field.name.ends_with("Mask") || matches!(field.name, field::usage | field::stageFlags)
}
