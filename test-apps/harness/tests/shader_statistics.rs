//! `retake shaders`, with statistics from RADV's null device, which is part of Mesa's Vulkan drivers.

use scene_harness::{Sandbox, test_gpu};
use serde_json::{Value, json};

const PLANTED: &str = "planted --costs fragment,trivial,blend,compute --load 0.05";

fn captured(test: &str, scenes: &str, scene: &str) -> Sandbox {
    Sandbox::with_capture(&format!("shaders-{test}"), scenes, scene)
}

fn of_draw<'a>(report: &'a Value, draw: usize, stage: &str) -> &'a Value {
    let is_wanted = |it: &&Value| it["stage"] == stage && it["draws"].as_array().unwrap().contains(&json!(draw));
    report["shaders"].as_array().unwrap().iter().find(is_wanted).unwrap_or_else(|| panic!("no {stage} in {report}"))
}

fn note<'a>(report: &'a Value, subject: &str) -> &'a str {
    let found = report["notes"].as_array().unwrap().iter().find(|note| note["subject"] == subject);
    found.unwrap_or_else(|| panic!("no note on {subject} in {}", report["notes"]))["detail"].as_str().unwrap()
}

fn assert_named_as_in_profile(sandbox: &Sandbox, report: &Value) {
    let profile = sandbox.retake("profile frame.rtk --budget 0 --json").json();
    for (index, draw) in profile["draws"].as_array().unwrap().iter().enumerate() {
        let stages: &[_] = if draw["kind"] == "dispatch" { &["compute"] } else { &["vertex", "fragment"] };
        let names: Vec<_> =
            stages.iter().map(|stage| of_draw(report, index, stage)["name"].as_str().unwrap()).collect();
        assert_eq!(draw["shader"], names.join("+"));
    }
}

#[test]
fn another_gpus_statistics_come_with_this_ones_times() {
    let sandbox = captured("target", "vulkan-scene", PLANTED);
    let report = sandbox.retake("shaders frame.rtk --target Steam-Deck --json").json();
    assert!(report["target"] == "vangogh" && report["compiled_on"]["vendor"] == "AMD", "{report}");
    assert_ne!(report["timed_on"]["vendor"], "AMD");
    for shader in report["shaders"].as_array().unwrap() {
        assert!(shader["statistics"]["VGPRs"].as_u64() > Some(0) && shader["gpu_ns"].is_u64(), "{shader}");
    }
    let [arithmetic, flat] = [0, 1].map(|draw| of_draw(&report, draw, "fragment"));
    assert!(arithmetic["statistics"]["Instructions"].as_u64() > flat["statistics"]["Instructions"].as_u64());
    assert_eq!(flat["draws"], json!([1, 2]));
    assert_named_as_in_profile(&sandbox, &report);

    let name = arithmetic["name"].as_str().unwrap();
    let text =
        sandbox.retake(&format!("shaders frame.rtk --target rx6800xt --shader {name} --disassembly")).ok().stdout;
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in ["NAVI21", "not from navi21", "Spilled VGPRs", "s_endpgm"] {
        assert!(words.contains(part), "no {part} in {text}");
    }
    assert!(!text.contains(flat["name"].as_str().unwrap()));
}

#[test]
fn a_pipeline_of_libraries_has_statistics() {
    let sandbox = captured("libraries", "vulkan-scene", "pipeline-libraries");
    let report = sandbox.retake("shaders frame.rtk --target vangogh --no-times --disassembly --json").json();
    assert_eq!(report["timed_on"], Value::Null);
    for shader in ["vertex", "fragment"].map(|stage| of_draw(&report, 0, stage)) {
        assert!(shader["statistics"]["VGPRs"].as_u64() > Some(0), "{report}");
        assert!(shader["variants"][0]["disassembly"]["text"].as_str().unwrap().contains("v_"), "{shader}");
    }
}

#[test]
fn without_statistics_the_shaders_still_have_names_and_times() {
    let sandbox = captured("opengl", "gl-scene", PLANTED);
    let report = sandbox.retake("shaders frame.rtk --json").json();
    assert!(note(&report, "statistics").contains("gives none"));
    let compute = of_draw(&report, 3, "compute");
    assert!(compute["statistics"] == json!({}) && compute["gpu_ns"].is_u64(), "{compute}");
    assert_named_as_in_profile(&sandbox, &report);
}

#[test]
fn an_opengl_compilers_messages_go_to_the_shaders_that_it_linked() {
    let mut sandbox = captured("messages", "gl-scene", PLANTED);
    test_gpu::opengl(&mut sandbox, "statistics");
    let report = sandbox.retake("shaders frame.rtk --no-times --json").json();
    // That compiler gives a longer source more registers.
    let registers = |draw, stage| of_draw(&report, draw, stage)["statistics"]["VGPRS"].as_u64().unwrap();
    assert!(registers(0, "fragment") > registers(1, "fragment") && registers(3, "compute") > 0, "{report}");
    assert_eq!(of_draw(&report, 0, "vertex")["variants"][0]["draws"], json!([0, 2]));
}

#[test]
fn queries_that_never_complete_cost_only_the_times() {
    let mut sandbox = captured("stuck", "vulkan-scene", "triangle");
    test_gpu::vulkan(&mut sandbox, "speed=1,stuck-queries");
    sandbox.set("RETAKE_HANG_SECONDS", "3");
    let report = sandbox.retake("shaders frame.rtk --json").json();
    assert!(note(&report, "times").starts_with("there are none") && report["timed_on"].is_null());
    assert!(of_draw(&report, 0, "fragment")["gpu_ns"].is_null());
}

#[test]
fn what_is_missing_or_mistyped_is_named() {
    let mut sandbox = captured("refusals", "vulkan-scene", "triangle");
    sandbox.retake("shaders frame.rtk --target rtx-4090").exits(2).says("steam-deck");
    sandbox.retake("shaders frame.rtk --shader 12345").exits(2).says("no shader is named \"12345\"");
    sandbox.set("XDG_DATA_DIRS", sandbox.path("nothing").display().to_string());
    sandbox.retake("shaders frame.rtk --target steam-deck").exits(1).says("install mesa-vulkan-drivers");
}
