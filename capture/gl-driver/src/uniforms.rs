//! A linked program's interface: where the driver put each variable, and what the uniforms hold.

use crate::Gl;
use crate::subroutines::{self, MAX_NAME_BYTES};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, Command, IntoValue, Kind, Value, call, id, make};

/// The setter for each type. Anything else is a sampler or an image.
#[rustfmt::skip]
const SETTERS: &[(u32, u32)] = &[
    (GL_FLOAT, id::glUniform1fv), (GL_FLOAT_VEC2, id::glUniform2fv), (GL_FLOAT_VEC3, id::glUniform3fv), (GL_FLOAT_VEC4, id::glUniform4fv),
    (GL_INT, id::glUniform1iv), (GL_INT_VEC2, id::glUniform2iv), (GL_INT_VEC3, id::glUniform3iv), (GL_INT_VEC4, id::glUniform4iv),
    (GL_BOOL, id::glUniform1iv), (GL_BOOL_VEC2, id::glUniform2iv), (GL_BOOL_VEC3, id::glUniform3iv), (GL_BOOL_VEC4, id::glUniform4iv),
    (GL_UNSIGNED_INT, id::glUniform1uiv), (GL_UNSIGNED_INT_VEC2, id::glUniform2uiv), (GL_UNSIGNED_INT_VEC3, id::glUniform3uiv), (GL_UNSIGNED_INT_VEC4, id::glUniform4uiv),
    (GL_DOUBLE, id::glUniform1dv), (GL_DOUBLE_VEC2, id::glUniform2dv), (GL_DOUBLE_VEC3, id::glUniform3dv), (GL_DOUBLE_VEC4, id::glUniform4dv),
    (GL_INT64_ARB, id::glUniform1i64vARB), (GL_INT64_VEC2_ARB, id::glUniform2i64vARB), (GL_INT64_VEC3_ARB, id::glUniform3i64vARB), (GL_INT64_VEC4_ARB, id::glUniform4i64vARB),
    (GL_UNSIGNED_INT64_ARB, id::glUniform1ui64vARB), (GL_UNSIGNED_INT64_VEC2_ARB, id::glUniform2ui64vARB), (GL_UNSIGNED_INT64_VEC3_ARB, id::glUniform3ui64vARB), (GL_UNSIGNED_INT64_VEC4_ARB, id::glUniform4ui64vARB),
    (GL_FLOAT_MAT2, id::glUniformMatrix2fv), (GL_FLOAT_MAT2x3, id::glUniformMatrix2x3fv), (GL_FLOAT_MAT2x4, id::glUniformMatrix2x4fv),
    (GL_FLOAT_MAT3x2, id::glUniformMatrix3x2fv), (GL_FLOAT_MAT3, id::glUniformMatrix3fv), (GL_FLOAT_MAT3x4, id::glUniformMatrix3x4fv),
    (GL_FLOAT_MAT4x2, id::glUniformMatrix4x2fv), (GL_FLOAT_MAT4x3, id::glUniformMatrix4x3fv), (GL_FLOAT_MAT4, id::glUniformMatrix4fv),
    (GL_DOUBLE_MAT2, id::glUniformMatrix2dv), (GL_DOUBLE_MAT2x3, id::glUniformMatrix2x3dv), (GL_DOUBLE_MAT2x4, id::glUniformMatrix2x4dv),
    (GL_DOUBLE_MAT3x2, id::glUniformMatrix3x2dv), (GL_DOUBLE_MAT3, id::glUniformMatrix3dv), (GL_DOUBLE_MAT3x4, id::glUniformMatrix3x4dv),
    (GL_DOUBLE_MAT4x2, id::glUniformMatrix4x2dv), (GL_DOUBLE_MAT4x3, id::glUniformMatrix4x3dv), (GL_DOUBLE_MAT4, id::glUniformMatrix4dv),
];

/// A uniform outside any block, or one element of an array of them.
struct Uniform {
    name: Vec<u8>,
    location: i32,
    data_type: u32,
}

pub fn is_linked(gl: &Gl, program: u32) -> bool {
    gl.uint_of(id::glGetProgramiv, &[program, GL_LINK_STATUS]) != 0
}

/// The name, length and type of each active attribute or uniform. An array's name has no `[0]`.
fn active(gl: &Gl, program: u32, count: u32, getter: u32) -> impl Iterator<Item = (Vec<u8>, u32, u32)> {
    (0..gl.uint_of(id::glGetProgramiv, &[program, count])).map(move |index| {
        let (name, [_, length, data_type]) = gl.text(getter, &[program, index], MAX_NAME_BYTES);
        (name.strip_suffix(b"[0]").unwrap_or(&name).to_vec(), length, data_type)
    })
}

/// Pins each attribute where this driver put it. Another might choose otherwise.
pub fn attribute_bindings(gl: &Gl, program: u32) -> Vec<Call> {
    let named = active(gl, program, GL_ACTIVE_ATTRIBUTES, id::glGetActiveAttrib)
        .filter(|(name, ..)| !name.is_empty() && !name.starts_with(b"gl_"));
    let bind = |(name, ..): (Vec<u8>, u32, u32)| {
        let location = gl.run(&call!(glGetAttribLocation(program, Value::Text(name.clone())))) as i32;
        (location >= 0).then(|| call!(glBindAttribLocation(program, location, Value::Text(name))))
    };
    named.filter_map(bind).collect()
}

/// Each attribute's name and location.
pub fn attribute_locations(gl: &Gl, program: u32) -> Vec<(String, u32)> {
    let located = |call: Call| {
        Some((String::from_utf8_lossy(call.args[2].as_text()?).into_owned(), call.args[1].as_u64()? as u32))
    };
    attribute_bindings(gl, program).into_iter().filter_map(located).collect()
}

/// Pins each of the fragment shader's outputs where it is, if the driver lists them.
pub fn output_bindings(gl: &Gl, program: u32) -> Vec<Call> {
    let bind = |index: u32| {
        let (name, _) = gl.text(id::glGetProgramResourceName, &[program, GL_PROGRAM_OUTPUT, index], MAX_NAME_BYTES);
        let name = name.strip_suffix(b"[0]").unwrap_or(&name).to_vec();
        let [location, source] =
            [GL_LOCATION, GL_LOCATION_INDEX].map(|it| resource_property(gl, program, GL_PROGRAM_OUTPUT, index, it));
        (location >= 0 && !name.starts_with(b"gl_"))
            .then(|| call!(glBindFragDataLocationIndexed(program, location, source.max(0), Value::Text(name))))
    };
    (0..gl.uint_of(id::glGetProgramInterfaceiv, &[program, GL_PROGRAM_OUTPUT, GL_ACTIVE_RESOURCES]))
        .filter_map(bind)
        .collect()
}

/// What a program takes from outside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Value,
    Texture,
    Attribute,
    Block,
}

impl Input {
    pub fn name(self) -> &'static str {
        match self {
            Self::Value => "uniform",
            Self::Texture => "texture or image",
            Self::Attribute => "attribute",
            Self::Block => "block",
        }
    }
}

pub fn inputs(gl: &Gl, program: u32) -> Vec<(Input, String)> {
    let is_value = |data_type: u32| SETTERS.iter().any(|row| row.0 == data_type);
    let loose = uniforms(gl, program)
        .into_iter()
        .map(|it| (if is_value(it.data_type) { Input::Value } else { Input::Texture }, it.name));
    let uniform = uniform_blocks(gl, program)
        .map(|index| gl.text(id::glGetActiveUniformBlockName, &[program, index], MAX_NAME_BYTES));
    let storage = storage_blocks(gl, program)
        .map(|index| gl.text(id::glGetProgramResourceName, &[program, GL_SHADER_STORAGE_BLOCK, index], MAX_NAME_BYTES));
    let named = loose.chain(uniform.chain(storage).map(|(name, _)| (Input::Block, name)));
    let attributes = attribute_locations(gl, program).into_iter().map(|(name, _)| (Input::Attribute, name));
    named.map(|(kind, name)| (kind, String::from_utf8_lossy(&name).into_owned())).chain(attributes).collect()
}

/// The name, the type and the bytes of each uniform outside any block, with arrays taken apart.
pub fn read(gl: &Gl, program: u32) -> Vec<(String, u32, Vec<u8>)> {
    let read = |uniform: Uniform| match value_call(gl, program, &uniform)?.args.pop()? {
        Value::Bytes(bytes) => Some((String::from_utf8_lossy(&uniform.name).into_owned(), uniform.data_type, bytes)),
        _ => None,
    };
    uniforms(gl, program).into_iter().filter_map(read).collect()
}

fn uniforms(gl: &Gl, program: u32) -> Vec<Uniform> {
    let elements = |(name, length, data_type): (Vec<u8>, u32, u32)| {
        let element = move |index: u32| {
            let name = if length > 1 { [&name, format!("[{index}]").as_bytes()].concat() } else { name.clone() };
            let location = gl.run(&call!(glGetUniformLocation(program, Value::Text(name.clone())))) as i32;
            Uniform { name, location, data_type }
        };
        (0..length).map(element).take_while(|uniform| uniform.location >= 0)
    };
    active(gl, program, GL_ACTIVE_UNIFORMS, id::glGetActiveUniform).flat_map(elements).collect()
}

fn uniform_blocks(gl: &Gl, program: u32) -> std::ops::Range<u32> {
    0..gl.uint_of(id::glGetProgramiv, &[program, GL_ACTIVE_UNIFORM_BLOCKS])
}

/// None in ES, where a storage block's binding is fixed by its shader.
fn storage_blocks(gl: &Gl, program: u32) -> std::ops::Range<u32> {
    let count = || gl.uint_of(id::glGetProgramInterfaceiv, &[program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES]);
    0..if gl.has(id::glShaderStorageBlockBinding) { count() } else { 0 }
}

fn answered(query: Call, answer: impl IntoValue) -> Call {
    Call { result: answer.into_value(), ..query }
}

fn subroutine_numbering(gl: &Gl, program: u32) -> impl Iterator<Item = Call> {
    subroutines::STAGES.into_iter().flat_map(move |stage| {
        let indices = subroutines::functions(gl, program, stage)
            .map(move |(name, index)| answered(call!(glGetSubroutineIndex(program, stage, Value::Text(name))), index));
        indices.chain(subroutines::uniforms(gl, program, stage).map(move |(name, location)| {
            answered(call!(glGetSubroutineUniformLocation(program, stage, Value::Text(name))), location as i32)
        }))
    })
}

/// Queries with this driver's answers, from which replay learns how its own differ.
pub fn locations(gl: &Gl, program: u32) -> Vec<Call> {
    let mut calls = vec![call!(retakeLinked(program))];
    for Uniform { name, location, .. } in uniforms(gl, program) {
        calls.push(answered(call!(glGetUniformLocation(program, Value::Text(name))), location));
    }
    for index in uniform_blocks(gl, program) {
        let (name, _) = gl.text(id::glGetActiveUniformBlockName, &[program, index], MAX_NAME_BYTES);
        calls.extend(
            (!name.is_empty()).then(|| answered(call!(glGetUniformBlockIndex(program, Value::Text(name))), index)),
        );
    }
    for index in storage_blocks(gl, program) {
        let (name, _) =
            gl.text(id::glGetProgramResourceName, &[program, GL_SHADER_STORAGE_BLOCK, index], MAX_NAME_BYTES);
        let query =
            |name: Vec<u8>| call!(glGetProgramResourceIndex(program, GL_SHADER_STORAGE_BLOCK, Value::Text(name)));
        calls.extend((!name.is_empty()).then(|| answered(query(name), index)));
    }
    calls.extend(subroutine_numbering(gl, program));
    gl.take_error();
    calls
}

/// -1 where the driver does not tell.
pub fn resource_property(gl: &Gl, program: u32, interface: u32, index: u32, property: u32) -> i32 {
    let mut answer = [-1_i32];
    let query = call!(glGetProgramResourceiv(
        program,
        interface,
        index,
        1,
        Value::Bytes(property.to_le_bytes().into()),
        1,
        Value::Null,
        Value::Null
    ));
    // SAFETY: the driver is told that there is room for one number.
    unsafe { gl.fill(&query, &mut answer) };
    answer[0]
}

/// SPIR-V need not name its uniforms, but it fixes their locations.
fn nameless_uniforms(gl: &Gl, program: u32) -> Vec<Uniform> {
    let nameless = (0..)
        .zip(active(gl, program, GL_ACTIVE_UNIFORMS, id::glGetActiveUniform))
        .filter(|(_, (name, ..))| name.is_empty());
    let elements = |(index, (_, length, data_type)): (u32, (Vec<u8>, u32, u32))| {
        let first = resource_property(gl, program, GL_UNIFORM, index, GL_LOCATION);
        (first..first + length as i32).filter(move |_| first >= 0).map(move |location| Uniform {
            name: Vec::new(),
            location,
            data_type,
        })
    };
    nameless.flat_map(elements).collect()
}

fn value_call(gl: &Gl, program: u32, uniform: &Uniform) -> Option<Call> {
    use retake_format::Scalar::*;
    let setter =
        Command::get(SETTERS.iter().find(|row| row.0 == uniform.data_type).map_or(id::glUniform1iv, |row| row.1));
    let Kind::Data(element, retake_gl_schema::size::Size::Count(_, count), _) = setter.params.last()?.kind else {
        return None;
    };
    let getter = match element {
        F32 => id::glGetUniformfv,
        F64 => id::glGetUniformdv,
        U32 => id::glGetUniformuiv,
        I64 => id::glGetUniformi64vARB,
        U64 => id::glGetUniformui64vARB,
        _ => id::glGetUniformiv,
    };
    let answer = gl.get::<u64>(getter, &[program, uniform.location as u32])?;
    let data = Value::Bytes(bytemuck::cast_slice(&answer)[..element.size() * usize::from(count)].to_vec());
    let transpose = (setter.params.len() == 4).then(|| false.into_value());
    Some(make(
        setter.id,
        [uniform.location.into_value(), 1.into_value()].into_iter().chain(transpose).chain([data]).collect(),
    ))
}

pub fn values(gl: &Gl, program: u32, gaps: &mut Vec<String>) -> Vec<Call> {
    let mut calls = vec![call!(glUseProgram(program))];
    // ES fixes an image's unit in the shader.
    let settable = |uniform: &Uniform| {
        !gl.profile.es || !(GL_IMAGE_1D..=GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY).contains(&uniform.data_type)
    };
    for uniform in uniforms(gl, program).into_iter().chain(nameless_uniforms(gl, program)).filter(settable) {
        match value_call(gl, program, &uniform) {
            Some(call) => calls.push(call),
            None => {
                gaps.push(format!("the driver would not read its uniform {}", String::from_utf8_lossy(&uniform.name)))
            }
        }
    }
    for index in uniform_blocks(gl, program) {
        let binding = gl.uint_of(id::glGetActiveUniformBlockiv, &[program, index, GL_UNIFORM_BLOCK_BINDING]);
        calls.push(call!(glUniformBlockBinding(program, index, binding)));
    }
    for index in storage_blocks(gl, program) {
        let binding = resource_property(gl, program, GL_SHADER_STORAGE_BLOCK, index, GL_BUFFER_BINDING);
        calls.push(call!(glShaderStorageBlockBinding(program, index, binding)));
    }
    calls
}

/// The calls that give the current program, `to`, the values and block bindings of `from`, matched by name.
pub fn copy(gl: &Gl, from: u32, to: u32) -> Vec<Call> {
    let value = |own: Uniform| {
        let location = gl.run(&call!(glGetUniformLocation(from, Value::Text(own.name.clone())))) as i32;
        let mut call = value_call(gl, from, &Uniform { location, name: Vec::new(), ..own })?;
        call.args[0] = own.location.into_value();
        Some(call)
    };
    let binding = |index: u32| {
        let (name, _) = gl.text(id::glGetActiveUniformBlockName, &[to, index], MAX_NAME_BYTES);
        let theirs = gl.run(&call!(glGetUniformBlockIndex(from, Value::Text(name)))) as u32;
        let binding = gl.get::<u32>(id::glGetActiveUniformBlockiv, &[from, theirs, GL_UNIFORM_BLOCK_BINDING])?[0];
        Some(call!(glUniformBlockBinding(to, index, binding)))
    };
    let storage = |index: u32| {
        let (name, _) = gl.text(id::glGetProgramResourceName, &[to, GL_SHADER_STORAGE_BLOCK, index], MAX_NAME_BYTES);
        let theirs = gl.run(&call!(glGetProgramResourceIndex(from, GL_SHADER_STORAGE_BLOCK, Value::Text(name)))) as u32;
        call!(glShaderStorageBlockBinding(
            to,
            index,
            resource_property(gl, from, GL_SHADER_STORAGE_BLOCK, theirs, GL_BUFFER_BINDING)
        ))
    };
    let values = uniforms(gl, to).into_iter().filter_map(value);
    values.chain(uniform_blocks(gl, to).filter_map(binding)).chain(storage_blocks(gl, to).map(storage)).collect()
}
