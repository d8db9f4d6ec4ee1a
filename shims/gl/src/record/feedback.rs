//! OpenGL does not tell how many vertices an earlier frame fed back. So a draw of them is counted as it runs, and is
//! recorded as a draw of that many.

use super::Recorder;
use retake_format::{Note, NoteKind};
use retake_gl_driver::queries;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, Call, Trait, call, id};

impl Recorder<'_> {
    fn draws_earlier_feedback(&mut self, args: Args) -> bool {
        args.command.has(Trait::DrawsFeedback) && !self.joined().fed.contains(&args.uint(1))
    }

    pub(super) fn start_counting_feedback(&mut self, args: Args) {
        if self.draws_earlier_feedback(args) && self.context.list.is_none() {
            let query = self.gl.generate(id::glGenQueries);
            // This fails without pipeline statistics, or if the program is counting too.
            if self.gl.succeeds(&call!(glBeginQuery(GL_VERTICES_SUBMITTED, query))) {
                self.joined().counting = Some(query);
            } else {
                self.gl.delete(id::glDeleteQueries, query);
            }
        }
    }

    /// The call to record in place of this one, if it draws earlier feedback.
    pub(super) fn counted_feedback(&mut self, draw: &Call) -> Option<Call> {
        let (gl, args) = (self.gl, Args::of(draw));
        if args.command.canonical == id::glEndTransformFeedback {
            self.joined().fed.insert(gl.uint(GL_TRANSFORM_FEEDBACK_BINDING));
        }
        let Some(query) = self.joined().counting.take() else {
            if self.draws_earlier_feedback(args) {
                self.unsupported(
                    args.command.name,
                    "it draws what an earlier frame fed back, which could not be counted",
                );
            }
            return None;
        };
        gl.run(&call!(glEndQuery(GL_VERTICES_SUBMITTED)));
        let [vertices] = queries::ask(gl, query, [GL_QUERY_RESULT]);
        gl.delete(id::glDeleteQueries, query);

        // A driver may count twice the vertices that neighbouring primitives share.
        let shares = matches!(args.uint(0), GL_LINE_LOOP | GL_LINE_STRIP | GL_TRIANGLE_STRIP | GL_TRIANGLE_FAN);
        let kind = if shares { NoteKind::Approximate } else { NoteKind::Remark };
        let detail = "it draws what an earlier frame fed back, and is stored as a draw of as many vertices";
        self.capture.recording.note(Note::new(kind, args.command.name, detail));
        let instances = args.named(&["instancecount"]).unwrap_or(1);
        let count = i64::from(vertices) / instances.max(1);
        Some(Call { thread: draw.thread, ..call!(glDrawArraysInstanced(args.uint(0), 0, count, instances)) })
    }
}
