//! What `retake pixel` prints. Scripts read the JSON: fields may be added, but never renamed.

use crate::terminal::Page;
use retake_analysis::Replay;
use retake_analysis::text::label;
use retake_replay::PictureCheck;
use retake_replay::inspect::variables::shortest;
use retake_replay::inspect::{Fate, History, Sample, Touch, Usage};
use serde::Serialize;

#[derive(Serialize)]
pub struct Document<'a> {
    x: u32,
    y: u32,
    image: Option<&'a str>,
    picture: &'a PictureCheck,
    history: Vec<Entry<'a>>,
    gaps: &'a [String],
}

#[derive(Serialize)]
struct Entry<'a> {
    draw: Option<usize>,
    event: usize,
    call: &'a str,
    place: &'a str,
    outcome: Fate,
    before: Option<[f64; 4]>,
    after: Option<[f64; 4]>,
    depth_before: Option<f64>,
    depth_after: Option<f64>,
    stencil_before: Option<u32>,
    stencil_after: Option<u32>,
    #[serde(skip)]
    touch: &'a Touch,
}

/// Its colour, with its depth and stencil if it has them.
pub fn sample(sample: &Sample) -> String {
    let colour = sample.value.map_or("unknown".to_owned(), |value| value.map(|it| format!("{it:.3}")).join(" "));
    let depth = sample.depth.map(|depth| format!(" z {depth:.5}")).unwrap_or_default();
    format!("{colour}{depth}{}", sample.stencil.map(|stencil| format!(" s {stencil}")).unwrap_or_default())
}

impl<'a> Document<'a> {
    pub fn new([x, y]: [u32; 2], history: &'a History, replay: &'a Replay, usage: &'a Usage) -> Self {
        let entry = |touch: &'a Touch| {
            let (event, Touch { before, after, .. }) = (&replay.events[touch.event], touch);
            Entry {
                draw: event.index,
                event: touch.event,
                call: &event.call,
                place: replay.place(event),
                outcome: touch.fate,
                before: before.value.map(|value| value.map(shortest)),
                after: after.value.map(|value| value.map(shortest)),
                depth_before: before.depth.map(shortest),
                depth_after: after.depth.map(shortest),
                stencil_before: before.stencil,
                stencil_after: after.stencil,
                touch,
            }
        };
        let image = usage.resources.get(&history.slice.resource).map(|it| it.title());
        let entries = history.touches.iter().map(entry).collect();
        Self { x, y, image, picture: &replay.picture, history: entries, gaps: &history.gaps }
    }

    pub fn text(&self) -> String {
        let mut page = Page::default();
        page.line(format!("Pixel ({}, {}) of {}", self.x, self.y, self.image.unwrap_or("the image")));
        self.picture.warning().iter().for_each(|warning| page.paragraph("", warning));
        page.line("");
        let mut row = |[draw, call, place, outcome, value]: [&str; 5]| {
            page.line(format!("{draw:>5} {:<19} {:<18} {outcome:<14} {value}", label(call, 19), label(place, 18)));
        };
        row(["Draw", "Call", "In", "Outcome", "Red, green, blue, alpha; z, stencil"]);
        let mut shown: Option<&Sample> = None;
        for Entry { draw, call, place, outcome, touch, .. } in &self.history {
            if shown.replace(&touch.after).is_none_or(|shown| shown.differs(&touch.before))
                && touch.before.value.is_some()
            {
                row(["", "", "", "before", &sample(&touch.before)]);
            }
            row([
                &draw.map(|draw| draw.to_string()).unwrap_or_default(),
                call,
                place,
                outcome.name(),
                &sample(&touch.after),
            ]);
        }
        if self.history.is_empty() {
            page.line("Nothing in the capture reached it.");
        }
        self.gaps.iter().for_each(|gap| page.paragraph("Note: ", gap));
        page.0
    }
}
