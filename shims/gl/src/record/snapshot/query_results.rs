//! A frame may write the result of an earlier frame's query to a buffer. No replay has that, so it is stored as data.

use crate::record::Recorder;
use retake_gl_driver::bindings::bound_buffer;
use retake_gl_driver::buffers;
use retake_gl_schema::constants::GL_QUERY_BUFFER;
use retake_gl_schema::{Args, Call, Value, call};
use std::ops::Range;

impl Recorder<'_> {
    /// The buffer that a call writes a query's result to, if it does, and where.
    pub fn query_destination(&self, args: Args) -> Option<(u32, Range<usize>)> {
        let name = args.command.name;
        let (buffer, offset) = match args.values {
            [_, _, _, _] if name.starts_with("glGetQueryBufferObject") => (args.uint(1), args.count(3)),
            [_, _, offset] if name.starts_with("glGetQueryObject") => (
                bound_buffer(self.gl, GL_QUERY_BUFFER),
                offset.as_u64().or((*offset == Value::Null).then_some(0))? as usize,
            ),
            _ => return None,
        };
        (buffer != 0).then(|| (buffer, offset..offset.saturating_add(if name.contains("64") { 8 } else { 4 })))
    }

    /// What stands for a call that has just written such a result.
    pub fn earlier_result(&self, call: &Call) -> Option<Call> {
        let args = Args::of(call);
        let (buffer, place) = self.query_destination(args)?;
        (!self.capture.begun_queries.contains(&(self.context.id, args.uint(0)))).then_some(())?;
        let bytes = buffers::read(self.gl, buffer, place.start, place.len())?;
        let upload = match args.values.len() {
            4 => call!(glNamedBufferSubData(buffer, place.start, bytes.len(), bytes)),
            _ => call!(glBufferSubData(GL_QUERY_BUFFER, place.start, bytes.len(), bytes)),
        };
        Some(Call { thread: call.thread, ..upload })
    }
}
