//! `pixel`, `inspect`, `export` and `try`, on scenes whose answers are known. No test here asserts on a time.

use scene_harness::{Finished, Sandbox, validation};
use serde_json::{Value, json};

/// Calls `test` for each API, with whether it is Vulkan.
fn on_both(name: &str, scene: &str, test: impl Fn(&Sandbox, bool)) {
    for program in ["gl-scene", "vulkan-scene"] {
        let mut sandbox = Sandbox::with_capture(&format!("{name}-{program}"), program, scene);
        validation::enable(&mut sandbox);
        test(&sandbox, program == "vulkan-scene");
    }
}

#[track_caller]
fn check(sandbox: &Sandbox, run: Finished) {
    if sandbox.path("").to_string_lossy().contains("vulkan-scene") {
        validation::assert_clean(run);
    }
}

#[track_caller]
fn ask(sandbox: &Sandbox, arguments: &str) -> Value {
    let run = sandbox.retake(&format!("{arguments} --json")).ok();
    let answer = serde_json::from_str(&run.stdout).unwrap();
    check(sandbox, run);
    answer
}

fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[track_caller]
fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|item| item["name"] == name).unwrap_or_else(|| panic!("no {name} in {list}"))
}

#[test]
fn each_draw_has_its_fate_at_a_pixel() {
    on_both("pixel", "fates", |sandbox, _| {
        let history = &ask(sandbox, "pixel frame.rtk 30 33 --draw 0")["history"];
        assert_eq!(each(history, "draw"), json!([null, 0, 1, 2, 3, 4, 5, 7]), "{history}");
        let fates =
            ["written", "written", "depth-failed", "stencil-failed", "discarded", "culled", "scissored", "written"];
        assert_eq!(each(history, "outcome"), json!(fates));
        assert_eq!(
            (&history[7]["before"], &history[7]["after"]),
            (&json!([0.5, 0.0, 0.0, 1.0]), &json!([2.5, 0.25, 0.0, 0.0]))
        );
        assert_eq!((&history[3]["stencil_before"], &history[3]["stencil_after"]), (&json!(0), &json!(1)));

        let presented = &ask(sandbox, "pixel frame.rtk 128 96")["history"];
        assert_eq!(presented.as_array().unwrap().last().unwrap()["draw"], 8);
        sandbox.retake("pixel frame.rtk 256 0").exits(2).says("the picture is 256×192");
        sandbox.retake("pixel frame.rtk 0 0 --draw 9").exits(2).says("no draw 9");
        assert!(sandbox.retake("pixel frame.rtk 30 33 --draw 0").ok().stdout.contains("stencil-failed"));
    });
}

#[test]
fn a_draw_has_its_uniforms_vertices_and_state_by_name() {
    on_both("inspect", "fates", |sandbox, _| {
        let draw = ask(sandbox, "inspect frame.rtk --draw 7");
        let value = |name| &named(&draw["uniforms"], name)["value"];
        assert_eq!((value("tint"), value("paint")), (&json!([1.0, 0.5, 0.0, 1.0]), &json!([4.5, 0.5, 0.0, 0.5])));
        assert_eq!((value("turn"), value("lights[1].colour")), (&json!([1.0, 2.0, 3.0, 4.0]), &json!([0.4, 0.5, 0.6])));
        assert_eq!(named(&draw["uniforms"], "turn")["type"], "mat2");
        assert_eq!(draw["mesh"]["indices"], json!([0, 1, 2, 0, 2, 3]));
        assert_eq!(named(&draw["mesh"]["attributes"], "position")["values"][5], json!([-0.75, 0.5]));
        assert!(draw["place"].as_str().unwrap().ends_with("64² RGBA16F"), "{}", draw["place"]);

        let mentions_blend_factor = |draw| {
            sandbox.retake(&format!("inspect frame.rtk --draw {draw}")).ok().stdout.contains("ONE_MINUS_SRC_ALPHA")
        };
        assert_eq!([0, 7].map(mentions_blend_factor), [false, true]);
        let images = &ask(sandbox, "inspect frame.rtk --draw 8")["images"];
        let sampled = images.as_array().unwrap().iter().find(|image| image["variable"] == "picture").unwrap();
        assert!(sampled["sampler"].as_str().unwrap().starts_with("min "), "{sampled}");
    });
}

#[test]
fn a_dispatch_has_a_pass_and_the_image_that_it_wrote() {
    on_both("dispatch", "compute", |sandbox, is_vulkan| {
        let dispatch = ask(sandbox, "inspect frame.rtk --draw 1");
        assert!(dispatch["place"].as_str().unwrap().contains("compute, 16²"), "{dispatch}");
        let pixel = format!("pixel frame.rtk 3 {} --draw 1", if is_vulkan { 3 } else { 12 });
        assert_eq!(each(&ask(sandbox, &pixel)["history"], "draw"), json!([0, 1]));
    });
}

/// The middle texel of a 64² image, as FFmpeg reads it.
fn middle(sandbox: &Sandbox, path: &str, format: &str) -> Vec<f32> {
    sandbox.run(&["ffmpeg", "-v", "error", "-y", "-i", path, "-f", "rawvideo", "-pix_fmt", format, "raw"]).ok();
    let raw = std::fs::read(sandbox.path("raw")).unwrap();
    let at = 32 * 64 + 32;
    match format {
        "gbrapf32le" => [2, 0, 1, 3].map(|plane| f32::from_le_bytes(raw.as_chunks().0[plane * 64 * 64 + at])).into(),
        _ => raw[at * 4..][..4].iter().map(|byte| f32::from(*byte)).collect(),
    }
}

#[test]
fn other_programs_read_what_is_exported() {
    on_both("export", "fates", |sandbox, is_vulkan| {
        check(sandbox, sandbox.retake("export frame.rtk --draw 7 -o new/folder").ok());
        let file = |name: &str| format!("new/folder/{name}");
        assert_eq!(middle(sandbox, &file("colour-0.exr"), "gbrapf32le"), [2.5, 0.25, 0.0, 0.0]);
        assert_eq!(middle(sandbox, &file("colour-0.png"), "rgba"), [255.0, 64.0, 0.0, 0.0]);
        assert_eq!(middle(sandbox, &file("stencil.png"), "rgba")[0], 1.0);
        let container = ktx2::Reader::new(std::fs::read(sandbox.path(file("colour-0.ktx2"))).unwrap()).unwrap();
        assert_eq!(container.levels().next().unwrap().data[(32 * 64 + 32) * 16..][..4], 2.5_f32.to_le_bytes());
        assert_eq!(std::fs::read(sandbox.path(file("indices.bin"))).unwrap()[..6], [0, 0, 1, 0, 2, 0]);
        for mesh in ["mesh.glb", "mesh_transformed.glb"] {
            sandbox.run(&["assimp", "export", &file(mesh), "mesh.obj"]).ok();
            let read = sandbox.text("mesh.obj");
            assert!(read.contains("v -0.75 0.5 0") && read.matches("\nf ").count() == 2, "{read}");
        }
        let (shader, flags) = (file("fragment.frag"), if is_vulkan { "-V" } else { "-l" });
        sandbox.run(&["glslangValidator", flags, &shader]).ok();
        if is_vulkan {
            sandbox.run(&["spirv-val", &file("vertex.vert.spv")]).ok();
        }

        for (name, format) in [("a.JPG", "mjpeg"), ("a.exr", "exr"), ("a", "png")] {
            sandbox.retake(&format!("replay frame.rtk --screenshot {name}")).ok();
            let probed = sandbox.run(&[
                "ffprobe",
                "-v",
                "error",
                "-show_entries",
                "stream=codec_name,width",
                "-of",
                "csv",
                name,
            ]);
            assert_eq!(probed.ok().stdout.trim(), format!("stream,{format},256"));
        }
        sandbox.retake("replay frame.rtk --screenshot a.bmp").exits(2).says("no .bmp");
    });
}

fn changed_pixels(sandbox: &Sandbox, changes: &str) -> u64 {
    ask(sandbox, &format!("try frame.rtk {changes}"))["picture"]["changed_pixels"].as_u64().unwrap()
}

/// The square, as it is presented. A filter may blur its edge.
const SQUARE: std::ops::Range<u64> = 192 * 96..200 * 104;

#[test]
fn a_shader_is_replaced_in_every_draw_that_has_it() {
    on_both("try-shader", "fates", |sandbox, is_vulkan| {
        sandbox.retake("export frame.rtk --draw 0 -o . --only shaders").ok();
        let (source, write) = (sandbox.text("fragment.frag"), |name: &str, bytes: &[u8]| {
            std::fs::write(sandbox.path(name), bytes).unwrap()
        });
        let same = ask(sandbox, "try frame.rtk --draw 0 --shader fragment.frag --shader vertex.vert");
        assert_eq!(
            (each(&same["draws"], "index"), &same["picture"]["changed_pixels"]),
            (json!([0, 1, 2, 3, 4, 5, 6, 7]), &json!(0))
        );

        // As an editor on Windows saves it.
        let blue = format!("\u{feff}{}colour = vec4(0, 0, 1, 1); }}", source.trim_end().strip_suffix('}').unwrap())
            .replace('\n', "\r\n");
        write("Blue.FRAG.glsl", &blue.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
        assert!(SQUARE.contains(&changed_pixels(sandbox, "--draw 0 --shader Blue.FRAG.glsl --screenshot blue.png")));
        assert_eq!(sandbox.picture("blue.png").rgb[(96 * 256 + 128) * 3..][..3], [0, 0, 255]);

        write("bad.frag", source.replace("discard;", "nonsense;").as_bytes());
        let line = source.lines().position(|line| line.contains("discard;")).unwrap() + 1;
        sandbox
            .retake("try frame.rtk --draw 0 --shader bad.frag")
            .exits(2)
            .says(&format!("bad.frag:{line}: "))
            .says("nonsense");
        write(
            "misfit.frag",
            b"#version 450\nlayout(location = 5) in vec4 absent; layout(binding = 9) uniform sampler2D more;
            layout(location = 0) out vec4 colour; void main() { colour = texture(more, absent.xy); }",
        );
        sandbox.retake("try frame.rtk --draw 0 --shader misfit.frag").exits(2).says(if is_vulkan {
            "absent"
        } else {
            "misfit.frag"
        });
        write("a.comp", b"void main() {}");
        sandbox.retake("try frame.rtk --draw 0 --shader a.comp").exits(2).says("no compute shader");
        if is_vulkan {
            for file in ["fragment.frag.spv", "fragment.frag.spvasm"] {
                assert_eq!(changed_pixels(sandbox, &format!("--draw 0 --shader {file}")), 0);
            }
            let retake = scene_harness::program("retake");
            let bare = sandbox.run(&[
                "env",
                "PATH=/none",
                &retake,
                "try",
                "frame.rtk",
                "--draw",
                "0",
                "--shader",
                "fragment.frag",
            ]);
            bare.exits(1).says("glslang-tools");
        }
    });
}

#[test]
fn draws_passes_and_blending_are_switched_off() {
    on_both("try-switches", "fates", |sandbox, _| {
        assert_eq!(changed_pixels(sandbox, "--draw 1 --skip"), 0, "it failed the depth test anyway");
        assert!(SQUARE.contains(&changed_pixels(sandbox, "--draw 7 --no-blending --screenshot plain.png")));
        assert_eq!(sandbox.picture("plain.png").rgb[(96 * 256 + 128) * 3 + 1].abs_diff(128) / 2, 0);
        let without = ask(sandbox, "try frame.rtk --draw 3 --skip-pass");
        assert_eq!(each(&without["draws"], "after_ns"), json!([0, 0, 0, 0, 0, 0, 0, 0]));
        sandbox.retake("try frame.rtk --draw 8 --texture-size 16").exits(2).says("no texture");
    });
}

#[test]
fn a_texture_is_limited_to_its_smaller_levels() {
    on_both("try-size", "mipmapped", |sandbox, _| {
        assert!(changed_pixels(sandbox, "--texture-size 4 --screenshot small.png") > 11 * 64 * 64);
        assert_eq!(sandbox.picture("small.png").rgb[..3], [2, 2, 2], "each level holds its own number");
        assert_eq!(changed_pixels(sandbox, "--anisotropy 1"), 0);
        sandbox.retake("export frame.rtk --draw 0 -o . --only images").ok();
        let name = sandbox.files(".").into_iter().find(|name| name.ends_with("picture.ktx2")).unwrap();
        let container = ktx2::Reader::new(std::fs::read(sandbox.path(name)).unwrap()).unwrap();
        assert_eq!(
            Vec::from_iter(container.levels().map(|level| (level.data.len(), level.data[0]))),
            [(1024, 0), (256, 1), (64, 2), (16, 3), (4, 4)]
        );
    });
}
