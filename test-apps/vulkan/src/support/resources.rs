//! Memory, buffers and images.

use super::*;

#[derive(Clone, Copy)]
pub struct Buffer {
    pub handle: vk::Buffer,
    pub memory: vk::DeviceMemory,
    /// Null for a buffer that is not mapped.
    pub mapped: *mut u8,
}

impl Buffer {
    /// Writes `value` as element `index` of an array of such values.
    pub unsafe fn write<T>(self, index: usize, value: T) {
        self.mapped.cast::<T>().add(index).write(value);
    }
}

#[derive(Clone, Copy)]
pub struct Image {
    pub handle: vk::Image,
    pub view: vk::ImageView,
    pub size: [u32; 2],
    pub format: vk::Format,
}

pub const CELL: [u32; 2] = [scene_kit::CELL; 2];
pub const HOST: vk::MemoryPropertyFlags = vk::MemoryPropertyFlags::from_raw(
    vk::MemoryPropertyFlags::HOST_VISIBLE.as_raw() | vk::MemoryPropertyFlags::HOST_COHERENT.as_raw(),
);
/// Every use that Vulkan 1.0 has for a buffer.
pub const ANY_USE: vk::BufferUsageFlags = vk::BufferUsageFlags::from_raw(0x1ff);
pub const TEXTURE_FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

pub fn area([width, height]: [u32; 2]) -> vk::Rect2D {
    vk::Extent2D { width, height }.into()
}

pub fn image_info(format: vk::Format, size: [u32; 2], usage: Usage) -> vk::ImageCreateInfo<'static> {
    vk::ImageCreateInfo::default()
        .image_type(vk::ImageType::TYPE_2D)
        .format(format)
        .extent(area(size).extent.into())
        .mip_levels(1)
        .array_layers(1)
        .samples(vk::SampleCountFlags::TYPE_1)
        .usage(usage)
}

/// The first level and layer of an image.
pub fn first_part(format: vk::Format) -> vk::ImageSubresourceRange {
    let aspect_mask = match format {
        vk::Format::D16_UNORM | vk::Format::D32_SFLOAT => vk::ImageAspectFlags::DEPTH,
        vk::Format::D32_SFLOAT_S8_UINT => vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL,
        _ => vk::ImageAspectFlags::COLOR,
    };
    vk::ImageSubresourceRange { aspect_mask, level_count: 1, layer_count: 1, ..Default::default() }
}

pub fn colour_level(mip_level: u32, base_array_layer: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers { aspect_mask: vk::ImageAspectFlags::COLOR, mip_level, base_array_layer, layer_count: 1 }
}

pub fn whole_copy(size: [u32; 2]) -> vk::BufferImageCopy {
    vk::BufferImageCopy::default().image_subresource(colour_level(0, 0)).image_extent(area(size).extent.into())
}

impl Gpu {
    pub unsafe fn allocation_info(
        &self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> vk::MemoryAllocateInfo<'static> {
        let types = self.instance.get_physical_device_memory_properties(self.physical).memory_types;
        let suits = |&index: &u32| {
            needs.memory_type_bits >> index & 1 == 1 && types[index as usize].property_flags.contains(flags)
        };
        vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index((0..32).find(suits).unwrap())
    }

    pub unsafe fn allocate(&self, needs: vk::MemoryRequirements, flags: vk::MemoryPropertyFlags) -> vk::DeviceMemory {
        self.allocate_memory(&self.allocation_info(needs, flags), None).unwrap()
    }

    pub unsafe fn map(&self, memory: vk::DeviceMemory, offset: u64) -> *mut u8 {
        self.map_memory(memory, offset, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty()).unwrap().cast()
    }

    pub unsafe fn unbound_buffer(
        &self,
        size: usize,
        usage: vk::BufferUsageFlags,
    ) -> (vk::Buffer, vk::MemoryRequirements) {
        let handle = self.create_buffer(&vk::BufferCreateInfo::default().size(size as u64).usage(usage), None).unwrap();
        (handle, self.get_buffer_memory_requirements(handle))
    }

    /// A buffer for any use, which stays mapped.
    pub unsafe fn buffer<T>(&self, items: &[T]) -> Buffer {
        let (handle, needs) = self.unbound_buffer(size_of_val(items), ANY_USE);
        let memory = self.allocate(needs, HOST);
        self.bind_buffer_memory(handle, memory, 0).unwrap();
        let mapped = self.map(memory, 0);
        mapped.copy_from(items.as_ptr().cast(), size_of_val(items));
        Buffer { handle, memory, mapped }
    }

    /// A buffer in device memory, filled by a copy. Its `usage` does not allow copying from it.
    pub unsafe fn device_buffer<T>(&'static self, items: &[T], usage: vk::BufferUsageFlags) -> Buffer {
        let (handle, needs) = self.unbound_buffer(size_of_val(items), usage | vk::BufferUsageFlags::TRANSFER_DST);
        let memory = self.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL);
        self.bind_buffer_memory(handle, memory, 0).unwrap();
        let (staging, region) = (self.buffer(items), vk::BufferCopy::default().size(size_of_val(items) as u64));
        self.now(|commands| self.cmd_copy_buffer(*commands, staging.handle, handle, &[region]));
        self.destroy(staging);
        Buffer { handle, memory, mapped: std::ptr::null_mut() }
    }

    pub unsafe fn destroy(&self, buffer: Buffer) {
        self.destroy_buffer(buffer.handle, None);
        self.free_memory(buffer.memory, None);
    }

    pub unsafe fn image(&self, info: &vk::ImageCreateInfo) -> Image {
        let handle = self.create_image(info, None).unwrap();
        let memory = self.allocate(self.get_image_memory_requirements(handle), vk::MemoryPropertyFlags::DEVICE_LOCAL);
        self.bind_image_memory(handle, memory, 0).unwrap();
        self.viewed(handle, info)
    }

    pub unsafe fn viewed(&self, handle: vk::Image, info: &vk::ImageCreateInfo) -> Image {
        let view = self.view(handle, info.format, first_part(info.format));
        Image { handle, view, size: [info.extent.width, info.extent.height], format: info.format }
    }

    pub unsafe fn view(&self, image: vk::Image, format: vk::Format, part: vk::ImageSubresourceRange) -> vk::ImageView {
        let info = vk::ImageViewCreateInfo::default().view_type(vk::ImageViewType::TYPE_2D);
        self.create_image_view(&info.image(image).format(format).subresource_range(part), None).unwrap()
    }

    /// A square image with these texels, ready to sample. `usage` is in addition to that.
    pub unsafe fn texture_of<T>(&'static self, format: vk::Format, side: u32, texels: &[T], usage: Usage) -> Image {
        let image = self.image(&image_info(format, [side; 2], usage | Usage::SAMPLED | Usage::TRANSFER_DST));
        let staging = self.buffer(texels);
        self.now(|commands| commands.upload(staging, image));
        self.destroy(staging);
        image
    }

    /// A small patterned texture.
    pub unsafe fn texture(&'static self, seed: u32) -> Image {
        self.texture_of(TEXTURE_FORMAT, 16, &pattern(16, seed), Usage::empty())
    }
}
