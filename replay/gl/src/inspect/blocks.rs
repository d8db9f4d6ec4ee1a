//! A draw's uniforms and its uniform and storage blocks, by name and type.

use crate::drawing::Drawing;
use retake_format::Catalog;
use retake_gl_driver::uniforms::{self, resource_property};
use retake_gl_driver::{Gl, buffers};
use retake_gl_schema::constants::*;
use retake_gl_schema::{CATALOG, Value, call, id};
use retake_replay::inspect::variables::{BLOCK_BYTES, MAX_MEMBERS, Member, Number, Shape, Variable};

const MAX_NAME_BYTES: u32 = 1024;
/// By how the name of a type starts; longer names first.
const NUMBERS: [(&str, Number); 7] = [
    ("GL_FLOAT", Number::Float(4)),
    ("GL_DOUBLE", Number::Float(8)),
    ("GL_INT64", Number::Signed(8)),
    ("GL_INT", Number::Signed(4)),
    ("GL_UNSIGNED_INT64", Number::Unsigned(8)),
    ("GL_UNSIGNED_INT", Number::Unsigned(4)),
    ("GL_BOOL", Number::Bool),
];

/// One that a shader uses, with what is bound for it.
pub struct Block {
    pub name: String,
    pub is_storage: bool,
    pub binding: u32,
    pub buffer: u32,
    pub offset: usize,
    /// 0 if it reaches the buffer's end.
    size: usize,
    program: u32,
    index: u32,
}

pub fn of(gl: &Gl, drawing: &Drawing) -> Vec<Block> {
    let of_program = |program: u32| {
        let uniform = (0..gl.uint_of(id::glGetProgramiv, &[program, GL_ACTIVE_UNIFORM_BLOCKS])).map(move |index| {
            let binding = gl.uint_of(id::glGetActiveUniformBlockiv, &[program, index, GL_UNIFORM_BLOCK_BINDING]);
            (gl.text(id::glGetActiveUniformBlockName, &[program, index], MAX_NAME_BYTES).0, false, binding, index)
        });
        let count = gl.uint_of(id::glGetProgramInterfaceiv, &[program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES]);
        let storage = (0..count).map(move |index| {
            let binding = resource_property(gl, program, GL_SHADER_STORAGE_BLOCK, index, GL_BUFFER_BINDING) as u32;
            let query = [program, GL_SHADER_STORAGE_BLOCK, index];
            (gl.text(id::glGetProgramResourceName, &query, MAX_NAME_BYTES).0, true, binding, index)
        });
        uniform.chain(storage).map(move |(name, is_storage, binding, index)| {
            let queries = match is_storage {
                true => {
                    [GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE]
                }
                false => [GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE],
            };
            let [buffer, offset, size] = queries.map(|pname| indexed(gl, pname, binding));
            let name = String::from_utf8_lossy(&name).into_owned();
            Block { name, is_storage, binding, buffer: buffer as u32, offset, size, program, index }
        })
    };
    drawing.programs().into_iter().flat_map(of_program).collect()
}

/// Offsets and sizes may not fit 32 bits.
pub fn indexed(gl: &Gl, pname: u32, index: u32) -> usize {
    let wide = gl.get::<u64>(id::glGetInteger64i_v, &[pname, index]).map(|answer| answer[0] as usize);
    wide.unwrap_or_else(|| gl.uint_of(id::glGetIntegeri_v, &[pname, index]) as usize)
}

/// `None` for a sampler, an image or a counter.
fn shape(data_type: u32) -> Option<Shape> {
    let name =
        CATALOG.enumerant("UniformType", data_type.into()).or(CATALOG.enumerant("AttributeType", data_type.into()))?;
    let (start, number) = NUMBERS.iter().find(|(start, _)| name.starts_with(start))?;
    let rest = name[start.len()..].trim_end_matches("_ARB").trim_end_matches("_NV");
    let sides: Vec<usize> = rest.chars().filter_map(|side| Some(side.to_digit(5)? as usize)).collect();
    let [columns, rows] = match (rest.get(..4), &sides[..]) {
        (None, []) => [1, 1],
        (Some("_VEC"), &[rows]) => [1, rows],
        (Some("_MAT"), &[side]) => [side, side],
        (Some("_MAT"), &[columns, rows]) => [columns, rows],
        _ => return None,
    };
    Some(Shape { number: *number, rows, columns })
}

/// Those outside any block, and then the blocks' members. Adds what is left out to `gaps`.
pub fn variables(gl: &Gl, drawing: &Drawing, gaps: &mut Vec<String>) -> Vec<Variable> {
    let loose = drawing.programs().into_iter().flat_map(|program| uniforms::read(gl, program));
    let loose = loose.filter_map(|(name, data_type, bytes)| {
        let shape = shape(data_type)?;
        Member { name, shape, offset: 0, matrix_stride: shape.rows * shape.number.bytes(), is_row_major: false }
            .read("", &bytes)
    });
    let mut all: Vec<Variable> = loose.collect();
    for block in of(gl, drawing) {
        let rest = buffers::describe(gl, block.buffer).size.saturating_sub(block.offset);
        let bound = if block.size == 0 { rest } else { rest.min(block.size) };
        let Some(bytes) =
            buffers::read(gl, block.buffer, block.offset, bound.min(BLOCK_BYTES)).filter(|_| block.buffer != 0)
        else {
            gaps.push(format!("the block {} has no buffer that can be read", block.name));
            continue;
        };
        let mut members =
            if block.is_storage { storage_members(gl, &block, bytes.len()) } else { uniform_members(gl, &block) };
        members.sort_by_key(|member| member.offset);
        let read: Vec<_> =
            members.iter().take(MAX_MEMBERS).filter_map(|member| member.read(&block.name, &bytes)).collect();
        if members.len() > MAX_MEMBERS || (block.is_storage && bound > BLOCK_BYTES) {
            gaps.push(format!("only the first {} members of {} are listed", read.len(), block.name));
        }
        all.extend(read);
    }
    all
}

/// What the driver says of an active member, which may be an array.
struct Declared {
    name: Vec<u8>,
    /// Its type, offset, length, array stride, matrix stride, and whether it is stored by rows.
    layout: [u32; 6],
}

impl Declared {
    /// An array with no length reaches the end of `bytes`.
    fn elements(self, block: &Block, bytes: usize) -> impl Iterator<Item = Member> + use<> {
        let [data_type, offset, length, stride, matrix_stride, by_rows] = self.layout.map(|number| number as usize);
        let name = String::from_utf8_lossy(&self.name);
        let name =
            name.strip_prefix(&format!("{}.", block.name.split('[').next().unwrap_or_default())).unwrap_or(&name);
        let (stem, is_array) = (name.strip_suffix("[0]").unwrap_or(name).to_owned(), name.ends_with("[0]"));
        let length = if length == 0 && stride > 0 { bytes.saturating_sub(offset).div_ceil(stride) } else { length };
        let shape = shape(data_type as u32);
        (0..length.clamp(1, MAX_MEMBERS + 1)).filter_map(move |index| {
            let name = if is_array { format!("{stem}[{index}]") } else { stem.clone() };
            Some(Member {
                name,
                shape: shape?,
                offset: offset + index * stride,
                matrix_stride,
                is_row_major: by_rows != 0,
            })
        })
    }
}

fn uniform_members(gl: &Gl, block: &Block) -> Vec<Member> {
    let property = |index: u32, pname: u32| {
        let (mut answer, indices) = ([0_u32], Value::Bytes(index.to_le_bytes().into()));
        // SAFETY: one uniform is asked about, and there is room for one number.
        unsafe { gl.fill(&call!(glGetActiveUniformsiv(block.program, 1, indices, pname, Value::Null)), &mut answer) };
        answer[0]
    };
    let layout = [
        GL_UNIFORM_TYPE,
        GL_UNIFORM_OFFSET,
        GL_UNIFORM_SIZE,
        GL_UNIFORM_ARRAY_STRIDE,
        GL_UNIFORM_MATRIX_STRIDE,
        GL_UNIFORM_IS_ROW_MAJOR,
    ];
    // Every element of an array of blocks has the members of the first.
    let first = format!("{}[0]", block.name.split('[').next().unwrap_or_default());
    let first = gl.run(&call!(glGetUniformBlockIndex(block.program, Value::Text(first.into_bytes())))) as u32;
    let owner = if block.name.contains('[') { first } else { block.index };
    let all = 0..gl.uint_of(id::glGetProgramiv, &[block.program, GL_ACTIVE_UNIFORMS]);
    let declared = all.filter(|index| property(*index, GL_UNIFORM_BLOCK_INDEX) == owner).map(|index| Declared {
        name: gl.text(id::glGetActiveUniform, &[block.program, index], MAX_NAME_BYTES).0,
        layout: layout.map(|pname| property(index, pname)),
    });
    declared.flat_map(|member| member.elements(block, 0)).collect()
}

/// The driver lists only the first element of a storage block's outermost arrays of structures.
fn storage_members(gl: &Gl, block: &Block, bytes: usize) -> Vec<Member> {
    let property =
        |index: u32, pname: u32| resource_property(gl, block.program, GL_BUFFER_VARIABLE, index, pname) as u32;
    let layout = [GL_TYPE, GL_OFFSET, GL_ARRAY_SIZE, GL_ARRAY_STRIDE, GL_MATRIX_STRIDE, GL_IS_ROW_MAJOR];
    let all = 0..gl.uint_of(id::glGetProgramInterfaceiv, &[block.program, GL_BUFFER_VARIABLE, GL_ACTIVE_RESOURCES]);
    let mut members = Vec::new();
    for index in all.filter(|index| property(*index, GL_BLOCK_INDEX) == block.index) {
        let name = gl.text(id::glGetProgramResourceName, &[block.program, GL_BUFFER_VARIABLE, index], MAX_NAME_BYTES).0;
        let is_nested = name.windows(3).position(|part| part == b"[0]").is_some_and(|at| at + 3 < name.len());
        let [length, stride] =
            [GL_TOP_LEVEL_ARRAY_SIZE, GL_TOP_LEVEL_ARRAY_STRIDE].map(|pname| property(index, pname) as usize);
        let first: Vec<_> =
            Declared { name, layout: layout.map(|pname| property(index, pname)) }.elements(block, bytes).collect();
        let length = if !is_nested || stride == 0 {
            1
        } else if length == 0 {
            bytes / stride + 1
        } else {
            length
        };
        let copies = (0..length).flat_map(|outer| {
            first.iter().map(move |member| Member {
                name: if outer > 0 {
                    member.name.replacen("[0]", &format!("[{outer}]"), 1)
                } else {
                    member.name.clone()
                },
                offset: member.offset + outer * stride,
                ..member.clone()
            })
        });
        members.extend(copies.take(MAX_MEMBERS + 1));
    }
    members
}
