//! Turns one capture's connection into a file, and tells the user what became of it.

use super::Destination;
use super::spool::Spool;
use crate::{api, status, text};
use anyhow::Context;
use retake_format::{Api, Capture, Description, Driver, Incomplete, Picture, Writer};
use retake_runtime::Page;
use retake_runtime::wire::{self, Client, Message, Record};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::UNIX_EPOCH;

/// What opened the connection.
pub struct Incoming {
    pub client: Client,
    pub api: Api,
    pub driver: Driver,
    pub first_frame: u64,
}

pub enum Outcome {
    Complete {
        path: PathBuf,
        first_frame: u64,
    },
    /// There is no file, or only a partial one; and why.
    Failed(String),
}

/// `None` if the capture was dropped on purpose, with nothing to say.
pub fn capture(stream: UnixStream, incoming: &Incoming, to: &Destination, discard: &AtomicBool) -> Option<Outcome> {
    let (program, first_frame) = (&incoming.client.program, incoming.first_frame);
    match write(stream, incoming, to, discard).and_then(|path| path.map(|path| report(path, first_frame)).transpose()) {
        Ok(outcome) => outcome,
        Err(error) => {
            let why = format!("frame {first_frame} of {program} was not captured: {}", status::describe(&error));
            say!("{why}");
            Some(Outcome::Failed(why))
        }
    }
}

fn write(
    stream: UnixStream,
    incoming: &Incoming,
    to: &Destination,
    discard: &AtomicBool,
) -> anyhow::Result<Option<PathBuf>> {
    let Incoming { client, api, driver, first_frame } = incoming;
    let unwritable =
        |error: retake_format::Error| anyhow::anyhow!("cannot write to {}: {error}", to.folder().display());
    let page = Page::open(&client.page)?;
    let spool = Spool::offer(stream, to.folder()).map_err(|error| unwritable(error.into()))?;
    let catalog = api::backend(*api)?.catalog;
    let mut writer = Writer::create(to.folder(), catalog).map_err(unwritable)?;
    crate::system_load::attach(client.pid, &mut writer).map_err(unwritable)?;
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
    let mut source = spool.records(&page, client.pid).map_err(|error| unwritable(error.into()))?;
    let in_flight = page.in_flight();
    loop {
        let written = match wire::read_record(&mut source)? {
            Some(Record::Call(section, call)) => writer.call(section, call),
            Some(Record::Message(message, payload)) => match message {
                Message::Note(note) => {
                    description.notes.push(note);
                    Ok(())
                }
                Message::Attach { name } => writer.attach(&name, &payload),
                Message::EndFrame { number, boundary, size } => {
                    description.boundary = boundary;
                    let size = size.filter(|_| !payload.is_empty());
                    writer
                        .end_frame(number, size.map(|(width, height)| Picture { width, height, rgb: payload }).as_ref())
                }
                Message::Finish => break,
                Message::Abandon { reason: Some(reason) } => anyhow::bail!(reason),
                Message::Abandon { reason: None } => return Ok(None),
                other => anyhow::bail!("the shim sent {other:?} inside a capture"),
            },
            None if discard.load(Relaxed) => return Ok(None),
            None => {
                let call_in_flight = in_flight.and_then(|id| catalog.command(id)).map(|command| command.name);
                let reason = "the program stopped before the last frame ended".to_owned();
                description.incomplete = Some(Incomplete { reason, call_in_flight });
                break;
            }
        };
        written.map_err(unwritable)?;
    }
    description.notes.sort();
    let file = writer.finish(description).map_err(unwritable)?;
    Ok(Some(to.keep(file, &client.program, *first_frame).map_err(|error| unwritable(error.into()))?))
}

/// Reads the file back, so that the line speaks of what is on disk.
fn report(path: PathBuf, first_frame: u64) -> anyhow::Result<Outcome> {
    let unreadable = || format!("{} was written, but cannot be read back", path.display());
    let capture = Capture::open(&path).with_context(unreadable)?;
    let draws = api::outline(&capture).with_context(unreadable)?.draws().count();
    let file = format!("{} ({}, {})", path.display(), text::size(capture.file_bytes()), text::count(draws, "draw"));
    let description = capture.description();
    let line = match (&description.incomplete, capture.frames()) {
        (Some(incomplete), _) => format!("kept a partial capture in {file}: {}", text::incomplete(incomplete)),
        (None, [_, .., last]) => format!("captured frames {first_frame} to {} in {file}", last.number),
        (None, _) => format!("captured frame {first_frame} in {file}"),
    };
    say!("{line}");
    text::say_notes(&description.notes);
    Ok(if description.incomplete.is_some() { Outcome::Failed(line) } else { Outcome::Complete { path, first_frame } })
}
