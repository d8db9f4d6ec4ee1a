//! Descriptor buffers.

use super::*;
use crate::Features;
use vk::{BufferUsageFlags as BufferUsage, DescriptorSetLayoutCreateFlags as LayoutFlags, DescriptorType as Type};

pub const IN_BUFFER: LayoutFlags = LayoutFlags::DESCRIPTOR_BUFFER_EXT;
pub const EMBEDDED: LayoutFlags = LayoutFlags::EMBEDDED_IMMUTABLE_SAMPLERS_EXT;
pub const FOR_DESCRIPTORS: BufferUsage = BufferUsage::from_raw(
    BufferUsage::RESOURCE_DESCRIPTOR_BUFFER_EXT.as_raw() | BufferUsage::SAMPLER_DESCRIPTOR_BUFFER_EXT.as_raw(),
);

pub fn descriptor_buffer_features(features: &mut Features) {
    features.v12 = features.v12.buffer_device_address(true).runtime_descriptor_array(true);
    features.core.shader_sampled_image_array_dynamic_indexing = vk::TRUE;
    let own = vk::PhysicalDeviceDescriptorBufferFeaturesEXT::default().descriptor_buffer(true);
    features.add(own.descriptor_buffer_push_descriptors(true));
    features.add(vk::PhysicalDeviceRobustness2FeaturesEXT::default().null_descriptor(true));
}

/// A buffer with an address.
#[derive(Clone, Copy)]
pub struct Located {
    pub buffer: Buffer,
    pub address: u64,
    pub usage: BufferUsage,
}

impl Located {
    pub unsafe fn put(self, offset: u64, bytes: &[u8]) {
        self.buffer.mapped.add(offset as usize).copy_from(bytes.as_ptr(), bytes.len());
    }
}

impl Gpu {
    /// It is full of zeros if it is mapped.
    pub unsafe fn located_buffer(&self, size: u64, usage: BufferUsage, is_mapped: bool) -> Located {
        let usage = usage | BufferUsage::SHADER_DEVICE_ADDRESS;
        let (handle, needs) = self.unbound_buffer(size as usize, usage);
        let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = self.allocation_info(needs, if is_mapped { HOST } else { vk::MemoryPropertyFlags::DEVICE_LOCAL });
        let memory = self.allocate_memory(&info.push_next(&mut flags), None).unwrap();
        self.bind_buffer_memory(handle, memory, 0).unwrap();
        let mapped = if is_mapped { self.map(memory, 0) } else { std::ptr::null_mut() };
        if is_mapped {
            mapped.write_bytes(0, size as usize);
        }
        let address = self.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(handle));
        Located { buffer: Buffer { handle, memory, mapped }, address, usage }
    }

    /// A uniform buffer with a colour at each multiple of 256 bytes.
    pub unsafe fn tints(&self) -> Located {
        let tints = self.located_buffer(16 * 256, BufferUsage::UNIFORM_BUFFER, true);
        (0..16).for_each(|index| tints.buffer.write(16 * index as usize, hue(index)));
        tints
    }

    /// A texture that makes a capture larger than its scene allows.
    pub unsafe fn unwanted_texture(&'static self) -> Image {
        self.texture_of(TEXTURE_FORMAT, 512, &noise(512 * 512 * 4, 1), Usage::empty())
    }

    pub unsafe fn destroy_texture(&self, texture: Image) {
        self.destroy_image_view(texture.view, None);
        self.destroy_image(texture.handle, None);
    }
}

/// The functions and the sizes of `VK_EXT_descriptor_buffer`.
pub struct DescriptorBuffers {
    gpu: &'static Gpu,
    pub api: ash::ext::descriptor_buffer::Device,
    pub sizes: vk::PhysicalDeviceDescriptorBufferPropertiesEXT<'static>,
}

impl DescriptorBuffers {
    pub unsafe fn new(gpu: &'static Gpu) -> Self {
        let mut sizes = vk::PhysicalDeviceDescriptorBufferPropertiesEXT::default();
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut sizes);
        gpu.instance.get_physical_device_properties2(gpu.physical, &mut all);
        Self { gpu, api: ash::ext::descriptor_buffer::Device::new(&gpu.instance, gpu), sizes }
    }

    /// The memory that it is written to is not clean, which shows in the bytes that a driver leaves alone.
    unsafe fn get(&self, kind: Type, data: vk::DescriptorDataEXT, size: usize) -> Vec<u8> {
        let mut bytes = vec![0x5a; size];
        self.api.get_descriptor(&vk::DescriptorGetInfoEXT::default().ty(kind).data(data), &mut bytes);
        bytes
    }

    pub unsafe fn combined(&self, texture: Image) -> Vec<u8> {
        let data = vk::DescriptorDataEXT { p_combined_image_sampler: &self.gpu.sampled(texture.view) };
        self.get(Type::COMBINED_IMAGE_SAMPLER, data, self.sizes.combined_image_sampler_descriptor_size)
    }

    pub unsafe fn sampler(&self) -> Vec<u8> {
        self.get(
            Type::SAMPLER,
            vk::DescriptorDataEXT { p_sampler: &self.gpu.sampler },
            self.sizes.sampler_descriptor_size,
        )
    }

    /// `None` gives a null descriptor.
    pub unsafe fn image(&self, texture: Option<Image>) -> Vec<u8> {
        let info = texture.map(|texture| self.gpu.sampled(texture.view));
        let data = vk::DescriptorDataEXT { p_sampled_image: info.as_ref().map_or(std::ptr::null(), |info| info) };
        self.get(Type::SAMPLED_IMAGE, data, self.sizes.sampled_image_descriptor_size)
    }

    pub unsafe fn uniform(&self, address: u64, range: u64) -> Vec<u8> {
        let data = vk::DescriptorDataEXT {
            p_uniform_buffer: &vk::DescriptorAddressInfoEXT::default().address(address).range(range),
        };
        self.get(Type::UNIFORM_BUFFER, data, self.sizes.uniform_buffer_descriptor_size)
    }

    pub unsafe fn storage(&self, address: u64, range: u64) -> Vec<u8> {
        let data = vk::DescriptorDataEXT {
            p_storage_buffer: &vk::DescriptorAddressInfoEXT::default().address(address).range(range),
        };
        self.get(Type::STORAGE_BUFFER, data, self.sizes.storage_buffer_descriptor_size)
    }

    pub unsafe fn structure(&self, address: u64) -> Vec<u8> {
        let data = vk::DescriptorDataEXT { acceleration_structure: address };
        self.get(Type::ACCELERATION_STRUCTURE_KHR, data, self.sizes.acceleration_structure_descriptor_size)
    }

    /// The room that a set takes, so that another may follow it.
    pub unsafe fn room(&self, layout: vk::DescriptorSetLayout) -> u64 {
        self.api.get_descriptor_set_layout_size(layout).next_multiple_of(self.sizes.descriptor_buffer_offset_alignment)
    }

    pub unsafe fn offset(&self, layout: vk::DescriptorSetLayout, binding: u32) -> u64 {
        self.api.get_descriptor_set_layout_binding_offset(layout, binding)
    }

    pub unsafe fn set_layout(
        &self,
        flags: LayoutFlags,
        bindings: &[vk::DescriptorSetLayoutBinding],
    ) -> vk::DescriptorSetLayout {
        let info = vk::DescriptorSetLayoutCreateInfo::default().flags(IN_BUFFER | flags).bindings(bindings);
        self.gpu.create_descriptor_set_layout(&info, None).unwrap()
    }

    /// A set with one immutable sampler.
    pub unsafe fn sampler_layout(&self, flags: LayoutFlags) -> vk::DescriptorSetLayout {
        self.set_layout(flags, &[binding(0, Type::SAMPLER, 1).immutable_samplers(&[self.gpu.sampler])])
    }

    /// For `bindless.frag`: a set of images, and one with a sampler.
    pub unsafe fn bindless_layout(&self, sets: [vk::DescriptorSetLayout; 2]) -> vk::PipelineLayout {
        let constants = [vk::PushConstantRange { stage_flags: vk::ShaderStageFlags::ALL, offset: 0, size: 48 }];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&constants);
        self.gpu.create_pipeline_layout(&info, None).unwrap()
    }

    pub unsafe fn pipeline(&self, fragment: &str, layout: vk::PipelineLayout) -> vk::Pipeline {
        let state = PipelineState { layout, ..self.gpu.pipeline_state(["fill.vert", fragment]) };
        self.gpu.build_with(state, |info| self.gpu.create(info.flags(vk::PipelineCreateFlags::DESCRIPTOR_BUFFER_EXT)))
    }

    pub unsafe fn bind(&self, commands: Commands, buffer: Located) {
        let info = vk::DescriptorBufferBindingInfoEXT::default().address(buffer.address).usage(buffer.usage);
        self.api.cmd_bind_descriptor_buffers(*commands, &[info]);
    }

    /// The same, with the embedded samplers of set 1. Lavapipe takes those only before any descriptor buffer.
    pub unsafe fn bind_with_samplers(&self, commands: Commands, buffer: Located, layout: vk::PipelineLayout) {
        self.api.cmd_bind_descriptor_buffer_embedded_samplers(*commands, GRAPHICS, layout, 1);
        self.bind(commands, buffer);
    }

    /// Takes set 0 from this offset of the buffer.
    pub unsafe fn select(&self, commands: Commands, layout: vk::PipelineLayout, offset: u64) -> Commands {
        self.api.cmd_set_descriptor_buffer_offsets(*commands, GRAPHICS, layout, 0, &[0], &[offset]);
        commands
    }

    /// One draw with `bindless.frag`.
    pub unsafe fn draw_slot(&self, commands: Commands, layout: vk::PipelineLayout, pipeline: vk::Pipeline, slot: u32) {
        self.gpu.cmd_push_constants(*commands, layout, vk::ShaderStageFlags::ALL, 0, &slot.to_le_bytes());
        commands.draw(pipeline);
    }
}
