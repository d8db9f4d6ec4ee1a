//! The names of a context's open debug groups. They are followed only while the shim sees every call, which it does
//! between two frames and in those before a capture.

use retake_gl_driver::Gl;
use retake_gl_schema::abi::Words;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, Command, Value, call, id};

/// No driver's stack is deeper.
const MAX_DEPTH: usize = 1024;

#[derive(Default)]
pub struct Groups(Vec<Vec<u8>>);

pub fn watches(command: &Command) -> bool {
    matches!(command.canonical, id::glPushDebugGroup | id::glPopDebugGroup)
}

/// # Safety
/// `text` is null or the program's own, which is terminated if its `length` is negative.
pub unsafe fn name<'a>(length: i32, text: u64) -> &'a [u8] {
    // SAFETY: the caller's promise.
    match usize::try_from(length) {
        _ if text == 0 => &[],
        Ok(length) => unsafe { std::slice::from_raw_parts(text as *const u8, length) },
        Err(_) => unsafe { std::ffi::CStr::from_ptr(text as _) }.to_bytes(),
    }
}

impl Groups {
    pub fn observe(&mut self, command: &Command, words: &Words) {
        if command.canonical == id::glPopDebugGroup {
            self.0.pop();
        } else if self.0.len() < MAX_DEPTH {
            // SAFETY: these are the program's arguments.
            self.0.push(unsafe { name(words[2] as i32, words[3]) }.to_vec());
        }
    }

    pub fn forget(&mut self) {
        self.0.clear();
    }

    /// The calls that open them again.
    pub fn calls(&self, gl: &Gl) -> Vec<Call> {
        let depth = gl.uint(GL_DEBUG_GROUP_STACK_DEPTH).saturating_sub(1) as usize;
        let unnamed = std::iter::repeat(b"(opened earlier)".to_vec());
        let names: Vec<_> = self.0.iter().rev().cloned().chain(unnamed).take(depth).collect();
        let push =
            |name: Vec<u8>| call!(glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, name.len(), Value::Text(name)));
        names.into_iter().rev().map(push).collect()
    }
}
