//! Keeps a driver's own batches out of the intervals.
//!
//! A driver that holds work sends it on when a batch is full, in the middle of a frame and without a sign. An interval
//! that begins in one batch and ends in the next includes the GPU's wait for the second. That shows as an interval
//! which began before the program's flush, but so does a long draw. So once there are such intervals, the shim sends
//! each batch itself, a little before the driver would, and the frames measured so far are dropped.

use super::{approximate, drop_frames};
use retake_runtime::now_ns;

/// An interval that began less than this before its flush hides too little to matter.
pub const LEAST_DOUBT_NS: u64 = 200_000;
/// Doubt about one part in this many of the time is borne.
const TOLERATED: u64 = 50;
/// More flushes would cost the program more than they reveal.
const SMALLEST_BATCH: u32 = 8;
/// How often the batches are halved.
const ATTEMPTS: u32 = 4;

#[derive(Default)]
pub struct Batches {
    /// The calls that have given the GPU work since the last flush.
    pub unsent: u32,
    limit: Option<u32>,
    attempts: u32,
    /// Since the last review: the time in doubt, and how many calls a batch of the driver's held at most.
    doubt: Option<(u64, u32)>,
    reviewed_ns: u64,
}

impl Batches {
    pub fn is_full(&self) -> bool {
        self.limit.is_some_and(|limit| self.unsent >= limit)
    }

    /// For an interval that ran for `ns` before its flush, and began when `calls` had been made since the one before.
    pub fn doubt(&mut self, ns: u64, calls: u32) {
        // With more, it is from before the present limit.
        if self.limit.is_none_or(|limit| calls <= limit) {
            self.doubt = Some(self.doubt.map_or((ns, calls), |(sum_ns, fewest)| (sum_ns + ns, fewest.min(calls))));
        }
    }

    /// Call after reading intervals, the oldest of which was issued at `since_ns`.
    pub fn review(&mut self, since_ns: u64) {
        let span_ns = now_ns() - since_ns.max(std::mem::replace(&mut self.reviewed_ns, now_ns()));
        let Some((_, calls)) = self.doubt.take().filter(|(ns, _)| ns * TOLERATED > span_ns) else { return };
        if calls >= 2 * SMALLEST_BATCH && self.attempts < ATTEMPTS {
            (self.limit, self.attempts) = (Some(calls / 2), self.attempts + 1);
            drop_frames();
        } else {
            // Full batches are not why this driver sends work, so flushing would only slow the program.
            self.limit.take_if(|_| self.attempts == ATTEMPTS);
            note_doubt();
        }
    }
}

pub fn note_doubt() {
    approximate("the driver sends work on by itself in mid-frame, and a wait for the rest may count as busy");
}
