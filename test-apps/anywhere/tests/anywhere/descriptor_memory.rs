//! What the viewer and a profile know of the descriptors in descriptor buffers and heaps.

use crate::*;
use retake_format::EventKind;
use retake_replay::demands::{Demands, Task};
use retake_replayer::{MeasureOptions, Replayer, unwatched};
use scene_harness::drivers;

/// An event that draws or dispatches, by its place among those, with the bindings of its textures and of its buffers.
type Expected = (usize, &'static [&'static str], &'static [&'static str]);

const FIRST: &str = "set 0, binding 0";
const TINT: &str = "set 0, binding 2";

pub fn add(suite: &mut Suite) {
    const BUFFERS: &[Expected] = &[
        (2, &[FIRST], &[TINT]),
        // The slots before these are stale and null.
        (4, &["set 0, binding 0[3]", "set 0, binding 0[4]", "set 0, binding 0[5]"], &["set 0, binding 0[2]"]),
        (7, &[FIRST], &[]),
    ];
    const COPIES: &[Expected] = &[(0, &[], &[FIRST, "set 0, binding 1"]), (1, &[FIRST], &[]), (2, &[FIRST], &[])];
    const HEAPS: &[Expected] =
        &[(0, &[FIRST], &[TINT]), (1, &[FIRST], &[]), (2, &[FIRST, "set 0, binding 0[1]", "set 0, binding 0[2]"], &[])];
    for (scene, expected) in
        [("descriptor-buffers", BUFFERS), ("descriptor-copies", COPIES), ("descriptor-heaps", HEAPS)]
    {
        suite.add(&format!("{scene}-are-listed-and-counted"), move |sandbox| {
            listed_and_counted(sandbox, scene, expected)
        });
    }
}

fn listed_and_counted(sandbox: &mut Sandbox, scene: &str, expected: &[Expected]) {
    drivers::use_newer_lavapipe(sandbox);
    sandbox.open_display();
    sandbox
        .start_retake(
            CAPTURE,
            &[vec![program("vulkan-scene")], words(scene), words("--frames 5 --instances 300")].concat(),
        )
        .finish()
        .ok();
    let libraries = sandbox.run(&["sh", "-c", "export -p | grep LD_LIBRARY_PATH"]).ok().stdout;
    let replayer = Replayer::open(&replayer::machine(sandbox, &libraries), &sandbox.path("frame.rtk"), None).unwrap();
    let measured = replayer
        .measure(&MeasureOptions { demands: true, ..MeasureOptions::WITHOUT_EXPERIMENTS }, &mut unwatched)
        .unwrap();
    for &(draw, textures, buffers) in expected {
        let details = replayer.look(draw, &mut unwatched).unwrap().value.details.unwrap();
        let sampled = details.images.iter().filter(|image| !image.is_target);
        assert_eq!(Vec::from_iter(sampled.map(|image| &image.binding)), textures, "draw {draw}");
        assert_eq!(Vec::from_iter(details.buffers.iter().map(|buffer| &buffer.binding)), buffers, "draw {draw}");
    }
    // Every draw of these scenes samples one texture, and only a trace gives its footprint.
    let is_traced = |task: &Task| matches!(task, Task::Fetches(it) if it.texture.is_some() && it.footprint.is_some());
    let draws = measured.demands.iter().filter(|(event, _)| measured.outline.events[**event].kind == EventKind::Draw);
    let draws = Vec::from_iter(draws.map(|(_, demands)| demands));
    let is_counted = |demands: &&Demands| demands.gaps.is_empty() && demands.items.iter().any(|it| is_traced(&it.task));
    assert!(!draws.is_empty() && draws.iter().all(is_counted), "{draws:#?}");
}
