//! Sparse resources: how a driver cuts one into blocks, and what a bind does to them.

mod table;
#[cfg(test)]
mod tests;

pub use table::BlockTable;

use crate::images::{ImageShape, Part};
use crate::view::{
    VkBindSparseInfo, VkExtent3D, VkOffset3D, VkSparseImageMemoryRequirements, VkSparseMemoryBind, retakeImageRegion,
    retakeSparseLayout,
};
use crate::{Class, make};
use ash::vk::{self, ImageAspectFlags as Aspect};
use retake_format::{Call, Value};
use std::ops::Range;

/// How a driver lays out one sparse resource.
#[derive(Clone, Debug, PartialEq)]
pub struct SparseLayout {
    pub size: u64,
    pub block_bytes: u64,
    /// None, but for an image that may be partly resident.
    pub aspects: Vec<AspectLayout>,
}

/// A `VkSparseImageMemoryRequirements`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AspectLayout {
    pub mask: Aspect,
    /// In texels.
    pub block: [u32; 3],
    pub flags: vk::SparseImageFormatFlags,
    pub first_tail_level: u32,
    pub tail_bytes: u64,
    pub tail_offset: u64,
    pub tail_stride: u64,
}

/// Some texels of one part of an image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TexelBox {
    pub part: Part,
    pub offset: [u32; 3],
    pub extent: [u32; 3],
}

/// What a bind covers.
#[derive(Clone, Debug, PartialEq)]
pub enum Span {
    /// Bytes of a buffer, or of an image in the driver's own order.
    Opaque {
        bytes: Range<u64>,
        is_metadata: bool,
    },
    Texels(TexelBox),
}

/// Where a span's first block lies. The rest follow it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Backing {
    pub memory: u64,
    pub offset: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bind {
    pub span: Span,
    /// `None` unbinds.
    pub backing: Option<Backing>,
}

impl SparseLayout {
    pub fn aspect(&self, mask: Aspect) -> Option<&AspectLayout> {
        self.aspects.iter().find(|aspect| aspect.mask.intersects(mask))
    }

    /// How many blocks a box touches along each side. `None` if its aspect has no blocks.
    pub fn blocks_in(&self, texels: &TexelBox) -> Option<[u32; 3]> {
        let block = self.aspect(texels.part.aspect).map(|aspect| aspect.block).filter(|block| !block.contains(&0))?;
        Some([0, 1, 2].map(|side| texels.extent[side].div_ceil(block[side])))
    }

    /// The memory that a bind takes, and its bytes there.
    pub fn backed(&self, bind: &Bind) -> Option<(u64, Range<u64>)> {
        let bytes = match &bind.span {
            Span::Opaque { bytes, .. } => bytes.end - bytes.start,
            Span::Texels(texels) => {
                self.blocks_in(texels)?.map(u64::from).into_iter().fold(self.block_bytes, u64::saturating_mul)
            }
        };
        bind.backing.map(|Backing { memory, offset }| (memory, offset..offset.saturating_add(bytes)))
    }

    /// The call that says this of a resource. `is_strict` is the device's `residencyNonResidentStrict`.
    pub fn call(&self, (class, id): (Class, u64), is_strict: bool) -> Call {
        let requirements = self.aspects.iter().map(|aspect| {
            let format = make!(VkSparseImageFormatProperties {
                aspectMask: aspect.mask,
                imageGranularity: extent_value(aspect.block),
                flags: aspect.flags.as_raw()
            });
            make!(VkSparseImageMemoryRequirements {
                formatProperties: format,
                imageMipTailFirstLod: aspect.first_tail_level,
                imageMipTailSize: aspect.tail_bytes,
                imageMipTailOffset: aspect.tail_offset,
                imageMipTailStride: aspect.tail_stride
            })
        });
        let [buffer, image] = if class == Class::Image { [0, id] } else { [id, 0] };
        make!(retakeSparseLayout(
            buffer: buffer,
            image: image,
            size: self.size,
            alignment: self.block_bytes,
            residencyNonResidentStrict: is_strict,
            pRequirements: requirements.collect::<Vec<_>>()
        ))
    }
}

impl retakeSparseLayout<'_> {
    pub fn resource(self) -> (Class, u64) {
        if self.image().0 == 0 { (Class::Buffer, self.buffer().0) } else { (Class::Image, self.image().0) }
    }

    pub fn layout(self) -> SparseLayout {
        let aspect = |needs: VkSparseImageMemoryRequirements| AspectLayout {
            mask: needs.formatProperties().aspectMask(),
            block: needs.formatProperties().imageGranularity().sides(),
            flags: needs.formatProperties().flags(),
            first_tail_level: needs.imageMipTailFirstLod(),
            tail_bytes: needs.imageMipTailSize(),
            tail_offset: needs.imageMipTailOffset(),
            tail_stride: needs.imageMipTailStride(),
        };
        let aspects = self.pRequirements().map(aspect).collect();
        SparseLayout { size: self.size(), block_bytes: self.alignment(), aspects }
    }
}

impl AspectLayout {
    /// The opaque bytes of a layer's mip tail. Empty if the image has none.
    pub fn tail(&self, shape: &ImageShape, layer: u32) -> Range<u64> {
        let is_single = self.flags.contains(vk::SparseImageFormatFlags::SINGLE_MIPTAIL);
        let start =
            self.tail_offset.saturating_add(self.tail_stride.saturating_mul(if is_single { 0 } else { layer.into() }));
        let has_tail = self.first_tail_level < shape.mips || self.mask.contains(Aspect::METADATA);
        start..start.saturating_add(if has_tail { self.tail_bytes } else { 0 })
    }
}

impl TexelBox {
    pub fn whole(shape: &ImageShape, part: Part) -> Self {
        Self { part, offset: [0; 3], extent: shape.part_extent(part) }
    }

    /// A negative offset lies outside any image.
    fn at(part: Part, offset: VkOffset3D, extent: VkExtent3D) -> Self {
        Self { part, offset: offset.coordinates().map(i32::cast_unsigned), extent: extent.sides() }
    }

    /// Tightly packed.
    pub fn bytes(&self, shape: &ImageShape) -> u64 {
        shape.blocks(self.extent).iter().product::<u64>() * u64::from(shape.block_bytes(self.part.aspect))
    }

    pub fn vk(&self) -> (vk::Offset3D, vk::Extent3D) {
        let ([x, y, z], [width, height, depth]) = (self.offset.map(u32::cast_signed), self.extent);
        (vk::Offset3D { x, y, z }, vk::Extent3D { width, height, depth })
    }

    /// The call that fills it, but for the data.
    pub fn call(&self, image: u64, shape: &ImageShape) -> Call {
        make!(retakeImageRegion(
            image: image,
            aspect: self.part.aspect,
            mipLevel: self.part.mip,
            arrayLayer: self.part.layer,
            pOffset: offset_value(self.offset),
            pExtent: extent_value(self.extent),
            dataSize: self.bytes(shape)
        ))
    }
}

impl retakeImageRegion<'_> {
    pub fn texels(self) -> TexelBox {
        let part = Part { aspect: self.aspect(), mip: self.mipLevel(), layer: self.arrayLayer() };
        TexelBox::at(part, self.pOffset(), self.pExtent())
    }
}

impl VkBindSparseInfo<'_> {
    /// Each with its resource.
    pub fn binds(self) -> Vec<((Class, u64), Bind)> {
        let backing = |memory: u64, offset| (memory != 0).then_some(Backing { memory, offset });
        let opaque = |bind: VkSparseMemoryBind| {
            let bytes = bind.resourceOffset()..bind.resourceOffset().saturating_add(bind.size());
            let is_metadata = bind.flags().contains(vk::SparseMemoryBindFlags::METADATA);
            Bind { span: Span::Opaque { bytes, is_metadata }, backing: backing(bind.memory().0, bind.memoryOffset()) }
        };
        let mut all = Vec::new();
        for info in self.pBufferBinds() {
            all.extend(info.pBinds().map(|bind| ((Class::Buffer, info.buffer().0), opaque(bind))));
        }
        for info in self.pImageOpaqueBinds() {
            all.extend(info.pBinds().map(|bind| ((Class::Image, info.image().0), opaque(bind))));
        }
        for (image, bind) in self.pImageBinds().flat_map(|info| info.pBinds().map(move |bind| (info.image().0, bind))) {
            let level = bind.subresource();
            let part = Part { aspect: level.aspectMask(), mip: level.mipLevel(), layer: level.arrayLayer() };
            let span = Span::Texels(TexelBox::at(part, bind.offset(), bind.extent()));
            all.push(((Class::Image, image), Bind { span, backing: backing(bind.memory().0, bind.memoryOffset()) }));
        }
        all
    }
}

/// A `VkBindSparseInfo` that makes these binds of one resource.
pub fn bind_info((class, id): (Class, u64), binds: &[Bind]) -> Value {
    let (mut opaque, mut boxes) = (Vec::new(), Vec::new());
    for bind in binds {
        let (memory, offset) = bind.backing.map_or((0, 0), |backing| (backing.memory, backing.offset));
        match &bind.span {
            Span::Opaque { bytes, is_metadata } => opaque.push(make!(VkSparseMemoryBind {
                resourceOffset: bytes.start,
                size: bytes.end - bytes.start,
                memory: memory,
                memoryOffset: offset,
                flags: if *is_metadata { vk::SparseMemoryBindFlags::METADATA.as_raw() } else { 0 }
            })),
            Span::Texels(TexelBox { part, offset: corner, extent }) => boxes.push(make!(VkSparseImageMemoryBind {
                subresource: make!(VkImageSubresource {
                    aspectMask: part.aspect,
                    mipLevel: part.mip,
                    arrayLayer: part.layer
                }),
                offset: offset_value(*corner),
                extent: extent_value(*extent),
                memory: memory,
                memoryOffset: offset
            })),
        }
    }
    let unless_empty = |binds: Vec<Value>| Some(binds).filter(|binds| !binds.is_empty()).into_iter();
    if class == Class::Buffer {
        let buffers =
            unless_empty(opaque).map(|binds| make!(VkSparseBufferMemoryBindInfo { buffer: id, pBinds: binds }));
        return make!(VkBindSparseInfo { pBufferBinds: buffers.collect::<Vec<_>>() });
    }
    let opaque =
        unless_empty(opaque).map(|binds| make!(VkSparseImageOpaqueMemoryBindInfo { image: id, pBinds: binds }));
    let boxes = unless_empty(boxes).map(|binds| make!(VkSparseImageMemoryBindInfo { image: id, pBinds: binds }));
    make!(VkBindSparseInfo { pImageOpaqueBinds: opaque.collect::<Vec<_>>(), pImageBinds: boxes.collect::<Vec<_>>() })
}

fn offset_value([x, y, z]: [u32; 3]) -> Value {
    make!(VkOffset3D { x: x, y: y, z: z })
}

fn extent_value([width, height, depth]: [u32; 3]) -> Value {
    make!(VkExtent3D { width: width, height: height, depth: depth })
}
