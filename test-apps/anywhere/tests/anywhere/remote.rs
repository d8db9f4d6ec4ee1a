//! `profile --on`, through a real sshd on loopback, and the recipes in the docs.

use crate::*;
use std::fs;
use std::net::{TcpListener, TcpStream};

const QUICK: &str = "--budget 0";

pub fn add(suite: &mut Suite) {
    suite.add("remote-profiles", profiles);
    suite.add("remote-failures", failures);
    suite.add("remote-wrong-picture", wrong_picture);
    suite.add("remote-trigger", trigger);
    suite.add("remote-batch-with-parallel", batch_with_parallel);
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// Starts a server that is known as `one` and `two`, makes `frame.rtk`, and points Retake at `./ssh`.
///
/// The far side's `retake` has the test's drivers and cache, and prints first, as login scripts do.
fn start_server(sandbox: &mut Sandbox) -> Running {
    let (here, port) = (sandbox.path("").display().to_string(), free_port());
    for key in ["host_key", "user_key"] {
        sandbox.run(&["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key]).ok();
    }
    let server = format!(
        "ListenAddress 127.0.0.1:{port}\nHostKey \"{here}host_key\"\nAuthorizedKeysFile \"{here}user_key.pub\"\n\
         PidFile none\nStrictModes no\nUsePAM no\nPasswordAuthentication no\n"
    );
    let client = format!(
        "Host closed\nPort {}\nHost *\nHostName 127.0.0.1\nPort {port}\nIdentityFile \"{here}user_key\"\n\
         IdentitiesOnly yes\nBatchMode yes\nStrictHostKeyChecking accept-new\nUserKnownHostsFile \"{here}known\"\n\
         LogLevel ERROR\n",
        free_port()
    );
    fs::write(sandbox.path("sshd_config"), server).unwrap();
    fs::write(sandbox.path("ssh_config"), client).unwrap();
    // As root, sshd needs this folder, which its service would make. No other user needs it, or can make it.
    fs::create_dir_all("/run/sshd").ok();
    let mut sshd = sandbox.start(&["/usr/sbin/sshd", "-D", "-e", "-f", &format!("{here}sshd_config")]);
    sshd.until("sshd listens", |_| TcpStream::connect(("127.0.0.1", port)).is_ok());

    script(sandbox, "ssh", &format!("exec /usr/bin/ssh -F '{here}ssh_config' \"$@\""));
    let variables = exports(sandbox);
    script(
        sandbox,
        "far retake",
        &format!("{variables}\n[ $1 = remote ] && printf Welcome\nexec '{}' \"$@\"", program("retake")),
    );
    sandbox.set("RETAKE_SSH", "./ssh");
    sandbox.set("RETAKE_REMOTE", format!("{here}far retake"));
    build_game(sandbox);
    capture(sandbox, "./game").ok();
    sshd
}

fn profiles(sandbox: &mut Sandbox) {
    let _server = start_server(sandbox);
    let report =
        sandbox.retake(&format!("profile frame.rtk {QUICK} --on one --json --save far.rtp --html far.html")).json();
    assert_eq!((&report["host"], report["draws"].as_array().unwrap().len()), (&"one".into(), 2));
    assert_eq!(report["picture"]["check"], "exact");
    let page = fs::read_to_string(sandbox.path("far.html")).unwrap();
    assert_eq!(page.matches("data:image/png").count(), 3, "the frame, and a thumbnail for each draw");
    sandbox
        .retake(&format!("profile frame.rtk {QUICK} --on one -v"))
        .ok()
        .says("the other machine")
        .says("chose a timer");
    let both = sandbox.retake(&format!(
        "profile frame.rtk {} {QUICK} --on one --json",
        repository(&format!("{GOLDEN}/v1-vulkan.rtk"))
    ));
    let both = both.json();
    assert_eq!([&both[0]["api"], &both[1]["api"]], ["opengl", "vulkan"]);
    assert_eq!(sandbox.retake("profile far.rtp --json").json()["draws"], report["draws"]);

    let compared = sandbox.retake(&format!("profile frame.rtk {QUICK} --on one --on closed --on two --csv far.csv"));
    let table = compared.exits(1).says("on closed: cannot connect").stdout;
    let table = table.split_once("side by side").unwrap().1;
    assert!(table.lines().any(|line| line.contains("one") && line.contains("two")), "{table}");
    assert!(sandbox.path("far-1-one.csv").exists() && sandbox.path("far-3-two.csv").exists());
}

fn failures(sandbox: &mut Sandbox) {
    let _server = start_server(sandbox);
    sandbox.retake("profile frame.rtk --on one --device nothing").exits(1).says("on one: frame.rtk").says("nothing");
    let version = sandbox.retake("--version").ok().stdout.replace("retake ", "");
    script(sandbox, "other", "echo retake-remote 0.0.1; cat >/dev/null");
    script(sandbox, "foreign", "echo no such subcommand >&2; exit 2");
    // Its parent is this connection's own sshd process.
    script(sandbox, "dropping", &format!("echo retake-remote {version}head -c 1 >/dev/null; kill -KILL $PPID"));
    for (binary, words) in [
        ("missing; touch injected", "was not found there"),
        ("other", "it has Retake 0.0.1"),
        ("foreign", "no such subcommand"),
        ("dropping", "the connection was lost"),
    ] {
        sandbox.set("RETAKE_REMOTE", sandbox.path(binary).display().to_string());
        sandbox.retake("profile frame.rtk --on one").exits(1).says(words);
    }
}

fn wrong_picture(sandbox: &mut Sandbox) {
    let _server = start_server(sandbox);
    fs::remove_file(sandbox.path("frame.rtk")).unwrap();
    replayer::capture_planted(sandbox, "gl-scene");
    let far = sandbox.path("far retake").display().to_string();
    script(sandbox, "spoilt", &format!("LP_PERF=no_tex MESA_SHADER_CACHE_DISABLE=true exec '{far}' \"$@\""));
    sandbox.set("RETAKE_REMOTE", sandbox.path("spoilt").display().to_string());
    let report = sandbox.retake(&format!("profile frame.rtk {QUICK} --on . --on one")).ok().stdout;
    let parts: Vec<_> = report.split("\n== ").skip(1).map(|part| part.lines().take(3).collect::<String>()).collect();
    assert_eq!(
        parts.iter().map(|top| top.contains("picture differs")).collect::<Vec<_>>(),
        [false, true, true],
        "{report}"
    );
}

fn trigger(sandbox: &mut Sandbox) {
    let _folder = sandbox.own_runtime_folder();
    let _server = start_server(sandbox);
    let mut game = sandbox.start_retake("run --exit -o later.rtk", &words("./game endless"));
    until_said(&mut game, "drew frame 1");
    let far = format!("'{}'", sandbox.path("far retake").display());
    assert!(sandbox.run(&["./ssh", "one", &far, "ps"]).ok().stdout.contains("game"));
    assert_verifies(sandbox, sandbox.run(&["./ssh", "one", &far, "trigger"]).ok().stdout.trim(), 2);
    game.finish().ok();
}

/// Runs the page's own examples.
fn batch_with_parallel(sandbox: &mut Sandbox) {
    let _server = start_server(sandbox);
    let page = fs::read_to_string(repository("docs/remote.md")).unwrap();
    let example = |word| {
        page.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap()).find(|code| code.contains(word))
    };
    sandbox.set("PARALLEL_HOME", sandbox.path("").display().to_string());
    fs::write(sandbox.path("machines.txt"), "one\ntwo\n").unwrap();
    fs::create_dir(sandbox.path("captures")).unwrap();
    fs::rename(sandbox.path("frame.rtk"), sandbox.path("captures/the cave.rtk")).unwrap();
    start_shell(sandbox, example("parallel").unwrap()).finish().ok();
    assert_eq!(sandbox.files("profiles"), ["the cave@one.rtp", "the cave@two.rtp"]);
}
