//! Each draw's time in a profile, against its time when the scene draws it alone.

use crate::commands::doctor::Finding;
use retake_analysis::text::{percent, time};
use retake_planted::{Cost, Draw};
use retake_replay::timing::summarise;
use std::time::Duration;

const TOLERANCE_PERCENT: f64 = 20.0;

/// Both sides take turns, and each is judged by the lower quartile of its turns.
pub struct Readings {
    truths: Vec<Vec<Duration>>,
    reports: Vec<Vec<Option<u64>>>,
}

impl Readings {
    pub fn new(truth: Vec<Duration>) -> Self {
        Self { truths: vec![truth], reports: Vec::new() }
    }

    pub fn add(&mut self, report: Vec<Option<u64>>, truth: Vec<Duration>) {
        self.reports.push(report);
        self.truths.push(truth);
    }

    pub fn true_total(&self) -> Duration {
        self.truths[0].iter().sum()
    }

    /// One for each draw that has work to time.
    pub fn findings(&self, draws: &[Draw]) -> impl Iterator<Item = Finding> {
        draws
            .iter()
            .enumerate()
            .filter(|(_, draw)| draw.cost != Cost::Trivial)
            .map(|(at, draw)| self.judge(at, draw.cost))
    }

    fn judge(&self, at: usize, cost: Cost) -> Finding {
        let truths: Vec<u64> = self.truths.iter().map(|truth| truth[at].as_nanos() as u64).collect();
        let reports: Vec<u64> = self.reports.iter().filter_map(|report| report[at]).collect();
        let [true_ns, reported_ns] = [&truths, &reports].map(|side| summarise(side, 0).gpu_ns);
        if reports.is_empty() || true_ns == 0 {
            let side = if reports.is_empty() { "the profile" } else { "the scene" };
            return Finding {
                passed: false,
                detail: format!("{side} has no time for a {cost} draw"),
                error_percent: None,
            };
        }
        let error = percent(reported_ns as f64 - true_ns as f64, true_ns as f64);
        let detail = format!("a {cost} draw of {} reads {}, {error:+.0}%", time(true_ns), time(reported_ns));
        Finding { passed: error.abs() <= TOLERANCE_PERCENT, detail, error_percent: Some(error.abs()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For a draw that truly takes 20 µs.
    fn judged(reports: &[Option<u64>]) -> (bool, Option<f64>) {
        let truth = || vec![Duration::from_micros(20)];
        let mut readings = Readings::new(truth());
        reports.iter().for_each(|report| readings.add(vec![*report], truth()));
        let finding = readings.judge(0, Cost::Vertex);
        (finding.passed, finding.error_percent)
    }

    #[test]
    fn a_disturbed_profile_is_forgiven_but_a_steady_error_is_not() {
        assert_eq!(judged(&[Some(45_000), Some(21_000)]), (true, Some(5.0)));
        assert_eq!(judged(&[Some(25_000); 6]), (false, Some(25.0)));
        assert_eq!(judged(&[Some(15_000); 6]), (false, Some(25.0)));
        assert_eq!(judged(&[None]), (false, None));
    }
}
