//! What can be laid over an image.

use retake_replay::inspect::{Coverage, Primitives, Texels};

const HIGHLIGHT: [f32; 3] = [1.0, 0.2, 0.75];
const WIRE: [f32; 3] = [1.0, 0.9, 0.1];
/// From cold to hot.
const RAMP: [[f32; 3]; 5] = [[0.0, 0.0, 0.15], [0.35, 0.1, 0.55], [0.8, 0.2, 0.35], [1.0, 0.6, 0.1], [1.0, 1.0, 0.75]];
const HOTTEST_OVERDRAW: f32 = 8.0;

pub struct Overlay {
    pub(super) size: [u32; 2],
    kind: Kind,
    /// One for each pixel.
    values: Vec<u16>,
}

#[derive(PartialEq)]
enum Kind {
    Picked,
    Wireframe,
    Counts,
}

/// The colour of a heat from 0 to 1, with a little of the picture showing through.
pub fn heat_colour(heat: f32, [red, green, blue]: [f32; 3]) -> [f32; 3] {
    let (along, grey) = (heat.min(0.999) * (RAMP.len() - 1) as f32, (red + green + blue) / 3.0);
    let (low, high) = (RAMP[along as usize], RAMP[along as usize + 1]);
    [0, 1, 2].map(|at| 0.75 * (low[at] + (high[at] - low[at]) * along.fract()) + 0.25 * grey)
}

impl Overlay {
    fn blank(size: [u32; 2], kind: Kind) -> Self {
        Self { size, kind, values: vec![0; size[0] as usize * size[1] as usize] }
    }

    pub fn picked(coverage: &Coverage) -> Self {
        let mut overlay = Self::blank([coverage.width, coverage.height], Kind::Picked);
        for run in &coverage.runs {
            overlay.values.get_mut(run.start as usize..run.end as usize).unwrap_or_default().fill(1);
        }
        overlay
    }

    pub fn counts(counts: &Texels) -> Self {
        let values = counts.rgba.iter().map(|texel| texel[0] as u16).collect();
        Self { size: [counts.width, counts.height], kind: Kind::Counts, values }
    }

    pub fn wireframe(primitives: &Primitives) -> Self {
        let size = primitives.screen.size;
        let mut overlay = Self::blank(size, Kind::Wireframe);
        for [from, to] in primitives.edges() {
            let main = usize::from((to[1] - from[1]).abs() > (to[0] - from[0]).abs());
            let (low, high) = (from[main].min(to[main]), from[main].max(to[main]));
            for step in low as u32..(high as u32).saturating_add(1).min(size[main]) {
                let along = if high > low {
                    ((step as f32 + 0.5).clamp(low, high) - from[main]) / (to[main] - from[main])
                } else {
                    0.0
                };
                let other = from[1 - main] + along * (to[1 - main] - from[1 - main]);
                if high >= 0.0 && (0.0..size[1 - main] as f32).contains(&other) {
                    let [x, y] = if main == 0 { [step, other as u32] } else { [other as u32, step] };
                    overlay.values[y as usize * size[0] as usize + x as usize] = 1;
                }
            }
        }
        overlay
    }

    pub(super) fn paint(&self, pixel: usize, rgb: [f32; 3]) -> [f32; 3] {
        match (&self.kind, self.values[pixel]) {
            (Kind::Counts, count) => heat_colour(f32::from(count) / HOTTEST_OVERDRAW, rgb),
            (_, 0) => rgb.map(|value| 0.55 * value),
            (Kind::Picked, _) => [0, 1, 2].map(|at| 0.65 * rgb[at] + 0.35 * HIGHLIGHT[at]),
            (Kind::Wireframe, _) => WIRE,
        }
    }

    pub(super) fn describe(&self, pixel: usize) -> Option<String> {
        (self.kind == Kind::Counts).then(|| retake_analysis::text::plural(self.values[pixel].into(), "layer"))
    }
}
