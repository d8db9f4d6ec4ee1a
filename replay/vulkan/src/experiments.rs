//! Replays the frame with one thing taken away from some of its draws, and times those.

use crate::bound::Bound;
use crate::objects::Objects;
use crate::pipelines::StageShader;
use crate::plan::{Plan, Unit};
use crate::player::{CommandRecorder, Observer, Player};
use crate::timers::{Method, Stopwatch, sole_event};
use ash::vk::{self, DynamicState};
use retake_format::{Call, Note, NoteKind, Value};
use retake_replay::Error;
use retake_replay::experiments::Experiment;
use retake_spirv::Module;
use retake_vulkan_schema::view::VkPipelineShaderStageCreateInfo;
use retake_vulkan_schema::{Fields, Operation, View, cmd, field, field_mut, make, set, st};

struct ExperimentPass<'e> {
    experiment: Experiment,
    events: &'e [usize],
    method: Method,
    stopwatch: Stopwatch,
}

/// A reading for each of `events`, or `None` where the experiment has nothing to take away, or cannot be applied.
/// The player's notes then say why it cannot.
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
            unit.iter().for_each(|step| bound.follow(&step.call));
            let Some(event) = sole_event(unit).filter(|event| self.events.binary_search(event).is_ok()) else {
                recorder.run(unit);
                continue;
            };
            let (is_draw, position) = (unit.iter().any(|step| step.operation() == Operation::Draw), unit[0].position);
            let changes = if is_draw { changes(recorder.objects, &bound, self.experiment)? } else { Vec::new() };
            changes.iter().try_for_each(|change| recorder.call(change.apply.clone(), position))?;
            let is_timed = !changes.is_empty() || self.experiment == Experiment::Unchanged;
            if is_timed {
                self.stopwatch.time(recorder, self.method, event, |recorder| recorder.run(unit));
            }
            changes.into_iter().try_for_each(|change| recorder.call(change.undo, position))?;
            // Later draws must meet the same depths.
            if !is_timed || self.experiment == Experiment::NoPixels {
                recorder.run(unit);
            }
        }
        Ok(())
    }
}

struct Change {
    apply: Call,
    undo: Call,
}

/// The commands that apply an experiment to the latest draw, in order.
fn changes(objects: &mut Objects, bound: &Bound, experiment: Experiment) -> Result<Vec<Change>, Error> {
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
        cannot(objects, "draws with shader objects get only those that change the scissor or blending");
        return Ok(Vec::new());
    };
    let variant = objects.pipeline_variant(pipeline, &format!("{experiment:?}"), &mut |objects, info| {
        take_away(info, experiment);
        let stages = field_mut!(info, VkGraphicsPipelineCreateInfo.pStages).items();
        stages.iter_mut().try_for_each(|stage| rewrite(objects, stage, experiment))
    })?;
    tracing::debug!(pipeline, ?experiment, is_changed = variant != pipeline, "experiment on a pipeline");
    let bind =
        |pipeline| make!(vkCmdBindPipeline(pipelineBindPoint: vk::PipelineBindPoint::GRAPHICS, pipeline: pipeline));
    Ok((variant != pipeline).then(|| Change { apply: bind(variant), undo: bind(pipeline) }).into_iter().collect())
}

fn cannot(objects: &mut Objects, why: &str) {
    objects.notes.insert(Note::new(NoteKind::Remark, "experiments", why));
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

/// Gives a fragment stage the experiment's variant of its shader, if there is one.
fn rewrite(objects: &mut Objects, stage: &mut Value, experiment: Experiment) -> Result<(), Error> {
    let info = VkPipelineShaderStageCreateInfo::of(stage);
    let Some(info) = info.filter(|info| info.stage() == vk::ShaderStageFlags::FRAGMENT) else { return Ok(()) };
    let shader = StageShader::of_stage(objects, info)?;
    let Some(module) = Module::parse(objects.source.bytes(shader.code)?) else {
        cannot(
            objects,
            "a fragment shader's SPIR-V is newer than Retake's parser, so none of them changes that shader",
        );
        return Ok(());
    };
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
