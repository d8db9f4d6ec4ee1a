//! A part of an image as a picture. The layer and the replayer share this, so equal texels give equal pictures.

use crate::Component;
use crate::images::{ImageShape, Part};
use ash::vk::ImageAspectFlags as Aspect;
use retake_format::Picture;

/// One slice of a part, with samples averaged and values clamped; depth and stencil as grey. `None` if compressed.
pub fn picture(shape: &ImageShape, part: Part, slice: u32, bytes: &[u8]) -> Option<Picture> {
    let ([width, height, _], texels) = (shape.part_extent(part), texels(shape, part, slice, bytes)?);
    let [channels @ .., _] = channels(shape, part.aspect);
    let mut rgb = Vec::with_capacity(texels.len() * 3);
    for texel in texels {
        rgb.extend(channels.iter().map(|channel| channel.as_ref().map_or(0, |channel| channel.level(texel))));
    }
    Some(Picture { width, height, rgb })
}

/// The same unclamped, with alpha, and with integers as they are.
pub fn values(shape: &ImageShape, part: Part, slice: u32, bytes: &[u8]) -> Option<Vec<[f32; 4]>> {
    let channels = channels(shape, part.aspect);
    let value = |at: usize, texel| channels[at].as_ref().map_or(f32::from(at == 3), |channel| channel.mean(texel));
    Some(texels(shape, part, slice, bytes)?.map(|texel| [0, 1, 2, 3].map(|at| value(at, texel))).collect())
}

fn texels<'a>(shape: &ImageShape, part: Part, slice: u32, bytes: &'a [u8]) -> Option<std::slice::ChunksExact<'a, u8>> {
    let [width, height, _] = shape.part_extent(part);
    if shape.format.block != [1, 1, 1] || !shape.format.planes.is_empty() {
        return None;
    }
    let size = (shape.block_bytes(part.aspect) * shape.samples) as usize;
    let slice_bytes = size * width as usize * height as usize;
    Some(bytes.get(slice_bytes * slice as usize..)?.get(..slice_bytes)?.chunks_exact(size))
}

fn channels(shape: &ImageShape, aspect: Aspect) -> [Option<Channel>; 4] {
    let names = match aspect {
        Aspect::DEPTH => *b"DDDA",
        Aspect::STENCIL => *b"SSSA",
        _ => *b"RGBA",
    };
    names.map(|name| Channel::new(shape, aspect, name))
}

/// Where a component lies in a texel, and what its bits mean.
struct Channel {
    first_bit: u32,
    bits: u32,
    number: Number,
    samples: usize,
    /// Samples are read through a shader, which undoes the sRGB curve.
    needs_curve: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Number {
    Unorm,
    Snorm,
    Unsigned,
    Signed,
    Float,
    UnsignedFloat,
    SharedExponent,
}

impl Channel {
    fn new(shape: &ImageShape, aspect: Aspect, name: u8) -> Option<Self> {
        let format = shape.format;
        let position = format.components.iter().position(|component| component.name == name)?;
        let Component { bits, numeric, .. } = format.components[position];
        let number = match numeric {
            _ if format.name.contains("E5B9") => Number::SharedExponent,
            "UNORM" | "SRGB" => Number::Unorm,
            "SNORM" => Number::Snorm,
            "SINT" | "SSCALED" => Number::Signed,
            "SFLOAT" => Number::Float,
            "UFLOAT" => Number::UnsignedFloat,
            _ => Number::Unsigned,
        };
        if shape.samples > 1 {
            let number = if matches!(number, Number::Signed | Number::Unsigned) { number } else { Number::Float };
            let first_bit = 32 * b"RGBA".iter().position(|found| *found == name).unwrap_or(0) as u32;
            let samples = shape.samples as usize;
            return Some(Self { first_bit, bits: 32, number, samples, needs_curve: numeric == "SRGB" });
        }
        let below = if format.packed { &format.components[position + 1..] } else { &format.components[..position] };
        let first_bit = if aspect == Aspect::COLOR { below.iter().map(|component| component.bits).sum() } else { 0 };
        Some(Self { first_bit, bits, number, samples: 1, needs_curve: false })
    }

    fn level(&self, texel: &[u8]) -> u8 {
        if (self.number, self.bits, self.first_bit % 8) == (Number::Unorm, 8, 0) {
            return texel[self.first_bit as usize / 8];
        }
        let samples = texel.chunks_exact(texel.len() / self.samples);
        let mean = samples.map(|sample| self.value(sample).clamp(0.0, 1.0)).sum::<f64>() / self.samples as f64;
        let shown = match self.needs_curve {
            true if mean > 0.003_130_8 => 1.055 * mean.powf(1.0 / 2.4) - 0.055,
            true => mean * 12.92,
            false => mean,
        };
        (shown * 255.0).round() as u8
    }

    fn mean(&self, texel: &[u8]) -> f32 {
        let scale = if matches!(self.number, Number::Signed | Number::Unsigned) { 255.0 } else { 1.0 };
        let sum: f64 = texel.chunks_exact(texel.len() / self.samples).map(|sample| self.value(sample)).sum();
        (sum * scale / self.samples as f64) as f32
    }

    /// 1.0 is white. Integers count in levels of the picture.
    fn value(&self, sample: &[u8]) -> f64 {
        let bytes = sample.iter().skip(self.first_bit as usize / 8).take(9).rev();
        let word = (bytes.fold(0, |word, byte| word << 8 | u128::from(*byte)) >> (self.first_bit % 8)) as u64;
        let largest = u64::MAX >> (64 - self.bits);
        let unsigned = word & largest;
        let signed = (word << (64 - self.bits)) as i64 >> (64 - self.bits);
        match (self.number, self.bits) {
            (Number::Unorm, _) => unsigned as f64 / largest as f64,
            (Number::Snorm, _) => signed as f64 / (largest / 2) as f64,
            (Number::Unsigned, _) => unsigned as f64 / 255.0,
            (Number::Signed, _) => signed as f64 / 255.0,
            (Number::Float, 64) => f64::from_bits(unsigned),
            (Number::Float, 32) => f32::from_bits(unsigned as u32).into(),
            (Number::Float, _) if signed < 0 => -small_float(unsigned & 0x7fff, 10),
            (Number::Float, _) => small_float(unsigned, 10),
            (Number::UnsignedFloat, bits) => small_float(unsigned, bits - 5),
            (Number::SharedExponent, _) => unsigned as f64 * 2_f64.powi(i32::from(sample[3] >> 3) - 24),
        }
    }
}

/// A positive float with five bits of exponent.
fn small_float(bits: u64, mantissa_bits: u32) -> f64 {
    let fraction = (bits % (1 << mantissa_bits)) as f64 / f64::from(1 << mantissa_bits);
    match (bits >> mantissa_bits) as i32 {
        0 => fraction * 2_f64.powi(-14),
        exponent => (1.0 + fraction) * 2_f64.powi(exponent - 15),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ash::vk::Format;

    fn shown(format: Format, samples: u32, bytes: &[u8]) -> Vec<u8> {
        let format = crate::format(format.as_raw() as u32).unwrap();
        let shape = ImageShape { format, extent: [1; 3], mips: 1, layers: 1, samples, is_volume: false };
        picture(&shape, shape.parts().next().unwrap(), 0, bytes).unwrap().rgb
    }

    #[test]
    fn each_family_of_formats_is_decoded() {
        assert_eq!(shown(Format::B8G8R8A8_SRGB, 1, &[1, 2, 3, 4]), [3, 2, 1]);
        assert_eq!(shown(Format::R5G6B5_UNORM_PACK16, 1, &0xf800_u16.to_le_bytes()), [255, 0, 0]);
        assert_eq!(shown(Format::A2B10G10R10_UNORM_PACK32, 1, &(1023_u32 | 512 << 20).to_le_bytes()), [255, 0, 128]);
        assert_eq!(shown(Format::R16G16B16A16_SFLOAT, 1, &[0, 0x38, 0, 0xbc, 0, 0x44, 0, 0]), [128, 0, 255]);
        assert_eq!(shown(Format::B10G11R11_UFLOAT_PACK32, 1, &(14_u32 << 6 | 15 << 27).to_le_bytes()), [128, 0, 255]);
        assert_eq!(shown(Format::E5B9G9R9_UFLOAT_PACK32, 1, &(256_u32 | 15 << 27).to_le_bytes()), [128, 0, 0]);
        assert_eq!(shown(Format::D24_UNORM_S8_UINT, 1, &[0, 0, 0x80, 0xff]), [128; 3]);
    }

    #[test]
    fn samples_are_averaged() {
        assert_eq!(shown(Format::D16_UNORM, 2, [1_f32, 0.0].map(f32::to_le_bytes).as_flattened()), [128; 3]);
    }
}
