//! Times a frame with the work of its queues side by side.
//!
//! The batches between two things that the host does are a *stretch*. Its time runs from a timestamp before all of them
//! to one after all of them. Both are on the first lane, since those of different queues cannot be compared.

use super::order::{Precedence, precedences};
use crate::failed;
use crate::objects::Objects;
use crate::plan::{HostOp, Op, Plan, Unit};
use crate::player::{Player, Presenting};
use crate::timers::{Stopwatch, time_batches};
use ash::vk;
use retake_format::{Note, NoteKind, Picture};
use retake_replay::Error;
use retake_vulkan_schema::{Class, make};
use retake_vulkan_transfer::Job;
use std::collections::{BTreeMap, HashSet};

pub enum Overlap<'a> {
    Untried,
    Works(SideBySide<'a>),
    /// It changed the picture.
    Failed,
}

pub struct SideBySide<'a> {
    plan: Plan<'a>,
    order: Vec<Precedence>,
    /// A timeline for each lane, and last a gate that holds a stretch back until all of it has been submitted.
    timelines: Vec<vk::Semaphore>,
    /// The latest value of any of them.
    value: u64,
}

/// Batches that run as one, each with a value of its lane's timeline to wait for.
struct Task {
    lane: usize,
    batches: std::ops::Range<usize>,
    waits: BTreeMap<usize, u64>,
}

impl<'a> Overlap<'a> {
    /// Makes a pass, and returns the frames' time. The first call also finds out how to.
    pub fn time_frames(&mut self, player: &mut Player<'a>) -> Result<Option<u64>, Error> {
        if matches!(self, Self::Untried) && player.objects.device.queues.handles.len() > 1 {
            *self = SideBySide::find(player)?.map_or(Self::Failed, Self::Works);
        }
        let times = match self {
            Self::Works(side_by_side) => side_by_side.play(player, false)?.1,
            _ => time_batches(player)?,
        };
        Ok(times.into_iter().sum())
    }

    /// Says what was done, if the program used several queues.
    pub fn note(&self, objects: &Objects) -> Option<Note> {
        let lanes = &objects.device.queues.lanes;
        let (used, here) = (lanes.of_queue.len(), lanes.all.len());
        let in_order =
            "their work is replayed in order on one queue, so the frame's time shows no overlap between them";
        let mut detail = match self {
            Self::Works(_) => format!(
                "the frame's time is the span of the work of {used} queues on {here}, side by side; draws are timed on one, and may add up to more"
            ),
            Self::Failed => format!("{in_order}: side by side, it gave another picture"),
            Self::Untried if here == 1 => format!("{in_order}: {}", lanes.shortage),
            Self::Untried => "their work is replayed in order on one queue; a profile times it side by side".to_owned(),
        };
        if matches!(self, Self::Works(it) if it.plan.units().any(|unit| unit[0].prepares.is_some())) {
            detail += "; the span includes Retake's own dispatches that translate instances and shader binding tables";
        }
        (used > 1).then(|| Note::new(NoteKind::Remark, "several queues", detail))
    }
}

impl<'a> SideBySide<'a> {
    /// The freest order that gives the same pictures as one queue.
    ///
    /// A capture does not hold every way in which a program learns that work has ended. So the eager order, which takes
    /// the host's writes not to touch work that it has not waited for, is tried only if there is a picture to judge by.
    fn find(player: &mut Player<'a>) -> Result<Option<Self>, Error> {
        let (source, captured) = (player.objects.source, player.plan());
        let truth = player.play(&captured, &mut Presenting)?;
        for is_eager in [true, false].into_iter().filter(|is_eager| !is_eager || truth.iter().all(Option::is_some)) {
            let order = precedences(source.script, &source.batches, !is_eager);
            let plan = if is_eager { with_early_writes(&captured, &order) } else { Plan::clone(&captured) };
            let lanes = player.objects.device.queues.handles.len();
            let timelines = (0..=lanes).map(|_| timeline(&mut player.objects)).collect::<Result<_, _>>()?;
            let mut attempt = Self { plan, order, timelines, value: 0 };
            if attempt.play(player, true)?.0 == truth {
                return Ok(Some(attempt));
            }
            tracing::debug!(is_eager, "work on several queues gives another picture");
        }
        Ok(None)
    }

    /// Returns the pictures, if it `presents`, and the time of each stretch.
    #[expect(clippy::type_complexity)]
    fn play(
        &mut self,
        player: &mut Player<'a>,
        presents: bool,
    ) -> Result<(Vec<Option<Picture>>, Vec<Option<u64>>), Error> {
        let (plan, mut first) = (std::mem::take(&mut self.plan), 0);
        let played = Stopwatch::new(&mut player.objects, self.order.len()).and_then(|mut stopwatch| {
            let pictures = player.play_stretches(&plan, presents, |player, batches| {
                first += batches.len();
                self.run(player, &mut stopwatch, first - batches.len(), batches)
            })?;
            Ok((pictures, stopwatch.laps(&player.objects)?.into_iter().map(|(_, ns)| ns).collect()))
        });
        self.plan = plan;
        played
    }

    /// Runs a stretch, which begins at batch `first` of the frames, to its end.
    fn run(
        &mut self,
        player: &mut Player<'a>,
        stopwatch: &mut Stopwatch,
        first: usize,
        batches: &[&[Unit]],
    ) -> Result<(), Error> {
        let (device, opening) = (player.objects.device, self.value + 1);
        let (lanes, gate) = (&device.queues.lanes, self.timelines.len() - 1);
        let lane_of = |batch: usize| lanes.of(self.order[first + batch].queue);
        let value_of = |batch: usize| opening + 1 + batch as u64;
        let earlier =
            |batch: usize| self.order[first + batch].after.iter().filter_map(|earlier| earlier.checked_sub(first));
        let foreign = |batch: usize| earlier(batch).filter(move |earlier| lane_of(*earlier) != lane_of(batch));

        let (awaited, mut tasks): (HashSet<_>, Vec<Task>) =
            ((0..batches.len()).flat_map(foreign).collect(), Vec::new());
        for batch in 0..batches.len() {
            let mut waits = BTreeMap::from([(0, opening)]);
            foreign(batch).for_each(|other| {
                _ = waits
                    .entry(lane_of(other))
                    .and_modify(|value| *value = value_of(other).max(*value))
                    .or_insert(value_of(other))
            });
            match tasks.last_mut() {
                Some(last) if last.lane == lane_of(batch) && last.waits == waits && !awaited.contains(&(batch - 1)) => {
                    last.batches.end += 1
                }
                _ => tasks.push(Task { lane: lane_of(batch), batches: batch..batch + 1, waits }),
            }
        }

        let start = player.record_for(device.family, |recorder| stopwatch.start(recorder))?.0;
        let (mut jobs, mut ends) = (vec![(start, 0, BTreeMap::from([(gate, opening)]), opening)], BTreeMap::new());
        for Task { lane, batches: own, waits } in tasks {
            let (job, ()) = player.record_for(lanes.all[lane].family, |recorder| {
                for units in &batches[own.clone()] {
                    units.iter().for_each(|unit| recorder.run(unit));
                    recorder.job.barrier();
                }
            })?;
            ends.insert(lane, value_of(own.end - 1));
            jobs.push((job, lane, waits, value_of(own.end - 1)));
        }
        jobs.push((
            player.record_for(device.family, |recorder| stopwatch.stop(recorder))?.0,
            0,
            ends,
            value_of(batches.len()),
        ));
        self.value = value_of(batches.len());

        player.at_full_clock(|| {
            let submit = |(job, lane, waits, value): &mut (Job, usize, BTreeMap<usize, u64>, u64)| {
                let waits: Vec<_> = waits.iter().map(|(lane, value)| (self.timelines[*lane], Some(*value))).collect();
                // SAFETY: the job is of the lane's family, and replay has one thread.
                unsafe {
                    job.submit_signalling(device.queues.handles[*lane], &waits, Some((self.timelines[*lane], *value)))
                }
            };
            let submitted = jobs.iter_mut().try_for_each(submit);
            let open = vk::SemaphoreSignalInfo::default().semaphore(self.timelines[gate]).value(opening);
            // SAFETY: the gate is a timeline that only the host signals, with rising values.
            submitted.and(unsafe { device.api.signal_semaphore(&open) }).map_err(failed("submitting work"))?;
            jobs.iter_mut().try_for_each(|(job, ..)| device.finish(job))
        })
    }
}

fn timeline(objects: &mut Objects) -> Result<vk::Semaphore, Error> {
    let kind = make!(VkSemaphoreTypeCreateInfo { semaphoreType: vk::SemaphoreType::TIMELINE });
    let id = objects.create_own(make!(vkCreateSemaphore(pCreateInfo: make!(VkSemaphoreCreateInfo { pNext: kind }))))?;
    objects.vk(Class::Semaphore, id)
}

/// The plan, with the host's writes to buffers and sets moved ahead of the batches that it had not waited for.
fn with_early_writes<'a>(plan: &Plan<'a>, order: &[Precedence]) -> Plan<'a> {
    let is_write =
        |op: &Op| matches!(op, Op::Host(host) if matches!(**host, HostOp::Buffer { .. } | HostOp::UpdateSets { .. }));
    let mut next = 0;
    let reorder = |frame: &Vec<Op<'a>>| {
        let (mut ops, mut stretch) = (Vec::new(), Vec::new());
        for op in frame {
            let is_free = order.get(next).is_some_and(|batch| batch.seen_by_host < Some(next - stretch.len()));
            if matches!(op, Op::Batch(_)) {
                stretch.push(op.clone());
                next += 1;
                continue;
            } else if !(is_write(op) && is_free) {
                ops.append(&mut stretch);
            }
            ops.push(op.clone());
        }
        ops.append(&mut stretch);
        ops
    };
    Plan { frames: plan.frames.iter().map(reorder).collect(), ..plan.clone() }
}
