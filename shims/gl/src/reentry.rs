//! Tells the program's calls from those that come back into the shim from beneath it.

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
