//! What a launcher tells its caller. Whatever is meant for the user displays as one line.

use crate::error::CaptureError;
use crate::hotkey::Hotkey;
use retake_format::Description;
use retake_format::live::Timeline;
use retake_runtime::wire::Client;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// Nothing has happened for a moment. The caller may look at its clock.
    Quiet,
    Notice(Notice),
    /// The latest frames of one process, if `Config::monitor` is set. They come in order.
    Measured {
        client: Client,
        timeline: Timeline,
    },
    /// A file has been written. It may be [partial](Captured::is_complete).
    Captured(Captured),
    CaptureFailed(FailedCapture),
    /// The last event. The status is as a shell gives it, or `None` if the caller had the program ended.
    Ended {
        status: Option<u8>,
    },
}

/// A capture as it was read back from the disk.
#[derive(Debug)]
pub struct Captured {
    pub path: PathBuf,
    pub file_bytes: u64,
    /// Counted from the program's first frame.
    pub frames: RangeInclusive<u64>,
    pub draws: usize,
    /// Its notes say what is unsupported, approximate or hidden.
    pub description: Description,
    /// The number and the nanoseconds of the slow frame that set it off.
    pub hitch: Option<(u64, u64)>,
}

impl Captured {
    /// A capture is partial if the program stopped before its last frame ended.
    pub fn is_complete(&self) -> bool {
        self.description.incomplete.is_none()
    }
}

impl fmt::Display for Captured {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, draws) = (indicatif::DecimalBytes(self.file_bytes), count(self.draws as u64, "draw"));
        let file = format!("{} ({size}, {draws})", retake_host::shown(&self.path));
        let (first, last) = self.frames.clone().into_inner();
        match &self.description.incomplete {
            Some(incomplete) => write!(formatter, "kept a partial capture in {file}: {incomplete}"),
            None if first == last => write!(formatter, "captured frame {first} in {file}"),
            None => write!(formatter, "captured frames {first} to {last} in {file}"),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("frame {first_frame} of {program} was not captured: {error}")]
pub struct FailedCapture {
    pub program: String,
    pub first_frame: u64,
    pub error: CaptureError,
}

/// Something that the user should know, and that does not end the run.
#[derive(Debug)]
#[non_exhaustive]
pub enum Notice {
    /// A shim's own words.
    FromShim(String),
    /// The shim's shared memory could not be mapped.
    CannotTrigger {
        client: Client,
        error: std::io::Error,
    },
    HotkeyUnavailable {
        hotkey: Hotkey,
        display: String,
        why: String,
    },
    HotkeyNotOnKeyboard(Hotkey),
    /// The capture of a program that drew little was dropped, because `game` does more.
    PassedOver {
        program: String,
        game: String,
    },
    /// No frame has ended for some seconds, though one is being waited for.
    Stalled {
        stall: Stall,
        explanation: Vec<String>,
    },
    /// A signal that the launcher did not send has ended the program.
    Killed(ExitStatus),
    /// The program has ended, and what it left behind has this long to start rendering.
    Lingering(Duration),
    /// The program is being ended after this long.
    TimedOut(Duration),
    /// A capture is taking long to be written. Once the program has ended, a signal `may_interrupt` that.
    Compressing {
        first_frame: u64,
        done_bytes: u64,
        bytes: u64,
        may_interrupt: bool,
    },
    /// The hotkey was pressed while earlier captures were still to be made or written.
    PressIgnored,
    /// Some processes have outlived SIGKILL.
    Unkillable,
}

impl Notice {
    /// Indented lines that belong under the notice.
    pub fn details(&self) -> &[String] {
        match self {
            Self::Stalled { explanation, .. } => explanation,
            _ => &[],
        }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::FromShim(words) => words.clone(),
            Self::CannotTrigger { client, error } => {
                format!("{} cannot be triggered: {}: {error}", client.program, client.page.display())
            }
            Self::HotkeyUnavailable { hotkey, display, why } => {
                format!("{hotkey} will not work on display {display}: {why}; use `retake trigger`")
            }
            Self::HotkeyNotOnKeyboard(hotkey) => {
                format!("the keyboard's present layout has no key for {hotkey}; choose another with --hotkey")
            }
            Self::PassedOver { program, game } => {
                format!("passed over {program}, which drew little, for {game}; --process {program} captures it")
            }
            Self::Stalled { stall, .. } => stall.to_string(),
            Self::Killed(status) => format!("the program {}", retake_host::describe_end(*status)),
            Self::Lingering(time) => {
                format!("the program has ended; waiting up to {} s for what it started to render", time.as_secs_f64())
            }
            Self::TimedOut(time) => format!("ending the program after {} s, as --timeout asks", time.as_secs_f64()),
            Self::Compressing { first_frame, done_bytes, bytes, may_interrupt } => format!(
                "compressing frame {first_frame}: {}% of {}{}",
                100 * done_bytes / bytes.max(&1),
                indicatif::DecimalBytes(*bytes),
                if *may_interrupt { "; Ctrl-C now would give it up" } else { "" }
            ),
            Self::PressIgnored => "the hotkey is ignored until the captures in hand are written".to_owned(),
            Self::Unkillable => "some of the program's processes could not be ended".to_owned(),
        })
    }
}

/// What is waiting for a frame.
#[derive(Debug)]
pub enum Stall {
    /// A capture that has begun.
    Capture { program: String },
    /// A request, which stands.
    Request { waited: Duration },
    /// `Config::frame`.
    Scheduled { frame: u64, waited: Duration },
}

impl fmt::Display for Stall {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Capture { program } => format!("{program} has yet to end the frame that is being captured"),
            Self::Request { waited } => {
                format!("no frame has followed the request for {} s; the next one will be captured", waited.as_secs())
            }
            Self::Scheduled { frame, waited } => {
                format!("still waiting for frame {frame}, and no frame has ended for {} s", waited.as_secs())
            }
        })
    }
}

/// "1 draw", "2 draws".
pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
