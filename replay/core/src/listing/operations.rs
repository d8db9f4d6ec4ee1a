//! The kinds of operation that have peaks of their own, and what each built-in function is made of.

use crate::ShaderCost;
use serde::{Deserialize, Serialize};

/// `shaders/operations.glsl` knows them by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ShaderOp {
    /// An addition, a multiplication, a comparison or the like.
    Plain,
    /// A division or a root.
    Root,
    Exponential,
    Trigonometric,
    /// Four components from an array of uniforms, at an index that differs between invocations.
    IndexedUniform,
    /// One component from a storage buffer, at such an index. The wide kinds move four.
    BufferLoad,
    WideBufferLoad,
    BufferStore,
    WideBufferStore,
    SharedLoad,
    WideSharedLoad,
    Atomic,
    Barrier,
    ImageLoad,
    ImageStore,
    SharedStore,
    WideSharedStore,
    /// An addition to a product. GPUs do both in one step, so it is free.
    Fused,
}

impl ShaderOp {
    /// An access of `width` components, of the narrow kind `self` or its wide one.
    pub fn of_width(self, width: f64) -> (Self, f64) {
        let wide = match self {
            Self::BufferLoad => Self::WideBufferLoad,
            Self::BufferStore => Self::WideBufferStore,
            Self::SharedLoad => Self::WideSharedLoad,
            Self::SharedStore => Self::WideSharedStore,
            other => other,
        };
        if width <= 1.0 && wide != self { (self, 1.0) } else { (wide, width / 4.0) }
    }

    pub fn reads_memory(self) -> bool {
        matches!(self, Self::BufferLoad | Self::WideBufferLoad | Self::ImageLoad)
    }

    pub fn writes_memory(self) -> bool {
        matches!(self, Self::BufferStore | Self::WideBufferStore | Self::ImageStore | Self::Atomic)
    }

    /// What it moves to or from a buffer or an image, at the least.
    pub(crate) fn bytes(self) -> f64 {
        match self {
            Self::WideBufferLoad | Self::WideBufferStore => 16.0,
            Self::ImageLoad | Self::ImageStore => 1.0,
            _ if self.reads_memory() || self.writes_memory() => 4.0,
            _ => 0.0,
        }
    }

    pub(super) fn cost(self) -> ShaderCost {
        let arithmetic = match self {
            Self::Plain | Self::Fused => 1.0,
            Self::Root | Self::Exponential | Self::Trigonometric => ShaderCost::TRANSCENDENTAL,
            Self::ImageLoad | Self::ImageStore => return ShaderCost::FETCH,
            _ => 0.0,
        };
        ShaderCost { arithmetic, ..ShaderCost::default() }
    }
}

/// The operations of the arithmetic function that GLSL calls `name`, whose widest argument has `wide` components; and
/// the width of its result.
pub fn built_in(name: &str, wide: f64) -> (Vec<(ShaderOp, f64)>, f64) {
    use ShaderOp::{Exponential, Fused, Plain, Root, Trigonometric};
    match name {
        "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "atan2" | "sinh" | "cosh" | "tanh" => {
            (vec![(Trigonometric, wide)], wide)
        }
        "exp" | "exp2" | "log" | "log2" => (vec![(Exponential, wide)], wide),
        "pow" => (vec![(Exponential, 2.0 * wide)], wide),
        "sqrt" | "inversesqrt" => (vec![(Root, wide)], wide),
        "dot" => (vec![(Plain, wide), (Fused, wide)], 1.0),
        "length" | "distance" => (vec![(Plain, wide), (Fused, wide), (Root, 1.0)], 1.0),
        "normalize" | "refract" => (vec![(Plain, 2.0 * wide), (Fused, wide), (Root, 1.0)], wide),
        "ftransform" => (vec![(Plain, 16.0), (Fused, 16.0)], 4.0),
        "fma" => (vec![(Plain, wide), (Fused, wide)], wide),
        "mix" | "cross" | "mod" | "reflect" => (vec![(Plain, 2.0 * wide), (Fused, wide)], wide),
        "clamp" => (vec![(Plain, 2.0 * wide)], wide),
        "smoothstep" | "inverse" | "matrixinverse" => (vec![(Plain, 6.0 * wide)], wide),
        // GPUs do these on the way into another operation.
        "abs" | "transpose" => (Vec::new(), wide),
        _ => (vec![(Plain, wide)], wide),
    }
}
