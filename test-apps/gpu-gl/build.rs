//! Gives the library the name that libglvnd opens a vendor by, so that the preloaded copy is the one found.

fn main() {
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libGLX_testgpu.so.0");
}
