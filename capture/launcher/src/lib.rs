//! Starts a program under Retake's shims, and receives its captures and live measurements.
//!
//! [`run`] takes a [`Launch`] to its end:
//!
//! ```no_run
//! use retake_launcher::{Destination, Launch, Plan};
//!
//! let mut launch = Launch::new(["glxgears"]);
//! launch.config.frame = Some(100);
//! launch.destination = Some(Destination::new(Some("gears.rtk".into()), false)?);
//! let summary = retake_launcher::run(launch, &Plan { exit: true, ..Plan::default() }, |_event| {})?;
//! println!("{:?}", summary.captures);
//! # Ok::<(), retake_launcher::Error>(())
//! ```
//!
//! To choose the moment of a capture, or to follow live measurements, drive a [`Launcher`]. To reach a launcher in
//! another process, use [`control`]. Nothing is printed: what the user should know is an [`Event`], and the details go
//! to `tracing`.
//!
//! # A launcher takes charge of the calling process's children
//!
//! Games are started by scripts that fork and exit, so a launcher adopts orphans, and counts every descendant of the
//! calling process as the program's: it waits for them, reaps them, ends them, and passes SIGINT, SIGTERM, SIGHUP and
//! SIGQUIT on to them. So have one launcher at a time, and no other child process while it lives. A process that
//! attaches from elsewhere, as a game does that Flatpak's portal starts, is waited for, signalled and ended too.

mod clients;
mod compression;
pub mod control;
mod destination;
mod error;
mod event;
mod executable;
mod explain;
mod held;
mod hotkey;
mod inbox;
mod keymap;
mod launch;
mod launcher;
mod platforms;
mod processes;
mod program;
mod receive;
mod requests;
mod run;
mod server;
mod session_folder;
mod shims;
mod signals;
mod spool;
pub mod steam;
mod system_load;
mod unreached;
mod x11;

pub use destination::Destination;
pub use error::{CaptureError, Error};
pub use event::{Captured, Event, FailedCapture, Notice, Stall};
pub use executable::Obstacle;
pub use hotkey::{Hotkey, UnknownKey};
pub use launch::Launch;
pub use launcher::Launcher;
pub use retake_cpu::{CURE as SAMPLING_CURE, check_sampling};
pub use retake_runtime::wire::Client;
pub use retake_runtime::{Boundary, Config, Layer, OnHitch, STEADY_FRAMES};
pub use run::{Plan, Summary, run};
pub use shims::Shims;
pub use x11::{X11Error, check_x11_hotkey};
