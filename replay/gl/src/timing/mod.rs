//! Times the frame and each of its events, by a method that has proved truthful on this device.

mod experiments;
mod peaks;
mod self_test;
mod stopwatch;
mod variants;
mod work;

use crate::player::{Observer, Player};
use crate::script::Script;
use retake_format::{Capture, NoteKind};
use retake_replay::peaks::cached_or_measured;
use retake_replay::timing::{TOLERANCE, repeat, summarise, summarise_passes};
use retake_replay::{Error, MeasureRequest, Measurements, Method, Progress};
use stopwatch::{Stopwatch, Technique};

pub fn measure(capture: &Capture, request: &MeasureRequest, progress: &Progress) -> Result<Measurements, Error> {
    let script = Script::load(capture)?;
    let mut player = Player::new(&script, request.device.as_deref(), progress)?;
    // The second pass compiles what the first one's rewinding made anew.
    for pass in 0..2 {
        progress.report("warming up", pass, 2);
        player.pass(&mut ())?;
    }
    progress.report("choosing a timing method", 0, 1);
    let (technique, method) = choose(&mut player)?;

    let mut clock = Clock::new(technique);
    let passes = repeat(|done| {
        progress.report("timing draws", done, done.max(4) + 1);
        Ok((clock.time_frame(&mut player)?, clock.time_events(&mut player)?))
    })?;
    let (frames, events): (Vec<u64>, Vec<Vec<u64>>) = passes.into_iter().unzip();

    let outline = script.work.outline.clone();
    let mut events: Vec<_> = summarise_passes(&events, method.floor_ns).into_iter().map(Some).collect();
    for (event, timing) in outline.events.iter().zip(&mut events) {
        if player.skips(event.call) {
            *timing = None;
            player.note(NoteKind::Remark, &event.command, "it is not timed, because the replay leaves it out");
        } else if event.command == "glAccum" {
            *timing = None;
            let detail = "the replay does its work on the CPU, which is not timed but lengthens the frame";
            player.note(NoteKind::Approximate, &event.command, detail);
        }
    }
    let (frame, repeats) = (summarise(&frames, method.floor_ns), frames.len());
    let (driver, work) = (player.driver(), work::count(&mut player)?);
    let mut measured = Measurements { driver, method, frame, outline, events, repeats, work, ..Default::default() };
    let mut laboratory = experiments::Laboratory::new(clock);
    let trial = |experiment, events: &[usize]| laboratory.pass(&mut player, experiment, events);
    measured.experiments = retake_replay::experiments::run(&measured, request, progress, trial)?;
    measured.peaks = player.stage.in_workshop(0, |workshop| {
        let mut bench = peaks::Bench::new(&workshop.gl, technique, measured.method.floor_ns);
        cached_or_measured("opengl", &measured.driver, request, progress, |workload, scale| {
            Ok(bench.run(workload, scale))
        })
    })??;
    Ok(Measurements { notes: player.notes(), ..measured })
}

fn choose(player: &mut Player) -> Result<(Technique, Method), Error> {
    let has_timestamps = player.stage.all_have(retake_gl_schema::id::glQueryCounter);
    let candidates = if has_timestamps { &Technique::CHEAPEST_FIRST[..] } else { &[Technique::WallClock] };
    let (technique, error, floor_ns) =
        player.stage.in_workshop(0, |workshop| self_test::run(&workshop.gl, candidates))??;
    if error > TOLERANCE {
        let detail =
            format!("no method passed the self-test, whose best was {:.0}% off: is the machine busy?", 100.0 * error);
        player.note(NoteKind::Approximate, "draw times", detail);
    }
    Ok((technique, Method { name: technique.name().to_owned(), floor_ns, self_test_error_percent: 100.0 * error }))
}

/// A stopwatch for each context, since contexts do not share queries.
pub struct Clock {
    technique: Technique,
    stopwatches: std::collections::BTreeMap<u32, Stopwatch>,
    /// The context of each mark of this pass.
    marks: Vec<u32>,
}

impl Clock {
    fn new(technique: Technique) -> Self {
        Self { technique, stopwatches: Default::default(), marks: Vec::new() }
    }

    fn mark(&mut self, player: &Player) -> Result<(), Error> {
        let context = player.stage.binding().context;
        self.marks.push(context);
        self.stopwatches.entry(context).or_insert_with(|| Stopwatch::new(self.technique)).mark(player.stage.gl()?);
        Ok(())
    }

    /// The time from the first mark to the second, from the third to the fourth, and so on.
    fn intervals(&mut self, player: &mut Player) -> Result<Vec<u64>, Error> {
        let mut times = std::collections::BTreeMap::new();
        for (context, stopwatch) in &mut self.stopwatches {
            player.stage.switch_to_context(*context)?;
            times.insert(*context, stopwatch.take_times(player.stage.gl()?).into_iter());
        }
        let times: Vec<u64> = self.marks.drain(..).filter_map(|context| times.get_mut(&context)?.next()).collect();
        Ok(stopwatch::intervals(&times))
    }

    fn time_frame(&mut self, player: &mut Player) -> Result<u64, Error> {
        player.prepare()?;
        self.mark(player)?;
        player.play(&mut ())?;
        self.mark(player)?;
        Ok(self.intervals(player)?.into_iter().sum())
    }

    fn time_events(&mut self, player: &mut Player) -> Result<Vec<u64>, Error> {
        player.pass(self)?;
        self.intervals(player)
    }
}

impl Observer for Clock {
    fn before(&mut self, player: &mut Player, _: usize) -> Result<(), Error> {
        self.mark(player)
    }

    fn after(&mut self, player: &mut Player, _: usize) -> Result<(), Error> {
        self.mark(player)
    }
}
