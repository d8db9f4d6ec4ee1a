//! The functions of GLX and EGL that the shim only needs to be told of. `retake-gl-codegen` lists them.

use crate::real::{self, Slot};
use crate::reentry::{inside, is_inside};
use crate::shim::{WindowSystemCall, with_shim};

macro_rules! listed {
    ([$($hooked:path,)*] $(fn $name:ident($($word:ident),*) => $method:ident($reason:literal);)*) => {
        // What the list takes for hooked must be.
        const _: () = { $(let _ = $hooked;)* };

        #[allow(non_upper_case_globals)]
        mod slots {
            $(pub static $name: super::Slot = super::Slot::new();)*
        }

        $(
            #[unsafe(no_mangle)]
            extern "C" fn $name($($word: usize),*) -> usize {
                let (name, is_programs) = (stringify!($name), !is_inside());
                inside(|| {
                    // An overlay beneath the shim may have looked the name up and found the shim again.
                    let innermost = if is_programs { None } else { real::innermost(&std::ffi::CString::new(name).unwrap_or_default()) };
                    let result = match innermost.unwrap_or_else(|| slots::$name.resolve(name)) {
                        0 => return 0,
                        // SAFETY: it is the function of this name, whose arguments and result are all integers or pointers.
                        real => unsafe { std::mem::transmute::<usize, extern "C" fn($($word: usize),*) -> usize>(real)($($word),*) },
                    };
                    if is_programs {
                        with_shim(|shim| shim.$method(WindowSystemCall { name, reason: $reason, words: &[$($word),*] }));
                    }
                    result
                })
            }
        )*

        pub fn hook(name: &[u8]) -> Option<(usize, &'static Slot)> {
            $(if name == stringify!($name).as_bytes() { return Some(($name as *const () as usize, &slots::$name)) })*
            None
        }
    };
}

retake_gl_schema::window_system!(listed);
