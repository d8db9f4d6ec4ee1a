//! Generated function pointers for OpenGL, GLX and EGL. OpenGL ES shares OpenGL's.
#![allow(clippy::all, dead_code, non_camel_case_types, unused_imports, unnecessary_transmutes)]

pub mod gl {
    include!(concat!(env!("OUT_DIR"), "/gl.rs"));
}

pub mod glx {
    include!(concat!(env!("OUT_DIR"), "/glx.rs"));
}

pub mod egl {
    type khronos_utime_nanoseconds_t = u64;
    type khronos_uint64_t = u64;
    type khronos_ssize_t = isize;
    type EGLint = i32;
    type EGLNativeDisplayType = *const std::ffi::c_void;
    type EGLNativePixmapType = usize;
    type EGLNativeWindowType = usize;
    type NativeDisplayType = EGLNativeDisplayType;
    type NativePixmapType = usize;
    type NativeWindowType = usize;
    include!(concat!(env!("OUT_DIR"), "/egl.rs"));
}
