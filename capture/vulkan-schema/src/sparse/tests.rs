//! Mip tails and edges are tested here, since lavapipe's sparse images have no tail.

use super::*;
use crate::{View, format};

const BLOCK: u64 = 1 << 16;
const TAIL: u64 = 20 * BLOCK;

/// Two layers of 300×256 texels, in blocks of 128×128. Level 2 and those after it lie in each layer's tail.
fn image() -> BlockTable {
    let aspect = AspectLayout {
        mask: Aspect::COLOR,
        block: [128, 128, 1],
        flags: Default::default(),
        first_tail_level: 2,
        tail_bytes: BLOCK,
        tail_offset: TAIL,
        tail_stride: 2 * BLOCK,
    };
    let format = format(vk::Format::R8G8B8A8_UNORM.as_raw() as u32).unwrap();
    let shape = ImageShape { format, extent: [300, 256, 1], mips: 4, layers: 2, samples: 1, is_volume: false };
    BlockTable::new(SparseLayout { size: 24 * BLOCK, block_bytes: BLOCK, aspects: vec![aspect] }, Some(shape))
}

fn level(mip: u32, layer: u32, [x, y]: [u32; 2], [width, height]: [u32; 2]) -> TexelBox {
    TexelBox { part: Part { aspect: Aspect::COLOR, mip, layer }, offset: [x, y, 0], extent: [width, height, 1] }
}

fn in_block(block: Option<u64>) -> Option<Backing> {
    block.map(|block| Backing { memory: 7, offset: block * BLOCK })
}

fn texels(corner: [u32; 2], size: [u32; 2], block: Option<u64>) -> Bind {
    Bind { span: Span::Texels(level(0, 0, corner, size)), backing: in_block(block) }
}

fn opaque(bytes: Range<u64>, block: Option<u64>) -> Bind {
    Bind { span: Span::Opaque { bytes, is_metadata: false }, backing: in_block(block) }
}

#[test]
fn a_later_bind_cuts_an_earlier_one_and_can_be_undone() {
    let mut table = image();
    table.apply(&texels([0, 0], [300, 256], Some(0)));
    let before = table.clone();
    table.apply(&texels([128, 128], [128, 128], None));
    let rest = [
        texels([0, 0], [300, 128], Some(0)),
        texels([0, 128], [128, 128], Some(3)),
        texels([256, 128], [44, 128], Some(5)),
    ];
    assert_eq!(table.binds(), rest);
    assert_eq!(before.binds_from(&table), [texels([128, 128], [128, 128], Some(4))]);
    assert_eq!(table.binds_from(&before), [texels([128, 128], [128, 128], None)]);
}

#[test]
fn only_bound_blocks_and_bound_tails_are_resident() {
    let mut table = image();
    table.apply(&texels([0, 128], [300, 128], Some(0)));
    table.apply(&opaque(TAIL + 2 * BLOCK..TAIL + 3 * BLOCK, Some(9)));
    let row = [level(0, 0, [0, 128], [256, 128]), level(0, 0, [256, 128], [44, 128])];
    let tail = [level(2, 1, [0, 0], [75, 64]), level(3, 1, [0, 0], [37, 32])];
    assert_eq!(table.resident_texels(2 * BLOCK), Some([row, tail].concat()));
    assert!(!table.is_uncertain);
}

#[test]
fn opaque_binds_outside_the_tails_hide_which_texels_are_resident() {
    let mut table = image();
    table.apply(&texels([0, 0], [128, 128], Some(0)));
    table.apply(&opaque(0..BLOCK, Some(1)));
    assert_eq!((table.resident_texels(BLOCK), table.is_uncertain), (None, true));
    table.apply(&opaque(0..24 * BLOCK, None));
    assert_eq!((table.resident_texels(BLOCK), table.is_uncertain), (Some(Vec::new()), false));
}

#[test]
fn a_huge_buffer_costs_only_what_is_bound() {
    let mut table = BlockTable::new(SparseLayout { size: 1 << 60, block_bytes: BLOCK, aspects: Vec::new() }, None);
    table.apply(&opaque(1 << 50..(1 << 50) + 2 * BLOCK, Some(3)));
    table.apply(&opaque(0..(1 << 50) + BLOCK, None));
    assert_eq!(table.binds(), [opaque((1 << 50) + BLOCK..(1 << 50) + 2 * BLOCK, Some(4))]);
}

#[test]
fn layouts_and_binds_are_read_as_they_were_stored() {
    let (layout, resource) = (image().layout, (Class::Image, 3));
    let call = layout.call(resource, true);
    assert_eq!(
        retakeSparseLayout::of(&call).map(|stored| (stored.resource(), stored.layout())),
        Some((resource, layout))
    );
    let binds = [opaque(TAIL..TAIL + BLOCK, Some(1)), texels([128, 0], [128, 128], None)];
    assert_eq!(VkBindSparseInfo::of(&bind_info(resource, &binds)).unwrap().binds(), binds.map(|bind| (resource, bind)));
}
