//! The questions that can be put to a loaded capture, in terms that are the same for every API.

use crate::counters::{self, Counters, OpenSource};
use crate::edits::{self, Edit, Message, Refusal, Tried};
use crate::inspect::{Canvas, Coverage, History, Mesh, Pixel, Query, Texels, Usage};
use crate::picture::Comparison;
use crate::self_test::{self, Tested};
use crate::{
    Error, Inspection, Look, MeasureRequest, Measurements, OnPass, PictureCheck, Player, Progress, Replayed, demands,
    event_of_draw, measure, names,
};
use retake_format::{Capture, EventKind, Picture};

pub struct Session<'a> {
    player: &'a mut dyn Player,
    capture: &'a Capture,
    progress: &'a Progress,
    comparison: Comparison,
    compared_passes: usize,
    usage: Option<Usage>,
    /// The timer of edits, which a user tries one after another.
    tested: Option<Tested>,
}

impl<'a> Session<'a> {
    pub fn new(player: &'a mut dyn Player, capture: &'a Capture, progress: &'a Progress) -> Self {
        tracing::info!(replayed_on = ?player.driver(), capture = ?capture.description(), "loaded");
        let comparison = Comparison::new(&capture.description().driver, &player.driver());
        Self { player, capture, progress, comparison, compared_passes: 0, usage: None, tested: None }
    }

    /// The worst of all the passes that have been compared with the capture's pictures.
    pub fn picture(&self) -> PictureCheck {
        self.comparison.result()
    }

    /// Makes sure that the first pass has been compared, and one that starts from a rewound state as all later ones do.
    pub fn check_picture(&mut self) -> Result<(), Error> {
        while self.compared_passes < 2 {
            self.progress.step("checking the picture", self.compared_passes, 2)?;
            self.present()?;
        }
        Ok(())
    }

    fn present(&mut self) -> Result<Vec<Option<Picture>>, Error> {
        let presented = self.player.present()?;
        self.comparison.add(self.capture, &presented, false)?;
        self.compared_passes += 1;
        Ok(presented)
    }

    /// Makes passes until `on_pass` breaks. Those that stop at a draw present nothing, and so are not compared.
    pub fn replay(&mut self, until_draw: Option<usize>, on_pass: &mut OnPass) -> Result<Replayed, Error> {
        let until = until_draw.map(|draw| self.event(draw)).transpose()?;
        self.progress.step("replaying", 0, 0)?;
        loop {
            let pictures = match until {
                Some(event) => vec![Some(self.player.target(event)?)],
                None => self.present()?,
            };
            if on_pass(pictures).is_break() {
                return Ok(Replayed { driver: self.player.driver(), notes: self.player.notes() });
            }
        }
    }

    pub fn measure(&mut self, request: &MeasureRequest) -> Result<Measurements, Error> {
        self.check_picture()?;
        self.player.check_queries()?;
        let measured = measure::measure(self.player, request, self.progress);
        self.player.keep_busy(None);
        let measured = self.named(measured?)?;
        self.progress.step("checking the picture", 0, 0)?;
        if let Some(presented) = self.player.present_as_timed()? {
            self.comparison.add(self.capture, &presented, true)?;
        }
        Ok(Measurements { picture: self.picture(), ..measured })
    }

    /// The work of each event, with no times.
    pub fn count(&mut self) -> Result<Measurements, Error> {
        self.check_picture()?;
        self.player.check_queries()?;
        self.progress.step("counting work", 0, 0)?;
        let (driver, outline, picture) = (self.player.driver(), self.player.outline().clone(), self.picture());
        let work = self.player.count_work()?.into_iter().map(|event| event.work).collect();
        let counted = Measurements { driver, outline, picture, work, ..Default::default() };
        self.progress.step(demands::ACTIVITIES[0], 0, 0)?;
        let demands = demands::without_peaks(self.player, &counted)?;
        self.named(Measurements { demands, notes: self.player.notes(), ..counted })
    }

    fn named(&mut self, mut measured: Measurements) -> Result<Measurements, Error> {
        match self.usage() {
            Ok(usage) => {
                names::name_passes(&mut measured.outline, usage, &measured.work);
                measured.shader_names = usage.shader_names.clone();
            }
            Err(Error::Request(why)) => tracing::debug!(why, "the passes keep their numbers"),
            Err(error) => return Err(error),
        }
        Ok(measured)
    }

    /// Around each of these events, which rise. `fallback` is tried if the API has no counters.
    pub fn read_counters(&mut self, events: &[usize], fallback: OpenSource) -> Result<Counters, Error> {
        self.check_picture()?;
        self.player.check_queries()?;
        counters::read(self.player, fallback, events, self.progress)
    }

    /// Times the frame with these edits and without them, in turns. The capture is as before afterwards.
    pub fn try_edits(&mut self, edits: &[Edit]) -> Result<Result<Tried, Refusal>, Error> {
        let (outline, mut scoped) = (self.player.outline().clone(), Vec::new());
        let usage = self.usage()?;
        for (position, edit) in edits.iter().enumerate() {
            match edits::scope(edit, &outline, usage)? {
                Ok(edit) => scoped.push(edit),
                Err(why) => return Ok(Err(Refusal { edit: position, messages: vec![Message::plain(why)] })),
            }
        }
        self.progress.step("making the changes", 0, 0)?;
        let mut notes = match self.player.take_edits(&scoped)? {
            Ok(notes) => notes,
            Err(refusal) => return Ok(Err(refusal)),
        };
        self.player.check_queries()?;
        let tested = self.tested.take().map_or_else(|| self_test::run(self.player, self.progress), Ok)?;
        notes.extend(measure::doubts(&tested.method).map(|note| note.detail));
        let tried = edits::compare(self.player, self.tested.insert(tested), &scoped, self.progress);
        self.player.keep_busy(None);
        self.player.play_side(None)?;
        Ok(Ok(Tried { notes, ..tried? }))
    }

    fn usage(&mut self) -> Result<&Usage, Error> {
        self.check_picture()?;
        let usage = self
            .usage
            .take()
            .map_or_else(|| self.progress.step("listing the resources", 0, 0).and_then(|()| self.player.usage()), Ok)?;
        Ok(self.usage.insert(usage))
    }

    /// The draw's target just after it.
    pub fn target(&mut self, draw: usize) -> Result<Picture, Error> {
        // A look survives a target that cannot be read.
        self.look(draw)?.target.map_err(Error::Request)
    }

    pub fn look(&mut self, draw: usize) -> Result<Look, Error> {
        let event = self.prepare_for(draw)?;
        self.player.look(event)
    }

    pub fn inspect(&mut self, query: &Query) -> Result<Inspection, Error> {
        Ok(match *query {
            Query::Draw(draw) => Inspection::Draw(self.look(draw)?.details.map_err(Error::Request)?),
            Query::Image { draw, id, level, layer } => {
                let event = self.prepare_for(draw)?;
                Inspection::Image(self.player.texels(event, id, level, layer)?)
            }
            Query::Coverage(ref draws) => {
                let events = self.prepare_for_all(draws)?;
                Inspection::Coverage(self.player.coverage(&events)?)
            }
            Query::Covered(ref draws) => Inspection::Coverage(self.covered(draws)?),
            Query::Overdraw(ref draws) => Inspection::Image(self.overdraw(draws)?),
            Query::Levels { draw, id } => {
                let event = self.prepare_for(draw)?;
                Inspection::Levels(self.player.levels(event, id)?)
            }
            Query::Bytes { draw, buffer, ref range } => {
                let event = self.prepare_for(draw)?;
                Inspection::Bytes(self.player.bytes(event, buffer, range.clone())?)
            }
            Query::Mesh(draw) => Inspection::Mesh(Box::new(self.mesh(draw)?)),
            Query::History { canvas, at } => Inspection::History(self.history(canvas, at)?),
            Query::Usage => Inspection::Usage(self.usage()?.clone()),
        })
    }

    fn history(&mut self, canvas: Canvas, at: [u32; 2]) -> Result<History, Error> {
        let slice = match canvas {
            Canvas::Presented => {
                let translators_own = self.player.outline().translators_own.clone();
                self.usage()?
                    .games_picture(&translators_own)
                    .ok_or("the capture presents nothing; name a draw's target")
            }
            Canvas::Target(draw) => {
                let event = self.event(draw)?;
                self.usage()?.target_of(event).ok_or("that draw writes no image")
            }
            Canvas::Image(slice) => Ok(slice),
        };
        let pixel = Pixel::new(self.usage()?, slice.map_err(|why| Error::Request(why.into()))?, at)?;
        self.progress.step("following the pixel", 0, 0)?;
        self.player.history(&pixel)
    }

    fn mesh(&mut self, draw: usize) -> Result<Mesh, Error> {
        let event = self.prepare_for(draw)?;
        if !self.is_draw(event) {
            return Err(Error::Request("a dispatch has no mesh".into()));
        }
        let mut output = Err("the replay did not reach that draw".to_owned());
        self.player.primitives(&[event], false, &mut |primitives| output = primitives)?;
        Ok(Mesh { input: self.player.vertices(event)?, output })
    }

    /// A draw whose primitives cannot be had is given the pixels that it changed.
    fn covered(&mut self, draws: &[usize]) -> Result<Vec<Option<Coverage>>, Error> {
        let (events, mut found) = (self.prepare_for_all(draws)?, Vec::new());
        let drawn: Vec<usize> = events.iter().copied().filter(|event| self.is_draw(*event)).collect();
        self.player.primitives(&drawn, true, &mut |primitives| found.push(primitives.ok().map(|it| it.coverage())))?;
        self.progress.step("finding changed pixels", 0, 0)?;
        let unknown: Vec<usize> = drawn.iter().zip(&found).filter(|(_, it)| it.is_none()).map(|it| *it.0).collect();
        let mut changed = if unknown.is_empty() { Vec::new() } else { self.player.coverage(&unknown)? }.into_iter();
        let mut found = found.into_iter().map(|covered| covered.or_else(|| changed.next()?));
        Ok(events.iter().map(|event| self.is_draw(*event).then(|| found.next()?)?).collect())
    }

    fn overdraw(&mut self, draws: &[usize]) -> Result<Texels, Error> {
        let (mut events, mut counts, mut failure) = (self.prepare_for_all(draws)?, Texels::default(), None);
        events.retain(|event| self.is_draw(*event));
        self.player.primitives(&events, true, &mut |primitives| match primitives {
            Ok(primitives) => {
                let [width, height] = primitives.screen.size;
                if [counts.width, counts.height] != [width, height] {
                    counts = Texels { width, height, rgba: vec![[0.0; 4]; width as usize * height as usize] };
                }
                primitives.rasterise(|pixel| counts.rgba[pixel][0] += 1.0);
            }
            Err(why) => failure = Some(why),
        })?;
        self.progress.step("counting fragments", 0, 0)?;
        failure.map_or(Ok(counts), |why| Err(Error::Request(format!("a draw's fragments cannot be counted: {why}"))))
    }

    fn is_draw(&self, event: usize) -> bool {
        self.player.outline().events[event].kind == EventKind::Draw
    }

    fn prepare_for_all(&mut self, draws: &[usize]) -> Result<Vec<usize>, Error> {
        if !draws.is_sorted_by(|one, next| one < next) {
            return Err(Error::Request("the draws must be named in rising order".into()));
        }
        let events = draws.iter().map(|draw| self.event(*draw)).collect::<Result<_, _>>()?;
        self.check_picture().map(|()| events)
    }

    fn event(&self, draw: usize) -> Result<usize, Error> {
        event_of_draw(self.player.outline(), draw)
    }

    fn prepare_for(&mut self, draw: usize) -> Result<usize, Error> {
        let event = self.event(draw)?;
        self.check_picture()?;
        self.progress.step("replaying", 0, 0)?;
        Ok(event)
    }
}
