//! The desktop viewer.
//!
//! It loads no driver for a capture: its [`Host`] replays, in a child process. Whatever may take long is a task on
//! another thread, and drawing takes time by the size of the window, not of the capture.
#![forbid(unsafe_code)]

mod app;
mod dialog;
mod document;
mod image;
mod task;
mod views;
mod widgets;

pub use app::Viewer;
pub use eframe::egui;
pub use task::Watch;

use retake_format::{Call, Capture, Outline, Picture};
use retake_replay::inspect::Query;
use retake_replay::{Inspection, Measurements};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A failure is a message for the user.
pub type Outcome<T> = Result<T, String>;

/// The work that needs to know the APIs. A replay reports to its [`Watch`], and fails once that says to stop.
pub trait Host: Send + Sync {
    fn outline(&self, capture: &Capture) -> Outcome<Outline>;
    fn call_text(&self, capture: &Capture, call: &Call) -> String;
    fn measure(&self, capture: &Path, experiments: bool, watch: &Watch) -> Outcome<Measurements>;
    /// The draw's target just after it.
    fn target(&self, capture: &Path, draw: usize, watch: &Watch) -> Outcome<Picture>;
    fn inspect(&self, capture: &Path, query: Query, watch: &Watch) -> Outcome<Inspection>;
}

/// Shows the window until it is closed. `other` is compared with `file`.
pub fn run(host: Arc<dyn Host>, file: Option<PathBuf>, other: Option<PathBuf>) -> Outcome<()> {
    let viewport =
        egui::ViewportBuilder::default().with_inner_size([1360.0, 860.0]).with_min_inner_size([820.0, 520.0]);
    let options = eframe::NativeOptions { viewport: viewport.with_app_id("retake"), ..Default::default() };
    let create = |creation: &eframe::CreationContext| -> Result<Box<dyn eframe::App>, _> {
        Ok(Box::new(Viewer::new(&creation.egui_ctx, host, file, other)))
    };
    eframe::run_native("Retake", options, Box::new(create)).map_err(|error| error.to_string())
}
