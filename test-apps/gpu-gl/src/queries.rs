//! Queries and fences, whose results wait for the test GPU. Mesa still gets each call, and so raises its errors.

use crate::context::{Moment, Query, gpu, time_of, with_current};
use crate::entry::{Call, integer};
use gpu_model::{Trait, clock, options};
use retake_gl_schema::abi::Returned;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Command, id, raise};
use std::collections::BTreeMap;
use std::sync::Mutex;

static FENCES: Mutex<BTreeMap<u64, Moment>> = Mutex::new(BTreeMap::new());

pub fn handler(command: &Command) -> Option<fn(&Call) -> Returned> {
    Some(match command.canonical {
        id::glQueryCounter => timestamp,
        id::glBeginQuery | id::glBeginQueryIndexed => begin,
        id::glEndQuery | id::glEndQueryIndexed => end,
        id::glDeleteQueries => delete,
        id::glGetQueryObjectiv | id::glGetQueryObjectuiv => result::<u32>,
        id::glGetQueryObjecti64v | id::glGetQueryObjectui64v => result::<u64>,
        id::glGetQueryiv => counter_bits,
        id::glGetInteger64v => time_now,
        id::glFenceSync => fence,
        id::glDeleteSync => delete_fence,
        id::glClientWaitSync => wait,
        id::glGetSynciv => fence_status,
        _ => return None,
    })
}

/// llvmpipe spends far longer on a query than a GPU's driver does, and would charge the next draw for the rest.
fn forward_at_once(call: &Call) -> Returned {
    clock::paused(|| {
        let returned = call.forward();
        Call::new(id::glFinish, &[]).forward();
        returned
    })
}

fn timestamp(call: &Call) -> Returned {
    with_current(|context| {
        let moment = context.mark();
        context.queries.insert(call.uint(0), Query::Timestamp(moment));
    });
    forward_at_once(call)
}

fn slot(call: &Call) -> (u32, u32) {
    (call.uint(0), call.named(&["index"]).unwrap_or(0) as u32)
}

fn begin(call: &Call) -> Returned {
    with_current(|context| {
        let moment = context.mark();
        context.running.insert(slot(call), (call.uint(call.command.params.len() - 1), moment));
    });
    forward_at_once(call)
}

fn end(call: &Call) -> Returned {
    with_current(|context| {
        if let Some((name, began)) = context.running.remove(&slot(call)) {
            let ended = context.mark();
            let is_timer = call.uint(0) == GL_TIME_ELAPSED;
            context.queries.insert(name, if is_timer { Query::Elapsed(began, ended) } else { Query::Other(ended) });
        }
    });
    forward_at_once(call)
}

fn delete(call: &Call) -> Returned {
    // SAFETY: the program passes that many names.
    let names = unsafe { raise::array::<u32>(call.words[1], (call.uint(0) as i32).max(0) as usize) };
    with_current(|context| names.iter().for_each(|name| _ = context.queries.remove(name)));
    call.forward()
}

/// A result that goes to a query buffer is Mesa's own.
fn result<T: TryFrom<u64> + From<u32>>(call: &Call) -> Returned {
    let query = with_current(|context| context.queries.get(&call.uint(0)).cloned());
    let pname = call.uint(1);
    let Some(query) = query.filter(|_| pname != GL_QUERY_TARGET && !has_query_buffer()) else { return call.forward() };
    let (Query::Timestamp(end) | Query::Elapsed(_, end) | Query::Other(end)) = &query;
    let end_ns = time_of(end).filter(|_| !options().has(Trait::StuckQueries)).unwrap_or(u64::MAX);
    if pname == GL_QUERY_RESULT {
        clock::wait_until(end_ns);
    }
    let (is_ready, counter) = (clock::now_ns() >= end_ns, gpu().counter);
    let value = match &query {
        _ if pname == GL_QUERY_RESULT_AVAILABLE => is_ready.into(),
        _ if !is_ready => return Returned::default(),
        Query::Timestamp(_) => counter.nanoseconds(end_ns),
        Query::Elapsed(start, _) => end_ns - start.get().unwrap(),
        Query::Other(_) => return call.forward(),
    };
    call.answer(T::try_from(value).unwrap_or(T::from(u32::MAX)));
    Returned::default()
}

/// OpenGL ES has none, and asking would raise an error.
fn has_query_buffer() -> bool {
    let version = Call::new(id::glGetString, &[GL_VERSION.into()]).forward().integer;
    // SAFETY: a version has at least one character. Only that of ES starts with a letter.
    unsafe { *(version as *const u8) }.is_ascii_digit() && integer(GL_QUERY_BUFFER_BINDING) != 0
}

fn counter_bits(call: &Call) -> Returned {
    let returned = call.forward();
    if (call.uint(0), call.uint(1)) == (GL_TIMESTAMP, GL_QUERY_COUNTER_BITS) {
        call.answer(gpu().counter.bits);
    }
    returned
}

fn time_now(call: &Call) -> Returned {
    let returned = call.forward();
    if call.uint(0) == GL_TIMESTAMP {
        call.answer(if options().has(Trait::Unreadable) { 0 } else { gpu().counter.nanoseconds(clock::now_ns()) });
    }
    returned
}

fn fence(call: &Call) -> Returned {
    let (returned, moment) = (forward_at_once(call), with_current(|context| context.mark()));
    FENCES.lock().unwrap().insert(returned.integer, moment);
    returned
}

fn delete_fence(call: &Call) -> Returned {
    FENCES.lock().unwrap().remove(&call.words[0]);
    call.forward()
}

/// 0 for what is no fence, and never for one that another context has not sent.
fn signalled_ns(fence: u64) -> u64 {
    let moment = FENCES.lock().unwrap().get(&fence).cloned();
    moment.map_or(0, |moment| time_of(&moment).unwrap_or(u64::MAX))
}

fn wait(call: &Call) -> Returned {
    const POLL_NS: u64 = 100_000;
    let limit_ns = clock::now_ns().saturating_add(call.words[2]);
    loop {
        let (now_ns, signalled_ns) = (clock::now_ns(), signalled_ns(call.words[0]));
        if now_ns >= signalled_ns {
            return call.forward();
        } else if now_ns >= limit_ns {
            return Returned { integer: GL_TIMEOUT_EXPIRED.into(), float: 0.0 };
        }
        clock::wait_until(if signalled_ns == u64::MAX { now_ns + POLL_NS } else { signalled_ns }.min(limit_ns));
    }
}

fn fence_status(call: &Call) -> Returned {
    let returned = call.forward();
    if call.uint(1) == GL_SYNC_STATUS && call.uint(2) > 0 && clock::now_ns() < signalled_ns(call.words[0]) {
        call.answer(GL_UNSIGNALED);
    }
    returned
}
