//! How the context's state differs from a new one's, in groups and under the capture's names.

use crate::player::Player;
use retake_format::{Catalog, EventKind, Scalar};
use retake_gl_driver::state::{self, Baseline};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, CATALOG, Call, Kind, Value, id};
use retake_replay::Error;
use retake_replay::inspect::Setting;

/// In the order shown. A setting belongs to the first with a word that is in its name.
const GROUPS: [(&str, &[&str]); 9] = [
    ("Program", &["program", "shader", "subroutine"]),
    ("Framebuffer", &["framebuffer", "renderbuffer", "drawbuffer", "readbuffer", "clear"]),
    ("Rasteriser", &["viewport", "scissor", "cull", "frontface", "polygon", "line", "point_", "sample_", "clip"]),
    ("Depth, stencil", &["depth", "stencil"]),
    ("Blending", &["blend", "colormask", "alpha", "logic", "dither"]),
    ("Vertex input", &["vertex", "pointer", "clientstate", "array", "primitive"]),
    ("Fixed function", &["matrix", "light", "material", "fog", "shademodel", "color", "normal"]),
    ("Buffers", &["buffer"]),
    ("Other", &[""]),
];

/// Each switch, and the words in the names of what means nothing while it is off.
const SWITCHES: [(u32, &str, &[&str]); 5] = [
    (GL_CULL_FACE, "GL_CULL_FACE", &["glCullFace"]),
    (GL_SCISSOR_TEST, "GL_SCISSOR_TEST", &["glScissor"]),
    (GL_DEPTH_TEST, "GL_DEPTH_TEST", &["glDepthFunc", "glDepthMask"]),
    (GL_STENCIL_TEST, "GL_STENCIL_TEST", &["glStencil"]),
    (GL_BLEND, "GL_BLEND", &["glBlend"]),
];

pub fn changed(player: &Player, event: usize) -> Result<Vec<Setting>, Error> {
    let context = player.contexts.context()?;
    let (defaults, mut rows) = (Baseline::new(&context.defaults), Vec::new());
    for setting in state::read(&context.gl) {
        let mut unit = None;
        for call in defaults.changes(vec![setting]) {
            match call.command {
                id::glActiveTexture => unit = Some(Args::of(&call).uint(0) - GL_TEXTURE0),
                id::glClientActiveTexture => {}
                id::glBindBuffer if call.args[1].as_u64() == Some(0) => {}
                _ => rows.push(row(player, &call, unit)),
            }
        }
    }
    for (capability, name, settings) in SWITCHES {
        let is_on =
            if capability == GL_BLEND { crate::timing::blends(&context.gl) } else { context.gl.is_enabled(capability) };
        rows.retain(|(_, row)| {
            row.name != name && (is_on || !settings.iter().any(|start| row.name.starts_with(start)))
        });
        rows.insert(0, (group_of(name), Setting::switch(GROUPS[group_of(name)].0, name, is_on)));
    }
    if player.script.work.outline.events[event].kind == EventKind::Dispatch {
        rows.retain(|(_, row)| matches!(&*row.group, "Program" | "Buffers") || row.group.starts_with("Texture unit"));
    }
    rows.sort_by_key(|(order, _)| *order);
    Ok(rows.into_iter().map(|(_, row)| row).collect())
}

/// With its place in the order.
fn row(player: &Player, call: &Call, unit: Option<u32>) -> (usize, Setting) {
    let command = Args::of(call).command;
    let values: Vec<_> =
        command.params.iter().zip(&call.args).map(|(param, value)| shown(player, param.kind, value)).collect();
    let (name, value) = match call.command {
        id::glEnable => (values.concat(), "on".to_owned()),
        id::glDisable => (values.concat(), "off".to_owned()),
        _ => (command.name.to_owned(), values.join(", ")),
    };
    let found = group_of(&name);
    let (order, group) = match unit {
        Some(unit) => (GROUPS.len() + unit as usize, format!("Texture unit {unit}")),
        None => (found, GROUPS[found].0.to_owned()),
    };
    (order, Setting { group, name, value })
}

fn group_of(name: &str) -> usize {
    let words = name.to_lowercase();
    GROUPS.iter().position(|(_, own)| own.iter().any(|word| words.contains(word))).unwrap_or(0)
}

fn shown(player: &Player, kind: Kind, value: &Value) -> String {
    match (kind, value) {
        (Kind::Data(Scalar::F32, ..), Value::Bytes(bytes)) => {
            format!("{:?}", bytemuck::pod_collect_to_vec::<u8, f32>(bytes))
        }
        (Kind::Data(Scalar::F64, ..), Value::Bytes(bytes)) => {
            format!("{:?}", bytemuck::pod_collect_to_vec::<u8, f64>(bytes))
        }
        (Kind::Data(Scalar::I32 | Scalar::U32, ..), Value::Bytes(bytes)) => {
            format!("{:?}", bytemuck::pod_collect_to_vec::<u8, i32>(bytes))
        }
        (_, Value::Bytes(bytes)) => format!("{bytes:?}"),
        (Kind::Enum(group), Value::Uint(number)) => {
            CATALOG.enumerant(group, *number).map_or(number.to_string(), str::to_owned)
        }
        (Kind::Object(class), Value::Handle(live @ 1..)) => match player.captured_name(class, *live) {
            Some(name) => format!("{} {name}", class.name()),
            None => format!("a deleted {}", class.name()),
        },
        (_, Value::F32(number)) => number.to_string(),
        (_, Value::F64(number)) => number.to_string(),
        (_, Value::Int(number)) => number.to_string(),
        (_, other) => other.as_u64().map_or("null".to_owned(), |number| number.to_string()),
    }
}
