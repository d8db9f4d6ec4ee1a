//! Small workloads of Retake's own, each of which strains one thing under a draw's conditions and so finds its peak.
//!
//! A player runs what [`Probe::setup`] describes. The shaders are in `shaders`, as GLSL and as SPIR-V.

use crate::listing::{Access, ShaderOp, Stage};

pub const TARGET_SIDE: u32 = 1024;
/// Of Retake's own RGBA8 texture, which is bilinear at binding 1 and a storage image at binding 3.
pub const TEXTURE_SIDE: u32 = 256;
/// The rows of the uniform block at binding 0.
pub const TABLE_ROWS: usize = 32;
/// Of the storage buffer at binding 2, which holds zeros.
pub const STORAGE_BYTES: u32 = 384 << 10;
/// A probe draws to no more colour targets.
pub const MAX_COLOURS: usize = 4;
pub(crate) const MAX_TAPS: u32 = 4;
/// The fragments of a square of two triangles, each of which shades the groups of four along the diagonal.
const TILE_PIXELS: u32 = 64 * 64 + 128;
/// These are out of step with any block of pixels that a device shades together.
pub(crate) const SMALL_TILE_PIXELS: u32 = 21 * 21;
const TRIANGLES: u32 = 4096;
const GROUPS: u32 = 256;
pub(crate) const GROUP_SIZE: u32 = 64;
/// The operations of each kind in one invocation of [`Probe::Mixture`].
pub(crate) const MIXTURE: [(ShaderOp, f64); 2] = [(ShaderOp::Plain, 384.0), (ShaderOp::Exponential, 48.0)];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Probe {
    /// Vertices outside the view, through a shader that only places them.
    Vertices,
    /// Triangles that are set up and then found to have no area.
    CulledTriangles,
    /// Triangles of one pixel each.
    Triangles,
    /// Draws of one such triangle.
    Draws,
    /// Pixels of a constant colour.
    Pixels(Target),
    /// Invocations of an empty compute shader, in groups of this size.
    Invocations(u32),
    /// In the vertex, fragment or compute stage.
    Operations(Stage, ShaderOp),
    /// Barriers that invocations pass, in groups of this size.
    Barriers(u32),
    /// Fragments that do the operations of [`MIXTURE`].
    Mixture,
    /// Plain operations in the fragments of small triangles.
    Edges,
    Fetches(Sampling),
    /// Bytes read or written, in copies between two buffers of this size.
    Copy(u32),
}

/// Formats are in the API's own numbers, and 0 stands for RGBA8.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    pub colours: Vec<u32>,
    /// If it is tested.
    pub depth: Option<u32>,
    pub samples: u32,
    pub blends: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sampling {
    /// The game's own texture with its own filter, by the player's number for the pair. Otherwise, Retake's.
    pub source: Option<(usize, SamplerKind)>,
    pub access: Access,
    pub is_scalar: bool,
    /// The fetches of each invocation, up to [`MAX_TAPS`].
    pub taps: u32,
    /// The bits of floats: how the coordinates change from pixel to pixel, as in a footprint. They are used in turn.
    pub slopes: Vec<[u32; 4]>,
}

/// `shaders/fetches.frag` knows them by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SamplerKind {
    Flat,
    Layered,
    Volume,
    Cube,
    Shadow,
    LayeredShadow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProbeShader {
    Shapes,
    Flat,
    Operations(Stage),
    Fetches(SamplerKind),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Program {
    pub shaders: Vec<ProbeShader>,
    /// `SHAPE`, `OPERATION` and `GROUP_SIZE`, which in SPIR-V are specialisation constants 0 to 2.
    pub constants: [u32; 3],
}

#[derive(Clone, Copy, Debug)]
pub enum Command {
    Draw { vertices: u32, instances: u32 },
    Dispatch { groups: [u32; 2] },
    Copy { bytes: u32 },
}

/// What a player makes before it runs a probe.
pub struct Setup {
    /// With no shaders, for a copy.
    pub program: Program,
    pub target: Target,
    pub table: Vec<u8>,
    pub source: Option<usize>,
}

/// `shaders/shapes.vert` knows them by their numbers.
enum Shape {
    Outside,
    Points,
    Specks,
    Cover,
    Tiles,
    SmallTiles,
}

impl Target {
    pub fn plain(blends: bool) -> Self {
        Self { colours: vec![0], depth: None, samples: 1, blends }
    }
}

impl Sampling {
    /// Retake's own texture, at one texel for each pixel.
    pub(crate) fn plain(access: Access) -> Self {
        let step = (1.0 / TEXTURE_SIDE as f32).to_bits();
        Self { source: None, access, is_scalar: false, taps: MAX_TAPS, slopes: vec![[step, 0, 0, step]] }
    }
}

impl Probe {
    pub fn setup(&self) -> Setup {
        const MIXED: u32 = 100;
        const NOTHING: u32 = 101;
        let drawn = |shape: Shape, fragment, operation| Program {
            shaders: vec![ProbeShader::Shapes, fragment],
            constants: [shape as u32, operation, 1],
        };
        let computed = |operation, size| Program {
            shaders: vec![ProbeShader::Operations(Stage::Compute)],
            constants: [0, operation, size],
        };
        let (mut target, mut slopes, mut source) = (Target::plain(false), &[[0; 4]][..], None);
        let program = match self {
            Self::Vertices => drawn(Shape::Outside, ProbeShader::Flat, 0),
            Self::CulledTriangles => drawn(Shape::Points, ProbeShader::Flat, 0),
            Self::Triangles | Self::Draws => drawn(Shape::Specks, ProbeShader::Flat, 0),
            Self::Pixels(own) => {
                target = own.clone();
                drawn(Shape::Cover, ProbeShader::Flat, 0)
            }
            Self::Invocations(size) => computed(NOTHING, *size),
            Self::Barriers(size) => computed(ShaderOp::Barrier as u32, *size),
            Self::Operations(Stage::Compute, operation) => computed(*operation as u32, GROUP_SIZE),
            Self::Operations(Stage::Fragment, operation) => {
                drawn(Shape::Tiles, ProbeShader::Operations(Stage::Fragment), *operation as u32)
            }
            Self::Operations(_, operation) => Program {
                shaders: vec![ProbeShader::Operations(Stage::Vertex), ProbeShader::Flat],
                constants: [0, *operation as u32, 1],
            },
            Self::Edges => drawn(Shape::SmallTiles, ProbeShader::Operations(Stage::Fragment), ShaderOp::Plain as u32),
            Self::Mixture => drawn(Shape::Tiles, ProbeShader::Operations(Stage::Fragment), MIXED),
            Self::Fetches(sampling) => {
                (slopes, source) = (&sampling.slopes, sampling.source.map(|(number, _)| number));
                let kind = sampling.source.map_or(SamplerKind::Flat, |(_, kind)| kind);
                drawn(
                    Shape::Tiles,
                    ProbeShader::Fetches(kind),
                    100 * sampling.taps + 10 * sampling.access as u32 + u32::from(sampling.is_scalar),
                )
            }
            Self::Copy(_) => Program { shaders: Vec::new(), constants: [0; 3] },
        };
        let table = slopes.iter().cycle().take(TABLE_ROWS).flatten().flat_map(|bits| bits.to_le_bytes()).collect();
        Setup { program, target, table, source }
    }

    /// What does `scale` times its least work: a command, and how often to give it.
    pub fn commands(&self, scale: u32) -> (Command, u32) {
        let tiles = Command::Draw { vertices: 6 * TABLE_ROWS as u32 * scale, instances: 1 };
        match self {
            Self::Draws => (Command::Draw { vertices: 3, instances: 1 }, 64 * scale),
            Self::Copy(bytes) => (Command::Copy { bytes: *bytes }, scale),
            Self::Pixels(_) => (Command::Draw { vertices: 3, instances: scale }, 1),
            Self::Invocations(_) | Self::Barriers(_) | Self::Operations(Stage::Compute, _) => {
                (Command::Dispatch { groups: [GROUPS, scale] }, 1)
            }
            Self::Operations(Stage::Fragment, _) | Self::Mixture | Self::Edges | Self::Fetches(_) => (tiles, 1),
            _ => (Command::Draw { vertices: 3 * TRIANGLES, instances: scale }, 1),
        }
    }

    /// How much of its own kind of work it does at a scale of 1.
    pub(crate) fn units(&self) -> f64 {
        use ShaderOp::{
            Exponential, Plain, Root, SharedLoad, SharedStore, Trigonometric, WideSharedLoad, WideSharedStore,
        };
        let (command, times) = self.commands(1);
        let items = match (self, command) {
            (Self::Draws, _) => times,
            (Self::Pixels(_), _) => TARGET_SIDE * TARGET_SIDE,
            (Self::Edges, _) => TABLE_ROWS as u32 * SMALL_TILE_PIXELS,
            (Self::CulledTriangles | Self::Triangles, _) => TRIANGLES,
            (Self::Operations(Stage::Fragment, _) | Self::Mixture | Self::Fetches(_), _) => {
                TABLE_ROWS as u32 * TILE_PIXELS
            }
            (_, Command::Draw { vertices, .. }) => vertices,
            (_, Command::Dispatch { .. }) => GROUPS * self.setup().program.constants[2],
            (_, Command::Copy { bytes }) => 2 * bytes,
        };
        let each = match self {
            Self::Operations(_, Plain) | Self::Edges => MIXTURE[0].1,
            Self::Operations(_, Exponential | Trigonometric) => MIXTURE[1].1,
            Self::Operations(_, Root) => 64.0,
            Self::Operations(_, SharedLoad | WideSharedLoad | SharedStore | WideSharedStore) => 32.0,
            Self::Operations(..) | Self::Barriers(_) => 16.0,
            Self::Fetches(sampling) => sampling.taps.max(1).into(),
            _ => 1.0,
        };
        f64::from(items) * each
    }

    /// Whether it tells of the device alone, and so may be kept for other captures.
    pub(crate) fn is_general(&self) -> bool {
        !matches!(self, Self::Fetches(Sampling { source: Some(_), .. }))
    }
}

macro_rules! spirv {
    ($($name:literal),*) => { [$(&include_bytes!(concat!("../shaders/", $name, ".spv"))[..]),*] };
}

impl ProbeShader {
    pub fn stage(self) -> Stage {
        match self {
            Self::Shapes => Stage::Vertex,
            Self::Flat | Self::Fetches(_) => Stage::Fragment,
            Self::Operations(stage) => stage,
        }
    }

    pub fn spirv(self) -> &'static [u8] {
        let [shapes, flat] = spirv!("shapes.vert", "flat.frag");
        let [vertex, fragment, compute] = spirv!("operations.vert", "operations.frag", "operations.comp");
        let fetches = spirv!(
            "fetches.0.frag",
            "fetches.1.frag",
            "fetches.2.frag",
            "fetches.3.frag",
            "fetches.4.frag",
            "fetches.5.frag"
        );
        match self {
            Self::Shapes => shapes,
            Self::Flat => flat,
            Self::Operations(Stage::Fragment) => fragment,
            Self::Operations(Stage::Compute) => compute,
            Self::Operations(_) => vertex,
            Self::Fetches(kind) => fetches[kind as usize],
        }
    }
}

impl Program {
    /// Whether it needs storage buffers, and so OpenGL 4.3 or ES 3.1.
    pub fn has_storage(&self) -> bool {
        let loads = [ShaderOp::BufferLoad as u32, ShaderOp::WideBufferLoad as u32].contains(&self.constants[1]);
        self.shaders
            .iter()
            .any(|shader| matches!(shader, ProbeShader::Operations(it) if loads || *it == Stage::Compute))
    }

    /// One of its shaders for OpenGL, with no version line.
    pub fn glsl(&self, shader: ProbeShader) -> String {
        let operations = include_str!("../shaders/operations.glsl");
        let (definition, text) = match shader {
            ProbeShader::Shapes => ("SHAPES".into(), include_str!("../shaders/shapes.vert")),
            ProbeShader::Flat => ("FLAT".into(), include_str!("../shaders/flat.frag")),
            ProbeShader::Operations(Stage::Fragment) => ("IS_FRAG".into(), operations),
            ProbeShader::Operations(Stage::Compute) => ("IS_COMP".into(), operations),
            ProbeShader::Operations(_) => ("IS_VERT".into(), operations),
            ProbeShader::Fetches(kind) => (format!("SAMPLER {}", kind as u32), include_str!("../shaders/fetches.frag")),
        };
        let ([shape, operation, size], storage) = (self.constants, u32::from(self.has_storage()));
        format!(
            "#define {definition}\n#define SHAPE {shape}\n#define OPERATION {operation}\n#define GROUP_SIZE {size}\n\
             #define HAS_STORAGE {storage}\n{}{text}",
            include_str!("../shaders/common.glsl")
        )
    }
}
