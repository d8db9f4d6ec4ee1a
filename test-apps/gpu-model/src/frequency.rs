//! The GPU's clock frequency, which rises while it works and falls while it idles.

/// The idle frequency, as a fraction of the highest.
const LOWEST: f64 = 0.4;
/// The frequency under a stable power state. Like a real one, it is below the highest.
const STABLE: f64 = 0.9;

pub struct Frequency {
    /// The change of `level` in a nanosecond; `None` if the GPU always runs at its highest.
    slope: Option<f64>,
    level: f64,
    /// When `level` held.
    at_ns: f64,
    pub is_stable: bool,
}

impl Frequency {
    pub fn new(ramp_ms: Option<u64>) -> Self {
        Self {
            slope: ramp_ms.map(|ms| (1.0 - LOWEST) / (ms as f64 * 1e6)),
            level: LOWEST,
            at_ns: 0.0,
            is_stable: false,
        }
    }

    /// When work that starts at `start_ns` ends, if it would take `cost_ns` at the highest frequency.
    pub fn work(&mut self, start_ns: f64, cost_ns: f64) -> f64 {
        let Some(slope) = self.slope else { return start_ns + cost_ns };
        if self.is_stable {
            return start_ns + cost_ns / STABLE;
        }
        let from = (self.level - slope * (start_ns - self.at_ns).max(0.0)).max(LOWEST);
        // The work done is the area under the rising line, and then under the flat one.
        self.level = (from * from + 2.0 * slope * cost_ns).sqrt().min(1.0);
        let rising_ns = (self.level - from) / slope;
        let end_ns = start_ns + rising_ns + (cost_ns - rising_ns * (from + self.level) / 2.0).max(0.0);
        self.at_ns = self.at_ns.max(end_ns);
        end_ns
    }
}
