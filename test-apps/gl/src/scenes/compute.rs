//! Dispatches that build on what earlier frames left in a storage buffer, an image and an atomic counter.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 3, start);

const STEP: &str = "layout(local_size_x = 8, local_size_y = 8) in;
    layout(binding = 1, rgba8) uniform image2D picture;
    layout(binding = 2) buffer Ages { uint ages[]; };
    layout(binding = 0) uniform atomic_uint invocations;
    void main() {
        ivec2 at = ivec2(gl_GlobalInvocationID.xy);
        uint age = ages[at.y * 16 + at.x] += uint(at.x);
        imageStore(picture, at, vec4(imageLoad(picture, at).gb, fract(float(age) * 0.013), 1));
        atomicCounterIncrement(invocations);
    }";

unsafe fn start(app: &App) -> DrawFrame {
    let step = link(app.unlinked(&[(gl::COMPUTE_SHADER, STEP)]));
    let viewer = app.fill(
        "uniform sampler2D picture; layout(binding = 3) uniform Count { uint count; };",
        "uv.y < 0.8 ? texture(picture, uv) : vec4(fract(float(count) * 0.0003))",
    );
    // Stores to a texture of an unsized format do nothing.
    let picture = empty_texture(gl::TEXTURE_2D);
    gl::TexImage2D(
        gl::TEXTURE_2D,
        0,
        gl::RGBA8 as i32,
        16,
        16,
        0,
        gl::RGBA,
        gl::UNSIGNED_BYTE,
        pointer(&pattern(16, 1)),
    );
    gl::BindImageTexture(1, picture, 0, gl::FALSE, 0, gl::READ_WRITE, gl::RGBA8);
    gl::BindBufferBase(gl::SHADER_STORAGE_BUFFER, 2, buffer(gl::SHADER_STORAGE_BUFFER, &[0u32; 256]));
    let counter = buffer(gl::ATOMIC_COUNTER_BUFFER, &[0u32; 4]);
    gl::BindBufferBase(gl::ATOMIC_COUNTER_BUFFER, 0, counter);
    gl::BindBufferBase(gl::UNIFORM_BUFFER, 3, counter);
    buffer(gl::DISPATCH_INDIRECT_BUFFER, &[0u32, 2, 1, 1]);
    Box::new(move |frame| {
        gl::UseProgram(step);
        gl::DispatchCompute(2, 2, 1);
        gl::MemoryBarrier(gl::ALL_BARRIER_BITS);
        gl::DispatchComputeIndirect(4);
        gl::MemoryBarrier(gl::ALL_BARRIER_BITS);
        clear(frame);
        fill(viewer);
    })
}
