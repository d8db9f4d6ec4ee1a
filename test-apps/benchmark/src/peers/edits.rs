//! From a pixel to a cheaper shader: how long a history takes, and whether `try` tells the truth.

use super::tools::{Bench, Tool};
use super::{games, judge, seconds};
use retake_replay::inspect::{Canvas, Query};
use retake_replayer::{Machine, Replayer};
use std::ops::ControlFlow;

/// As the viewer asks: of a capture that is loaded already, and both of the screen and of the scene's own target.
pub fn pixel_history(bench: &Bench) -> bool {
    let report = games::capture_kart(bench);
    let (machine, capture) = (Machine::with_program(scene_harness::program("retake")), bench.sandbox.path("kart.rtk"));
    let replayer = Replayer::open(&machine, &capture, None).unwrap();
    let ask = |query: Query| seconds(|| drop(replayer.inspect(query, &mut |_| ControlFlow::Continue(())).unwrap()));
    ask(Query::Usage);
    let largest = report["draws"].as_array().unwrap().iter().max_by_key(|draw| draw["vertices"].as_u64()).unwrap();
    let canvases = [Canvas::Presented, Canvas::Target(largest["index"].as_u64().unwrap() as usize)];
    let pixels = [[320, 300], [100, 400], [320, 200], [500, 50]];
    let queries = pixels.into_iter().flat_map(|at| canvases.map(|canvas| Query::History { canvas, at }));
    let frame = report["frame"]["gpu_ns"].as_f64().unwrap() / 1e9;
    let times: Vec<f64> = queries.map(|query| ask(query) / frame).collect();
    println!("{:?} SuperTuxKart, a pixel's history in frame times: {times:.1?}", bench.program);
    judge("the slowest", times.into_iter().fold(0.0, f64::max), 5.0)
}

pub fn quarter_loop(bench @ Bench { sandbox, program, .. }: &Bench) -> bool {
    let (_, file) = bench.capture(Tool::Retake, "planted --costs trivial,fragment");
    sandbox.retake(&format!("export {file} --draw 1 -o . --only shaders")).ok();
    std::fs::write(
        sandbox.path("quarter.frag"),
        sandbox.text("fragment.frag").replace("constants.x", "constants.x / 4"),
    )
    .unwrap();
    let [same, quarter] = ["fragment", "quarter"]
        .map(|name| sandbox.retake(&format!("try {file} --draw 1 --shader {name}.frag --json")).json());
    let times = |tried: &serde_json::Value| {
        ["before_ns", "after_ns", "noise_ns"].map(|field| tried["draws"][0][field].as_f64().unwrap() / 1e6)
    };
    let ([before, after, noise], [whole, part, _]) = (times(&same), times(&quarter));
    println!(
        "{program:?} try, ms: unchanged {before:.2} to {after:.2} ± {noise:.2}; a quarter of the loop {whole:.2} to {part:.2}"
    );
    judge("unchanged, the difference over the noise", (after - before).abs() / noise, 1.0)
        & judge("unchanged, the changed pixels", same["picture"]["changed_pixels"].as_f64().unwrap(), 0.0)
        & judge("the quarter's share less 25 points", (100.0 * part / whole - 25.0).abs(), 7.0)
}
