//! One capture on its way to the launcher.

use crate::wire::{self, Message};
use crate::{Boundary, Page};
use retake_format::{Call, Note, Picture, Section};
use std::collections::BTreeSet;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// Small records wait in the shared page, where the launcher finds them if the game crashes.
///
/// No method fails: once the launcher is gone, the rest is dropped. A recording that is dropped unfinished is kept as
/// a partial capture. A session has one recording at a time.
pub struct Recording {
    socket: Option<UnixStream>,
    page: Arc<Page>,
    sent: u64,
    record: Vec<u8>,
    notes: BTreeSet<Note>,
    pid: u32,
}

impl Recording {
    pub(crate) fn begin(socket: UnixStream, page: Arc<Page>, begin: &Message) -> Self {
        page.restart_outbox(0);
        page.set_in_flight(None);
        let (record, notes) = Default::default();
        let mut recording = Self { socket: Some(socket), page, sent: 0, record, notes, pid: std::process::id() };
        recording.message(begin, &[]);
        recording.flush();
        recording
    }

    pub fn call(&mut self, section: Section, call: &Call) {
        wire::put_call(section, call, &mut self.record);
        self.post();
    }

    /// Names the command that is about to go to the driver, or `None` once it has returned.
    pub fn in_flight(&self, command: Option<u32>) {
        self.page.set_in_flight(command);
    }

    /// Says what is not exact. Repeats are dropped.
    pub fn note(&mut self, note: Note) {
        if self.notes.insert(note.clone()) {
            self.message(&Message::Note(note), &[]);
        }
    }

    pub fn attach(&mut self, name: &str, bytes: &[u8]) {
        self.message(&Message::Attach { name: name.to_owned() }, bytes);
    }

    pub fn end_frame(&mut self, number: u64, boundary: Boundary, presented: Option<&Picture>) {
        let size = presented.map(|picture| (picture.width, picture.height));
        let message = Message::EndFrame { number, boundary: boundary.name().to_owned(), size };
        self.message(&message, presented.map_or(&[], |picture| &picture.rgb));
    }

    /// Call once the last frame's present has returned: with `--exit`, the program ends soon after.
    pub fn finish(mut self) {
        self.message(&Message::Finish, &[]);
    }

    /// Discards the capture, telling the user why if there is a reason.
    pub fn abandon(mut self, reason: Option<String>) {
        self.message(&Message::Abandon { reason }, &[]);
    }

    fn message(&mut self, message: &Message, payload: &[u8]) {
        wire::put_message(message, payload, &mut self.record);
        self.post();
    }

    fn post(&mut self) {
        if self.socket.is_none() || self.page.post(&self.record) {
            return;
        }
        self.flush();
        if !self.page.post(&self.record) {
            let record = std::mem::take(&mut self.record);
            self.send(&record);
        }
    }

    fn flush(&mut self) {
        self.send(&self.page.unsent(self.sent));
    }

    fn send(&mut self, bytes: &[u8]) {
        self.socket.take_if(|socket| wire::send(socket, bytes).is_err());
        self.sent += bytes.len() as u64;
        self.page.restart_outbox(self.sent);
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        // A forked child shares the socket and the page, and must touch neither.
        if self.pid == std::process::id() {
            self.flush();
        }
    }
}

/// The calling thread's number for [`Call::thread`].
pub fn thread_number() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    thread_local!(static NUMBER: u32 = NEXT.fetch_add(1, Ordering::Relaxed));
    NUMBER.with(|number| *number)
}
