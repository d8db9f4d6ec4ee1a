//! The launcher's end of a capture's spool. Compression starts when the capture has ended, so the game neither waits
//! for it nor shares the processor with it during the pause.

use crate::compression::Compression;
use crate::processes::is_alive;
use retake_runtime::Page;
use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

const BLOCK_BYTES: usize = 256 << 10;

pub struct Spool {
    connection: UnixStream,
    file: File,
}

impl Spool {
    /// The game waits for this.
    pub fn offer(connection: UnixStream, folder: &Path) -> io::Result<Self> {
        let file = tempfile::tempfile_in(folder)?;
        retake_runtime::spool::hand_over(&file, &connection)?;
        connection.set_read_timeout(Some(Duration::from_millis(100)))?;
        Ok(Self { connection, file })
    }

    /// Waits for the shim's last record. Gives what it wrote, and then what it left in its page.
    pub fn records<'a>(
        mut self,
        page: &Page,
        pid: u32,
        compression: &'a Compression,
    ) -> io::Result<impl Read + use<'a>> {
        let mut fault = Vec::new();
        // A forked child may keep the connection open long after the game has died.
        while self.connection.read_to_end(&mut fault).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
            && is_alive(pid)
        {}
        if !fault.is_empty() {
            return Err(io::Error::other(String::from_utf8_lossy(&fault)));
        }
        let written = self.file.metadata()?.len();
        Ok(BufReader::with_capacity(BLOCK_BYTES, compression.reading(self.file.take(written), written))
            .chain(io::Cursor::new(page.unsent(written))))
    }
}
