//! What the viewer asks about a draw. A replayer answers by replaying up to it and reading back.

mod history;
pub mod mesh;
mod raster;
mod usage;
pub mod variables;

pub use history::{Canvas, Fate, History, Pixel, Sample, Touch};
pub use mesh::{DepthTest, Mesh, Primitives, Screen};
pub use usage::{Access, EventUsage, Resource, Slice, Usage, Use};
pub use variables::Variable;

use crate::listing::Stage;
use retake_format::Picture;
use serde::{Deserialize, Serialize};

/// How much of a buffer [`Buffer::head`] holds.
pub const BUFFER_HEAD_BYTES: usize = 16 << 10;
/// Of all the levels and layers that are read at once.
pub const MAX_TEXELS: u64 = 1 << 27;
/// Parts the shader objects that OpenGL links into one stage, in a [`ShaderText`] and in an edit.
pub const NEXT_SHADER: &str = "// ---- Retake: the next shader object of this stage ----";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InspectRequest {
    pub device: Option<String>,
    pub query: Query,
}

/// Draws are numbered as for `--until-draw`. Each query has the [`Inspection`] of the same name as its answer.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Query {
    Draw(usize),
    /// An [`Image::id`] of this draw's, as it is just after the draw. `layer` also counts cube faces and slices.
    Image {
        draw: usize,
        id: u64,
        level: u32,
        layer: u32,
    },
    /// The pixels that each of these draws (in rising order) changes in its first target. One replay serves them all.
    Coverage(Vec<usize>),
    /// The same for the pixels that they cover, changed or not. Its answer is a `Coverage` too.
    Covered(Vec<usize>),
    /// How many fragments these draws put on each pixel, in red. Its answer is an `Image`.
    Overdraw(Vec<usize>),
    /// Every level of an image, each with all of its layers.
    Levels {
        draw: usize,
        id: u64,
    },
    /// Part of one of the draw's [`DrawDetails::buffers`], counted from the buffer's start, just after the draw.
    Bytes {
        draw: usize,
        buffer: usize,
        range: std::ops::Range<u64>,
    },
    Mesh(usize),
    /// Counted from the top left.
    History {
        canvas: Canvas,
        at: [u32; 2],
    },
    Usage,
}

impl Query {
    /// The draws that it asks about.
    pub fn draws(&self) -> &[usize] {
        match self {
            Self::Draw(draw)
            | Self::Image { draw, .. }
            | Self::Levels { draw, .. }
            | Self::Bytes { draw, .. }
            | Self::Mesh(draw)
            | Self::History { canvas: Canvas::Target(draw), .. } => std::slice::from_ref(draw),
            Self::Coverage(draws) | Self::Covered(draws) | Self::Overdraw(draws) => draws,
            Self::History { .. } | Self::Usage => &[],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Inspection {
    Draw(DrawDetails),
    Image(Texels),
    /// `None` for a dispatch, or a target that cannot be read.
    Coverage(Vec<Option<Coverage>>),
    Levels(Vec<Vec<Texels>>),
    Bytes(#[serde(with = "serde_bytes")] Vec<u8>),
    Mesh(Box<Mesh>),
    History(History),
    Usage(Usage),
}

/// All that the viewer shows of a draw at first, from one pass. A part that cannot be read holds the reason.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Look {
    /// Just after the draw. For a dispatch, the latest draw's.
    pub target: Result<Picture, String>,
    /// `None` for a dispatch, or a target that cannot be read.
    pub coverage: Option<Coverage>,
    pub details: Result<DrawDetails, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DrawDetails {
    /// In the order to show them.
    pub state: Vec<Setting>,
    pub shaders: Vec<ShaderText>,
    /// The targets first, then what the draw samples or stores to.
    pub images: Vec<Image>,
    pub buffers: Vec<Buffer>,
    #[serde(default)]
    pub uniforms: Vec<Variable>,
    /// What is left out of those, and why.
    #[serde(default)]
    pub gaps: Vec<String>,
}

/// Such as "Depth", "compare", "GL_LESS". What is switched off has one setting, which says so.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub group: String,
    pub name: String,
    pub value: String,
}

impl Setting {
    /// The group that repeats OpenGL's [`DrawDetails::uniforms`] outside any block.
    pub const UNIFORMS: &str = "Uniforms";

    pub fn new(group: &str, name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { group: group.to_owned(), name: name.into(), value: value.into() }
    }

    pub fn switch(group: &str, name: &str, is_on: bool) -> Self {
        Self::new(group, name, if is_on { "on" } else { "off" })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ShaderText {
    /// Such as "vertex".
    pub stage: String,
    /// Source or disassembly.
    pub text: String,
    pub kind: Option<Stage>,
    /// Its [`identity`](crate::identity), and its label or what it calls itself.
    pub id: u64,
    pub name: Option<String>,
    /// Empty for OpenGL.
    #[serde(with = "serde_bytes")]
    pub spirv: Vec<u8>,
    pub entry: String,
    /// The GLSL that the SPIR-V was made from, if it holds all of that.
    pub embedded: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Image {
    /// The replayer's own choice; it need only mean the same in the next replay of the same draw.
    pub id: u64,
    /// Such as "colour 0", "depth", "unit 2" or "set 0, binding 1".
    pub binding: String,
    pub is_target: bool,
    pub format: String,
    pub width: u32,
    pub height: u32,
    pub levels: u32,
    pub layers: u32,
    /// Its first level and layer, in the image that [`Usage`] lists.
    #[serde(default)]
    pub slice: Slice,
    /// What the shader calls it.
    #[serde(default)]
    pub variable: Option<String>,
    /// Whether a shader may store to it.
    #[serde(default)]
    pub is_stored_to: bool,
    /// Its filter and wrap modes.
    #[serde(default)]
    pub sampler: Option<String>,
}

/// An [`Image::sampler`], from its filters for shrinking and for enlarging, and its wrap modes across and down.
pub fn sampler_text([min, mag]: [String; 2], [across, down]: [String; 2], anisotropy: u32, compares: bool) -> String {
    let wrap = if across == down { across } else { format!("{across} across, {down} down") };
    let mut parts = vec![format!("min {min}"), format!("mag {mag}"), wrap];
    parts.extend((anisotropy > 1).then(|| format!("{anisotropy}× anisotropy")));
    parts.extend(compares.then(|| "compares depth".to_owned()));
    parts.join(", ")
}

impl Image {
    pub fn holds_integers(&self) -> bool {
        let format = crate::names::short_format(&self.format);
        self.binding == "stencil" || (format.starts_with(['R', 'B', 'A']) && format.ends_with('I'))
    }

    pub fn check_size(&self) -> Result<(), crate::Error> {
        let texels = u64::from(self.width) * u64::from(self.height) * u64::from(self.layers);
        let refusal = || crate::Error::Request(format!("the image has more than {MAX_TEXELS} texels"));
        (texels <= MAX_TEXELS).then_some(()).ok_or_else(refusal)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Buffer {
    /// Such as "indices", "attribute 0" or "set 0, binding 0".
    pub binding: String,
    pub bytes: u64,
    /// Its first bytes from the offset that is bound, up to [`BUFFER_HEAD_BYTES`].
    #[serde(with = "serde_bytes")]
    pub head: Vec<u8>,
    /// Why they could not be read.
    #[serde(default)]
    pub failure: Option<String>,
    /// Its key in [`Usage`].
    #[serde(default)]
    pub resource: u64,
    /// Where it is bound.
    #[serde(default)]
    pub offset: u64,
    /// For indices, their type.
    #[serde(default)]
    pub element: Option<variables::Number>,
}

/// One level and layer, decompressed and resolved, top row first, with no conversion from sRGB. Depth is in red, green
/// and blue; missing colours are 0, and missing alpha is 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Texels {
    pub width: u32,
    pub height: u32,
    #[serde(default, with = "as_bytes")]
    pub rgba: Vec<[f32; 4]>,
}

/// Number by number, a large image would take seconds to encode.
mod as_bytes {
    use bytemuck::Pod;
    use serde::{Deserializer, Serializer};

    pub fn serialize<S: Serializer, T: Pod>(items: &[T], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(items))
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: Pod>(deserializer: D) -> Result<Vec<T>, D::Error> {
        serde_bytes::deserialize(deserializer).map(|bytes: Vec<u8>| bytemuck::pod_collect_to_vec(&bytes))
    }
}

impl Texels {
    /// With these values as black and as white.
    pub fn picture(&self, [low, high]: [f32; 2]) -> Picture {
        let byte = |value: &f32| ((value - low) / (high - low) * 255.0 + 0.5) as u8;
        Picture {
            width: self.width,
            height: self.height,
            rgb: self.rgba.iter().flat_map(|texel| texel[..3].iter().map(byte)).collect(),
        }
    }

    /// The values to show as black and as white, if from 0 to 1 it would be too dark, too bright or too flat to be seen.
    pub fn visible_range(&self) -> Option<[f32; 2]> {
        let sampled = self.rgba.iter().step_by(self.rgba.len() / 20_000 * 2 + 1).flat_map(|texel| &texel[..3]);
        let mut values: Vec<f32> = sampled.copied().filter(|value| value.is_finite()).collect();
        values.sort_unstable_by(f32::total_cmp);
        // A few highlights must not darken all the rest.
        let (least, most, high) = (*values.first()?, *values.last()?, values[values.len() * 99 / 100]);
        let high = if high > least { high } else { most };
        let is_hidden = least < 0.0 || high > 2.0 || high - least < 0.15;
        (is_hidden && high > least).then_some([least, high]).or((high > 2.0).then_some([0.0, high]))
    }
}

impl From<&Picture> for Texels {
    fn from(picture: &Picture) -> Self {
        let texel = |rgb: &[u8; 3]| [rgb[0], rgb[1], rgb[2], 255].map(|value| f32::from(value) / 255.0);
        Self {
            width: picture.width,
            height: picture.height,
            rgba: picture.rgb.as_chunks().0.iter().map(texel).collect(),
        }
    }
}

/// A set of pixels of a target.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub width: u32,
    pub height: u32,
    /// Runs of pixels, counted row by row from the top left.
    pub runs: Vec<std::ops::Range<u32>>,
}

impl Coverage {
    /// The pixels that differ between two readings of a target, top row first, in any format of whole bytes.
    pub fn of_changes(width: u32, height: u32, before: &[u8], after: &[u8]) -> Self {
        let pixel_bytes = (after.len() / (width as usize * height as usize).max(1)).max(1);
        let mut runs: Vec<std::ops::Range<u32>> = Vec::new();
        // Most of a target is untouched, and a whole row is compared far faster than its pixels are.
        let row_bytes = pixel_bytes * width.max(1) as usize;
        let rows = (0..).zip(before.chunks(row_bytes).zip(after.chunks(row_bytes)));
        let pixels = rows.filter(|(_, (before, after))| before != after).flat_map(|(row, (before, after))| {
            (row * width..).zip(before.chunks(pixel_bytes).zip(after.chunks(pixel_bytes)))
        });
        for (pixel, _) in pixels.filter(|(_, (before, after))| before != after) {
            match runs.last_mut() {
                Some(run) if run.end == pixel => run.end += 1,
                _ => runs.push(pixel..pixel + 1),
            }
        }
        Self { width, height, runs }
    }

    /// Adds the changes in another target of the same draw, if it is as large. A game that does not clear draws much
    /// the same colours over its last frame, and then only the depth tells.
    pub fn union(mut self, other: Self) -> Self {
        if (self.width, self.height) == (other.width, other.height) {
            self.runs.extend(other.runs);
            self.runs.sort_by_key(|run| run.start);
            self.runs.dedup_by(|next, run| {
                let touches = next.start <= run.end;
                run.end = if touches { run.end.max(next.end) } else { run.end };
                touches
            });
        }
        self
    }

    pub fn pixels(&self) -> usize {
        self.runs.iter().map(ExactSizeIterator::len).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pixel_counts_once_if_either_target_changed() {
        let colour = Coverage::of_changes(4, 2, &[0; 8], &[1, 1, 0, 0, 0, 1, 1, 1]);
        let depth = Coverage::of_changes(4, 2, &[0; 8], &[0, 1, 1, 0, 0, 0, 1, 0]);
        assert_eq!(colour.union(depth).runs, [0..3, 5..8]);
    }
}
