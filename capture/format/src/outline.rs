//! The work in a capture, in the order that the GPU is given it.
//!
//! Each API's schema crate derives this from the calls, with no GPU. It is the one numbering of draws that `info`,
//! `profile` and `--until-draw` share.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub events: Vec<Event>,
    /// In order of their beginnings, so an outer range stands before those inside it.
    pub ranges: Vec<Range>,
    /// The library that turned the program's calls of another API into these, such as DXVK.
    #[serde(default)]
    pub translator: Option<String>,
    /// The positions, in order, of the events that the translator added and the program never asked for.
    #[serde(default)]
    pub translators_own: Vec<usize>,
}

impl Outline {
    /// Draws and dispatches: the one at position K is draw K.
    pub fn draws(&self) -> impl Iterator<Item = &Event> {
        self.events.iter().filter(|event| event.kind.is_draw())
    }

    /// The translator's name, if the event at this position is its own work.
    pub fn translator_of(&self, event: usize) -> Option<&str> {
        self.translator.as_deref().filter(|_| self.translators_own.binary_search(&event).is_ok())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub kind: EventKind,
    pub command: String,
    /// Where the call stands, counting the setup calls and then the frame calls. A command buffer recorded before
    /// the trigger lies in the setup.
    pub call: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EventKind {
    Draw,
    Dispatch,
    Clear,
    /// Copies, blits, resolves, uploads and read-backs.
    Transfer,
}

impl EventKind {
    pub fn is_draw(self) -> bool {
        matches!(self, Self::Draw | Self::Dispatch)
    }
}

/// A run of events that belong together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Range {
    pub kind: RangeKind,
    /// A marker's name is the program's own text.
    pub name: String,
    /// Positions in [`Outline::events`].
    pub events: std::ops::Range<usize>,
}

impl Range {
    /// The name of a pass of dispatches, until more is known of it.
    pub const DISPATCHES: &str = "dispatches";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RangeKind {
    /// A render pass, or in OpenGL a run of work on one framebuffer; or a run of dispatches.
    Pass,
    /// A debug group or label.
    Marker,
}
