//! The EGL functions that make contexts and windows, bind them and swap. Handles and pointers are plain words here.

use super::{destroy_context, hooks, make_current, substitute};
use crate::platform::egl::ContextRecipe;
use crate::platform::{self, Binding, attributes};
use crate::real::{self, next};
use crate::shim::{with_attached_shim, with_shim};
use retake_runtime::wire::Window;
use std::collections::BTreeMap;
use std::sync::Mutex;

const EGL_NONE: i32 = 0x3038;
const EGL_PLATFORM_X11: u32 = 0x31D5;
const EGL_PLATFORM_WAYLAND: u32 = 0x31D8;
const EGL_PLATFORM_XCB: u32 = 0x31DC;

/// Each `EGLDisplay`'s platform and native display.
static DISPLAYS: Mutex<BTreeMap<usize, (u32, usize)>> = Mutex::new(BTreeMap::new());

fn add_display(display: usize, platform: u32, native: usize) -> usize {
    DISPLAYS.lock().map(|mut displays| displays.insert(display, (platform, native))).ok();
    display
}

fn platform_of(display: usize) -> Option<(u32, usize)> {
    DISPLAYS.lock().ok()?.get(&display).copied()
}

fn swap(display: usize, surface: usize, real: impl FnOnce() -> u32) -> u32 {
    let succeeded = super::swap("eglSwapBuffers", surface, real);
    if let Some((EGL_PLATFORM_WAYLAND, native @ 1..)) = platform_of(display).filter(|_| succeeded != 0) {
        // SAFETY: the driver has just presented on it.
        with_shim(|shim| unsafe { shim.session.poll_wayland(native as *mut _) });
    }
    succeeded
}

/// `eglGetDisplay` does not say. Like libglvnd, tell a `wl_display` by the interface that it starts with.
fn guess_platform(native: usize) -> u32 {
    let wayland = real::in_library(c"libwayland-client.so.0", c"wl_display_interface");
    // SAFETY: every native display starts with a pointer.
    let is_wayland = native != 0 && Some(unsafe { (native as *const usize).read() }) == wayland;
    if is_wayland { EGL_PLATFORM_WAYLAND } else { EGL_PLATFORM_X11 }
}

fn add_window(display: usize, surface: usize, x11_id: impl FnOnce() -> u32) -> usize {
    let platform = platform_of(display);
    if surface != 0 {
        with_attached_shim(|shim| {
            shim.found_window();
            match (platform, std::env::var("DISPLAY")) {
                // SAFETY: the driver has just made a surface on it.
                (Some((EGL_PLATFORM_WAYLAND, native)), _) if native != 0 => unsafe {
                    shim.session.listen_on_wayland(native as *mut _)
                },
                (Some((EGL_PLATFORM_X11 | EGL_PLATFORM_XCB, _)), Ok(display)) => {
                    shim.session.announce_window(Window::X11 { display, id: x11_id() });
                }
                _ => {}
            }
        });
    }
    surface
}

/// On X11, the platform calls take a pointer to the window's id.
fn add_platform_window(display: usize, surface: usize, window: usize) -> usize {
    // SAFETY: the driver has just read it, and its low half is the id on both Xlib and XCB.
    add_window(display, surface, || unsafe { (window as *const u32).read() })
}

const RELEASED: Binding = Binding { context: 0, draw: 0, read: 0 };

hooks! {
    fn eglGetProcAddress(name: usize) -> usize {
        substitute(name, next::eglGetProcAddress(name))
    }
    fn eglGetDisplay(native: usize) -> usize {
        add_display(next::eglGetDisplay(native), guess_platform(native), native)
    }
    fn eglGetPlatformDisplay(platform: u32, native: usize, list: usize) -> usize {
        add_display(next::eglGetPlatformDisplay(platform, native, list), platform, native)
    }
    fn eglGetPlatformDisplayEXT(platform: u32, native: usize, list: usize) -> usize {
        add_display(next::eglGetPlatformDisplayEXT(platform, native, list), platform, native)
    }
    fn eglInitialize(display: usize, major: usize, minor: usize) -> u32 {
        // A driver that runs on Vulkan starts it here, and the layer asks whether that is beneath the shim.
        next::eglInitialize(display, major, minor)
    }
    fn eglCreateWindowSurface(display: usize, config: usize, window: usize, list: usize) -> usize {
        add_window(display, next::eglCreateWindowSurface(display, config, window, list), || window as u32)
    }
    fn eglCreatePlatformWindowSurface(display: usize, config: usize, window: usize, list: usize) -> usize {
        add_platform_window(display, next::eglCreatePlatformWindowSurface(display, config, window, list), window)
    }
    fn eglCreatePlatformWindowSurfaceEXT(display: usize, config: usize, window: usize, list: usize) -> usize {
        add_platform_window(display, next::eglCreatePlatformWindowSurfaceEXT(display, config, window, list), window)
    }
    fn eglCreateContext(display: usize, config: usize, share: usize, list: usize) -> usize {
        let recipe = ContextRecipe { display, config, api: next::eglQueryAPI(), attributes: attributes(list, EGL_NONE) };
        if recipe.asked_for_no_errors() {
            // That is refused beside some other attributes. What would be shared has errors, so it is left out.
            let trial = next::eglCreateContext(display, config, 0, list);
            if trial == 0 {
                return 0;
            }
            recipe.destroy(trial);
        }
        let context = next::eglCreateContext(display, config, share, recipe.attributes.list.as_ptr() as usize);
        if context != 0 {
            with_attached_shim(|shim| shim.add_context(context, platform::ContextRecipe::Egl(recipe), share));
        }
        context
    }
    fn eglDestroyContext(display: usize, context: usize) -> u32 {
        destroy_context(context);
        next::eglDestroyContext(display, context)
    }
    fn eglTerminate(display: usize) -> u32 {
        let on_display = |recipe: &platform::ContextRecipe| matches!(recipe, platform::ContextRecipe::Egl(recipe) if recipe.display == display);
        let contexts = with_shim(|shim| -> Vec<usize> {
            shim.contexts.iter().filter(|(_, (context, _))| on_display(&context.recipe)).map(|(handle, _)| *handle).collect()
        });
        contexts.into_iter().flatten().for_each(destroy_context);
        next::eglTerminate(display)
    }
    fn eglMakeCurrent(display: usize, draw: usize, read: usize, context: usize) -> u32 {
        make_current(Binding { context, draw, read }, || next::eglMakeCurrent(display, draw, read, context))
    }
    fn eglReleaseThread() -> u32 {
        make_current(RELEASED, next::eglReleaseThread)
    }
    fn eglSwapBuffers(display: usize, surface: usize) -> u32 {
        swap(display, surface, || next::eglSwapBuffers(display, surface))
    }
    fn eglSwapBuffersWithDamageKHR(display: usize, surface: usize, rectangles: usize, count: i32) -> u32 {
        swap(display, surface, || next::eglSwapBuffersWithDamageKHR(display, surface, rectangles, count))
    }
    fn eglSwapBuffersWithDamageEXT(display: usize, surface: usize, rectangles: usize, count: i32) -> u32 {
        swap(display, surface, || next::eglSwapBuffersWithDamageEXT(display, surface, rectangles, count))
    }
}
