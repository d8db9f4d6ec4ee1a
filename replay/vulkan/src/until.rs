//! The picture just after one draw.

use crate::bound::Bound;
use crate::objects::Objects;
use crate::plan::{Plan, Unit};
use crate::player::{CommandRecorder, Observer, Player};
use crate::resources::give_memory;
use crate::script_builder;
use crate::targets::{ImageSlice, targets};
use ash::vk::{self, ImageAspectFlags as Aspect, ImageLayout as Layout, ImageUsageFlags as Usage};
use retake_format::Picture;
use retake_replay::Error;
use retake_vulkan_schema::images::{ImageShape, Part};
use retake_vulkan_schema::{Class, Operation, make, set, texels};
use retake_vulkan_transfer::{Job, Region};

struct Until {
    event: usize,
    is_past: bool,
    /// Of the latest draw.
    target: Option<ImageSlice>,
    reading: Option<(Region, ImageSlice)>,
    picture: Option<Picture>,
}

/// `plan` must isolate the event.
pub fn picture(player: &mut Player, plan: &Plan, event: usize) -> Result<Picture, Error> {
    let mut until = Until { event, is_past: false, target: None, reading: None, picture: None };
    player.play(plan, &mut until)?;
    Ok(until.picture.unwrap_or_else(|| no_target(&player.objects)))
}

/// Black, at the size of the presented picture.
pub fn no_target(objects: &Objects) -> Picture {
    let frames = objects.source.capture.map_or(&[][..], |capture| capture.frames());
    let presented =
        frames.iter().find_map(|frame| frame.picture).map_or((1, 1), |picture| (picture.width, picture.height));
    Picture::black(presented.0, presented.1)
}

/// A multisampled colour target, resolved as the program would see it. Any other is left as it is.
pub fn resolved(recorder: &mut CommandRecorder, target: ImageSlice, position: usize) -> Result<ImageSlice, Error> {
    let ImageSlice { image: source, shape, part, .. } = target;
    let layout = recorder.layout(source, part).filter(|layout| *layout != Layout::UNDEFINED);
    let Some(layout) = layout.filter(|_| shape.samples > 1 && part.aspect == Aspect::COLOR) else { return Ok(target) };
    let [width, height, depth] = shape.extent;
    let extent = make!(VkExtent3D { width: width, height: height, depth: depth });
    let image = recorder.objects.cached(format!("image {source} resolved"), |objects| {
        let usage = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let mut call = script_builder::image(1, usage);
        set!(&mut call, VkImageCreateInfo { format: shape.format.value, extent: &extent });
        let image = objects.create_own(call)?;
        give_memory(objects, &[(Class::Image, image)]).map(|()| image)
    })?;
    let (all, access) =
        (vk::PipelineStageFlags::ALL_COMMANDS, vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
    let change = |image: u64, layer: u32, from: Layout, to: Layout| {
        let range = make!(VkImageSubresourceRange {
            aspectMask: part.aspect,
            levelCount: 1,
            baseArrayLayer: layer,
            layerCount: 1
        });
        let barrier = make!(VkImageMemoryBarrier {
            srcAccessMask: access,
            dstAccessMask: access,
            image: image,
            oldLayout: from,
            newLayout: to,
            subresourceRange: range
        });
        make!(vkCmdPipelineBarrier(srcStageMask: all, dstStageMask: all, pImageMemoryBarriers: [barrier]))
    };
    let layers =
        |layer: u32| make!(VkImageSubresourceLayers { aspectMask: part.aspect, baseArrayLayer: layer, layerCount: 1 });
    let region =
        make!(VkImageResolve { srcSubresource: layers(part.layer), dstSubresource: layers(0), extent: extent });
    let general = Layout::GENERAL;
    let calls = [
        change(source, part.layer, layout, general),
        change(image, 0, Layout::UNDEFINED, general),
        make!(vkCmdResolveImage(srcImage: source, srcImageLayout: general, dstImage: image, dstImageLayout: general, pRegions: [region])),
        change(source, part.layer, general, layout),
    ];
    calls.into_iter().try_for_each(|call| recorder.call(call, position))?;
    Ok(ImageSlice {
        image,
        shape: ImageShape { samples: 1, layers: 1, ..shape },
        part: Part { layer: 0, ..part },
        slice: 0,
    })
}

impl Observer for Until {
    /// Later events are left out, and the rest runs on so that whatever was begun is ended.
    fn batch(&mut self, recorder: &mut CommandRecorder, units: &[Unit]) -> Result<(), Error> {
        let mut bound = Bound::default();
        for unit in units {
            let was_past = self.is_past;
            for step in unit {
                let is_structure = step.begins_pass() || step.ends_pass() || step.operation() == Operation::NextSubpass;
                if self.is_past && step.event.or(step.prepares).is_some() && !is_structure {
                    continue;
                }
                bound.follow(&step.call);
                if let Some((begin, subpass)) = bound.pass().filter(|_| step.operation() == Operation::Draw) {
                    self.target = targets(recorder.objects, begin, subpass).first().copied().or(self.target);
                }
                recorder.step(step);
                self.is_past |= step.event == Some(self.event);
            }
            if let Some(target) = self.target.filter(|_| self.is_past && !was_past) {
                let target = resolved(recorder, target, unit[0].position)?;
                self.reading = recorder.read(target.image, target.part)?.map(|region| (region, target));
            }
        }
        Ok(())
    }

    fn finished(&mut self, job: &Job) -> Result<(), Error> {
        if let Some((region, target)) = self.reading.take() {
            let picture = texels::picture(&target.shape, target.part, target.slice, job.bytes(region));
            self.picture = Some(
                picture.ok_or_else(|| Error::Request(format!("Retake cannot show {}", target.shape.format.name)))?,
            );
        }
        Ok(())
    }
}
