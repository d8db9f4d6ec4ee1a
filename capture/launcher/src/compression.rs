//! How far the writing of one capture has come, shared between its thread and the launcher.

use std::io::{self, Read};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Compression {
    /// When the shim had finished, and how much it wrote.
    began: OnceLock<(Instant, u64)>,
    done: AtomicU64,
    is_given_up: AtomicBool,
}

impl Compression {
    /// Counts what is read of a spool of this size, and fails once the capture is given up.
    pub fn reading<R: Read>(&self, spool: R, bytes: u64) -> impl Read {
        struct Counted<'a, R>(R, &'a Compression);
        impl<R: Read> Read for Counted<'_, R> {
            fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
                if self.1.is_given_up.load(Relaxed) {
                    return Err(io::Error::other("it was interrupted while it was being compressed"));
                }
                self.0.read(buffer).inspect(|count| _ = self.1.done.fetch_add(*count as u64, Relaxed))
            }
        }
        self.began.get_or_init(|| (Instant::now(), bytes));
        Counted(spool, self)
    }

    /// For how long it has run, and how many bytes are done of how many.
    pub fn progress(&self) -> Option<(Duration, u64, u64)> {
        self.began.get().map(|(began, bytes)| (began.elapsed(), self.done.load(Relaxed), *bytes))
    }

    pub fn give_up(&self) {
        self.is_given_up.store(true, Relaxed);
    }
}
