//! Loads the drivers once after each boot in a process that is not confined, and that is given no capture.
//!
//! A confined process cannot gain privileges. But a driver may need a setuid helper, such as `nvidia-modprobe`, to make
//! its device files, if nothing on the machine has used the GPU yet.

use crate::link::End;
use crate::local::{Process, Subject};
use crate::protocol::Question;
use crate::{Error, Watch};
use retake_format::{Api, Capture};
use std::ops::ControlFlow;
use std::path::Path;

const BOOT_ID: &str = "/proc/sys/kernel/random/boot_id";

/// It fails only if it is cancelled. Any other fault comes again in the confined process, which names it.
pub fn ensure(program: &Path, subject: Option<&Subject>, question: &Question, watch: &mut Watch) -> Result<(), Error> {
    let api = match (subject, question) {
        (Some(subject), _) => Capture::open(&subject.path()).ok().map(|capture| capture.description().api),
        (None, Question::Devices(api)) => Some(*api),
        (None, _) => None,
    };
    let Some(api) = api else { return Ok(()) };
    let name = if api == Api::Vulkan { "vulkan-loaded" } else { "opengl-loaded" };
    let (record, boot) = (retake_host::private_folder().map(|folder| folder.join(name)), std::fs::read(BOOT_ID));
    let boot = boot.unwrap_or_default();
    if record.as_ref().is_ok_and(|record| std::fs::read(record).is_ok_and(|recorded| recorded == boot)) {
        return Ok(());
    }
    let listed = Process::start_unconfined(program)
        .map(|mut process| process.link.ask(&Question::Devices(api), watch, &mut |_| ControlFlow::Continue(())));
    if let Ok(Err(End::Cancelled)) = listed {
        return Err(Error::Cancelled);
    }
    record.map(|record| std::fs::write(record, boot)).ok();
    Ok(())
}
