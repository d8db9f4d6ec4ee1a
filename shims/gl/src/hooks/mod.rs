//! Stands in for GLX, EGL and `dlsym`, through which a program gets its contexts and its functions.

mod egl;
mod glx;
mod listed;
mod lookup;
mod rebind;

use crate::live;
use crate::platform::{Binding, binding, set_binding};
use crate::real::Slot;
use crate::shim::with_shim;
use retake_runtime::Boundary;

/// Exports functions of a window system with the given bodies, which run inside the shim. Each must be in
/// [`crate::real::next`] too.
macro_rules! hooks {
    ($(fn $hook:ident($($arg:ident: $type:ty),*) -> $result:ty $body:block)*) => {
        $(
            #[unsafe(no_mangle)]
            pub(super) extern "C" fn $hook($($arg: $type),*) -> $result {
                if !$crate::reentry::is_inside() {
                    return $crate::reentry::inside(|| $body);
                }
                // An overlay beneath the shim has looked the name up and found the shim again.
                let name = std::ffi::CString::new(stringify!($hook)).unwrap_or_default();
                match $crate::real::innermost(&name) {
                    // SAFETY: it is the function of this name.
                    Some(real) => unsafe { std::mem::transmute::<usize, extern "C" fn($($type),*) -> $result>(real)($($arg),*) },
                    None => $crate::real::next::$hook($($arg),*),
                }
            }
        )*

        pub fn hook(name: &[u8]) -> Option<(usize, &'static $crate::real::Slot)> {
            $(if name == stringify!($hook).as_bytes() { return Some(($hook as *const () as usize, &$crate::real::slots::$hook)) })*
            None
        }
    };
}
use hooks;

fn hook(name: &[u8]) -> Option<(usize, &'static Slot)> {
    glx::hook(name).or_else(|| egl::hook(name)).or_else(|| listed::hook(name))
}

/// For the Vulkan layer: whether the OpenGL driver that is making an instance on this thread is beneath this shim.
///
/// EGL starts its driver inside a hook. GLX starts it in whichever function comes first, so for a driver that
/// `serves_glx` it is enough that GLX is loaded.
#[unsafe(no_mangle)]
extern "C" fn retake_gl_is_above(serves_glx: bool) -> bool {
    let has_glx = || crate::real::innermost(c"glXQueryExtension").is_some();
    crate::reentry::is_inside() || (serves_glx && has_glx())
}

fn substitute(name: usize, address: usize) -> usize {
    // SAFETY: `GetProcAddress` takes a terminated string.
    if name == 0 { address } else { lookup::substitute(unsafe { std::ffi::CStr::from_ptr(name as *const _) }, address) }
}

/// Wraps a call that binds `to`, or releases the thread's context if its context is 0.
fn make_current(to: Binding, real: impl FnOnce() -> u32) -> u32 {
    let (from, to) = (binding(), Some(to).filter(|to| to.context != 0));
    if from != to {
        with_shim(|shim| shim.before_release());
    }
    let succeeded = real();
    if succeeded != 0 {
        set_binding(to);
        with_shim(|shim| shim.switched_context(from, to));
    }
    succeeded
}

fn destroy_context(context: usize) {
    with_shim(|shim| {
        shim.before_release();
        shim.destroy_context(context);
    });
}

fn swap<T>(name: &'static str, drawable: usize, real: impl FnOnce() -> T) -> T {
    let ends_frame = with_shim(|shim| shim.before_swap(drawable));
    let entered = live::enter();
    let result = real();
    entered.inspect(|entered| live::leave_swap(*entered, name));
    with_shim(|shim| {
        shim.mark_after_swap();
        if ends_frame == Some(true) {
            shim.end_frame(Boundary::Present);
        }
    });
    result
}
