//! A query that each frame begins and the next one ends. What it had counted cannot be read.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 1, start);

unsafe fn start(app: &App) -> DrawFrame {
    let (spinner, query) = (app.spinner(), generate(gl::GenQueries));
    gl::BeginQuery(gl::SAMPLES_PASSED, query);
    Box::new(move |frame| {
        clear(frame);
        gl::EndQuery(gl::SAMPLES_PASSED);
        gl::BeginQuery(gl::SAMPLES_PASSED, query);
        spin(spinner, frame);
    })
}
