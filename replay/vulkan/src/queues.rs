//! Several queues. Only the frame's time is measured with its work side by side. Every other pass runs on one queue.

mod choice;
mod concurrent;
mod order;
mod overlap;

pub use choice::Lanes;
pub use concurrent::Concurrency;
pub use overlap::Overlap;

use ash::vk;

/// The queues that the replay has opened.
pub struct Queues {
    pub lanes: Lanes,
    /// One for each lane.
    handles: Vec<vk::Queue>,
    pub for_binds: Option<vk::Queue>,
}

impl Queues {
    /// # Safety
    /// The device must have been made with the lanes' [infos](Lanes::create_infos).
    pub unsafe fn get(device: &ash::Device, lanes: Lanes) -> Self {
        // SAFETY: the caller's promise.
        let get = |lane: &choice::Lane| unsafe { device.get_device_queue(lane.family, lane.index) };
        Self { handles: lanes.all.iter().map(get).collect(), for_binds: lanes.for_binds.as_ref().map(get), lanes }
    }
}
