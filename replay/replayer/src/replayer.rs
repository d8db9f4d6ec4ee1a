//! One open capture, and the questions that it answers.

use crate::cache::Cache;
use crate::compilers::{self, Compiler};
use crate::link::OnPicture;
use crate::local::Subject;
use crate::protocol::{Answer, MeasureOptions, Played, Question, ReplayOptions, Reply, ShaderOptions, replied};
use crate::{Error, Machine, Watch};
use retake_format::{Capture, Note, NoteKind, Picture};
use retake_replay::counters::{self, Counters};
use retake_replay::edits::{Edit, Refusal, Tried};
use retake_replay::inspect::Query;
use retake_replay::shaders::{COMPILING, Compilation};
use retake_replay::{Activity, Inspection, Look, Measurements, Method};
use retake_replay::{demands, experiments};
use std::fs::File;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Draws are numbered from 0, dispatches among them. Answers about draws are kept, and come at once the second time.
pub struct Replayer {
    machine: Machine,
    subject: Arc<Subject>,
    cache: Mutex<Cache>,
}

impl Replayer {
    /// Reads only the file's index: the first question loads it. `device` is part of a name; by default, the best.
    pub fn open(machine: &Machine, capture: &Path, device: Option<&str>) -> Result<Self, Error> {
        Capture::open(capture)?;
        tracing::info!(?capture, device, "opening");
        Ok(Self::of_file(machine, File::open(capture).map_err(retake_format::Error::from)?, device))
    }

    pub(crate) fn of_file(machine: &Machine, file: File, device: Option<&str>) -> Self {
        let subject = Arc::new(Subject { file, device: device.map(str::to_owned), variables: Vec::new() });
        Self { machine: machine.clone(), subject, cache: Mutex::default() }
    }

    /// Times the frame and its draws, counts their work, runs experiments and reads hardware counters. The picture
    /// check is in the result.
    pub fn measure(&self, options: &MeasureOptions, watch: &mut Watch) -> Result<Measurements, Error> {
        let mut measured = self.measure_and_experiment(options, watch)?;
        let events = counters::costliest(&measured);
        if options.counters && !events.is_empty() {
            // A question of its own, so that no fault of the counters can cost the times.
            measured.counters = match self.ask(&Question::Counters(events), watch) {
                Ok(answer) => replied!(answer, Counters)?.value,
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Err(error) => {
                    let note =
                        Note::new(NoteKind::Remark, counters::SUBJECT, format!("they are left out, because {error}"));
                    Counters { notes: vec![note], ..Counters::default() }
                }
            };
        }
        Ok(measured)
    }

    fn measure_and_experiment(&self, options: &MeasureOptions, watch: &mut Watch) -> Result<Measurements, Error> {
        let (mut options, mut notes) = (options.clone(), Vec::new());
        loop {
            let answer = self.ask(&Question::Measure(options.clone()), watch);
            let error = match answer.and_then(|answer| replied!(answer, Measure)) {
                Ok(mut measured) => {
                    measured.value.notes.extend(notes);
                    return Ok(*measured.value);
                }
                Err(error) => error,
            };
            // Experiments and traces hand the driver shaders that the game never did. Their faults must not cost the times.
            let is_in = |activities: &[&str]| error.place().is_some_and(|place| activities.contains(&&*place.activity));
            let (subject, detail) = if is_in(&experiments::ACTIVITIES) && !options.budget.is_zero() {
                options.budget = Duration::ZERO;
                ("experiments", format!("they are left out, because in one of them {error}"))
            } else if is_in(&demands::ACTIVITIES) && std::mem::take(&mut options.demands) {
                ("speed of light", format!("it is rough for every draw, because {error}"))
            } else {
                return Err(error);
            };
            notes.push(Note::new(NoteKind::Approximate, subject, detail));
        }
    }

    /// Only the times of the frame and its draws, with the picture check.
    pub fn time(&self, watch: &mut Watch) -> Result<Measurements, Error> {
        let measured = *replied!(self.ask(&Question::Time, watch)?, Measure)?.value;
        if measured.frame.gpu_ns == 0 && measured.outline.draws().next().is_some() {
            let device = &measured.driver.device;
            return Err(Error::Failed(format!("the clock of {device} stands still, as that of Mesa's drm-shim does")));
        }
        Ok(measured)
    }

    /// Times and work, as one of many runs to compare. With the `method` of an earlier one, there is no self-test.
    pub fn time_briefly(&self, method: Option<&Method>, watch: &mut Watch) -> Result<Measurements, Error> {
        Ok(*replied!(self.ask(&Question::TimeBriefly(method.cloned()), watch)?, Measure)?.value)
    }

    /// The work of each event, down to its shaders' operations, with no clock.
    pub fn count(&self, watch: &mut Watch) -> Result<Measurements, Error> {
        Ok(*replied!(self.ask(&Question::Count, watch)?, Measure)?.value)
    }

    /// Each draw's shaders, with the compiler's statistics. They are compiled in a process of their own, so the next
    /// question loads the capture again.
    pub fn shaders(&self, options: &ShaderOptions, watch: &mut Watch) -> Result<Compilation, Error> {
        replied!(self.ask(&Question::Shaders(options.clone()), watch)?, Shaders).map(|answer| answer.value)
    }

    fn ask_compilers(&self, options: &ShaderOptions, watch: &mut Watch) -> Result<Answer<Reply>, Error> {
        let (api, question) =
            (Capture::open(&self.subject.path())?.description().api, Question::Shaders(options.clone()));
        let mut failure = Error::Failed("there is no compiler for that GPU".into());
        for Compiler { device, variables } in compilers::compilers(api, self.subject.device.as_deref(), options)? {
            let file = self.subject.file.try_clone().map_err(retake_format::Error::from)?;
            let subject = Arc::new(Subject { file, device, variables });
            let asked =
                self.machine.take_turn().ask(Some(&subject), &question, watch, &mut |_| ControlFlow::Continue(()));
            self.machine.unload(&subject);
            match (asked, &options.target) {
                // Until it compiles, it is the stand-in that fails and not the capture.
                (Err(error), Some(target)) if error.place().is_some_and(|place| place.activity != COMPILING) => {
                    failure = compilers::none_worked(api, target, &error);
                }
                (asked, _) => return asked.map(|(answer, _)| answer),
            }
        }
        Err(failure)
    }

    pub fn replay(&self, options: &ReplayOptions, watch: &mut Watch) -> Result<Answer<Played>, Error> {
        replied!(self.ask(&Question::Replay { options: options.clone(), shows_every_picture: false }, watch)?, Replay)
    }

    /// The same, handing over every picture as it comes. The replay waits while `on_picture` is behind.
    pub fn show(
        &self,
        options: &ReplayOptions,
        watch: &mut Watch,
        on_picture: &mut dyn FnMut(Picture) -> ControlFlow<()>,
    ) -> Result<Answer<Played>, Error> {
        let question = Question::Replay { options: options.clone(), shows_every_picture: true };
        replied!(self.ask_for_pictures(&question, watch, on_picture)?, Replay)
    }

    /// The draw's target just after it.
    pub fn target(&self, draw: usize, watch: &mut Watch) -> Result<Answer<Picture>, Error> {
        replied!(self.ask(&Question::Target(draw), watch)?, Target)
    }

    /// The draw's target, the pixels that it changed, and its state and resources, for the price of one pass.
    pub fn look(&self, draw: usize, watch: &mut Watch) -> Result<Answer<Look>, Error> {
        let Answer { value, picture } = replied!(self.ask(&Question::Look(draw), watch)?, Look)?;
        Ok(Answer { value: *value, picture })
    }

    pub fn inspect(&self, query: Query, watch: &mut Watch) -> Result<Answer<Inspection>, Error> {
        replied!(self.ask(&Question::Inspect(query), watch)?, Inspect)
    }

    /// Times the frame with these edits and without them, in turns, and takes both pictures. The inner error says which
    /// edit cannot be made. Later questions are about the frame as it was captured.
    pub fn try_edits(&self, edits: Vec<Edit>, watch: &mut Watch) -> Result<Answer<Result<Tried, Refusal>>, Error> {
        let Answer { value, picture } = replied!(self.ask(&Question::Try(edits), watch)?, Try)?;
        Ok(Answer { value: value.map(|tried| *tried), picture })
    }

    /// Measures one draw as [`Self::measure`] does the costliest. No other event has a time in the result.
    pub fn examine(&self, draw: usize, watch: &mut Watch) -> Result<Measurements, Error> {
        Ok(*replied!(self.ask(&Question::Examine(draw), watch)?, Measure)?.value)
    }

    pub(crate) fn ask(&self, question: &Question, watch: &mut Watch) -> Result<Answer<Reply>, Error> {
        self.ask_for_pictures(question, watch, &mut |_| ControlFlow::Continue(()))
    }

    pub(crate) fn ask_for_pictures(
        &self,
        question: &Question,
        watch: &mut Watch,
        on_picture: &mut OnPicture,
    ) -> Result<Answer<Reply>, Error> {
        // Another machine finds its own compilers.
        if let Question::Shaders(options) = question
            && self.machine.is_local()
        {
            return self.ask_compilers(options, watch);
        }
        // Before the wait for a turn, and after it: the question ahead may have been the same.
        if let Some(answer) = self.cache().get(question) {
            return Ok(answer);
        }
        let mut machine = self.machine.take_turn();
        if let Some(answer) = self.cache().get(question) {
            return Ok(answer);
        }
        if watch(&Activity::default()).is_break() {
            return Err(Error::Cancelled);
        }
        let mut asked = machine.ask(Some(&self.subject), question, watch, on_picture);
        if let Err(Error::Hung { place, .. } | Error::Crashed { place, .. }) = &mut asked {
            drop(machine);
            place.call = place.call.take().or_else(|| self.find_culprit(&place.activity, watch));
        }
        let (answer, bytes) = asked.inspect_err(|error| tracing::debug!(%error, "no answer"))?;
        self.cache().keep(question, &answer, bytes);
        Ok(answer)
    }

    /// Vulkan runs a command long after it is recorded. So if the frame itself hangs or crashes, it is played once more
    /// in a way that tells where.
    fn find_culprit(&self, activity: &str, watch: &mut Watch) -> Option<(usize, String)> {
        let is_vulkan = Capture::open(&self.subject.path()).ok()?.description().api == retake_format::Api::Vulkan;
        (is_vulkan && self.machine.is_local() && ["replaying", "checking the picture"].contains(&activity))
            .then_some(())?;
        let (file, device) = (self.subject.file.try_clone().ok()?, self.subject.device.clone());
        let subject =
            Arc::new(Subject { file, device, variables: vec![(retake_replay_vulkan::FIND_HANG_VARIABLE, "1".into())] });
        let question =
            Question::Replay { options: ReplayOptions { passes: 1, until_draw: None }, shows_every_picture: false };
        let searching =
            Activity { name: "looking for the draw at which the replay stopped".into(), ..Activity::default() };
        let asked = self
            .machine
            .take_turn()
            .ask(Some(&subject), &question, &mut |_| watch(&searching), &mut |_| ControlFlow::Continue(()));
        self.machine.unload(&subject);
        asked.err()?.place()?.call.clone()
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Replayer {
    fn drop(&mut self) {
        self.machine.unload(&self.subject);
    }
}
