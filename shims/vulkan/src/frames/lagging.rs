//! What the capturer does about a present thread that lags: see [`late`](crate::late).

use super::{Capturer, recording};
use crate::device::Device;
use crate::late::{Cut, Role, Shown, Start, Verdict};
use crate::slice;
use crate::snapshot::CaptureFailure;
use ash::vk::{self, Handle};
use retake_format::{Note, NoteKind};
use retake_runtime::{Phase, thread_number};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Each attempt pauses the program. After so many, the capture is what lies between two presents.
const MAX_WRONG_CUTS: u32 = 3;
/// The present thread may in turn be waiting for the thread that is held.
const CATCH_UP: Duration = Duration::from_secs(1);

/// The back buffer that a present shows in one of its swapchains, if another thread drew it.
///
/// # Safety
/// The info must be valid.
pub unsafe fn shown_by(device: &Device, info: &vk::PresentInfoKHR, position: usize) -> Option<Shown> {
    let objects = &mut *device.objects();
    // SAFETY: the caller's promise.
    let (swapchains, indices) =
        unsafe { (slice(info.p_swapchains, info.swapchain_count), slice(info.p_image_indices, info.swapchain_count)) };
    let image =
        objects.resources.swapchain_image(swapchains.get(position)?.as_raw(), (*indices.get(position)?).into())?;
    objects.back_buffers.present(thread_number(), image)
}

/// Keeps a thread from beginning the frame that would draw over the captured picture before that has been shown. Wine's
/// own Direct3D 12 does so if it gets far enough ahead, which the capture's pause helps it to. A submit is too late for
/// this wait, since the program then has the queue that the present needs.
pub fn let_presenter_catch_up(device: &Arc<Device>) {
    let would_draw_over = || {
        let mut capturer = recording()?;
        capturer.recorder_of(device)?;
        let awaited = capturer.cut.as_ref()?.held_for()?;
        device.objects().back_buffers.is_next_target(thread_number(), awaited).then_some(())
    };
    let mut since = None;
    while would_draw_over().is_some() {
        if since.get_or_insert_with(Instant::now).elapsed() > CATCH_UP {
            return recording()
                .into_iter()
                .for_each(|mut capturer| capturer.cut.iter_mut().for_each(Cut::stop_holding));
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

impl Capturer {
    /// Whether a recording is to start with this submit, or with `None` this present.
    pub(super) fn starts_recording(&mut self, device: &Device, role: Option<&Role>) -> bool {
        let is_due = self.phase == Some(Phase::Recording);
        let start = device.objects().back_buffers.start(role);
        match start {
            Start::Ahead(ahead) if self.session.as_mut().is_some_and(|session| session.begin_early(ahead)) => {
                self.phase = Some(Phase::Recording);
                true
            }
            Start::Wait => is_due && self.wrong_cuts >= MAX_WRONG_CUTS,
            Start::AsUsual | Start::Ahead(_) => is_due,
        }
    }

    /// Call once the recording has started.
    pub(super) fn begin_cut(&mut self, device: &Device, role: Option<&Role>) {
        let (Some(session), Some(recorder)) = (&self.session, &mut self.recorder) else { return };
        if self.wrong_cuts >= MAX_WRONG_CUTS {
            let detail = "a thread presents late, and no frame's work could be told from the rest; the capture holds \
                          what was submitted between presents, which may be more or less than its picture's";
            return recorder.recording.note(Note::new(NoteKind::Approximate, "frame boundary", detail));
        }
        let back_buffers = &device.objects().back_buffers;
        let (start, first) = (back_buffers.start(role), back_buffers.first_serial(role));
        self.cut = Some(Cut::new(start, first, session.config().frames.max(1), session.frame()));
    }

    /// Whether the call in hand is another frame's. Gives the recording up if `judge` finds it to be the wrong work.
    pub(super) fn leaves_out(&mut self, device: &Arc<Device>, judge: impl FnOnce(&mut Cut) -> Verdict) -> bool {
        let is_recorded = self.recorder_of(device).is_some();
        let verdict = self.cut.as_mut().filter(|_| is_recorded).map(judge);
        if verdict == Some(Verdict::Retry) {
            self.record(device, |_| Err(CaptureFailure::WrongWork));
        }
        verdict == Some(Verdict::LeaveOut)
    }
}
