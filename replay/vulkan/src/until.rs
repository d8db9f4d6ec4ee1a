//! The picture just after one draw.

use crate::objects::Objects;
use crate::plan::{Plan, Step, Unit};
use crate::player::{CommandRecorder, Observer, Player};
use crate::resources::give_memory;
use crate::script_builder;
use ash::vk::{self, ImageAspectFlags as Aspect, ImageLayout as Layout, ImageUsageFlags as Usage};
use retake_format::{Picture, Value};
use retake_replay::Error;
use retake_vulkan_schema::images::{ImageShape, Part};
use retake_vulkan_schema::layouts::{Creations, attached_views};
use retake_vulkan_schema::{Class, Fields, cmd, make, texels};
use retake_vulkan_transfer::{Job, Region};

/// A part of an image that is drawn to, and the slice of it if the image is a volume.
#[derive(Clone, Copy)]
pub struct ImageSlice {
    pub image: u64,
    pub shape: ImageShape,
    pub part: Part,
    pub slice: u32,
}

/// The colour targets and then the depth target of a subpass of the pass that `begin` begins.
pub fn targets(objects: &Objects, begin: &Step, subpass: usize) -> Vec<ImageSlice> {
    let info = begin.call.info();
    let views: Vec<u64> = if begin.call.command == cmd::vkCmdBeginRendering {
        let depth = [info.get("pDepthAttachment"), info.get("pStencilAttachment")]
            .into_iter()
            .find(|attachment| attachment.u64("imageView") != 0);
        info.items("pColorAttachments").iter().chain(depth).map(|attachment| attachment.u64("imageView")).collect()
    } else {
        let (views, subpasses) = (
            attached_views(info, objects),
            objects.info(Class::RenderPass, info.u64("renderPass")).items("pSubpasses"),
        );
        let references = subpasses.get(subpass).into_iter().flat_map(|subpass| {
            subpass.items("pColorAttachments").iter().chain([subpass.get("pDepthStencilAttachment")])
        });
        let used = references
            .filter(|reference| **reference != Value::Null && reference.u32("attachment") != vk::ATTACHMENT_UNUSED);
        used.filter_map(|reference| views.get(reference.u32("attachment") as usize).copied()).collect()
    };
    let target = |view: u64| {
        let view = objects.info(Class::ImageView, view);
        let (image, range) = (view.u64("image"), view.get("subresourceRange"));
        let (mut shape, layer) = (objects.image(image).ok()?.shape, range.u32("baseArrayLayer"));
        let part = Part {
            aspect: shape.format.aspects()[0],
            mip: range.u32("baseMipLevel"),
            layer: if shape.is_volume { 0 } else { layer },
        };
        // A view may give the same bits another meaning.
        let seen_as = retake_vulkan_schema::format(view.u32("format"))
            .filter(|format| format.block_bytes == shape.format.block_bytes);
        shape.format = seen_as.filter(|_| part.aspect == Aspect::COLOR && shape.samples == 1).unwrap_or(shape.format);
        Some(ImageSlice { image, shape, part, slice: if shape.is_volume { layer } else { 0 } })
    };
    views.into_iter().filter_map(target).collect()
}

struct Until {
    event: usize,
    is_past: bool,
    /// Of the latest draw.
    target: Option<ImageSlice>,
    reading: Option<(Region, ImageSlice)>,
    picture: Option<Picture>,
}

/// `plan` must isolate the event. Where there is no target yet the picture is black, at the size of the presented one.
pub fn picture(player: &mut Player, plan: &Plan, event: usize) -> Result<Picture, Error> {
    let mut until = Until { event, is_past: false, target: None, reading: None, picture: None };
    player.play(plan, &mut until)?;
    let frames = player.objects.source.capture.map_or(&[][..], |capture| capture.frames());
    let presented =
        frames.iter().find_map(|frame| frame.picture).map_or((1, 1), |picture| (picture.width, picture.height));
    Ok(until.picture.unwrap_or_else(|| Picture::black(presented.0, presented.1)))
}

/// A multisampled colour target, resolved as the program would see it. Any other is left as it is.
fn resolved(recorder: &mut CommandRecorder, target: ImageSlice, position: usize) -> Result<ImageSlice, Error> {
    let ImageSlice { image: source, shape, part, .. } = target;
    let layout = recorder.layout(source, part).filter(|layout| *layout != Layout::UNDEFINED);
    let Some(layout) = layout.filter(|_| shape.samples > 1 && part.aspect == Aspect::COLOR) else { return Ok(target) };
    let extent = recorder.objects.info(Class::Image, source).get("extent").clone();
    let image = recorder.objects.cached(format!("image {source} resolved"), |objects| {
        let usage = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let info =
            script_builder::image(1, usage).info().clone().with("format", shape.format.value).with("extent", &extent);
        let image = objects.create_own(make!(vkCreateImage(pCreateInfo: info)))?;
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
        let barrier =
            make!(VkImageMemoryBarrier { image: image, oldLayout: from, newLayout: to, subresourceRange: range });
        let barrier = barrier.with("srcAccessMask", access).with("dstAccessMask", access);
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
        let (mut begin, mut subpass) = (None, 0);
        for unit in units {
            let was_past = self.is_past;
            for step in unit {
                let is_structure =
                    step.begins_pass() || step.ends_pass() || step.name().starts_with("vkCmdNextSubpass");
                if self.is_past && step.event.is_some() && !is_structure {
                    continue;
                }
                if step.begins_pass() {
                    (begin, subpass) = (Some(step), 0);
                } else if step.name().starts_with("vkCmdNextSubpass") {
                    subpass += 1;
                } else if let Some(begin) = begin.filter(|_| step.name().starts_with("vkCmdDraw")) {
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
            self.picture = texels::picture(&target.shape, target.part, target.slice, job.bytes(region));
        }
        Ok(())
    }
}
