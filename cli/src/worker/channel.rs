//! What the child tells the parent: a line of JSON a report, with a picture's pixels after its line.
//!
//! The channel is a socket on the child's standard input, which no driver prints to.

use retake_replay::Activity;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub enum Report {
    /// Sent at a steady rate, whether or not the work gets anywhere.
    Pulse {
        beats: u64,
        call: Option<usize>,
        activity: Activity,
    },
    Picture {
        width: u32,
        height: u32,
    },
    /// The job's output, as JSON.
    Done(String),
    Failed {
        message: String,
        bad_input: bool,
    },
}
