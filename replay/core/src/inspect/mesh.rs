//! A draw's vertices, as it reads them and as they reach the rasteriser.

use super::as_bytes;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Of one draw, on either side of the vertex stage.
pub const MAX_VERTICES: usize = 4 << 20;
/// In [`Vertices::order`], begins a new primitive.
pub const RESTART: u32 = u32::MAX;

/// A side that cannot be read holds the reason.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    pub input: Result<Vertices, String>,
    pub output: Result<Primitives, String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topology {
    /// Also for patches of other than three or four points.
    Points,
    Lines,
    LineStrip,
    LineLoop,
    #[default]
    Triangles,
    TriangleStrip,
    TriangleFan,
    Quads,
    QuadStrip,
    LinesWithAdjacency,
    LineStripWithAdjacency,
    TrianglesWithAdjacency,
    TriangleStripWithAdjacency,
}

impl Topology {
    pub fn of_patches(points: u32) -> Self {
        match points {
            3 => Self::Triangles,
            4 => Self::Quads,
            _ => Self::Points,
        }
    }

    pub fn corners(self) -> usize {
        match self {
            Self::Points => 1,
            Self::Lines
            | Self::LineStrip
            | Self::LineLoop
            | Self::LinesWithAdjacency
            | Self::LineStripWithAdjacency => 2,
            _ => 3,
        }
    }

    /// Adds the corners of the primitives in one unbroken run of vertices.
    fn assemble(self, run: &[u32], out: &mut Vec<u32>) {
        let mut each = |length: usize, step: usize, even: &[usize], odd: &[usize]| {
            for (number, window) in run.windows(length).step_by(step).enumerate() {
                out.extend(if number % 2 == 0 { even } else { odd }.iter().map(|at| window[*at]));
            }
        };
        match self {
            Self::Points => each(1, 1, &[0], &[0]),
            Self::Lines => each(2, 2, &[0, 1], &[0, 1]),
            Self::LineStrip | Self::LineLoop => each(2, 1, &[0, 1], &[0, 1]),
            Self::Triangles => each(3, 3, &[0, 1, 2], &[0, 1, 2]),
            Self::TriangleStrip => each(3, 1, &[0, 1, 2], &[1, 0, 2]),
            Self::Quads => each(4, 4, &[0, 1, 2, 0, 2, 3], &[0, 1, 2, 0, 2, 3]),
            Self::QuadStrip => each(4, 2, &[0, 1, 3, 0, 3, 2], &[0, 1, 3, 0, 3, 2]),
            Self::LinesWithAdjacency => each(4, 4, &[1, 2], &[1, 2]),
            Self::LineStripWithAdjacency => each(4, 1, &[1, 2], &[1, 2]),
            Self::TrianglesWithAdjacency => each(6, 6, &[0, 2, 4], &[0, 2, 4]),
            Self::TriangleStripWithAdjacency => each(6, 2, &[0, 2, 4], &[2, 0, 4]),
            Self::TriangleFan => out.extend(run.windows(2).skip(1).flat_map(|pair| [run[0], pair[0], pair[1]])),
        }
        if let (Self::LineLoop, [first, .., last]) = (self, run) {
            out.extend([last, first]);
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vertices {
    pub topology: Topology,
    /// As they are stored, from the draw's own offset.
    #[serde(with = "as_bytes")]
    pub indices: Vec<u32>,
    /// For each of the draw's vertices, its position among the attributes' values.
    #[serde(with = "as_bytes")]
    pub order: Vec<u32>,
    /// The numbers of the vertices that the attributes hold.
    pub span: Range<u32>,
    /// Those of the first draw in the call.
    pub instances: Range<u32>,
    pub attributes: Vec<Attribute>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attribute {
    pub name: String,
    pub format: String,
    pub components: usize,
    pub is_per_instance: bool,
    /// As the shader gets them. They end early where the buffer does.
    #[serde(with = "as_bytes")]
    pub values: Vec<[f32; 4]>,
}

/// One draw of a call that may hold many.
pub struct DrawPart {
    /// The first vertex, or what is added to each index.
    pub base: i64,
    pub count: usize,
    pub indices: Option<Vec<u32>>,
    pub instances: Range<u32>,
}

pub fn too_many_vertices() -> String {
    format!("it has more than {MAX_VERTICES} vertices")
}

impl Vertices {
    /// With no attributes yet.
    pub fn new(topology: Topology, parts: Vec<DrawPart>, restart: Option<u32>) -> Result<Self, String> {
        if parts.iter().map(|part| part.count).fold(0, usize::saturating_add) > MAX_VERTICES {
            return Err(too_many_vertices());
        }
        let mut all = Self { topology, ..Self::default() };
        for (position, DrawPart { base, count, indices, instances }) in parts.into_iter().enumerate() {
            if position == 0 {
                all.instances = instances;
            } else {
                all.order.push(RESTART);
                all.indices.extend(indices.is_some().then_some(RESTART));
            }
            let number = |index: u32| u32::try_from(base + i64::from(index)).unwrap_or(RESTART);
            let of_index = |index: &u32| if Some(*index) == restart { RESTART } else { number(*index) };
            match &indices {
                Some(indices) => all.order.extend(indices.iter().map(of_index)),
                None => all.order.extend((0..count as u32).map(number)),
            }
            all.indices.extend(indices.into_iter().flatten());
        }
        let used = || all.order.iter().copied().filter(|number| *number != RESTART);
        all.span = used().min().zip(used().max()).map_or(0..0, |(first, last)| first..last + 1);
        all.order.iter_mut().filter(|number| **number != RESTART).for_each(|number| *number -= all.span.start);
        if all.span.len() > MAX_VERTICES { Err(too_many_vertices()) } else { Ok(all) }
    }

    /// The corners of its points, lines or triangles, as positions among the attributes' values.
    pub fn corners(&self) -> Vec<u32> {
        let mut corners = Vec::new();
        self.order.split(|at| *at == RESTART).for_each(|run| self.topology.assemble(run, &mut corners));
        corners
    }

    /// The attribute that is most likely the position: by its name, or else the first that could be one.
    pub fn position(&self) -> Option<usize> {
        let usable = || self.attributes.iter().enumerate().filter(|(_, it)| !it.is_per_instance && it.components >= 2);
        let is_named = |name: String| name.contains("pos") || name.ends_with("vertex");
        usable().find(|(_, it)| is_named(it.name.to_lowercase())).or_else(|| usable().next()).map(|(at, _)| at)
    }
}

/// What the last stage before the rasteriser gives, for all instances.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Primitives {
    /// 1 for points, 2 for lines and 3 for triangles.
    pub corners: usize,
    /// In clip space.
    #[serde(with = "as_bytes")]
    pub positions: Vec<[f32; 4]>,
    pub screen: Screen,
}

/// Where a draw's primitives land in its target, whose top row is row 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    pub size: [u32; 2],
    /// These take device coordinates to pixels and depth.
    pub scale: [f32; 3],
    pub offset: [f32; 3],
    /// The device depth of the near plane: 0 or -1.
    pub near: f32,
    pub scissor: [Range<u32>; 2],
    /// Whether triangles are culled that run clockwise in the picture, and those that run against it.
    pub culls: [bool; 2],
    /// Only where coverage is wanted, and the draw tests depth.
    #[serde(skip)]
    pub depth: Option<DepthTest>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DepthTest {
    /// Bit 0 passes what is less, bit 1 what is equal, and bit 2 what is greater, as both APIs number their comparisons.
    pub comparison: u32,
    /// Of each pixel before the draw.
    pub stored: Vec<f32>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indices_count_from_the_base_vertex_and_restart_strips() {
        let part = DrawPart { base: 10, count: 8, indices: Some(vec![2, 3, 4, 5, 9, 6, 7, 8]), instances: 0..1 };
        let vertices = Vertices::new(Topology::TriangleStrip, vec![part], Some(9)).unwrap();
        assert_eq!((vertices.span.clone(), vertices.corners()), (12..19, vec![0, 1, 2, 2, 1, 3, 4, 5, 6]));
    }

    #[test]
    fn a_wild_index_is_refused_rather_than_read() {
        let part = DrawPart { base: 0, count: 2, indices: Some(vec![0, 1 << 30]), instances: 0..1 };
        assert!(Vertices::new(Topology::Lines, vec![part], None).is_err());
    }
}
