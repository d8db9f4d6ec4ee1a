//! Speed of light from an event's counted demands: which unit each belongs to, and what it is called.

use crate::sol::{Sol, Unit};
use crate::text::{label, percent};
use retake_replay::demands::{Demand, Demands, Fetches, Filter, Task};
use retake_replay::listing::{ShaderOp, Stage};
use serde::Serialize;
use std::collections::BTreeMap;

const MAX_NAME: usize = 60;

/// One kind of an event's work.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DemandReport {
    pub unit: Unit,
    /// Such as "divisions and roots in the fragment shader". It may hold a name that the game chose.
    pub text: String,
    pub amount: u64,
    pub peak_per_second: Option<f64>,
    /// Its time at that peak, over the event's time.
    pub percent: Option<f64>,
}

/// Parts of a unit that a GPU has side by side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pipeline {
    FixedFunction,
    Assembly,
    Arithmetic,
    SpecialFunctions,
    SharedMemory,
    LoadsAndStores,
    Sampling,
}

/// The experiments cannot part the stages before the rasteriser, so all of their work is one unit's.
pub(crate) fn unit(demand: &Demand) -> Unit {
    let touches_memory = |operation: &ShaderOp| operation.reads_memory() || operation.writes_memory();
    match (demand.stage, &demand.task) {
        (Some(Stage::Fragment | Stage::Compute), Task::Fetches(_)) => Unit::Texture,
        (Some(Stage::Fragment), Task::Operations(ShaderOp::ImageLoad)) => Unit::Texture,
        (Some(Stage::Fragment), _) => Unit::Fragment,
        (Some(Stage::Compute), Task::Operations(operation)) if touches_memory(operation) => Unit::Memory,
        (Some(Stage::Compute), _) => Unit::Compute,
        (Some(_), _) | (None, Task::Primitives) => Unit::Vertex,
        (None, Task::BlendedPixels) => Unit::Blend,
        (None, Task::Bytes) => Unit::Memory,
        (None, _) => Unit::Raster,
    }
}

fn pipeline(task: &Task) -> Pipeline {
    match task {
        Task::Operations(ShaderOp::Plain | ShaderOp::Fused) => Pipeline::Arithmetic,
        Task::Operations(ShaderOp::Root | ShaderOp::Exponential | ShaderOp::Trigonometric) => {
            Pipeline::SpecialFunctions
        }
        Task::Operations(
            ShaderOp::SharedLoad
            | ShaderOp::WideSharedLoad
            | ShaderOp::SharedStore
            | ShaderOp::WideSharedStore
            | ShaderOp::Barrier,
        ) => Pipeline::SharedMemory,
        Task::Operations(_) => Pipeline::LoadsAndStores,
        Task::Fetches(_) => Pipeline::Sampling,
        Task::Primitives | Task::Triangles => Pipeline::Assembly,
        Task::Invocations | Task::Pixels | Task::BlendedPixels | Task::Bytes => Pipeline::FixedFunction,
    }
}

pub(crate) fn least_ns(demand: &Demand) -> Option<f64> {
    demand.peak.filter(|peak| *peak > 0.0).map(|peak| demand.amount / peak * 1e9)
}

/// For the units that have any.
pub(crate) fn sol(demands: &Demands, gpu_ns: u64) -> Sol {
    let mut pipelines: BTreeMap<(Unit, Pipeline), f64> = BTreeMap::new();
    for (demand, ns) in demands.items.iter().filter_map(|demand| Some((demand, least_ns(demand)?))) {
        *pipelines.entry((unit(demand), pipeline(&demand.task))).or_default() += ns;
    }
    let mut units: BTreeMap<Unit, f64> = BTreeMap::new();
    for ((unit, _), ns) in pipelines {
        // The bytes are those of the same loads and stores.
        let (total, overlaps) = (units.entry(unit).or_default(), demands.overlaps || unit == Unit::Memory);
        *total = if overlaps { total.max(ns) } else { *total + ns };
    }
    units.into_iter().map(|(unit, ns)| (unit, percent(ns, gpu_ns as f64))).collect()
}

/// The longest first.
pub(crate) fn reports(demands: &Demands, gpu_ns: u64) -> Vec<DemandReport> {
    let report = |demand: &Demand| DemandReport {
        unit: unit(demand),
        text: describe(demand),
        amount: demand.amount.round() as u64,
        peak_per_second: demand.peak,
        percent: least_ns(demand).map(|ns| percent(ns, gpu_ns as f64)),
    };
    let mut reports: Vec<DemandReport> = demands.items.iter().map(report).collect();
    reports.sort_by(|a, b| b.percent.unwrap_or(0.0).total_cmp(&a.percent.unwrap_or(0.0)));
    reports
}

/// In words that can follow its amount.
pub(crate) fn describe(demand: &Demand) -> String {
    let shader = demand.stage.map_or("", Stage::name);
    match &demand.task {
        Task::Invocations => format!("invocations of the {shader} shader"),
        Task::Operations(operation) => format!("{} in the {shader} shader", operations(*operation)),
        Task::Fetches(fetches) if demand.stage < Some(Stage::Fragment) => {
            format!("fetches in the {shader} shader from {}", texture(fetches))
        }
        Task::Fetches(fetches) => format!("fetches from {}", texture(fetches)),
        Task::Primitives => "primitives to clip and cull".into(),
        Task::Triangles => "triangles to set up".into(),
        Task::Pixels => "pixels to test and write".into(),
        Task::BlendedPixels => "pixels to blend".into(),
        Task::Bytes => "bytes of memory".into(),
    }
}

fn operations(operation: ShaderOp) -> &'static str {
    match operation {
        ShaderOp::Plain | ShaderOp::Fused => "plain operations",
        ShaderOp::Root => "divisions and roots",
        ShaderOp::Exponential => "exponentials and logarithms",
        ShaderOp::Trigonometric => "sines and cosines",
        ShaderOp::IndexedUniform => "vectors from arrays of uniforms",
        ShaderOp::BufferLoad => "numbers read from buffers",
        ShaderOp::WideBufferLoad => "vectors read from buffers",
        ShaderOp::BufferStore => "numbers written to buffers",
        ShaderOp::WideBufferStore => "vectors written to buffers",
        ShaderOp::SharedLoad => "numbers read from shared memory",
        ShaderOp::SharedStore => "numbers written to shared memory",
        ShaderOp::WideSharedLoad => "vectors read from shared memory",
        ShaderOp::WideSharedStore => "vectors written to shared memory",
        ShaderOp::Atomic => "atomic operations",
        ShaderOp::Barrier => "waits at barriers",
        ShaderOp::ImageLoad => "image loads",
        ShaderOp::ImageStore => "image stores",
    }
}

fn texture(fetches: &Fetches) -> String {
    let Some(texture) = &fetches.texture else { return "a texture that Retake cannot tell".into() };
    let filter = match texture.filter {
        Filter::Nearest => "nearest",
        Filter::Bilinear => "bilinear",
        Filter::Trilinear => "trilinear",
    };
    let [width, height] = texture.size;
    let layers = if texture.layers > 1 { format!("×{}", texture.layers) } else { String::new() };
    let anisotropy =
        if texture.anisotropy > 1 { format!(", {}× anisotropic", texture.anisotropy) } else { String::new() };
    let (name, format) = (label(&texture.name, MAX_NAME), label(&texture.format, MAX_NAME));
    format!("\"{name}\" ({width}×{height}{layers} {format}, {filter}{anisotropy})")
}
