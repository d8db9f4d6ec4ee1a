//! When each piece of a batch runs.

use crate::cache::{Cache, Place};
use crate::frequency::Frequency;
use crate::{Options, TimestampCounter, Trait};
use std::collections::BTreeMap;

/// From sending a batch to its start, on a queue that is idle.
const LAUNCH_NS: u64 = 20_000;
/// To drain the GPU and fill it again.
const BARRIER_NS: f64 = 1_000.0;
/// What memory carries, reads and writes together, for each unit of [`Trait::Speed`].
const MEMORY_BYTES_PER_NS: f64 = 16.0;
const CACHE_SPEEDUP: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// A draw, dispatch, clear or blit, on which the software driver spent `cpu_ns`. `items` is its vertices in all
    /// instances, or its groups, or else 1; only [`Trait::FixedCost`] reads that.
    Work { cpu_ns: u64, items: u64 },
    /// A copy between buffers.
    Copy { from: Place, to: Place, bytes: u64 },
    /// Later steps wait for all earlier ones.
    Barrier,
    /// A timestamp at the end of the pipeline. It is taken when all earlier steps have ended, and holds up no later one.
    Timestamp,
    /// A timestamp at the top of the pipeline, which does not wait for earlier work to end.
    TopTimestamp,
}

/// Times on the process's [clock](crate::clock).
#[derive(Debug, PartialEq)]
pub struct Batch {
    pub start_ns: u64,
    pub end_ns: u64,
    /// When each step ends, or is taken.
    pub steps_ns: Vec<u64>,
}

/// Its queues work side by side at full speed, and share the clock and the cache.
pub struct Gpu {
    pub counter: TimestampCounter,
    options: Options,
    frequency: Frequency,
    cache: Cache,
    /// When each queue runs out of work.
    idle_from_ns: BTreeMap<u64, u64>,
}

impl Gpu {
    pub fn new(options: &Options, now_ns: u64) -> Self {
        Self {
            counter: TimestampCounter::new(options, now_ns),
            options: options.clone(),
            frequency: Frequency::new(options.number(Trait::Ramp)),
            cache: Cache::new(options.number(Trait::Cache).unwrap_or(0)),
            idle_from_ns: BTreeMap::new(),
        }
    }

    /// Holds the clock at one frequency, or lets it go.
    pub fn set_stable_power(&mut self, is_stable: bool) {
        self.frequency.is_stable = is_stable;
    }

    /// When a queue's last batch ends. The rig numbers the queues as it likes.
    pub fn idle_from_ns(&self, queue: u64) -> u64 {
        self.idle_from_ns.get(&queue).copied().unwrap_or(0)
    }

    /// Puts a batch with no work on a queue, which holds up later ones until `ready_ns`. Returns when it ends.
    pub fn pass(&mut self, queue: u64, ready_ns: u64) -> u64 {
        let end_ns = ready_ns.max(self.idle_from_ns(queue));
        self.idle_from_ns.insert(queue, end_ns);
        end_ns
    }

    /// Puts a batch on a queue, after that queue's earlier ones.
    ///
    /// Steps that overlap share the GPU, so together they take the sum of their costs. But a step ends later than it
    /// would alone, by what its successors did meanwhile, so timestamps charge it for them.
    pub fn run(&mut self, queue: u64, sent_ns: u64, steps: &[Step]) -> Batch {
        let start_ns = (sent_ns + LAUNCH_NS).max(self.idle_from_ns(queue));
        let overlap_ns = self.options.number(Trait::Overlap).unwrap_or(0) as f64 * 1e3;
        let (mut now_ns, mut steps_ns) = (start_ns as f64, Vec::with_capacity(steps.len()));
        for run in steps.split_inclusive(|step| *step == Step::Barrier) {
            let (first, mut ended_ns, mut work_end_ns) = (steps_ns.len(), now_ns, now_ns);
            for step in run {
                let (begun_ns, cost_ns) = (now_ns, self.cost_ns(step));
                now_ns = self.frequency.work(begun_ns, cost_ns);
                if *step != Step::Barrier {
                    work_end_ns = now_ns;
                }
                ended_ns = ended_ns.max(now_ns + (now_ns - begun_ns).min(overlap_ns));
                steps_ns.push(if *step == Step::TopTimestamp { begun_ns } else { ended_ns }.round() as u64);
            }
            for (step, time_ns) in run.iter().zip(&mut steps_ns[first..]) {
                *time_ns = (*time_ns).min(if *step == Step::Barrier { now_ns } else { work_end_ns }.round() as u64);
            }
        }
        let end_ns = now_ns.round() as u64;
        self.idle_from_ns.insert(queue, end_ns);
        Batch { start_ns, end_ns, steps_ns }
    }

    /// At the highest frequency, with the GPU to itself.
    fn cost_ns(&mut self, step: &Step) -> f64 {
        let speed = self.options.speed() as f64;
        match *step {
            Step::Work { cpu_ns, items } => match self.options.number(Trait::FixedCost) {
                Some(item_ns) => item_ns as f64 * items as f64,
                None => cpu_ns as f64 / speed,
            },
            Step::Copy { from, to, bytes } => {
                let hits = self.cache.touch(from, bytes) + self.cache.touch(to, bytes);
                ((2 * bytes - hits) as f64 + hits as f64 / CACHE_SPEEDUP) / (MEMORY_BYTES_PER_NS * speed)
            }
            Step::Barrier => BARRIER_NS,
            Step::Timestamp | Step::TopTimestamp => 0.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Step::{Barrier, Timestamp};
    use super::*;

    fn gpu(options: &str) -> Gpu {
        Gpu::new(&format!("speed=1,{options}").parse().unwrap(), 0)
    }

    fn draw(microseconds: u64) -> Step {
        Step::Work { cpu_ns: 1000 * microseconds, items: 1 }
    }

    fn microseconds(gpu: &mut Gpu, sent_ns: u64, steps: &[Step]) -> u64 {
        let batch = gpu.run(0, sent_ns, steps);
        (batch.end_ns - batch.start_ns + 500) / 1000
    }

    /// The microseconds from each timestamp to the next.
    fn laps(gpu: &mut Gpu, steps: &[Step]) -> Vec<u64> {
        let times = gpu.run(0, 0, steps).steps_ns;
        let taken: Vec<u64> =
            steps.iter().zip(times).filter(|(step, _)| **step == Timestamp).map(|(_, ns)| ns).collect();
        taken.windows(2).map(|pair| (pair[1] - pair[0]) / 1000).collect()
    }

    #[test]
    fn a_batch_waits_for_its_own_queue_only() {
        let mut gpu = gpu("");
        let first = gpu.run(0, 0, &[draw(500)]);
        assert_eq!(gpu.run(0, 1000, &[draw(5)]).start_ns, first.end_ns);
        assert_eq!(gpu.run(1, 1000, &[draw(5)]).start_ns, 1000 + LAUNCH_NS);
    }

    #[test]
    fn a_short_draw_hides_behind_a_long_one_unless_a_barrier_parts_them() {
        let together = [Timestamp, draw(100), Timestamp, draw(10), Timestamp, draw(100), Timestamp];
        assert_eq!(laps(&mut gpu("overlap=30"), &together), [130, 0, 80]);
        assert_eq!(laps(&mut gpu(""), &together), [100, 10, 100]);
        let apart = [Timestamp, draw(100), Timestamp, Barrier, draw(10), Timestamp, Barrier, draw(100), Timestamp];
        assert_eq!(laps(&mut gpu("overlap=30"), &apart), [100, 11, 101]);
    }

    #[test]
    fn the_clock_rises_under_load_and_falls_when_idle_unless_it_is_held() {
        let mut gpu = gpu("ramp=20");
        let cold = microseconds(&mut gpu, 0, &[draw(9)]);
        gpu.run(0, 0, &[draw(20_000)]);
        assert_eq!((cold, microseconds(&mut gpu, 0, &[draw(9)])), (22, 9));
        assert_eq!(microseconds(&mut gpu, 100_000_000, &[draw(9)]), cold);
        gpu.set_stable_power(true);
        assert_eq!(microseconds(&mut gpu, 200_000_000, &[draw(9)]), 10);
    }

    #[test]
    fn a_repeated_copy_is_faster_only_if_it_fits_the_cache() {
        let speedup = |mebibytes: u64| {
            let [from, to] = [1, 2].map(|buffer| Place { buffer, offset: 0 });
            let (mut gpu, copy) = (gpu("cache=128"), [Step::Copy { from, to, bytes: mebibytes << 20 }]);
            (microseconds(&mut gpu, 0, &copy) as f64 / microseconds(&mut gpu, 0, &copy) as f64).round()
        };
        assert_eq!([speedup(32), speedup(256)], [CACHE_SPEEDUP, 1.0]);
    }
}
