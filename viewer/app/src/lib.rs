//! The desktop viewer.
//!
//! It loads no driver for a capture: its [`Host`] replays, in another process. Whatever may take long is a task on
//! another thread, and drawing takes time by the size of the window, not of the capture.
#![forbid(unsafe_code)]

mod app;
mod dialog;
mod document;
mod host;
mod image;
mod task;
mod views;
mod widgets;

pub use app::Viewer;
pub use eframe::egui;
pub use host::{Host, Replayers};
pub use task::Watch;

use std::path::PathBuf;
use std::sync::Arc;

/// A failure is a message for the user.
pub type Outcome<T> = Result<T, String>;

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
