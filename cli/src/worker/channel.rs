//! What the child tells the parent: a line of JSON a report, with a picture's pixels after its line.
//!
//! The channel is a socket on the child's standard input, which no driver prints to.

use retake_replay::Activity;
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, Write};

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

pub fn send(channel: &mut impl Write, message: &impl Serialize, payload: &[u8]) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    channel.write_all(&line)?;
    channel.write_all(payload)
}

pub fn receive<T: serde::de::DeserializeOwned>(channel: &mut impl BufRead) -> io::Result<T> {
    let mut line = Vec::new();
    channel.read_until(b'\n', &mut line)?;
    Ok(serde_json::from_slice(&line)?)
}
