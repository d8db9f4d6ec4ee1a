use super::*;

fn play(collector: &Collector, frames: std::ops::Range<u64>, measured: bool) {
    for number in frames {
        let entered = collector.enter();
        collector.leave(entered, 7, "swap", SpanKind::Present);
        collector.end_frame(number, measured);
    }
}

#[test]
fn only_the_latest_unbroken_run_of_frames_is_kept() {
    let collector = Collector::new();
    play(&collector, 0..100, true);
    let timeline = collector.take(u64::MAX).unwrap();
    assert!(KEPT_FRAMES.contains(&timeline.frames.len()));
    assert_eq!(timeline.calls[0].count, 100 - timeline.frames[0].number);
    play(&collector, 100..105, true);
    play(&collector, 105..106, false);
    play(&collector, 106..108, true);
    let timeline = collector.take(u64::MAX).unwrap();
    assert_eq!(timeline.frames.iter().map(|frame| frame.number).collect::<Vec<_>>(), [106, 107]);
    assert_eq!(timeline.spans.iter().filter(|span| span.kind == SpanKind::Present).count(), 2);
}

#[test]
fn frames_wait_for_their_gpu_intervals() {
    let collector = Collector::new();
    play(&collector, 0..3, true);
    let issued_ns = now_ns();
    play(&collector, 3..5, true);
    assert_eq!(collector.take(issued_ns).unwrap().frames.last().unwrap().number, 2);
    collector.gpu(0, issued_ns, now_ns());
    let rest = collector.take(u64::MAX).unwrap();
    assert_eq!((rest.frames.len(), rest.gpu.len()), (2, 1));
}

#[test]
fn a_sleep_between_calls_is_found() {
    let collector = Collector::new();
    play(&collector, 0..2, true);
    std::thread::sleep(std::time::Duration::from_millis(5));
    play(&collector, 2..3, true);
    let spans = collector.take(u64::MAX).unwrap().spans;
    assert!(spans.iter().any(|span| span.kind == SpanKind::Sleep && span.end_ns - span.start_ns > 4_000_000));
}

#[test]
fn an_endless_frame_takes_bounded_memory_and_says_so() {
    let collector = Collector::new();
    play(&collector, 0..1, true);
    (0..2 * MAX_ENTRIES as u64).for_each(|step| collector.gpu(0, step * 10_000, step * 10_000 + 1));
    play(&collector, 1..2, true);
    let timeline = collector.take(u64::MAX).unwrap();
    assert!(timeline.gpu.len() <= MAX_ENTRIES);
    assert_eq!(timeline.notes.len(), 1);
}

#[test]
fn an_hour_of_frames_under_on_hitch_keeps_no_more_than_a_minute_of_them() {
    let collector = Collector::new();
    lock(&collector.shared).rolling = true;
    for number in 0..60 * 60 * 60 {
        play(&collector, number..number + 1, true);
        let spans: usize = collector.lanes.iter().map(|lane| lock(lane).spans.len()).sum();
        assert!(lock(&collector.shared).frames.len() <= ROLLING_FRAMES.end() + 1 && spans <= 2 * ROLLING_FRAMES.end());
    }
    assert!(collector.take(u64::MAX).unwrap().frames.len() > *KEPT_FRAMES.end());
}
