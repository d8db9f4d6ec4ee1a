//! The terminal's table of traces, and of what builds and copies acceleration structures.

use crate::terminal::Page;
use retake_analysis::Replay;
use retake_analysis::text::{label, time};
use retake_replay::RayTask;

/// The costliest `rows` of them.
pub fn write(page: &mut Page, replay: &Replay, rows: usize) {
    let all = replay.events.iter().filter_map(|event| Some((event, event.ray_tracing.as_ref()?)));
    let mut all = Vec::from_iter(all.filter(|(_, rays)| rays.task != RayTask::Queries));
    if all.is_empty() {
        return;
    }
    all.sort_by_key(|(event, _)| std::cmp::Reverse(event.gpu_ns));
    page.line("");
    page.line(format!("{:>5} {:<49} {:<18} {:>8} {:>6}", "Draw", "Ray tracing", "In", "Time", "Share"));
    for (event, rays) in all.iter().take(rows) {
        let (index, ns) =
            (event.index.map_or("-".to_owned(), |it| it.to_string()), event.gpu_ns.map_or("-".to_owned(), time));
        let (text, place) = (label(&rays.text, 49), label(replay.place(event), 18));
        page.line(format!(
            "{index:>5} {text:<49} {place:<18} {ns:>8} {:>5.1}%",
            replay.share(event.gpu_ns.unwrap_or(0))
        ));
    }
    if all.len() > rows {
        page.line(format!("      and {} more; --top shows them", all.len() - rows));
    }
}
