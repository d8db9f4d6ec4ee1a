//! Hardware counters through `VK_KHR_performance_query`.
//!
//! A set of counters that needs several passes would have one command buffer submitted several times, and each would
//! meet the depths that the last one left. So each pool holds only what fits one pass, and gets a whole replay.

use crate::device::Device;
use crate::failed;
use crate::plan::{Plan, Unit};
use crate::player::{CommandRecorder, Observer, Player};
use crate::shaders::text;
use crate::timed::TimedPlayer;
use crate::timers::sole_event;
use ash::vk::{self, PerformanceCounterScopeKHR as Scope, PerformanceCounterStorageKHR as Storage};
use retake_replay::Error;
use retake_replay::counters::{Counting, INTEL_PERMISSION, Sample, Source};
use std::ops::Range;
use std::rc::Rc;
use std::time::{Duration, Instant};

pub const EXTENSION: &str = "VK_KHR_performance_query";
const INTEL: u32 = 0x8086;
/// For the lock, and for results whose commands have ended.
const PATIENCE: Duration = Duration::from_secs(2);

impl Counting for TimedPlayer<'_> {
    fn counters(&mut self) -> Result<Option<Box<dyn Source + '_>>, Error> {
        let device = self.player.objects.device;
        if device.offers.has(EXTENSION) {
            return Ok(Some(Box::new(PerformanceQueries::new(&mut self.player)?)));
        }
        // Without the permission, the extension is not even listed.
        match device.properties.vendor_id {
            INTEL => Err(Error::Unavailable(format!("the driver does not offer {EXTENSION}; {INTEL_PERMISSION}"))),
            _ => Ok(None),
        }
    }

    fn play_plainly(&mut self) -> Result<(), Error> {
        struct Plain;
        impl Observer for Plain {}
        self.player.play(&self.player.plan(), &mut Plain).map(drop)
    }

    fn device_uuid(&self) -> Option<[u8; 16]> {
        let (device, mut ids) = (self.player.objects.device, vk::PhysicalDeviceIDProperties::default());
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut ids);
        // SAFETY: it only asks.
        unsafe { device.instance.api.get_physical_device_properties2(device.physical, &mut properties) };
        Some(ids.device_uuid)
    }
}

/// Holds the profiling lock for as long as it lives.
struct PerformanceQueries<'p, 'a> {
    player: &'p mut Player<'a>,
    instance: ash::khr::performance_query::Instance,
    lock: ash::khr::performance_query::Device,
    /// In the driver's order.
    counters: Vec<(String, vk::PerformanceCounterKHR<'static>)>,
    /// With each of the counted events in a render pass of its own.
    isolated: Option<Rc<Plan<'a>>>,
}

impl<'p, 'a> PerformanceQueries<'p, 'a> {
    fn new(player: &'p mut Player<'a>) -> Result<Self, Error> {
        let device = player.objects.device;
        let instance = ash::khr::performance_query::Instance::new(&device.instance.entry, &device.instance.api);
        let (physical, family, listing) = (device.physical, device.family, failed("listing the counters"));
        // SAFETY: it only asks.
        let count =
            unsafe { instance.enumerate_physical_device_queue_family_performance_query_counters_len(physical, family) };
        let count = count.map_err(&listing)?;
        let (mut counters, mut descriptions) = (vec![Default::default(); count], vec![Default::default(); count]);
        // SAFETY: both arrays have room for them all.
        unsafe {
            instance.enumerate_physical_device_queue_family_performance_query_counters(
                physical,
                family,
                &mut counters,
                &mut descriptions,
            )
        }
        .map_err(&listing)?;
        let counters = descriptions.iter().map(|it| text(it.name_as_c_str())).zip(counters).collect();

        let lock = ash::khr::performance_query::Device::new(&device.instance.api, &device.api);
        let wait = vk::AcquireProfilingLockInfoKHR::default().timeout(PATIENCE.as_nanos() as u64);
        // SAFETY: the extension is enabled.
        unsafe { lock.acquire_profiling_lock(&wait) }.map_err(|error| {
            let permission = (device.properties.vendor_id == INTEL).then(|| format!("; {INTEL_PERMISSION}"));
            Error::Unavailable(format!(
                "the driver refused the profiling lock (VK_{error:?}), which another profiler may hold{}",
                permission.unwrap_or_default()
            ))
        })?;
        Ok(Self { player, instance, lock, counters, isolated: None })
    }

    fn indices(&self, names: &[&str]) -> Vec<u32> {
        names.iter().filter_map(|name| Some(self.counters.iter().position(|(own, _)| own == name)? as u32)).collect()
    }

    fn selection<'i>(&self, indices: &'i [u32]) -> vk::QueryPoolPerformanceCreateInfoKHR<'i> {
        let family = self.player.objects.device.family;
        vk::QueryPoolPerformanceCreateInfoKHR::default().queue_family_index(family).counter_indices(indices)
    }

    fn count(&mut self, pass: &mut CountingPass) -> Result<(), Error> {
        let plan = match &self.isolated {
            _ if pass.takes_whole_batches => self.player.plan(),
            Some(isolated) => Rc::clone(isolated),
            None => {
                let isolated = self.player.isolated(|range| pass.events.iter().any(|event| range.contains(event)))?;
                Rc::clone(self.isolated.insert(isolated))
            }
        };
        // These queries may not be reset in the command buffer that begins them.
        self.player.record(|recorder| {
            let (api, count) = (&recorder.objects.device.api, pass.events.len() as u32);
            // SAFETY: the command buffer is recording, outside a render pass.
            unsafe { api.cmd_reset_query_pool(recorder.job.commands, pass.pool, 0, count) };
            Ok(())
        })?;
        self.player.play(&plan, pass).map(drop)
    }
}

impl Drop for PerformanceQueries<'_, '_> {
    fn drop(&mut self) {
        // SAFETY: the lock is held, and every command buffer with such a query has been freed.
        unsafe { self.lock.release_profiling_lock() };
    }
}

impl Source for PerformanceQueries<'_, '_> {
    fn name(&self) -> &'static str {
        EXTENSION
    }

    fn offered(&self) -> Vec<String> {
        self.counters.iter().map(|(name, _)| name.clone()).collect()
    }

    fn fits_one_pass(&self, counters: &[&str]) -> bool {
        let (physical, indices) = (self.player.objects.device.physical, self.indices(counters));
        // SAFETY: it only asks, about counters that exist.
        unsafe {
            self.instance.get_physical_device_queue_family_performance_query_passes(physical, &self.selection(&indices))
                == 1
        }
    }

    fn read(&mut self, counters: &[&str], events: &[usize]) -> Result<Vec<Sample>, Error> {
        let (device, indices) = (self.player.objects.device, self.indices(counters));
        let chosen: Vec<_> = indices.iter().map(|index| self.counters[*index as usize].1).collect();
        let mut selection = self.selection(&indices);
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::PERFORMANCE_QUERY_KHR)
            .query_count(events.len() as u32)
            .push_next(&mut selection);
        // SAFETY: the info is complete, and the feature is enabled.
        let pool = unsafe { device.api.create_query_pool(&info, None) }
            .map_err(|error| Error::Unavailable(format!("the driver made no pool for them (VK_{error:?})")))?;
        let takes_whole_batches = chosen.iter().any(|counter| counter.scope == Scope::COMMAND_BUFFER);
        let mut pass = CountingPass { pool, events, takes_whole_batches, spans: Vec::new() };
        // After a failure here the GPU may still use the pool, which is then left to the device.
        self.count(&mut pass)?;
        let sample = |(query, span)| Ok((span, results(device, pool, query, &chosen)?));
        let samples = (0..).zip(pass.spans).map(sample).collect();
        // SAFETY: its commands have ended.
        unsafe { device.api.destroy_query_pool(pool, None) };
        samples
    }
}

/// Asks without waiting, since a driver's own wait has no limit.
fn results(
    device: &Device,
    pool: vk::QueryPool,
    query: u32,
    counters: &[vk::PerformanceCounterKHR],
) -> Result<Vec<Option<f64>>, Error> {
    let (mut results, start) = (vec![vk::PerformanceCounterResultKHR::default(); counters.len()], Instant::now());
    let (read, bytes) = (device.api.fp_v1_0().get_query_pool_results, size_of_val(&results[..]));
    loop {
        let (data, flags) = (results.as_mut_ptr().cast(), vk::QueryResultFlags::empty());
        // SAFETY: there is room for one result of each of the pool's counters.
        match unsafe { read(device.api.handle(), pool, query, 1, bytes, data, bytes as u64, flags) } {
            vk::Result::SUCCESS => break,
            vk::Result::NOT_READY if start.elapsed() < PATIENCE => std::thread::sleep(Duration::from_millis(1)),
            vk::Result::NOT_READY => return Err(Error::Unavailable("the driver's queries never completed".into())),
            error => return Err(failed("reading counters")(error)),
        }
    }
    // SAFETY: a counter's storage names the member that the driver wrote.
    let value = |(counter, result): (&vk::PerformanceCounterKHR, vk::PerformanceCounterResultKHR)| unsafe {
        match counter.storage {
            Storage::INT32 => Some(result.int32.into()),
            Storage::UINT32 => Some(result.uint32.into()),
            Storage::INT64 => Some(result.int64 as f64),
            Storage::UINT64 => Some(result.uint64 as f64),
            Storage::FLOAT32 => Some(result.float32.into()),
            Storage::FLOAT64 => Some(result.float64),
            _ => None,
        }
    };
    Ok(counters.iter().zip(results).map(value).collect())
}

struct CountingPass<'e> {
    pool: vk::QueryPool,
    events: &'e [usize],
    takes_whole_batches: bool,
    /// The events of each query so far.
    spans: Vec<Range<usize>>,
}

impl CountingPass<'_> {
    /// Units begin and end outside any render pass, as some counters' queries must.
    fn query(&mut self, recorder: &mut CommandRecorder, units: &[Unit], span: Range<usize>) {
        let (api, query) = (&recorder.objects.device.api, self.spans.len() as u32);
        // SAFETY: the command buffer is recording, the query has been reset, and the lock is held.
        unsafe { api.cmd_begin_query(recorder.job.commands, self.pool, query, vk::QueryControlFlags::empty()) };
        units.iter().for_each(|unit| recorder.run(unit));
        // SAFETY: it is active.
        unsafe { api.cmd_end_query(recorder.job.commands, self.pool, query) };
        self.spans.push(span);
    }

    /// Such a query must be the first and the last command of its buffer, where a job has barriers. So the batch gets
    /// a buffer of its own, which runs ahead of the job's.
    fn query_batch(
        &mut self,
        recorder: &mut CommandRecorder,
        units: &[Unit],
        span: Range<usize>,
    ) -> Result<(), vk::Result> {
        let (device, api) = (recorder.objects.device, &recorder.objects.device.api);
        // SAFETY: the objects are this function's own, and are destroyed once the queue has finished with them.
        unsafe {
            let pool =
                api.create_command_pool(&vk::CommandPoolCreateInfo::default().queue_family_index(device.family), None)?;
            let own = retake_vulkan_transfer::allocate_command_buffers(api, pool, 1)?;
            api.begin_command_buffer(own[0], &vk::CommandBufferBeginInfo::default())?;
            let jobs = std::mem::replace(&mut recorder.job.commands, own[0]);
            self.query(recorder, units, span);
            recorder.job.commands = jobs;
            api.end_command_buffer(own[0])?;
            api.queue_submit(device.queue, &[vk::SubmitInfo::default().command_buffers(&own)], vk::Fence::null())?;
            api.queue_wait_idle(device.queue)?;
            api.destroy_command_pool(pool, None);
        }
        Ok(())
    }
}

impl Observer for CountingPass<'_> {
    fn batch(&mut self, recorder: &mut CommandRecorder, units: &[Unit]) -> Result<(), Error> {
        let mut events = units.iter().flatten().filter_map(|step| step.event);
        let span = events.next().map_or(0..0, |first| first..events.next_back().unwrap_or(first) + 1);
        if self.takes_whole_batches && self.events.iter().any(|event| span.contains(event)) {
            return self.query_batch(recorder, units, span).map_err(failed("counting a batch"));
        }
        for unit in units {
            match sole_event(unit).filter(|event| self.events.contains(event)) {
                Some(event) => {
                    recorder.job.barrier();
                    self.query(recorder, std::slice::from_ref(unit), event..event + 1);
                }
                None => recorder.run_until(unit, self.events.last().copied().unwrap_or(0)),
            }
        }
        Ok(())
    }
}
