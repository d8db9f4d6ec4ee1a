//! Targets, the queries for what is bound to them, and so the object that a call acts on.

use crate::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, Class, call, id};

pub const TEXTURE_TARGETS: [(u32, u32); 12] = [
    (GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D),
    (GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP),
    (GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY),
    (GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D),
    (GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D),
    (GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY),
    (GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE),
    (GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER),
    (GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY),
    (GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE),
    (GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY),
    (GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_BINDING_EXTERNAL_OES),
];

pub const BUFFER_TARGETS: [(u32, u32); 15] = [
    (GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING),
    (GL_ELEMENT_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER_BINDING),
    (GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING),
    (GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING),
    (GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_BINDING),
    (GL_TRANSFORM_FEEDBACK_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING),
    (GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING),
    (GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING),
    (GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING),
    (GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING),
    (GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING),
    (GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING),
    (GL_PARAMETER_BUFFER, GL_PARAMETER_BUFFER_BINDING),
    (GL_QUERY_BUFFER, GL_QUERY_BUFFER_BINDING),
    (GL_TEXTURE_BUFFER, GL_TEXTURE_BUFFER_BINDING),
];

fn bound(gl: &Gl, targets: &[(u32, u32)], target: u32) -> u32 {
    targets.iter().find(|known| known.0 == target).map_or(0, |known| gl.uint(known.1))
}

pub fn bound_buffer(gl: &Gl, target: u32) -> u32 {
    bound(gl, &BUFFER_TARGETS, target)
}

pub fn bound_texture(gl: &Gl, target: u32) -> u32 {
    bound(gl, &TEXTURE_TARGETS, whole_texture(target))
}

/// The target to bind, for one that may be a cube map's face.
pub fn whole_texture(target: u32) -> u32 {
    if (GL_TEXTURE_CUBE_MAP_POSITIVE_X..=GL_TEXTURE_CUBE_MAP_NEGATIVE_Z).contains(&target) {
        GL_TEXTURE_CUBE_MAP
    } else {
        target
    }
}

/// Binds an existing texture to the one target that takes it, and returns that target.
pub fn bind_texture(gl: &Gl, texture: u32) -> Option<u32> {
    TEXTURE_TARGETS.iter().map(|known| known.0).find(|target| gl.succeeds(&call!(glBindTexture(*target, texture))))
}

/// The object that a call changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// By the name in the call.
    Named(u64),
    /// By the driver's name; 0 for a default object.
    Bound(u32),
}

pub fn subject(gl: &Gl, args: Args, class: Class) -> Subject {
    let first_of_class = || args.objects().find(|object| object.0 == class).map(|object| object.1);
    if let Some(name) = args.named(&["dstName", "writeBuffer"]).map(|name| name as u64).or_else(first_of_class) {
        return Subject::Named(name);
    }
    let target = args.named(&["writeTarget", "target"]).unwrap_or(0) as u32;
    Subject::Bound(match (class, args.named(&["texunit"])) {
        (Class::Texture, Some(unit)) => {
            let active = gl.uint(GL_ACTIVE_TEXTURE);
            gl.run(&call!(glActiveTexture(unit)));
            let texture = bound_texture(gl, target);
            gl.run(&call!(glActiveTexture(active)));
            texture
        }
        (Class::Texture, None) => bound_texture(gl, target),
        (Class::Buffer, _) => bound_buffer(gl, target),
        (Class::Renderbuffer, _) => gl.uint(GL_RENDERBUFFER_BINDING),
        (Class::Assembly, _) => gl.uint_of(id::glGetProgramivARB, &[target, GL_PROGRAM_BINDING_ARB]),
        _ => 0,
    })
}
