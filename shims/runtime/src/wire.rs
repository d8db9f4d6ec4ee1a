//! What a shim sends to the launcher's socket. Both sides come from one build, so this is no stable format.
//!
//! A connection is a run of records. It opens with [`Message::Hello`], and carries at most one status message; or
//! with [`Message::Begin`], and stands for one capture, whose records go to its [spool](crate::spool).
//! None stays open between captures: games close descriptors that
//! they do not know.

use crate::{Layer, RawStack};
use retake_format::codec::{Decoder, encode_call};
use retake_format::live::Timeline;
use retake_format::{Api, Call, Driver, Note, Section, Value};
use serde::{Deserialize, Serialize};
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A launcher that does nothing for this long is given up on, so that it cannot hang the game.
const PATIENCE: Duration = Duration::from_secs(30);
const SETUP_CALL: u8 = 0;
const FRAME_CALL: u8 = 1;
const MESSAGE: u8 = 2;
const HEADER_BYTES: usize = 9;

/// One shim in one process.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Client {
    pub pid: u32,
    pub program: String,
    pub layer: Layer,
    pub page: PathBuf,
}

/// Where the program draws, and so where its hotkey is pressed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Window {
    /// `display` is in the form of `$DISPLAY`. `id` may be a GLX drawable or a child of the window that has the focus.
    X11 {
        display: String,
        id: u32,
    },
    Wayland,
}

impl Window {
    /// The id for a program that has an X11 display to itself.
    pub const ANY: u32 = 0;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Message {
    Hello(Client),
    Window(Window),
    /// Something that the user should see now.
    Say(String),
    /// The payload is a [`measurement`] of frames.
    Measured,

    Begin {
        client: Client,
        api: Api,
        driver: Driver,
        first_frame: u64,
    },
    Note(Note),
    /// The payload is the attachment.
    Attach {
        name: String,
    },
    /// The payload is the [`RawStack`] of the last call.
    Caller,
    /// With a size, the payload is the presented picture.
    EndFrame {
        number: u64,
        boundary: String,
        size: Option<(u32, u32)>,
    },
    Finish,
    /// Discard this capture. With no reason, the shim will try again or another is recording, and nothing is said.
    Abandon {
        reason: Option<String>,
    },

    /// The one status message that is answered. The payload is the text of a Wayland keymap, and the answer is a
    /// `Result<Keymap, String>` as JSON.
    CompileKeymap,
}

#[derive(Debug, PartialEq)]
pub enum Record {
    Call(Section, Call),
    Message(Message, Vec<u8>),
}

/// The record goes on for `following` bytes after `body`.
fn put_record(tag: u8, following: usize, out: &mut Vec<u8>, body: impl FnOnce(&mut Vec<u8>)) {
    out.clear();
    out.resize(HEADER_BYTES, tag);
    body(out);
    let length = (out.len() - HEADER_BYTES + following) as u64;
    out[1..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());
}

/// Any `data_bytes` that follow the call are its last argument.
pub(crate) fn put_call(section: Section, call: &Call, data_bytes: usize, out: &mut Vec<u8>) {
    put_record(if section == Section::Setup { SETUP_CALL } else { FRAME_CALL }, data_bytes, out, |out| {
        encode_call(call, out)
    });
}

pub(crate) fn put_message(message: &Message, payload: &[u8], out: &mut Vec<u8>) {
    put_record(MESSAGE, 0, out, |out| {
        serde_json::to_writer(&mut *out, message).expect("the page's path came from JSON, and the rest is text");
        out.push(0);
        out.extend_from_slice(payload);
    });
}

/// A timeline with the stacks of its slow calls.
pub(crate) fn measurement(timeline: &Timeline, callers: &[RawStack]) -> Vec<u8> {
    let mut payload = serde_json::to_vec(timeline).expect("a timeline is numbers and text");
    payload.push(0);
    callers.iter().for_each(|stack| stack.put(&mut payload));
    payload
}

pub fn read_measurement(payload: &[u8]) -> serde_json::Result<(Timeline, Vec<RawStack>)> {
    let (json, stacks) = payload.split_at(payload.iter().position(|byte| *byte == 0).unwrap_or(payload.len()));
    Ok((serde_json::from_slice(json)?, RawStack::read_all(stacks.get(1..).unwrap_or_default()).collect()))
}

/// The next record. A connection that ends, even inside a record, gives `None`.
pub fn read_record(source: &mut impl Read) -> io::Result<Option<Record>> {
    let mut header = [0; HEADER_BYTES];
    match source.read_exact(&mut header) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
        other => other?,
    }
    let [tag, length @ ..] = header;
    let length = u64::from_le_bytes(length);
    let mut body = Vec::with_capacity(length.min(1 << 28) as usize);
    if (source.take(length).read_to_end(&mut body)? as u64) < length {
        return Ok(None);
    }
    if tag == MESSAGE {
        let end = body.iter().position(|byte| *byte == 0).ok_or(io::ErrorKind::InvalidData)?;
        return Ok(Some(Record::Message(serde_json::from_slice(&body[..end])?, body.split_off(end + 1))));
    }
    let section = if tag == SETUP_CALL { Section::Setup } else { Section::Frames };
    let mut decoder = Decoder::new(&body);
    let (mut call, data_bytes) = (decoder.call().map_err(io::Error::other)?, decoder.rest().len());
    if let Some(last) = call.args.last_mut().filter(|_| data_bytes > 0) {
        body.drain(..body.len() - data_bytes);
        *last = Value::Bytes(body);
    }
    Ok(Some(Record::Call(section, call)))
}

pub(crate) fn connect(socket: &Path) -> io::Result<UnixStream> {
    let stream = UnixStream::connect(socket)?;
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.set_read_timeout(Some(PATIENCE))?;
    Ok(stream)
}

/// Like `write_all`, but a dead launcher must not raise SIGPIPE in the game.
pub(crate) fn send(stream: &UnixStream, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        // SAFETY: the pointer and length are those of a live slice.
        let sent = unsafe { libc::send(stream.as_raw_fd(), bytes.as_ptr().cast(), bytes.len(), libc::MSG_NOSIGNAL) };
        match usize::try_from(sent).map_err(|_| io::Error::last_os_error()) {
            Ok(sent) => bytes = &bytes[sent..],
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
