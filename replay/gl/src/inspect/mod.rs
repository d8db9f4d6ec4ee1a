//! Answers the viewer's questions about draws, each in one pass.

mod coverage;
mod details;
mod images;
mod state;

use crate::camera::{Camera, not_reached};
use crate::drawing::Drawing;
use crate::player::{Observer, Player};
use crate::timing::TimedPlayer;
use coverage::Comparer;
use retake_format::{EventKind, Picture};
use retake_replay::inspect::{Coverage, Texels};
use retake_replay::player::Inspected;
use retake_replay::{Error, Look};

impl Inspected for TimedPlayer<'_> {
    fn target(&mut self, event: usize) -> Result<Picture, Error> {
        let mut camera = Camera::new(self.player.script, Some(event));
        self.player.pass(&mut camera)?;
        camera.target()
    }

    fn look(&mut self, event: usize) -> Result<Look, Error> {
        let events = [event];
        let (mut camera, mut comparer) = (Camera::new(self.player.script, Some(event)), Comparer::new(&events));
        let details = read_after(&mut self.player, event, &mut [&mut camera, &mut comparer], details::read)?;
        Ok(Look {
            target: camera.target().map_err(|error| error.to_string()),
            coverage: comparer.covered.pop().flatten(),
            details: details.map_err(|error| error.to_string()),
        })
    }

    fn texels(&mut self, event: usize, image: u64, level: u32, layer: u32) -> Result<Texels, Error> {
        read_after(&mut self.player, event, &mut [], |player, _, images| {
            let image =
                images.get(image as usize).ok_or_else(|| Error::Request("the draw has no such image".into()))?;
            let plane = image.read(player, level, layer)?;
            Ok(images::texels(&plane.ok_or_else(|| Error::Request("the driver would not read the image back".into()))?))
        })?
    }

    fn coverage(&mut self, events: &[usize]) -> Result<Vec<Option<Coverage>>, Error> {
        let mut comparer = Comparer::new(events);
        self.player.pass(&mut comparer)?;
        Ok(comparer.covered)
    }
}

/// Makes a pass, which `others` watch too, and reads just after the event. A failure to read is the inner one, and
/// leaves the player fit for more passes.
fn read_after<T>(
    player: &mut Player,
    event: usize,
    others: &mut [&mut dyn Observer],
    read: impl Fn(&mut Player, &Drawing, &[images::Bound]) -> Result<T, Error>,
) -> Result<Result<T, Error>, Error> {
    let mut reader = Reader { event, others, read, answer: None };
    player.pass(&mut reader)?;
    Ok(reader.answer.unwrap_or_else(|| Err(not_reached())))
}

struct Reader<'a, 'b, F, T> {
    event: usize,
    others: &'a mut [&'b mut dyn Observer],
    read: F,
    answer: Option<Result<T, Error>>,
}

impl<T, F: Fn(&mut Player, &Drawing, &[images::Bound]) -> Result<T, Error>> Observer for Reader<'_, '_, F, T> {
    fn last_event(&self) -> usize {
        self.event
    }

    fn before(&mut self, player: &mut Player, event: usize) -> Result<(), Error> {
        self.others.iter_mut().try_for_each(|other| other.before(player, event))
    }

    fn after(&mut self, player: &mut Player, event: usize) -> Result<(), Error> {
        self.others.iter_mut().try_for_each(|other| other.after(player, event))?;
        if event == self.event {
            let drawing = Drawing::current(player)?;
            let is_draw = player.script.work.outline.events[event].kind == EventKind::Draw;
            let mut images = if is_draw { images::targets(player)? } else { Vec::new() };
            images.extend(images::inputs(player.contexts.gl()?, &drawing));
            self.answer = Some((self.read)(player, &drawing, &images));
        }
        Ok(())
    }
}
