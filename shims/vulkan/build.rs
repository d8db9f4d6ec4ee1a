fn main() {
    // The loader unloads a layer with the last instance, and programs often make one only to probe with. The session,
    // the frame count and the exit handler must outlive that.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    println!("cargo::rerun-if-changed=build.rs");
}
