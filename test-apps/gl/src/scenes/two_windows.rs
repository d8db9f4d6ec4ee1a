//! Each frame first shows a small panel in a window of its own.

use crate::support::*;

pub const SCENE: Scene = Scene { platform: Platform::Glx, ..Scene::new(Profile::Compatibility, 3, start) };

unsafe fn start(app: &App) -> DrawFrame {
    let (surface, main, spinner) = (app.surface.clone(), app.context, app.spinner());
    let panel = crate::platform::open(&Scene { size: [40, 30], ..SCENE });
    let panels = panel.new_context(None);
    Box::new(move |frame| {
        clear(frame);
        // The main window is the first to be shown.
        if frame > 0 {
            panel.make_current(panels);
            immediate_triangle(frame);
            panel.swap();
            surface.make_current(main);
        }
        (0..2).for_each(|index| spin(spinner, frame + index));
    })
}
