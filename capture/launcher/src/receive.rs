//! Turns one capture's connection into a file.

use crate::destination::Destination;
use crate::error::CaptureError;
use crate::event::{Captured, FailedCapture};
use crate::inbox::Outcome;
use crate::spool::Spool;
use retake_format::limits::MAX_VALUES;
use retake_format::live::{self, DrawStacks, SystemLoad};
use retake_format::{Api, Capture, Catalog, Description, Driver, Incomplete, Picture, Section, Writer};
use retake_format::{Note, NoteKind};
use retake_runtime::wire::{self, Client, Message, Record};
use retake_runtime::{Page, RawStack};
use std::io;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::UNIX_EPOCH;
use tempfile::NamedTempFile;

/// What opened the connection.
pub struct Incoming {
    pub client: Client,
    pub api: Api,
    pub driver: Driver,
    pub first_frame: u64,
    /// From just before the capture, which distorts them.
    pub loads: Vec<SystemLoad>,
    pub threads: retake_cpu::Watcher,
    pub compression: std::sync::Arc<crate::compression::Compression>,
}

/// A whole file that has no name yet, and is removed if this is dropped.
pub struct Written {
    file: NamedTempFile,
    pub captured: Captured,
    pub has_work: bool,
}

impl Written {
    /// Gives the file its name.
    pub fn keep(self, to: &Destination) -> Outcome {
        let Self { file, captured, .. } = self;
        let (program, first_frame) = (captured.description.program.clone(), *captured.frames.start());
        match name(file, to, &program, first_frame) {
            Ok(path) => {
                tracing::info!(?path, captured.file_bytes, captured.draws, "wrote a capture");
                Ok(Captured { path, ..captured })
            }
            Err(error) => Err(FailedCapture { program, first_frame, error }),
        }
    }
}

fn name(file: NamedTempFile, to: &Destination, program: &str, first_frame: u64) -> Result<PathBuf, CaptureError> {
    let unwritable =
        |error: io::Error| CaptureError::Unwritable { folder: to.folder().to_owned(), error: error.into() };
    to.keep(file, program, first_frame).map_err(unwritable)
}

/// `None` if the capture was dropped on purpose, with nothing to say.
pub fn capture(
    stream: UnixStream,
    incoming: &Incoming,
    to: &Destination,
    discard: &AtomicBool,
) -> Option<Result<Written, FailedCapture>> {
    let (program, first_frame) = (incoming.client.program.clone(), incoming.first_frame);
    let Some(file) = write(stream, incoming, to, discard).transpose() else {
        tracing::info!(program, first_frame, "the capture was dropped");
        return None;
    };
    let written = file.and_then(|file| match read_back(file.path(), first_frame) {
        Ok((captured, has_work)) => Ok(Written { file, captured, has_work }),
        // It is kept for a bug report.
        Err(error) => Err(CaptureError::Unreadable { path: name(file, to, &program, first_frame)?, error }),
    });
    if let Err(error) = &written {
        tracing::info!(program, first_frame, %error, "the capture failed");
    }
    Some(written.map_err(|error| FailedCapture { program, first_frame, error }))
}

fn catalog(api: Api) -> &'static dyn Catalog {
    match api {
        Api::OpenGl | Api::OpenGlEs => &retake_gl_schema::CATALOG,
        Api::Vulkan => &retake_vulkan_schema::CATALOG,
    }
}

/// How many draws there are, and whether there is any work. A large Vulkan capture is counted call by call, since the
/// layer stores each command buffer at each submit: an outline would take more memory than the game.
fn count_work(capture: &Capture) -> Result<(usize, bool), retake_format::Error> {
    const OUTLINED_BYTES: u64 = 4 << 20;
    let is_large = capture.sizes().iter().any(|size| size.kind.ends_with("calls") && size.raw_bytes > OUTLINED_BYTES);
    let outline = match capture.description().api {
        Api::OpenGl | Api::OpenGlEs => retake_gl_schema::outline(capture)?,
        Api::Vulkan if is_large => return retake_vulkan_schema::count_draws(capture).map(|draws| (draws, true)),
        Api::Vulkan => retake_vulkan_schema::outline(capture)?,
    };
    Ok((outline.draws().count(), !outline.events.is_empty()))
}

fn write(
    stream: UnixStream,
    incoming: &Incoming,
    to: &Destination,
    discard: &AtomicBool,
) -> Result<Option<NamedTempFile>, CaptureError> {
    let Incoming { client, api, driver, loads, threads, first_frame, compression } = incoming;
    let unwritable = |error: retake_format::Error| CaptureError::Unwritable { folder: to.folder().to_owned(), error };
    let page = Page::open(&client.page)?;
    let spool = Spool::offer(stream, to.folder()).map_err(|error| unwritable(error.into()))?;
    let catalog = catalog(*api);
    let mut writer = Writer::create(to.folder(), catalog).map_err(unwritable)?;
    if !loads.is_empty() {
        let json = serde_json::to_vec(loads).map_err(io::Error::from)?;
        writer.attach(SystemLoad::ATTACHMENT, &json).map_err(unwritable)?;
    }
    let mut description = Description {
        api: *api,
        driver: driver.clone(),
        program: client.program.clone(),
        retake_version: env!("CARGO_PKG_VERSION").to_owned(),
        captured_at: UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
        boundary: String::new(),
        notes: Vec::new(),
        incomplete: None,
    };
    let mut source = spool.records(&page, client.pid, compression).map_err(|error| unwritable(error.into()))?;
    let in_flight = page.in_flight();
    let (mut callers, mut calls) = (threads.draw_callers(client.pid), [0_usize; 2]);
    // How many values were left when the last frame ended, and the most that a frame has taken.
    let (mut left, mut most, mut frames) = (writer.values_left(Section::Frames), 0, 0);
    loop {
        let written = match wire::read_record(&mut source)? {
            // The next frame would probably not fit whole.
            Some(Record::Call(..)) if left < most + most / 4 && frames > 0 => {
                let detail =
                    format!("the capture ends after {frames} frames, since a file holds {MAX_VALUES} values at most");
                description.notes.push(Note::new(NoteKind::Approximate, "--frames", detail));
                break;
            }
            Some(Record::Call(section, call)) => {
                calls[usize::from(section == Section::Frames)] += 1;
                writer.call(section, call)
            }
            Some(Record::Message(message, payload)) => match message {
                Message::Note(note) => {
                    description.notes.push(note);
                    Ok(())
                }
                Message::Caller => {
                    RawStack::read_all(&payload).for_each(|stack| callers.add(calls[1].saturating_sub(1), &stack));
                    Ok(())
                }
                Message::Attach { name } if name == live::ATTACHMENT => {
                    let (mut timeline, callers) = wire::read_measurement(&payload).map_err(io::Error::from)?;
                    threads.explain(client.pid, &mut timeline, &callers);
                    timeline.captured = Some(*first_frame);
                    writer.attach(&name, &serde_json::to_vec(&timeline).map_err(io::Error::from)?)
                }
                Message::Attach { name } => writer.attach(&name, &payload),
                Message::EndFrame { number, boundary, size } => {
                    description.boundary = boundary;
                    let size = size.filter(|_| !payload.is_empty());
                    let picture = size.map(|(width, height)| Picture { width, height, rgb: payload });
                    let now = writer.values_left(Section::Frames);
                    (most, left, frames) = (most.max(left - now), now, frames + 1);
                    writer.end_frame(number, picture.as_ref())
                }
                Message::Finish => break,
                Message::Abandon { reason: Some(reason) } => return Err(CaptureError::Abandoned(reason)),
                Message::Abandon { reason: None } => return Ok(None),
                other => return Err(io::Error::other(format!("the shim sent {other:?} inside a capture")).into()),
            },
            None if discard.load(Relaxed) => return Ok(None),
            None => {
                let call_in_flight = in_flight.and_then(|id| catalog.command(id)).map(|command| command.name);
                let reason = "the program stopped before the last frame ended".to_owned();
                description.incomplete = Some(Incomplete { reason, call_in_flight });
                break;
            }
        };
        match written {
            Err(retake_format::Error::TooLarge(limit)) if frames > 0 => {
                let reason = format!("it stops after {frames} whole frames, since a file cannot hold {limit}");
                description.incomplete = Some(Incomplete { reason, call_in_flight: None });
                break;
            }
            written => written.map_err(unwritable)?,
        }
    }
    if let Some(stacks) = callers.finish(calls[0]) {
        writer
            .attach(DrawStacks::ATTACHMENT, &serde_json::to_vec(&stacks).map_err(io::Error::from)?)
            .map_err(unwritable)?;
    }
    description.notes.sort();
    Ok(Some(writer.finish(description).map_err(unwritable)?))
}

/// So that what is reported is what is on the disk. Also says whether it holds any work.
fn read_back(path: &Path, first_frame: u64) -> Result<(Captured, bool), retake_format::Error> {
    let capture = Capture::open(path)?;
    // Under a late present thread, a frame's number is sure only at its end.
    let first_frame = capture.frames().first().map_or(first_frame, |frame| frame.number);
    let (draws, has_work) = count_work(&capture)?;
    let last_frame = match capture.frames() {
        [_, .., last] => last.number,
        _ => first_frame,
    };
    let timeline =
        capture.attachment(live::ATTACHMENT)?.and_then(|json| serde_json::from_slice::<live::Timeline>(json).ok());
    let hitch = timeline.and_then(|it| it.frames.into_iter().find(|frame| Some(frame.number) == it.hitch));
    let captured = Captured {
        hitch: hitch.map(|frame| (frame.number, frame.end_ns - frame.start_ns)),
        path: path.to_owned(),
        file_bytes: capture.file_bytes(),
        frames: first_frame..=last_frame,
        draws,
        description: capture.description().clone(),
    };
    Ok((captured, has_work))
}
