//! From an image's bytes to its texels, compressed or not.

use crate::targets::ImageSlice;
use retake_replay::Error;
use retake_replay::inspect::{Image, Texels};
use retake_vulkan_schema::images::Part;
use retake_vulkan_schema::texels;
use texture2ddecoder as blocks;

type Decoder = fn(&[u8], usize, usize, &mut [u32]) -> Result<(), &'static str>;

/// By a part of the format's name. Signed formats have none.
const DECODERS: [(&str, Decoder); 13] = [
    ("BC1_RGB_", blocks::decode_bc1),
    ("BC1_RGBA_", blocks::decode_bc1a),
    ("BC2_", blocks::decode_bc2),
    ("BC3_", blocks::decode_bc3),
    ("BC4_UNORM", blocks::decode_bc4),
    ("BC5_UNORM", blocks::decode_bc5),
    ("BC6H_UFLOAT", blocks::decode_bc6_unsigned),
    ("BC7_", blocks::decode_bc7),
    ("ETC2_R8G8B8_", blocks::decode_etc2_rgb),
    ("ETC2_R8G8B8A1_", blocks::decode_etc2_rgba1),
    ("ETC2_R8G8B8A8_", blocks::decode_etc2_rgba8),
    ("EAC_R11_UNORM", blocks::decode_eacr),
    ("EAC_R11G11_UNORM", blocks::decode_eacrg),
];

pub fn describe(id: u64, binding: String, target: &ImageSlice, is_target: bool) -> Image {
    let (shape, [width, height, depth]) = (&target.shape, target.shape.part_extent(target.part));
    let all = (shape.mips - target.part.mip, (shape.layers - target.part.layer).max(depth));
    let ((levels, layers), format) = (if is_target { (1, 1) } else { all }, shape.format.name.to_owned());
    Image {
        id,
        binding,
        is_target,
        format,
        width,
        height,
        levels,
        layers,
        slice: super::usage::slice(target),
        ..Image::default()
    }
}

/// Those of a depth target. The usual format needs no decoding.
pub fn depths(target: &ImageSlice, bytes: &[u8]) -> Option<Vec<f32>> {
    if target.shape.samples == 1 && target.shape.format.name.contains("D32_SFLOAT") {
        return Some(bytemuck::pod_collect_to_vec(bytes));
    }
    Some(decode(target, bytes).ok()?.rgba.into_iter().map(|texel| texel[0]).collect())
}

/// The level and the layer or slice that lie this far beyond the target's own, or the last that there is.
pub fn within(target: ImageSlice, level: u32, layer: u32) -> ImageSlice {
    let further = |own: u32, by: u32, count: u32| own.saturating_add(by).min(count.saturating_sub(1));
    let (shape, Part { aspect, mip, layer: own_layer }) = (target.shape, target.part);
    let part = Part { aspect, mip: further(mip, level, shape.mips), layer: further(own_layer, layer, shape.layers) };
    ImageSlice { part, slice: further(target.slice, layer, shape.part_extent(part)[2]), ..target }
}

/// The bytes of the target's slice, out of those of its part.
pub fn slice<'a>(target: &ImageSlice, bytes: &'a [u8]) -> Option<&'a [u8]> {
    let slices = target.shape.part_extent(target.part)[2].max(1) as usize;
    bytes.chunks((bytes.len() / slices).max(1)).nth(target.slice as usize)
}

pub fn decode(target: &ImageSlice, bytes: &[u8]) -> Result<Texels, Error> {
    let (format, [width, height, _]) = (target.shape.format, target.shape.part_extent(target.part));
    let decompressed = || {
        let (bytes, wide, high) = (slice(target, bytes)?, width as usize, height as usize);
        let mut bgra = vec![0; wide * high];
        let decoded = match DECODERS.iter().find(|(name, _)| format.name.contains(name)) {
            Some((_, decoder)) => decoder(bytes, wide, high, &mut bgra),
            None if format.name.contains("ASTC_") && format.block[2] == 1 => {
                blocks::decode_astc(bytes, wide, high, format.block[0] as usize, format.block[1] as usize, &mut bgra)
            }
            None => return None,
        };
        let texel =
            |[blue, green, red, alpha]: [u8; 4]| [red, green, blue, alpha].map(|value| f32::from(value) / 255.0);
        decoded.ok().map(|()| bgra.into_iter().map(u32::to_le_bytes).map(texel).collect())
    };
    let rgba = texels::values(&target.shape, target.part, target.slice, bytes).or_else(decompressed);
    Ok(Texels {
        width,
        height,
        rgba: rgba.ok_or_else(|| Error::Request(format!("Retake cannot show {}", format.name)))?,
    })
}
