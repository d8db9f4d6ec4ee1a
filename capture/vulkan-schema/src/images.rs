//! The parts of an image, and how many bytes each takes in a capture.
//!
//! A part is one aspect of one layer of one mip level, tightly packed as a copy to a buffer gives it. A multisampled
//! part cannot be copied, and holds each component of each sample as 32 bits.

use crate::view::{
    VkExtent3D, VkImageCreateInfo, VkImageSubresourceLayers, VkImageSubresourceRange, retakeImageContents,
};
use crate::{Component, Format, View, format};
use ash::vk::{self, ImageAspectFlags as Aspect};
use retake_format::Value;

/// Above what any device allows, and low enough that no size overflows.
const MAX_SIDE: u32 = 1 << 17;
const MAX_LAYERS: u32 = 1 << 14;

#[derive(Clone, Copy)]
pub struct ImageShape {
    pub format: &'static Format,
    pub extent: [u32; 3],
    pub mips: u32,
    pub layers: u32,
    pub samples: u32,
    pub is_volume: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub aspect: Aspect,
    pub mip: u32,
    pub layer: u32,
}

impl Format {
    pub fn component(&self, name: u8) -> Option<&Component> {
        self.components.iter().find(|component| component.name == name)
    }

    pub fn aspects(&self) -> &'static [Aspect] {
        match (self.component(b'D'), self.component(b'S'), self.planes.len()) {
            (Some(_), Some(_), _) => &[Aspect::DEPTH, Aspect::STENCIL],
            (Some(_), ..) => &[Aspect::DEPTH],
            (_, Some(_), _) => &[Aspect::STENCIL],
            (.., 0) => &[Aspect::COLOR],
            (.., planes) => &[Aspect::PLANE_0, Aspect::PLANE_1, Aspect::PLANE_2][..planes],
        }
    }

    /// The mask that names all of an image in a barrier.
    pub fn whole(&self) -> Aspect {
        let union = self.aspects().iter().fold(Aspect::empty(), |all, aspect| all | *aspect);
        if self.planes.is_empty() { union } else { Aspect::COLOR }
    }

    pub fn vk(&self) -> vk::Format {
        vk::Format::from_raw(self.value as i32)
    }
}

impl ImageShape {
    /// From a `VkImageCreateInfo`. `None` if no device could make it.
    pub fn new(info: &Value) -> Option<Self> {
        VkImageCreateInfo::of(info)?.shape()
    }

    pub fn part_count(&self) -> usize {
        self.format.aspects().len() * (self.mips * self.layers) as usize
    }

    /// Every part, in the order of [`Self::index`].
    pub fn parts(&self) -> impl Iterator<Item = Part> + use<> {
        self.parts_in(whole_range(self.format.whole()))
    }

    pub fn parts_in(&self, range: vk::ImageSubresourceRange) -> impl Iterator<Item = Part> + use<> {
        let span = |first: u32, count: u32, limit: u32| first..first.saturating_add(count).min(limit);
        let mips = span(range.base_mip_level, range.level_count, self.mips);
        // The layers of a view of a volume are its slices, which share a layout.
        let layers = if self.is_volume { 0..1 } else { span(range.base_array_layer, range.layer_count, self.layers) };
        let all_planes = range.aspect_mask.contains(Aspect::COLOR) && !self.format.planes.is_empty();
        let aspects =
            self.format.aspects().iter().filter(move |aspect| all_planes || range.aspect_mask.contains(**aspect));
        let levels = aspects.flat_map(move |&aspect| mips.clone().map(move |mip| (aspect, mip)));
        levels.flat_map(move |(aspect, mip)| layers.clone().map(move |layer| Part { aspect, mip, layer }))
    }

    pub fn index(&self, part: Part) -> Option<usize> {
        let aspect = self.format.aspects().iter().position(|aspect| *aspect == part.aspect)? as u32;
        let is_inside = part.mip < self.mips && part.layer < self.layers;
        is_inside.then(|| ((aspect * self.mips + part.mip) * self.layers + part.layer) as usize)
    }

    fn plane(&self, aspect: Aspect) -> Option<&'static crate::Plane> {
        self.format.planes.get(self.format.aspects().iter().position(|found| *found == aspect)?)
    }

    /// In texels.
    pub fn part_extent(&self, part: Part) -> [u32; 3] {
        let [across, down] = self.plane(part.aspect).map_or([1, 1], |plane| plane.divisors);
        let [width, height, depth] = self.extent.map(|side| side.checked_shr(part.mip).unwrap_or(0).max(1));
        [width.div_ceil(across), height.div_ceil(down), depth]
    }

    /// The bytes of one block of texels; or if multisampled, of one sample.
    pub fn block_bytes(&self, aspect: Aspect) -> u32 {
        match aspect {
            Aspect::COLOR if self.samples > 1 => 16,
            _ if self.samples > 1 => 4,
            Aspect::STENCIL => 1,
            Aspect::DEPTH => self.format.component(b'D').map_or(0, |depth| depth.bits.next_power_of_two() / 8),
            _ => self.plane(aspect).and_then(|plane| format(plane.format)).unwrap_or(self.format).block_bytes,
        }
    }

    /// The blocks along each side of a region.
    pub fn blocks(&self, extent: [u32; 3]) -> [u64; 3] {
        [0, 1, 2].map(|side| extent[side].div_ceil(self.format.block[side]).into())
    }

    pub fn part_bytes(&self, part: Part) -> u64 {
        let blocks: u64 = self.blocks(self.part_extent(part)).iter().product();
        blocks * u64::from(self.block_bytes(part.aspect) * self.samples)
    }
}

pub fn whole_range(aspect_mask: Aspect) -> vk::ImageSubresourceRange {
    let (level_count, layer_count) = (vk::REMAINING_MIP_LEVELS, vk::REMAINING_ARRAY_LAYERS);
    vk::ImageSubresourceRange { aspect_mask, base_mip_level: 0, level_count, base_array_layer: 0, layer_count }
}

/// From a `VkImageSubresourceRange`.
#[deprecated = "anything else reads as an empty range; use `view::VkImageSubresourceRange::vk`"]
pub fn range(value: &Value) -> vk::ImageSubresourceRange {
    VkImageSubresourceRange::of(value).map(VkImageSubresourceRange::vk).unwrap_or_default()
}

impl VkImageCreateInfo<'_> {
    /// `None` if no device could make it.
    pub fn shape(self) -> Option<ImageShape> {
        let (extent, mips, layers) = (self.extent().sides(), self.mipLevels(), self.arrayLayers());
        let (samples, is_volume) = (self.samples().as_raw(), self.imageType() == vk::ImageType::TYPE_3D);
        let is_possible = extent.iter().all(|side| (1..=MAX_SIDE).contains(side))
            && (1..=extent.into_iter().max()?.ilog2() + 1).contains(&mips)
            && (1..=MAX_LAYERS).contains(&layers)
            && (samples.is_power_of_two() && samples <= 64);
        let format = format(self.format().as_raw() as u32)?;
        is_possible.then_some(ImageShape { format, extent, mips, layers, samples, is_volume })
    }
}

impl VkExtent3D<'_> {
    pub fn sides(self) -> [u32; 3] {
        [self.width(), self.height(), self.depth()]
    }
}

impl crate::view::VkOffset3D<'_> {
    pub fn coordinates(self) -> [i32; 3] {
        [self.x(), self.y(), self.z()]
    }
}

impl VkImageSubresourceRange<'_> {
    pub fn vk(self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange {
            aspect_mask: self.aspectMask(),
            base_mip_level: self.baseMipLevel(),
            level_count: self.levelCount(),
            base_array_layer: self.baseArrayLayer(),
            layer_count: self.layerCount(),
        }
    }
}

impl VkImageSubresourceLayers<'_> {
    pub fn range(self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange {
            aspect_mask: self.aspectMask(),
            base_mip_level: self.mipLevel(),
            level_count: 1,
            base_array_layer: self.baseArrayLayer(),
            layer_count: self.layerCount(),
        }
    }
}

impl retakeImageContents<'_> {
    /// The part that it fills.
    pub fn part(self) -> Part {
        Part { aspect: self.aspect(), mip: self.mipLevel(), layer: self.arrayLayer() }
    }
}

/// How far a copy to or from an image reaches in its buffer, from its offset.
pub fn copied_bytes(shape: &ImageShape, region: crate::view::BufferImageCopy) -> Option<u64> {
    let (extent, level) = (region.imageExtent().sides(), region.imageSubresource());
    let layers = level.layerCount().min(shape.layers.saturating_sub(level.baseArrayLayer()));
    let [across, down, deep] = shape.blocks(extent).map(u128::from);
    let stated = [region.bufferRowLength().max(extent[0]), region.bufferImageHeight().max(extent[1]), 1];
    let [row, rows, _] = shape.blocks(stated).map(u128::from);
    let blocks = ((deep * u128::from(layers)).saturating_sub(1) * rows + down.saturating_sub(1)) * row + across;
    u64::try_from(blocks * u128::from(shape.block_bytes(level.aspectMask()))).ok()
}
