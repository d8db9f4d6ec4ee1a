//! Measures captures on another machine through the user's own `ssh`, with no daemon and no port.
//!
//! The far side is `retake remote`, which talks on its standard input and output: a greeting, and then for each
//! [`Request`] and the capture that follows it, [`Reply`]s up to a last one. All but the captures are lines of JSON.

mod client;
mod server;

pub use client::{Connection, Host, Ssh};
pub use server::serve;

use retake_replay::{Activity, MeasureRequest};
use serde::{Deserialize, Serialize};

pub const SUBCOMMAND: &str = "remote";
/// The greeting is this and a version. Login scripts may print anything before it.
const GREETING: &str = "retake-remote ";
const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
struct Request {
    measure: MeasureRequest,
    capture_bytes: u64,
}

#[derive(Serialize, Deserialize)]
enum Reply<M> {
    Progress(Activity),
    Done(M),
    Failed { message: String, bad_input: bool },
}
