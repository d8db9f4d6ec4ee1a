//! Finds when the GPU is busy in the running program, by a timestamp before and after each batch of a submit.
//!
//! The GPU copies the readings into mapped memory itself. Asking for them would disturb what is measured: lavapipe
//! waits for the whole device in `vkGetQueryPoolResults`.

use crate::live::COLLECTOR;
use crate::raw_device::RawDevice;
use crate::{linked, slice};
use ash::prelude::VkResult;
use ash::vk;
use retake_format::{Note, NoteKind};
use retake_runtime::now_ns;
use retake_vulkan_schema::{Function, cmd};
use retake_vulkan_transfer::{HostBuffer, allocate_command_buffers};
use std::collections::VecDeque;

/// Batches that may be in flight on one queue.
const SLOTS: u32 = 1024;
const SLOT_BYTES: u64 = 16;
const CALIBRATION_PERIOD_NS: u64 = 500_000_000;

pub struct Timer {
    read_clocks: Option<vk::PFN_vkGetCalibratedTimestampsKHR>,
    /// A reading of the GPU's clock, and the time when it read that.
    anchor: Option<(u64, u64)>,
    queues: Vec<QueueTimer>,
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
        Self { read_clocks, anchor: None, queues: Vec::new() }
    }

    /// `None`, with a note, if this submit cannot be timed.
    pub unsafe fn bracket(&mut self, device: &RawDevice, family: u32, command: u32, args: &[u64]) -> Option<Bracketed> {
        // SAFETY: the arguments are those of a submit.
        let bracketed = unsafe { self.try_bracket(device, family, command, args) };
        let explain = |error: &vk::Result| {
            let detail = format!("some submits could not be timed ({error}), and count as idle time");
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
    ) -> VkResult<Bracketed> {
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
                    return Err(vk::Result::ERROR_FEATURE_NOT_PRESENT);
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

    /// Call for a submit that is not timed.
    pub fn skip(&mut self) {
        self.queues.iter_mut().for_each(|timer| timer.is_unbroken = false);
    }

    /// Hands the collector every interval that has ended. Returns when the oldest of the rest was submitted.
    pub fn collect(&mut self, device: &RawDevice) -> u64 {
        let period = f64::from(device.properties.limits.timestamp_period);
        let mut settled_ns = u64::MAX;
        for number in 0..self.queues.len() {
            while let Some((running, [start, end])) = self.queues[number].finished() {
                let unused_bits = 64 - self.queues[number].valid_bits;
                let since = |anchor: (u64, u64), ticks: u64| {
                    let ticks = (ticks.wrapping_sub(anchor.0) << unused_bits) as i64 >> unused_bits;
                    anchor.1.saturating_add_signed((ticks as f64 * period) as i64)
                };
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
                device.api.destroy_command_pool(timer.pool, None);
                device.api.destroy_query_pool(timer.queries, None);
            }
        }
    }
}

impl QueueTimer {
    fn new(device: &RawDevice, queue: u64, family: u32) -> VkResult<Self> {
        let vk::QueueFamilyProperties { queue_flags, timestamp_valid_bits: valid_bits, .. } =
            device.families[family as usize];
        if valid_bits == 0 || !queue_flags.intersects(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE) {
            return Err(vk::Result::ERROR_FEATURE_NOT_PRESENT);
        }
        let readings = HostBuffer::new(&device.api, &device.memory, u64::from(SLOTS) * SLOT_BYTES)?;
        let queries = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2 * SLOTS);
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(family);
        // SAFETY: the infos are complete.
        let (queries, pool) =
            unsafe { (device.api.create_query_pool(&queries, None)?, device.api.create_command_pool(&pool, None)?) };
        let (brackets, free, running) = Default::default();
        Ok(Self { queue, valid_bits, pool, queries, readings, brackets, free, running, is_unbroken: false })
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
        unsafe { self.reading(slot).write_volatile([0; 2]) };
        let is_first = !std::mem::replace(&mut self.is_unbroken, true);
        self.running.push_back(Running { slot, submitted_ns: now_ns(), is_first });
        self.brackets[slot as usize]
    }

    fn finished(&mut self) -> Option<(Running, [u64; 2])> {
        // SAFETY: the slot is inside the buffer. The second read cannot see a value that is half written.
        let read = |slot| unsafe { self.reading(slot).read_volatile() };
        let slot = self.running.front().map(|running| running.slot).filter(|slot| !read(*slot).contains(&0))?;
        let ticks = read(slot);
        self.free.push_back(slot);
        Some((self.running.pop_front()?, ticks))
    }
}
