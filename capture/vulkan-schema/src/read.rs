//! C memory to values, following only the pointers that the specification lets a driver follow.

use crate::{COMMANDS, Field, Kind, Len, STRUCTURES, Shape, TAGS, When, list_lengths};
use ash::vk;
use retake_format::{Call, Scalar, Value};
use std::ffi::{CStr, c_char};

#[derive(Default)]
pub struct Reader {
    /// Fields under [`When::Asked`] that must not be followed.
    pub ignored: Vec<&'static str>,
    /// The dynamic states of the pipeline being read.
    pub dynamic: Vec<u64>,
    /// The `sType` of each chained structure that could not be read.
    pub unknown: Vec<u32>,
}

impl Reader {
    /// # Safety
    /// `slots` must be valid arguments of `command`, and its outputs must have been written.
    pub unsafe fn call(&mut self, command: u32, slots: &[u64]) -> Call {
        // SAFETY: the slots are laid out as the table says, and the caller vouches for what they point to.
        Call::new(command, unsafe { self.fields(COMMANDS[command as usize].fields, slots.as_ptr().cast()) })
    }

    /// # Safety
    /// `address` must hold a valid structure of this type.
    pub unsafe fn structure(&mut self, id: u32, address: *const u8) -> Value {
        // SAFETY: the caller's promise.
        Value::Struct(id, unsafe { self.fields(STRUCTURES[id as usize].fields, address) })
    }

    /// # Safety
    /// `link` must be null, or the head of a valid chain.
    pub unsafe fn chain(&mut self, mut link: *const vk::BaseInStructure) -> Value {
        // SAFETY: every link starts with a tag and a pointer, and the tag gives its type.
        while let Some(header) = unsafe { link.as_ref() } {
            let tag = header.s_type.as_raw() as u32;
            match TAGS.binary_search_by_key(&tag, |row| row.0).map(|row| TAGS[row].1) {
                // SAFETY: as above.
                Ok(Some(id)) => return unsafe { self.structure(id, link.cast()) },
                Ok(None) => {}
                Err(_) => self.unknown.push(tag),
            }
            link = header.p_next;
        }
        Value::Null
    }

    unsafe fn fields(&mut self, fields: &[Field], base: *const u8) -> Vec<Value> {
        // SAFETY: a sibling is a number inside the same structure.
        let sibling = |at: usize| unsafe { number(base.add(fields[at].offset), fields[at].kind.size()) };
        let mut values = Vec::with_capacity(fields.len());
        for field in fields {
            let is_read = match field.when {
                When::Static(states) => !states.iter().any(|state| self.dynamic.contains(state)),
                When::Asked => !self.ignored.contains(&field.name),
                when => when.holds(sibling),
            };
            // SAFETY: the field lies inside the structure, and its rule says that it is valid.
            let value = is_read.then(|| unsafe { self.field(field, base.add(field.offset), &sibling, &values) });
            values.push(value.unwrap_or_default());
        }
        for (position, field) in fields.iter().enumerate() {
            match field.shape {
                Shape::Array(Len::Strided(_, stride)) => values[stride] = Value::Uint(field.kind.size() as u64),
                Shape::Gathered(_) if values[position] != Value::Null => {
                    values[position - 1] = std::mem::take(&mut values[position]);
                }
                _ => {}
            }
        }
        values
    }

    unsafe fn field(
        &mut self,
        field: &Field,
        address: *const u8,
        sibling: &dyn Fn(usize) -> u64,
        earlier: &[Value],
    ) -> Value {
        let kind = field.kind;
        // SAFETY: the shape says whether `address` holds elements or a pointer, and how many elements there are.
        unsafe {
            let target = || address.cast::<*const u8>().read_unaligned();
            let (start, count, stride) = match field.shape {
                Shape::One => return self.element(kind, address),
                Shape::Inline(count) => (address, count, kind.size()),
                _ if target().is_null() => return Value::Null,
                Shape::Pointer => return self.element(kind, target()),
                Shape::Array(Len::Strided(count, stride)) => {
                    (target(), sibling(count) as usize, sibling(stride) as usize)
                }
                Shape::Array(len) => (target(), len.count(sibling) as usize, kind.size()),
                Shape::Gathered(len) => {
                    return self.lists(kind, target(), std::iter::repeat_n(1, len.count(sibling) as usize));
                }
                Shape::Lists(infos, count) => return self.lists(kind, target(), list_lengths(&earlier[infos], count)),
            };
            match (count, kind) {
                (0, _) => Value::Null,
                (_, Kind::Data) => Value::Bytes(std::slice::from_raw_parts(start, count).to_vec()),
                _ => Value::Array((0..count).map(|index| self.element(kind, start.add(index * stride))).collect()),
            }
        }
    }

    unsafe fn lists(&mut self, kind: Kind, pointers: *const u8, lengths: impl Iterator<Item = usize>) -> Value {
        let places = lengths.enumerate().flat_map(|(list, length)| (0..length).map(move |index| (list, index)));
        // SAFETY: there is a pointer for each length, to that many elements.
        let element = |(list, index): (usize, usize)| unsafe {
            self.element(kind, pointers.cast::<*const u8>().add(list).read_unaligned().add(index * kind.size()))
        };
        Value::Array(places.map(element).collect())
    }

    unsafe fn element(&mut self, kind: Kind, address: *const u8) -> Value {
        // SAFETY: `address` holds one element of this kind.
        unsafe {
            match kind {
                Kind::Number(Scalar::F32) => Value::F32(address.cast::<f32>().read_unaligned()),
                Kind::Number(Scalar::I32) => Value::Int(address.cast::<i32>().read_unaligned().into()),
                Kind::Number(_) | Kind::Address | Kind::Enum(_) | Kind::Flags(..) | Kind::Data => {
                    Value::Uint(number(address, kind.size()))
                }
                Kind::Handle(_) => Value::Handle(number(address, 8)),
                Kind::Struct(id) => self.structure(id, address),
                Kind::ClearValue => Value::Bytes(std::slice::from_raw_parts(address, kind.size()).to_vec()),
                Kind::Next => self.chain(number(address, 8) as *const _),
                Kind::Text => match number(address, 8) {
                    0 => Value::Null,
                    text => Value::Text(CStr::from_ptr(text as *const c_char).to_bytes().to_vec()),
                },
            }
        }
    }
}

unsafe fn number(address: *const u8, size: usize) -> u64 {
    // SAFETY: the caller has `size` bytes at `address`.
    unsafe {
        match size {
            1 => address.read().into(),
            2 => address.cast::<u16>().read_unaligned().into(),
            4 => address.cast::<u32>().read_unaligned().into(),
            _ => address.cast::<u64>().read_unaligned(),
        }
    }
}
