//! Whether a context is rendering conditionally, for which there is no query.

use retake_gl_schema::abi::Words;
use retake_gl_schema::{Command, id};

#[derive(Clone, Copy)]
pub struct Condition {
    pub query: u32,
    pub mode: u32,
}

pub fn watches(command: &Command) -> bool {
    matches!(command.canonical, id::glBeginConditionalRender | id::glEndConditionalRender)
}

/// The condition after a command that is watched. Beginning a second one is an error, and changes nothing.
pub fn after(before: Option<Condition>, command: &Command, words: &Words) -> Option<Condition> {
    let begun = Condition { query: words[0] as u32, mode: words[1] as u32 };
    (command.canonical == id::glBeginConditionalRender).then(|| before.unwrap_or(begun))
}
