//! Each frame first shows a small panel in a window of its own, after a step on a second device.

use crate::support::*;
use clap::Parser;

pub const SCENE: Scene = Scene::new(3, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let spinner = gpu.pipeline(SPIN);
    let mut panel = crate::Screen::new(gpu, &Scene { size: |_| [40, 30], ..SCENE });
    let mut draw_panel: DrawFrame = Box::new(move |frame| frame.draw(|commands| commands.cell(0).spin(spinner, 1)));
    let helper = Gpu::open(&SCENE, crate::Options::parse());
    let (helpers_spinner, (canvas, _)) = (helper.pipeline(SPIN), helper.canvas());
    Box::new(move |frame| {
        helper.now(|commands| canvas.pass(commands, 0, || commands.spin(helpers_spinner, frame.number)));
        // The main window is the first to be shown.
        if frame.number > 0 {
            panel.show(frame.number, false, &mut draw_panel);
        }
        frame.draw(|commands| (0..2).for_each(|cell| commands.cell(cell).spin(spinner, frame.number + cell)));
    })
}
