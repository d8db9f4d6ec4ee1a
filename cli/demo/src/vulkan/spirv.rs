//! Compiles a shader with naga, so that no other compiler is needed.
//!
//! The viewer links naga already. A build script that used it would have it built a second time.

use crate::Error;
use crate::frame::Shader;
use naga::{ShaderStage, back::spv, front::glsl, valid};

pub fn compile(shader: &Shader, stage: ShaderStage) -> Result<Vec<u32>, Error> {
    let source = format!("#version 450\n#define VULKAN\n{}", shader.glsl);
    translate(&source, stage).map_err(|why| Error::Failed(format!("{}: {why}", shader.file)))
}

fn translate(source: &str, stage: ShaderStage) -> Result<Vec<u32>, String> {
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
