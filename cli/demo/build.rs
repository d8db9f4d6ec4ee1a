//! Generates the GL and EGL bindings.

use gl_generator::{Api, Fallbacks, GlobalGenerator, Profile, Registry};
use std::{env, fs, path::PathBuf};

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    let egl_extensions = ["EGL_EXT_device_enumeration", "EGL_EXT_platform_device", "EGL_MESA_platform_surfaceless"];
    for (api, version, extensions) in [(Api::Gl, (4, 3), &[][..]), (Api::Egl, (1, 5), &egl_extensions)] {
        let mut file = fs::File::create(out.join(format!("{api}.rs"))).unwrap();
        let registry = Registry::new(api, version, Profile::Core, Fallbacks::None, extensions);
        registry.write_bindings(GlobalGenerator, &mut file).unwrap();
    }
    println!("cargo::rerun-if-changed=build.rs");
}
