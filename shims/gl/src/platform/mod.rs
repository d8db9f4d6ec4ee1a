//! What GLX and EGL have in common: contexts and drawables.

pub mod egl;
pub mod glx;
mod x_errors;

use retake_gl_schema::constants::{GL_TEXTURE_2D, GL_TEXTURE_RECTANGLE};
use std::cell::Cell;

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

    /// Whether a binding's drawables still exist. A context may stay current on one that does not.
    pub fn can_return_to(&self, Binding { draw, read, .. }: Binding) -> bool {
        let exists = |drawable: usize| drawable == 0 || self.size_of(drawable).is_some();
        exists(draw) && (read == draw || exists(read))
    }

    /// The target of the texture that a drawable is bound to.
    pub fn texture_target_of(&self, drawable: usize) -> u32 {
        let is_rectangle = matches!(self, Self::Glx(recipe) if recipe.binds_as_rectangle(drawable));
        if is_rectangle { GL_TEXTURE_RECTANGLE } else { GL_TEXTURE_2D }
    }

    /// `None` once the drawable has been destroyed.
    pub fn size_of(&self, drawable: usize) -> Option<(u32, u32)> {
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

/// A context's attribute list, without both platforms' key for a context that has no errors: the snapshot learns what
/// a context has from its errors.
#[derive(Clone)]
pub struct Attributes {
    /// With its terminator.
    pub list: Vec<i32>,
    asked_for_no_errors: bool,
}

pub fn attributes(list: usize, terminator: i32) -> Attributes {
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
