//! Sums over many events: a frame, a pass, a marker or a shader.

use crate::EventReport;
use crate::sol::{Sol, Unit, top};
use crate::text::percent;
use retake_format::EventKind;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Totals {
    /// The sum of the events, each timed alone.
    pub events_ns: u64,
    pub draws: u64,
    pub vertices: Option<u64>,
    pub primitives: Option<u64>,
    pub fragments: Option<u64>,
    pub bytes: Option<u64>,
    /// How many times over the samples that passed would fill their targets.
    pub overdraw: Option<f64>,
    /// The events' figures, weighted by time.
    pub sol: Sol,
    #[deprecated = "use `time_by_limiter`"]
    pub limited_by: BTreeMap<Unit, f64>,
    #[deprecated = "use `limiting_unit`"]
    pub bottleneck: Option<Unit>,
}

#[expect(deprecated, reason = "the fields keep the names that the JSON reports were released with")]
impl Totals {
    /// Percent of the time that is in events limited by each unit.
    pub fn time_by_limiter(&self) -> &BTreeMap<Unit, f64> {
        &self.limited_by
    }

    /// The same in whole percents that add up to 100, the largest first. `None`, the last, is the time with no limiter.
    pub fn shares_by_limiter(&self) -> Vec<(Option<Unit>, f64)> {
        let mut shares: Vec<_> =
            self.limited_by.iter().map(|(unit, share)| (Some(*unit), share.round())).filter(|it| it.1 > 0.0).collect();
        shares.sort_by(|one, other| other.1.total_cmp(&one.1));
        let (rest, is_all_known) =
            (100.0 - shares.iter().map(|it| it.1).sum::<f64>(), self.limited_by.values().sum::<f64>() > 99.5);
        match shares.first_mut() {
            Some(largest) if is_all_known || rest < 0.0 => largest.1 += rest,
            _ => shares.extend((rest > 0.0).then_some((None, rest))),
        }
        shares
    }

    /// The unit that limits the most time, if at least half of the time has a limiter.
    pub fn limiting_unit(&self) -> Option<Unit> {
        self.bottleneck
    }

    fn with_limiters(self, time_by_limiter: BTreeMap<Unit, f64>) -> Self {
        let is_examined = time_by_limiter.values().sum::<f64>() >= 50.0;
        let limiter = top(&time_by_limiter).filter(|_| is_examined).map(|(unit, _)| unit);
        Self { limited_by: time_by_limiter, bottleneck: limiter, ..self }
    }
}

const UNITS: usize = Unit::ALL.len();
const TIME: usize = 0;
const DRAWS: usize = 1;
const COUNTS: usize = 2;
const SOLS: usize = COUNTS + 5;
const LIMITED: usize = SOLS + UNITS;
const COLUMNS: usize = LIMITED + UNITS;

/// For each figure, its sum and how many events had it, and for each count how many draws lacked it. Running sums of these give any range's in constant time.
#[derive(Clone, Copy)]
pub(crate) struct Sums([f64; COLUMNS], [u32; COLUMNS], [u32; SOLS]);

impl Sums {
    pub const NONE: Self = Self([0.0; COLUMNS], [0; COLUMNS], [0; SOLS]);

    pub fn plus(mut self, event: &EventReport) -> Self {
        let ns = event.gpu_ns.unwrap_or(0) as f64;
        let counts = [event.vertices, event.primitives, event.fragments, event.bytes].map(|n| n.map(|n| n as f64));
        let counts = (COUNTS..).zip(counts.into_iter().chain([event.overdraw]));
        counts.clone().for_each(|(at, n)| self.2[at] += u32::from(n.is_none() && event.kind == EventKind::Draw));
        let counts = counts.filter_map(|(at, n)| Some((at, n?)));
        let sols = event.sol.iter().map(|(unit, sol)| (SOLS + *unit as usize, sol / 100.0 * ns));
        let limited = event.limiting_unit().map(|unit| (LIMITED + unit as usize, ns));
        let basics = [(TIME, ns), (DRAWS, f64::from(event.index.is_some()))];
        for (column, value) in basics.into_iter().chain(counts).chain(sols).chain(limited) {
            self.0[column] += value;
            self.1[column] += 1;
        }
        self
    }

    /// The totals of the events added since `earlier`.
    pub fn since(&self, earlier: &Self) -> Totals {
        // A sum that left out a draw would pass for the whole.
        let sum = |at: usize| {
            (self.1[at] > earlier.1[at] && self.2.get(at) == earlier.2.get(at)).then(|| self.0[at] - earlier.0[at])
        };
        let whole = |at: usize| sum(at).map(|sum| sum.round() as u64);
        let ns = sum(TIME).unwrap_or(0.0);
        let by_unit = |first: usize| -> BTreeMap<Unit, f64> {
            Unit::ALL.into_iter().filter_map(|unit| Some((unit, percent(sum(first + unit as usize)?, ns)))).collect()
        };
        let totals = Totals {
            events_ns: ns.round() as u64,
            draws: whole(DRAWS).unwrap_or(0),
            vertices: whole(COUNTS),
            primitives: whole(COUNTS + 1),
            fragments: whole(COUNTS + 2),
            bytes: whole(COUNTS + 3),
            overdraw: sum(COUNTS + 4).map(|times| (times * 100.0).round() / 100.0),
            sol: by_unit(SOLS),
            ..Totals::default()
        };
        totals.with_limiters(by_unit(LIMITED))
    }
}
