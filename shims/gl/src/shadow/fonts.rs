//! `glXUseXFont` compiles its lists inside the library. Each is one `glBitmap`, which is recovered by drawing it.

use super::{List, Shadow};
use retake_gl_driver::{Gl, framebuffers, state};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Value, call, id};

/// The image that glyphs are drawn in, and where their origin is put.
const SIDE: usize = 256;
const ORIGIN: usize = 96;

pub fn font_lists(gl: &Gl, shadow: &mut Shadow, base: u32, count: i32) {
    let framebuffer = gl.generate(id::glGenFramebuffers);
    let glyph = |name: u32| {
        gl.run_all(&[
            call!(glClear(GL_COLOR_BUFFER_BIT)),
            call!(glWindowPos2i(ORIGIN, ORIGIN)),
            call!(glCallList(name)),
        ]);
        let [x, y, ..] = gl.get::<f32>(id::glGetFloatv, &[GL_CURRENT_RASTER_POSITION])?;
        let mut pixels = vec![0_u8; SIDE * SIDE];
        // SAFETY: there is a byte for each pixel, and the rows are a multiple of four long.
        unsafe { gl.fill(&call!(glReadPixels(0, 0, SIDE, SIDE, GL_RED, GL_UNSIGNED_BYTE, Value::Null)), &mut pixels) }
            .then_some(())?;
        let lit: Vec<_> = (0..SIDE * SIDE).filter(|at| pixels[*at] != 0).map(|at| (at % SIDE, at / SIDE)).collect();
        let (left, bottom) = lit.iter().fold((ORIGIN, ORIGIN), |least, at| (least.0.min(at.0), least.1.min(at.1)));
        let (width, height) =
            lit.iter().fold((0, 0), |most, at| (most.0.max(at.0 + 1 - left), most.1.max(at.1 + 1 - bottom)));
        let row = usize::div_ceil(width, 32) * 4;
        let mut bits = vec![0_u8; row * height];
        lit.iter().for_each(|(x, y)| bits[(y - bottom) * row + (x - left) / 8] |= 0x80 >> ((x - left) % 8));
        let origin = ORIGIN as f32;
        Some(call!(glBitmap(width, height, ORIGIN - left, ORIGIN - bottom, x - origin, y - origin, bits)))
    };
    let mut previous = retake_gl_driver::subroutines::restore_program(gl);
    previous.push(call!(glBindRenderbuffer(GL_RENDERBUFFER, gl.uint(GL_RENDERBUFFER_BINDING))));
    gl.run(&call!(glPushAttrib(GL_ALL_ATTRIB_BITS)));
    state::pixels::with_neutral_state(gl, || {
        framebuffers::with_bound(gl, framebuffer, || {
            let image = framebuffers::attach_canvas(gl, SIDE as u32);
            gl.run_all(
                &[GL_SCISSOR_TEST, GL_BLEND, GL_ALPHA_TEST, GL_FOG, GL_TEXTURE_2D, GL_COLOR_LOGIC_OP]
                    .map(|off| call!(glDisable(off))),
            );
            gl.run_all(&[
                call!(glUseProgram(0)),
                call!(glColorMask(true, true, true, true)),
                call!(glClearColor(0, 0, 0, 0)),
                call!(glColor4f(1, 1, 1, 1)),
            ]);
            for name in (0..count.max(0) as u32).map(|index| base.wrapping_add(index)) {
                let mut list = List::default();
                match glyph(name) {
                    Some(bitmap) => list.push(&bitmap),
                    None => list.fault = Some("glXUseXFont"),
                }
                shadow.lists.insert(name, list);
            }
            gl.delete(id::glDeleteRenderbuffers, image);
        });
    });
    gl.delete(id::glDeleteFramebuffers, framebuffer);
    gl.run_all([&call!(glPopAttrib())].into_iter().chain(&previous));
}
