//! Answers the viewer's questions about draws, during one pass.

mod details;
mod images;
mod state;

use crate::drawing::Drawing;
use crate::player::{Observer, Player};
use crate::script::Script;
use retake_format::{Capture, EventKind};
use retake_gl_driver::images::Plane;
use retake_replay::inspect::{Coverage, Query};
use retake_replay::{Error, InspectRequest, Inspection, Progress};

pub fn inspect(capture: &Capture, request: &InspectRequest, progress: &Progress) -> Result<Inspection, Error> {
    let script = Script::load(capture)?;
    let events = request.query.draws().iter().map(|draw| script.event_of_draw(*draw)).collect::<Result<_, _>>()?;
    let mut player = Player::new(&script, request.device.as_deref(), progress)?;
    progress.report("replaying", 0, 0);
    let mut inspector =
        Inspector { query: &request.query, events, before: Vec::new(), covered: Vec::new(), answer: None };
    player.pass(&mut inspector)?;
    Ok(inspector.answer.unwrap_or(Inspection::Coverage(inspector.covered)))
}

struct Inspector<'a> {
    query: &'a Query,
    events: Vec<usize>,
    before: Vec<Option<Plane>>,
    covered: Vec<Option<Coverage>>,
    answer: Option<Inspection>,
}

/// The first target and, if there are several, the last: that is the depth.
fn outer_targets(player: &mut Player, event: usize) -> Result<Vec<Option<Plane>>, Error> {
    if player.script.work.outline.events[event].kind != EventKind::Draw {
        return Ok(Vec::new());
    }
    let mut targets = images::targets(player)?.into_iter();
    [targets.next(), targets.last()].iter().flatten().map(|target| target.read(player, 0, 0)).collect()
}

impl Observer for Inspector<'_> {
    fn before(&mut self, player: &mut Player, event: usize) -> Result<(), Error> {
        if matches!(self.query, Query::Coverage(_)) && self.events.binary_search(&event).is_ok() {
            player.progress.report("finding changed pixels", self.covered.len(), self.events.len());
            self.before = outer_targets(player, event)?;
        }
        Ok(())
    }

    fn after(&mut self, player: &mut Player, event: usize) -> Result<(), Error> {
        if self.events.binary_search(&event).is_err() {
            return Ok(());
        }
        if let Query::Coverage(_) = self.query {
            let pairs = std::mem::take(&mut self.before).into_iter().zip(outer_targets(player, event)?);
            let planes = pairs.filter_map(|(before, after)| before.zip(after));
            let planes = planes.filter(|(one, other)| one.bytes.len() == other.bytes.len());
            let changes = |(before, after): (Plane, Plane)| {
                Coverage::of_changes(after.width, after.height, &images::top_down(&before), &images::top_down(&after))
            };
            self.covered.push(planes.map(changes).reduce(Coverage::union));
            return Ok(());
        }
        let drawing = Drawing::current(player)?;
        let is_draw = player.script.work.outline.events[event].kind == EventKind::Draw;
        let mut images = if is_draw { images::targets(player)? } else { Vec::new() };
        images.extend(images::inputs(player.stage.gl()?, &drawing));
        self.answer = Some(match *self.query {
            Query::Image { id, level, layer, .. } => {
                let image =
                    images.get(id as usize).ok_or_else(|| Error::Request("the draw has no such image".into()))?;
                let plane = image.read(player, level, layer)?;
                Inspection::Image(images::texels(
                    &plane.ok_or_else(|| Error::Driver("it would not read the image back".into()))?,
                ))
            }
            _ => Inspection::Draw(details::read(player, &drawing, &images)?),
        });
        Ok(())
    }
}
