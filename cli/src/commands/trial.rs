//! `retake try`: replays with changes, and compares the times and the picture with the original's.

use super::subject::{self, Subject, draw_in};
use crate::files;
use crate::status::bad_input;
use crate::text::print_report;
use retake_files::shaders::ShaderFile;
use retake_format::Picture;
use retake_host::folder_of;
use retake_replay::edits::{Change, Edit, Message, Refusal, Tried};
use retake_report::tried::Document;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: subject::Arguments,
    /// The draw to change, as `profile` numbers it [default: every draw]
    #[arg(long, value_name = "K")]
    draw: Option<usize>,
    #[command(flatten)]
    changes: Changes,
    /// Save the changed picture, as .png, .jpg, .exr or .ktx2
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
    /// Save a picture that is white where the two differ
    #[arg(long, value_name = "PNG")]
    difference: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// How many of the changed draws to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
}

#[derive(clap::Args)]
#[group(required = true, multiple = true)]
struct Changes {
    /// Replace the stage that the file's extension names, in every draw that shares that shader with draw K
    #[arg(long, value_name = "FILE", requires = "draw")]
    shader: Vec<PathBuf>,
    /// Leave out draw K
    #[arg(long, requires = "draw")]
    skip: bool,
    /// Leave out every draw of draw K's pass
    #[arg(long, requires = "draw")]
    skip_pass: bool,
    /// Switch blending off
    #[arg(long)]
    no_blending: bool,
    /// Start each texture at its first level that is no wider or higher than this
    #[arg(long, value_name = "TEXELS", value_parser = clap::value_parser!(u32).range(1..))]
    texture_size: Option<u32>,
    /// Limit the anisotropy of every sampler; 1 switches it off
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    anisotropy: Option<u32>,
}

pub fn execute(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { subject, draw, changes, screenshot, difference, json, top } = arguments;
    screenshot.iter().chain(&difference).try_for_each(|path| files::check_picture_output(path))?;
    let read =
        |path: &PathBuf| ShaderFile::read(path).map_err(|error| bad_input(format!("{}: {error}", path.display())));
    let shaders = changes.shader.iter().map(read).collect::<anyhow::Result<Vec<_>>>()?;
    let subject = Subject::open(&subject, draw)?;
    let (origins, edits): (Vec<String>, Vec<Edit>) = changes.edits(&subject, draw, &shaders)?.into_iter().unzip();

    let answer = subject.ask(|replayer, watch| replayer.try_edits(edits, watch))?;
    let tried = answer.value.map_err(|Refusal { edit, messages }| refusal(&origins[edit], &messages))?;
    screenshot.map(|path| files::write_picture(&path, &tried.pictures[1])).transpose()?;
    difference.map(|path| files::write_picture(&path, &mask(&tried))).transpose()?;
    let document = Document::new(&tried, &answer.picture);
    print_report(json, &document, |document| document.text(top), (&subject.name, &answer.picture))
}

impl Changes {
    /// Each with the file or the flag that asked for it.
    fn edits(
        &self,
        subject: &Subject,
        draw: Option<usize>,
        shaders: &[ShaderFile],
    ) -> anyhow::Result<Vec<(String, Edit)>> {
        let edit = |change: Change| Edit { draws: Vec::from_iter(draw), change };
        let mut edits = Vec::new();
        for (at, (path, file)) in self.shader.iter().zip(shaders).enumerate() {
            if shaders[..at].iter().any(|earlier| earlier.stage == file.stage) {
                return Err(bad_input(format!("two files are given for the {} stage", file.stage.name())));
            }
            edits.push((path.display().to_string(), edit(compile(subject, draw.unwrap_or(0), path, file)?)));
        }
        let switches = [
            ("--skip", self.skip.then_some(Change::Skip)),
            ("--no-blending", self.no_blending.then_some(Change::NoBlending)),
            ("--texture-size", self.texture_size.map(Change::TextureSize)),
            ("--anisotropy", self.anisotropy.map(Change::Anisotropy)),
        ];
        edits.extend(switches.into_iter().filter_map(|(flag, change)| Some((flag.to_owned(), edit(change?)))));
        if let Some(draw) = draw.filter(|_| self.skip_pass) {
            let (replay, _) = subject.events()?;
            let draws = replay.draws_of_pass(draw_in(&replay, draw)?);
            edits.push(("--skip-pass".into(), Edit { draws, change: Change::Skip }));
        }
        Ok(edits)
    }
}

fn compile(subject: &Subject, draw: usize, path: &Path, file: &ShaderFile) -> anyhow::Result<Change> {
    let (name, stage, details) = (path.display().to_string(), file.stage, subject.details(draw)?);
    let original = details.shaders.iter().find(|shader| shader.kind == Some(stage));
    let original =
        original.ok_or_else(|| bad_input(format!("{name}: draw {draw} has no {} shader to replace", stage.name())))?;
    match file.compile(original, folder_of(path)) {
        Ok(code) => Ok(Change::Shader { stage, code }),
        Err(retake_files::Error::Rejected(messages)) => Err(refusal(&name, &messages)),
        Err(retake_files::Error::Unfit(why)) => Err(bad_input(format!("{name}: {why}"))),
        Err(error) => Err(error.into()),
    }
}

/// A line for each message, in the form that editors follow. The last is the error.
fn refusal(origin: &str, messages: &[Message]) -> anyhow::Error {
    let line = |message: &Message| match message.line {
        Some(line) => format!("{origin}:{line}: {}", message.text),
        None => format!("{origin}: {}", message.text),
    };
    let mut lines: Vec<String> = messages.iter().map(line).collect();
    let last = lines.pop().unwrap_or(format!("{origin}: the driver refuses it, and gives no reason"));
    crate::text::say_lines(&lines);
    bad_input(last)
}

fn mask(tried: &Tried) -> Picture {
    let (changed, _) = tried.changed_pixels();
    let mut rgb = vec![0; tried.pictures[1].rgb.len()];
    changed.runs.iter().for_each(|run| rgb[3 * run.start as usize..3 * run.end as usize].fill(255));
    Picture { width: changed.width, height: changed.height, rgb }
}
