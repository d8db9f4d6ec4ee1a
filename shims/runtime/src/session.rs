//! A shim's link to the launcher: its frame count, its triggers and its messages.

use crate::keys::Keymap;
use crate::schedule::Schedule;
use crate::wayland::Keyboard;
use crate::wire::{self, Client, Message, Window};
use crate::{Boundary, Config, Layer, Page, Phase, Recording, names};
use retake_format::{Api, Driver, Note, NoteKind};
use std::collections::{HashMap, HashSet};
use std::ffi::c_void;
use std::io::{self, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Arc;

/// Names a frame in which the shim panics, for the test that the game survives that.
const PANIC_VARIABLE: &str = "RETAKE_TEST_PANIC";

pub struct Session {
    config: Config,
    client: Client,
    page: Arc<Page>,
    schedule: Schedule,
    windows: HashSet<Window>,
    shown: crate::windows::Windows,
    /// By the address of their `wl_display`.
    keyboards: HashMap<usize, Keyboard>,
    /// Counts the program's calls of `retake_capture`, and how many of them this session has seen.
    own_requests: Option<(extern "C" fn() -> u64, u64)>,
    panic_frame: Option<u64>,
}

impl Session {
    /// Call at the first context or device. `None` if there is no launcher, or if it wants another layer or program.
    pub fn attach(layer: Layer) -> Option<Self> {
        Self::attach_as(layer, names::of_this_process(None))
    }

    /// The same for a program whose [name](names) is known.
    pub fn attach_as(layer: Layer, program: String) -> Option<Self> {
        let config = Config::from_environment()
            .filter(|config| config.layer.is_none_or(|wanted| wanted == layer) && config.wants(&program))?;
        let pid = std::process::id();
        // The time keeps the name new after an `exec`, or when the shim is unloaded and loaded again.
        let path = config.folder.join(format!("{pid}-{}.page", now_ns()));
        let page = Arc::new(Page::create(&path).inspect_err(|error| complain(&config, error)).ok()?);
        if config.standing_request().exists() {
            page.request_capture();
        }
        page.set_measuring(config.monitor || config.on_hitch.is_some());
        let client = Client { pid, program, layer, page: path };
        let (schedule, windows, shown, keyboards) = Default::default();
        let own_requests = find_request_counter().map(|counter| (counter, 0));
        let panic_frame = std::env::var(PANIC_VARIABLE).ok().and_then(|frame| frame.parse().ok());
        let session = Self { config, client, page, schedule, windows, shown, keyboards, own_requests, panic_frame };
        tell(&session.config.socket(), &session.client, None, &[]).ok()?;
        Some(session)
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The number of the frame in progress.
    pub fn frame(&self) -> u64 {
        self.schedule.frame()
    }

    /// Whether what comes before [`Self::begin_frame`] is worth measuring.
    pub fn is_told_to_measure(&self) -> bool {
        self.schedule.is_told_to_measure(&self.config)
    }

    /// Call once a frame, as late as possible: at the program's first real work after the last boundary. A program
    /// that redraws on demand then has its next frame captured.
    pub fn begin_frame(&mut self) -> Phase {
        if let Some((counter, seen)) = &mut self.own_requests
            && std::mem::replace(seen, counter()) != *seen
        {
            self.schedule.record_next();
        }
        let phase = self.schedule.begin_frame(&self.config, self.page.requests(), now_ns());
        self.page.set_measuring(phase == Phase::Measuring);
        self.page.set_served(self.schedule.requests_served());
        phase
    }

    /// Call after [`Collector::end_frame`](crate::Collector::end_frame), so that a game is not slowed unasked.
    pub fn heed_cost(&mut self, collector: &crate::Collector) {
        if collector.was_costly() {
            self.schedule.back_off();
        }
    }

    /// Call when the frames so far turn out to have been counted by the wrong boundary.
    pub fn recount(&mut self, frame: u64) {
        self.schedule.recount(frame);
    }

    /// Call once the program has a window or presents. The launcher prefers such a program to one that only probes.
    pub fn note_presenting(&self) {
        self.page.set_presents();
    }

    /// Call when the frames so far, which ended for want of a window, turn out to have been a probe's. Returns whether
    /// the count starts again. If so, and the frame in progress `has_begun` for good, a capture of it slips.
    pub fn start_over(&mut self, has_begun: bool) -> bool {
        let starts_over = self.config.boundary == Boundary::Auto && self.schedule.start_over();
        if starts_over && has_begun && self.config.frame == Some(0) {
            self.schedule.record_next();
        }
        self.page.set_frames(self.schedule.frame());
        starts_over
    }

    /// Call at each present. Returns whether frames end at this window's. `size_of` gives `None` for one that is gone.
    pub fn follows_window(&mut self, window: u64, size_of: impl Fn(u64) -> Option<(u32, u32)>) -> bool {
        let followed = |session: &Self| session.shown.followed.as_ref().map(|followed| followed.0);
        let before = followed(self);
        let ends_frame = self.shown.present(window, self.config.window, now_ns(), size_of);
        if let Some((_, words)) = self.shown.followed.as_ref().filter(|_| followed(self) != before) {
            self.say(format!("the program shows several windows: {words}"));
        }
        ends_frame
    }

    /// Call at each boundary. Returns whether the recording in progress is now complete.
    pub fn end_frame(&mut self) -> bool {
        assert!(self.panic_frame != Some(self.frame()), "{PANIC_VARIABLE} is set");
        self.schedule.look_for_hitch(&self.config, now_ns());
        let complete = self.schedule.end_frame(now_ns());
        self.page.set_frames(self.schedule.frame());
        complete
    }

    /// Call when a frame begins in [`Phase::Recording`] and there is no recording yet. `None` if the launcher is gone.
    pub fn start_recording(&mut self, api: Api, driver: Driver) -> Option<Recording> {
        let Ok(socket) = wire::connect(&self.config.socket()) else {
            self.cancel_recording(false);
            return None;
        };
        let begin = Message::Begin { client: self.client.clone(), api, driver, first_frame: self.frame() };
        let mut recording = Recording::begin(socket, Arc::clone(&self.page), &begin);
        (recording.hitch, recording.wants_stacks) = (self.schedule.take_hitch(), self.config.draw_stacks);
        // Some programs write their arguments after their name.
        if let Some(name) = invoked_as().filter(|name| name.split(' ').next() != Some(&self.client.program)) {
            recording.attach(retake_format::Description::INVOKED_AS, name.as_bytes());
        }
        if let Some((_, words)) = &self.shown.followed {
            recording.note(Note::new(NoteKind::Remark, "several windows", words));
        }
        if self.config.lookup_only && self.client.layer == Layer::Gl {
            let detail = "any command that the program links to directly, rather than looks up, is missing";
            recording.note(Note::new(NoteKind::Approximate, "--lookup-only", detail));
        }
        Some(recording)
    }

    /// Call after abandoning a recording. With `retry`, the next frame is recorded in its place.
    pub fn cancel_recording(&mut self, retry: bool) {
        self.schedule.cancel(retry);
    }

    /// Call when the program begins to draw the frame `ahead` boundaries after the one in progress. Returns whether a
    /// recording is to start for it.
    pub fn begin_early(&mut self, ahead: u64) -> bool {
        self.schedule.begin_early(&self.config, ahead)
    }

    /// Call before a boundary that ends none of the frames of a recording that is due or in progress.
    pub fn prolong_recording(&mut self) {
        self.schedule.prolong();
    }

    /// Whether a capture is sure to start with the next frame.
    pub fn records_next(&self) -> bool {
        self.schedule.records_next()
    }

    /// Call when a surface is made on a Wayland display, to listen for the hotkey there.
    ///
    /// # Safety
    /// `display` is a live `wl_display`.
    pub unsafe fn listen_on_wayland(&mut self, display: *mut c_void) {
        if let Some(display) = self.gamescope_display() {
            return self.announce_window(Window::X11 { display, id: Window::ANY });
        }
        self.announce_window(Window::Wayland);
        let Some(chord) = self.config.hotkey.clone() else { return };
        let (socket, client) = (self.config.socket(), self.client.clone());
        let compile = Box::new(move |text: &[u8]| compile_keymap(&socket, &client, text));
        // A display at a known address may be a new one, so its keyboard is replaced.
        // SAFETY: the caller vouches for the display.
        match unsafe { Keyboard::bind(display.cast(), chord, compile) } {
            Ok(keyboard) => drop(self.keyboards.insert(display as usize, keyboard)),
            Err(why) => self.say_hotkey_fails(why),
        }
    }

    /// gamescope's layer turns an X11 program's surfaces into Wayland ones, on a connection that gets no keys. They
    /// still go to this display.
    fn gamescope_display(&self) -> Option<String> {
        let value = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let has_x11_window = self.windows.iter().any(|window| matches!(window, Window::X11 { .. }));
        value("GAMESCOPE_WAYLAND_DISPLAY")
            .and(value("DISPLAY"))
            .filter(|_| has_x11_window || value("WAYLAND_DISPLAY").is_none())
    }

    fn say_hotkey_fails(&self, why: impl std::fmt::Display) {
        self.say(format!("the hotkey will not work on Wayland: {why}; use `retake trigger`"));
    }

    /// Call after each present to a surface on this display.
    ///
    /// # Safety
    /// `display` is a live `wl_display`.
    pub unsafe fn poll_wayland(&mut self, display: *mut c_void) {
        let Some(keyboard) = self.keyboards.get_mut(&(display as usize)) else { return };
        // SAFETY: the caller vouches for the display.
        let heard = unsafe { keyboard.poll() };
        // Presses must not pile up behind a capture.
        (0..heard.presses).take_while(|_| self.page.waiting_requests() < 2).for_each(|_| self.page.request_capture());
        if let Some(why) = heard.fault {
            self.say_hotkey_fails(why);
        }
    }

    /// Tells the launcher where to listen for the hotkey. Repeats are dropped.
    pub fn announce_window(&mut self, window: Window) {
        self.note_presenting();
        if self.windows.insert(window.clone()) {
            self.send(&Message::Window(window), &[]);
        }
    }

    /// Shows the user one line, through the launcher.
    pub fn say(&self, text: impl Into<String>) {
        self.send(&Message::Say(text.into()), &[]);
    }

    /// Sends a status message. A launcher that is gone is no concern of the game's.
    pub fn send(&self, message: &Message, payload: &[u8]) {
        tell(&self.config.socket(), &self.client, Some(message), payload).ok();
    }
}

/// Sends the greeting and at most one status message. Returns the connection, on which an answer may come.
fn tell(socket: &Path, client: &Client, message: Option<&Message>, payload: &[u8]) -> io::Result<UnixStream> {
    let (connection, mut record) = (wire::connect(socket)?, Vec::new());
    wire::put_message(&Message::Hello(client.clone()), &[], &mut record);
    wire::send(&connection, &record)?;
    if let Some(message) = message {
        wire::put_message(message, payload, &mut record);
        wire::send(&connection, &record)?;
    }
    Ok(connection)
}

fn compile_keymap(socket: &Path, client: &Client, text: &[u8]) -> io::Result<Keymap> {
    let connection = tell(socket, client, Some(&Message::CompileKeymap), text)?;
    serde_json::from_reader::<_, Result<Keymap, String>>(BufReader::new(connection))?.map_err(io::Error::other)
}

/// The last part of the path that the program was started by. Wine changes it as it runs.
fn invoked_as() -> Option<String> {
    unsafe extern "C" {
        static program_invocation_name: *const std::ffi::c_char;
    }
    // SAFETY: the C library keeps a terminated string there.
    let path = unsafe { program_invocation_name.as_ref().map(|first| std::ffi::CStr::from_ptr(first)) }?;
    Some(names::file_name(&path.to_string_lossy()).to_owned())
}

/// With no page there is no way to the launcher, so this goes to the program's standard error.
fn complain(config: &Config, error: &io::Error) {
    // A folder that is missing means that the launcher has ended.
    if error.kind() != io::ErrorKind::NotFound {
        let folder = config.folder.display();
        let cure = match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "make room there, or set RETAKE_RUNTIME_DIR",
            _ => "a sandbox must let the program write there",
        };
        let line = format!("retake: cannot attach: {folder}: {error}; {cure}\n");
        io::stderr().write_all(line.as_bytes()).ok();
    }
}

fn find_request_counter() -> Option<extern "C" fn() -> u64> {
    // SAFETY: the process shim defines the function so, and is never unloaded. Null becomes `None`.
    unsafe { std::mem::transmute(libc::dlsym(libc::RTLD_DEFAULT, c"retake_captures_requested".as_ptr())) }
}

/// `CLOCK_MONOTONIC`, which every process on the machine shares.
pub fn now_ns() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is a valid place to write.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}
