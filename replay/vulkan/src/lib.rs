//! Replays and times Vulkan captures, with no window.
//!
//! A capture's calls are checked, adapted to this device and turned into a plan once. A pass over the plan restores
//! what the frames write and then runs their work in order on one queue. `docs/vulkan.md` gives the reasons.

mod adapt;
mod addresses;
mod bound;
mod bounds;
mod checked_script;
mod descriptor_sets;
mod device;
mod experiments;
mod features;
mod inspect;
mod isolate;
mod measure;
mod needs;
mod objects;
mod peaks;
mod pipelines;
mod placement;
mod plan;
mod player;
mod resources;
mod script_builder;
mod self_test;
mod set_layouts;
mod targets;
#[cfg(test)]
mod tests;
mod timers;
mod until;
mod work;
mod written_bytes;

pub use inspect::inspect;
pub use measure::measure;

use checked_script::CheckedScript;
use device::{Device, Instance};
use player::Player;
use retake_format::{Capture, Driver};
use retake_replay::{Error, OnPass, Progress, ReplayRequest, Replayed};
use retake_vulkan_schema::Script;

/// Best first.
pub fn devices() -> Result<Vec<Driver>, Error> {
    Ok(Instance::new(0)?.devices()?.iter().map(|(_, properties)| retake_vulkan_schema::driver(properties)).collect())
}

pub fn replay(
    capture: &Capture,
    request: &ReplayRequest,
    progress: &Progress,
    on_pass: &mut OnPass,
) -> Result<Replayed, Error> {
    let script = Script::read(capture)?;
    let source = CheckedScript::new(&script, Some(capture))?;
    let until = request.until_draw.map(|draw| source.event_of_draw(draw)).transpose()?;
    let device = Device::new(&script, request.device.as_deref())?;
    let mut player = Player::new(&device, &source, progress)?;
    if let Some(event) = until {
        let plan = player.isolated(|events| events.contains(&event))?;
        while on_pass(vec![Some(until::picture(&mut player, &plan, event)?)]).is_continue() {}
    } else {
        let plan = player.plan();
        while on_pass(player.play(&plan, &mut player::Presenting)?).is_continue() {}
    }
    Ok(Replayed { driver: device.driver(), notes: player.notes() })
}

/// Says what was being done when the driver gave an error.
fn failed(doing: &str) -> impl Fn(ash::vk::Result) -> Error {
    move |error| Error::Driver(format!("VK_{error:?} while {doing}"))
}
