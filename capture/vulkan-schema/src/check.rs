//! Holds a call against the tables: every value has its field's type, and every array the length that the driver will
//! read. What passes can be written to C memory with no stray pointer in it.

use crate::{COMMANDS, Field, GROUPS, Kind, Len, Role, STRUCTURES, Shape, enumerant, list_lengths};
use retake_format::{BlobId, Call, Scalar, Value};

/// What is wrong with a call, and in which field.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{path} {problem}")]
pub struct Fault {
    path: String,
    problem: String,
}

impl Fault {
    pub(crate) fn new(problem: impl Into<String>) -> Self {
        Self { path: String::new(), problem: problem.into() }
    }

    pub(crate) fn inside(mut self, name: &str) -> Self {
        self.path = if self.path.is_empty() { name.to_owned() } else { format!("{name}.{}", self.path) };
        self
    }
}

pub fn check_call(call: &Call, blob_len: &dyn Fn(BlobId) -> Option<u64>) -> Result<(), Fault> {
    let command = &COMMANDS[call.command as usize];
    let is_another_count =
        |(field, value): (&Field, &Value)| field.name == crate::field::createInfoCount && *value != Value::Uint(1);
    let checked = match command.role {
        Role::Watched => Err(Fault::new("is never stored")),
        Role::Create if command.fields.iter().zip(&call.args).any(is_another_count) => {
            Err(Fault::new("must make exactly one object"))
        }
        _ => Checker { blob_len }.fields(command.fields, &call.args),
    };
    checked.map_err(|fault| fault.inside(command.name))
}

fn require(holds: bool, problem: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::new(problem)) }
}

struct Checker<'a> {
    blob_len: &'a dyn Fn(BlobId) -> Option<u64>,
}

impl Checker<'_> {
    fn fields(&self, fields: &[Field], values: &[Value]) -> Result<(), Fault> {
        require(fields.len() == values.len(), "has the wrong number of fields")?;
        let check = |(field, value): (&Field, &Value)| {
            self.field(field, value, values).map_err(|fault| fault.inside(field.name))
        };
        fields.iter().zip(values).try_for_each(check)
    }

    fn field(&self, field: &Field, value: &Value, siblings: &[Value]) -> Result<(), Fault> {
        let sibling = |position: usize| siblings[position].as_u64().unwrap_or(0);
        let is_null = *value == Value::Null;
        if !field.when.holds(sibling) {
            return require(is_null, "should be null");
        }
        let count = match field.shape {
            Shape::Pointer if is_null => return require(field.optional, "is null"),
            Shape::One | Shape::Pointer => return self.element(field, value),
            Shape::Inline(count) => count as u64,
            Shape::Array(len) if is_null => return require(field.optional || len.count(sibling) == 0, "is null"),
            Shape::Array(len) => len.count(sibling),
            Shape::Gathered(_) => return require(is_null, "should be null"),
            Shape::Lists(infos, count) => list_lengths(&siblings[infos], count).map(|length| length as u64).sum(),
        };
        if let Shape::Array(Len::Strided(_, stride)) = field.shape {
            require(sibling(stride) == field.kind.size() as u64, "is not tightly packed")?;
        }
        let found = match (field.kind, value) {
            (Kind::Data, Value::Bytes(bytes)) => bytes.len() as u64,
            (Kind::Data, Value::Blob(id)) => (self.blob_len)(*id).ok_or_else(|| Fault::new("names no blob"))?,
            (_, Value::Array(items)) => {
                items.iter().try_for_each(|item| self.element(field, item))?;
                items.len() as u64
            }
            _ => return Err(Fault::new("is not an array")),
        };
        if found == count { Ok(()) } else { Err(Fault::new(format!("has {found} elements in place of {count}"))) }
    }

    fn element(&self, field: &Field, value: &Value) -> Result<(), Fault> {
        let fits = |number: u64| number.checked_shr(8 * field.kind.size() as u32).unwrap_or(0) == 0;
        match (field.kind, value) {
            (Kind::Number(Scalar::F32), Value::F32(_)) | (Kind::Next, Value::Null) => Ok(()),
            (Kind::Number(Scalar::I32), Value::Int(number)) => require(i32::try_from(*number).is_ok(), "is too large"),
            (Kind::Number(Scalar::F32 | Scalar::I32), _) => Err(Fault::new("has the wrong type")),
            (Kind::Enum(group), &Value::Uint(number)) if !field.lax && enumerant(group, number).is_none() => {
                Err(Fault::new(format!(
                    "holds {number}, which is no {} that this Retake knows",
                    GROUPS[group as usize].name
                )))
            }
            (Kind::Number(_) | Kind::Address | Kind::Enum(_) | Kind::Flags(..), Value::Uint(number)) => {
                require(fits(*number), "is too large")
            }
            (Kind::Handle(_), Value::Handle(_)) => Ok(()),
            (Kind::ClearValue, Value::Bytes(bytes)) => require(bytes.len() == field.kind.size(), "has the wrong size"),
            (Kind::Text, Value::Text(text)) => require(!text.contains(&0), "holds a zero byte"),
            (Kind::Text, Value::Null) => require(field.optional, "is null"),
            (Kind::Struct(wanted), Value::Struct(id, values)) if wanted == *id => {
                self.fields(STRUCTURES[wanted as usize].fields, values)
            }
            (Kind::Next, Value::Struct(id, values)) => {
                let link = &STRUCTURES[*id as usize];
                require(link.tag.is_some(), "holds a structure that cannot be chained")?;
                self.fields(link.fields, values).map_err(|fault| fault.inside(link.name))
            }
            _ => Err(Fault::new("has the wrong type")),
        }
    }
}
