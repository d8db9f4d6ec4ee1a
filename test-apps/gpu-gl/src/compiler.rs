//! A compiler that reports as radeonsi does. A shader takes one register for each byte of its source.

use crate::entry::{Call, integer};
use retake_gl_schema::abi::Returned;
use retake_gl_schema::constants::*;
use retake_gl_schema::id;

type Callback = extern "C" fn(u32, u32, u32, u32, i32, *const u8, u64);

pub fn link(call: &Call) -> Returned {
    let returned = call.forward();
    let [callback, argument] = [GL_DEBUG_CALLBACK_FUNCTION, GL_DEBUG_CALLBACK_USER_PARAM].map(|pname| {
        let mut pointer = 0_u64;
        Call::new(id::glGetPointerv, &[pname.into(), &raw mut pointer as u64]).forward();
        pointer
    });
    // SAFETY: Mesa was given that as a callback, or nothing.
    let callback = unsafe { std::mem::transmute::<u64, Option<Callback>>(callback) };
    let is_heard = [GL_DEBUG_OUTPUT, GL_DEBUG_OUTPUT_SYNCHRONOUS].map(integer) == [1, 1];
    let Some(callback) = callback.filter(|_| is_heard) else { return returned };

    let mut shaders = [0_u32; 8];
    Call::new(id::glGetAttachedShaders, &[call.words[0], shaders.len() as u64, 0, shaders.as_mut_ptr() as u64])
        .forward();
    for shader in shaders.into_iter().filter(|shader| *shader != 0) {
        let [kind, length] = [GL_SHADER_TYPE, GL_SHADER_SOURCE_LENGTH].map(|pname| {
            let mut answer = 0_u32;
            Call::new(id::glGetShaderiv, &[shader.into(), pname.into(), &raw mut answer as u64]).forward();
            answer
        });
        let stage = [(GL_VERTEX_SHADER, "VS"), (GL_FRAGMENT_SHADER, "PS"), (GL_COMPUTE_SHADER, "CS")];
        let Some((_, stage)) = stage.into_iter().find(|(own, _)| *own == kind) else { continue };
        let text = format!("Shader Stats: VGPRS: {length} Max Waves: 16 ({stage}, W64)\0");
        let (source, severity) = (GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DEBUG_SEVERITY_NOTIFICATION);
        callback(source, GL_DEBUG_TYPE_OTHER, 1, severity, text.len() as i32 - 1, text.as_ptr(), argument);
    }
    returned
}
