//! Drains a capture's connection on a thread of its own, so that the game does not wait for compression.

use super::program::is_alive;
use retake_runtime::Page;
use std::io::{self, Cursor, ErrorKind, Read};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::Duration;

const BLOCK_BYTES: u64 = 256 << 10;
/// With 512 MiB waiting, the game is held up after all.
const MAX_BLOCKS: usize = 2048;

/// What the shim sent, then what it left in its page. Dropping it closes the connection.
pub struct ReadAhead {
    blocks: Receiver<Vec<u8>>,
    block: Cursor<Vec<u8>>,
}

impl ReadAhead {
    /// `received` bytes have been taken from `stream` already.
    pub fn start(stream: UnixStream, mut received: u64, page: Arc<Page>, pid: u32) -> io::Result<Self> {
        stream.set_read_timeout(Some(Duration::from_millis(100)))?;
        let (sender, blocks) = sync_channel(MAX_BLOCKS);
        std::thread::spawn(move || {
            loop {
                // A forked child may keep the connection open long after the game has died.
                let was_alive = is_alive(pid);
                let mut block = Vec::new();
                let open = match (&stream).take(BLOCK_BYTES).read_to_end(&mut block) {
                    Ok(length) => length as u64 == BLOCK_BYTES,
                    Err(error) => error.kind() == ErrorKind::WouldBlock && was_alive,
                };
                received += block.len() as u64;
                if !open {
                    block.extend(page.unsent(received));
                }
                if (!block.is_empty() && sender.send(block).is_err()) || !open {
                    return;
                }
            }
        });
        Ok(Self { blocks, block: Cursor::default() })
    }
}

impl Read for ReadAhead {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.block.position() == self.block.get_ref().len() as u64 {
            self.block = Cursor::new(self.blocks.recv().unwrap_or_default());
        }
        self.block.read(buffer)
    }
}
