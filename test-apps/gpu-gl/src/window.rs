//! Binding contexts, and swapping: the swap's own work, the limit on frames in flight, and vsync.

use crate::context::{self, BUSY_NS, with_current};
use crate::devices;
use crate::entry::integer;
use crate::vendor::call_mesa;
use gpu_model::{Step, Trait, clock, log, options};
use retake_gl_schema::constants::GL_DRAW_FRAMEBUFFER_BINDING;
use std::sync::atomic::Ordering::Relaxed;

const EGL_LARGEST_PBUFFER: usize = 0x3058;

pub fn hook(name: &[u8]) -> Option<usize> {
    let function = match name {
        b"eglMakeCurrent" => egl_make_current as *const (),
        b"glXMakeCurrent" => glx_make_current as _,
        b"glXMakeContextCurrent" => glx_make_context_current as _,
        b"eglSwapBuffers" => egl_swap as _,
        b"glXSwapBuffers" => glx_swap as _,
        _ => return None,
    };
    Some(function as usize)
}

fn make_current(display: usize, handle: usize, real: impl FnOnce() -> u32) -> u32 {
    let succeeded = clock::paused(real);
    if succeeded != 0 {
        context::set_current(handle);
        devices::set_display(display);
    }
    succeeded
}

extern "C" fn egl_make_current(display: usize, draw: usize, read: usize, handle: usize) -> u32 {
    make_current(display, handle, || call_mesa(c"eglMakeCurrent", [display, draw, read, handle]))
}

extern "C" fn glx_make_current(display: usize, draw: usize, handle: usize) -> u32 {
    make_current(display, handle, || call_mesa(c"glXMakeCurrent", [display, draw, handle]))
}

extern "C" fn glx_make_context_current(display: usize, draw: usize, read: usize, handle: usize) -> u32 {
    make_current(display, handle, || call_mesa(c"glXMakeContextCurrent", [display, draw, read, handle]))
}

extern "C" fn egl_swap(display: usize, surface: usize) -> u32 {
    // Only a pbuffer answers this.
    let mut largest = -1_i32;
    call_mesa(c"eglQuerySurface", [display, surface, EGL_LARGEST_PBUFFER, &raw mut largest as usize]);
    swap(largest == -1, || call_mesa(c"eglSwapBuffers", [display, surface]))
}

extern "C" fn glx_swap(display: usize, drawable: usize) {
    swap(true, || call_mesa(c"glXSwapBuffers", [display, drawable]));
}

/// Returns once the frame before this one is finished.
fn swap(is_window: bool, real: impl FnOnce() -> u32) -> u32 {
    let result = clock::paused(real);
    let nanoseconds = |wanted: Trait| options().number(wanted).filter(|_| is_window).map(|micros| 1000 * micros);
    clock::wait_until(with_current(|context| {
        if let Some(ns) = nanoseconds(Trait::SwapWork) {
            let items = ns / options().number(Trait::FixedCost).unwrap_or(1);
            context.add(Step::Barrier);
            context.add(Step::Work { cpu_ns: ns * options().speed(), items });
        }
        let end_ns = context.send();
        context.back_buffer_ns = nanoseconds(Trait::Vsync).map(|period_ns| end_ns.next_multiple_of(period_ns));
        context.held_until_ns =
            nanoseconds(Trait::QueuedVsync).map_or(0, |period_ns| end_ns.next_multiple_of(period_ns));
        clock::paused(|| log::line(&format!("frame ends at {end_ns} ns, busy for {} ns", BUSY_NS.load(Relaxed))));
        std::mem::replace(&mut context.swapped_ns, end_ns)
    }));
    result
}

/// Mesa on X11 asks for the next back buffer when a call first draws to the window, and waits there until one is free.
pub fn wait_for_back_buffer() {
    let take =
        |context: &mut context::Context| context.back_buffer_ns.take_if(|_| integer(GL_DRAW_FRAMEBUFFER_BINDING) == 0);
    clock::wait_until(with_current(take).unwrap_or(0));
}
