//! Ray pipelines that a driver makes later, on threads that the program lends it.
//!
//! Their handles are not there until the operation is complete, and the program keeps their infos at least that long.

use super::{Objects, pipelines};
use crate::lock;
use ash::vk;
use retake_vulkan_schema::cmd;
use std::collections::BTreeMap;
use std::sync::Mutex;

/// The arguments of each call, by its device and its operation.
static PENDING: Mutex<BTreeMap<[u64; 2], Vec<u64>>> = Mutex::new(BTreeMap::new());

/// Returns whether the call was one that begins such an operation, or asks after one.
pub(super) unsafe fn after(objects: &Mutex<Objects>, command: u32, args: &[u64], result: u64) -> bool {
    let result = vk::Result::from_raw(result as i32);
    let is_complete = match command {
        cmd::vkCreateRayTracingPipelinesKHR if result == vk::Result::OPERATION_DEFERRED_KHR => {
            lock(&PENDING).insert([args[0], args[1]], args.to_vec());
            false
        }
        cmd::vkDeferredOperationJoinKHR => result == vk::Result::SUCCESS,
        cmd::vkGetDeferredOperationResultKHR => result != vk::Result::NOT_READY,
        _ => return false,
    };
    // The lock is held to the end, so that no other thread can learn of the completion and free the infos.
    let mut pending = lock(&PENDING);
    if let Some(creation) = is_complete.then(|| pending.remove(&[args[0], args[1]])).flatten() {
        // SAFETY: the program has not yet been told that it may free what the arguments point to.
        unsafe { pipelines::created(objects, cmd::vkCreateRayTracingPipelinesKHR, &creation) };
    }
    true
}
