//! Lets every lane use the resources. One batch runs on different families in different passes, so none is handed over.

use super::Lanes;
use crate::checked_script::CheckedScript;
use ash::vk::{self, ImageUsageFlags as Usage};
use retake_format::{Call, Value};
use retake_vulkan_schema::handle::VkImage;
use retake_vulkan_schema::layouts::is_barrier;
use retake_vulkan_schema::schedule::Work;
use retake_vulkan_schema::view::{ImageMemoryBarrier, ResourceBarrier2};
use retake_vulkan_schema::{Class, Fields, Script, View, set};
use std::borrow::Cow;
use std::collections::HashSet;

pub struct Concurrency<'a> {
    script: &'a Script,
    /// Empty if the lanes are all of one family.
    families: Vec<u32>,
    /// The images that change hands, or that another family's commands name.
    travelling: HashSet<u64>,
}

impl<'a> Concurrency<'a> {
    pub fn new(source: &CheckedScript<'a>, lanes: &Lanes) -> Self {
        let (script, mut travelling) = (source.script, HashSet::new());
        let families = Some(Vec::from_iter(lanes.families())).filter(|families| families.len() > 1).unwrap_or_default();
        let commands = source
            .frames
            .iter()
            .flatten()
            .filter_map(|work| if let Work::Batch(all) = work { Some(all) } else { None });
        for (batch, commands) in
            source.batches.iter().filter(|batch| batch.has_work && !families.is_empty()).zip(commands)
        {
            let is_elsewhere = lanes.all[lanes.of(batch.queue)].family != lanes.all[0].family;
            for call in commands.iter().map(|position| &script.calls[*position]) {
                call.visit_handles(|_, class, id| {
                    travelling.extend((is_elsewhere && class == Class::Image).then_some(id))
                });
                call.visit(&mut |_, value| {
                    let handover =
                        ImageMemoryBarrier::of(value).filter(|it| it.srcQueueFamilyIndex() != it.dstQueueFamilyIndex());
                    travelling.extend(handover.map(|barrier| barrier.image().0));
                });
            }
        }
        Self { script, families, travelling }
    }

    /// Half of a handover may name the other family's stages. As a plain barrier, it must name none that its own lacks.
    pub fn without_foreign_stages<'c>(&self, call: &'c Call) -> Cow<'c, Call> {
        if self.families.is_empty() || !is_barrier(call.command) {
            return Cow::Borrowed(call);
        }
        let (mut call, all) = (call.clone(), vk::PipelineStageFlags2::ALL_COMMANDS.as_raw());
        let any = (vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE).as_raw();
        call.visit_mut(&mut |_, value: &mut Value| {
            if ResourceBarrier2::of(value).is_some_and(|it| it.srcQueueFamilyIndex() != it.dstQueueFamilyIndex()) {
                set!(
                    value,
                    ResourceBarrier2 { srcStageMask: all, srcAccessMask: any, dstStageMask: all, dstAccessMask: any }
                );
            }
        });
        Cow::Owned(call)
    }

    /// Changes an adapted call that makes a resource. An attachment that stays with one family stays exclusive, since
    /// some drivers compress only those.
    pub fn share(&self, call: &mut Call) {
        let is_shared = match call.created().filter(|_| !self.families.is_empty()) {
            Some((Class::Buffer, _)) => true,
            Some((Class::Image, id)) => VkImage(id).info(self.script).is_some_and(|info| {
                info.sharingMode() == vk::SharingMode::CONCURRENT
                    || !info.usage().intersects(Usage::COLOR_ATTACHMENT | Usage::DEPTH_STENCIL_ATTACHMENT)
                    || self.travelling.contains(&id)
            }),
            _ => false,
        };
        if is_shared {
            set!(
                call,
                ResourceCreateInfo {
                    sharingMode: vk::SharingMode::CONCURRENT,
                    pQueueFamilyIndices: self.families.clone()
                }
            );
        }
    }
}
