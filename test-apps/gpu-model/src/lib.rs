//! The *test GPU*: a model of how a discrete GPU spends time, with no graphics API in it.
//!
//! A *rig* puts the model beneath Retake for one API, over a software driver that draws the pictures. It works so:
//!
//! 1. It is preloaded, and calls [`install!`], which puts the process's monotonic clock under [`clock`]'s control.
//! 2. It has the software driver do each piece of work at once, inside [`clock::paused`], and notes the CPU time.
//! 3. It hands the pieces to [`Gpu::run`] in batches, and learns when each one ends on the modelled GPU.
//! 4. It holds back each result until then, and waits with [`clock::wait_until`].
//!
//! So the program never sees the software driver's time pass. It sees a faster GPU that works beside it, whose
//! timestamps agree with its own clock, and whose times follow the real work but not the machine's load.

mod cache;
pub mod clock;
mod frequency;
pub mod log;
mod options;
mod timeline;
mod timestamps;

pub use cache::Place;
pub use options::{Options, Trait, UnknownTrait, VARIABLE, options};
pub use timeline::{Batch, Gpu, Step};
pub use timestamps::TimestampCounter;

#[doc(hidden)]
pub use libc;

/// Exports `clock_gettime` from a rig, and opens the [`log`] as the rig is loaded.
#[macro_export]
macro_rules! install {
    () => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn clock_gettime(id: $crate::libc::clockid_t, time: *mut $crate::libc::timespec) -> i32 {
            // SAFETY: the arguments are the caller's, for the same function.
            unsafe { $crate::clock::clock_gettime(id, time) }
        }

        #[used]
        #[unsafe(link_section = ".init_array")]
        static OPEN_LOG: extern "C" fn() = $crate::log::open;
    };
}
