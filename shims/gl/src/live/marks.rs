//! Timestamps in one of the program's contexts, which become the GPU's busy intervals.
//!
//! Where the GPU works in order, an interval lies between two timestamps around the work. Where a pass is deferred,
//! all its timestamps read its end, so an interval runs from when the pass was sent on to a timestamp at its end.

use super::COLLECTOR;
use super::probe::DriverBehaviour;
use retake_format::{Note, NoteKind};
use retake_gl_driver::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Role, call, id};
use retake_runtime::now_ns;
use std::collections::VecDeque;

/// Beyond this many intervals in a frame, calls share one for as long as [`SHARED_NS`].
const SINGLY_TIMED: usize = 256;
const SHARED_NS: u64 = 200_000;
/// With this many intervals waiting, the finished ones are read at the next flush.
const MANY: usize = 1024;
const MAX_WAITING: usize = 1 << 15;

struct Interval {
    /// When it was issued; for a deferred pass, when it was sent on.
    issued_ns: u64,
    start: Option<u32>,
    end: u32,
}

#[derive(Default)]
pub struct Marks {
    /// Since when there has been work with no timestamp after it, and the timestamp before it.
    open: Option<(u64, Option<u32>)>,
    /// The timestamp at the end of a deferred pass that the next work or flush will send on.
    ended_pass: Option<u32>,
    in_primitive: bool,
    waiting: VecDeque<Interval>,
    this_frame: usize,
    spare: Vec<u32>,
}

impl Marks {
    fn stamp(&mut self, gl: &Gl) -> u32 {
        let query = self.spare.pop().unwrap_or_else(|| gl.known_uint_of(id::glGenQueries, &[1]));
        gl.run(&call!(glQueryCounter(query, GL_TIMESTAMP)));
        query
    }

    fn send_pass(&mut self) {
        self.waiting.extend(self.ended_pass.take().map(|end| Interval { issued_ns: now_ns(), start: None, end }));
    }

    pub fn before_work(&mut self, gl: &Gl, behaviour: DriverBehaviour, role: Role) {
        if !self.in_primitive && self.open.is_none() && self.waiting.len() < MAX_WAITING {
            self.send_pass();
            self.open = Some((now_ns(), behaviour.works_in_order.then(|| self.stamp(gl))));
        }
        self.in_primitive |= role == Role::Begin;
    }

    pub fn after_work(&mut self, gl: &Gl, behaviour: DriverBehaviour, role: Role) {
        self.in_primitive &= role != Role::End;
        let due = |(since_ns, _): (u64, Option<u32>)| self.this_frame < SINGLY_TIMED || now_ns() - since_ns > SHARED_NS;
        if behaviour.works_in_order && self.open.is_some_and(due) {
            self.flush(gl);
        }
    }

    pub fn end_pass(&mut self, gl: &Gl, behaviour: DriverBehaviour) {
        if !behaviour.works_in_order && !self.in_primitive && self.open.take().is_some() {
            self.ended_pass = Some(self.stamp(gl));
        }
    }

    /// Closes the open interval.
    pub fn flush(&mut self, gl: &Gl) {
        self.send_pass();
        if let Some((_, start)) = self.open.take_if(|_| !self.in_primitive) {
            gl.send_gathered_vertices();
            let end = self.stamp(gl);
            self.waiting.push_back(Interval { issued_ns: now_ns(), start, end });
            self.this_frame += 1;
        }
    }

    pub fn end_frame(&mut self, gl: &Gl) {
        self.this_frame = 0;
        self.collect(gl, false);
    }

    pub fn collect_if_many(&mut self, gl: &Gl) {
        if self.waiting.len() >= MANY {
            self.collect(gl, false);
        }
    }

    /// Hands the finished intervals to the collector, or with `wait` all of them. It raises no error.
    pub fn collect(&mut self, gl: &Gl, wait: bool) {
        if self.waiting.is_empty() || self.in_primitive {
            return;
        }
        // With a query buffer bound, the answers would be written to it.
        let has_buffers = !gl.profile.es && (gl.profile.version >= 44 || gl.profile.has("GL_ARB_query_buffer_object"));
        let buffer =
            Some(if has_buffers { gl.known_uint(GL_QUERY_BUFFER_BINDING) } else { 0 }).filter(|buffer| *buffer != 0);
        buffer.inspect(|_| _ = gl.run(&call!(glBindBuffer(GL_QUERY_BUFFER, 0))));

        // A getter that fails leaves its answer at 0.
        let timestamp = |getter: u32, args: &[u32]| Some(gl.ask::<u64>(getter, args)?[0]).filter(|time| *time != 0);
        let offset = timestamp(id::glGetInteger64v, &[GL_TIMESTAMP]).map(|gpu_now| now_ns().wrapping_sub(gpu_now));
        let time =
            |query: u32| Some(timestamp(id::glGetQueryObjectui64v, &[query, GL_QUERY_RESULT])?.wrapping_add(offset?));
        let is_ready = |interval: &mut Interval| {
            wait || gl.known_uint_of(id::glGetQueryObjectuiv, &[interval.end, GL_QUERY_RESULT_AVAILABLE]) != 0
        };
        while let Some(Interval { issued_ns, start, end }) = self.waiting.pop_front_if(is_ready) {
            match start.map_or(Some(issued_ns), time).zip(time(end)) {
                Some((start_ns, end_ns)) if start_ns < end_ns && end_ns <= now_ns() + SHARED_NS => {
                    COLLECTOR.gpu(0, start_ns, end_ns);
                }
                Some(_) => {}
                None => COLLECTOR.note(Note::new(
                    NoteKind::Approximate,
                    "GPU idle time",
                    "the driver would not give some timestamps, so the work between them counts as idle",
                )),
            }
            self.spare.extend(start.into_iter().chain([end]));
        }
        buffer.inspect(|buffer| _ = gl.run(&call!(glBindBuffer(GL_QUERY_BUFFER, *buffer))));
    }

    pub fn oldest_ns(&self) -> Option<u64> {
        self.waiting.front().map(|interval| interval.issued_ns)
    }
}
