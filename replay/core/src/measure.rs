//! The measuring driver: the self-test, the times, the work, the experiments and the peaks, in that order.

use crate::experiments::{self, Frame};
use crate::peaks::Prober;
use crate::player::{Timed, Timer};
use crate::timing::{TOLERANCE, summarise_column, wants_another_pass};
use crate::{Error, MeasureRequest, Measurements, Progress, demands, self_test};
use retake_format::{Note, NoteKind};
use std::cell::RefCell;
use std::time::Duration;

/// Everything but the picture check, on a player that has been warmed up.
pub fn measure(player: &mut dyn Timed, request: &MeasureRequest, progress: &Progress) -> Result<Measurements, Error> {
    let (timer, method) = self_test::run(player, progress)?;
    tracing::info!(?method, "chose a timer");
    let mut measured =
        Measurements { driver: player.driver(), outline: player.outline().clone(), method, ..Default::default() };
    let pass_time = time(player, timer, &mut measured, progress)?;
    tracing::info!(frame = ?measured.frame, measured.repeats, ?pass_time, "timed the frame");

    if request.only_times {
        return Ok(with_notes(player, measured));
    }
    progress.step("counting work", 0, 0)?;
    let repeatable: Vec<bool>;
    (measured.work, repeatable) =
        player.count_work()?.into_iter().map(|event| (event.work, event.is_repeatable)).unzip();

    let (frame, shared) =
        (Frame { measured: &measured, repeatable: &repeatable, pass_time }, RefCell::new(&mut *player));
    let (now, play) = (|| shared.borrow().now(), |trials: &[_]| shared.borrow_mut().time_trials(timer, trials));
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
    let error = measured.method.self_test_error_percent;
    if error > 100.0 * TOLERANCE {
        let detail = format!("no timer passed the self-test, whose best was {error:.0}% off: is the machine busy?");
        measured.notes.push(Note::new(NoteKind::Approximate, "draw times", detail));
    }
    measured
}

/// Fills in the times, and returns how long the quickest pass over the whole frame took by the wall clock.
fn time(
    player: &mut dyn Timed,
    timer: Timer,
    measured: &mut Measurements,
    progress: &Progress,
) -> Result<Duration, Error> {
    let (start, mut frames, mut passes, mut quickest) = (player.now(), Vec::new(), Vec::new(), Duration::MAX);
    while wants_another_pass(frames.len(), player.now() - start) {
        progress.step("timing draws", frames.len(), frames.len().max(4) + 1)?;
        // Taking turns gives the frame and its draws the same share of whatever else the machine is doing.
        let before = player.now();
        frames.push(player.time_frame(timer)?);
        quickest = quickest.min(player.now() - before);
        passes.push(player.time_events(timer)?);
    }
    measured.repeats = frames.len();
    measured.frame =
        summarise_column(frames, 0).ok_or_else(|| Error::Driver("its clock gave no true time for the frame".into()))?;
    let event = |event: usize| summarise_column(passes.iter().map(|pass| pass[event]), measured.method.floor_ns);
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
        assert_eq!([MS, 500 * MS, 5000 * MS].map(repeats), [25, 5, 3]);
    }

    #[test]
    fn a_cancelled_measurement_stops_before_its_next_pass() {
        let (mut fake, progress) = (Fake::of(&[MS]), Progress::default());
        progress.set_cancelled(true);
        assert!(measure(&mut fake, &MeasureRequest::default(), &progress).is_err());
        assert_eq!(fake.elapsed, Duration::ZERO);
    }
}
