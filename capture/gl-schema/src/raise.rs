//! From a C call to values.

use crate::abi::Words;
use crate::pixels::element_bytes;
use crate::size::{PointerState, draw_count};
use crate::{Args, Command, Kind, PointerBase, Value};
use retake_format::Scalar;
use std::ffi::CStr;

/// A word as a value, with any pointer left unfollowed.
pub fn scalar(kind: Kind, word: u64) -> Value {
    match kind {
        Kind::Void => Value::Null,
        Kind::Number(Scalar::I8) => Value::Int((word as i8).into()),
        Kind::Number(Scalar::I16) => Value::Int((word as i16).into()),
        Kind::Number(Scalar::I32) | Kind::Location => Value::Int((word as i32).into()),
        Kind::Number(Scalar::I64) => Value::Int(word as i64),
        Kind::Number(Scalar::U8) => Value::Uint((word as u8).into()),
        Kind::Number(Scalar::U16) => Value::Uint((word as u16).into()),
        Kind::Number(Scalar::U32) | Kind::Enum(_) | Kind::Flags(_) | Kind::BlockIndex => {
            Value::Uint((word as u32).into())
        }
        Kind::Number(Scalar::U64) => Value::Uint(word),
        Kind::Number(Scalar::F32) => Value::F32(f32::from_bits(word as u32)),
        Kind::Number(Scalar::F64) => Value::F64(f64::from_bits(word)),
        Kind::Object(crate::Class::Sync) => Value::Handle(word),
        Kind::Object(_) | Kind::ImageName => Value::Handle((word as u32).into()),
        _ if word == 0 => Value::Null,
        _ => Value::Opaque,
    }
}

pub fn scalars(command: &Command, words: &Words) -> Vec<Value> {
    command.params.iter().zip(words).map(|(param, word)| scalar(param.kind, *word)).collect()
}

/// A call's values, with what its pointers point at. Data whose size is not known stays [`Value::Opaque`].
///
/// # Safety
/// `words` are the arguments of a call that is valid in a context with this `state`. Names that it generates mean
/// something only once it has returned.
pub unsafe fn values(command: &'static Command, words: &Words, state: &dyn PointerState) -> Vec<Value> {
    let mut values = scalars(command, words);
    for (position, param) in command.params.iter().enumerate().filter(|(_, param)| param.kind.is_pointer()) {
        // SAFETY: the caller's promise.
        values[position] =
            unsafe { follow(param.kind, words[position], words, Args { command, values: &values }, state) };
    }
    values
}

unsafe fn follow(kind: Kind, address: u64, words: &Words, args: Args, state: &dyn PointerState) -> Value {
    let in_buffer = kind.source() != PointerBase::Client && state.has_buffer(kind.source());
    if in_buffer && kind != Kind::IndexLists {
        return Value::Offset(address);
    }
    if address == 0 {
        return Value::Null;
    }
    // SAFETY: each arm reads what the driver reads for this kind of parameter, and no more.
    unsafe {
        match kind {
            Kind::Data(element, size, _) => {
                size.bytes(element, args, state).map_or(Value::Opaque, |bytes| Value::Bytes(array(address, bytes)))
            }
            Kind::Objects(_, count) | Kind::NewObjects(_, count) => {
                let names = array::<u32>(address, args.count(count.into()));
                Value::Array(names.into_iter().map(|name| Value::Handle(name.into())).collect())
            }
            // The EXT markers and labels take 0, rather than a negative length, for a terminated string.
            Kind::Text(length) => {
                let length = length.map(|length| args.int(length.into()));
                text(address, length.filter(|length| *length != 0 || !args.command.name.ends_with("EXT")))
            }
            Kind::Texts(count, lengths) => {
                let count = args.count(count.into());
                let lengths = lengths.map(|position| words[usize::from(position)]).filter(|address| *address != 0);
                let lengths = lengths.map_or(vec![-1; count], |address| array::<i32>(address, count));
                let strings = array::<u64>(address, count).into_iter().zip(lengths);
                Value::Array(strings.map(|(address, length)| text(address, Some(length.into()))).collect())
            }
            Kind::IndexLists => {
                let lists =
                    array::<u64>(address, draw_count(args)).into_iter().zip(array::<i32>(words[1], draw_count(args)));
                let list = |(address, count): (u64, i32)| match element_bytes(count.max(0) as usize, args.uint(2)) {
                    _ if in_buffer => Value::Offset(address),
                    bytes => Value::Bytes(array(address, bytes.unwrap_or(0))),
                };
                Value::Array(lists.map(list).collect())
            }
            _ => Value::Opaque,
        }
    }
}

/// A copy of client memory, which need not be aligned. A null address gives nothing.
///
/// # Safety
/// `address` is null, or readable for `count` elements.
pub unsafe fn array<T: bytemuck::Pod>(address: u64, count: usize) -> Vec<T> {
    if address == 0 {
        return Vec::new();
    }
    // SAFETY: the caller's promise.
    bytemuck::pod_collect_to_vec(unsafe { std::slice::from_raw_parts(address as *const u8, count * size_of::<T>()) })
}

unsafe fn text(address: u64, length: Option<i64>) -> Value {
    // SAFETY: the driver reads `length` bytes, or up to the terminator when that is negative or absent.
    Value::Text(unsafe {
        match length.and_then(|length| usize::try_from(length).ok()) {
            None if address != 0 => CStr::from_ptr(address as *const _).to_bytes().to_vec(),
            length => array(address, length.unwrap_or(0)),
        }
    })
}
