//! The shims that have greeted the launcher, each with the memory that it shares.

use crate::processes;
use retake_runtime::wire::Client;
use retake_runtime::{Layer, Page};
use std::io;

/// One shim in one process.
pub struct Attached {
    pub client: Client,
    pub page: Page,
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
        self.0.push(Attached { client: client.clone(), page: Page::open(&client.page)? });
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
        self.0.iter().filter(|shim| processes::is_alive(shim.client.pid))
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
