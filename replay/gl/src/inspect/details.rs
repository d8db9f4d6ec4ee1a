//! A draw's state, shaders and buffers, as text and bytes.

use super::images::Bound;
use crate::drawing::{Drawing, STAGES, Uniform};
use crate::player::Player;
use retake_format::Catalog;
use retake_gl_driver::{Gl, arrays, buffers};
use retake_gl_schema::constants::*;
use retake_gl_schema::{CATALOG, id};
use retake_replay::Error;
use retake_replay::inspect::{BUFFER_HEAD_BYTES, Buffer, DrawDetails, Setting, ShaderText};

/// A name, and the queries for the number of bindings, and for each one's buffer and offset.
const INDEXED: [(&str, [u32; 3]); 2] = [
    ("uniform block", [GL_MAX_UNIFORM_BUFFER_BINDINGS, GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START]),
    (
        "storage block",
        [GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START],
    ),
];

pub fn read(player: &mut Player, drawing: &Drawing, images: &[Bound]) -> Result<DrawDetails, Error> {
    let images = (0..).zip(images).map(|(id, image)| image.describe(player, id)).collect::<Result<Vec<_>, _>>()?;
    let context = player.contexts.context()?;
    let shaders = drawing.stages.iter().map(|stage| ShaderText {
        stage: STAGES.iter().find(|(kind, _)| *kind == stage.kind).map_or("", |(_, name)| name).to_owned(),
        text: stage.sources.join("\n"),
    });
    Ok(DrawDetails {
        state: super::state::changed(player)?.into_iter().chain(drawing.uniforms.iter().map(uniform)).collect(),
        shaders: shaders.collect(),
        images: images.into_iter().flatten().collect(),
        buffers: bound_buffers(&context.gl),
    })
}

fn uniform(uniform: &Uniform) -> Setting {
    let name = uniform.type_name();
    let shape = name.split_once("_VEC").or(name.split_once("_MAT")).map_or("", |(_, shape)| shape);
    let sides: Vec<usize> = shape.chars().filter_map(|side| Some(side.to_digit(5)? as usize)).collect();
    let components =
        if name.contains("_MAT") && sides.len() == 1 { sides[0] * sides[0] } else { sides.iter().product() };
    let values: Vec<String> = uniform.value.iter().take(components).map(f32::to_string).collect();
    Setting { group: "Uniforms".to_owned(), name: uniform.name.clone(), value: values.join(", ") }
}

fn bound_buffers(gl: &Gl) -> Vec<Buffer> {
    let mut bound = vec![("indices".to_owned(), gl.uint(GL_ELEMENT_ARRAY_BUFFER_BINDING), 0)];
    for array in arrays::enabled(gl) {
        let fixed = CATALOG.enumerant("EnableCap", array.kind.into()).filter(|_| array.kind != arrays::GENERIC);
        let name = format!("{} {}, stride {}", fixed.unwrap_or("attribute"), array.index, array.step());
        bound.push((name, array.buffer, array.pointer as usize));
    }
    for (name, [count, buffer, start]) in INDEXED {
        for index in 0..gl.uint(count) {
            let [buffer, start] = [buffer, start].map(|pname| gl.uint_of(id::glGetIntegeri_v, &[pname, index]));
            bound.push((format!("{name} {index}"), buffer, start as usize));
        }
    }
    let read = |(binding, buffer, offset): (String, u32, usize)| {
        let size = buffers::describe(gl, buffer).size;
        let head = buffers::read(gl, buffer, offset, size.saturating_sub(offset).min(BUFFER_HEAD_BYTES));
        let failure = head.is_none().then(|| "the driver would not read it back".to_owned());
        Buffer { binding, bytes: size as u64, head: head.unwrap_or_default(), failure }
    };
    bound.into_iter().filter(|(_, buffer, _)| *buffer != 0).map(read).collect()
}
