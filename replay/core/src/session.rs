//! The questions that can be put to a loaded capture, in terms that are the same for every API.

use crate::counters::{self, Counters, OpenSource};
use crate::inspect::Query;
use crate::picture::Comparison;
use crate::{
    Error, Inspection, Look, MeasureRequest, Measurements, OnPass, PictureCheck, Player, Progress, Replayed,
    event_of_draw, measure,
};
use retake_format::{Capture, Picture};

pub struct Session<'a> {
    player: &'a mut dyn Player,
    capture: &'a Capture,
    progress: &'a Progress,
    comparison: Comparison,
    compared_passes: usize,
}

impl<'a> Session<'a> {
    pub fn new(player: &'a mut dyn Player, capture: &'a Capture, progress: &'a Progress) -> Self {
        tracing::info!(replayed_on = ?player.driver(), capture = ?capture.description(), "loaded");
        let comparison = Comparison::new(&capture.description().driver, &player.driver());
        Self { player, capture, progress, comparison, compared_passes: 0 }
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
        let measured = measured?;
        self.progress.step("checking the picture", 0, 0)?;
        if let Some(presented) = self.player.present_as_timed()? {
            self.comparison.add(self.capture, &presented, true)?;
        }
        Ok(Measurements { picture: self.picture(), ..measured })
    }

    /// Around each of these events, which rise. `fallback` is tried if the API has no counters.
    pub fn read_counters(&mut self, events: &[usize], fallback: OpenSource) -> Result<Counters, Error> {
        self.check_picture()?;
        self.player.check_queries()?;
        counters::read(self.player, fallback, events, self.progress)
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
                if !draws.is_sorted_by(|one, next| one < next) {
                    return Err(Error::Request("the draws must be named in rising order".into()));
                }
                let events: Vec<usize> = draws.iter().map(|draw| self.event(*draw)).collect::<Result<_, _>>()?;
                self.check_picture()?;
                Inspection::Coverage(self.player.coverage(&events)?)
            }
        })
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
