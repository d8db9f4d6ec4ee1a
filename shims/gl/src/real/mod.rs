//! Finds the functions that the shim stands in front of.
//!
//! One address serves all contexts: libglvnd, like every vendor's library before it, dispatches on the current one.

mod window_system;

pub use window_system::{next, slots};

use retake_gl_schema::{COMMAND_COUNT, Command};
use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub type Dlsym = unsafe extern "C" fn(*mut c_void, *const c_char) -> *mut c_void;

/// Where to look when the program opened its libraries with `RTLD_LOCAL`.
const LIBRARIES: [&CStr; 6] =
    [c"libGL.so.1", c"libOpenGL.so.0", c"libGLESv2.so.2", c"libGLESv1_CM.so.1", c"libGLX.so.0", c"libEGL.so.1"];

static FUNCTIONS: [Slot; COMMAND_COUNT] = [const { Slot::new() }; COMMAND_COUNT];

/// The address of one function, once it is known.
pub struct Slot(AtomicUsize);

impl Slot {
    pub const fn new() -> Self {
        Self(AtomicUsize::new(0))
    }

    /// Keeps the first address that it is given, and keeps its library loaded: programs close and reopen OpenGL.
    pub fn remember(&self, address: usize) {
        if self.0.load(Relaxed) == 0 && !is_ours(address) {
            if let Some(library) = library_of(address) {
                // SAFETY: the name is that of a library that is loaded.
                unsafe { libc::dlopen(library.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE) };
            }
            self.0.store(address, Relaxed);
        }
    }

    /// 0 if nothing in the process has this name.
    pub fn resolve(&self, name: &str) -> usize {
        if self.0.load(Relaxed) == 0
            && let Ok(name) = CString::new(name)
            && let Some(address) = exported(&name).or_else(|| from_loader(&name))
        {
            self.remember(address);
        }
        self.0.load(Relaxed)
    }
}

pub fn slot(command: &Command) -> &'static Slot {
    &FUNCTIONS[command.id as usize]
}

pub fn function(command: &'static Command) -> usize {
    slot(command).resolve(command.name)
}

/// The `dlsym` after ours, which may be another preloaded library's.
pub fn dlsym() -> Dlsym {
    static DLSYM: AtomicUsize = AtomicUsize::new(0);
    if DLSYM.load(Relaxed) == 0 {
        // SAFETY: both strings are terminated. Every glibc for x86-64 has this version.
        DLSYM.store(
            unsafe { libc::dlvsym(libc::RTLD_NEXT, c"dlsym".as_ptr(), c"GLIBC_2.2.5".as_ptr()) } as usize,
            Relaxed,
        );
    }
    // SAFETY: that is what the address is.
    unsafe { std::mem::transmute::<usize, Dlsym>(DLSYM.load(Relaxed)) }
}

fn symbol(handle: *mut c_void, name: &CStr) -> Option<usize> {
    // SAFETY: the handle is open or special, and the name is terminated.
    Some(unsafe { dlsym()(handle, name.as_ptr()) } as usize).filter(|address| *address != 0 && !is_ours(*address))
}

/// A symbol of a library that is loaded already.
pub fn in_library(library: &CStr, name: &CStr) -> Option<usize> {
    // SAFETY: the handle is used only while it is open.
    unsafe {
        let handle = std::ptr::NonNull::new(libc::dlopen(library.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD))?;
        let address = symbol(handle.as_ptr(), name);
        libc::dlclose(handle.as_ptr());
        address
    }
}

/// The OpenGL libraries' own function, past any other preloaded library.
pub fn innermost(name: &CStr) -> Option<usize> {
    LIBRARIES.iter().find_map(|library| in_library(library, name))
}

pub fn exported(name: &CStr) -> Option<usize> {
    symbol(libc::RTLD_NEXT, name).or_else(|| innermost(name))
}

fn from_loader(name: &CStr) -> Option<usize> {
    if name.to_string_lossy().contains("GetProcAddress") {
        return None;
    }
    let loaders = window_system::loaders().into_iter().filter(|loader| *loader != 0);
    // SAFETY: both loaders take a name and return an address.
    let ask = |loader: usize| unsafe {
        std::mem::transmute::<usize, extern "C" fn(*const c_char) -> usize>(loader)(name.as_ptr())
    };
    loaders.map(ask).find(|address| *address != 0 && !is_ours(*address))
}

pub fn library_of(address: usize) -> Option<libc::Dl_info> {
    let mut info = std::mem::MaybeUninit::uninit();
    // SAFETY: `dladdr` fills `info` when it succeeds.
    unsafe { (libc::dladdr(address as *const c_void, info.as_mut_ptr()) != 0).then(|| info.assume_init()) }
}

pub fn is_ours(address: usize) -> bool {
    unsafe extern "C" {
        // The linker defines both, for this library alone.
        static __ehdr_start: u8;
        static _etext: u8;
    }
    (&raw const __ehdr_start as usize..&raw const _etext as usize).contains(&address)
}
