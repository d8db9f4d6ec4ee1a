//! A nameless file that a capture's records wait in, until the launcher compresses them.
//!
//! The launcher makes it and hands it over the connection, so that it works inside a sandbox too. Writing there
//! directly keeps the game's pause from depending on how soon another process gets a core.

use crate::wire;
use rustix::io::{Errno, retry_on_intr};
use rustix::net::{self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags};
use rustix::process::{Resource, getrlimit};
use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;

/// The launcher's answer to [`Message::Begin`](wire::Message::Begin). The shim ends the connection when it has written
/// its last record; anything that it sends before that is the text of an error.
pub fn hand_over(file: &File, connection: &UnixStream) -> io::Result<()> {
    let (mut space, files) = ([MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))], [file.as_fd()]);
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(&files));
    net::sendmsg(connection, &[IoSlice::new(&[0])], &mut control, SendFlags::NOSIGNAL)?;
    Ok(())
}

/// The shim's end.
pub(crate) struct Spool {
    connection: UnixStream,
    file: File,
}

impl Spool {
    /// Sends the opening record, and waits for the launcher's answer.
    pub fn open(connection: UnixStream, begin: &[u8]) -> Option<Self> {
        wire::send(&connection, begin).ok()?;
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let flags = RecvFlags::CMSG_CLOEXEC;
        retry_on_intr(|| net::recvmsg(&connection, &mut [IoSliceMut::new(&mut [0])], &mut control, flags)).ok()?;
        let RecvAncillaryMessage::ScmRights(mut files) = control.drain().next()? else { return None };
        Some(Self { file: files.next()?.into(), connection })
    }

    /// Returns whether it is worth going on.
    pub fn write(&self, bytes: &[u8], position: u64) -> bool {
        // Any other answer means that the launcher is gone, or that the game has closed descriptors that it does not
        // know, and may have opened files of its own in their place.
        if net::recv(&self.connection, &mut [0], RecvFlags::DONTWAIT | RecvFlags::PEEK) != Err(Errno::AGAIN) {
            return false;
        }
        // Passing the limit would raise SIGXFSZ in the game.
        let fits = getrlimit(Resource::Fsize).current.is_none_or(|limit| position + bytes.len() as u64 <= limit);
        let written = if fits { self.file.write_all_at(bytes, position) } else { Err(Errno::FBIG.into()) };
        written.inspect_err(|error| _ = wire::send(&self.connection, error.to_string().as_bytes())).is_ok()
    }

    /// Closing would not do: a forked child may hold the connection too.
    pub fn end(&self) {
        self.connection.shutdown(Shutdown::Write).ok();
    }
}
