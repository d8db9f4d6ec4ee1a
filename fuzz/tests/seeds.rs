//! The fuzzer's inputs get past the checksums, and its target runs. This needs no nightly toolchain.

use retake_format::{Capture, Section};
use std::process::Command;

const GOLDEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../test-apps/harness/tests/golden");

#[test]
fn a_capture_keeps_its_calls_as_a_seed_and_the_target_takes_it() {
    let folder = tempfile::tempdir().unwrap();
    let (seed_path, sealed_path) = (folder.path().join("seed"), folder.path().join("sealed.rtk"));
    for name in ["v1-opengl.rtk", "v1-vulkan.rtk"] {
        let path = std::path::Path::new(GOLDEN).join(name);
        let seed = retake_fuzz::unseal(&std::fs::read(&path).unwrap()).unwrap();
        std::fs::write(&sealed_path, retake_fuzz::seal(&seed).unwrap()).unwrap();
        let [original, sealed] = [&path, &sealed_path].map(|path| Capture::open(path).unwrap());
        sealed.verify_checksums().unwrap();
        for section in [Section::Setup, Section::Frames] {
            assert_eq!(sealed.calls(section).unwrap(), original.calls(section).unwrap());
        }

        // Given files rather than a folder, libFuzzer runs each once.
        std::fs::write(&seed_path, seed).unwrap();
        let run = Command::new(env!("CARGO_BIN_EXE_capture")).arg(&seed_path).current_dir(&folder).output().unwrap();
        let said = String::from_utf8_lossy(&run.stderr);
        assert!(run.status.success() && said.contains("Executed"), "{said}");
    }
}
