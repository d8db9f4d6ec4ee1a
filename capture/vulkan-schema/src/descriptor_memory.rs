//! Descriptors that lie in a program's own memory, in descriptor buffers and heaps: how a capture says where they are,
//! and the sizes that a program has built into that memory.

use crate::view::{
    VkBufferCreateInfo, VkBufferUsageFlags2CreateInfo, VkDescriptorSetLayoutBinding, VkDescriptorSetLayoutCreateInfo,
};
use crate::{Fields, Function, Kind, View, enumerant_name, group};
use ash::vk::{self, DescriptorType as Type};
use retake_format::{Call, Value};
use std::ffi::CStr;
use std::ops::Range;

/// Far above any driver's size for one descriptor, with all of its planes.
pub const MAX_DESCRIPTOR_BYTES: usize = 1024;
/// The name of the function that [`HeapProperties::of`] takes.
pub const HEAP_SIZE_FUNCTION: &CStr = c"vkGetPhysicalDeviceDescriptorSizeEXT";

const RUN_WORDS: usize = 4;
const HEAP_USAGE: u64 = 1 << 28;
const HEAP_PROPERTIES: vk::StructureType = vk::StructureType::from_raw(1_000_135_008);

/// The types that are replayed from descriptor buffers and heaps.
pub const DESCRIPTOR_TYPES: [Type; 10] = [
    Type::SAMPLER,
    Type::SAMPLED_IMAGE,
    Type::STORAGE_IMAGE,
    Type::INPUT_ATTACHMENT,
    Type::UNIFORM_TEXEL_BUFFER,
    Type::STORAGE_TEXEL_BUFFER,
    Type::UNIFORM_BUFFER,
    Type::STORAGE_BUFFER,
    Type::COMBINED_IMAGE_SAMPLER,
    Type::ACCELERATION_STRUCTURE_KHR,
];
/// Those that any device with heaps can be asked the size of.
const HEAP_TYPES: &[Type; 8] = DESCRIPTOR_TYPES.first_chunk().unwrap();

/// Copies of one descriptor, evenly spaced.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    /// The number that its `retakeDescriptor` gives it.
    pub descriptor: u32,
    /// From the start of the contents.
    pub offset: u32,
    pub stride: u32,
    pub count: u32,
}

impl Run {
    pub fn offsets(self) -> impl Iterator<Item = u64> {
        (0..u64::from(self.count)).map(move |index| u64::from(self.offset) + index * u64::from(self.stride))
    }

    /// Those of its offsets that lie in a range.
    pub fn offsets_in(self, range: Range<u64>) -> impl Iterator<Item = u64> {
        let (offset, stride) = (u64::from(self.offset), u64::from(self.stride.max(1)));
        let first_from = |limit: u64| limit.saturating_sub(offset).div_ceil(stride).min(self.count.into());
        (first_from(range.start)..first_from(range.end)).map(move |index| offset + index * stride)
    }
}

/// What the data of a `retakeDescriptorContents` holds.
pub struct Contents<'a> {
    runs: &'a [[[u8; 4]; RUN_WORDS]],
    /// All of its bytes, with zeros in place of the descriptors. Empty if that leaves nothing but zeros.
    pub background: &'a [u8],
}

impl<'a> Contents<'a> {
    pub fn encode(runs: &[Run], background: &[u8]) -> Vec<u8> {
        let words = runs.iter().flat_map(|run| [run.descriptor, run.offset, run.stride, run.count]);
        let mut data: Vec<_> = words.flat_map(u32::to_le_bytes).collect();
        data.extend_from_slice(background);
        data
    }

    /// `None` if the data is too short for its runs.
    pub fn decode(data: &'a [u8], run_count: u32) -> Option<Self> {
        let (runs, background) = data.split_at_checked(run_count as usize * RUN_WORDS * 4)?;
        Some(Self { runs: runs.as_chunks().0.as_chunks().0, background })
    }

    pub fn runs(&self) -> impl Iterator<Item = Run> + use<'a> {
        let words = self.runs.iter().map(|run| run.map(u32::from_le_bytes));
        words.map(|[descriptor, offset, stride, count]| Run { descriptor, offset, stride, count })
    }
}

/// A buffer's usage, from whichever structure states it.
pub fn usage(info: VkBufferCreateInfo) -> u64 {
    let wide = info.chained::<VkBufferUsageFlags2CreateInfo>();
    wide.map_or(info.usage().as_raw().into(), |wide| wide.usage().as_raw())
}

/// Whether a buffer may be bound as a descriptor buffer or as a heap.
pub fn holds_descriptors(info: VkBufferCreateInfo) -> bool {
    use vk::BufferUsageFlags2KHR as Usage;
    usage(info) & (HEAP_USAGE | (Usage::SAMPLER_DESCRIPTOR_BUFFER_EXT | Usage::RESOURCE_DESCRIPTOR_BUFFER_EXT).as_raw())
        != 0
}

/// Whether a call maps a shader's binding through a device address, which its SPIR-V does not show.
pub fn maps_addresses(call: &Call) -> bool {
    let mut found = false;
    call.visit(&mut |field, value| {
        if let (Kind::Enum(group::VkDescriptorMappingSourceEXT), Value::Uint(source)) = (field.kind, value) {
            let name = enumerant_name(group::VkDescriptorMappingSourceEXT, *source);
            found |= name.contains("ADDRESS") || name.contains("INDIRECT");
        }
    });
    found
}

/// The size of a set in a descriptor buffer, and the offset of each of its create info's bindings: 0 for an empty one.
///
/// # Safety
/// The layout must be live, made with this info, and for descriptor buffers.
pub unsafe fn set_offsets(
    functions: &ash::ext::descriptor_buffer::DeviceFn,
    device: vk::Device,
    layout: vk::DescriptorSetLayout,
    info: VkDescriptorSetLayoutCreateInfo,
) -> (u64, Vec<u64>) {
    let (mut size, mut offsets) = (0, vec![0; info.pBindings().len()]);
    // SAFETY: the caller's promise.
    unsafe {
        (functions.get_descriptor_set_layout_size_ext)(device, layout, &mut size);
        for (binding, offset) in info.pBindings().zip(&mut offsets).filter(|(binding, _)| binding.descriptorCount() > 0)
        {
            (functions.get_descriptor_set_layout_binding_offset_ext)(device, layout, binding.binding(), offset);
        }
    }
    (size, offsets)
}

/// Each binding of a set that holds descriptors, with its bytes: those up to the next binding, or the end of the set.
pub fn binding_ranges<'a>(
    info: VkDescriptorSetLayoutCreateInfo<'a>,
    offsets: impl IntoIterator<Item = u64>,
    size: u64,
) -> Vec<(VkDescriptorSetLayoutBinding<'a>, Range<u64>)> {
    let mut all: Vec<_> = info.pBindings().zip(offsets).filter(|(binding, _)| binding.descriptorCount() > 0).collect();
    all.sort_by_key(|(_, offset)| *offset);
    let ends = all.iter().skip(1).map(|(_, offset)| *offset).chain([size]);
    let ranges = all.iter().zip(ends).map(|(&(binding, start), end)| (binding, start..end));
    ranges.filter(|(binding, _)| binding.descriptorType() != Type::INLINE_UNIFORM_BLOCK).collect()
}

/// The properties of a device with `VK_EXT_descriptor_buffer`.
///
/// # Safety
/// The physical device must be the instance's, and have the extension.
pub unsafe fn buffer_properties(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
) -> vk::PhysicalDeviceDescriptorBufferPropertiesEXT<'static> {
    let mut own = vk::PhysicalDeviceDescriptorBufferPropertiesEXT::default();
    // SAFETY: the caller's promise.
    unsafe {
        instance.get_physical_device_properties2(
            physical,
            &mut vk::PhysicalDeviceProperties2::default().push_next(&mut own),
        )
    };
    own
}

/// What a program that uses descriptor buffers has laid its memory out by.
pub fn buffer_limits(own: &vk::PhysicalDeviceDescriptorBufferPropertiesEXT) -> Vec<(String, u64)> {
    let limits = [
        ("descriptorBufferOffsetAlignment", own.descriptor_buffer_offset_alignment as usize),
        ("combinedImageSamplerDescriptorSingleArray", own.combined_image_sampler_descriptor_single_array as usize),
        ("samplerDescriptorSize", own.sampler_descriptor_size),
        ("combinedImageSamplerDescriptorSize", own.combined_image_sampler_descriptor_size),
        ("sampledImageDescriptorSize", own.sampled_image_descriptor_size),
        ("storageImageDescriptorSize", own.storage_image_descriptor_size),
        ("inputAttachmentDescriptorSize", own.input_attachment_descriptor_size),
        ("uniformTexelBufferDescriptorSize", own.uniform_texel_buffer_descriptor_size),
        ("robustUniformTexelBufferDescriptorSize", own.robust_uniform_texel_buffer_descriptor_size),
        ("storageTexelBufferDescriptorSize", own.storage_texel_buffer_descriptor_size),
        ("robustStorageTexelBufferDescriptorSize", own.robust_storage_texel_buffer_descriptor_size),
        ("uniformBufferDescriptorSize", own.uniform_buffer_descriptor_size),
        ("robustUniformBufferDescriptorSize", own.robust_uniform_buffer_descriptor_size),
        ("storageBufferDescriptorSize", own.storage_buffer_descriptor_size),
        ("robustStorageBufferDescriptorSize", own.robust_storage_buffer_descriptor_size),
    ];
    limits.map(|(name, value)| (name.to_owned(), value as u64)).into()
}

/// `VkPhysicalDeviceDescriptorHeapPropertiesEXT`, which is newer than `ash`.
#[repr(C)]
#[derive(Default)]
struct RawHeapProperties {
    header: vk::BaseOutStructure<'static>,
    /// Here and below, samplers come first.
    heap_alignments: [u64; 2],
    max_heap_sizes: [u64; 2],
    /// Of a sampler heap, of one with embedded samplers, and of a resource heap.
    reserved_ranges: [u64; 3],
    /// Of samplers, images and buffers.
    descriptor_sizes: [u64; 3],
    descriptor_alignments: [u64; 3],
    max_push_data_size: u64,
    rest: [u64; 3],
}

/// The properties of a device with `VK_EXT_descriptor_heap`.
pub struct HeapProperties {
    /// Of samplers, images and buffers.
    pub descriptor_alignments: [u64; 3],
    pub max_push_data_size: u64,
    /// What a program that uses heaps has laid its memory out by.
    pub limits: Vec<(String, u64)>,
    sizes: [u64; HEAP_TYPES.len()],
    buffer_size: u64,
}

impl HeapProperties {
    /// A loader that is older than the extension may not find the function. Types then have the size of their class.
    ///
    /// # Safety
    /// The physical device must be the instance's and have the extension, and `size_of` be [`HEAP_SIZE_FUNCTION`].
    pub unsafe fn of(instance: &ash::Instance, physical: vk::PhysicalDevice, size_of: Option<Function>) -> Self {
        type SizeOf = unsafe extern "system" fn(vk::PhysicalDevice, Type) -> u64;
        let mut own = RawHeapProperties::default();
        own.header.s_type = HEAP_PROPERTIES;
        let mut all = vk::PhysicalDeviceProperties2 { p_next: (&raw mut own).cast(), ..Default::default() };
        // SAFETY: the caller's promise, and the structure has the C layout of its type.
        unsafe { instance.get_physical_device_properties2(physical, &mut all) };
        let [sampler_size, image_size, buffer_size] = own.descriptor_sizes;
        let sizes = HEAP_TYPES.map(|kind| match (size_of, kind) {
            // SAFETY: the caller's promise.
            (Some(size_of), _) => unsafe { std::mem::transmute::<Function, SizeOf>(size_of)(physical, kind) },
            (None, Type::SAMPLER) => sampler_size,
            (None, Type::UNIFORM_BUFFER | Type::STORAGE_BUFFER) => buffer_size,
            (None, _) => image_size,
        });
        let named = [
            ("samplerHeapAlignment resourceHeapAlignment", &own.heap_alignments[..]),
            ("minSamplerHeapReservedRange minSamplerHeapReservedRangeWithEmbedded", &own.reserved_ranges[..2]),
            ("minResourceHeapReservedRange", &own.reserved_ranges[2..]),
            ("samplerDescriptorSize imageDescriptorSize bufferDescriptorSize", &own.descriptor_sizes),
            (
                "samplerDescriptorAlignment imageDescriptorAlignment bufferDescriptorAlignment",
                &own.descriptor_alignments,
            ),
        ];
        let limits = named.into_iter().flat_map(|(names, values)| names.split(' ').zip(values));
        Self {
            limits: limits.map(|(name, value)| (format!("descriptorHeap.{name}"), *value)).collect(),
            descriptor_alignments: own.descriptor_alignments,
            max_push_data_size: own.max_push_data_size,
            sizes,
            buffer_size,
        }
    }

    /// How many bytes the driver writes for one plane of a descriptor.
    pub fn size_of(&self, kind: Type) -> u64 {
        HEAP_TYPES.iter().position(|known| *known == kind).map_or(self.buffer_size, |position| self.sizes[position])
    }
}

/// Whether memory that was laid out for one value of a limit suits a device with another.
pub fn suits(name: &str, captured: u64, here: u64) -> bool {
    match name {
        _ if name.ends_with("Alignment") => captured.is_multiple_of(here.max(1)),
        _ if name.contains("ReservedRange") => here <= captured,
        _ => here == captured,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contents_come_back_and_short_data_is_refused() {
        let run = Run { descriptor: 7, offset: 8, stride: 64, count: 4 };
        let data = Contents::encode(&[run], &[1, 2]);
        let contents = Contents::decode(&data, 1).unwrap();
        assert_eq!((Vec::from_iter(contents.runs()), contents.background), (vec![run], &[1, 2][..]));
        assert!(Contents::decode(&data, 2).is_none());
        assert_eq!(Vec::from_iter(run.offsets_in(9..137)), [72, 136]);
    }

    #[test]
    fn sizes_must_be_equal_and_alignments_no_stricter() {
        assert!(suits("samplerDescriptorSize", 32, 32) && !suits("samplerDescriptorSize", 32, 16));
        assert!(suits("imageDescriptorAlignment", 32, 16) && !suits("imageDescriptorAlignment", 16, 32));
        assert!(suits("minResourceHeapReservedRange", 64, 0) && !suits("minResourceHeapReservedRange", 0, 64));
    }
}
