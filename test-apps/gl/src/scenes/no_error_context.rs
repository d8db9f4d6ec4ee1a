//! A context that is asked for without errors. Retake needs errors, and the program must not notice.

use crate::support::*;

pub const SCENE: Scene = Scene { platform: Platform::Glx, without_errors: true, ..Scene::new(Profile::Core, 1, start) };

const CONTEXT_FLAG_NO_ERROR_BIT: i32 = 8;

unsafe fn start(app: &App) -> DrawFrame {
    let spinner = app.spinner();
    Box::new(move |frame| {
        let mut flags = 0;
        gl::GetIntegerv(gl::CONTEXT_FLAGS, &mut flags);
        assert_eq!(flags, CONTEXT_FLAG_NO_ERROR_BIT);
        clear(frame);
        spin(spinner, frame);
    })
}
