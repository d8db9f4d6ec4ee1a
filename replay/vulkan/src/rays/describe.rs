//! What reports and the viewer say of builds, traces and their structures.

use crate::bound::Bound;
use crate::checked_script::CheckedScript;
use crate::objects::Objects;
use ash::vk::{self, AccelerationStructureTypeKHR as Level};
use retake_format::Call;
use retake_replay::inspect::Setting;
use retake_replay::{RayTask, RayWork};
use retake_vulkan_schema::handle::VkAccelerationStructureKHR;
use retake_vulkan_schema::rays::{Build, Header, builds, is_trace, writes_structures};
use retake_vulkan_schema::view::{
    TraceRays, VkCopyAccelerationStructureInfoKHR, VkDebugUtilsObjectNameInfoEXT, retakeAccelerationStructureContents,
};
use retake_vulkan_schema::{COMMANDS, View, cmd};

/// What a command's own arguments tell. `None` unless it traces, or builds or copies structures.
pub fn work(call: &Call) -> Option<RayWork> {
    if let Some(trace) = TraceRays::of(call).filter(|_| is_trace(call.command)) {
        let sides = [trace.width(), trace.height(), trace.depth()];
        let launches = sides.into_iter().try_fold(1_u64, |all, side| all.checked_mul(side?.into()));
        return Some(RayWork { launches, ..RayWork::of(RayTask::Trace) });
    }
    let builds = builds(call);
    if builds.is_empty() {
        let is_copy = writes_structures(call.command) || call.command == cmd::vkCmdCopyAccelerationStructureToMemoryKHR;
        return is_copy.then(|| RayWork { structures: Some(1), ..RayWork::of(RayTask::Copy) });
    }
    let is_update = |build: &Build| build.info.mode() == vk::BuildAccelerationStructureModeKHR::UPDATE;
    // An indirect build states only the most that there may be.
    let count = |kind| {
        let geometries =
            builds.iter().flat_map(|build| &build.geometries).filter(|it| it.geometry.geometryType() == kind);
        geometries.map(|it| it.offset.map(|_| u64::from(it.primitives))).sum::<Option<u64>>().filter(|count| *count > 0)
    };
    Some(RayWork {
        structures: Some(builds.len() as u64),
        triangles: count(vk::GeometryTypeKHR::TRIANGLES),
        boxes: count(vk::GeometryTypeKHR::AABBS),
        instances: count(vk::GeometryTypeKHR::INSTANCES),
        ..RayWork::of(if builds.iter().all(is_update) { RayTask::Update } else { RayTask::Build })
    })
}

/// A group for each structure in the sets that an event has bound.
pub fn settings(objects: &Objects, bound: &Bound, event: usize) -> Vec<Setting> {
    let (source, mut settings) = (objects.source, Vec::new());
    for (binding, id) in bound.structures() {
        let is_named = |name: &VkDebugUtilsObjectNameInfoEXT| name.objectHandle() == id;
        let label = source.script.setup().iter().filter_map(VkDebugUtilsObjectNameInfoEXT::of).rfind(is_named);
        let label = label.and_then(|label| label.pObjectName()).map(|name| format!(" ({name})")).unwrap_or_default();
        let rows = [("object", format!("VkAccelerationStructureKHR {id}{label}"))];
        let rows = rows.into_iter().chain(history(source, VkAccelerationStructureKHR(id), event));
        let group = format!("Structure at {binding}");
        settings.extend(rows.map(|(name, value)| Setting { group: group.clone(), name: name.into(), value }));
    }
    settings
}

/// Where what it holds at an event came from.
fn history(source: &CheckedScript, structure: VkAccelerationStructureKHR, event: usize) -> Vec<(&'static str, String)> {
    for (position, earlier) in source.outline.events[..event].iter().enumerate().rev() {
        let call = &source.script.calls[earlier.call];
        let origin = ("written", format!("by event {position}, {}", COMMANDS[call.command as usize].name));
        if let Some(build) = builds(call).iter().find(|build| build.info.dstAccelerationStructure() == structure) {
            let count: u64 = build.geometries.iter().map(|geometry| u64::from(geometry.primitives)).sum();
            let items = if build.info.r#type() == Level::TOP_LEVEL { "instances" } else { "primitives" };
            let (mode, flags) = (format!("{:?}", build.info.mode()), format!("{:?}", build.info.flags()));
            return vec![origin, ("mode", mode), ("flags", flags), (items, count.to_string())];
        }
        if let Some(copy) = VkCopyAccelerationStructureInfoKHR::of(call).filter(|copy| copy.dst() == structure) {
            return vec![origin, ("copy of", format!("VkAccelerationStructureKHR {}", copy.src().0))];
        }
    }
    let mut saved = source.script.setup().iter().filter_map(retakeAccelerationStructureContents::of);
    let data =
        saved.find(|saved| saved.accelerationStructure() == structure).and_then(|it| source.lend(it.pData()).ok());
    match data.as_deref().and_then(Header::of) {
        Some(header) => vec![
            ("written", "before the frame".into()),
            ("instances", header.references.len().to_string()),
            ("bytes", header.structure_bytes.to_string()),
        ],
        None => vec![("written", "not under this name".into())],
    }
}
