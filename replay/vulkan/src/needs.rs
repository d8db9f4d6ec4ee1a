//! Finds what the frame uses and this device lacks, before any of it runs.
//!
//! Programs enable more than they use, so a need is taken from the calls and the shaders, not from the device's info.

use crate::checked_script::CheckedScript;
use crate::device::Device;
use ash::vk;
use retake_format::{Call, Value};
use retake_replay::Error;
use retake_vulkan_schema::{
    COMMANDS, Field, Fields, Kind, SPIRV_EXTENSIONS, STRUCTURES, cmd, enumerant, enumerant_name, format, group,
};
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

/// A field, the values of it that need a feature, and the feature.
const FEATURES: &[Rule] = &[
    ("anisotropyEnable", is_on, "samplerAnisotropy"),
    ("depthClampEnable", is_on, "depthClamp"),
    ("depthBoundsTestEnable", is_on, "depthBounds"),
    ("logicOpEnable", is_on, "logicOp"),
    ("sampleShadingEnable", is_on, "sampleRateShading"),
    ("alphaToOneEnable", is_on, "alphaToOne"),
    ("polygonMode", is_on, "fillModeNonSolid"),
    ("pipelineStatistics", is_on, "pipelineStatisticsQuery"),
    ("viewMask", is_on, "multiview"),
    ("pViewMasks", is_on, "multiview"),
    ("viewportCount", is_several, "multiViewport"),
    ("drawCount", is_several, "multiDrawIndirect"),
    ("countBuffer", is_on, "drawIndirectCount"),
    ("srcColorBlendFactor", is_second_source, "dualSrcBlend"),
    ("dstColorBlendFactor", is_second_source, "dualSrcBlend"),
    ("srcAlphaBlendFactor", is_second_source, "dualSrcBlend"),
    ("dstAlphaBlendFactor", is_second_source, "dualSrcBlend"),
    ("lineWidth", |width| matches!(width, Value::F32(width) if *width > 1.0), "wideLines"),
    ("depthBiasClamp", |clamp| *clamp != Value::F32(0.0), "depthBiasClamp"),
    ("viewType", |kind| kind.as_u64() == Some(vk::ImageViewType::CUBE_ARRAY.as_raw() as u64), "imageCubeArray"),
    ("pBindingFlags", |flags| flags.as_u64().unwrap_or(0) & 4 != 0, "descriptorBindingPartiallyBound"),
    ("pBindingFlags", |flags| flags.as_u64().unwrap_or(0) & 8 != 0, "descriptorBindingVariableDescriptorCount"),
    ("pBuffers", |buffer| *buffer == Value::Handle(0), "nullDescriptor"),
    ("pBufferInfo", |info| info.is("buffer", 0), "nullDescriptor"),
    ("pImageInfo", |info| info.is("imageView", 0) && info.is("sampler", 0), "nullDescriptor"),
    ("stippledLineEnable", is_on, "stippledBresenhamLines"),
    ("provokingVertexMode", is_on, "provokingVertexLast"),
];

pub struct SupportCheck<'a> {
    device: &'a Device,
    /// What is lacking, and the first thing that needs it.
    lacking: BTreeMap<String, String>,
    /// Only these can be lacking, which keeps the search quick.
    rules: Vec<&'static Rule>,
}

impl<'a> SupportCheck<'a> {
    pub fn new(device: &'a Device, source: &CheckedScript) -> Self {
        let rules = FEATURES.iter().filter(|rule| device.captured.has(rule.2) && !device.offers.has(rule.2)).collect();
        let mut needs = Self { device, lacking: BTreeMap::new(), rules };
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
        if let Some(state) = command.name.strip_prefix("vkCmdSet").and_then(|rest| rest.strip_suffix("EXT")) {
            self.need(&[&format!("extendedDynamicState3{state}")], command.name);
        }
        call.visit(&mut |field, value| self.add_value(field, value, command.name));
        if call.command == cmd::vkCreateBufferView {
            let texels = vk::FormatFeatureFlags::UNIFORM_TEXEL_BUFFER | vk::FormatFeatureFlags::STORAGE_TEXEL_BUFFER;
            self.buffer_format(call.info(), texels, "texel buffers");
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
        let limits = &self.device.properties.limits;
        let limited = match field.name {
            "pVertexAttributeDescriptions" => {
                return self.buffer_format(value, vk::FormatFeatureFlags::VERTEX_BUFFER, "vertex buffers");
            }
            "pPushConstantRanges" => {
                (value.u64("offset") + value.u64("size"), limits.max_push_constants_size, "maxPushConstantsSize")
            }
            "setLayoutCount" => {
                (value.as_u64().unwrap_or(0), limits.max_bound_descriptor_sets, "maxBoundDescriptorSets")
            }
            "colorAttachmentCount" => {
                (value.as_u64().unwrap_or(0), limits.max_color_attachments, "maxColorAttachments")
            }
            "viewportCount" | "scissorCount" => (value.as_u64().unwrap_or(0), limits.max_viewports, "maxViewports"),
            "groupCountX" | "groupCountY" | "groupCountZ" if user.starts_with("vkCmdDispatch") => {
                let side = usize::from(field.name.as_bytes()[field.name.len() - 1] - b'X');
                (value.as_u64().unwrap_or(0), limits.max_compute_work_group_count[side], "maxComputeWorkGroupCount")
            }
            "vertexAttributeDescriptionCount" => {
                (value.as_u64().unwrap_or(0), limits.max_vertex_input_attributes, "maxVertexInputAttributes")
            }
            "vertexBindingDescriptionCount" => {
                (value.as_u64().unwrap_or(0), limits.max_vertex_input_bindings, "maxVertexInputBindings")
            }
            "pDescriptorWrites" => {
                return value
                    .items("pBufferInfo")
                    .iter()
                    .for_each(|info| self.aligned(value.u32("descriptorType"), info.u64("offset"), user));
            }
            _ => return,
        };
        if limited.0 > limited.1.into() {
            self.lack(format!("a {} of {} (it has {})", limited.2, limited.0, limited.1), user);
        }
    }

    fn enumerant(&mut self, group: u32, number: u64) {
        enumerant(group, number).into_iter().for_each(|member| self.need(member.providers, member.name));
    }

    /// Adds the need for a buffer descriptor at this offset.
    pub fn aligned(&mut self, descriptor_type: u32, offset: u64, user: &str) {
        let limits = &self.device.properties.limits;
        let (alignment, limit) = match vk::DescriptorType::from_raw(descriptor_type as i32) {
            vk::DescriptorType::UNIFORM_BUFFER | vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC => {
                (limits.min_uniform_buffer_offset_alignment, "minUniformBufferOffsetAlignment")
            }
            _ => (limits.min_storage_buffer_offset_alignment, "minStorageBufferOffsetAlignment"),
        };
        if !offset.is_multiple_of(alignment.max(1)) {
            self.lack(format!("a {limit} below its {alignment}"), &format!("an offset of {offset} in {user}"));
        }
    }

    fn buffer_format(&mut self, holder: &Value, any: vk::FormatFeatureFlags, purpose: &str) {
        let ask = |format| {
            // SAFETY: it only asks, about a format that exists.
            unsafe { self.device.instance.api.get_physical_device_format_properties(self.device.physical, format) }
        };
        if !format(holder.u32("format")).is_some_and(|format| ask(format.vk()).buffer_features.intersects(any)) {
            self.lack(enumerant_name(group::VkFormat, holder.u64("format")), purpose);
        }
    }

    /// Adds the need for an image, given by its `VkImageCreateInfo`.
    pub fn image(&mut self, info: &Value) {
        if !crate::resources::can_make(self.device, info) {
            let [width, height] = ["width", "height"].map(|side| info.get("extent").u32(side));
            let (samples, usage) = (info.u32("samples"), vk::ImageUsageFlags::from_raw(info.u32("usage")));
            self.lack(
                enumerant_name(group::VkFormat, info.u64("format")),
                &format!("a {width}×{height} image with {samples} samples a texel and the usage {usage:?}"),
            );
        }
    }

    pub fn check(&self) -> Result<(), Error> {
        let lacking: Vec<_> = self.lacking.iter().map(|(what, user)| format!("{what}, for {user}")).collect();
        if lacking.is_empty() { Ok(()) } else { Err(self.device.lacks(lacking.join("; "))) }
    }
}

/// Programs name stages and usages that they may never use, and drivers pass over those that they do not know.
fn is_only_a_mask(field: &Field) -> bool {
    field.name.ends_with("Mask") || matches!(field.name, "usage" | "stageFlags")
}
