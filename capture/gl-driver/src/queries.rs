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

/// Whether the driver says that it has a clock, and yet a timestamp is missing or zero when the GPU is idle.
///
/// It waits for the GPU, but never for a query.
pub fn give_no_results(gl: &Gl) -> bool {
    const ATTEMPTS: usize = 3;
    if !gl.has(id::glQueryCounter) || gl.uint_of(id::glGetQueryiv, &[GL_TIMESTAMP, GL_QUERY_COUNTER_BITS]) == 0 {
        return false;
    }
    let query = gl.generate(id::glGenQueries);
    let fails = |_| {
        gl.run_all(&[call!(glQueryCounter(query, GL_TIMESTAMP)), call!(glFinish())]);
        ask(gl, query, [GL_QUERY_RESULT_AVAILABLE]) == [0] || ask(gl, query, [GL_QUERY_RESULT]) == [0]
    };
    let always_fails = (0..ATTEMPTS).all(fails);
    gl.delete(id::glDeleteQueries, query);
    always_fails
}
