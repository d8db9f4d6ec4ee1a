//! The GLX functions that make contexts, bind them and swap. Handles and pointers are plain words here.

use super::{Attributes, Binding, attributes, destroy_context, functions, make_current, substitute, swap};
use crate::real;
use crate::shim::{with_attached_shim, with_shim};
use retake_runtime::wire::Window;
use std::collections::BTreeSet;
use std::ffi::{CStr, c_char};
use std::sync::Mutex;

const GLX_WIDTH: i32 = 0x801D;
const GLX_HEIGHT: i32 = 0x801E;

/// The drawables that are not windows.
static OFF_SCREEN: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());

#[derive(Clone)]
enum Kind {
    /// A copy of the `XVisualInfo`.
    Visual([u64; 8]),
    Config {
        config: usize,
        render_type: i32,
    },
    Attributes {
        config: usize,
        attributes: Attributes,
    },
}

#[derive(Clone)]
pub struct ContextRecipe {
    display: usize,
    direct: i32,
    kind: Kind,
}

impl ContextRecipe {
    pub fn create(&self, share: usize) -> usize {
        let Self { display, direct, .. } = *self;
        match &self.kind {
            Kind::Visual(visual) => next::glXCreateContext(display, visual.as_ptr() as usize, share, direct),
            Kind::Config { config, render_type } => {
                next::glXCreateNewContext(display, *config, *render_type, share, direct)
            }
            Kind::Attributes { config, attributes } => {
                next::glXCreateContextAttribsARB(display, *config, share, direct, attributes.list.as_ptr() as usize)
            }
        }
    }

    pub fn asked_for_no_errors(&self) -> bool {
        matches!(&self.kind, Kind::Attributes { attributes, .. } if attributes.asked_for_no_errors)
    }

    pub fn make_current(&self, Binding { context, draw, read }: Binding) -> bool {
        0 != match draw == read && draw != 0 {
            true => next::glXMakeCurrent(self.display, draw, context),
            false => next::glXMakeContextCurrent(self.display, draw, read, context),
        }
    }

    pub fn destroy(&self, context: usize) {
        next::glXDestroyContext(self.display, context);
    }

    pub fn size_of(&self, drawable: usize) -> (u32, u32) {
        let query = |attribute: i32| {
            let mut value = 0_u32;
            next::glXQueryDrawable(self.display, drawable, attribute, &raw mut value as usize);
            value
        };
        (query(GLX_WIDTH), query(GLX_HEIGHT))
    }

    fn create_for_program(self, share: usize) -> usize {
        let context = self.create(share);
        if context != 0 {
            with_attached_shim(|shim| shim.add_context(context, super::ContextRecipe::Glx(self), share));
        }
        context
    }
}

pub fn loader() -> usize {
    slots::glXGetProcAddressARB.resolve("glXGetProcAddressARB")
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
        shim.frames.presents = true;
        shim.session.announce_window(Window::X11 { display: name.to_string_lossy().into_owned(), id: window as u32 });
    });
}

fn bind(display: usize, binding: Binding, real: impl FnOnce() -> u32) -> u32 {
    let is_new = super::binding().is_none_or(|previous| previous.draw != binding.draw);
    let succeeded = make_current(binding, real);
    if succeeded != 0 && is_new {
        announce(display, binding.draw);
    }
    succeeded
}

functions! {
    calls {
        fn glXQueryDrawable(display: usize, drawable: usize, attribute: i32, value: usize) -> ();
    }
    hooks {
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
            ContextRecipe { display, direct, kind }.create_for_program(share)
        }
        fn glXCreateNewContext(display: usize, config: usize, render_type: i32, share: usize, direct: i32) -> usize {
            ContextRecipe { display, direct, kind: Kind::Config { config, render_type } }.create_for_program(share)
        }
        fn glXCreateContextWithConfigSGIX(display: usize, config: usize, render_type: i32, share: usize, direct: i32) -> usize {
            let context = next::glXCreateContextWithConfigSGIX(display, config, render_type, share, direct);
            let recipe = super::ContextRecipe::Glx(ContextRecipe { display, direct, kind: Kind::Config { config, render_type } });
            if context != 0 {
                with_attached_shim(|shim| shim.add_context(context, recipe, share));
            }
            context
        }
        fn glXCreateContextAttribsARB(display: usize, config: usize, share: usize, direct: i32, list: usize) -> usize {
            ContextRecipe { display, direct, kind: Kind::Attributes { config, attributes: attributes(list, 0) } }.create_for_program(share)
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
            with_shim(|shim| shim.current().map(|mut current| current.quietly(|current| crate::shadow::font_lists(current, base as u32, count))));
        }
    }
}
