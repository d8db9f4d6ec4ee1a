//! Finds out how this driver does its work, by timing a few draws in a context that shares nothing with the program.

use super::gpu_clock;
use crate::platform::{Binding, ContextRecipe};
use crate::real;
use retake_gl_driver::Gl;
use retake_gl_driver::planted::{Bench, Draw};
use retake_gl_schema::constants::*;
use retake_gl_schema::{call, id};
use retake_runtime::now_ns;
use std::time::Duration;

const LEAST_COST_NS: u64 = 1_000_000;
const MAX_INSTANCES: u32 = 1 << 20;
const REPEATS: usize = 3;
const PAUSE_NS: u64 = 2_000_000;

#[derive(Clone, Copy)]
pub struct DriverBehaviour {
    /// Whether two timestamps around a draw hold its cost.
    pub works_in_order: bool,
    /// Whether vertices are shaded before the draw call returns, so that the call's own time is the device's.
    pub shades_on_caller: bool,
    /// Whether work waits in a batch until that is flushed or full.
    pub holds_work: bool,
}

impl DriverBehaviour {
    pub fn method(self) -> &'static str {
        match (self.works_in_order, self.shades_on_caller) {
            (true, _) => "timestamps around the draws",
            (false, true) => "draw calls, and each flush to its timestamp",
            (false, false) => "each flush to its timestamp",
        }
    }
}

struct Reading {
    whole_ns: u64,
    call_ns: u64,
    between_timestamps_ns: u64,
}

pub fn run(recipe: &ContextRecipe, own: Binding) -> Option<DriverBehaviour> {
    let context = recipe.create_sharing(0)?;
    // SAFETY: the new context is current.
    let behaviour = recipe.make_current(Binding { context, ..own }).then(|| test(&unsafe { Gl::new(real::function) }));
    recipe.make_current(own);
    recipe.destroy(context);
    behaviour.flatten()
}

fn test(gl: &Gl) -> Option<DriverBehaviour> {
    if retake_gl_driver::queries::give_no_results(gl) {
        super::COLLECTOR.give_up_on_queries();
        return None;
    }
    gl.function(id::glQueryCounter)?;
    let bench = Bench::new(gl)?;
    let queries = [(); 2].map(|()| gl.generate(id::glGenQueries));
    let time_with = |draw: Draw, pause_ns: u64| {
        let start_ns = now_ns();
        gl.run(&call!(glQueryCounter(queries[0], GL_TIMESTAMP)));
        bench.draw(draw);
        let call_ns = now_ns() - start_ns;
        std::thread::sleep(Duration::from_nanos(pause_ns));
        gl.run_all(&[call!(glQueryCounter(queries[1], GL_TIMESTAMP)), call!(glFinish())]);
        let whole_ns = now_ns() - start_ns;
        let [before, after] = queries.map(|query| gpu_clock::result(gl, query));
        Some(Reading { whole_ns, call_ns, between_timestamps_ns: gpu_clock::difference(before?, after?).max(0) as u64 })
    };
    let time = |draw: Draw| time_with(draw, 0);
    // Other work on the machine only adds time, so the quickest run is the truest.
    let grown = |mut draw: Draw| loop {
        let reading = (0..REPEATS).filter_map(|_| time(draw)).min_by_key(|reading| reading.whole_ns)?;
        if reading.whole_ns >= LEAST_COST_NS || draw.instances >= MAX_INSTANCES {
            return Some(reading);
        }
        draw = draw.times(2);
    };
    let pixels = grown(Draw::PIXELS)?;
    // A hundred thousand costly vertices take a CPU milliseconds, and handing them to a GPU takes microseconds.
    let call_ns = (0..REPEATS).filter_map(|_| Some(time(Draw::VERTICES.times(32))?.call_ns)).min()?;
    let hides_pause = |_| time_with(Draw::EMPTY, PAUSE_NS).is_some_and(|it| it.between_timestamps_ns < PAUSE_NS / 2);
    Some(DriverBehaviour {
        holds_work: (0..REPEATS).any(hides_pause),
        works_in_order: 2 * pixels.between_timestamps_ns > pixels.whole_ns,
        shades_on_caller: call_ns > LEAST_COST_NS / 2,
    })
}
