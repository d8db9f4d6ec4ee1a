//! Pixels in client memory: from what a shader fetched, to what a call takes or a person sees.

use super::{Level, Transfer};
use retake_format::Picture;
use retake_gl_schema::constants::*;

/// What a shader read, as bits: floats, or integers for an integer format.
pub type Texel = [u32; 4];

/// One aspect of one sample of an image, bottom row first.
#[derive(Clone)]
pub struct Plane {
    pub width: u32,
    pub height: u32,
    /// `GL_COLOR`, with four channels; or `GL_DEPTH` or `GL_STENCIL`, with one.
    pub aspect: u32,
    /// `GL_UNSIGNED_BYTE`, normalised if it is a colour; `GL_FLOAT`, `GL_INT` or `GL_UNSIGNED_INT`.
    pub data_type: u32,
    pub bytes: Vec<u8>,
}

impl Plane {
    pub(super) fn transfer(aspect: u32, data_type: u32) -> Transfer {
        let format = match aspect {
            GL_COLOR => GL_RGBA,
            GL_DEPTH => GL_DEPTH_COMPONENT,
            _ => GL_STENCIL_INDEX,
        };
        Transfer { format, data_type }
    }

    pub(super) fn from_texels(level: &Level, aspect: u32, texels: &[Texel]) -> Self {
        let data_type = match (aspect, level.numbers) {
            (GL_STENCIL, _) => GL_UNSIGNED_BYTE,
            (GL_COLOR, GL_UNSIGNED_NORMALIZED) if level.widest_channel() <= 8 => GL_UNSIGNED_BYTE,
            (GL_COLOR, integers @ (GL_INT | GL_UNSIGNED_INT)) => integers,
            _ => GL_FLOAT,
        };
        // What `pack` gives, several times as fast: the viewer waits for this at every draw.
        let bytes = match (aspect, data_type) {
            (GL_COLOR, GL_UNSIGNED_BYTE) => colour_bytes(texels, level.is_srgb()),
            (GL_COLOR, _) if !level.is_srgb() => bytemuck::cast_slice(texels).to_vec(),
            _ => pack(texels, Self::transfer(aspect, data_type), aspect == GL_STENCIL, level.is_srgb()),
        };
        Self { width: level.width, height: level.height, aspect, data_type, bytes }
    }

    pub fn is_whole(&self) -> bool {
        let known = matches!(self.data_type, GL_UNSIGNED_BYTE | GL_FLOAT | GL_INT | GL_UNSIGNED_INT);
        let pixels =
            (self.width as usize).checked_mul(self.height as usize).filter(|pixels| *pixels <= self.bytes.len());
        known
            && pixels
                .is_some_and(|pixels| self.bytes.len() == Self::transfer(self.aspect, self.data_type).bytes(pixels))
    }

    /// Clamped to eight bits, and grey if it has one channel.
    pub fn picture(&self) -> Picture {
        let words = || self.bytes.chunks_exact(4).map(bytemuck::pod_read_unaligned::<u32>);
        let channels: Vec<u8> = match self.data_type {
            GL_FLOAT => words().map(|bits| unorm8(f32::from_bits(bits))).collect(),
            GL_INT => words().map(|bits| (bits as i32).clamp(0, 255) as u8).collect(),
            GL_UNSIGNED_INT => words().map(|bits| bits.min(255) as u8).collect(),
            _ => self.bytes.clone(),
        };
        let step = if self.aspect == GL_COLOR { 4 } else { 1 };
        let mut pixels: Vec<[u8; 3]> = Vec::with_capacity(channels.len() / step);
        for row in channels.chunks_exact(step * self.width as usize).rev() {
            match self.aspect {
                GL_COLOR => pixels.extend(row.as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue])),
                _ => pixels.extend(row.iter().map(|grey| [*grey; 3])),
            }
        }
        Picture { width: self.width, height: self.height, rgb: pixels.into_flattened() }
    }
}

fn unorm(value: f32, bits: u32) -> u32 {
    (f64::from(value).clamp(0.0, 1.0) * ((1_u64 << bits) - 1) as f64).round() as u32
}

/// With no call to round: the sum is exact.
fn unorm8(value: f32) -> u8 {
    (f64::from(value) * 255.0 + 0.5) as u8
}

fn colour_bytes(texels: &[Texel], srgb: bool) -> Vec<u8> {
    // Decoded texels take few values, so each is encoded about once.
    let mut encoded = vec![(0.0, 0); 1 << 12];
    let mut colour = |linear: f32| {
        if !srgb {
            return unorm8(linear);
        }
        let known = &mut encoded[(linear.clamp(0.0, 1.0) * 4095.0) as usize];
        if known.0 != linear {
            *known = (linear, unorm8(encode_srgb(linear)));
        }
        known.1
    };
    let pixel = |texel: &Texel| {
        let [red, green, blue, alpha] = texel.map(f32::from_bits);
        [colour(red), colour(green), colour(blue), unorm8(alpha)]
    };
    texels.iter().map(pixel).collect::<Vec<_>>().into_flattened()
}

fn snorm(value: f32, bits: u32) -> u32 {
    (f64::from(value).clamp(-1.0, 1.0) * ((1_u64 << (bits - 1)) - 1) as f64).round() as i32 as u32
}

fn encode_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// Texels as `transfer` lays them out. Depth is in the first channel, and stencil beside it in the second.
pub(super) fn pack(texels: &[Texel], transfer: Transfer, integers: bool, srgb: bool) -> Vec<u8> {
    let channels: &[usize] = match transfer.format {
        GL_RGBA | GL_RGBA_INTEGER => &[0, 1, 2, 3],
        GL_BGRA => &[2, 1, 0, 3],
        GL_RGB | GL_RGB_INTEGER => &[0, 1, 2],
        GL_RG | GL_RG_INTEGER => &[0, 1],
        GL_LUMINANCE_ALPHA => &[0, 3],
        GL_ALPHA => &[3],
        _ => &[0],
    };
    let mut bytes = Vec::with_capacity(transfer.bytes(texels.len()));
    let mut put = |number: u32, bits: u32| bytes.extend_from_slice(&number.to_le_bytes()[..bits as usize / 8]);
    for texel in texels {
        let float = |channel: usize| {
            let value = f32::from_bits(texel[channel]);
            if srgb && channel < 3 { encode_srgb(value) } else { value }
        };
        let unsigned = |channel: usize, bits: u32| if integers { texel[channel] } else { unorm(float(channel), bits) };
        let signed = |channel: usize, bits: u32| if integers { texel[channel] } else { snorm(float(channel), bits) };
        let fields = |fields: &[(usize, u32)]| {
            fields.iter().fold(0, |all, (channel, bits)| all << bits | unsigned(*channel, *bits))
        };
        let mut each = |bits: u32, number: &dyn Fn(usize, u32) -> u32| {
            channels.iter().for_each(|channel| put(number(*channel, bits), bits));
        };
        match transfer.data_type {
            GL_UNSIGNED_BYTE => each(8, &unsigned),
            GL_UNSIGNED_SHORT => each(16, &unsigned),
            GL_UNSIGNED_INT => each(32, &unsigned),
            GL_BYTE => each(8, &signed),
            GL_SHORT => each(16, &signed),
            GL_INT => each(32, &signed),
            GL_HALF_FLOAT | GL_HALF_FLOAT_OES => {
                each(16, &|channel, _| half::f16::from_f32(float(channel)).to_bits().into())
            }
            GL_UNSIGNED_SHORT_5_6_5 => put(fields(&[(0, 5), (1, 6), (2, 5)]), 16),
            GL_UNSIGNED_SHORT_4_4_4_4 => put(fields(&[(0, 4), (1, 4), (2, 4), (3, 4)]), 16),
            GL_UNSIGNED_SHORT_5_5_5_1 => put(fields(&[(0, 5), (1, 5), (2, 5), (3, 1)]), 16),
            GL_UNSIGNED_INT_2_10_10_10_REV => put(fields(&[(3, 2), (2, 10), (1, 10), (0, 10)]), 32),
            GL_UNSIGNED_INT_24_8 => put(unsigned(0, 24) << 8 | texel[1], 32),
            GL_FLOAT_32_UNSIGNED_INT_24_8_REV => texel[..2].iter().for_each(|word| put(*word, 32)),
            _ => each(32, &|channel, _| texel[channel]),
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_types_put_their_channels_where_opengl_does() {
        let orange = [[1.0_f32, 0.5, 0.0, 1.0].map(f32::to_bits)];
        let packed = |format, data_type| pack(&orange, Transfer { format, data_type }, false, false);
        assert_eq!(packed(GL_RGB, GL_UNSIGNED_SHORT_5_6_5), (31_u16 << 11 | 32 << 5).to_le_bytes());
        assert_eq!(packed(GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV), (3_u32 << 30 | 512 << 10 | 1023).to_le_bytes());
        assert_eq!(packed(GL_BGRA, GL_UNSIGNED_BYTE), [0, 128, 255, 255]);
    }

    #[test]
    fn a_picture_has_its_top_row_first() {
        let bytes = bytemuck::cast_slice(&[0.0_f32, 2.0]).to_vec();
        let depth = Plane { width: 1, height: 2, aspect: GL_DEPTH, data_type: GL_FLOAT, bytes };
        assert_eq!(depth.picture().rgb, [255, 255, 255, 0, 0, 0]);
    }

    #[test]
    fn the_quick_way_to_bytes_gives_what_the_general_one_does() {
        let values = (-300..9000).map(|step| step as f32 / 8160.0).chain([f32::NAN, f32::INFINITY, 0.5]);
        let texels: Vec<Texel> = values.map(|value| [value, 1.0 - value, value, value].map(f32::to_bits)).collect();
        for srgb in [false, true] {
            assert!(
                colour_bytes(&texels, srgb) == pack(&texels, Plane::transfer(GL_COLOR, GL_UNSIGNED_BYTE), false, srgb)
            );
        }
    }
}
