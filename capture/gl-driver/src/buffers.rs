//! A buffer object's size, mapping and bytes. Each function leaves the bindings as it found them.

use crate::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Value, call, id, raise};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mapping {
    pub address: u64,
    pub offset: usize,
    pub length: usize,
    pub access: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Buffer {
    pub size: usize,
    pub usage: u32,
    /// The flags of immutable storage.
    pub storage: Option<u32>,
    pub mapping: Option<Mapping>,
}

impl Mapping {
    pub fn is_persistent(&self) -> bool {
        self.access & GL_MAP_PERSISTENT_BIT != 0
    }
}

/// Runs `work` with the buffer on `GL_ARRAY_BUFFER`, which every version has and which no draw reads.
pub fn with_bound<T>(gl: &Gl, buffer: u32, work: impl FnOnce() -> T) -> T {
    let previous = gl.uint(GL_ARRAY_BUFFER_BINDING);
    gl.run(&call!(glBindBuffer(GL_ARRAY_BUFFER, buffer)));
    let result = work();
    gl.run(&call!(glBindBuffer(GL_ARRAY_BUFFER, previous)));
    result
}

pub fn exists(gl: &Gl, buffer: u32) -> bool {
    gl.is(&call!(glIsBuffer(buffer))) == Some(true)
}

pub fn describe(gl: &Gl, buffer: u32) -> Buffer {
    let uint = |pname: u32| gl.uint_of(id::glGetBufferParameteriv, &[GL_ARRAY_BUFFER, pname]);
    let size_of = |pname: u32| {
        let wide = gl.get::<u64>(id::glGetBufferParameteri64v, &[GL_ARRAY_BUFFER, pname]);
        wide.map_or_else(|| uint(pname) as usize, |answer| answer[0] as usize)
    };
    with_bound(gl, buffer, || {
        let size = size_of(GL_BUFFER_SIZE);
        let address = gl.get::<u64>(id::glGetBufferPointerv, &[GL_ARRAY_BUFFER, GL_BUFFER_MAP_POINTER]);
        let mapping = address.map(|answer| answer[0]).filter(|address| *address != 0).map(|address| {
            match uint(GL_BUFFER_ACCESS_FLAGS) {
                // A context too old for ranges maps the whole buffer.
                0 => Mapping { address, offset: 0, length: size, access: GL_MAP_WRITE_BIT },
                access => Mapping {
                    address,
                    offset: size_of(GL_BUFFER_MAP_OFFSET),
                    length: size_of(GL_BUFFER_MAP_LENGTH),
                    access,
                },
            }
        });
        let storage = (uint(GL_BUFFER_IMMUTABLE_STORAGE) != 0).then(|| uint(GL_BUFFER_STORAGE_FLAGS));
        Buffer { size, usage: uint(GL_BUFFER_USAGE), storage, mapping }
    })
}

/// `None` if the range is outside the buffer, or the buffer is mapped and not persistently.
pub fn read(gl: &Gl, buffer: u32, offset: usize, length: usize) -> Option<Vec<u8>> {
    if offset.checked_add(length)? > describe(gl, buffer).size {
        return None;
    }
    if length == 0 {
        return Some(Vec::new());
    }
    with_bound(gl, buffer, || {
        if gl.profile.es {
            return read_through_copy(gl, offset, length);
        }
        let mut bytes = vec![0_u8; length];
        // SAFETY: the driver writes `length` bytes.
        unsafe { gl.fill(&call!(glGetBufferSubData(GL_ARRAY_BUFFER, offset, length, Value::Null)), &mut bytes) }
            .then_some(bytes)
    })
}

/// ES reads only by mapping, which the buffer itself may not allow.
fn read_through_copy(gl: &Gl, offset: usize, length: usize) -> Option<Vec<u8>> {
    let (previous, copy) = (gl.int(GL_COPY_WRITE_BUFFER_BINDING)?, gl.generate(id::glGenBuffers));
    gl.run(&call!(glBindBuffer(GL_COPY_WRITE_BUFFER, copy)));
    gl.run(&call!(glBufferData(GL_COPY_WRITE_BUFFER, length, Value::Null, GL_STREAM_READ)));
    let copied = gl.succeeds(&call!(glCopyBufferSubData(GL_ARRAY_BUFFER, GL_COPY_WRITE_BUFFER, offset, 0, length)));
    let address = gl.run(&call!(glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, length, GL_MAP_READ_BIT)));
    // SAFETY: a mapping that succeeded is `length` bytes long.
    let bytes = (copied && address != 0).then(|| unsafe { raise::array(address, length) });
    gl.delete(id::glDeleteBuffers, copy);
    gl.run_all([&call!(glBindBuffer(GL_COPY_WRITE_BUFFER, previous))]);
    bytes
}
