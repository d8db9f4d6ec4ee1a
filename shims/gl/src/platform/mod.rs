//! What GLX and EGL have in common: contexts, drawables, and swaps.

mod egl;
mod glx;

use crate::real::Slot;
use crate::shim::with_shim;
use retake_runtime::Boundary;
use std::cell::Cell;

/// Declares functions of a window system: for each, `next::name` calls the real one. Those under `hooks` are also
/// exported with the given body, which runs inside the shim.
macro_rules! functions {
    (
        calls { $(fn $call:ident($($call_arg:ident: $call_type:ty),*) -> $call_result:ty;)* }
        hooks { $(fn $hook:ident($($arg:ident: $type:ty),*) -> $result:ty $body:block)* }
    ) => {
        #[allow(non_upper_case_globals)]
        mod slots {
            $(pub static $call: $crate::real::Slot = $crate::real::Slot::new();)*
            $(pub static $hook: $crate::real::Slot = $crate::real::Slot::new();)*
        }

        #[allow(non_snake_case)]
        mod next {
            use super::*;
            $(functions!(@next $call($($call_arg: $call_type),*) -> $call_result);)*
            $(functions!(@next $hook($($arg: $type),*) -> $result);)*
        }

        $(
            #[unsafe(no_mangle)]
            extern "C" fn $hook($($arg: $type),*) -> $result {
                if !$crate::intercept::is_inside() {
                    return $crate::intercept::inside(|| $body);
                }
                // An overlay beneath the shim has looked the name up and found the shim again.
                let name = std::ffi::CString::new(stringify!($hook)).unwrap_or_default();
                match $crate::real::innermost(&name) {
                    // SAFETY: it is the function of this name.
                    Some(real) => unsafe { std::mem::transmute::<usize, extern "C" fn($($type),*) -> $result>(real)($($arg),*) },
                    None => next::$hook($($arg),*),
                }
            }
        )*

        pub fn hook(name: &[u8]) -> Option<(usize, &'static $crate::real::Slot)> {
            $(if name == stringify!($hook).as_bytes() { return Some(($hook as *const () as usize, &slots::$hook)) })*
            None
        }
    };
    (@next $name:ident($($arg:ident: $type:ty),*) -> $result:ty) => {
        pub fn $name($($arg: $type),*) -> $result {
            match slots::$name.resolve(stringify!($name)) {
                0 => Default::default(),
                // SAFETY: it is the function of this name, and the handles are the program's or copies of them.
                real => unsafe { std::mem::transmute::<usize, extern "C" fn($($type),*) -> $result>(real)($($arg),*) },
            }
        }
    };
}
use functions;

/// A thread's current context and drawables, by the platform's handles. A drawable may be 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    pub context: usize,
    pub draw: usize,
    pub read: usize,
}

thread_local! {
    static BINDING: Cell<Option<Binding>> = const { Cell::new(None) };
}

pub fn binding() -> Option<Binding> {
    BINDING.get()
}

pub fn set_binding(binding: Option<Binding>) {
    BINDING.set(binding);
}

/// How a context was made, and so how to make another like it.
#[derive(Clone)]
pub enum ContextRecipe {
    Glx(glx::ContextRecipe),
    Egl(egl::ContextRecipe),
}

impl ContextRecipe {
    pub fn create_sharing(&self, share: usize) -> Option<usize> {
        let context = match self {
            Self::Glx(recipe) => recipe.create(share),
            Self::Egl(recipe) => recipe.create(share),
        };
        (context != 0).then_some(context)
    }

    pub fn asked_for_no_errors(&self) -> bool {
        match self {
            Self::Glx(recipe) => recipe.asked_for_no_errors(),
            Self::Egl(recipe) => recipe.asked_for_no_errors(),
        }
    }

    pub fn make_current(&self, binding: Binding) -> bool {
        match self {
            Self::Glx(recipe) => recipe.make_current(binding),
            Self::Egl(recipe) => recipe.make_current(binding),
        }
    }

    pub fn destroy(&self, context: usize) {
        match self {
            Self::Glx(recipe) => recipe.destroy(context),
            Self::Egl(recipe) => recipe.destroy(context),
        }
    }

    pub fn size_of(&self, drawable: usize) -> (u32, u32) {
        match self {
            Self::Glx(recipe) => recipe.size_of(drawable),
            Self::Egl(recipe) => recipe.size_of(drawable),
        }
    }

    /// Mesa calls the one buffer of an EGL pbuffer its front, but nothing shows there.
    pub fn has_front_buffer(&self) -> bool {
        matches!(self, Self::Glx(_))
    }
}

pub fn hook(name: &[u8]) -> Option<(usize, &'static Slot)> {
    glx::hook(name).or_else(|| egl::hook(name))
}

/// The real `GetProcAddress` functions; 0 for one that is not loaded.
pub fn loaders() -> [usize; 2] {
    [glx::loader(), egl::loader()]
}

fn substitute(name: usize, address: usize) -> usize {
    // SAFETY: `GetProcAddress` takes a terminated string.
    if name == 0 {
        address
    } else {
        crate::lookup::substitute(unsafe { std::ffi::CStr::from_ptr(name as *const _) }, address)
    }
}

/// A context's attribute list, without both platforms' key for a context that has no errors: the snapshot learns what
/// a context has from its errors.
#[derive(Clone)]
struct Attributes {
    /// With its terminator.
    list: Vec<i32>,
    asked_for_no_errors: bool,
}

fn attributes(list: usize, terminator: i32) -> Attributes {
    const NO_ERROR: i32 = 0x31B3;
    /// More than there are keys. A driver stops at a key that it does not know, so such a list may have no end.
    const MAX_PAIRS: usize = 64;
    // SAFETY: the list goes on until its terminator.
    let at = |index: usize| unsafe { (list as *const i32).add(index).read() };
    let keys = (0..).step_by(2).take(MAX_PAIRS).take_while(|index| list != 0 && at(*index) != terminator);
    let (dropped, kept): (Vec<_>, Vec<_>) =
        keys.map(|index| [at(index), at(index + 1)]).partition(|pair| pair[0] == NO_ERROR);
    let list = kept.into_iter().flatten().chain([terminator]).collect();
    Attributes { list, asked_for_no_errors: dropped.iter().any(|pair| pair[1] != 0) }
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
    let entered = crate::live::enter();
    let result = real();
    entered.inspect(|entered| crate::live::leave_swap(*entered, name));
    if ends_frame == Some(true) {
        with_shim(|shim| shim.end_frame(Boundary::Present));
    }
    result
}
