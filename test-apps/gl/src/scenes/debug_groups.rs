//! Nested debug groups and labels with awkward text, one group open across frames, and a debug callback.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 2, start);

extern "system" fn ignore(
    _: u32,
    _: u32,
    _: u32,
    _: u32,
    _: i32,
    _: *const std::ffi::c_char,
    _: *mut std::ffi::c_void,
) {
}

unsafe fn push(name: &str) {
    gl::PushDebugGroup(gl::DEBUG_SOURCE_APPLICATION, 0, name.len() as i32, name.as_ptr().cast());
}

unsafe fn start(app: &App) -> DrawFrame {
    let spinner = app.spinner();
    gl::Enable(gl::DEBUG_OUTPUT);
    gl::DebugMessageCallback(Some(ignore), null());
    gl::ObjectLabel(gl::PROGRAM, spinner, -1, c"spinner".as_ptr());
    push("frame");
    Box::new(move |frame| {
        clear(frame);
        push("outer");
        spin(spinner, frame);
        push("<b>\"inner\"</b>, \u{1b}[31m é");
        spin(spinner, frame + 1);
        (0..3).for_each(|_| gl::PopDebugGroup());
        push("frame");
    })
}
