//! What the Vulkan loader calls: joining its chain, and making instances and devices.

mod choice;
pub mod device;
mod extensions;
pub mod instance;
mod link;
