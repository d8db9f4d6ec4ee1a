//! How an EGL context was made, and what the shim itself asks of EGL.

use super::{Attributes, Binding};
use crate::real::next;

const EGL_HEIGHT: i32 = 0x3056;
const EGL_WIDTH: i32 = 0x3057;
const EGL_CONTEXT_MAJOR_VERSION: i32 = 0x3098;
const EGL_CONTEXT_MINOR_VERSION: i32 = 0x30FB;
const EGL_OPENGL_ES_API: u32 = 0x30A0;

#[derive(Clone)]
pub struct ContextRecipe {
    pub display: usize,
    pub config: usize,
    pub api: u32,
    pub attributes: Attributes,
}

impl ContextRecipe {
    /// For ES it asks for version 3 first, which the shaders that read textures need.
    pub fn create(&self, share: usize) -> usize {
        let create = |list: &[i32]| next::eglCreateContext(self.display, self.config, share, list.as_ptr() as usize);
        let others = self
            .attributes
            .list
            .chunks(2)
            .filter(|pair| !matches!(pair[0], EGL_CONTEXT_MAJOR_VERSION | EGL_CONTEXT_MINOR_VERSION));
        let newer: Vec<i32> = [EGL_CONTEXT_MAJOR_VERSION, 3].iter().chain(others.flatten()).copied().collect();
        let bound = next::eglQueryAPI();
        next::eglBindAPI(self.api);
        let context = match if self.api == EGL_OPENGL_ES_API { create(&newer) } else { 0 } {
            0 => create(&self.attributes.list),
            context => context,
        };
        next::eglBindAPI(bound);
        context
    }

    pub fn asked_for_no_errors(&self) -> bool {
        self.attributes.asked_for_no_errors
    }

    pub fn make_current(&self, Binding { context, draw, read }: Binding) -> bool {
        next::eglMakeCurrent(self.display, draw, read, context) != 0
    }

    pub fn destroy(&self, context: usize) {
        next::eglDestroyContext(self.display, context);
    }

    pub fn size_of(&self, surface: usize) -> Option<(u32, u32)> {
        let query = |attribute: i32| {
            let mut value = 0_u32;
            (next::eglQuerySurface(self.display, surface, attribute, &raw mut value as usize) != 0).then_some(value)
        };
        query(EGL_WIDTH).zip(query(EGL_HEIGHT))
    }
}
