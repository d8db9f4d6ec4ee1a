//! The scenes, in a program that the dynamic linker binds to libGL and libEGL.

#[link(name = "libGL.so.1", modifiers = "+verbatim")]
unsafe extern "C" {}
#[link(name = "libEGL.so.1", modifiers = "+verbatim")]
unsafe extern "C" {}

fn linked(name: &str) -> *const std::ffi::c_void {
    include!(concat!(env!("OUT_DIR"), "/linked.rs"))
}

fn main() {
    gl_scenes::main(Some(linked));
}
