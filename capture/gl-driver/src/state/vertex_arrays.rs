//! The state of the bound vertex array object. Its settings leave `GL_ARRAY_BUFFER` changed.

use super::reader::{Getters, Reader, Setting};
use crate::Gl;
use crate::arrays::{self, Array, GENERIC};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, Value, call, id};

#[derive(Clone, Copy)]
struct Binding {
    buffer: u32,
    offset: u64,
    stride: u32,
    divisor: u32,
}

fn binding(gl: &Gl, index: u32) -> Option<Binding> {
    let get = |pname: u32| gl.uint_of(id::glGetIntegeri_v, &[pname, index]);
    let offset = gl.get::<u64>(id::glGetInteger64i_v, &[GL_VERTEX_BINDING_OFFSET, index])?[0];
    let (stride, divisor) = (get(GL_VERTEX_BINDING_STRIDE), get(GL_VERTEX_BINDING_DIVISOR));
    Some(Binding { buffer: get(GL_VERTEX_BINDING_BUFFER), offset, stride, divisor })
}

pub fn read(gl: &Gl) -> Vec<Setting> {
    let mut reader = Reader::new(gl);
    let mut separate = Vec::new();
    for array in arrays::all(gl) {
        reader.selector = array.select();
        match separate_calls(gl, &array) {
            Some(calls) => separate.push(calls),
            None => reader.add(pointer_calls(gl, &array)),
        }
        reader.add([array.enable_call()]);
    }
    reader.selector = None;
    // Last, because a pointer call also resets the binding of the same number.
    separate.into_iter().for_each(|calls| reader.add(calls));
    let binding = GL_ELEMENT_ARRAY_BUFFER_BINDING;
    reader.add(reader.call(Getters::PLAIN, &[], &[binding], id::glBindBuffer, &[GL_ELEMENT_ARRAY_BUFFER]));
    reader.settings
}

/// The calls that every version has.
fn pointer_calls(gl: &Gl, array: &Array) -> Vec<Call> {
    let offset = binding(gl, array.index).filter(|_| array.kind == GENERIC).map_or(array.pointer, |bound| bound.offset);
    let pointer = if array.buffer == 0 { Value::Null } else { Value::Offset(offset) };
    let mut calls = vec![call!(glBindBuffer(GL_ARRAY_BUFFER, array.buffer))];
    calls.extend(array.pointer_call(pointer));
    if array.kind == GENERIC && gl.has(id::glVertexAttribDivisor) {
        calls.push(call!(glVertexAttribDivisor(array.index, array.divisor)));
    }
    calls
}

/// Format and binding apart, for an attribute that no pointer call could have set up.
fn separate_calls(gl: &Gl, array: &Array) -> Option<Vec<Call>> {
    let Array { kind: GENERIC, index, size, data_type, mode, .. } = *array else { return None };
    let slot = gl.get::<u32>(id::glGetVertexAttribiv, &[index, GL_VERTEX_ATTRIB_BINDING])?[0];
    let relative = gl.uint_of(id::glGetVertexAttribiv, &[index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET]);
    let Binding { buffer, offset, stride, divisor } = binding(gl, slot)?;
    if slot == index && relative == 0 && (buffer == 0 || stride as usize == array.step()) {
        return None;
    }
    Some(vec![
        match mode {
            GL_INT => call!(glVertexAttribIFormat(index, size, data_type, relative)),
            GL_DOUBLE => call!(glVertexAttribLFormat(index, size, data_type, relative)),
            _ => call!(glVertexAttribFormat(index, size, data_type, mode != GL_FLOAT, relative)),
        },
        call!(glVertexAttribBinding(index, slot)),
        call!(glBindVertexBuffer(slot, buffer, if buffer == 0 { 0 } else { offset }, stride)),
        call!(glVertexBindingDivisor(slot, divisor)),
    ])
}
