//! Is each draw's reported time what the draw costs alone?

use crate::planted::Planted;

/// Cheap draws stand beside dear ones, so that time charged to a neighbour shows.
const PLAN: &str = "--costs fragment,trivial,vertex,fragment,texture,trivial,raster,compute,blend --scaled 3 --scale 3";
/// Shorter draws are not held to the tolerance, only to staying short.
const SHORT_MS: f64 = 1.0;
const TOLERANCE: f64 = 0.2;

pub fn run(planted: &Planted) -> bool {
    planted.capture(PLAN, "timing.rtk");
    let driver = &planted.sandbox.retake("info timing.rtk --json").json()["driver"];
    let truths = planted.truth(PLAN);
    let profile = planted.profile("timing.rtk --budget 0");
    let draws = profile["draws"].as_array().unwrap();
    assert_eq!(draws.len(), truths.len(), "the number of draws");

    println!("\n{:?} on {}, {}", planted.program, driver["device"], driver["version"]);
    println!("{:<10}{:>10}{:>13}{:>8}", "draw", "alone, ms", "reported, ms", "error");
    let mut judged = Vec::new();
    for (draw, truth) in draws.iter().zip(&truths) {
        let (alone, reported) = (truth.ns as f64 / 1e6, draw["gpu_ns"].as_f64().unwrap_or(f64::NAN) / 1e6);
        let (error, is_long) = (reported / alone - 1.0, alone > SHORT_MS);
        let right = if is_long { error.abs() <= TOLERANCE } else { reported <= SHORT_MS * (1.0 + TOLERANCE) };
        let error = if is_long { format!("{:+.0}%", error * 100.0) } else { String::new() };
        let name = format!("{:?}", truth.cost).to_lowercase();
        println!("{name:<10}{alone:>10.2}{reported:>13.2}{error:>8}{}", if right { "" } else { "  WRONG" });
        judged.push((is_long, right));
    }
    let any_long = judged.iter().any(|(is_long, _)| *is_long);
    if !any_long {
        println!("no draw takes over {SHORT_MS} ms here, so nothing was judged: raise --load");
    }
    any_long && judged.iter().all(|(_, right)| *right)
}
