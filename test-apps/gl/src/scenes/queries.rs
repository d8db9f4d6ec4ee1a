//! The program's own timer and occlusion queries. The results of one frame decide what the next one draws.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 4, start);

unsafe fn start(app: &App) -> DrawFrame {
    let spinner = app.spinner();
    let [timer, visible, hidden] = [0; 3].map(|_| generate(gl::GenQueries));
    let probe = move |frame| {
        for (query, width) in [(visible, SIDE), (hidden, 0)] {
            gl::Viewport(0, 0, width, SIDE);
            gl::BeginQuery(gl::SAMPLES_PASSED, query);
            spin(spinner, frame);
            gl::EndQuery(gl::SAMPLES_PASSED);
        }
    };
    probe(0);
    Box::new(move |frame| {
        gl::BeginQuery(gl::TIME_ELAPSED, timer);
        clear(frame);
        let mut samples = 0;
        gl::GetQueryObjectuiv(visible, gl::QUERY_RESULT, &mut samples);
        assert!(samples > 500, "the query counted {samples} samples");
        for (index, query) in [(1, visible), (2, hidden)] {
            cell(index);
            gl::BeginConditionalRender(query, gl::QUERY_WAIT);
            spin(spinner, frame + index);
            gl::EndConditionalRender();
        }
        probe(frame);
        gl::EndQuery(gl::TIME_ELAPSED);
    })
}
