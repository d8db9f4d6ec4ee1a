//! Drives the `retake` binary as a user would, for the end-to-end tests. A failed check is a panic.
//!
//! Each test works in `target/debug/scenes/NAME`, where its captures, pictures and logs stay until it runs again.

mod display;
pub mod drivers;
mod process;
mod round_trip;
mod sandbox;
pub mod test_gpu;
pub mod triggers;
pub mod validation;
mod viewer;

pub use process::{Finished, Running, wait_until};
pub use round_trip::{FRAME, TestCase, assert_close, assert_same};
pub use sandbox::{Sandbox, program};
pub use scene_kit::{Picture, content::noise, picture};
pub use viewer::Viewer;

/// Tests that are made from a list at run time, with the command line of Rust's own test harness.
pub struct Suite {
    prefix: &'static str,
    trials: Vec<libtest_mimic::Trial>,
}

impl Suite {
    pub fn new(prefix: &'static str) -> Self {
        Self { prefix, trials: Vec::new() }
    }

    pub fn add(&mut self, name: &str, test: impl FnOnce(&mut Sandbox) + Send + 'static) {
        let folder = format!("{}-{name}", self.prefix);
        self.trials.push(libtest_mimic::Trial::test(name, move || {
            test(&mut Sandbox::new(&folder));
            Ok(())
        }));
    }

    pub fn run(self) -> ! {
        libtest_mimic::run(&libtest_mimic::Arguments::from_args(), self.trials).exit()
    }
}
