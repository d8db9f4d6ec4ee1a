//! Keeps the X errors of the shim's own requests from the program, which Xlib would end for them.

use crate::real;
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

type Handler = extern "C" fn(usize, usize) -> i32;

/// Xlib has one handler for all threads.
static PROGRAMS_HANDLER: AtomicUsize = AtomicUsize::new(0);
thread_local!(static WAS_REFUSED: Cell<Option<bool>> = const { Cell::new(None) });

extern "C" fn on_error(display: usize, event: usize) -> i32 {
    if WAS_REFUSED.get().is_some() {
        WAS_REFUSED.set(Some(true));
        return 0;
    }
    // SAFETY: it is null, or the handler that Xlib had.
    let programs = unsafe { std::mem::transmute::<usize, Option<Handler>>(PROGRAMS_HANDLER.load(Relaxed)) };
    programs.map_or(0, |handler| handler(display, event))
}

/// `requests` must wait for their replies. Call it under the shim's lock.
pub fn unless_refused<T>(display: usize, requests: impl FnOnce() -> T) -> Option<T> {
    let [Some(sync), Some(set_handler)] =
        [c"XSync", c"XSetErrorHandler"].map(|it| real::in_library(c"libX11.so.6", it))
    else {
        return Some(requests());
    };
    // SAFETY: these are the functions of those names.
    let (sync, set_handler) = unsafe {
        (
            std::mem::transmute::<usize, extern "C" fn(usize, i32) -> i32>(sync),
            std::mem::transmute::<usize, extern "C" fn(usize) -> usize>(set_handler),
        )
    };
    // The errors of the program's earlier requests are its own.
    sync(display, 0);
    let programs = set_handler(on_error as Handler as usize);
    if programs != on_error as Handler as usize {
        PROGRAMS_HANDLER.store(programs, Relaxed);
    }
    WAS_REFUSED.set(Some(false));
    let answer = requests();
    set_handler(PROGRAMS_HANDLER.load(Relaxed));
    (WAS_REFUSED.take() == Some(false)).then_some(answer)
}
