//! How much work an event is, and what tells it from others. Whatever is unknown stays `None` or 0.

use serde::{Deserialize, Serialize};

/// Counted in a pass of its own, since counting disturbs timing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    /// Vertex shader invocations. With no pipeline statistics, the call's vertices times its instances.
    pub vertices: Option<u64>,
    /// Primitives assembled, before clipping and culling.
    pub primitives: Option<u64>,
    /// Primitives that are left after clipping. Those that face away may be among them.
    pub primitives_in_view: Option<u64>,
    /// Fragment shader invocations.
    pub fragments: Option<u64>,
    /// Samples that passed the depth and stencil tests, from an exact occlusion query.
    pub samples_passed: Option<u64>,
    /// Compute shader invocations. With no pipeline statistics, the groups times their size.
    pub invocations: Option<u64>,
    /// What a clear or a transfer writes.
    pub bytes: Option<u64>,
    /// Width times height of a draw's framebuffer.
    pub target_pixels: u64,
    /// The bytes of one sample, over all colour attachments, and depth if it is tested.
    pub target_bytes_per_sample: u32,
    pub blending: bool,
    /// For fixed function, make one up: the cost of an equal shader, with a fetch for each enabled texture unit.
    pub vertex_shader: Option<Shader>,
    pub fragment_shader: Option<Shader>,
    pub compute_shader: Option<Shader>,
    /// An [`identity`] of what else tells this draw from its neighbours in another run of the program: topology,
    /// blend and depth state, the sizes and formats of its textures. No object names, addresses or uniform values.
    pub state: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rays: Option<RayWork>,
}

impl Work {
    /// Nothing of a trace is counted or taken away: only the driver knows which of its shaders run, and how often.
    pub fn is_trace(&self) -> bool {
        self.rays.as_ref().is_some_and(|rays| rays.task == RayTask::Trace)
    }
}

/// An event's part in ray tracing. A count that only the device knows is `None`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RayWork {
    pub task: RayTask,
    /// Of a trace: how often its ray generation shader starts.
    pub launches: Option<u64>,
    /// The [`identity`] of each ray generation shader in a trace's pipeline.
    pub generators: Vec<u64>,
    /// How many acceleration structures it writes or copies, and what it puts into them.
    pub structures: Option<u64>,
    pub triangles: Option<u64>,
    pub boxes: Option<u64>,
    pub instances: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RayTask {
    Trace,
    /// A draw or a dispatch whose shaders make ray queries.
    Queries,
    Build,
    /// Refits structures, and builds none afresh.
    Update,
    Copy,
}

impl RayWork {
    pub fn of(task: RayTask) -> Self {
        let (launches, generators, structures, triangles, boxes, instances) = Default::default();
        Self { task, launches, generators, structures, triangles, boxes, instances }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shader {
    /// The [`identity`] of its source or code.
    pub id: u64,
    pub cost: Option<ShaderCost>,
}

/// What one invocation does, with calls inlined, loops multiplied out and the dearer side of each branch taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ShaderCost {
    /// One for each component of each operation (so 4 for `vec4 * vec4`, 32 for `mat4 * vec4`), and
    /// [`ShaderCost::TRANSCENDENTAL`] for each component of a sine, power, root or the like.
    pub arithmetic: f64,
    /// Texture samples, and image loads and stores.
    pub fetches: f64,
    /// Some loop's count is unknown and was taken as 1, so these are lower bounds.
    pub unknown_loops: bool,
}

impl ShaderCost {
    pub const TRANSCENDENTAL: f64 = 8.0;
    pub(crate) const FETCH: Self = Self { arithmetic: 0.0, fetches: 1.0, unknown_loops: false };
    /// Nested loops may multiply to no more.
    const MOST: f64 = 1e15;

    pub fn add(&mut self, other: Self, times: f64) {
        self.arithmetic = (self.arithmetic + other.arithmetic * times).min(Self::MOST);
        self.fetches = (self.fetches + other.fetches * times).min(Self::MOST);
        self.unknown_loops |= other.unknown_loops;
    }

    /// A fetch weighs as much as 20 operations.
    pub(crate) fn weight(self) -> f64 {
        self.arithmetic + self.fetches * 20.0
    }

    /// Of two sides of a branch.
    pub fn dearer(self, other: Self) -> Self {
        if self.weight() >= other.weight() { self } else { other }
    }
}

/// A hash that is the same in every run and every version.
pub fn identity(bytes: &[u8]) -> u64 {
    // 48 bits survive programs that read JSON numbers as doubles.
    blake3::hash(bytes).as_bytes()[..6].iter().fold(0, |hash, byte| hash << 8 | u64::from(*byte))
}
