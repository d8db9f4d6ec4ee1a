//! Shaders compiled by glslang; every variant must pass the Khronos validator.

use retake_replay::experiments::Experiment;
use retake_spirv::{Inputs, Module};
use std::process::Command;

const FRAGMENT: &str = "#version 450
    layout(push_constant) uniform Constants { float unused; ivec2 size; };
    layout(constant_id = 3) const int TAPS = 2;
    layout(binding = 0) uniform sampler2D colours;
    layout(binding = 1) uniform sampler2DShadow depths;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    layout(location = 1) out uvec2 name;
    vec4 tap(vec2 at) { return texture(colours, at); }
    void main() {
        colour = texelFetch(colours, ivec2(1), 0);
        for (int i = 0; i < size.y; i++) for (int j = 1; j <= TAPS; j++) colour += tap(colour.xy);
        if (uv.x > 0.5) colour.x = texture(depths, uv.xyx); else colour = sin(colour);
        name = uvec2(1);
        gl_FragDepth = colour.x;
    }";

fn run(tool: &str, arguments: &[&str], file: &str, contents: &[u8]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), contents).unwrap();
    let output = Command::new(tool).args(arguments).arg(file).current_dir(&folder).output().expect(tool);
    assert!(output.status.success(), "{output:?}");
    folder
}

fn compile(file: &str, source: &str) -> Module {
    let folder = run("glslangValidator", &["-V", "-o", "out"], file, source.as_bytes());
    Module::parse(&std::fs::read(folder.path().join("out")).unwrap()).unwrap()
}

fn inputs() -> Inputs {
    Inputs { specialisation: vec![(3, 5)], push_constants: [0, 0, 0, 10_u32].map(u32::to_le_bytes).concat() }
}

#[test]
fn loops_are_counted_from_push_and_specialisation_constants() {
    let shader = compile("a.frag", FRAGMENT);
    let cost = shader.cost("main", &inputs()).unwrap();
    // The inner loop's add, test and step; the outer's test and step; the branch's test and its sine.
    assert_eq!((cost.arithmetic, cost.fetches, cost.unknown_loops), (50.0 * 6.0 + 20.0 + 33.0, 51.0, false));
    assert!(shader.cost("main", &Inputs::default()).unwrap().unknown_loops);
    assert!(shader.cost("other", &inputs()).is_none() && Module::parse(&[1; 40]).is_none());
}

#[test]
fn variants_are_valid_and_lack_what_they_should() {
    let shader = compile("a.frag", FRAGMENT);
    for (experiment, fetches, computes) in [
        (Experiment::ConstantFragment, 0.0, false),
        (Experiment::NoFetches, 0.0, true),
        (Experiment::TinyTextures, 51.0, true),
    ] {
        let code: Vec<u8> =
            shader.variant("main", experiment).unwrap().into_iter().flat_map(u32::to_le_bytes).collect();
        run("spirv-val", &["--target-env", "vulkan1.0"], "a.spv", &code);
        let cost = Module::parse(&code).unwrap().cost("main", &inputs()).unwrap();
        assert_eq!((cost.fetches, cost.arithmetic > 0.0), (fetches, computes), "{experiment:?}");
    }
}

#[test]
fn a_group_size_may_be_specialised() {
    let size = |layout| {
        compile("a.comp", &format!("#version 450\nlayout({layout}) in; void main() {{}}")).group_size("main", &inputs())
    };
    assert_eq!(
        [size("local_size_x = 8, local_size_y = 4"), size("local_size_x_id = 3, local_size_y = 2")],
        [Some(32), Some(10)]
    );
}

#[test]
fn only_a_shader_that_accumulates_nothing_is_repeatable() {
    let is_repeatable = |statement: &str| {
        let head = "#version 450
            layout(binding = 0, rgba8) uniform image2D image; layout(binding = 1) buffer Counts { uint count; };
            shared vec4 sum;";
        compile("a.comp", &format!("{head} void main() {{ {statement}; }}")).is_repeatable()
    };
    assert!(is_repeatable("sum = vec4(count); imageStore(image, ivec2(0), sum)"));
    for statement in ["count += 1", "atomicAdd(count, 1)", "imageStore(image, ivec2(0), imageLoad(image, ivec2(0)))"] {
        assert!(!is_repeatable(statement), "{statement}");
    }
}
