//! `retake run`: launches a program with capture armed, and says what came of it.

use crate::text::{self, parse_seconds};
use retake_launcher::{Boundary, Config, Destination, Event, Hotkey, Launch, Layer, OnHitch, Plan, steam};
use retake_replayer::{Machine, ReplayOptions, Replayer};
use serde::de::{DeserializeOwned, IntoDeserializer};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file, or a folder for files named after program, time and frame [default: the current folder]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Replace the file that -o names, if it exists
    #[arg(long, visible_alias = "force")]
    overwrite: bool,
    /// The key that captures a frame, with modifiers as in Ctrl+Shift+F9 [default: F12, or Ctrl+F10 under Steam]
    #[arg(long, value_name = "KEY")]
    hotkey: Option<Hotkey>,
    /// Capture frame N; frames count from 0
    #[arg(long, value_name = "N")]
    frame: Option<u64>,
    /// Capture this long after the launch
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    after: Option<Duration>,
    /// Put K consecutive frames in each capture
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// End the program and its descendants once a capture is complete
    #[arg(long)]
    exit: bool,
    /// End the program and its descendants after this long, captured or not
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
    /// Once the program has ended, replay each capture, and fail unless it gives the captured picture
    #[arg(long, visible_alias = "verify")]
    check: bool,
    /// Keep captures whole, rather than drop what their frames do not read once the program has ended
    #[arg(long)]
    no_trim: bool,
    /// Do not have DXVK and vkd3d-proton pass on a Direct3D game's markers, which costs them CPU time
    #[arg(long)]
    no_markers: bool,
    /// Measure every frame, and after one that takes this long capture the next, with the seconds before it [default: twice the usual time]
    #[arg(long, value_name = "MS", num_args = 0..=1, value_parser = parse_milliseconds)]
    on_hitch: Option<Option<Duration>>,
    /// Capture no more hitches than this
    #[arg(long, value_name = "N", default_value_t = 10, requires = "on_hitch")]
    max_hitches: u32,
    /// Store where each captured draw was called from; this slows the program
    #[arg(long)]
    stacks: bool,
    /// Do not announce captures on the desktop
    #[arg(long)]
    no_notify: bool,
    #[command(flatten)]
    program: Program,
}

fn parse_milliseconds(text: &str) -> Result<Duration, String> {
    let number =
        text.trim().trim_end_matches("ms").trim_end().replace(',', ".").parse::<f64>().ok().filter(|ms| *ms > 0.0);
    let time = number.and_then(|ms| Duration::try_from_secs_f64(ms / 1e3).ok());
    time.ok_or("give a time in milliseconds, such as 50, and put -- before the program".into())
}

/// The arguments of every command that launches a program.
#[derive(clap::Args)]
pub struct Program {
    /// What ends a frame
    #[arg(long, default_value = "auto", ignore_case = true)]
    #[arg(value_parser = named::<Boundary>(&["auto", "present", "flush", "submit", "exit"]))]
    boundary: Boundary,
    /// Which layer records when one API runs on the other [default: the one that the program calls]
    #[arg(long, ignore_case = true, value_parser = parse_api())]
    api: Option<Layer>,
    /// Of several windows, the one that ends frames, from 1 in the order that they are first shown [default: the largest]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    window: Option<u32>,
    /// Of several Vulkan devices, the one to capture, from 1 in the order that they were made [default: the window's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    vulkan_device: Option<u32>,
    /// Intercept only the OpenGL commands that the program looks up; for a program that crashes only under Retake
    #[arg(long)]
    lookup_only: bool,
    /// Attach only to the program of this name, such as game.exe; may be given again [default: all that render]
    #[arg(long = "process", value_name = "NAME")]
    processes: Vec<String>,
    /// When the program ends and leaves processes behind, wait this long for one of them to render
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = parse_seconds)]
    linger: Duration,
    /// Do not sample the program's stacks
    #[arg(long)]
    no_sampling: bool,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM", value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

impl Program {
    /// Call first: under Steam, the command starts again here.
    pub fn into_launch(self) -> Launch {
        if let Err(error) = steam::restart_without_libraries() {
            say!("cannot restart without Steam's overlay and libraries: {error}");
        }
        let mut launch = Launch::new(self.command);
        launch.config =
            Config { boundary: self.boundary, layer: self.api, lookup_only: self.lookup_only, ..launch.config };
        (launch.config.processes, launch.linger) = (self.processes, self.linger);
        (launch.config.window, launch.config.vulkan_device) = (self.window, self.vulkan_device);
        launch.sampling = !self.no_sampling;
        launch
    }
}

fn parse_api() -> impl clap::builder::TypedValueParser<Value = Layer> {
    use clap::builder::{PossibleValue, TypedValueParser};
    let names =
        [PossibleValue::new("gl").aliases(["opengl", "opengl-es", "gles"]), PossibleValue::new("vulkan").alias("vk")];
    clap::builder::PossibleValuesParser::new(names)
        .map(|name| if name.starts_with(['v', 'V']) { Layer::Vulkan } else { Layer::Gl })
}

/// Parses one of `names` as serde would, in any case.
fn named<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl clap::builder::TypedValueParser<Value = T> {
    use clap::builder::TypedValueParser;
    clap::builder::PossibleValuesParser::new(names).try_map(|name| -> Result<T, serde::de::value::Error> {
        T::deserialize(name.to_lowercase().into_deserializer())
    })
}

pub fn execute(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments {
        output,
        overwrite,
        hotkey,
        frame,
        after,
        frames,
        exit,
        timeout,
        check,
        no_trim,
        no_markers,
        on_hitch,
        max_hitches,
        stacks,
        no_notify,
        program,
    } = arguments;
    let mut launch = program.into_launch();
    // The one frame of such a run has begun before anyone could ask for it.
    let frame = frame.or((launch.config.boundary == Boundary::Exit).then_some(0));
    let on_hitch = on_hitch.map(|least| OnHitch { least_ns: least.map(|it| it.as_nanos() as u64), most: max_hitches });
    launch.config = Config { frame, frames, on_hitch, draw_stacks: stacks, ..launch.config };
    launch.destination = Some(Destination::new(output, overwrite)?);
    launch.markers = !no_markers;
    launch.hotkey = Some(match hotkey {
        Some(chosen) => chosen,
        None if steam::has_overlay() => {
            say!("the hotkey is {}, since Steam takes {}", Hotkey::UNDER_STEAM, Hotkey::USUAL);
            Hotkey::UNDER_STEAM.parse()?
        }
        None => Hotkey::USUAL.parse()?,
    });
    // Someone who asks for a frame by its number, or for the end, is at a terminal or is a script.
    let notifies = !no_notify && !exit && frame.is_none();
    let ending = capture(launch, &Plan { after, exit, timeout }, notifies)?;
    // Only now, since a replay beside the game would need its video memory twice, and disturb it.
    if !no_trim {
        super::trim::after_run(&ending.captures);
    }
    let wrong = ending.captures.iter().filter(|capture| check && !replays_truly(capture)).count();
    Ok(ExitCode::from(if ending.status == 0 { u8::from(wrong > 0) } else { ending.status }))
}

/// Says how the replay went.
fn replays_truly(file: &std::path::Path) -> bool {
    let judge = || -> anyhow::Result<String> {
        let description = crate::files::open_capture(file)?.description().clone();
        let replayer = Replayer::open(&Machine::local(), file, None)?;
        let played = replayer.replay(
            &ReplayOptions { passes: 2, until_draw: None },
            &mut crate::progress::ProgressBar::default().watch(),
        )?;
        text::say_notes(played.value.replayed.notes.iter().filter(|note| !description.notes.contains(note)));
        super::replay::judge(&description, &played, true)
    };
    let (verdict, name) = (judge(), retake_host::shown(file));
    say!("{name}: {}", verdict.as_ref().map_or_else(crate::status::describe, Clone::clone));
    verdict.is_ok()
}

pub struct Ending {
    /// The complete captures, in the order that they were finished.
    pub captures: Vec<PathBuf>,
    pub status: u8,
}

/// Runs the program to its end, printing a line for each capture, or why there was none.
pub fn capture(launch: Launch, plan: &Plan, notifies: bool) -> anyhow::Result<Ending> {
    let flag = if launch.config.frame.is_some() { "--frame" } else { "--after" };
    say_obstacle(&launch);
    let summary = retake_launcher::run(launch, plan, |event| {
        say_event(event);
        match event {
            Event::Captured(captured) if notifies => crate::notify::show("Frame captured", &captured.to_string()),
            Event::CaptureFailed(failed) if notifies => {
                crate::notify::show("No frame was captured", &failed.to_string())
            }
            _ => {}
        }
    })?;
    let (captures, missed) = (summary.captures, summary.missed);
    if captures.is_empty() && !summary.failed {
        say!("no capture was made");
        text::say_lines(&summary.explanation);
    } else if missed && !summary.failed {
        say!("the program ended before the capture that {flag} asks for");
    }
    let status = match summary.program_status {
        _ if plan.exit && !captures.is_empty() && !missed => 0,
        Some(0) | None if missed => 1,
        None => u8::from(captures.is_empty()),
        Some(status) => status,
    };
    Ok(Ending { captures, status })
}

pub fn say_obstacle(launch: &Launch) {
    if let Some((program, obstacle)) = launch.command.first().zip(launch.obstacle()) {
        match obstacle.spares_children() {
            true => say!("{} cannot load the shims itself; waiting for a program that it starts", program.display()),
            false => say!("{} {obstacle}", program.display()),
        }
    }
}

/// Prints the event, if it is one for the user.
pub fn say_event(event: &Event) {
    match event {
        Event::Notice(notice) => {
            say!("{notice}");
            text::say_lines(notice.details());
        }
        Event::Captured(captured) => {
            captured
                .hitch
                .inspect(|(frame, ns)| say!("frame {frame} was a hitch of {}", retake_analysis::text::time(*ns)));
            say!("{captured}");
            text::say_notes(retake_replay::no_draws_note(captured.draws).iter().chain(&captured.description.notes));
        }
        Event::CaptureFailed(failed) => say!("{failed}"),
        _ => {}
    }
}
