//! Calls as bytes: the encoding of a file's call streams, and of the shims' connection to the launcher.

use crate::limits::{MAX_DEPTH, MAX_VALUES};
use crate::{BlobId, Call, Error, Value};

/// A call takes as much memory as this many values, even with no arguments.
const CALL_VALUES: usize = 3;

const NULL: u8 = 0;
const INT: u8 = 1;
const UINT: u8 = 2;
const F32: u8 = 3;
const F64: u8 = 4;
const HANDLE: u8 = 5;
const OFFSET: u8 = 6;
const OPAQUE: u8 = 7;
const TEXT: u8 = 8;
const BYTES: u8 = 9;
const BLOB: u8 = 10;
const ARRAY: u8 = 11;
const STRUCT: u8 = 12;

pub fn encode_call(call: &Call, out: &mut Vec<u8>) {
    put_number(call.command.into(), out);
    put_number(call.thread.into(), out);
    put_values(&call.args, out);
    put_value(&call.result, out);
}

/// What a call counts for against [`MAX_VALUES`].
pub fn values_in(call: &Call) -> usize {
    fn inside(values: &[Value]) -> usize {
        values.len() + values.iter().map(|value| inside(value.children())).sum::<usize>()
    }
    CALL_VALUES + inside(&call.args) + inside(call.result.children())
}

/// Refuses more than [`MAX_VALUES`], with the memory of one call.
#[cfg(feature = "file")]
pub(crate) fn check_count(bytes: &[u8]) -> Result<(), Error> {
    // Each value takes a byte at least.
    let mut decoder = Decoder::new(if bytes.len() > MAX_VALUES { bytes } else { &[] });
    while !decoder.is_finished() {
        decoder.call()?;
    }
    Ok(())
}

fn put_number(number: u64, out: &mut Vec<u8>) {
    leb128::write::unsigned(out, number).expect("a Vec takes every write");
}

fn put_tagged(tag: u8, number: u64, out: &mut Vec<u8>) {
    out.push(tag);
    put_number(number, out);
}

fn put_values(values: &[Value], out: &mut Vec<u8>) {
    put_number(values.len() as u64, out);
    values.iter().for_each(|value| put_value(value, out));
}

fn put_value(value: &Value, out: &mut Vec<u8>) {
    match value {
        Value::Null => out.push(NULL),
        Value::Opaque => out.push(OPAQUE),
        Value::Int(number) => put_tagged(INT, ((number << 1) ^ (number >> 63)) as u64, out),
        Value::Uint(number) => put_tagged(UINT, *number, out),
        Value::Handle(number) => put_tagged(HANDLE, *number, out),
        Value::Offset(number) => put_tagged(OFFSET, *number, out),
        Value::Blob(id) => put_tagged(BLOB, id.0.into(), out),
        Value::F32(number) => out.extend([F32].into_iter().chain(number.to_le_bytes())),
        Value::F64(number) => out.extend([F64].into_iter().chain(number.to_le_bytes())),
        Value::Text(bytes) | Value::Bytes(bytes) => {
            put_tagged(if matches!(value, Value::Text(_)) { TEXT } else { BYTES }, bytes.len() as u64, out);
            out.extend_from_slice(bytes);
        }
        Value::Array(values) => {
            out.push(ARRAY);
            put_values(values, out);
        }
        Value::Struct(structure, values) => {
            put_tagged(STRUCT, (*structure).into(), out);
            put_values(values, out);
        }
    }
}

/// Reads calls back. It trusts nothing in its input.
pub struct Decoder<'a> {
    rest: &'a [u8],
    values_left: usize,
}

impl<'a> Decoder<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, values_left: MAX_VALUES }
    }

    pub fn is_finished(&self) -> bool {
        self.rest.is_empty()
    }

    /// What has not been read yet.
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn call(&mut self) -> Result<Call, Error> {
        let (command, thread) = (self.index()?, self.index()?);
        let args = self.values(0)?;
        self.spend(CALL_VALUES)?;
        Ok(Call { command, thread, args, result: self.value(0)? })
    }

    fn number(&mut self) -> Result<u64, Error> {
        leb128::read::unsigned(&mut self.rest).map_err(|_| Error::damaged("a call holds a malformed number"))
    }

    fn index(&mut self) -> Result<u32, Error> {
        u32::try_from(self.number()?).map_err(|_| Error::damaged("a call holds an index beyond 32 bits"))
    }

    /// A count of things that each take at least a byte.
    fn count(&mut self) -> Result<usize, Error> {
        usize::try_from(self.number()?).ok().filter(|count| *count <= self.rest.len()).ok_or_else(cut_short)
    }

    fn fixed<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(cut_short)?;
        self.rest = rest;
        Ok(*bytes)
    }

    fn bytes(&mut self) -> Result<Vec<u8>, Error> {
        let count = self.count()?;
        Ok(self.rest.split_off(..count).ok_or_else(cut_short)?.to_vec())
    }

    fn spend(&mut self, values: usize) -> Result<(), Error> {
        let left = self.values_left.checked_sub(values);
        self.values_left = left.ok_or_else(|| Error::TooLarge(format!("more than {MAX_VALUES} values")))?;
        Ok(())
    }

    fn values(&mut self, depth: usize) -> Result<Vec<Value>, Error> {
        if depth > MAX_DEPTH {
            return Err(Error::TooLarge(format!("values nested more than {MAX_DEPTH} deep")));
        }
        let count = self.count()?;
        self.spend(count)?;
        let mut values = Vec::new();
        values.try_reserve_exact(count).map_err(|_| Error::TooLarge("its calls do not fit in memory".into()))?;
        for _ in 0..count {
            values.push(self.value(depth)?);
        }
        Ok(values)
    }

    fn value(&mut self, depth: usize) -> Result<Value, Error> {
        Ok(match self.fixed::<1>()?[0] {
            NULL => Value::Null,
            OPAQUE => Value::Opaque,
            INT => {
                let zigzag = self.number()?;
                Value::Int((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
            }
            UINT => Value::Uint(self.number()?),
            HANDLE => Value::Handle(self.number()?),
            OFFSET => Value::Offset(self.number()?),
            BLOB => Value::Blob(BlobId(self.index()?)),
            F32 => Value::F32(f32::from_le_bytes(self.fixed()?)),
            F64 => Value::F64(f64::from_le_bytes(self.fixed()?)),
            TEXT => Value::Text(self.bytes()?),
            BYTES => Value::Bytes(self.bytes()?),
            ARRAY => Value::Array(self.values(depth + 1)?),
            STRUCT => Value::Struct(self.index()?, self.values(depth + 1)?),
            tag => return Err(Error::damaged(format!("a call holds the unknown tag {tag}"))),
        })
    }
}

fn cut_short() -> Error {
    Error::damaged("a call is cut short")
}
