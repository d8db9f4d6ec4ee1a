//! A costly function is named as far as the program's files allow, and a system that forbids sampling is told the cure.

use crate::*;
use serde_json::Value;

pub fn add(suite: &mut Suite) {
    suite.add("sampling-by-debug-file-symbols-and-offset", names);
    suite.add("sampling-forbidden", forbidden);
}

fn build(sandbox: &Sandbox) {
    compile(sandbox, "costly", "costly.o", "-c -g -O2 -fomit-frame-pointer");
    compile(sandbox, "game", "game", &format!("costly.o -O2 -fomit-frame-pointer -Wl,--wrap=glClear {EGL}"));
}

fn names(sandbox: &mut Sandbox) {
    build(sandbox);
    let costliest = |preparation: &str| -> Value {
        let line = format!("{preparation} && retake monitor --json -- ./game");
        let function = start_shell(sandbox, &line).finish().json()["live"]["functions"][0].take();
        assert_eq!(function["module"], "game", "{function}");
        function
    };
    let split =
        "cp game whole && objcopy --only-keep-debug game game.debug && objcopy -S --add-gnu-debuglink=game.debug game";
    let found = costliest(split);
    assert!(found["name"] == "step_world" && found["line"] == 5, "{found}");
    assert!(found["file"].as_str().unwrap().ends_with("costly.c"), "{found}");
    let stripped = costliest("rm game.debug");
    assert!(stripped["name"].as_str().unwrap().starts_with("game+0x"), "{stripped}");
    assert_eq!(costliest("objcopy --strip-debug whole game")["name"], "__wrap_glClear");
}

fn forbidden(sandbox: &mut Sandbox) {
    const CURE: &str = "sysctl kernel.perf_event_paranoid=2";
    build(sandbox);
    compile(sandbox, "forbidding", "forbidding", "");
    let live = &start_shell(sandbox, "./forbidding retake monitor --json -- ./game").finish().json()["live"];
    assert!(live["idle_causes"][0]["cause"] == "own-code" && live["functions"][0].is_null(), "{live}");
    assert!(live["notes"].to_string().contains(CURE), "{live}");
    let doctor = start_shell(sandbox, "./forbidding retake doctor --api gl --json").finish();
    assert!(doctor.stdout.contains(CURE), "{doctor}");
}
