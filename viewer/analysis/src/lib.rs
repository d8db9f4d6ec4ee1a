//! From measurements to judgements: idle gaps and their causes, speed of light, limiters, differences.
//!
//! Pure functions. A [`Profile`] holds what was measured, and a [`Report`] what follows from it. Any measurement may
//! be missing, and a report then says so. Field names here are those of the JSON reports, and do not change.
#![forbid(unsafe_code)]

mod causes;
pub mod counters;
mod demands;
pub mod diff;
mod findings;
pub mod functions;
pub mod gaps;
pub mod headline;
mod limiter;
pub mod live;
mod rays;
mod report;
pub mod run;
pub mod shaders;
mod sol;
pub mod text;
mod totals;

pub use demands::DemandReport;
pub use limiter::{Limiter, Trial};
pub use rays::RayReport;
pub use report::{EventReport, Profile, RangeReport, Replay, Report, ShaderGroup};
pub use sol::{Sol, Source, Unit};
pub use totals::Totals;
