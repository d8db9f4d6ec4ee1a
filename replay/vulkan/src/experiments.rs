//! Replays the frame with one thing taken away from some of its draws, and times those.

use crate::bound::Bound;
use crate::objects::Objects;
use crate::pipelines::StageShader;
use crate::plan::{Plan, Unit};
use crate::player::{CommandRecorder, Observer, Player};
use crate::timers::{Method, Stopwatch, sole_event};
use ash::vk::{DynamicState, PipelineBindPoint, ShaderStageFlags};
use retake_format::{Call, Value};
use retake_replay::Error;
use retake_replay::experiments::Experiment;
use retake_replay::player::{Outcome, Trial};
use retake_spirv::Module;
use retake_vulkan_schema::view::VkPipelineShaderStageCreateInfo;
use retake_vulkan_schema::{Fields, Operation, View, cmd, field, make, set, st};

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
        let is_dispatch = unit.iter().any(|step| step.operation() == Operation::Dispatch);
        let point = if is_dispatch { PipelineBindPoint::COMPUTE } else { PipelineBindPoint::GRAPHICS };
        let changes = match changes(recorder.objects, bound, point, trial.experiment) {
            Ok(changes) if changes.is_empty() && trial.experiment != Experiment::Unchanged => {
                return Ok(Outcome::NotApplicable);
            }
            Ok(changes) => changes,
            Err(error) => return Ok(Outcome::Failed(error.to_string())),
        };
        let position = unit[0].position;
        changes.iter().try_for_each(|change| recorder.call(change.apply.clone(), position))?;
        self.stopwatch.time(recorder, self.method, self.outcomes.len(), |recorder| recorder.run(unit));
        changes.into_iter().try_for_each(|change| recorder.call(change.undo, position))?;
        // The next trial writes the same images, and the last one's must stay.
        if is_dispatch {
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
                has_drawn = outcome == Outcome::Unread
                    && (trial.experiment != Experiment::NoPixels || trial.event == last_event);
                self.outcomes.push(outcome);
            }
            if !has_drawn {
                recorder.run_until(unit, last_event);
            }
        }
        Ok(())
    }
}

struct Change {
    apply: Call,
    undo: Call,
}

/// The commands that apply an experiment to the latest draw or dispatch, in order. None if it has nothing to take away.
fn changes(
    objects: &mut Objects,
    bound: &Bound,
    point: PipelineBindPoint,
    experiment: Experiment,
) -> Result<Vec<Change>, Error> {
    let states: &[_] = match experiment {
        Experiment::Unchanged => return Ok(Vec::new()),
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
            Change { apply, undo: call.clone() }
        };
        return Ok(calls.into_iter().map(change).collect());
    }
    let Some(pipeline) = bound.pipeline() else {
        let why = "with shader objects, Retake changes only the scissor and blending";
        return Err(Error::Request(why.into()));
    };
    let variant = objects.pipeline_variant(pipeline, &format!("{experiment:?}"), &mut |objects, info| {
        take_away(info, experiment);
        let mut rewritten = Ok(());
        info.visit_mut(&mut |_, stage| {
            if rewritten.is_ok() {
                rewritten = rewrite(objects, stage, experiment);
            }
        });
        rewritten
    })?;
    tracing::debug!(pipeline, ?experiment, is_changed = variant != pipeline, "experiment on a pipeline");
    let bind = |pipeline| make!(vkCmdBindPipeline(pipelineBindPoint: point, pipeline: pipeline));
    Ok((variant != pipeline).then(|| Change { apply: bind(variant), undo: bind(pipeline) }).into_iter().collect())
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

/// Gives a fragment or compute stage the experiment's variant of its shader, if there is one. Any other value stays.
fn rewrite(objects: &mut Objects, stage: &mut Value, experiment: Experiment) -> Result<(), Error> {
    let info = VkPipelineShaderStageCreateInfo::of(stage);
    let is_about_shaders = !matches!(experiment, Experiment::NoPixels | Experiment::NoBlending);
    let is_changed =
        |stage| is_about_shaders && matches!(stage, ShaderStageFlags::FRAGMENT | ShaderStageFlags::COMPUTE);
    let Some(info) = info.filter(|info| is_changed(info.stage())) else { return Ok(()) };
    let shader = StageShader::of_stage(objects, info)?;
    let module = Module::parse(objects.source.bytes(shader.code)?);
    let module = module.ok_or_else(|| Error::Request("the shader's SPIR-V is newer than Retake's parser".into()))?;
    if let Some(words) = module.variant(&shader.entry, experiment) {
        let code: Vec<_> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        let info = make!(VkShaderModuleCreateInfo { pCode: &code[..] });
        set!(
            stage,
            VkPipelineShaderStageCreateInfo {
                module: objects.create_own(make!(vkCreateShaderModule(pCreateInfo: info)))?
            }
        );
        stage.unchain(st::VkShaderModuleCreateInfo);
    }
    Ok(())
}
