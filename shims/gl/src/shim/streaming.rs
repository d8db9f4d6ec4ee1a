//! Lets a program that streams objects make and delete them at the driver's own speed, once nothing depends on that.

use super::{Shim, entry};
use crate::real;
use retake_gl_schema::{Command, id};

impl Shim {
    /// Whether the search for orphans has been given up, and none is kept. Contexts that have never had a holder, as a
    /// loading thread's has not, are taken to share the habits of the others.
    fn has_no_orphans(&self) -> bool {
        let mut all = self.contexts.values().map(|(context, _)| &context.orphans);
        all.clone().any(|orphans| orphans.has_given_up()) && all.all(|orphans| orphans.is_at_rest())
    }

    /// Call after a command that `orphans` watches.
    pub(super) fn let_pass_if_idle(&mut self, command: &'static Command) {
        let is_shadowed = match command.canonical {
            id::glDeleteTextures => self.shadows.values().any(|shadow| !shadow.textures.is_empty()),
            id::glDeleteFramebuffers => self.contexts.values().any(|(context, _)| !context.layers.is_empty()),
            _ => false,
        };
        if !self.has_no_orphans() {
            self.watch_objects_again();
        } else if !is_shadowed && !self.passing.contains(&command.id) {
            self.passing.push(command.id);
            entry::bypass(command, real::function(command));
        }
    }

    /// Call when something is kept that must go with its object.
    pub(super) fn watch_objects_again(&mut self) {
        self.passing.drain(..).for_each(entry::catch);
    }
}
