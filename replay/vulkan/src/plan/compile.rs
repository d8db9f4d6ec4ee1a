//! Makes pipelines and shader objects on every core. The driver's own disk cache makes a second start quick.

use super::step::at;
use crate::device::call_on;
use crate::objects::Objects;
use ash::vk::Handle;
use retake_format::Call;
use retake_replay::{Error, Progress};
use retake_vulkan_schema::{Class, Fields, Function, Prepared};
use std::collections::HashSet;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Enough to keep many cores busy, with the progress still moving.
const MOST_WAITING: usize = 256;
/// As much as a main thread has, which is what drivers' compilers are tested with.
const STACK_BYTES: usize = 8 << 20;

#[derive(Default)]
pub struct Compilations {
    waiting: Vec<Compilation>,
    keys: HashSet<(Class, u64)>,
}

struct Compilation {
    key: (Class, u64),
    position: usize,
    call: Call,
    prepared: Prepared,
    function: Function,
    made: OnceLock<Result<u64, Error>>,
}

impl Compilations {
    pub fn add(&mut self, objects: &Objects, key: (Class, u64), position: usize, call: Call) -> Result<(), Error> {
        let (prepared, function) = (objects.prepare(&call)?, objects.device.function(call.command)?);
        self.keys.insert(key);
        self.waiting.push(Compilation { key, position, call, prepared, function, made: OnceLock::new() });
        Ok(())
    }

    /// Whether those that wait are to be made before this call, as a library must be before what links it.
    pub fn must_precede(&self, call: &Call) -> bool {
        let mut names_one = false;
        call.visit_handles(|_, class, id| names_one |= self.keys.contains(&(class, id)));
        names_one || self.waiting.len() >= MOST_WAITING
    }

    pub fn finish(&mut self, objects: &mut Objects, progress: &Progress) -> Result<(), Error> {
        let (waiting, next, device) = (std::mem::take(self).waiting, AtomicUsize::new(0), objects.device.api.handle());
        let work = || {
            while let Some(it) = waiting.get(next.fetch_add(1, Relaxed)) {
                Progress::enter_call_on_this_thread(it.position);
                // SAFETY: the call was checked, and Vulkan lets any thread make objects.
                it.made.get_or_init(|| unsafe { call_on(device.as_raw(), it.function, &it.prepared) });
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..std::thread::available_parallelism().map_or(1, usize::from).min(waiting.len()) {
                std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
            }
            // A hang is then blamed on the earliest that has not ended.
            for it in &waiting {
                progress.enter_call(it.position);
                it.made.wait();
            }
            Ok(())
        })
        .map_err(|error: std::io::Error| Error::Unavailable(format!("cannot start a thread: {error}")))?;
        let mut first_error = None;
        for Compilation { key, position, call, made, .. } in waiting {
            match made.into_inner().expect("each was waited for") {
                Ok(handle) => _ = objects.insert(key, handle, call),
                Err(error) => _ = first_error.get_or_insert(at(position, error)),
            }
        }
        first_error.map_or(Ok(()), Err)
    }
}
