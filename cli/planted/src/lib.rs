//! Draws with planted costs: each spends nearly all of its time in one part of the GPU.
//!
//! `retake doctor --accuracy` and the test programs draw them, in both APIs, with the shaders in `shaders/`.
#![forbid(unsafe_code)]

mod truth;

pub use truth::{fit, true_times};

use serde::{Deserialize, Serialize};

/// Of the target.
pub const SIZE: [u32; 2] = [512, 512];
/// The side of the noise texture that [`Cost::Texture`] reads.
pub const TEXTURE_SIDE: u32 = 2048;
/// [`Cost::Compute`] runs this many groups, and each writes 64 floats.
pub const GROUPS: u32 = 512;
const VERTEX_ROUNDS: u32 = 400;

#[derive(Clone, Copy)]
pub struct Shader {
    pub file: &'static str,
    /// With no `#version`. It needs 430.
    pub glsl: &'static str,
    pub spirv: &'static [u8],
}

macro_rules! shader {
    ($file:literal) => {
        Shader {
            file: $file,
            glsl: concat!(include_str!("../shaders/planted.glsl"), include_str!(concat!("../shaders/", $file))),
            spirv: include_bytes!(concat!("../shaders/", $file, ".spv")),
        }
    };
}

pub const COMPUTE_SHADER: Shader = shader!("planted.comp");

/// What limits a draw. The names are those of the limiters in a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cost {
    /// Arithmetic on many vertices, whose triangles are culled.
    Vertex,
    /// Many triangles of a few pixels each.
    Raster,
    /// Arithmetic on every pixel.
    Fragment,
    /// Scattered reads of a large texture.
    Texture,
    /// Many blended layers of one colour.
    Blend,
    /// A dispatch of arithmetic.
    Compute,
    /// Hundreds of tiny draws, with a change of constants between them.
    Overhead,
    /// One tiny draw.
    Trivial,
}

impl Cost {
    /// The vertex and fragment shader. A dispatch has neither, and uses [`COMPUTE_SHADER`].
    pub fn shaders(self) -> Option<[Shader; 2]> {
        let (screen, flat) = (shader!("planted-screen.vert"), shader!("planted-flat.frag"));
        Some(match self {
            Self::Vertex => [shader!("planted-heavy.vert"), flat],
            Self::Raster | Self::Overhead | Self::Trivial => [shader!("planted-tiny.vert"), flat],
            Self::Fragment => [screen, shader!("planted-arithmetic.frag")],
            Self::Texture => [screen, shader!("planted-scattered.frag")],
            Self::Blend => [screen, flat],
            Self::Compute => return None,
        })
    }

    /// The [work](Draw::work) that takes a software driver some milliseconds.
    pub fn usual_work(self) -> u32 {
        match self {
            Self::Vertex => 10_000,
            Self::Raster => 60_000,
            Self::Fragment => 100,
            Self::Texture => 4,
            Self::Blend => 20,
            Self::Compute => 400,
            Self::Overhead | Self::Trivial => 1,
        }
    }

    /// With less work than this, something else may limit the draw.
    fn least_work(self) -> u32 {
        match self {
            Self::Vertex | Self::Raster => self.usual_work() / 10,
            Self::Fragment | Self::Compute => self.usual_work() / 4,
            Self::Texture => 2,
            Self::Blend => 10,
            Self::Overhead | Self::Trivial => 1,
        }
    }
}

impl std::fmt::Display for Cost {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// One draw or dispatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draw {
    pub cost: Cost,
    /// Its time grows in step with this: its triangles, or the rounds of its shader's loop.
    pub work: u32,
    /// Varies the picture.
    pub seed: u32,
}

impl Draw {
    pub fn vertices(&self) -> u32 {
        match self.cost {
            Cost::Vertex | Cost::Raster | Cost::Blend => self.work.saturating_mul(3),
            Cost::Fragment | Cost::Texture | Cost::Overhead | Cost::Trivial => 3,
            Cost::Compute => 0,
        }
    }

    /// The shaders' constants in a frame.
    pub fn constants(&self, frame: u32) -> [i32; 2] {
        let rounds = match self.cost {
            Cost::Vertex => VERTEX_ROUNDS,
            Cost::Fragment | Cost::Texture | Cost::Compute => self.work,
            Cost::Raster | Cost::Blend | Cost::Overhead | Cost::Trivial => 0,
        };
        [rounds as i32, self.seed.wrapping_add(frame) as i32]
    }

    /// With `factor` times the work, and at least some.
    pub fn scaled(self, factor: f64) -> Self {
        Self { work: ((f64::from(self.work) * factor).round() as u32).max(1), ..self }
    }
}

/// The RGBA texels for [`Cost::Texture`]. They repeat at an odd length, which keeps captures small.
pub fn texels() -> Vec<u8> {
    let length = (4 * TEXTURE_SIDE * TEXTURE_SIDE) as usize;
    let mut texels = noise(65_537, 1).repeat(length / 65_537 + 1);
    texels.truncate(length);
    texels
}

/// Bytes that do not compress.
pub fn noise(length: usize, seed: u32) -> Vec<u8> {
    let mut state = u64::from(seed);
    let mut next = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 56) as u8
    };
    (0..length).map(|_| next()).collect()
}
