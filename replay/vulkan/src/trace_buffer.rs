//! Runs an event with changed shaders that write to Retake's storage buffer, which takes a set after the game's.

use crate::bound::Bound;
use crate::objects::Objects;
use crate::own_objects;
use crate::pipelines::{StageShader, replace_shaders};
use ash::vk::{self, DescriptorType};
use retake_format::Call;
use retake_replay::Error;
use retake_replay::listing::trace::BUFFER_BYTES;
use retake_vulkan_schema::handle::VkDescriptorSet;
use retake_vulkan_schema::view::PipelineCreateInfo;
use retake_vulkan_schema::{View, make, set};

/// The commands around an event that runs changed.
#[derive(Default)]
pub struct Change {
    pub apply: Vec<Call>,
    pub undo: Vec<Call>,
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
    let own = bound.parts(objects).into_iter().find_map(|part| PipelineCreateInfo::of(part)?.layout().info(objects));
    let own = own.ok_or_else(|| refusal("the pipeline has no layout"))?;
    let (mut info, mut sets) = (own.to_value(), Vec::from_iter(own.pSetLayouts().map(|layout| layout.0)));
    let number = sets.len() as u32;
    if number >= objects.device.properties.limits.max_bound_descriptor_sets {
        return Err(refusal("the pipeline leaves no descriptor set free"));
    }
    // A set may not be written while a command buffer that has bound it is recorded.
    let set = objects.cached("trace set".into(), |objects| {
        let whole = make!(VkDescriptorBufferInfo { buffer: buffer(objects)?, range: vk::WHOLE_SIZE });
        Ok(own_objects::descriptor_set(objects, "traces", [(DescriptorType::STORAGE_BUFFER, whole)])?.1)
    })?;
    sets.extend(VkDescriptorSet(set).info(objects).into_iter().flat_map(|it| it.pSetLayouts()).map(|it| it.0));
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

    let point = bound.bind_point();
    let bind = |pipeline| make!(vkCmdBindPipeline(pipelineBindPoint: point, pipeline: pipeline));
    let own_set = make!(vkCmdBindDescriptorSets(pipelineBindPoint: point, layout: layout, firstSet: number, pDescriptorSets: [set]));
    let undo = [bind(pipeline)].into_iter().chain(bound.rebinding(number).cloned()).collect();
    Ok(Change { apply: vec![bind(variant), own_set], undo })
}
