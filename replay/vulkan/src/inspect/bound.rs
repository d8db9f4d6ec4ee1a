//! What is bound at an event, found by following the calls before it.

use crate::bounds::set_layout;
use crate::checked_script::CheckedScript;
use ash::vk::{DescriptorType, PipelineBindPoint};
use retake_format::{Call, EventKind, Value};
use retake_vulkan_schema::schedule::Work;
use retake_vulkan_schema::{COMMANDS, Fields, Script, cmd, event_kinds};
use std::collections::{BTreeMap, HashMap};

/// Of a bindless array, only the first descriptors are listed.
pub const MAX_ELEMENTS: u32 = 64;

/// A `VkDescriptorImageInfo` or `VkDescriptorBufferInfo`, by binding and element.
type Descriptors<'a> = BTreeMap<(u32, u32), &'a Value>;

#[derive(Default)]
pub struct Bound<'a> {
    pub pipeline: u64,
    /// Shader objects, by stage.
    pub shaders: BTreeMap<u64, u64>,
    /// The latest of each command that sets state, and the draw itself.
    pub commands: BTreeMap<(&'static str, u64), &'a Call>,
    /// The contents of every set that has been written.
    written: HashMap<u64, Descriptors<'a>>,
    /// By set number: a set, or pushed descriptors.
    sets: BTreeMap<u32, (u64, Descriptors<'a>)>,
    /// By set number, binding and element.
    dynamic_offsets: HashMap<(u32, u32, u32), u64>,
    /// With their offsets, by name.
    inputs: BTreeMap<String, (u64, u64)>,
}

impl<'a> Bound<'a> {
    pub fn at(source: &CheckedScript<'a>, event: usize) -> Self {
        let (script, mut bound, mut events) = (source.script, Self::default(), 0);
        let is_dispatch = source.outline.events[event].kind == EventKind::Dispatch;
        let point = if is_dispatch { PipelineBindPoint::COMPUTE } else { PipelineBindPoint::GRAPHICS };
        script.setup().iter().for_each(|call| bound.update(call));
        for work in source.frames.iter().flatten() {
            match work {
                Work::Host(position) => bound.update(&script.calls[*position]),
                Work::Batch(commands) => {
                    bound = Self { written: bound.written, ..Self::default() };
                    for (position, kind) in commands.iter().zip(event_kinds(script, commands)) {
                        let call = &script.calls[*position];
                        events += usize::from(kind.is_some());
                        if events > event {
                            bound.commands.insert((COMMANDS[call.command as usize].name, 0), call);
                            return bound;
                        }
                        if !call.has("pipelineBindPoint") || call.is("pipelineBindPoint", point) {
                            bound.follow(script, call, is_dispatch);
                        }
                    }
                }
            }
        }
        bound
    }

    fn update(&mut self, call: &'a Call) {
        if call.command == cmd::vkUpdateDescriptorSets {
            call.items("pDescriptorWrites")
                .iter()
                .for_each(|each| write(self.written.entry(each.u64("dstSet")).or_default(), each));
        }
    }

    fn follow(&mut self, script: &Script, call: &'a Call, is_dispatch: bool) {
        let name = COMMANDS[call.command as usize].name;
        match call.command {
            cmd::vkCmdBindPipeline => (self.pipeline, self.shaders) = (call.u64("pipeline"), BTreeMap::new()),
            cmd::vkCmdBindShadersEXT => {
                self.pipeline = 0;
                self.shaders.extend(call.numbers("pStages").zip(call.numbers("pShaders").chain(std::iter::repeat(0))));
            }
            cmd::vkCmdBindDescriptorSets => self.bind_sets(script, call),
            cmd::vkCmdBindDescriptorSets2 => self.bind_sets(script, call.info()),
            cmd::vkCmdPushDescriptorSet => {
                let (set, pushed) = self.sets.entry(call.u32("set")).or_default();
                *set = 0;
                call.items("pDescriptorWrites").iter().for_each(|each| write(pushed, each));
            }
            _ if name.starts_with("vkCmdPushConstants") => _ = self.commands.insert((name, call.u64("offset")), call),
            _ if is_dispatch => {}
            _ if name.starts_with("vkCmdBindIndexBuffer") => {
                _ = self.inputs.insert("indices".into(), (call.u64("buffer"), call.u64("offset")))
            }
            _ if name.starts_with("vkCmdBindVertexBuffers") => {
                let names = (call.u64("firstBinding")..u64::MAX).map(|binding| format!("vertices {binding}"));
                self.inputs.extend(names.zip(call.numbers("pBuffers").zip(call.numbers("pOffsets"))));
            }
            _ if name.starts_with("vkCmdSet") && !name.contains("Event") => {
                _ = self.commands.insert((name, call.u64("faceMask")), call)
            }
            _ => {}
        }
    }

    fn bind_sets(&mut self, script: &Script, bind: &impl Fields) {
        let mut offsets = bind.numbers("pDynamicOffsets");
        for (number, set) in (bind.u32("firstSet")..u32::MAX).zip(bind.numbers("pDescriptorSets")) {
            self.sets.insert(number, (set, Descriptors::new()));
            self.dynamic_offsets.retain(|(own, ..), _| *own != number);
            let mut bindings: Vec<&Value> = set_layout(script, set).items("pBindings").iter().collect();
            let dynamic = [DescriptorType::UNIFORM_BUFFER_DYNAMIC, DescriptorType::STORAGE_BUFFER_DYNAMIC];
            bindings.retain(|binding| dynamic.iter().any(|kind| binding.is("descriptorType", *kind)));
            bindings.sort_by_key(|binding| binding.u32("binding"));
            let elements = |binding: &Value| {
                let at = binding.u32("binding");
                (0..binding.u32("descriptorCount")).map(move |element| (number, at, element))
            };
            self.dynamic_offsets.extend(bindings.into_iter().flat_map(elements).zip(&mut offsets));
        }
    }

    /// Each with its name and its dynamic offset.
    fn descriptors(&self) -> impl Iterator<Item = (String, &'a Value, u64)> {
        self.sets.iter().flat_map(move |(number, (set, pushed))| {
            self.written.get(set).unwrap_or(pushed).iter().map(move |(&(binding, element), info)| {
                let index = if element > 0 { format!("[{element}]") } else { String::new() };
                let offset = self.dynamic_offsets.get(&(*number, binding, element)).copied().unwrap_or(0);
                (format!("set {number}, binding {binding}{index}"), *info, offset)
            })
        })
    }

    pub fn views(&self) -> Vec<(String, u64)> {
        self.descriptors().map(|(name, info, _)| (name, info.u64("imageView"))).filter(|(_, view)| *view != 0).collect()
    }

    /// Each with its name and its offset.
    pub fn buffers(&self) -> Vec<(String, u64, u64)> {
        let inputs = self.inputs.iter().map(|(name, (buffer, offset))| (name.clone(), *buffer, *offset));
        let described = self
            .descriptors()
            .map(|(name, info, offset)| (name, info.u64("buffer"), info.u64("offset").saturating_add(offset)));
        inputs.chain(described).filter(|(_, buffer, _)| *buffer != 0).collect()
    }
}

fn write<'a>(descriptors: &mut Descriptors<'a>, write: &'a Value) {
    let infos = write.items("pImageInfo").iter().chain(write.items("pBufferInfo"));
    let places = (write.u32("dstArrayElement")..MAX_ELEMENTS).map(|element| (write.u32("dstBinding"), element));
    descriptors.extend(places.zip(infos));
}
