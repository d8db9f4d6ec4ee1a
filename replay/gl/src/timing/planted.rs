//! Times draws of known cost, in Retake's own contexts.

use super::stopwatch::{Stopwatch, Technique, intervals};
use crate::contexts::Contexts;
use retake_gl_driver::Gl;
use retake_gl_driver::planted::{Draw, Objects};
use retake_gl_schema::call;
use retake_replay::Error;
use retake_replay::player::Planted;
use std::collections::btree_map::{BTreeMap, Entry};

/// What the draws need, for the twin of each context. It is kept, so that nothing is compiled between passes.
#[derive(Default)]
pub struct Benches(BTreeMap<u32, (Objects, BTreeMap<Technique, Stopwatch>)>);

impl Benches {
    pub fn time(
        &mut self,
        contexts: &mut Contexts,
        draws: &[Planted],
        passes: &[Technique],
    ) -> Result<Vec<Vec<Option<u64>>>, Error> {
        let entry = self.0.entry(contexts.binding().context);
        contexts.in_twin(0, |twin| {
            let lacking = || Error::Unavailable("timing needs OpenGL 3.3 or OpenGL ES 3.0, for its self-test".into());
            let (objects, stopwatches) = match entry {
                Entry::Occupied(kept) => kept.into_mut(),
                Entry::Vacant(place) => place.insert((Objects::new(&twin.gl).ok_or_else(lacking)?, BTreeMap::new())),
            };
            objects.bind(&twin.gl);
            let readings = passes.iter().map(|&technique| {
                pass(
                    &twin.gl,
                    objects,
                    stopwatches.entry(technique).or_insert_with(|| Stopwatch::new(technique)),
                    draws,
                )
            });
            let readings = readings.collect();
            objects.unbind(&twin.gl);
            Ok(readings)
        })?
    }
}

fn pass(gl: &Gl, objects: &Objects, stopwatch: &mut Stopwatch, draws: &[Planted]) -> Vec<Option<u64>> {
    gl.run(&call!(glFinish()));
    for draw in draws {
        let draw = match *draw {
            Planted::Empty => Draw::EMPTY,
            Planted::Pixels(instances) => Draw::PIXELS.times(instances),
            Planted::Triangles(triangles) => Draw::hidden(triangles),
        };
        stopwatch.mark(gl);
        objects.draw(gl, draw);
        stopwatch.mark(gl);
    }
    intervals(&stopwatch.take_times(gl))
}
