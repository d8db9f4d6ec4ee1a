//! Where on the screen the time goes: each costly draw's time, spread evenly over the pixels that it covers.

use super::Shared;
use crate::image::{ImageView, heat_colour};
use crate::task::Task;
use crate::widgets;
use eframe::egui::Ui;
use retake_analysis::text::{percent, plural};
use retake_format::Picture;
use retake_replay::Inspection;
use retake_replay::inspect::{Canvas, Coverage, Query, Texels};

const MAX_DRAWS: usize = 300;
/// A target whose shape differs from the screen's by more than this is taken not to show the same view.
const SHAPE_TOLERANCE: f32 = 0.03;

pub struct HeatMap {
    image: ImageView,
    caption: String,
}

pub fn show(ui: &mut Ui, shared: &mut Shared, task: &mut Option<Task<HeatMap>>) {
    let analysis = &shared.document.analysis;
    if !shared.is_measured(ui) {
        return;
    }
    let Some(screen) = shared.document.picture.clone().filter(|_| analysis.is_measured()) else {
        return widgets::remark(ui, "A heat map needs measured times, and a frame that was presented.");
    };
    let task = task.get_or_insert_with(|| {
        let costliest = analysis.costliest.iter().take(MAX_DRAWS).map(|event| &analysis.replay.events[*event]);
        let mut draws: Vec<(usize, u64)> = costliest.filter_map(|draw| draw.index.zip(draw.gpu_ns)).collect();
        draws.sort_unstable();
        let frame_ns = analysis.replay.totals.events_ns;
        shared.start(move |host, path, watch| {
            let (numbers, times): (Vec<_>, Vec<_>) = draws.into_iter().unzip();
            let Inspection::Coverage(covered) = host.inspect(path, Query::Covered(numbers), watch)? else {
                return Err("the replayer gave no coverage".into());
            };
            let known = covered.iter().zip(times).filter_map(|(coverage, ns)| Some((coverage.as_ref()?, ns)));
            Ok(paint(&screen, &known.collect::<Vec<_>>(), frame_ns))
        })
    });
    if let Some(map) = task.show(ui) {
        ui.label(&map.caption);
        shared.show_image(ui, &mut map.image, "-heat", Some((Canvas::Presented, usize::MAX)));
    }
}

/// Nanoseconds for each pixel of the screen, and how many draws are in them.
fn spread(width: u32, height: u32, draws: &[(&Coverage, u64)]) -> (Vec<f32>, u64) {
    let mut targets = std::collections::BTreeMap::<(u32, u32), Vec<f32>>::new();
    let same_shape = |target: &Coverage| {
        (target.width as f32 / target.height as f32 * height as f32 / width as f32 - 1.0).abs() < SHAPE_TOLERANCE
    };
    let placed: Vec<_> =
        draws.iter().filter(|(coverage, _)| same_shape(coverage) && !coverage.runs.is_empty()).collect();
    for (coverage, ns) in &placed {
        let blank = || vec![0.0; coverage.width as usize * coverage.height as usize];
        let (target, each) = (
            targets.entry((coverage.width, coverage.height)).or_insert_with(blank),
            *ns as f32 / coverage.pixels() as f32,
        );
        for run in &coverage.runs {
            target
                .get_mut(run.start as usize..run.end as usize)
                .unwrap_or_default()
                .iter_mut()
                .for_each(|heat| *heat += each);
        }
    }
    let (width, height) = (width as usize, height as usize);
    let mut heat = vec![0.0; width * height];
    for ((wide, high), target) in targets {
        let (wide, high, weight) = (wide as usize, high as usize, target.len() as f32 / heat.len() as f32);
        for (pixel, heat) in heat.iter_mut().enumerate() {
            *heat += weight * target[pixel / width * high / height * wide + pixel % width * wide / width];
        }
    }
    (heat, placed.len() as u64)
}

fn paint(screen: &Picture, draws: &[(&Coverage, u64)], frame_ns: u64) -> HeatMap {
    let (heat, placed) = spread(screen.width, screen.height, draws);
    // A few pixels under a vertex-heavy draw would otherwise take the whole scale.
    let mut sorted = heat.clone();
    sorted.sort_unstable_by(f32::total_cmp);
    let hot = sorted.get(sorted.len() * 99 / 100).or(sorted.last()).copied().unwrap_or(0.0).max(f32::MIN_POSITIVE);
    let mut texels = Texels::from(screen);
    for (texel, ns) in texels.rgba.iter_mut().zip(&heat) {
        let [red, green, blue] = heat_colour(ns / hot, [texel[0], texel[1], texel[2]]);
        *texel = [red, green, blue, *ns];
    }
    let mut image = ImageView::new(texels);
    image.describe = |[.., ns]| format!("{ns:.1} ns");
    let share = percent(heat.iter().map(|ns| f64::from(*ns)).sum(), frame_ns as f64);
    let caption = format!(
        "An estimate: each draw's time is spread evenly over the pixels that it covers. Dark is 0; pale yellow is \
         {hot:.0} ns a pixel or more. It shows {}, {share:.0}% of the time; the rest is cheap, covers nothing, or went \
         to targets of another shape.",
        plural(placed, "draw")
    );
    HeatMap { image, caption }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_is_kept_across_target_sizes_and_other_shapes_are_left_out() {
        let first_pixels =
            |width, height, pixels| Coverage { width, height, runs: std::iter::once(0..pixels).collect() };
        let (full, half, shadow) = (first_pixels(4, 2, 2), first_pixels(2, 1, 1), first_pixels(4, 4, 9));
        let (heat, placed) = spread(4, 2, &[(&full, 10), (&half, 8), (&shadow, 99)]);
        assert_eq!((heat, placed), (vec![7.0, 7.0, 0.0, 0.0, 2.0, 2.0, 0.0, 0.0], 2));
    }
}
