//! A trace for Perfetto's UI, in the Trace Event JSON format. It is written as it comes, so it may be any length.

use crate::lanes::{self, Lane};
use retake_analysis::functions::Flame;
use retake_analysis::{Profile, Report};
use retake_format::live::Timeline;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::{self, Write};

/// No process has this id, so the replay is never taken for a program's.
const REPLAY_PROCESS: u32 = 1 << 30;

pub struct Trace<W: Write> {
    out: W,
    tracks: HashMap<(u32, String), usize>,
    origin_ns: Option<u64>,
    empty: bool,
}

impl<W: Write> Trace<W> {
    pub fn begin(mut out: W) -> io::Result<Self> {
        out.write_all(b"{\"displayTimeUnit\":\"ms\",\"traceEvents\":[")?;
        Ok(Self { out, tracks: HashMap::new(), origin_ns: None, empty: true })
    }

    pub fn live(&mut self, process: u32, program: &str, timeline: &Timeline) -> io::Result<()> {
        let Some(first) = timeline.frames.first() else { return Ok(()) };
        let lanes = lanes::live(timeline, *self.origin_ns.get_or_insert(first.start_ns));
        let (name, origin_ns) = (format!("{program} (live)"), self.origin_ns.unwrap_or(0));
        self.lanes(process, &name, &lanes, 0)?;
        let end_ns = timeline.frames.last().map_or(0, |last| last.end_ns);
        for (cpu, thread) in timeline.cpu.iter().flat_map(|cpu| cpu.threads.iter().map(move |thread| (cpu, thread))) {
            // A sample lasts until the next, unless the thread stopped between them.
            let nexts = thread.samples.iter().skip(1).map(|(at_ns, _)| *at_ns).chain([end_ns]);
            let stacks = thread.samples.iter().zip(nexts).map(|(&(at_ns, stack), next_ns)| {
                let is_near = next_ns.saturating_sub(at_ns) / 2 <= cpu.period_ns;
                let until_ns = if is_near { next_ns } else { at_ns.saturating_add(cpu.period_ns) };
                (
                    Flame::names(cpu, thread, stack).split_off(1),
                    at_ns.max(first.start_ns).saturating_sub(origin_ns)..until_ns.min(end_ns).saturating_sub(origin_ns),
                )
            });
            let mut bars: Vec<_> =
                crate::flame::levels(stacks.filter(|(_, time)| !time.is_empty()), usize::MAX).concat();
            // Callers first, which is how slices nest.
            bars.sort_by_key(|bar| bar.start_ns);
            if !bars.is_empty() {
                self.lanes(
                    process,
                    &name,
                    &[Lane { name: format!("{} {}: samples", thread.name, thread.id), bars }],
                    0,
                )?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.out.write_all(b"\n]}\n")?;
        Ok(self.out)
    }

    fn lanes(&mut self, pid: u32, process: &str, lanes: &[Lane], offset_ns: u64) -> io::Result<()> {
        for lane in lanes {
            let fresh = self.tracks.len() + 1;
            let tid = *self.tracks.entry((pid, lane.name.clone())).or_insert(fresh);
            if tid == fresh {
                for (kind, name) in [("process_name", process), ("thread_name", &lane.name)] {
                    self.event(&json!({"ph": "M", "name": kind, "pid": pid, "tid": tid, "args": {"name": name}}))?;
                }
            }
            for bar in &lane.bars {
                let ts = (offset_ns as f64 + bar.start_ns as f64) / 1e3;
                // A nanosecond short, so that rounding never makes neighbours overlap.
                let dur = (bar.end_ns - bar.start_ns - 1) as f64 / 1e3;
                self.event(&json!({"ph": "X", "name": bar.text, "pid": pid, "tid": tid, "ts": ts, "dur": dur}))?;
            }
        }
        Ok(())
    }

    fn event(&mut self, event: &Value) -> io::Result<()> {
        self.out.write_all(if std::mem::take(&mut self.empty) { b"\n" } else { b",\n" })?;
        self.out.write_all(crate::text::harmless_json(serde_json::to_string(event)?).as_bytes())
    }
}

/// The live timeline, and after its end the replayed events, as a process of their own.
pub fn write(profile: &Profile, report: &Report, out: impl Write) -> io::Result<()> {
    let (mut trace, mut live_ns) = (Trace::begin(out)?, 0);
    if let Some(timeline) = &profile.timeline {
        trace.live(1, &profile.capture.program, timeline)?;
        live_ns = timeline.frames.last().map_or(0, |last| last.end_ns.saturating_sub(trace.origin_ns.unwrap_or(0)));
    }
    let mut spikes = Vec::from_iter(profile.run.iter().flat_map(|run| &run.log.spikes));
    spikes.sort_by_key(|spike| spike.frames.first().map(|frame| frame.start_ns));
    // Spikes that are near each other share frames, and Perfetto requires the slices of a track to nest.
    let mut written_ns = 0;
    for mut spike in spikes.into_iter().cloned() {
        spike.frames.retain(|frame| frame.start_ns >= written_ns);
        written_ns = spike.frames.last().map_or(written_ns, |last| last.end_ns);
        trace.live(1, &profile.capture.program, &spike)?;
    }
    if let Some(replay) = &report.replay {
        trace.lanes(REPLAY_PROCESS, "Replay (each event timed alone)", &lanes::replayed(replay), live_ns)?;
    }
    trace.finish().map(drop)
}
