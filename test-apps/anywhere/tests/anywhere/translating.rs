//! Programs that reach Vulkan through a translator: which shim records, and whose work is whose.

use crate::*;
use serde_json::{Value, json};

pub fn add(suite: &mut Suite) {
    suite.add("translator-out-of-the-gl-shims-reach", out_of_reach);
    suite.add("translator-work-is-marked", work_is_marked);
    suite.add("translator-markers-are-switched-on", markers);
}

fn out_of_reach(sandbox: &mut Sandbox) {
    sandbox.open_display();
    for engine in ["ANGLE", "zink"] {
        sandbox.start_retake("run --frame 1 -o out/", &vulkan_scene(&format!("--engine {engine}"))).finish().ok();
        assert_eq!(take_only_capture(sandbox, 2)["api"], "vulkan");
    }
}

fn profile(sandbox: &Sandbox, scene: &str, engine: &str) -> Value {
    let game = [vec![program("vulkan-scene")], words(&format!("{scene} --engine {engine}"))].concat();
    sandbox.start_retake("run --frame 1 --overwrite -o frame.rtk", &game).finish().ok();
    sandbox.retake("profile frame.rtk --budget 0 --json --save frame.rtp").json()
}

fn work_is_marked(sandbox: &mut Sandbox) {
    sandbox.open_display();
    let column = |report: &Value, list: &str, field: &str| -> Value {
        report[list].as_array().unwrap().iter().map(|row| row[field].clone()).collect()
    };
    for (scene, engine, translators) in [
        ("translated", "other", json!([null, null, null])),
        ("triangle", "vkd3d", json!([null, null])),
        ("translated", "vkd3d", json!([null, null, "vkd3d"])),
    ] {
        assert_eq!(column(&profile(sandbox, scene, engine), "draws", "translator"), translators, "{scene}, {engine}");
    }

    let report = profile(sandbox, "translated", "DXVK");
    assert_eq!(column(&report, "draws", "translator"), json!([null, null, "DXVK"]));
    let names = column(&report, "ranges", "name");
    assert_eq!(names.as_array().unwrap()[..3], ["Color pass 1 (0: Back buffer)", "Terrain", "DXVK: Swapchain blit"]);
    assert_eq!(column(&report, "draws", "marker"), json!([1, 1, 2]));
    let text = sandbox.retake("profile frame.rtp").ok().stdout;
    let ranked =
        text.lines().filter(|line| line.trim_start().get(1..).is_some_and(|rest| rest.starts_with(" vkCmdDraw ")));
    assert!(ranked.map(|line| line.contains("Terrain")).eq([true; 2]) && text.contains("DXVK adds work"), "{text}");
}

fn markers(sandbox: &mut Sandbox) {
    let all = "debug_utils,app_debug_marker_only";
    for (before, command, expected) in [
        ("", "run", format!("markers {all}")),
        ("DXVK_DEBUG=hang VKD3D_CONFIG=dxr", "run", format!("hang {all},dxr")),
        ("DXVK_DEBUG= VKD3D_CONFIG=debug_utils", "run", " debug_utils".to_owned()),
        ("", "run -- env VKD3D_CONFIG=dxr", format!("markers {all},dxr")),
        ("", "run --no-markers", " ".to_owned()),
        ("", "monitor", " ".to_owned()),
    ] {
        let line = format!(r#"{before} retake {command} sh -c 'echo "$DXVK_DEBUG $VKD3D_CONFIG"'"#);
        assert_eq!(start_shell(sandbox, &line).finish().ok().stdout, expected + "\n", "{line}");
    }
}
