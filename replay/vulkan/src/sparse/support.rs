//! Whether this device can stand in for the captured one. A program chooses its binds by the driver's layout.

use super::binds_in;
use crate::checked_script::CheckedScript;
use crate::device::Device;
use crate::objects::Objects;
use ash::vk::{self, BufferCreateFlags as BufferFlags, ImageAspectFlags as Aspect, ImageCreateFlags as ImageFlags};
use retake_format::{Call, Note, NoteKind};
use retake_replay::Error;
use retake_vulkan_schema::handle::{VkBuffer, VkImage};
use retake_vulkan_schema::images::{ImageShape, Part};
use retake_vulkan_schema::sparse::{AspectLayout, Span, SparseLayout};
use retake_vulkan_schema::{Class, Fields, Script, field, field_mut};
use retake_vulkan_transfer::sparse_layout;
use std::collections::{BTreeMap, BTreeSet};

/// A level with more than this is not read back whole, since little of it may have memory.
const MAX_READ_TEXELS: u64 = 4096 * 4096;
/// The three sparse flags have the same bits for buffers and images.
const SPARSE_FLAGS: u32 = BufferFlags::SPARSE_BINDING.as_raw()
    | BufferFlags::SPARSE_RESIDENCY.as_raw()
    | BufferFlags::SPARSE_ALIASED.as_raw();

fn flags_of(script: &Script, (class, id): (Class, u64)) -> ImageFlags {
    let flags = match class {
        Class::Image => VkImage(id).info(script).map(|info| info.flags().as_raw()),
        _ => VkBuffer(id).info(script).map(|info| info.flags().as_raw()),
    };
    ImageFlags::from_raw(flags.unwrap_or(0) & SPARSE_FLAGS)
}

/// Gives an adapted call back its sparse flags, if it makes a resource whose bindings the capture has.
pub fn keep_flags(source: &CheckedScript, call: &mut Call) {
    match call.created().filter(|resource| source.sparse.of.contains_key(resource)) {
        Some(image @ (Class::Image, _)) => {
            field_mut!(call, VkImageCreateInfo.flags).insert(flags_of(source.script, image))
        }
        Some(buffer) => field_mut!(call, VkBufferCreateInfo.flags).insert(flags_of(source.script, buffer)),
        None => {}
    }
}

pub fn check_features(device: &Device, source: &CheckedScript) -> Result<(), Error> {
    let mut lacking = BTreeSet::new();
    for &resource in source.sparse.of.keys() {
        let flags = flags_of(source.script, resource);
        let residency = match VkImage(resource.1).shape(source.script).filter(|_| resource.0 == Class::Image) {
            None => field::sparseResidencyBuffer,
            Some(ImageShape { is_volume: true, .. }) => field::sparseResidencyImage3D,
            Some(ImageShape { samples: 1, .. }) => field::sparseResidencyImage2D,
            Some(ImageShape { samples: 2, .. }) => field::sparseResidency2Samples,
            Some(ImageShape { samples: 4, .. }) => field::sparseResidency4Samples,
            Some(ImageShape { samples: 8, .. }) => field::sparseResidency8Samples,
            Some(_) => field::sparseResidency16Samples,
        };
        let needs = [
            (ImageFlags::SPARSE_BINDING, field::sparseBinding),
            (ImageFlags::SPARSE_RESIDENCY, residency),
            (ImageFlags::SPARSE_ALIASED, field::sparseResidencyAliased),
        ];
        lacking.extend(
            needs.iter().filter(|(flag, name)| flags.contains(*flag) && !device.offers.has(name)).map(|need| need.1),
        );
    }
    if lacking.is_empty() {
        Ok(())
    } else {
        Err(device.lacks(format!("{}, for sparse resources", Vec::from_iter(lacking).join(", "))))
    }
}

/// Returns the types of memory that each sparse resource takes here.
pub(super) fn compare_layouts(objects: &mut Objects) -> Result<BTreeMap<(Class, u64), u32>, Error> {
    let (source, device) = (objects.source, objects.device);
    let opaque = binds_in(&source.script.calls).filter(|(_, bind)| matches!(bind.span, Span::Opaque { .. }));
    let (opaque, mut types): (BTreeSet<_>, BTreeMap<_, _>) =
        (opaque.map(|(resource, _)| resource).collect(), BTreeMap::new());
    for (&resource @ (class, id), captured) in &source.sparse.of {
        // SAFETY: it is live, and was made sparse.
        let (here, bits) =
            unsafe { sparse_layout(&device.api, class, vk::Handle::as_raw(objects.vk::<vk::Image>(class, id)?)) };
        if let Some(lacking) = difference(class, captured, &here, opaque.contains(&resource)) {
            return Err(device.lacks(format!("{lacking}, for the sparse Vk{class:?} {id}")));
        }
        types.insert(resource, bits);
    }
    if source.sparse.is_strict && device.properties.sparse_properties.residency_non_resident_strict != vk::TRUE {
        let detail = "this device lacks residencyNonResidentStrict, so blocks with no memory need not read as zeros";
        objects.notes.insert(Note::new(NoteKind::Approximate, "sparse resources", detail));
    }
    Ok(types)
}

/// What the captured layout has and this one lacks.
fn difference(class: Class, captured: &SparseLayout, here: &SparseLayout, has_opaque_binds: bool) -> Option<String> {
    let has_finer_blocks = class == Class::Buffer && captured.block_bytes.is_multiple_of(here.block_bytes);
    if captured.block_bytes != here.block_bytes && !has_finer_blocks {
        return Some(format!("blocks of {} bytes (it has {})", captured.block_bytes, here.block_bytes));
    }
    let shape = |aspect: &AspectLayout| aspect.block.map(|side| side.to_string()).join("×");
    for aspect in captured.aspects.iter().filter(|aspect| aspect.mask != Aspect::METADATA) {
        match here.aspects.iter().find(|own| own.mask == aspect.mask) {
            None => return Some(format!("blocks of the aspect {:?}", aspect.mask)),
            Some(own) if own.block != aspect.block => {
                return Some(format!("blocks of {} texels (it has {})", shape(aspect), shape(own)));
            }
            Some(own) if own.first_tail_level != aspect.first_tail_level => {
                return Some(format!(
                    "a mip tail from level {} (it has {})",
                    aspect.first_tail_level, own.first_tail_level
                ));
            }
            Some(_) => {}
        }
    }
    let needs_metadata = here.aspect(Aspect::METADATA).is_some();
    if class == Class::Image && (has_opaque_binds || needs_metadata) && captured != here {
        Some("the captured driver's opaque layout of mip tails and metadata".to_owned())
    } else if has_opaque_binds && here.size < captured.size {
        Some(format!("a size of {} bytes (it has {})", captured.size, here.size))
    } else {
        None
    }
}

/// Refuses to read back a part of a sparse image that is too large to hold.
pub fn check_readable(source: &CheckedScript, id: u64, shape: &ImageShape, part: Part) -> Result<(), Error> {
    let extent @ [width, height, _] = shape.part_extent(part);
    if source.sparse.of.contains_key(&(Class::Image, id))
        && extent.map(u64::from).iter().product::<u64>() > MAX_READ_TEXELS
    {
        let level = part.mip;
        return Err(Error::Request(format!(
            "level {level} of this sparse image is too large to show, at {width}×{height} texels"
        )));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn image(block: [u32; 3], first_tail_level: u32, tail_offset: u64) -> SparseLayout {
        let (mask, flags) = (Aspect::COLOR, Default::default());
        let aspect =
            AspectLayout { mask, block, flags, first_tail_level, tail_bytes: 1 << 16, tail_offset, tail_stride: 0 };
        SparseLayout { size: 1 << 20, block_bytes: 1 << 16, aspects: vec![aspect] }
    }

    #[test]
    fn another_driver_is_refused_for_what_the_binds_depend_on() {
        let lacks =
            |here, has_opaque_binds| difference(Class::Image, &image([128, 128, 1], 2, 0), &here, has_opaque_binds);
        assert_eq!(lacks(image([256, 64, 1], 2, 0), false).unwrap(), "blocks of 128×128×1 texels (it has 256×64×1)");
        assert_eq!(lacks(image([128, 128, 1], 3, 0), false).unwrap(), "a mip tail from level 2 (it has 3)");
        assert_eq!(lacks(image([128, 128, 1], 2, 1 << 16), false), None);
        assert!(lacks(image([128, 128, 1], 2, 1 << 16), true).unwrap().contains("opaque layout"));
    }

    #[test]
    fn a_buffer_may_have_finer_blocks_but_not_coarser_ones() {
        let buffer = |block_bytes| SparseLayout { size: 1 << 20, block_bytes, aspects: Vec::new() };
        let lacks = |block_bytes| difference(Class::Buffer, &buffer(1 << 16), &buffer(block_bytes), true);
        assert_eq!([lacks(1 << 12), lacks(1 << 17)], [None, Some("blocks of 65536 bytes (it has 131072)".to_owned())]);
    }
}
