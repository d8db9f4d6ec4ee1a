//! The tables, as the writer of a file asks for them.

use crate::{COMMANDS, Class, Kind, Param, PointerBase};
use retake_format::{Catalog, DataKind, Field, Meaning, Scalar, Signature};

pub static CATALOG: GlCatalog = GlCatalog;

/// Value, name, and the groups that it is in.
static ENUMERANTS: &[(u32, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/enumerants.rs"));
/// Smaller values mean many things, and are named only within a group. So are the bits of a mask.
const FIRST_UNAMBIGUOUS: u32 = 0x200;

pub struct GlCatalog;

impl Catalog for GlCatalog {
    fn command(&self, id: u32) -> Option<Signature> {
        let command = COMMANDS.get(id as usize)?;
        let field = |param: &Param| Field { name: param.name.to_owned(), meaning: meaning(param.name, param.kind) };
        let fields = command.params.iter().map(field).collect();
        Some(Signature { name: command.name.to_owned(), fields, result: meaning("", command.result) })
    }

    fn structure(&self, _: u32) -> Option<Signature> {
        None
    }

    fn enumerant(&self, group: &str, value: u64) -> Option<&str> {
        let value = u32::try_from(value).ok()?;
        let from = &ENUMERANTS[ENUMERANTS.partition_point(|known| known.0 < value)..];
        let mut named = from.iter().take_while(|known| known.0 == value);
        let in_group = named.clone().find(|known| known.2.split(',').any(|known| known == group));
        let is_telling = value >= FIRST_UNAMBIGUOUS && !group.contains("Mask");
        let found = in_group.or_else(|| named.find(|known| is_telling && !known.1.contains("_BIT")));
        found.map(|known| known.1)
    }

    fn data_kind(&self, command: u32) -> DataKind {
        let Some(command) = COMMANDS.get(command as usize) else { return DataKind::Other };
        let is_image = |param: &Param| param.kind.source() == PointerBase::Unpack || param.kind == Kind::ImageName;
        match command.change {
            _ if command.params.iter().any(is_image) => DataKind::Images,
            Some((Class::Program, _)) => DataKind::Shaders,
            _ => DataKind::Buffers,
        }
    }
}

fn meaning(name: &str, kind: Kind) -> Meaning {
    let group = |group: &str| if group.is_empty() { "GLenum" } else { group }.to_owned();
    match kind {
        Kind::Enum(name) => Meaning::Enum(group(name)),
        Kind::Flags(name) if !name.is_empty() => Meaning::Flags(name.to_owned()),
        // Declared as integers, and nearly always enumerants.
        Kind::Number(Scalar::I32) if matches!(name, "param" | "internalformat") => Meaning::Enum(group("")),
        Kind::Object(class) | Kind::Objects(class, _) | Kind::NewObjects(class, _) => {
            Meaning::Object(class.name().to_owned())
        }
        Kind::Data(element, ..) if element != Scalar::U8 => Meaning::Packed(element),
        _ => Meaning::Plain,
    }
}
