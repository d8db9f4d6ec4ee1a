//! OpenGL on Zink on Vulkan: both shims are in the process, and `--api` chooses the one that records.

use crate::case;
use scene_harness::{FRAME, Sandbox, Suite, assert_same};

pub fn add(suite: &mut Suite) {
    suite.add("zink-records-gl-by-default", |sandbox| on_zink(sandbox, "", "opengl"));
    suite.add("zink-records-vulkan-when-asked", |sandbox| on_zink(sandbox, "--api vulkan", "vulkan"));
}

fn on_zink(sandbox: &mut Sandbox, option: &str, api: &str) {
    let scene = case("triangle", "--platform glx");
    scene.prepare(sandbox);
    let zink = ["env", "MESA_LOADER_DRIVER_OVERRIDE=zink", "GALLIUM_DRIVER=zink"].map(String::from);
    let run = format!("run --frame {FRAME} {option} -o out/");
    sandbox.start_retake(&run, &[&zink[..], &scene.command].concat()).finish().ok();
    let [file] = &sandbox.files("out")[..] else { panic!("expected one capture: {:?}", sandbox.files("out")) };
    let info = sandbox.retake(&format!("info out/{file} --json")).json();
    assert_eq!((&info["api"], &info["draws"]), (&api.into(), &scene.draws.into()));
    assert!(api == "vulkan" || info["driver"]["device"].to_string().contains("zink"), "{}", info["driver"]);
    let replayed = sandbox.replay(&format!("out/{file} --verify"), "replay.png");
    assert_same(&replayed, &scene.true_picture(sandbox, FRAME.into()), "the replay");
}
