//! From an event's statistics and its survey to the amount of each kind of its work.

use super::{Demands, Survey, SurveyedStage, Tally, Task, fetches};
use crate::Work;
use crate::listing::{ShaderOp, Stage};
use crate::peaks::{Habits, UNCACHED_BYTES};
use crate::probes::{GROUP_SIZE, Probe, Target};
use std::collections::BTreeMap;

/// The least that a vertex is taken to read.
const VERTEX_BYTES: f64 = 12.0;
const SMALLEST_COPY: u32 = 1 << 20;

/// Each demand comes with the probe that finds its peak. A clear or a copy has no survey.
pub fn count(work: &Work, survey: Option<&Survey>, device: Habits) -> (Demands, Vec<Probe>) {
    let mut tally = Tally { bytes: work.bytes.unwrap_or(0) as f64, ..Tally::default() };
    tally.demands.overlaps = device.overlaps;
    if let Some(survey) = survey {
        tally.demands.gaps.clone_from(&survey.gaps);
        tally.demands.samples = survey.target.samples;
        let event = Event { work, survey, device };
        survey.stages.iter().for_each(|stage| event.shader(stage, &mut tally));
        event.fixed_stages(&mut tally);
    }
    // What fits in a cache may be there already, so its peak is that of a copy which fits too.
    let sizes =
        std::iter::successors(Some(SMALLEST_COPY), |size| size.checked_mul(4)).take_while(|it| *it <= UNCACHED_BYTES);
    let size = sizes.filter(|size| 2.0 * f64::from(*size) <= tally.bytes).last().unwrap_or(SMALLEST_COPY);
    tally.add(None, Task::Bytes, tally.bytes, Probe::Copy(size));
    (tally.demands, tally.probes)
}

struct Event<'a> {
    work: &'a Work,
    survey: &'a Survey,
    device: Habits,
}

impl Event<'_> {
    /// That passed the depth and stencil tests.
    fn pixels(&self) -> Option<f64> {
        let counted = self.work.samples_passed.map(|all| all as f64 / f64::from(self.survey.target.samples.max(1)));
        // OpenGL ES does not count them.
        let fragments = self.survey.stages.iter().find(|shader| shader.stage == Stage::Fragment);
        counted.or(fragments.and_then(|shader| shader.trace.as_ref()).map(|it| it.invocations as f64 * it.surviving()))
    }

    /// That reach the rasteriser. No driver counts those that face away, which are taken to be half.
    fn triangles(&self) -> f64 {
        let in_view = self.work.primitives_in_view.or(self.work.primitives).or(self.work.vertices.map(|all| all / 3));
        let facing = in_view.unwrap_or(0) as f64 / if self.survey.culls { 2.0 } else { 1.0 };
        facing.min(self.work.fragments.map(|count| count as f64).or(self.pixels()).unwrap_or(0.0))
    }

    /// With the helpers at the triangles' edges. Some drivers count fragments before the depth test, so their figure
    /// is only a limit.
    fn with_helpers(&self, live: f64) -> f64 {
        let all = (live + self.device.edge_waste * (live * self.triangles()).sqrt()).min(4.0 * live);
        self.work.fragments.map_or(all, |counted| all.min(counted as f64).max(live))
    }

    fn invocations(&self, shader: &SurveyedStage) -> Option<f64> {
        let traced = shader.trace.as_ref().map(|trace| trace.invocations as f64);
        match shader.stage {
            Stage::Vertex => traced.or(self.work.vertices.map(|count| count as f64)),
            Stage::Compute => traced.or(self.work.invocations.map(|count| count as f64)),
            Stage::Fragment => {
                // A traced shader that can discard runs even for hidden fragments, which the game's does not.
                let surviving = shader.trace.as_ref().map_or(1.0, |trace| trace.surviving());
                let visible = self.pixels().filter(|_| surviving > 0.0).map(|pixels| pixels / surviving);
                let live = traced.into_iter().chain(visible).reduce(f64::min);
                live.map(|live| self.with_helpers(live)).or(self.work.fragments.map(|count| count as f64))
            }
            _ => traced,
        }
    }

    fn shader(&self, shader: &SurveyedStage, tally: &mut Tally) {
        let SurveyedStage { stage, listing, trace, .. } = shader;
        let has_effect = listing.decides_coverage || listing.has(ShaderOp::writes_memory);
        if *stage == Stage::Fragment && self.survey.target.colours.is_empty() && !has_effect {
            return;
        }
        let Some(invocations) = self.invocations(shader) else {
            return tally.demands.gaps.push(format!("the {} shader's invocations are not counted", stage.name()));
        };
        let group_size = self.survey.group_size.unwrap_or(GROUP_SIZE);
        match stage {
            Stage::Fragment => {}
            Stage::Compute => tally.add(Some(*stage), Task::Invocations, invocations, Probe::Invocations(group_size)),
            _ => tally.add(Some(*stage), Task::Invocations, invocations, Probe::Vertices),
        }

        let (runs, mut amounts) = (listing.runs(trace.as_ref()), BTreeMap::<ShaderOp, f64>::new());
        for (block, runs) in listing.blocks.iter().zip(&runs) {
            block
                .operations
                .iter()
                .for_each(|(it, count)| *amounts.entry(*it).or_default() += count * runs * invocations);
        }
        let (mut buffer_bytes, mut image_bytes) = (0.0, 0.0_f64);
        for (operation, amount) in amounts {
            let probe = match operation {
                ShaderOp::Fused => continue,
                ShaderOp::Barrier => Probe::Barriers(group_size),
                // Not every device lets the other stages do these, and none does them faster there.
                _ if operation > ShaderOp::WideBufferLoad => Probe::Operations(Stage::Compute, operation),
                _ if *stage >= Stage::Fragment => Probe::Operations(*stage, operation),
                _ => Probe::Operations(Stage::Vertex, operation),
            };
            tally.add(Some(*stage), Task::Operations(operation), amount, probe);
            match operation {
                // Further accesses of an invocation may be to its neighbours' texels.
                ShaderOp::ImageLoad | ShaderOp::ImageStore => {
                    image_bytes += amount.min(invocations) * operation.bytes()
                }
                _ => buffer_bytes += amount * operation.bytes(),
            }
        }
        tally.bytes += image_bytes + buffer_bytes.min(self.survey.buffer_bytes as f64);
        tally.demands.loops.extend(listing.main_loop(*stage, trace.as_ref()));
        fetches::count(shader, &runs, invocations, &self.survey.textures, tally);
    }

    fn fixed_stages(&self, tally: &mut Tally) {
        let (work, target) = (self.work, &self.survey.target);
        tally.add(None, Task::Primitives, work.primitives.unwrap_or(0) as f64, Probe::CulledTriangles);
        tally.add(None, Task::Triangles, self.triangles(), Probe::Triangles);
        let pixels = self.pixels().unwrap_or(0.0);
        let shaded = self.with_helpers(pixels);
        tally.add(None, Task::Pixels, shaded, Probe::Pixels(Target { blends: false, ..target.clone() }));
        if target.blends {
            tally.add(None, Task::BlendedPixels, shaded, Probe::Pixels(target.clone()));
        }
        // The samples of a pixel are stored once while they are equal.
        let written = pixels.min(work.target_pixels as f64) * f64::from(work.target_bytes_per_sample);
        tally.bytes += written * if target.blends { 2.0 } else { 1.0 };
        // Instances share their vertices, so no more are counted than a large mesh has.
        tally.bytes += VERTEX_BYTES * work.vertices.unwrap_or(0).min(1 << 20) as f64;
    }
}
