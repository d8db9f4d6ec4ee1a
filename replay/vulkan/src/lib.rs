//! Replays and times Vulkan captures, with no window.
//!
//! A capture's calls are checked, adapted to this device and turned into a plan once. A pass over the plan restores
//! what the frames write and then runs their work in order: on one queue, unless it is for the frame's time.
//! `docs/vulkan.md` gives the reasons.

mod adapt;
mod address_ranges;
mod addresses;
mod blend_attachments;
mod bound;
mod bounds;
mod checked_script;
mod counters;
mod descriptor_memory;
mod descriptor_sets;
mod device;
mod edits;
mod experiments;
mod features;
mod generated;
mod inspect;
mod isolate;
mod needs;
mod objects;
mod own_objects;
mod pipelines;
mod placement;
mod plan;
mod planted;
mod player;
mod probes;
mod queues;
mod rays;
mod reference;
mod resources;
mod script_builder;
mod set_layouts;
mod shaders;
mod sharing;
mod sparse;
mod survey;
mod targets;
#[cfg(test)]
mod tests;
mod textures;
mod timed;
mod timers;
mod trace_buffer;
mod trail;
pub mod trim;
mod until;
mod work;
mod written_bytes;

pub use shaders::compile_shaders;
pub use trail::FIND_HANG_VARIABLE;

use checked_script::CheckedScript;
use device::{Device, Instance};
use player::Player;
use retake_format::{Capture, Driver};
use retake_replay::{
    Error, InspectRequest, Inspection, MeasureRequest, Measurements, OnPass, Progress, ReplayRequest, Replayed, Session,
};
use retake_vulkan_schema::Script;
use timed::TimedPlayer;

/// Best first.
pub fn devices() -> Result<Vec<Driver>, Error> {
    Ok(Instance::new(0, None)?
        .devices()?
        .iter()
        .map(|(_, properties)| retake_vulkan_schema::driver(properties))
        .collect())
}

/// Loads the capture on a device, in this process, for as long as `work` runs.
pub fn with_session<T>(
    capture: &Capture,
    device: Option<&str>,
    progress: &Progress,
    work: impl FnOnce(&mut Session) -> Result<T, Error>,
) -> Result<T, Error> {
    let script = Script::read(capture)?;
    let checked = CheckedScript::new(&script, Some(capture))?;
    let device = Device::new(&script, device)?;
    let mut player = TimedPlayer::new(Player::new(&device, &checked, progress)?);
    work(&mut Session::new(&mut player, capture, progress))
}

pub fn replay(
    capture: &Capture,
    request: &ReplayRequest,
    progress: &Progress,
    on_pass: &mut OnPass,
) -> Result<Replayed, Error> {
    with_session(capture, request.device.as_deref(), progress, |session| session.replay(request.until_draw, on_pass))
}

pub fn measure(capture: &Capture, request: &MeasureRequest, progress: &Progress) -> Result<Measurements, Error> {
    with_session(capture, request.device.as_deref(), progress, |session| session.measure(request))
}

pub fn inspect(capture: &Capture, request: &InspectRequest, progress: &Progress) -> Result<Inspection, Error> {
    with_session(capture, request.device.as_deref(), progress, |session| session.inspect(&request.query))
}

/// Says what was being done when the driver gave an error.
fn failed(doing: &str) -> impl Fn(ash::vk::Result) -> Error {
    move |error| Error::Driver(format!("VK_{error:?} while {doing}"))
}
