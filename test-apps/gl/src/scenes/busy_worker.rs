//! A second thread that does nearly all of the drawing, in a context that never swaps.

use crate::support::*;
use std::sync::mpsc::channel;

pub const SCENE: Scene = Scene::new(Profile::Core, 2, start);

unsafe fn start(app: &App) -> DrawFrame {
    let painter = app.fill(
        "uniform vec4 tint; uniform int rounds;
         float wander(float at) { for (int round = 0; round < rounds; round++) at = sin(at) + 0.5; return at; }",
        "tint * wander(uv.x)",
    );
    gl::Uniform1i(uniform(painter, c"rounds"), app.plan.scaled(3000) as i32);
    let (viewer, surface, context) = (app.viewer(), app.surface.clone(), app.surface.new_context(Some(app.context)));
    let ((request, requests), (reply, replies)) = (channel(), channel());
    std::thread::spawn(move || {
        surface.make_current_alone(Some(context));
        vertex_array();
        let canvas = Target::colour();
        for frame in requests {
            gl::ProgramUniform4fv(painter, uniform(painter, c"tint"), 1, hue(frame).as_ptr());
            fill(painter);
            gl::Finish();
            reply.send(canvas.texture).unwrap();
        }
    });
    // Leaked, so that the thread stays blocked at the end and does not race with the driver's exit handlers.
    let request = &*Box::leak(Box::new(request));
    Box::new(move |frame| {
        clear(frame);
        request.send(frame).unwrap();
        show(viewer, replies.recv().unwrap());
        gl::Finish();
    })
}
