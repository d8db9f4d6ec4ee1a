fn main() {
    // The manifest gives only this name, so the loader finds the library where it is preloaded, and nowhere else.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libtest_gpu_vulkan.so");
}
