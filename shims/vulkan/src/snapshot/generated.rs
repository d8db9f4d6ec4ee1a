//! Saves what an execution of generated commands can choose from.

use super::Recorder;
use crate::tracking::Objects;
use ash::vk::Handle;
use retake_format::{Call, Section};
use retake_vulkan_schema::generated::execution;
use retake_vulkan_schema::{Class, make};
use rustc_hash::FxHashMap;

/// For each execution set's id, the id of the object that the capture last put at each index.
pub type Described = FxHashMap<u64, FxHashMap<u32, u64>>;

impl Recorder {
    /// Writes whatever has changed in an execution's set since the capture last described it.
    pub(super) fn describe_execution_set(&mut self, objects: &mut Objects, call: &Call) {
        let Some(handle) = execution(call).map(|info| info.indirectExecutionSet().0) else { return };
        let Some(set) = objects.get(Class::IndirectExecutionSetEXT, handle).map(|set| set.id) else { return };
        let section = if self.execution_sets.contains_key(&set) { Section::Frames } else { Section::Setup };
        let (described, mut pipelines, mut shaders) = (self.execution_sets.entry(set).or_default(), vec![], vec![]);
        for (&index, object) in objects.execution_sets.get(&handle).into_iter().flatten() {
            if !objects.is_live(object) || described.insert(index, object.id) == Some(object.id) {
                continue;
            }
            match object.class {
                Class::Pipeline => pipelines
                    .push(make!(VkWriteIndirectExecutionSetPipelineEXT { index: index, pipeline: object.handle })),
                _ => shaders.push(make!(VkWriteIndirectExecutionSetShaderEXT { index: index, shader: object.handle })),
            }
        }
        let device = self.device.api.handle().as_raw();
        let mut update = match (pipelines.is_empty(), shaders.is_empty()) {
            (true, true) => return,
            (false, _) => {
                make!(vkUpdateIndirectExecutionSetPipelineEXT(device: device, indirectExecutionSet: handle, pExecutionSetWrites: pipelines))
            }
            _ => {
                make!(vkUpdateIndirectExecutionSetShaderEXT(device: device, indirectExecutionSet: handle, pExecutionSetWrites: shaders))
            }
        };
        self.rename(objects, &mut update, &[]);
        self.recording.call(section, &update);
    }
}
