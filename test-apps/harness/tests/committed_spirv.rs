//! The SPIR-V that is committed is what its sources compile to.
//!
//! Versions of glslang number, order and shorten their output differently, so both sides are put in one form first.

use scene_harness::Sandbox;
use std::collections::HashMap;

/// Each holds sources, their SPIR-V and the `compile.sh` that makes it.
const FOLDERS: [&str; 4] =
    ["capture/vulkan-transfer/shaders", "cli/planted/shaders", "replay/core/shaders", "replay/vulkan/shaders"];

#[test]
fn committed_spirv_matches_its_source() {
    for folder in FOLDERS {
        let sandbox = Sandbox::new("shaders");
        let committed = format!("{}/../../{folder}", env!("CARGO_MANIFEST_DIR"));
        let (binaries, sources): (Vec<_>, Vec<_>) =
            sandbox.files(&committed).into_iter().partition(|name| name.ends_with(".spv"));
        std::fs::create_dir(sandbox.path("fresh")).unwrap();
        for name in sources {
            std::fs::copy(format!("{committed}/{name}"), sandbox.path(format!("fresh/{name}"))).unwrap();
        }
        sandbox.run(&["sh", "fresh/compile.sh"]).ok();
        assert_eq!(sandbox.files("fresh"), sandbox.files(&committed), "run {folder}/compile.sh");
        for name in binaries {
            let [old, new] = [&committed, "fresh"].map(|place| instructions(&sandbox, &format!("{place}/{name}")));
            assert_eq!(old, new, "{name} is out of date: run {folder}/compile.sh");
        }
    }
}

/// A module's instructions as text, with ids numbered in the order of their definitions.
fn instructions(sandbox: &Sandbox, file: &str) -> Vec<String> {
    // Before version 15, glslang takes a vector apart and rebuilds it to convert it to its own type.
    let passes = ["--simplify-instructions", "--eliminate-dead-code-aggressive"];
    sandbox.run(&[&["spirv-opt", file, "-o", "simple.spv"][..], &passes].concat()).ok();
    let text = sandbox.run(&["spirv-dis", "--no-header", "--no-indent", "--raw-id", "simple.spv"]).ok().stdout;

    let defined = text.lines().filter_map(|line| Some(line.split_once(" = ")?.0));
    let ids: HashMap<_, _> = defined.zip(0..).map(|(id, number)| (id, format!("%{number}"))).collect();
    let renumbered =
        |line: &str| Vec::from_iter(line.split(' ').map(|word| ids.get(word).map_or(word, |id| id))).join(" ");
    let (mut decorations, code): (Vec<_>, Vec<_>) =
        text.lines().map(renumbered).partition(|line| line.contains("Decorate "));
    // Version 15 sorts decorations, and repeats on a buffer the access that its members already state.
    decorations.retain(|line| {
        !(line.starts_with("OpDecorate") && (line.ends_with("NonReadable") || line.ends_with("NonWritable")))
    });
    decorations.sort();
    [decorations, code].concat()
}
