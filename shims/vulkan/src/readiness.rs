//! Whether a capture may be near, for threads that record commands and take no lock.

use retake_runtime::now_ns;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// A frame that has lasted this long may be captured with no warning.
const SLOW_FRAME_NS: u64 = 80_000_000;

static IS_ARMED: AtomicBool = AtomicBool::new(true);
static LAST_BOUNDARY_NS: AtomicU64 = AtomicU64::new(0);

/// Whether command buffers that are submitted only once should be logged too.
pub fn capture_may_be_near() -> bool {
    IS_ARMED.load(Relaxed) || now_ns().saturating_sub(LAST_BOUNDARY_NS.load(Relaxed)) > SLOW_FRAME_NS
}

pub fn set_armed(is_armed: bool) {
    IS_ARMED.store(is_armed, Relaxed);
}

pub fn frame_ended() {
    LAST_BOUNDARY_NS.store(now_ns(), Relaxed);
}
