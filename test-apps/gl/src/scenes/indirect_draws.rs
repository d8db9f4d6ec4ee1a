//! Instanced, base-vertex and indirect draws, with primitive restart, from objects made by direct state access.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 3, start);

unsafe fn stored<T>(items: &[T]) -> u32 {
    let name = generate(gl::CreateBuffers);
    gl::NamedBufferStorage(name, bytes(items), pointer(items), gl::DYNAMIC_STORAGE_BIT);
    name
}

unsafe fn start(app: &App) -> DrawFrame {
    app.program(
        "layout(location = 0) in vec2 position; layout(location = 1) in vec4 tint; out vec4 shade;
         void main() { shade = tint; gl_Position = vec4(position / float(gl_InstanceID + 1), 0, 1); }",
        "in vec4 shade; out vec4 colour; void main() { colour = shade; }",
    );
    let array = generate(gl::CreateVertexArrays);
    let (corners, tints) = (stored(&[0, 1, 2, 3].map(triangle)), stored(&[0, 1, 2, 3, 4, 5].map(hue)));
    for (index, source, components) in [(0, corners, 2), (1, tints, 4)] {
        gl::VertexArrayVertexBuffer(array, index + 3, source, 0, 4 * components);
        gl::VertexArrayBindingDivisor(array, index + 3, index);
        gl::VertexArrayAttribBinding(array, index, index + 3);
        gl::VertexArrayAttribFormat(array, index, components, gl::FLOAT, gl::FALSE, 0);
        gl::EnableVertexArrayAttrib(array, index);
    }
    gl::VertexArrayElementBuffer(array, stored(&[0u8, 1, 2, 255, 3, 4, 5]));
    gl::BindVertexArray(array);
    gl::Enable(gl::PRIMITIVE_RESTART_FIXED_INDEX);
    let commands = stored(&[[3u32, 2, 0, 0, 1], [3, 1, 4, 3, 4], [3, 3, 6, 2, 0]]);
    gl::BindBuffer(gl::DRAW_INDIRECT_BUFFER, commands);
    Box::new(move |frame| {
        clear(frame);
        cell(0);
        gl::DrawElementsInstancedBaseVertexBaseInstance(
            gl::TRIANGLE_STRIP,
            7,
            gl::UNSIGNED_BYTE,
            null(),
            3,
            3,
            frame % 3,
        );
        cell(1);
        gl::MultiDrawElementsIndirect(gl::TRIANGLES, gl::UNSIGNED_BYTE, null(), 2, 0);
        cell(2);
        gl::DrawArraysIndirect(gl::TRIANGLES, offset(40));
        gl::NamedBufferSubData(commands, 48, 4, pointer(&[frame % 4 * 3]));
    })
}
