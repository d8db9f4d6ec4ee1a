//! What each OpenGL call does on the test GPU.

use crate::context::{self, with_current};
use crate::entry::{Call, integer};
use crate::{compiler, counters, devices, queries, window};
use gpu_model::{Place, Step, Trait, clock, log, options};
use retake_gl_schema::abi::Returned;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Command, Kind, PointerBase, Role, id};

/// Some of the state that Mesa's driver thread keeps a copy of. Asking for any other drains that thread.
const KNOWN_TO_THE_CALLER: [u32; 7] = [
    GL_ACTIVE_TEXTURE,
    GL_ARRAY_BUFFER_BINDING,
    GL_CURRENT_PROGRAM,
    GL_DRAW_FRAMEBUFFER_BINDING,
    GL_PIXEL_PACK_BUFFER_BINDING,
    GL_PIXEL_UNPACK_BUFFER_BINDING,
    GL_QUERY_BUFFER_BINDING,
];

fn handler(command: &Command) -> Option<fn(&Call) -> Returned> {
    Some(match command.canonical {
        id::glFlush | id::glFinish => flush,
        id::glBindFramebuffer | id::glMemoryBarrier | id::glMemoryBarrierByRegion | id::glTextureBarrier => barrier,
        id::glLinkProgram if options().has(Trait::Statistics) => compiler::link,
        id::glGetString => devices::string,
        _ if command.role.is_work() || command.role == Role::End => work,
        _ => return queries::handler(command).or_else(|| counters::handler(command)),
    })
}

pub fn is_modelled(command: &Command) -> bool {
    handler(command).is_some() || (options().has(Trait::DriverThread) && has_answer(command))
}

pub fn handle(call: &Call) -> Returned {
    if options().has(Trait::DriverThread) && has_answer(call.command) {
        let pname = call.named(&["pname"]).unwrap_or(0) as u32;
        if call.command.id != id::glGetIntegerv || !KNOWN_TO_THE_CALLER.contains(&pname) {
            clock::paused(|| log::line(&format!("drained by {} {pname:#06x}", call.command.name)));
        }
    }
    handler(call.command).unwrap_or(Call::forward)(call)
}

fn has_answer(command: &Command) -> bool {
    command.role == Role::Query
        || command.result != Kind::Void
        || command.params.iter().any(|param| matches!(param.kind, Kind::Output(_) | Kind::NewObjects(..)))
}

fn flush(call: &Call) -> Returned {
    let returned = clock::paused(|| call.forward());
    match call.command.id {
        id::glFinish => context::finish(),
        _ => _ = with_current(context::Context::send),
    }
    returned
}

fn barrier(call: &Call) -> Returned {
    with_current(|context| context.add(Step::Barrier));
    call.forward()
}

fn work(call: &Call) -> Returned {
    let role = call.command.role;
    let is_unfinished = with_current(|context| {
        context.in_primitive = role == Role::Begin || (context.in_primitive && role != Role::End);
        context.in_primitive
    });
    if is_unfinished {
        return call.forward();
    }
    if matches!(role, Role::Draw | Role::Clear | Role::CallList) {
        window::wait_for_back_buffer();
    }
    let (returned, must_wait) = clock::paused(|| {
        let start_ns = clock::thread_cpu_ns();
        let returned = call.forward();
        // Both wait for llvmpipe. glFinish also shows a front buffer, which would add to a short draw in the replayer only.
        match role {
            Role::Draw => Call::new(id::glMemoryBarrier, &[GL_ALL_BARRIER_BITS.into()]).forward(),
            _ => Call::new(id::glFinish, &[]).forward(),
        };
        let cpu_ns = clock::thread_cpu_ns() - start_ns;
        let step = copy(call).unwrap_or_else(|| Step::Work { cpu_ns, items: items(call) });
        counters::count(items(call));
        with_current(|context| context.add_work(step));
        (returned, reads_back(call.command))
    });
    if must_wait {
        context::finish();
    }
    returned
}

fn items(call: &Call) -> u64 {
    let factors: &[&[&str]] = match call.command.role {
        Role::Dispatch => &[&["num_groups_x"], &["num_groups_y"], &["num_groups_z"]],
        Role::Draw => &[&["count"], &["instancecount", "primcount"]],
        _ => &[],
    };
    factors.iter().filter_map(|names| call.named(names)).product()
}

fn copy(call: &Call) -> Option<Step> {
    let buffer = |position: usize| match call.command.canonical {
        // The two copy targets have the numbers of their bindings.
        id::glCopyBufferSubData if matches!(call.uint(position), GL_COPY_READ_BUFFER | GL_COPY_WRITE_BUFFER) => {
            Some(integer(call.uint(position)))
        }
        id::glCopyNamedBufferSubData => Some(call.uint(position)),
        _ => None,
    };
    let place = |position: usize| Some(Place { buffer: buffer(position)?.into(), offset: call.words[position + 2] });
    Some(Step::Copy { from: place(0)?, to: place(1)?, bytes: call.words[4] })
}

/// Whether the call hands the GPU's results to the program, rather than to a buffer.
fn reads_back(command: &Command) -> bool {
    let is_client_memory = |base: PointerBase| base.binding().is_none_or(|binding| integer(binding) == 0);
    command.params.iter().any(|param| matches!(param.kind, Kind::Output(base) if is_client_memory(base)))
}
