//! The storage buffer that traced shaders and changed dispatches write to.

use retake_gl_driver::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, Value, call, id};
use retake_replay::glsl::Dialect;
use retake_replay::listing::trace::BUFFER_BYTES;
use std::collections::HashMap;

/// One for each context.
#[derive(Default)]
pub struct TraceBuffers(HashMap<u32, u32>);

/// It takes the last binding, which games leave free.
pub fn dialect(gl: &Gl) -> Result<Dialect, String> {
    let binding =
        gl.uint(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS).checked_sub(1).ok_or("the context has no storage buffers")?;
    Ok(Dialect { is_es: gl.profile.es, has_fixed_function: gl.profile.fixed_function(), binding })
}

impl TraceBuffers {
    /// Returns the buffer, which is also left on the general binding, and the calls that undo that.
    pub fn bind(
        &mut self,
        gl: &Gl,
        context: u32,
        Dialect { binding, .. }: Dialect,
    ) -> Result<(u32, Vec<Call>), String> {
        const TARGET: u32 = GL_SHADER_STORAGE_BUFFER;
        if gl.uint_of(id::glGetIntegeri_v, &[GL_SHADER_STORAGE_BUFFER_BINDING, binding]) != 0 {
            return Err("the program uses the last binding of storage buffers, which Retake needs".into());
        }
        let general = gl.uint(GL_SHADER_STORAGE_BUFFER_BINDING);
        let buffer = *self.0.entry(context).or_insert_with(|| {
            let buffer = gl.generate(id::glGenBuffers);
            let storage = call!(glBufferData(TARGET, BUFFER_BYTES, Value::Null, GL_DYNAMIC_COPY));
            gl.run_all(&[call!(glBindBuffer(TARGET, buffer)), storage]);
            buffer
        });
        gl.run_all([&call!(glBindBufferBase(TARGET, binding, buffer))]);
        Ok((buffer, vec![call!(glBindBufferBase(TARGET, binding, 0)), call!(glBindBuffer(TARGET, general))]))
    }
}
