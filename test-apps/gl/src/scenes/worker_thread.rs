//! A second thread, whose context stays current on it, draws into a texture that the main thread shows.

use crate::support::*;
use std::sync::mpsc::channel;

pub const SCENE: Scene = Scene::new(Profile::Core, 2, start);

unsafe fn start(app: &App) -> DrawFrame {
    let (spinner, viewer) = (app.spinner(), app.viewer());
    let (surface, context) = (app.surface.clone(), app.surface.new_context(Some(app.context)));
    let ((request, requests), (reply, replies)) = (channel(), channel());
    std::thread::spawn(move || {
        surface.make_current_alone(Some(context));
        vertex_array();
        let canvas = Target::colour();
        // Set once, in a context that is current on another thread when a capture begins.
        gl::Enable(gl::BLEND);
        gl::BlendFunc(gl::ONE_MINUS_DST_COLOR, gl::ZERO);
        for frame in requests {
            spin(spinner, frame);
            let fence = gl::FenceSync(gl::SYNC_GPU_COMMANDS_COMPLETE, 0);
            gl::Flush();
            reply.send((canvas.texture, fence as usize)).unwrap();
        }
    });
    // Leaked, so that the thread stays blocked at the end and does not race with the driver's exit handlers.
    let request = &*Box::leak(Box::new(request));
    Box::new(move |frame| {
        clear(frame);
        gl::Finish();
        request.send(frame).unwrap();
        let (picture, fence) = replies.recv().unwrap();
        gl::ClientWaitSync(fence as _, 0, u64::MAX);
        gl::DeleteSync(fence as _);
        show(viewer, picture);
    })
}
