//! Vertices between `glBegin` and `glEnd`, the first of them in the colour that the frame before left current.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Compatibility, 4, start);

unsafe fn start(_: &App) -> DrawFrame {
    Box::new(|frame| {
        clear(frame);
        cell(0);
        immediate_triangle(frame);

        cell(1);
        gl::Begin(gl::QUAD_STRIP);
        for step in 0..8 {
            gl::Color3ubv(noise(3, frame + step).as_ptr());
            gl::Vertex2dv([f64::from(step / 2) * 0.6 - 0.9, f64::from(step % 2) * 1.8 - 0.9].as_ptr());
        }
        gl::End();

        cell(2);
        gl::Rectf(-0.5, -0.8, 0.5, (frame % 8) as f32 * 0.1);

        cell(3);
        let corners = triangle(frame + 2);
        gl::EnableClientState(gl::VERTEX_ARRAY);
        gl::VertexPointer(2, gl::FLOAT, 0, pointer(&corners));
        gl::Begin(gl::LINE_LOOP);
        [2, 0, 1].into_iter().for_each(|index| gl::ArrayElement(index));
        gl::End();
        gl::DisableClientState(gl::VERTEX_ARRAY);

        gl::Color4fv(hue(frame).as_ptr());
    })
}
