//! The log of each command buffer.
//!
//! A reusable buffer may date from load time, so all of its commands are logged. One that is submitted once needs only
//! the commands that change layouts, until a capture is near. The program may not use a buffer on two threads at once,
//! so its log needs no lock.

use crate::device::Device;
use crate::effects::{self, Effect, has_lasting_effect};
use crate::tracking::{Object, Objects, descriptors};
use crate::{live, lock, readiness, slice};
use ash::vk;
use retake_format::Call;
use retake_runtime::guard::shielded;
use retake_runtime::{RawStack, thread_number};
use retake_vulkan_schema::rays::writes_structures;
use retake_vulkan_schema::{COMMANDS, Class, Fields, Function, Kind, Operation, PlainArray, Reader, cmd, operation};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::UnsafeCell;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU64};
use std::sync::{Arc, Mutex};

const CACHE_BITS: u32 = 12;
/// In the words of a log, this stands for the next of its calls.
const NEXT_CALL: u64 = u64::MAX;
const MOST_ARRAYS: usize = 4;
const QUICK_ARRAY_BYTES: usize = 256;
/// The most that a command takes which is logged in place.
const QUICK_WORDS: usize = 16 + MOST_ARRAYS * QUICK_ARRAY_BYTES / 8;

/// Recently used buffers by a hash of their handle, so that finding one takes no lock.
static CACHE: [AtomicPtr<CommandBuffer>; 1 << CACHE_BITS] = [const { AtomicPtr::new(std::ptr::null_mut()) }; _];
static REGISTRY: Mutex<Registry> =
    Mutex::new(Registry { live: FxHashMap::with_hasher(FxBuildHasher), spare: Vec::new() });

/// Entries are reused and never freed, so a stale pointer in the cache is only a miss.
struct Registry {
    live: FxHashMap<u64, &'static CommandBuffer>,
    spare: Vec<&'static CommandBuffer>,
}

/// Aligned so that threads which record side by side share no cache line.
#[repr(align(128))]
pub struct CommandBuffer {
    handle: AtomicU64,
    pool: AtomicU64,
    device: AtomicPtr<Device>,
    log: UnsafeCell<Log>,
}

// SAFETY: Vulkan requires the program to keep a buffer to one thread while it changes.
unsafe impl Sync for CommandBuffer {}

#[derive(Default)]
pub struct Log {
    pub is_complete: bool,
    /// It draws or dispatches.
    pub has_work: bool,
    pub usage: u32,
    pub thread: u32,
    /// For each command: its id, its slots and the bytes of its arrays; or `NEXT_CALL`.
    words: Vec<u64>,
    /// The commands that hold more than plain arrays, and those that an effect refers to.
    pub calls: Vec<Call>,
    pub effects: Vec<Effect>,
    /// A pipeline layout may be destroyed while the buffer lives.
    pub layouts: Vec<Arc<Object>>,
    pub unknown: Vec<u32>,
    /// The commands in it that the tables lack.
    pub untracked: Vec<&'static str>,
    /// Of each draw and dispatch, if they are wanted.
    pub stacks: Vec<RawStack>,
}

pub const fn is_work(command: u32) -> bool {
    matches!(operation(command), Operation::Draw | Operation::Dispatch)
}

const fn layout_slot(command: u32) -> Option<usize> {
    let mut fields = COMMANDS[command as usize].fields;
    while let [field, rest @ ..] = fields {
        if matches!(field.kind, Kind::Handle(Class::PipelineLayout)) {
            return Some(field.offset / 8);
        }
        fields = rest;
    }
    None
}

/// A copy of the table's, which the compiler can see through.
const fn plain_arrays(command: u32) -> [Option<PlainArray>; MOST_ARRAYS] {
    let (mut copy, mut at) = ([None; MOST_ARRAYS], 0);
    while let Some(arrays) = COMMANDS[command as usize].plain_arrays
        && at < arrays.len()
    {
        copy[at] = Some(arrays[at]);
        at += 1;
    }
    copy
}

#[inline(always)]
fn cache_entry(handle: u64) -> &'static AtomicPtr<CommandBuffer> {
    &CACHE[(handle.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS)) as usize]
}

impl CommandBuffer {
    #[inline(always)]
    pub fn cached(handle: u64) -> Option<&'static Self> {
        // SAFETY: entries are never freed.
        unsafe { cache_entry(handle).load(Acquire).as_ref() }.filter(|buffer| buffer.handle.load(Relaxed) == handle)
    }

    /// The entry of a live command buffer.
    pub fn of(handle: u64) -> &'static Self {
        Self::cached(handle).unwrap_or_else(|| {
            let known = lock(&REGISTRY).live.get(&handle).copied();
            let buffer = known.unwrap_or_else(|| Self::register(&Device::of(handle), handle, 0));
            cache_entry(handle).store(std::ptr::from_ref(buffer).cast_mut(), Release);
            buffer
        })
    }

    fn register(device: &Device, handle: u64, pool: u64) -> &'static Self {
        let Registry { live, spare } = &mut *lock(&REGISTRY);
        let blank = || {
            &*Box::leak(Box::new(Self {
                handle: 0.into(),
                pool: 0.into(),
                device: AtomicPtr::default(),
                log: UnsafeCell::default(),
            }))
        };
        let buffer = *live.entry(handle).or_insert_with(|| spare.pop().unwrap_or_else(blank));
        buffer.device.store(std::ptr::from_ref(device).cast_mut(), Relaxed);
        buffer.pool.store(pool, Relaxed);
        buffer.handle.store(handle, Relaxed);
        buffer
    }

    #[inline(always)]
    pub fn device(&self) -> &Device {
        // SAFETY: a device's buffers are released before it is forgotten.
        unsafe { &*self.device.load(Relaxed) }
    }

    /// # Safety
    /// The buffer must not be recording, which holds for one that is being submitted.
    pub unsafe fn log(&self) -> &Log {
        // SAFETY: the caller's promise.
        unsafe { &*self.log.get() }
    }

    /// Logs a command if that takes no more than a copy, and returns where it goes next. `None` leaves it to [`record`].
    ///
    /// # Safety
    /// `args` must be valid for the command.
    #[inline(always)]
    pub unsafe fn record_quickly<const COMMAND: u32, const SLOTS: usize>(
        &self,
        args: [u64; SLOTS],
    ) -> Option<Function> {
        if const { has_lasting_effect(COMMAND) || writes_structures(COMMAND) } || live::sees_every_command() {
            return None;
        }
        // SAFETY: the calling thread has the buffer to itself.
        let log = unsafe { &mut *self.log.get() };
        if const { is_work(COMMAND) } {
            log.has_work = true;
        }
        if log.is_complete {
            let is_plain = const { COMMANDS[COMMAND as usize].plain_arrays.is_some() };
            if !is_plain || const { layout_slot(COMMAND) }.is_some_and(|slot| !log.holds_layout(args[slot])) {
                return None;
            }
            // SAFETY: the caller's promise.
            unsafe { log.add_in_place::<COMMAND, SLOTS>(args) }?;
        }
        Some(self.device().next[COMMAND as usize])
    }

    /// # Safety
    /// The calling thread must be recording the buffer.
    pub unsafe fn record_untracked(&self, command: &'static str) {
        // SAFETY: the caller's promise.
        let log = unsafe { &mut *self.log.get() };
        if log.is_complete && !log.untracked.iter().any(|known| std::ptr::eq(*known, command)) {
            log.untracked.push(command);
        }
    }

    /// Logs the calls that do the same as a command which the tables lack. All are of the kind of `like`.
    ///
    /// # Safety
    /// The calling thread must be recording the buffer.
    pub unsafe fn record_as(
        &self,
        command: &'static str,
        like: u32,
        calls: impl FnOnce(&Objects) -> Option<Vec<Call>>,
    ) {
        // SAFETY: the caller's promise.
        let log = unsafe { &mut *self.log.get() };
        log.has_work |= is_work(like);
        match log.is_complete.then(|| calls(&self.device().objects())) {
            Some(Some(calls)) => {
                log.stacks.extend(
                    calls.iter().filter(|it| live::takes_stacks() && is_work(it.command)).map(|_| RawStack::of_draw()),
                );
                log.words.extend(calls.iter().map(|_| NEXT_CALL));
                log.calls.extend(calls);
            }
            // SAFETY: the caller's promise.
            _ => unsafe { self.record_untracked(command) },
        }
    }

    fn release(&self) {
        self.handle.store(0, Relaxed);
        // SAFETY: a buffer that is being freed is in no other use.
        unsafe { *self.log.get() = Log::default() };
    }
}

impl Log {
    #[inline(always)]
    fn holds_layout(&self, handle: u64) -> bool {
        self.layouts.iter().rev().any(|layout| layout.handle == handle)
    }

    fn hold_layout(&mut self, device: &Device, handle: u64) {
        if !self.holds_layout(handle) {
            self.layouts.extend(device.objects().get(Class::PipelineLayout, handle).cloned());
        }
    }

    /// [`Self::add_plain`] with no call in it, so that a hook need save no register. `None` if that will not do.
    #[inline(always)]
    unsafe fn add_in_place<const COMMAND: u32, const SLOTS: usize>(&mut self, args: [u64; SLOTS]) -> Option<()> {
        const { assert!(SLOTS < 16) };
        let room = self.words.spare_capacity_mut().get_mut(..QUICK_WORDS)?.as_mut_ptr().cast::<u64>();
        // SAFETY: the table gives the sizes of the program's arrays, and the room is enough for any that pass the check.
        unsafe {
            room.write(COMMAND.into());
            room.add(1).cast::<[u64; SLOTS]>().write(args);
            let mut used = 1 + SLOTS;
            for array in const { plain_arrays(COMMAND) }.into_iter().flatten().filter(|array| args[array.slot] != 0) {
                let (from, bytes) =
                    (args[array.slot] as *const u64, args[array.count_slot] as usize * array.element_bytes);
                if bytes > QUICK_ARRAY_BYTES || !bytes.is_multiple_of(4) {
                    return None;
                }
                // Volatile, or the loop becomes a call of `memcpy`.
                (0..bytes / 8).for_each(|word| room.add(used + word).write_volatile(from.add(word).read_unaligned()));
                if !bytes.is_multiple_of(8) {
                    room.add(used + bytes / 8).write(from.add(bytes / 8).cast::<u32>().read_unaligned().into());
                }
                used += bytes.div_ceil(8);
            }
            self.words.set_len(self.words.len() + used);
        }
        Some(())
    }

    unsafe fn add_plain(&mut self, command: u32, args: &[u64]) {
        self.words.reserve(2 * QUICK_WORDS);
        self.words.push(command.into());
        self.words.extend_from_slice(args);
        for array in
            COMMANDS[command as usize].plain_arrays.unwrap_or_default().iter().filter(|array| args[array.slot] != 0)
        {
            let bytes = args[array.count_slot] as usize * array.element_bytes;
            let start = self.words.len();
            self.words.resize(start + bytes.div_ceil(8), 0);
            // SAFETY: the table gives the size of the program's array, and the room was just made.
            unsafe {
                self.words.as_mut_ptr().add(start).cast::<u8>().copy_from_nonoverlapping(args[array.slot] as _, bytes)
            };
        }
    }

    unsafe fn add(&mut self, device: &Device, command: u32, args: &[u64]) {
        self.has_work |= is_work(command);
        self.stacks.extend((self.is_complete && is_work(command) && live::takes_stacks()).then(RawStack::of_draw));
        // SAFETY: the arguments are valid for the command.
        unsafe { crate::structure_writes::add(&mut self.effects, device, command, args) };
        // SAFETY: the arguments are valid for the command.
        if has_lasting_effect(command) && !unsafe { effects::add_barrier(&mut self.effects, command, args) } {
            self.effects.push(Effect::OfCall(self.calls.len()));
        } else if !self.is_complete {
            return;
        }
        // SAFETY: the arguments are valid for the command.
        let call = unsafe {
            if COMMANDS[command as usize].plain_arrays.is_some() && !has_lasting_effect(command) {
                layout_slot(command).into_iter().for_each(|slot| self.hold_layout(device, args[slot]));
                return self.add_plain(command, args);
            }
            descriptors::pushed_with_template(&device.objects, command, args).unwrap_or_else(|| {
                let mut reader = Reader::default();
                let call = reader.call(command, args);
                self.unknown.append(&mut reader.unknown);
                call
            })
        };
        if !has_lasting_effect(command) {
            call.visit_handles(|_, class, handle| {
                if class == Class::PipelineLayout {
                    self.hold_layout(device, handle);
                }
            });
        }
        self.words.push(NEXT_CALL);
        self.calls.push(call);
    }

    /// Whether it has few enough commands to be read at every submit.
    pub fn is_short(&self) -> bool {
        self.words.len() <= 256
    }

    /// Every command of a complete log, in order.
    pub fn commands(&self) -> impl Iterator<Item = Call> {
        let (mut words, mut calls) = (&self.words[..], self.calls.iter());
        std::iter::from_fn(move || {
            let command = *words.split_off_first()?;
            if command == NEXT_CALL {
                return calls.next().cloned();
            }
            let table = &COMMANDS[command as usize];
            let mut args = words.split_off(..table.slots)?.to_vec();
            for array in table.plain_arrays? {
                if args[array.slot] != 0 {
                    let bytes = args[array.count_slot] as usize * array.element_bytes;
                    args[array.slot] = words.split_off(..bytes.div_ceil(8))?.as_ptr() as u64;
                }
            }
            // SAFETY: each pointer now leads to the copy of its array.
            Some(unsafe { Reader::default().call(command as u32, &args) })
        })
    }
}

/// Logs and forwards any command.
pub unsafe fn record(command: u32, args: &[u64]) -> u64 {
    let buffer = CommandBuffer::of(args[0]);
    // SAFETY: the calling thread has the buffer to itself, and the arguments are valid.
    unsafe {
        shielded(|| (*buffer.log.get()).add(buffer.device(), command, args));
        live::follow_labels(command, args);
        live::timed(command, || buffer.device().forward(command, args))
    }
}

pub fn release(is_gone: impl Fn(&CommandBuffer) -> bool) {
    let Registry { live, spare } = &mut *lock(&REGISTRY);
    spare.extend(
        live.extract_if(|_, buffer| is_gone(buffer)).map(|(_, buffer)| buffer).inspect(|buffer| buffer.release()),
    );
}

/// This and [`after`] run even when capture is switched off, since forwarding depends on the registry.
pub unsafe fn before(device: &Device, command: u32, args: &[u64]) {
    match command {
        cmd::vkFreeCommandBuffers => {
            let Registry { live, spare } = &mut *lock(&REGISTRY);
            // SAFETY: the program's own array.
            let freed =
                unsafe { slice(args[3] as *const u64, args[2] as u32) }.iter().filter_map(|handle| live.remove(handle));
            spare.extend(freed.inspect(|buffer| buffer.release()));
        }
        cmd::vkDestroyCommandPool => {
            release(|buffer| buffer.pool.load(Relaxed) == args[1] && std::ptr::eq(buffer.device(), device))
        }
        cmd::vkBeginCommandBuffer => {
            // SAFETY: the calling thread has the buffer to itself, and the info is the program's.
            let (log, info) = unsafe {
                (&mut *CommandBuffer::of(args[0]).log.get(), &*(args[1] as *const vk::CommandBufferBeginInfo))
            };
            log.is_complete =
                !info.flags.contains(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT) || readiness::capture_may_be_near();
            (log.has_work, log.usage, log.thread) = (false, info.flags.as_raw(), thread_number());
            log.words.clear();
            log.calls.clear();
            log.effects.clear();
            log.layouts.clear();
            log.unknown.clear();
            log.untracked.clear();
            log.stacks.clear();
        }
        _ => {}
    }
}

pub unsafe fn after(device: &Device, command: u32, args: &[u64], result: u64) {
    if command == cmd::vkAllocateCommandBuffers && result == 0 {
        // SAFETY: the program's own info, and the array that the driver has filled.
        let info = unsafe { &*(args[1] as *const vk::CommandBufferAllocateInfo) };
        // SAFETY: as above.
        for handle in unsafe { slice(args[2] as *const u64, info.command_buffer_count) } {
            CommandBuffer::register(device, *handle, vk::Handle::as_raw(info.command_pool));
        }
    }
}
