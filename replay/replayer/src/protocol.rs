//! What a client and a replaying process say to each other, as MessagePack. It is the same through ssh.
//!
//! The client asks one question at a time, and gets pulses and pictures until an answer or a failure ends it.

use crate::{Error, Target};
use retake_format::{Api, Driver, Picture};
use retake_replay::counters::Counters;
use retake_replay::edits::{Edit, Refusal, Tried};
use retake_replay::inspect::Query;
use retake_replay::shaders::Compilation;
use retake_replay::{Activity, Inspection, Look, Measurements, PictureCheck, Replayed};
use retake_replay_vulkan::trim::Reads;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{self, BufWriter, Read, Write};
use std::time::Duration;

/// Both ends must be of one version.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
pub const PULSE: Duration = Duration::from_millis(100);
/// An image of 16,384 texels on a side takes half of this.
const MAX_MESSAGE_BYTES: u64 = 8 << 30;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MeasureOptions {
    /// How long the experiments may take. With none, none is run.
    pub budget: Duration,
    /// Measure the device's peaks even if they are cached.
    pub fresh_peaks: bool,
    /// Read hardware counters around the costliest draws, if the device has any.
    pub counters: bool,
    /// Trace the costliest draws' shaders and measure their own peaks. Without this, every speed of light is rough.
    pub demands: bool,
}

impl Default for MeasureOptions {
    fn default() -> Self {
        Self { budget: Duration::from_secs(20), fresh_peaks: false, counters: true, demands: true }
    }
}

impl MeasureOptions {
    pub const WITHOUT_EXPERIMENTS: Self =
        Self { budget: Duration::ZERO, fresh_peaks: false, counters: false, demands: false };
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplayOptions {
    pub passes: u64,
    /// Take the picture just after this draw, in place of the presented ones. The picture is then not checked.
    pub until_draw: Option<usize>,
}

impl Default for ReplayOptions {
    fn default() -> Self {
        Self { passes: 1, until_draw: None }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ShaderOptions {
    /// Compile for this GPU, in place of the device that replays.
    pub target: Option<Target>,
    pub disassembly: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Played {
    pub replayed: Replayed,
    pub passes: u64,
    /// The last picture of the last pass.
    pub last: Option<Picture>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer<T> {
    pub value: T,
    /// Whether the frame that it comes from is the captured one.
    pub picture: PictureCheck,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// For another machine: this many bytes of a capture follow, and later questions are about it.
    Load {
        device: Option<String>,
        bytes: u64,
    },
    Ask(Question),
    /// The question still ends with an answer or a failure.
    Cancel,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    Devices(Api),
    IsConfined,
    Replay {
        options: ReplayOptions,
        shows_every_picture: bool,
    },
    Measure(MeasureOptions),
    Target(usize),
    Look(usize),
    Inspect(Query),
    /// Around each of these events.
    Counters(Vec<usize>),
    /// Its reply is `Measure`.
    Time,
    /// Only as the first question to a process, whose driver it needs to start in its own way.
    Shaders(ShaderOptions),
    /// What shaders read through addresses and descriptor arrays. Only as the first question too, since it changes them.
    WatchedReads,
    Try(Vec<Edit>),
    /// The experiments and the speed of light of this one draw. Its reply is `Measure`.
    Examine(usize),
    /// The replies to these two are `Measure` too.
    TimeBriefly(Option<retake_replay::Method>),
    Count,
}

impl Question {
    /// The draws that it is about.
    pub fn draws(&self) -> &[usize] {
        match self {
            Self::Devices(_)
            | Self::IsConfined
            | Self::Measure(_)
            | Self::Counters(_)
            | Self::Time
            | Self::TimeBriefly(_)
            | Self::Count
            | Self::WatchedReads
            | Self::Try(_)
            | Self::Shaders(_) => &[],
            Self::Replay { options, .. } => options.until_draw.as_slice(),
            Self::Target(draw) | Self::Look(draw) | Self::Examine(draw) => std::slice::from_ref(draw),
            Self::Inspect(query) => query.draws(),
        }
    }

    /// Whether asking again would only give the same answer.
    pub fn has_one_answer(&self) -> bool {
        matches!(self, Self::Target(_) | Self::Look(_) | Self::Inspect(_))
    }
}

/// Each question's, under the same name.
#[derive(Clone, Serialize, Deserialize)]
pub enum Reply {
    Devices(Vec<Driver>),
    IsConfined(bool),
    Replay(Played),
    Measure(Box<Measurements>),
    Target(Picture),
    Look(Box<Look>),
    Inspect(Inspection),
    Counters(Counters),
    Shaders(Compilation),
    WatchedReads(Reads),
    Try(Result<Box<Tried>, Refusal>),
}

/// The value in an answer whose reply must be of this kind.
macro_rules! replied {
    ($answer:expr, $kind:ident) => {
        match $answer {
            $crate::Answer { value: $crate::protocol::Reply::$kind(value), picture } => {
                Ok($crate::Answer { value, picture })
            }
            _ => Err($crate::Error::Failed("the replayer answered another question".into())),
        }
    };
}
pub(crate) use replied;

#[derive(Serialize, Deserialize)]
pub enum Report {
    /// Sent at a steady rate while a question is open. `beats` changes only if the work gets anywhere.
    Pulse {
        beats: u64,
        call: Option<usize>,
        activity: Activity,
    },
    Picture(Picture),
    Answer(Answer<Reply>),
    /// After a fatal failure the process ends.
    Failed {
        error: Error,
        is_fatal: bool,
    },
}

pub fn send(out: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    rmp_serde::encode::write_named(&mut out, message).map_err(io::Error::other)?;
    out.flush()
}

/// A message, and how many bytes it took. The end of the stream is an error too.
pub fn receive<T: DeserializeOwned>(source: impl Read) -> Result<(T, u64), rmp_serde::decode::Error> {
    let mut source = source.take(MAX_MESSAGE_BYTES);
    Ok((rmp_serde::from_read(&mut source)?, MAX_MESSAGE_BYTES - source.limit()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use retake_replay::inspect::Texels;

    #[test]
    fn texels_arrive_bit_for_bit_and_a_message_ends_where_the_next_begins() {
        let texels = Texels { width: 1, height: 1, rgba: vec![[f32::NAN, f32::INFINITY, -0.0, 0.25]] };
        let mut bytes = Vec::new();
        send(&mut bytes, &Reply::Inspect(Inspection::Image(texels.clone()))).unwrap();
        let first = bytes.len() as u64;
        send(&mut bytes, &Request::Cancel).unwrap();

        let mut stream = &bytes[..];
        let (Reply::Inspect(Inspection::Image(arrived)), length) = receive(&mut stream).unwrap() else { panic!() };
        assert_eq!((arrived.rgba[0].map(f32::to_bits), length), (texels.rgba[0].map(f32::to_bits), first));
        assert!(matches!(receive(&mut stream), Ok((Request::Cancel, _))));
        assert!(receive::<Request>(&mut stream).is_err());
    }
}
