//! Messages between Retake's own processes: one line of JSON each.

use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::{self, BufRead, Write};

pub fn send(out: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    out.write_all((serde_json::to_string(message)? + "\n").as_bytes())
}

/// The end of the stream is an error too.
pub fn receive<T: DeserializeOwned>(source: &mut impl BufRead) -> io::Result<T> {
    let mut line = Vec::new();
    source.read_until(b'\n', &mut line)?;
    Ok(serde_json::from_slice(&line)?)
}
