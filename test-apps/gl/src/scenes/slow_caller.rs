//! Many equal draws with work of the program's own between them, and no flush but the swap.

use crate::support::*;
use std::time::{Duration, Instant};

const DRAWS: u32 = 300;
const THOUGHT: Duration = Duration::from_micros(100);

pub const SCENE: Scene = Scene::new(Profile::Core, DRAWS as u64, start);

unsafe fn start(app: &App) -> DrawFrame {
    let (spinner, draws) = (app.spinner(), app.plan.scaled(DRAWS));
    let tint = uniform(spinner, c"tint");
    Box::new(move |frame| {
        clear(frame);
        cell(0);
        spin(spinner, frame);
        for draw in 1..draws {
            let start = Instant::now();
            while start.elapsed() < THOUGHT {}
            cell(draw);
            gl::Uniform4fv(tint, 1, hue(frame + draw).as_ptr());
            gl::DrawArrays(gl::TRIANGLES, 0, 3);
        }
    })
}
