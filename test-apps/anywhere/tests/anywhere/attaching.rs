//! Every way of starting a game, and of reaching its API, gives a capture that verifies.

use crate::*;

const STARTERS: &str =
    "execve execv execvp execvpe fexecve execl execlp execle posix_spawn posix_spawnp vfork system popen crowded";

pub fn add(suite: &mut Suite) {
    suite.add("attach-through-every-exec", through_every_exec);
    suite.add("attach-empty-environment", empty_environment);
    suite.add("attach-launcher-exits-first", launcher_exits_first);
    suite.add("attach-several-renderers", several_renderers);
    suite.add("attach-past-a-probe", past_a_probe);
    suite.add("attach-rtld-next", rtld_next);
    suite.add("attach-variable-named-like-a-function", variable_named_like_a_function);
    suite.add("attach-lookup-only", lookup_only);
    suite.add("attach-spaces-and-accents", spaces_and_accents);
    suite.add("attach-program-asks", program_asks);
    for habit in ["fork", "fork-first", "own-handler", "clear-environment", "exit-after"] {
        suite.add(&format!("attach-{habit}"), move |sandbox| linked(sandbox, EGL, &format!("./game {habit}")));
    }
    suite.add("attach-libepoxy", |sandbox| linked(sandbox, "-DUSE_EPOXY -lepoxy", "./game"));
    suite.add("attach-libglx", |sandbox| {
        sandbox.open_display();
        linked(sandbox, "-DUSE_GLX -lGLX -lOpenGL -lX11", "./game");
    });
    for (name, flags) in
        [("egl", EGL), ("early", "-DEARLY -lEGL -lOpenGL"), ("epoxy", "-DUSE_EPOXY -lepoxy -Wl,-z,now")]
    {
        for scope in ["local", "deepbind"] {
            suite.add(&format!("attach-rtld-{scope}-{name}"), move |sandbox| {
                compile(sandbox, "host", "host", "-ldl");
                linked(sandbox, &format!("-shared -fPIC {flags}"), &format!("./host {scope} ./game"));
            });
        }
    }
    suite.add("attach-mangohud-gl", |sandbox| {
        compile(sandbox, "game", "game", "-DUSE_GLX -lGL -lX11");
        with_mangohud(sandbox, "./game endless");
    });
    suite.add("attach-mangohud-vulkan", |sandbox| with_mangohud(sandbox, "vkcube"));
}

fn linked(sandbox: &Sandbox, flags: &str, command: &str) {
    compile(sandbox, "game", "game", flags);
    capture(sandbox, command).ok();
    let info = assert_verifies(sandbox, "frame.rtk", 2);
    assert_eq!((&info["first_frame"], &info["draws"]), (&3.into(), &2.into()));
}

fn through_every_exec(sandbox: &mut Sandbox) {
    build_game(sandbox);
    compile(sandbox, "starter", "starter", "");
    for how in STARTERS.split(' ') {
        let run =
            sandbox.start_retake(&format!("run --frame 3 -o {how}.rtk"), &words(&format!("./starter {how} ./game")));
        run.finish().ok().says("2 draws");
    }
}

fn empty_environment(sandbox: &mut Sandbox) {
    // Only the choice of driver is handed on.
    let script = r#"exec env -i VK_ICD_FILENAMES="$VK_ICD_FILENAMES" LIBGL_ALWAYS_SOFTWARE=1 DISPLAY="$DISPLAY" "$@""#;
    build_game(sandbox);
    sandbox.open_display();
    for (file, game) in [("gl.rtk", words("./game")), ("vulkan.rtk", vulkan_scene(""))] {
        let command = [vec!["sh".into(), "-c".into(), script.into(), "sh".into()], game].concat();
        sandbox.start_retake(&format!("run --frame 3 -o {file}"), &command).finish().ok();
        assert_verifies(sandbox, file, 1);
    }
}

fn launcher_exits_first(sandbox: &mut Sandbox) {
    build_game(sandbox);
    let line = "retake run --frame 3 --exit -o frame.rtk -- sh -c 'setsid sh -c \"sleep 0.5; exec ./game endless\" &'";
    start_shell(sandbox, line).finish().ok();
    assert_verifies(sandbox, "frame.rtk", 2);
}

fn several_renderers(sandbox: &mut Sandbox) {
    build_game(sandbox);
    start_shell(sandbox, "retake run --frame 3 -o out/ -- sh -c './game & ls; ./game; wait'").finish().ok();
    let files = sandbox.files("out");
    assert_eq!(files.len(), 2);
    files.iter().for_each(|file| _ = assert_verifies(sandbox, &format!("out/{file}"), 2));
}

/// A helper that makes a context and never draws must not take the game's capture.
fn past_a_probe(sandbox: &mut Sandbox) {
    build_game(sandbox);
    for (trigger, file) in [("--frame 0", "frame.rtk"), ("--after 0", "after.rtk")] {
        start_shell(sandbox, &format!("retake run {trigger} --exit -o {file} -- sh -c './game probe; ./game endless'"))
            .finish()
            .ok();
        assert_verifies(sandbox, file, 2);
    }
}

fn rtld_next(sandbox: &mut Sandbox) {
    build_game(sandbox);
    compile(sandbox, "overlay", "overlay.so", "-shared -fPIC -ldl");
    let after = "LD_PRELOAD=./overlay.so retake run --frame 3 -o after.rtk -- ./game";
    let before = "retake run --frame 3 -o before.rtk -- sh -c 'LD_PRELOAD=./overlay.so:$LD_PRELOAD ./game'";
    for (line, file) in [(after, "after.rtk"), (before, "before.rtk")] {
        let run = start_shell(sandbox, line).finish().ok();
        assert_eq!(run.stdout.matches("overlay saw a swap").count(), 8, "{line}");
        assert_verifies(sandbox, file, 2);
    }
}

fn with_mangohud(sandbox: &mut Sandbox, game: &str) {
    sandbox.open_display();
    let run = "retake run --frame 20 --exit -o";
    for (line, file) in [
        (format!("{run} in.rtk -- mangohud {game}"), "in.rtk"),
        (format!("mangohud {run} out.rtk -- {game}"), "out.rtk"),
    ] {
        start_shell(sandbox, &line).finish().ok();
        assert_verifies(sandbox, file, 1);
    }
}

fn variable_named_like_a_function(sandbox: &mut Sandbox) {
    compile(sandbox, "loader", "loader.so", "-shared -fPIC -lEGL -Wl,-z,relro,-z,now");
    linked(sandbox, &format!("-DNEIGHBOUR ./loader.so {EGL}"), "./game");
    assert!(sandbox.retake("dump frame.rtk --no-setup").ok().stdout.contains("glBlendColor(red = 0.25"));
}

fn lookup_only(sandbox: &mut Sandbox) {
    compile(sandbox, "game", "game", "-DUSE_EPOXY -lepoxy");
    sandbox.start_retake(&format!("{CAPTURE} --lookup-only"), &words("./game")).finish().ok().says("--lookup-only");
    assert_verifies(sandbox, "frame.rtk", 2);
    let exports = "retake run --lookup-only -- sh -c 'nm -D --extern-only --defined-only \"${LD_PRELOAD#*:}\"'";
    let exports = start_shell(sandbox, exports).finish().ok().stdout;
    assert!(exports.contains(" eglGetProcAddress\n") && !exports.contains(" glClear\n"));
}

fn spaces_and_accents(sandbox: &mut Sandbox) {
    std::fs::create_dir(sandbox.path("Mes jeux: été")).unwrap();
    compile(sandbox, "game", "Mes jeux: été/le jeu à 1€", EGL);
    let line =
        r#"cp "$(command -v retake)" Mes*/ && cd Mes* && HOME="$PWD" ./retake run --frame 3 -o "à moi.rtk" -- ./le*"#;
    start_shell(sandbox, line).finish().ok();
    assert_eq!(assert_verifies(sandbox, "Mes jeux: été/à moi.rtk", 2)["program"], "le jeu à 1€");
}

fn program_asks(sandbox: &mut Sandbox) {
    build_game(sandbox);
    assert!(sandbox.run(&["./game", "ask"]).ok().stdout.contains("asked: 0"));
    assert!(sandbox.start_retake("run -o frame.rtk", &words("./game ask")).finish().ok().stdout.contains("asked: 1"));
    assert_eq!(assert_verifies(sandbox, "frame.rtk", 2)["first_frame"], 3);
}
