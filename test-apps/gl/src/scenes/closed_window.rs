//! Each frame begins with a call in a context whose window has just been destroyed.

use crate::support::*;

pub const SCENE: Scene = Scene { platform: Platform::Glx, ..Scene::new(Profile::Compatibility, 1, start) };

unsafe fn start(app: &App) -> DrawFrame {
    let (surface, main, spinner) = (app.surface.clone(), app.context, app.spinner());
    Box::new(move |frame| {
        let splash = crate::platform::open(&SCENE);
        splash.make_current(splash.new_context(None));
        splash.window().destroy();
        gl::DeleteTextures(1, &1);
        surface.make_current(main);
        clear(frame);
        spin(spinner, frame);
    })
}
