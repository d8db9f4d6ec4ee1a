//! Pauses, memory and times at the sizes of real games.

use super::tools::{Bench, Tool, words};
use super::{judge, judge_beside_peers, median_ns, pause_ms, print_row, seconds};
use crate::planted::Program;
use scene_harness::program;

pub fn pauses(bench: &Bench) -> bool {
    let rows: &[_] = match bench.program {
        Program::Gl => &[
            ("mapped-ring --load 50", 300.0),
            ("mapped-ring --load 500", 2000.0),
            ("many-objects --load 1000", 2000.0),
        ],
        _ => &[("mapped-ring --load 500", 1000.0), ("mapped-ring --load 256 --remap", 1000.0)],
    };
    // apitrace has no trigger.
    let tools = Vec::from_iter([Tool::Retake].iter().chain(&bench.peers).copied().filter(|it| *it != Tool::Apitrace));
    let measure = |&(scene, limit): &(&str, f64)| {
        let [figures] = bench.best(&tools, |tool| [pause_ms(&bench.capture(tool, scene).0)]);
        let title = format!("{:?} {scene}: pause at the trigger, ms", bench.program);
        judge_beside_peers(&title, &figures, 1.0) & judge("Retake's", figures[0].1, limit)
    };
    rows.iter().map(measure).filter(|met| !met).count() == 0
}

/// Frames that make and destroy objects, and calls before the first frame has ended.
pub fn waiting(bench: &Bench) -> bool {
    let storm = if bench.program == Program::Gl { "call-storm" } else { "call-storm --discard" };
    let rows = [("churn --load 1000 --frames 60".to_owned(), 1.2), (format!("{storm} --load 2000 --frames 1"), 1.5)];
    let tools = [&[Tool::Bare, Tool::Retake][..], &bench.peers].concat();
    let measure = |(scene, limit): &(String, f64)| {
        let [figures] = bench.best(&tools, |tool| [median_ns(&bench.armed(tool, scene)) / 1e6]);
        print_row(&format!("{:?} {scene}: armed, ms a frame", bench.program), &figures);
        judge("Retake over bare", figures[1].1 / figures[0].1, *limit)
    };
    rows.iter().map(measure).filter(|met| !met).count() == 0
}

/// The most memory that `retake` or one of its children takes, in MiB.
fn peak_mib(bench: &Bench, arguments: &[String]) -> f64 {
    bench.sandbox.run(&[&words("time -o peak -f %M")[..], &[program("retake")], arguments].concat()).ok();
    std::fs::read_to_string(bench.sandbox.path("peak")).unwrap().trim().parse::<f64>().unwrap() / 1024.0
}

/// A hundred frames of 5,000 draws, so that the game itself stays small.
pub fn replay_memory(bench: &Bench) -> bool {
    let scenes = program(if bench.program == Program::Gl { "gl-scene" } else { "vulkan-scene" });
    let run = words("run --frame 1 --frames 100 --no-trim --overwrite -o large.rtk --");
    let launcher =
        peak_mib(bench, &[run, vec![scenes], words("planted --costs overhead --load 10 --frames 102")].concat());
    println!("{:?} 500,000 draws", bench.program);
    judge("the launcher or the game, MiB", launcher, 200.0)
        & judge("the replay, MiB", peak_mib(bench, &words("replay large.rtk")), 1024.0)
}

pub fn pipelines(bench: &Bench) -> bool {
    if bench.program == Program::Gl {
        return true;
    }
    let file = bench.capture(Tool::Retake, "many-pipelines --load 1667").1;
    std::fs::remove_dir_all(bench.sandbox.path("shaders")).ok();
    let cache = format!("MESA_SHADER_CACHE_DIR={}", bench.sandbox.path("shaders").display());
    let replay = [vec!["env".into(), cache, program("retake")], words(&format!("replay {file}"))].concat();
    let [first, second] = [(); 2].map(|()| seconds(|| drop(bench.sandbox.run(&replay).ok())));
    println!("Vulkan 20,000 pipelines: the first replay takes {first:.2} s, and the second {second:.2} s");
    judge("the second over the first", second / first, 0.2)
}

pub fn answers(bench: &Bench) -> bool {
    let time = |scene: &str, command: &str| {
        let command = command.replace("FILE", &bench.capture(Tool::Retake, scene).1);
        seconds(|| drop(bench.sandbox.retake(&command).ok()))
    };
    println!("{:?}", bench.program);
    judge("a diff of three draws, s", time("planted --costs fragment,vertex,texture", "diff FILE FILE"), 3.0)
        & judge(
            "a profile of 50,000 draws, s",
            time("planted --costs overhead --load 100", "profile FILE --json"),
            15.0,
        )
}
