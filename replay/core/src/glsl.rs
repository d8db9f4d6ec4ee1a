//! Lists what a GLSL shader does, by reading it as a compiler would, without checking it; and rewrites it.
//!
//! It follows the widths of values and the values of constants, which is enough to count components and most loops.
//! It takes any text, in time that follows its length.

mod declarations;
mod expressions;
mod instrument;
mod language;
mod preprocess;
mod reader;
mod rewrite;
mod statements;
#[cfg(test)]
mod tests;
mod version;

pub use instrument::{Dialect, Source};
pub use rewrite::{constant_fragment, is_repeatable, without_fetches};

use crate::ShaderCost;
use crate::listing::Stage;

/// Gives the current value of a uniform by name: `steps` for a scalar, `size.y` for a vector's component or a
/// structure's field. Loops often count to one.
pub type Uniforms<'a> = dyn Fn(&str) -> Option<f64> + 'a;

/// The cost of `main`.
pub fn estimate(source: &str, uniform: &dyn Fn(&str) -> Option<f64>) -> ShaderCost {
    Source::read(source, Stage::Vertex, uniform, &|_| false).listing.cost()
}
