//! Times a capture: the frames as a whole, and each event by the method that the self-test trusts.

use crate::checked_script::CheckedScript;
use crate::device::Device;
use crate::player::Player;
use crate::timers::{Method, time_batches, time_events};
use crate::{experiments, peaks, self_test, work};
use ash::vk;
use retake_format::{Capture, Note, NoteKind};
use retake_replay::timing::{TOLERANCE, repeat, summarise};
use retake_replay::{Error, MeasureRequest, Measurements, Progress};
use retake_vulkan_schema::{Fields, Script, cmd};
use std::rc::Rc;

pub fn measure(capture: &Capture, request: &MeasureRequest, progress: &Progress) -> Result<Measurements, Error> {
    let script = Script::read(capture)?;
    let source = CheckedScript::new(&script, Some(capture))?;
    let device = Device::new(&script, request.device.as_deref())?;
    let mut player = Player::new(&device, &source, progress)?;
    let methods = if can_time_in_pass(&script) { &[Method::InPass, Method::Isolated][..] } else { &[Method::Isolated] };
    let self_test::Verdict { method, floor_ns, error } = self_test::run(&device, methods, progress)?;

    let plan = method.plan(&mut player)?;
    progress.report("warming up", 0, 0);
    time_events(&mut player, &plan, method)?;
    // Taking turns gives the frame and its draws the same share of whatever else the machine is doing.
    let passes = repeat(|done| {
        progress.report("timing draws", done, 0);
        Ok((time_batches(&mut player)?.iter().sum(), time_events(&mut player, &plan, method)?))
    })?;
    let timing = |event: usize| {
        passes
            .iter()
            .map(|pass| pass.1[event])
            .collect::<Option<Vec<_>>>()
            .map(|readings| summarise(&readings, floor_ns))
    };
    let mut measured = Measurements {
        driver: device.driver(),
        method: retake_replay::Method {
            name: method.name().to_owned(),
            floor_ns,
            self_test_error_percent: error * 100.0,
        },
        frame: summarise(&passes.iter().map(|pass| pass.0).collect::<Vec<_>>(), 0),
        outline: source.outline.clone(),
        events: (0..source.outline.events.len()).map(timing).collect(),
        repeats: passes.len(),
        notes: player.notes(),
        ..Measurements::default()
    };
    if error > TOLERANCE {
        let detail =
            format!("the best method was off by {:.0}% on draws of known cost; is the machine busy?", error * 100.0);
        measured.notes.push(Note::new(NoteKind::Approximate, "timing", detail));
    }
    if measured.events.contains(&None) {
        let detail = "draws that share one cannot be timed apart on this device, and count only in the frame's time";
        measured.notes.push(Note::new(NoteKind::Unsupported, "transform feedback", detail));
    }
    progress.report("counting work", 0, 0);
    let isolated = if method == Method::Isolated { Rc::clone(&plan) } else { player.isolated(|_| true)? };
    measured.work = work::count(&mut player, &isolated)?;
    measured.peaks = peaks::peaks(&device, request, progress)?;
    measured.experiments = retake_replay::experiments::run(&measured, request, progress, |experiment, events| {
        experiments::pass(&mut player, &plan, method, experiment, events)
    })?;
    Ok(measured)
}

/// A timestamp in a pass with several views takes several queries, and none may lie inside a suspended pass.
fn can_time_in_pass(script: &Script) -> bool {
    script.calls.iter().all(|call| {
        let mut has_views = false;
        if matches!(call.command, cmd::vkCreateRenderPass | cmd::vkCreateRenderPass2 | cmd::vkCmdBeginRendering) {
            call.visit(&mut |field, value| {
                has_views |= matches!(field.name, "viewMask" | "pViewMasks") && value.as_u64() > Some(0)
            });
        }
        let suspends =
            call.command == cmd::vkCmdBeginRendering && call.info().has_bits("flags", vk::RenderingFlags::SUSPENDING);
        !has_views && !suspends
    })
}
