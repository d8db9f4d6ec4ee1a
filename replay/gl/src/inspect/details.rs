//! A draw's state, shaders and buffers, as text and bytes.

use super::images::Bound;
use super::usage::Labels;
use super::{blocks, keys, vertices};
use crate::drawing::{Drawing, ShaderStage, stage_of};
use crate::player::Player;
use retake_format::Catalog;
use retake_gl_driver::{arrays, buffers};
use retake_gl_schema::constants::*;
use retake_gl_schema::pixels::element_bytes;
use retake_gl_schema::{CATALOG, Class, Trait, Value};
use retake_replay::inspect::variables::Number;
use retake_replay::inspect::{BUFFER_HEAD_BYTES, Buffer, DrawDetails, NEXT_SHADER, Setting, ShaderText, Variable};
use retake_replay::{Error, identity, names};

pub fn read(player: &mut Player, event: usize, drawing: &Drawing, images: &[Bound]) -> Result<DrawDetails, Error> {
    let images = (0..).zip(images).map(|(id, image)| image.describe(player, id)).collect::<Result<Vec<_>, _>>()?;
    let (gl, labels, mut gaps) = (player.contexts.gl()?, Labels::of(player.script), Vec::new());
    let shaders = drawing.stages.iter().map(|stage| ShaderText {
        stage: stage_of(stage.kind).map_or("", |stage| stage.name()).to_owned(),
        text: shader_text(stage),
        kind: stage_of(stage.kind),
        id: identity(stage.source().as_bytes()),
        name: labels.get(player, Class::Program, stage.program).or_else(|| names::in_source(&stage.source())),
        ..ShaderText::default()
    });
    let uniforms = blocks::variables(gl, drawing, &mut gaps);
    let as_setting = |uniform: &Variable| {
        Setting::new(
            Setting::UNIFORMS,
            &uniform.name,
            Vec::from_iter(uniform.value.iter().map(f64::to_string)).join(", "),
        )
    };
    let loose = uniforms.iter().filter(|uniform| uniform.block.is_empty()).map(as_setting);
    let read = |BoundBuffer { binding, name, offset, element }| {
        let size = buffers::describe(gl, name).size;
        let head = buffers::read(gl, name, offset, size.saturating_sub(offset).min(BUFFER_HEAD_BYTES));
        let failure = head.is_none().then(|| "the driver would not read it back".to_owned());
        let (resource, offset) = (keys::of(player, Class::Buffer, name), offset as u64);
        Buffer { binding, bytes: size as u64, head: head.unwrap_or_default(), failure, resource, offset, element }
    };
    Ok(DrawDetails {
        state: super::state::changed(player, event)?.into_iter().chain(loose).collect(),
        shaders: shaders.collect(),
        images: images.into_iter().flatten().collect(),
        buffers: bound_buffers(player, event, drawing)?.into_iter().map(read).collect(),
        uniforms,
        gaps,
    })
}

pub fn shader_text(stage: &ShaderStage) -> String {
    stage.sources.join(&format!("\n{NEXT_SHADER}\n"))
}

pub struct BoundBuffer {
    binding: String,
    pub name: u32,
    offset: usize,
    element: Option<Number>,
}

pub fn bound_buffers(player: &Player, event: usize, drawing: &Drawing) -> Result<Vec<BoundBuffer>, Error> {
    let (gl, args) = (player.contexts.gl()?, player.script.args(player.script.work.outline.events[event].call));
    let plain = |binding: String, name: u32, offset: usize| BoundBuffer { binding, name, offset, element: None };
    let mut bound = Vec::new();
    if args.command.has(Trait::ReadsArrays) {
        if let Some(size) = args.named(&["type"]).and_then(|index_type| element_bytes(1, index_type as u32)) {
            let first = args.value(&["indices"]).map(|indices| indices.children().first().unwrap_or(indices));
            let offset = if let Some(Value::Offset(offset)) = first { *offset as usize } else { 0 };
            let indices = plain("indices".to_owned(), gl.uint(GL_ELEMENT_ARRAY_BUFFER_BINDING), offset);
            bound.push(BoundBuffer { element: Some(Number::Unsigned(size)), ..indices });
        }
        for array in arrays::enabled(gl).into_iter().map(|array| vertices::with_binding(gl, array)) {
            let fixed = CATALOG.enumerant("EnableCap", array.kind.into()).filter(|_| array.kind != arrays::GENERIC);
            let name = format!("{} {}, stride {}", fixed.unwrap_or("attribute"), array.index, array.step());
            bound.push(plain(name, array.buffer, array.pointer as usize));
        }
    }
    for block in blocks::of(gl, drawing) {
        let kind = if block.is_storage { "storage" } else { "uniform" };
        bound.push(plain(format!("{kind} block {}", block.binding), block.buffer, block.offset));
    }
    bound.retain(|buffer| buffer.name != 0);
    Ok(bound)
}
