//! A device that is made only to try the driver, before the scene's own.

use crate::Options;
use crate::support::*;
use clap::Parser;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Work {
    Upload,
    Draw,
}

pub unsafe fn run(work: Work) {
    let gpu = Gpu::open(&Scene { presents: false, ..Scene::new(0, |_| Box::new(|_| {})) }, Options::parse());
    gpu.texture(1);
    if work == Work::Draw {
        let ((target, _), spinner) = (gpu.canvas(), gpu.pipeline(SPIN));
        gpu.now(|commands| target.pass(commands, 0, || commands.spin(spinner, 0)));
    }
}
