//! What is bound at a point in a batch, found by following the calls before it. It needs no device.
//!
//! Graphics, compute and rays each have their own pipeline, shaders, descriptor sets and push constants. A push with a
//! template never arrives here, since the layer stores it as a plain push.

mod descriptor_memory;
mod descriptors;
pub mod fixed;
#[cfg(test)]
mod tests;

use crate::checked_script::CheckedScript;
use crate::pipelines::{self, StageShader};
use crate::textures::Source;
use ash::vk::{DynamicState, PipelineBindPoint, QueryType, ShaderStageFlags as ShaderStage};
use descriptor_memory::Heaps;
use descriptors::{Descriptor, SetContents, Sets};
use retake_format::{Call, Value};
use retake_replay::Error;
use retake_vulkan_schema::generated::{execution, operation_of};
use retake_vulkan_schema::handle::{VkBuffer, VkQueryPool, VkShaderEXT};
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::rays::is_trace;
use retake_vulkan_schema::schedule::Work;
use retake_vulkan_schema::view::{
    BindDescriptorSets, BindIndexBuffer, BindVertexBuffers, OneQuery, PushConstants, PushDescriptorSet, SetAttachments,
    SetScissors, SetStencil, SetViewports, VkGraphicsPipelineCreateInfo, vkCmdBindPipeline, vkCmdBindShadersEXT,
    vkCmdSetColorBlendEnableEXT, vkCmdSetDepthTestEnable, vkCmdSetDepthWriteEnable, vkCmdSetStencilTestEnable,
};
use retake_vulkan_schema::{Fields, Operation, View, cmd, event_kinds, operation};
use std::collections::BTreeMap;
use std::ops::ControlFlow;

#[derive(Default)]
pub struct Bound<'a> {
    graphics: BindPoint<'a>,
    compute: BindPoint<'a>,
    rays: BindPoint<'a>,
    /// The latest draw or dispatch, which says which bind point the questions are about.
    work: Option<&'a Call>,
    /// The commands that set dynamic state and have not been wholly overridden, oldest first.
    states: Vec<&'a Call>,
    /// Each a buffer and an offset.
    indices: Option<(u64, u64)>,
    vertices: BTreeMap<u32, (u64, u64)>,
    index_type: ash::vk::IndexType,
    /// Those that binds have given, by binding.
    strides: BTreeMap<u32, u64>,
    feedback_buffers: Vec<&'a Call>,
    /// The command that began the latest pass, and the current subpass.
    pass: Option<(&'a Call, usize)>,
    /// The pools of the program's own queries that are active.
    queries: Vec<VkQueryPool>,
    /// What the host has written to sets. Only [`Self::at`] follows that.
    contents: SetContents<'a>,
    /// The command that bound the descriptor buffers.
    descriptor_buffers: Option<&'a Call>,
    heaps: Heaps,
}

#[derive(Default)]
struct BindPoint<'a> {
    /// A pipeline and shader objects replace each other.
    pipeline: Option<u64>,
    shaders: BTreeMap<ShaderStage, VkShaderEXT>,
    sets: Sets<'a>,
    /// The commands that bound or pushed those and have not been wholly overridden, oldest first.
    binds: Vec<SetCommand<'a>>,
    /// The pushes that have not been wholly overridden, oldest first.
    constants: Vec<Push<'a>>,
}

/// Of constants, or of a heap pipeline's data.
#[derive(Clone, Copy)]
struct Push<'a> {
    call: &'a Call,
    /// The offset, and the size.
    span: (u32, u32),
    data: &'a Value,
}

struct SetCommand<'a> {
    call: &'a Call,
    /// The first, and the count.
    sets: (u32, u32),
    /// The binding, the first element and the count of each write. A push adds to earlier pushes.
    pushed: Option<Vec<[u32; 3]>>,
}

impl<'a> BindPoint<'a> {
    fn add_bind(&mut self, later: SetCommand<'a>) {
        let outlasts = |earlier: &SetCommand| match (&earlier.pushed, &later.pushed) {
            (Some(old), Some(new)) => old.iter().any(|write| !new.contains(write)),
            _ => false,
        };
        self.binds.retain(|earlier| !covers(later.sets, earlier.sets) || outlasts(earlier));
        self.binds.push(later);
    }

    fn add_push(&mut self, later: Push<'a>) {
        self.constants.retain(|earlier| !covers(later.span, earlier.span));
        self.constants.push(later);
    }
}

impl<'a> Bound<'a> {
    /// As one of the outline's events finds it.
    pub fn at(source: &'a CheckedScript<'a>, event: usize) -> Self {
        Self::walk(source, |own, _| if own < event { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    }

    /// Shows `visit` what each event finds, until it breaks.
    pub fn walk(source: &'a CheckedScript<'a>, mut visit: impl FnMut(usize, &Self) -> ControlFlow<()>) -> Self {
        let (script, mut events) = (source.script, 0);
        let mut bound = Self { contents: SetContents::new(source), ..Self::default() };
        script.setup().iter().for_each(|call| bound.contents.follow(call));
        for work in source.frames.iter().flatten() {
            match work {
                Work::Host(position) => {
                    bound.contents.follow(&script.calls[*position]);
                    bound.contents.memory.follow(*position);
                }
                Work::Batch(commands) => {
                    bound = Self { contents: bound.contents, ..Self::default() };
                    for (position, kind) in commands.iter().zip(event_kinds(script, commands)) {
                        bound.follow(&script.calls[*position]);
                        bound.contents.memory.follow(*position);
                        events += usize::from(kind.is_some());
                        if kind.is_some() && visit(events - 1, &bound).is_break() {
                            return bound;
                        }
                    }
                }
            }
        }
        bound
    }

    pub fn follow(&mut self, call: &'a Call) {
        match (operation(call.command), OneQuery::of(call)) {
            (Operation::Draw | Operation::Dispatch, _) => self.work = Some(call),
            (Operation::BeginPass, _) => self.pass = Some((call, 0)),
            (Operation::NextSubpass, _) => self.pass.iter_mut().for_each(|(_, subpass)| *subpass += 1),
            (Operation::BeginQuery, Some(query)) => self.queries.push(query.queryPool()),
            (Operation::EndQuery, Some(query)) => {
                let begun = self.queries.iter().position(|pool| *pool == query.queryPool());
                begun.into_iter().for_each(|position| _ = self.queries.remove(position));
            }
            (Operation::SetState, _) => {
                self.states.retain(|earlier| earlier.command != call.command || !overrides(call, earlier));
                self.states.push(call);
            }
            _ => self.follow_bind(call),
        }
    }

    fn follow_bind(&mut self, call: &'a Call) {
        if let Some(bind) = vkCmdBindPipeline::of(call) {
            for point in self.points(Some(bind.pipelineBindPoint()), None) {
                (point.pipeline, point.shaders) = (Some(bind.pipeline().0), BTreeMap::new());
            }
        } else if let Some(bind) = vkCmdBindShadersEXT::of(call) {
            for (position, stage) in bind.pStages().enumerate() {
                for point in self.points(None, Some(stage)) {
                    point.pipeline = None;
                    match bind.pShaders().get(position).filter(|shader| shader.0 != 0) {
                        Some(shader) => point.shaders.insert(stage, shader),
                        None => point.shaders.remove(&stage),
                    };
                }
            }
        } else if let Some(bind) = BindDescriptorSets::of(call) {
            self.points(bind.pipelineBindPoint(), bind.stageFlags()).for_each(|point| {
                point.sets.bind(bind);
                point.add_bind(SetCommand { call, sets: (bind.firstSet(), bind.descriptorSetCount()), pushed: None });
            });
        } else if let Some(push) = PushDescriptorSet::of(call) {
            self.points(push.pipelineBindPoint(), push.stageFlags()).for_each(|point| {
                point.sets.push(push);
                let pushed =
                    push.pDescriptorWrites().map(|it| [it.dstBinding(), it.dstArrayElement(), it.descriptorCount()]);
                point.add_bind(SetCommand { call, sets: (push.set(), 1), pushed: Some(pushed.collect()) });
            });
        } else if let Some(push) = PushConstants::of(call) {
            let own = Push { call, span: (push.offset(), push.size()), data: push.pValues() };
            self.points(None, Some(push.stageFlags())).for_each(|point| point.add_push(own));
        } else if let Some(bind) = BindIndexBuffer::of(call) {
            (self.indices, self.index_type) = (Some((bind.buffer().0, bind.offset())), bind.indexType());
        } else if call.command == cmd::vkCmdBindTransformFeedbackBuffersEXT {
            self.feedback_buffers.push(call);
        } else if let Some(bind) = BindVertexBuffers::of(call) {
            let buffers = bind.pBuffers().map(|buffer| buffer.0).zip(bind.pOffsets());
            self.vertices.extend((bind.firstBinding()..u32::MAX).zip(buffers));
            self.strides.extend((bind.firstBinding()..u32::MAX).zip(bind.pStrides()));
        } else {
            self.follow_descriptor_memory(call);
        }
    }

    /// The bind points that a command names, either outright or by their stages.
    fn points(
        &mut self,
        named: Option<PipelineBindPoint>,
        stages: Option<ShaderStage>,
    ) -> impl Iterator<Item = &mut BindPoint<'a>> {
        let graphics = ShaderStage::ALL_GRAPHICS | ShaderStage::TASK_EXT | ShaderStage::MESH_EXT;
        let is_named = |point, own| named == Some(point) || stages.is_some_and(|stages| stages.intersects(own));
        let graphics = is_named(PipelineBindPoint::GRAPHICS, graphics).then_some(&mut self.graphics);
        graphics
            .into_iter()
            .chain(is_named(PipelineBindPoint::COMPUTE, ShaderStage::COMPUTE).then_some(&mut self.compute))
            .chain(is_named(PipelineBindPoint::RAY_TRACING_KHR, pipelines::RAY_STAGES).then_some(&mut self.rays))
    }

    fn is_dispatch(&self) -> bool {
        self.work.is_some_and(|call| operation_of(call) == Operation::Dispatch)
    }

    /// Whether the work is a stream of commands that the device generates. It may bind what it likes.
    pub fn is_generated(&self) -> bool {
        self.work.and_then(execution).is_some()
    }

    fn point(&self) -> &BindPoint<'a> {
        match self.bind_point() {
            PipelineBindPoint::RAY_TRACING_KHR => &self.rays,
            PipelineBindPoint::COMPUTE => &self.compute,
            _ => &self.graphics,
        }
    }

    pub fn bind_point(&self) -> PipelineBindPoint {
        if self.work.is_some_and(|call| is_trace(call.command)) {
            return PipelineBindPoint::RAY_TRACING_KHR;
        }
        if self.is_dispatch() { PipelineBindPoint::COMPUTE } else { PipelineBindPoint::GRAPHICS }
    }

    pub fn pass(&self) -> Option<(&'a Call, usize)> {
        self.pass
    }

    /// `None` with shader objects.
    pub fn pipeline(&self) -> Option<u64> {
        self.point().pipeline
    }

    pub fn shader_object(&self, stage: retake_replay::listing::Stage) -> Option<u64> {
        self.point()
            .shaders
            .iter()
            .find(|(own, _)| crate::shaders::stages(**own) == [stage])
            .map(|(_, shader)| shader.0)
    }

    /// The commands that have bound transform feedback's buffers.
    pub fn feedback_buffers(&self) -> impl Iterator<Item = &'a Call> {
        self.feedback_buffers.iter().copied()
    }

    /// The infos of the pipeline and of its libraries.
    pub fn parts<'o>(&self, objects: &'o dyn Creations) -> Vec<&'o Value> {
        self.pipeline().into_iter().flat_map(|pipeline| pipelines::parts(objects, pipeline)).collect()
    }

    fn graphics_parts<'o>(&self, objects: &'o dyn Creations) -> impl Iterator<Item = VkGraphicsPipelineCreateInfo<'o>> {
        self.parts(objects).into_iter().filter_map(VkGraphicsPipelineCreateInfo::of)
    }

    pub fn shaders<'o>(&self, objects: &'o dyn Creations) -> Result<Vec<StageShader<'o>>, Error> {
        let of_object = |shader: &VkShaderEXT| match shader.info(objects) {
            Some(info) => StageShader::of_object(info),
            None => Err(Error::Invalid(format!("VkShaderEXT {} does not exist", shader.0))),
        };
        match self.pipeline() {
            _ if self.work.and_then(execution).is_some_and(|info| info.indirectExecutionSet().0 != 0) => Ok(Vec::new()),
            Some(pipeline) => pipelines::shaders(objects, pipeline),
            None => self.point().shaders.values().map(of_object).collect(),
        }
    }

    /// From offset 0, with zeros where nothing has been pushed.
    pub fn push_constants(&self, source: &CheckedScript) -> Result<Vec<u8>, Error> {
        let mut all = Vec::new();
        for push in &self.point().constants {
            let (offset, bytes) = (push.span.0 as usize, source.bytes(push.data)?);
            all.resize(all.len().max(offset + bytes.len()), 0);
            all[offset..][..bytes.len()].copy_from_slice(bytes);
        }
        Ok(all)
    }

    /// The draw or dispatch itself, and the commands that set its constants and its dynamic state.
    pub fn commands(&self) -> impl Iterator<Item = &'a Call> {
        let point = |call: &Call| match call.command {
            cmd::vkCmdSetRayTracingPipelineStackSizeKHR => PipelineBindPoint::RAY_TRACING_KHR,
            _ => PipelineBindPoint::GRAPHICS,
        };
        let states = self.states.iter().copied().filter(move |call| point(call) == self.bind_point());
        self.work.into_iter().chain(self.point().constants.iter().map(|push| push.call)).chain(states)
    }

    /// The calls of `command` that give a state its value, oldest first. None unless the state is dynamic.
    pub fn dynamic(&self, objects: &dyn Creations, state: DynamicState, command: u32) -> Vec<&'a Call> {
        let is_dynamic = self.is_dynamic(objects, state);
        self.states.iter().copied().filter(|call| is_dynamic && call.command == command).collect()
    }

    pub fn is_dynamic(&self, objects: &dyn Creations, state: DynamicState) -> bool {
        let mut listed = self.graphics_parts(objects).filter_map(|part| part.pDynamicState());
        self.pipeline().is_none() || listed.any(|list| list.pDynamicStates().any(|own| own == state))
    }

    pub fn blends(&self, objects: &dyn Creations) -> bool {
        let calls = self.dynamic(objects, DynamicState::COLOR_BLEND_ENABLE_EXT, cmd::vkCmdSetColorBlendEnableEXT);
        if calls.is_empty() {
            let states = self.graphics_parts(objects).filter_map(|part| part.pColorBlendState());
            return states.flat_map(|state| state.pAttachments()).any(|attachment| attachment.blendEnable());
        }
        let mut enabled = BTreeMap::new();
        for set in calls.into_iter().filter_map(vkCmdSetColorBlendEnableEXT::of) {
            enabled.extend((set.firstAttachment()..u32::MAX).zip(set.pColorBlendEnables()));
        }
        enabled.into_values().any(|is_on| is_on)
    }

    pub fn tests_depth(&self, objects: &dyn Creations) -> bool {
        let mut calls = self.dynamic(objects, DynamicState::DEPTH_TEST_ENABLE, cmd::vkCmdSetDepthTestEnable);
        let mut states = self.graphics_parts(objects).filter_map(|part| part.pDepthStencilState());
        match calls.pop().and_then(vkCmdSetDepthTestEnable::of) {
            Some(set) => set.depthTestEnable(),
            None => states.any(|state| state.depthTestEnable()),
        }
    }

    pub fn may_write_depth_or_stencil(&self, objects: &dyn Creations) -> bool {
        let latest = |state, command| self.dynamic(objects, state, command).pop();
        let states = || self.graphics_parts(objects).filter_map(|part| part.pDepthStencilState());
        let writes_depth = latest(DynamicState::DEPTH_WRITE_ENABLE, cmd::vkCmdSetDepthWriteEnable)
            .and_then(vkCmdSetDepthWriteEnable::of)
            .map_or_else(|| states().any(|state| state.depthWriteEnable()), |set| set.depthWriteEnable());
        let tests_stencil = latest(DynamicState::STENCIL_TEST_ENABLE, cmd::vkCmdSetStencilTestEnable)
            .and_then(vkCmdSetStencilTestEnable::of)
            .map_or_else(|| states().any(|state| state.stencilTestEnable()), |set| set.stencilTestEnable());
        (writes_depth && self.tests_depth(objects)) || tests_stencil
    }

    /// Whether a field of one of these names is other than 0, in the pipeline or in dynamic state. `None` if there is none.
    pub fn is_any_set(&self, objects: &dyn Creations, names: &[&str]) -> Option<bool> {
        let mut found = None;
        let mut look = |field: &retake_vulkan_schema::Field, value: &Value| {
            if names.contains(&field.name) {
                found = found.max(Some(value.as_u64().is_none_or(|bits| bits != 0)));
            }
        };
        self.parts(objects).into_iter().for_each(|part| part.visit(&mut look));
        self.commands().for_each(|call| call.visit(&mut look));
        found
    }

    pub fn has_active_query(&self, objects: &dyn Creations, kind: QueryType) -> bool {
        self.queries.iter().filter_map(|pool| pool.info(objects)).any(|pool| pool.queryType() == kind)
    }

    /// The image views in the bound sets, each with its name.
    pub fn views(&self) -> Vec<(String, u64)> {
        let view = |(name, descriptor)| match descriptor {
            Descriptor::Image(Source { view: view @ 1.., .. }) => Some((name, view)),
            _ => None,
        };
        self.descriptors().into_iter().filter_map(view).collect()
    }

    /// The acceleration structures in the bound sets, each with its name.
    pub fn structures(&self) -> Vec<(String, u64)> {
        let structure = |(name, descriptor)| match descriptor {
            Descriptor::Structure(structure @ 1..) => Some((name, structure)),
            _ => None,
        };
        self.descriptors().into_iter().filter_map(structure).collect()
    }

    /// The commands that bring the sets back after one with this number was bound. Sets from there on may be bound for
    /// a later pipeline, and binding them again may disturb those below, so it takes all or none.
    pub fn rebinding(&self, number: u32) -> impl Iterator<Item = &'a Call> {
        let binds = &self.point().binds;
        let is_disturbed = binds.iter().any(|bind| bind.sets.0.saturating_add(bind.sets.1) > number);
        binds.iter().filter(move |_| is_disturbed).map(|bind| bind.call)
    }

    /// The views and samplers in the bound sets, each with the name of its binding.
    pub fn images(&self) -> Vec<(String, Source)> {
        let image = |(name, descriptor): (String, Descriptor)| match descriptor {
            Descriptor::Image(image) => Some((name.split('[').next()?.to_owned(), image)),
            _ => None,
        };
        self.descriptors().into_iter().filter_map(image).collect()
    }

    /// Of all the buffers in the bound sets.
    pub fn descriptor_bytes(&self, objects: &dyn Creations) -> u64 {
        let bytes = |(_, descriptor)| match descriptor {
            Descriptor::Buffer { buffer, offset, range } => {
                Some(range.min(VkBuffer(buffer).info(objects)?.size().saturating_sub(offset)))
            }
            _ => None,
        };
        self.descriptors().into_iter().filter_map(bytes).fold(0, u64::saturating_add)
    }

    /// The buffers that are bound or in the bound sets, each with its name and its offset.
    pub fn buffers(&self) -> Vec<(String, u64, u64)> {
        let indices = self.indices.map(|input| ("indices".to_owned(), input));
        let vertices = self.vertices.iter().map(|(binding, input)| (format!("vertices {binding}"), *input));
        let inputs = indices.into_iter().chain(vertices).filter(|_| !self.is_dispatch());
        let buffer = |(name, descriptor)| match descriptor {
            Descriptor::Buffer { buffer, offset, .. } => Some((name, (buffer, offset))),
            _ => None,
        };
        let all = inputs.chain(self.descriptors().into_iter().filter_map(buffer));
        all.map(|(name, (buffer, offset))| (name, buffer, offset)).filter(|(_, buffer, _)| *buffer != 0).collect()
    }
}

/// The first and the count of the viewports, scissors or attachments that a command sets, where it may set only some.
fn elements_set(call: &Call) -> Option<(u32, u32)> {
    let viewports = || SetViewports::of(call).and_then(|set| Some((set.firstViewport()?, set.viewportCount())));
    let scissors = || SetScissors::of(call).and_then(|set| Some((set.firstScissor()?, set.scissorCount())));
    let attachments = || SetAttachments::of(call).and_then(|set| Some((set.firstAttachment()?, set.attachmentCount())));
    viewports().or_else(scissors).or_else(attachments)
}

/// Whether a call sets all that an earlier one of the same command did.
fn overrides(later: &Call, earlier: &Call) -> bool {
    if let Some((later, earlier)) = SetStencil::of(later).zip(SetStencil::of(earlier)) {
        return later.faceMask().contains(earlier.faceMask());
    }
    elements_set(later).zip(elements_set(earlier)).is_none_or(|(later, earlier)| covers(later, earlier))
}

/// Each is a start and a length.
fn covers(outer: (u32, u32), inner: (u32, u32)) -> bool {
    let end = |(start, length): (u32, u32)| u64::from(start) + u64::from(length);
    outer.0 <= inner.0 && end(inner) <= end(outer)
}
