//! Counts the work of each event, in a pass of its own over the isolated plan.

use crate::bound::{Bound, StageCode};
use crate::objects::Objects;
use crate::plan::{Plan, Step, Unit};
use crate::player::{CommandRecorder, Observer, Player};
use crate::timers::{Queries, sole_event};
use crate::until::targets;
use ash::vk::{
    self, ImageAspectFlags as Aspect, QueryPipelineStatisticFlags as Statistic, QueryType, ShaderStageFlags,
};
use retake_format::{EventKind, Value};
use retake_replay::{Error, Shader, Work, identity};
use retake_spirv::{Inputs, Module};
use retake_vulkan_schema::images::{self, Part};
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::{Class, Fields, Kind};
use std::collections::HashMap;

/// Results come in the order of these bits. Compute invocations are multiplied out instead: lavapipe 22 crashes if they
/// are counted with no compute pipeline bound.
const STATISTICS: [Statistic; 3] = [
    Statistic::INPUT_ASSEMBLY_PRIMITIVES,
    Statistic::VERTEX_SHADER_INVOCATIONS,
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
    costings: Vec<(u64, Shader, Option<u64>)>,
}

struct Counting {
    /// Statistics, and samples passed.
    counters: [Option<Counter>; 2],
    work: Vec<Work>,
    /// By the address of their code.
    shaders: HashMap<usize, CostedShader>,
}

pub fn count(player: &mut Player, isolated: &Plan) -> Result<Vec<Work>, Error> {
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
            "pipelineStatisticsQuery",
            QueryType::PIPELINE_STATISTICS,
            STATISTICS.iter().map(|bit| bit.as_raw()).sum(),
        )?,
        counter("occlusionQueryPrecise", QueryType::OCCLUSION, 0)?,
    ];
    let mut counting = Counting { counters, work: vec![Work::default(); events.len()], shaders: HashMap::new() };
    player.play(isolated, &mut counting)?;

    let Counting { counters: [statistics, occlusion], mut work, .. } = counting;
    if let Some(counter) = statistics {
        for (&event, [primitives, vertices, fragments]) in
            counter.events.iter().zip(counter.queries.results(&player.objects)?)
        {
            let work = &mut work[event];
            (work.primitives, work.vertices, work.fragments) = (Some(primitives), Some(vertices), Some(fragments));
        }
    }
    if let Some(counter) = occlusion {
        let results = counter.events.iter().zip(counter.queries.results(&player.objects)?);
        results.for_each(|(event, [samples])| work[*event].samples_passed = Some(samples));
    }
    Ok(work)
}

impl Observer for Counting {
    fn batch(&mut self, recorder: &mut CommandRecorder, units: &[Unit]) -> Result<(), Error> {
        let (mut bound, api) = (Bound::default(), &recorder.objects.device.api);
        self.counters.iter_mut().flatten().for_each(|counter| counter.queries.prepare(recorder));
        for unit in units {
            let mut has_own_queries = false;
            for step in unit {
                bound.follow(recorder.objects, step);
                has_own_queries |= step.name().contains("Query");
                if let Some(event) = step.event {
                    self.work[event] = self.describe(recorder.objects, &bound, step);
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
                .filter(|counter| !bound.queries.contains(&(counter.kind.as_raw() as u64)))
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
    fn describe(&mut self, objects: &Objects, bound: &Bound, step: &Step) -> Work {
        let call = &step.call;
        let mut shader =
            |stage| bound.shader(objects, stage).map(|code| self.shader(objects, &code, &bound.push_constants));
        if step.name().starts_with("vkCmdDispatch") {
            let (compute_shader, group_size) = shader(ShaderStageFlags::COMPUTE).unzip();
            let groups = ["groupCountX", "groupCountY", "groupCountZ"].map(|name| call.get(name).as_u64());
            let invocations =
                groups.into_iter().chain([group_size.flatten()]).try_fold(1_u64, |all, count| all.checked_mul(count?));
            return Work { invocations, compute_shader, ..Work::default() };
        }
        if !step.name().starts_with("vkCmdDraw") {
            return Work { bytes: written_bytes(objects, step), ..Work::default() };
        }
        let (targets, area) = bound
            .pass
            .as_ref()
            .map(|(begin, subpass)| {
                (targets(objects, begin, *subpass), begin.call.info().get("renderArea").get("extent"))
            })
            .unzip();
        let (targets, tests_depth, blending) =
            (targets.unwrap_or_default(), bound.tests_depth(objects), bound.blends(objects));
        let written = targets.iter().filter(|target| target.part.aspect == Aspect::COLOR || tests_depth);
        let counts = call
            .items("pVertexInfo")
            .iter()
            .chain(call.items("pIndexInfo"))
            .flat_map(|draw| [draw.get("vertexCount"), draw.get("indexCount")]);
        let vertices = counts
            .chain([call.get("vertexCount"), call.get("indexCount")])
            .filter_map(Value::as_u64)
            .reduce(u64::saturating_add);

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
        Work {
            vertices: vertices.map(|count| count.saturating_mul(call.u64("instanceCount"))),
            target_pixels: area.map_or(0, |area| area.u64("width") * area.u64("height")),
            target_bytes_per_sample: written.map(|target| target.shape.format.block_bytes).sum(),
            blending,
            vertex_shader: shader(ShaderStageFlags::VERTEX).map(|found| found.0),
            fragment_shader: shader(ShaderStageFlags::FRAGMENT).map(|found| found.0),
            state: identity(state.as_bytes()),
            ..Work::default()
        }
    }

    fn shader(&mut self, objects: &Objects, stage: &StageCode, push_constants: &[u8]) -> (Shader, Option<u64>) {
        let new = || CostedShader { id: identity(stage.code), module: Module::parse(stage.code), costings: Vec::new() };
        let known = self.shaders.entry(stage.code.as_ptr() as usize).or_insert_with(new);
        let (entry, constants) = (stage.info.text("pName"), stage.info.get("pSpecializationInfo"));
        let data = objects.source.bytes(constants.get("pData")).unwrap_or_default();
        let push_constants = if known.costings.len() < MAX_COSTINGS { push_constants } else { &[] };
        let key = identity(&[entry.as_bytes(), data, push_constants].concat());
        if let Some(&(_, shader, group_size)) = known.costings.iter().find(|costing| costing.0 == key) {
            return (shader, group_size);
        }
        let constant = |item: &Value| {
            Some((item.u32("constantID"), u32::from_le_bytes(*data.get(item.u64("offset") as usize..)?.first_chunk()?)))
        };
        let inputs = Inputs {
            specialisation: constants.items("pMapEntries").iter().filter_map(constant).collect(),
            push_constants: push_constants.to_vec(),
        };
        let module = known.module.as_ref();
        let shader = Shader { id: known.id, cost: module.and_then(|module| module.cost(&entry, &inputs)) };
        let group_size = module.and_then(|module| module.group_size(&entry, &inputs));
        known.costings.push((key, shader, group_size));
        (shader, group_size)
    }
}

/// What a clear or a transfer writes, where its own arguments tell.
fn written_bytes(objects: &Objects, step: &Step) -> Option<u64> {
    fn of(objects: &Objects, call: &impl Fields) -> Option<u64> {
        let image =
            ["dstImage", "srcImage", "image"].into_iter().find_map(|name| objects.image(call.get(name).as_u64()?).ok());
        let region = |region: &Value| {
            let Some(shape) = image.map(|image| image.shape) else { return region.u64("size") };
            let layers = [region.get("imageSubresource"), region.get("dstSubresource")]
                .into_iter()
                .find(|layers| **layers != Value::Null)
                .unwrap_or(region);
            let span = |axis| {
                region.items("dstOffsets").iter().map(|corner| corner.u32(axis)).reduce(u32::abs_diff).unwrap_or(0)
            };
            let extent = [("width", "x"), ("height", "y"), ("depth", "z")]
                .map(|(side, axis)| region.get("imageExtent").u32(side) | region.get("extent").u32(side) | span(axis));
            let block_bytes = shape.block_bytes(Aspect::from_raw(layers.u32("aspectMask")));
            shape.blocks(extent).iter().product::<u64>()
                * u64::from(block_bytes)
                * u64::from(layers.u32("layerCount").min(shape.layers))
        };
        let range = |range: &Value| {
            image.map_or(0, |image| {
                image.shape.parts_in(images::range(range)).map(|part: Part| image.shape.part_bytes(part)).sum()
            })
        };
        let rest = objects.info(Class::Buffer, call.u64("dstBuffer")).u64("size").saturating_sub(call.u64("dstOffset"));
        let own =
            [call.get("dataSize"), call.get("size")].into_iter().filter_map(Value::as_u64).map(|size| size.min(rest));
        call.items("pRegions")
            .iter()
            .map(region)
            .chain(call.items("pRanges").iter().map(range))
            .chain(own)
            .reduce(u64::saturating_add)
    }
    of(objects, &step.call).or_else(|| of(objects, step.call.info()))
}
