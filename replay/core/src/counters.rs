//! Hardware counters: which to read, around which events, and in which passes.
//!
//! They are read after everything has been timed, since counting stalls the GPU and may change its clock.

pub mod known;
#[cfg(test)]
mod tests;

use crate::{Error, Measurements, Progress};
use known::{Known, Scale};
use retake_format::{Note, NoteKind};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

pub const ACTIVITY: &str = "reading hardware counters";
pub const SUBJECT: &str = "hardware counters";
/// No pass begins that is expected to end later than this, except the first.
const BUDGET: Duration = Duration::from_secs(5);
const MAX_EVENTS: usize = 32;
/// For a driver that has counters, and offers none or refuses them.
pub const INTEL_PERMISSION: &str = "Intel's drivers need root, or the sysctl dev.i915.perf_stream_paranoid=0 \
    (dev.xe.observation_paranoid=0 with the xe kernel driver)";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Counters {
    /// The extension or the library. `None` if the device has neither.
    pub source: Option<String>,
    pub passes: usize,
    pub readings: Vec<Reading>,
    /// What was refused, failed or left out.
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// One event, or more where the counters cannot be read around so little.
    pub events: Range<usize>,
    /// By the driver's names.
    pub values: BTreeMap<String, Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Value {
    pub raw: f64,
    /// What the counter that it is [a share of](Scale::ShareOf) read in the same pass.
    pub whole: Option<f64>,
}

/// What an API's player supplies.
pub trait Counting {
    /// `None` if the driver has no counters, and [`Error::Unavailable`] if it withholds them.
    fn counters(&mut self) -> Result<Option<Box<dyn Source + '_>>, Error>;
    /// Plays the frames with nothing added, and waits for them to end.
    fn play_plainly(&mut self) -> Result<(), Error>;
    fn device_uuid(&self) -> Option<[u8; 16]>;
}

/// Counters that are ready to be read.
pub trait Source {
    fn name(&self) -> &'static str;
    fn offered(&self) -> Vec<String>;
    fn fits_one_pass(&self, counters: &[&str]) -> bool;
    /// Reads counters that fit one pass, around each of `events`, which rise. Draws after the last may be left out.
    /// With [`Error::Unavailable`], the player can still be used.
    fn read(&mut self, counters: &[&str], events: &[usize]) -> Result<Vec<Sample>, Error>;

    /// The clock that the budget is kept by.
    fn now(&self) -> Instant {
        Instant::now()
    }
}

/// The events of a sample that is of all the frames.
pub const WHOLE_FRAME: Range<usize> = 0..u32::MAX as usize;
/// Some events, and a value for each counter of a pass.
pub type Sample = (Range<usize>, Vec<Option<f64>>);
/// Opens a source from outside the API, if the device has one.
pub type OpenSource = for<'p> fn(&'p mut dyn Counting) -> Result<Option<Box<dyn Source + 'p>>, Error>;

/// The events that are worth counting, in rising order.
pub fn costliest(measured: &Measurements) -> Vec<usize> {
    let timed = measured.events.iter().enumerate().filter_map(|(event, timing)| Some((timing.as_ref()?.gpu_ns, event)));
    let mut timed: Vec<_> = timed.filter(|(_, event)| measured.outline.events[*event].kind.is_draw()).collect();
    timed.sort_unstable_by_key(|(ns, event)| (std::cmp::Reverse(*ns), *event));
    let mut events: Vec<usize> = timed.into_iter().take(MAX_EVENTS).map(|(_, event)| event).collect();
    events.sort_unstable();
    events
}

pub(crate) fn read(
    player: &mut dyn Counting,
    fallback: OpenSource,
    events: &[usize],
    progress: &Progress,
) -> Result<Counters, Error> {
    progress.step(ACTIVITY, 0, 0)?;
    let mut counters = Counters::default();
    let own: OpenSource = |player| player.counters();
    for open in [own, fallback] {
        match open(player).and_then(|found| found.map(|mut it| counters.fill(&mut *it, events, progress)).transpose()) {
            Ok(Some(())) => break,
            Ok(None) => {}
            Err(Error::Unavailable(why)) => {
                counters.notes.push(Note::new(NoteKind::Remark, SUBJECT, why));
                break;
            }
            Err(error) => return Err(error),
        }
    }
    Ok(counters)
}

/// Counters that are read together, and those of them that are wanted for themselves.
#[derive(Default)]
struct Pass<'a> {
    counters: Vec<&'a str>,
    /// Each with the counter that it is a share of.
    wanted: Vec<(&'a str, Option<&'a str>)>,
}

impl Counters {
    fn fill(&mut self, source: &mut dyn Source, events: &[usize], progress: &Progress) -> Result<(), Error> {
        self.source = Some(source.name().to_owned());
        let offered = source.offered();
        let (passes, too_wide) = plan(source, &offered);
        if passes.is_empty() && too_wide.is_empty() {
            let (count, name) = (offered.len(), source.name());
            return Err(Error::Unavailable(format!(
                "Retake knows the meaning of none of the {count} that {name} offers"
            )));
        }
        self.leave_out(too_wide, "each of which needs several passes");
        let start = source.now();
        for (done, pass) in passes.iter().enumerate() {
            if done > 0 && (source.now() - start).mul_f64(1.0 + 1.0 / done as f64) > BUDGET {
                let unread = passes[done..].iter().flat_map(|pass| &pass.wanted).map(|(name, _)| *name);
                self.leave_out(unread.collect(), &format!("to stay within {} s", BUDGET.as_secs()));
                break;
            }
            progress.step(ACTIVITY, done, passes.len())?;
            source.read(&pass.counters, events)?.into_iter().for_each(|sample| self.add(pass, sample));
            self.passes += 1;
        }
        // Work always takes some cycles, so nothing was counted.
        if self.passes > 0 && self.readings.iter().flat_map(|it| it.values.values()).all(|value| value.raw == 0.0) {
            self.readings.clear();
            return Err(Error::Unavailable(format!("{} counted nothing", source.name())));
        }
        let is_read = |name: &str, event: &usize| {
            self.readings.iter().any(|reading| reading.events.contains(event) && reading.values.contains_key(name))
        };
        let tried = passes[..self.passes].iter().flat_map(|pass| &pass.wanted).map(|(name, _)| *name);
        let unread = tried.filter(|name| !events.iter().all(|event| is_read(name, event))).collect();
        self.leave_out(unread, "for the draws where they gave no true value");
        Ok(())
    }

    fn add(&mut self, pass: &Pass, (events, values): Sample) {
        let read = |name: &str| {
            let position = pass.counters.iter().position(|counter| *counter == name)?;
            values.get(position).copied()?.filter(|value| value.is_finite() && *value >= 0.0)
        };
        let value = |&(name, of): &(&str, Option<&str>)| {
            let whole = if let Some(of) = of { Some(read(of).filter(|whole| *whole > 0.0)?) } else { None };
            Some((name.to_owned(), Value { raw: read(name)?, whole }))
        };
        let values = pass.wanted.iter().filter_map(value);
        match self.readings.iter_mut().find(|reading| reading.events == events) {
            Some(reading) => reading.values.extend(values),
            None => self.readings.push(Reading { events, values: values.collect() }),
        }
    }

    fn leave_out(&mut self, names: Vec<&str>, why: &str) {
        if !names.is_empty() {
            self.notes.push(Note::new(NoteKind::Remark, SUBJECT, format!("left out, {why}: {}", names.join(", "))));
        }
    }
}

/// Puts each known counter, in the table's order, into the first pass that has room. Also gives those that fit none.
fn plan<'a>(source: &dyn Source, offered: &'a [String]) -> (Vec<Pass<'a>>, Vec<&'a str>) {
    let find = |name: &str| offered.iter().map(String::as_str).find(|own| known::is_named(own, name));
    let available = |known: &Known| match known.scale {
        Scale::ShareOf(whole) => Some((find(known.name)?, Some(find(whole)?))),
        _ => Some((find(known.name)?, None)),
    };
    let (mut passes, mut too_wide) = (Vec::<Pass>::new(), Vec::new());
    for (name, whole) in known::TABLE.iter().filter_map(available) {
        passes.push(Pass::default());
        let room = passes.iter_mut().find_map(|pass| {
            let more = [name].into_iter().chain(whole).filter(|counter| !pass.counters.contains(counter));
            let counters: Vec<&str> = pass.counters.iter().copied().chain(more).collect();
            source.fits_one_pass(&counters).then_some((pass, counters))
        });
        match room {
            Some((pass, counters)) => {
                pass.counters = counters;
                pass.wanted.push((name, whole));
            }
            None => too_wide.push(name),
        }
        passes.retain(|pass| !pass.wanted.is_empty());
    }
    (passes, too_wide)
}
