//! Sparse resources: how the driver lays one out, and boxes of an image's texels, in and out.

use crate::images::box_copy;
use crate::{Image, JOB_BYTES, Job, Region};
use ash::prelude::VkResult;
use ash::vk::{self, Handle, ImageLayout as Layout};
use retake_vulkan_schema::Class;
use retake_vulkan_schema::sparse::{AspectLayout, SparseLayout, TexelBox};

/// Also gives the types of memory that the resource takes.
///
/// # Safety
/// `handle` must be a live sparse buffer or image of the device.
pub unsafe fn sparse_layout(device: &ash::Device, class: Class, handle: u64) -> (SparseLayout, u32) {
    // SAFETY: the caller's promise.
    let (needs, aspects) = unsafe {
        if class == Class::Image {
            let image = vk::Image::from_raw(handle);
            (device.get_image_memory_requirements(image), device.get_image_sparse_memory_requirements(image))
        } else {
            (device.get_buffer_memory_requirements(vk::Buffer::from_raw(handle)), Vec::new())
        }
    };
    let aspect = |needs: vk::SparseImageMemoryRequirements| {
        let vk::SparseImageFormatProperties { aspect_mask, image_granularity: block, flags } = needs.format_properties;
        // The specification leaves it undefined for a single tail.
        let has_stride = !flags.contains(vk::SparseImageFormatFlags::SINGLE_MIPTAIL);
        AspectLayout {
            mask: aspect_mask,
            block: [block.width, block.height, block.depth],
            flags,
            first_tail_level: needs.image_mip_tail_first_lod,
            tail_bytes: needs.image_mip_tail_size,
            tail_offset: needs.image_mip_tail_offset,
            tail_stride: if has_stride { needs.image_mip_tail_stride } else { 0 },
        }
    };
    let aspects = aspects.into_iter().map(aspect).collect();
    (SparseLayout { size: needs.size, block_bytes: needs.alignment, aspects }, needs.memory_type_bits)
}

/// Cuts a list into runs that each fill about one job.
pub fn in_jobs<T>(items: &[T], bytes_of: impl Fn(&T) -> u64) -> impl Iterator<Item = &[T]> {
    let mut bytes = 0;
    items.split_inclusive(move |item| {
        bytes += bytes_of(item);
        bytes >= JOB_BYTES && std::mem::take(&mut bytes) > 0
    })
}

impl Job {
    /// Puts an image into `layouts` and gives up its contents, without touching a texel.
    ///
    /// # Safety
    /// See the crate's contract.
    pub unsafe fn start_image(&self, image: &Image, layouts: &[Layout]) {
        self.change_layouts(image, &vec![Layout::UNDEFINED; layouts.len()], layouts);
    }

    /// Reads boxes of a single-sampled image that is in `layouts`. Their parts' layouts must be defined.
    ///
    /// # Safety
    /// See the crate's contract.
    pub unsafe fn read_boxes(
        &mut self,
        image: &Image,
        layouts: &[Layout],
        boxes: &[TexelBox],
    ) -> VkResult<Vec<Region>> {
        let layout = Layout::TRANSFER_SRC_OPTIMAL;
        self.in_layout(image, layouts, boxes.iter().map(|texels| texels.part), layout, |job| {
            let read = |texels: &TexelBox| {
                let region = job.reserve(texels.bytes(&image.shape))?;
                let copy = [box_copy(texels, region)];
                // SAFETY: the caller's promise; the region is as large as the box.
                unsafe {
                    job.device.cmd_copy_image_to_buffer(job.commands, image.handle, layout, region.buffer, &copy)
                };
                Ok(region)
            };
            boxes.iter().map(read).collect()
        })
    }

    /// The reverse of [`Self::read_boxes`]. The rest of the image stays as it is.
    ///
    /// # Safety
    /// See the crate's contract. Each box must come with exactly its size in bytes.
    pub unsafe fn write_boxes(
        &mut self,
        image: &Image,
        layouts: &[Layout],
        boxes: &[(TexelBox, &[u8])],
    ) -> VkResult<()> {
        let layout = Layout::TRANSFER_DST_OPTIMAL;
        self.in_layout(image, layouts, boxes.iter().map(|(texels, _)| texels.part), layout, |job| {
            boxes.iter().try_for_each(|(texels, bytes)| {
                let region = job.stage(bytes)?;
                let copy = [box_copy(texels, region)];
                // SAFETY: the caller's promise.
                unsafe {
                    job.device.cmd_copy_buffer_to_image(job.commands, region.buffer, image.handle, layout, &copy)
                };
                // Depth and stencil may share their memory.
                if texels.part.aspect != vk::ImageAspectFlags::COLOR {
                    job.barrier();
                }
                Ok(())
            })
        })
    }
}
