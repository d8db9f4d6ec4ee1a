//! Takes each frame's picture during a pass, or the one after a draw.

use crate::player::{Observer, Player};
use crate::script::Script;
use retake_format::{EventKind, Picture};
use retake_gl_driver::framebuffers::{self, Image};
use retake_gl_schema::constants::*;
use retake_replay::Error;

pub struct Camera {
    wanted: Option<usize>,
    /// The latest draw up to the wanted event. A dispatch has no target of its own, and shows that draw's.
    latest_draw: Option<usize>,
    target: Option<Target>,
    /// A failure waits here, so that the pass runs to its end.
    after_wanted: Option<Result<Picture, Error>>,
    pub pictures: Vec<Option<Picture>>,
}

/// An image being drawn to, with the surface that was current.
#[derive(Clone, Copy)]
struct Target {
    image: Image,
    aspect: u32,
    surface: u32,
}

impl Target {
    fn current(player: &Player) -> Result<Option<Self>, Error> {
        let surface = player.contexts.binding().draw;
        let target = framebuffers::first_target(player.contexts.gl()?)
            .filter(|target| target.0 != Image::Surface || surface != 0);
        Ok(target.map(|(image, aspect)| Self { image, aspect, surface }))
    }

    fn picture(self, player: &mut Player, size: Option<(u32, u32)>) -> Result<Picture, Error> {
        let (width, height) = size.unwrap_or(player.contexts.surface_size(self.surface));
        let plane = player.contexts.in_twin(self.surface, |copier| match self.image {
            Image::Surface => copier.surface(width, height, GL_COLOR),
            image => copier.resolved(image, self.aspect),
        })?;
        Ok(plane.ok_or_else(|| Error::Driver("it would not read the picture back".into()))?.picture())
    }
}

impl Camera {
    pub fn new(script: &Script, wanted: Option<usize>) -> Self {
        let events = &script.work.outline.events;
        let latest_draw =
            wanted.and_then(|wanted| events[..=wanted].iter().rposition(|event| event.kind == EventKind::Draw));
        let pictures = vec![None; script.stream.capture.frames().len()];
        Self { wanted, latest_draw, target: None, after_wanted: None, pictures }
    }

    /// The picture after the wanted event.
    pub fn target(self) -> Result<Picture, Error> {
        self.after_wanted.unwrap_or_else(|| Err(not_reached()))
    }
}

impl Observer for Camera {
    fn last_event(&self) -> usize {
        self.wanted.unwrap_or(usize::MAX)
    }

    fn after(&mut self, player: &mut Player, event: usize) -> Result<(), Error> {
        if Some(event) == self.latest_draw {
            self.target = Target::current(player)?;
        }
        if Some(event) == self.wanted {
            let (width, height) = player.contexts.surface_size(player.contexts.binding().draw);
            self.after_wanted =
                Some(self.target.map_or(Ok(Picture::black(width, height)), |target| target.picture(player, None)));
        }
        Ok(())
    }

    fn present(&mut self, player: &mut Player, frame: usize, surface: u32, size: (u32, u32)) -> Result<(), Error> {
        if self.wanted.is_none() && frame < self.pictures.len() {
            let target = match surface {
                0 => Target::current(player)?,
                _ => Some(Target { image: Image::Surface, aspect: GL_COLOR, surface }),
            };
            self.pictures[frame] = target.map(|target| target.picture(player, Some(size))).transpose()?;
        }
        Ok(())
    }
}

pub fn not_reached() -> Error {
    Error::Request("the replay did not reach that draw".into())
}
