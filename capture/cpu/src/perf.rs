//! Samples and context switches from the kernel, through one ring for each core.

use perf_event::events::Software;
use perf_event::{Builder, Clock, Counter, SampleFlag, Sampler};
use std::io;
use std::os::fd::AsRawFd;

/// About 500 a second, and in step with no usual frame rate.
pub const PERIOD_NS: u64 = 1_970_000;
pub const CURE: &str =
    "sudo sysctl kernel.perf_event_paranoid=2 allows it until the next boot; in a container, allow perf_event_open";
const STACK_BYTES: u32 = 24 << 10;
/// The larger is tried first. Every user may lock the smaller one for each core.
const RING_BYTES: [usize; 3] = [2 << 20, 512 << 10, 128 << 10];
/// The frame, stack and instruction pointers, as `perf_regs.h` numbers them.
const REGISTERS: u64 = 1 << 6 | 1 << 7 | 1 << 8;
const SET_OUTPUT: libc::c_ulong = 0x2405;
const RECORD_LOST: u32 = 2;
const RECORD_SAMPLE: u32 = 9;
const RECORD_SWITCH: u32 = 14;
const SWITCH_OUT: u16 = 1 << 13;
const SWITCH_PREEMPTED: u16 = 1 << 14;
const ABI_64: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Switch {
    In,
    Preempted,
    Blocked,
}

pub enum What<'a> {
    /// The instruction, stack and frame pointers, and the stack from there up.
    Sample([u64; 3], &'a [u8]),
    Switch(Switch),
    /// A ring was full.
    Lost,
}

pub struct Record<'a> {
    pub pid: u32,
    pub tid: u32,
    pub at_ns: u64,
    pub what: What<'a>,
}

pub struct Rings {
    /// Each with its core. They belong to events of this process that never count.
    rings: Vec<(usize, Sampler)>,
    /// Without this, time in system calls is not sampled.
    has_kernel: bool,
}

fn builder(core: usize, has_kernel: bool) -> Builder<'static> {
    let mut builder = Builder::new(Software::CPU_CLOCK);
    builder.one_cpu(core).exclude_kernel(!has_kernel).sample_period(PERIOD_NS).clockid(Clock::MONOTONIC);
    builder.sample(SampleFlag::TID | SampleFlag::TIME | SampleFlag::REGS_USER | SampleFlag::STACK_USER);
    builder.sample_regs_user(REGISTERS).sample_stack_user(STACK_BYTES).context_switch(true).sample_id_all(true);
    builder
}

/// Whether this user may sample their own programs.
pub fn check_sampling() -> io::Result<()> {
    Rings::open().map(drop)
}

impl Rings {
    pub fn open() -> io::Result<Self> {
        // SAFETY: it only answers.
        let cores = unsafe { libc::sysconf(libc::_SC_NPROCESSORS_CONF) }.max(1) as usize;
        let has_kernel = builder(0, true).build().is_ok();
        let ring = |core: usize, bytes: usize| match builder(core, has_kernel).build() {
            // It is off line.
            Err(error) if error.raw_os_error() == Some(libc::ENODEV) => None,
            built => Some(built.and_then(|counter| Ok((core, counter.sampled(bytes)?)))),
        };
        let all = |bytes: usize| (0..cores).filter_map(|core| ring(core, bytes)).collect::<io::Result<_>>();
        let rings = all(RING_BYTES[0]).or_else(|_| all(RING_BYTES[1])).or_else(|_| all(RING_BYTES[2]))?;
        Ok(Self { rings, has_kernel })
    }

    /// Samples these threads and those that they start, until the result is dropped.
    pub fn follow(&self, threads: impl Iterator<Item = u32>) -> io::Result<Vec<Counter>> {
        let mut counters = Vec::new();
        for tid in threads {
            for (core, ring) in &self.rings {
                let counter =
                    match builder(*core, self.has_kernel).observe_pid(tid as _).inherit(true).enabled(true).build() {
                        Err(error) if error.raw_os_error() == Some(libc::ESRCH) => break,
                        built => built?,
                    };
                // SAFETY: both are open events, and the request takes a descriptor.
                if unsafe { libc::ioctl(counter.as_raw_fd(), SET_OUTPUT, ring.as_raw_fd()) } != 0 {
                    return Err(io::Error::last_os_error());
                }
                counters.push(counter);
            }
        }
        Ok(counters)
    }

    /// They are in order only within each core.
    pub fn drain(&mut self, mut take: impl FnMut(Record)) {
        for (_, ring) in &mut self.rings {
            while let Some(record) = ring.next_record() {
                parse(record.ty(), record.misc(), &record.to_contiguous()).map(&mut take);
            }
        }
    }
}

fn parse(kind: u32, flags: u16, mut body: &[u8]) -> Option<Record<'_>> {
    let word = |body: &mut &[u8]| Some(u64::from_ne_bytes(body.split_off(..8)?.try_into().ok()?));
    if kind == RECORD_LOST {
        body.split_off(..16)?;
    }
    let (ids, at_ns) = (word(&mut body)?, word(&mut body)?);
    let what = match kind {
        RECORD_LOST => What::Lost,
        RECORD_SWITCH if flags & SWITCH_OUT == 0 => What::Switch(Switch::In),
        RECORD_SWITCH => What::Switch(if flags & SWITCH_PREEMPTED == 0 { Switch::Blocked } else { Switch::Preempted }),
        RECORD_SAMPLE => {
            let abi = word(&mut body).filter(|abi| *abi != 0)?;
            let [bp, sp, ip, size] = [(); 4].map(|()| word(&mut body));
            let stack = body.split_off(..size? as usize)?;
            // The stacks of 32-bit code, which Wine runs, are not unwound.
            let used = if abi == ABI_64 { word(&mut body).unwrap_or(0) as usize } else { 0 };
            What::Sample([ip?, sp?, bp?], stack.get(..used)?)
        }
        _ => return None,
    };
    Some(Record { pid: ids as u32, tid: (ids >> 32) as u32, at_ns, what })
}
