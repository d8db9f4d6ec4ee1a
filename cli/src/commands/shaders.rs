//! `retake shaders`: each shader with its time, and the statistics of the driver's compiler.

use super::profile::warn_if_wrong;
use crate::files;
use crate::progress::ProgressBar;
use crate::status::bad_input;
use crate::text::print_json;
use anyhow::Context;
use retake_analysis::shaders::{self, ShaderReport};
use retake_format::{Note, NoteKind};
use retake_replayer::{Machine, Replayer, ShaderOptions, Target};
use retake_report::shaders::Document;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    /// The capture
    file: PathBuf,
    /// Compile for an AMD GPU that need not be here, such as steam-deck, rx-7900 or navi21
    #[arg(long, value_name = "GPU")]
    target: Option<Target>,
    /// Print one JSON document, with every shader
    #[arg(long)]
    json: bool,
    /// Show only this shader, with all of its statistics; or a draw's shaders, as `profile` names them
    #[arg(long, value_name = "NAME")]
    shader: Option<String>,
    /// Add each shader's machine code
    #[arg(long)]
    disassembly: bool,
    /// Only compile, and leave the frame unplayed and untimed
    #[arg(long)]
    no_times: bool,
    /// Part of the name of the device to time on, and without --target to compile for
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// How many of the costliest shaders to list
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
}

pub fn execute(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { file, target, json, shader, disassembly, no_times, device, top } = arguments;
    let named = || file.display().to_string();
    let capture = files::open_capture(&file)?;
    let outline = retake_replayer::outline(&capture).with_context(named)?;
    let replayer = Replayer::open(&Machine::local(), &file, device.as_deref()).with_context(named)?;
    let (options, bar) = (ShaderOptions { target, disassembly }, ProgressBar::default());

    let compilation = replayer.shaders(&options, &mut bar.watch()).with_context(named)?;
    // A mistyped name is found before the wait for times.
    let untimed = choose(shaders::report(&compilation, &outline, None), shader.as_deref())?;
    let mut notes = compilation.notes.clone();
    let variants = || untimed.iter().flat_map(|shader| &shader.variants);
    if variants().next().is_none() && options.target.is_none() && !untimed.is_empty() {
        notes.push(Note::new(
            NoteKind::Remark,
            "another GPU",
            "--target steam-deck gives AMD's statistics on any machine",
        ));
    } else if disassembly && variants().next().is_some() && variants().all(|variant| variant.disassembly.is_none()) {
        notes.push(Note::new(NoteKind::Unsupported, "disassembly", "the driver gives none"));
    }
    let measured = match (!no_times).then(|| replayer.time(&mut bar.watch())).transpose() {
        Err(error) if !error.is_bad_input() => {
            notes.push(Note::new(NoteKind::Unsupported, "times", format!("there are none, because {error}")));
            None
        }
        measured => measured.with_context(named)?,
    };
    drop(bar);
    notes.extend(measured.iter().flat_map(|measured| measured.notes.iter().cloned()));

    let document = Document {
        program: &capture.description().program,
        api: capture.description().api,
        target: options.target.as_ref().map(Target::chip),
        compiled_on: &compilation.driver,
        timed_on: measured.as_ref().map(|measured| &measured.driver),
        picture: measured.as_ref().map(|measured| &measured.picture),
        shaders: &choose(shaders::report(&compilation, &outline, measured.as_ref()), shader.as_deref())?,
        notes: &notes,
    };
    if json {
        document.picture.inspect(|picture| warn_if_wrong(file.display(), picture));
        print_json(&document)?;
    } else {
        io::stdout().write_all(document.text(top, disassembly || shader.is_some()).as_bytes())?;
    }
    Ok(ExitCode::SUCCESS)
}

fn choose(mut shaders: Vec<ShaderReport>, names: Option<&str>) -> anyhow::Result<Vec<ShaderReport>> {
    let Some(names) = names else { return Ok(shaders) };
    if let Some(unknown) = names.split('+').find(|name| shaders.iter().all(|shader| shader.name != *name)) {
        return Err(bad_input(format!("no shader is named \"{unknown}\"; without --shader, they are listed")));
    }
    shaders.retain(|shader| names.split('+').any(|name| shader.name == name));
    Ok(shaders)
}
