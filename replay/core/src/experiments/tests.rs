use super::*;
use crate::fake::{Fake, MS};
use crate::measure::measure;
use proptest::prelude::*;
use retake_format::EventKind;

fn examined(fake: &mut Fake, experiment_budget_ms: u64) -> Experiments {
    let request = MeasureRequest { experiment_budget_ms, ..Default::default() };
    measure(fake, &request, &Progress::default()).unwrap().experiments
}

fn events(experiments: &Experiments) -> Vec<usize> {
    experiments.results.keys().copied().collect()
}

#[test]
fn only_costly_draws_are_examined() {
    let mut fake = Fake::of(&[MS / 10, 30 * MS, MS / 5, 70 * MS]);
    let experiments = examined(&mut fake, 60_000);
    assert_eq!((events(&experiments), experiments.cut_short), (vec![1, 3], false));
    let times = [Experiment::Unchanged, Experiment::NoBlending].map(|it| experiments.results[&1][&it].gpu_ns);
    assert_eq!(times, [30 * MS, 15 * MS]);
    assert!(fake.passes.iter().all(|pass| pass.len() == 2), "with time to spare, every pass is shared");
}

#[test]
fn with_time_for_one_draw_the_costliest_gets_all_of_it() {
    let mut fake = Fake::of(&[70 * MS, 60 * MS, 50 * MS]);
    assert_eq!(events(&examined(&mut fake, 900)), [0]);
    assert!(fake.passes[..2 * Experiment::ALL.len()].iter().flatten().all(|trial| trial.event == 0));
}

#[test]
fn a_short_budget_costs_only_the_tail() {
    let mut fake = Fake::of(&[40 * MS, 50 * MS, 30 * MS, 10 * MS, 20 * MS]);
    let experiments = examined(&mut fake, 2_000);
    assert_eq!((events(&experiments), experiments.cut_short), (vec![0, 1, 2], true));
}

#[test]
fn a_budget_too_short_for_any_draw_is_reported_and_none_means_none() {
    let experiments = examined(&mut Fake::of(&[50 * MS]), 1);
    assert!(experiments.cut_short && experiments.results.is_empty());
    let mut fake = Fake::of(&[50 * MS]);
    assert!(!examined(&mut fake, 0).cut_short && fake.passes.is_empty());
}

#[test]
fn a_repeatable_draw_takes_one_pass_and_ends_unchanged() {
    let mut fake = Fake { repeatable: vec![true], rewind_ns: 500 * MS, ..Fake::of(&[MS]) };
    assert_eq!(events(&examined(&mut fake, 400)), [0]);
    assert_eq!((fake.passes.len(), fake.passes[0].last().unwrap().experiment), (1, Experiment::Unchanged));
}

#[test]
fn hundreds_of_draws_share_their_passes() {
    let mut fake = Fake { rewind_ns: 80 * MS, compile_ns: MS, ..Fake::of(&[MS / 100; 10_000]) };
    let experiments = examined(&mut fake, 20_000);
    assert_eq!((experiments.results.len(), experiments.cut_short), (500, false));
    assert!(fake.passes.len() <= 60, "{}", fake.passes.len());
}

#[test]
fn a_failed_experiment_keeps_its_reason_and_costs_no_other() {
    let refused = Trial { event: 0, experiment: Experiment::NoFetches };
    let experiments = examined(&mut Fake { refused: Some(refused), ..Fake::of(&[MS]) }, 60_000);
    assert_eq!(experiments.failures[&0], BTreeMap::from([(Experiment::NoFetches, "refused".to_owned())]));
    assert_eq!(experiments.results[&0].len(), Experiment::ALL.len() - 1);
}

#[test]
fn a_dispatch_that_is_not_repeatable_runs_unchanged_only_once_in_a_pass_and_last() {
    let mut fake = Fake::of(&[MS]);
    fake.outline.events[0].kind = EventKind::Dispatch;
    let experiments = examined(&mut fake, 60_000);
    assert!(experiments.results[&0].keys().eq(&Experiment::OF_DISPATCH));
    let unchanged = |pass: &Vec<Trial>| pass.iter().position(|trial| trial.experiment == Experiment::Unchanged);
    assert!(fake.passes.iter().all(|pass| unchanged(pass) == Some(pass.len() - 1)), "{:?}", fake.passes);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_the_budget_the_examined_draws_are_the_costliest_and_whole(
        draws in proptest::collection::vec((1..60_u64, any::<bool>()), 1..30),
        (rewind_ms, compile_ms, budget_ms) in (0..100_u64, 0..200_u64, 1..30_000_u64),
    ) {
        let (costs_ns, repeatable): (Vec<u64>, _) = draws.into_iter().map(|(ms, repeats)| (ms * MS, repeats)).unzip();
        let mut fake = Fake { repeatable, rewind_ns: rewind_ms * MS, compile_ns: compile_ms * MS, ..Fake::of(&costs_ns) };
        let experiments = examined(&mut fake, budget_ms);
        let cheapest_examined = experiments.results.keys().map(|event| costs_ns[*event]).min().unwrap_or(u64::MAX);
        let is_examined = |event: usize| experiments.results.contains_key(&event);
        prop_assert!((0..costs_ns.len()).all(|event| is_examined(event) || costs_ns[event] <= cheapest_examined));
        prop_assert!(experiments.results.values().all(|results| results.len() == Experiment::ALL.len()));
        let last_pass_ms = rewind_ms + costs_ns.iter().sum::<u64>() / MS + 3 * 5 * compile_ms;
        prop_assert!(experiments.spent_ms <= budget_ms + last_pass_ms);
    }
}
