//! Where the CPU's time went: a flame graph as a picture of its own, and as lanes for the page and the viewer.

use crate::lanes::{Bar, Lane};
use crate::palette;
use retake_analysis::functions::Flame;
use std::io::{self, Write};

const MAX_DEPTH: usize = 24;
/// A narrower bar is left out of the lanes, as one part in so many.
const FINEST: u64 = 1000;

pub fn write_svg(flame: &Flame, program: &str, out: impl Write) -> io::Result<()> {
    let mut options = inferno::flamegraph::Options::default();
    options.title = format!("{}: CPU time", retake_analysis::text::label(program, 80));
    (options.count_name, options.hash) = ("µs".into(), true);
    let lines: Vec<String> = flame.0.iter().map(|(stack, ns)| format!("{stack} {}", ns / 1000)).collect();
    inferno::flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), out).map_err(io::Error::other)
}

/// The threads on top, and under each function those that it called. Along them runs CPU time, in no order.
pub fn lanes(flame: &Flame) -> Vec<Lane> {
    let mut stacks: Vec<(Vec<&str>, u64)> =
        flame.0.iter().map(|(stack, ns)| (stack.split(';').collect(), *ns)).collect();
    stacks.sort();
    let mut at_ns = 0_u64;
    let timed = stacks.into_iter().map(|(names, ns)| {
        let start_ns = at_ns;
        at_ns = at_ns.saturating_add(ns);
        (names, start_ns..at_ns)
    });
    let levels = levels(timed, MAX_DEPTH).into_iter().enumerate().map(|(depth, mut bars)| {
        bars.retain(|bar| bar.end_ns - bar.start_ns >= at_ns / FINEST);
        Lane { name: ["Thread", "Functions"].get(depth).map_or(String::new(), |name| (*name).into()), bars }
    });
    levels.filter(|lane| !lane.bars.is_empty()).collect()
}

/// The bars of each depth. Stacks that touch share the bars of the callers that they have in common.
pub(crate) fn levels<S: AsRef<str>>(
    stacks: impl Iterator<Item = (Vec<S>, std::ops::Range<u64>)>,
    most: usize,
) -> Vec<Vec<Bar>> {
    let mut levels: Vec<Vec<Bar>> = Vec::new();
    for (names, time) in stacks {
        let mut continues = true;
        levels.resize_with(levels.len().max(names.len().min(most)), Vec::new);
        for (bars, name) in levels.iter_mut().zip(names.iter().map(AsRef::as_ref)) {
            let same = bars.last_mut().filter(|last| continues && last.end_ns == time.start && last.text == name);
            continues = same.map(|last| last.end_ns = time.end).is_some();
            let colour = if name.ends_with(Flame::DRIVER) { palette::DRIVER } else { palette::OWN_CODE };
            bars.extend((!continues).then(|| Bar {
                start_ns: time.start,
                end_ns: time.end,
                text: name.into(),
                colour,
                event: None,
            }));
        }
    }
    levels
}

#[test]
fn a_caller_is_as_wide_as_all_that_it_calls() {
    let flame =
        Flame([("t;main;a", 3), ("t;main;b", 1), ("t;other;b", 2)].map(|(stack, ns)| (stack.to_owned(), ns)).into());
    let widths = |lane: &Lane| Vec::from_iter(lane.bars.iter().map(|bar| bar.end_ns - bar.start_ns));
    assert_eq!(Vec::from_iter(lanes(&flame).iter().map(widths)), [vec![6], vec![4, 2], vec![3, 1, 2]]);
}
