//! Timestamps in one of the program's contexts, which become the GPU's busy intervals.
//!
//! Where the GPU works in order, an interval lies between two timestamps around the work. Where a pass is deferred,
//! all its timestamps read its end, so an interval runs from when the pass was sent on to a timestamp after it.

use super::batches::{Batches, LEAST_DOUBT_NS};
use super::gpu_clock::{self, GpuClock};
use super::probe::DriverBehaviour;
use super::swaps::SwapWork;
use super::{COLLECTOR, approximate, measuring_since_ns};
use retake_gl_driver::{Gl, MAX_ANSWER};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Role, call, id};
use retake_runtime::now_ns;
use std::collections::VecDeque;

/// Beyond this many intervals in a frame, calls that the driver holds share one for as long as [`SHARED_NS`]. A
/// timestamp costs the GPU time too.
const SINGLY_TIMED: usize = 16;
const SHARED_NS: u64 = 200_000;
/// With this many intervals waiting, the finished ones are read at the next flush.
const MANY: usize = 1024;
const MAX_WAITING: usize = 1 << 15;
/// How far apart the GPU's clock and ours may seem.
const CLOCK_ERROR_NS: u64 = 1_000_000;
/// A call that reads from the driver and takes this long has waited for the GPU, and so has flushed.
const BLOCKED_NS: u64 = 100_000;

#[derive(Clone, Copy, Default)]
struct Interval {
    /// When its first call began; for a deferred pass, when it was sent on.
    issued_ns: u64,
    /// When its first work could reach the GPU at the earliest, once that is known.
    sendable_ns: Option<u64>,
    /// When it was surely sent, once that is known.
    flushed_ns: Option<u64>,
    /// How many calls had given work since the last flush, by its end.
    position: u32,
    start: Option<u32>,
    end: u32,
    is_swap: bool,
}

#[derive(Default)]
pub struct Marks {
    /// Work with no timestamp after it.
    open: Option<Interval>,
    in_primitive: bool,
    waiting: VecDeque<Interval>,
    /// The frame in which intervals were last read, and how many have been closed since.
    frame: u64,
    this_frame: usize,
    /// Whether frames end in this context, so that it will surely be read again.
    pub ends_frames: bool,
    /// Whether one of its calls that only may wait for the GPU has done so.
    has_blocked: bool,
    /// When the latest call began that may have sent work on.
    called_ns: u64,
    /// When the last interval that was read was flushed, and when it ended.
    last_read: (u64, u64),
    /// The time spent on starting deferred passes, which the program's own flush would have taken.
    pub sending_ns: u64,
    spare: Vec<u32>,
    clock: GpuClock,
    batches: Batches,
    swap_work: SwapWork,
}

impl Marks {
    /// Asking for names makes a threaded driver wait, so they come many at a time.
    fn spare_query(&mut self, gl: &Gl) -> u32 {
        if self.spare.is_empty() {
            self.spare.extend(gl.ask::<u32>(id::glGenQueries, &[MAX_ANSWER as u32]).into_iter().flatten());
        }
        self.spare.pop().unwrap_or(0)
    }

    fn stamp(&mut self, gl: &Gl) -> u32 {
        let query = self.spare_query(gl);
        gl.run(&call!(glQueryCounter(query, GL_TIMESTAMP)));
        query
    }

    /// Call first, before each call in which the driver may send work on. One that holds work does so at no other time.
    pub fn before_call(&mut self) {
        if std::mem::replace(&mut self.called_ns, now_ns()) < measuring_since_ns() {
            // These are from earlier frames, and nobody saw when they were sent.
            let stale = self.waiting.drain(..).flat_map(|interval| [interval.start, Some(interval.end)]);
            self.spare.extend(stale.chain(self.open.take().map(|open| open.start)).flatten());
            (self.in_primitive, self.batches.unsent) = (false, 0);
        }
        if let Some(latest) = self.open.as_mut().or(self.waiting.back_mut()).filter(|_| !self.in_primitive) {
            latest.sendable_ns.get_or_insert(self.called_ns);
        }
    }

    pub fn before_work(&mut self, gl: &Gl, behaviour: DriverBehaviour, role: Role) {
        if behaviour.works_in_order && self.open.is_some_and(|open| self.called_ns - open.issued_ns > SHARED_NS) {
            self.close(gl, behaviour);
        }
        if self.waiting.len() >= MAX_WAITING {
            approximate("there was too much work between two flushes to time it all, so the rest counts as idle");
        } else if !self.in_primitive && self.open.is_none() {
            let start = behaviour.works_in_order.then(|| self.stamp(gl));
            self.open = Some(Interval { issued_ns: self.called_ns, start, ..Interval::default() });
        }
        self.in_primitive |= role == Role::Begin;
    }

    pub fn after_work(&mut self, gl: &Gl, behaviour: DriverBehaviour, role: Role) {
        self.in_primitive &= role != Role::End;
        let Some(open) = self.open.as_mut().filter(|_| behaviour.works_in_order && !self.in_primitive) else { return };
        self.batches.unsent += 1;
        if !behaviour.holds_work {
            open.sendable_ns = Some(now_ns());
        }
        if self.batches.is_full() {
            self.before_flush(gl, behaviour);
            gl.run(&call!(glFlush()));
        } else if !behaviour.holds_work || self.this_frame < SINGLY_TIMED {
            self.close(gl, behaviour);
        }
    }

    pub fn close(&mut self, gl: &Gl, behaviour: DriverBehaviour) {
        let Some(mut interval) = self.open.take_if(|_| !self.in_primitive) else { return };
        gl.send_gathered_vertices();
        if behaviour.works_in_order {
            (interval.end, interval.position) = (self.stamp(gl), self.batches.unsent);
        } else {
            // llvmpipe draws a pass that holds a query by its slowest method, so the timestamp gets one to itself.
            (interval.issued_ns, interval.flushed_ns) = (now_ns(), Some(now_ns()));
            gl.end_pass();
            interval.end = self.stamp(gl);
            gl.end_pass();
            self.sending_ns += now_ns() - interval.issued_ns;
        }
        self.waiting.push_back(interval);
        self.this_frame += 1;
    }

    pub fn before_flush(&mut self, gl: &Gl, behaviour: DriverBehaviour) {
        self.close(gl, behaviour);
        self.note_flush(now_ns());
    }

    fn note_flush(&mut self, time_ns: u64) {
        self.batches.unsent = 0;
        for interval in self.waiting.iter_mut().rev().take_while(|interval| interval.flushed_ns.is_none()) {
            interval.flushed_ns = Some(time_ns);
            interval.sendable_ns.get_or_insert(time_ns);
        }
    }

    /// For a call such as a map, which sends the work on only if that is what it asks about.
    pub fn before_possible_wait(&mut self, gl: &Gl, behaviour: DriverBehaviour) {
        if self.has_blocked && behaviour.works_in_order {
            self.close(gl, behaviour);
        }
    }

    pub fn after_possible_wait(&mut self) {
        if now_ns() - self.called_ns > BLOCKED_NS {
            self.has_blocked = true;
            self.note_flush(self.called_ns);
        }
    }

    pub fn before_swap(&mut self, gl: &Gl, behaviour: DriverBehaviour) {
        self.before_flush(gl, behaviour);
        if behaviour.works_in_order && !self.in_primitive {
            let start = Some(self.stamp(gl));
            self.open = Some(Interval { issued_ns: now_ns(), start, is_swap: true, ..Interval::default() });
        }
    }

    /// Left in the next frame's batch, the timestamp would read when that is sent.
    pub fn after_swap(&mut self, gl: &Gl, behaviour: DriverBehaviour) {
        if self.open.is_some_and(|open| open.is_swap) {
            self.before_flush(gl, behaviour);
            gl.run(&call!(glFlush()));
        }
    }

    /// Reading makes a threaded driver wait, so it is done once in each `frame`, unless very many are waiting.
    pub fn collect_if_due(&mut self, gl: &Gl, behaviour: DriverBehaviour, frame: u64) {
        let is_new_frame = std::mem::replace(&mut self.frame, frame) != frame;
        if is_new_frame {
            self.this_frame = 0;
        }
        if is_new_frame || self.waiting.len() >= MANY {
            self.collect(gl, behaviour, false);
        }
    }

    /// Hands the finished intervals to the collector, or with `wait` all that are flushed. It raises no error.
    pub fn collect(&mut self, gl: &Gl, behaviour: DriverBehaviour, wait: bool) {
        let Some(oldest) = self.waiting.front().filter(|oldest| oldest.flushed_ns.is_some() && !self.in_primitive)
        else {
            return;
        };
        let since_ns = oldest.issued_ns;
        // With a query buffer bound, the answers would be written to it.
        let has_buffers = !gl.profile.es && (gl.profile.version >= 44 || gl.profile.has("GL_ARB_query_buffer_object"));
        let buffer =
            Some(if has_buffers { gl.known_uint(GL_QUERY_BUFFER_BINDING) } else { 0 }).filter(|buffer| *buffer != 0);
        buffer.inspect(|_| _ = gl.run(&call!(glBindBuffer(GL_QUERY_BUFFER, 0))));

        self.set_clock(gl);
        let is_ready = |interval: &mut Interval| {
            let is_available = || gl.known_uint_of(id::glGetQueryObjectuiv, &[interval.end, GL_QUERY_RESULT_AVAILABLE]);
            interval.flushed_ns.is_some() && (wait || is_available() != 0)
        };
        let mut may_retry = true;
        while let Some(interval) = self.waiting.pop_front_if(is_ready) {
            let mut times = self.read(gl, &interval);
            if times.is_none() && std::mem::take(&mut may_retry) {
                self.clock.distrust();
                self.set_clock(gl);
                times = self.read(gl, &interval);
            }
            match times {
                Some((start_ns, end_ns)) if start_ns < end_ns => self.report(&interval, behaviour, start_ns, end_ns),
                Some(_) => {}
                None => {
                    approximate("the driver would not give some timestamps, so the work between them counts as idle")
                }
            }
            self.spare.extend(interval.start.into_iter().chain([interval.end]));
        }
        self.batches.review(since_ns);
        buffer.inspect(|buffer| _ = gl.run(&call!(glBindBuffer(GL_QUERY_BUFFER, *buffer))));
    }

    fn set_clock(&mut self, gl: &Gl) {
        let query = self.spare_query(gl);
        self.clock.set(gl, query);
        self.spare.push(query);
    }

    /// `None` if a time is missing, or lies before its call or in the future.
    fn read(&mut self, gl: &Gl, interval: &Interval) -> Option<(u64, u64)> {
        let mut time = |query: u32| {
            let time_ns = self.clock.convert(gpu_clock::result(gl, query)?);
            (interval.issued_ns - CLOCK_ERROR_NS..now_ns() + CLOCK_ERROR_NS).contains(&time_ns).then_some(time_ns)
        };
        Some((interval.start.map_or(Some(interval.issued_ns), &mut time)?, time(interval.end)?))
    }

    fn report(&mut self, interval: &Interval, behaviour: DriverBehaviour, mut start_ns: u64, mut end_ns: u64) {
        let flushed_ns = interval.flushed_ns.unwrap_or(0);
        if interval.is_swap {
            end_ns = start_ns + self.swap_work.busy_ns(start_ns, end_ns, flushed_ns);
        } else if behaviour.works_in_order {
            // The first timestamp may have gone ahead of the work, in an earlier batch.
            start_ns = interval.sendable_ns.filter(|sendable_ns| *sendable_ns < end_ns).unwrap_or(0).max(start_ns);
            let doubt_ns = end_ns.min(flushed_ns).saturating_sub(start_ns);
            if behaviour.holds_work && doubt_ns >= LEAST_DOUBT_NS {
                let made = |later: &&Interval| later.flushed_ns == interval.flushed_ns && later.issued_ns <= start_ns;
                self.batches.doubt(doubt_ns, self.waiting.iter().take_while(made).last().unwrap_or(interval).position);
            }
        }
        // Between two intervals that were both sent by then, the GPU changed state or waited at a barrier.
        let (last_flushed_ns, last_end_ns) = std::mem::replace(&mut self.last_read, (flushed_ns, end_ns));
        if last_flushed_ns == flushed_ns && flushed_ns <= last_end_ns {
            start_ns = start_ns.min(last_end_ns);
        }
        if start_ns < end_ns {
            COLLECTOR.gpu(0, start_ns, end_ns);
        }
    }

    /// When the oldest work was issued whose time is still unknown.
    pub fn oldest_ns(&self) -> Option<u64> {
        let oldest = self.waiting.front().or(self.open.as_ref());
        oldest.map(|interval| interval.issued_ns).filter(|issued_ns| *issued_ns >= measuring_since_ns())
    }
}
