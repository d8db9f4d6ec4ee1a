//! What a player finds out about a draw or a dispatch as it runs.

use crate::listing::trace::Trace;
use crate::listing::{Listing, Stage};
use crate::probes::{SamplerKind, Target};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default)]
pub struct Survey {
    pub stages: Vec<SurveyedStage>,
    pub textures: Vec<Sampled>,
    /// With no colours, if none is written.
    pub target: Target,
    pub culls: bool,
    pub group_size: Option<u32>,
    /// Of the buffers that its shaders can reach.
    pub buffer_bytes: u64,
    /// What could not be found out, and why.
    pub gaps: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct SurveyedStage {
    pub stage: Stage,
    pub listing: Listing,
    pub wants_trace: bool,
    pub trace: Option<Trace>,
}

/// A texture that is bound, with its sampler.
#[derive(Clone, Debug)]
pub struct Sampled {
    /// As a [site](crate::listing::Site) gives it. The elements of an array share one.
    pub binding: String,
    pub texture: Texture,
    /// If a probe can sample it: the player's number for the pair, and its kind.
    pub source: Option<(usize, SamplerKind)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Texture {
    /// Its label, or where it is bound. The game chose this text.
    pub name: String,
    pub format: String,
    pub size: [u32; 2],
    /// Or the slices of a volume, or the faces of a cube.
    pub layers: u32,
    pub bytes_per_texel: f64,
    pub filter: Filter,
    /// Whether it is sampled from smaller levels.
    pub has_mipmaps: bool,
    /// The most that the sampler allows.
    pub anisotropy: u32,
}

/// Where the texture is minified.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Filter {
    Nearest,
    Bilinear,
    Trilinear,
}

impl Filter {
    pub fn of(blends_texels: bool, blends_levels: bool) -> Self {
        match (blends_texels, blends_levels) {
            (false, _) => Self::Nearest,
            (true, false) => Self::Bilinear,
            (true, true) => Self::Trilinear,
        }
    }
}

impl SurveyedStage {
    /// Pipeline statistics count the invocations of two stages, and only a trace those of the others.
    pub fn new(stage: Stage, listing: Listing, has_statistics: bool) -> Self {
        let is_counted = has_statistics && matches!(stage, Stage::Vertex | Stage::Fragment);
        Self { stage, wants_trace: listing.is_unsure() || !is_counted, listing, trace: None }
    }
}

impl Survey {
    pub fn untraced(&mut self, reason: &str) {
        self.gaps.push(format!("loops, branches and footprints are guessed, since no trace could be taken: {reason}"));
    }
}
