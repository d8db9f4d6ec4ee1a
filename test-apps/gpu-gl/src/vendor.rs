//! What libglvnd asks of a vendor: Mesa's answers, with some functions replaced.

use crate::{devices, entry, window};
use retake_gl_schema::Command;
use std::ffi::{CStr, c_char};
use std::sync::OnceLock;

type GetProcAddress = unsafe extern "C" fn(*const c_char) -> usize;
type Main = unsafe extern "C" fn(u32, usize, usize, *mut usize) -> u32;

/// Positions of functions in libglvnd's `__EGLapiImports` and `__GLXapiImports`.
const EGL_GET_PLATFORM_DISPLAY: usize = 0;
const EGL_GET_PROC_ADDRESS: usize = 3;
const GLX_GET_PROC_ADDRESS: usize = 1;

static MESA_EGL: OnceLock<GetProcAddress> = OnceLock::new();
static MESA_GLX: OnceLock<GetProcAddress> = OnceLock::new();

/// Mesa's function of this name, or 0. Its OpenGL functions are the same under both window systems.
pub fn mesa_address(name: &CStr) -> usize {
    let loaders = if name.to_bytes().starts_with(b"glX") { [&MESA_GLX, &MESA_EGL] } else { [&MESA_EGL, &MESA_GLX] };
    // SAFETY: the name is terminated.
    loaders.into_iter().find_map(OnceLock::get).map_or(0, |loader| unsafe { loader(name.as_ptr()) })
}

/// Calls one of Mesa's EGL or GLX functions, whose arguments are all words.
pub fn call_mesa<const N: usize>(name: &CStr, args: [usize; N]) -> u32 {
    let [a, b, c, d] = std::array::from_fn(|position| args.get(position).copied().unwrap_or(0));
    // SAFETY: the arguments are the program's, and a function ignores those that it does not take.
    unsafe {
        std::mem::transmute::<usize, extern "C" fn(usize, usize, usize, usize) -> u32>(mesa_address(name))(a, b, c, d)
    }
}

fn stand_in(name: *const c_char, mesa: &OnceLock<GetProcAddress>) -> usize {
    // SAFETY: libglvnd passes a terminated name, once the vendor has started.
    let (name, real) = unsafe { (CStr::from_ptr(name).to_bytes(), mesa.get().unwrap()(name)) };
    let own = || Command::named(name).and_then(entry::stub).or(window::hook(name)).or(devices::hook(name));
    if real == 0 { 0 } else { own().unwrap_or(real) }
}

extern "C" fn egl_address(name: *const c_char) -> usize {
    stand_in(name, &MESA_EGL)
}

extern "C" fn glx_address(name: *const c_char) -> usize {
    stand_in(name, &MESA_GLX)
}

fn mesa_main(library: &CStr, name: &CStr) -> Main {
    // SAFETY: the names are terminated, and the symbol has this type.
    unsafe {
        let handle = libc::dlopen(library.as_ptr(), libc::RTLD_LAZY);
        assert!(!handle.is_null(), "the test GPU needs {library:?}");
        std::mem::transmute::<*mut libc::c_void, Option<Main>>(libc::dlsym(handle, name.as_ptr())).unwrap()
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __egl_Main(version: u32, exports: usize, vendor: usize, imports: *mut usize) -> u32 {
    // SAFETY: the arguments are libglvnd's, and Mesa fills the table in when it succeeds.
    unsafe {
        if !devices::can_open() || mesa_main(c"libEGL_mesa.so.0", c"__egl_Main")(version, exports, vendor, imports) == 0
        {
            return 0;
        }
        MESA_EGL.get_or_init(|| imports.add(EGL_GET_PROC_ADDRESS).cast::<GetProcAddress>().replace(egl_address));
        devices::replace_get_display(imports.add(EGL_GET_PLATFORM_DISPLAY).cast());
    }
    1
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __glx_Main(version: u32, exports: usize, vendor: usize, imports: *mut usize) -> u32 {
    // SAFETY: as for EGL.
    unsafe {
        if !devices::can_open() || mesa_main(c"libGLX_mesa.so.0", c"__glx_Main")(version, exports, vendor, imports) == 0
        {
            return 0;
        }
        MESA_GLX.get_or_init(|| imports.add(GLX_GET_PROC_ADDRESS).cast::<GetProcAddress>().replace(glx_address));
    }
    1
}
