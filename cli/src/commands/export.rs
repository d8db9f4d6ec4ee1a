//! `retake export`: a draw's shaders, images, buffers and mesh, as files.

use super::profile::warn_if_wrong;
use super::subject::{self, OTHER_ANSWER, Subject, draw_in};
use crate::files;
use crate::status::{bad_input, describe};
use crate::text::printable;
use anyhow::{Context, anyhow, bail};
use retake_files::images::{self, Format};
use retake_files::shaders::{self, Form};
use retake_files::{file_name, meshes};
use retake_format::EventKind;
use retake_replay::Inspection;
use retake_replay::inspect::{Buffer, Image, Query, ShaderText};
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

/// A game may bind one buffer of gigabytes for everything.
const MAX_BUFFER_BYTES: u64 = 256 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: subject::Arguments,
    /// The draw, as `profile` numbers it
    #[arg(long, value_name = "K")]
    draw: usize,
    /// The folder for the files, which is made if it is not there
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// Write only these
    #[arg(long, value_name = "PARTS", value_delimiter = ',', ignore_case = true)]
    only: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Shaders,
    Images,
    Buffers,
    Mesh,
}

pub fn execute(Arguments { subject, draw, output, only }: Arguments) -> anyhow::Result<ExitCode> {
    let subject = Subject::open(&subject, [draw])?;
    std::fs::create_dir_all(&output)
        .map_err(|error| bad_input(format!("cannot make the folder {}: {error}", output.display())))?;
    let (details, (replay, _)) = (subject.details(draw)?, subject.events()?);
    warn_if_wrong(&subject.name, &replay.picture);
    let mut export = Export { subject: &subject, draw, folder: output, stems: HashSet::new() };
    let wants = |part: Part| only.is_empty() || only.contains(&part);
    details.shaders.iter().filter(|_| wants(Part::Shaders)).try_for_each(|it| export.shader(it))?;
    details.images.iter().filter(|_| wants(Part::Images)).try_for_each(|it| export.image(it))?;
    details.buffers.iter().enumerate().filter(|_| wants(Part::Buffers)).try_for_each(|it| export.buffer(it))?;
    if wants(Part::Mesh) && draw_in(&replay, draw)?.kind == EventKind::Draw {
        export.mesh()?;
    }
    Ok(ExitCode::SUCCESS)
}

struct Export<'a> {
    subject: &'a Subject,
    draw: usize,
    folder: PathBuf,
    stems: HashSet<String>,
}

impl Export<'_> {
    /// A part that cannot be made is named, and the rest go on. A file that cannot be written ends it all.
    fn write(&self, name: &str, made: Result<Vec<u8>, impl Into<anyhow::Error>>) -> anyhow::Result<()> {
        let path = self.folder.join(name);
        match made {
            Ok(bytes) => {
                files::check_output(&path)?;
                files::write(&path, &bytes)?;
                writeln!(io::stdout(), "{}", printable(&path.display().to_string())).ok();
            }
            Err(error) => say!("left out: {name}: {}", describe(&error.into())),
        }
        Ok(())
    }

    /// With a number, if another part has that name.
    fn stem(&mut self, words: &str) -> String {
        let (stem, mut number) = (file_name(words), 1);
        let mut free = stem.clone();
        while !self.stems.insert(free.to_lowercase()) {
            number += 1;
            free = format!("{stem}-{number}");
        }
        free
    }

    /// What the replayer refuses is a gap; a replay that breaks is an error.
    fn ask(&self, name: &str, query: Query) -> anyhow::Result<Option<Inspection>> {
        match self.subject.inspect(query) {
            Err(error) if crate::status::is_bad_input(&error) => self.write(name, Err(error)).map(|()| None),
            answer => answer.map(Some),
        }
    }

    fn shader(&mut self, shader: &ShaderText) -> anyhow::Result<()> {
        let extension = shader.kind.map_or("txt", shaders::extension);
        // A name that says only the stage is the same for every draw, which suits scripts.
        let name = format!("{}.{extension}", self.stem(&shader.stage));
        let text = |form: Form| form.text(shader).map(String::into_bytes);
        match Form::all_of(shader) {
            [Form::Source] => self.write(&name, text(Form::Source)),
            forms => {
                self.write(&name, text(forms[0]))?;
                self.write(&format!("{name}.spv"), anyhow::Ok(shader.spirv.clone()))?;
                self.write(&format!("{name}.spvasm"), text(Form::Assembly))
            }
        }
    }

    fn image(&mut self, image: &Image) -> anyhow::Result<()> {
        let stem = self.stem(&format!("{} {}", image.binding, image.variable.as_deref().unwrap_or("")));
        let Some(answer) = self.ask(&stem, Query::Levels { draw: self.draw, id: image.id })? else { return Ok(()) };
        let Inspection::Levels(levels) = answer else { bail!(OTHER_ANSWER) };
        let first = levels.first().and_then(|layers| layers.first()).context("an image has no levels")?;
        let png = if image.holds_integers() { images::png_of_integers(first) } else { Format::Png.texels(first) };
        self.write(&format!("{stem}.png"), png)?;
        self.write(&format!("{stem}.exr"), Format::Exr.texels(first))?;
        self.write(&format!("{stem}.ktx2"), images::ktx2(&levels, image.format.contains("SRGB")))
    }

    fn buffer(&mut self, (position, buffer): (usize, &Buffer)) -> anyhow::Result<()> {
        let name = format!("{}.bin", self.stem(&buffer.binding));
        let range = buffer.offset..buffer.offset.saturating_add(buffer.bytes.min(MAX_BUFFER_BYTES));
        let Some(answer) = self.ask(&name, Query::Bytes { draw: self.draw, buffer: position, range })? else {
            return Ok(());
        };
        let Inspection::Bytes(bytes) = answer else { bail!(OTHER_ANSWER) };
        if bytes.len() as u64 == MAX_BUFFER_BYTES && buffer.bytes > MAX_BUFFER_BYTES {
            say!("left out: what follows the first 256 MiB of {name}");
        }
        self.write(&name, anyhow::Ok(bytes))
    }

    fn mesh(&mut self) -> anyhow::Result<()> {
        let Inspection::Mesh(mesh) = self.subject.inspect(Query::Mesh(self.draw))? else { bail!(OTHER_ANSWER) };
        let input = mesh.input.map_err(|why| anyhow!(why)).and_then(|it| Ok(meshes::of_vertices(&it)?));
        self.write("mesh.glb", input)?;
        let output = mesh.output.map_err(|why| anyhow!(why)).and_then(|it| Ok(meshes::of_primitives(&it)?));
        self.write("mesh_transformed.glb", output)
    }
}
