//! The calls that put a piece of state back as it is now.

use retake_gl_driver::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, call, id};

pub fn switch(capability: u32, on: bool) -> Call {
    if on { call!(glEnable(capability)) } else { call!(glDisable(capability)) }
}

/// The plain call sets a capability for every target or viewport, so those that differ from the first follow it.
/// `count` is the query for their number, or 0 for a capability that has one switch.
pub fn restore_switch(gl: &Gl, capability: u32, count: u32) -> Vec<Call> {
    let first = gl.is_enabled(capability);
    let differing = (1..if count == 0 { 0 } else { gl.uint(count) })
        .filter(|index| gl.is(&call!(glIsEnabledi(capability, *index))) == Some(!first));
    let flip =
        |index: u32| if first { call!(glDisablei(capability, index)) } else { call!(glEnablei(capability, index)) };
    [switch(capability, first)].into_iter().chain(differing.map(flip)).collect()
}

/// Likewise, for the box of every viewport.
pub fn restore_scissors(gl: &Gl) -> Option<Vec<Call>> {
    let first = gl.get::<i32>(id::glGetIntegerv, &[GL_SCISSOR_BOX])?;
    let other = |index: u32| {
        let [x, y, width, height, ..] =
            gl.get::<i32>(id::glGetIntegeri_v, &[GL_SCISSOR_BOX, index]).filter(|other| *other != first)?;
        Some(call!(glScissorIndexed(index, x, y, width, height)))
    };
    let all = call!(glScissor(first[0], first[1], first[2], first[3]));
    Some([all].into_iter().chain((1..gl.uint(GL_MAX_VIEWPORTS)).filter_map(other)).collect())
}

/// The masks of colour, depth and stencil.
pub fn restore_writes(gl: &Gl) -> Vec<Call> {
    let mask = |getter: u32, args: &[u32]| gl.get::<u8>(getter, args).map(|it| [0, 1, 2, 3].map(|at| it[at] != 0));
    let first @ [red, green, blue, alpha] = mask(id::glGetBooleanv, &[GL_COLOR_WRITEMASK]).unwrap_or([true; 4]);
    let other = |index: u32| {
        let [red, green, blue, alpha] =
            mask(id::glGetBooleani_v, &[GL_COLOR_WRITEMASK, index]).filter(|it| *it != first)?;
        Some(call!(glColorMaski(index, red, green, blue, alpha)))
    };
    let mut calls =
        vec![call!(glColorMask(red, green, blue, alpha)), call!(glDepthMask(gl.uint(GL_DEPTH_WRITEMASK) != 0))];
    calls.extend((1..gl.uint(GL_MAX_DRAW_BUFFERS)).filter_map(other));
    calls.push(call!(glStencilMask(gl.uint(GL_STENCIL_WRITEMASK))));
    calls.extend(gl.int(GL_STENCIL_BACK_WRITEMASK).map(|mask| call!(glStencilMaskSeparate(GL_BACK, mask as u32))));
    calls
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::egl::{self, Device};
    use retake_gl_driver::{Profile, state};

    #[test]
    fn undoing_keeps_each_target_s_blending_and_each_viewport_s_scissor() {
        let device = Device::choose(None, &Default::default()).unwrap();
        device.make_current(device.create_context(&Profile::default(), None).unwrap(), None, None).unwrap();
        // SAFETY: the context is current.
        let gl = &unsafe { Gl::new(egl::load) };
        let calls = || state::read(gl).into_iter().flat_map(|setting| setting.calls).collect::<Vec<_>>();
        let defaults = calls();
        gl.run_all(&[
            call!(glEnablei(GL_BLEND, 1)),
            call!(glEnable(GL_SCISSOR_TEST)),
            call!(glDisablei(GL_SCISSOR_TEST, 2)),
            call!(glScissorIndexed(1, 2, 3, 4, 5)),
        ]);
        let before = calls();
        assert!(before != defaults);

        let switches =
            [restore_switch(gl, GL_BLEND, GL_MAX_DRAW_BUFFERS), restore_switch(gl, GL_SCISSOR_TEST, GL_MAX_VIEWPORTS)];
        let undo = [switches.concat(), restore_scissors(gl).unwrap()].concat();
        gl.run_all(&[switch(GL_BLEND, false), switch(GL_SCISSOR_TEST, true), call!(glScissor(0, 0, 1, 1))]);
        gl.run_all(&undo);
        assert!(calls() == before);
    }
}
