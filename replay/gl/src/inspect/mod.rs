//! Answers the viewer's questions about draws, each in one pass.

mod blocks;
mod coverage;
mod details;
mod history;
mod images;
pub mod keys;
mod primitives;
mod state;
mod usage;
mod vertices;

pub use details::shader_text;

use crate::camera::{Camera, not_reached};
use crate::drawing::Drawing;
use crate::player::{Observer, Player};
use crate::timing::TimedPlayer;
use coverage::Comparer;
use retake_format::{EventKind, Picture};
use retake_gl_driver::buffers;
use retake_replay::edits::{Refusal, ScopedEdit, Side};
use retake_replay::inspect::mesh::Vertices;
use retake_replay::inspect::{Coverage, History, Pixel, Texels, Usage};
use retake_replay::player::{Inspected, OnPrimitives};
use retake_replay::{Error, Look};
use std::ops::Range;

impl Inspected for TimedPlayer<'_> {
    fn target(&mut self, event: usize) -> Result<Picture, Error> {
        let mut camera = Camera::new(self.player.script, Some(event));
        self.player.pass(&mut camera)?;
        camera.target()
    }

    fn look(&mut self, event: usize) -> Result<Look, Error> {
        let events = [event];
        let (mut camera, mut comparer) = (Camera::new(self.player.script, Some(event)), Comparer::new(&events));
        let read = |player: &mut Player, drawing: &Drawing, images: &[_]| details::read(player, event, drawing, images);
        let details = read_after(&mut self.player, event, &mut [&mut camera, &mut comparer], read)?;
        Ok(Look {
            target: camera.target().map_err(|error| error.to_string()),
            coverage: comparer.covered.pop().flatten(),
            details: details.map_err(|error| error.to_string()),
        })
    }

    fn texels(&mut self, event: usize, image: u64, level: u32, layer: u32) -> Result<Texels, Error> {
        read_after(&mut self.player, event, &mut [], |player, _, images| {
            images.get(image as usize).ok_or_else(no_image)?.texels(player, level, layer)
        })?
    }

    fn coverage(&mut self, events: &[usize]) -> Result<Vec<Option<Coverage>>, Error> {
        let mut comparer = Comparer::new(events);
        self.player.pass(&mut comparer)?;
        Ok(comparer.covered)
    }

    fn levels(&mut self, event: usize, image: u64) -> Result<Vec<Vec<Texels>>, Error> {
        read_after(&mut self.player, event, &mut [], |player, _, images| {
            let bound = images.get(image as usize).ok_or_else(no_image)?;
            let described = bound.describe(player, image)?.ok_or_else(no_image)?;
            described.check_size()?;
            let layers =
                |level: u32| if bound.is_volume() { (described.layers >> level).max(1) } else { described.layers };
            (0..described.levels)
                .map(|level| (0..layers(level)).map(|layer| bound.texels(player, level, layer)).collect())
                .collect()
        })?
    }

    fn bytes(&mut self, event: usize, buffer: usize, range: Range<u64>) -> Result<Vec<u8>, Error> {
        read_after(&mut self.player, event, &mut [], |player, drawing, _| {
            let gl = player.contexts.gl()?;
            let bound = details::bound_buffers(player, event, drawing)?.into_iter().nth(buffer);
            let name = bound.ok_or_else(|| Error::Request("the draw has no such buffer".into()))?.name;
            let [start, end] = [range.start, range.end].map(|at| buffers::describe(gl, name).size.min(at as usize));
            let read = buffers::read(gl, name, start, end.saturating_sub(start));
            read.ok_or_else(|| Error::Request("the driver would not read the buffer back".into()))
        })?
    }

    fn usage(&mut self) -> Result<Usage, Error> {
        usage::find(&mut self.player)
    }

    fn history(&mut self, pixel: &Pixel) -> Result<History, Error> {
        let history = history::follow(&mut self.player, &mut self.changer.variants, pixel)?;
        self.player.progress.step("following the pixel", 0, 0).map(|()| history)
    }

    fn vertices(&mut self, event: usize) -> Result<Result<Vertices, String>, Error> {
        read_after(&mut self.player, event, &mut [], |player, drawing, _| {
            Ok(vertices::read(player, player.contexts.gl()?, event, drawing))
        })?
    }

    fn primitives(&mut self, events: &[usize], with_depths: bool, each: &mut OnPrimitives) -> Result<(), Error> {
        primitives::catch(&mut self.player, &mut self.changer.variants, events, with_depths, each)?;
        self.player.progress.step("finding what draws cover", 0, 0)
    }

    fn take_edits(&mut self, edits: &[ScopedEdit]) -> Result<Result<Vec<String>, Refusal>, Error> {
        self.player.take_edits(edits)
    }

    fn play_side(&mut self, side: Option<Side>) -> Result<(), Error> {
        self.player.editing.side = side;
        Ok(())
    }
}

fn no_image() -> Error {
    Error::Request("the draw has no such image".into())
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
            let drawing = Drawing::of_event(player, event)?;
            let is_draw = player.script.work.outline.events[event].kind == EventKind::Draw;
            let mut images = if is_draw { images::targets(player)? } else { Vec::new() };
            images.extend(images::inputs(player.contexts.gl()?, &drawing));
            images.extend(if is_draw { images::stencil(player)? } else { None });
            self.answer = Some((self.read)(player, &drawing, &images));
        }
        Ok(())
    }
}
