//! Which traits the test GPU has, from `RETAKE_TEST_GPU`: for example `all,-ramp,speed=4`.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::LazyLock;

pub const VARIABLE: &str = "RETAKE_TEST_GPU";

macro_rules! traits {
    ($($(#[$doc:meta])* $variant:ident = ($name:literal, $usual:expr, $set:ident),)*) => {
        /// One way in which the test GPU can differ from a software driver. Some take a number.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Trait {
            $($(#[$doc])* $variant,)*
        }

        /// Each trait with its name, its number if none is given, and whether `all` includes it.
        const TRAITS: &[(Trait, &str, u64, bool)] = &[$((Trait::$variant, $name, $usual, $set),)*];
    };
}

const IN_ALL: bool = true;
const BY_NAME: bool = false;

traits! {
    /// How many times faster than the software driver the GPU is. It always has this trait.
    Speed = ("speed", 8, IN_ALL),
    /// A draw takes this many nanoseconds for each vertex, and a dispatch for each group, whatever the real work.
    FixedCost = ("fixed-cost", 1000, BY_NAME),
    /// OpenGL sends work on at a flush, or when this many draws have gathered. Vulkan's batches are its submits.
    Batching = ("batching", 64, IN_ALL),
    /// Later draws start during this many microseconds at the end of a draw, unless a barrier parts them.
    Overlap = ("overlap", 30, IN_ALL),
    /// The clock needs this many milliseconds of work to reach its top, and as many idle ones to fall back.
    Ramp = ("ramp", 20, IN_ALL),
    /// Timestamps have 36 bits, and wrap this many milliseconds after the GPU starts.
    Narrow = ("narrow", 300, IN_ALL),
    /// Timestamps advance in steps of this many nanoseconds.
    Coarse = ("coarse", 80, IN_ALL),
    /// Copies are faster within a cache of this many MiB.
    Cache = ("cache", 128, IN_ALL),
    /// Hardware counters can be read.
    Counters = ("counters", 1, IN_ALL),
    /// The permission to read them is missing.
    CountersRefused = ("counters-refused", 1, BY_NAME),
    /// Vulkan's can be read only around a whole command buffer.
    CountersPerSubmit = ("counters-per-submit", 1, BY_NAME),
    /// Vulkan's crash the driver.
    CountersCrash = ("counters-crash", 1, BY_NAME),
    /// OpenGL's compiler writes statistics to debug output.
    Statistics = ("statistics", 1, BY_NAME),
    /// Timestamps advance this many times faster than their period says.
    FastTimestamps = ("fast-timestamps", 2, BY_NAME),
    /// Work ends, but no query ever gets a result.
    StuckQueries = ("stuck-queries", 1, BY_NAME),

    /// An OpenGL window's swap gives the GPU this many microseconds of work.
    SwapWork = ("swap-work", 200, IN_ALL),
    /// After a swap, the first call that draws to an OpenGL window waits for a display with this period, in microseconds.
    Vsync = ("vsync", 16_667, BY_NAME),
    /// The same, but the GPU waits and no call does.
    QueuedVsync = ("queued-vsync", 16_667, BY_NAME),
    /// OpenGL's `GL_TIMESTAMP` reads 0, though timestamp queries work.
    Unreadable = ("unreadable", 1, BY_NAME),
    /// EGL lists an integrated GPU before the one that a program gets if it names none.
    TwoDevices = ("two-devices", 1, BY_NAME),
    /// The OpenGL driver starts only once a process that can still gain privileges has loaded it.
    DeviceFile = ("device-file", 1, BY_NAME),
    /// Each OpenGL call that would wait for Mesa's driver thread is logged.
    DriverThread = ("driver-thread", 1, BY_NAME),

    /// Vulkan has a compute family and a transfer family of queues, beside the one that can do everything.
    Queues = ("queues", 1, IN_ALL),
    /// Vulkan's coherent memory is uncached.
    Uncached = ("uncached", 1, IN_ALL),
    /// Vulkan has a type of memory that is cached but not coherent.
    NonCoherent = ("non-coherent", 1, IN_ALL),
    /// Vulkan's local heap holds this many MiB.
    Heap = ("heap", 2048, IN_ALL),
    /// Vulkan's attachments prefer an allocation of their own.
    Dedicated = ("dedicated", 1, IN_ALL),
    /// Vulkan can give memory its old device address again. Such addresses start at this many MiB.
    OpaqueAddresses = ("opaque-addresses", 1008, BY_NAME),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Options(BTreeMap<Trait, u64>);

/// A word of the variable that names no trait, or whose number is not a positive one.
#[derive(Debug, PartialEq)]
pub struct UnknownTrait(pub String);

/// This process's options. A misspelt one is a panic, lest a test pass on a GPU that lacks what it is about.
pub fn options() -> &'static Options {
    static OPTIONS: LazyLock<Options> =
        LazyLock::new(|| std::env::var(VARIABLE).unwrap_or_default().parse().expect(VARIABLE));
    &OPTIONS
}

impl Options {
    pub fn has(&self, wanted: Trait) -> bool {
        self.0.contains_key(&wanted)
    }

    /// The trait's number, if the GPU has the trait.
    pub fn number(&self, wanted: Trait) -> Option<u64> {
        self.0.get(&wanted).copied()
    }

    pub fn speed(&self) -> u64 {
        self.number(Trait::Speed).unwrap_or(TRAITS[Trait::Speed as usize].2)
    }
}

impl FromStr for Options {
    type Err = UnknownTrait;

    fn from_str(text: &str) -> Result<Self, UnknownTrait> {
        let mut chosen = BTreeMap::new();
        for word in text.split(',').filter(|word| !word.is_empty()) {
            let unknown = || UnknownTrait(word.to_owned());
            let find = |name: &str| TRAITS.iter().find(|row| row.1 == name).ok_or_else(unknown);
            if word == "all" {
                TRAITS.iter().filter(|row| row.3).for_each(|row| _ = chosen.entry(row.0).or_insert(row.2));
            } else if let Some(name) = word.strip_prefix('-') {
                chosen.remove(&find(name)?.0);
            } else if let Some((name, number)) = word.split_once('=') {
                chosen.insert(find(name)?.0, number.parse().ok().filter(|number| *number > 0).ok_or_else(unknown)?);
            } else {
                let row = find(word)?;
                chosen.insert(row.0, row.2);
            }
        }
        Ok(Self(chosen))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_words_change_what_all_gave() {
        let options: Options = "all,-ramp,heap=64".parse().unwrap();
        assert!(options.has(Trait::Overlap) && !options.has(Trait::Ramp) && !options.has(Trait::StuckQueries));
        assert_eq!((options.number(Trait::Heap), options.speed()), (Some(64), 8));
    }

    #[test]
    fn a_misspelt_trait_is_refused() {
        for word in ["rmap", "-rmap", "heap=much", "speed=0"] {
            assert_eq!(word.parse::<Options>(), Err(UnknownTrait(word.to_owned())));
        }
    }
}
