//! Draws of known, different costs, chosen on the command line: the yardstick for timing and bottlenecks.

use crate::support::*;
use scene_kit::planted::{self, Cost, Draw};

pub const SCENE: Scene = Scene { size: planted::SIZE, max_bytes: 4 << 20, ..Scene::new(Profile::Core, 7, start) };

unsafe fn start(app: &App) -> DrawFrame {
    let program = |cost: Cost| match cost.shaders() {
        Some([vertex, fragment]) => app.program(vertex.glsl, fragment.glsl),
        None => link(app.unlinked(&[(gl::COMPUTE_SHADER, planted::COMPUTE_SHADER.glsl)])),
    };
    let programs: Vec<_> = app.plan.kinds().into_iter().map(|cost| (cost, program(cost))).collect();
    if app.plan.kinds().contains(&Cost::Texture) {
        empty_texture(gl::TEXTURE_2D);
        gl::TexParameteri(gl::TEXTURE_2D, gl::TEXTURE_MAG_FILTER, gl::LINEAR as i32);
        image(gl::TEXTURE_2D, 0, planted::TEXTURE_SIDE as i32, pointer(&planted::texels()));
    }
    let results = buffer(gl::SHADER_STORAGE_BUFFER, &vec![[0f32; 64]; planted::GROUPS as usize]);
    gl::BindBufferBase(gl::SHADER_STORAGE_BUFFER, 1, results);
    gl::BlendFunc(gl::SRC_ALPHA, gl::ONE_MINUS_SRC_ALPHA);

    let perform = move |draws: &[Draw], frame: u32| {
        for draw in draws {
            gl::UseProgram(programs.iter().find(|(cost, _)| *cost == draw.cost).unwrap().1);
            let [rounds, seed] = draw.constants(frame);
            gl::Uniform2i(0, rounds, seed);
            if draw.cost == Cost::Blend {
                gl::Enable(gl::BLEND)
            } else {
                gl::Disable(gl::BLEND)
            }
            match draw.cost {
                Cost::Compute => gl::DispatchCompute(planted::GROUPS, 1, 1),
                _ => gl::DrawArrays(gl::TRIANGLES, 0, draw.vertices() as i32),
            }
        }
    };
    app.plan.tell_truth(|draws| {
        perform(draws, 0);
        gl::Finish();
    });
    let parts = app.plan.parts();
    Box::new(move |frame| {
        clear(frame);
        for (draws, sleep) in &parts {
            perform(draws, frame);
            if let Some(sleep) = sleep {
                gl::Finish();
                std::thread::sleep(*sleep);
            }
        }
        // A pbuffer's swap does not wait, and the frames would pile up.
        gl::Finish();
    })
}
