//! Memory that one shim and the launcher both map. It outlives a crash of the game.

use memmap2::MmapRaw;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

/// Bytes of a recording that may wait here before they are sent.
pub const OUTBOX_BYTES: usize = 256 << 10;
const OUTBOX_START: usize = 64;
const PAGE_BYTES: usize = OUTBOX_START + OUTBOX_BYTES;

#[repr(C)]
struct Counters {
    requests: AtomicU64,
    frames: AtomicU64,
    /// The position in the recording of the outbox's first byte, and of the byte after its last.
    outbox_start: AtomicU64,
    outbox_end: AtomicU64,
    /// The command in flight plus one, or 0.
    in_flight: AtomicU32,
    presents: AtomicU32,
    measuring: AtomicU32,
    served: AtomicU64,
}

pub struct Page(MmapRaw);

impl Page {
    pub fn create(path: &Path) -> io::Result<Self> {
        let mut file = File::options().read(true).write(true).create_new(true).open(path)?;
        // Written rather than sized, so that a full disk is an error here and not a SIGBUS later.
        file.write_all(&vec![0; PAGE_BYTES])?;
        MmapRaw::map_raw(&file).map(Self)
    }

    pub fn open(path: &Path) -> io::Result<Self> {
        let map = MmapRaw::map_raw(&File::options().read(true).write(true).open(path)?)?;
        if map.len() == PAGE_BYTES { Ok(Self(map)) } else { Err(io::ErrorKind::InvalidData.into()) }
    }

    fn counters(&self) -> &Counters {
        // SAFETY: the map is page-aligned and longer than `Counters`, whose atomics take any bits.
        unsafe { &*self.0.as_ptr().cast() }
    }

    /// Asks the shim for one more capture.
    pub fn request_capture(&self) {
        self.counters().requests.fetch_add(1, Relaxed);
    }

    pub fn requests(&self) -> u64 {
        self.counters().requests.load(Relaxed)
    }

    /// Those for which no capture has begun.
    pub fn waiting_requests(&self) -> u64 {
        self.requests().saturating_sub(self.counters().served.load(Relaxed))
    }

    pub(crate) fn set_served(&self, requests: u64) {
        self.counters().served.store(requests, Relaxed);
    }

    /// How much the latest recording has written.
    pub fn recorded_bytes(&self) -> u64 {
        self.counters().outbox_end.load(Relaxed)
    }

    /// How many frames have ended.
    pub fn frames(&self) -> u64 {
        self.counters().frames.load(Relaxed)
    }

    pub(crate) fn set_frames(&self, frames: u64) {
        self.counters().frames.store(frames, Relaxed);
    }

    /// Whether the program has a window, or has presented.
    pub fn presents(&self) -> bool {
        self.counters().presents.load(Relaxed) != 0
    }

    pub(crate) fn set_presents(&self) {
        self.counters().presents.store(1, Relaxed);
    }

    pub fn is_measuring(&self) -> bool {
        self.counters().measuring.load(Relaxed) != 0
    }

    pub(crate) fn set_measuring(&self, is_measuring: bool) {
        self.counters().measuring.store(is_measuring.into(), Relaxed);
    }

    /// The catalog id of the recorded command that has not returned.
    pub fn in_flight(&self) -> Option<u32> {
        self.counters().in_flight.load(Relaxed).checked_sub(1)
    }

    pub(crate) fn set_in_flight(&self, command: Option<u32>) {
        self.counters().in_flight.store(command.map_or(0, |command| command + 1), Relaxed);
    }

    /// Empties the outbox, whose next byte is at `position` in the recording.
    pub(crate) fn restart_outbox(&self, position: u64) {
        self.counters().outbox_start.store(position, Release);
        self.counters().outbox_end.store(position, Release);
    }

    /// Adds to the outbox, unless there is no room.
    pub(crate) fn post(&self, bytes: &[u8]) -> bool {
        let (_, used) = self.outbox_range();
        if bytes.len() > OUTBOX_BYTES - used {
            return false;
        }
        // SAFETY: the range is inside the map, and only the one live `Recording` writes there.
        unsafe { self.0.as_mut_ptr().add(OUTBOX_START + used).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        self.counters().outbox_end.fetch_add(bytes.len() as u64, Release);
        true
    }

    fn outbox_range(&self) -> (u64, usize) {
        let start = self.counters().outbox_start.load(Acquire);
        let length = self.counters().outbox_end.load(Acquire).saturating_sub(start);
        (start, (length as usize).min(OUTBOX_BYTES))
    }

    /// The bytes that follow the first `received` of a recording, as far as the outbox has them.
    pub fn unsent(&self, received: u64) -> Vec<u8> {
        let (start, length) = self.outbox_range();
        let Some(skip) = received.checked_sub(start).map(|skip| length.min(skip as usize)) else { return Vec::new() };
        // SAFETY: the range is inside the map. The launcher only asks once the writer has closed its socket.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().add(OUTBOX_START + skip), length - skip) }.to_vec()
    }
}
