//! The indices and attributes that a draw reads.

use super::blocks;
use crate::drawing::Drawing;
use crate::player::Player;
use retake_format::{Capture, Catalog};
use retake_gl_driver::arrays::{self, Array};
use retake_gl_driver::{Gl, buffers, draws, uniforms};
use retake_gl_schema::constants::*;
use retake_gl_schema::lower::Resolve;
use retake_gl_schema::pixels::element_bytes;
use retake_gl_schema::{Args, CATALOG, Class, PointerBase, Value, id};
use retake_replay::inspect::mesh::{Attribute, DrawPart, MAX_VERTICES, Topology, Vertices, too_many_vertices};
use retake_replay::inspect::variables::Number;
use std::ops::Range;

/// Gives a call's data, and leaves its names alone.
struct Data<'a>(&'a Capture);

impl Resolve for Data<'_> {
    fn object(&mut self, _: Class, name: u64) -> u64 {
        name
    }

    fn bytes<'a>(&'a self, value: &'a Value) -> Option<&'a [u8]> {
        self.0.bytes(value).ok()?
    }
}

pub fn read(player: &Player, gl: &Gl, event: usize, drawing: &Drawing) -> Result<Vertices, String> {
    let position = player.script.work.outline.events[event].call;
    let (args, data) = (player.script.args(position), Data(player.script.stream.capture));
    if !draws::reads_arrays(args) {
        return Err("its vertices are given one by one, or lie in a display list; the calls have them".into());
    }
    if player.skips(position) {
        return Err("the replay leaves this draw out".into());
    }
    let size = args.named(&["type"]).and_then(|index_type| element_bytes(1, index_type as u32));
    let part = |part: draws::Part| {
        let read = |(indices, size): (&Value, usize)| {
            (part.count <= MAX_VERTICES).then_some(()).ok_or_else(too_many_vertices)?;
            let bytes = draws::pointed_at(gl, indices, PointerBase::Indices, part.count * size, &data);
            let bytes = bytes.ok_or("its indices cannot be read")?;
            Ok::<_, String>(
                bytes.chunks(size).filter_map(|index| Some(Number::Unsigned(size).read(index)? as u32)).collect(),
            )
        };
        let indices = part.indices.as_deref().zip(size).map(read).transpose()?;
        let instances = part.base_instance as u32..(part.base_instance as u32).saturating_add(part.instances as u32);
        Ok(DrawPart { base: part.first, count: part.count, indices, instances })
    };
    let parts = draws::parts(gl, args, &data, size).ok_or("only the GPU knows how many vertices it has")?;
    let restart = size.and_then(|size| draws::restart_index(gl, size)).map(|index| index as u32);
    let mut vertices =
        Vertices::new(topology(gl, args), parts.into_iter().map(part).collect::<Result<_, String>>()?, restart)?;

    let program = drawing.stages.iter().find(|stage| stage.kind == GL_VERTEX_SHADER).map(|stage| stage.program);
    let names = program.map(|program| uniforms::attribute_locations(gl, program)).unwrap_or_default();
    for array in arrays::enabled(gl).into_iter().map(|array| with_binding(gl, array)) {
        let Range { start, end } = vertices.instances;
        let elements = match array.divisor {
            0 => vertices.span.clone(),
            divisor => start..start + (end - start).div_ceil(divisor).min(MAX_VERTICES as u32),
        };
        let name = match array.kind {
            arrays::GENERIC => names.iter().find(|(_, location)| *location == array.index).map(|it| it.0.clone()),
            kind => fixed_name(kind, array.index),
        };
        let name = name.unwrap_or_else(|| format!("attribute {}", array.index));
        vertices.attributes.push(attribute(gl, &array, name, elements)?);
    }
    Ok(vertices)
}

fn topology(gl: &Gl, args: Args) -> Topology {
    match args.named(&["mode"]).unwrap_or_default() as u32 {
        GL_LINES => Topology::Lines,
        GL_LINE_STRIP => Topology::LineStrip,
        GL_LINE_LOOP => Topology::LineLoop,
        GL_TRIANGLES => Topology::Triangles,
        GL_TRIANGLE_STRIP => Topology::TriangleStrip,
        GL_TRIANGLE_FAN | GL_POLYGON => Topology::TriangleFan,
        GL_QUADS => Topology::Quads,
        GL_QUAD_STRIP => Topology::QuadStrip,
        GL_LINES_ADJACENCY => Topology::LinesWithAdjacency,
        GL_LINE_STRIP_ADJACENCY => Topology::LineStripWithAdjacency,
        GL_TRIANGLES_ADJACENCY => Topology::TrianglesWithAdjacency,
        GL_TRIANGLE_STRIP_ADJACENCY => Topology::TriangleStripWithAdjacency,
        GL_PATCHES => Topology::of_patches(gl.uint(GL_PATCH_VERTICES)),
        _ => Topology::Points,
    }
}

/// As a shader calls it.
fn fixed_name(kind: u32, set: u32) -> Option<String> {
    Some(match kind {
        GL_VERTEX_ARRAY => "gl_Vertex".into(),
        GL_NORMAL_ARRAY => "gl_Normal".into(),
        GL_COLOR_ARRAY => "gl_Color".into(),
        GL_TEXTURE_COORD_ARRAY => format!("gl_MultiTexCoord{set}"),
        other => CATALOG.enumerant("EnableCap", other.into())?.into(),
    })
}

/// An attribute's own queries leave out what `glBindVertexBuffer` has set.
pub fn with_binding(gl: &Gl, array: Array) -> Array {
    let own = |pname: u32| gl.get::<u32>(id::glGetVertexAttribiv, &[array.index, pname]).map(|answer| answer[0]);
    let is_bound = array.kind == arrays::GENERIC && array.buffer != 0;
    let Some(binding) = own(GL_VERTEX_ATTRIB_BINDING).filter(|_| is_bound) else { return array };
    let [offset, stride] =
        [GL_VERTEX_BINDING_OFFSET, GL_VERTEX_BINDING_STRIDE].map(|it| blocks::indexed(gl, it, binding));
    let pointer = offset as u64 + u64::from(own(GL_VERTEX_ATTRIB_RELATIVE_OFFSET).unwrap_or(0));
    Array { pointer, stride: stride as u32, ..array }
}

fn attribute(gl: &Gl, array: &Array, name: String, elements: Range<u32>) -> Result<Attribute, String> {
    let (step, size) = (array.step().max(1), array.element_bytes());
    let start = array.pointer as usize + elements.start as usize * step;
    let length = elements.len().checked_sub(1).map_or(0, |last| last * step + size);
    let bytes = match array.buffer {
        _ if length == 0 => Some(Vec::new()),
        0 if !(gl.profile.es || gl.profile.compatibility()) => None,
        // SAFETY: the first pass has checked that this draw's client arrays hold all that it reads, which is this range.
        0 => Some(unsafe { std::slice::from_raw_parts(start as *const u8, length) }.to_vec()),
        buffer => {
            let rest = buffers::describe(gl, buffer).size.checked_sub(start);
            rest.map_or(Some(Vec::new()), |rest| buffers::read(gl, buffer, start, length.min(rest)))
        }
    };
    let bytes = bytes.ok_or_else(|| format!("the driver would not read the buffer of {name}"))?;
    let is_colour = matches!(array.kind, GL_COLOR_ARRAY | GL_SECONDARY_COLOR_ARRAY | GL_NORMAL_ARRAY);
    let is_normalised =
        array.mode == GL_SIGNED_NORMALIZED || (is_colour && !matches!(array.data_type, GL_FLOAT | GL_DOUBLE));
    let components = if array.size == GL_BGRA { 4 } else { array.size.min(4) as usize };
    let decoded = |element: &[u8]| {
        let mut value = decode(array.data_type, components, is_normalised, element)?;
        if array.size == GL_BGRA {
            value.swap(0, 2);
        }
        Some(value)
    };
    let values: Vec<_> =
        (0..elements.len()).map_while(|index| decoded(bytes.get(index * step..)?.get(..size)?)).collect();
    let kind = CATALOG.enumerant("VertexAttribPointerType", array.data_type.into()).unwrap_or("an unknown type");
    let format = format!(
        "{components} × {}{}",
        kind.trim_start_matches("GL_").to_lowercase(),
        if is_normalised { ", normalised" } else { "" }
    );
    Ok(Attribute { name, format, components, is_per_instance: array.divisor > 0, values })
}

fn decode(data_type: u32, components: usize, is_normalised: bool, bytes: &[u8]) -> Option<[f32; 4]> {
    let scaled = |value: f64, bits: usize, is_signed: bool| match is_normalised {
        true => (value / ((1_u64 << (bits - usize::from(is_signed))) - 1) as f64).max(-1.0) as f32,
        false => value as f32,
    };
    if matches!(data_type, GL_INT_2_10_10_10_REV | GL_UNSIGNED_INT_2_10_10_10_REV) {
        let (word, is_signed) = (u32::from_le_bytes(*bytes.first_chunk()?), data_type == GL_INT_2_10_10_10_REV);
        return Some([(0, 10), (10, 10), (20, 10), (30, 2)].map(|(first, bits)| {
            let top = word << (32 - first - bits);
            let value = if is_signed { f64::from(top as i32 >> (32 - bits)) } else { f64::from(top >> (32 - bits)) };
            scaled(value, bits, is_signed)
        }));
    }
    let size = element_bytes(1, data_type)?;
    let mut value = [0.0, 0.0, 0.0, 1.0];
    for (component, bytes) in value.iter_mut().zip(bytes.chunks(size)).take(components) {
        *component = match data_type {
            GL_FLOAT => f32::from_le_bytes(*bytes.first_chunk()?),
            GL_HALF_FLOAT | GL_HALF_FLOAT_OES | GL_DOUBLE => Number::Float(size).read(bytes)? as f32,
            GL_FIXED => (Number::Signed(size).read(bytes)? / 65536.0) as f32,
            GL_BYTE | GL_SHORT | GL_INT => scaled(Number::Signed(size).read(bytes)?, 8 * size, true),
            GL_UNSIGNED_BYTE | GL_UNSIGNED_SHORT | GL_UNSIGNED_INT => {
                scaled(Number::Unsigned(size).read(bytes)?, 8 * size, false)
            }
            _ => return None,
        };
    }
    Some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_and_normalised_attributes_read_as_the_shader_gets_them() {
        let packed = (511_u32 | 0x200 << 10 | 1 << 30).to_le_bytes();
        assert_eq!(decode(GL_INT_2_10_10_10_REV, 4, true, &packed), Some([1.0, -1.0, 0.0, 1.0]));
        assert_eq!(decode(GL_UNSIGNED_BYTE, 2, true, &[255, 51]), Some([1.0, 0.2, 0.0, 1.0]));
        assert_eq!(decode(GL_SHORT, 1, false, &[0xfe, 0xff]), Some([-2.0, 0.0, 0.0, 1.0]));
    }
}
