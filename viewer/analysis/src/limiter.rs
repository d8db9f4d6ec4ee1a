//! Names what limits one draw. Experiments decide where they ran, and estimates elsewhere.

use crate::sol::{self, Sol, Source, Unit};
use crate::text::percent;
use retake_format::EventKind;
use retake_replay::experiments::Experiment;
use retake_replay::{Shader, Timing, Work};
use serde::Serialize;
use std::collections::BTreeMap;

/// A smaller change is noise, however steady the repeats were.
const LEAST_CHANGE: f64 = 0.08;
/// An estimate names a limiter only from this speed of light on.
pub(crate) const NEAR_PEAK: f64 = 60.0;
const FAR_FROM_PEAK: f64 = 30.0;
/// Timing a trial has a fixed cost of its own, which looks like a short draw's. So overhead must be most of the time.
const MOSTLY_OVERHEAD: f64 = 75.0;
/// A draw with no more vertices, and no more pixels or invocations, is tiny.
const TINY_VERTICES: u64 = 96;
const TINY_PIXELS: u64 = 1024;
/// So few take less time than starting the draw does, unless their shader is more than plain.
const FEW_VERTICES: u64 = 300;
const LARGE_TRIANGLE_PIXELS: u64 = 1024;
const TRIVIAL_OPERATIONS: f64 = 16.0;
const PLAIN_OPERATIONS: f64 = 2000.0;
const STALLED: &str = "It is far from the peak for arithmetic, so it waits: look at its barriers, shared memory and buffer \
                       accesses, or dispatch fewer invocations.";

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Limiter {
    pub unit: Unit,
    pub source: Source,
    /// What taking that unit's work away would save. Only an experiment tells.
    pub saving_ns: Option<u64>,
    pub advice: &'static str,
}

/// One experiment's outcome.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Trial {
    pub experiment: Experiment,
    pub text: &'static str,
    pub gpu_ns: u64,
    /// Of the unchanged draw's time; 0 if the difference is within noise. A dispatch's experiments all leave out its
    /// writes, and the others' savings come on top of that one's.
    pub saved_percent: f64,
}

/// An event's measurements.
pub(crate) struct Evidence<'a> {
    pub kind: EventKind,
    pub gpu_ns: u64,
    pub floor_ns: u64,
    pub work: &'a Work,
    pub trials: &'a [Trial],
    pub estimates: &'a Sol,
    /// Whether any experiment that applies has failed.
    pub has_failures: bool,
    /// Whether the estimates come from its demands, rather than from rough counts.
    pub is_counted: bool,
}

pub(crate) fn describe(experiment: Experiment) -> &'static str {
    match experiment {
        Experiment::Unchanged => "unchanged",
        Experiment::NoPixels => "with a 1×1 scissor",
        Experiment::ConstantFragment => "with a constant fragment shader",
        Experiment::TinyTextures => "with tiny textures",
        Experiment::NoFetches => "with no texture fetches",
        Experiment::NoBlending => "with blending off",
        Experiment::NoWrites => "with no memory writes",
        Experiment::NoReads => "with no memory writes or reads",
        Experiment::NoBarriers => "with no memory writes or barriers",
        Experiment::FewerGroups => "with no memory writes and half of the groups",
    }
}

pub(crate) fn trials(results: &BTreeMap<Experiment, Timing>) -> Vec<Trial> {
    let Some(base) = results.get(&Experiment::Unchanged) else { return Vec::new() };
    let trial = |(&experiment, timing): (&Experiment, &Timing)| {
        let unwritten = results.get(&Experiment::NoWrites).filter(|_| experiment != Experiment::Unchanged);
        let before = unwritten.filter(|_| experiment != Experiment::NoWrites).unwrap_or(base);
        let saved_ns = before.gpu_ns.min(base.gpu_ns).saturating_sub(timing.gpu_ns) as f64;
        // Both are lower quartiles, and noise only adds time: so only the first one's can feign a saving.
        let noise_ns = (before.spread_ns as f64 / 2.0).clamp(0.0, 0.4 * base.gpu_ns as f64);
        let real = saved_ns > noise_ns.max(LEAST_CHANGE * base.gpu_ns as f64);
        let saved_percent = if real { percent(saved_ns, base.gpu_ns as f64) } else { 0.0 };
        let text = match (experiment, unwritten) {
            (Experiment::NoFetches, Some(_)) => "with no memory writes or texture fetches",
            _ => describe(experiment),
        };
        Trial { experiment, text, gpu_ns: timing.gpu_ns, saved_percent }
    };
    results.iter().map(trial).collect()
}

impl Evidence<'_> {
    pub fn saved(&self, experiment: Experiment) -> Option<f64> {
        self.trials.iter().find(|trial| trial.experiment == experiment).map(|trial| trial.saved_percent)
    }

    fn estimate(&self, unit: Unit) -> f64 {
        self.estimates.get(&unit).copied().unwrap_or(0.0)
    }

    /// Each unit's percent of the draw's time. Empty without the experiments that tell them apart.
    pub fn shares(&self) -> BTreeMap<Unit, f64> {
        if self.kind == EventKind::Dispatch {
            return self.shares_of_dispatch();
        }
        let Some(pixels) = self.saved(Experiment::NoPixels) else { return BTreeMap::new() };
        let (geometry, shader) = (self.geometry_unit(), self.saved(Experiment::ConstantFragment));
        // A constant shader also lets the compiler drop vertex work that fed it, which is no cost of the pixels.
        let pixels = if geometry == Unit::Overhead { pixels.max(shader.unwrap_or(0.0)) } else { pixels };
        let mut shares = BTreeMap::from([(geometry, 100.0 - pixels)]);
        let Some(shader) = shader.map(|saved| saved.min(pixels)) else {
            return if pixels < 50.0 { shares } else { BTreeMap::new() };
        };
        let (fetching, computing) = (self.estimate(Unit::Texture), self.estimate(Unit::Fragment));
        let fetches = self.saved(Experiment::NoFetches).unwrap_or(shader * fetching / (fetching + computing).max(0.1));
        let texture = fetches.max(self.saved(Experiment::TinyTextures).unwrap_or(0.0)).min(pixels);
        let blend = self.saved(Experiment::NoBlending).unwrap_or(0.0).min(pixels);
        // In place of a trivial shader, a constant one only saves converting the colour, which is part of writing it.
        let is_trivial = is_short(self.work.fragment_shader, TRIVIAL_OPERATIONS) && texture == 0.0;
        let fragment = if is_trivial { 0.0 } else { (shader - texture).max(0.0) };
        shares.extend([(Unit::Texture, texture), (Unit::Fragment, fragment), (Unit::Blend, blend)]);
        *shares.entry(self.output_unit()).or_default() += (pixels - texture - fragment - blend).max(0.0);
        shares
    }

    /// What no experiment takes away is arithmetic, shared memory and starting the invocations.
    fn shares_of_dispatch(&self) -> BTreeMap<Unit, f64> {
        let Some(writes) = self.saved(Experiment::NoWrites) else { return BTreeMap::new() };
        let memory = writes + self.saved(Experiment::NoReads).unwrap_or(0.0);
        let texture = self.saved(Experiment::NoFetches).unwrap_or(0.0);
        if self.has_failures && memory.max(texture) < 50.0 {
            return BTreeMap::new();
        }
        [(Unit::Memory, memory), (Unit::Texture, texture), (Unit::Compute, (100.0 - memory - texture).max(0.0))].into()
    }

    /// Whose time is left under a 1×1 scissor.
    fn geometry_unit(&self) -> Unit {
        let has_few = self.work.vertices.is_some_and(|vertices| vertices <= FEW_VERTICES);
        if has_few && is_short(self.work.vertex_shader, PLAIN_OPERATIONS) {
            Unit::Overhead
        } else if self.estimate(Unit::Raster) >= NEAR_PEAK && self.estimate(Unit::Vertex) < FAR_FROM_PEAK {
            Unit::Raster
        } else {
            Unit::Vertex
        }
    }

    /// Whose is the pixel work that no experiment removes: setting up small triangles, or writing large ones.
    fn output_unit(&self) -> Unit {
        let triangles = self.work.primitives.or(self.work.vertices.map(|vertices| vertices / 3));
        let sizes = self.work.samples_passed.zip(triangles);
        let are_large = sizes.is_some_and(|(samples, triangles)| samples / triangles.max(1) >= LARGE_TRIANGLE_PIXELS);
        if self.work.blending && are_large { Unit::Blend } else { Unit::Raster }
    }

    pub fn limiter(&self, shares: &BTreeMap<Unit, f64>) -> Option<Limiter> {
        let highest = sol::top(self.estimates);
        let mut shares = shares.clone();
        if shares.len() > 1 {
            shares.retain(|&unit, &mut share| unit != Unit::Overhead || share >= MOSTLY_OVERHEAD);
        }
        let (unit, share) = if !self.kind.is_draw() {
            (highest.filter(|(_, sol)| *sol >= NEAR_PEAK)?.0, None)
        } else if self.is_overhead() {
            (Unit::Overhead, None)
        } else if let Some((unit, share)) = sol::top(&shares) {
            (unit, Some(share))
        } else if self.kind == EventKind::Dispatch {
            let fetching = self.estimate(Unit::Texture) > self.estimate(Unit::Compute).max(FAR_FROM_PEAK);
            let rough = if fetching { Unit::Memory } else { Unit::Compute };
            (highest.filter(|_| self.is_counted).map_or(rough, |(unit, _)| unit), None)
        } else {
            (highest.filter(|(_, sol)| *sol >= NEAR_PEAK)?.0, None)
        };
        let is_stalled = unit == Unit::Compute && highest.is_some_and(|(_, sol)| sol < FAR_FROM_PEAK);
        Some(Limiter {
            unit,
            source: if share.is_some() { Source::Experiment } else { Source::Estimate },
            saving_ns: share.map(|share| (self.gpu_ns as f64 * share / 100.0) as u64),
            advice: if is_stalled && !self.is_counted && !sol::is_lower_bound(self.work, unit) {
                STALLED
            } else {
                advice(unit)
            },
        })
    }

    /// Too short to tell from an empty draw; or so little work that no unit can account for the time.
    fn is_overhead(&self) -> bool {
        let work = self.work;
        let items = work.invocations.or(work.samples_passed).or(work.fragments);
        let tiny = items.is_some_and(|items| items <= TINY_PIXELS) && work.vertices.unwrap_or(0) <= TINY_VERTICES;
        let shader_cost =
            |shader| sol::cost(shader).is_none_or(|cost| !cost.unknown_loops && cost.arithmetic < PLAIN_OPERATIONS);
        let plain = [work.vertex_shader, work.fragment_shader, work.compute_shader].into_iter().all(shader_cost);
        let counted = work.vertices.or(work.invocations).is_some();
        self.gpu_ns <= self.floor_ns / 2 || (tiny && plain && counted)
    }
}

/// Whether the shader is known to take no more operations than this.
fn is_short(shader: Option<Shader>, operations: f64) -> bool {
    sol::cost(shader).is_some_and(|cost| !cost.unknown_loops && cost.arithmetic <= operations)
}

fn advice(unit: Unit) -> &'static str {
    match unit {
        Unit::Vertex => "Draw fewer vertices (levels of detail, culling, indices), or simplify the vertex shader.",
        Unit::Raster => "Use fewer, larger triangles, or cover fewer pixels: less overdraw, or a smaller target.",
        Unit::Fragment => "Simplify the fragment shader, or shade fewer pixels: lower resolution, or depth first.",
        Unit::Texture => "Take fewer samples, or keep them close together: mipmaps, smaller or compressed textures.",
        Unit::Blend => "Blend fewer layers: trim transparent borders, or turn blending off where it is opaque.",
        Unit::Memory => "Move fewer bytes: narrower formats, fewer copies, accesses in order.",
        Unit::Compute => "Simplify the compute shader, or dispatch fewer invocations.",
        Unit::Overhead => "Its time is mostly the fixed cost of a draw. Batch or instance it with its neighbours.",
    }
}
