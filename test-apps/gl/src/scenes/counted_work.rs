//! A dispatch and draws whose work is known, and cannot be read off their shaders.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 3, start);

const MOVE: &str = include_str!("../../../vulkan/shaders/counted.comp");
const BLUR: &str = include_str!("../../../vulkan/shaders/counted.frag");
/// It takes 40 sines for each triangle, and draws nothing.
const SWALLOW: &str = "layout(triangles) in; layout(points, max_vertices = 1) out;
    void main() {
        gl_Position = gl_in[0].gl_Position;
        for (int turn = 0; turn < 10; turn++) gl_Position = sin(gl_Position);
        if (gl_Position.w > 2.0) EmitVertex();
    }";

unsafe fn start(app: &App) -> DrawFrame {
    let mover = link(app.unlinked(&[(gl::COMPUTE_SHADER, MOVE)]));
    let blur = app.program(FILL_VERTEX, &BLUR.replace("layout(location = 0) in", "in"));
    let stages = [(gl::VERTEX_SHADER, FILL_VERTEX), (gl::GEOMETRY_SHADER, SWALLOW)];
    let swallower = (!app.profile.is_es()).then(|| link(app.unlinked(&stages)));
    texture(1);
    gl::BindBufferBase(gl::SHADER_STORAGE_BUFFER, 1, buffer(gl::SHADER_STORAGE_BUFFER, &[0u32; 4 + 8 * 4096]));
    Box::new(move |frame| {
        gl::UseProgram(mover);
        gl::DispatchCompute(64, 1, 1);
        gl::MemoryBarrier(gl::ALL_BARRIER_BITS);
        clear(frame);
        cell(0);
        fill(blur);
        if let Some(swallower) = swallower {
            gl::UseProgram(swallower);
            gl::DrawArrays(gl::TRIANGLES, 0, 3 * 4096);
        }
    })
}
