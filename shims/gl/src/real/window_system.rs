//! The real GLX and EGL functions that the shim hooks or calls. Handles and pointers are plain words here.

/// For each function, `next::name` calls the real one, whose address is kept in `slots::name`.
macro_rules! functions {
    ($(fn $name:ident($($arg:ident: $type:ty),*) -> $result:ty;)*) => {
        #[allow(non_upper_case_globals)]
        pub mod slots {
            $(pub static $name: $crate::real::Slot = $crate::real::Slot::new();)*
        }

        #[allow(non_snake_case)]
        pub mod next {
            $(pub fn $name($($arg: $type),*) -> $result {
                match super::slots::$name.resolve(stringify!($name)) {
                    0 => Default::default(),
                    // SAFETY: it is the function of this name, and the handles are the program's or copies of them.
                    real => unsafe { std::mem::transmute::<usize, extern "C" fn($($type),*) -> $result>(real)($($arg),*) },
                }
            })*
        }
    };
}

functions! {
    fn glXQueryDrawable(display: usize, drawable: usize, attribute: i32, value: usize) -> ();
    fn glXGetProcAddress(name: usize) -> usize;
    fn glXGetProcAddressARB(name: usize) -> usize;
    fn glXCreateContext(display: usize, visual: usize, share: usize, direct: i32) -> usize;
    fn glXCreateNewContext(display: usize, config: usize, render_type: i32, share: usize, direct: i32) -> usize;
    fn glXCreateContextWithConfigSGIX(display: usize, config: usize, render_type: i32, share: usize, direct: i32) -> usize;
    fn glXCreateContextAttribsARB(display: usize, config: usize, share: usize, direct: i32, list: usize) -> usize;
    fn glXDestroyContext(display: usize, context: usize) -> ();
    fn glXMakeCurrent(display: usize, draw: usize, context: usize) -> u32;
    fn glXMakeContextCurrent(display: usize, draw: usize, read: usize, context: usize) -> u32;
    fn glXMakeCurrentReadSGI(display: usize, draw: usize, read: usize, context: usize) -> u32;
    fn glXCreateWindow(display: usize, config: usize, window: usize, list: usize) -> usize;
    fn glXCreatePbuffer(display: usize, config: usize, list: usize) -> usize;
    fn glXCreatePixmap(display: usize, config: usize, pixmap: usize, list: usize) -> usize;
    fn glXDestroyPixmap(display: usize, pixmap: usize) -> ();
    fn glXSwapBuffers(display: usize, drawable: usize) -> ();
    fn glXSwapBuffersMscOML(display: usize, drawable: usize, target: i64, divisor: i64, remainder: i64) -> i64;
    fn glXUseXFont(font: usize, first: i32, count: i32, base: i32) -> ();

    fn eglQueryAPI() -> u32;
    fn eglBindAPI(api: u32) -> u32;
    fn eglQuerySurface(display: usize, surface: usize, attribute: i32, value: usize) -> u32;
    fn eglGetProcAddress(name: usize) -> usize;
    fn eglGetDisplay(native: usize) -> usize;
    fn eglGetPlatformDisplay(platform: u32, native: usize, list: usize) -> usize;
    fn eglGetPlatformDisplayEXT(platform: u32, native: usize, list: usize) -> usize;
    fn eglInitialize(display: usize, major: usize, minor: usize) -> u32;
    fn eglCreateWindowSurface(display: usize, config: usize, window: usize, list: usize) -> usize;
    fn eglCreatePlatformWindowSurface(display: usize, config: usize, window: usize, list: usize) -> usize;
    fn eglCreatePlatformWindowSurfaceEXT(display: usize, config: usize, window: usize, list: usize) -> usize;
    fn eglCreateContext(display: usize, config: usize, share: usize, list: usize) -> usize;
    fn eglDestroyContext(display: usize, context: usize) -> u32;
    fn eglTerminate(display: usize) -> u32;
    fn eglMakeCurrent(display: usize, draw: usize, read: usize, context: usize) -> u32;
    fn eglReleaseThread() -> u32;
    fn eglSwapBuffers(display: usize, surface: usize) -> u32;
    fn eglSwapBuffersWithDamageKHR(display: usize, surface: usize, rectangles: usize, count: i32) -> u32;
    fn eglSwapBuffersWithDamageEXT(display: usize, surface: usize, rectangles: usize, count: i32) -> u32;
}

/// The real `GetProcAddress` functions; 0 for one that is not loaded.
pub fn loaders() -> [usize; 2] {
    [slots::glXGetProcAddressARB.resolve("glXGetProcAddressARB"), slots::eglGetProcAddress.resolve("eglGetProcAddress")]
}
