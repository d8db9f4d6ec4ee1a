//! The running program as the page and the viewer show it: its frames' times, and the moments that can be looked into.

use crate::flame;
use crate::lanes::{self, Lane};
use retake_analysis::functions::Flame;
use retake_analysis::live::{Hitch, Live};
use retake_analysis::text::time;
use retake_analysis::{Profile, Report};
use retake_format::live::Timeline;
use serde::Serialize;

/// So many frames are shown on each side of a slow one.
const AROUND: u64 = 2;
const FUNCTIONS: usize = 6;
/// A graph has no more bars. Each is then the longest of several frames.
const MAX_BARS: usize = 4000;
const MAX_MEDIANS: u64 = 8;

#[derive(Default, Serialize)]
pub struct Moments {
    /// Numbers and microseconds.
    pub frames: Vec<(u64, u32)>,
    /// The graph ends here, so that one long load does not flatten the other frames.
    pub top_us: u32,
    /// The first is shown at first.
    pub moments: Vec<Moment>,
}

#[derive(Serialize)]
pub struct Moment {
    /// The slow frame. With none, it is all that was measured.
    pub frame: Option<u64>,
    pub title: String,
    pub lines: Vec<String>,
    pub lanes: Vec<Lane>,
    pub flame: Vec<Lane>,
}

/// The functions and calls behind the idle time, each on a line.
pub fn costliest_code(live: &Live, most: usize) -> Vec<String> {
    let notable = |list: &[retake_analysis::functions::FunctionTime], whose: &str, most: usize| -> Vec<String> {
        let shown = list.iter().filter(|it| it.idle_ns >= live.frame_ns.mean / 100).take(most);
        shown
            .map(|it| format!("{:>8} a frame in {whose}{}, on thread {}", time(it.idle_ns), it.title(), it.thread))
            .collect()
    };
    let calls = live
        .slow_calls
        .iter()
        .filter(|call| !call.stack.is_empty())
        .take(most / 2)
        .map(|call| format!("Slow call: {}", call.text()));
    [notable(&live.functions, "", most), notable(&live.driver_functions, "the driver's ", most / 2), calls.collect()]
        .concat()
}

impl Moments {
    pub fn of(profile: &Profile, report: &Report) -> Self {
        let Some(live) = &report.live else { return Self::default() };
        let (mut frames, mut whole) = (Vec::new(), Flame::default());
        let (mut moments, mut all_lanes) = (Vec::new(), Vec::new());
        if let Some(run) = &profile.run {
            (frames, whole) = (run.log.frames.clone(), run.log.flame.clone());
            let hitches =
                run.log.spikes.iter().filter_map(|spike| Some((spike, Hitch::in_timeline(spike, spike.hitch?)?)));
            moments.extend(hitches.map(|(spike, hitch)| Moment::of_hitch(spike, &hitch)));
        } else if let Some((timeline, first)) = profile.timeline.as_ref().and_then(|it| Some((it, it.frames.first()?)))
        {
            frames.extend(
                timeline.frames.iter().map(|it| (it.number, (it.end_ns.saturating_sub(it.start_ns) / 1000) as u32)),
            );
            timeline.cpu.iter().for_each(|cpu| whole.add(cpu, 0..u64::MAX));
            moments.extend(live.hitches.iter().map(|hitch| Moment::of_hitch(timeline, hitch)));
            all_lanes = lanes::live(timeline, first.start_ns);
        }
        let title = match profile.run {
            Some(_) => "The whole run".to_owned(),
            None => format!("Before the capture: {}", live.basis()),
        };
        moments.insert(
            0,
            Moment {
                frame: None,
                title,
                lines: costliest_code(live, FUNCTIONS),
                lanes: all_lanes,
                flame: flame::lanes(&whole),
            },
        );
        moments.sort_by_key(|moment| moment.frame.is_none() || moment.frame != live.hitch_frame);
        let longest = frames
            .chunks(frames.len().div_ceil(MAX_BARS).max(1))
            .filter_map(|some| some.iter().copied().max_by_key(|it| it.1));
        let frames = Vec::from_iter(longest);
        let top_us =
            frames.iter().map(|it| u64::from(it.1)).max().unwrap_or(0).min(MAX_MEDIANS * live.frame_ns.p50 / 1000);
        Self { frames, top_us: top_us as u32, moments }
    }
}

impl Moment {
    fn of_hitch(timeline: &Timeline, hitch: &Hitch) -> Self {
        let (mut near, mut flame) = (timeline.clone(), Flame::default());
        near.frames.retain(|frame| frame.number.abs_diff(hitch.frame) <= AROUND);
        let own = near.frames.iter().find(|frame| frame.number == hitch.frame);
        near.cpu.iter().zip(own).for_each(|(cpu, frame)| flame.add(cpu, frame.start_ns..frame.end_ns));
        Self {
            frame: Some(hitch.frame),
            title: format!("Frame {}: {}", hitch.frame, time(hitch.ns)),
            lines: [format!("Its cause is {}.", hitch.cause)].into_iter().chain(hitch.details()).collect(),
            lanes: near.frames.first().map(|first| lanes::live(&near, first.start_ns)).unwrap_or_default(),
            flame: flame::lanes(&flame),
        }
    }
}
