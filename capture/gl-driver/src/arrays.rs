//! The vertex arrays of the bound vertex array object, fixed-function and generic alike.

use crate::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::pixels::element_bytes;
use retake_gl_schema::{Call, IntoValue, Value, call, id, make};

/// The [`Array::kind`] of a generic attribute.
pub const GENERIC: u32 = GL_VERTEX_ATTRIB_ARRAY_POINTER;

/// A fixed-function array: its capability, its setter, and the queries for size, type, stride, buffer and pointer.
/// Where the setter takes no size or type, the constant itself stands in place of the query.
type Fixed = (u32, u32, [u32; 5]);

#[rustfmt::skip]
const FIXED: [Fixed; 9] = [
    (GL_VERTEX_ARRAY, id::glVertexPointer, [GL_VERTEX_ARRAY_SIZE, GL_VERTEX_ARRAY_TYPE, GL_VERTEX_ARRAY_STRIDE, GL_VERTEX_ARRAY_BUFFER_BINDING, GL_VERTEX_ARRAY_POINTER]),
    (GL_NORMAL_ARRAY, id::glNormalPointer, [3, GL_NORMAL_ARRAY_TYPE, GL_NORMAL_ARRAY_STRIDE, GL_NORMAL_ARRAY_BUFFER_BINDING, GL_NORMAL_ARRAY_POINTER]),
    (GL_COLOR_ARRAY, id::glColorPointer, [GL_COLOR_ARRAY_SIZE, GL_COLOR_ARRAY_TYPE, GL_COLOR_ARRAY_STRIDE, GL_COLOR_ARRAY_BUFFER_BINDING, GL_COLOR_ARRAY_POINTER]),
    (GL_SECONDARY_COLOR_ARRAY, id::glSecondaryColorPointer, [GL_SECONDARY_COLOR_ARRAY_SIZE, GL_SECONDARY_COLOR_ARRAY_TYPE, GL_SECONDARY_COLOR_ARRAY_STRIDE, GL_SECONDARY_COLOR_ARRAY_BUFFER_BINDING, GL_SECONDARY_COLOR_ARRAY_POINTER]),
    (GL_FOG_COORD_ARRAY, id::glFogCoordPointer, [1, GL_FOG_COORD_ARRAY_TYPE, GL_FOG_COORD_ARRAY_STRIDE, GL_FOG_COORD_ARRAY_BUFFER_BINDING, GL_FOG_COORD_ARRAY_POINTER]),
    (GL_INDEX_ARRAY, id::glIndexPointer, [1, GL_INDEX_ARRAY_TYPE, GL_INDEX_ARRAY_STRIDE, GL_INDEX_ARRAY_BUFFER_BINDING, GL_INDEX_ARRAY_POINTER]),
    (GL_EDGE_FLAG_ARRAY, id::glEdgeFlagPointer, [1, GL_UNSIGNED_BYTE, GL_EDGE_FLAG_ARRAY_STRIDE, GL_EDGE_FLAG_ARRAY_BUFFER_BINDING, GL_EDGE_FLAG_ARRAY_POINTER]),
    (GL_POINT_SIZE_ARRAY_OES, id::glPointSizePointerOES, [1, GL_POINT_SIZE_ARRAY_TYPE_OES, GL_POINT_SIZE_ARRAY_STRIDE_OES, GL_POINT_SIZE_ARRAY_BUFFER_BINDING_OES, GL_POINT_SIZE_ARRAY_POINTER_OES]),
    (GL_TEXTURE_COORD_ARRAY, id::glTexCoordPointer, [GL_TEXTURE_COORD_ARRAY_SIZE, GL_TEXTURE_COORD_ARRAY_TYPE, GL_TEXTURE_COORD_ARRAY_STRIDE, GL_TEXTURE_COORD_ARRAY_BUFFER_BINDING, GL_TEXTURE_COORD_ARRAY_POINTER]),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Array {
    /// A fixed-function array's capability, or [`GENERIC`].
    pub kind: u32,
    /// The attribute, or the set of texture coordinates.
    pub index: u32,
    pub enabled: bool,
    pub size: u32,
    pub data_type: u32,
    /// What the shader gets: `GL_FLOAT`, `GL_SIGNED_NORMALIZED`, `GL_INT` or `GL_DOUBLE`.
    pub mode: u32,
    /// As given, so 0 means tightly packed.
    pub stride: u32,
    pub divisor: u32,
    pub buffer: u32,
    /// An address, or an offset into the buffer.
    pub pointer: u64,
}

impl Array {
    pub fn element_bytes(&self) -> usize {
        element_bytes(if self.size == GL_BGRA { 4 } else { self.size as usize }, self.data_type).unwrap_or(0)
    }

    pub fn step(&self) -> usize {
        if self.stride == 0 { self.element_bytes() } else { self.stride as usize }
    }

    /// The call that gives this array its format and `pointer`. Texture coordinates need [`Self::select`] first.
    pub fn pointer_call(&self, pointer: Value) -> Option<Call> {
        let Self { index, size, data_type, stride, .. } = *self;
        Some(match (self.kind, self.mode) {
            (GENERIC, GL_INT) => call!(glVertexAttribIPointer(index, size, data_type, stride, pointer)),
            (GENERIC, GL_DOUBLE) => call!(glVertexAttribLPointer(index, size, data_type, stride, pointer)),
            (GENERIC, mode) => call!(glVertexAttribPointer(index, size, data_type, mode != GL_FLOAT, stride, pointer)),
            _ => {
                let setter = FIXED.iter().find(|fixed| fixed.0 == self.kind)?.1;
                let all = [size.into_value(), data_type.into_value(), stride.into_value(), pointer];
                make(setter, all[all.len() - retake_gl_schema::Command::get(setter).params.len()..].to_vec())
            }
        })
    }

    pub fn select(&self) -> Option<Call> {
        (self.kind == GL_TEXTURE_COORD_ARRAY)
            .then(|| call!(glClientActiveTexture(GL_TEXTURE0.wrapping_add(self.index))))
    }

    pub fn enable_call(&self) -> Call {
        match (self.kind, self.enabled) {
            (GENERIC, true) => call!(glEnableVertexAttribArray(self.index)),
            (GENERIC, false) => call!(glDisableVertexAttribArray(self.index)),
            (kind, true) => call!(glEnableClientState(kind)),
            (kind, false) => call!(glDisableClientState(kind)),
        }
    }
}

pub fn texture_coordinate_sets(gl: &Gl) -> u32 {
    gl.int(GL_MAX_TEXTURE_COORDS).map_or_else(|| gl.uint(GL_MAX_TEXTURE_UNITS), |sets| sets as u32)
}

pub fn enabled(gl: &Gl) -> Vec<Array> {
    read(gl, true)
}

pub fn all(gl: &Gl) -> Vec<Array> {
    read(gl, false)
}

fn read(gl: &Gl, only_enabled: bool) -> Vec<Array> {
    let mut arrays = Vec::new();
    if gl.profile.fixed_function() {
        let [others @ .., coordinates] = &FIXED;
        arrays.extend(others.iter().filter_map(|row| fixed(gl, row, 0, only_enabled)));
        let active = gl.uint(GL_CLIENT_ACTIVE_TEXTURE);
        for set in 0..texture_coordinate_sets(gl) {
            gl.run(&call!(glClientActiveTexture(GL_TEXTURE0 + set)));
            arrays.extend(fixed(gl, coordinates, set, only_enabled));
        }
        gl.run_all([&call!(glClientActiveTexture(active))]);
    }
    arrays.extend((0..gl.uint(GL_MAX_VERTEX_ATTRIBS)).filter_map(|index| generic(gl, index, only_enabled)));
    arrays
}

fn fixed(gl: &Gl, &(kind, setter, queries): &Fixed, index: u32, only_enabled: bool) -> Option<Array> {
    gl.function(setter)?;
    let enabled = gl.is(&call!(glIsEnabled(kind))).filter(|enabled| *enabled || !only_enabled)?;
    let [size, data_type, stride, buffer, pointer] = queries;
    let answer = |query: u32| if query <= GL_UNSIGNED_BYTE { query } else { gl.uint(query) };
    let pointer = gl.get::<u64>(id::glGetPointerv, &[pointer])?[0];
    let [size, data_type, stride, buffer] = [size, data_type, stride, buffer].map(answer);
    Some(Array { kind, index, enabled, size, data_type, mode: GL_FLOAT, stride, divisor: 0, buffer, pointer })
}

fn generic(gl: &Gl, index: u32, only_enabled: bool) -> Option<Array> {
    let get = |pname: u32| gl.uint_of(id::glGetVertexAttribiv, &[index, pname]);
    let enabled = gl.get::<u32>(id::glGetVertexAttribiv, &[index, GL_VERTEX_ATTRIB_ARRAY_ENABLED])?[0] != 0;
    if only_enabled && !enabled {
        return None;
    }
    let modes = [
        (GL_VERTEX_ATTRIB_ARRAY_INTEGER, GL_INT),
        (GL_VERTEX_ATTRIB_ARRAY_NORMALIZED, GL_SIGNED_NORMALIZED),
        (GL_VERTEX_ATTRIB_ARRAY_LONG, GL_DOUBLE),
    ];
    Some(Array {
        kind: GENERIC,
        index,
        enabled,
        size: get(GL_VERTEX_ATTRIB_ARRAY_SIZE),
        data_type: get(GL_VERTEX_ATTRIB_ARRAY_TYPE),
        mode: modes.iter().find(|mode| get(mode.0) != 0).map_or(GL_FLOAT, |mode| mode.1),
        stride: get(GL_VERTEX_ATTRIB_ARRAY_STRIDE),
        divisor: get(GL_VERTEX_ATTRIB_ARRAY_DIVISOR),
        buffer: get(GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING),
        pointer: gl.get::<u64>(id::glGetVertexAttribPointerv, &[index, GENERIC])?[0],
    })
}
