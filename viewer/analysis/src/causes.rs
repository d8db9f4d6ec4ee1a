//! Sentences that name the thing behind a limiter, and that say when the speed of light points elsewhere.

use crate::demands::{self, least_ns};
use crate::limiter::{Evidence, Limiter, NEAR_PEAK};
use crate::sol::{self, Source, Unit};
use crate::text::count;
use retake_replay::demands::{Demand, Demands, Fetches, Task};
use retake_replay::experiments::Experiment;
use retake_replay::listing::Stage;
use std::collections::BTreeMap;

/// From so many layers on, overdraw is worth naming.
const LAYERS: f64 = 1.5;
/// A pixel that spans more texels than this is far from its neighbours in the texture.
const MINIFIED_TEXELS: f32 = 2.0;
const SMALL_TRIANGLE_PIXELS: f64 = 32.0;
/// Half of the groups should save about half of the time that is left without the writes.
const LEAST_SAVING_OF_HALF: f64 = 15.0;
/// Two units whose shares differ by less are as good as tied.
const TIE: f64 = 15.0;

pub(crate) fn cause(evidence: &Evidence, limiter: Limiter, demands: &Demands) -> Option<String> {
    let own = demands.items.iter().filter(|demand| demands::unit(demand) == limiter.unit);
    let longest = own.max_by(|a, b| least_ns(a).unwrap_or(0.0).total_cmp(&least_ns(b).unwrap_or(0.0)))?;
    let amount = count(longest.amount.round() as u64);
    let first = format!("The largest part of that work is {amount} {}.", demands::describe(longest));
    let footprint = if let Task::Fetches(fetches) = &longest.task { footprint(fetches) } else { None };
    let rest = [
        footprint,
        main_loop(demands, longest),
        overdraw(evidence, demands, limiter.unit),
        triangles(evidence, longest),
        groups(evidence),
    ];
    Some(rest.into_iter().flatten().fold(first, |all, sentence| format!("{all} {sentence}")))
}

fn footprint(fetches: &Fetches) -> Option<String> {
    let (texture, [long, short]) = fetches.texture.as_ref().zip(fetches.footprint)?;
    if !texture.has_mipmaps && long > MINIFIED_TEXELS {
        Some(format!("A pixel spans {long:.0} of its texels, and it is sampled with no mipmaps."))
    } else if texture.anisotropy > 1 && long > MINIFIED_TEXELS * short.max(1.0) {
        Some(format!("It is seen at a slant, at {long:.1} by {short:.1} texels to a pixel: try less anisotropy."))
    } else {
        None
    }
}

fn main_loop(demands: &Demands, longest: &Demand) -> Option<String> {
    let found = demands.loops.iter().find(|found| Some(found.stage) == longest.stage)?;
    let (place, trips, percent) = (crate::text::label(&found.place, 40), found.trips, found.percent);
    Some(format!("The loop at {place} runs {trips:.0} times for each invocation, and is {percent:.0}% of that shader."))
}

fn overdraw(evidence: &Evidence, demands: &Demands, unit: Unit) -> Option<String> {
    let is_per_pixel = matches!(unit, Unit::Raster | Unit::Fragment | Unit::Texture | Unit::Blend);
    let samples = evidence.work.target_pixels as f64 * f64::from(demands.samples);
    let layers = Some(evidence.work.samples_passed? as f64 / samples).filter(|layers| layers.is_finite())?;
    (is_per_pixel && layers >= LAYERS).then(|| format!("It covers its target with {layers:.1} layers of overdraw."))
}

fn triangles(evidence: &Evidence, longest: &Demand) -> Option<String> {
    let pixels = evidence.work.samples_passed? as f64 / evidence.work.primitives?.max(1) as f64;
    let is_geometry = longest.task == Task::Triangles || longest.stage.is_some_and(|stage| stage < Stage::Fragment);
    (is_geometry && pixels < SMALL_TRIANGLE_PIXELS)
        .then(|| format!("A triangle shows in {pixels:.1} pixels on average."))
}

fn groups(evidence: &Evidence) -> Option<String> {
    let left = 100.0 - evidence.saved(Experiment::NoWrites)?;
    (evidence.saved(Experiment::FewerGroups)? < LEAST_SAVING_OF_HALF && left > 50.0)
        .then(|| "Half of its groups take as long, so it does not fill the GPU: use more, shorter invocations.".into())
}

/// Where the experiments name one unit and the speed of light another: which to believe.
pub(crate) fn doubt(evidence: &Evidence, limiter: Limiter, shares: &BTreeMap<Unit, f64>) -> Option<String> {
    let (top, percent) = sol::top(evidence.estimates)?;
    let is_tied = evidence.estimates.get(&limiter.unit) == Some(&percent);
    if limiter.source != Source::Experiment || limiter.unit == Unit::Overhead || is_tied {
        return None;
    }
    let share = |unit: Unit| shares.get(&unit).copied().unwrap_or(0.0);
    let verdict = if top == Unit::Memory && percent >= NEAR_PEAK && !shares.contains_key(&top) {
        "Believe both: memory is near its peak, and the experiments show whose bytes those are."
    } else if share(limiter.unit) - share(top) < TIE {
        "Believe both: the two take about as long, so less of either work will help."
    } else {
        "Believe the experiments, which time the draw itself; the count misses what the driver adds or saves."
    };
    let (top, tried) = (top.name(), limiter.unit.name());
    Some(format!("Its highest speed of light is {top} at {percent:.0}%, but the experiments name {tried}. {verdict}"))
}
