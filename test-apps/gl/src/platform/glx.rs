//! A GLX window.

use super::{Context, Profile, Surface, handle};
use crate::{Scene, bindings::glx};
use scene_kit::Window;
use std::ffi::c_void;

const CONTEXT_ES2_PROFILE_BIT: u32 = 4;
const CONTEXT_OPENGL_NO_ERROR: u32 = 0x31B3;

pub struct Glx {
    window: Window,
    config: usize,
    profile: Profile,
    without_errors: bool,
}

fn attributes(pairs: &[(u32, u32)]) -> Vec<i32> {
    pairs.iter().flat_map(|&(name, value)| [name as i32, value as i32]).chain([0]).collect()
}

impl Glx {
    pub unsafe fn open(scene: &Scene) -> Self {
        let wanted = attributes(&[
            (glx::X_RENDERABLE, 1),
            (glx::DOUBLEBUFFER, u32::from(!scene.single_buffered)),
            (glx::BUFFER_SIZE, 24),
            (glx::DEPTH_SIZE, 24),
            (glx::STENCIL_SIZE, 8),
            (glx::ACCUM_RED_SIZE, u32::from(scene.accumulates)),
            (glx::SAMPLES, scene.samples as u32),
        ]);
        let mut config = std::ptr::null();
        let window = Window::open(scene.size, |display| {
            let configs = glx::ChooseFBConfig(display.cast(), 0, wanted.as_ptr(), &mut 0);
            config = *configs.as_ref().expect("GLX has a suitable config");
            Some((*glx::GetVisualFromFBConfig(display.cast(), config)).visualid)
        });
        Self { window, config: config as usize, profile: scene.profile, without_errors: scene.without_errors }
    }

    fn display(&self) -> *mut glx::types::Display {
        self.window.display().cast()
    }
}

impl Surface for Glx {
    unsafe fn new_context(&self, share_with: Option<Context>) -> Context {
        let (config, share_with) = (self.config as *const c_void, handle(share_with));
        let context = if self.profile == Profile::Compatibility {
            glx::CreateContext(self.display(), glx::GetVisualFromFBConfig(self.display(), config), share_with, 1)
        } else {
            let [major, minor] = self.profile.version();
            let profile =
                if self.profile.is_es() { CONTEXT_ES2_PROFILE_BIT } else { glx::CONTEXT_CORE_PROFILE_BIT_ARB };
            let wanted = attributes(&[
                (glx::CONTEXT_MAJOR_VERSION_ARB, major as u32),
                (glx::CONTEXT_MINOR_VERSION_ARB, minor as u32),
                (glx::CONTEXT_PROFILE_MASK_ARB, profile),
                (CONTEXT_OPENGL_NO_ERROR, self.without_errors.into()),
            ]);
            glx::CreateContextAttribsARB(self.display(), config, share_with, 1, wanted.as_ptr())
        };
        assert!(!context.is_null(), "no GLX context");
        Context(context as usize)
    }

    unsafe fn destroy_context(&self, context: Context) {
        glx::DestroyContext(self.display(), handle(Some(context)));
    }

    unsafe fn make_current(&self, context: Context) {
        assert_ne!(glx::MakeCurrent(self.display(), self.window.id, handle(Some(context))), 0, "glXMakeCurrent");
    }

    unsafe fn make_current_alone(&self, context: Option<Context>) {
        assert_ne!(glx::MakeContextCurrent(self.display(), 0, 0, handle(context)), 0, "glXMakeContextCurrent");
    }

    fn window(&self) -> &Window {
        &self.window
    }

    unsafe fn swap(&self) {
        glx::SwapBuffers(self.display(), self.window.id);
    }
}
