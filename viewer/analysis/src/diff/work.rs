//! The work of two frames, counted with no clock.

use super::pairs::{Pair, Side};
use crate::EventReport;
use crate::text::percent;
use retake_replay::demands::Task;
use serde::Serialize;

/// A change in one draw is listed from this share of the frame's work of that kind.
const LEAST_SHARE: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Amount {
    Draws,
    Vertices,
    Fragments,
    ShaderOperations,
    Bytes,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WorkChange {
    pub kind: Amount,
    /// Its number in B. `None` for the whole frame.
    pub draw: Option<usize>,
    /// `None` where the driver does not count it.
    pub before: Option<u64>,
    pub after: Option<u64>,
    pub change_percent: Option<f64>,
}

impl Amount {
    pub fn name(self) -> &'static str {
        ["draws", "vertices", "fragments", "shader operations", "bytes"][self as usize]
    }

    /// A trace follows loops that the text does not show, but it must be held only against another trace.
    fn of(self, side: &Side, event: &EventReport, is_traced: bool) -> Option<f64> {
        let work = side.measured.work.get(event.event);
        let traced = |wanted: fn(&Task) -> bool| {
            let demands = side.measured.demands.get(&event.event).filter(|_| is_traced)?;
            Some(demands.items.iter().filter(|demand| wanted(&demand.task)).map(|demand| demand.amount).sum())
        };
        let by_text = || {
            let stages = [
                (work?.vertex_shader, event.vertices),
                (work?.fragment_shader, event.fragments),
                (work?.compute_shader, event.invocations),
            ];
            let each = stages.into_iter().filter_map(|(shader, runs)| shader?.cost.zip(runs));
            each.map(|(cost, runs)| (cost.arithmetic + cost.fetches) * runs as f64).reduce(|one, other| one + other)
        };
        match self {
            Self::Draws => Some(event.index.map_or(0.0, |_| 1.0)),
            Self::Vertices => event.vertices.map(|it| it as f64),
            Self::Fragments => event.fragments.map(|it| it as f64),
            Self::ShaderOperations => {
                traced(|task| matches!(task, Task::Operations(_) | Task::Fetches(_))).or_else(by_text)
            }
            Self::Bytes => traced(|task| *task == Task::Bytes).or_else(|| crate::sol::bytes(work?).map(|it| it as f64)),
        }
    }
}

fn change(kind: Amount, draw: Option<usize>, [before, after]: [Option<f64>; 2]) -> WorkChange {
    let change_percent = before.zip(after).map(|(before, after)| percent(after - before, before.max(1.0)));
    WorkChange { kind, draw, before: before.map(|it| it as u64), after: after.map(|it| it as u64), change_percent }
}

pub fn changes(old: &Side, new: &Side, pairs: &[Pair]) -> Vec<WorkChange> {
    let (mut frame, mut draws) = (Vec::new(), Vec::new());
    for kind in [Amount::Draws, Amount::Vertices, Amount::Fragments, Amount::ShaderOperations, Amount::Bytes] {
        let amounts = |&(was, is): &Pair| {
            let is_traced = [(old, was), (new, is)]
                .iter()
                .all(|(side, it)| it.is_none_or(|it| side.measured.demands.contains_key(&it.event)));
            (is.and_then(|it| it.index), [(old, was), (new, is)].map(|(side, it)| kind.of(side, it?, is_traced)))
        };
        let all: Vec<_> = pairs.iter().map(amounts).collect();
        let totals = [(0, old), (1, new)].map(|(at, side)| {
            let others = side
                .replay
                .events
                .iter()
                .filter(|event| event.index.is_none())
                .filter_map(|event| kind.of(side, event, false));
            all.iter().filter_map(|(_, amounts)| amounts[at]).chain(others).reduce(|one, other| one + other)
        });
        let least = LEAST_SHARE * totals[0].unwrap_or(0.0);
        let notable =
            all.into_iter().filter(|(_, [was, is])| was.zip(*is).is_some_and(|(was, is)| (is - was).abs() > least));
        draws.extend(notable.map(|(draw, amounts)| change(kind, draw, amounts)));
        frame.push(change(kind, None, totals));
    }
    draws.sort_by(|one, other| other.change_percent.unwrap_or(0.0).total_cmp(&one.change_percent.unwrap_or(0.0)));
    [frame, draws].concat()
}
