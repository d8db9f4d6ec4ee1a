//! Most calls come to the same registers in every pass, apart from one object's name. The first pass keeps those, so
//! that a frame of many cheap calls costs later passes what it cost the program.

use super::Player;
use super::accumulation::accumulates;
use crate::script::Key;
use retake_gl_schema::abi::Registers;
use retake_gl_schema::lower::Lowered;
use retake_gl_schema::{Class, Kind, Role, id};

pub struct Shortcut {
    function: usize,
    registers: Registers,
    /// With its integer register. Rewinding may make it anew, under another name.
    object: Option<(usize, Key)>,
}

impl Player<'_> {
    /// Keeps a call that has just been made with `lowered`, unless the player does anything else around it.
    pub(super) fn keep_shortcut(&mut self, position: usize, function: usize, lowered: &Lowered) -> Option<()> {
        let (script, args) = (self.script, self.script.args(position));
        let command = args.command;
        let is_followed = command.result != Kind::Void
            || command.role == Role::Delete
            || accumulates(args)
            || matches!(command.canonical, id::glLinkProgram | id::glBindFramebuffer | id::glNewList | id::glEndList);
        if function == 0 || is_followed || lowered.owns_memory() {
            return None;
        }
        let integers = (0..command.params.len()).filter(|position| !command.params[*position].kind.is_float());
        let mut objects = integers.enumerate().filter_map(|(register, position)| {
            let class = args.class(position).filter(|class| *class != Class::Surface && args.int(position) != 0)?;
            Some((register, script.key(self.contexts.binding().context, class, args.int(position) as u64)))
        });
        let (object, None) = (objects.next(), objects.next()) else { return None };
        let shortcut = Shortcut { function, registers: Registers::holding(command, &lowered.words)?, object };
        *self.shortcuts.get_mut(position.checked_sub(script.stream.first_frame_call)?)? = Some(shortcut);
        Some(())
    }

    /// Makes a call of the frame, if it has a shortcut and its object exists.
    #[inline]
    pub(super) fn take_shortcut(&mut self, position: usize) -> Option<()> {
        let shortcut = self.shortcuts[position - self.script.stream.first_frame_call].as_mut()?;
        if let Some((register, object)) = &shortcut.object {
            shortcut.registers.integers[*register] = self.names.entries.get(object)?.live;
        }
        self.progress.enter_call(position);
        // SAFETY: the first pass checked this call in the same state, and its pointers lead into the capture or to its
        // output, which both outlive the passes.
        unsafe { shortcut.registers.call(shortcut.function) };
        Some(())
    }
}
