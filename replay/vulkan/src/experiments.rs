//! Replays the frame with one thing taken away from some of its draws, and times those.

use crate::bound::{Bound, StageCode};
use crate::objects::Objects;
use crate::plan::{Plan, Step, Unit};
use crate::player::{CommandRecorder, Observer, Player};
use crate::timers::{Method, Stopwatch, sole_event};
use ash::vk::{self, DynamicState};
use retake_format::{Call, Value};
use retake_replay::Error;
use retake_replay::experiments::Experiment;
use retake_spirv::Module;
use retake_vulkan_schema::{Fields, cmd, make, st};
use std::rc::Rc;

struct ExperimentPass<'e> {
    experiment: Experiment,
    events: &'e [usize],
    method: Method,
    stopwatch: Stopwatch,
}

/// A reading for each of `events`, or `None` where the experiment cannot be applied.
pub fn pass(
    player: &mut Player,
    plan: &Plan,
    method: Method,
    experiment: Experiment,
    events: &[usize],
) -> Result<Vec<Option<u64>>, Error> {
    let all = player.objects.source.outline.events.len();
    let stopwatch = Stopwatch::new(&mut player.objects, all)?;
    let mut observer = ExperimentPass { experiment, events, method, stopwatch };
    player.play(plan, &mut observer)?;
    let laps = observer.stopwatch.laps(&player.objects)?;
    Ok(events.iter().map(|event| laps.iter().find(|lap| lap.0 == *event).map(|lap| lap.1)).collect())
}

impl Observer for ExperimentPass<'_> {
    fn batch(&mut self, recorder: &mut CommandRecorder, units: &[Unit]) -> Result<(), Error> {
        let mut bound = Bound::default();
        self.stopwatch.queries.prepare(recorder);
        for unit in units {
            unit.iter().for_each(|step| bound.follow(recorder.objects, step));
            let Some(event) = sole_event(unit).filter(|event| self.events.binary_search(event).is_ok()) else {
                recorder.run(unit);
                continue;
            };
            let change = change(recorder.objects, &bound, self.experiment)?;
            if let Some((changed, original)) = &change {
                recorder.call(changed.clone(), original.position)?;
            }
            let is_timed = change.is_some() || self.experiment == Experiment::Unchanged;
            if is_timed {
                self.stopwatch.time(recorder, self.method, event, |recorder| recorder.run(unit));
            }
            change.iter().for_each(|(_, original)| recorder.step(original));
            // Later draws must meet the same depths.
            if !is_timed || self.experiment == Experiment::NoPixels {
                recorder.run(unit);
            }
        }
        Ok(())
    }
}

/// The command that applies an experiment, and the step that undoes it.
fn change(objects: &mut Objects, bound: &Bound, experiment: Experiment) -> Result<Option<(Call, Rc<Step>)>, Error> {
    let dynamic = match experiment {
        Experiment::Unchanged => return Ok(None),
        Experiment::NoPixels => bound
            .dynamic(objects, DynamicState::SCISSOR_WITH_COUNT, cmd::vkCmdSetScissorWithCount)
            .or_else(|| bound.dynamic(objects, DynamicState::SCISSOR, cmd::vkCmdSetScissor)),
        Experiment::NoBlending => {
            bound.dynamic(objects, DynamicState::COLOR_BLEND_ENABLE_EXT, cmd::vkCmdSetColorBlendEnableEXT)
        }
        _ => None,
    };
    if let Some(step) = dynamic {
        let mut changed = step.call.clone();
        take_away(&mut changed, experiment);
        return Ok(Some((changed, Rc::clone(step))));
    }
    let Some(bind) = &bound.graphics else { return Ok(None) };
    let pipeline = bind.call.u64("pipeline");
    let variant = objects.pipeline_variant(pipeline, &format!("{experiment:?}"), &mut |objects, info| {
        take_away(info, experiment);
        let is_fragment = |stage: &&mut Value| stage.is("stage", vk::ShaderStageFlags::FRAGMENT);
        info.items_mut("pStages")
            .iter_mut()
            .filter(is_fragment)
            .try_for_each(|stage| rewrite(objects, stage, experiment))
    })?;
    Ok((variant != pipeline).then(|| (bind.call.clone().with("pipeline", variant), Rc::clone(bind))))
}

/// Changes the state that an experiment is about, wherever it lies in a command or a pipeline.
fn take_away(holder: &mut impl Fields, experiment: Experiment) {
    holder.visit_mut(&mut |field, value| match (experiment, field.name) {
        (Experiment::NoPixels, "pScissors") => value.set("extent", make!(VkExtent2D { width: 1, height: 1 })),
        (Experiment::NoBlending, "blendEnable" | "pColorBlendEnables") => *value = Value::Uint(0),
        _ => {}
    });
}

fn rewrite(objects: &mut Objects, stage: &mut Value, experiment: Experiment) -> Result<(), Error> {
    let module = Module::parse(StageCode::new(objects, stage).code);
    if let Some(words) = module.and_then(|module| module.variant(&stage.text("pName"), experiment)) {
        let code: Vec<_> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        stage.set(
            "module",
            objects.create_own(
                make!(vkCreateShaderModule(pCreateInfo: make!(VkShaderModuleCreateInfo { pCode: &code[..] }))),
            )?,
        );
        stage.unchain(st::VkShaderModuleCreateInfo);
    }
    Ok(())
}
