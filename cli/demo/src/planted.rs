//! The scene of `retake doctor --accuracy`: draws with planted costs, and the truth about them by the CPU's clock.

mod opengl;
mod vulkan;

use crate::Error;
use retake_planted::{Cost, Draw};
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

/// What each draw with a planted limit takes, if the device is fast enough.
const LONG: Duration = Duration::from_millis(3);
/// The draws in order, with the microseconds of the short ones. Those follow long ones, whose time they must not get.
const FRAME: [(Cost, Option<u64>); 10] = [
    (Cost::Fragment, None),
    (Cost::Vertex, Some(20)),
    (Cost::Texture, None),
    (Cost::Raster, Some(60)),
    (Cost::Vertex, None),
    (Cost::Trivial, None),
    (Cost::Blend, None),
    (Cost::Vertex, Some(200)),
    (Cost::Raster, None),
    (Cost::Compute, None),
];

/// A draw of the frame.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Planned {
    pub draw: Draw,
    /// Whether it takes only microseconds, and so may be limited by something else than its planted cost.
    pub is_short: bool,
}

/// Where in each frame the program sleeps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Sleep {
    Never,
    Before(Duration),
    /// After half of the draws. In every other frame, it neither flushes them nor waits for them first.
    Midway(Duration),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FrameTruth {
    pub whole: Duration,
    /// For how long the device had work.
    pub busy: Duration,
}

/// The draws that make one piece of a frame, or of none.
#[derive(Clone, Copy, Default)]
struct Piece<'a> {
    draws: &'a [Draw],
    frame: u32,
    begins_frame: bool,
    ends_frame: bool,
    /// Whether the driver may keep the draws until it is given more.
    is_unflushed: bool,
}

trait Renderer {
    /// Hands the draws to the driver, and returns the first moment at which it could work on them. A draw that equals
    /// the one before it sets no state.
    fn send(&mut self, piece: Piece) -> Result<Instant, Error>;
    fn wait(&mut self) -> Result<(), Error>;
    /// After the wait for a frame's last piece.
    fn present(&mut self) -> Result<(), Error>;
}

pub struct Scene(Box<dyn Renderer>);

impl Scene {
    /// On the device with this whole name.
    pub fn in_opengl(device: &str) -> Result<Self, Error> {
        Ok(Self(Box::new(opengl::OpenGl::new(device)?)))
    }

    /// Likewise.
    pub fn in_vulkan(device: &str) -> Result<Self, Error> {
        Ok(Self(Box::new(vulkan::Vulkan::new(device)?)))
    }

    /// The frame's draws, with as much work as suits the device.
    pub fn plan(&mut self) -> Result<Vec<Planned>, Error> {
        let mut long = Vec::new();
        for (cost, _) in FRAME.into_iter().filter(|(cost, short)| short.is_none() && *cost != Cost::Trivial) {
            let idle = || Error::Failed(format!("no amount of {cost} work takes the device {LONG:?}, so it does none"));
            long.push(retake_planted::fit(cost, LONG, &mut |draws| self.finish(draws))?.ok_or_else(idle)?);
        }
        let times = self.true_times(&long)?;
        let plan = |(seed, (cost, microseconds)): (u32, (Cost, Option<u64>))| {
            let draw = match (long.iter().zip(&times).find(|(draw, _)| draw.cost == cost), microseconds) {
                (Some((draw, time)), Some(wanted)) => {
                    draw.scaled(Duration::from_micros(wanted).div_duration_f64(*time).min(1.0))
                }
                (Some((draw, _)), None) => *draw,
                (None, _) => Draw { cost, work: 1, seed },
            };
            Planned { draw: Draw { seed, ..draw }, is_short: microseconds.is_some() }
        };
        Ok((0..).zip(FRAME).map(plan).collect())
    }

    pub fn true_times(&mut self, draws: &[Draw]) -> Result<Vec<Duration>, Error> {
        retake_planted::true_times(draws, &mut |draws| self.finish(draws))
    }

    /// Draws and presents `frames` frames.
    pub fn play(&mut self, draws: &[Draw], frames: u32, sleep: Sleep) -> Result<Vec<FrameTruth>, Error> {
        let (mut truths, mut busy, mut start) = (Vec::new(), Duration::ZERO, Instant::now());
        for frame in 0..frames {
            let whole = Piece { draws, frame, begins_frame: true, ends_frame: true, is_unflushed: false };
            let (first, second) = draws.split_at(draws.len() / 2);
            let first = Piece { draws: first, ends_frame: false, ..whole };
            let second = Piece { draws: second, begins_frame: false, ..whole };
            match sleep {
                Sleep::Never => busy = self.run(whole)?,
                Sleep::Before(sleep) => {
                    std::thread::sleep(sleep);
                    busy = self.run(whole)?;
                }
                // Only a wait tells when the first half ends, so such a frame is taken to be as busy as the one before.
                // Frame 0 compiles shaders, and can speak for no other.
                Sleep::Midway(sleep) if frame > 0 && frame % 2 == 0 => {
                    self.0.send(Piece { is_unflushed: true, ..first })?;
                    std::thread::sleep(sleep);
                    self.run(second)?;
                }
                Sleep::Midway(sleep) => {
                    busy = self.run(first)?;
                    std::thread::sleep(sleep);
                    busy += self.run(second)?;
                }
            }
            self.0.present()?;
            let end = Instant::now();
            truths.push(FrameTruth { whole: end - std::mem::replace(&mut start, end), busy });
        }
        Ok(truths)
    }

    fn finish(&mut self, draws: &[Draw]) -> Result<Duration, Error> {
        self.run(Piece { draws, ..Piece::default() })
    }

    fn run(&mut self, piece: Piece) -> Result<Duration, Error> {
        let start = self.0.send(piece)?;
        self.0.wait()?;
        Ok(start.elapsed())
    }
}

/// What `make` gives for each cost in the frame.
fn for_each_cost<T>(mut make: impl FnMut(Cost) -> Result<T, Error>) -> Result<Vec<(Cost, T)>, Error> {
    let once = FRAME.into_iter().filter(|(_, short)| short.is_none());
    once.map(|(cost, _)| Ok((cost, make(cost)?))).collect()
}

fn for_cost<T: Copy>(made: &[(Cost, T)], cost: Cost) -> Result<T, Error> {
    let found = made.iter().find(|(own, _)| *own == cost).map(|(_, made)| *made);
    found.ok_or_else(|| Error::Failed(format!("the scene has no {cost} draw")))
}
