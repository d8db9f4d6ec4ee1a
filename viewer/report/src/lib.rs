//! Writes reports: for the terminal, as JSON, CSV, one HTML page, or a trace for Perfetto; lists calls; and saves
//! profiles.
//!
//! Nothing here judges. Text that came from a program stays text in every format.
#![forbid(unsafe_code)]

pub mod calls;
pub mod comparison;
mod counters;
pub mod csv;
pub mod flame;
pub mod html;
pub mod inspect;
pub mod json;
pub mod lanes;
pub mod moments;
pub mod palette;
pub mod perfetto;
pub mod pixel;
mod rays;
pub mod saved;
pub mod shaders;
pub mod sheet;
pub mod terminal;
pub mod text;
pub mod tried;
