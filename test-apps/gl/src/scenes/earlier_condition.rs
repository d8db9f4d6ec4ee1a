//! Conditional rendering that each frame begins and the next one ends. Its query saw nothing, so it hides a draw.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 2, start);

unsafe fn start(app: &App) -> DrawFrame {
    let (spinner, query) = (app.spinner(), generate(gl::GenQueries));
    gl::BeginQuery(gl::SAMPLES_PASSED, query);
    gl::EndQuery(gl::SAMPLES_PASSED);
    clear(0);
    gl::BeginConditionalRender(query, gl::QUERY_WAIT);
    Box::new(move |frame| {
        cell(0);
        spin(spinner, frame);
        gl::EndConditionalRender();
        cell(1);
        spin(spinner, frame);
        gl::BeginConditionalRender(query, gl::QUERY_WAIT);
    })
}
