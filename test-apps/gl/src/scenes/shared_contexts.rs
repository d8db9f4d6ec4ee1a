//! Three contexts on one thread, two of them sharing, and a texture whose own context has been destroyed.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 4, start);

unsafe fn start(app: &App) -> DrawFrame {
    let (surface, main) = (app.surface.clone(), app.context);
    let (spinner, viewer) = (app.spinner(), app.viewer());
    let [loader, painter] = [0, 1].map(|_| surface.new_context(Some(main)));
    surface.make_current(loader);
    let orphan = texture(1);
    gl::Finish();

    surface.make_current(painter);
    surface.destroy_context(loader);
    vertex_array();
    let canvas = Target::colour();

    // The same names as above, for other objects.
    let stranger = surface.new_context(None);
    surface.make_current(stranger);
    vertex_array();
    let strangers_viewer = app.viewer();
    texture(5);
    cell(2);
    surface.make_current(main);
    Box::new(move |frame| {
        surface.make_current(painter);
        spin(spinner, frame);
        gl::Finish();
        surface.make_current(main);
        clear(frame);
        for (index, picture) in [(0, canvas.texture), (1, orphan)] {
            cell(index);
            show(viewer, picture);
        }
        gl::Finish();
        surface.make_current(stranger);
        fill(strangers_viewer);
        gl::Finish();
        surface.make_current(main);
    })
}
