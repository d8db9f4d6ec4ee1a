//! Does `retake diff` keep quiet about a capture against itself, and find one draw that does 30% more work?

use crate::planted::Planted;

const BEFORE: &str = "--costs fragment,vertex,texture,blend";
/// In another order, so that matching by number would fail. The fragment draw goes from 0 to 2.
const AFTER: &str = "--costs vertex,blend,fragment,texture --scaled 2 --scale 1.3";

pub fn run(planted: &Planted, runs: u32) -> bool {
    planted.capture(BEFORE, "before.rtk");
    planted.capture(AFTER, "after.rtk");
    let alarms =
        (0..runs).filter(|_| planted.sandbox.retake("diff before.rtk before.rtk --fail-over 0").status != Some(0));
    let alarms = alarms.count();
    let diff = planted.sandbox.retake("diff before.rtk after.rtk --json").json();
    let regressions = diff["regressions"].as_array().unwrap();
    println!("\n{:?}\nagainst itself: a regression in {alarms} runs of {runs}", planted.program);
    for draw in regressions {
        println!(
            "against the planted: draw {}, now {}, is {}% slower",
            draw["before"], draw["after"], draw["change_percent"]
        );
    }
    let found = matches!(&regressions[..], [only] if only["before"] == 0 && only["after"] == 2);
    if !found {
        println!("WRONG: draw 0, now 2, and no other should be slower");
    }
    alarms == 0 && found
}
