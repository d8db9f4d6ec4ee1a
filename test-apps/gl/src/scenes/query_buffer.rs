//! The result of the frame before's query is written to a buffer that a shader reads.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 2, start);

unsafe fn start(app: &App) -> DrawFrame {
    let plain = app.fill("", "vec4(uv, 0, 1)");
    let bars = app.fill("layout(binding = 0) uniform Seen { uvec4 seen; };", "vec4(vec2(seen.xz) / 600.0, 1, 1)");
    let (queries, seen) = ([0, 1].map(|_| generate(gl::GenQueries)), buffer(gl::QUERY_BUFFER, &[0u32; 4]));
    gl::BindBufferBase(gl::UNIFORM_BUFFER, 0, seen);
    Box::new(move |frame| {
        clear(frame);
        gl::Viewport(0, 0, 1 + frame as i32 % 9, SIDE);
        gl::BeginQuery(gl::SAMPLES_PASSED, queries[frame as usize % 2]);
        fill(plain);
        gl::EndQuery(gl::SAMPLES_PASSED);
        if frame > 0 {
            let earlier = queries[(frame as usize - 1) % 2];
            gl::GetQueryObjectuiv(earlier, gl::QUERY_RESULT, std::ptr::null_mut());
            gl::GetQueryBufferObjectui64v(earlier, seen, gl::QUERY_RESULT, 8);
        }
        cell(1);
        fill(bars);
    })
}
