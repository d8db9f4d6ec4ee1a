//! Sparse resources: their layouts, their binds and their saved blocks.

use super::limits::{Checked, fits, require, shape};
use ash::vk::{self, ImageAspectFlags as Aspect};
use retake_format::Call;
use retake_vulkan_schema::handle::{VkBuffer, VkDeviceMemory, VkImage};
use retake_vulkan_schema::images::{ImageShape, Part};
use retake_vulkan_schema::sparse::{Bind, Span, SparseLayout, TexelBox};
use retake_vulkan_schema::view::{retakeImagePlace, retakeImageRegion, retakeSparseLayout, vkQueueBindSparse};
use retake_vulkan_schema::{Class, Script, View};
use std::collections::BTreeMap;

/// Bound by all calls together: a terabyte, in blocks of the usual 64 KiB.
const MAX_BLOCKS: u64 = 1 << 24;
/// Far above any device's, and low enough that no coordinate overflows.
const MAX_BLOCK_SIDE: u32 = 1 << 14;
const MAX_BYTES: u64 = 1 << 56;

/// The layout that each sparse resource had on the captured driver.
#[derive(Default)]
pub struct SparseLayouts {
    pub of: BTreeMap<(Class, u64), SparseLayout>,
    /// Blocks with no memory read as zeros there.
    pub is_strict: bool,
    blocks: u64,
}

impl SparseLayouts {
    /// Checks the next call of a script, and learns from it.
    pub fn follow(&mut self, script: &Script, call: &Call) -> Checked {
        if let Some(stored) = retakeSparseLayout::of(call) {
            let layout = stored.layout();
            self.is_strict |= stored.residencyNonResidentStrict();
            suits(script, stored.resource(), &layout)?;
            require(self.of.insert(stored.resource(), layout).is_none(), "its resource has a layout already")
        } else if let Some(binds) = vkQueueBindSparse::of(call) {
            binds
                .pBindInfo()
                .flat_map(|info| info.binds())
                .try_for_each(|(resource, bind)| self.bind(script, resource, &bind))
        } else if let Some(region) = retakeImageRegion::of(call) {
            let (shape, texels) = (shape(script, region.image())?, region.texels());
            require(self.of.contains_key(&(Class::Image, region.image().0)), "its image is not sparse")?;
            in_part(&shape, &texels, shape.format.block)?;
            require(shape.samples == 1 && texels.bytes(&shape) == region.dataSize(), "its data does not fit its texels")
        } else if let Some(place) = retakeImagePlace::of(call) {
            shape(script, place.image())?;
            require((1..=MAX_BYTES).contains(&place.size()), "no image has its size")
        } else {
            Ok(())
        }
    }

    fn bind(&mut self, script: &Script, resource: (Class, u64), bind: &Bind) -> Checked {
        let layout = self.of.get(&resource).ok_or("it binds what is not a sparse resource")?;
        let is_aligned = |offset: u64| offset.is_multiple_of(layout.block_bytes);
        match &bind.span {
            Span::Opaque { bytes, is_metadata: true } => {
                let (shape, aspect) = (shape(script, VkImage(resource.1))?, layout.aspect(Aspect::METADATA));
                let [first, last] = [0, shape.layers - 1].map(|layer| aspect.map(|aspect| aspect.tail(&shape, layer)));
                let is_inside =
                    first.zip(last).is_some_and(|(first, last)| first.start <= bytes.start && bytes.end <= last.end);
                require(
                    is_inside && !bytes.is_empty() && is_aligned(bytes.start),
                    "it reaches outside an image's metadata",
                )?;
            }
            Span::Opaque { bytes, .. } => {
                require(!bytes.is_empty() && bytes.end <= layout.size, "it reaches outside a sparse resource")?;
                require(
                    is_aligned(bytes.start) && (is_aligned(bytes.end) || bytes.end == layout.size),
                    "it cuts a block",
                )?;
            }
            Span::Texels(texels) => {
                let (shape, aspect) = (shape(script, VkImage(resource.1))?, layout.aspect(texels.part.aspect));
                let aspect = aspect.filter(|aspect| texels.part.mip < aspect.first_tail_level);
                let aspect = aspect.ok_or("it binds texels that have no blocks")?;
                let own = shape.format.aspects().iter().find(|own| texels.part.aspect.contains(**own));
                let part = Part { aspect: own.copied().unwrap_or_default(), ..texels.part };
                in_part(&shape, &TexelBox { part, ..*texels }, aspect.block)?;
                let [_, down, deep] = layout.blocks_in(texels).unwrap_or_default();
                self.blocks += u64::from(down) * u64::from(deep);
            }
        }
        if let Some((memory, bytes)) = layout.backed(bind) {
            let size =
                VkDeviceMemory(memory).info(script).ok_or("it names memory that does not exist")?.allocationSize();
            require(is_aligned(bytes.start) && bytes.end <= size.min(MAX_BYTES), "it reaches outside its memory")?;
            self.blocks += (bytes.end - bytes.start) / layout.block_bytes;
        }
        require(self.blocks <= MAX_BLOCKS, "the file binds too many blocks")
    }
}

fn suits(script: &Script, (class, id): (Class, u64), layout: &SparseLayout) -> Checked {
    let is_sparse = if class == Class::Image {
        VkImage(id).info(script).is_some_and(|info| info.flags().contains(vk::ImageCreateFlags::SPARSE_BINDING))
    } else {
        let info = VkBuffer(id).info(script).filter(|_| layout.aspects.is_empty());
        info.is_some_and(|info| info.flags().contains(vk::BufferCreateFlags::SPARSE_BINDING))
    };
    require(is_sparse, "it names no sparse resource")?;
    let mut sides =
        layout.aspects.iter().filter(|aspect| aspect.mask != Aspect::METADATA).flat_map(|aspect| aspect.block);
    let is_possible = layout.block_bytes.is_power_of_two()
        && layout.size.max(layout.block_bytes) <= MAX_BYTES
        && sides.all(|side| (1..=MAX_BLOCK_SIDE).contains(&side));
    require(is_possible, "no device has such blocks")
}

/// A box that is made of whole blocks, but where it meets the image's edge.
fn in_part(shape: &ImageShape, texels: &TexelBox, block: [u32; 3]) -> Checked {
    require(shape.index(texels.part).is_some(), "it names levels or layers that an image lacks")?;
    let full = shape.part_extent(texels.part);
    (0..3).try_for_each(|side| {
        let (start, length, block) = (texels.offset[side], texels.extent[side], block[side]);
        require(
            length > 0 && fits(start, length, full[side].next_multiple_of(block.max(1))),
            "it reaches outside an image",
        )?;
        require(
            start.is_multiple_of(block) && (length.is_multiple_of(block) || start + length == full[side]),
            "it cuts a block",
        )
    })
}

#[cfg(test)]
mod tests {
    use crate::checked_script::CheckedScript;
    use crate::script_builder::{self, ScriptBuilder};
    use ash::vk;
    use retake_vulkan_schema::images::Part;
    use retake_vulkan_schema::sparse::{AspectLayout, Backing, Bind, Span, SparseLayout, TexelBox, bind_info};
    use retake_vulkan_schema::{Class, make, set};

    const BLOCK: u64 = 1 << 16;

    /// Why a bind is refused. It is of an image of 2×2 blocks, to a memory of two blocks.
    fn refusal(span: Span, offset: u64) -> String {
        let (mut builder, mut image) = (ScriptBuilder::new(), script_builder::image(256, vk::ImageUsageFlags::SAMPLED));
        set!(&mut image, VkImageCreateInfo { flags: vk::ImageCreateFlags::SPARSE_BINDING });
        let image = (Class::Image, builder.add(image));
        let memory = builder
            .add(make!(vkAllocateMemory(pAllocateInfo: make!(VkMemoryAllocateInfo { allocationSize: 2 * BLOCK }))));
        let (mask, flags) = (vk::ImageAspectFlags::COLOR, Default::default());
        let aspect = AspectLayout {
            mask,
            block: [128, 128, 1],
            flags,
            first_tail_level: 1,
            tail_bytes: 0,
            tail_offset: 0,
            tail_stride: 0,
        };
        builder
            .setup
            .push(SparseLayout { size: 4 * BLOCK, block_bytes: BLOCK, aspects: vec![aspect] }.call(image, false));
        let info = bind_info(image, &[Bind { span, backing: Some(Backing { memory, offset }) }]);
        builder.setup.push(make!(vkQueueBindSparse(pBindInfo: [info])));
        CheckedScript::new(&builder.finish().unwrap(), None).err().map(|error| error.to_string()).unwrap_or_default()
    }

    fn row(layer: u32, x: u32, width: u32) -> Span {
        let part = Part { aspect: vk::ImageAspectFlags::COLOR, mip: 0, layer };
        Span::Texels(TexelBox { part, offset: [x, 128, 0], extent: [width, 128, 1] })
    }

    #[test]
    fn a_bind_stays_inside_its_resource_and_its_memory() {
        let opaque = |bytes, is_metadata| Span::Opaque { bytes, is_metadata };
        assert_eq!([refusal(row(0, 0, 256), 0), refusal(opaque(3 * BLOCK..4 * BLOCK, false), BLOCK)], ["", ""]);
        for (span, offset, problem) in [
            (row(0, 0, 256), BLOCK, "outside its memory"),
            (row(0, 128, 256), 0, "outside an image"),
            (row(0, u32::MAX - 127, 128), 0, "outside an image"),
            (row(0, 64, 128), 0, "cuts a block"),
            (row(1, 0, 128), 0, "layers that an image lacks"),
            (opaque(4 * BLOCK..5 * BLOCK, false), 0, "outside a sparse resource"),
            (opaque(0..BLOCK, true), 0, "outside an image's metadata"),
        ] {
            assert!(refusal(span.clone(), offset).contains(problem), "{span:?} at {offset}");
        }
    }
}
