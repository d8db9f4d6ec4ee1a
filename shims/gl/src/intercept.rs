//! The path of every call that does not go straight to the driver.

use crate::shim::with_shim;
use crate::{entry, frames, hide, real, shadow};
use retake_gl_schema::abi::{Returned, Words, invoke};
use retake_gl_schema::{Command, Role, id};
use retake_runtime::guard;
use std::cell::Cell;

thread_local! {
    static INSIDE: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is in the shim or beneath it. Calls from there are a driver's or an overlay's, not the game's.
pub fn is_inside() -> bool {
    INSIDE.get()
}

pub fn inside<T>(work: impl FnOnce() -> T) -> T {
    let outer = INSIDE.replace(true);
    let result = work();
    INSIDE.set(outer);
    result
}

fn is_always_intercepted(command: &Command) -> bool {
    matches!(command.role, Role::Unsupported(_))
        || shadow::watches(command)
        || hide::watches(command)
        || frames::watches(command)
}

/// The shim's lock is not held while the driver has the call, which may wait for another thread.
pub fn call(command: &'static Command, mut words: Words) -> Returned {
    let function = inside(|| real::function(command));
    if function == 0 {
        return Returned::default();
    }
    // SAFETY: these are the program's own arguments.
    let forward = |words: &Words| unsafe { invoke(function, command, words) };
    if is_inside() {
        return forward(&words);
    }
    if guard::is_switched_off() {
        entry::watch_everything(false);
    }
    if !is_always_intercepted(command) {
        entry::bypass(command, function);
    }
    inside(|| {
        let follow_up = with_shim(|shim| shim.before(command, &mut words));
        let mut returned = forward(&words);
        if follow_up == Some(true) {
            returned.integer =
                with_shim(|shim| shim.after(command, &words, returned.integer)).unwrap_or(returned.integer);
        }
        returned
    })
}

impl crate::shim::Shim {
    /// Returns whether [`Self::after`] has anything to do.
    fn before(&mut self, command: &'static Command, words: &mut Words) -> bool {
        if !matches!(command.role, Role::Query | Role::Hint) && !frames::is_flush(command) {
            self.begin_frame();
        }
        if let Role::Unsupported(_) = command.role {
            self.unsupported_calls.insert(command.id);
        }
        let Some(mut current) = self.current() else { return false };
        hide::before(current.context, command, words);
        current.before(command, words)
            || is_always_intercepted(command)
            || matches!(command.id, id::glGetError | id::glGetIntegerv)
    }

    fn after(&mut self, command: &'static Command, words: &Words, result: u64) -> u64 {
        let Some(mut current) = self.current() else { return result };
        let result = match command.id {
            id::glGetError => current.context.pending_error.take().map_or(result, u64::from),
            _ => hide::after(current.context, command, words, result),
        };
        current.after(command, words, result);
        if frames::watches(command) {
            self.after_flush(command);
        }
        if matches!(command.canonical, id::glNewList | id::glEndList | id::glGetError) {
            self.choose_table();
        }
        result
    }
}
