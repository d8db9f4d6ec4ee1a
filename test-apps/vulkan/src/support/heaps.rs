//! `VK_EXT_descriptor_heap`, which is newer than `ash`.

use super::*;
use std::ffi::{CStr, c_void};
use std::ptr::{from_ref, null};
use vk::DescriptorType as Type;

pub const NAME: &CStr = c"VK_EXT_descriptor_heap";
pub const FEATURES: i32 = FIRST_TYPE + 9;
const FIRST_TYPE: i32 = 1_000_135_000;

/// A structure with a header, whose type is given by its place in the extension.
#[repr(C)]
struct Tagged<T>(i32, *const c_void, T);

fn tagged<T>(place: i32, members: T) -> Tagged<T> {
    Tagged(FIRST_TYPE + place, null(), members)
}

#[repr(C)]
struct Pair<A, B>(A, B);

/// In each array, samplers come first.
#[repr(C)]
#[derive(Default)]
pub struct Properties {
    heap_alignments: [u64; 2],
    max_heap_sizes: [u64; 2],
    /// Of a sampler heap, of one with embedded samplers, and of a resource heap.
    reserved: [u64; 3],
    /// Of samplers, images and buffers.
    pub sizes: [u64; 3],
    rest: [u64; 7],
}

/// A `VkDescriptorSetAndBindingMappingEXT` for one binding.
#[repr(C)]
pub struct Mapping(Tagged<[u32; 6]>, [u64; 7]);

impl Mapping {
    /// `words` are those of the source's structure.
    fn new([set, binding]: [u32; 2], source: u32, words: &[u32]) -> Self {
        let mut data = [0; 7];
        bytemuck::cast_slice_mut(&mut data)[..words.len()].copy_from_slice(words);
        Self(tagged(5, [set, binding, 1, 0x7fff_ffff, source, 0]), data)
    }

    /// `array_stride` is for an array, and `sampler_offset` for a combined image and sampler.
    pub fn constant(place: [u32; 2], offset: u64, array_stride: u64, sampler_offset: u64) -> Self {
        Self::new(place, 0, &[offset as u32, array_stride as u32, 0, 0, sampler_offset as u32])
    }

    pub fn embedded(place: [u32; 2], sampler: &vk::SamplerCreateInfo) -> Self {
        let mut mapping = Self::constant(place, 0, 0, 0);
        mapping.1[1] = from_ref(sampler) as u64;
        mapping
    }

    /// To the slot whose index is pushed at `push_offset`.
    pub fn pushed_index(place: [u32; 2], push_offset: u32, slot_bytes: u64, sampler_offset: u64) -> Self {
        Self::new(place, 1, &[0, push_offset, slot_bytes as u32, 0, 0, 0, 0, sampler_offset as u32])
    }

    pub fn pushed_address(place: [u32; 2], push_offset: u32) -> Self {
        Self::new(place, 6, &[push_offset])
    }
}

/// A mapped buffer, with the driver's range after the program's.
#[derive(Clone, Copy)]
pub struct Heap {
    located: Located,
    /// Where the heap starts in its buffer.
    start: u64,
    size: u64,
    reserved: u64,
    binder: &'static CStr,
}

impl Heap {
    pub unsafe fn put(self, offset: u64, bytes: &[u8]) {
        self.located.put(self.start + offset, bytes);
    }
}

pub struct Heaps {
    gpu: &'static Gpu,
    pub properties: Properties,
}

impl Heaps {
    pub unsafe fn new(gpu: &'static Gpu) -> Self {
        let mut own = tagged(8, Properties::default());
        let mut all = vk::PhysicalDeviceProperties2 { p_next: (&raw mut own).cast(), ..Default::default() };
        gpu.instance.get_physical_device_properties2(gpu.physical, &mut all);
        Self { gpu, properties: own.2 }
    }

    /// Every command of the extension takes up to four integers or pointers, so one type serves them all.
    unsafe fn call(&self, name: &CStr, [a, b, c, d]: [u64; 4]) -> i32 {
        let function = self.gpu.instance.get_device_proc_addr(self.gpu.handle(), name.as_ptr()).unwrap();
        std::mem::transmute::<unsafe extern "system" fn(), unsafe extern "system" fn(u64, u64, u64, u64) -> i32>(
            function,
        )(a, b, c, d)
    }

    unsafe fn write<T>(&self, name: &CStr, info: &T, size: u64) -> Vec<u8> {
        let mut bytes = vec![0x5a; size as usize];
        let target = Pair(bytes.as_mut_ptr(), bytes.len());
        let args = [vk::Handle::as_raw(self.gpu.handle()), 1, from_ref(info) as u64, from_ref(&target) as u64];
        assert_eq!(self.call(name, args), 0);
        bytes
    }

    unsafe fn resource<T>(&self, kind: Type, data: &T, size: u64) -> Vec<u8> {
        self.write(c"vkWriteResourceDescriptorsEXT", &tagged(2, Pair(kind, from_ref(data))), size)
    }

    pub unsafe fn image(&self, texture: Image) -> Vec<u8> {
        let view = vk::ImageViewCreateInfo::default().view_type(vk::ImageViewType::TYPE_2D).image(texture.handle);
        let view = view.format(texture.format).subresource_range(first_part(texture.format));
        let info = tagged(1, Pair(from_ref(&view), Layout::SHADER_READ_ONLY_OPTIMAL));
        self.resource(Type::SAMPLED_IMAGE, &info, self.properties.sizes[1])
    }

    pub unsafe fn uniform(&self, address: u64, size: u64) -> Vec<u8> {
        self.resource(Type::UNIFORM_BUFFER, &[address, size], self.properties.sizes[2])
    }

    pub unsafe fn sampler(&self, info: &vk::SamplerCreateInfo) -> Vec<u8> {
        self.write(c"vkWriteSamplerDescriptorsEXT", info, self.properties.sizes[0])
    }

    /// One with this colour beyond the edges, which gets an index that the driver chooses.
    pub unsafe fn bordered_sampler(&self, float32: [f32; 4]) -> Vec<u8> {
        let colour = vk::SamplerCustomBorderColorCreateInfoEXT::default().format(TEXTURE_FORMAT);
        let (colour, mut index) = (colour.custom_border_color(vk::ClearColorValue { float32 }), 0_u32);
        let args = [vk::Handle::as_raw(self.gpu.handle()), from_ref(&colour) as u64, 0, (&raw mut index) as u64];
        assert_eq!(self.call(c"vkRegisterCustomBorderColorEXT", args), 0);
        let indexed = Tagged(FIRST_TYPE + 11, from_ref(&colour).cast(), index);
        let info = vk::SamplerCreateInfo { p_next: from_ref(&indexed).cast(), ..Default::default() };
        let info = info
            .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_BORDER)
            .border_color(vk::BorderColor::FLOAT_CUSTOM_EXT);
        self.sampler(&info)
    }

    /// The sampler heap and the resource heap, each with this many bytes for the program.
    pub unsafe fn heaps(&self, size: u64) -> [Heap; 2] {
        let Properties { heap_alignments, reserved: [_, samplers, resources], .. } = self.properties;
        let more = self.gpu.options.reserve;
        [(0, samplers + more, c"vkCmdBindSamplerHeapEXT"), (1, resources + more, c"vkCmdBindResourceHeapEXT")].map(
            |(which, reserved, binder)| {
                let alignment: u64 = heap_alignments[which];
                let located = self.gpu.located_buffer(
                    2 * alignment + size + reserved,
                    vk::BufferUsageFlags::from_raw(1 << 28),
                    true,
                );
                let start = (located.address + 1).next_multiple_of(alignment) - located.address;
                Heap { located, start, size, reserved, binder }
            },
        )
    }

    pub unsafe fn bind(&self, commands: Commands, Heap { located, start, size, reserved, binder }: Heap) {
        let info = tagged(3, [located.address + start, size + reserved, size, reserved]);
        self.call(binder, [vk::Handle::as_raw(*commands), from_ref(&info) as u64, 0, 0]);
    }

    pub unsafe fn push(&self, commands: Commands, offset: u32, bytes: &[u8]) {
        let info = tagged(4, Pair(offset, Pair(bytes.as_ptr(), bytes.len())));
        self.call(c"vkCmdPushDataEXT", [vk::Handle::as_raw(*commands), from_ref(&info) as u64, 0, 0]);
    }

    pub unsafe fn pipeline(&self, fragment: &str, mappings: &[Mapping]) -> vk::Pipeline {
        let state =
            PipelineState { layout: vk::PipelineLayout::null(), ..self.gpu.pipeline_state(["fill.vert", fragment]) };
        let mapped = tagged(6, Pair(mappings.len() as u32, mappings.as_ptr()));
        let flags =
            vk::PipelineCreateFlags2CreateInfoKHR::default().flags(vk::PipelineCreateFlags2KHR::from_raw(1 << 36));
        self.gpu.build_with(state, |info| {
            let mut stages = *info.p_stages.cast::<[vk::PipelineShaderStageCreateInfo; 2]>();
            stages[1].p_next = from_ref(&mapped).cast();
            self.gpu.create(vk::GraphicsPipelineCreateInfo {
                p_next: from_ref(&flags).cast(),
                p_stages: stages.as_ptr(),
                ..info
            })
        })
    }
}
