//! Refuses calls that reach outside their own objects. Drivers trust these numbers, and captures come from strangers.
//!
//! What a shader reads, and what indices and indirect arguments in buffers point to, cannot be checked here.

pub mod descriptor_memory;
mod descriptors;
mod draws;
mod generated;
mod limits;
mod passes;
mod pipelines;
mod queries;
pub mod rays;
mod resources;
mod sparse;
mod transfers;

pub use draws::argument_bytes;
pub use sparse::SparseLayouts;

use limits::Checked;
use retake_format::{Call, Value};
use retake_vulkan_schema::{Fields, Script};

/// Each of these passes whatever is not its business.
const CALL_CHECKS: [fn(&Script, &Call) -> Checked; 7] =
    [resources::call, transfers::call, queries::call, descriptors::call, draws::call, generated::call, rays::call];
const STRUCTURE_CHECKS: [fn(&Script, &Value) -> Checked; 6] = [
    resources::structure,
    descriptors::structure,
    descriptor_memory::structure,
    passes::structure,
    pipelines::structure,
    rays::structure,
];

/// The call must have passed the check against the tables.
pub fn check(script: &Script, call: &Call) -> Checked {
    let mut checked = CALL_CHECKS.iter().try_for_each(|check| check(script, call));
    call.visit(&mut |_, value| {
        if let (Value::Struct(..), Ok(())) = (value, checked) {
            checked = STRUCTURE_CHECKS.iter().try_for_each(|check| check(script, value));
        }
    });
    checked
}
