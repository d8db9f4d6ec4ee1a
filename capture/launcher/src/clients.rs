//! The shims that have greeted the launcher, each with the memory that it shares.

use crate::processes;
use retake_runtime::wire::Client;
use retake_runtime::{Layer, Page, STEADY_FRAMES};
use std::cell::Cell;
use std::io;

/// One shim in one process.
pub struct Attached {
    pub client: Client,
    pub page: Page,
    /// It has been seen to go on drawing, though too slowly to have many frames.
    pub is_lasting: Cell<bool>,
}

/// How much a shim's program looks like the game, the least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It has ended no frame.
    Idle,
    /// It has shown none.
    OffScreen,
    /// It has shown a few, as a splash screen does.
    Brief,
    Steady,
}

impl Attached {
    pub fn standing(&self) -> Standing {
        match self.page.frames() {
            0 => Standing::Idle,
            _ if !self.page.presents() => Standing::OffScreen,
            ..STEADY_FRAMES if !self.is_lasting.get() => Standing::Brief,
            _ => Standing::Steady,
        }
    }

    pub fn is_alive(&self) -> bool {
        processes::is_alive(self.client.pid)
    }

    /// Whether it has shown nothing, and ended no more than the one frame that an exit ends.
    pub fn only_probed(&self) -> bool {
        self.standing() <= Standing::OffScreen && self.page.frames() <= 1
    }
}

#[derive(Default)]
pub struct Clients(Vec<Attached>);

impl Clients {
    /// Returns the shim, unless it was known already.
    pub fn register(&mut self, client: &Client) -> io::Result<Option<&Attached>> {
        if self.find(client).is_some() {
            return Ok(None);
        }
        tracing::info!(pid = client.pid, program = client.program, api = api_name(client.layer), "a shim attached");
        self.0.push(Attached { client: client.clone(), page: Page::open(&client.page)?, is_lasting: Cell::new(false) });
        Ok(self.0.last())
    }

    pub fn find(&self, client: &Client) -> Option<&Attached> {
        self.0.iter().find(|shim| shim.client.page == client.page)
    }

    /// Oldest first, including those whose process has ended.
    pub fn all(&self) -> &[Attached] {
        &self.0
    }

    pub fn living(&self) -> impl Iterator<Item = &Attached> {
        self.0.iter().filter(|shim| shim.is_alive())
    }

    /// One for each process, oldest first: of a process's shims, the one that most looks like the game.
    pub fn by_process(&self) -> impl Iterator<Item = &Attached> {
        let merit = |shim: &&Attached| (shim.standing(), shim.page.frames());
        self.0.iter().filter(move |shim| {
            let best = self.0.iter().filter(|other| other.client.pid == shim.client.pid).max_by_key(merit);
            best.is_some_and(|best| std::ptr::eq(best, *shim))
        })
    }

    /// Whether this shim has shown nothing while another has done more.
    pub fn is_outdone(&self, client: &Client) -> bool {
        let own = self.find(client).map_or(Standing::Idle, Attached::standing);
        own < Standing::Brief && self.0.iter().any(|other| other.standing() > own)
    }

    pub fn request_capture(&self, is_wanted: impl Fn(&Client) -> bool) {
        for shim in self.living().filter(|shim| is_wanted(&shim.client)) {
            tracing::info!(pid = shim.client.pid, frame = shim.page.frames(), "asking for a capture");
            shim.page.request_capture();
        }
    }
}

pub fn api_name(layer: Layer) -> &'static str {
    match layer {
        Layer::Gl => "OpenGL",
        Layer::Vulkan => "Vulkan",
    }
}
