//! The verdict's rules, on timelines whose truth is known.

use retake_analysis::gaps::{Cause, gaps};
use retake_analysis::live::{Accumulator, Live, Verdict};
use retake_format::live::{Frame, GpuInterval, Span, SpanKind, Timeline};

const MS: u64 = 1_000_000;

/// Frames of 20 ms, with the same GPU intervals and `(thread, kind, start, end)` spans in each.
fn timeline(frames: std::ops::Range<u64>, gpu: &[(u64, u64)], spans: &[(u32, SpanKind, u64, u64)]) -> Timeline {
    let mut timeline = Timeline { gpu_method: Some("planted".into()), ..Timeline::default() };
    for number in frames {
        let at = |ms: u64| (number * 20 + ms) * MS;
        timeline.frames.push(Frame { number, start_ns: at(0), end_ns: at(20) });
        let busy = |(queue, &(start, end))| GpuInterval { queue, start_ns: at(start), end_ns: at(end) };
        timeline.gpu.extend((0..).zip(gpu).map(busy));
        for &(thread, kind, start, end) in spans {
            let call = format!("{kind:?}").into();
            timeline.spans.push(Span { thread, call, kind, start_ns: at(start), end_ns: at(end) });
        }
    }
    timeline
}

fn judged(gpu: &[(u64, u64)], spans: &[(u32, SpanKind, u64, u64)]) -> (Verdict, f64, Cause) {
    let live = Live::of(&timeline(10..20, gpu, spans)).unwrap();
    (live.verdict.unwrap(), live.gpu_idle_percent.unwrap(), live.idle_causes[0].cause)
}

#[test]
fn each_verdict_follows_from_the_idle_time_and_its_cause() {
    assert_eq!(judged(&[(0, 19)], &[]), (Verdict::GpuBound, 5.0, Cause::OwnCode));
    assert_eq!(judged(&[(0, 16)], &[(0, SpanKind::Upload, 16, 20)]), (Verdict::Mixed, 20.0, Cause::Upload));
    assert_eq!(judged(&[(0, 8)], &[(0, SpanKind::Present, 5, 19)]), (Verdict::PresentBound, 60.0, Cause::Present));
    assert_eq!(judged(&[(0, 5), (15, 20)], &[(0, SpanKind::Sleep, 4, 15)]), (Verdict::CpuBound, 50.0, Cause::Sleep));
}

#[test]
fn the_verdict_changes_at_10_and_past_25_percent_idle() {
    let verdicts = [19, 18, 15, 14].map(|busy_ms| judged(&[(0, busy_ms)], &[]).0);
    assert_eq!(verdicts, [Verdict::GpuBound, Verdict::Mixed, Verdict::Mixed, Verdict::CpuBound]);
}

#[test]
fn a_present_that_waits_for_the_gpu_is_not_blamed() {
    assert_eq!(judged(&[(10, 20)], &[(0, SpanKind::Present, 10, 20)]), (Verdict::CpuBound, 50.0, Cause::OwnCode));
}

#[test]
fn queues_that_overlap_count_once() {
    assert_eq!(judged(&[(0, 10), (2, 4), (8, 12)], &[]).1, 40.0);
}

#[test]
fn other_threads_are_blamed_only_while_the_submitting_one_sleeps() {
    let (submit, compile) = ((1, SpanKind::Submit, 10, 11), (0, SpanKind::Compile, 0, 10));
    assert_eq!(judged(&[(10, 20)], &[submit, compile]).2, Cause::OwnCode);
    assert_eq!(judged(&[(10, 20)], &[submit, compile, (1, SpanKind::Sleep, 0, 10)]).2, Cause::Compile);
}

#[test]
fn a_gap_names_its_call() {
    let gaps = gaps(&timeline(0..1, &[(0, 5), (15, 20)], &[(0, SpanKind::Wait, 2, 14)]));
    assert_eq!((gaps.len(), gaps[0].text.as_str()), (1, "a wait or read-back in Wait"));
}

#[test]
fn an_unmeasured_gpu_is_unknown_rather_than_idle() {
    let live = Live::of(&Timeline { gpu_method: None, ..timeline(0..5, &[], &[]) }).unwrap();
    assert_eq!((live.verdict, live.gpu_idle_percent, live.frame_ns.mean), (None, None, 20 * MS));
    assert_eq!(Live::of(&Timeline::default()), None);
}

#[test]
fn a_hitch_has_a_cause_and_start_up_is_no_hitch() {
    let mut accumulator = Accumulator::default();
    for (frames, long) in [(0..1, true), (5..100, false), (100..101, true), (105..200, false)] {
        let mut part = timeline(frames, &[(0, 19)], if long { &[(0, SpanKind::Compile, 19, 99)] } else { &[] });
        part.frames[0].end_ns += u64::from(long) * 80 * MS;
        accumulator.add(&part);
    }
    let live = accumulator.live().unwrap();
    assert_eq!((live.hitch_count, live.hitches[0].frame, live.frame_ns.max), (1, 100, 100 * MS));
    assert!(live.hitches[0].cause.contains("compilation"));
    assert!(live.frame_ns.p95.abs_diff(20 * MS) < MS / 10);
}
