//! Tells a hitch as soon as it has ended, so that the very next frame can be captured.

use retake_format::live::hitch_ns;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// The usual frame is the median of so many, and there is none before the least of them.
const REMEMBERED: std::ops::RangeInclusive<usize> = 5..=64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OnHitch {
    /// By default, a hitch is what `monitor` calls one.
    pub least_ns: Option<u64>,
    /// No more captures than this are made of them.
    pub most: u32,
}

#[derive(Default)]
pub struct Watch {
    /// Since the last capture, which disturbs the frames after it.
    recent_ns: VecDeque<u64>,
    found: u32,
}

impl Watch {
    /// Returns whether this frame is a hitch to capture.
    pub fn frame_ended(&mut self, rule: OnHitch, ns: u64, was_recorded: bool) -> bool {
        if was_recorded {
            self.recent_ns.clear();
            return false;
        }
        let usual = || *Vec::from(self.recent_ns.clone()).select_nth_unstable(self.recent_ns.len() / 2).1;
        let is_ready = self.recent_ns.len() >= *REMEMBERED.start() && self.found < rule.most;
        let is_hitch = is_ready && ns >= rule.least_ns.unwrap_or_else(|| hitch_ns(usual()));
        self.found += u32::from(is_hitch);
        self.recent_ns.push_back(ns);
        self.recent_ns.drain(..self.recent_ns.len().saturating_sub(*REMEMBERED.end()));
        is_hitch
    }
}

#[test]
fn neither_the_start_nor_a_capture_is_a_hitch() {
    let (mut watch, rule) = (Watch::default(), OnHitch { least_ns: None, most: 2 });
    let ms = [900, 16, 400, 16, 16, 16, 30, 50, 700, 90, 16, 16, 16, 16, 50, 16, 50];
    let found = (0..ms.len()).filter(|frame| watch.frame_ended(rule, ms[*frame] * 1_000_000, *frame == 8));
    assert_eq!(Vec::from_iter(found), [7, 14]);
}
