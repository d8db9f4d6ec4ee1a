//! Workloads for callers of [`cached_or_measured`](super::cached_or_measured), in GLSL that both APIs take.
//!
//! A replayer defines `VERTEX` and `INSTANCE` as its API's indices, and `AT(…)` as `layout(…)` or as nothing.

use super::Workload;

/// Of the RGBA8 target, which has no depth.
pub const TARGET_SIDE: u32 = 512;
/// Of the bilinear RGBA8 texture at binding 0.
pub const TEXTURE_SIDE: u32 = 256;
/// Of a copy; a dispatch writes less than this to its storage buffer at binding 0.
pub const COPY_BYTES: u32 = 32 << 20;
const FETCHES: u32 = 8;
const GROUP_SIZE: u32 = 64;

/// Three chains that the compiler cannot shorten, and whose values stay near 0.3.
const CHURN: &str = "vec4 churn(vec4 a) {
    vec4 b = a.yzwx, c = a.zwxy;
    for (int i = 0; i < 24; i++) { a = a * b + 0.2; b = b * c + 0.21; c = c * a + 0.22; }
    return a + b + c;
}";
const COVERING: &str = "vec4(float((VERTEX & 1) * 4 - 1), float((VERTEX & 2) * 2 - 1), 0.0, 1.0)";
const OUTSIDE: &str = "vec4(2.0, float(VERTEX + INSTANCE), 0.0, 1.0)";
/// Each around the centre of one pixel.
const SPECKS: &str = "vec4((vec2(VERTEX / 3 % 128, VERTEX / 384) * 4.0 + vec2(VERTEX % 3 == 1, VERTEX % 3 == 2) * 1.4) / 256.0 - 1.0, 0.0, 1.0)";
const CONSTANT: &str = "vec4(0.2, 0.4, 0.6, 0.5)";
const SEED: &str = "vec4(0.00011, 0.00012, 0.00013, 0.00014)";

/// One run at scale 1. A single draw scales by its instances, a dispatch by its groups in y, and the rest by repeats.
pub enum Recipe {
    Draw { vertex: String, fragment: String, vertices: u32, draws: u32 },
    Dispatch { shader: String, groups: u32 },
    Copy,
}

impl Workload {
    pub fn recipe(self) -> Recipe {
        let draw = |position: &str, colour: &str, vertices, draws| Recipe::Draw {
            vertex: format!("{CHURN} void main() {{ gl_Position = {position}; }}"),
            // With no discard, a tiler would drop each opaque layer that the next one covers.
            fragment: format!(
                "AT(binding = 0) uniform sampler2D image; AT(location = 0) out vec4 colour; {CHURN}
                void main() {{ vec2 at = gl_FragCoord.xy / 512.0; if (at.x < 0.0) discard; colour = {colour}; }}"
            ),
            vertices,
            draws,
        };
        match self {
            Self::Vertices => draw(OUTSIDE, CONSTANT, 3 << 14, 1),
            Self::VertexArithmetic => {
                let position = format!("vec4(9.0, 0.0, 0.0, 1.0) + churn(fract(float(VERTEX + INSTANCE) * {SEED}) * 0.5)");
                draw(&position, CONSTANT, 3 << 12, 1)
            }
            Self::Triangles => draw(SPECKS, CONSTANT, 3 << 12, 1),
            Self::Pixels | Self::BlendedPixels => draw(COVERING, CONSTANT, 3, 1),
            Self::FragmentArithmetic => draw(COVERING, &format!("churn(gl_FragCoord.xyyx * {SEED})"), 3, 1),
            Self::Fetches => {
                let taps: Vec<_> = (0..FETCHES).map(|tap| format!("texture(image, at * 0.5 + 0.00{tap}1)")).collect();
                draw(COVERING, &taps.join(" + "), 3, 1)
            }
            Self::Draws => draw(SPECKS, CONSTANT, 3, 256),
            Self::ComputeArithmetic => Recipe::Dispatch {
                shader: format!(
                    "layout(local_size_x = {GROUP_SIZE}) in; layout(binding = 0, std430) buffer Results {{ vec4 results[]; }}; {CHURN}
                    void main() {{ uvec3 at = gl_GlobalInvocationID; results[at.x] = churn(fract(float(at.x + at.y) * {SEED}) * 0.5); }}"
                ),
                groups: 1024,
            },
            Self::Bytes => Recipe::Copy,
        }
    }

    /// How many of its units the recipe is.
    pub fn units(self) -> f64 {
        let source = match self.recipe() {
            Recipe::Draw { vertex, .. } if self == Self::VertexArithmetic => vertex,
            Recipe::Draw { fragment: source, .. } | Recipe::Dispatch { shader: source, .. } => source,
            Recipe::Copy => String::new(),
        };
        self.units_with(crate::glsl::estimate(&source, &|_| None).arithmetic)
    }

    /// The same for a shader in another language. Its `operations` must be counted as a game's are in that language.
    pub fn units_with(self, operations: f64) -> f64 {
        let pixels = f64::from(TARGET_SIDE * TARGET_SIDE);
        match (self, self.recipe()) {
            (Self::Vertices, Recipe::Draw { vertices, .. }) => vertices.into(),
            (Self::VertexArithmetic, Recipe::Draw { vertices, .. }) => f64::from(vertices) * operations,
            (Self::Triangles, Recipe::Draw { vertices, .. }) => (vertices / 3).into(),
            (Self::FragmentArithmetic, _) => pixels * operations,
            (Self::Fetches, _) => pixels * f64::from(FETCHES),
            (Self::Draws, Recipe::Draw { draws, .. }) => draws.into(),
            (_, Recipe::Draw { .. }) => pixels,
            (_, Recipe::Dispatch { groups, .. }) => f64::from(groups * GROUP_SIZE) * operations,
            (_, Recipe::Copy) => 2.0 * f64::from(COPY_BYTES),
        }
    }
}
