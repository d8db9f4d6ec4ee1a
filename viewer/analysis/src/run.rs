//! A whole run under `monitor`, to save and to compare.

use crate::functions::Flame;
use crate::live::Live;
use retake_format::live::Timeline;
use serde::{Deserialize, Serialize};

/// Five hours at 240 frames a second.
const MAX_FRAMES: usize = 1 << 22;
const SPIKES: usize = 20;

/// Saved as JSON, so new fields need a default, here and in [`Live`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub live: Live,
    #[serde(flatten)]
    pub log: Log,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Log {
    /// Each frame's number, and its time in microseconds.
    pub frames: Vec<(u64, u32)>,
    /// The moments around the longest frames, the longest first. Each names its frame as its `hitch`.
    pub spikes: Vec<Timeline>,
    pub flame: Flame,
}

fn spike_ns(spike: &Timeline) -> u64 {
    let frame = spike.frames.iter().find(|frame| Some(frame.number) == spike.hitch);
    frame.map_or(0, |frame| frame.end_ns.saturating_sub(frame.start_ns))
}

impl Log {
    pub fn add(&mut self, timeline: &Timeline) {
        // The first frame holds the start-up.
        let frames = || {
            timeline
                .frames
                .iter()
                .filter(|frame| frame.number > 0)
                .map(|it| (it.number, it.end_ns.saturating_sub(it.start_ns)))
        };
        self.frames.extend(
            frames()
                .map(|(number, ns)| (number, (ns / 1000).min(u32::MAX.into()) as u32))
                .take(MAX_FRAMES - self.frames.len()),
        );
        if let Some((cpu, first)) = timeline.cpu.as_ref().zip(timeline.frames.iter().find(|frame| frame.number > 0)) {
            self.flame.add(cpu, first.start_ns..u64::MAX);
        }
        for (number, ns) in frames() {
            let place = self.spikes.partition_point(|spike| spike_ns(spike) >= ns);
            if place < SPIKES {
                self.spikes.insert(place, Timeline { hitch: Some(number), calls: Vec::new(), ..timeline.clone() });
                self.spikes.truncate(SPIKES);
            }
        }
    }
}
