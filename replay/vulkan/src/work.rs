//! Counts the work of each event, in a pass of its own over the isolated plan.

use crate::bound::Bound;
use crate::objects::Objects;
use crate::pipelines::StageShader;
use crate::plan::{Plan, Step, Unit};
use crate::player::{CommandRecorder, Observer, Player};
use crate::targets::targets;
use crate::timers::{Queries, sole_event};
use crate::written_bytes::written_bytes;
use ash::vk::{
    self, ImageAspectFlags as Aspect, QueryPipelineStatisticFlags as Statistic, QueryType, ShaderStageFlags,
};
use retake_format::{Call, EventKind};
use retake_replay::player::Counted;
use retake_replay::{Error, RayTask, RayWork, Shader, Work, identity};
use retake_spirv::Module;
use retake_vulkan_schema::cmd;
use retake_vulkan_schema::passes::render_area;
use retake_vulkan_schema::rays::is_trace;
use retake_vulkan_schema::view::{
    Dispatch, OneQuery, vkCmdDraw, vkCmdDrawIndexed, vkCmdDrawMultiEXT, vkCmdDrawMultiIndexedEXT,
};
use retake_vulkan_schema::{Fields, Kind, Operation, View, field};
use std::collections::HashMap;

/// Results come in the order of these bits. Compute invocations are multiplied out instead: lavapipe 22 crashes if they
/// are counted with no compute pipeline bound.
const STATISTICS: [Statistic; 4] = [
    Statistic::INPUT_ASSEMBLY_PRIMITIVES,
    Statistic::VERTEX_SHADER_INVOCATIONS,
    Statistic::CLIPPING_PRIMITIVES,
    Statistic::FRAGMENT_SHADER_INVOCATIONS,
];
/// A shader is costed afresh for this many values of its push constants, which may count its loops.
const MAX_COSTINGS: usize = 64;

struct Counter {
    kind: QueryType,
    queries: Queries,
    events: Vec<usize>,
}

/// A shader's code, and what it gave for each set of inputs: its cost and the size of its groups.
struct CostedShader {
    id: u64,
    module: Option<Module>,
    is_repeatable: bool,
    queries_rays: bool,
    costings: Vec<(u64, Shader, Option<u64>)>,
}

struct Counting {
    /// Statistics, and samples passed.
    counters: [Option<Counter>; 2],
    work: Vec<Counted>,
    /// By the address of their code.
    shaders: HashMap<usize, CostedShader>,
}

pub fn count(player: &mut Player, isolated: &Plan) -> Result<Vec<Counted>, Error> {
    let (events, offers) = (&player.objects.source.outline.events, &player.objects.device.offers);
    let mut counter = |feature, kind, statistics| {
        let queries = offers
            .has(feature)
            .then(|| Queries::new(&mut player.objects, kind, statistics, events.len()))
            .transpose()?;
        Ok::<_, Error>(queries.map(|queries| Counter { kind, queries, events: Vec::new() }))
    };
    let counters = [
        counter(
            field::pipelineStatisticsQuery,
            QueryType::PIPELINE_STATISTICS,
            STATISTICS.iter().map(|bit| bit.as_raw()).sum(),
        )?,
        counter(field::occlusionQueryPrecise, QueryType::OCCLUSION, 0)?,
    ];
    let mut counting = Counting { counters, work: vec![Counted::default(); events.len()], shaders: HashMap::new() };
    player.play(isolated, &mut counting)?;

    let Counting { counters: [statistics, occlusion], mut work, .. } = counting;
    if let Some(counter) = statistics {
        for (&event, [primitives, vertices, in_view, fragments]) in
            counter.events.iter().zip(counter.queries.results(&player.objects)?)
        {
            let work = &mut work[event].work;
            (work.primitives, work.vertices, work.fragments) = (Some(primitives), Some(vertices), Some(fragments));
            work.primitives_in_view = Some(in_view);
        }
    }
    if let Some(counter) = occlusion {
        let results = counter.events.iter().zip(counter.queries.results(&player.objects)?);
        results.for_each(|(event, [samples])| work[*event].work.samples_passed = Some(samples));
    }
    Ok(work)
}

impl Observer for Counting {
    fn batch(&mut self, recorder: &mut CommandRecorder, units: &[Unit]) -> Result<(), Error> {
        let (mut bound, api) = (Bound::default(), &recorder.objects.device.api);
        self.counters.iter_mut().flatten().for_each(|counter| counter.queries.prepare(recorder));
        for unit in units {
            let mut has_own_queries = false;
            let feeds_back = unit.iter().any(|step| step.call.command == cmd::vkCmdBeginTransformFeedbackEXT);
            for step in unit {
                bound.follow(&step.call);
                has_own_queries |= OneQuery::of(&*step.call).is_some();
                if let Some(event) = step.event {
                    let work = self.describe(recorder.objects, &bound, step)?;
                    let work = Work { rays: self.ray_work(recorder.objects, &bound, step)?, ..work };
                    let is_repeatable =
                        !feeds_back && !bound.is_generated() && self.is_repeatable(recorder.objects, &bound, step)?;
                    self.work[event] = Counted { work, is_repeatable };
                }
            }
            let draw = sole_event(unit).filter(|event| {
                recorder.objects.source.outline.events[*event].kind == EventKind::Draw && !has_own_queries
            });
            let mut active = Vec::new();
            // Only one query of a type can be active, and the program's may decide what is drawn.
            for counter in self
                .counters
                .iter_mut()
                .flatten()
                .filter(|counter| !bound.has_active_query(recorder.objects, counter.kind))
            {
                let Some(event) = draw else { break };
                let (pool, query) = (counter.queries.pool, counter.queries.take());
                let flags = if counter.kind == QueryType::OCCLUSION {
                    vk::QueryControlFlags::PRECISE
                } else {
                    Default::default()
                };
                // SAFETY: the command buffer is recording outside a render pass, and the query has been reset.
                unsafe { api.cmd_begin_query(recorder.job.commands, pool, query, flags) };
                counter.events.push(event);
                active.push((pool, query));
            }
            recorder.run(unit);
            // SAFETY: they are active.
            active
                .into_iter()
                .for_each(|(pool, query)| unsafe { api.cmd_end_query(recorder.job.commands, pool, query) });
        }
        Ok(())
    }
}

impl Counting {
    /// All that can be known without running the event.
    fn describe(&mut self, objects: &Objects, bound: &Bound, step: &Step) -> Result<Work, Error> {
        let call = &step.call;
        if !matches!(step.operation(), Operation::Draw | Operation::Dispatch) || is_trace(call.command) {
            return Ok(Work { bytes: written_bytes(objects, call), ..Work::default() });
        }
        let (shaders, constants) = (bound.shaders(objects)?, bound.push_constants(objects.source)?);
        let mut shader = |stage| {
            let found = shaders.iter().find(|shader| shader.stage == stage);
            found.map(|shader| self.shader(objects, shader, &constants)).transpose()
        };
        if step.operation() == Operation::Dispatch {
            let (compute_shader, group_size) = shader(ShaderStageFlags::COMPUTE)?.unzip();
            let invocations = Dispatch::of(&**call).zip(group_size.flatten()).and_then(|(dispatch, size)| {
                let groups = [dispatch.groupCountX(), dispatch.groupCountY(), dispatch.groupCountZ()];
                groups.into_iter().try_fold(size, |all, count| all.checked_mul(count.into()))
            });
            return Ok(Work { invocations, compute_shader, ..Work::default() });
        }
        let pass = bound
            .pass()
            .and_then(|(begin, subpass)| Some((targets(objects, begin, subpass), render_area(begin)?.extent())));
        let (targets, area) =
            pass.ok_or_else(|| objects.source.invalid(step.position, "it is outside a render pass"))?;
        let (tests_depth, blending) = (bound.tests_depth(objects), bound.blends(objects));
        let written = targets.iter().filter(|target| target.part.aspect == Aspect::COLOR || tests_depth);

        let mut state = format!(
            "{} {blending} {tests_depth} {:?}",
            step.name(),
            targets.iter().map(|target| target.shape.format.name).collect::<Vec<_>>()
        );
        for part in bound.parts(objects) {
            part.visit(&mut |field, value| {
                state.extend(
                    value.as_u64().filter(|_| matches!(field.kind, Kind::Enum(_))).map(|number| format!(" {number}")),
                )
            });
        }
        Ok(Work {
            vertices: vertices(call),
            target_pixels: u64::from(area.width()) * u64::from(area.height()),
            target_bytes_per_sample: written.map(|target| target.shape.format.block_bytes).sum(),
            blending,
            vertex_shader: shader(ShaderStageFlags::VERTEX)?.map(|found| found.0),
            fragment_shader: shader(ShaderStageFlags::FRAGMENT)?.map(|found| found.0),
            state: identity(state.as_bytes()),
            ..Work::default()
        })
    }

    fn ray_work(&mut self, objects: &Objects, bound: &Bound, step: &Step) -> Result<Option<RayWork>, Error> {
        let mut work = crate::rays::work(&step.call);
        if matches!(step.operation(), Operation::Draw | Operation::Dispatch) {
            for shader in bound.shaders(objects)? {
                let known = self.parsed(objects.source.bytes(shader.code)?);
                match &mut work {
                    Some(trace) if shader.stage == ShaderStageFlags::RAYGEN_KHR => trace.generators.push(known.id),
                    None if known.queries_rays => work = Some(RayWork::of(RayTask::Queries)),
                    _ => {}
                }
            }
        }
        Ok(work)
    }

    fn is_repeatable(&mut self, objects: &Objects, bound: &Bound, step: &Step) -> Result<bool, Error> {
        let mut is_repeatable = match step.operation() {
            Operation::Draw => !bound.may_write_depth_or_stencil(objects),
            Operation::Dispatch if !is_trace(step.call.command) => true,
            _ => return Ok(false),
        };
        for shader in bound.shaders(objects)? {
            is_repeatable &= self.parsed(objects.source.bytes(shader.code)?).is_repeatable;
        }
        Ok(is_repeatable)
    }

    fn parsed(&mut self, code: &[u8]) -> &mut CostedShader {
        self.shaders.entry(code.as_ptr() as usize).or_insert_with(|| {
            let (id, module) = (identity(code), Module::parse(code));
            if module.is_none() {
                tracing::debug!(id, "a shader's SPIR-V cannot be parsed, so it has no cost");
            }
            CostedShader {
                id,
                is_repeatable: module.as_ref().is_some_and(Module::is_repeatable),
                queries_rays: module.as_ref().is_some_and(Module::queries_rays),
                module,
                costings: Vec::new(),
            }
        })
    }

    fn shader(
        &mut self,
        objects: &Objects,
        stage: &StageShader,
        push_constants: &[u8],
    ) -> Result<(Shader, Option<u64>), Error> {
        let (known, entry) = (self.parsed(objects.source.bytes(stage.code)?), &stage.entry);
        let inputs = stage.inputs(objects, if known.costings.len() < MAX_COSTINGS { push_constants } else { &[] })?;
        let key = identity(format!("{entry} {inputs:?}").as_bytes());
        if let Some(&(_, shader, group_size)) = known.costings.iter().find(|costing| costing.0 == key) {
            return Ok((shader, group_size));
        }
        let module = known.module.as_ref();
        let shader = Shader { id: known.id, cost: module.and_then(|module| module.cost(entry, &inputs)) };
        let group_size = module.and_then(|module| module.group_size(entry, &inputs));
        known.costings.push((key, shader, group_size));
        Ok((shader, group_size))
    }
}

/// Of all instances, where a draw's own arguments tell.
fn vertices(call: &Call) -> Option<u64> {
    let (each, instances): (u64, _) = if let Some(draw) = vkCmdDraw::of(call) {
        (draw.vertexCount().into(), draw.instanceCount())
    } else if let Some(draw) = vkCmdDrawIndexed::of(call) {
        (draw.indexCount().into(), draw.instanceCount())
    } else if let Some(draws) = vkCmdDrawMultiEXT::of(call) {
        (draws.pVertexInfo().map(|draw| u64::from(draw.vertexCount())).sum(), draws.instanceCount())
    } else {
        let draws = vkCmdDrawMultiIndexedEXT::of(call)?;
        (draws.pIndexInfo().map(|draw| u64::from(draw.indexCount())).sum(), draws.instanceCount())
    };
    Some(each.saturating_mul(instances.into()))
}
