//! Generates the GL and EGL bindings, and compiles the shaders to SPIR-V with naga, so that no other compiler is needed.

use gl_generator::{Api, Fallbacks, GlobalGenerator, Profile, Registry};
use naga::{ShaderStage, back::spv, front::glsl, valid};
use std::{env, fs, path::PathBuf};

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    let egl_extensions = ["EGL_EXT_device_enumeration", "EGL_EXT_platform_device", "EGL_MESA_platform_surfaceless"];
    for (api, version, extensions) in [(Api::Gl, (3, 3), &["GL_KHR_debug"][..]), (Api::Egl, (1, 5), &egl_extensions)] {
        let mut file = fs::File::create(out.join(format!("{api}.rs"))).unwrap();
        let registry = Registry::new(api, version, Profile::Core, Fallbacks::None, extensions);
        registry.write_bindings(GlobalGenerator, &mut file).unwrap();
    }

    println!("cargo::rerun-if-changed=shaders");
    let common = fs::read_to_string("shaders/common.glsl").unwrap();
    for path in fs::read_dir("shaders").unwrap().map(|entry| entry.unwrap().path()) {
        let stage = match path.extension().and_then(|extension| extension.to_str()) {
            Some("vert") => ShaderStage::Vertex,
            Some("frag") => ShaderStage::Fragment,
            _ => continue,
        };
        let source = format!("#version 450\n#define VULKAN\n{common}{}", fs::read_to_string(&path).unwrap());
        let words = compile(&source, stage).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        fs::write(out.join(path.file_name().unwrap()).with_added_extension("words"), format!("{words:?}")).unwrap();
    }
}

fn compile(source: &str, stage: ShaderStage) -> Result<Vec<u32>, String> {
    let module =
        glsl::Frontend::default().parse(&stage.into(), source).map_err(|error| error.emit_to_string(source))?;
    let mut validator = valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::all());
    let info = validator.validate(&module).map_err(|error| error.emit_to_string(source))?;
    let options = spv::Options {
        flags: spv::WriterFlags::empty(),
        force_loop_bounding: false,
        fake_missing_bindings: true,
        ..Default::default()
    };
    let entry = spv::PipelineOptions { shader_stage: stage, entry_point: "main".into() };
    spv::write_vec(&module, &info, &options, Some(&entry)).map_err(|error| error.to_string())
}
