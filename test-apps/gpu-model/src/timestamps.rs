//! What the GPU's timestamp counter reads at a given time.

use crate::{Options, Trait};

/// The fewest that Vulkan allows.
const NARROW_BITS: u32 = 36;

#[derive(Clone, Copy, Debug)]
pub struct TimestampCounter {
    pub bits: u32,
    pub period_ns: u64,
    /// When it reads zero.
    zero_ns: u64,
    haste: u64,
}

impl TimestampCounter {
    /// For a GPU that starts at `start_ns`.
    pub fn new(options: &Options, start_ns: u64) -> Self {
        let period_ns = options.number(Trait::Coarse).unwrap_or(1);
        let haste = options.number(Trait::FastTimestamps).unwrap_or(1);
        match options.number(Trait::Narrow) {
            Some(wrap_ms) => Self { bits: NARROW_BITS, period_ns, haste, zero_ns: start_ns + wrap_ms * 1_000_000 },
            // Any epoch but the CPU's.
            None => Self { bits: 64, period_ns, haste, zero_ns: start_ns / 2 },
        }
    }

    /// The reading in periods, as Vulkan gives it.
    pub fn ticks(&self, time_ns: u64) -> u64 {
        self.narrowed(self.periods(time_ns))
    }

    /// The reading in nanoseconds, as OpenGL gives it.
    pub fn nanoseconds(&self, time_ns: u64) -> u64 {
        self.narrowed(self.periods(time_ns) * self.period_ns as i64)
    }

    fn periods(&self, time_ns: u64) -> i64 {
        (time_ns.wrapping_sub(self.zero_ns) as i64 * self.haste as i64).div_euclid(self.period_ns as i64)
    }

    fn narrowed(&self, reading: i64) -> u64 {
        reading as u64 & (u64::MAX >> (64 - self.bits))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_narrow_counter_wraps_soon_after_the_start() {
        let counter = TimestampCounter::new(&"narrow=1,coarse=80".parse().unwrap(), 5_000_000);
        assert_eq!([5_999_999, 6_000_079, 6_000_160].map(|ns| counter.ticks(ns)), [(1 << 36) - 1, 0, 2]);
        assert_eq!([5_999_999, 6_000_170].map(|ns| counter.nanoseconds(ns)), [(1 << 36) - 80, 160]);
    }
}
