//! Which elements of its vertex arrays a draw reads. That is the size of a client array.

use crate::arrays::Array;
use crate::{Gl, buffers};
use retake_gl_schema::constants::*;
use retake_gl_schema::lower::Resolve;
use retake_gl_schema::pixels::element_bytes;
use retake_gl_schema::size::{PointerState, Size, draw_count};
use retake_gl_schema::{Args, PointerBase, Trait, Value};
use std::borrow::Cow;
use std::ops::Range;

/// One draw of a call that may hold many.
pub struct Part<'a> {
    pub count: usize,
    /// The first vertex, or the base vertex.
    pub first: i64,
    pub indices: Option<Cow<'a, Value>>,
    pub instances: usize,
    pub base_instance: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reach {
    vertices: Range<usize>,
    /// The base instance and the number of instances of each draw.
    instances: Vec<(usize, usize)>,
}

fn cover(one: Range<usize>, other: Range<usize>) -> Range<usize> {
    match (one.is_empty(), other.is_empty()) {
        (true, _) => other,
        (_, true) => one,
        _ => one.start.min(other.start)..one.end.max(other.end),
    }
}

impl Reach {
    /// Adds a `glArrayElement`. Restarting can be switched in mid-primitive, so the restart index counts as an element
    /// too, unless it is one of the customary huge ones.
    pub fn add_element(&mut self, element: i64, restart: Option<i64>) {
        let Some(element) = usize::try_from(element).ok().filter(|_| element < 0xFFFF || Some(element) != restart)
        else {
            return;
        };
        self.vertices = cover(self.vertices.clone(), element..element + 1);
        self.instances = vec![(0, 1)];
    }

    /// The bytes that are read, counted from the array's pointer.
    pub fn bytes(&self, array: &Array) -> Range<usize> {
        let of_instances = |&(base, count): &(usize, usize)| base..base + count.div_ceil(array.divisor as usize);
        let elements = match array.divisor {
            0 => self.vertices.clone(),
            _ => self.instances.iter().map(of_instances).fold(0..0, cover),
        };
        if elements.is_empty() || self.vertices.is_empty() {
            return 0..0;
        }
        elements.start * array.step()..(elements.end - 1) * array.step() + array.element_bytes()
    }
}

pub fn reads_arrays(args: Args) -> bool {
    args.command.has(Trait::ReadsArrays)
}

/// The bytes behind a pointer argument, from client memory or from the buffer bound for it.
pub fn pointed_at<'a>(
    gl: &Gl,
    value: &'a Value,
    source: PointerBase,
    length: usize,
    resolve: &'a dyn Resolve,
) -> Option<Cow<'a, [u8]>> {
    match value {
        Value::Offset(offset) => {
            buffers::read(gl, gl.uint(source.binding()?), *offset as usize, length).map(Cow::Owned)
        }
        _ if length == 0 => Some(Cow::Borrowed(&[])),
        _ => resolve.bytes(value)?.get(..length).map(Cow::Borrowed),
    }
}

/// `None` when only the GPU knows, as for a draw from transform feedback.
pub fn reach(gl: &Gl, args: Args, resolve: &dyn Resolve) -> Option<Reach> {
    let index_bytes = args.named(&["type"]).and_then(|index_type| element_bytes(1, index_type as u32));
    let restart = index_bytes.and_then(|bytes| restart_index(gl, bytes));
    let mut reach = Reach::default();
    for part in parts(gl, args, resolve, index_bytes)?.iter().filter(|part| part.count > 0 && part.instances > 0) {
        let (lowest, highest) = match (&part.indices, index_bytes) {
            (Some(indices), Some(size)) => {
                let bytes = pointed_at(gl, indices, PointerBase::Indices, part.count * size, resolve)?;
                let index = |bytes: &[u8]| bytes.iter().rev().fold(0, |index, byte| index << 8 | i64::from(*byte));
                let indices = bytes.chunks_exact(size).map(index).filter(|index| Some(*index) != restart);
                indices.fold((i64::MAX / 2, -1), |(lowest, highest), index| (lowest.min(index), highest.max(index)))
            }
            _ => (0, part.count as i64 - 1),
        };
        let vertex = |index: i64| (index + part.first).max(0) as usize;
        reach.vertices = cover(reach.vertices, vertex(lowest)..vertex(highest + 1));
        reach.instances.push((part.base_instance, part.instances));
    }
    Some(reach)
}

pub fn restart_index(gl: &Gl, index_bytes: usize) -> Option<i64> {
    if gl.is_enabled(GL_PRIMITIVE_RESTART_FIXED_INDEX) {
        return Some((1 << (8 * index_bytes.min(4))) - 1);
    }
    let switches =
        [(GL_PRIMITIVE_RESTART, GL_PRIMITIVE_RESTART_INDEX), (GL_PRIMITIVE_RESTART_NV, GL_PRIMITIVE_RESTART_INDEX_NV)];
    let (_, pname) = switches.into_iter().find(|switch| !gl.profile.es && gl.is_enabled(switch.0))?;
    // As a 32-bit integer, the usual 0xFFFFFFFF would be clamped.
    let wide = gl.get::<i64>(retake_gl_schema::id::glGetInteger64v, &[pname]);
    Some(wide.map_or_else(|| gl.uint(pname), |answer| answer[0] as u32).into())
}

/// `None` when only the GPU knows.
pub fn parts<'a>(gl: &Gl, args: Args<'a>, resolve: &dyn Resolve, index_bytes: Option<usize>) -> Option<Vec<Part<'a>>> {
    if let Some(indirect) = args.value(&["indirect"]) {
        return indirect_parts(gl, args, indirect, resolve, index_bytes);
    }
    let indices = args.value(&["indices"]);
    if args.command.has(Trait::ManyDraws) {
        let numbers = |names: &[&str]| -> Vec<i32> {
            bytemuck::pod_collect_to_vec(args.value(names).and_then(|value| resolve.bytes(value)).unwrap_or_default())
        };
        let firsts = numbers(&["first", "basevertex"]);
        let part = |(draw, count): (usize, i32)| Part {
            count: count.max(0) as usize,
            first: firsts.get(draw).copied().unwrap_or(0).into(),
            indices: indices.and_then(|lists| lists.children().get(draw)).map(Cow::Borrowed),
            instances: 1,
            base_instance: 0,
        };
        return Some(numbers(&["count"]).into_iter().take(draw_count(args)).enumerate().map(part).collect());
    }
    let count = |names: &[&str]| args.named(names).map(|count| count.max(0) as usize);
    let first = if indices.is_some() { args.named(&["basevertex"]) } else { args.named(&["first", "start"]) };
    Some(vec![Part {
        count: count(&["count"])?,
        first: first.unwrap_or(0),
        indices: indices.map(Cow::Borrowed),
        instances: count(&["instancecount", "primcount"]).unwrap_or(1),
        base_instance: count(&["baseinstance"]).unwrap_or(0),
    }])
}

fn indirect_parts<'a>(
    gl: &Gl,
    args: Args,
    indirect: &Value,
    resolve: &dyn Resolve,
    index_bytes: Option<usize>,
) -> Option<Vec<Part<'a>>> {
    let length = Size::Indirect.bytes(retake_format::Scalar::U8, args, gl as &dyn PointerState)?;
    let words: Vec<u32> =
        bytemuck::pod_collect_to_vec(&pointed_at(gl, indirect, PointerBase::Indirect, length, resolve)?);
    let record = if index_bytes.is_some() { 5 } else { 4 };
    let stride =
        args.named(&["stride"]).map(|stride| stride as usize / 4).filter(|stride| *stride > 0).unwrap_or(record);
    let part = |fields: &[u32]| Part {
        count: fields[0] as usize,
        instances: fields[1] as usize,
        first: (fields[record - 2] as i32).into(),
        indices: index_bytes.map(|size| Cow::Owned(Value::Offset(u64::from(fields[2]) * size as u64))),
        base_instance: fields[record - 1] as usize,
    };
    Some(words.windows(record).step_by(stride).map(part).collect())
}
