//! Reads the lines that Mesa's compilers write for shader-db. They are no stable interface, so a line of any other
//! form is passed over.

use retake_replay::shaders::{Disassembly, Executable, Figure, Stage};

/// What radeonsi, iris, freedreno and Zink call each stage, in lower case.
const STAGE_NAMES: [(Stage, &[&str]); 6] = [
    (Stage::Vertex, &["vs", "vert", "bvert", "vertex"]),
    (Stage::TessellationControl, &["tcs", "control"]),
    (Stage::TessellationEvaluation, &["tes", "evaluation"]),
    (Stage::Geometry, &["gs", "geom", "geometry"]),
    (Stage::Fragment, &["ps", "fs", "frag", "fragment"]),
    (Stage::Compute, &["cs", "cl", "compute"]),
];

/// A disassembly comes one line at a time, just before its statistics.
pub fn parse<'a>(messages: impl Iterator<Item = &'a str>) -> Vec<Executable> {
    let (mut executables, mut listing, mut is_listing) = (Vec::new(), None::<String>, false);
    for message in messages.map(str::trim_end) {
        match message {
            "Shader Disassembly Begin" => (listing, is_listing) = (Some(String::new()), true),
            "Shader Disassembly End" => is_listing = false,
            line if is_listing => listing.get_or_insert_default().extend([line, "\n"]),
            line => executables.extend(names_first(line).or_else(|| numbers_first(line)).map(|executable| {
                let disassembly = listing.take().map(|text| Disassembly { name: "Disassembly".to_owned(), text });
                Executable { disassembly, ..executable }
            })),
        }
    }
    executables
}

/// Such as "Shader Stats: VGPRS: 8 Code Size: 60 (PS, W64)".
fn names_first(line: &str) -> Option<Executable> {
    let (figures, heading) = line.strip_prefix("Shader Stats:")?.rsplit_once('(')?;
    let (mut statistics, mut name) = (Vec::new(), Vec::new());
    for word in figures.split([' ', ',']).filter(|word| !word.is_empty()) {
        match figure(word) {
            Some(figure) => statistics.push((std::mem::take(&mut name).join(" "), figure)),
            None => name.push(word.trim_end_matches(':')),
        }
    }
    executable(heading.trim_end_matches(')'), statistics)
}

/// Such as "FS SIMD16 shader: 12 inst, 0:0 spills:fills".
fn numbers_first(line: &str) -> Option<Executable> {
    let (heading, figures) = line.split_once(" shader: ")?;
    let items = figures.split(',').filter_map(|item| item.trim().split_once(' '));
    let pairs = items.flat_map(|(numbers, names)| names.split(':').zip(numbers.split(':')));
    executable(heading, pairs.filter_map(|(name, number)| Some((name.to_owned(), figure(number)?))).collect())
}

fn executable(heading: &str, statistics: Vec<(String, Figure)>) -> Option<Executable> {
    let words: Vec<String> = heading.split([' ', ',']).map(str::to_lowercase).collect();
    let is_named = |names: &[&str]| words.iter().any(|word| names.contains(&word.as_str()));
    let stages: Vec<Stage> = STAGE_NAMES.iter().filter(|(_, names)| is_named(names)).map(|(stage, _)| *stage).collect();
    let width = |word: &String| word.strip_prefix("simd").or(word.strip_prefix('w'))?.parse().ok();
    (!stages.is_empty() && !statistics.is_empty()).then(|| Executable {
        name: heading.to_owned(),
        stages,
        subgroup_size: words.iter().find_map(width),
        statistics,
        disassembly: None,
    })
}

fn figure(word: &str) -> Option<Figure> {
    let real = || word.parse().ok().filter(|number: &f64| number.is_finite()).map(Figure::Real);
    word.parse().map(Figure::Unsigned).or_else(|_| word.parse().map(Figure::Signed)).ok().or_else(real)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(messages: &[&str]) -> Vec<String> {
        let line = |it: Executable| {
            let figures: Vec<_> = it.statistics.iter().map(|(name, figure)| format!("{name}={figure}")).collect();
            format!(
                "{:?} {:?} {} {:?}",
                it.stages,
                it.subgroup_size,
                figures.join(";"),
                it.disassembly.map(|it| it.text)
            )
        };
        parse(messages.iter().copied()).into_iter().map(line).collect()
    }

    #[test]
    fn a_disassembly_belongs_to_the_statistics_that_follow_it() {
        let messages = [
            "Shader Disassembly Begin",
            "s_endpgm",
            "Shader Disassembly End",
            "Shader Stats: SGPRS: 16 Spilled VGPRs: 2 DivergentLoop: 0, ParamExports: 1, (VS, W32)",
            "Shader Stats: Max Waves: 8 (PS, W64)",
        ];
        let expected = [
            r#"[Vertex] Some(32) SGPRS=16;Spilled VGPRs=2;DivergentLoop=0;ParamExports=1 Some("s_endpgm\n")"#,
            "[Fragment] Some(64) Max Waves=8 None",
        ];
        assert_eq!(summary(&messages), expected);
    }

    #[test]
    fn numbers_may_stand_before_their_names() {
        let messages = [
            "FS SIMD16 shader: 12 inst, 3:4 spills:fills, scheduled with mode top-down, Promoted 0 constants\n",
            "vertex + geometry shader: 24 VGPRs, 1.5 Some ratio",
        ];
        let expected = [
            "[Fragment] Some(16) inst=12;spills=3;fills=4 None",
            "[Vertex, Geometry] None VGPRs=24;Some ratio=1.5 None",
        ];
        assert_eq!(summary(&messages), expected);
    }

    #[test]
    fn a_warning_is_no_statistic() {
        assert!(summary(&["0:3(1): warning: fragment shader: `x' used uninitialized", "Shader Stats: ("]).is_empty());
    }
}
