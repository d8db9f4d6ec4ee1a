//! What scenes are written with. Each scene imports all of it.

mod addresses;
mod commands;
mod descriptor_memory;
mod descriptors;
pub mod generated;
pub mod heaps;
mod passes;
mod pipelines;
mod rays;
mod resources;
mod sparse;

pub(crate) use crate::{DrawFrame, Driver, ExpectedFailure, FORMAT, Scene, gpu::Gpu};
pub use ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};
pub use commands::*;
pub use descriptor_memory::*;
pub use descriptors::*;
pub use passes::*;
pub use pipelines::*;
pub use rays::*;
pub use resources::*;
pub use scene_kit::content::{hue, noise, pattern, shade, triangle};
pub use sparse::*;
