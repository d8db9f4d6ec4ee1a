//! What became of each event at one pixel.

use super::{Slice, Usage};
use crate::Error;
use serde::{Deserialize, Serialize};

/// The picture that a pixel is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Canvas {
    Presented,
    /// This draw's first target, or the first image that this dispatch writes.
    Target(usize),
    Image(Slice),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    pub slice: Slice,
    /// In the order of the events.
    pub touches: Vec<Touch>,
    /// Why it may lack something.
    pub gaps: Vec<String>,
}

/// An event that reached the pixel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Touch {
    pub event: usize,
    pub fate: Fate,
    pub before: Sample,
    pub after: Sample,
}

/// In the order in which a draw can meet them. A draw of several primitives has the fate of the one that got furthest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    Culled,
    Scissored,
    /// By its shader, the alpha test or a sample mask.
    Discarded,
    StencilFailed,
    DepthFailed,
    Written,
}

impl Fate {
    /// Each is a test that a draw is run with, after all those before it have let something through.
    pub const TESTS: [Self; 5] =
        [Self::Culled, Self::Scissored, Self::Discarded, Self::StencilFailed, Self::DepthFailed];

    pub fn name(self) -> &'static str {
        match self {
            Self::Culled => "culled",
            Self::Scissored => "scissored",
            Self::Discarded => "discarded",
            Self::StencilFailed => "stencil-failed",
            Self::DepthFailed => "depth-failed",
            Self::Written => "written",
        }
    }

    /// Whether a run with so many of the tests has this one.
    pub fn is_among(self, tests: usize) -> bool {
        (self as usize) < tests
    }
}

/// Each is `None` where it is undefined or cannot be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// Of the picture itself, as in [`Texels`](super::Texels).
    pub value: Option<[f32; 4]>,
    /// Of the event's depth and stencil target.
    pub depth: Option<f32>,
    pub stencil: Option<u32>,
}

impl Sample {
    /// Bit for bit, so that a NaN equals itself.
    pub fn differs(&self, other: &Self) -> bool {
        let bits = |it: &Self| (it.value.map(|value| value.map(f32::to_bits)), it.depth.map(f32::to_bits), it.stencil);
        bits(self) != bits(other)
    }
}

/// A question that has been checked against the capture.
pub struct Pixel {
    pub slice: Slice,
    /// From the top left.
    pub at: [u32; 2],
    pub size: [u32; 2],
    /// Those that may write the slice, in rising order.
    pub events: Vec<usize>,
}

impl Pixel {
    pub(crate) fn new(usage: &Usage, slice: Slice, at: [u32; 2]) -> Result<Self, Error> {
        let image = usage.resources.get(&slice.resource).filter(|it| it.is_image());
        let size = image.ok_or_else(|| Error::Request("the frame uses no such image".into()))?.level_size(slice.level);
        let ([x, y], [width, height]) = (at, size);
        if x >= width || y >= height {
            return Err(Error::Request(format!(
                "there is no pixel ({x}, {y}): the picture is {width}×{height}, counted from (0, 0) at the top left"
            )));
        }
        let writes = |event: &usize| usage.events[*event].uses.iter().any(|it| it.writes(slice));
        Ok(Self { slice, at, size, events: (0..usage.events.len()).filter(writes).collect() })
    }
}

impl History {
    /// For draws that could only be watched, and so are listed only if they changed the pixel.
    pub fn note_untested(&mut self, count: usize, why: &str) {
        let draws = if count == 1 { "1 draw is".to_owned() } else { format!("{count} draws are") };
        self.gaps.extend((count > 0).then(|| format!("{draws} listed only where the pixel changed, because {why}")));
    }
}
