//! Images, in the format that a file's extension names.

use crate::Error;
use retake_format::Picture;
use retake_replay::inspect::Texels;
use std::path::Path;

const JPEG_QUALITY: u8 = 95;
/// A file with one of these endings would be taken for what it is not.
const UNWRITTEN: [&str; 12] = ["avif", "bmp", "dds", "gif", "hdr", "jxl", "ktx", "ppm", "tga", "tif", "tiff", "webp"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    Jpeg,
    Exr,
    Ktx2,
}

impl Format {
    /// PNG for a name that suggests no format.
    pub fn of(path: &Path) -> Result<Self, Error> {
        match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "jpg" | "jpeg" => Ok(Self::Jpeg),
            "exr" => Ok(Self::Exr),
            "ktx2" => Ok(Self::Ktx2),
            other if UNWRITTEN.contains(&other) => {
                Err(Error::Unfit(format!("Retake writes no .{other} files; use .png, .jpg, .exr or .ktx2")))
            }
            _ => Ok(Self::Png),
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpeg => "jpg",
            Self::Exr => "exr",
            Self::Ktx2 => "ktx2",
        }
    }

    pub fn picture(self, picture: &Picture) -> Result<Vec<u8>, Error> {
        let size = [picture.width, picture.height];
        match self {
            Self::Png => png(size, png::ColorType::Rgb, png::BitDepth::Eight, &picture.rgb),
            Self::Jpeg => jpeg(size, &picture.rgb),
            Self::Exr | Self::Ktx2 => self.texels(&picture.into()),
        }
    }

    /// EXR and KTX2 keep every value. PNG keeps 16 bits of those from 0 to 1.
    pub fn texels(self, texels: &Texels) -> Result<Vec<u8>, Error> {
        let (size, values) = ([texels.width, texels.height], texels.rgba.as_flattened());
        match self {
            Self::Png if fits_bytes(values) => png(size, png::ColorType::Rgba, png::BitDepth::Eight, &bytes(values)),
            Self::Png => {
                let wide: Vec<u8> =
                    values.iter().flat_map(|it| ((it * 65535.0).round() as u16).to_be_bytes()).collect();
                png(size, png::ColorType::Rgba, png::BitDepth::Sixteen, &wide)
            }
            Self::Jpeg => {
                jpeg(size, &texels.rgba.iter().flat_map(|it| [it[0], it[1], it[2]].map(byte)).collect::<Vec<_>>())
            }
            Self::Exr => exr(texels),
            Self::Ktx2 => ktx2(&[std::slice::from_ref(texels)], false),
        }
    }
}

/// For a stencil or another image of integers: each number as itself, up to 255.
pub fn png_of_integers(texels: &Texels) -> Result<Vec<u8>, Error> {
    let is_opaque = texels.rgba.iter().all(|texel| texel[3] == 1.0);
    let texel = |&[r, g, b, a]: &[f32; 4]| [r, g, b, if is_opaque { 255.0 } else { a }].map(|it| it as u8);
    let numbers: Vec<u8> = texels.rgba.iter().flat_map(texel).collect();
    png([texels.width, texels.height], png::ColorType::Rgba, png::BitDepth::Eight, &numbers)
}

fn byte(value: f32) -> u8 {
    (value * 255.0).round() as u8
}

fn bytes(values: &[f32]) -> Vec<u8> {
    values.iter().copied().map(byte).collect()
}

/// Drivers turn a byte into a float with errors in the last bit.
fn fits_bytes(values: &[f32]) -> bool {
    values.iter().all(|value| (f32::from(byte(*value)) / 255.0 - value).abs() <= value.abs() * 3e-7)
}

fn png(
    [width, height]: [u32; 2],
    colours: png::ColorType,
    depth: png::BitDepth,
    data: &[u8],
) -> Result<Vec<u8>, Error> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(colours);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(data)).map_err(Error::unfit)?;
    Ok(file)
}

fn jpeg(size: [u32; 2], rgb: &[u8]) -> Result<Vec<u8>, Error> {
    let [width, height] = size.map(|side| u16::try_from(side).map_err(|_| Error::unfit("it is too large for JPEG")));
    let mut file = Vec::new();
    let encoder = jpeg_encoder::Encoder::new(&mut file, JPEG_QUALITY);
    encoder.encode(rgb, width?, height?, jpeg_encoder::ColorType::Rgb).map_err(Error::unfit)?;
    Ok(file)
}

fn exr(texels: &Texels) -> Result<Vec<u8>, Error> {
    use exr::prelude::{Encoding, Image, SpecificChannels, Vec2, WritableImage};
    let (width, mut file) = (texels.width as usize, std::io::Cursor::new(Vec::new()));
    let channels = SpecificChannels::rgba(|Vec2(x, y)| <(f32, f32, f32, f32)>::from(texels.rgba[y * width + x]));
    let image = Image::from_encoded_channels((width, texels.height as usize), Encoding::SMALL_LOSSLESS, channels);
    image.write().to_buffered(&mut file).map_err(Error::unfit)?;
    Ok(file.into_inner())
}

/// Every level, each with its layers, as RGBA of bytes if that loses nothing and of floats if it would.
pub fn ktx2(levels: &[impl AsRef<[Texels]>], is_srgb: bool) -> Result<Vec<u8>, Error> {
    use ktx2::{Format, Header, Index, LevelIndex, dfd};
    let levels: Vec<&[Texels]> = levels.iter().map(AsRef::as_ref).collect();
    let (first, layers) = match levels.first() {
        Some(layers @ [first, ..]) => (first, layers.len() as u32),
        _ => return Err(Error::unfit("the image has no levels")),
    };
    let is_narrow = levels.iter().copied().flatten().all(|layer| fits_bytes(layer.rgba.as_flattened()));
    let format = match (is_narrow, is_srgb) {
        (true, true) => Format::R8G8B8A8_SRGB,
        (true, false) => Format::R8G8B8A8_UNORM,
        (false, _) => Format::R32G32B32A32_SFLOAT,
    };
    let (description, type_size) = dfd::Basic::from_format(format).map_err(Error::unfit)?;
    let description = dfd::Block::Basic(description).to_vec();
    let described_at = Header::LENGTH + levels.len() * LevelIndex::LENGTH;
    let mut file = vec![0; described_at];
    file.extend((description.len() as u32 + 4).to_le_bytes().into_iter().chain(description));
    let index = Index {
        dfd_byte_offset: described_at as u32,
        dfd_byte_length: (file.len() - described_at) as u32,
        kvd_byte_offset: 0,
        kvd_byte_length: 0,
        sgd_byte_offset: 0,
        sgd_byte_length: 0,
    };
    // The format wants the smallest level first, and each aligned to a texel.
    for (number, level) in levels.iter().enumerate().rev() {
        file.resize(file.len().next_multiple_of(4 * type_size as usize), 0);
        let start = file.len();
        for values in level.iter().map(|layer| layer.rgba.as_flattened()) {
            if is_narrow { file.extend(bytes(values)) } else { file.extend_from_slice(bytemuck::cast_slice(values)) }
        }
        let length = (file.len() - start) as u64;
        let entry = LevelIndex { byte_offset: start as u64, byte_length: length, uncompressed_byte_length: length };
        file[Header::LENGTH + number * LevelIndex::LENGTH..][..LevelIndex::LENGTH].copy_from_slice(&entry.as_bytes());
    }
    // Only the slices of a volume grow fewer from level to level.
    let is_volume = levels.iter().any(|level| level.len() as u32 != layers);
    let header = Header {
        format: Some(format),
        type_size,
        pixel_width: first.width,
        pixel_height: first.height,
        pixel_depth: if is_volume { layers } else { 0 },
        layer_count: if is_volume || layers == 1 { 0 } else { layers },
        face_count: 1,
        level_count: levels.len() as u32,
        supercompression_scheme: None,
        index,
    };
    file[..Header::LENGTH].copy_from_slice(&header.as_bytes());
    Ok(file)
}
