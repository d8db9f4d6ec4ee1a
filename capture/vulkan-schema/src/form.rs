//! What a field holds, or a Rust type gives. These are numbers because a const parameter cannot be an enum.

use crate::{Field, Kind, Owner, Shape};
use retake_format::Scalar;

/// A [`Value`](crate::Value), which is checked with the whole call.
pub const ANY: u8 = 0;
/// A whole number, an enumerant, flags or a handle.
pub const WHOLE: u8 = 1;
pub const FLOAT: u8 = 2;
pub const TEXT: u8 = 3;
pub const BYTES: u8 = 4;
pub const STRUCTURE: u8 = 5;
/// Added to the form of the elements.
pub const ARRAY: u8 = 8;

/// The form of a field that all of `members` have.
pub const fn of_field(mut members: &[Owner], name: &str) -> u8 {
    let mut found = ANY;
    while let [member, rest @ ..] = members {
        (found, members) = (form_of(named(member.fields(), name.as_bytes())), rest);
    }
    found
}

const fn named(fields: &'static [Field], name: &[u8]) -> &'static Field {
    match fields {
        [field, ..] if are_equal(field.name.as_bytes(), name) => field,
        [_, rest @ ..] => named(rest, name),
        [] => panic!("the command or structure has no such field"),
    }
}

/// `==` cannot be used in a constant.
const fn are_equal(mut one: &[u8], mut other: &[u8]) -> bool {
    while let ([first, rest @ ..], [second, others @ ..]) = (one, other)
        && *first == *second
    {
        (one, other) = (rest, others);
    }
    one.is_empty() && other.is_empty()
}

const fn form_of(field: &Field) -> u8 {
    let element = match field.kind {
        Kind::Data => return BYTES,
        Kind::Number(Scalar::F32) => FLOAT,
        Kind::Number(_) | Kind::Address | Kind::Enum(_) | Kind::Flags(..) | Kind::Handle(_) => WHOLE,
        Kind::Text => TEXT,
        Kind::ClearValue => BYTES,
        Kind::Struct(_) | Kind::Next => STRUCTURE,
    };
    if matches!(field.shape, Shape::One | Shape::Pointer) { element } else { element | ARRAY }
}
