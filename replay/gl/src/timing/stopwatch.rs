//! The ways of marking a moment in a context's work.

use retake_gl_driver::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::{call, id};
use std::sync::LazyLock;
use std::time::Instant;

static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Technique {
    /// True where the GPU works through its commands in order.
    Timestamps,
    /// For drivers that gather a pass's draws and run them tile by tile.
    IsolatedTimestamps,
    WallClock,
}

impl Technique {
    pub const CHEAPEST_FIRST: [Self; 3] = [Self::Timestamps, Self::IsolatedTimestamps, Self::WallClock];

    pub fn name(self) -> &'static str {
        match self {
            Self::Timestamps => "timestamps around each draw",
            Self::IsolatedTimestamps => "timestamps, finishing after each draw",
            Self::WallClock => "wall clock, finishing after each draw",
        }
    }
}

/// One context's.
pub struct Stopwatch {
    technique: Technique,
    queries: Vec<u32>,
    /// Queries, or for the wall clock the times themselves.
    marks: Vec<u64>,
}

impl Stopwatch {
    pub fn new(technique: Technique) -> Self {
        Self { technique, queries: Vec::new(), marks: Vec::new() }
    }

    /// Its queries, which are the context's until they are deleted.
    pub fn delete(self, gl: &Gl) {
        self.queries.into_iter().for_each(|query| gl.delete(id::glDeleteQueries, query));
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
        if self.technique == Technique::IsolatedTimestamps {
            // llvmpipe draws a pass that holds a query by its slowest method, which doubles the time of plain blending.
            gl.run(&call!(glFlush()));
        }
        let query = self.queries[self.marks.len()];
        gl.run(&call!(glQueryCounter(query, GL_TIMESTAMP)));
        self.marks.push(query.into());
        if self.technique == Technique::IsolatedTimestamps {
            gl.run(&call!(glFinish()));
        }
    }

    /// The time of each mark since the last call, in nanoseconds; `None` where the query failed. It unbinds the query buffer.
    pub fn take_times(&mut self, gl: &Gl) -> Vec<Option<u64>> {
        gl.run_all([&call!(glBindBuffer(GL_QUERY_BUFFER, 0))]);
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
