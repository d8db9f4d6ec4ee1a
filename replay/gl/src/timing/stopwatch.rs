//! The ways of marking a moment in a context's work.

use retake_gl_driver::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::{call, id};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
/// A driver sends a batch when it is full, and a pair of timestamps that lies in two holds the GPU's wait for the
/// second. So a batch is sent between pairs, after this many of them.
const PAIRS_IN_A_BATCH: usize = 16;
/// Each pass moves those places on by this many pairs, so that no draw is always the first of a batch, or the one in
/// which a batch fills up even so.
const SHIFT: usize = 7;
/// Calls that take this long may have nearly filled the batch, and the GPU may be waiting for it.
const BATCH_TIME: Duration = Duration::from_micros(250);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Technique {
    /// True where the GPU works through its commands in order.
    Timestamps,
    /// For GPUs that begin a draw before the last one has ended. OpenGL does not promise that a memory barrier holds
    /// it back, so only the self-test can tell.
    PartedTimestamps,
    /// For drivers that gather a pass's draws and run them tile by tile.
    IsolatedTimestamps,
    WallClock,
}

impl Technique {
    pub const CHEAPEST_FIRST: [Self; 4] =
        [Self::Timestamps, Self::PartedTimestamps, Self::IsolatedTimestamps, Self::WallClock];

    pub fn name(self) -> &'static str {
        match self {
            Self::Timestamps => "timestamps around each draw",
            Self::PartedTimestamps => "timestamps around each draw, between barriers",
            Self::IsolatedTimestamps => "timestamps, finishing after each draw",
            Self::WallClock => "wall clock, finishing after each draw",
        }
    }

    /// The commands that every context must have.
    pub fn needs(self) -> &'static [u32] {
        match self {
            Self::Timestamps | Self::IsolatedTimestamps => &[id::glQueryCounter],
            Self::PartedTimestamps => &[id::glQueryCounter, id::glMemoryBarrier],
            Self::WallClock => &[],
        }
    }
}

/// One context's.
pub struct Stopwatch {
    technique: Technique,
    queries: Vec<u32>,
    /// Queries, or for the wall clock the times themselves.
    marks: Vec<u64>,
    passes: usize,
    /// When the latest batch was begun, unless the next pair must begin one.
    flushed: Option<Instant>,
}

impl Stopwatch {
    pub fn new(technique: Technique) -> Self {
        Self { technique, queries: Vec::new(), marks: Vec::new(), passes: 0, flushed: None }
    }

    /// Its queries, which are the context's until they are deleted.
    pub fn delete(self, gl: &Gl) {
        self.queries.into_iter().for_each(|query| gl.delete(id::glDeleteQueries, query));
    }

    /// Has the next pair begin a batch, so that many draws fit between its marks.
    pub fn make_room(&mut self) {
        self.flushed = None;
    }

    pub fn mark(&mut self, gl: &Gl) {
        if self.technique == Technique::WallClock {
            gl.run(&call!(glFinish()));
            return self.marks.push(EPOCH.elapsed().as_nanos() as u64);
        }
        if self.marks.len() == self.queries.len() {
            self.queries.push(gl.known_uint_of(id::glGenQueries, &[1]));
        }
        gl.send_gathered_vertices();
        let (query, begins_pair) = (self.queries[self.marks.len()], self.marks.len().is_multiple_of(2));
        // llvmpipe draws a pass that holds a query by its slowest method, which doubles the time of plain blending.
        if self.technique == Technique::IsolatedTimestamps || (begins_pair && self.is_batch_due()) {
            gl.run(&call!(glFlush()));
            self.flushed = Some(Instant::now());
        }
        gl.run(&call!(glQueryCounter(query, GL_TIMESTAMP)));
        self.marks.push(query.into());
        match self.technique {
            Technique::IsolatedTimestamps => _ = gl.run(&call!(glFinish())),
            Technique::PartedTimestamps => _ = gl.run(&call!(glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT))),
            Technique::Timestamps | Technique::WallClock => {}
        }
    }

    fn is_batch_due(&self) -> bool {
        (self.marks.len() / 2 + self.passes * SHIFT).is_multiple_of(PAIRS_IN_A_BATCH)
            || self.flushed.is_none_or(|flushed| flushed.elapsed() > BATCH_TIME)
    }

    /// The time of each mark since the last call, in nanoseconds; `None` where the query failed. It unbinds the query buffer.
    pub fn take_times(&mut self, gl: &Gl) -> Vec<Option<u64>> {
        gl.run_all([&call!(glBindBuffer(GL_QUERY_BUFFER, 0))]);
        self.passes += 1;
        let time = |mark: u64| match self.technique {
            Technique::WallClock => Some(mark),
            _ => gl.get::<u64>(id::glGetQueryObjectui64v, &[mark as u32, GL_QUERY_RESULT]).map(|answer| answer[0]),
        };
        self.marks.drain(..).map(time).collect()
    }
}

/// From the first time to the second, from the third to the fourth, and so on. A driver that defers work may take a
/// pair out of order, which is no reading.
pub fn intervals(times: &[Option<u64>]) -> Vec<Option<u64>> {
    times.chunks_exact(2).map(|pair| pair[1]?.checked_sub(pair[0]?)).collect()
}
