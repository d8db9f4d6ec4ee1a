//! Times a few draws of known cost by each technique, to find the cheapest that tells the truth here.
//!
//! The truth is each draw's wall time when it is drawn alone, made long enough that waiting for it hardly counts.

use super::stopwatch::{Stopwatch, Technique, intervals};
use retake_gl_driver::Gl;
use retake_gl_driver::planted::{Bench, Draw};
use retake_gl_schema::call;
use retake_replay::Error;
use retake_replay::timing::{choose_method, summarise_passes, worst_error};

const LEAST_COST_NS: u64 = 1_500_000;
const MAX_INSTANCES: u32 = 1 << 20;
const REPEATS: usize = 5;

struct Trial<'a> {
    gl: &'a Gl,
    bench: Bench<'a>,
    stopwatches: [Stopwatch; 3],
}

impl Trial<'_> {
    fn time(&mut self, technique: Technique, draws: &[Draw]) -> Vec<u64> {
        let (gl, stopwatch) = (self.gl, &mut self.stopwatches[technique as usize]);
        let mut pass = || {
            gl.run(&call!(glFinish()));
            for draw in draws {
                stopwatch.mark(gl);
                self.bench.draw(*draw);
                stopwatch.mark(gl);
            }
            intervals(&stopwatch.take_times(gl))
        };
        let passes: Vec<_> = (0..REPEATS).map(|_| pass()).collect();
        summarise_passes(&passes, 0).into_iter().map(|timing| timing.gpu_ns).collect()
    }

    fn time_above_floor(&mut self, technique: Technique, draws: &[Draw]) -> Vec<u64> {
        let floor_ns = self.floor(technique);
        self.time(technique, draws).into_iter().map(|time| time.saturating_sub(floor_ns)).collect()
    }

    fn floor(&mut self, technique: Technique) -> u64 {
        self.time(technique, &[Draw::EMPTY; 8]).into_iter().min().unwrap_or(0)
    }

    fn grown(&mut self, mut draw: Draw) -> Draw {
        while draw.instances < MAX_INSTANCES && self.time(Technique::WallClock, &[draw])[0] < LEAST_COST_NS {
            draw = draw.times(2);
        }
        draw
    }
}

/// The technique, its worst error as a fraction, and what it reads for an empty draw. For Retake's own context.
pub fn run(gl: &Gl, candidates: &[Technique]) -> Result<(Technique, f64, u64), Error> {
    let bench = Bench::new(gl)
        .ok_or_else(|| Error::Unavailable("timing needs OpenGL 3.3 or OpenGL ES 3.0, for its self-test".into()))?;
    let mut trial = Trial { gl, bench, stopwatches: Technique::CHEAPEST_FIRST.map(Stopwatch::new) };
    let fill = trial.grown(Draw::PIXELS);
    let draws = [fill.times(3), Draw::EMPTY, fill, trial.grown(Draw::VERTICES), fill.times(2)];
    let (technique, error) = choose_method(candidates, |technique| {
        let truth: Vec<u64> =
            draws.iter().flat_map(|draw| trial.time_above_floor(Technique::WallClock, &[*draw])).collect();
        Ok(worst_error(&truth, &trial.time_above_floor(technique, &draws)))
    })?;
    Ok((technique, error, trial.floor(technique)))
}
