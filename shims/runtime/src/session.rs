//! A shim's standing with the launcher: its frame count, its triggers and its voice.

use crate::schedule::Schedule;
use crate::wire::{self, Client, Message, Window};
use crate::{Config, Layer, Page, Phase, Recording};
use retake_format::{Api, Driver};
use std::collections::HashSet;
use std::io;
use std::sync::Arc;

pub struct Session {
    config: Config,
    client: Client,
    page: Arc<Page>,
    schedule: Schedule,
    windows: HashSet<Window>,
}

impl Session {
    /// Call at the first context or device. `None` if there is no launcher, or if it wants the other layer.
    pub fn attach(layer: Layer) -> Option<Self> {
        let config = Config::from_environment().filter(|config| config.layer.is_none_or(|wanted| wanted == layer))?;
        let pid = std::process::id();
        // The time keeps the name new after an `exec`, or when the shim is unloaded and loaded again.
        let path = config.folder.join(format!("{pid}-{}.page", now_ns()));
        let page = Arc::new(Page::create(&path).ok()?);
        let executable = std::env::current_exe().unwrap_or_default();
        let program = executable.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let client = Client { pid, program, layer, page: path };
        let session = Self { config, client, page, schedule: Schedule::default(), windows: HashSet::new() };
        session.tell(None, &[]).ok()?;
        Some(session)
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The number of the frame in progress.
    pub fn frame(&self) -> u64 {
        self.schedule.frame()
    }

    /// Call once a frame, as late as possible: at the program's first real work after the last boundary. A program
    /// that redraws on demand then has its next frame captured.
    pub fn begin_frame(&mut self) -> Phase {
        self.schedule.begin_frame(&self.config, self.page.requests(), now_ns())
    }

    /// Call at each boundary. Returns whether the recording in progress is now complete.
    pub fn end_frame(&mut self) -> bool {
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
        Some(Recording::begin(socket, Arc::clone(&self.page), &begin))
    }

    /// Call after abandoning a recording. With `retry`, the next frame is recorded in its place.
    pub fn cancel_recording(&mut self, retry: bool) {
        self.schedule.cancel(retry);
    }

    /// Asks for a capture from inside the process, as the launcher does from outside.
    pub fn request_capture(&self) {
        self.page.request_capture();
    }

    /// Tells the launcher where to listen for the hotkey. Repeats are dropped.
    pub fn announce_window(&mut self, window: Window) {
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
        self.tell(Some(message), payload).ok();
    }

    fn tell(&self, message: Option<&Message>, payload: &[u8]) -> io::Result<()> {
        let socket = wire::connect(&self.config.socket())?;
        let mut record = Vec::new();
        wire::put_message(&Message::Hello(self.client.clone()), &[], &mut record);
        wire::send(&socket, &record)?;
        let Some(message) = message else { return Ok(()) };
        wire::put_message(message, payload, &mut record);
        wire::send(&socket, &record)
    }
}

/// `CLOCK_MONOTONIC`, which every process on the machine shares.
pub fn now_ns() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is a valid place to write.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}
