//! A pass in which chosen events run with shaders that write traces, and tell what they draw with and to.

use crate::bound::Bound;
use crate::objects::Objects;
use crate::plan::{Plan, Unit};
use crate::player::{CommandRecorder, Observer, Player};
use crate::targets::targets;
use crate::textures::{self, Source};
use crate::timers::sole_event;
use crate::{failed, trace_buffer};
use ash::vk::ImageAspectFlags as Aspect;
use retake_replay::Error;
use retake_replay::demands::{Survey, SurveyedStage};
use retake_replay::listing::Stage;
use retake_replay::listing::trace::{self, Trace};
use retake_replay::probes::{MAX_COLOURS, Target};
use retake_vulkan_schema::{Class, field, make};
use retake_vulkan_transfer::{Job, Region};
use std::collections::BTreeMap;

pub fn survey(
    player: &mut Player,
    isolated: &Plan,
    sources: &mut Vec<Source>,
    events: &[usize],
) -> Result<BTreeMap<usize, Survey>, Error> {
    let mut pass = Pass { sources, events, surveys: BTreeMap::new(), pending: Vec::new() };
    player.play(isolated, &mut pass)?;
    Ok(pass.surveys)
}

struct Pass<'a> {
    sources: &'a mut Vec<Source>,
    events: &'a [usize],
    surveys: BTreeMap<usize, Survey>,
    /// The traces of this batch: each one's event, and its position among the stages.
    pending: Vec<(usize, usize, Region)>,
}

impl Observer for Pass<'_> {
    fn batch(&mut self, recorder: &mut CommandRecorder, units: &[Unit]) -> Result<(), Error> {
        let (mut bound, last_event) = (Bound::default(), self.events.last().copied().unwrap_or(0));
        for unit in units {
            unit.iter().for_each(|step| bound.follow(&step.call));
            let mut has_drawn = false;
            // Generated commands keep their rough counts, since what they bind is not known.
            let is_wanted = |event: &usize| self.events.binary_search(event).is_ok() && !bound.is_generated();
            if let Some(event) = sole_event(unit).filter(is_wanted) {
                let mut survey = self.describe(recorder.objects, event)?;
                if survey.stages.iter().any(|stage| stage.wants_trace) {
                    match traced(recorder.objects, &bound, &survey) {
                        Ok(change) => {
                            self.trace(recorder, unit, event, &survey, change)?;
                            has_drawn = true;
                        }
                        Err(error) => survey.untraced(&error.to_string()),
                    }
                }
                self.surveys.insert(event, survey);
            }
            if !has_drawn {
                recorder.run_until(unit, last_event);
            }
        }
        Ok(())
    }

    fn finished(&mut self, job: &Job) -> Result<(), Error> {
        for (event, position, region) in self.pending.drain(..) {
            let stage = self.surveys.get_mut(&event).map(|survey| &mut survey.stages[position]);
            stage.into_iter().for_each(|stage| stage.trace = Some(Trace::read(&stage.listing, job.bytes(region))));
        }
        Ok(())
    }
}

impl Pass<'_> {
    /// All that can be known without running the event.
    fn describe(&mut self, objects: &Objects, event: usize) -> Result<Survey, Error> {
        // Only this knows what the sets hold.
        let (bound, mut survey) = (Bound::at(objects.source, event), Survey::default());
        let constants = bound.push_constants(objects.source)?;
        for shader in bound.shaders(objects)? {
            let inputs = shader.inputs(objects, &constants)?;
            match shader.list(objects, &inputs) {
                Ok((module, listed)) => {
                    let group_size =
                        module.group_size(&shader.entry, &inputs).filter(|_| listed.stage == Stage::Compute);
                    survey.group_size = survey.group_size.or(group_size.and_then(|size| size.try_into().ok()));
                    let has_statistics = objects.device.offers.has(field::pipelineStatisticsQuery);
                    survey.stages.push(SurveyedStage::new(listed.stage, listed.listing, has_statistics));
                }
                Err(error) => survey.gaps.push(format!("a shader is not counted: {error}")),
            }
        }
        survey.textures = textures::describe(objects, &bound, &survey.stages, self.sources);
        survey.buffer_bytes = bound.descriptor_bytes(objects);
        if let Some((begin, subpass)) = bound.pass().filter(|_| survey.group_size.is_none()) {
            let attached = targets(objects.source.script, begin, subpass);
            let of_aspect =
                |aspect| attached.iter().filter(move |it| it.part.aspect == aspect).map(|it| it.shape.format.value);
            let is_masked = bound.is_any_set(objects, &[field::colorWriteMask, field::pColorWriteMasks]) == Some(false);
            let colours = Vec::from_iter(of_aspect(Aspect::COLOR).take(if is_masked { 0 } else { MAX_COLOURS }));
            survey.target = Target {
                blends: bound.blends(objects) && !colours.is_empty(),
                depth: of_aspect(Aspect::DEPTH).next().filter(|_| bound.tests_depth(objects)),
                samples: attached.first().map_or(1, |target| target.shape.samples),
                colours,
            };
            survey.culls = bound.is_any_set(objects, &[field::cullMode]) == Some(true);
        }
        Ok(survey)
    }

    fn trace(
        &mut self,
        recorder: &mut CommandRecorder,
        unit: &Unit,
        event: usize,
        survey: &Survey,
        change: trace_buffer::Change,
    ) -> Result<(), Error> {
        let (buffer, position) = (trace_buffer::buffer(recorder.objects)?, unit[0].position);
        let traced = survey.stages.iter().enumerate().filter(|(_, stage)| stage.wants_trace);
        let places =
            Vec::from_iter(traced.filter_map(|(at, it)| Some((at, trace::place(&it.listing, it.stage).ok()?))));
        let mut resets = places
            .iter()
            .map(|(_, place)| make!(vkCmdFillBuffer(dstBuffer: buffer, dstOffset: u64::from(place.start), size: 4)));
        resets.try_for_each(|call| recorder.call(call, position))?;
        change.begin(recorder, position)?;
        recorder.job.barrier();
        recorder.run(unit);
        recorder.job.barrier();
        for (stage, place) in places {
            // SAFETY: the buffer is live and can be copied from, and every stage's place lies inside it.
            let region = unsafe {
                recorder.job.read_buffer(
                    recorder.objects.vk(Class::Buffer, buffer)?,
                    place.start.into(),
                    place.len() as u64,
                )
            };
            self.pending.push((event, stage, region.map_err(failed("reading a trace"))?));
        }
        recorder.job.barrier();
        change.undo.into_iter().try_for_each(|call| recorder.call(call, position))
    }
}

fn traced(objects: &mut Objects, bound: &Bound, survey: &Survey) -> Result<trace_buffer::Change, Error> {
    let wanted = Vec::from_iter(survey.stages.iter().filter(|stage| stage.wants_trace));
    for stage in &wanted {
        trace::place(&stage.listing, stage.stage).map_err(Error::Request)?;
        let feature = match stage.stage {
            Stage::Fragment => Some(field::fragmentStoresAndAtomics),
            Stage::Compute | Stage::Task | Stage::Mesh => None,
            _ => Some(field::vertexPipelineStoresAndAtomics),
        };
        if let Some(feature) = feature.filter(|feature| !objects.device.offers.has(feature)) {
            return Err(objects.device.lacks(feature));
        }
    }
    let stages = Vec::from_iter(wanted.iter().map(|stage| stage.stage));
    trace_buffer::change(objects, bound, &format!("tracing {stages:?}"), &|objects, shader, set| {
        // Where a record's words lie does not depend on the shader's inputs.
        let listed =
            shader.list(objects, &Default::default()).ok().filter(|(_, listed)| stages.contains(&listed.stage));
        let traced = listed.map(|(module, listed)| module.traced(&listed, set));
        traced.map(|code| code.ok_or_else(|| Error::Request("its SPIR-V has no header".into()))).transpose()
    })
}
