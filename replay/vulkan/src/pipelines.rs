//! What a pipeline is made of: its libraries, and its shaders.

use crate::objects::Objects;
use crate::own_objects;
use ash::vk::ShaderStageFlags;
use retake_format::Value;
use retake_replay::Error;
use retake_spirv::{Inputs, Listed, Module};
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::view::{
    VkComputePipelineCreateInfo, VkGraphicsPipelineCreateInfo, VkPipelineLibraryCreateInfoKHR,
    VkPipelineShaderStageCreateInfo, VkRayTracingPipelineCreateInfoKHR, VkShaderCreateInfoEXT,
    VkShaderDescriptorSetAndBindingMappingInfoEXT, VkShaderModuleCreateInfo, VkSpecializationInfo,
    VkSpecializationMapEntry,
};
use retake_vulkan_schema::{Class, Fields, View, set, st};
use std::borrow::Cow;
use std::collections::HashSet;

pub const RAY_STAGES: ShaderStageFlags = ShaderStageFlags::from_raw(
    ShaderStageFlags::RAYGEN_KHR.as_raw()
        | ShaderStageFlags::ANY_HIT_KHR.as_raw()
        | ShaderStageFlags::CLOSEST_HIT_KHR.as_raw()
        | ShaderStageFlags::MISS_KHR.as_raw()
        | ShaderStageFlags::INTERSECTION_KHR.as_raw()
        | ShaderStageFlags::CALLABLE_KHR.as_raw(),
);

/// One stage of a pipeline, or a shader object.
pub struct StageShader<'a> {
    pub stage: ShaderStageFlags,
    pub entry: Cow<'a, str>,
    pub specialization: Option<VkSpecializationInfo<'a>>,
    pub code: &'a Value,
    /// The id of its module, or 0.
    pub module: u64,
    /// Where its bindings lie in descriptor heaps.
    pub mappings: Option<VkShaderDescriptorSetAndBindingMappingInfoEXT<'a>>,
}

impl<'a> StageShader<'a> {
    pub fn of_stage(objects: &'a dyn Creations, info: VkPipelineShaderStageCreateInfo<'a>) -> Result<Self, Error> {
        let module = info.chained::<VkShaderModuleCreateInfo>().or_else(|| info.module().info(objects));
        let module = module.ok_or_else(|| Error::Invalid("a stage of a pipeline has no shader".into()))?;
        let specialization = info.pSpecializationInfo();
        Ok(Self {
            stage: info.stage(),
            entry: info.pName(),
            specialization,
            code: module.pCode(),
            module: info.module().0,
            mappings: info.chained(),
        })
    }

    pub fn of_object(info: VkShaderCreateInfoEXT<'a>) -> Result<Self, Error> {
        let entry = info.pName().ok_or_else(|| Error::Invalid("a shader object has no entry point".into()))?;
        Ok(Self {
            stage: info.stage(),
            entry,
            specialization: info.pSpecializationInfo(),
            code: info.pCode(),
            module: 0,
            mappings: info.chained(),
        })
    }

    pub fn inputs(&self, objects: &Objects, push_constants: &[u8]) -> Result<Inputs, Error> {
        let data = self.specialization.map_or(Ok(&[][..]), |constants| objects.source.bytes(constants.pData()))?;
        let constant = |item: VkSpecializationMapEntry| {
            Some((item.constantID(), u32::from_le_bytes(*data.get(item.offset() as usize..)?.first_chunk()?)))
        };
        let entries = self.specialization.into_iter().flat_map(|constants| constants.pMapEntries());
        Ok(Inputs { specialisation: entries.filter_map(constant).collect(), push_constants: push_constants.to_vec() })
    }

    pub fn parse(&self, objects: &Objects) -> Result<Module, Error> {
        let module = Module::parse(objects.source.bytes(self.code)?);
        module.ok_or_else(|| Error::Request("the shader's SPIR-V is newer than Retake's parser".into()))
    }

    pub fn list(&self, objects: &Objects, inputs: &Inputs) -> Result<(Module, Listed), Error> {
        let module = self.parse(objects)?;
        let listed =
            module.list(&self.entry, inputs).ok_or_else(|| Error::Request("Retake does not know its stage".into()))?;
        Ok((module, listed))
    }
}

/// Returns a shader's new code, if it changes.
pub type Rewrite<'a> = dyn Fn(&Objects, &StageShader) -> Result<Option<Vec<u32>>, Error> + 'a;

/// Rewrites the stages of a pipeline's info.
pub fn replace_shaders(objects: &mut Objects, info: &mut Value, rewrite: &Rewrite) -> Result<(), Error> {
    let mut replace = |stage: &mut Value| {
        let Some(old) = VkPipelineShaderStageCreateInfo::of(stage) else { return Ok(()) };
        if let Some(words) = rewrite(objects, &StageShader::of_stage(objects, old)?)? {
            let module =
                own_objects::shader_module(objects, &Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes)))?;
            set!(stage, VkPipelineShaderStageCreateInfo { module: module });
            stage.unchain(st::VkShaderModuleCreateInfo);
        }
        Ok(())
    };
    let mut result = Ok(());
    info.visit_mut(&mut |_, stage| result = std::mem::replace(&mut result, Ok(())).and_then(|()| replace(stage)));
    result
}

/// The infos of a pipeline and of the libraries that it links.
pub fn parts(objects: &dyn Creations, pipeline: u64) -> Vec<&Value> {
    let (mut parts, mut waiting, mut seen) = (Vec::new(), vec![pipeline], HashSet::new());
    while let Some(next) = waiting.pop() {
        let info = objects.info(Class::Pipeline, next);
        let linked = VkGraphicsPipelineCreateInfo::of(info).and_then(View::chained::<VkPipelineLibraryCreateInfoKHR>);
        let linked = linked.or_else(|| VkRayTracingPipelineCreateInfoKHR::of(info)?.pLibraryInfo());
        let libraries = linked.into_iter().flat_map(|linked| linked.pLibraries());
        waiting.extend(libraries.map(|library| library.0).filter(|library| seen.insert(*library)));
        parts.push(info);
    }
    parts
}

pub fn shaders(objects: &dyn Creations, pipeline: u64) -> Result<Vec<StageShader<'_>>, Error> {
    let stages = parts(objects, pipeline).into_iter().flat_map(|part| {
        let graphics = VkGraphicsPipelineCreateInfo::of(part).into_iter().flat_map(|info| info.pStages());
        let rays = VkRayTracingPipelineCreateInfoKHR::of(part).into_iter().flat_map(|info| info.pStages());
        graphics.chain(rays).chain(VkComputePipelineCreateInfo::of(part).map(|info| info.stage()))
    });
    stages.map(|stage| StageShader::of_stage(objects, stage)).collect()
}
