//! Prints the three costliest draws of the capture that it is given.

use retake_analysis::Replay;
use retake_replayer::{Machine, MeasureOptions, Replayer, unwatched};
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The driver runs in a confined copy of this program.
    retake_replayer::serve_if_asked();

    let capture = PathBuf::from(std::env::args_os().nth(1).ok_or("name a capture")?);
    let replayer = Replayer::open(&Machine::local(), &capture, None)?;
    let measured = replayer.measure(&MeasureOptions::default(), &mut unwatched)?;
    if let Some(warning) = measured.picture.warning() {
        eprintln!("{warning}");
    }
    for draw in Replay::of(&measured).costliest_draws().iter().take(3) {
        let time = draw.gpu_ns.map_or("not timed".into(), retake_analysis::text::time);
        let limiter = draw.limiting_unit().map_or("unknown", |unit| unit.name());
        println!("{}: {time}, limiter {limiter}", draw.title());
    }
    Ok(())
}
