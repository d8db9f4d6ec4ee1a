//! Query objects.

use crate::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::{call, id};

/// Parameters of a query, such as its result, which is waited for.
pub fn ask<const N: usize>(gl: &Gl, query: u32, pnames: [u32; N]) -> [u32; N] {
    // With a query buffer bound, the answers would be written to it.
    let buffer = gl.uint(GL_QUERY_BUFFER_BINDING);
    gl.run_all([&call!(glBindBuffer(GL_QUERY_BUFFER, 0))]);
    let answers = pnames.map(|pname| gl.uint_of(id::glGetQueryObjectuiv, &[query, pname]));
    gl.run_all([&call!(glBindBuffer(GL_QUERY_BUFFER, buffer))]);
    answers
}
