//! Whole parts of images, in and out, leaving each image in the layouts that its owner expects.

use crate::{Gpu, Job, Region};
use ash::prelude::VkResult;
use ash::vk::{self, ImageAspectFlags as Aspect, ImageLayout as Layout};
use retake_vulkan_schema::images::{ImageShape, Part, whole_range};
use retake_vulkan_schema::layouts::is_first_layout;
use retake_vulkan_schema::sparse::TexelBox;
use std::collections::HashSet;

#[derive(Clone, Copy)]
pub struct Image {
    pub handle: vk::Image,
    pub shape: ImageShape,
}

impl Job {
    /// Reads parts of an image that is in `layouts`, one for each part of its shape. Parts whose layout is undefined
    /// are not touched, and cannot be read. A multisampled image needs sampled usage and a compute queue.
    ///
    /// # Safety
    /// See the crate's contract.
    pub unsafe fn read_image(
        &mut self,
        gpu: &Gpu,
        image: &Image,
        layouts: &[Layout],
        parts: &[Part],
    ) -> VkResult<Vec<Region>> {
        let shape = &image.shape;
        let readable = if shape.samples > 1 { Layout::SHADER_READ_ONLY_OPTIMAL } else { Layout::TRANSFER_SRC_OPTIMAL };
        self.in_layout(image, layouts, parts.iter().copied(), readable, |job| {
            let read = |&part: &Part| {
                let region = job.reserve(shape.part_bytes(part))?;
                if shape.samples > 1 {
                    job.read_samples(gpu, image, part, region)?;
                } else {
                    let copy = [whole_part(shape, part, region)];
                    // SAFETY: the caller's promise; the region is as large as the part.
                    unsafe {
                        job.device.cmd_copy_image_to_buffer(job.commands, image.handle, readable, region.buffer, &copy)
                    };
                }
                Ok(region)
            };
            parts.iter().map(read).collect()
        })
    }

    /// Records `work` with these parts in `layout`, but for those that are undefined, and then returns to `layouts`.
    pub(crate) fn in_layout<T>(
        &mut self,
        image: &Image,
        layouts: &[Layout],
        parts: impl Iterator<Item = Part>,
        layout: Layout,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (shape, mut meanwhile) = (&image.shape, layouts.to_vec());
        // Depth and stencil may have to change layout together.
        let indices = parts
            .flat_map(|part| shape.format.aspects().iter().map(move |&aspect| shape.index(Part { aspect, ..part })));
        indices
            .flatten()
            .filter(|index| layouts[*index] != Layout::UNDEFINED)
            .for_each(|index| meanwhile[index] = layout);
        self.change_layouts(image, layouts, &meanwhile);
        let result = work(self);
        self.change_layouts(image, &meanwhile, layouts);
        result
    }

    /// Replaces all of an image: the given parts by their bytes, and the rest by zeros. It ends in `layouts`. A
    /// multisampled image needs attachment usage and a graphics queue.
    ///
    /// # Safety
    /// See the crate's contract. Each part must come with exactly its size in bytes.
    pub unsafe fn write_image(
        &mut self,
        gpu: &Gpu,
        image: &Image,
        layouts: &[Layout],
        parts: &[(Part, &[u8])],
    ) -> VkResult<()> {
        let shape = &image.shape;
        let all = |layout| vec![layout; shape.part_count()];
        let mut current = Layout::TRANSFER_DST_OPTIMAL;
        self.change_layouts(image, &all(Layout::UNDEFINED), &all(current));
        if (parts.len() < shape.part_count() || shape.samples > 1) && !self.clear(image) {
            // What stays undefined is not worth a copy.
            let is_defined = |(index, _): &(usize, Part)| layouts[*index] != Layout::UNDEFINED;
            let given: HashSet<_> = parts.iter().filter_map(|(part, _)| shape.index(*part)).collect();
            for (_, part) in shape.parts().enumerate().filter(is_defined).filter(|(index, _)| !given.contains(index)) {
                let region = self.stage(&vec![0; shape.part_bytes(part) as usize])?;
                let copy = [whole_part(shape, part, region)];
                // SAFETY: the caller's promise.
                unsafe {
                    self.device.cmd_copy_buffer_to_image(self.commands, region.buffer, image.handle, current, &copy)
                };
            }
        }
        if shape.samples > 1 {
            self.change_layouts(image, &all(current), &all(Layout::GENERAL));
            current = Layout::GENERAL;
        }
        for &(part, bytes) in parts {
            let region = self.stage(bytes)?;
            if shape.samples > 1 {
                self.write_samples(gpu, image, part, region)?;
                continue;
            }
            let copy = [whole_part(shape, part, region)];
            // SAFETY: the caller's promise.
            unsafe { self.device.cmd_copy_buffer_to_image(self.commands, region.buffer, image.handle, current, &copy) };
            // Depth and stencil may share their memory.
            if part.aspect == Aspect::DEPTH {
                self.barrier();
            }
        }
        self.change_layouts(image, &all(current), layouts);
        Ok(())
    }

    /// Returns whether the format can be cleared.
    fn clear(&self, image: &Image) -> bool {
        let (format, layout) = (image.shape.format, Layout::TRANSFER_DST_OPTIMAL);
        let range = [whole_range(format.whole())];
        // SAFETY: the image is in that layout, and the format is one that the command takes.
        unsafe {
            if format.whole() != Aspect::COLOR {
                self.device.cmd_clear_depth_stencil_image(
                    self.commands,
                    image.handle,
                    layout,
                    &Default::default(),
                    &range,
                );
            } else if format.block == [1, 1, 1] && format.planes.is_empty() {
                self.device.cmd_clear_color_image(self.commands, image.handle, layout, &Default::default(), &range);
            } else {
                return false;
            }
        }
        self.barrier();
        true
    }

    pub(crate) fn change_layouts(&self, image: &Image, from: &[Layout], to: &[Layout]) {
        let format = image.shape.format;
        let change = |part: Part| image.shape.index(part).map(|index| (from[index], to[index]));
        let mut barriers: Vec<vk::ImageMemoryBarrier> = Vec::new();
        for part in image.shape.parts() {
            let Some((old, new)) = change(part).filter(|(old, new)| old != new && *new != Layout::UNDEFINED) else {
                continue;
            };
            let is_shared = format.aspects().iter().all(|&aspect| change(Part { aspect, ..part }) == Some((old, new)));
            if is_shared && part.aspect != format.aspects()[0] {
                continue;
            }
            let range = whole_range(if is_shared { format.whole() } else { part.aspect })
                .base_mip_level(part.mip)
                .level_count(1);
            // No image can go back to its first layout, and for a linear one, general is the same thing.
            let new = if is_first_layout(new) { Layout::GENERAL } else { new };
            barriers.push(
                vk::ImageMemoryBarrier::default()
                    .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
                    .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE)
                    .old_layout(old)
                    .new_layout(new)
                    .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                    .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                    .image(image.handle)
                    .subresource_range(if image.shape.is_volume {
                        range
                    } else {
                        range.base_array_layer(part.layer).layer_count(1)
                    }),
            );
        }
        self.barrier_with(&barriers);
    }
}

fn whole_part(shape: &ImageShape, part: Part, region: Region) -> vk::BufferImageCopy {
    box_copy(&TexelBox::whole(shape, part), region)
}

pub(crate) fn box_copy(texels @ TexelBox { part, .. }: &TexelBox, region: Region) -> vk::BufferImageCopy {
    let layers = vk::ImageSubresourceLayers {
        aspect_mask: part.aspect,
        mip_level: part.mip,
        base_array_layer: part.layer,
        layer_count: 1,
    };
    let (offset, extent) = texels.vk();
    vk::BufferImageCopy::default()
        .buffer_offset(region.offset)
        .image_subresource(layers)
        .image_offset(offset)
        .image_extent(extent)
}
