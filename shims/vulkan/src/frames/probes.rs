//! Keeps a device that only tests the driver, or works beside the game's, from taking the game's capture.

use super::Capturer;
use crate::device::Device;
use retake_format::{Note, NoteKind};
use retake_runtime::Phase;
use std::sync::Arc;

fn presents(device: &Device) -> bool {
    device.objects().resources.has_swapchain()
}

pub fn second_device() -> Note {
    Note::new(NoteKind::Unsupported, "several devices", "the frame also uses a second device, whose work is left out")
}

impl Capturer {
    /// Frames that ended for want of a window were a probe's, so they are counted again from here.
    pub(super) fn found_window(&mut self) {
        let is_first = !std::mem::replace(&mut self.has_window, true);
        let Some(session) = self.session.as_mut().filter(|_| is_first) else { return };
        session.note_presenting();
        if session.start_over(false) {
            self.phase = None;
        }
    }

    /// Drops a recording of another device, if this one is more likely the game's. The frame is then recorded on this.
    pub(super) fn leave_probe_for(&mut self, device: &Arc<Device>) {
        let is_probe = self.recorder.as_ref().is_some_and(|recorder| {
            !Arc::ptr_eq(&recorder.device, device)
                && !presents(&recorder.device)
                && (presents(device) || !recorder.has_work)
        });
        if is_probe {
            self.take_recorder().into_iter().for_each(|recorder| recorder.recording.abandon(None));
        }
    }

    /// Whether a recording must not start on this device, because another presents.
    pub(super) fn passes_over(&mut self, device: &Device) -> bool {
        let is_due = self.phase == Some(Phase::Recording);
        let passes = is_due && !presents(device) && Device::all().iter().any(|other| presents(other));
        self.has_passed_device |= passes;
        passes
    }
}
