//! The ways in which a program gets its functions, its contexts and something to draw on.

mod egl;
mod glx;

use crate::{Scene, bindings};
use clap::ValueEnum;
use libloading::Library;
use std::ffi::{CString, c_char, c_void};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Platform {
    /// EGL, with no display.
    Pbuffer,
    Glx,
    EglWindow,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Profile {
    Compatibility,
    Core,
    Es2,
    Es3,
}

impl Profile {
    pub fn is_es(self) -> bool {
        matches!(self, Self::Es2 | Self::Es3)
    }

    /// The version to ask for.
    fn version(self) -> [i32; 2] {
        match self {
            Self::Compatibility => [1, 0],
            Self::Core => [4, 5],
            Self::Es2 => [2, 0],
            Self::Es3 => [3, 1],
        }
    }
}

/// How functions are found in libraries opened with `dlopen`.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Lookup {
    Dlsym,
    GetProcAddress,
}

impl Lookup {
    pub unsafe fn loader(self, scene: &Scene) -> impl Fn(&str) -> *const c_void + use<> {
        let (names, getter): (&[&str], _) = match scene.platform {
            Platform::Glx => (&["libGL.so.1"], "glXGetProcAddressARB"),
            _ if scene.profile.is_es() => (&["libEGL.so.1", "libGLESv2.so.2"], "eglGetProcAddress"),
            _ => (&["libEGL.so.1", "libOpenGL.so.0"], "eglGetProcAddress"),
        };
        let libraries = names.iter().map(|name| Library::new(name).unwrap()).collect::<Vec<_>>().leak();
        let getter =
            *libraries[0].get::<unsafe extern "C" fn(*const c_char) -> *const c_void>(getter.as_bytes()).unwrap();
        move |name| match self {
            Self::GetProcAddress => getter(CString::new(name).unwrap().as_ptr()),
            Self::Dlsym => {
                let found = libraries.iter().find_map(|library| library.get::<*const c_void>(name.as_bytes()).ok());
                found.map_or(std::ptr::null(), |symbol| *symbol)
            }
        }
    }
}

pub fn load(lookup: impl Fn(&str) -> *const c_void) {
    let lookup: &dyn Fn(&str) -> *const c_void = &lookup;
    bindings::gl::load_with(lookup);
    bindings::glx::load_with(lookup);
    bindings::egl::load_with(lookup);
}

#[derive(Clone, Copy)]
pub struct Context(usize);

/// A window or pbuffer, and the contexts that suit it.
pub trait Surface: Send + Sync {
    unsafe fn new_context(&self, share_with: Option<Context>) -> Context;
    unsafe fn destroy_context(&self, context: Context);
    unsafe fn make_current(&self, context: Context);
    /// Makes the context current with nothing to draw on, or makes none current.
    unsafe fn make_current_alone(&self, context: Option<Context>);
    unsafe fn swap(&self);
    fn window(&self) -> &scene_kit::Window;
}

pub unsafe fn open(scene: &Scene) -> Arc<dyn Surface> {
    match scene.platform {
        Platform::Glx => Arc::new(glx::Glx::open(scene)),
        Platform::Pbuffer | Platform::EglWindow => Arc::new(egl::Egl::open(scene)),
    }
}

/// The address of a context, or null.
fn handle(context: Option<Context>) -> *const c_void {
    context.map_or(0, |context| context.0) as _
}
