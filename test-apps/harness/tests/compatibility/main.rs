//! What users rely on stays as it is: old files open, and reports keep their fields and their layout.
//!
//! The files in `golden/` are never remade. `docs/testing.md` says how to update a snapshot.

mod measured;
mod old_files;
mod reports;
mod shape;

use scene_harness::Sandbox;
use serde_json::Value;

const GOLDEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden");

/// A sandbox that holds a copy of every golden file.
fn with_golden_files(test: &str) -> Sandbox {
    let sandbox = Sandbox::new(&format!("compatibility-{test}"));
    for name in sandbox.files(GOLDEN) {
        std::fs::copy(format!("{GOLDEN}/{name}"), sandbox.path(name)).unwrap();
    }
    sandbox
}

/// The same, where nothing can be replayed: whatever is printed comes from the files alone.
fn without_drivers(test: &str) -> Sandbox {
    let mut sandbox = with_golden_files(test);
    sandbox.hide_drivers();
    sandbox
}

#[track_caller]
fn snapshot(name: &str, text: &str) {
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}

#[track_caller]
fn snapshot_shape(name: &str, document: &Value, varying: &[&str]) {
    snapshot(name, &shape::describe(document, varying));
}
