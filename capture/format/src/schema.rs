//! The names that a file gives to its own numbers, so that it outlives any registry.

use crate::{DataKind, Error};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The commands, structures and enumerants that one capture uses.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    pub commands: Vec<Signature>,
    pub structures: Vec<Signature>,
    /// Names by group and value. A group of flags names single bits.
    pub enumerants: BTreeMap<String, BTreeMap<u64, String>>,
}

impl Schema {
    pub fn enumerant(&self, group: &str, value: u64) -> Option<&str> {
        Some(self.enumerants.get(group)?.get(&value)?)
    }
}

/// A command and its parameters, or a structure and its fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    pub name: String,
    pub fields: Vec<Field>,
    #[serde(default)]
    pub result: Meaning,
}

impl Signature {
    pub fn check_count(&self, values: usize) -> Result<(), Error> {
        if values == self.fields.len() {
            return Ok(());
        }
        Err(Error::damaged(format!("{} has {values} values for {} fields", self.name, self.fields.len())))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    #[serde(default)]
    pub meaning: Meaning,
}

/// How to show a value. For an array, it applies to each element.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Meaning {
    #[default]
    Plain,
    /// A number from this group of enumerants.
    Enum(String),
    /// Bits from this group of enumerants.
    Flags(String),
    /// A handle of this class of object.
    Object(String),
    /// Bytes that are an array of these numbers.
    Packed(Scalar),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    pub const fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}

/// One API's generated tables, from which the writer copies what a capture uses.
pub trait Catalog: Sync {
    fn command(&self, id: u32) -> Option<Signature>;
    fn structure(&self, id: u32) -> Option<Signature>;
    /// The name of a value, or of a single bit, in a group.
    fn enumerant(&self, group: &str, value: u64) -> Option<&str>;
    /// What the bytes in this command's arguments are.
    fn data_kind(&self, command: u32) -> DataKind;
}
