//! Turns a context's timestamps into `CLOCK_MONOTONIC`.

use retake_gl_driver::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::{call, id};
use retake_runtime::now_ns;

/// OpenGL promises 30 bits, which last about a second. Two times are told apart within half of that.
const LEAST_WRAP: u64 = 1 << 30;
const FRESH_NS: u64 = 400_000_000;

#[derive(Default)]
pub struct GpuClock {
    /// One moment, by the GPU's clock and by ours.
    anchor: (u64, u64),
    /// Whether `GL_TIMESTAMP` has failed, or disagreed with the queries.
    is_unreadable: bool,
}

/// From one timestamp to another. Drivers misreport their counter's width, so a wrap is known by the jump: a counter
/// that wraps was last near the next power of two.
pub fn difference(from: u64, to: u64) -> i64 {
    let plain = to.wrapping_sub(from) as i64;
    match from.max(to).checked_next_power_of_two() {
        Some(wrap) if wrap >= LEAST_WRAP && plain.unsigned_abs() > wrap / 4 * 3 => {
            plain.wrapping_sub(plain.signum().wrapping_mul(wrap as i64))
        }
        _ => plain,
    }
}

/// It waits for the result. A getter that fails leaves its answer at 0.
pub fn result(gl: &Gl, query: u32) -> Option<u64> {
    Some(gl.ask::<u64>(id::glGetQueryObjectui64v, &[query, GL_QUERY_RESULT])?[0]).filter(|time| *time != 0)
}

impl GpuClock {
    /// Call before converting. Where the clock cannot be read, this now and then waits for a timestamp in `spare`.
    pub fn set(&mut self, gl: &Gl, spare: u32) {
        if !self.is_unreadable {
            match gl.ask::<u64>(id::glGetInteger64v, &[GL_TIMESTAMP]).map_or(0, |answer| answer[0]) {
                0 => self.distrust(),
                gpu_ns => self.anchor = (gpu_ns, now_ns()),
            }
        }
        if self.is_unreadable && now_ns() - self.anchor.1 > FRESH_NS {
            gl.run(&call!(glQueryCounter(spare, GL_TIMESTAMP)));
            self.anchor = (result(gl, spare).unwrap_or(0), now_ns());
        }
    }

    /// Call when it has given a time that cannot be true.
    pub fn distrust(&mut self) {
        *self = Self { anchor: (0, 0), is_unreadable: true };
    }

    pub fn convert(&mut self, gpu_ns: u64) -> u64 {
        let time_ns = self.anchor.1.wrapping_add_signed(difference(self.anchor.0, gpu_ns));
        if (self.anchor.1..=now_ns()).contains(&time_ns) {
            self.anchor = (gpu_ns, time_ns);
        }
        time_ns
    }
}
