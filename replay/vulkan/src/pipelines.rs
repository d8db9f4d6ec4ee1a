//! What a pipeline is made of: its libraries, and its shaders.

use ash::vk::ShaderStageFlags;
use retake_format::Value;
use retake_replay::Error;
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::view::{
    VkComputePipelineCreateInfo, VkGraphicsPipelineCreateInfo, VkPipelineLibraryCreateInfoKHR,
    VkPipelineShaderStageCreateInfo, VkShaderCreateInfoEXT, VkShaderModuleCreateInfo, VkSpecializationInfo,
};
use retake_vulkan_schema::{Class, View};
use std::borrow::Cow;
use std::collections::HashSet;

/// One stage of a pipeline, or a shader object.
pub struct StageShader<'a> {
    pub stage: ShaderStageFlags,
    pub entry: Cow<'a, str>,
    pub specialization: Option<VkSpecializationInfo<'a>>,
    pub code: &'a Value,
}

impl<'a> StageShader<'a> {
    pub fn of_stage(objects: &'a dyn Creations, info: VkPipelineShaderStageCreateInfo<'a>) -> Result<Self, Error> {
        let module = info.chained::<VkShaderModuleCreateInfo>().or_else(|| info.module().info(objects));
        let module = module.ok_or_else(|| Error::Invalid("a stage of a pipeline has no shader".into()))?;
        let specialization = info.pSpecializationInfo();
        Ok(Self { stage: info.stage(), entry: info.pName(), specialization, code: module.pCode() })
    }

    pub fn of_object(info: VkShaderCreateInfoEXT<'a>) -> Result<Self, Error> {
        let entry = info.pName().ok_or_else(|| Error::Invalid("a shader object has no entry point".into()))?;
        Ok(Self { stage: info.stage(), entry, specialization: info.pSpecializationInfo(), code: info.pCode() })
    }
}

/// The infos of a pipeline and of the libraries that it links.
pub fn parts(objects: &dyn Creations, pipeline: u64) -> Vec<&Value> {
    let (mut parts, mut waiting, mut seen) = (Vec::new(), vec![pipeline], HashSet::new());
    while let Some(next) = waiting.pop() {
        let info = objects.info(Class::Pipeline, next);
        let linked = VkGraphicsPipelineCreateInfo::of(info).and_then(View::chained::<VkPipelineLibraryCreateInfoKHR>);
        let libraries = linked.into_iter().flat_map(|linked| linked.pLibraries());
        waiting.extend(libraries.map(|library| library.0).filter(|library| seen.insert(*library)));
        parts.push(info);
    }
    parts
}

pub fn shaders(objects: &dyn Creations, pipeline: u64) -> Result<Vec<StageShader<'_>>, Error> {
    let stages = parts(objects, pipeline).into_iter().flat_map(|part| {
        let graphics = VkGraphicsPipelineCreateInfo::of(part).into_iter().flat_map(|info| info.pStages());
        graphics.chain(VkComputePipelineCreateInfo::of(part).map(|info| info.stage()))
    });
    stages.map(|stage| StageShader::of_stage(objects, stage)).collect()
}
