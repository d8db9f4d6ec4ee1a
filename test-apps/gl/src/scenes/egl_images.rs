//! One context draws to a texture, and another that shares nothing with it shows that through an EGL image: in one texture
//! that was given it at the start, and in one that is given it in each frame.

use crate::bindings::egl;
use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Es3, 3, start);

unsafe fn start(app: &App) -> DrawFrame {
    let (surface, main, viewer) = (app.surface.clone(), app.context, app.viewer());
    let producer = surface.new_context(None);
    surface.make_current(producer);
    let (spinner, canvas) = (app.spinner(), Target::colour());
    let (display, context) = (egl::GetCurrentDisplay(), egl::GetCurrentContext());
    let image = egl::CreateImage(display, context, egl::GL_TEXTURE_2D, canvas.texture as usize as _, null());
    surface.make_current(main);
    let attach: extern "C" fn(u32, *const std::ffi::c_void) =
        std::mem::transmute(egl::GetProcAddress(c"glEGLImageTargetTexture2DOES".as_ptr()));
    let [renewed, lasting] = [0, 1].map(|_| empty_texture(gl::TEXTURE_2D));
    attach(gl::TEXTURE_2D, image);
    gl::PixelStorei(gl::UNPACK_ROW_LENGTH, 7);
    Box::new(move |frame| {
        clear(frame);
        gl::BindTexture(gl::TEXTURE_2D, lasting);
        surface.make_current(producer);
        spin(spinner, frame);
        gl::Finish();
        surface.make_current(main);
        cell(0);
        fill(viewer);
        gl::BindTexture(gl::TEXTURE_2D, renewed);
        attach(gl::TEXTURE_2D, image);
        cell(1);
        fill(viewer);
        gl::Finish();
    })
}
