//! Replays the frame with one thing taken away from some of its draws, and times those.

use crate::bound::Bound;
use crate::objects::Objects;
use crate::pipelines::{StageShader, replace_shaders};
use crate::plan::{Plan, Step, Unit};
use crate::player::{CommandRecorder, Observer, Player};
use crate::timers::{Method, Stopwatch, sole_event};
use crate::trace_buffer::{self, Change};
use ash::vk::{DynamicState, PipelineBindPoint, ShaderStageFlags};
use retake_format::{Call, Value};
use retake_replay::Error;
use retake_replay::experiments::{Experiment, fewer_groups};
use retake_replay::player::{Outcome, Trial};
use retake_spirv::Inputs;
use retake_vulkan_schema::view::Dispatch;
use retake_vulkan_schema::{Fields, View, cmd, field, make, set};
use std::rc::Rc;

struct ExperimentPass<'t> {
    trials: &'t [Trial],
    method: Method,
    stopwatch: Stopwatch,
    /// One for each trial so far. One that ran is unread until the pass has ended.
    outcomes: Vec<Outcome>,
}

pub fn pass(player: &mut Player, plan: &Plan, method: Method, trials: &[Trial]) -> Result<Vec<Outcome>, Error> {
    // Pools are kept by their size, so there should be few sizes.
    let stopwatch = Stopwatch::new(&mut player.objects, trials.len().next_power_of_two())?;
    let mut pass = ExperimentPass { trials, method, stopwatch, outcomes: Vec::new() };
    player.play(plan, &mut pass)?;
    pass.stopwatch.laps(&player.objects)?.into_iter().for_each(|(trial, ns)| pass.outcomes[trial] = ns.into());
    Ok(pass.outcomes)
}

impl ExperimentPass<'_> {
    fn run(
        &mut self,
        recorder: &mut CommandRecorder,
        bound: &Bound,
        unit: &Unit,
        trial: Trial,
    ) -> Result<Outcome, Error> {
        let (is_dispatch, position) = (bound.bind_point() == PipelineBindPoint::COMPUTE, unit[0].position);
        let change = match trial.experiment {
            Experiment::Unchanged => Ok(Ok(Change::default())),
            _ if bound.is_generated() => Err(Error::Request("the device generates its commands".into())),
            experiment if is_dispatch => change_dispatch(recorder.objects, bound, experiment),
            experiment => change_draw(recorder.objects, bound, experiment).map(|it| it.ok_or(Outcome::NotApplicable)),
        };
        let change = match change.unwrap_or_else(|error| Err(Outcome::Failed(error.to_string()))) {
            Ok(change) => change,
            Err(outcome) => return Ok(outcome),
        };
        let mut unit = unit.clone();
        if trial.experiment == Experiment::FewerGroups {
            let Some(smaller) = with_fewer_groups(&unit[0].call) else { return Ok(Outcome::NotApplicable) };
            unit[0] = Rc::new(Step::new(recorder.objects, smaller, position, None)?);
        }
        change.begin(recorder, position)?;
        self.stopwatch.time(recorder, self.method, self.outcomes.len(), |recorder| recorder.run(&unit));
        change.undo.into_iter().try_for_each(|call| recorder.call(call, position))?;
        // The next trial may write the same images. And a driver that defers work would take the last timestamp with the
        // next draw, unless a render pass object parts them.
        if is_dispatch || self.method == Method::Isolated {
            recorder.job.barrier();
        }
        Ok(Outcome::Unread)
    }
}

impl Observer for ExperimentPass<'_> {
    fn batch(&mut self, recorder: &mut CommandRecorder, units: &[Unit]) -> Result<(), Error> {
        let (mut bound, last_event) = (Bound::default(), self.trials.last().map_or(0, |trial| trial.event));
        self.stopwatch.queries.prepare(recorder);
        for unit in units {
            unit.iter().for_each(|step| bound.follow(&step.call));
            let (event, mut has_drawn) = (sole_event(unit), false);
            while let Some(&trial) = self.trials.get(self.outcomes.len()).filter(|trial| Some(trial.event) == event) {
                let outcome = self.run(recorder, &bound, unit, trial)?;
                let kind = recorder.objects.source.outline.events[trial.event].kind;
                has_drawn =
                    outcome == Outcome::Unread && (trial.experiment.leaves_output(kind) || trial.event == last_event);
                self.outcomes.push(outcome);
            }
            if !has_drawn {
                recorder.run_until(unit, last_event);
            }
        }
        Ok(())
    }
}

fn with_fewer_groups(call: &Call) -> Option<Call> {
    let (dispatch, mut call) = (Dispatch::of(call)?, call.clone());
    let [x, y, z] = fewer_groups([dispatch.groupCountX(), dispatch.groupCountY(), dispatch.groupCountZ()])?;
    set!(&mut call, Dispatch { groupCountX: x, groupCountY: y, groupCountZ: z });
    Some(call)
}

/// Where it cannot be made, the trial's outcome.
fn change_dispatch(
    objects: &mut Objects,
    bound: &Bound,
    experiment: Experiment,
) -> Result<Result<Change, Outcome>, Error> {
    let shader = bound.shaders(objects)?.pop().ok_or_else(|| Error::Request("it has no shader".into()))?;
    if let Some(outcome) = experiment.refusal(&shader.list(objects, &Inputs::default())?.1.listing) {
        return Ok(Err(outcome));
    }
    let shader_change = if experiment == Experiment::FewerGroups { Experiment::NoWrites } else { experiment };
    let rewrite = |objects: &Objects, shader: &StageShader, set| {
        let (module, listed) = shader.list(objects, &Inputs::default())?;
        let code = module.changed_dispatch(&listed, shader_change, set);
        code.map(Some).ok_or_else(|| Error::Request("its shader writes in a way that Retake cannot take out".into()))
    };
    trace_buffer::change(objects, bound, &format!("{shader_change:?}"), &rewrite).map(Ok)
}

/// `None` if the latest draw has nothing for the experiment to take away.
pub fn change_draw(objects: &mut Objects, bound: &Bound, experiment: Experiment) -> Result<Option<Change>, Error> {
    let states: &[_] = match experiment {
        Experiment::NoPixels => &[
            (DynamicState::SCISSOR_WITH_COUNT, cmd::vkCmdSetScissorWithCount),
            (DynamicState::SCISSOR, cmd::vkCmdSetScissor),
        ],
        Experiment::NoBlending => &[(DynamicState::COLOR_BLEND_ENABLE_EXT, cmd::vkCmdSetColorBlendEnableEXT)],
        _ => &[],
    };
    let mut dynamic = states.iter().map(|(state, command)| bound.dynamic(objects, *state, *command));
    if let Some(calls) = dynamic.find(|calls| !calls.is_empty()) {
        let change = |call: &Call| {
            let mut apply = call.clone();
            take_away(&mut apply, experiment);
            (apply, call.clone())
        };
        let (apply, undo) = calls.into_iter().map(change).unzip();
        return Ok(Some(Change { placing: None, apply, undo }));
    }
    let Some(pipeline) = bound.pipeline() else {
        let why = "with shader objects, Retake changes only the scissor and blending";
        return Err(Error::Request(why.into()));
    };
    let variant = objects.pipeline_variant(pipeline, &format!("{experiment:?}"), &mut |objects, info| {
        take_away(info, experiment);
        replace_shaders(objects, info, &|objects, shader| {
            let is_about_shaders = !matches!(experiment, Experiment::NoPixels | Experiment::NoBlending);
            let module =
                (is_about_shaders && shader.stage == ShaderStageFlags::FRAGMENT).then(|| shader.parse(objects));
            Ok(module.transpose()?.and_then(|module| module.variant(&shader.entry, experiment)))
        })
    })?;
    tracing::debug!(pipeline, ?experiment, is_changed = variant != pipeline, "experiment on a pipeline");
    let bind = |pipeline| make!(vkCmdBindPipeline(pipelineBindPoint: PipelineBindPoint::GRAPHICS, pipeline: pipeline));
    Ok((variant != pipeline).then(|| Change { placing: None, apply: vec![bind(variant)], undo: vec![bind(pipeline)] }))
}

/// Changes the state that an experiment is about, wherever it lies in a command or a pipeline.
fn take_away(holder: &mut impl Fields, experiment: Experiment) {
    holder.visit_mut(&mut |field, value| match (experiment, field.name) {
        (Experiment::NoPixels, field::pScissors) if *value != Value::Null => {
            set!(value, VkRect2D { extent: make!(VkExtent2D { width: 1, height: 1 }) });
        }
        (Experiment::NoBlending, field::blendEnable | field::pColorBlendEnables) if *value != Value::Null => {
            *value = Value::Uint(0)
        }
        _ => {}
    });
}
