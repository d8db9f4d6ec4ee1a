//! One capture on its way to the launcher.

use crate::page::OUTBOX_BYTES;
use crate::spool::Spool;
use crate::wire::{self, Message};
use crate::{Boundary, Page, RawStack};
use retake_format::{Call, Note, Picture, Section, Value};
use std::collections::BTreeSet;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// Small records wait in the shared page, where the launcher finds them if the game crashes.
///
/// No method fails: once the launcher is gone, the rest is dropped. A recording that is dropped unfinished is kept as
/// a partial capture. A session has one recording at a time.
pub struct Recording {
    spool: Option<Spool>,
    page: Arc<Page>,
    sent: u64,
    record: Vec<u8>,
    /// The frame's latest records, while something may yet have to go ahead of them.
    held: Option<Vec<u8>>,
    notes: BTreeSet<Note>,
    pid: u32,
    /// The frame that set it off.
    pub(crate) hitch: Option<u64>,
    pub(crate) wants_stacks: bool,
}

impl Recording {
    pub(crate) fn begin(socket: UnixStream, page: Arc<Page>, begin: &Message) -> Self {
        page.restart_outbox(0);
        page.set_in_flight(None);
        let mut record = Vec::new();
        wire::put_message(begin, &[], &mut record);
        Self {
            spool: Spool::open(socket, &record),
            page,
            sent: 0,
            record,
            held: None,
            notes: BTreeSet::new(),
            pid: std::process::id(),
            hitch: None,
            wants_stacks: false,
        }
    }

    pub fn call(&mut self, section: Section, call: &Call) {
        match &call.args[..] {
            [others @ .., Value::Bytes(data)] if data.len() > OUTBOX_BYTES => {
                let args = others.iter().cloned().chain([Value::Null]).collect();
                self.call_with_data(section, &Call { args, result: call.result.clone(), ..*call }, data);
            }
            _ => self.call_with_data(section, call, &[]),
        }
    }

    /// Unless `data` is empty, it stands for the call's last argument, and is sent from where it lies.
    pub fn call_with_data(&mut self, section: Section, call: &Call, data: &[u8]) {
        wire::put_call(section, call, data.len(), &mut self.record);
        if let Some(held) = self.held.as_mut().filter(|_| section == Section::Frames) {
            return [&self.record[..], data].into_iter().for_each(|bytes| held.extend_from_slice(bytes));
        }
        self.post_record();
        if !data.is_empty() {
            self.post(data);
        }
    }

    /// Keeps the frame's calls back from here on. A crash loses them.
    pub fn hold(&mut self) {
        self.held.get_or_insert_default();
    }

    pub fn held_bytes(&self) -> usize {
        self.held.as_ref().map_or(0, Vec::len)
    }

    pub fn ahead_of_held(&mut self, write: impl FnOnce(&mut Self)) {
        let held = self.held.take();
        write(self);
        self.held = held;
    }

    pub fn release(&mut self) {
        self.held.take().inspect(|held| self.post(held));
    }

    /// Whether each draw is to be followed by its [`Self::caller`].
    pub fn wants_stacks(&self) -> bool {
        self.wants_stacks
    }

    /// Says where the last call was made.
    pub fn caller(&mut self, stack: &RawStack) {
        let mut payload = Vec::new();
        stack.put(&mut payload);
        wire::put_message(&Message::Caller, &payload, &mut self.record);
        match &mut self.held {
            Some(held) => held.extend_from_slice(&self.record),
            None => self.post_record(),
        }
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
        self.release();
        self.message(&Message::Finish, &[]);
    }

    /// Discards the capture, telling the user why if there is a reason.
    pub fn abandon(mut self, reason: Option<String>) {
        self.message(&Message::Abandon { reason }, &[]);
    }

    fn message(&mut self, message: &Message, payload: &[u8]) {
        wire::put_message(message, payload, &mut self.record);
        self.post_record();
    }

    fn post_record(&mut self) {
        let record = std::mem::take(&mut self.record);
        self.post(&record);
        self.record = record;
    }

    fn post(&mut self, bytes: &[u8]) {
        if self.spool.is_none() || self.page.post(bytes) {
            return;
        }
        self.flush();
        if !self.page.post(bytes) {
            self.send(bytes);
        }
    }

    fn flush(&mut self) {
        self.send(&self.page.unsent(self.sent));
    }

    fn send(&mut self, bytes: &[u8]) {
        self.spool.take_if(|spool| !spool.write(bytes, self.sent));
        if self.spool.is_none() {
            return;
        }
        self.sent += bytes.len() as u64;
        self.page.restart_outbox(self.sent);
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        // A forked child shares the spool and the page, and must touch neither.
        if self.pid == std::process::id() {
            self.release();
            self.flush();
            self.spool.iter().for_each(Spool::end);
        }
    }
}

/// The calling thread's number for [`Call::thread`].
pub fn thread_number() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    thread_local!(static NUMBER: u32 = NEXT.fetch_add(1, Ordering::Relaxed));
    NUMBER.with(|number| *number)
}
