//! The tables, as the writer of a file asks for them.

use crate::{COMMANDS, GROUPS, Kind, STRUCTURES, cmd, enumerant, group};
use retake_format::{Catalog, DataKind, Field, Meaning, Scalar, Signature};

pub struct VulkanCatalog;

pub static CATALOG: VulkanCatalog = VulkanCatalog;

impl Catalog for VulkanCatalog {
    fn command(&self, id: u32) -> Option<Signature> {
        let command = COMMANDS.get(id as usize)?;
        let result = if command.returns_status { meaning(Kind::Enum(group::VkResult)) } else { Meaning::Plain };
        Some(signature(command.name, command.fields, result))
    }

    fn structure(&self, id: u32) -> Option<Signature> {
        STRUCTURES.get(id as usize).map(|structure| signature(structure.name, structure.fields, Meaning::Plain))
    }

    fn enumerant(&self, group: &str, value: u64) -> Option<&str> {
        let group = GROUPS.binary_search_by_key(&group, |group| group.name).ok()?;
        enumerant(group as u32, value).map(|member| member.name)
    }

    fn data_kind(&self, command: u32) -> DataKind {
        match command {
            cmd::retakeImageContents | cmd::retakeImageRegion => DataKind::Images,
            cmd::retakeAccelerationStructureContents => DataKind::Buffers,
            cmd::retakeBufferContents | cmd::vkCmdUpdateBuffer => DataKind::Buffers,
            cmd::vkCreateShaderModule
            | cmd::vkCreateShadersEXT
            | cmd::vkCreateGraphicsPipelines
            | cmd::vkCreateComputePipelines
            | cmd::vkCreateRayTracingPipelinesKHR => DataKind::Shaders,
            _ => DataKind::Other,
        }
    }
}

fn signature(name: &str, fields: &[crate::Field], result: Meaning) -> Signature {
    let fields = fields.iter().map(|field| Field { name: field.name.to_owned(), meaning: meaning(field.kind) });
    Signature { name: name.to_owned(), fields: fields.collect(), result }
}

fn meaning(kind: Kind) -> Meaning {
    match kind {
        Kind::Enum(group) => Meaning::Enum(GROUPS[group as usize].name.to_owned()),
        Kind::Flags(Some(group), _) => Meaning::Flags(GROUPS[group as usize].name.to_owned()),
        Kind::Handle(class) => Meaning::Object(format!("Vk{class:?}")),
        Kind::ClearValue => Meaning::Packed(Scalar::F32),
        _ => Meaning::Plain,
    }
}
