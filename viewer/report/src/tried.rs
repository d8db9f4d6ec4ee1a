//! What `retake try` prints, in words that the viewer shares. Scripts read the JSON: fields may be added, but never renamed.

use crate::terminal::Page;
use retake_analysis::text::{percent, plural, time};
use retake_format::Driver;
use retake_replay::PictureCheck;
use retake_replay::edits::{Difference, Tried};
use serde::Serialize;

#[derive(Serialize)]
pub struct Document<'a> {
    replayed_on: &'a Driver,
    readings: usize,
    frame: Difference,
    /// The sum of `draws`.
    together: Option<Difference>,
    draws: Vec<Draw>,
    picture: Picture<'a>,
    notes: &'a [String],
}

#[derive(Serialize)]
struct Draw {
    index: usize,
    #[serde(flatten)]
    times: Difference,
}

#[derive(Serialize)]
struct Picture<'a> {
    changed_pixels: usize,
    pixels: usize,
    /// In one channel, of 255.
    largest_change: u8,
    /// Of the frame with no changes, against the capture's.
    #[serde(flatten)]
    check: &'a PictureCheck,
}

/// Such as "4.00 ms to 1.00 ms, 75% less (noise: 80.0 µs)".
pub fn change(times: &Difference) -> String {
    let Difference { before_ns, after_ns, noise_ns } = *times;
    let share = percent(before_ns.abs_diff(after_ns) as f64, before_ns.max(1) as f64);
    let verdict = match after_ns < before_ns {
        _ if times.is_noise() => "within noise".to_owned(),
        true => format!("{share:.0}% less"),
        false => format!("{share:.0}% more"),
    };
    format!("{} to {}, {verdict} (noise: {})", time(before_ns), time(after_ns), time(noise_ns))
}

impl<'a> Document<'a> {
    pub fn new(tried: &'a Tried, check: &'a PictureCheck) -> Self {
        let (changed, largest_change) = tried.changed_pixels();
        let pixels = changed.width as usize * changed.height as usize;
        Self {
            replayed_on: &tried.driver,
            readings: tried.rounds,
            frame: tried.frame,
            together: tried.together,
            draws: tried.draws.iter().map(|&(index, times)| Draw { index, times }).collect(),
            picture: Picture { changed_pixels: changed.pixels(), pixels, largest_change, check },
            notes: &tried.notes,
        }
    }

    /// What became of the frame, of the changed draws and of the picture, each under its name.
    pub fn summary(&self) -> Vec<(String, String)> {
        let draws = match &self.draws[..] {
            [one] => Some((format!("Draw {}", one.index), change(&one.times))),
            all => self.together.map(|together| (plural(all.len() as u64, "draw"), change(&together))),
        };
        let Picture { changed_pixels, pixels, largest_change, .. } = self.picture;
        let picture = match (changed_pixels, percent(changed_pixels as f64, pixels as f64)) {
            (0, _) => "the same".to_owned(),
            (changed, share) => {
                format!("{} changed ({share:.1}%), by up to {largest_change} of 255", plural(changed as u64, "pixel"))
            }
        };
        draws.into_iter().chain([("Frame".into(), change(&self.frame)), ("Picture".into(), picture)]).collect()
    }

    pub fn text(&self, rows: usize) -> String {
        let mut page = Page::default();
        self.picture.check.warning().iter().for_each(|warning| page.paragraph("", warning));
        self.summary().iter().for_each(|(name, text)| page.line(format!("{:<11} {text}", format!("{name}:"))));
        if self.draws.len() > 1 {
            let mut draws: Vec<&Draw> = self.draws.iter().collect();
            draws.sort_by_key(|draw| std::cmp::Reverse(draw.times.before_ns.abs_diff(draw.times.after_ns)));
            page.line("");
            draws
                .iter()
                .take(rows)
                .for_each(|draw| page.line(format!("  draw {:<6} {}", draw.index, change(&draw.times))));
        }
        page.line("");
        page.paragraph(
            "",
            &format!("Timed {} times each way, in turns, on {}.", self.readings, self.replayed_on.device),
        );
        self.notes.iter().for_each(|note| page.paragraph("Note: ", note));
        page.0
    }
}
