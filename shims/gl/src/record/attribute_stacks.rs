//! Pops of attributes that were pushed before the capture.
//!
//! Neither their masks nor their values can be queried. So such a pop is written as what it did: the difference in the
//! state before and after it.

use super::Recorder;
use retake_gl_driver::state::{self, Baseline};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, Command, call, id};

impl Recorder<'_> {
    pub(super) fn before_attribute_pop(&mut self, command: &Command) {
        let (stack, pname) = match command.id {
            id::glPopAttrib => (0, GL_ATTRIB_STACK_DEPTH),
            id::glPopClientAttrib => (1, GL_CLIENT_ATTRIB_STACK_DEPTH),
            _ => return,
        };
        let (gl, joined) = (self.gl, self.joined());
        if (1..=joined.inherited_attributes[stack]).contains(&gl.uint(pname)) {
            joined.inherited_attributes[stack] -= 1;
            joined.before_pop = Some(Baseline::new(&state::read(gl)));
        }
    }

    /// Returns whether the call that has just returned was such a pop, and is now written.
    pub(super) fn write_attribute_pop(&mut self) -> bool {
        let Some(before) = self.joined().before_pop.take() else { return false };
        // Lights and planes are answered in eye space.
        let opening = [call!(glMatrixMode(GL_MODELVIEW)), call!(glPushMatrix()), call!(glLoadIdentity())];
        let closing = [
            call!(glMatrixMode(GL_MODELVIEW)),
            call!(glPopMatrix()),
            call!(glMatrixMode(self.gl.uint(GL_MATRIX_MODE))),
        ];
        for call in opening.into_iter().chain(before.changes(state::read(self.gl))).chain(closing) {
            self.save_mentioned(Args::of(&call));
            self.insert(call);
        }
        true
    }
}
