//! Damaged and forged captures are refused, or replayed for what they are: never a crash, a hang or a silent lie.

use crate::forging::{capture_of, forge, forge_calls};
use crate::*;
use retake_format::{Capture, Value};

pub fn add(suite: &mut Suite) {
    suite.add("damage-a-thousand-files", a_thousand_files);
    suite.add("damage-forged-gl", forged_gl);
    suite.add("damage-forged-gl-arrays", forged_gl_arrays);
    suite.add("damage-forged-vulkan", forged_vulkan);
    suite.add("damage-forged-vulkan-queries", forged_vulkan_queries);
    suite.add("damage-random-forgeries-gl", |sandbox| {
        random_forgeries(sandbox, "gl-scene", "client-arrays");
    });
    suite.add("damage-random-forgeries-vulkan", |sandbox| random_forgeries(sandbox, "vulkan-scene", "triangle"));
}

fn a_thousand_files(sandbox: &mut Sandbox) {
    capture_of(sandbox, &[program("gl-scene"), "triangle".into()]);
    let (whole, mut random) = (std::fs::read(sandbox.path("true.rtk")).unwrap(), fastrand::Rng::with_seed(1));
    let capped = |command, file| sandbox.run(&["prlimit", "--as=200000000", &program("retake"), command, file]);
    // The cap alone is no cause for a refusal.
    capped("dump", "true.rtk").ok();
    for case in 0..1000 {
        let (mut bytes, at) = (whole.clone(), random.usize(..whole.len()));
        match case % 5 {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, random.u8(..)),
            2 => bytes[8..12].copy_from_slice(&random.u32(2..).to_le_bytes()),
            // The index's length.
            3 => bytes[whole.len() - 48..][..8].copy_from_slice(&(u64::MAX >> random.u32(..40)).to_le_bytes()),
            _ => bytes[at] ^= 1 << random.u8(..8),
        }
        std::fs::write(sandbox.path("damaged.rtk"), bytes).unwrap();
        let command = ["replay", "info", "dump", "profile"][case % 4];
        let refusal = capped(command, "damaged.rtk").exits(2).says("damaged.rtk");
        assert!(refusal.stderr.lines().count() == 1 && refusal.stdout.is_empty(), "{refusal}");
    }
}

fn shorten(value: &mut Value) {
    if let Value::Bytes(bytes) = value {
        bytes.truncate(4);
    }
}

fn point_anywhere(value: &mut Value) {
    if let Value::Bytes(_) = value {
        *value = Value::Offset(0x7f00_dead_0000);
    }
}

fn go_wild(value: &mut Value) {
    if let Value::Handle(1..) = value {
        *value = Value::Handle(0x0bad_0000);
    }
}

fn assert_refused(sandbox: &Sandbox, capture: &Capture, command: &str, edit: fn(&mut Value)) {
    forge(sandbox, capture, |name, value| {
        if name == command {
            edit(value);
        }
    });
    sandbox.retake("replay forged.rtk").exits(2).says(command);
}

fn forged_gl(sandbox: &mut Sandbox) {
    let capture = capture_of(sandbox, &[program("gl-scene"), "triangle".into()]);
    forge(sandbox, &capture, |_, _| {});
    sandbox.retake("replay forged.rtk --verify").ok();
    assert_refused(sandbox, &capture, "glBufferSubData", shorten);
    assert_refused(sandbox, &capture, "glBufferSubData", point_anywhere);
    assert_refused(sandbox, &capture, "glUseProgram", go_wild);
}

fn forged_gl_arrays(sandbox: &mut Sandbox) {
    let make_huge = |value: &mut Value| {
        if let Value::Int(1..) = value {
            *value = Value::Int(1 << 20);
        }
    };
    let capture = capture_of(sandbox, &[program("gl-scene"), "display-list-data".into()]);
    assert_refused(sandbox, &capture, "retakeClientArray", make_huge);

    // Storage with flags that do not exist is not made.
    let capture = capture_of(sandbox, &[program("gl-scene"), "indirect-draws".into()]);
    forge(sandbox, &capture, |name, value| {
        if let ("glBufferStorage", Value::Uint(flags @ ..0x1000)) = (name, value) {
            *flags = 1 << 20;
        }
    });
    sandbox.retake("replay forged.rtk").exits(1).says("its index buffer is empty");
}

fn forged_vulkan(sandbox: &mut Sandbox) {
    let capture = capture_of(sandbox, &vulkan_scene(""));
    assert_refused(sandbox, &capture, "vkCreateShaderModule", shorten);
    assert_refused(sandbox, &capture, "vkCreateShaderModule", point_anywhere);
    // Its arguments are the command buffer, the bind point and the pipeline.
    let mut argument = (0..3).cycle();
    forge(sandbox, &capture, |name, value| {
        if name == "vkCmdBindPipeline" && argument.next() == Some(2) {
            go_wild(value);
        }
    });
    sandbox.retake("replay forged.rtk").exits(2).says("vkCmdBindPipeline");
}

fn forged_vulkan_queries(sandbox: &mut Sandbox) {
    let capture = capture_of(sandbox, &[program("vulkan-scene"), "queries".into()]);
    // Each pool has two queries. In both commands, the query follows the command buffer and the pool.
    for command in ["vkCmdBeginQuery", "vkCmdResetQueryPool"] {
        forge_calls(sandbox, &capture, |name, call| {
            if name == command {
                call.args[2] = Value::Uint(2);
            }
        });
        sandbox.retake("replay forged.rtk").exits(2).says(command).says("queries");
    }
}

/// Changes one value at a time. `FORGERIES` sets how many, and `FORGED_SCENES` chooses other scenes.
fn random_forgeries(sandbox: &mut Sandbox, scenes: &str, usual: &str) {
    let count = std::env::var("FORGERIES").map_or(15, |count| count.parse().unwrap());
    let mut let_through = Vec::new();
    sandbox.set("RETAKE_HANG_SECONDS", "10");
    for scene in std::env::var("FORGED_SCENES").unwrap_or(usual.into()).split(' ') {
        let capture = capture_of(sandbox, &[program(scenes), scene.into()]);
        let truth = capture.picture(&capture.frames()[0]).unwrap().unwrap();
        let (mut values, mut random) = (0, fastrand::Rng::with_seed(2));
        forge(sandbox, &capture, |_, _| values += 1);
        for _ in 0..count {
            let (chosen, mut position, mut change) = (random.usize(..values), 0.., String::new());
            forge(sandbox, &capture, |command, value| {
                if position.next() == Some(chosen) {
                    let forged = another_value(value, &mut random);
                    change = format!(
                        "{scene}, value {chosen}, in {command}: {:.40} to {:.40}",
                        format!("{value:?}"),
                        format!("{forged:?}")
                    );
                    *value = forged;
                }
            });
            let replay = sandbox.retake("replay forged.rtk --screenshot forged.png");
            assert!(matches!(replay.status, Some(0..=2)) && !replay.stderr.contains("internal fault"), "{replay}");
            let is_true = replay.status == Some(0) && sandbox.picture("forged.png") == truth;
            let complaint = if replay.status == Some(0) { "not the picture that was captured" } else { "retake: " };
            assert!(is_true || replay.stderr.contains(complaint), "a wrong picture, and not a word from {replay}");
            // A draw of four billion instances is valid, so a replay that is ended for hanging does not count.
            if replay.stderr.contains("crashed") {
                let_through.push(format!("{change}: {}", replay.stderr.trim()));
                std::fs::copy(sandbox.path("forged.rtk"), sandbox.path(format!("{scene}-{chosen}.rtk"))).unwrap();
            }
        }
    }
    assert!(let_through.is_empty(), "these brought the driver down:\n{}", let_through.join("\n"));
}

fn another_value(value: &Value, random: &mut fastrand::Rng) -> Value {
    let number = [0, 1, 1 << 20, u32::MAX.into(), u64::MAX][random.usize(..5)];
    match (value, random.bool()) {
        (Value::Bytes(bytes), true) => Value::Bytes(bytes[..bytes.len() / 2].to_vec()),
        (Value::Int(_), _) => Value::Int(number as i64),
        (Value::Uint(_), _) => Value::Uint(number),
        (Value::F32(_), _) => Value::F32(number as f32),
        (Value::Handle(_), true) => Value::Handle(number),
        (_, true) => Value::Offset(number),
        (_, false) => Value::Null,
    }
}
