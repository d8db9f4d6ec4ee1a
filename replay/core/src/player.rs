//! All that an API supplies. Each method that plays makes one pass: it rewinds, and then runs the captured frames.

pub use crate::experiments::{Outcome, Trial};

use crate::counters::Counting;
use crate::demands::Survey;
use crate::edits::{Refusal, ScopedEdit, Side};
use crate::inspect::mesh::Vertices;
use crate::inspect::{Coverage, History, Look, Pixel, Primitives, Texels, Usage};
use crate::peaks::Effort;
use crate::probes::Probe;
use crate::{Error, Work};
use retake_format::{Driver, Note, Outline, Picture};
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

/// A capture that is loaded on a device. Events are named by their positions in the outline.
pub trait Player: Timed + Inspected + Counting {}

impl<T: Timed + Inspected + Counting> Player for T {}

/// What the measuring driver needs. Times are raw nanoseconds, and `None` where the clock gave no true reading.
pub trait Timed {
    /// "opengl" or "vulkan".
    fn api(&self) -> &'static str;
    fn driver(&self) -> Driver;
    fn outline(&self) -> &Outline;
    /// What the passes so far could not reproduce or time.
    fn notes(&self) -> Vec<Note>;

    /// Fails if the device gives no query results, where reading one would wait for ever or give a zero.
    fn check_queries(&mut self) -> Result<(), Error> {
        Ok(())
    }

    /// Plays the frames as they were captured, and returns what each presents.
    fn present(&mut self) -> Result<Vec<Option<Picture>>, Error>;
    /// The same, if measuring has rearranged the frames in a way that should not change their pictures.
    fn present_as_timed(&mut self) -> Result<Option<Vec<Option<Picture>>>, Error> {
        Ok(None)
    }
    /// Plays the frames, and counts each event's work.
    fn count_work(&mut self) -> Result<Vec<Counted>, Error>;

    /// The names of the ways to time one draw that this device and capture allow, the least disturbing first.
    fn timers(&self) -> Vec<&'static str>;
    /// Whether a timer only keeps draws from overlapping, and so is no cure for a driver that defers them.
    fn only_parts_draws(&self, _: Timer) -> bool {
        false
    }
    /// Runs Retake's own `draws` once for each of `passes`, and returns each pass's reading of each draw. With no
    /// timer, every draw is the only work on the device, which gives its true cost.
    fn time_planted(&mut self, draws: &[Planted], passes: &[Option<Timer>]) -> Result<Vec<Vec<Option<u64>>>, Error>;
    /// Times [`Planted::Pixels`] with objects that are kept, so that it costs no more than its own time.
    fn time_reference(&mut self, timer: Timer, instances: u32) -> Result<Option<u64>, Error>;
    /// Does the next pass's rewinding, if the device would otherwise idle through it just before the frames.
    fn rewind(&mut self) -> Result<(), Error> {
        Ok(())
    }
    /// With the time of one instance of the reference workload, a player that leaves the device idle within a pass
    /// makes up for that with this workload, until it is given `None`.
    fn keep_busy(&mut self, _instance: Option<Duration>) {}
    /// Plays the frames with nothing between their calls.
    fn time_frame(&mut self, timer: Timer) -> Result<Option<u64>, Error>;
    /// Plays the frames, and times each event.
    fn time_events(&mut self, timer: Timer) -> Result<Vec<Option<u64>>, Error>;
    /// The same, but each event runs its number of `copies` within its one reading. Only a
    /// [repeatable](Counted::is_repeatable) draw has several.
    fn time_copies(&mut self, timer: Timer, copies: &[u32]) -> Result<Vec<Option<u64>>, Error>;
    /// Plays the frames with each trial in place of its event, and returns an outcome for each.
    ///
    /// The trials come in the order of their events. Only a [repeatable](Counted::is_repeatable) event or a dispatch has
    /// several. If an event's last trial was not made or [leaves nothing](crate::experiments::Experiment::leaves_output),
    /// the event then runs as captured, so that later draws meet
    /// the same depths. Draws after the last trial may be left out.
    fn time_trials(&mut self, timer: Timer, trials: &[Trial]) -> Result<Vec<Outcome>, Error>;
    /// Plays the frames with the shaders of these draws and dispatches, in rising order, writing traces.
    fn survey(&mut self, events: &[usize]) -> Result<BTreeMap<usize, Survey>, Error>;
    /// Sets up a probe, and returns what [`Effort::least_ns`] makes of its runs. `None` if the device cannot run it.
    fn time_probe(&mut self, timer: Timer, probe: &Probe, effort: Effort) -> Result<Option<f64>, Error>;

    /// The clock that budgets are kept by.
    fn now(&self) -> Instant {
        Instant::now()
    }
    /// Leaves the device idle, by that clock.
    fn pause(&mut self, time: Duration) {
        std::thread::sleep(time);
    }
}

/// What the viewer needs. Draws after the event that is asked about may be left out.
pub trait Inspected {
    /// The event's target, just after it. For a dispatch, the latest draw's.
    fn target(&mut self, event: usize) -> Result<Picture, Error>;
    fn look(&mut self, event: usize) -> Result<Look, Error>;
    /// One of the images that a look lists, just after the event.
    fn texels(&mut self, event: usize, image: u64, level: u32, layer: u32) -> Result<Texels, Error>;
    /// The pixels that each of these events, in rising order, changes.
    fn coverage(&mut self, events: &[usize]) -> Result<Vec<Option<Coverage>>, Error>;

    /// Every level of one of the images that a look lists, each with all of its layers.
    fn levels(&mut self, _event: usize, _image: u64) -> Result<Vec<Vec<Texels>>, Error> {
        Err(unanswered())
    }
    /// As much of a range of one of the buffers that a look lists as lies within it.
    fn bytes(&mut self, _event: usize, _buffer: usize, _range: Range<u64>) -> Result<Vec<u8>, Error> {
        Err(unanswered())
    }
    fn usage(&mut self) -> Result<Usage, Error> {
        Err(unanswered())
    }
    fn history(&mut self, _: &Pixel) -> Result<History, Error> {
        Err(unanswered())
    }
    /// What a draw reads, or why that cannot be told.
    fn vertices(&mut self, _event: usize) -> Result<Result<Vertices, String>, Error> {
        Err(unanswered())
    }
    /// Hands over what each of these draws, in rising order, sends to the rasteriser.
    fn primitives(&mut self, _events: &[usize], _with_depths: bool, _: &mut OnPrimitives) -> Result<(), Error> {
        Err(unanswered())
    }
    /// Makes what the edits need, in place of any earlier ones. Returns remarks on what they will not do.
    fn take_edits(&mut self, _: &[ScopedEdit]) -> Result<Result<Vec<String>, Refusal>, Error> {
        Err(unanswered())
    }
    /// Has later passes play one side of those edits, or the frame as it was captured.
    fn play_side(&mut self, _: Option<Side>) -> Result<(), Error> {
        Ok(())
    }
}

pub type OnPrimitives<'a> = dyn FnMut(Result<Primitives, String>) + 'a;

fn unanswered() -> Error {
    Error::Request("this player does not answer that".into())
}

/// A position among [`Timed::timers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timer(pub usize);

/// A draw whose cost grows in step with its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Planted {
    Empty,
    /// So many instances. Each covers a target of many tiles, and is blended so that no driver can drop it.
    Pixels(u32),
    /// So many triangles, with costly vertices and no pixels.
    Triangles(u32),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Counted {
    pub work: Work,
    /// Whether the event can run many times over, at the same cost and with no harm: it writes no depth, stencil or
    /// buffer, and reads no image that it writes. False where that is not known.
    pub is_repeatable: bool,
}
