//! Gives the shim's functions to programs that look OpenGL up by name.

use super::rebind;
use crate::shim::entry;
use crate::{real, reentry};
use retake_gl_schema::Command;
use std::arch::naked_asm;
use std::ffi::{CStr, c_char, c_void};

/// Parts of the file names of libraries that implement OpenGL. Their lookups are left alone.
const IMPLEMENTATIONS: [&str; 10] = [
    "libGL.so",
    "libGLX",
    "libGLdispatch",
    "libEGL",
    "libGLESv",
    "libOpenGL",
    "libglapi",
    "libgallium",
    "libnvidia",
    "_dri.so",
];

/// It ends in a jump, because the real one works out `RTLD_NEXT` from its return address.
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void {
    naked_asm!(
        "mov rdx, [rsp]",
        "push rdi",
        "push rsi",
        "push rdx",
        "call {choose}",
        "pop rdx",
        "pop rsi",
        "pop rdi",
        "jmp rax",
        choose = sym choose,
    )
}

unsafe extern "C" fn choose(handle: *mut c_void, name: *const c_char, caller: usize) -> real::Dlsym {
    // SAFETY: `dlsym` takes a terminated string.
    let ours = handle != libc::RTLD_NEXT && !name.is_null() && stand_in(unsafe { CStr::from_ptr(name) }).is_some();
    // Allocators and sanitisers look up what they wrap with the two special handles, before they can allocate.
    if ours || ![libc::RTLD_NEXT, libc::RTLD_DEFAULT].contains(&handle) {
        rebind::new_libraries();
    }
    if ours && !reentry::is_inside() && !is_implementation(caller) { look_up } else { real::dlsym() }
}

unsafe extern "C" fn look_up(handle: *mut c_void, name: *const c_char) -> *mut c_void {
    // SAFETY: these are the program's own arguments to `dlsym`.
    unsafe {
        let (text, mut found) = (CStr::from_ptr(name), real::dlsym()(handle, name) as usize);
        if real::is_ours(found) {
            // Without the shim, would there have been one? If not, this fails in a way that sets `dlerror`.
            found = real::exported(text).unwrap_or_else(|| real::dlsym()(libc::RTLD_NEXT, name) as usize);
        }
        if found == 0 {
            return std::ptr::null_mut();
        }
        let address = substitute(text, found);
        libc::dlerror();
        address as *mut c_void
    }
}

fn is_implementation(caller: usize) -> bool {
    // SAFETY: a library's name lives as long as it is loaded, and this one is running.
    real::library_of(caller).is_some_and(|library| implements_opengl(unsafe { CStr::from_ptr(library.dli_fname) }))
}

pub fn implements_opengl(library: &CStr) -> bool {
    let path = library.to_string_lossy();
    let file = path.rsplit('/').next().unwrap_or_default();
    IMPLEMENTATIONS.iter().any(|part| file.contains(part))
}

/// The shim's function of this name, and where it keeps the real one.
pub fn stand_in(name: &CStr) -> Option<(usize, &'static real::Slot)> {
    let name = name.to_bytes();
    if name.starts_with(b"glX") || name.starts_with(b"egl") {
        return super::hook(name);
    }
    let command = Command::named(name.starts_with(b"gl").then_some(name)?)?;
    Some((entry::stub(command)?, real::slot(command)))
}

/// What to hand a program whose lookup of `name` found `address`.
pub fn substitute(name: &CStr, address: usize) -> usize {
    rebind::new_libraries();
    match stand_in(name).filter(|_| address != 0) {
        Some((ours, slot)) => {
            slot.remember(address);
            ours
        }
        None => address,
    }
}
