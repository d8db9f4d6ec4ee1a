//! From values to a C call, and the checks that make that safe for values from a stranger's file.

use crate::abi::{MAX_PARAMS, Words};
use crate::pixels::element_bytes;
use crate::size::{PointerState, Size, draw_count};
use crate::{Args, Class, Command, Kind, PointerBase, Value};
use retake_format::Scalar;

/// What a call's values stand for where it is made.
pub trait Resolve {
    fn object(&mut self, class: Class, name: u64) -> u64;
    /// The data of `Bytes` or of a `Blob`. It must outlive the call.
    fn bytes<'a>(&'a self, value: &'a Value) -> Option<&'a [u8]>;
}

/// For calls made up on the spot: names are the driver's own, and data is inline.
pub struct Verbatim;

impl Resolve for Verbatim {
    fn object(&mut self, _: Class, name: u64) -> u64 {
        name
    }

    fn bytes<'a>(&'a self, value: &'a Value) -> Option<&'a [u8]> {
        if let Value::Bytes(bytes) = value { Some(bytes) } else { None }
    }
}

/// Arguments ready for the driver, with the memory that had to be made for them.
pub struct Lowered {
    pub words: Words,
    /// Where the driver puts the names that the call generates.
    pub new_names: Vec<u32>,
    memory: Vec<Vec<u64>>,
    values: Option<Vec<Value>>,
}

impl Lowered {
    /// For values that were made only to be lowered: the words point into them.
    pub fn keep_alive(&mut self, values: Option<Vec<Value>>) {
        self.values = values;
    }

    /// Whether any word points into this, and so is valid only for as long as it lives.
    pub fn owns_memory(&self) -> bool {
        !self.new_names.is_empty() || !self.memory.is_empty() || self.values.is_some()
    }

    fn keep<T: bytemuck::Pod>(&mut self, data: &[T]) -> u64 {
        // One more word, of zeros, terminates a string.
        let mut words: Vec<u64> = bytemuck::pod_collect_to_vec(data);
        words.push(0);
        let address = words.as_ptr() as u64;
        self.memory.push(words);
        address
    }

    fn word(&mut self, value: &Value, resolve: &dyn Resolve) -> u64 {
        match value {
            Value::F32(number) => number.to_bits().into(),
            Value::F64(number) => number.to_bits(),
            Value::Text(text) => self.keep(text),
            Value::Array(values) => {
                let addresses: Vec<u64> = values.iter().map(|value| self.word(value, resolve)).collect();
                self.keep(&addresses)
            }
            other => other.as_u64().or_else(|| Some(resolve.bytes(other)?.as_ptr() as u64)).unwrap_or(0),
        }
    }
}

/// Outputs in client memory, and client vertex arrays, come out as null.
pub fn lower(args: Args, resolve: &mut dyn Resolve) -> Lowered {
    let mut lowered = Lowered { words: [0; MAX_PARAMS], new_names: Vec::new(), memory: Vec::new(), values: None };
    for (position, (param, value)) in args.command.params.iter().zip(args.values).enumerate() {
        lowered.words[position] = match (param.kind, value, args.class(position)) {
            (Kind::NewObjects(..), Value::Array(names), _) => {
                lowered.new_names = vec![0; names.len()];
                lowered.new_names.as_mut_ptr() as u64
            }
            (_, Value::Array(names), Some(class)) => {
                let names = names.iter().map(|name| resolve.object(class, name.as_u64().unwrap_or(0)) as u32);
                lowered.keep(&names.collect::<Vec<_>>())
            }
            (_, Value::Handle(name), Some(class)) => resolve.object(class, *name),
            _ => lowered.word(value, resolve),
        };
    }
    lowered
}

/// Whether each value is of its parameter's kind, so that no number can pose as a pointer.
pub fn check_kinds(command: &Command, values: &[Value]) -> Result<(), String> {
    let all = |values: &[Value], holds: fn(&Value) -> bool| values.iter().all(holds);
    let fits = |kind: Kind, value: &Value| match (kind, value) {
        (Kind::Number(Scalar::F32), value) => matches!(value, Value::F32(_)),
        (Kind::Number(Scalar::F64), value) => matches!(value, Value::F64(_)),
        (kind, Value::Int(_) | Value::Uint(_) | Value::Handle(_)) => {
            value.as_u64().is_some_and(|word| !kind.is_pointer() && crate::raise::scalar(kind, word) == *value)
        }
        (kind, Value::Null | Value::Opaque) => kind.is_pointer(),
        (Kind::IndexLists, Value::Offset(_)) => false,
        (kind, Value::Offset(_)) => kind.source() != PointerBase::Client,
        (Kind::Data(..), Value::Bytes(_) | Value::Blob(_)) | (Kind::Text(_), Value::Text(_)) => true,
        (Kind::Objects(..) | Kind::NewObjects(..), Value::Array(names)) => {
            all(names, |name| matches!(name, Value::Handle(_)))
        }
        (Kind::Texts(..), Value::Array(texts)) => all(texts, |text| matches!(text, Value::Text(_))),
        (Kind::IndexLists, Value::Array(lists)) => {
            all(lists, |list| matches!(list, Value::Offset(_) | Value::Bytes(_) | Value::Blob(_)))
        }
        _ => false,
    };
    if values.len() != command.params.len() {
        return Err(format!("it has {} arguments, not {}", values.len(), command.params.len()));
    }
    match command.params.iter().zip(values).find(|(param, value)| !fits(param.kind, value)) {
        Some((param, _)) => Err(format!("`{}` is the wrong kind of value", param.name)),
        None => Ok(()),
    }
}

/// Whether each pointer has behind it all that the driver will read, in a context with this `state`.
pub fn check_sizes(args: Args, resolve: &dyn Resolve, state: &dyn PointerState) -> Result<(), String> {
    for (param, value) in args.command.params.iter().zip(args.values).filter(|(param, _)| param.kind.is_pointer()) {
        let holds = |value: &Value, needed: Option<usize>| match value {
            Value::Offset(_) => state.has_buffer(param.kind.source()),
            _ => needed.is_some_and(|needed| resolve.bytes(value).map_or(0, <[u8]>::len) >= needed),
        };
        let listed = value.children().len();
        let whole = match (param.kind, value) {
            (Kind::Data(..) | Kind::Objects(..), Value::Null) if may_be_null(args.command, param.kind) => true,
            (Kind::Data(element, size, _), _) => holds(value, size.bytes(element, args, state)),
            (Kind::Objects(_, count) | Kind::NewObjects(_, count) | Kind::Texts(count, _), _) => {
                listed >= args.count(count.into())
            }
            (Kind::Text(Some(length)), _) => value.as_text().map_or(0, <[u8]>::len) >= args.count(length.into()),
            (Kind::IndexLists, _) => {
                let counts: Vec<i32> = bytemuck::pod_collect_to_vec(resolve.bytes(&args.values[1]).unwrap_or_default());
                let mut lists = value.children().iter().zip(counts);
                listed >= draw_count(args)
                    && lists.all(|(list, count)| holds(list, element_bytes(count.max(0) as usize, args.uint(2))))
            }
            (_, Value::Offset(_)) => holds(value, None),
            _ => true,
        };
        if !whole {
            let fault =
                if matches!(value, Value::Offset(_)) { "is an offset with no buffer bound" } else { "is too short" };
            return Err(format!("`{}` {fault}", param.name));
        }
    }
    Ok(())
}

/// Where a null pointer means "no data", "zeros" or "unbind them all".
fn may_be_null(command: &Command, kind: Kind) -> bool {
    matches!(kind, Kind::Data(_, Size::Image | Size::CompressedImage | Size::Bitmap | Size::Texel, _))
        || command.change.is_some_and(|(class, _)| class == Class::Buffer)
        || command.name.starts_with("glBind")
        || command.canonical == crate::id::glVertexArrayVertexBuffers
}
