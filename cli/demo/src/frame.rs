//! The frame: its passes in order, and their draws.

use std::ffi::CStr;

pub struct Shader {
    pub file: &'static str,
    /// With no `#version`, which each API adds.
    pub glsl: &'static str,
}

macro_rules! shader {
    ($file:literal) => {
        Shader {
            file: $file,
            glsl: concat!(include_str!("../shaders/common.glsl"), include_str!(concat!("../shaders/", $file))),
        }
    };
}

/// Draws on a target of its own, which it clears first. The last pass's target is the picture; the others are RGBA16F.
pub struct Pass {
    pub name: &'static CStr,
    pub size: [u32; 2],
    pub has_depth: bool,
    /// The earlier passes whose targets the shaders know as `first` and `second`.
    pub reads: &'static [usize],
    /// Tells shaders that serve several passes which one this is.
    pub variant: i32,
    pub draws: &'static [Draw],
}

pub struct Draw {
    pub name: &'static CStr,
    pub shaders: [Shader; 2],
    pub vertices: u32,
    pub instances: u32,
    /// Adds to the target, and writes no depth.
    pub glows: bool,
}

impl Draw {
    const fn grid(name: &'static CStr, squares: u32, shaders: [Shader; 2]) -> Self {
        Self { name, shaders, vertices: 6 * squares, instances: 1, glows: false }
    }

    const fn screen(name: &'static CStr, fragment: Shader) -> Self {
        Self { vertices: 3, ..Self::grid(name, 0, [shader!("screen.vert"), fragment]) }
    }

    const fn knot(fragment: Shader) -> Self {
        Self::grid(c"Knot", 192 * 16, [shader!("knot.vert"), fragment])
    }

    const fn spheres(fragment: Shader) -> Self {
        Self { instances: 12, ..Self::grid(c"Spheres", 24 * 12, [shader!("spheres.vert"), fragment]) }
    }
}

pub const SIZE: [u32; 2] = [640, 360];

const fn bloom(name: &'static CStr, reads: &'static [usize], variant: i32, draws: &'static [Draw]) -> Pass {
    Pass { name, size: [SIZE[0] / 2, SIZE[1] / 2], has_depth: false, reads, variant, draws }
}

const BLUR: &[Draw] = &[Draw::screen(c"Blur", shader!("blur.frag"))];

pub static PASSES: &[Pass] = &[
    Pass {
        name: c"Shadow map",
        size: [512, 512],
        has_depth: true,
        reads: &[],
        variant: 1,
        draws: &[Draw::knot(shader!("shadow.frag")), Draw::spheres(shader!("shadow.frag"))],
    },
    Pass {
        name: c"Scene",
        size: SIZE,
        has_depth: true,
        reads: &[0],
        variant: 0,
        draws: &[
            Draw::knot(shader!("lit.frag")),
            Draw::spheres(shader!("lit.frag")),
            Draw::grid(c"Terrain", 192 * 96, [shader!("terrain.vert"), shader!("lit.frag")]),
            Draw::screen(c"Clouds", shader!("sky.frag")),
            Draw { glows: true, ..Draw::grid(c"Embers", 1500, [shader!("embers.vert"), shader!("embers.frag")]) },
        ],
    },
    bloom(c"Bloom: highlights", &[1], 0, &[Draw::screen(c"Threshold", shader!("bright.frag"))]),
    bloom(c"Bloom: across", &[2], 0, BLUR),
    bloom(c"Bloom: down", &[3], 1, BLUR),
    Pass {
        name: c"Tone mapping",
        size: SIZE,
        has_depth: false,
        reads: &[1, 4],
        variant: 0,
        draws: &[Draw::screen(c"Composite", shader!("tone.frag"))],
    },
];

/// The scene's clock, in seconds. It follows the frame's number, so that every run draws the same.
pub fn time(frame: u32) -> f32 {
    frame as f32 / 30.0
}
