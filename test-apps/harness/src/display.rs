//! A private X server.

use crate::{Picture, Running, Sandbox, picture};
use std::path::PathBuf;

pub(crate) struct Display {
    server: Running,
    screen: PathBuf,
    pub name: String,
}

impl Display {
    pub fn start(sandbox: &Sandbox, [width, height]: [u32; 2]) -> Self {
        let options = format!("-displayfd 1 -screen 0 {width}x{height}x24 -fbdir . -nolisten tcp -nocursor -noreset");
        let mut server = sandbox.start(&["Xvfb"].into_iter().chain(options.split(' ')).collect::<Vec<_>>());
        server.until("Xvfb is ready", |server| server.stdout().ends_with('\n'));
        Self { name: format!(":{}", server.stdout().trim()), screen: sandbox.path("Xvfb_screen0"), server }
    }

    /// The top left corner of the screen, which Xvfb keeps in a file in XWD format.
    pub fn corner(&self, size: [u32; 2]) -> Picture {
        let dump = std::fs::read(&self.screen).unwrap();
        let field = |index: usize| u32::from_be_bytes(dump[4 * index..][..4].try_into().unwrap()) as usize;
        let (header_bytes, row_bytes, colours) = (field(0), field(12), field(19));
        let rows = dump[header_bytes + 12 * colours..].chunks(row_bytes).take(size[1] as usize);
        picture::from_rows(size, rows.map(|row| &row[..4 * size[0] as usize]), [2, 1, 0])
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        // Asked, not killed, so that it removes its socket and its screen file.
        self.server.signal(libc::SIGTERM);
    }
}
