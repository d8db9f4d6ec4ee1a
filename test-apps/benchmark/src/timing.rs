//! Is each draw's reported time what the draw costs alone?

use crate::planted::Planted;

/// Cheap draws stand beside dear ones, so that time charged to a neighbour shows.
const PLAN: &str = "--costs fragment,trivial,vertex,fragment,texture,trivial,raster,compute,blend --scaled 3 --scale 3";
/// Shorter draws are not held to the tolerance, only to staying short.
const SHORT_MS: f64 = 1.0;
const TOLERANCE: f64 = 0.2;
/// On a shared host, draws that wait for memory vary by a third from one second to the next, alone or not. So the two
/// sides take turns, and each is judged by its best round.
const ROUNDS: usize = 3;

pub fn run(planted: &Planted) -> bool {
    planted.capture(PLAN, "timing.rtk");
    let driver = &planted.sandbox.retake("info timing.rtk --json").json()["driver"];
    let round =
        |_| (planted.truth(PLAN), planted.profile("timing.rtk --budget 0")["draws"].as_array().unwrap().clone());
    let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
    let (truths, draws) = &rounds[0];
    assert_eq!(draws.len(), truths.len(), "the number of draws");

    println!("\n{:?} on {}, {}", planted.program, driver["device"], driver["version"]);
    println!("{:<10}{:>10}{:>13}{:>8}", "draw", "alone, ms", "reported, ms", "error");
    let mut judged = Vec::new();
    for (index, truth) in truths.iter().enumerate() {
        let alone = rounds.iter().map(|round| round.0[index].ns as f64).fold(f64::NAN, f64::min) / 1e6;
        let reported =
            rounds.iter().filter_map(|round| round.1[index]["gpu_ns"].as_f64()).fold(f64::NAN, f64::min) / 1e6;
        let (error, is_long) = (reported / alone - 1.0, alone > SHORT_MS);
        let right = if is_long { error.abs() <= TOLERANCE } else { reported <= SHORT_MS * (1.0 + TOLERANCE) };
        let error = if is_long { format!("{:+.0}%", error * 100.0) } else { String::new() };
        let name = truth.cost.to_string();
        println!("{name:<10}{alone:>10.2}{reported:>13.2}{error:>8}{}", if right { "" } else { "  WRONG" });
        judged.push((is_long, right));
    }
    let any_long = judged.iter().any(|(is_long, _)| *is_long);
    if !any_long {
        println!("no draw takes over {SHORT_MS} ms here, so nothing was judged: raise --load");
    }
    any_long && judged.iter().all(|(_, right)| *right)
}
