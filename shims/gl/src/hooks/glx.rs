//! The GLX functions that make contexts, bind them and swap. Handles and pointers are plain words here.

use super::{destroy_context, hooks, make_current, substitute, swap};
use crate::platform::glx::{ContextRecipe, Kind};
use crate::platform::{self, Binding, attributes};
use crate::real::{self, next};
use crate::shadow;
use crate::shim::{with_attached_shim, with_shim};
use retake_runtime::wire::Window;
use std::collections::BTreeSet;
use std::ffi::{CStr, c_char};
use std::sync::Mutex;

/// The drawables that are not windows.
static OFF_SCREEN: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());

fn create_context(recipe: ContextRecipe, share: usize) -> usize {
    let context = recipe.create(share);
    if context != 0 {
        with_attached_shim(|shim| shim.add_context(context, platform::ContextRecipe::Glx(recipe), share));
    }
    context
}

fn off_screen(drawable: usize) -> usize {
    OFF_SCREEN.lock().map(|mut known| known.insert(drawable)).ok();
    drawable
}

fn announce(display: usize, window: usize) {
    let is_window = window != 0 && OFF_SCREEN.lock().is_ok_and(|known| !known.contains(&window));
    let Some(name_of) = real::in_library(c"libX11.so.6", c"XDisplayString").filter(|_| is_window) else { return };
    // SAFETY: that is `XDisplayString`, whose answer lives as long as the display.
    let name = unsafe {
        CStr::from_ptr(std::mem::transmute::<usize, extern "C" fn(usize) -> *const c_char>(name_of)(display))
    };
    with_shim(|shim| {
        shim.found_window();
        shim.session.announce_window(Window::X11 { display: name.to_string_lossy().into_owned(), id: window as u32 });
    });
}

fn bind(display: usize, binding: Binding, real: impl FnOnce() -> u32) -> u32 {
    let is_new = platform::binding().is_none_or(|previous| previous.draw != binding.draw);
    let succeeded = make_current(binding, real);
    if succeeded != 0 && is_new {
        announce(display, binding.draw);
    }
    succeeded
}

hooks! {
    fn glXGetProcAddress(name: usize) -> usize {
        substitute(name, next::glXGetProcAddress(name))
    }
    fn glXGetProcAddressARB(name: usize) -> usize {
        substitute(name, next::glXGetProcAddressARB(name))
    }
    fn glXCreateContext(display: usize, visual: usize, share: usize, direct: i32) -> usize {
        if visual == 0 {
            return next::glXCreateContext(display, visual, share, direct);
        }
        // SAFETY: an `XVisualInfo` is 64 bytes long.
        let kind = Kind::Visual(unsafe { (visual as *const [u64; 8]).read() });
        create_context(ContextRecipe { display, direct, kind }, share)
    }
    fn glXCreateNewContext(display: usize, config: usize, render_type: i32, share: usize, direct: i32) -> usize {
        create_context(ContextRecipe { display, direct, kind: Kind::Config { config, render_type } }, share)
    }
    fn glXCreateContextWithConfigSGIX(display: usize, config: usize, render_type: i32, share: usize, direct: i32) -> usize {
        let context = next::glXCreateContextWithConfigSGIX(display, config, render_type, share, direct);
        let recipe = platform::ContextRecipe::Glx(ContextRecipe { display, direct, kind: Kind::Config { config, render_type } });
        if context != 0 {
            with_attached_shim(|shim| shim.add_context(context, recipe, share));
        }
        context
    }
    fn glXCreateContextAttribsARB(display: usize, config: usize, share: usize, direct: i32, list: usize) -> usize {
        create_context(ContextRecipe { display, direct, kind: Kind::Attributes { config, attributes: attributes(list, 0) } }, share)
    }
    fn glXDestroyContext(display: usize, context: usize) -> () {
        destroy_context(context);
        next::glXDestroyContext(display, context)
    }
    fn glXMakeCurrent(display: usize, draw: usize, context: usize) -> u32 {
        bind(display, Binding { context, draw, read: draw }, || next::glXMakeCurrent(display, draw, context))
    }
    fn glXMakeContextCurrent(display: usize, draw: usize, read: usize, context: usize) -> u32 {
        bind(display, Binding { context, draw, read }, || next::glXMakeContextCurrent(display, draw, read, context))
    }
    fn glXMakeCurrentReadSGI(display: usize, draw: usize, read: usize, context: usize) -> u32 {
        bind(display, Binding { context, draw, read }, || next::glXMakeCurrentReadSGI(display, draw, read, context))
    }
    fn glXCreateWindow(display: usize, config: usize, window: usize, list: usize) -> usize {
        // The drawable that this returns has an id of its own, which gets no key events.
        announce(display, window);
        next::glXCreateWindow(display, config, window, list)
    }
    fn glXCreatePbuffer(display: usize, config: usize, list: usize) -> usize {
        off_screen(next::glXCreatePbuffer(display, config, list))
    }
    fn glXCreatePixmap(display: usize, config: usize, pixmap: usize, list: usize) -> usize {
        off_screen(next::glXCreatePixmap(display, config, pixmap, list))
    }
    fn glXDestroyPixmap(display: usize, pixmap: usize) -> () {
        // Compositors make one for each frame of each window.
        OFF_SCREEN.lock().map(|mut known| known.remove(&pixmap)).ok();
        next::glXDestroyPixmap(display, pixmap)
    }
    fn glXSwapBuffers(display: usize, drawable: usize) -> () {
        swap("glXSwapBuffers", drawable, || next::glXSwapBuffers(display, drawable))
    }
    fn glXSwapBuffersMscOML(display: usize, drawable: usize, target: i64, divisor: i64, remainder: i64) -> i64 {
        swap("glXSwapBuffers", drawable, || next::glXSwapBuffersMscOML(display, drawable, target, divisor, remainder))
    }
    fn glXUseXFont(font: usize, first: i32, count: i32, base: i32) -> () {
        next::glXUseXFont(font, first, count, base);
        with_shim(|shim| shim.current().map(|mut current| current.quietly(|current| shadow::font_lists(current.gl, current.shadow, base as u32, count))));
    }
}
