//! One page that needs no network and holds no meshes, textures, shader source or paths of the user's.
//!
//! Every figure and label goes in as JSON, and the page's script only ever sets text.

mod data;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use retake_analysis::{Profile, Report};
use retake_format::Picture;
use std::collections::BTreeMap;
use std::io::{self, Write};

const FRAME_WIDTH: u32 = 960;
const THUMBNAIL_WIDTH: u32 = 400;
const SCRIPT: [&str; 4] = [
    include_str!("html/parts.js"),
    include_str!("html/timeline.js"),
    include_str!("html/table.js"),
    include_str!("html/page.js"),
];

#[derive(Default)]
pub struct Pictures {
    /// What was presented.
    pub frame: Option<Picture>,
    /// The target just after each of some draws.
    pub draws: BTreeMap<usize, Picture>,
}

/// By draw: how its picture is ranged, or why it has none.
pub type Captions = BTreeMap<usize, String>;

pub fn write(profile: &Profile, report: &Report, pictures: &Pictures, out: impl Write) -> io::Result<()> {
    write_with_captions(profile, report, pictures, &Captions::new(), out)
}

pub fn write_with_captions(
    profile: &Profile,
    report: &Report,
    pictures: &Pictures,
    captions: &Captions,
    mut out: impl Write,
) -> io::Result<()> {
    let thumbnail = |draw: &usize| {
        let picture = pictures.draws.get(draw).map(|picture| data_url(picture, THUMBNAIL_WIDTH)).transpose()?;
        Ok((draw.to_string(), serde_json::json!({"picture": picture, "caption": captions.get(draw)})))
    };
    let thumbnails: serde_json::Map<_, _> =
        pictures.draws.keys().chain(captions.keys()).map(thumbnail).collect::<io::Result<_>>()?;
    let mut data = data::of(profile, report, thumbnails.len());
    data["picture"] = pictures.frame.as_ref().map(|picture| data_url(picture, FRAME_WIDTH)).transpose()?.into();
    data["thumbnails"] = thumbnails.into();
    // With no "<" in it, nothing in the data can end its element.
    let (data, script) = (data.to_string().replace('<', "\\u003c"), SCRIPT.concat());
    let body = format!(
        "<noscript>This report is drawn by a script in this file. Allow scripts to see it.</noscript>\n<main></main>\n\
         <div id=\"tip\" hidden></div>\n<script id=\"data\" type=\"application/json\">{data}</script>\n<script>{script}</script>"
    );
    write!(
        out,
        include_str!("html/page.html"),
        title = "Retake profile",
        style = include_str!("html/page.css"),
        body = body
    )
}

pub(crate) fn data_url(picture: &Picture, longest_side: u32) -> io::Result<String> {
    let small = shrunk(picture, picture.width.max(picture.height).div_ceil(longest_side).max(1));
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, small.width, small.height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&small.rgb)?;
    Ok(format!("data:image/png;base64,{}", STANDARD.encode(png)))
}

/// Each pixel is the mean of a square of `factor` on a side.
fn shrunk(picture: &Picture, factor: u32) -> Picture {
    let mut small = Picture::black(picture.width.div_ceil(factor), picture.height.div_ceil(factor));
    let mut sums = vec![(0_u32, 0_u32); small.rgb.len()];
    let (width, small_width, factor) = (picture.width as usize, small.width as usize, factor as usize);
    for (at, value) in picture.rgb.iter().enumerate() {
        let (x, y) = (at / 3 % width / factor, at / 3 / width / factor);
        let (sum, count) = &mut sums[(y * small_width + x) * 3 + at % 3];
        (*sum, *count) = (*sum + u32::from(*value), *count + 1);
    }
    small.rgb = sums.into_iter().map(|(sum, count)| (sum / count.max(1)) as u8).collect();
    small
}
