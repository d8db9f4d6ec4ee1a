//! What the viewer asks about a draw. A replayer answers by replaying up to it and reading back.

use retake_format::Picture;
use serde::{Deserialize, Serialize};

/// How much of a buffer [`Buffer::head`] holds.
pub const BUFFER_HEAD_BYTES: usize = 16 << 10;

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
}

impl Query {
    /// The draws that it asks about.
    pub fn draws(&self) -> &[usize] {
        match self {
            Self::Draw(draw) | Self::Image { draw, .. } => std::slice::from_ref(draw),
            Self::Coverage(draws) => draws,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Inspection {
    Draw(DrawDetails),
    Image(Texels),
    /// `None` for a dispatch, or a target that cannot be read.
    Coverage(Vec<Option<Coverage>>),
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
}

/// Such as "Depth", "compare", "GL_LESS"; or "Uniforms", "light", "0.5, 1, 0".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub group: String,
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShaderText {
    /// Such as "vertex".
    pub stage: String,
    /// Source or disassembly.
    pub text: String,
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
    use serde::{Deserializer, Serializer};

    pub fn serialize<S: Serializer>(rgba: &[[f32; 4]], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(rgba))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<[f32; 4]>, D::Error> {
        serde_bytes::deserialize(deserializer).map(|bytes: Vec<u8>| bytemuck::pod_collect_to_vec(&bytes))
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
