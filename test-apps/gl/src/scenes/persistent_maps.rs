//! Buffers mapped once for good: a coherent ring written a frame ahead and between draws, and one flushed by hand.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 4, start);

unsafe fn mapped<T>(target: u32, count: isize, flags: u32) -> *mut T {
    let (size, access) = (count * size_of::<T>() as isize, gl::MAP_WRITE_BIT | gl::MAP_PERSISTENT_BIT | flags);
    gl::BindBuffer(target, generate(gl::GenBuffers));
    gl::BufferStorage(target, size, pointer(&vec![0u8; size as usize]), access & !gl::MAP_FLUSH_EXPLICIT_BIT);
    gl::MapBufferRange(target, 0, size, access).cast()
}

unsafe fn start(app: &App) -> DrawFrame {
    let fragment = "layout(binding = 0) buffer Tints { vec4 tints[]; }; out vec4 colour;
        void main() { colour = tints[3]; }";
    app.program(SHAPE_VERTEX, fragment);
    let ring = mapped::<[[f32; 2]; 3]>(gl::ARRAY_BUFFER, 1000, gl::MAP_COHERENT_BIT);
    attribute(0, 2, 0, null());
    let tints = mapped::<[f32; 4]>(gl::SHADER_STORAGE_BUFFER, 4, gl::MAP_FLUSH_EXPLICIT_BIT);
    let mut name = 0;
    gl::GetIntegerv(gl::SHADER_STORAGE_BUFFER_BINDING, &mut name);
    gl::BindBufferBase(gl::SHADER_STORAGE_BUFFER, 0, name as u32);
    let mut fence = gl::FenceSync(gl::SYNC_GPU_COMMANDS_COMPLETE, 0);
    Box::new(move |frame| {
        clear(frame);
        for index in 0..4 {
            // For the first draw, this fence was made in the frame before.
            assert_ne!(gl::ClientWaitSync(fence, gl::SYNC_FLUSH_COMMANDS_BIT, u64::MAX), gl::WAIT_FAILED);
            gl::DeleteSync(fence);
            let slot = if index == 0 { frame % 3 } else { 999 };
            *ring.add(999) = triangle(frame + index);
            *tints.add(3) = hue(frame + index);
            gl::FlushMappedBufferRange(gl::SHADER_STORAGE_BUFFER, 48, 16);
            cell(index);
            gl::DrawArrays(gl::TRIANGLES, 3 * slot as i32, 3);
            fence = gl::FenceSync(gl::SYNC_GPU_COMMANDS_COMPLETE, 0);
        }
        *ring.add((frame as usize + 1) % 3) = triangle(frame * 2);
    })
}
