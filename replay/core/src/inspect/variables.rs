//! The values that shaders are given, by name and type.

use serde::{Deserialize, Serialize};

/// How much of a block is read by member. No uniform block need be larger.
pub const BLOCK_BYTES: usize = 64 << 10;
/// Of one block. The rest can be read as a buffer.
pub const MAX_MEMBERS: usize = 4096;

/// A scalar, a vector or a matrix. Structures and arrays are taken apart, as in `lights[2].colour`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    /// The block's name, "push constants", or nothing for a uniform outside any block.
    pub block: String,
    /// As GLSL spells it.
    #[serde(rename = "type")]
    pub kind: String,
    /// A matrix is listed column by column.
    pub value: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Number {
    /// Each with its bytes.
    Float(usize),
    Signed(usize),
    Unsigned(usize),
    Bool,
}

impl Number {
    pub fn bytes(self) -> usize {
        match self {
            Self::Float(bytes) | Self::Signed(bytes) | Self::Unsigned(bytes) => bytes,
            Self::Bool => 4,
        }
    }

    /// From the start of `bytes`, if they are enough.
    pub fn read(self, bytes: &[u8]) -> Option<f64> {
        let bits = bytes.get(..self.bytes())?.iter().rfold(0_u64, |bits, byte| bits << 8 | u64::from(*byte));
        Some(match self {
            Self::Float(2) => half::f16::from_bits(bits as u16).into(),
            Self::Float(4) => shortest(f32::from_bits(bits as u32)),
            Self::Float(8) => f64::from_bits(bits),
            Self::Signed(bytes @ 1..=8) => ((bits << (64 - 8 * bytes)) as i64 >> (64 - 8 * bytes)) as f64,
            Self::Unsigned(_) => bits as f64,
            Self::Bool => u8::from(bits != 0).into(),
            Self::Float(_) | Self::Signed(_) => return None,
        })
    }

    /// The scalar's name, and the start of a vector's.
    fn names(self) -> (String, String) {
        let (scalar, start) = match self {
            Self::Float(4) => ("float", ""),
            Self::Float(8) => ("double", "d"),
            Self::Signed(4) => ("int", "i"),
            Self::Unsigned(4) => ("uint", "u"),
            Self::Bool => ("bool", "b"),
            Self::Float(bytes) => return (format!("float{}_t", 8 * bytes), format!("f{}", 8 * bytes)),
            Self::Signed(bytes) => return (format!("int{}_t", 8 * bytes), format!("i{}", 8 * bytes)),
            Self::Unsigned(bytes) => return (format!("uint{}_t", 8 * bytes), format!("u{}", 8 * bytes)),
        };
        (scalar.into(), start.into())
    }
}

/// The double that prints as this float does: 0.1, and not 0.10000000149.
pub fn shortest(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub number: Number,
    pub rows: usize,
    pub columns: usize,
}

impl Shape {
    pub fn name(self) -> String {
        let ((scalar, start), Self { rows, columns, .. }) = (self.number.names(), self);
        match (columns, rows) {
            (1, 1) => scalar,
            (1, _) => format!("{start}vec{rows}"),
            _ if rows == columns => format!("{start}mat{rows}"),
            _ => format!("{start}mat{columns}x{rows}"),
        }
    }
}

/// Where a [`Variable`] lies in its block.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub name: String,
    pub shape: Shape,
    pub offset: usize,
    /// From one column of a matrix to the next, or from one row.
    pub matrix_stride: usize,
    pub is_row_major: bool,
}

impl Member {
    /// `None` if it lies beyond the bytes.
    pub fn read(&self, block: &str, bytes: &[u8]) -> Option<Variable> {
        let Shape { number, rows, columns } = self.shape;
        let (across, down) = match self.is_row_major && columns > 1 {
            true => (number.bytes(), self.matrix_stride),
            false => (self.matrix_stride, number.bytes()),
        };
        let places = (0..columns).flat_map(|column| (0..rows).map(move |row| column * across + row * down));
        let value = places.map(|place| number.read(bytes.get(self.offset.checked_add(place)?..)?));
        let (name, block) = (self.name.clone(), block.to_owned());
        Some(Variable { name, block, kind: self.shape.name(), value: value.collect::<Option<_>>()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_matrix_is_listed_by_columns_however_it_is_stored() {
        let stored: Vec<u8> = (0..12).flat_map(|number| (number as f32 / 10.0).to_le_bytes()).collect();
        let shape = Shape { number: Number::Float(4), rows: 3, columns: 2 };
        let member = |is_row_major| Member { name: "m".into(), shape, offset: 4, matrix_stride: 16, is_row_major };
        let [by_column, by_row] = [false, true].map(|order| member(order).read("", &stored).unwrap());
        assert_eq!((&*by_column.kind, by_column.value), ("mat2x3", vec![0.1, 0.2, 0.3, 0.5, 0.6, 0.7]));
        assert_eq!(by_row.value, [0.1, 0.5, 0.9, 0.2, 0.6, 1.0]);
        assert_eq!(member(true).read("", &stored[..40]), None);
    }

    #[test]
    fn narrow_numbers_keep_their_sign() {
        let kinds = [Number::Signed(1), Number::Signed(2), Number::Unsigned(2), Number::Float(2)];
        assert_eq!(kinds.map(|kind| kind.read(&[0, 0xc0]).unwrap()), [0.0, -16384.0, 49152.0, -2.0]);
    }
}
