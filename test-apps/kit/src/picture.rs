//! Pictures from pixels, and to and from PNG files.

use crate::{CELL, Picture};
use std::{fs::File, io::BufReader, path::Path};

/// From rows of four-byte pixels, top row first. `channels` are the positions of red, green and blue.
pub fn from_rows<'a>(size: [u32; 2], rows: impl Iterator<Item = &'a [u8]>, channels: [usize; 3]) -> Picture {
    let rgb = rows.flat_map(|row| row.chunks(4)).flat_map(|pixel| channels.map(|channel| pixel[channel])).collect();
    Picture { width: size[0], height: size[1], rgb }
}

/// One cell of a scene's picture, by its column and its row from the top.
pub fn cell(picture: &Picture, column: u32, row: u32) -> Picture {
    let rows = picture.rgb.chunks(3 * picture.width as usize).skip((row * CELL) as usize).take(CELL as usize);
    let rgb = rows.flat_map(|row| row.chunks(3 * CELL as usize).nth(column as usize).unwrap()).copied().collect();
    Picture { width: CELL, height: CELL, rgb }
}

pub fn save(picture: &Picture, path: &Path) {
    let mut encoder = png::Encoder::new(File::create(path).unwrap(), picture.width, picture.height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fastest);
    encoder.write_header().unwrap().write_image_data(&picture.rgb).unwrap();
}

pub fn load(path: &Path) -> Picture {
    let file = File::open(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let mut reader = png::Decoder::new(BufReader::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    assert_eq!((info.color_type, info.bit_depth), (png::ColorType::Rgb, png::BitDepth::Eight), "{}", path.display());
    Picture { width: info.width, height: info.height, rgb: bytes }
}
