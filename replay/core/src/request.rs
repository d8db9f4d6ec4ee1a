use crate::Error;
use retake_format::{Driver, Note, Outline, Picture};
use serde::{Deserialize, Serialize};
use std::ops::ControlFlow;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ReplayRequest {
    /// Part of a device's name; by default, the best device.
    pub device: Option<String>,
    /// Take the picture just after this draw, in place of the presented ones.
    pub until_draw: Option<usize>,
}

/// Is given the pictures of each pass over the capture, and says whether to make another pass.
///
/// There is one entry for each frame, `None` where it presents nothing; or, with `until_draw`, one picture.
pub type OnPass<'a> = dyn FnMut(Vec<Option<Picture>>) -> ControlFlow<()> + 'a;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replayed {
    pub driver: Driver,
    /// What this replay could not reproduce, beyond the capture's own notes.
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MeasureRequest {
    pub device: Option<String>,
    /// How long the experiments may take. With 0, none is run.
    pub experiment_budget_ms: u64,
    /// Measure the device's peaks even if they are cached.
    pub fresh_peaks: bool,
    /// Stop after the times, with no work, experiments or peaks.
    #[serde(default)]
    pub only_times: bool,
    /// Leave out the tracing of shaders and the peaks of each draw, so that every speed of light is a rough one.
    #[serde(default)]
    pub skips_demands: bool,
    /// Examine this draw, however cheap it is, and give no other event a time.
    #[serde(default)]
    pub only_draw: Option<usize>,
    /// For one of many runs that are compared: few repeats, and no experiments, peaks or speed of light.
    #[serde(default)]
    pub is_brief: bool,
    /// What an earlier self-test on this device chose.
    #[serde(default)]
    pub method: Option<crate::Method>,
}

/// The position of the first of `names` that holds `wanted`, in any case. List the best device first.
pub fn choose_device(names: &[String], wanted: Option<&str>) -> Result<usize, Error> {
    let part = wanted.unwrap_or_default().trim().to_lowercase();
    names.iter().position(|name| name.to_lowercase().contains(&part)).ok_or_else(|| {
        Error::Unavailable(match wanted {
            Some(wanted) if !names.is_empty() => {
                format!("no device is named \"{wanted}\"; found: {}", names.join("; "))
            }
            _ => "no device was found; install a graphics driver".to_owned(),
        })
    })
}

/// The position of a draw among the outline's events.
pub fn event_of_draw(outline: &Outline, draw: usize) -> Result<usize, Error> {
    let mut draws = outline.events.iter().enumerate().filter(|(_, event)| event.kind.is_draw());
    draws.nth(draw).map(|(event, _)| event).ok_or_else(|| {
        Error::Request(format!("there is no draw {draw}: the capture has {}, numbered from 0", outline.draws().count()))
    })
}
