//! What profiles, the viewer and `shaders` say of ray tracing, and its replay on drivers other than the capture's.

use crate::*;
use retake_format::{Capture, Value as Stored};
use retake_replay::Inspection;
use retake_replay::inspect::Query;
use retake_replayer::{Replayer, unwatched};
use scene_harness::{drivers, validation};
use serde_json::{Value, json};

pub fn add(suite: &mut Suite) {
    suite.add("ray-traces-are-listed-and-inspected", traces);
    suite.add("ray-builds-are-counted", builds);
    suite.add("ray-structures-get-the-sizes-of-another-driver", other_sizes);
}

fn capture(sandbox: &mut Sandbox, scene: &str) {
    drivers::use_newer_lavapipe(sandbox);
    sandbox.open_display();
    let game = [vec![program("vulkan-scene")], words(scene)].concat();
    sandbox.start_retake("run --frame 2 --exit -o frame.rtk", &game).finish().ok();
    sandbox.close_display();
}

fn replay_as_from_another_driver(sandbox: &mut Sandbox, file: &str) {
    forging::forge_driver(sandbox, &Capture::open(&sandbox.path(file)).unwrap());
    validation::enable(sandbox);
    validation::assert_clean(sandbox.retake("replay forged.rtk --loop 2 --verify").ok());
}

/// What each timed event of a list does for ray tracing.
fn texts<'a>(report: &'a Value, list: &str) -> Vec<&'a str> {
    let timed = report[list].as_array().unwrap().iter().filter(|event| event["gpu_ns"].is_u64());
    timed.filter_map(|event| event["ray_tracing"]["text"].as_str()).collect()
}

fn traces(sandbox: &mut Sandbox) {
    capture(sandbox, "ray-pipelines --defer");
    let report = sandbox.retake("profile frame.rtk --budget 0 --json").json();
    assert_eq!(texts(&report, "draws"), ["traces rays: 768 launches", "traces rays", "traces rays"]);
    let trace = &report["draws"][0];
    assert_eq!([&trace["kind"], &trace["limiter"], &trace["sol"]], [&json!("dispatch"), &Value::Null, &json!({})]);
    assert!(report["notes"].to_string().contains("have no limiter or speed of light (0 vkCmdTraceRaysKHR"));

    let listed = sandbox.retake("shaders frame.rtk --no-times --json").json();
    let of_traces = listed["shaders"].as_array().unwrap().iter().filter(|shader| shader["draws"] == json!([0, 1, 2]));
    let (stages, names): (Vec<_>, Vec<_>) =
        of_traces.map(|shader| (shader["stage"].as_str().unwrap(), &shader["name"])).unzip();
    assert_eq!(stages, ["ray_generation", "intersection", "any_hit", "closest_hit", "miss", "callable"]);
    assert_eq!(&trace["shader"], names[0]);

    let newer = sandbox.run(&["sh", "-c", "export -p | grep LD_LIBRARY_PATH"]).ok().stdout;
    let replayer = Replayer::open(&replayer::machine(sandbox, &newer), &sandbox.path("frame.rtk"), None).unwrap();
    let details = replayer.look(1, &mut unwatched).unwrap().value.details.unwrap();
    assert_eq!((details.shaders.len(), &*details.shaders[0].stage), (6, "ray generation"));
    let of_structure = details.state.iter().filter(|setting| setting.group == "Structure at set 0, binding 0");
    assert_eq!(of_structure.filter(|it| [&it.name, &it.value] == ["instances", "3"]).count(), 1, "{:?}", details.state);
    // Each trace fills a third of the image, and dims it by one more fifth.
    let query = Query::Image { draw: 1, id: details.images[0].id, level: 0, layer: 0 };
    let Inspection::Image(texels) = replayer.inspect(query, &mut unwatched).unwrap().value else { panic!() };
    let opacity = |row: usize| (texels.rgba[row * texels.width as usize][3] * 100.0).round();
    assert_eq!([opacity(0), opacity(16)], [40.0, 32.0]);

    // With handles that its tables do not hold, the frame must go wrong, or the scene would pass by luck.
    forging::forge(sandbox, &Capture::open(&sandbox.path("frame.rtk")).unwrap(), |name, value| {
        if let ("vkGetRayTracingShaderGroupHandlesKHR", Stored::Bytes(handles)) = (name, value) {
            handles.fill(0xff);
        }
    });
    sandbox.retake("replay forged.rtk --verify").exits(1).says("pixels differ");

    replay_as_from_another_driver(sandbox, "frame.rtk");
}

fn builds(sandbox: &mut Sandbox) {
    capture(sandbox, "structure-updates");
    let report = sandbox.retake("profile frame.rtk --budget 0 --json").json();
    let expected = [
        "copies 1 structure",
        "updates 1 structure: 1 triangle",
        "updates 1 structure: 2 instances",
        "builds 1 structure: 2 instances",
    ];
    assert_eq!(texts(&report, "other_events"), expected);
    assert_eq!(texts(&report, "draws"), ["makes ray queries"; 5]);
    assert!(report["notes"].to_string().contains("leaves out the traversal"));
    // The dispatch that completes the instances is left out, and so must their build be.
    sandbox.replay("frame.rtk --until-draw 0", "first.png");

    let capture = Capture::open(&sandbox.path("frame.rtk")).unwrap();
    let refusal = |status, edit: fn(&mut Vec<u8>)| {
        forging::forge_calls(sandbox, &capture, |name, call| {
            if let ("retakeAccelerationStructureContents", [.., size, Stored::Bytes(data)]) = (name, &mut call.args[..])
            {
                edit(data);
                *size = Stored::Uint(data.len() as u64);
            }
        });
        sandbox.retake("replay forged.rtk").exits(status)
    };
    refusal(1, |data| data[..32].fill(7)).says("acceleration structures that another driver built");
    refusal(1, Vec::clear).says("the capture lacks what VkAccelerationStructureKHR");
    refusal(2, |data| data[40..48].fill(7)).says("does not fit its structure");
}

fn other_sizes(sandbox: &mut Sandbox) {
    capture(sandbox, "transient-structures");
    let capture = Capture::open(&sandbox.path("frame.rtk")).unwrap();
    forging::forge_calls(sandbox, &capture, |name, call| {
        if let ("vkCreateAccelerationStructureKHR", [_, Stored::Struct(_, info), _]) = (name, &mut call.args[..]) {
            // The fields after the chain are the flags, the buffer, the offset and the size.
            info[4] = Stored::Uint(64);
        }
    });
    sandbox.retake("replay forged.rtk").exits(2).says("builds more than its structure can hold");
    replay_as_from_another_driver(sandbox, "forged.rtk");
}
