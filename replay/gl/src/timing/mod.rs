//! OpenGL's timers, counters and changes, for the measuring driver.

mod changes;
mod clock;
mod planted;
mod probes;
mod stopwatch;
mod survey;
mod textures;
mod trace_buffer;
mod trials;
mod work;

pub use work::{blends, fixed_function_shader};

use crate::camera::Camera;
use crate::player::Player;
use changes::Changer;
use clock::Clock;
use probes::Probes;
use retake_format::{Driver, Note, NoteKind, Outline, Picture};
use retake_gl_schema::id;
use retake_replay::Error;
use retake_replay::demands::Survey;
use retake_replay::peaks::Effort;
use retake_replay::player::{Counted, Outcome, Planted, Timed, Timer, Trial};
use retake_replay::probes::Probe;
use std::collections::BTreeMap;
use stopwatch::Technique;

/// A player, with what measuring keeps from pass to pass.
pub struct TimedPlayer<'a> {
    pub player: Player<'a>,
    /// One of each for each timer.
    techniques: Vec<Technique>,
    clocks: Vec<Clock>,
    benches: planted::Benches,
    pub changer: Changer,
    probes: Probes,
}

impl<'a> TimedPlayer<'a> {
    pub fn new(player: Player<'a>) -> Self {
        let is_offered = |technique: &Technique| technique.needs().iter().all(|need| player.contexts.all_have(*need));
        let techniques: Vec<_> = Technique::CHEAPEST_FIRST.into_iter().filter(is_offered).collect();
        let clocks = techniques.iter().copied().map(Clock::new).collect();
        Self {
            player,
            techniques,
            clocks,
            benches: Default::default(),
            changer: Changer::default(),
            probes: Probes::default(),
        }
    }
}

impl Timed for TimedPlayer<'_> {
    fn api(&self) -> &'static str {
        "opengl"
    }

    fn driver(&self) -> Driver {
        self.player.driver()
    }

    fn outline(&self) -> &Outline {
        &self.player.script.work.outline
    }

    fn notes(&self) -> Vec<Note> {
        self.player.notes()
    }

    fn check_queries(&mut self) -> Result<(), Error> {
        let give_none = self.player.contexts.in_twin(0, |twin| retake_gl_driver::queries::give_no_results(&twin.gl))?;
        if give_none { Err(Error::no_query_results(&self.driver().device)) } else { Ok(()) }
    }

    fn present(&mut self) -> Result<Vec<Option<Picture>>, Error> {
        let mut camera = Camera::new(self.player.script, None);
        self.player.pass(&mut camera)?;
        Ok(camera.pictures)
    }

    fn count_work(&mut self) -> Result<Vec<Counted>, Error> {
        work::count(&mut self.player)
    }

    fn timers(&self) -> Vec<&'static str> {
        self.techniques.iter().map(|technique| technique.name()).collect()
    }

    fn only_parts_draws(&self, timer: Timer) -> bool {
        self.techniques[timer.0] == Technique::PartedTimestamps
    }

    fn time_planted(&mut self, draws: &[Planted], passes: &[Option<Timer>]) -> Result<Vec<Vec<Option<u64>>>, Error> {
        let technique = |timer: &Option<Timer>| timer.map_or(Technique::WallClock, |timer| self.techniques[timer.0]);
        let passes: Vec<Technique> = passes.iter().map(technique).collect();
        self.benches.time(&mut self.player.contexts, draws, &passes)
    }

    fn time_reference(&mut self, timer: Timer, instances: u32) -> Result<Option<u64>, Error> {
        Ok(self.time_planted(&[Planted::Pixels(instances)], &[Some(timer)])?[0][0])
    }

    fn rewind(&mut self) -> Result<(), Error> {
        self.player.prepare_ahead()
    }

    fn time_frame(&mut self, timer: Timer) -> Result<Option<u64>, Error> {
        self.clocks[timer.0].time_frame(&mut self.player)
    }

    fn time_events(&mut self, timer: Timer) -> Result<Vec<Option<u64>>, Error> {
        self.time_copies(timer, &[])
    }

    fn time_copies(&mut self, timer: Timer, copies: &[u32]) -> Result<Vec<Option<u64>>, Error> {
        let player = &mut self.player;
        let mut readings = self.clocks[timer.0].time_events(player, copies)?;
        for (event, reading) in player.script.work.outline.events.iter().zip(&mut readings) {
            if player.skips(event.call) {
                *reading = None;
                player.note(NoteKind::Remark, &event.command, "it is not timed, because the replay leaves it out");
            } else if player.script.args(event.call).command.id == id::glAccum {
                *reading = None;
                let detail = "the replay does its work on the CPU, which is not timed but lengthens the frame";
                player.note(NoteKind::Approximate, &event.command, detail);
            }
        }
        Ok(readings)
    }

    fn time_trials(&mut self, timer: Timer, trials: &[Trial]) -> Result<Vec<Outcome>, Error> {
        trials::time(&mut self.player, &mut self.clocks[timer.0], &mut self.changer, trials)
    }

    fn survey(&mut self, events: &[usize]) -> Result<BTreeMap<usize, Survey>, Error> {
        survey::survey(&mut self.player, &mut self.changer, &mut self.probes.sources, events)
    }

    fn time_probe(&mut self, timer: Timer, probe: &Probe, effort: Effort) -> Result<Option<f64>, Error> {
        let contexts = &mut self.player.contexts;
        // A texture is known only to the contexts that share it.
        let owner = probe.setup().source.map(|number| self.probes.sources[number].context);
        let (context, technique) = (owner.unwrap_or(contexts.binding().context), self.techniques[timer.0]);
        contexts.switch_to_context(context)?;
        contexts.in_twin(0, |twin| self.probes.time((&twin.gl, context), technique, probe, effort))?
    }
}
