//! One value as text and as JSON, with the names that the capture's schema gives it.

use retake_format::{Capture, Meaning, Scalar, Signature, Value};
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::fmt::{self, Display, Formatter};

/// Packed numbers beyond this many are shown only by their size.
const MAX_NUMBERS: usize = 64;

#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub capture: &'a Capture,
    pub meaning: &'a Meaning,
    pub value: &'a Value,
}

/// A call's arguments, or a structure's fields.
pub struct Fields<'a> {
    pub capture: &'a Capture,
    pub signature: &'a Signature,
    pub values: &'a [Value],
}

/// A value once its meaning is applied.
enum Form<'a> {
    Null,
    Number(serde_json::Number),
    /// An enumerant, flags, or anything else that is shown without quotes.
    Word(String),
    Text(String),
    Object(&'a str, u64),
    Offset(u64),
    Data(u64),
    List(Vec<Form<'a>>),
    Struct(Fields<'a>),
}

impl<'a> Fields<'a> {
    fn iter(&self) -> impl Iterator<Item = (&'a str, Shown<'a>)> {
        let capture = self.capture;
        let pairs = self.signature.fields.iter().zip(self.values);
        pairs.map(move |(field, value)| (field.name.as_str(), Shown { capture, meaning: &field.meaning, value }))
    }
}

impl<'a> Shown<'a> {
    fn form(self) -> Form<'a> {
        let schema = self.capture.schema();
        match (self.value, self.meaning, self.value.as_u64()) {
            (Value::Offset(offset), ..) => Form::Offset(*offset),
            (_, Meaning::Enum(group), Some(number)) => match schema.enumerant(group, number) {
                Some(name) => Form::Word(name.to_owned()),
                None => number_form(self.value),
            },
            (_, Meaning::Flags(group), Some(bits @ 1..)) => {
                let set = (0..64).map(|bit| 1 << bit).filter(|bit| bits & bit != 0);
                let names: Vec<_> =
                    set.clone().filter_map(|bit| schema.enumerant(group, bit)).map(str::to_owned).collect();
                let unnamed: u64 = set.filter(|bit| schema.enumerant(group, *bit).is_none()).sum();
                Form::Word(
                    [names, Vec::from_iter((unnamed != 0).then(|| format!("{unnamed:#x}")))].concat().join(" | "),
                )
            }
            (_, Meaning::Object(class), Some(handle)) => Form::Object(class, handle),
            (Value::Handle(handle), ..) => Form::Object("object", *handle),
            (Value::Int(_) | Value::Uint(_) | Value::F32(_) | Value::F64(_), ..) => number_form(self.value),
            (Value::Null, ..) => Form::Null,
            (Value::Opaque, ..) => Form::Word("<pointer>".to_owned()),
            (Value::Text(text), ..) => Form::Text(String::from_utf8_lossy(text).into_owned()),
            (Value::Bytes(bytes), Meaning::Packed(scalar), _)
                if bytes.len() <= MAX_NUMBERS * scalar.size() && bytes.len() % scalar.size() == 0 =>
            {
                Form::List(bytes.chunks(scalar.size()).map(|bytes| number_form(&unpack(*scalar, bytes))).collect())
            }
            (Value::Bytes(bytes), ..) => Form::Data(bytes.len() as u64),
            (Value::Blob(id), ..) => Form::Data(self.capture.blob_len(*id).unwrap_or_default()),
            (Value::Array(values), ..) => {
                Form::List(values.iter().map(|value| Self { value, ..self }.form()).collect())
            }
            (Value::Struct(structure, values), ..) => Form::Struct(Fields {
                capture: self.capture,
                signature: &schema.structures[*structure as usize],
                values,
            }),
        }
    }
}

fn number_form(value: &Value) -> Form<'static> {
    // By way of text, a float keeps its shortest digits; and JSON has no number for NaN or infinity.
    let digits = match value {
        Value::F32(number) => format!("{number:?}"),
        Value::F64(number) => format!("{number:?}"),
        Value::Int(number) => return Form::Number((*number).into()),
        other => return Form::Number(other.as_u64().unwrap_or_default().into()),
    };
    digits.parse().ok().and_then(serde_json::Number::from_f64).map_or(Form::Word(digits), Form::Number)
}

fn unpack(scalar: Scalar, bytes: &[u8]) -> Value {
    let bits = bytes.iter().rev().fold(0, |bits, byte| bits << 8 | u64::from(*byte));
    let unused = 64 - 8 * scalar.size();
    match scalar {
        Scalar::F32 => Value::F32(f32::from_bits(bits as u32)),
        Scalar::F64 => Value::F64(f64::from_bits(bits)),
        Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => Value::Int((bits << unused) as i64 >> unused),
        Scalar::U8 | Scalar::U16 | Scalar::U32 | Scalar::U64 => Value::Uint(bits),
    }
}

fn separated(out: &mut Formatter, items: impl Iterator<Item = impl Display>) -> fmt::Result {
    items.enumerate().try_for_each(|(position, item)| write!(out, "{}{item}", if position == 0 { "" } else { ", " }))
}

impl Display for Form<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Null => out.write_str("NULL"),
            Self::Number(number) => number.fmt(out),
            Self::Word(word) => out.write_str(word),
            Self::Text(text) => write!(out, "{text:?}"),
            Self::Object(class, handle @ 0..=0xffff) => write!(out, "{class} {handle}"),
            Self::Object(class, handle) => write!(out, "{class} {handle:#x}"),
            Self::Offset(offset) => write!(out, "offset {offset}"),
            Self::Data(bytes) => write!(out, "<{bytes} bytes>"),
            Self::List(items) => write!(out, "[{}]", fmt::from_fn(|out| separated(out, items.iter()))),
            Self::Struct(fields) => write!(out, "{} {{{fields}}}", fields.signature.name),
        }
    }
}

impl Display for Shown<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.form().fmt(out)
    }
}

impl Display for Fields<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        separated(out, self.iter().map(|(name, value)| fmt::from_fn(move |out| write!(out, "{name} = {value}"))))
    }
}

impl Serialize for Form<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => out.serialize_none(),
            Self::Number(number) => number.serialize(out),
            Self::Word(text) | Self::Text(text) => out.serialize_str(text),
            Self::Object(_, handle) => out.serialize_u64(*handle),
            Self::Offset(offset) => out.collect_map([("offset", offset)]),
            Self::Data(bytes) => out.collect_map([("bytes", bytes)]),
            Self::List(items) => out.collect_seq(items),
            Self::Struct(fields) => {
                let mut map = out.serialize_map(None)?;
                map.serialize_entry("$type", &fields.signature.name)?;
                fields.iter().try_for_each(|(name, value)| map.serialize_entry(name, &value))?;
                map.end()
            }
        }
    }
}

impl Serialize for Shown<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.form().serialize(out)
    }
}

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.iter())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_numbers_keep_their_sign_and_their_shortest_digits() {
        assert_eq!(unpack(Scalar::I16, &[0xfe, 0xff]), Value::Int(-2));
        assert_eq!(unpack(Scalar::U16, &[0xfe, 0xff]), Value::Uint(65534));
        assert_eq!(number_form(&unpack(Scalar::F32, &0.1f32.to_le_bytes())).to_string(), "0.1");
        assert_eq!(serde_json::to_string(&number_form(&Value::F32(f32::NAN))).unwrap(), "\"NaN\"");
    }
}
