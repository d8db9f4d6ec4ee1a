//! The path of every call that does not go straight to the driver.

use super::{Shim, entry, frames, front_buffer, with_shim};
use crate::reentry::{inside, is_inside};
use crate::shadow::{condition, groups, layers, orphans, shaders};
use crate::{hide, live, real, shadow};
use retake_gl_schema::abi::{Returned, Words, invoke};
use retake_gl_schema::{COMMANDS, Command, Role, id};
use retake_runtime::guard;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Set while every call is watched only to be timed, which takes no lock.
pub static ONLY_TIMING: AtomicBool = AtomicBool::new(false);

fn is_always_intercepted(command: &Command) -> bool {
    static TABLE: LazyLock<Vec<bool>> = LazyLock::new(|| {
        let watchers = [shadow::watches, hide::watches, frames::watches, front_buffer::watches];
        let watched = |command: &Command| watchers.iter().any(|watches| watches(command));
        COMMANDS.iter().map(|command| matches!(command.role, Role::Unsupported(_)) || watched(command)).collect()
    });
    TABLE[command.id as usize]
}

fn changes_answer(command: &Command, words: &Words) -> bool {
    command.id == id::glGetError || (command.id == id::glGetIntegerv && hide::changes_integer(words[0] as u32))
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
    front_buffer::observe(command, &words);
    let always = is_always_intercepted(command);
    if !always {
        entry::bypass(command, function);
    }
    let is_ordinary = !always && !changes_answer(command, &words) && !groups::watches(command);
    inside(|| {
        let only_timed = ONLY_TIMING.load(Relaxed) && is_ordinary && !live::is_marked(command);
        let follow_up = if only_timed { None } else { with_shim(|shim| shim.before(command, &mut words)) };
        let mut returned = live::timed(command, &words, || forward(&words));
        if follow_up == Some(true) {
            returned.integer =
                with_shim(|shim| shim.after(command, &words, returned.integer)).unwrap_or(returned.integer);
        }
        returned
    })
}

impl Shim {
    /// Returns whether [`Self::after`] has anything to do.
    fn before(&mut self, command: &'static Command, words: &mut Words) -> bool {
        self.note_call(command);
        if let Role::Unsupported(reason) = command.role
            && !shadow::textures::attaches_image(command)
        {
            self.unsupported_calls.insert(command.name, reason);
        }
        let may_mark = live::is_measuring() || (frames::is_flush(command) && live::marks_flushes());
        let marked = may_mark && live::is_marked(command);
        if marked {
            self.mark_before(command);
        }
        let Some(mut current) = self.current() else { return false };
        hide::before(&current.context.extensions, command, words);
        if command.role == Role::Delete && orphans::watches(command) {
            current.keep_orphans(command, words);
        }
        if command.canonical == id::glShaderSource {
            current.quietly(|current| shaders::keep_compiled(current.gl, current.shadow, words[0] as u32));
        }
        let is_followed = current.before(command, words);
        if groups::watches(command) {
            current.context.groups.observe(command, words);
        }
        is_followed || marked || is_always_intercepted(command) || changes_answer(command, words)
    }

    fn after(&mut self, command: &'static Command, words: &Words, result: u64) -> u64 {
        let Some(mut current) = self.current() else { return result };
        let result = match command.id {
            id::glGetError => current.context.pending_error.take().map_or(result, u64::from),
            _ if orphans::watches(command) => {
                orphans::after(current.gl, current.shadow, &mut current.context.orphans, command, words, result)
            }
            _ => hide::after(&current.context.extensions, &current.context.recipe, command, words, result),
        };
        if layers::watches(command) {
            current.context.layers.observe(current.gl, command, words);
        }
        if condition::watches(command) && current.context.list.is_none() {
            current.context.condition = condition::after(current.context.condition, command, words);
        }
        current.after(command, words, result);
        if orphans::watches(command) {
            self.let_pass_if_idle(command);
        } else if !self.passing.is_empty() && shadow::may_describe_object(command) {
            self.watch_objects_again();
        }
        if live::is_measuring() {
            self.mark_after(command);
        }
        if frames::watches(command) {
            self.after_flush(command);
        }
        if matches!(command.canonical, id::glNewList | id::glEndList | id::glGetError) {
            self.choose_table();
        }
        result
    }
}
