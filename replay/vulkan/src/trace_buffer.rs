//! Runs an event with changed shaders that write to Retake's storage buffer, which takes a set after the game's.

use crate::bound::Bound;
use crate::descriptor_memory::{Storage, TraceBinding, TraceMapping};
use crate::objects::Objects;
use crate::own_objects;
use crate::pipelines::{StageShader, replace_shaders};
use crate::plan::Step;
use crate::player::CommandRecorder;
use ash::vk::{self, DescriptorType};
use retake_format::Call;
use retake_replay::Error;
use retake_replay::listing::trace::BUFFER_BYTES;
use retake_vulkan_schema::handle::VkDescriptorSet;
use retake_vulkan_schema::view::{PipelineCreateInfo, PushDescriptorSet};
use retake_vulkan_schema::{View, make, set};

/// The commands around an event that runs changed.
#[derive(Default)]
pub struct Change {
    /// It comes first, and its addresses are this replay's.
    pub placing: Option<Call>,
    pub apply: Vec<Call>,
    pub undo: Vec<Call>,
}

impl Change {
    /// Records all that comes before the event at `position`.
    pub fn begin(&self, recorder: &mut CommandRecorder, position: usize) -> Result<(), Error> {
        if let Some(call) = &self.placing {
            recorder.step(&Step::unmoved(recorder.objects, call.clone(), position, None)?);
        }
        self.apply.iter().try_for_each(|call| recorder.call(call.clone(), position))
    }
}

/// Is given a shader and the number of the buffer's set, and returns its new code if it changes.
pub type Rewrite<'a> = dyn Fn(&Objects, &StageShader, u32) -> Result<Option<Vec<u32>>, Error> + 'a;

pub fn buffer(objects: &mut Objects) -> Result<u64, Error> {
    own_objects::buffer(objects, "trace", BUFFER_BYTES.into())
}

/// `purpose` names the rewriting.
pub fn change(objects: &mut Objects, bound: &Bound, purpose: &str, rewrite: &Rewrite) -> Result<Change, Error> {
    let refusal = |why: &str| Error::Request(why.into());
    let pipeline = bound.pipeline().ok_or_else(|| refusal("Retake cannot change shader objects"))?;
    let (point, storage, traces) = (bound.bind_point(), Storage::of(&bound.parts(objects)), buffer(objects)?);
    let bind = |pipeline| make!(vkCmdBindPipeline(pipelineBindPoint: point, pipeline: pipeline));
    if storage == Storage::Heaps {
        let mapping = TraceMapping::new(objects, bound, traces)?;
        let variant = objects.pipeline_variant(
            pipeline,
            &format!("{purpose} in set {}", mapping.set),
            &mut |objects, info| {
                mapping.add_to(info);
                replace_shaders(objects, info, &|objects, shader| rewrite(objects, shader, mapping.set))
            },
        )?;
        return Ok(Change { placing: Some(mapping.push), apply: vec![bind(variant)], undo: vec![bind(pipeline)] });
    }
    let own = bound.parts(objects).into_iter().find_map(|part| PipelineCreateInfo::of(part)?.layout().info(objects));
    let own = own.ok_or_else(|| refusal("the pipeline has no layout"))?;
    let (mut info, mut sets) = (own.to_value(), Vec::from_iter(own.pSetLayouts().map(|layout| layout.0)));
    let number = sets.len() as u32;
    if number >= objects.device.properties.limits.max_bound_descriptor_sets {
        return Err(refusal("the pipeline leaves no descriptor set free"));
    }
    let in_buffer = (storage == Storage::Buffers).then(|| TraceBinding::new(objects, bound, traces)).transpose()?;
    match &in_buffer {
        Some(binding) => sets.push(binding.set_layout),
        None => sets.extend(own_set(objects)?.info(objects).into_iter().flat_map(|it| it.pSetLayouts()).map(|it| it.0)),
    }
    set!(&mut info, VkPipelineLayoutCreateInfo { pSetLayouts: sets });
    let layout = own_objects::once(
        objects,
        &format!("traced layout of {pipeline}"),
        make!(vkCreatePipelineLayout(pCreateInfo: info)),
    )?;
    let variant =
        objects.pipeline_variant(pipeline, &format!("{purpose} with layout {layout}"), &mut |objects, info| {
            if PipelineCreateInfo::of(info).is_some_and(|info| info.layout().0 != 0) {
                set!(info, PipelineCreateInfo { layout: layout });
            }
            replace_shaders(objects, info, &|objects, shader| rewrite(objects, shader, number))
        })?;

    if let Some(TraceBinding { bind: placing, index, .. }) = in_buffer {
        let offset = make!(vkCmdSetDescriptorBufferOffsetsEXT(pipelineBindPoint: point, layout: layout, firstSet: number, pBufferIndices: [index], pOffsets: [0]));
        let mut apply = Vec::from_iter(bound.set_commands(number).into_iter().cloned().chain([bind(variant)]));
        // The validation layer forgets the descriptor buffers at a push. One for a lower set does not disturb this set.
        let is_push = |call: &&Call| PushDescriptorSet::of(*call).is_some_and(|push| push.set() < number);
        let pushes = apply.iter().rev().skip(1).take_while(is_push).count();
        apply.insert(apply.len() - 1 - pushes, offset);
        let undo =
            bound.descriptor_buffers().into_iter().chain(bound.set_commands(number)).cloned().chain([bind(pipeline)]);
        return Ok(Change { placing: Some(placing), apply, undo: undo.collect() });
    }
    let own_set = make!(vkCmdBindDescriptorSets(pipelineBindPoint: point, layout: layout, firstSet: number, pDescriptorSets: [own_set(objects)?.0]));
    let undo = [bind(pipeline)].into_iter().chain(bound.rebinding(number).cloned()).collect();
    Ok(Change { placing: None, apply: vec![bind(variant), own_set], undo })
}

/// It is made once, since a set may not be written while a command buffer that has bound it is recorded.
fn own_set(objects: &mut Objects) -> Result<VkDescriptorSet, Error> {
    let set = objects.cached("trace set".into(), |objects| {
        let whole = make!(VkDescriptorBufferInfo { buffer: buffer(objects)?, range: vk::WHOLE_SIZE });
        Ok(own_objects::descriptor_set(objects, "traces", [(DescriptorType::STORAGE_BUFFER, whole)])?.1)
    });
    set.map(VkDescriptorSet)
}
