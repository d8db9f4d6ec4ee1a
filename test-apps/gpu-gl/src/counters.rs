//! `GL_AMD_performance_monitor` with some of radeonsi's names, and `GL_INTEL_performance_query` with some of iris's.
//! `MESA_EXTENSION_OVERRIDE` chooses which is listed. Each counter follows from the number of vertices or groups in its
//! query, so that a test can predict it.

use crate::entry::Call;
use gpu_model::{Trait, options};
use retake_gl_schema::abi::Returned;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Command, id};
use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};

/// A name, a type, and the value for so many items.
type Counter = (&'static str, u32, fn(u64) -> f64);

/// Of a monitor's groups, each of which can run two at once.
const GROUPS: [&[Counter]; 2] = [
    &[
        ("GRBM_0002", GL_UNSIGNED_INT64_AMD, |items| 100.0 * items as f64),
        ("GRBM_0006", GL_UNSIGNED_INT64_AMD, |items| 30.0 * items as f64),
        ("GRBM_0011", GL_UNSIGNED_INT64_AMD, |items| 55.0 * items as f64),
        ("GRBM_0013", GL_UNSIGNED_INT64_AMD, |items| 65.0 * items as f64),
    ],
    &[("Waves", GL_UNSIGNED_INT, |items| items as f64), ("VALU Busy", GL_PERCENTAGE_AMD, |_| 75.0)],
];
const ROOM: usize = 2;
/// The kinds of query, numbered from 1 as their counters are. Only the first needs no permission.
const KINDS: [&[Counter]; 3] = [
    &[("N vertices submitted", GL_PERFQUERY_COUNTER_DATA_UINT64_INTEL, |items| items as f64)],
    &[
        ("EU Active", GL_PERFQUERY_COUNTER_DATA_FLOAT_INTEL, |_| 75.0),
        ("GTI Read Throughput", GL_PERFQUERY_COUNTER_DATA_UINT64_INTEL, |items| 16.0 * items as f64),
    ],
    &[
        ("VS Threads Dispatched", GL_PERFQUERY_COUNTER_DATA_UINT32_INTEL, |items| items as f64),
        ("VF Bottleneck", GL_PERFQUERY_COUNTER_DATA_DOUBLE_INTEL, |_| 12.5),
    ],
];
/// In a query's result, each counter has this many bytes.
const SLOT: usize = 8;

/// A monitor or a query.
#[derive(Default)]
struct Object {
    /// A group and a counter, or for a query only its kind.
    chosen: Vec<[u32; 2]>,
    is_running: bool,
    items: u64,
}

fn objects() -> MutexGuard<'static, BTreeMap<u32, Object>> {
    static OBJECTS: Mutex<BTreeMap<u32, Object>> = Mutex::new(BTreeMap::new());
    OBJECTS.lock().unwrap()
}

pub fn count(items: u64) {
    objects().values_mut().filter(|object| object.is_running).for_each(|object| object.items += items);
}

pub fn handler(command: &Command) -> Option<fn(&Call) -> Returned> {
    let is_ours = command.name.contains("Perf") && (command.name.ends_with("AMD") || command.name.ends_with("INTEL"));
    (is_ours && options().has(Trait::Counters)).then_some(|call| {
        handle(call);
        Returned::default()
    })
}

fn handle(call: &Call) {
    let (first, is_refused) = (call.uint(0), options().has(Trait::CountersRefused));
    let kinds = if is_refused { 1 } else { KINDS.len() as u32 };
    let grouped = || GROUPS[first as usize][call.uint(1) as usize];
    match call.command.id {
        id::glGetPerfMonitorGroupsAMD => list(call, 0, GROUPS.len()),
        id::glGetPerfMonitorCountersAMD => {
            list(call, 1, GROUPS[first as usize].len());
            put(call, 2, &(ROOM as u32).to_ne_bytes());
        }
        id::glGetPerfMonitorCounterStringAMD => put(call, 4, format!("{}\0", grouped().0).as_bytes()),
        id::glGetPerfMonitorCounterInfoAMD => call.answer(grouped().1),
        id::glGenPerfMonitorsAMD => create(call, Vec::new()),
        id::glSelectPerfMonitorCountersAMD => {
            let counters = (0..call.uint(3) as usize).map(|at| [call.uint(2), word(call, 4, at)]);
            objects().get_mut(&first).unwrap().chosen.extend(counters);
        }
        id::glGetPerfMonitorCounterDataAMD => monitor_result(call),
        id::glDeletePerfMonitorsAMD => _ = objects().remove(&word(call, 1, 0)),

        id::glGetFirstPerfQueryIdINTEL => call.answer(1_u32),
        id::glGetNextPerfQueryIdINTEL => call.answer(if first < kinds { first + 1 } else { 0 }),
        id::glGetPerfQueryInfoINTEL => {
            let count = KINDS[first as usize - 1].len();
            put(call, 3, &((count * SLOT) as u32).to_ne_bytes());
            put(call, 4, &(count as u32).to_ne_bytes());
        }
        id::glGetPerfCounterInfoINTEL => {
            let at = call.uint(1) - 1;
            let (name, data_type, _) = KINDS[first as usize - 1][at as usize];
            put(call, 3, format!("{name}\0").as_bytes());
            put(call, 6, &(at * SLOT as u32).to_ne_bytes());
            put(call, 9, &data_type.to_ne_bytes());
        }
        id::glCreatePerfQueryINTEL => create(call, vec![[first, 0]]),
        id::glGetPerfQueryDataINTEL => {
            let query = &objects()[&first];
            let slot = |counter| bytes(counter, query.items).into_iter().chain([0; SLOT]).take(SLOT);
            answer(call, &KINDS[query.chosen[0][0] as usize - 1].iter().flat_map(slot).collect::<Vec<_>>());
        }
        id::glDeletePerfQueryINTEL => _ = objects().remove(&first),

        id::glBeginPerfMonitorAMD | id::glBeginPerfQueryINTEL => {
            let mut objects = objects();
            let object = objects.get_mut(&first).unwrap();
            let is_crowded = |group: u32| object.chosen.iter().filter(|other| other[0] == group).count() > ROOM;
            object.is_running = !is_refused && !object.chosen.iter().any(|counter| is_crowded(counter[0]));
            if !object.is_running {
                // Only Mesa can raise an error.
                Call::new(id::glEnable, &[0]).forward();
            }
        }
        id::glEndPerfMonitorAMD | id::glEndPerfQueryINTEL => objects().get_mut(&first).unwrap().is_running = false,
        _ => panic!("the test GPU does not model {}", call.command.name),
    }
}

fn create(call: &Call, chosen: Vec<[u32; 2]>) {
    let mut objects = objects();
    let name = objects.keys().last().map_or(1, |last| last + 1);
    objects.insert(name, Object { chosen, ..Object::default() });
    call.answer(name);
}

/// The extension allows any order, so this one is backwards.
fn monitor_result(call: &Call) {
    let monitor = &objects()[&call.uint(0)];
    let result = |&[group, counter]: &[u32; 2]| {
        let value = bytes(&GROUPS[group as usize][counter as usize], monitor.items);
        [&group.to_ne_bytes()[..], &counter.to_ne_bytes(), &value].concat()
    };
    match call.uint(1) {
        GL_PERFMON_RESULT_AVAILABLE_AMD => answer(call, &1_u32.to_ne_bytes()),
        _ => answer(call, &monitor.chosen.iter().rev().flat_map(result).collect::<Vec<_>>()),
    }
}

fn bytes((_, data_type, value): &Counter, items: u64) -> Vec<u8> {
    match *data_type {
        GL_UNSIGNED_INT | GL_PERFQUERY_COUNTER_DATA_UINT32_INTEL => (value(items) as u32).to_ne_bytes().into(),
        GL_PERCENTAGE_AMD | GL_PERFQUERY_COUNTER_DATA_FLOAT_INTEL => (value(items) as f32).to_ne_bytes().into(),
        GL_PERFQUERY_COUNTER_DATA_DOUBLE_INTEL => value(items).to_ne_bytes().into(),
        _ => (value(items) as u64).to_ne_bytes().into(),
    }
}

/// For a command whose last parameters are the room for its data, the data, and how many bytes were written.
fn answer(call: &Call, data: &[u8]) {
    assert!(data.len() <= call.uint(2) as usize, "{} has too little room", call.command.name);
    put(call, 3, data);
    call.answer(data.len() as u32);
}

/// For a command that gives the number of ids, and in its last two parameters has the room for them and the ids.
fn list(call: &Call, number_at: usize, number: usize) {
    let last = call.command.params.len() - 1;
    put(call, number_at, &(number as u32).to_ne_bytes());
    put(call, last, &(0..call.uint(last - 1).min(number as u32)).flat_map(u32::to_ne_bytes).collect::<Vec<_>>());
}

fn put(call: &Call, output: usize, bytes: &[u8]) {
    if call.words[output] != 0 {
        // SAFETY: the program has made room for the answer.
        unsafe { (call.words[output] as *mut u8).copy_from(bytes.as_ptr(), bytes.len()) }
    }
}

fn word(call: &Call, array: usize, at: usize) -> u32 {
    // SAFETY: the program passes that many.
    unsafe { *(call.words[array] as *const u32).add(at) }
}
