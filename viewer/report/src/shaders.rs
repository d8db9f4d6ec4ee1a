//! What `retake shaders` prints: one JSON document, or text.

use crate::terminal::Page;
use retake_analysis::shaders::{ShaderReport, Variant};
use retake_analysis::text::{label, plural, time};
use retake_format::{Api, Driver, Note};
use retake_replay::PictureCheck;
use retake_replay::shaders::Stage;
use serde::Serialize;

/// The statistics that get a column, if the driver has them: registers, occupancy, spills and instructions.
#[rustfmt::skip]
const COLUMNS: &[&str] = &[
    "VGPRs", "VGPRS", "SGPRs", "SGPRS", "Register Count", "Registers used", "Max live registers", "full", "half",
    "Subgroups per SIMD", "Max Waves", "Max Waves Per Core", "waves",
    "Spilled VGPRs", "Spilled SGPRs", "Spill Count", "Fill Count", "Local Memory Size", "spills", "fills",
    "Instructions", "Instruction Count", "inst", "Cycle Count", "cycles", "Code Size", "Binary Size",
];
/// For a driver that has none of those, this many of its first.
const OTHER_COLUMNS: usize = 4;
const LISTED_DRAWS: usize = 12;

/// Scripts read it: fields may be added, but never renamed.
#[derive(Serialize)]
pub struct Document<'a> {
    pub program: &'a str,
    pub api: Api,
    /// The chip that a stand-in compiled for.
    pub target: Option<&'a str>,
    pub compiled_on: &'a Driver,
    pub timed_on: Option<&'a Driver>,
    /// Whether the frame that was timed is the frame that was captured.
    pub picture: Option<&'a PictureCheck>,
    pub shaders: &'a [ShaderReport],
    pub notes: &'a [Note],
}

impl Document<'_> {
    /// A table of at most `rows` shaders; with `details`, then all that is known of each.
    pub fn text(&self, rows: usize, details: bool) -> String {
        let (mut page, shown) = (Page::default(), &self.shaders[..rows.min(self.shaders.len())]);
        let Driver { device, version, .. } = self.compiled_on;
        page.paragraph("", &format!("{}: {} shaders, compiled for {device}, {version}", self.program, self.api));
        if let Some(timed_on) = self.timed_on {
            let elsewhere = self.target.map(|target| format!(", not from {target}")).unwrap_or_default();
            let meaning = "A shader's time is that of the whole draws that use it.";
            page.paragraph("", &format!("Times are from {}{elsewhere}. {meaning}", timed_on.device));
        }
        self.picture.and_then(PictureCheck::warning).inspect(|warning| page.paragraph("", warning));
        page.line("");
        if self.shaders.is_empty() {
            page.line("No draw of this frame uses a shader.");
        } else {
            table(&mut page, shown);
        }
        if self.shaders.len() > rows {
            page.line(format!("        and {} more; --top shows them", self.shaders.len() - rows));
        }
        legend(&mut page, shown);
        for shader in shown.iter().filter(|_| details) {
            page.line("");
            page.line(format!("== {}, {} shader of {}", shader.name, shader.stage.name(), draws(&shader.draws)));
            shader.variants.iter().for_each(|it| variant(&mut page, it));
        }
        if !self.notes.is_empty() {
            page.line("");
            page.notes(self.notes, self.notes.len());
        }
        page.0
    }
}

fn table(page: &mut Page, shaders: &[ShaderReport]) {
    let is_given = |name: &&str| shaders.iter().any(|shader| shader.statistics.get(name).is_some());
    let mut columns: Vec<&str> = COLUMNS.iter().copied().filter(is_given).collect();
    if columns.is_empty() {
        let first = shaders.iter().map(|shader| &shader.statistics.0).find(|statistics| !statistics.is_empty());
        columns.extend(first.into_iter().flatten().map(|(name, _)| name.as_str()).take(OTHER_COLUMNS));
    }
    // A heading takes two lines.
    let headings = ["Shader", "Stage", "Draws", "Time", "Share"].iter().chain(&columns);
    let (above, below): (Vec<_>, Vec<_>) = headings
        .map(|name| name.rsplit_once(' ').unwrap_or(("", name)))
        .map(|(above, below)| (label(above, 24), label(below, 24)))
        .unzip();
    let row = |shader: &ShaderReport| {
        let figures = columns.iter().map(|name| shader.statistics.get(name).map(|figure| figure.to_string()));
        let times = [shader.gpu_ns.map(time), shader.share_percent.map(|share| format!("{share:.1}%"))];
        let stage = format!("{}{}", short(shader.stage), marks(shader));
        let name =
            shader.label.as_ref().map_or(shader.name.clone(), |own| format!("{} {}", shader.name, label(own, 16)));
        let known = [name, stage, shader.draws.len().to_string()];
        known.into_iter().chain(times.into_iter().chain(figures).map(|cell| cell.unwrap_or("-".into()))).collect()
    };
    let mut rows: Vec<Vec<String>> = [above, below].into_iter().chain(shaders.iter().map(row)).collect();
    rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    for row in &rows {
        let cells = row.iter().zip(&widths).enumerate();
        let cells =
            cells.map(|(at, (cell, width))| if at < 2 { format!("{cell:<width$}") } else { format!("{cell:>width$}") });
        page.line(cells.collect::<Vec<_>>().join("  "));
    }
}

fn legend(page: &mut Page, shaders: &[ShaderReport]) {
    let legend = [
        ('+', "+ The driver merged it with another stage, and the statistics are those of both."),
        ('*', "* It was compiled in several ways, and this is the most used. --shader NAME shows them all."),
    ];
    for (_, meaning) in legend.iter().filter(|(mark, _)| shaders.iter().any(|shader| marks(shader).contains(*mark))) {
        page.line(meaning);
    }
}

fn short(stage: Stage) -> &'static str {
    match stage {
        Stage::TessellationControl => "tess ctrl",
        Stage::TessellationEvaluation => "tess eval",
        other => other.name(),
    }
}

fn marks(shader: &ShaderReport) -> String {
    let is_merged = shader.variants.first().is_some_and(|variant| variant.stages.len() > 1);
    [(is_merged, '+'), (shader.variants.len() > 1, '*')].iter().filter(|mark| mark.0).map(|mark| mark.1).collect()
}

/// Such as "2 draws (4, 7)".
fn draws(draws: &[usize]) -> String {
    let more = (draws.len() > LISTED_DRAWS).then(|| "…".to_owned());
    let listed: Vec<String> = draws.iter().take(LISTED_DRAWS).map(usize::to_string).chain(more).collect();
    format!("{} ({})", plural(draws.len() as u64, "draw"), listed.join(", "))
}

fn variant(page: &mut Page, variant: &Variant) {
    let size = variant.subgroup_size.map(|size| format!(", in subgroups of {size}")).unwrap_or_default();
    let ns = variant.gpu_ns.map(|ns| format!(", {}", time(ns))).unwrap_or_default();
    page.line("");
    page.paragraph("", &format!("{}{size}: {}{ns}", variant.name, draws(&variant.draws)));
    variant.statistics.0.iter().for_each(|(name, figure)| page.line(format!("  {name:<32} {figure}")));
    if let Some(disassembly) = &variant.disassembly {
        page.line("");
        page.line(format!("{}:", disassembly.name));
        disassembly.text.lines().for_each(|line| page.line(line.replace('\t', "    ")));
    }
}
