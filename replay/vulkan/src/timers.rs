//! Timestamps around batches and around events.

use crate::objects::Objects;
use crate::plan::{Plan, Unit};
use crate::player::{CommandRecorder, Observer, Player};
use ash::vk;
use retake_replay::Error;
use retake_vulkan_schema::{Class, make};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// Disturbs least, but a driver that defers work charges it to another draw.
    InPass,
    Isolated,
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Self::InPass => "timestamps inside the render pass",
            Self::Isolated => "a render pass for each draw, between barriers",
        }
    }
}

/// A pool of queries that are used one after another in a pass over the frames.
pub struct Queries {
    pub pool: vk::QueryPool,
    capacity: u32,
    used: u32,
    is_reset: bool,
}

impl Queries {
    pub fn new(objects: &mut Objects, kind: vk::QueryType, statistics: u32, count: usize) -> Result<Self, Error> {
        let capacity = count.max(1) as u32;
        let id = objects.cached(format!("queries {kind:?} {capacity}"), |objects| {
            let info =
                make!(VkQueryPoolCreateInfo { queryType: kind, queryCount: capacity, pipelineStatistics: statistics });
            objects.create_own(make!(vkCreateQueryPool(pCreateInfo: info)))
        })?;
        Ok(Self { pool: objects.vk(Class::QueryPool, id)?, capacity, used: 0, is_reset: false })
    }

    /// Call at the start of each batch.
    pub fn prepare(&mut self, stage: &CommandRecorder) {
        if !std::mem::replace(&mut self.is_reset, true) {
            // SAFETY: the command buffer is recording, outside a render pass.
            unsafe { stage.objects.device.api.cmd_reset_query_pool(stage.job.commands, self.pool, 0, self.capacity) };
            stage.job.barrier();
        }
    }

    pub fn take(&mut self) -> u32 {
        assert!(self.used < self.capacity, "the pool was sized for fewer queries");
        self.used += 1;
        self.used - 1
    }

    /// The `N` values of each query that was taken.
    pub fn results<const N: usize>(&self, objects: &Objects) -> Result<Vec<[u64; N]>, Error> {
        let mut results = vec![[0; N]; self.used as usize];
        if self.used > 0 {
            objects.device.query_results(self.pool, &mut results)?;
        }
        Ok(results)
    }
}

pub struct Stopwatch {
    pub queries: Queries,
    /// What each pair of timestamps is for.
    keys: Vec<usize>,
}

impl Stopwatch {
    pub fn new(objects: &mut Objects, laps: usize) -> Result<Self, Error> {
        if objects.device.timestamp_bits == 0 {
            return Err(objects.device.lacks("timestamps"));
        }
        Ok(Self { queries: Queries::new(objects, vk::QueryType::TIMESTAMP, 0, 2 * laps)?, keys: Vec::new() })
    }

    pub fn time(
        &mut self,
        stage: &mut CommandRecorder,
        method: Method,
        key: usize,
        work: impl FnOnce(&mut CommandRecorder),
    ) {
        let fence = |stage: &CommandRecorder| (method == Method::Isolated).then(|| stage.job.barrier());
        fence(stage);
        self.stamp(stage);
        fence(stage);
        work(stage);
        fence(stage);
        self.stamp(stage);
        self.keys.push(key);
    }

    /// Begins a lap that another command buffer of the same queue [ends](Self::stop).
    pub fn start(&mut self, stage: &CommandRecorder) {
        self.queries.prepare(stage);
        self.stamp(stage);
    }

    pub fn stop(&mut self, stage: &CommandRecorder) {
        self.stamp(stage);
        self.keys.push(0);
    }

    fn stamp(&mut self, stage: &CommandRecorder) {
        let (api, query) = (&stage.objects.device.api, self.queries.take());
        // SAFETY: the command buffer is recording, and the query has been reset.
        unsafe {
            api.cmd_write_timestamp(
                stage.job.commands,
                vk::PipelineStageFlags::BOTTOM_OF_PIPE,
                self.queries.pool,
                query,
            )
        };
    }

    /// Each key with its nanoseconds.
    pub fn laps(&self, objects: &Objects) -> Result<Vec<(usize, Option<u64>)>, Error> {
        let (unused_bits, period) =
            (64 - objects.device.timestamp_bits, f64::from(objects.device.properties.limits.timestamp_period));
        let stamps = self.queries.results::<1>(objects)?;
        // The clock may wrap, and a driver that defers work may take a pair out of order, which is no reading.
        let length = |[[start], [end]]: &[[u64; 1]; 2]| {
            let ticks = (end.wrapping_sub(*start) << unused_bits) as i64 >> unused_bits;
            (ticks >= 0).then_some((ticks as f64 * period) as u64)
        };
        Ok(self.keys.iter().copied().zip(stamps.as_chunks().0.iter().map(length)).collect())
    }
}

/// The event that a unit holds, unless it holds none or several.
pub fn sole_event(unit: &Unit) -> Option<usize> {
    let mut events = unit.iter().filter_map(|step| step.event);
    events.next().filter(|_| events.next().is_none())
}

/// Makes a pass, and returns the time of each batch, with nothing between its commands.
pub fn time_batches(player: &mut Player) -> Result<Vec<Option<u64>>, Error> {
    struct Batches(Stopwatch);
    impl Observer for Batches {
        fn batch(&mut self, stage: &mut CommandRecorder, units: &[Unit]) -> Result<(), Error> {
            self.0.queries.prepare(stage);
            let is_own = |unit: &Unit| unit[0].prepares.is_some();
            for run in units.chunk_by(|one, next| is_own(one) == is_own(next)) {
                let work = |stage: &mut CommandRecorder| run.iter().for_each(|unit| stage.run(unit));
                if is_own(&run[0]) { work(stage) } else { self.0.time(stage, Method::Isolated, 0, work) }
            }
            Ok(())
        }
    }
    let plan = player.plan();
    let laps = plan.frames.iter().map(Vec::len).sum::<usize>()
        + plan.units().filter(|unit| unit[0].prepares.is_some()).count();
    let mut batches = Batches(Stopwatch::new(&mut player.objects, laps)?);
    player.play(&plan, &mut batches)?;
    Ok(batches.0.laps(&player.objects)?.into_iter().map(|(_, ns)| ns).collect())
}

/// Makes a pass over the method's plan, and returns a reading for each event that stands alone. An event runs its
/// number of `copies` within its reading, or once if it has no number.
pub fn time_events(
    player: &mut Player,
    plan: &Plan,
    method: Method,
    copies: &[u32],
) -> Result<Vec<Option<u64>>, Error> {
    struct Events<'c>(Stopwatch, Method, &'c [u32]);
    impl Observer for Events<'_> {
        fn batch(&mut self, stage: &mut CommandRecorder, units: &[Unit]) -> Result<(), Error> {
            self.0.queries.prepare(stage);
            for unit in units {
                match sole_event(unit) {
                    Some(event) => self.0.time(stage, self.1, event, |stage| {
                        for step in unit {
                            let copies = step.event.and(self.2.get(event)).copied().unwrap_or(1);
                            (0..copies).for_each(|_| stage.step(step));
                        }
                    }),
                    None => stage.run(unit),
                }
            }
            Ok(())
        }
    }
    let mut readings = vec![None; player.objects.source.outline.events.len()];
    let mut events = Events(Stopwatch::new(&mut player.objects, readings.len())?, method, copies);
    player.play(plan, &mut events)?;
    events.0.laps(&player.objects)?.into_iter().for_each(|(event, ns)| readings[event] = ns);
    Ok(readings)
}
