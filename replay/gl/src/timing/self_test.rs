//! Times a few draws of known cost by each technique, to find the cheapest that tells the truth here.
//!
//! The truth is each draw's wall time when it is drawn alone, made long enough that waiting for it hardly counts.

use super::stopwatch::{Stopwatch, Technique, intervals};
use retake_gl_driver::Gl;
use retake_gl_driver::images::link;
use retake_gl_schema::constants::*;
use retake_gl_schema::{call, id};
use retake_replay::Error;
use retake_replay::timing::{choose_method, summarise_passes, worst_error};

const SIDE: u32 = 256;
const LEAST_COST_NS: u64 = 1_500_000;
const MAX_INSTANCES: u32 = 1 << 20;
const REPEATS: usize = 5;
/// Vertices in one instance of the vertex-heavy draw.
const VERTICES: u32 = 3 << 10;

const VERTEX: &str = "uniform int hidden;
void main() {
    vec2 corner = vec2(float((gl_VertexID & 1) * 4 - 1), float((gl_VertexID & 2) * 2 - 1));
    float wander = float(gl_VertexID + gl_InstanceID);
    for (int step = 0; step < 32 * hidden; step++) wander = sin(wander) + 0.5;
    gl_Position = vec4(hidden == 0 ? corner : vec2(4.0 + wander, 4.0), 0.0, 1.0);
}";
const FRAGMENT: &str = "out vec4 colour;
void main() {
    float wander = gl_FragCoord.x + gl_FragCoord.y;
    for (int step = 0; step < 8; step++) wander = sin(wander) + 0.5;
    colour = vec4(wander * 0.001);
}";

#[derive(Clone, Copy)]
struct Draw {
    /// Whether its triangles are off screen, so that only its vertices cost.
    hidden: bool,
    vertices: u32,
    instances: u32,
}

const EMPTY: Draw = Draw { hidden: true, vertices: 3, instances: 1 };

struct Bench<'a> {
    gl: &'a Gl,
    hidden_location: u64,
    stopwatches: [Stopwatch; 3],
}

impl Bench<'_> {
    fn time(&mut self, technique: Technique, draws: &[Draw]) -> Vec<u64> {
        let (gl, stopwatch) = (self.gl, &mut self.stopwatches[technique as usize]);
        let mut pass = || {
            gl.run(&call!(glFinish()));
            for draw in draws {
                gl.run(&call!(glUniform1i(self.hidden_location, draw.hidden)));
                stopwatch.mark(gl);
                gl.run(&call!(glDrawArraysInstanced(GL_TRIANGLES, 0, draw.vertices, draw.instances)));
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
        self.time(technique, &[EMPTY; 8]).into_iter().min().unwrap_or(0)
    }

    fn grown(&mut self, mut draw: Draw) -> Draw {
        while draw.instances < MAX_INSTANCES && self.time(Technique::WallClock, &[draw])[0] < LEAST_COST_NS {
            draw.instances *= 2;
        }
        draw
    }
}

/// The technique, its worst error as a fraction, and what it reads for an empty draw. For Retake's own context.
pub fn run(gl: &Gl, candidates: &[Technique]) -> Result<(Technique, f64, u64), Error> {
    let program = link(gl, VERTEX, FRAGMENT);
    if !gl.succeeds(&call!(glUseProgram(program))) {
        return Err(Error::Unavailable("timing needs OpenGL 3.3 or OpenGL ES 3.0, for its self-test".into()));
    }
    let (framebuffer, image) = (gl.generate(id::glGenFramebuffers), gl.generate(id::glGenRenderbuffers));
    gl.run_all(&[
        call!(glBindRenderbuffer(GL_RENDERBUFFER, image)),
        call!(glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, SIDE, SIDE)),
        call!(glBindFramebuffer(GL_FRAMEBUFFER, framebuffer)),
        call!(glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, image)),
        call!(glViewport(0, 0, SIDE, SIDE)),
        // Adding, so that no driver can drop a layer for being covered.
        call!(glEnable(GL_BLEND)),
        call!(glBlendFunc(GL_ONE, GL_ONE)),
    ]);
    let hidden_location = gl.run(&call!(glGetUniformLocation(program, "hidden")));
    let mut bench = Bench { gl, hidden_location, stopwatches: Technique::CHEAPEST_FIRST.map(Stopwatch::new) };
    let fill = bench.grown(Draw { hidden: false, ..EMPTY });
    let layers = |times: u32| Draw { instances: times * fill.instances, ..fill };
    let draws = [layers(3), EMPTY, layers(1), bench.grown(Draw { vertices: VERTICES, ..EMPTY }), layers(2)];

    let chosen = choose_method(candidates, |technique| {
        let truth: Vec<u64> =
            draws.iter().flat_map(|draw| bench.time_above_floor(Technique::WallClock, &[*draw])).collect();
        Ok(worst_error(&truth, &bench.time_above_floor(technique, &draws)))
    });
    let result = chosen.map(|(technique, error)| (technique, error, bench.floor(technique)));
    gl.delete(id::glDeleteFramebuffers, framebuffer);
    gl.delete(id::glDeleteRenderbuffers, image);
    gl.run_all(&[call!(glDisable(GL_BLEND)), call!(glUseProgram(0)), call!(glDeleteProgram(program))]);
    result
}
