//! Keeps a device that only tests the driver, or works beside the game's, from taking the game's capture.

use super::Capturer;
use crate::device::Device;
use retake_format::{Note, NoteKind};
use retake_runtime::Phase;
use std::sync::Arc;

fn presents(device: &Device) -> bool {
    device.objects().resources.has_swapchain()
}

pub fn second_device(device: &Device) -> Note {
    let number = 1 + Device::all().iter().take_while(|other| other.key != device.key).count();
    let detail = format!(
        "the frame also has work on device {number}, {}, which is left out; --vulkan-device {number} captures that one",
        device.driver().device
    );
    Note::new(NoteKind::Approximate, "several devices", detail)
}

impl Capturer {
    /// The position of the swapchain whose present ends the frame, if one does.
    pub(super) fn followed_among(&mut self, device: &Device, swapchains: &[u64]) -> Option<usize> {
        let Some(session) = &mut self.session else { return Some(0) };
        let size_of = |surface| Device::all().iter().find_map(|it| it.objects().resources.size_of_surface(surface));
        let mut is_followed = |swapchain: u64| {
            let surface = device.objects().resources.surface_of(swapchain);
            surface.is_none_or(|surface| session.follows_window(surface, size_of))
        };
        (0..swapchains.len()).filter(|position| is_followed(swapchains[*position])).max()
    }

    fn chosen_device(&self) -> Option<Arc<Device>> {
        let number = self.session.as_ref()?.config().vulkan_device?;
        Device::all().into_iter().nth(number.checked_sub(1)? as usize)
    }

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
                && self.chosen_device().is_none()
        });
        if is_probe {
            self.take_recorder().into_iter().for_each(|recorder| recorder.recording.abandon(None));
        }
    }

    /// Whether a recording must not start on this device, because another is the one to follow.
    pub(super) fn passes_over(&mut self, device: &Device) -> bool {
        if self.phase != Some(Phase::Recording) {
            return false;
        }
        let last_shown = || Device::all().into_iter().find(|other| other.key == self.shown_by && presents(other));
        let passes = match self.chosen_device().or_else(last_shown) {
            Some(followed) => followed.key != device.key,
            None => !presents(device) && Device::all().iter().any(|other| presents(other)),
        };
        if passes {
            self.passed_device = Some(second_device(device));
        }
        passes
    }
}
