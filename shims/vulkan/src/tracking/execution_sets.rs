//! The pipelines and shaders among which generated commands choose.

use super::{Object, Objects};
use retake_format::Call;
use retake_vulkan_schema::view::{UpdateExecutionSet, VkIndirectExecutionSetCreateInfoEXT};
use retake_vulkan_schema::{Class, View};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// What each set holds at each index, by the set's handle. An entry may outlive its object, if nothing chooses it.
pub type ExecutionSets = FxHashMap<u64, BTreeMap<u32, Arc<Object>>>;

impl Objects {
    pub(super) fn add_execution_set(&mut self, set: &Object) {
        let Some(info) = VkIndirectExecutionSetCreateInfoEXT::of(&set.call) else { return };
        let pipeline = info.pPipelineInfo().map(|info| (Class::Pipeline, info.initialPipeline().0));
        let shaders = info.pShaderInfo().into_iter().flat_map(|info| info.pInitialShaders());
        let first = pipeline.into_iter().chain(shaders.map(|shader| (Class::ShaderEXT, shader.0)));
        self.put_in_execution_set(set.handle, (0..).zip(first));
    }

    pub(super) fn update_execution_set(&mut self, call: &Call) {
        let Some(update) = UpdateExecutionSet::of(call) else { return };
        let entries = update.pExecutionSetWrites().filter_map(|write| {
            let pipeline = write.pipeline().map(|pipeline| (Class::Pipeline, pipeline.0));
            Some((write.index(), pipeline.or(write.shader().map(|shader| (Class::ShaderEXT, shader.0)))?))
        });
        self.put_in_execution_set(update.indirectExecutionSet().0, entries);
    }

    fn put_in_execution_set(&mut self, set: u64, entries: impl Iterator<Item = (u32, (Class, u64))>) {
        let found = entries.filter_map(|(index, (class, handle))| Some((index, Arc::clone(self.get(class, handle)?))));
        let found: Vec<_> = found.collect();
        self.execution_sets.entry(set).or_default().extend(found);
    }
}
