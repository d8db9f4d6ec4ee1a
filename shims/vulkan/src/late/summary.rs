//! What a submit does to images, as far as that tells frames apart.

use crate::commands::{CommandBuffer, Log};
use crate::effects::Effect;
use crate::tracking::Objects;
use ash::vk::ImageLayout;
use retake_format::Call;
use retake_vulkan_schema::handle::VkImageView;
use retake_vulkan_schema::layouts::{Transition, transitions};
use retake_vulkan_schema::submits::batches;
use retake_vulkan_schema::view::vkCmdExecuteCommands;
use retake_vulkan_schema::{Class, Fields, Operation, View, cmd, field, operation};
use rustc_hash::{FxHashMap, FxHashSet};

/// A set with more descriptors than this is not a copy's.
const MAX_COPY_DESCRIPTORS: usize = 16;

#[derive(Default)]
pub struct Summary {
    pub thread: u32,
    pub draws: bool,
    /// The images that it draws to or changes the layout of, each with the layout that it leaves.
    pub targets: FxHashMap<u64, ImageLayout>,
    /// Set if all that it does is to fill an image for a present.
    pub source: Option<Source>,
}

#[derive(Clone, Copy)]
pub enum Source {
    /// With the layout in which the submit finds it.
    Image(u64, ImageLayout),
    /// The commands were not logged, so it may be a copy of anything, or none.
    Unlogged,
}

/// `None` if the submit has no command buffers.
pub fn summarize(objects: &Objects, submit: &Call) -> Option<Summary> {
    // SAFETY: a buffer that is being submitted is not recording.
    let log_of = |buffer| unsafe { CommandBuffer::of(buffer).log() };
    let logs: Vec<_> = batches(submit).flat_map(|batch| batch.command_buffers).map(log_of).collect();
    let mut summary = Summary { thread: submit.thread, ..Summary::default() };
    logs.iter().for_each(|log| summary.add(objects, log));
    if summary.targets.values().any(|layout| *layout == ImageLayout::PRESENT_SRC_KHR) {
        let is_logged = logs.iter().all(|log| log.is_complete);
        summary.source = if is_logged { only_source(objects, &logs) } else { Some(Source::Unlogged) };
    }
    (!logs.is_empty()).then_some(summary)
}

impl Summary {
    fn add(&mut self, objects: &Objects, log: &Log) {
        self.draws |= log.has_work;
        for effect in &log.effects {
            match effect {
                Effect::Transition(transition) => self.change(objects, transition),
                Effect::OfCall(position) => self.add_call(objects, &log.calls[*position]),
                _ => {}
            }
        }
        // Dynamic rendering changes no layout, so it is among no effects.
        let renderings = log.calls.iter().filter(|call| call.command == cmd::vkCmdBeginRendering);
        renderings.for_each(|call| self.add_call(objects, call));
    }

    fn add_call(&mut self, objects: &Objects, call: &Call) {
        for inner in vkCmdExecuteCommands::of(call).into_iter().flat_map(|execute| execute.pCommandBuffers()) {
            // SAFETY: a buffer that is being submitted is not recording.
            self.add(objects, unsafe { CommandBuffer::of(inner.0).log() });
        }
        transitions(call, objects, &mut |transition| self.change(objects, &transition));
    }

    fn change(&mut self, objects: &Objects, transition: &Transition) {
        let known = || self.targets.get(&transition.image).copied().or_else(|| layout_of(objects, transition.image));
        if let Some(layout) = transition.layout.or_else(known) {
            self.targets.insert(transition.image, layout);
        }
    }
}

fn layout_of(objects: &Objects, image: u64) -> Option<ImageLayout> {
    objects.resources.images.get(&image)?.layouts.first().copied()
}

/// The image that these commands read, if they are one draw, dispatch or transfer that reads no other.
fn only_source(objects: &Objects, logs: &[&Log]) -> Option<Source> {
    if !logs.iter().all(|log| log.is_short()) {
        return None;
    }
    let (mut events, mut images, mut views) = (0, FxHashSet::default(), Vec::new());
    for call in logs.iter().flat_map(|log| log.commands()) {
        match operation(call.command) {
            Operation::Draw | Operation::Dispatch | Operation::Transfer => events += 1,
            Operation::BeginPass => continue,
            _ if call.command == cmd::vkCmdExecuteCommands => return None,
            _ => {}
        }
        call.visit_handles(|field, class, handle| match class {
            Class::Image if field.name == field::srcImage => _ = images.insert(handle),
            Class::ImageView => views.push(handle),
            Class::DescriptorSet => {
                let set = objects.descriptors.sets.get(&handle);
                let few = set.and_then(|set| set.descriptors.at_most(MAX_COPY_DESCRIPTORS));
                let named = few.into_iter().flatten().flat_map(|descriptor| descriptor.handles());
                views.extend(named.filter(|(class, _)| *class == Class::ImageView).map(|(_, view)| view));
            }
            _ => {}
        });
    }
    images.extend(views.into_iter().filter_map(|view| Some(VkImageView(view).info(objects)?.image().0)));
    // A dispatch names its target as it does its source. Only a swapchain's images are bound to no memory.
    images.retain(|image| objects.resources.bindings.contains_key(&(Class::Image, *image)));
    let image = images.iter().next().filter(|_| events == 1 && images.len() == 1)?;
    Some(Source::Image(*image, layout_of(objects, *image)?))
}
