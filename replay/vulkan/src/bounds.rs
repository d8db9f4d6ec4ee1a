//! Refuses calls that reach outside their own objects. Drivers trust these numbers, and captures come from strangers.
//!
//! What a shader reads, and what indices and indirect arguments in buffers point to, cannot be checked here.

mod pipelines;

use crate::checked_script::CheckedScript;
use ash::vk::{self, DescriptorType, ImageAspectFlags as Aspect};
use retake_format::{Call, Value};
use retake_vulkan_schema::images::{self, ImageShape, Part};
use retake_vulkan_schema::layouts::{Creations, attached_views, begins_render_pass};
use retake_vulkan_schema::{COMMANDS, Class, Fields, Script, cmd, query_result_bytes, st};

/// Above any device's limit, and below what would overrun a driver's own arrays by much.
const MAX_PUSH_CONSTANT_BYTES: u64 = 4096;
const MAX_BINDINGS: u64 = 64;
const MAX_BINDING_NUMBER: u64 = 1 << 20;
const MAX_DESCRIPTORS: u64 = 1 << 24;
const MAX_QUERIES: u64 = 1 << 24;

type Checked = Result<(), &'static str>;

fn require(holds: bool, problem: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(problem) }
}

fn fits(start: u64, count: u64, limit: u64) -> bool {
    start.checked_add(count).is_some_and(|end| end <= limit)
}

pub fn check(source: &CheckedScript, call: &Call) -> Checked {
    let bounds = Bounds(source.script);
    let mut checked = bounds.call(call);
    call.visit(&mut |_, value| {
        if let (Value::Struct(id, _), Ok(())) = (value, checked) {
            checked = bounds.structure(*id, value);
        }
    });
    checked
}

/// The descriptor types that take a dynamic offset when these sets are bound, in order.
pub fn dynamic_descriptors(script: &Script, bind: &impl Fields) -> impl Iterator<Item = u32> {
    let is_dynamic = |binding: &&Value| {
        [DescriptorType::UNIFORM_BUFFER_DYNAMIC, DescriptorType::STORAGE_BUFFER_DYNAMIC]
            .iter()
            .any(|kind| binding.is("descriptorType", *kind))
    };
    bind.numbers("pDescriptorSets").flat_map(move |set| {
        let mut bindings: Vec<_> = set_layout(script, set).items("pBindings").iter().filter(is_dynamic).collect();
        bindings.sort_by_key(|binding| binding.u32("binding"));
        bindings.into_iter().flat_map(|binding| {
            std::iter::repeat_n(binding.u32("descriptorType"), binding.u32("descriptorCount") as usize)
        })
    })
}

pub fn set_layout(script: &Script, set: u64) -> &Value {
    script.info(
        Class::DescriptorSetLayout,
        script.info(Class::DescriptorSet, set).numbers("pSetLayouts").next().unwrap_or(0),
    )
}

/// How many descriptors each binding of a set has.
pub fn binding_counts(script: &Script, set: u64) -> impl Iterator<Item = (&Value, u64)> {
    let layout = set_layout(script, set);
    let variable =
        script.info(Class::DescriptorSet, set).chained(st::VkDescriptorSetVariableDescriptorCountAllocateInfo);
    let variable = variable.numbers("pDescriptorCounts").next().unwrap_or(0);
    let flags = layout
        .chained(st::VkDescriptorSetLayoutBindingFlagsCreateInfo)
        .numbers("pBindingFlags")
        .chain(std::iter::repeat(0));
    layout.items("pBindings").iter().zip(flags).map(move |(binding, flags)| {
        let is_variable = flags & u64::from(vk::DescriptorBindingFlags::VARIABLE_DESCRIPTOR_COUNT.as_raw()) != 0;
        (binding, binding.u64("descriptorCount").min(if is_variable { variable } else { u64::MAX }))
    })
}

struct Bounds<'a>(&'a Script);

impl Bounds<'_> {
    /// A null buffer passes: the tables say where one is allowed.
    fn buffer(&self, buffer: u64, offset: u64, size: u64) -> Checked {
        let size = if size == vk::WHOLE_SIZE { 0 } else { size };
        require(
            buffer == 0 || fits(offset, size, self.0.info(Class::Buffer, buffer).u64("size")),
            "it reaches outside a buffer",
        )
    }

    fn shape(&self, image: u64) -> Result<ImageShape, &'static str> {
        ImageShape::new(self.0.info(Class::Image, image)).ok_or("it names an image that does not exist")
    }

    fn range(&self, image: u64, range: vk::ImageSubresourceRange) -> Checked {
        let shape = self.shape(image)?;
        let span = |first: u32, count: u32, limit: u32| {
            fits(first.into(), if count == u32::MAX { 1 } else { count.into() }, limit.into())
        };
        let layers = if shape.is_volume { shape.extent[2] } else { shape.layers };
        let is_inside = span(range.base_mip_level, range.level_count, shape.mips)
            && span(range.base_array_layer, range.layer_count, layers);
        require(is_inside, "it names levels or layers that an image lacks")
    }

    /// A box in a `VkImageSubresourceLayers`. Returns the part that it starts in, and its count of layers.
    fn region(
        &self,
        image: u64,
        layers: &Value,
        offset: &Value,
        extent: [u32; 3],
    ) -> Result<(Part, u64), &'static str> {
        let shape = self.shape(image)?;
        let (mip, layer) = (layers.u32("mipLevel"), layers.u32("baseArrayLayer"));
        self.range(image, images::range(layers).base_mip_level(mip).level_count(1))?;
        let part = Part { aspect: Aspect::from_raw(layers.u32("aspectMask")), mip, layer };
        let (mut full, block) = (shape.part_extent(part), shape.format.block);
        // A copy between a volume and an array counts layers as depth.
        full[2] = full[2].max(shape.layers);
        let is_inside = |side: usize| {
            fits(
                offset.u64(["x", "y", "z"][side]),
                extent[side].into(),
                full[side].next_multiple_of(block[side]).into(),
            )
        };
        require((0..3).all(is_inside), "it reaches outside an image")?;
        Ok((part, layers.u32("layerCount").min(shape.layers.saturating_sub(layer)).into()))
    }

    fn buffer_image(&self, buffer: u64, image: u64, region: &Value) -> Checked {
        let (shape, extent) = (self.shape(image)?, sides(region.get("imageExtent")));
        let (part, layers) = self.region(image, region.get("imageSubresource"), region.get("imageOffset"), extent)?;
        let [across, down, deep] = shape.blocks(extent).map(u128::from);
        let stated = [region.u32("bufferRowLength").max(extent[0]), region.u32("bufferImageHeight").max(extent[1]), 1];
        let [row, rows, _] = shape.blocks(stated).map(u128::from);
        let blocks = ((deep * u128::from(layers)).saturating_sub(1) * rows + down.saturating_sub(1)) * row + across;
        let bytes =
            u64::try_from(blocks * u128::from(shape.block_bytes(part.aspect))).unwrap_or(u64::MAX).min(u64::MAX - 1);
        self.buffer(buffer, region.u64("bufferOffset"), bytes)
    }

    fn copy(&self, copy: &impl Fields) -> Checked {
        let [from_buffer, to_buffer, from_image, to_image] =
            ["srcBuffer", "dstBuffer", "srcImage", "dstImage"].map(|name| copy.u64(name));
        copy.items("pRegions").iter().try_for_each(|region| {
            if region.has("bufferOffset") {
                return self.buffer_image(from_buffer | to_buffer, from_image | to_image, region);
            }
            if region.has("size") {
                let size = region.u64("size").min(u64::MAX - 1);
                return self.buffer(from_buffer, region.u64("srcOffset"), size).and(self.buffer(
                    to_buffer,
                    region.u64("dstOffset"),
                    size,
                ));
            }
            // An extent counts the source's texels, and one block of the source goes to one block of the target.
            let (from, to, extent) = (self.shape(from_image)?, self.shape(to_image)?, sides(region.get("extent")));
            let scaled = [0, 1, 2].map(|side| (from.blocks(extent)[side] as u32).saturating_mul(to.format.block[side]));
            for (image, side, extent) in [(from_image, "src", extent), (to_image, "dst", scaled)] {
                let corners =
                    region.items(&format!("{side}Offsets")).iter().chain([region.get(&format!("{side}Offset"))]);
                for corner in corners {
                    self.region(image, region.get(&format!("{side}Subresource")), corner, extent)?;
                }
            }
            Ok(())
        })
    }

    fn queries(&self, call: &Call) -> Checked {
        let pool = self.0.info(Class::QueryPool, call.u64("queryPool"));
        let count = if call.has("queryCount") { call.u64("queryCount") } else { 1 };
        require(
            fits(call.u64("query") + call.u64("firstQuery"), count, pool.u64("queryCount")),
            "it names queries that a pool lacks",
        )?;
        let last = query_result_bytes(pool, vk::QueryResultFlags::from_raw(call.u32("flags")));
        let start = count.saturating_sub(1).saturating_mul(call.u64("stride")).saturating_add(call.u64("dstOffset"));
        self.buffer(call.u64("dstBuffer"), start, last)
    }

    fn render_area(&self, begin: &Value, view: u64) -> Checked {
        let info = self.0.info(Class::ImageView, view);
        let part = Part { aspect: Aspect::COLOR, mip: info.get("subresourceRange").u32("baseMipLevel"), layer: 0 };
        let ([width, height, _], area) = (self.shape(info.u64("image"))?.part_extent(part), begin.get("renderArea"));
        let is_inside =
            |start, side, full: u32| fits(area.get("offset").u64(start), area.get("extent").u64(side), full.into());
        // An attachment of shading rates or densities has a texel for many pixels.
        let rates =
            vk::ImageUsageFlags::FRAGMENT_SHADING_RATE_ATTACHMENT_KHR | vk::ImageUsageFlags::FRAGMENT_DENSITY_MAP_EXT;
        let is_coarse = self.0.info(Class::Image, info.u64("image")).has_bits("usage", rates);
        require(
            is_coarse || (is_inside("x", "width", width) && is_inside("y", "height", height)),
            "it draws outside an attachment",
        )
    }

    fn layers(&self, rendering: &Value, view: u64) -> Checked {
        let shape = self.shape(self.0.info(Class::ImageView, view).u64("image"))?;
        // With multiview the count is ignored.
        let layers = if rendering.u32("viewMask") == 0 { rendering.u32("layerCount") } else { 1 };
        require(layers <= shape.layers.max(shape.extent[2]), "it draws to layers that an attachment lacks")
    }

    fn begin_render_pass(&self, begin: &Value) -> Checked {
        let attachments = self.0.info(Class::RenderPass, begin.u64("renderPass")).items("pAttachments");
        let views = attached_views(begin, self.0);
        require(views.len() == attachments.len(), "its framebuffer does not fit its render pass")?;
        for (position, (attachment, view)) in attachments.iter().zip(views).enumerate() {
            let clears = attachment.is("loadOp", vk::AttachmentLoadOp::CLEAR);
            require(!clears || position < begin.items("pClearValues").len(), "it lacks a clear value")?;
            self.render_area(begin, view)?;
        }
        Ok(())
    }

    fn bind_sets(&self, bind: &impl Fields) -> Checked {
        let sets = self.0.info(Class::PipelineLayout, bind.u64("layout")).u64("setLayoutCount");
        require(
            bind.u64("layout") == 0 || fits(bind.u64("firstSet"), bind.u64("descriptorSetCount"), sets),
            "it binds sets that its layout lacks",
        )?;
        let offsets = bind.items("pDynamicOffsets").len();
        require(
            dynamic_descriptors(self.0, bind).take(offsets + 1).count() == offsets,
            "its dynamic offsets do not fit its sets",
        )
    }

    fn write_set(&self, write: &Value) -> Checked {
        let found = binding_counts(self.0, write.u64("dstSet"))
            .find(|(binding, _)| binding.u64("binding") == write.u64("dstBinding"));
        let (binding, count) = found.ok_or("it writes to a binding that its set lacks")?;
        let is_typed = binding.is("descriptorType", write.get("descriptorType"))
            || binding.is("descriptorType", DescriptorType::MUTABLE_EXT);
        let bytes = write.chained(st::VkWriteDescriptorSetInlineUniformBlock).u64("dataSize");
        let is_whole =
            !write.is("descriptorType", DescriptorType::INLINE_UNIFORM_BLOCK) || bytes == write.u64("descriptorCount");
        require(
            is_typed && is_whole && fits(write.u64("dstArrayElement"), write.u64("descriptorCount"), count),
            "its descriptors do not fit their binding",
        )
    }

    fn call(&self, call: &Call) -> Checked {
        let name = COMMANDS[call.command as usize].name;
        match call.command {
            cmd::retakeBufferContents => {
                self.buffer(call.u64("buffer").max(1), call.u64("offset"), call.u64("dataSize"))
            }
            cmd::retakeImageLayouts => require(
                self.shape(call.u64("image"))?.part_count() == call.items("pLayouts").len(),
                "it does not fit its image",
            ),
            cmd::retakeImageContents => {
                let (shape, part) = (self.shape(call.u64("image"))?, part_of(call));
                require(
                    shape.index(part).is_some() && shape.part_bytes(part) == call.u64("dataSize"),
                    "its data does not fit its image",
                )
            }
            cmd::retakePresentedImage => self.shape(call.u64("image")).map(drop),
            cmd::vkCmdUpdateBuffer | cmd::vkCmdFillBuffer => {
                self.buffer(call.u64("dstBuffer"), call.u64("dstOffset"), call.u64("dataSize") | call.u64("size"))
            }
            cmd::vkCmdClearColorImage | cmd::vkCmdClearDepthStencilImage => {
                call.items("pRanges").iter().try_for_each(|range| self.range(call.u64("image"), images::range(range)))
            }
            cmd::vkCmdPushConstants => require(
                fits(call.u64("offset"), call.u64("size"), MAX_PUSH_CONSTANT_BYTES),
                "its constants lie too far",
            ),
            cmd::vkCmdBindDescriptorSets => self.bind_sets(call),
            cmd::vkUpdateDescriptorSets => {
                require(!call.has("pDescriptorCopies"), "it copies descriptors")?;
                call.items("pDescriptorWrites").iter().try_for_each(|write| self.write_set(write))
            }
            cmd::vkCreateRenderPass | cmd::vkCreateRenderPass2 => render_pass(call.info()),
            command if begins_render_pass(command) => self.begin_render_pass(call.info()),
            _ if call.has("queryPool") => self.queries(call),
            _ if call.has("pRegions") => self.copy(call),
            _ if call.has("pOffsets") && call.has("pBuffers") => {
                require(
                    fits(call.u64("firstBinding"), call.u64("bindingCount"), MAX_BINDINGS),
                    "its bindings lie too far",
                )?;
                call.numbers("pBuffers")
                    .zip(call.numbers("pOffsets"))
                    .try_for_each(|(buffer, offset)| self.buffer(buffer, offset, 0))
            }
            _ if name.contains("Indirect") && call.has("buffer") => {
                let draws = if call.has("drawCount") { call.u64("drawCount") } else { 1 };
                let words = if name.contains("Indexed") {
                    5
                } else if name.contains("Mesh") {
                    2
                } else if name.contains("Draw") {
                    4
                } else {
                    3
                };
                self.buffer(call.u64("countBuffer"), call.u64("countBufferOffset"), 4)?;
                self.buffer(
                    call.u64("buffer"),
                    call.u64("offset"),
                    draws.checked_sub(1).map_or(0, |before| before * call.u64("stride") + 4 * words),
                )
            }
            _ if name.starts_with("vkCmdBindIndexBuffer") => {
                self.buffer(call.u64("buffer"), call.u64("offset"), call.u64("size"))
            }
            _ => {
                let [first, count] = [
                    ["firstViewport", "firstScissor", "firstAttachment"],
                    ["viewportCount", "scissorCount", "attachmentCount"],
                ];
                require(
                    first.iter().chain(&count).map(|name| call.u64(name)).sum::<u64>() <= MAX_BINDINGS,
                    "it sets too much state",
                )
            }
        }
    }

    fn structure(&self, id: u32, value: &Value) -> Checked {
        match id {
            st::VkImageCreateInfo => require(ImageShape::new(value).is_some(), "no device could make its image"),
            st::VkBufferCreateInfo => require(value.u64("size") > 0, "its buffer is empty"),
            st::VkQueryPoolCreateInfo => {
                require((1..=MAX_QUERIES).contains(&value.u64("queryCount")), "it has too many queries, or none")
            }
            st::VkDescriptorSetLayoutBinding => require(
                value.u64("binding") < MAX_BINDING_NUMBER && value.u64("descriptorCount") <= MAX_DESCRIPTORS,
                "a binding lies too far, or has too many descriptors",
            ),
            st::VkDescriptorSetAllocateInfo => {
                require(value.is("descriptorSetCount", 1), "it must make exactly one set")
            }
            st::VkDescriptorBufferInfo | st::VkBufferViewCreateInfo => {
                self.buffer(value.u64("buffer"), value.u64("offset"), value.u64("range"))
            }
            st::VkImageViewCreateInfo | st::VkImageMemoryBarrier | st::VkImageMemoryBarrier2 => {
                self.range(value.u64("image"), images::range(value.get("subresourceRange")))
            }
            st::VkRenderingInfo => {
                let attachments = value
                    .items("pColorAttachments")
                    .iter()
                    .chain([value.get("pDepthAttachment"), value.get("pStencilAttachment")]);
                attachments
                    .map(|attachment| attachment.u64("imageView"))
                    .filter(|view| *view != 0)
                    .try_for_each(|view| self.render_area(value, view).and(self.layers(value, view)))
            }
            st::VkPushConstantsInfo => require(
                fits(value.u64("offset"), value.u64("size"), MAX_PUSH_CONSTANT_BYTES),
                "its constants lie too far",
            ),
            st::VkBindDescriptorSetsInfo => self.bind_sets(value),
            _ if value.has("pRegions") => self.copy(value),
            _ => pipelines::structure(self.0, id, value),
        }
    }
}

fn render_pass(info: &Value) -> Checked {
    let mut is_whole = info.u64("subpassCount") > 0;
    info.visit(&mut |field, value| {
        let limit = match field.name {
            "attachment" => info.u64("attachmentCount"),
            "srcSubpass" | "dstSubpass" | "subpass" => info.u64("subpassCount"),
            _ => return,
        };
        is_whole &= value.as_u64().is_some_and(|index| index < limit || index == u64::from(u32::MAX));
    });
    require(is_whole, "it names an attachment or a subpass that it lacks")
}

fn sides(extent: &Value) -> [u32; 3] {
    ["width", "height", "depth"].map(|side| extent.u32(side))
}

/// The part that a `retakeImageContents` fills.
pub fn part_of(contents: &Call) -> Part {
    Part {
        aspect: Aspect::from_raw(contents.u32("aspect")),
        mip: contents.u32("mipLevel"),
        layer: contents.u32("arrayLayer"),
    }
}
