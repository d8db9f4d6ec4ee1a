//! Times draws of known cost, in Retake's own context.

use super::stopwatch::{Stopwatch, Technique, intervals};
use retake_gl_driver::Gl;
use retake_gl_driver::planted::{Bench, Draw};
use retake_gl_schema::call;
use retake_replay::Error;
use retake_replay::player::Planted;

pub fn time(gl: &Gl, draws: &[Planted], passes: &[Technique]) -> Result<Vec<Vec<Option<u64>>>, Error> {
    let bench = Bench::new(gl)
        .ok_or_else(|| Error::Unavailable("timing needs OpenGL 3.3 or OpenGL ES 3.0, for its self-test".into()))?;
    let pass = |technique: &Technique| {
        let mut stopwatch = Stopwatch::new(*technique);
        gl.run(&call!(glFinish()));
        for draw in draws {
            stopwatch.mark(gl);
            bench.draw(match *draw {
                Planted::Empty => Draw::EMPTY,
                Planted::Pixels(instances) => Draw::PIXELS.times(instances),
                Planted::Vertices(instances) => Draw::VERTICES.times(instances),
            });
            stopwatch.mark(gl);
        }
        let readings = intervals(&stopwatch.take_times(gl));
        stopwatch.delete(gl);
        readings
    };
    Ok(passes.iter().map(pass).collect())
}
