//! A profile, and the report that follows from it.

use crate::causes;
use crate::demands::{self, DemandReport};
use crate::limiter::{self, Evidence, Limiter, Trial};
use crate::live::{Live, SystemLoad};
use crate::rays::RayReport;
use crate::sol::{self, Sol, Source, Unit};
use crate::totals::{Sums, Totals};
use retake_format::live::Timeline;
use retake_format::{Description, EventKind, Note, RangeKind};
use retake_replay::demands::Task;
use retake_replay::{Measurements, PictureCheck, Work};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;

/// Everything that was measured of one capture. Saved as JSON, so new fields need a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub capture: Description,
    /// How many frames the capture holds.
    pub frames: usize,
    pub timeline: Option<Timeline>,
    pub system: Vec<SystemLoad>,
    pub measurements: Option<Measurements>,
    /// From `monitor`, which makes no capture and so no measurements.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<crate::run::Run>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub live: Option<Live>,
    pub replay: Option<Replay>,
    /// What was not captured, replayed or measured exactly; the gravest first.
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Replay {
    /// The replayed frames, uninstrumented.
    pub gpu_ns: u64,
    pub spread_ns: u64,
    pub totals: Totals,
    /// One for each event of the outline.
    pub events: Vec<EventReport>,
    /// One for each range of the outline.
    pub ranges: Vec<RangeReport>,
    /// Costliest first.
    pub shaders: Vec<ShaderGroup>,
    /// What stands out, in sentences.
    pub findings: Vec<String>,
    /// Whether these are the figures of the frame that was captured.
    pub picture: PictureCheck,
    pub counters: crate::counters::CounterReport,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EventReport {
    /// The number of a draw or dispatch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
    /// Its position among all events.
    pub event: usize,
    pub kind: EventKind,
    pub call: String,
    /// The innermost pass and marker, as positions among the ranges.
    pub pass: Option<usize>,
    pub marker: Option<usize>,
    /// The translator that added it, if it is none of the game's work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub translator: Option<String>,
    /// When it starts, if the events are laid end to end.
    pub start_ns: u64,
    pub gpu_ns: Option<u64>,
    pub spread_ns: Option<u64>,
    pub vertices: Option<u64>,
    pub primitives: Option<u64>,
    pub fragments: Option<u64>,
    pub invocations: Option<u64>,
    pub bytes: Option<u64>,
    pub overdraw: Option<f64>,
    /// A name for its set of shaders, the same in every capture.
    pub shader: Option<String>,
    /// What those shaders are labelled or call themselves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shader_name: Option<String>,
    #[deprecated = "use `limiting_unit`"]
    pub bottleneck: Option<Unit>,
    pub limiter: Option<Limiter>,
    pub sol: Sol,
    pub sol_source: BTreeMap<Unit, Source>,
    pub experiments: Vec<Trial>,
    /// The thing behind the limiter, in sentences: which texture, which loop, how much overdraw.
    pub cause: Option<String>,
    /// If the speed of light and the experiments name different units, which to believe.
    pub doubt: Option<String>,
    /// The work behind `sol`. Only the costliest events have it; the others' speed of light is rough.
    pub demands: Vec<DemandReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ray_tracing: Option<RayReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RangeReport {
    pub kind: RangeKind,
    pub name: String,
    /// How many ranges it lies in.
    pub depth: usize,
    pub events: Range<usize>,
    pub start_ns: u64,
    #[serde(flatten)]
    pub totals: Totals,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ShaderGroup {
    pub shader: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shader_name: Option<String>,
    /// The position of its costliest event.
    pub costliest: usize,
    #[serde(flatten)]
    pub totals: Totals,
}

impl EventReport {
    pub fn limiting_unit(&self) -> Option<Unit> {
        self.limiter.map(|limiter| limiter.unit)
    }

    /// Why its experiments start from another time than its own, if they do.
    pub fn retimed(&self) -> Option<String> {
        let (own_ns, unchanged_ns) = (self.gpu_ns?, self.experiments.first()?.gpu_ns);
        (own_ns.abs_diff(unchanged_ns) > own_ns / 10).then(|| {
            let [own, unchanged] = [own_ns, unchanged_ns].map(crate::text::time);
            format!("The experiments time it afresh, later and in other passes, where it took {unchanged} rather than {own}. Their savings are against that.")
        })
    }

    /// Its shaders' own names, or else their numbers.
    pub fn shader_title(&self) -> Option<&str> {
        self.shader_name.as_deref().or(self.shader.as_deref())
    }

    /// Such as "12 glDrawArrays", or "glClear".
    pub fn title(&self) -> String {
        self.index.map_or(self.call.clone(), |index| format!("{index} {}", self.call))
    }
}

impl Report {
    pub fn of(profile: &Profile) -> Self {
        let live = profile.timeline.as_ref().and_then(Live::of).or_else(|| Some(profile.run.as_ref()?.live.clone()));
        let live = live.map(|live| Live { system: profile.system.clone(), ..live });
        let mut replay = profile.measurements.as_ref().map(Replay::of);
        let mut notes = profile.capture.notes.clone();
        notes.extend(live.iter().flat_map(|live| live.notes.clone()));
        if let Some((replay, measured)) = replay.as_mut().zip(profile.measurements.as_ref()) {
            replay.findings = crate::findings::findings(replay);
            notes.extend(measured.notes.iter().chain(&measured.counters.notes).cloned());
        }
        notes.extend(crate::findings::caveats(profile, live.as_ref(), replay.as_ref()));
        notes.sort();
        notes.dedup();
        Self { live, replay, notes }
    }
}

impl Replay {
    pub fn of(measured: &Measurements) -> Self {
        let (mut events, mut running) = (Vec::new(), vec![Sums::NONE]);
        let (mut draws, mut start_ns) = (0.., 0_u64);
        for (position, event) in measured.outline.events.iter().enumerate() {
            let index = event.kind.is_draw().then(|| draws.next()).flatten();
            let event = EventReport { index, start_ns, ..examine(measured, position) };
            start_ns = start_ns.saturating_add(event.gpu_ns.unwrap_or(0));
            running.push(running[position].plus(&event));
            events.push(event);
        }
        let ranges = measured.outline.ranges.iter().map(|range| {
            let end = range.events.end.min(events.len());
            let start = range.events.start.min(end);
            let start_ns = events.get(start).map_or(start_ns, |event| event.start_ns);
            let totals = running[end].since(&running[start]);
            RangeReport { kind: range.kind, name: range.name.clone(), depth: 0, events: start..end, start_ns, totals }
        });
        let mut ranges: Vec<RangeReport> = ranges.collect();
        nest(&mut events, &mut ranges);
        Self {
            gpu_ns: measured.frame.gpu_ns,
            spread_ns: measured.frame.spread_ns,
            totals: running[events.len()].since(&Sums::NONE),
            shaders: group_by_shader(&events),
            events,
            ranges,
            findings: Vec::new(),
            picture: measured.picture.clone(),
            counters: crate::counters::CounterReport::of(measured),
        }
    }

    /// The game's draws and dispatches, costliest first. A translator's own are left out.
    pub fn costliest_draws(&self) -> Vec<&EventReport> {
        let mut draws: Vec<_> =
            self.events.iter().filter(|event| event.index.is_some() && event.translator.is_none()).collect();
        draws.sort_by_key(|event| std::cmp::Reverse(event.gpu_ns));
        draws
    }

    /// Those that a [`Headline`](crate::headline::Headline) does not repeat.
    pub fn further_findings(&self) -> impl Iterator<Item = &String> {
        self.findings.iter().filter(|finding| !finding.contains(crate::findings::THE_COSTLIEST))
    }

    /// The name of the event's marker, or else of its pass.
    pub fn place(&self, event: &EventReport) -> &str {
        event.marker.or(event.pass).map_or("", |range| &self.ranges[range].name)
    }

    /// The numbers of the draws in the event's pass, or its own if it is in none.
    pub fn draws_of_pass(&self, event: &EventReport) -> Vec<usize> {
        let events = event.pass.map_or(event.event..event.event + 1, |pass| self.ranges[pass].events.clone());
        self.events[events].iter().filter_map(|event| event.index).collect()
    }

    /// Percent of all events' time.
    pub fn share(&self, ns: u64) -> f64 {
        crate::text::percent(ns as f64, self.totals.events_ns as f64)
    }
}

fn examine(measured: &Measurements, position: usize) -> EventReport {
    let (event, unknown) = (&measured.outline.events[position], Work::default());
    let work = measured.work.get(position).unwrap_or(&unknown);
    let timing = measured.events.get(position).copied().flatten();
    let (gpu_ns, floor_ns) = (timing.map_or(0, |timing| timing.gpu_ns), measured.method.floor_ns);
    let experiments = measured.experiments.results.get(&position).map(limiter::trials).unwrap_or_default();
    // The floor's own noise would swamp a shorter time, and a rate taken from it.
    let mut sol = sol::estimate(work, &measured.peaks, if gpu_ns > floor_ns / 2 { gpu_ns } else { 0 });
    let demands = measured.demands.get(&position).filter(|_| gpu_ns > 0);
    if let Some(demands) = demands {
        sol.values_mut().for_each(|rough| *rough = 0.0);
        sol.extend(demands::sol(demands, gpu_ns));
    }
    let evidence = Evidence {
        kind: event.kind,
        gpu_ns,
        floor_ns,
        work,
        trials: &experiments,
        estimates: &sol,
        has_failures: measured.experiments.failures.contains_key(&position),
        is_counted: demands.is_some(),
    };
    let shares = evidence.shares();
    let limiter = timing.filter(|_| !work.is_trace()).and_then(|_| evidence.limiter(&shares));
    let limiter = limiter.and_then(|limiter| crate::rays::with_queries(limiter, work));
    // Both of these go by the counted work, which leaves out the traversal of ray queries.
    let explained = limiter.filter(|_| work.rays.is_none());
    let cause = explained.zip(demands).and_then(|(limiter, demands)| causes::cause(&evidence, limiter, demands));
    let doubt = explained.and_then(|limiter| causes::doubt(&evidence, limiter, &shares));
    let counted_bytes = demands.and_then(|demands| demands.items.iter().find(|demand| demand.task == Task::Bytes));
    let shaders = [work.vertex_shader, work.fragment_shader, work.compute_shader];
    let generators = work.rays.iter().flat_map(|rays| rays.generators.iter().copied());
    let ids: Vec<u64> = shaders.iter().flatten().map(|shader| shader.id).chain(generators).collect();
    let names: Vec<String> = ids.iter().copied().map(crate::shaders::name).collect();
    let mut labels: Vec<&str> = ids.iter().filter_map(|id| measured.shader_names.get(id)).map(|it| &**it).collect();
    labels.dedup();
    let samples = work.samples_passed.filter(|_| work.target_pixels > 0);
    EventReport {
        index: None,
        event: position,
        kind: event.kind,
        call: event.command.clone(),
        pass: None,
        marker: None,
        translator: measured.outline.translator_of(position).map(str::to_owned),
        start_ns: 0,
        gpu_ns: timing.map(|timing| timing.gpu_ns),
        spread_ns: timing.map(|timing| timing.spread_ns),
        vertices: work.vertices,
        primitives: work.primitives,
        fragments: work.fragments.or(work.samples_passed),
        invocations: work.invocations,
        bytes: sol::bytes(work).max(counted_bytes.map(|demand| demand.amount as u64)),
        overdraw: samples.map(|samples| samples as f64 / work.target_pixels as f64),
        shader: (!names.is_empty()).then(|| names.join("+")),
        shader_name: (!labels.is_empty()).then(|| labels.join(" + ")),
        #[expect(deprecated, reason = "the JSON reports were released with this name")]
        bottleneck: limiter.map(|limiter| limiter.unit),
        limiter,
        sol_source: sol.keys().map(|unit| (*unit, Source::Estimate)).collect(),
        sol,
        cause,
        doubt,
        demands: demands.map(|demands| demands::reports(demands, gpu_ns)).unwrap_or_default(),
        experiments,
        ray_tracing: work.rays.as_ref().map(RayReport::of),
    }
}

/// Gives each range its depth, and each event its pass and marker. Passes and markers need not nest in one another.
fn nest(events: &mut [EventReport], ranges: &mut [RangeReport]) {
    let (mut passes, mut markers, mut next) = (Vec::<usize>::new(), Vec::new(), 0);
    for (position, event) in events.iter_mut().enumerate() {
        loop {
            for open in [&mut passes, &mut markers] {
                while open.pop_if(|range| ranges[*range].events.end <= position).is_some() {}
            }
            let Some(range) = ranges.get_mut(next).filter(|range| range.events.start <= position) else { break };
            range.depth = passes.len() + markers.len();
            if range.kind == RangeKind::Pass { &mut passes } else { &mut markers }.push(next);
            next += 1;
        }
        (event.pass, event.marker) = (passes.last().copied(), markers.last().copied());
    }
}

fn group_by_shader(events: &[EventReport]) -> Vec<ShaderGroup> {
    let mut groups: BTreeMap<&str, (Sums, &EventReport)> = BTreeMap::new();
    for (shader, event) in events.iter().filter_map(|event| Some((event.shader.as_deref()?, event))) {
        let (sums, costliest) = groups.entry(shader).or_insert((Sums::NONE, event));
        *sums = sums.plus(event);
        *costliest = if event.gpu_ns > costliest.gpu_ns { event } else { costliest };
    }
    let group = |(shader, (sums, costliest)): (&str, (Sums, &EventReport))| ShaderGroup {
        shader: shader.to_owned(),
        shader_name: costliest.shader_name.clone(),
        costliest: costliest.event,
        totals: sums.since(&Sums::NONE),
    };
    let mut groups: Vec<ShaderGroup> = groups.into_iter().map(group).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.totals.events_ns));
    groups
}
