//! A draw's state and shaders, as text.

use crate::bound::Bound;
use crate::objects::Objects;
use crate::pipelines::{RAY_STAGES, StageShader};
use retake_format::{Catalog, Value};
use retake_replay::Error;
use retake_replay::inspect::{Setting, ShaderText};
use retake_vulkan_schema::{CATALOG, COMMANDS, Fields, GROUPS, Kind, field};

/// These say nothing of how a draw looks, or are shown elsewhere.
const NOT_SHOWN: [&str; 6] = [
    field::commandBuffer,
    field::pStages,
    field::stage,
    field::stageCount,
    field::basePipelineHandle,
    field::basePipelineIndex,
];

pub fn state(objects: &Objects, bound: &Bound) -> Vec<Setting> {
    let (mut state, mut commands) = (Vec::new(), Vec::from_iter(bound.commands()));
    commands.sort_by_key(|call| call.command);
    for call in commands {
        flatten(call, COMMANDS[call.command as usize].name.trim_start_matches("vkCmd"), "", &mut state);
    }
    bound.parts(objects).into_iter().for_each(|info| flatten(info, "Pipeline", "", &mut state));
    state
}

/// A setting for each field that holds a plain value or an array of them.
fn flatten(parent: &impl Fields, group: &str, path: &str, state: &mut Vec<Setting>) {
    let (fields, values) = parent.parts();
    for (field, value) in fields.iter().zip(values).filter(|(field, _)| !NOT_SHOWN.contains(&field.name)) {
        let name = format!("{path}{}", field.name);
        match value {
            Value::Null => {}
            Value::Struct(..) if group == "Pipeline" && name.ends_with("State") => {
                flatten(value, name.trim_start_matches('p').trim_end_matches("State"), "", state);
            }
            Value::Struct(..) => flatten(value, group, &format!("{name}."), state),
            Value::Array(items) if matches!(field.kind, Kind::Struct(_)) => {
                items.iter().enumerate().for_each(|(at, item)| flatten(item, group, &format!("{name}[{at}]."), state));
            }
            _ => state.push(Setting { group: group.to_owned(), name, value: shown(field.kind, value) }),
        }
    }
}

fn shown(kind: Kind, value: &Value) -> String {
    let named = |group: u32, number: u64| {
        CATALOG.enumerant(GROUPS[group as usize].name, number).map_or(number.to_string(), str::to_owned)
    };
    match (kind, value) {
        (_, Value::Array(items)) => items.iter().map(|item| shown(kind, item)).collect::<Vec<_>>().join(", "),
        (Kind::Enum(group), Value::Uint(number)) => named(group, *number),
        (Kind::Flags(Some(group), _), Value::Uint(bits @ 1..)) => (0..64)
            .map(|bit| bits & 1 << bit)
            .filter(|bit| *bit != 0)
            .map(|bit| named(group, bit))
            .collect::<Vec<_>>()
            .join(" | "),
        (_, Value::Bytes(bytes)) => {
            format!("{:08x?}", bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect::<Vec<_>>())
        }
        (_, Value::Blob(_)) => "(data; see the calls)".to_owned(),
        (_, Value::F32(number)) => number.to_string(),
        (_, Value::Int(number)) => number.to_string(),
        (_, Value::Text(text)) => String::from_utf8_lossy(text).into_owned(),
        (_, other) => other.as_u64().map_or_else(|| format!("{other:?}"), |number| number.to_string()),
    }
}

pub fn shaders(objects: &Objects, bound: &Bound) -> Result<Vec<ShaderText>, Error> {
    let text = |shader: StageShader| {
        let module = retake_spirv::Module::parse(objects.source.bytes(shader.code)?);
        let text =
            module.map_or("This SPIR-V is newer than the disassembler.".to_owned(), |module| module.disassembly());
        let ray_stage = crate::shaders::stages(shader.stage & RAY_STAGES).pop().map(|stage| stage.name().to_owned());
        Ok(ShaderText { stage: ray_stage.unwrap_or_else(|| format!("{:?}", shader.stage).to_lowercase()), text })
    };
    bound.shaders(objects)?.into_iter().map(text).collect()
}
