//! Finds when the GPU is busy in the running program, by a timestamp before and after each batch of a submit.
//!
//! The GPU copies the readings into mapped memory itself. Asking for them would disturb what is measured: lavapipe
//! waits for the whole device in `vkGetQueryPoolResults`.

use crate::live::COLLECTOR;
use crate::raw_device::RawDevice;
use crate::{linked, slice};
use ash::prelude::VkResult;
use ash::vk::{self, Handle};
use retake_format::{Note, NoteKind};
use retake_runtime::now_ns;
use retake_vulkan_schema::{Function, cmd};
use retake_vulkan_transfer::{HostBuffer, allocate_command_buffers};
use std::collections::VecDeque;

/// Batches that may be in flight on one queue.
const SLOTS: u32 = 1024;
const SLOT_BYTES: u64 = 16;
const CALIBRATION_PERIOD_NS: u64 = 500_000_000;
/// Stands in a slot until the GPU writes there. Zero would not do, since a narrow counter passes through it.
const UNREAD: u64 = u64::MAX;
/// How long the end of a device waits for a submit of the timer's that has no work.
const FENCE_PATIENCE_NS: u64 = 1_000_000_000;

pub struct Timer {
    read_clocks: Option<vk::PFN_vkGetCalibratedTimestampsKHR>,
    /// A reading of the GPU's clock, and the time when it read that.
    anchor: Option<(u64, u64)>,
    queues: Vec<QueueTimer>,
    /// The GPU has finished a batch without giving its readings, so no more are timed.
    has_given_up: bool,
}

/// Why a submit is not timed.
enum Untimed {
    Queue,
    DeviceGroup,
    Driver(vk::Result),
}

impl From<vk::Result> for Untimed {
    fn from(error: vk::Result) -> Self {
        Self::Driver(error)
    }
}

struct QueueTimer {
    queue: u64,
    valid_bits: u32,
    pool: vk::CommandPool,
    queries: vk::QueryPool,
    readings: HostBuffer,
    /// The command buffers that go before and after a batch, for each slot so far.
    brackets: Vec<[vk::CommandBuffer; 2]>,
    free: VecDeque<u32>,
    running: VecDeque<Running>,
    is_unbroken: bool,
    /// Signalled after the first timed submit. It tells a GPU that is slow from one whose readings never come.
    first_ended: Option<vk::Fence>,
    has_read: bool,
}

struct Running {
    slot: u32,
    submitted_ns: u64,
    /// The work before it on its queue was not timed.
    is_first: bool,
}

/// A submit with timestamps added, and the arrays that it points to.
#[derive(Default)]
pub struct Bracketed {
    first: (Vec<vk::SubmitInfo<'static>>, Vec<Vec<vk::CommandBuffer>>),
    second: (Vec<vk::SubmitInfo2<'static>>, Vec<Vec<vk::CommandBufferSubmitInfo<'static>>>),
}

impl Bracketed {
    pub fn args(&self, original: &[u64]) -> [u64; 4] {
        let infos = if self.first.0.is_empty() { self.second.0.as_ptr() as u64 } else { self.first.0.as_ptr() as u64 };
        [original[0], original[1], infos, original[3]]
    }
}

impl Timer {
    /// `read_clocks` is `vkGetCalibratedTimestampsEXT`, if the device has it.
    pub fn new(read_clocks: Option<Function>) -> Self {
        // SAFETY: that is its type.
        let read_clocks = read_clocks
            .map(|function| unsafe { std::mem::transmute::<Function, vk::PFN_vkGetCalibratedTimestampsKHR>(function) });
        Self { read_clocks, anchor: None, queues: Vec::new(), has_given_up: false }
    }

    /// `None`, with a note, if this submit cannot be timed.
    pub unsafe fn bracket(&mut self, device: &RawDevice, family: u32, command: u32, args: &[u64]) -> Option<Bracketed> {
        if self.has_given_up {
            return None;
        }
        // SAFETY: the arguments are those of a submit.
        let bracketed = unsafe { self.try_bracket(device, family, command, args) };
        let explain = |why: &Untimed| {
            let detail = match why {
                Untimed::Queue => format!("queue family {family} cannot be timed, so its work counts as idle time"),
                Untimed::DeviceGroup => "submits to a device group cannot be timed, and count as idle time".to_owned(),
                Untimed::Driver(error) => format!("some submits could not be timed ({error}), and count as idle time"),
            };
            COLLECTOR.note(Note::new(NoteKind::Approximate, "live timeline", detail));
        };
        bracketed.inspect_err(explain).inspect(|_| COLLECTOR.set_gpu_method("timestamps around each submit")).ok()
    }

    unsafe fn try_bracket(
        &mut self,
        device: &RawDevice,
        family: u32,
        command: u32,
        args: &[u64],
    ) -> Result<Bracketed, Untimed> {
        let position = self.queues.iter().position(|timer| timer.queue == args[0]).unwrap_or(self.queues.len());
        if position == self.queues.len() {
            self.queues.push(QueueTimer::new(device, args[0], family)?);
        }
        let (timer, mut made) = (&mut self.queues[position], Bracketed::default());
        timer.reserve(device, args[1] as usize)?;
        // SAFETY: the infos are the program's, and the copies point into arrays that `made` owns.
        unsafe {
            if command == cmd::vkQueueSubmit {
                made.first.0 = slice(args[2] as *const vk::SubmitInfo, args[1] as u32).to_vec();
                // A device group's masks are counted against the command buffers.
                let is_plain = |info: &vk::SubmitInfo| linked::<vk::DeviceGroupSubmitInfo>(info.p_next).is_none();
                if !made.first.0.iter().all(is_plain) {
                    return Err(Untimed::DeviceGroup);
                }
                for info in made.first.0.iter_mut().filter(|info| info.command_buffer_count > 0) {
                    let [before, after] = timer.start();
                    let buffers =
                        [&[before], slice(info.p_command_buffers, info.command_buffer_count), &[after]].concat();
                    (info.p_command_buffers, info.command_buffer_count) = (buffers.as_ptr(), buffers.len() as u32);
                    made.first.1.push(buffers);
                }
            } else {
                made.second.0 = slice(args[2] as *const vk::SubmitInfo2, args[1] as u32).to_vec();
                for info in made.second.0.iter_mut().filter(|info| info.command_buffer_info_count > 0) {
                    let [before, after] =
                        timer.start().map(|buffer| vk::CommandBufferSubmitInfo::default().command_buffer(buffer));
                    let buffers =
                        [&[before], slice(info.p_command_buffer_infos, info.command_buffer_info_count), &[after]]
                            .concat();
                    (info.p_command_buffer_infos, info.command_buffer_info_count) =
                        (buffers.as_ptr(), buffers.len() as u32);
                    made.second.1.push(buffers);
                }
            }
        }
        Ok(made)
    }

    /// Call once the driver has taken a submit that is timed.
    ///
    /// # Safety
    /// No other thread may be using the queue.
    pub unsafe fn submitted(&mut self, device: &RawDevice, queue: u64) {
        let is_new = |timer: &&mut QueueTimer| timer.queue == queue && timer.first_ended.is_none();
        let Some(timer) = self.queues.iter_mut().find(is_new).filter(|timer| !timer.running.is_empty()) else { return };
        // SAFETY: the caller's promise, and the fence is new. If this fails, the timer does without.
        unsafe {
            let Ok(fence) = device.api.create_fence(&vk::FenceCreateInfo::default(), None) else { return };
            match device.api.queue_submit(vk::Queue::from_raw(queue), &[], fence) {
                Ok(()) => timer.first_ended = Some(fence),
                Err(_) => device.api.destroy_fence(fence, None),
            }
        }
    }

    /// Call for a submit that is not timed.
    pub fn skip(&mut self) {
        self.queues.iter_mut().for_each(|timer| timer.is_unbroken = false);
    }

    /// Hands the collector every interval that has ended. Returns when the oldest of the rest was submitted.
    pub fn collect(&mut self, device: &RawDevice) -> u64 {
        let period = f64::from(device.properties.limits.timestamp_period);
        if !self.has_given_up && self.queues.iter().any(|timer| timer.is_stuck(device)) {
            self.has_given_up = true;
            self.queues.iter_mut().for_each(|timer| timer.running.clear());
            COLLECTOR.give_up_on_queries();
        }
        let mut settled_ns = u64::MAX;
        for number in 0..self.queues.len() {
            while let Some((running, [start, end])) = self.queues[number].finished() {
                let counter = Counter { valid_bits: self.queues[number].valid_bits, period };
                let since = |anchor: (u64, u64), ticks: u64| counter.time_ns(ticks, anchor, running.submitted_ns);
                let mut anchor = self.calibrated(device).or(self.anchor).unwrap_or((start, running.submitted_ns));
                // Work cannot start before it is submitted. With no shared clock, that is the only calibration.
                if self.read_clocks.is_none() && since(anchor, start) < running.submitted_ns {
                    anchor = (start, running.submitted_ns);
                }
                self.anchor = Some(anchor);
                // If the first batch started late, it was queued behind work that was not timed.
                let start_ns = if running.is_first { running.submitted_ns } else { since(anchor, start) };
                COLLECTOR.gpu(number as u32, start_ns, since(anchor, end).max(start_ns));
            }
            settled_ns =
                settled_ns.min(self.queues[number].running.front().map_or(u64::MAX, |running| running.submitted_ns));
        }
        settled_ns
    }

    /// A new anchor, if the device shares its clock and one is due.
    fn calibrated(&mut self, device: &RawDevice) -> Option<(u64, u64)> {
        let is_due = self.anchor.is_none_or(|anchor| now_ns().saturating_sub(anchor.1) > CALIBRATION_PERIOD_NS);
        let read_clocks = self.read_clocks.filter(|_| is_due)?;
        let domains = [vk::TimeDomainEXT::DEVICE, vk::TimeDomainEXT::CLOCK_MONOTONIC];
        let infos = domains.map(|domain| vk::CalibratedTimestampInfoEXT::default().time_domain(domain));
        let (mut clocks, mut deviation) = ([0; 2], 0);
        // SAFETY: there is a place for each reading.
        let result =
            unsafe { read_clocks(device.api.handle(), 2, infos.as_ptr(), clocks.as_mut_ptr(), &mut deviation) };
        self.read_clocks.take_if(|_| result != vk::Result::SUCCESS);
        self.read_clocks.map(|_| (clocks[0], clocks[1]))
    }

    /// Call as the device ends, when the program has waited for all of its work.
    pub fn destroy(&mut self, device: &RawDevice) {
        for timer in self.queues.drain(..) {
            // SAFETY: they are the timer's own, and no longer in use.
            unsafe {
                if let Some(fence) = timer.first_ended
                    && device.api.wait_for_fences(&[fence], true, FENCE_PATIENCE_NS) != Err(vk::Result::TIMEOUT)
                {
                    device.api.destroy_fence(fence, None);
                }
                device.api.destroy_command_pool(timer.pool, None);
                device.api.destroy_query_pool(timer.queries, None);
            }
        }
    }
}

/// A queue's timestamps.
struct Counter {
    valid_bits: u32,
    period: f64,
}

impl Counter {
    /// When it read `ticks`. A narrow counter may have wrapped any number of times since the anchor, so of the
    /// possible times this is the nearest to `near_ns`.
    fn time_ns(&self, ticks: u64, anchor: (u64, u64), near_ns: u64) -> u64 {
        let unused_bits = 64 - self.valid_bits;
        let expected = (near_ns.wrapping_sub(anchor.1) as i64 as f64 / self.period) as i64;
        let beyond = (ticks.wrapping_sub(anchor.0.wrapping_add_signed(expected)) << unused_bits) as i64 >> unused_bits;
        anchor.1.saturating_add_signed((expected.saturating_add(beyond) as f64 * self.period) as i64)
    }
}

impl QueueTimer {
    fn new(device: &RawDevice, queue: u64, family: u32) -> Result<Self, Untimed> {
        let vk::QueueFamilyProperties { queue_flags, timestamp_valid_bits: valid_bits, .. } =
            device.families[family as usize];
        // A queue that only copies may take timestamps, but can neither reset nor copy them.
        if valid_bits == 0 || !queue_flags.intersects(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE) {
            return Err(Untimed::Queue);
        }
        let readings = HostBuffer::new(&device.api, &device.memory, u64::from(SLOTS) * SLOT_BYTES)?;
        let queries = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2 * SLOTS);
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(family);
        // SAFETY: the infos are complete.
        let (queries, pool) =
            unsafe { (device.api.create_query_pool(&queries, None)?, device.api.create_command_pool(&pool, None)?) };
        let (brackets, free, running, is_unbroken, first_ended, has_read) = Default::default();
        Ok(Self {
            queue,
            valid_bits,
            pool,
            queries,
            readings,
            brackets,
            free,
            running,
            is_unbroken,
            first_ended,
            has_read,
        })
    }

    /// Whether the first batch has ended, and yet has no readings.
    fn is_stuck(&self, device: &RawDevice) -> bool {
        // SAFETY: the fence is the timer's own.
        let is_signalled = |fence| unsafe { device.api.get_fence_status(fence) } == Ok(true);
        !self.has_read && self.first_ended.is_some_and(is_signalled) && self.oldest_readings().is_none()
    }

    /// Makes sure of this many free slots, and of some more, so that the last one to end is not the next to start.
    fn reserve(&mut self, device: &RawDevice, count: usize) -> VkResult<()> {
        const SPARE: usize = 4;
        while self.free.len() < count + SPARE {
            let slot = Some(self.brackets.len() as u32)
                .filter(|slot| *slot < SLOTS)
                .ok_or(vk::Result::ERROR_TOO_MANY_OBJECTS)?;
            let (api, first) = (&device.api, 2 * slot);
            let begin = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::SIMULTANEOUS_USE);
            let (offset, flags) =
                (u64::from(slot) * SLOT_BYTES, vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT);
            // SAFETY: the pool is used only under the timer's lock, and the queries and bytes are this slot's own.
            unsafe {
                let buffers = allocate_command_buffers(api, self.pool, 2)?;
                let [before, after] = [buffers[0], buffers[1]];
                api.begin_command_buffer(before, &begin)?;
                api.cmd_reset_query_pool(before, self.queries, first, 2);
                api.cmd_write_timestamp(before, vk::PipelineStageFlags::TOP_OF_PIPE, self.queries, first);
                api.end_command_buffer(before)?;
                api.begin_command_buffer(after, &begin)?;
                api.cmd_write_timestamp(after, vk::PipelineStageFlags::BOTTOM_OF_PIPE, self.queries, first + 1);
                api.cmd_copy_query_pool_results(after, self.queries, first, 2, self.readings.buffer, offset, 8, flags);
                let to_host = vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::TRANSFER_WRITE);
                let to_host = [to_host.dst_access_mask(vk::AccessFlags::HOST_READ)];
                let (transfer, host) = (vk::PipelineStageFlags::TRANSFER, vk::PipelineStageFlags::HOST);
                api.cmd_pipeline_barrier(after, transfer, host, Default::default(), &to_host, &[], &[]);
                api.end_command_buffer(after)?;
                self.brackets.push([before, after]);
            }
            self.free.push_back(slot);
        }
        Ok(())
    }

    fn reading(&self, slot: u32) -> *mut [u64; 2] {
        self.readings.start().cast::<[u64; 2]>().wrapping_add(slot as usize)
    }

    fn start(&mut self) -> [vk::CommandBuffer; 2] {
        let slot = self.free.pop_front().expect("it was reserved");
        // SAFETY: the slot is inside the buffer, and the GPU is done with it.
        unsafe { self.reading(slot).write_volatile([UNREAD; 2]) };
        let is_first = !std::mem::replace(&mut self.is_unbroken, true);
        self.running.push_back(Running { slot, submitted_ns: now_ns(), is_first });
        self.brackets[slot as usize]
    }

    fn oldest_readings(&self) -> Option<[u64; 2]> {
        // SAFETY: the slot is inside the buffer. The second read cannot see a value that is half written.
        let read = |slot| unsafe { self.reading(slot).read_volatile() };
        let slot = self.running.front().map(|running| running.slot).filter(|slot| !read(*slot).contains(&UNREAD))?;
        Some(read(slot))
    }

    fn finished(&mut self) -> Option<(Running, [u64; 2])> {
        let (ticks, running) = (self.oldest_readings()?, self.running.pop_front()?);
        self.free.push_back(running.slot);
        self.has_read = true;
        Some((running, ticks))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_narrow_counter_may_wrap_between_the_anchor_and_a_reading() {
        const SECOND: u64 = 1_000_000_000;
        // It wraps every 69 s.
        let counter = Counter { valid_bits: 36, period: 1.0 };
        let ticks_at = |time_ns: u64| (time_ns + 7) % (1 << 36);
        let anchor = (ticks_at(500 * SECOND), 500 * SECOND);
        for time_ns in [300, 450, 499, 501, 550, 700].map(|seconds| seconds * SECOND) {
            assert_eq!(counter.time_ns(ticks_at(time_ns), anchor, time_ns - SECOND), time_ns);
        }
    }
}
