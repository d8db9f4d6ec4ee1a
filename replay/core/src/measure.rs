//! The measuring driver: the self-test, the times, the work, the experiments and the peaks, in that order.

use crate::experiments::{self, Frame};
use crate::peaks::{Prober, cache};
use crate::player::{Timed, Timer};
use crate::reference::Reference;
use crate::timing::{TOLERANCE, interval, wants_another_pass};
use crate::{Error, MeasureRequest, Measurements, Method, Progress, demands, event_of_draw, self_test, short_draws};
use retake_format::{Note, NoteKind};
use std::cell::RefCell;
use std::time::Duration;

const BRIEF_REPEATS: usize = 4;

/// Everything but the picture check, on a player that has been warmed up.
pub fn measure(player: &mut dyn Timed, request: &MeasureRequest, progress: &Progress) -> Result<Measurements, Error> {
    let known = request.method.as_ref().and_then(|method| self_test::again(player, method));
    let tested = known.map_or_else(|| self_test::run(player, progress), Ok)?;
    let (timer, method) = (tested.timer, tested.method.clone());
    tracing::info!(?method, "chose a timer");
    let mut measured =
        Measurements { driver: player.driver(), outline: player.outline().clone(), method, ..Default::default() };
    let mut reference = Reference::new(player, &tested)?;
    let most = if request.only_times || request.is_brief { BRIEF_REPEATS } else { usize::MAX };
    let pass_time = time(player, (timer, most), &mut reference, &mut measured, progress)?;
    // A device with no name cannot be told from another.
    let memory = cache::path(player.api(), &measured.driver).filter(|_| !measured.driver.device.is_empty());
    let memory = memory.map(|peaks| peaks.with_extension("reference"));
    measured.allow_for_slowdown(reference.slowdown_percent(memory, request.fresh_peaks));
    tracing::info!(frame = ?measured.frame, measured.repeats, ?pass_time, "timed the frame");

    if request.only_times {
        return Ok(with_notes(player, measured));
    }
    progress.step("counting work", 0, 0)?;
    let repeatable: Vec<bool>;
    (measured.work, repeatable) =
        player.count_work()?.into_iter().map(|event| (event.work, event.is_repeatable)).unzip();
    short_draws::retime(player, (&tested, &mut reference), &mut measured, (&repeatable, pass_time), progress)?;

    if request.is_brief {
        return Ok(with_notes(player, measured));
    }
    // Only what has a time is examined.
    let focus = request.only_draw.map(|draw| event_of_draw(&measured.outline, draw)).transpose()?;
    let others = measured.events.iter_mut().enumerate().filter(|(event, _)| focus.is_some_and(|it| it != *event));
    others.for_each(|(_, timing)| *timing = None);
    measured.outline.translators_own.retain(|event| Some(*event) != focus);

    let (frame, shared) =
        (Frame { measured: &measured, repeatable: &repeatable, pass_time }, RefCell::new(&mut *player));
    let now = || shared.borrow().now();
    let play = |trials: &[_]| {
        reference.warm_up(*shared.borrow_mut())?;
        shared.borrow_mut().time_trials(timer, trials)
    };
    measured.experiments = experiments::examine(&frame, request, progress, now, play)?;

    let mut prober = Prober::new(player, timer, request, progress)?;
    measured.peaks = prober.general_peaks()?;
    if !request.skips_demands {
        measured.demands = demands::of_costliest(&mut prober, &measured, request, progress)?;
    }

    Ok(with_notes(player, measured))
}

fn with_notes(player: &dyn Timed, mut measured: Measurements) -> Measurements {
    measured.notes = player.notes();
    measured.notes.extend(doubts(&measured.method));
    measured.notes.extend(no_draws_note(player.outline().draws().count()));
    measured
}

/// The warning for a capture with this many draws and dispatches, if that is none.
pub fn no_draws_note(draws: usize) -> Option<Note> {
    let detail = "the capture holds no draw or dispatch, so any picture in it was drawn in another frame; \
                  capture again, or take more frames with --frames";
    (draws == 0).then(|| Note::new(NoteKind::Remark, "no draws", detail))
}

/// Why the times may be wrong.
pub(crate) fn doubts(method: &Method) -> impl Iterator<Item = Note> {
    let beyond = |percent: Option<f64>| percent.filter(|percent| *percent > 100.0 * TOLERANCE);
    let long = beyond(Some(method.self_test_error_percent)).map(|error| {
        ("draw times", format!("no timer passed the self-test, whose best was {error:.0}% off: is the machine busy?"))
    });
    let short = beyond(method.short_error_percent).map(|error| {
        ("short draws", format!("the best timer was {error:.0}% off for one of the self-test's draws of 10 to 80 µs"))
    });
    let slow = beyond(method.slowdown_percent).map(|percent| {
        let detail = format!(
            "a reference workload took {percent:.0}% longer than at this device's best, and the spreads allow for that: is the machine busy, hot or saving power?"
        );
        ("slow device", detail)
    });
    [long, short, slow].into_iter().flatten().map(|(subject, detail)| Note::new(NoteKind::Approximate, subject, detail))
}

/// Fills in the times, and returns how long the quickest pass over the whole frame took by the wall clock.
fn time(
    player: &mut dyn Timed,
    (timer, most_repeats): (Timer, usize),
    reference: &mut Reference,
    measured: &mut Measurements,
    progress: &Progress,
) -> Result<Duration, Error> {
    let (start, mut frames, mut passes, mut quickest) = (player.now(), Vec::new(), Vec::new(), Duration::MAX);
    while frames.len() < most_repeats && wants_another_pass(frames.len(), player.now() - start) {
        progress.step("timing draws", frames.len(), frames.len().max(4) + 1)?;
        // Taking turns gives the frame and its draws the same share of whatever else the machine is doing.
        let before = player.now();
        reference.warm_up(player)?;
        frames.push(player.time_frame(timer)?);
        quickest = quickest.min(player.now() - before);
        reference.warm_up(player)?;
        passes.push(player.time_events(timer)?);
        let taken = player.now() - before;
        reference.watch(player, taken)?;
    }
    measured.repeats = frames.len();
    measured.frame =
        interval(frames, 0).ok_or_else(|| Error::Driver("its clock gave no true time for the frame".into()))?;
    let event = |event: usize| interval(passes.iter().map(|pass| pass[event]), measured.method.floor_ns);
    measured.events = (0..measured.outline.events.len()).map(event).collect();
    Ok(quickest)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fake::{Fake, MS};

    fn measured(fake: &mut Fake) -> Measurements {
        measure(fake, &MeasureRequest::default(), &Progress::default()).unwrap()
    }

    #[test]
    fn each_draw_gets_its_own_time_without_the_floor() {
        let measured = measured(&mut Fake { defers: true, ..Fake::of(&[5 * MS, 0, 2 * MS]) });
        let times: Vec<_> = measured.events.iter().map(|timing| timing.unwrap().gpu_ns).collect();
        assert_eq!((times, measured.frame.gpu_ns), (vec![5 * MS, 0, 2 * MS], 7 * MS));
    }

    #[test]
    fn a_draw_whose_timestamps_fail_has_no_time() {
        let measured = measured(&mut Fake { unread: Some(1), ..Fake::of(&[MS, MS]) });
        assert_eq!((measured.events[0].is_some(), measured.events[1]), (true, None));
    }

    #[test]
    fn a_slow_frame_is_repeated_less() {
        let repeats = |frame_ns| measured(&mut Fake::of(&[frame_ns])).repeats;
        assert_eq!([MS, 500 * MS, 5000 * MS].map(repeats), [15, 5, 3]);
    }

    fn microseconds(measured: &Measurements) -> Vec<u64> {
        measured.events.iter().map(|timing| (timing.unwrap().gpu_ns + 500) / 1000).collect()
    }

    #[test]
    fn short_draws_are_not_charged_for_their_neighbours() {
        let measured = measured(&mut Fake { overlap_ns: 30_000, ..Fake::of(&[MS, 10_000, 50_000, 5_000]) });
        assert_eq!(microseconds(&measured), [1000, 10, 50, 5]);
    }

    #[test]
    fn copies_free_a_short_draw_of_what_is_paid_once_for_each_reading() {
        let fake = Fake { defers: true, wake_ns: 80_000, ..Fake::of(&[20_000, 20_000, 4 * MS]) };
        let measured = measured(&mut Fake { repeatable: vec![true, false, true], ..fake });
        assert_eq!((microseconds(&measured), measured.method.copied_draws), (vec![20, 100, 4080], 1));
    }

    #[test]
    fn a_clock_that_falls_while_a_pass_is_rewound_is_raised_again() {
        let fake = || Fake { ramp_ns: Some(20 * MS), rewind_ns: 50 * MS, ..Fake::of(&[100_000, 10_000]) };
        assert!(fake().time_events(Timer(0)).unwrap()[0] > Some(200_000));
        let mut fake = fake();
        let measured = measured(&mut fake);
        assert!(matches!(microseconds(&measured)[..], [100..=105, 10..=11]), "{:?}", measured.events);
        assert!(fake.is_kept_busy && measured.notes.is_empty(), "{:?}", measured.notes);
    }

    #[test]
    fn a_steady_slowdown_widens_the_spread_to_reach_the_truth() {
        let slowness = Box::new(|elapsed: Duration| if elapsed.as_millis() < 600 { 1.0 } else { 2.34 });
        let measured = measured(&mut Fake { slowness, rewind_ns: 600 * MS, ..Fake::of(&[1000 * MS]) });
        let frame = measured.frame;
        assert_eq!([frame.gpu_ns, frame.gpu_ns - frame.spread_ns].map(|ns| (ns + MS / 2) / MS), [2340, 1000]);
        assert_eq!(measured.notes[0].subject, "slow device");
        assert_eq!(measured.without_slowdown().frame.spread_ns, 0);
    }

    #[test]
    fn a_cancelled_measurement_stops_before_its_next_pass() {
        let (mut fake, progress) = (Fake::of(&[MS]), Progress::default());
        progress.set_cancelled(true);
        assert!(measure(&mut fake, &MeasureRequest::default(), &progress).is_err());
        assert_eq!(fake.elapsed, Duration::ZERO);
    }
}
