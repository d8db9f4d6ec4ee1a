//! Vulkan's timers, counters and changes, for the measuring driver.

use crate::edits::{self, Edited, Substitutes};
use crate::plan::Plan;
use crate::player::{Player, Presenting};
use crate::queues::Overlap;
use crate::reference::Reference;
use crate::textures::Source;
use crate::timers::{Method, sole_event, time_batches, time_events};
use crate::{experiments, planted, probes, survey, work};
use ash::vk;
use retake_format::{Call, Driver, Note, NoteKind, Outline, Picture};
use retake_replay::Error;
use retake_replay::demands::Survey;
use retake_replay::edits::{Refusal, ScopedEdit, Side};
use retake_replay::peaks::Effort;
use retake_replay::player::{Counted, Outcome, Planted, Timed, Timer, Trial};
use retake_replay::probes::Probe;
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::view::{VkRenderPassBeginInfo, VkRenderingInfo};
use retake_vulkan_schema::{Fields, Script, View, cmd, field};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

/// A player, with what measuring keeps from pass to pass.
pub struct TimedPlayer<'a> {
    pub player: Player<'a>,
    /// One for each timer.
    methods: &'static [Method],
    /// With every event isolated.
    isolated: Option<Rc<Plan<'a>>>,
    /// The textures that surveys have found.
    sources: Vec<Source>,
    overlap: Overlap<'a>,
    /// The plan as it was captured and with the latest edits, each with its events isolated once that has been needed.
    sides: [SidePlans<'a>; 2],
    side: Option<Side>,
}

#[derive(Clone, Default)]
struct SidePlans<'a> {
    plan: Rc<Plan<'a>>,
    isolated: Option<Rc<Plan<'a>>>,
    in_sets: Substitutes,
}

impl<'a> TimedPlayer<'a> {
    pub fn new(player: Player<'a>) -> Self {
        let in_pass = can_time_in_pass(player.objects.source.script);
        let methods = if in_pass { &[Method::InPass, Method::Isolated][..] } else { &[Method::Isolated] };
        let sides = [(); 2].map(|()| SidePlans { plan: player.plan(), ..SidePlans::default() });
        Self { player, methods, isolated: None, sources: Vec::new(), overlap: Overlap::Untried, sides, side: None }
    }

    pub fn prepare_edits(&mut self, edits: &[ScopedEdit]) -> Result<Result<Vec<String>, Refusal>, Error> {
        Ok(edits::make(&mut self.player.objects, &self.sides[0].plan, edits)?.map(|Edited { plan, in_sets, notes }| {
            self.sides[1] = SidePlans { plan: Rc::new(plan), isolated: None, in_sets };
            notes
        }))
    }

    pub fn switch_side(&mut self, side: Option<Side>) {
        let index = |side: Option<Side>| usize::from(side == Some(Side::After));
        self.sides[index(self.side)].isolated = self.isolated.take();
        let SidePlans { plan, isolated, in_sets } = self.sides[index(side)].clone();
        self.player.switch_to(plan, in_sets);
        (self.isolated, self.side) = (isolated, side);
    }

    fn plan(&mut self, method: Method) -> Result<Rc<Plan<'a>>, Error> {
        if method == Method::InPass {
            return Ok(self.player.plan());
        }
        let plan = self.isolated.take().map_or_else(|| self.player.isolated(|_| true), Ok)?;
        Ok(Rc::clone(self.isolated.insert(plan)))
    }
}

impl Timed for TimedPlayer<'_> {
    fn api(&self) -> &'static str {
        "vulkan"
    }

    fn driver(&self) -> Driver {
        self.player.objects.device.driver()
    }

    fn outline(&self) -> &Outline {
        &self.player.objects.source.outline
    }

    fn notes(&self) -> Vec<Note> {
        self.player.notes().into_iter().chain(self.overlap.note(&self.player.objects)).collect()
    }

    fn present(&mut self) -> Result<Vec<Option<Picture>>, Error> {
        if std::env::var_os(crate::FIND_HANG_VARIABLE).is_some() {
            let isolated = self.plan(Method::Isolated)?;
            crate::trail::play(&mut self.player, &isolated)?;
        }
        self.player.play(&self.player.plan(), &mut Presenting)
    }

    fn present_as_timed(&mut self) -> Result<Option<Vec<Option<Picture>>>, Error> {
        self.isolated.as_ref().map(|plan| self.player.play(plan, &mut Presenting)).transpose()
    }

    fn count_work(&mut self) -> Result<Vec<Counted>, Error> {
        let isolated = self.plan(Method::Isolated)?;
        work::count(&mut self.player, &isolated)
    }

    fn timers(&self) -> Vec<&'static str> {
        self.methods.iter().map(|method| method.name()).collect()
    }

    fn time_planted(&mut self, draws: &[Planted], passes: &[Option<Timer>]) -> Result<Vec<Vec<Option<u64>>>, Error> {
        let passes: Vec<_> = passes.iter().map(|timer| timer.map(|timer| self.methods[timer.0])).collect();
        planted::time(self.player.objects.device, draws, &passes)
    }

    fn time_reference(&mut self, _: Timer, instances: u32) -> Result<Option<u64>, Error> {
        let reference = match &mut self.player.reference {
            Some(reference) => reference,
            none => none.insert(Box::new(Reference::new(self.player.objects.device)?)),
        };
        reference.time(instances)
    }

    fn keep_busy(&mut self, instance: Option<Duration>) {
        self.player.reference.iter_mut().for_each(|reference| reference.keep_busy(instance));
    }

    fn time_frame(&mut self, _: Timer) -> Result<Option<u64>, Error> {
        match self.side {
            // How queues may overlap was worked out for the captured plan alone.
            Some(_) => Ok(time_batches(&mut self.player)?.into_iter().sum()),
            None => self.overlap.time_frames(&mut self.player),
        }
    }

    fn time_events(&mut self, timer: Timer) -> Result<Vec<Option<u64>>, Error> {
        self.time_copies(timer, &[])
    }

    fn time_copies(&mut self, timer: Timer, copies: &[u32]) -> Result<Vec<Option<u64>>, Error> {
        let (method, plan) = (self.methods[timer.0], self.plan(self.methods[timer.0])?);
        if plan.units().any(|unit| sole_event(unit).is_none() && unit.iter().any(|step| step.event.is_some())) {
            let detail =
                "draws that share one cannot be timed apart on this device, and count only in the frame's time";
            self.player.objects.notes.insert(Note::new(NoteKind::Unsupported, "transform feedback", detail));
        }
        time_events(&mut self.player, &plan, method, copies)
    }

    fn time_trials(&mut self, timer: Timer, trials: &[Trial]) -> Result<Vec<Outcome>, Error> {
        let (method, plan) = (self.methods[timer.0], self.plan(self.methods[timer.0])?);
        experiments::pass(&mut self.player, &plan, method, trials)
    }

    fn survey(&mut self, events: &[usize]) -> Result<BTreeMap<usize, Survey>, Error> {
        let isolated = self.plan(Method::Isolated)?;
        survey::survey(&mut self.player, &isolated, &mut self.sources, events)
    }

    fn time_probe(&mut self, _: Timer, probe: &Probe, effort: Effort) -> Result<Option<f64>, Error> {
        probes::time(&mut self.player, &self.sources, probe, effort)
    }
}

/// A timestamp in a pass with several views takes several queries, and none may lie inside a suspended pass.
fn can_time_in_pass(script: &Script) -> bool {
    let suspends = |call: &Call| {
        VkRenderingInfo::of(call).is_some_and(|info| info.flags().contains(vk::RenderingFlags::SUSPENDING))
    };
    !has_views(script) && !script.calls.iter().any(suspends)
}

pub fn has_views(script: &Script) -> bool {
    let describes_pass = |call: &&Call| {
        matches!(call.command, cmd::vkCreateRenderPass | cmd::vkCreateRenderPass2 | cmd::vkCmdBeginRendering)
    };
    script.calls.iter().filter(describes_pass).any(has_view_mask)
}

/// Of the pass that a call begins.
pub fn is_multiview(objects: &dyn Creations, begin: &Call) -> bool {
    let pass = VkRenderPassBeginInfo::of(begin)
        .map(|begin| objects.info(retake_vulkan_schema::Class::RenderPass, begin.renderPass().0));
    has_view_mask(begin) || pass.is_some_and(has_view_mask)
}

fn has_view_mask(holder: &impl Fields) -> bool {
    let mut has_views = false;
    holder.visit(&mut |field, value| {
        has_views |= matches!(field.name, field::viewMask | field::pViewMasks) && value.as_u64() > Some(0)
    });
    has_views
}
