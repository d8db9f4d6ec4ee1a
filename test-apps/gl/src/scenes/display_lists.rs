//! Lists compiled at load: nested, redefined after their caller, binding a texture, and called through a list base.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Compatibility, 3, start);

unsafe fn start(_: &App) -> DrawFrame {
    let first = gl::GenLists(4);
    let [inner, outer, textured, turning] = [0, 1, 2, 3].map(|index| first + index);
    let compile = |list, body: &dyn Fn()| {
        gl::NewList(list, gl::COMPILE);
        body();
        gl::EndList();
    };
    compile(inner, &|| gl::Rectf(-1.0, -1.0, 1.0, 1.0));
    compile(outer, &|| {
        gl::Color4fv(hue(1).as_ptr());
        gl::CallList(inner);
    });
    compile(inner, &|| immediate_triangle(0));
    // Only the list ever mentions this texture again.
    let picture = texture(2);
    gl::BindTexture(gl::TEXTURE_2D, 0);
    compile(textured, &|| {
        gl::PushAttrib(gl::TEXTURE_BIT | gl::ENABLE_BIT);
        gl::Enable(gl::TEXTURE_2D);
        gl::BindTexture(gl::TEXTURE_2D, picture);
        gl::CallList(inner);
        gl::PopAttrib();
    });
    // The matrix that this list changes is never reset.
    compile(turning, &|| {
        gl::Rotatef(11.0, 0.0, 0.0, 1.0);
        immediate_triangle(3);
    });
    gl::ListBase(first);
    Box::new(move |frame| {
        clear(frame);
        cell(0);
        gl::CallList(outer);
        cell(1);
        gl::CallLists(2, gl::UNSIGNED_BYTE, pointer(&[1u8, 2]));
        cell(2);
        gl::CallList(turning);
    })
}
