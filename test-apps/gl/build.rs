//! Generates the bindings, the table of linked functions and the list of scenes.

#[path = "../registry.rs"]
mod registry;

use gl_generator::{Api, Fallbacks, GlobalGenerator, Profile, Registry};
use std::{env, fs, path::PathBuf};

const GL_EXTENSIONS: &[&str] = &[
    "GL_ARB_fragment_program",
    "GL_ARB_shading_language_include",
    "GL_ARB_vertex_program",
    "GL_ATI_fragment_shader",
    "GL_EXT_compiled_vertex_array",
    "GL_EXT_texture_compression_s3tc",
    "GL_EXT_transform_feedback",
];
const GLX_EXTENSIONS: &[&str] = &["GLX_ARB_create_context", "GLX_ARB_create_context_profile"];

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    registry::write(&out);
    let (mut declarations, mut arms) = (String::new(), String::new());
    for (api, prefix, version, extensions) in [
        (Api::Gl, "gl", (4, 5), GL_EXTENSIONS),
        (Api::Glx, "glX", (1, 4), GLX_EXTENSIONS),
        (Api::Egl, "egl", (1, 5), &[]),
    ] {
        let registry = Registry::new(api, version, Profile::Compatibility, Fallbacks::None, extensions);
        let mut bindings = Vec::new();
        registry.write_bindings(GlobalGenerator, &mut bindings).unwrap();
        fs::write(out.join(format!("{api}.rs")), bindings).unwrap();
        for name in registry.cmds.iter().map(|command| format!("{prefix}{}", command.proto.ident)) {
            declarations += &format!("fn {name}();");
            arms += &format!("{name:?} => {name} as *const _,");
        }
    }
    let lookup =
        format!("{{ unsafe extern \"C\" {{ {declarations} }} match name {{ {arms} _ => std::ptr::null() }} }}");
    fs::write(out.join("linked.rs"), lookup).unwrap();
}
