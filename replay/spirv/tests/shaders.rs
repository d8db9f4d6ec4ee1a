//! Shaders compiled by glslang; every variant must pass the Khronos validator.

use retake_replay::experiments::Experiment;
use retake_replay::listing::ShaderOp;
use retake_replay::player::Outcome;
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
    compile_for("vulkan1.0", file, source)
}

fn validated(environment: &str, words: Vec<u32>) -> Module {
    let code: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    run("spirv-val", &["--target-env", environment], "a.spv", &code);
    Module::parse(&code).unwrap()
}

fn compile_for(environment: &str, file: &str, source: &str) -> Module {
    let folder = run("glslangValidator", &["--target-env", environment, "-o", "out"], file, source.as_bytes());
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
        let cost = validated("vulkan1.0", shader.variant("main", experiment).unwrap()).cost("main", &inputs()).unwrap();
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

const COMPUTE: &str = "#version 450
    layout(local_size_x = 8) in;
    struct Thing { mat2 turn; vec3 place; int kinds[2]; };
    layout(binding = 0) buffer Things { uint count; Thing things[]; };
    layout(binding = 1, rgba8ui) uniform uimage2D image;
    layout(binding = 2) uniform texture2D colours; layout(set = 1, binding = 3) uniform sampler filtering;
    shared vec3 near[8];
    void main() {
        ivec2 at = ivec2(gl_GlobalInvocationID.xy);
        Thing thing = things[at.x];
        near[at.x % 8] = thing.place + textureLod(sampler2D(colours, filtering), thing.turn[0], 0.0).x;
        barrier();
        if (at.y > 3) return;
        things[atomicAdd(count, 1u)].place = near[7 - at.x % 8];
        imageStore(image, at, imageLoad(image, at.yx));
        LOOP
    }";

#[test]
fn every_stage_can_be_traced() {
    let stages = [
        ("a.frag", FRAGMENT.to_owned()),
        ("a.comp", COMPUTE.replace("LOOP", "switch (at.x) { case 1: count = 0u; case 2: break; default: return; }")),
        (
            "a.vert",
            "#version 450\nvoid main() { for (int i = 0; i < gl_VertexIndex; i++) if (i > 3) continue; }".into(),
        ),
        ("a.tesc", "#version 450\nlayout(vertices = 3) out; void main() { barrier(); }".into()),
        (
            "a.geom",
            "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out; void main() { EmitVertex(); }"
                .into(),
        ),
        (
            "b.frag",
            "#version 450\nlayout(binding = 0) uniform sampler2DArray layers; layout(location = 0) out vec4 colour;
            void main() { colour = texture(layers, gl_FragCoord.xyz); if (colour.a < 0.5) discard; }"
                .into(),
        ),
    ];
    for environment in ["vulkan1.1", "vulkan1.2"] {
        for (file, source) in &stages {
            let shader = compile_for(environment, file, source);
            let traced = validated(environment, shader.traced(&shader.list("main", &inputs()).unwrap(), 4).unwrap());
            assert!(traced.list("main", &inputs()).unwrap().listing.has(|it| it == ShaderOp::Atomic), "{file}");
        }
    }
}

#[test]
fn a_changed_dispatch_writes_nothing_of_the_game_s_and_lacks_what_it_should() {
    let shader = compile("a.comp", &COMPUTE.replace("LOOP", ""));
    let listed = shader.list("main", &inputs()).unwrap();
    let site = &listed.listing.sites[0];
    assert_eq!(
        (&*site.binding, site.sampler.as_deref(), site.is_scalar),
        ("set 0, binding 2", Some("set 1, binding 3"), true)
    );
    for experiment in &Experiment::OF_DISPATCH[1..5] {
        let changed = validated("vulkan1.1", shader.changed_dispatch(&listed, *experiment, 2).unwrap());
        let listing = changed.list("main", &inputs()).unwrap().listing;
        // The sum is one number.
        assert!(!listing.has(|it| it.writes_memory() && it != ShaderOp::BufferStore), "{experiment:?}");
        for other in [Experiment::NoFetches, Experiment::NoReads, Experiment::NoBarriers] {
            assert_eq!(
                other.refusal(&listing) == Some(Outcome::NotApplicable),
                other == *experiment,
                "{other:?} after {experiment:?}"
            );
        }
    }
}

#[test]
fn a_dispatch_is_not_changed_if_memory_steers_its_loop() {
    let is_refused = |code: &str| {
        let listing = compile("a.comp", &COMPUTE.replace("LOOP", code)).list("main", &inputs()).unwrap().listing;
        matches!(Experiment::NoReads.refusal(&listing), Some(Outcome::Failed(_)))
    };
    assert!(!is_refused("for (int i = 0; i < at.x; i++) near[i % 8] += 1.0;"));
    assert!(is_refused("for (int i = 0; i < thing.kinds[0]; i++) near[i % 8] += 1.0;"));
    assert!(is_refused("int left = 1; while (left > 0) if (things[--left + at.x].kinds[0] >= 0) left += 2;"));
    assert!(is_refused("while (atomicAdd(count, 0u) != 7u) {}"));
}

#[test]
fn a_loop_of_one_block_is_counted_on_every_trip() {
    let source = "#version 450\nlayout(location = 0) in float x; layout(location = 0) out float y;
        void main() { float z = x; do { z = sin(z); } while (z > 0.1); y = z; }";
    let folder = run("glslangValidator", &["-V", "-o", "out"], "a.frag", source.as_bytes());
    let folder = run("spirv-opt", &["-O", "-o", "out"], "a.spv", &std::fs::read(folder.path().join("out")).unwrap());
    let shader = Module::parse(&std::fs::read(folder.path().join("out")).unwrap()).unwrap();
    let listed = shader.list("main", &inputs()).unwrap();
    let own = listed.listing.blocks.iter().find(|block| block.loop_place.is_some()).unwrap();
    assert!(own.word.is_some() && own.operations.contains(&(ShaderOp::Trigonometric, 1.0)), "{own:?}");
    validated("vulkan1.1", shader.traced(&listed, 0).unwrap());
}
