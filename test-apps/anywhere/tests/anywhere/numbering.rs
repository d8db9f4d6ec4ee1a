//! Captures from a driver that numbers things otherwise. All of the tests' drivers agree, so that one is made up.

use crate::forging::{capture_of, forge_calls};
use crate::*;
use retake_format::{Call, Value};

pub fn add(suite: &mut Suite) {
    suite.add("numbering-of-another-driver", another_driver);
}

fn another_driver(sandbox: &mut Sandbox) {
    let capture = capture_of(sandbox, &[program("gl-scene"), "subroutines".into()]);
    let renumber = |name: &str, call: &mut Call| match (name, &mut call.args[..], &mut call.result) {
        ("glGetUniformLocation", _, Value::Int(location))
        | ("glUniform1f" | "glUniform1fv", [Value::Int(location), ..], _) => *location += 100,
        ("glGetSubroutineIndex", _, Value::Uint(index)) => *index = (*index + 1) % 3,
        ("glGetSubroutineUniformLocation", _, Value::Int(location)) => *location = 2 - *location,
        ("glUniformSubroutinesuiv", [.., Value::Bytes(chosen)], _) => {
            let indices = chosen.as_chunks().0.iter().map(|index| (u32::from_le_bytes(*index) + 1) % 3);
            *chosen = indices.rev().flat_map(u32::to_le_bytes).collect();
        }
        _ => {}
    };
    forge_calls(sandbox, &capture, renumber);
    let replay = sandbox.retake("replay forged.rtk --loop 3 --verify").ok();
    assert!(!replay.stderr.contains("glUniform"), "{replay}");

    // The picture does depend on those numbers.
    forge_calls(sandbox, &capture, |name, call| {
        if name == "glUniformSubroutinesuiv" {
            renumber(name, call);
        }
    });
    sandbox.retake("replay forged.rtk --verify").exits(1).says("pixels differ");
}
