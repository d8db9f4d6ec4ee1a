//! The replayer as a library: one process for many questions, which outlives cancellations and comes back from crashes.

use crate::*;
use retake_replay::inspect::Query;
use retake_replay::picture::Check;
use retake_replay::{Activity, Inspection};
use retake_replayer::{Error, Machine, MeasureOptions, ReplayOptions, Replayer, unwatched};
use std::ops::ControlFlow;

pub fn add(suite: &mut Suite) {
    suite.add("replayer-opengl-answers-from-one-process", |sandbox| one_process(sandbox, "gl-scene"));
    suite.add("replayer-vulkan-answers-from-one-process", |sandbox| one_process(sandbox, "vulkan-scene"));
    suite.add("replayer-looks-at-huge-sparse-resources", sparse_resources);
    suite.add("replayer-restarts-after-a-crash", restarts);
    suite.add("replayer-keeps-the-times-if-an-experiment-crashes", experiment_crashes);
    suite.add("replayer-gives-up-a-cancelled-hang", cancelled_hang);
    suite.add("replayer-holds-one-capture-at-a-time", one_capture_at_a_time);
    suite.add("replayer-example-in-the-docs", example);
    suite.add("replayer-log", log);
}

/// Its processes have the sandbox's drivers. Each adds its id to `starts`, and then runs `prelude`.
pub fn machine(sandbox: &Sandbox, prelude: &str) -> Machine {
    let (here, retake) = (sandbox.path("").display().to_string(), program("retake"));
    let start = format!("{}\ncd '{here}'\necho $$ >>starts\n{prelude}\nexec '{retake}' \"$@\"", exports(sandbox));
    script(sandbox, "replaying", &start);
    Machine::with_program(sandbox.path("replaying"))
}

fn starts(sandbox: &Sandbox) -> Vec<String> {
    words(&std::fs::read_to_string(sandbox.path("starts")).unwrap())
}

fn is_running(process: &str) -> bool {
    std::path::Path::new("/proc").join(process).exists()
}

/// Three draws, of which the last samples a texture and covers the others.
pub fn capture_planted(sandbox: &mut Sandbox, scene: &str) {
    sandbox.open_display();
    let planted =
        [vec![program(scene)], words("planted --costs fragment,trivial,texture --load 0.1 --frames 5")].concat();
    sandbox.start_retake(CAPTURE, &planted).finish().ok();
}

fn sparse_resources(sandbox: &mut Sandbox) {
    scene_harness::drivers::use_newer_lavapipe(sandbox);
    let open = |scene: &str| {
        let game = [vec![program("vulkan-scene")], words(&format!("{scene} --never-present --mark-frames"))].concat();
        sandbox.start_retake(&format!("run --frame 2 -o {scene}.rtk"), &game).finish().ok();
        Replayer::open(&machine(sandbox, ""), &sandbox.path(format!("{scene}.rtk")), None).unwrap()
    };
    let look = open("sparse-buffers").look(2, &mut unwatched).unwrap().value;
    assert_eq!(look.details.unwrap().buffers[0].head[..32], scene_harness::noise(32, 1));

    let replayer = open("sparse-images");
    let images = replayer.look(1, &mut unwatched).unwrap().value.details.unwrap().images;
    let id = images.iter().find(|image| image.width == 16384).unwrap().id;
    let refusal = replayer.inspect(Query::Image { draw: 1, id, level: 0, layer: 0 }, &mut unwatched).unwrap_err();
    assert!(refusal.to_string().contains("sparse image is too large to show"), "{refusal}");
    assert_eq!(replayer.replay(&ReplayOptions::default(), &mut unwatched).unwrap().picture.check, Check::Exact);
}

fn one_process(sandbox: &mut Sandbox, scene: &str) {
    capture_planted(sandbox, scene);
    let replayer = Replayer::open(&machine(sandbox, ""), &sandbox.path("frame.rtk"), None).unwrap();
    let looks = [2, 0, 1].map(|draw| replayer.look(draw, &mut unwatched).unwrap());
    for (look, draw) in looks.iter().zip([2, 0, 1]) {
        let (target, alone) = (
            look.value.target.as_ref().unwrap(),
            sandbox.replay(&format!("frame.rtk --until-draw {draw}"), "alone.png"),
        );
        assert!(look.picture.check == Check::Exact && target.rgb == alone.rgb, "draw {draw}");
        let covered = replayer.inspect(Query::Coverage(vec![draw]), &mut unwatched).unwrap().value;
        assert_eq!(covered, Inspection::Coverage(vec![look.value.coverage.clone()]));
        assert!(look.value.coverage.as_ref().unwrap().pixels() > 0);
    }
    assert!(looks[0].value.details.as_ref().unwrap().images.iter().any(|image| image.width == 2048));

    let cancel_when = |name: &'static str| {
        move |activity: &Activity| {
            if activity.name == name { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }
    };
    let endless = ReplayOptions { passes: u64::MAX, until_draw: None };
    assert_eq!(replayer.replay(&endless, &mut cancel_when("replaying")), Err(Error::Cancelled));
    assert!(replayer.look(3, &mut unwatched).unwrap_err().is_bad_input());
    let no_image = Query::Image { draw: 0, id: 99, level: 0, layer: 0 };
    assert!(replayer.inspect(no_image, &mut unwatched).unwrap_err().is_bad_input());
    let measured = replayer.measure(&MeasureOptions::default(), &mut unwatched).unwrap();
    assert!(!measured.experiments.results.is_empty() && measured.experiments.failures.is_empty());
    // Neither the passes that were cut short nor the experiments have left anything behind.
    assert_eq!(replayer.replay(&ReplayOptions::default(), &mut unwatched).unwrap().picture.check, Check::Exact);

    let [process] = &starts(sandbox)[..] else { panic!("{:?}", starts(sandbox)) };
    sandbox.run(&["sh", "-c", &format!("kill -STOP {process}")]).ok();
    assert_eq!(replayer.look(0, &mut |_| panic!("a kept answer needs no replay")).unwrap(), looks[1]);
    drop(replayer);
    assert!(!is_running(process));
}

/// Whose driver does `misdeed` in the first process alone.
fn on_bad_driver(sandbox: &Sandbox, misdeed: &str) -> Replayer {
    build_game(sandbox);
    capture(sandbox, "./game").ok();
    let driver = build_bad_driver(sandbox);
    let prelude = format!("[ $(wc -l <starts) = 1 ] && export LD_PRELOAD='{driver}' MISDEED={misdeed}");
    Replayer::open(&machine(sandbox, &prelude), &sandbox.path("frame.rtk"), None).unwrap()
}

fn restarts(sandbox: &mut Sandbox) {
    let replayer = on_bad_driver(sandbox, "crash");
    let Err(Error::Crashed { place, end }) = replayer.look(0, &mut unwatched) else { panic!("it did not crash") };
    assert_eq!((place.call.unwrap().1.as_str(), end.as_str()), ("glBegin (draw 0)", "was ended by SIGSEGV"));
    // The replayer holds the file, whatever becomes of its name.
    std::fs::remove_file(sandbox.path("frame.rtk")).unwrap();
    assert_eq!(replayer.look(0, &mut unwatched).unwrap().picture.check, Check::Exact);

    let idle = &starts(sandbox)[1];
    sandbox.run(&["sh", "-c", &format!("kill -KILL {idle}")]).ok();
    let status = || std::fs::read_to_string(format!("/proc/{idle}/status")).unwrap();
    let is_dead = || ["(zombie)", "Threads:\t1\n"].iter().all(|line| status().contains(line));
    scene_harness::wait_until("the idle process has died", is_dead);
    assert_eq!(replayer.look(1, &mut unwatched).unwrap().picture.check, Check::Exact);
}

fn experiment_crashes(sandbox: &mut Sandbox) {
    let measured =
        on_bad_driver(sandbox, "crash-if-scissored").measure(&MeasureOptions::default(), &mut unwatched).unwrap();
    let note = measured.notes.iter().find(|note| note.subject == "experiments").unwrap();
    assert!(note.detail.contains("crashed") && note.detail.contains("glBegin"), "{note:?}");
    assert!(measured.events.iter().all(Option::is_some) && measured.experiments.results.is_empty());
}

fn cancelled_hang(sandbox: &mut Sandbox) {
    let replayer = on_bad_driver(sandbox, "hang");
    let status = || std::fs::read_to_string(format!("/proc/{}/status", starts(sandbox)[0])).unwrap();
    let mut until_it_hangs = |activity: &Activity| match !activity.name.is_empty() && status().contains("hanging") {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    assert_eq!(replayer.look(0, &mut until_it_hangs), Err(Error::Cancelled));
    scene_harness::wait_until("it ends unasked", || status().contains("(zombie)"));
    assert_eq!(replayer.look(0, &mut unwatched).unwrap().picture.check, Check::Exact);
}

fn one_capture_at_a_time(sandbox: &mut Sandbox) {
    let machine = machine(sandbox, "");
    let open = |name: &str| Replayer::open(&machine, repository(&format!("{GOLDEN}/{name}")).as_ref(), None).unwrap();
    let (first, second) = (open("v1-opengl.rtk"), open("v1-vulkan.rtk"));
    for replayer in [&first, &second, &first] {
        replayer.replay(&ReplayOptions::default(), &mut unwatched).unwrap();
    }
    assert_eq!(starts(sandbox).iter().map(|process| is_running(process)).collect::<Vec<_>>(), [false, false, true]);
}

fn example(sandbox: &mut Sandbox) {
    let [page, source] =
        ["docs/scripting.md", "cli/examples/profile.rs"].map(|path| std::fs::read_to_string(repository(path)).unwrap());
    assert!(page.contains(&format!("```rust\n{source}```")), "the page does not show the example as it is");
    capture_planted(sandbox, "gl-scene");
    let printed = sandbox.run(&[&program("examples/profile"), "frame.rtk"]).ok();
    let mut draws: Vec<_> = printed.stdout.lines().map(|line| line.split_once(':').unwrap().0).collect();
    draws.sort_unstable();
    assert_eq!(draws, ["0 glDrawArrays", "1 glDrawArrays", "2 glDrawArrays"], "{printed}");
}

fn log(sandbox: &mut Sandbox) {
    build_game(sandbox);
    sandbox.start_retake(&format!("-v {CAPTURE}"), &words("./game")).finish().ok().says("retake_launcher");
    assert_eq!(sandbox.retake("profile frame.rtk --budget 0").ok().stderr, "");
    let logged = sandbox.retake("profile frame.rtk --budget 0 --json -v").says("chose a timer").says("llvmpipe");
    assert!(logged.json()["draws"].is_array());
    sandbox.set("RETAKE_LOG", "retake_replay::self_test=debug");
    let logged = sandbox.retake("profile frame.rtk --budget 0").ok().says("self-test");
    assert!(!logged.stderr.contains("chose a timer"), "{logged}");
    sandbox.set("RETAKE_LOG", "loud");
    sandbox.retake("info frame.rtk").exits(2).says("RETAKE_LOG is \"loud\"");
}
