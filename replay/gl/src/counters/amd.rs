//! `GL_AMD_performance_monitor`: counters come in groups, and each group can run only so many at once.

use super::{Extension, MAX_NAME_BYTES, Storage, address, succeeds};
use retake_gl_driver::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::{call, id};
use std::collections::HashMap;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(2);
/// A result is a group, a counter and a value.
const MAX_RESULT_WORDS: usize = 4;

#[derive(Clone, Copy)]
struct Counter {
    group: u32,
    id: u32,
    /// How many of its group can run at once.
    room: usize,
    storage: Storage,
}

pub struct Groups(HashMap<String, Counter>);

impl Groups {
    /// `None` if there are no counters, as with a Mesa driver that has the extension only in name.
    pub fn list(gl: &Gl) -> Option<Self> {
        // SAFETY: the driver is told how long the array is.
        let groups =
            listed(|count, length, ids| unsafe { succeeds(gl, id::glGetPerfMonitorGroupsAMD, &[count, length, ids]) });
        let mut all = HashMap::new();
        for group in groups {
            let mut room = 0_u32;
            // SAFETY: likewise, and `room` takes one number.
            let ids = listed(|count, length, ids| unsafe {
                succeeds(gl, id::glGetPerfMonitorCountersAMD, &[group.into(), count, address(&mut room), length, ids])
            });
            for id in ids {
                let (name, _) = gl.text(id::glGetPerfMonitorCounterStringAMD, &[group, id], MAX_NAME_BYTES as u32);
                let storage = match gl.uint_of(id::glGetPerfMonitorCounterInfoAMD, &[group, id, GL_COUNTER_TYPE_AMD]) {
                    GL_UNSIGNED_INT => Storage::U32,
                    GL_UNSIGNED_INT64_AMD => Storage::U64,
                    GL_FLOAT | GL_PERCENTAGE_AMD => Storage::F32,
                    _ => continue,
                };
                let counter = Counter { group, id, room: room as usize, storage };
                all.entry(String::from_utf8_lossy(&name).into_owned()).or_insert(counter);
            }
        }
        (!all.is_empty()).then_some(Self(all))
    }

    fn find(&self, names: &[&str]) -> Vec<Counter> {
        names.iter().filter_map(|name| self.0.get(*name).copied()).collect()
    }

    fn results(&self, gl: &Gl, monitor: u32, counters: &[Counter]) -> Option<Vec<Option<f64>>> {
        let ask = |question: u32, words: &mut [u32]| {
            let (mut written, bytes) = (0_u32, size_of_val(words) as u64);
            let arguments = [monitor.into(), question.into(), bytes, address(words), address(&mut written)];
            // SAFETY: the driver is told how much room there is, which is enough for any answer.
            unsafe { succeeds(gl, id::glGetPerfMonitorCounterDataAMD, &arguments) }.then_some(written as usize)
        };
        let (start, mut is_ready) = (Instant::now(), [0]);
        while ask(GL_PERFMON_RESULT_AVAILABLE_AMD, &mut is_ready).map(|_| is_ready[0] == 0)? {
            (start.elapsed() < PATIENCE).then(|| std::thread::sleep(Duration::from_millis(1)))?;
        }
        let mut words = vec![0; counters.len() * MAX_RESULT_WORDS];
        let written = ask(GL_PERFMON_RESULT_AMD, &mut words)?;
        // They may come in any order.
        let (mut values, mut rest) = (vec![None; counters.len()], words.get(..written / 4)?);
        while let [group, id, value @ ..] = rest {
            let position = counters.iter().position(|counter| (counter.group, counter.id) == (*group, *id))?;
            values[position] = counters[position].storage.read(bytemuck::cast_slice(value));
            rest = value.get(counters[position].storage.bytes() / 4..)?;
        }
        Some(values)
    }
}

/// Asks for the number of ids, and then for them. `ask` takes where the number goes, and an array's length and address.
fn listed(mut ask: impl FnMut(u64, u64, u64) -> bool) -> Vec<u32> {
    let mut count = 0_i32;
    ask(address(&mut count), 0, 0);
    let mut ids = vec![0_u32; count.max(0) as usize];
    if ask(address(&mut count), ids.len() as u64, address(&mut ids[..])) { ids } else { Vec::new() }
}

impl Extension for Groups {
    fn name(&self) -> &'static str {
        "GL_AMD_performance_monitor"
    }

    fn offered(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    fn fits_one_pass(&self, counters: &[&str]) -> bool {
        let counters = self.find(counters);
        counters.iter().all(|one| counters.iter().filter(|other| other.group == one.group).count() <= one.room)
    }

    fn begin(&self, gl: &Gl, counters: &[&str]) -> Result<u32, String> {
        let monitor = gl.generate(id::glGenPerfMonitorsAMD);
        // SAFETY: the list is of one counter.
        let select = |mut counter: Counter| unsafe {
            let arguments = [monitor.into(), GL_TRUE.into(), counter.group.into(), 1, address(&mut counter.id)];
            succeeds(gl, id::glSelectPerfMonitorCountersAMD, &arguments)
        };
        if self.find(counters).into_iter().all(select) && gl.succeeds(&call!(glBeginPerfMonitorAMD(monitor))) {
            return Ok(monitor);
        }
        delete(gl, monitor);
        Err("the driver would not start a monitor, as when another profiler has the counters".to_owned())
    }

    fn end(&self, gl: &Gl, monitor: u32, counters: &[&str]) -> Result<Vec<Option<f64>>, String> {
        gl.run_all(&[call!(glEndPerfMonitorAMD(monitor)), call!(glFinish())]);
        let values = self.results(gl, monitor, &self.find(counters));
        delete(gl, monitor);
        values.ok_or_else(|| "a monitor gave no result".to_owned())
    }
}

fn delete(gl: &Gl, mut monitor: u32) {
    // SAFETY: the list is of one monitor.
    unsafe { succeeds(gl, id::glDeletePerfMonitorsAMD, &[1, address(&mut monitor)]) };
}
