//! Two images that cannot be copied from, each frame drawn from the other.

use crate::support::*;

pub const SCENE: Scene = Scene::new(3, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let [spinner, viewer, fade] = [SPIN, VIEW, ["fill.vert", "fade.frag"]].map(|shaders| gpu.pipeline(shaders));
    let mut canvases = [gpu.canvas(), gpu.canvas()];
    Box::new(move |frame| {
        let [(_, last), (target, next)] = &canvases;
        frame.record(|commands| {
            target.pass(commands, 0, || {
                commands.set(*last).draw(fade);
                commands.spin(spinner, frame.number);
            });
            frame.pass(commands, || commands.cell(0).set(*next).draw(viewer));
        });
        canvases.reverse();
    })
}
