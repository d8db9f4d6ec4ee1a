//! Contexts that the driver refuses. Retake edits attribute lists, and must not make these good or read on for ever.

use crate::bindings::egl;
use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 1, start);

const CONTEXT_OPENGL_NO_ERROR: u32 = 0x31B3;

unsafe fn start(app: &App) -> DrawFrame {
    let debugging_without_errors = vec![CONTEXT_OPENGL_NO_ERROR, 1, egl::CONTEXT_OPENGL_DEBUG, 1, egl::NONE];
    let unknown_and_unterminated = vec![0xffff_0000; 256];
    for list in [debugging_without_errors, unknown_and_unterminated] {
        assert!(egl::CreateContext(egl::GetCurrentDisplay(), null(), null(), list.as_ptr().cast()).is_null());
    }
    let spinner = app.spinner();
    Box::new(move |frame| {
        clear(frame);
        spin(spinner, frame);
    })
}
