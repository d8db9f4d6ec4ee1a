//! Speed of light: how long each unit would need for an event's work at its peak, over how long the event took.

use retake_replay::peaks::{Peaks, Workload};
use retake_replay::{Shader, ShaderCost, Work};
use serde::Serialize;
use std::collections::BTreeMap;

/// The least that a vertex is taken to read.
const VERTEX_BYTES: u64 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Vertex,
    Raster,
    Fragment,
    Texture,
    Blend,
    Memory,
    Compute,
    /// No unit: the fixed cost of a draw. It can limit, but has no speed of light.
    Overhead,
}

impl Unit {
    pub const ALL: [Self; 8] = [
        Self::Vertex,
        Self::Raster,
        Self::Fragment,
        Self::Texture,
        Self::Blend,
        Self::Memory,
        Self::Compute,
        Self::Overhead,
    ];

    pub fn name(self) -> &'static str {
        ["vertex", "raster", "fragment", "texture", "blend", "memory", "compute", "overhead"][self as usize]
    }
}

/// Where a figure comes from, if it was not simply measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Estimate,
    Experiment,
}

impl Source {
    pub fn name(self) -> &'static str {
        match self {
            Self::Estimate => "estimate",
            Self::Experiment => "experiment",
        }
    }
}

/// Percent of peak, for the units of which something is known. Over 100, the count or the peak is wrong.
pub type Sol = BTreeMap<Unit, f64>;

pub(crate) fn cost(shader: Option<Shader>) -> Option<ShaderCost> {
    shader?.cost
}

/// Some drivers count fragments before the depth test; no more than a quad is shaded for each sample that passes.
pub(crate) fn shaded_fragments(work: &Work) -> Option<u64> {
    match (work.fragments, work.samples_passed) {
        (Some(fragments), Some(samples)) => Some(fragments.min(samples.saturating_mul(4))),
        (fragments, samples) => fragments.or(samples),
    }
}

/// A lower bound: it leaves out textures, whose traffic depends on caches.
pub(crate) fn bytes(work: &Work) -> Option<u64> {
    let per_sample = u64::from(work.target_bytes_per_sample) * (1 + u64::from(work.blending));
    let vertices = work.vertices.unwrap_or(0).saturating_mul(VERTEX_BYTES);
    work.bytes.or(work.samples_passed.map(|samples| samples.saturating_mul(per_sample).saturating_add(vertices)))
}

pub(crate) fn estimate(work: &Work, peaks: &Peaks, gpu_ns: u64) -> Sol {
    let (vertex, fragment, compute) = (cost(work.vertex_shader), cost(work.fragment_shader), cost(work.compute_shader));
    let (fragments, one) = (shaded_fragments(work), Some(1.0));
    // Triangles that are culled never reach the rasteriser, and cannot outnumber the pixels that were drawn.
    let triangles = work.primitives.map(|primitives| primitives.min(fragments.unwrap_or(primitives)));
    let demands = [
        (Unit::Vertex, Workload::Vertices, work.vertices, one),
        (Unit::Vertex, Workload::VertexArithmetic, work.vertices, vertex.map(|cost| cost.arithmetic)),
        (Unit::Raster, Workload::Triangles, triangles, one),
        (Unit::Raster, Workload::Pixels, fragments, one),
        (Unit::Fragment, Workload::FragmentArithmetic, fragments, fragment.map(|cost| cost.arithmetic)),
        (Unit::Texture, Workload::Fetches, fragments, fragment.map(|cost| cost.fetches)),
        (Unit::Texture, Workload::Fetches, work.invocations, compute.map(|cost| cost.fetches)),
        (Unit::Blend, Workload::BlendedPixels, work.samples_passed, Some(f64::from(work.blending))),
        (Unit::Memory, Workload::Bytes, bytes(work), one),
        (Unit::Compute, Workload::ComputeArithmetic, work.invocations, compute.map(|cost| cost.arithmetic)),
    ];
    let mut sol = Sol::new();
    for (unit, workload, items, each) in demands.into_iter().filter(|_| gpu_ns > 0) {
        if let (Some(items), Some(each), Some(peak)) = (items, each, peaks.get(&workload).filter(|peak| **peak > 0.0)) {
            let percent = crate::text::percent(items as f64 * each / peak * 1e9, gpu_ns as f64);
            let highest = sol.entry(unit).or_default();
            *highest = highest.max(percent);
        }
    }
    sol
}

/// Whether the shader that feeds `unit` has a loop of unknown length, which makes its estimate a lower bound.
pub(crate) fn is_lower_bound(work: &Work, unit: Unit) -> bool {
    let shader = match unit {
        Unit::Vertex => work.vertex_shader,
        Unit::Fragment | Unit::Texture => work.fragment_shader,
        Unit::Compute => work.compute_shader,
        _ => None,
    };
    cost(shader).is_some_and(|cost| cost.unknown_loops)
}

pub(crate) fn top(figures: &BTreeMap<Unit, f64>) -> Option<(Unit, f64)> {
    figures.iter().max_by(|a, b| a.1.total_cmp(b.1)).map(|(unit, figure)| (*unit, *figure))
}
