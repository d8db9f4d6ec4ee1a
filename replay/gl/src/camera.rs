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
        let surface = player.stage.binding().draw;
        let target =
            framebuffers::first_target(player.stage.gl()?).filter(|target| target.0 != Image::Surface || surface != 0);
        Ok(target.map(|(image, aspect)| Self { image, aspect, surface }))
    }

    fn picture(self, player: &mut Player, size: Option<(u32, u32)>) -> Result<Picture, Error> {
        let (width, height) = size.unwrap_or(player.stage.surface_size(self.surface));
        let plane = player.stage.in_workshop(self.surface, |workshop| match self.image {
            Image::Surface => workshop.surface(width, height, GL_COLOR),
            image => workshop.resolved(image, self.aspect),
        })?;
        Ok(plane.ok_or_else(|| Error::Driver("it would not read the picture back".into()))?.picture())
    }
}

impl Camera {
    pub fn new(script: &Script, wanted: Option<usize>) -> Self {
        let events = &script.work.outline.events;
        let latest_draw =
            wanted.and_then(|wanted| events[..=wanted].iter().rposition(|event| event.kind == EventKind::Draw));
        let pictures = vec![None; wanted.map_or(script.stream.capture.frames().len(), |_| 1)];
        Self { wanted, latest_draw, target: None, pictures }
    }
}

impl Observer for Camera {
    fn after(&mut self, player: &mut Player, event: usize) -> Result<(), Error> {
        if Some(event) == self.latest_draw {
            self.target = Target::current(player)?;
        }
        if Some(event) == self.wanted {
            let (width, height) = player.stage.surface_size(player.stage.binding().draw);
            self.pictures[0] =
                Some(self.target.map_or(Ok(Picture::black(width, height)), |target| target.picture(player, None))?);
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
