//! What is bound at a point in a batch, for observers that must know what a draw uses.

use crate::objects::Objects;
use crate::plan::Step;
use ash::vk::{self, DynamicState, PipelineBindPoint, ShaderStageFlags as ShaderStage};
use retake_format::Value;
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::{Class, Fields, NULL, cmd, st};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Default)]
pub struct Bound {
    /// The steps that bound the pipelines, unless shader objects have replaced them.
    pub graphics: Option<Rc<Step>>,
    pub compute: Option<Rc<Step>>,
    shaders: BTreeMap<u32, u64>,
    /// The latest step of each `vkCmdSet…` command.
    pub states: BTreeMap<u32, Rc<Step>>,
    pub push_constants: Vec<u8>,
    /// The step that began the latest pass, and the current subpass.
    pub pass: Option<(Rc<Step>, usize)>,
    /// The types of the program's own queries that are active.
    pub queries: Vec<u64>,
}

/// One stage's shader.
pub struct StageCode<'a> {
    /// A `VkPipelineShaderStageCreateInfo` or a `VkShaderCreateInfoEXT`.
    pub info: &'a Value,
    pub code: &'a [u8],
}

impl<'a> StageCode<'a> {
    pub fn new(objects: &'a Objects, info: &'a Value) -> Self {
        let holders =
            [info, info.chained(st::VkShaderModuleCreateInfo), objects.info(Class::ShaderModule, info.u64("module"))];
        let code =
            holders.into_iter().map(|holder| holder.get("pCode")).find(|code| **code != Value::Null).unwrap_or(&NULL);
        Self { info, code: objects.source.bytes(code).unwrap_or_default() }
    }
}

impl Bound {
    pub fn follow(&mut self, objects: &Objects, step: &Rc<Step>) {
        let (call, name) = (&step.call, step.name());
        let query_type = || objects.info(Class::QueryPool, call.u64("queryPool")).u64("queryType");
        match call.command {
            _ if step.binds(PipelineBindPoint::GRAPHICS).is_some() => self.graphics = Some(Rc::clone(step)),
            _ if step.binds(PipelineBindPoint::COMPUTE).is_some() => self.compute = Some(Rc::clone(step)),
            _ if step.begins_pass() => self.pass = Some((Rc::clone(step), 0)),
            _ if name.starts_with("vkCmdNextSubpass") => self.pass.iter_mut().for_each(|(_, subpass)| *subpass += 1),
            _ if name.starts_with("vkCmdSet") => drop(self.states.insert(call.command, Rc::clone(step))),
            _ if name.starts_with("vkCmdBeginQuery") => self.queries.push(query_type()),
            _ if name.starts_with("vkCmdEndQuery") => self.queries.retain(|kind| *kind != query_type()),
            cmd::vkCmdBindShadersEXT => {
                for (stage, shader) in call.numbers("pStages").zip(call.numbers("pShaders").chain(std::iter::repeat(0)))
                {
                    *if stage as u32 == ShaderStage::COMPUTE.as_raw() {
                        &mut self.compute
                    } else {
                        &mut self.graphics
                    } = None;
                    self.shaders.insert(stage as u32, shader);
                }
            }
            cmd::vkCmdPushConstants | cmd::vkCmdPushConstants2 => {
                let (offset, values) = match call.info() {
                    Value::Null => (call.u32("offset") as usize, call.get("pValues")),
                    info => (info.u32("offset") as usize, info.get("pValues")),
                };
                let bytes = objects.source.bytes(values).unwrap_or_default();
                self.push_constants.resize(self.push_constants.len().max(offset + bytes.len()), 0);
                self.push_constants[offset..][..bytes.len()].copy_from_slice(bytes);
            }
            _ => {}
        }
    }

    /// The infos of the graphics pipeline and of its libraries.
    pub fn parts<'a>(&self, objects: &'a Objects) -> Vec<&'a Value> {
        self.graphics.iter().flat_map(|bind| objects.pipeline_parts(bind.call.u64("pipeline"))).collect()
    }

    pub fn shader<'a>(&self, objects: &'a Objects, stage: ShaderStage) -> Option<StageCode<'a>> {
        let info = match if stage == ShaderStage::COMPUTE { &self.compute } else { &self.graphics } {
            Some(bind) => {
                let parts = objects.pipeline_parts(bind.call.u64("pipeline")).into_iter();
                parts
                    .flat_map(|part| part.items("pStages").iter().chain([part.get("stage")]))
                    .find(|info| info.is("stage", stage))?
            }
            None => objects.creation(Class::ShaderEXT, *self.shaders.get(&stage.as_raw())?)?.info(),
        };
        Some(StageCode::new(objects, info))
    }

    /// The step that set a state, if it is dynamic now.
    pub fn dynamic(&self, objects: &Objects, state: DynamicState, command: u32) -> Option<&Rc<Step>> {
        let parts = self.parts(objects);
        let mut states = parts.iter().flat_map(|part| part.get("pDynamicState").numbers("pDynamicStates"));
        self.states
            .get(&command)
            .filter(|_| self.graphics.is_none() || states.any(|found| found == state.as_raw() as u64))
    }

    pub fn blends(&self, objects: &Objects) -> bool {
        match self.dynamic(objects, DynamicState::COLOR_BLEND_ENABLE_EXT, cmd::vkCmdSetColorBlendEnableEXT) {
            Some(step) => step.call.numbers("pColorBlendEnables").any(|enabled| enabled != 0),
            None => self
                .parts(objects)
                .iter()
                .flat_map(|part| part.get("pColorBlendState").items("pAttachments"))
                .any(|blend| blend.is("blendEnable", vk::TRUE)),
        }
    }

    pub fn tests_depth(&self, objects: &Objects) -> bool {
        match self.dynamic(objects, DynamicState::DEPTH_TEST_ENABLE, cmd::vkCmdSetDepthTestEnable) {
            Some(step) => step.call.is("depthTestEnable", vk::TRUE),
            None => {
                self.parts(objects).iter().any(|part| part.get("pDepthStencilState").is("depthTestEnable", vk::TRUE))
            }
        }
    }
}
