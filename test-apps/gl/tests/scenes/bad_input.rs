//! Missing programs, bad files and failed writes: one clear line, the right status, and nothing lost.

use crate::case;
use scene_harness::{Finished, Sandbox, Suite};
use std::fs;

pub fn add(suite: &mut Suite) {
    suite.add("bad-program", bad_program);
    suite.add("bad-files", bad_files);
    suite.add("bad-output-exists", output_exists);
    suite.add("bad-write-folder-gone", |sandbox| failed_write(sandbox, "rmdir out"));
    // The nearest thing to a full disk that needs no privileges: the launcher's writes fail part of the way.
    suite.add("bad-write-no-room", |sandbox| failed_write(sandbox, "prlimit --pid $PPID --fsize=4096"));
}

#[track_caller]
fn one_line(finished: Finished) {
    assert!(finished.stderr.lines().count() == 1 && finished.stdout.is_empty(), "expected one line from {finished}");
}

fn bad_program(sandbox: &mut Sandbox) {
    fs::write(sandbox.path("not-executable"), "").unwrap();
    for name in ["no-such-game", "./no-such-game", "./not-executable"] {
        one_line(sandbox.retake(&format!("run -- {name}")).exits(2).says(name));
    }
}

fn bad_files(sandbox: &mut Sandbox) {
    case("triangle", "").capture(sandbox);
    let whole = fs::read(sandbox.path("frame.rtk")).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 0x10;
    let files: [(&str, &[u8]); _] = [
        ("empty.rtk", b""),
        (
            "foreign.rtk",
            b"\x89PNG\r\n\x1a\n and then some more bytes than any header has, so that it is not just short",
        ),
        ("halved.rtk", &whole[..whole.len() / 2]),
        ("clipped.rtk", &whole[..whole.len() - 1]),
        ("flipped.rtk", &flipped),
    ];
    files.iter().for_each(|(name, bytes)| fs::write(sandbox.path(name), bytes).unwrap());
    fs::create_dir(sandbox.path("folder.rtk")).unwrap();
    for name in files.map(|(name, _)| name).into_iter().chain(["missing.rtk", "folder.rtk"]) {
        // Only a replay has to read every byte.
        let commands = if name == "flipped.rtk" { &["replay"][..] } else { &["info", "dump", "replay", "profile"] };
        for command in commands {
            one_line(sandbox.retake(&format!("{command} {name}")).exits(2).says(name));
        }
    }
}

fn output_exists(sandbox: &mut Sandbox) {
    fs::write(sandbox.path("frame.rtk"), "precious").unwrap();
    let run = sandbox.start_retake("run --frame 1 -o frame.rtk", &case("triangle", "").command);
    one_line(run.finish().exits(2).says("frame.rtk"));
    assert_eq!(fs::read(sandbox.path("frame.rtk")).unwrap(), b"precious");
}

/// Runs `sabotage` in a shell after the launch and before the scene.
fn failed_write(sandbox: &mut Sandbox, sabotage: &str) {
    let shell = ["sh", "-c", &format!(r#"{sabotage} && exec "$@""#), "sh"].map(String::from);
    let scene = case("planted", "--costs texture --load 0.1 --frames 8");
    let run = sandbox.start_retake("run --frame 2 -o out/", &[&shell[..], &scene.command].concat());
    let run = run.finish().exits(1).says("out");
    assert!(run.stdout.contains("drew frame 7"), "the scene did not play to its end under {run}");
    assert_eq!(sandbox.files("out"), [""; 0]);
}
