//! How much memory a pointer argument stands for. Capture copies that much, and replay refuses less.

use crate::constants::*;
use crate::pixels::{PixelStore, element_bytes, pixel_bits};
use crate::{Args, PointerBase};
use retake_format::Scalar;

/// The state of a context that decides what its pointers mean.
pub trait PointerState {
    fn has_buffer(&self, source: PointerBase) -> bool;
    fn unpack(&self) -> PixelStore;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// So many elements.
    Fixed(u8),
    /// The parameter at this position, times a factor.
    Count(u8, u8),
    /// An element for each draw of a multi-draw.
    PerDraw,
    /// As many elements as `pname` has.
    Parameter,
    Image,
    CompressedImage,
    Bitmap,
    Texel,
    ClearValue,
    Indices,
    Indirect,
    ListNames,
    ControlPoints,
}

impl Size {
    /// `None` for an enumerant that is not known, or a size that overflows.
    pub fn bytes(self, element: Scalar, args: Args, state: &dyn PointerState) -> Option<usize> {
        let count = |name: &str| args.named(&[name]).map(|count| count.max(0) as usize);
        let enumerant = |name: &str| args.named(&[name]).map(|value| value as u32);
        let elements = match self {
            Self::Fixed(count) => count.into(),
            Self::Count(position, factor) => args.count(position.into()).checked_mul(factor.into())?,
            Self::PerDraw => draw_count(args),
            Self::Parameter => parameter_count(enumerant("pname")?),
            Self::ClearValue if enumerant("buffer")? == GL_COLOR => 4,
            Self::ClearValue => 1,
            Self::Texel => pixel_bits(enumerant("format")?, enumerant("type")?)? / 8,
            Self::Indices => element_bytes(count("count")?, enumerant("type")?)?,
            Self::ListNames => element_bytes(count("n")?, enumerant("type")?)?,
            Self::Bitmap => {
                state.unpack().bytes(1, count("width").unwrap_or(32), count("height").unwrap_or(32), None)?
            }
            Self::Image if enumerant("target").is_some_and(is_proxy) => 0,
            Self::Image => {
                let bits = pixel_bits(enumerant("format")?, enumerant("type")?)?;
                state.unpack().bytes(bits, count("width")?, count("height").unwrap_or(1), count("depth"))?
            }
            Self::CompressedImage => {
                let spanned =
                    state.unpack().compressed_bytes(count("width")?, count("height").unwrap_or(1), count("depth"));
                spanned?.max(count("imageSize")?)
            }
            Self::Indirect => {
                let record = if args.command.position("type").is_some() { 20 } else { 16 };
                let stride = count("stride").filter(|stride| *stride > 0).unwrap_or(record);
                draw_count(args).checked_sub(1).map_or(0, |last| last * stride + record)
            }
            Self::ControlPoints => {
                let reach = |stride: &str, order: &str| Some(count(stride)? * count(order)?.saturating_sub(1));
                let last = reach("stride", "order")
                    .or_else(|| Some(reach("ustride", "uorder")? + reach("vstride", "vorder")?));
                last? + control_point_components(enumerant("target")?)?
            }
        };
        elements.checked_mul(element.size())
    }
}

pub fn draw_count(args: Args) -> usize {
    args.named(&["maxdrawcount", "drawcount", "primcount"]).unwrap_or(1).max(0) as usize
}

/// Targets that only ask whether an image would fit.
pub fn is_proxy(target: u32) -> bool {
    matches!(
        target,
        GL_PROXY_TEXTURE_1D
            | GL_PROXY_TEXTURE_2D
            | GL_PROXY_TEXTURE_3D
            | GL_PROXY_TEXTURE_1D_ARRAY
            | GL_PROXY_TEXTURE_2D_ARRAY
            | GL_PROXY_TEXTURE_RECTANGLE
            | GL_PROXY_TEXTURE_CUBE_MAP
            | GL_PROXY_TEXTURE_CUBE_MAP_ARRAY
    )
}

pub fn parameter_count(pname: u32) -> usize {
    match pname {
        GL_AMBIENT | GL_DIFFUSE | GL_SPECULAR | GL_EMISSION | GL_AMBIENT_AND_DIFFUSE | GL_POSITION => 4,
        GL_FOG_COLOR | GL_LIGHT_MODEL_AMBIENT | GL_TEXTURE_ENV_COLOR | GL_OBJECT_PLANE | GL_EYE_PLANE => 4,
        GL_TEXTURE_BORDER_COLOR | GL_TEXTURE_SWIZZLE_RGBA | GL_TEXTURE_CROP_RECT_OES | GL_PATCH_DEFAULT_OUTER_LEVEL => {
            4
        }
        GL_SPOT_DIRECTION | GL_COLOR_INDEXES | GL_POINT_DISTANCE_ATTENUATION => 3,
        GL_PATCH_DEFAULT_INNER_LEVEL => 2,
        _ => 1,
    }
}

pub fn control_point_components(target: u32) -> Option<usize> {
    // In the order of the enumerants: colour, index, normal, texture coordinates 1 to 4, vertex 3 and 4.
    const COMPONENTS: [usize; 9] = [4, 1, 3, 1, 2, 3, 4, 3, 4];
    let first = if target >= GL_MAP2_COLOR_4 { GL_MAP2_COLOR_4 } else { GL_MAP1_COLOR_4 };
    COMPONENTS.get(target.checked_sub(first)? as usize).copied()
}

/// The lists that `glCallLists` names, before the list base is added.
pub fn list_names(data_type: u32, bytes: &[u8]) -> Vec<u32> {
    let name = |bytes: &[u8]| match (data_type, bytes) {
        (GL_BYTE, &[byte]) => byte as i8 as u32,
        (GL_SHORT, &[low, high]) => i16::from_le_bytes([low, high]) as u32,
        (GL_FLOAT, &[a, b, c, d]) => f32::from_le_bytes([a, b, c, d]) as i32 as u32,
        (GL_2_BYTES | GL_3_BYTES | GL_4_BYTES, _) => bytes.iter().fold(0, |name, byte| name << 8 | u32::from(*byte)),
        _ => bytes.iter().rev().fold(0, |name, byte| name << 8 | u32::from(*byte)),
    };
    element_bytes(1, data_type).map_or(Vec::new(), |size| bytes.chunks_exact(size).map(name).collect())
}
