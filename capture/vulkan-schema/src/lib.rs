//! Vulkan as tables, and what the layer and the replayer must agree on.
//!
//! One [`Reader`] turns C memory into values, one [`Prepared`] turns them back, and [`check_call`] stands between a
//! file and the driver. In memory, calls and structures carry the ids of [`cmd`] and [`st`]; files carry names.
//! Code reads them through [`views`], and makes and changes them through [`edit`].

#[cfg(not(all(target_pointer_width = "64", target_endian = "little")))]
compile_error!("the tables hold the C layouts of 64-bit little-endian machines");

mod application;
mod catalog;
mod check;
pub mod descriptor_memory;
mod driver;
pub mod edit;
mod fields;
pub mod form;
pub mod generated;
pub mod images;
pub mod layouts;
mod objects;
pub mod passes;
mod queries;
pub mod ranges;
pub mod rays;
mod read;
pub mod sparse;
pub mod spirv;
pub mod submits;
mod tables;
pub mod texels;
pub mod views;
mod write;

#[cfg(feature = "file")]
mod outline;
#[cfg(feature = "file")]
pub mod schedule;
#[cfg(feature = "file")]
mod script;
#[cfg(feature = "file")]
mod translators;

pub use application::Application;
pub use catalog::CATALOG;
pub use check::{Fault, check_call};
pub use driver::driver;
pub use fields::{Fields, IntoValue, NULL, blank};
#[allow(deprecated)]
pub use queries::query_result_bytes;
pub use read::Reader;
pub use retake_format::{Call, Value};
pub use tables::*;
pub use views::{Items, View};
pub use write::{Prepared, Resolver};

#[cfg(feature = "file")]
pub use {outline::count_draws, outline::event_kinds, outline::outline, outline::outline_of, script::Script};
