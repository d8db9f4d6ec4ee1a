//! Thousands of cheap state calls and one draw: what a tool costs for each call.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 1, start);

unsafe fn start(app: &App) -> DrawFrame {
    let (spinner, textures) = (app.spinner(), [0, 1].map(|seed| texture(seed)));
    let (tint, rounds) = (uniform(spinner, c"tint"), app.plan.scaled(scene_kit::STORM_CALLS / 4));
    Box::new(move |frame| {
        clear(frame);
        for round in 0..rounds {
            gl::Uniform4f(tint, (round % 7) as f32, 0.0, 0.0, 1.0);
            gl::BindTexture(gl::TEXTURE_2D, textures[round as usize % 2]);
            gl::DepthFunc(gl::NEVER + round % 8);
            gl::Scissor(0, 0, round as i32 % 64, 1);
        }
        spin(spinner, frame);
    })
}
