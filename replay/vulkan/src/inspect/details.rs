//! A draw's state and shaders, as text.

use super::usage;
use crate::bound::{Bound, fixed};
use crate::objects::Objects;
use crate::pipelines::RAY_STAGES;
use ash::vk;
use retake_format::{Catalog, Value};
use retake_replay::inspect::variables::MAX_MEMBERS;
use retake_replay::inspect::{Buffer, Setting, ShaderText, Variable, sampler_text};
use retake_replay::{Error, identity};
use retake_spirv::{Module, binding_name};
use retake_vulkan_schema::handle::VkSampler;
use retake_vulkan_schema::{CATALOG, COMMANDS, Fields, GROUPS, Kind, field};
use std::collections::HashSet;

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
    if bound.bind_point() != vk::PipelineBindPoint::GRAPHICS {
        return state;
    }
    let is_on = |row| bound.number(objects, row) != 0;
    let switches = [
        ("blending", bound.blends(objects), &["blendfactor", "blendop", "blendconstants", "blendequation"][..]),
        ("depth test", bound.tests_depth(objects), &["depthcompareop", "depthwriteenable"]),
        (
            "stencil test",
            is_on(fixed::STENCIL_TEST),
            &[
                "depthstencil front.",
                "depthstencil back.",
                "setstencilop",
                "setstencilcompare",
                "setstencilwrite",
                "setstencilreference",
            ],
        ),
        ("depth bounds", is_on(fixed::DEPTH_BOUNDS), &["mindepthbounds", "maxdepthbounds"]),
        ("depth bias", is_on(fixed::DEPTH_BIAS), &["depthbiasconstant", "depthbiasclamp", "depthbiasslope"]),
        ("culling", is_on(fixed::CULL_MODE), &[]),
    ];
    let unused = Vec::from_iter(switches.iter().filter(|(_, is_on, _)| !is_on).flat_map(|(.., words)| *words));
    state.retain(|it| !unused.iter().any(|word| format!("{} {}", it.group, it.name).to_lowercase().contains(*word)));
    switches.iter().map(|(name, is_on, _)| Setting::switch("Switches", name, *is_on)).chain(state).collect()
}

/// Its filters and wrap modes, in words.
pub fn sampler(objects: &Objects, sampler: u64) -> Option<String> {
    let info = VkSampler(sampler).info(objects)?;
    let word = |value: &dyn std::fmt::Debug| format!("{value:?}").to_lowercase().replace('_', " ");
    let mipmap = if info.maxLod() >= 1.0 { format!(" mipmap {}", word(&info.mipmapMode())) } else { String::new() };
    let anisotropy = if info.anisotropyEnable() { info.maxAnisotropy() as u32 } else { 1 };
    let filters = [word(&info.minFilter()) + &mipmap, word(&info.magFilter())];
    Some(sampler_text(
        filters,
        [word(&info.addressModeU()), word(&info.addressModeV())],
        anisotropy,
        info.compareEnable(),
    ))
}

/// The members of the blocks that the shaders use. `buffers` hold as much as a block can have.
pub fn variables(modules: &[Module], pushed: &[u8], buffers: &[Buffer], gaps: &mut Vec<String>) -> Vec<Variable> {
    let mut all = Vec::new();
    for (module, block) in
        modules.iter().flat_map(|module| module.blocks().into_iter().map(move |block| (module, block)))
    {
        let buffer = block.place.map(|[set, binding]| {
            buffers.iter().find(|it| it.binding == binding_name(set, binding) && it.failure.is_none())
        });
        let Some(bytes) = buffer.map_or(Some(pushed), |buffer| Some(&buffer?.head[..])) else {
            gaps.push(format!("the block {} is not in a buffer that can be read", block.name));
            continue;
        };
        let members = module.members(&block, bytes.len());
        if members.len() > MAX_MEMBERS {
            gaps.push(format!("only the first {MAX_MEMBERS} members of {} are listed", block.name));
        }
        all.extend(members.iter().take(MAX_MEMBERS).filter_map(|member| member.read(&block.name, bytes)));
    }
    // Stages share blocks.
    let mut seen = HashSet::new();
    all.retain(|it| seen.insert((it.block.clone(), it.name.clone())));
    gaps.dedup();
    all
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

/// With the modules of those that can be read.
pub fn shaders(objects: &Objects, bound: &Bound) -> Result<(Vec<ShaderText>, Vec<Module>), Error> {
    let (labels, mut texts, mut modules) = (usage::labels(objects.source.script), Vec::new(), Vec::new());
    for shader in bound.shaders(objects)? {
        let (code, kind) = (objects.source.bytes(shader.code)?, crate::shaders::stages(shader.stage).pop());
        let (module, ray_stage) = (Module::parse(code), kind.filter(|_| shader.stage.intersects(RAY_STAGES)));
        texts.push(ShaderText {
            stage: ray_stage
                .map_or_else(|| format!("{:?}", shader.stage).to_lowercase(), |stage| stage.name().to_owned()),
            text: module.as_ref().map_or("This SPIR-V is newer than the disassembler.".to_owned(), Module::disassembly),
            kind,
            id: identity(code),
            name: usage::shader_name(&labels, bound, &shader, module.as_ref()),
            spirv: code.to_vec(),
            entry: shader.entry.to_string(),
            embedded: module.as_ref().and_then(Module::embedded_source),
        });
        modules.extend(module);
    }
    Ok((texts, modules))
}
