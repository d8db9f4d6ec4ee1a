//! One page that needs no network and holds no meshes, textures or shader source.
//!
//! Every figure and label goes in as JSON, and the page's script only ever sets text.

use crate::{json, lanes, palette};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use retake_analysis::{Profile, Report, Unit};
use retake_format::Picture;
use std::collections::BTreeMap;
use std::io::{self, Write};

const FRAME_WIDTH: u32 = 960;
const THUMBNAIL_WIDTH: u32 = 400;

#[derive(Default)]
pub struct Pictures {
    /// What was presented.
    pub frame: Option<Picture>,
    /// The target just after each of some draws.
    pub draws: BTreeMap<usize, Picture>,
}

pub fn write(profile: &Profile, report: &Report, pictures: &Pictures, mut out: impl Write) -> io::Result<()> {
    let live =
        profile.timeline.as_ref().and_then(|timeline| Some(lanes::live(timeline, timeline.frames.first()?.start_ns)));
    let thumbnails = pictures.draws.iter().map(|(draw, picture)| Ok((*draw, data_url(picture, THUMBNAIL_WIDTH)?)));
    let data = serde_json::json!({
        "report": json::document(profile, report),
        "api": profile.capture.api.to_string(),
        "picture_warning": report.replay.as_ref().and_then(|replay| replay.picture.warning()),
        "live": live,
        "replayed": report.replay.as_ref().map(lanes::replayed),
        "system": profile.system.iter().map(|load| load.describe()).collect::<Vec<_>>(),
        "colours": BTreeMap::from(Unit::ALL.map(|unit| (unit.name(), palette::unit(Some(unit))))),
        "busy": palette::BUSY,
        "idle": palette::IDLE,
        "picture": pictures.frame.as_ref().map(|picture| data_url(picture, FRAME_WIDTH)).transpose()?,
        "thumbnails": thumbnails.collect::<io::Result<BTreeMap<_, _>>>()?,
    });
    // With no "<" in it, nothing in the data can end its element.
    let data = data.to_string().replace('<', "\\u003c");
    let (style, script) = (include_str!("html/page.css"), include_str!("html/page.js"));
    write!(out, include_str!("html/page.html"), style = style, data = data, script = script)
}

fn data_url(picture: &Picture, longest_side: u32) -> io::Result<String> {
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
