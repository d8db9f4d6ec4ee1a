//! `vkQueueBindSparse`. Its effects are tracked as a submit's are, and a recorded frame waits for it to end.

use crate::device::Device;
use crate::snapshot::PATIENCE;
use crate::{frames, live};
use ash::vk::{self, Handle};
use retake_format::Call;
use retake_runtime::guard::shielded;
use retake_runtime::thread_number;
use retake_vulkan_schema::{Reader, cmd};
use std::sync::Arc;

/// # Safety
/// `args` must be valid for the command.
pub unsafe fn bind_sparse(device: &Arc<Device>, args: &[u64]) -> u64 {
    let command = cmd::vkQueueBindSparse;
    let forward = |fence: u64| {
        let _using = device.using_queue();
        // SAFETY: the program's own call, perhaps with a new fence where it had none.
        live::timed(command, || unsafe { device.forward(command, &[args[0], args[1], args[2], fence]) })
    };
    frames::with_recorder(device, |mut recorder| {
        let prepared = shielded(|| {
            let mut reader = Reader::default();
            // SAFETY: the caller's promise.
            let call = Call { thread: thread_number(), ..unsafe { reader.call(command, args) } };
            recorder.iter_mut().for_each(|recorder| recorder.bind_sparse(&call, &reader.unknown));
            let objects = &mut *device.objects();
            objects.bind_sparse(args[0], &call);
            (call, objects.queues.is_blocked())
        });
        let Some((recorder, (call, is_blocked))) = recorder.zip(prepared) else { return forward(args[3]) };
        // SAFETY: the info is complete.
        let create = || unsafe { device.api.create_fence(&vk::FenceCreateInfo::default(), None) }.ok();
        let own = (args[3] == 0 && !is_blocked).then(create).flatten();
        let fence = own.unwrap_or(vk::Fence::from_raw(args[3]));
        let result = forward(fence.as_raw());
        // SAFETY: the fence is live. One that may yet be signalled is leaked.
        let has_ended = unsafe {
            let wait = || device.api.wait_for_fences(&[fence], true, PATIENCE.as_nanos() as u64).is_ok();
            let has_ended = result == 0 && !is_blocked && !fence.is_null() && wait();
            own.filter(|_| has_ended).inspect(|own| device.api.destroy_fence(*own, None));
            has_ended
        };
        shielded(|| recorder.bound_sparse(&call, has_ended));
        result
    })
}
