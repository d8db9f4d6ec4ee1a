use scene_harness::{Sandbox, TestCase, drivers, validation};

#[test]
fn a_wgpu_frame_replays_on_both_drivers() {
    let command = vec![env!("CARGO_BIN_EXE_wgpu-scene").into()];
    let case = TestCase { command, api: "vulkan", draws: 2, max_bytes: 200_000, needs_display: true, by_submit: false };
    let mut sandbox = Sandbox::new("wgpu");
    let truth = validation::round_trip(&mut sandbox, &case);
    validation::assert_clean(case.profile(&sandbox));
    sandbox.set("VK_ICD_FILENAMES", drivers::swiftshader());
    validation::replay_on_other_driver(&sandbox, &case, &truth);
}
