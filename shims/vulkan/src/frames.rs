//! Where frames end, and what is done with each: nothing, measuring or recording.
//!
//! A frame begins at its first submit or present, so that a program which redraws on demand has its next frame
//! captured. While a frame is recorded, the capturer's lock is held across each submit, which puts them in one order.
//! Where another thread presents, [`late`] says where a recording starts and what goes into it.

mod lagging;
mod probes;

use crate::device::Device;
use crate::late::{self, Cut, Role};
use crate::live::{self, COLLECTOR};
use crate::snapshot::{CaptureFailure, Recorder};
use crate::submits::{self, marked_boundary};
use crate::{lock, readiness, slice};
use ash::vk;
use retake_format::{Api, Call, Note, NoteKind};
use retake_runtime::guard::{self, shielded};
use retake_runtime::wire::Window;
use retake_runtime::{Boundary, Layer, Phase, Session, now_ns, thread_number};
use retake_vulkan_schema::submits::batches;

use retake_vulkan_schema::{Reader, cmd};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// A program that could present is taken not to after this many submits of work with no window.
const SUBMITS_WITHOUT_WINDOW: u32 = 8;
/// Timing a submit can cost more than a small submit does, so with more of them the frame is not the program's own.
const MAX_TIMED_SUBMITS: u32 = 2000;
const LIVE_WAIT: Duration = Duration::from_secs(5);

static CAPTURER: Mutex<Capturer> = Mutex::new(Capturer::new());
static IS_RECORDING: AtomicBool = AtomicBool::new(false);

struct Capturer {
    session: Option<Session>,
    /// Those that were made before the session.
    windows: Vec<Window>,
    wayland: Vec<WaylandSurface>,
    /// `None` until the frame has begun.
    phase: Option<Phase>,
    recorder: Option<Recorder>,
    /// Of the recording, unless it is taken as it comes.
    cut: Option<Cut>,
    /// How many recordings in a row have not been their picture's work.
    wrong_cuts: u32,
    has_window: bool,
    /// A second device has had work in this frame before its recording began.
    passed_device: Option<Note>,
    /// The key of the device that ended the last frame.
    shown_by: usize,
    submits_of_work: u32,
    /// Of this frame, and of the one before it.
    submits: [u32; 2],
}

struct WaylandSurface {
    surface: u64,
    display: usize,
    is_listening: bool,
}

pub fn surface_made(surface: u64, window: Window, wayland_display: Option<usize>) {
    shielded(|| {
        let capturer = &mut *lock(&CAPTURER);
        capturer.found_window();
        capturer.wayland.retain(|known| known.surface != surface);
        capturer.wayland.extend(wayland_display.map(|display| WaylandSurface {
            surface,
            display,
            is_listening: false,
        }));
        match &mut capturer.session {
            Some(session) => session.announce_window(window),
            None => capturer.windows.push(window),
        }
    });
}

pub fn device_made(program: &str) {
    extern "C" fn at_exit() {
        // Another thread may hold the lock for as long as the driver keeps it.
        shielded(|| CAPTURER.try_lock().map(|mut capturer| capturer.program_ending()).ok());
    }
    shielded(|| {
        let capturer = &mut *lock(&CAPTURER);
        if capturer.session.is_some() {
            return;
        }
        let Some(mut session) = Session::attach_as(Layer::Vulkan, program.to_owned()) else { return };
        guard::install();
        capturer.windows.drain(..).for_each(|window| session.announce_window(window));
        COLLECTOR.start(&session);
        if session.config().draw_stacks {
            live::begin_taking_stacks();
        }
        live::set_measuring(session.is_told_to_measure());
        capturer.session = Some(session);
        // SAFETY: the library is never unloaded.
        unsafe { libc::atexit(at_exit) };
    });
}

pub fn device_ending(device: &Arc<Device>) {
    shielded(|| {
        let capturer = &mut *lock(&CAPTURER);
        if capturer.recorder_of(device).is_some() {
            capturer.stop_recording();
        }
        lock(&device.timer).collect(device);
    });
    lock(&device.timer).destroy(device);
}

fn recording() -> Option<MutexGuard<'static, Capturer>> {
    IS_RECORDING.load(Relaxed).then(|| lock(&CAPTURER))
}

pub unsafe fn before_host_call(device: &Arc<Device>, command: u32, args: &[u64]) {
    if command == cmd::vkBeginCommandBuffer {
        shielded(|| lagging::let_presenter_catch_up(device));
    }
    // SAFETY: the arguments are valid for the command.
    shielded(|| recording()?.recorder_of(device).map(|recorder| unsafe { recorder.before_host_call(command, args) }));
}

pub unsafe fn after_host_call(device: &Arc<Device>, command: u32, args: &[u64], result: u64) {
    // SAFETY: the arguments are valid for the command.
    shielded(|| {
        recording()?.recorder_of(device).map(|recorder| unsafe { recorder.after_host_call(command, args, result) })
    });
}

/// While a frame of this device is recorded, `call` gets the recorder, and no submit comes between its steps.
pub fn with_recorder<T>(device: &Arc<Device>, call: impl FnOnce(Option<&mut Recorder>) -> T) -> T {
    let mut capturer = shielded(recording).flatten();
    call(capturer.as_mut().and_then(|capturer| capturer.recorder_of(device)))
}

/// `receiver` is the call's device or queue.
pub fn untracked_call(receiver: u64, command: &str) {
    shielded(|| recording()?.recorder_of(&Device::of(receiver)).map(|recorder| recorder.note_untracked(command)));
}

pub unsafe fn submit(device: &Arc<Device>, command: u32, args: &[u64]) -> u64 {
    let prepared = shielded(|| {
        let mut reader = Reader::default();
        // SAFETY: the arguments are those of a submit.
        let call = Call { thread: thread_number(), ..unsafe { reader.call(command, args) } };
        let mut capturer = lock(&CAPTURER);
        capturer.submits[0] = capturer.submits[0].saturating_add(1);
        let role = if capturer.ends_at_presents() { late::role_of(&mut device.objects(), &call) } else { Role::Own };
        capturer.begin_frame(device, Some(&role));
        let is_left_out = capturer.leaves_out(device, |cut| cut.submit(&role));
        capturer.record(device, |recorder| match is_left_out {
            true => recorder.leave_out(&call),
            false => recorder.submit(args[0], &call, &reader.unknown),
        });
        let is_recorded = capturer.recorder_of(device).is_some() && !is_left_out;
        let capturer = is_recorded.then_some(capturer);
        let mut objects = device.objects();
        let family = objects.queue_family(args[0]);
        let has_work = submits::track(&mut objects, device, family, &call);
        drop(objects);

        let (start_ns, mut timer) = (now_ns(), lock(&device.timer));
        let Some(family) = family.filter(|_| live::is_measuring()) else {
            timer.skip();
            return (call, has_work, capturer, None);
        };
        timer.collect(device);
        // SAFETY: as above.
        let bracketed = unsafe { timer.bracket(device, family, command, args) };
        COLLECTOR.add_overhead(now_ns() - start_ns);
        (call, has_work, capturer, bracketed)
    });
    let bracketed = prepared.as_ref().and_then(|prepared| prepared.3.as_ref()).map(|bracketed| bracketed.args(args));
    // SAFETY: the program's own submit, perhaps with the timer's command buffers added.
    let result = live::timed(command, || unsafe {
        device.forward_to_queue(command, bracketed.as_ref().map_or(args, |args| args))
    });
    shielded(|| {
        let (call, has_work, capturer, bracketed) = prepared?;
        if bracketed.is_some() && result == 0 {
            let _using = device.using_queue();
            // SAFETY: the program is inside a call on the queue.
            unsafe { lock(&device.timer).submitted(device, args[0]) };
        }
        let is_recorded = capturer.is_some();
        let mut capturer = capturer.unwrap_or_else(|| lock(&CAPTURER));
        let boundary = capturer.boundary_at_submit(device, &call, has_work);
        if is_recorded {
            capturer.record(device, |recorder| recorder.submitted(args[0], &call, has_work));
        }
        boundary.map(|boundary| capturer.end_frame(boundary, true))
    });
    result
}

pub unsafe fn present(device: &Arc<Device>, args: &[u64]) -> u64 {
    let command = cmd::vkQueuePresentKHR;
    let held = shielded(|| {
        let mut capturer = lock(&CAPTURER);
        capturer.found_window();
        // SAFETY: the program's own info.
        let (followed, shown) = unsafe {
            let info = &*(args[1] as *const vk::PresentInfoKHR);
            let followed = capturer.followed_among(device, slice(info.p_swapchains.cast(), info.swapchain_count));
            (followed, followed.and_then(|position| lagging::shown_by(device, info, position)))
        };
        capturer.begin_frame(device, None);
        if followed.is_some() && capturer.leaves_out(device, |cut| cut.present(shown)) {
            return (None, shown, true);
        }
        // SAFETY: the arguments are those of a present.
        capturer.record(device, |recorder| {
            let call = Call { thread: thread_number(), ..unsafe { Reader::default().call(command, args) } };
            recorder.present(args[0], call, followed)
        });
        (capturer.recorder.is_some().then_some(capturer), shown, followed.is_some())
    });
    // SAFETY: the program's own call.
    let result = live::timed(command, || unsafe { device.forward_to_queue(command, args) });
    shielded(|| {
        let (held, shown, is_followed) = held?;
        let (is_recorded, mut capturer) = (held.is_some(), held.unwrap_or_else(|| lock(&CAPTURER)));
        if is_followed {
            device.objects().back_buffers.presented(shown);
            capturer.shown_by = device.key;
        }
        capturer.recorder.iter().for_each(|recorder| recorder.recording.in_flight(None));
        // SAFETY: the program's own info.
        unsafe { capturer.poll_wayland(device, &*(args[1] as *const _)) };
        (is_followed && capturer.ends_at_presents()).then(|| capturer.end_frame(Boundary::Present, is_recorded))
    });
    result
}

impl Capturer {
    const fn new() -> Self {
        Self {
            session: None,
            windows: Vec::new(),
            wayland: Vec::new(),
            phase: None,
            recorder: None,
            cut: None,
            wrong_cuts: 0,
            has_window: false,
            passed_device: None,
            shown_by: 0,
            submits_of_work: 0,
            submits: [0; 2],
        }
    }

    fn boundary(&self) -> Boundary {
        self.session.as_ref().map_or(Boundary::Auto, |session| session.config().boundary)
    }

    fn ends_at_presents(&self) -> bool {
        self.has_window && matches!(self.boundary(), Boundary::Auto | Boundary::Present | Boundary::Flush)
    }

    unsafe fn poll_wayland(&mut self, device: &Device, present: &vk::PresentInfoKHR) {
        let Some(session) = &mut self.session else { return };
        for known in &mut self.wayland {
            // SAFETY: the program is presenting to the surface, so its display is live.
            unsafe {
                let mut swapchains = slice(present.p_swapchains.cast::<u64>(), present.swapchain_count).iter();
                if swapchains.any(|swapchain| device.objects().resources.surface_of(*swapchain) == Some(known.surface))
                {
                    if !std::mem::replace(&mut known.is_listening, true) {
                        session.listen_on_wayland(known.display as _);
                    }
                    session.poll_wayland(known.display as _);
                }
            }
        }
    }

    fn recorder_of(&mut self, device: &Arc<Device>) -> Option<&mut Recorder> {
        self.recorder.as_mut().filter(|recorder| Arc::ptr_eq(&recorder.device, device))
    }

    fn take_recorder(&mut self) -> Option<Recorder> {
        IS_RECORDING.store(false, Relaxed);
        self.cut = None;
        self.recorder.take()
    }

    /// `role` is that of the submit in hand, or `None` for a present.
    fn begin_frame(&mut self, device: &Arc<Device>, role: Option<&Role>) {
        self.leave_probe_for(device);
        let Some(session) = &mut self.session else { return readiness::set_armed(false) };
        let phase = *self.phase.get_or_insert_with(|| session.begin_frame());
        // The rest of a frame whose capture was put off is idle, but it records commands for the next.
        readiness::set_armed((phase != Phase::Idle || session.records_next()) && !session.config().monitor);
        let starts = self.recorder.is_none() && !self.passes_over(device) && self.starts_recording(device, role);
        let Some(session) = &mut self.session else { return };
        // Measuring goes on while a capture waits for its frame to begin.
        let is_measured = phase != Phase::Idle && self.recorder.is_none() && !starts;
        live::set_measuring(is_measured && (self.submits[0] <= MAX_TIMED_SUBMITS || session.config().monitor));
        match &mut self.recorder {
            Some(recorder) if !Arc::ptr_eq(&recorder.device, device) => {
                recorder.recording.note(probes::second_device(device))
            }
            None if starts => {
                let Some(mut recording) = session.start_recording(Api::Vulkan, device.driver()) else {
                    self.phase = Some(Phase::Idle);
                    return;
                };
                settle_timers();
                COLLECTOR.attach(&mut recording);
                self.passed_device.take().into_iter().for_each(|note| recording.note(note));
                if self.submits[1] > MAX_TIMED_SUBMITS {
                    let detail = format!(
                        "frames of more than {MAX_TIMED_SUBMITS} submits are not measured: timing would slow them several times"
                    );
                    recording.note(Note::new(NoteKind::Remark, "live timeline", detail));
                }
                self.recorder = Some(Recorder::new(Arc::clone(device), recording));
                IS_RECORDING.store(true, Relaxed);
                self.begin_cut(device, role);
            }
            _ => {}
        }
    }

    /// Runs one step of the recording, if this device is being recorded, and gives the capture up if it fails.
    fn record(&mut self, device: &Arc<Device>, step: impl FnOnce(&mut Recorder) -> Result<(), CaptureFailure>) {
        let Some(Err(stop)) = self.recorder_of(device).map(step) else { return };
        let (Some(recorder), Some(session)) = (self.take_recorder(), &mut self.session) else { return };
        self.phase = Some(Phase::Idle);
        session.cancel_recording(matches!(stop, CaptureFailure::Unlogged | CaptureFailure::WrongWork));
        match stop {
            CaptureFailure::Unlogged => {
                let frame = session.frame();
                session.say(format!(
                    "frame {frame} submits commands from before the trigger, so the next frame is captured"
                ));
                recorder.recording.abandon(None);
            }
            CaptureFailure::WrongWork => {
                self.wrong_cuts += 1;
                session.say("a thread presents late, and this frame's work could not be told from the rest, so a later frame is captured");
                recorder.recording.abandon(None);
            }
            CaptureFailure::UnknownQueue => {
                recorder.recording.abandon(Some("the program uses a queue that the layer never saw it get".to_owned()))
            }
            CaptureFailure::Driver(error) => {
                recorder.recording.abandon(Some(format!("the driver failed during the snapshot: {error:?}")))
            }
        }
    }

    fn boundary_at_submit(&mut self, device: &Arc<Device>, submit: &Call, has_work: bool) -> Option<Boundary> {
        self.submits_of_work = self.submits_of_work.saturating_add(has_work.into());
        let never_presents =
            !device.has_extension(ash::khr::swapchain::NAME) || self.submits_of_work > SUBMITS_WITHOUT_WINDOW;
        let why = match self.boundary() {
            Boundary::Submit | Boundary::Flush => {
                let is_chosen = self.boundary() == Boundary::Submit || !self.has_window;
                return (is_chosen && batches(submit).any(|batch| !batch.command_buffers.is_empty()))
                    .then_some(Boundary::Submit);
            }
            Boundary::Auto if self.has_window => return None,
            Boundary::Auto if device.has_extension(ash::ext::frame_boundary::NAME) => {
                marked_boundary(submit).map(|_| "frames end where the program marks them with VK_EXT_frame_boundary")?
            }
            Boundary::Auto if has_work && never_presents => {
                "the program does not present, so each submit that draws or dispatches ends a frame"
            }
            _ => return None,
        };
        self.recorder
            .iter_mut()
            .for_each(|recorder| recorder.recording.note(Note::new(NoteKind::Remark, "frame boundary", why)));
        Some(Boundary::Submit)
    }

    /// A frame that is not `is_recorded` does not count towards a capture that is due or in progress.
    fn end_frame(&mut self, boundary: Boundary, is_recorded: bool) {
        let Some(session) = &mut self.session else { return };
        let number = session.frame();
        match &mut self.recorder {
            Some(recorder) if is_recorded => {
                recorder.end_frame(self.cut.as_mut().map_or(number, |cut| cut.end_frame(number)), boundary)
            }
            None if is_recorded => {}
            _ => session.prolong_recording(),
        }
        COLLECTOR.end_frame(number, self.phase.take().is_some() && live::is_measuring());
        self.submits = [0, self.submits[0]];
        session.heed_cost(&COLLECTOR);
        if session.config().monitor {
            COLLECTOR.send_if_due(session, collect_timers());
        }
        readiness::frame_ended();
        let mut is_complete = session.end_frame();
        if !is_complete && self.cut.as_ref().is_some_and(Cut::is_complete) {
            session.cancel_recording(false);
            is_complete = true;
        }
        if is_complete || boundary == Boundary::Exit {
            self.wrong_cuts = 0;
            self.take_recorder().into_iter().for_each(Recorder::finish);
        }
    }

    /// The device or the program ends in the middle of a recorded frame.
    fn stop_recording(&mut self) {
        let ends_frame = self.boundary() == Boundary::Exit || (self.boundary() == Boundary::Auto && !self.has_window);
        match &self.recorder {
            Some(recorder) if ends_frame && recorder.has_work => self.end_frame(Boundary::Exit, true),
            // What there is stays, as a partial capture.
            Some(recorder) if recorder.has_work => drop(self.take_recorder()),
            // A device that only probed: the frame goes on with the next one.
            _ => self.take_recorder().into_iter().for_each(|recorder| recorder.recording.abandon(None)),
        }
    }

    fn program_ending(&mut self) {
        self.stop_recording();
        let Some(session) = self.session.as_ref().filter(|session| session.config().monitor) else { return };
        if session.frame() == 0 {
            COLLECTOR.end_frame(0, true);
        }
        COLLECTOR.send(session, collect_timers());
    }
}

/// Returns when the oldest work that is still running was submitted.
fn collect_timers() -> u64 {
    Device::all().iter().map(|device| lock(&device.timer).collect(device)).min().unwrap_or(u64::MAX)
}

fn settle_timers() {
    let is_blocked = Device::all().iter().any(|device| device.objects().queues.is_blocked());
    let start = Instant::now();
    while collect_timers() != u64::MAX && !is_blocked && start.elapsed() < LIVE_WAIT {
        std::thread::sleep(Duration::from_micros(200));
    }
}
