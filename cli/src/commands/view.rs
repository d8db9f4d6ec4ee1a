//! `retake view`: opens the viewer, and does its replays in workers.

use super::dump;
use super::profile::{self, DEFAULT_BUDGET, MeasureJob};
use crate::worker::{self, Event, Job, Link};
use crate::{api, status};
use anyhow::{Context, anyhow};
use retake_format::{Call, Capture, Outline, Picture};
use retake_replay::inspect::Query;
use retake_replay::{InspectRequest, Inspection, MeasureRequest, Measurements};
use retake_viewer::{Host, Outcome, Watch};
use serde::{Deserialize, Serialize};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Arguments {
    /// A capture or a saved profile
    file: Option<PathBuf>,
    /// A later one, to compare it with
    other: Option<PathBuf>,
    /// Part of the name of the device to replay on
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
}

pub fn execute(Arguments { file, other, device }: Arguments) -> anyhow::Result<ExitCode> {
    const INSTEAD: &str = "`retake profile FILE --html PAGE` writes a report for a browser";
    // Only the index is read here, so that the window comes at once.
    for path in file.iter().chain(&other).filter(|path| !retake_report::saved::is_json(path)) {
        Capture::open(path).with_context(|| path.display().to_string())?;
    }
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set) {
        return Err(anyhow!("there is no display; {INSTEAD}"));
    }
    // The window libraries panic where one that they load, such as libxkbcommon-x11, is missing.
    std::panic::set_hook(Box::new(|panic| say!("{}", panic.payload_as_str().unwrap_or("an error in the viewer"))));
    let shown = std::panic::catch_unwind(|| retake_viewer::run(Arc::new(Workers { device }), file, other));
    let shown = shown.unwrap_or_else(|_| Err("see above".to_owned()));
    shown.map_err(|why| anyhow!("the viewer cannot run: {why}; {INSTEAD}"))?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Serialize, Deserialize)]
pub struct InspectJob(InspectRequest);

impl Job for InspectJob {
    const NAME: &str = "inspect";
    type Output = Inspection;

    fn run(self, link: &Link) -> anyhow::Result<Inspection> {
        let capture = link.capture()?;
        let inspection = (api::backend(capture.description().api)?.inspect)(&capture, &self.0, &link.progress)?;
        if let Inspection::Image(texels) = &inspection {
            // Pictures are the channel's way to carry bytes: a row of texels here is 16 rows of 3 channels.
            let mut bytes = Picture::black(texels.width, (texels.height * 16).div_ceil(3));
            let values = texels.rgba.as_flattened().iter().flat_map(|value| value.to_ne_bytes());
            bytes.rgb.iter_mut().zip(values).for_each(|(place, byte)| *place = byte);
            link.show(&bytes);
        }
        Ok(inspection)
    }
}

struct Workers {
    device: Option<String>,
}

fn finished<T>(result: anyhow::Result<Option<T>>) -> Outcome<T> {
    result.and_then(|output| output.context("cancelled")).map_err(|error| status::describe(&error))
}

/// The job's output, and the bytes of the last picture that it sent.
fn work<J: Job>(job: &J, capture: &Path, watch: &Watch) -> Outcome<(J::Output, Vec<u8>)> {
    let mut bytes = Vec::new();
    let output = worker::run_with(job, Some(capture), |event| match event {
        Event::Progress(activity) => watch.report(activity),
        Event::Picture(picture) => {
            bytes = picture.rgb;
            ControlFlow::Continue(())
        }
    });
    Ok((finished(output)?, bytes))
}

impl Host for Workers {
    fn outline(&self, capture: &Capture) -> Outcome<Outline> {
        api::outline(capture).map_err(|error| error.to_string())
    }

    fn call_text(&self, capture: &Capture, call: &Call) -> String {
        dump::call_text(capture, call)
    }

    fn measure(&self, capture: &Path, experiments: bool, watch: &Watch) -> Outcome<Measurements> {
        let experiment_budget_ms = if experiments { DEFAULT_BUDGET.as_millis() as u64 } else { 0 };
        let request = MeasureRequest { device: self.device.clone(), experiment_budget_ms, fresh_peaks: false };
        Ok(work(&MeasureJob(request), capture, watch)?.0)
    }

    fn target(&self, capture: &Path, draw: usize, watch: &Watch) -> Outcome<Picture> {
        finished(profile::target_after(capture, self.device.clone(), draw, |activity| watch.report(activity)))
    }

    fn inspect(&self, capture: &Path, query: Query, watch: &Watch) -> Outcome<Inspection> {
        let job = InspectJob(InspectRequest { device: self.device.clone(), query });
        let (mut inspection, bytes) = work(&job, capture, watch)?;
        if let Inspection::Image(texels) = &mut inspection {
            let values: Vec<f32> = bytes.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect();
            texels.rgba = values.as_chunks().0.to_vec();
        }
        Ok(inspection)
    }
}
