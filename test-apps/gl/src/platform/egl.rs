//! An EGL window on X11, or a pbuffer with no display.

use super::{Context, Platform, Profile, Surface, handle};
use crate::{Scene, bindings::egl};
use scene_kit::Window;
use std::{ffi::c_void, ptr::null};

const PLATFORM_DEVICE: u32 = 0x313F;
const PLATFORM_X11: u32 = 0x31D5;
const PLATFORM_SURFACELESS: u32 = 0x31DD;

pub struct Egl {
    display: *const c_void,
    config: *const c_void,
    surface: *const c_void,
    profile: Profile,
    window: Option<Window>,
}

// SAFETY: EGL handles may be used from any thread.
unsafe impl Send for Egl {}
// SAFETY: as above.
unsafe impl Sync for Egl {}

fn attributes(pairs: &[(u32, i32)]) -> Vec<i32> {
    pairs.iter().flat_map(|&(name, value)| [name as i32, value]).chain([egl::NONE as i32]).collect()
}

/// Not every vendor has Mesa's surfaceless platform.
unsafe fn display_without_windows() -> *const c_void {
    type QueryDevices = Option<unsafe extern "C" fn(i32, *mut *mut c_void, *mut i32) -> u32>;
    let mut device = std::ptr::null_mut();
    let surfaceless = egl::GetPlatformDisplay(PLATFORM_SURFACELESS, device, null());
    if egl::Initialize(surfaceless, &mut 0, &mut 0) == egl::TRUE {
        return surfaceless;
    }
    let query: QueryDevices = std::mem::transmute(egl::GetProcAddress(c"eglQueryDevicesEXT".as_ptr()));
    query.expect("EGL has a driver")(1, &mut device, &mut 0);
    egl::GetPlatformDisplay(PLATFORM_DEVICE, device, null())
}

impl Egl {
    pub unsafe fn open(scene: &Scene) -> Self {
        let window = (scene.platform == Platform::EglWindow).then(|| Window::open(scene.size, |_| None));
        let (display, kind) = match &window {
            Some(window) => (egl::GetPlatformDisplay(PLATFORM_X11, window.display(), null()), egl::WINDOW_BIT),
            None => (display_without_windows(), egl::PBUFFER_BIT),
        };
        assert_eq!(egl::Initialize(display, &mut 0, &mut 0), egl::TRUE, "EGL has a driver");
        let wanted = attributes(&[
            (egl::SURFACE_TYPE, kind as i32),
            (egl::RENDERABLE_TYPE, if scene.profile.is_es() { egl::OPENGL_ES2_BIT } else { egl::OPENGL_BIT } as i32),
            (egl::DEPTH_SIZE, 24),
            (egl::STENCIL_SIZE, 8),
            (egl::SAMPLES, scene.samples),
            // With no channel sizes given, the smallest buffer that is large enough sorts first.
            (egl::BUFFER_SIZE, 24),
        ]);
        let (mut config, mut count) = (null(), 0);
        egl::ChooseConfig(display, wanted.as_ptr(), &mut config, 1, &mut count);
        assert_eq!(count, 1, "EGL has a suitable config");
        let size = attributes(&[(egl::WIDTH, scene.size[0] as i32), (egl::HEIGHT, scene.size[1] as i32)]);
        let surface = match &window {
            Some(window) => egl::CreateWindowSurface(display, config, window.id as usize, null()),
            None => egl::CreatePbufferSurface(display, config, size.as_ptr()),
        };
        assert!(!surface.is_null(), "no EGL surface: error {:#x}", egl::GetError());
        Self { display, config, surface, profile: scene.profile, window }
    }

    /// The API is a setting of the calling thread.
    unsafe fn bind_api(&self) {
        egl::BindAPI(if self.profile.is_es() { egl::OPENGL_ES_API } else { egl::OPENGL_API });
    }

    unsafe fn bind(&self, surface: *const c_void, context: Option<Context>) {
        self.bind_api();
        assert_eq!(egl::MakeCurrent(self.display, surface, surface, handle(context)), egl::TRUE, "eglMakeCurrent");
    }
}

impl Surface for Egl {
    unsafe fn new_context(&self, share_with: Option<Context>) -> Context {
        self.bind_api();
        let [major, minor] = self.profile.version();
        let wanted = attributes(&[(egl::CONTEXT_MAJOR_VERSION, major), (egl::CONTEXT_MINOR_VERSION, minor)]);
        let context = egl::CreateContext(self.display, self.config, handle(share_with), wanted.as_ptr());
        assert!(!context.is_null(), "no EGL context: error {:#x}", egl::GetError());
        Context(context as usize)
    }

    unsafe fn destroy_context(&self, context: Context) {
        egl::DestroyContext(self.display, handle(Some(context)));
    }

    unsafe fn make_current(&self, context: Context) {
        self.bind(self.surface, Some(context));
    }

    unsafe fn make_current_alone(&self, context: Option<Context>) {
        self.bind(null(), context);
    }

    fn window(&self) -> &Window {
        self.window.as_ref().expect("the platform has a window")
    }

    unsafe fn swap(&self) {
        assert_eq!(egl::SwapBuffers(self.display, self.surface), egl::TRUE, "eglSwapBuffers");
    }
}
