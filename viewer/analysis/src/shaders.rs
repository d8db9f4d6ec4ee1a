//! Each shader of a frame, with the time of its draws and what the compiler made of it.

use crate::text::percent;
use retake_format::Outline;
use retake_replay::Measurements;
use retake_replay::shaders::{Compilation, Disassembly, Executable, Figure, Stage};
use serde::{Serialize, Serializer};
use std::cmp::Reverse;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ShaderReport {
    /// One of the names that `profile` joins with `+`.
    pub name: String,
    /// What it is labelled, or calls itself.
    pub label: Option<String>,
    pub stage: Stage,
    /// The numbers of the draws and dispatches that use it.
    pub draws: Vec<usize>,
    /// Of those whole draws, whose other stages share it.
    pub gpu_ns: Option<u64>,
    /// Of the time of all events.
    pub share_percent: Option<f64>,
    /// The first variant's.
    pub statistics: Statistics,
    /// The one with the most time first, or else the one with the most draws.
    pub variants: Vec<Variant>,
}

/// One way in which a shader was compiled. That depends on the state and the stages around it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Variant {
    /// The driver's name for it.
    pub name: String,
    /// Several, where the driver merged them. The statistics are then those of them all.
    pub stages: Vec<Stage>,
    pub subgroup_size: Option<u32>,
    pub draws: Vec<usize>,
    pub gpu_ns: Option<u64>,
    pub statistics: Statistics,
    pub disassembly: Option<Disassembly>,
}

/// Under the driver's names and in its order, which JSON keeps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statistics(pub Vec<(String, Figure)>);

impl Statistics {
    pub fn get(&self, name: &str) -> Option<Figure> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, figure)| *figure)
    }
}

impl Serialize for Statistics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, figure)| (name, figure)))
    }
}

/// What every report calls the shader with this identity.
pub fn name(id: u64) -> String {
    format!("{:06x}", id & 0xff_ffff)
}

/// The events that use a shader, and those of each of its variants.
#[derive(Default)]
struct Uses<'a> {
    events: Vec<usize>,
    variants: Vec<(&'a Executable, Vec<usize>)>,
}

/// The costliest first.
pub fn report(compilation: &Compilation, outline: &Outline, measured: Option<&Measurements>) -> Vec<ShaderReport> {
    let mut shaders: BTreeMap<(Stage, u64), Uses> = BTreeMap::new();
    for program in &compilation.programs {
        for shader in &program.shaders {
            let uses = shaders.entry(*shader).or_default();
            uses.events.extend(&program.events);
            for executable in program.executables.iter().filter(|executable| executable.stages.contains(&shader.0)) {
                match uses.variants.iter_mut().find(|(known, _)| is_same_code(known, executable)) {
                    Some((_, events)) => events.extend(&program.events),
                    None => uses.variants.push((executable, program.events.clone())),
                }
            }
        }
    }

    let mut numbers = 0..;
    let draw_of: Vec<_> = outline.events.iter().map(|event| event.kind.is_draw().then(|| numbers.next())?).collect();
    let time_of = |event: usize| Some(measured?.events.get(event).copied()??.gpu_ns);
    let total_ns: u64 = (0..outline.events.len()).filter_map(time_of).sum();
    let draws_and_time = |mut events: Vec<usize>| {
        events.sort_unstable();
        events.dedup();
        let draws: Vec<usize> = events.iter().filter_map(|event| *draw_of.get(*event)?).collect();
        (draws, events.into_iter().filter_map(time_of).reduce(u64::saturating_add))
    };
    let variant = |(executable, events): (&Executable, _)| {
        let (Executable { name, stages, subgroup_size, statistics, disassembly }, (draws, gpu_ns)) =
            (executable.clone(), draws_and_time(events));
        Variant { name, stages, subgroup_size, draws, gpu_ns, statistics: Statistics(statistics), disassembly }
    };
    let shader = |((stage, id), uses): ((Stage, u64), Uses)| {
        let mut variants: Vec<Variant> = uses.variants.into_iter().map(variant).collect();
        variants.sort_by_key(|variant| Reverse((variant.gpu_ns, variant.draws.len())));
        let (draws, gpu_ns) = draws_and_time(uses.events);
        let share_percent = gpu_ns.map(|ns| percent(ns as f64, total_ns as f64));
        let statistics = variants.first().map(|variant| variant.statistics.clone()).unwrap_or_default();
        let label = measured.and_then(|measured| measured.shader_names.get(&id).cloned());
        ShaderReport { name: name(id), label, stage, draws, gpu_ns, share_percent, statistics, variants }
    };
    let mut reports: Vec<ShaderReport> = shaders.into_iter().map(shader).collect();
    reports.sort_by_key(|shader| Reverse((shader.gpu_ns, shader.draws.len())));
    reports
}

/// Some drivers count a hash of the whole pipeline among the statistics.
fn is_same_code(one: &Executable, other: &Executable) -> bool {
    fn figures(executable: &Executable) -> impl Iterator<Item = &(String, Figure)> {
        executable.statistics.iter().filter(|(name, _)| !name.ends_with("hash"))
    }
    one.name == other.name && figures(one).eq(figures(other)) && one.disassembly == other.disassembly
}

#[cfg(test)]
mod tests {
    use super::*;
    use retake_format::{Event, EventKind};
    use retake_replay::Timing;
    use retake_replay::shaders::Program;

    fn program(event: usize, registers: u64) -> Program {
        let statistics = [("Driver pipeline hash", event as u64), ("VGPRs", registers)];
        let merged = Executable {
            stages: vec![Stage::Vertex, Stage::Geometry],
            statistics: statistics.map(|(name, number)| (name.to_owned(), Figure::Unsigned(number))).into(),
            ..Executable::default()
        };
        Program {
            events: vec![event],
            shaders: vec![(Stage::Vertex, 1), (Stage::Geometry, 2)],
            executables: vec![merged],
        }
    }

    #[test]
    fn merged_stages_share_statistics_and_the_costliest_variant_leads() {
        let kinds = [EventKind::Clear, EventKind::Draw, EventKind::Draw, EventKind::Draw];
        let events = kinds.map(|kind| Event { kind, command: String::new(), call: 0 }).into();
        let outline = Outline { events, ..Outline::default() };
        let programs = vec![program(1, 8), program(2, 64), program(3, 8)];
        let compilation = Compilation { programs, ..Compilation::default() };
        let events = [20, 10, 60, 10].map(|gpu_ns| Some(Timing { gpu_ns, ..Timing::default() })).into();

        let timed = report(&compilation, &outline, Some(&Measurements { events, ..Measurements::default() }));
        assert_eq!(timed.iter().map(|shader| &*shader.name).collect::<Vec<_>>(), ["000001", "000002"]);
        for shader in timed {
            assert_eq!((shader.gpu_ns, shader.share_percent), (Some(80), Some(80.0)));
            assert_eq!(shader.statistics.get("VGPRs"), Some(Figure::Unsigned(64)));
            assert_eq!(shader.variants.iter().map(|it| &it.draws[..]).collect::<Vec<_>>(), [&[1][..], &[0, 2]]);
        }
        let untimed = &report(&compilation, &outline, None)[0];
        assert_eq!((untimed.gpu_ns, untimed.statistics.get("VGPRs")), (None, Some(Figure::Unsigned(8))));
    }
}
