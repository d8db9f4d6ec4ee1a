//! A profile as rows of bars on a time axis: what the page, the viewer and the Perfetto trace all draw.
//!
//! Live and replayed time have separate sets of lanes, since they share no clock.

use crate::palette;
use rangemap::RangeSet;
use retake_analysis::gaps::{Cause, gaps};
use retake_analysis::{EventReport, Replay};
use retake_format::live::{Cpu, Owner, SpanKind, State, Thread, Timeline};
use serde::Serialize;
use std::collections::BTreeMap;

/// Ranges nested deeper have no lane.
const MAX_DEPTH: usize = 8;
/// Of the threads that make no API call, so many of the busiest have one.
const OTHER_THREADS: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Lane {
    pub name: String,
    /// In order, and none overlaps another.
    pub bars: Vec<Bar>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Bar {
    pub start_ns: u64,
    pub end_ns: u64,
    pub text: String,
    pub colour: [u8; 3],
    /// The position of the event that it stands for.
    pub event: Option<usize>,
}

fn lane(name: String, mut bars: Vec<Bar>) -> Lane {
    bars.sort_by_key(|bar| bar.start_ns);
    let mut reached_ns = 0;
    bars.retain_mut(|bar| {
        bar.start_ns = bar.start_ns.max(reached_ns);
        reached_ns = reached_ns.max(bar.end_ns);
        bar.start_ns < bar.end_ns
    });
    Lane { name, bars }
}

/// Frames, threads, queues and idle gaps, counted from `origin_ns`.
pub fn live(timeline: &Timeline, origin_ns: u64) -> Vec<Lane> {
    let (Some(first), Some(last)) = (timeline.frames.first(), timeline.frames.last()) else { return Vec::new() };
    let bar = |start_ns: u64, end_ns: u64, text: String, colour| {
        let [start_ns, end_ns] =
            [start_ns, end_ns].map(|ns| ns.max(first.start_ns).min(last.end_ns).saturating_sub(origin_ns));
        Bar { start_ns, end_ns, text, colour, event: None }
    };
    let frames = timeline.frames.iter();
    let frames =
        frames.map(|frame| bar(frame.start_ns, frame.end_ns, format!("frame {}", frame.number), palette::unit(None)));
    let (mut threads, mut queues) = (BTreeMap::<u32, Vec<Bar>>::new(), BTreeMap::<u32, Vec<Bar>>::new());
    let watched =
        |number: u32| timeline.cpu.iter().flat_map(|cpu| &cpu.threads).find(|thread| thread.number == Some(number));
    for span in timeline.spans.iter().filter(|span| span.kind != SpanKind::Sleep || watched(span.thread).is_none()) {
        let text = if span.kind == SpanKind::Sleep { "asleep" } else { &span.call };
        let colour = palette::cause(Cause::of(span.kind));
        threads.entry(span.thread).or_default().push(bar(span.start_ns, span.end_ns, text.to_owned(), colour));
    }
    // A compilation inside a draw is idle time, though the draw's timestamps lie around it.
    let gaps = gaps(timeline);
    let idle_times = RangeSet::from_iter(gaps.iter().map(|gap| gap.start_ns..gap.end_ns).filter(|it| !it.is_empty()));
    for busy in timeline.gpu.iter().filter(|busy| busy.start_ns < busy.end_ns) {
        let whole = busy.start_ns..busy.end_ns;
        queues
            .entry(busy.queue)
            .or_default()
            .extend(idle_times.gaps(&whole).map(|it| bar(it.start, it.end, "busy".to_owned(), palette::BUSY)));
    }
    let idle = gaps.into_iter().map(|gap| {
        let names: Vec<&str> = gap.functions.iter().take(3).map(|function| &*function.name).collect();
        let text = if names.is_empty() { gap.text.clone() } else { format!("{}: {}", gap.text, names.join(", ")) };
        bar(gap.start_ns, gap.end_ns, text, palette::IDLE)
    });
    let mut lanes = vec![lane("Frames".to_owned(), frames.collect())];
    let mut labels = BTreeMap::<(u32, u32), Vec<Bar>>::new();
    for it in timeline.labels.iter().filter(|label| (label.depth as usize) < MAX_DEPTH) {
        labels.entry((it.thread, it.depth)).or_default().push(bar(
            it.start_ns,
            it.end_ns,
            it.text.clone(),
            palette::LABEL,
        ));
        threads.entry(it.thread).or_default();
    }
    let states = |thread: &Thread| {
        let bars = timeline.cpu.iter().flat_map(|cpu| stretches(cpu, thread, last.end_ns));
        lane(
            format!("{} {}", thread.name, thread.id),
            bars.map(|(time, text, cause)| bar(time.start, time.end, text, palette::cause(cause))).collect(),
        )
    };
    let others = timeline
        .cpu
        .iter()
        .flat_map(|cpu| &cpu.threads)
        .filter(|it| it.number.is_none_or(|it| !threads.contains_key(&it)));
    let mut others: Vec<Lane> = others.map(states).filter(|lane| !lane.bars.is_empty()).collect();
    for (number, bars) in threads {
        lanes.extend(watched(number).map(states));
        let own = labels.extract_if((number, 0)..=(number, u32::MAX), |_, _| true);
        lanes.extend(own.map(|((_, depth), bars)| lane(format!("Groups {number}.{depth}"), bars)));
        lanes.push(lane(format!("CPU thread {number}"), bars));
    }
    others.sort_by_cached_key(|lane| {
        std::cmp::Reverse(lane.bars.iter().map(|bar| bar.end_ns - bar.start_ns).sum::<u64>())
    });
    lanes.extend(others.into_iter().take(OTHER_THREADS));
    lanes.extend(queues.into_iter().map(|(queue, bars)| lane(format!("GPU queue {queue}"), bars)));
    lanes.extend(timeline.gpu_method.as_ref().map(|_| lane("GPU idle".to_owned(), idle.collect())));
    lanes
}

/// When the thread ran, and in what; and when it waited for a core or a disk. Its other waits are left blank.
fn stretches<'a>(
    cpu: &'a Cpu,
    thread: &'a Thread,
    end_ns: u64,
) -> impl Iterator<Item = (std::ops::Range<u64>, String, Cause)> {
    let ends = thread.states.iter().skip(1).map(|(at_ns, _)| *at_ns).chain([end_ns]);
    thread.states.iter().zip(ends).filter_map(|(&(start_ns, state), end_ns)| {
        let (text, cause) = match state {
            State::Running => {
                let first = thread.samples.partition_point(|(at_ns, _)| *at_ns < start_ns);
                let inside = thread.samples[first..].iter().take_while(|(at_ns, _)| *at_ns < end_ns);
                let mut counts = BTreeMap::<_, u32>::new();
                inside
                    .filter_map(|(_, it)| cpu.stacks.charged(*it))
                    .for_each(|it| *counts.entry((&*it.name, it.owner)).or_default() += 1);
                match counts.into_iter().max_by_key(|(_, count)| *count) {
                    Some(((name, Owner::Driver | Owner::Compiler), _)) => (name, Cause::Driver),
                    Some(((name, _), _)) => (name, Cause::OwnCode),
                    None => ("running", Cause::OwnCode),
                }
            }
            State::Ready => ("waiting for a core", Cause::NoCore),
            State::Io => ("blocked on I/O", Cause::Io),
            State::Asleep if thread.number.is_some() => ("asleep", Cause::Sleep),
            _ => return None,
        };
        Some((start_ns..end_ns, text.to_owned(), cause))
    })
}

/// Passes and markers by depth, then the events end to end, coloured by limiter.
pub fn replayed(replay: &Replay) -> Vec<Lane> {
    let mut levels = BTreeMap::<usize, Vec<Bar>>::new();
    for range in replay.ranges.iter().filter(|range| range.depth < MAX_DEPTH) {
        let (start_ns, colour) = (range.start_ns, palette::unit(range.totals.limiting_unit()));
        let end_ns = start_ns.saturating_add(range.totals.events_ns);
        levels.entry(range.depth).or_default().push(Bar {
            start_ns,
            end_ns,
            text: range.name.clone(),
            colour,
            event: None,
        });
    }
    let bar = |event: &EventReport| Bar {
        start_ns: event.start_ns,
        end_ns: event.start_ns.saturating_add(event.gpu_ns.unwrap_or(0)),
        text: event.limiting_unit().map_or(event.title(), |unit| format!("{} ({})", event.title(), unit.name())),
        colour: palette::unit(event.limiting_unit()),
        event: Some(event.event),
    };
    let levels = levels
        .into_iter()
        .map(|(depth, bars)| lane(if depth == 0 { "Groups".to_owned() } else { format!("Subgroups {depth}") }, bars));
    levels.chain([lane("Events".to_owned(), replay.events.iter().map(bar).collect())]).collect()
}
