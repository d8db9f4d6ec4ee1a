//! Captures and profiles that an earlier Retake wrote must open for ever.

use crate::{with_golden_files, without_drivers};
use serde_json::Value;

fn still_replays(file: &str, version: u32, api: &str, draws: u32) {
    let sandbox = with_golden_files(file);
    let info = sandbox.retake(&format!("info {file} --json")).json();
    assert!(info["format_version"] == version && info["api"] == api && info["draws"] == draws, "{info}");
    sandbox.retake(&format!("replay {file} --verify --loop 2")).ok();
}

/// Frame 5 of the `texture-targets` scene.
#[test]
fn an_opengl_capture_of_version_1_replays() {
    still_replays("v1-opengl.rtk", 1, "opengl", 8);
}

/// Frame 5 of the `compute` scene.
#[test]
fn a_vulkan_capture_of_version_1_replays() {
    still_replays("v1-vulkan.rtk", 1, "vulkan", 3);
}

/// A field that has a default is dropped without an error when it is renamed, so opening a file proves too little.
#[test]
fn every_value_of_an_old_profile_is_read() {
    let sandbox = without_drivers("profiles");
    let profiles: Vec<_> = sandbox.files(".").into_iter().filter(|name| name.ends_with(".rtp")).collect();
    assert!(!profiles.is_empty());
    for file in profiles {
        sandbox.retake(&format!("profile {file} --save again-{file}")).ok();
        let mut old = sandbox.json(&file);
        old.as_object_mut().unwrap().remove("retake_profile").expect("a profile states its version");
        assert_kept(&old, &sandbox.json(&format!("again-{file}")), &file);
    }
}

/// `new` may have more fields than `old`, and must be equal otherwise.
fn assert_kept(old: &Value, new: &Value, path: &str) {
    match (old, new) {
        (Value::Object(fields), _) => {
            fields.iter().for_each(|(key, field)| assert_kept(field, &new[key], &format!("{path}.{key}")));
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| assert_kept(old, new, &format!("{path}[]")));
        }
        // Parsing may change a float's last bit.
        (Value::Number(old), Value::Number(new)) if old.is_f64() => {
            let [old, new] = [old, new].map(|number| number.as_f64().unwrap());
            assert!((old - new).abs() <= 1e-12 * old.abs(), "{path} was {old}, and is read as {new}");
        }
        _ => assert_eq!(old, new, "{path}"),
    }
}
