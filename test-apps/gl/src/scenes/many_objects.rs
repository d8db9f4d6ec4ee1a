//! Twenty small textures and meshes for each of `--load`, all used in each frame: what a capture costs for each object.

use crate::support::*;

const DRAWS: u32 = 20;
pub const SCENE: Scene = Scene::new(Profile::Core, DRAWS as _, start);

unsafe fn start(app: &App) -> DrawFrame {
    let fragment =
        format!("{FRAGMENT_HEAD} uniform sampler2D picture; void main() {{ colour = texture(picture, uv); }}");
    gl::UseProgram(app.program(SHAPE_VERTEX, &fragment));
    let make = |seed| {
        let array = vertex_array();
        buffer(gl::ARRAY_BUFFER, &triangle(seed));
        attribute(0, 2, 0, null());
        (array, texture(seed))
    };
    let things: Vec<_> = (0..app.plan.scaled(DRAWS)).map(make).collect();
    Box::new(move |frame| {
        clear(frame);
        for (index, &(array, picture)) in (frame..).zip(&things) {
            gl::Viewport((index % 16 * 16) as i32, (index / 16 % 12 * 16) as i32, 16, 16);
            gl::BindVertexArray(array);
            gl::BindTexture(gl::TEXTURE_2D, picture);
            gl::DrawArrays(gl::TRIANGLES, 0, 3);
        }
    })
}
