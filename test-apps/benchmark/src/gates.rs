//! Do `retake diff`'s gates tell an identical build from one with a doubled loop, beside a busy process?

use crate::planted::Planted;

const PLAN: &str = "--costs fragment,trivial,texture";

pub fn run(planted: &Planted, runs: u32) -> bool {
    let mut busy = std::process::Command::new("sh").args(["-c", "while :; do :; done"]).spawn().unwrap();
    for (file, options) in [("old.rtk", ""), ("same.rtk", ""), ("doubled.rtk", "--scaled 0 --scale 2")] {
        planted.capture(&format!("{PLAN} {options}"), file);
    }
    // The loop settles on one colour however long it runs.
    planted.capture("--costs fragment,trivial,blend", "repainted.rtk");
    println!("\n{:?}", planted.program);
    let mut is_right = true;
    for (gate, changed, may_doubt) in [
        ("--fail-on-work 10", "doubled.rtk", false),
        ("--fail-on-picture", "repainted.rtk", false),
        ("--fail-over 10 --budget 3", "doubled.rtk", true),
    ] {
        for (file, status) in [("same.rtk", 0), (changed, 1)] {
            let mut tally = [0; 3];
            for _ in 0..runs {
                let run = planted.sandbox.retake(&format!("diff old.rtk {file} {gate}"));
                let doubts = run.status == Some(1) && run.stderr.contains("cannot tell");
                tally[if doubts { 1 } else { 2 * usize::from(run.status != Some(status)) }] += 1;
            }
            let [right, doubtful, wrong] = tally;
            println!("{gate} against {file}: {right} right, {doubtful} could not tell, {wrong} wrong");
            is_right &= wrong == 0 && (may_doubt || doubtful == 0);
        }
    }
    busy.kill().and_then(|()| busy.wait()).unwrap();
    is_right
}
