//! Which memory lies behind each block of a sparse resource. Its cost goes by the blocks that are bound.

use super::{Backing, Bind, Span, SparseLayout, TexelBox};
use crate::images::{ImageShape, Part};
use ash::vk::ImageAspectFlags as Aspect;
use std::collections::BTreeMap;
use std::ops::Range;

/// In the order in which the blocks of one bind follow each other in memory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Block {
    Opaque { is_metadata: bool, index: u64 },
    Texels { aspect: u32, mip: u32, layer: u32, z: u32, y: u32, x: u32 },
}

impl Block {
    fn of(part: Part, [x, y, z]: [u32; 3]) -> Self {
        Self::Texels { aspect: part.aspect.as_raw(), mip: part.mip, layer: part.layer, z, y, x }
    }

    /// The next one along its row.
    fn next(mut self) -> Self {
        match &mut self {
            Self::Opaque { index, .. } => *index += 1,
            Self::Texels { x, .. } => *x += 1,
        }
        self
    }
}

#[derive(Clone)]
pub struct BlockTable {
    pub layout: SparseLayout,
    /// `None` for a buffer.
    pub shape: Option<ImageShape>,
    blocks: BTreeMap<Block, Backing>,
    /// Binds by texels and opaque binds outside the mip tails have met, and only the driver knows where they overlap.
    pub is_uncertain: bool,
    has_opaque_body: bool,
}

impl BlockTable {
    /// With nothing bound.
    pub fn new(layout: SparseLayout, shape: Option<ImageShape>) -> Self {
        Self { layout, shape, blocks: BTreeMap::new(), is_uncertain: false, has_opaque_body: false }
    }

    pub fn apply(&mut self, bind: &Bind) {
        let block_bytes = self.layout.block_bytes;
        let nth = |start: Backing, count: u64| Backing { offset: start.offset + count * block_bytes, ..start };
        match &bind.span {
            Span::Opaque { bytes, .. } if bytes.is_empty() => {}
            &Span::Opaque { ref bytes, is_metadata } => {
                if !is_metadata && !self.layout.aspects.is_empty() && !self.is_in_tail(bytes) {
                    self.bind_body(bytes, bind.backing.is_some());
                }
                let indices = bytes.start / block_bytes..bytes.end.div_ceil(block_bytes);
                let block = |index| Block::Opaque { is_metadata, index };
                match bind.backing {
                    Some(start) => {
                        self.blocks.extend((0..).zip(indices).map(|(count, at)| (block(at), nth(start, count))))
                    }
                    None => {
                        self.blocks.extract_if(block(indices.start)..block(indices.end), |_, _| true).for_each(drop)
                    }
                }
            }
            Span::Texels(texels) => {
                let Some((aspect, counts)) = self.layout.aspect(texels.part.aspect).zip(self.layout.blocks_in(texels))
                else {
                    return;
                };
                let first = [0, 1, 2].map(|side| texels.offset[side] / aspect.block[side]);
                let rows = (0..counts[2]).flat_map(|z| (0..counts[1]).map(move |y| (first[1] + y, first[2] + z)));
                for (row, (y, z)) in (0..).zip(rows) {
                    let block = |x| Block::of(texels.part, [first[0] + x, y, z]);
                    let count = |x: u32| row * u64::from(counts[0]) + u64::from(x);
                    match bind.backing {
                        Some(start) => self.blocks.extend((0..counts[0]).map(|x| (block(x), nth(start, count(x))))),
                        None => self.blocks.extract_if(block(0)..block(counts[0]), |_, _| true).for_each(drop),
                    }
                }
                self.is_uncertain |= self.has_opaque_body;
            }
        }
    }

    /// An opaque bind reaches beyond the mip tails.
    fn bind_body(&mut self, bytes: &Range<u64>, is_bound: bool) {
        if bytes.start == 0 && bytes.end >= self.layout.size {
            self.blocks.retain(|block, _| matches!(block, Block::Opaque { .. }));
            (self.is_uncertain, self.has_opaque_body) = (false, is_bound);
        } else {
            self.is_uncertain |= matches!(self.blocks.last_key_value(), Some((Block::Texels { .. }, _)));
            self.has_opaque_body |= is_bound;
        }
    }

    fn is_in_tail(&self, bytes: &Range<u64>) -> bool {
        let Some(shape) = &self.shape else { return false };
        self.layout.aspects.iter().any(|aspect| {
            let layer = bytes.start.saturating_sub(aspect.tail_offset).checked_div(aspect.tail_stride).unwrap_or(0);
            // Tails that lie end to end may be bound at once.
            let last = if aspect.tail_stride == aspect.tail_bytes { u64::MAX } else { layer };
            let [first, last] =
                [layer, last].map(|layer| aspect.tail(shape, layer.min((shape.layers - 1).into()) as u32));
            first.start <= bytes.start && bytes.end <= last.end
        })
    }

    /// Whether opaque binds cover all of the resource.
    pub fn is_full(&self) -> bool {
        let opaque = self.blocks.keys().filter(|block| matches!(block, Block::Opaque { is_metadata: false, .. }));
        opaque.count() as u64 >= self.layout.size.div_ceil(self.layout.block_bytes)
    }

    /// Unbinds the blocks whose memory is not kept.
    pub fn retain(&mut self, keeps: impl Fn(u64) -> bool) {
        self.blocks.retain(|_, backing| keeps(backing.memory));
    }

    /// The fewest binds that give these bindings, each within a row of blocks.
    pub fn binds(&self) -> Vec<Bind> {
        self.joined(self.blocks.iter().map(|(block, backing)| (*block, Some(*backing))), u64::MAX)
    }

    /// The binds that lead here from `other`, a table of the same resource. The opaque ones come first.
    pub fn binds_from(&self, other: &Self) -> Vec<Bind> {
        let gone = other.blocks.keys().filter(|block| !self.blocks.contains_key(block)).map(|block| (*block, None));
        let changed = self.blocks.iter().filter(|(block, backing)| other.blocks.get(block) != Some(backing));
        let all: BTreeMap<_, _> = gone.chain(changed.map(|(block, backing)| (*block, Some(*backing)))).collect();
        self.joined(all.into_iter(), u64::MAX)
    }

    /// The texels that have memory, in boxes of at most `most_bytes` outside the mip tails. `None` if the blocks do not
    /// tell, and any texel may have.
    pub fn resident_texels(&self, most_bytes: u64) -> Option<Vec<TexelBox>> {
        let shape = self.shape.as_ref().filter(|_| !self.layout.aspects.is_empty() && !self.has_opaque_body)?;
        let blocks = self.blocks.keys().filter(|block| matches!(block, Block::Texels { .. }));
        let rows = self.joined(blocks.map(|block| (*block, None)), most_bytes);
        let mut boxes = Vec::new();
        for row in rows {
            let Span::Texels(texels) = row.span else { continue };
            // One block may hold both depth and stencil.
            let mask = self.layout.aspect(texels.part.aspect)?.mask;
            let aspects = shape.format.aspects().iter().filter(|aspect| mask.contains(**aspect));
            boxes.extend(aspects.map(|&aspect| TexelBox { part: Part { aspect, ..texels.part }, ..texels }));
        }
        let is_in_bound_tail = |part: &Part| {
            let aspect = self.layout.aspect(part.aspect).filter(|aspect| part.mip >= aspect.first_tail_level);
            let block = |offset: u64| Block::Opaque { is_metadata: false, index: offset / self.layout.block_bytes };
            let tail = aspect.map(|aspect| aspect.tail(shape, part.layer));
            tail.is_some_and(|tail| self.blocks.range(block(tail.start)..block(tail.end)).next().is_some())
        };
        boxes.extend(shape.parts().filter(is_in_bound_tail).map(|part| TexelBox::whole(shape, part)));
        Some(boxes)
    }

    /// Joins neighbours in a row whose memory follows on, into runs of up to `most_bytes`.
    fn joined(&self, blocks: impl Iterator<Item = (Block, Option<Backing>)>, most_bytes: u64) -> Vec<Bind> {
        let (block_bytes, mut runs) = (self.layout.block_bytes, Vec::<(Block, Option<Backing>, u64)>::new());
        let mut expected = None;
        for (block, backing) in blocks {
            match runs.last_mut() {
                Some((.., count)) if expected == Some((block, backing)) && *count < most_bytes / block_bytes => {
                    *count += 1
                }
                _ => runs.push((block, backing, 1)),
            }
            expected = Some((block.next(), backing.map(|at| Backing { offset: at.offset + block_bytes, ..at })));
        }
        runs.into_iter()
            .filter_map(|(first, backing, count)| Some(Bind { span: self.span(first, count)?, backing }))
            .collect()
    }

    fn span(&self, first: Block, count: u64) -> Option<Span> {
        match first {
            Block::Opaque { is_metadata, index } => {
                let limit = if is_metadata { u64::MAX } else { self.layout.size };
                let [start, end] =
                    [index, index + count].map(|at| at.saturating_mul(self.layout.block_bytes).min(limit));
                Some(Span::Opaque { bytes: start..end, is_metadata })
            }
            Block::Texels { aspect, mip, layer, z, y, x } => {
                let part = Part { aspect: Aspect::from_raw(aspect), mip, layer };
                let (block, full) = (self.layout.aspect(part.aspect)?.block, self.shape?.part_extent(part));
                let offset = [x * block[0], y * block[1], z * block[2]];
                let wanted = [block[0] * count as u32, block[1], block[2]];
                let extent = [0, 1, 2].map(|side| wanted[side].min(full[side].saturating_sub(offset[side])));
                (!extent.contains(&0)).then_some(Span::Texels(TexelBox { part, offset, extent }))
            }
        }
    }
}
