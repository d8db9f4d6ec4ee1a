//! Subroutines that were chosen in the frame before, and others that are chosen in this one.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 2, start);

const DECLARATIONS: &str = "subroutine float Pattern(); subroutine uniform Pattern red, others[2]; uniform float gain;
    subroutine(Pattern) float across() { return uv.x; }
    subroutine(Pattern) float up() { return uv.y; }
    subroutine(Pattern) float rings() { return fract(6.0 * length(uv)); }";

unsafe fn start(app: &App) -> DrawFrame {
    let program = app.fill(DECLARATIONS, "vec4(gain * red(), others[0](), others[1](), 1)");
    let functions =
        [c"across", c"up", c"rings"].map(|name| gl::GetSubroutineIndex(program, gl::FRAGMENT_SHADER, name.as_ptr()));
    let gain = uniform(program, c"gain");
    Box::new(move |frame| {
        clear(frame);
        for place in 0..2 {
            // Not `fill`: using a program again forgets its subroutines.
            cell(place);
            gl::DrawArrays(gl::TRIANGLES, 0, 3);
            let chosen = [0, 1, 2].map(|location| functions[(location + frame + 2 * place) as usize % 3]);
            gl::UniformSubroutinesuiv(gl::FRAGMENT_SHADER, 3, chosen.as_ptr());
            gl::Uniform1f(gain, 0.5 + 0.5 * hue(frame + place)[0]);
        }
    })
}
