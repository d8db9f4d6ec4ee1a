//! One context that moves to a new thread in the middle of every frame, and back.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 2, start);

unsafe fn start(app: &App) -> DrawFrame {
    let (surface, context, spinner) = (app.surface.clone(), app.context, app.spinner());
    Box::new(move |frame| {
        clear(frame);
        surface.make_current_alone(None);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                surface.make_current(context);
                cell(0);
                spin(spinner, frame);
                surface.make_current_alone(None);
            });
        });
        surface.make_current(context);
        cell(1);
        spin(spinner, frame + 1);
    })
}
