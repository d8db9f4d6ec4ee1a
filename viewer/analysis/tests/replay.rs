//! The rules for limiters, speed of light and differences, on fixed measurements.

use retake_analysis::diff::{Diff, Outcome};
use retake_analysis::{Profile, Replay, Report, Source, Unit};
use retake_format::{Api, Description, Event, EventKind, Range, RangeKind};
use retake_replay::demands::{Demand, Demands, Fetches, Filter, Task, Texture};
use retake_replay::experiments::Experiment;
use retake_replay::listing::{Loop, ShaderOp, Stage};
use retake_replay::peaks::Workload;
use retake_replay::{Measurements, Shader, ShaderCost, Timing, Work};

const MS: u64 = 1_000_000;

fn steady(gpu_ns: u64) -> Timing {
    Timing { gpu_ns, spread_ns: gpu_ns / 50 }
}

/// Full-screen draws, each with its time and its shader's identity.
fn frame(draws: &[(u64, u64)]) -> Measurements {
    let mut measured = Measurements { frame: steady(draws.iter().map(|draw| draw.0).sum()), ..Default::default() };
    measured.method.floor_ns = 30_000;
    for &(gpu_ns, id) in draws {
        measured.outline.events.push(Event { kind: EventKind::Draw, command: "draw".into(), call: 0 });
        measured.events.push(Some(steady(gpu_ns)));
        let cost = Some(ShaderCost { arithmetic: 900.0, ..Default::default() });
        let (fragment_shader, samples_passed) = (Some(Shader { id, cost }), Some(1_000_000));
        measured.work.push(Work { vertices: Some(3), samples_passed, fragment_shader, ..Default::default() });
    }
    measured
}

/// The time left by each experiment after the unchanged one, as a fraction.
fn examined(left: [f64; 5]) -> Measurements {
    let mut measured = frame(&[(10 * MS, 1)]);
    let timings = [1.0].into_iter().chain(left).map(|left| steady((left * 1e7) as u64));
    measured.experiments.results.insert(0, Experiment::ALL.into_iter().zip(timings).collect());
    measured
}

#[test]
fn limits_planted_on_llvmpipe_are_named() {
    let planted = [
        (Unit::Vertex, [0.87, 0.97, 1.0, 1.0, 0.94]),
        (Unit::Vertex, [0.87, 0.13, 1.0, 1.0, 0.94]),
        (Unit::Raster, [0.19, 0.77, 1.12, 1.0, 0.94]),
        (Unit::Fragment, [0.01, 0.05, 1.0, 1.0, 0.98]),
        (Unit::Texture, [0.0, 0.02, 0.15, 0.1, 0.96]),
        (Unit::Texture, [0.01, 0.07, 0.88, 0.32, 0.97]),
        (Unit::Blend, [0.01, 0.54, 0.99, 1.0, 0.33]),
    ];
    for (unit, left) in planted {
        let limiter = Replay::of(&examined(left)).events[0].limiter.unwrap();
        assert_eq!((limiter.unit, limiter.source), (unit, Source::Experiment), "{left:?}");
    }
}

#[test]
fn a_flat_colour_is_not_blamed_for_being_blended() {
    let mut measured = examined([0.01, 0.48, 1.0, 1.0, 0.82]);
    measured.work[0].blending = true;
    assert_eq!(Replay::of(&measured).events[0].limiting_unit(), Some(Unit::Fragment));
    measured.work[0].fragment_shader.as_mut().unwrap().cost =
        Some(ShaderCost { arithmetic: 4.0, ..Default::default() });
    assert_eq!(Replay::of(&measured).events[0].limiting_unit(), Some(Unit::Blend));
}

#[test]
fn a_few_plain_vertices_are_not_blamed_for_the_fixed_cost() {
    let mut measured = examined([0.9, 0.9, 1.0, 1.0, 1.0]);
    measured.work[0].vertex_shader = Some(Shader { id: 0, cost: Some(ShaderCost::default()) });
    assert_eq!(Replay::of(&measured).events[0].limiting_unit(), Some(Unit::Overhead));
}

#[test]
fn a_saving_within_noise_is_none() {
    let replay = Replay::of(&examined([0.5, 0.95, 1.1, 1.0, 1.0]));
    let saved: Vec<f64> = replay.events[0].experiments.iter().map(|trial| trial.saved_percent).collect();
    assert_eq!(saved, [0.0, 50.0, 0.0, 0.0, 0.0, 0.0]);
}

#[test]
fn shader_cost_puts_the_fragment_unit_on_top() {
    let mut measured = frame(&[(10 * MS, 1), (30 * MS, 2)]);
    measured.peaks.extend([(Workload::Pixels, 2e9), (Workload::FragmentArithmetic, 1e11)]);
    let replay = Replay::of(&measured);
    assert_eq!(replay.events[0].sol, [(Unit::Raster, 5.0), (Unit::Fragment, 90.0)].into());
    assert_eq!(replay.events.iter().map(|draw| draw.limiting_unit()).collect::<Vec<_>>(), [Some(Unit::Fragment), None]);
    assert_eq!(replay.totals.sol[&Unit::Fragment], 45.0);
}

#[test]
fn no_speed_of_light_comes_from_an_experiment_and_their_differing_is_said() {
    let mut measured = examined([0.01, 0.05, 1.0, 1.0, 1.0]);
    measured.peaks.extend([(Workload::FragmentArithmetic, 1e13), (Workload::Pixels, 1e9)]);
    measured.work[0].fragment_shader.as_mut().unwrap().cost.as_mut().unwrap().unknown_loops = true;
    let unexamined = Measurements { experiments: Default::default(), ..measured.clone() };
    assert_eq!(Replay::of(&measured).events[0].sol, Replay::of(&unexamined).events[0].sol);
    let said = notes(measured, "speed of light and experiments").concat();
    assert!(said.contains("raster at 10%, but the experiments name fragment. Believe the experiments"), "{said}");
}

/// A draw of 10 ms, whose experiments name texture. Each demand takes so many milliseconds at its peak.
fn demanding(overlaps: bool, demands: &[(Task, f64)]) -> Measurements {
    let mut measured = examined([0.01, 0.07, 0.88, 0.32, 1.0]);
    let demand = |(task, ms): &(Task, f64)| Demand {
        stage: Some(Stage::Fragment),
        task: task.clone(),
        amount: ms * 1e6,
        peak: Some(1e9),
    };
    measured
        .demands
        .insert(0, Demands { items: demands.iter().map(demand).collect(), overlaps, samples: 1, ..Default::default() });
    measured
}

#[test]
fn a_unit_s_kinds_of_work_add_up_unless_the_device_overlaps_them() {
    let demands = [(ShaderOp::Plain, 3.0), (ShaderOp::Root, 1.0), (ShaderOp::Exponential, 1.0)]
        .map(|(it, ms)| (Task::Operations(it), ms));
    let sol = |overlaps| Replay::of(&demanding(overlaps, &demands)).events[0].sol[&Unit::Fragment];
    assert_eq!([sol(false), sol(true)], [50.0, 30.0]);
}

#[test]
fn the_cause_names_the_texture_the_loop_and_the_overdraw() {
    let texture = Texture {
        name: "grass\u{1b}".into(),
        format: "RGBA8".into(),
        size: [4096, 2048],
        layers: 1,
        bytes_per_texel: 4.0,
        filter: Filter::Bilinear,
        has_mipmaps: false,
        anisotropy: 1,
    };
    let mut measured =
        demanding(true, &[(Task::Fetches(Fetches { texture: Some(texture), footprint: Some([9.0, 8.0]) }), 7.0)]);
    measured.work[0].target_pixels = 250_000;
    let found = Loop { stage: Stage::Fragment, place: "line 12".into(), trips: 7.0, percent: 90.0 };
    measured.demands.get_mut(&0).unwrap().loops.push(found);
    let draw = &Replay::of(&measured).events[0];
    assert_eq!((draw.sol[&Unit::Texture], &draw.doubt), (70.0, &None));
    let cause = draw.cause.as_ref().unwrap();
    for words in
        ["\"grass\u{fffd}\" (4096×2048 RGBA8, bilinear)", "spans 9 of its texels", "line 12 runs 7 times", "4.0 layers"]
    {
        assert!(cause.contains(words), "{cause}");
    }
}

#[test]
fn work_with_no_peak_is_named() {
    let mut measured = demanding(true, &[(Task::Operations(ShaderOp::Atomic), 1.0)]);
    measured.demands.get_mut(&0).unwrap().items[0].peak = None;
    let said = notes(measured, "counted work");
    assert_eq!(said, ["for 0 draw, no peak could be measured for atomic operations in the fragment shader"]);
}

#[test]
fn tiny_draws_are_overhead_and_dispatches_are_compute() {
    let mut measured = frame(&[(40_000, 1), (5 * MS, 2)]);
    measured.work[0].samples_passed = Some(12);
    measured.outline.events[1].kind = EventKind::Dispatch;
    let found: Vec<_> = Replay::of(&measured).events.iter().map(|draw| draw.limiting_unit().unwrap()).collect();
    assert_eq!(found, [Unit::Overhead, Unit::Compute]);
}

/// The details of the notes on `subject`.
fn notes(measured: Measurements, subject: &str) -> Vec<String> {
    let (program, retake_version, boundary, driver, notes) = Default::default();
    let capture = Description {
        api: Api::OpenGl,
        driver,
        program,
        retake_version,
        captured_at: 0,
        boundary,
        notes,
        incomplete: None,
    };
    let profile =
        Profile { capture, frames: 1, timeline: None, system: Vec::new(), measurements: Some(measured), run: None };
    Report::of(&profile).notes.into_iter().filter(|note| note.subject == subject).map(|note| note.detail).collect()
}

#[test]
fn beating_the_peak_is_shown_and_called_a_fault() {
    let mut measured = frame(&[(5 * MS, 1), (10 * MS, 1)]);
    measured.peaks.insert(Workload::FragmentArithmetic, 1e11);
    assert_eq!(Replay::of(&measured).events[0].sol[&Unit::Fragment], 180.0);
    let said = notes(measured, "speed of light").concat();
    assert!(said.contains("over 100% for 1 event, such as 0 draw with fragment at 180%"), "{said}");
}

#[test]
fn a_failed_experiment_is_named_with_its_draw_and_its_reason() {
    let mut measured = examined([0.01, 0.05, 1.0, 1.0, 1.0]);
    measured.experiments.failures.insert(0, [(Experiment::NoFetches, "it does not link".to_owned())].into());
    assert_eq!(
        notes(measured, "experiments"),
        ["1 draw could not be timed with no texture fetches (0 draw): it does not link"]
    );
}

#[test]
fn a_dispatch_s_savings_come_on_top_of_its_writes() {
    // The milliseconds that are left with no fetches, no writes, no reads, no barriers, and fewer groups.
    for (unit, left_ms) in [
        (Unit::Texture, [2, 9, 9, 9, 5]),
        (Unit::Memory, [3, 3, 3, 3, 2]),
        (Unit::Memory, [7, 7, 4, 7, 4]),
        (Unit::Compute, [7, 7, 7, 5, 4]),
    ] {
        let mut measured = frame(&[(10 * MS, 1)]);
        measured.outline.events[0].kind = EventKind::Dispatch;
        let timings = [10].into_iter().chain(left_ms).map(|ms| steady(ms * MS));
        measured.experiments.results.insert(0, Experiment::OF_DISPATCH.into_iter().zip(timings).collect());
        let limiter = Replay::of(&measured).events[0].limiter.unwrap();
        assert_eq!((limiter.unit, limiter.source), (unit, Source::Experiment), "{left_ms:?}");
    }
}

#[test]
fn times_alone_give_no_invented_figures() {
    let replay = Replay::of(&Measurements { work: Vec::new(), ..frame(&[(MS, 1)]) });
    assert!(replay.events[0].sol.is_empty() && replay.events[0].limiting_unit().is_none());
    assert_eq!((replay.totals.vertices, replay.totals.events_ns), (None, MS));
}

#[test]
fn ranges_sum_their_events_even_when_they_overrun() {
    let mut measured = frame(&[(MS, 1), (2 * MS, 1), (4 * MS, 2)]);
    let range = |kind, events| Range { kind, name: String::new(), events };
    measured.outline.ranges = vec![range(RangeKind::Pass, 0..9), range(RangeKind::Marker, 1..2)];
    let replay = Replay::of(&measured);
    let sums: Vec<_> = replay.ranges.iter().map(|range| (range.depth, range.totals.events_ns)).collect();
    assert_eq!(sums, [(0, 7 * MS), (1, 2 * MS)]);
    assert_eq!(replay.events.iter().map(|event| event.marker).collect::<Vec<_>>(), [None, Some(1), None]);
    assert_eq!(replay.shaders[1].totals.draws, 2);
}

#[test]
fn a_slowdown_is_found_in_the_right_draw_after_reordering() {
    let before = frame(&[(10 * MS, 1), (20 * MS, 2), (5 * MS, 3)]);
    let diff = Diff::of(&before, &frame(&[(MS, 9), (21 * MS, 2), (5 * MS, 3), (13 * MS, 1)]));
    assert_eq!(diff.regressions.iter().map(|draw| (draw.before, draw.after)).collect::<Vec<_>>(), [(Some(0), Some(3))]);
    assert_eq!(diff.worst_percent(), Some(30.0));
    assert_eq!(diff.draws.iter().filter(|draw| draw.change.outcome == Outcome::Added).count(), 1);
    assert_eq!(Diff::of(&before, &before).worst_percent(), None);
}

#[test]
fn a_frame_is_slower_even_if_none_of_its_draws_is() {
    let diff = Diff::of(&frame(&[(10 * MS, 1)]), &frame(&[(10 * MS, 1), (5 * MS, 2)]));
    assert_eq!((diff.regressions.len(), diff.worst_percent()), (0, Some(50.0)));
}

#[test]
fn a_change_must_exceed_both_spreads_together() {
    let outcome = |spread_ns| {
        let [mut before, mut after] = [10, 13].map(|ms| frame(&[(ms * MS, 1)]));
        [&mut before, &mut after].into_iter().for_each(|side| side.events[0].as_mut().unwrap().spread_ns = spread_ns);
        Diff::of(&before, &after).draws[0].change.outcome
    };
    assert_eq!([outcome(MS), outcome(2 * MS)], [Outcome::Slower, Outcome::Same]);
}

#[test]
fn a_draw_with_an_edited_shader_finds_its_old_self() {
    let diff = Diff::of(&frame(&[(10 * MS, 1), (20 * MS, 2)]), &frame(&[(20 * MS, 2), (13 * MS, 7)]));
    assert_eq!((diff.regressions[0].before, &diff.regressions[0].differs[..]), (Some(0), &["shader"][..]));
}

#[test]
fn a_gate_measures_on_until_it_can_tell() {
    use retake_analysis::diff::{Judgement, settle_while};
    // Each side's draw in each run, in tenths of a millisecond.
    let judged = |runs: [&[u64]; 2]| {
        let mut runs = runs.map(<[u64]>::iter);
        let (count, measure) =
            (runs[0].len(), |side: usize| Ok::<_, ()>(frame(&[(runs[side].next().unwrap() * MS / 10, 1)])));
        let is_open = |diff: &Diff, made| {
            made < count && (made < 3 || diff.time_gate(10.0, false).judgement == Judgement::CannotTell)
        };
        let diff = settle_while([None, None], measure, is_open).unwrap();
        (diff.time_gate(10.0, false).judgement, diff.runs)
    };
    assert_eq!(judged([&[100, 190, 160], &[200, 210, 330]]), (Judgement::CannotTell, 3));
    assert_eq!(judged([&[100, 190, 160, 102, 103, 0], &[200, 210, 330, 205, 400, 0]]), (Judgement::Failed, 4));
    assert_eq!(judged([&[100, 150, 101, 102, 0], &[140, 103, 101, 104, 0]]), (Judgement::Passed, 4));
}

#[test]
fn a_total_is_unknown_if_a_draws_count_is() {
    let mut measured = frame(&[(MS, 1), (MS, 2)]);
    assert_eq!(Replay::of(&measured).totals.fragments, Some(2_000_000));
    measured.work[0].samples_passed = None;
    let totals = Replay::of(&measured).totals;
    assert_eq!((totals.fragments, totals.vertices), (None, Some(6)));
}
