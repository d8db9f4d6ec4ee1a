//! Replays OpenGL ES on a driver that has only desktop OpenGL, whose `ARB_ES*_compatibility` takes ES shaders.

use super::Player;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, IntoValue, Value, call, id};
use retake_replay::Error;

impl Player<'_> {
    /// Switches on what ES always does, and desktop OpenGL only when told. Call when the framebuffer has changed: a
    /// pbuffer may be able to encode sRGB though the program's window did not.
    pub(super) fn imitate_es(&self) -> Result<(), Error> {
        let context = self.contexts.context()?;
        if context.stands_in_for_es {
            let gl = &context.gl;
            let surface_encodes =
                self.script.surfaces.get(&self.contexts.binding().draw).is_some_and(|surface| surface.1);
            let encodes = surface_encodes || gl.known_uint(GL_DRAW_FRAMEBUFFER_BINDING) != 0;
            gl.run(&if encodes { call!(glEnable(GL_FRAMEBUFFER_SRGB)) } else { call!(glDisable(GL_FRAMEBUFFER_SRGB)) });
            gl.run_all(
                &[GL_PROGRAM_POINT_SIZE, GL_POINT_SPRITE, GL_TEXTURE_CUBE_MAP_SEAMLESS]
                    .map(|always| call!(glEnable(always))),
            );
        }
        Ok(())
    }
}

/// The call's values as desktop OpenGL needs them, where that is otherwise.
pub fn translate(args: Args) -> Option<Vec<Value>> {
    if args.command.canonical == id::glShaderSource {
        let source: Vec<u8> = args.values[2].children().iter().filter_map(Value::as_text).flatten().copied().collect();
        let is_version = |line: &[u8]| {
            line.trim_ascii().strip_prefix(b"#").is_some_and(|rest| rest.trim_ascii().starts_with(b"version"))
        };
        let versioned = || vec![Value::Text([b"#version 100\n", &source[..]].concat())].into_value();
        let unversioned = !source.split(|byte| *byte == b'\n').any(is_version);
        return unversioned.then(|| vec![args.values[0].clone(), Value::Int(1), versioned(), Value::Null]);
    }
    let [data_type, internal] = ["type", "internalformat"].map(|name| args.named(&[name]).map(|value| value as u32));
    let half = matches!(data_type, Some(GL_HALF_FLOAT | GL_HALF_FLOAT_OES));
    let float = |as_half: u32, as_float: u32| {
        Some(if half { as_half } else { as_float }).filter(|_| half || data_type == Some(GL_FLOAT))
    };
    // In ES, the type decides the size of an internal format that has none.
    let internal = internal.and_then(|internal| match internal {
        GL_RGBA => float(GL_RGBA16F, GL_RGBA32F),
        GL_RGB => float(GL_RGB16F, GL_RGB32F),
        GL_ALPHA => float(GL_ALPHA16F_ARB, GL_ALPHA32F_ARB),
        GL_LUMINANCE => float(GL_LUMINANCE16F_ARB, GL_LUMINANCE32F_ARB),
        GL_LUMINANCE_ALPHA => float(GL_LUMINANCE_ALPHA16F_ARB, GL_LUMINANCE_ALPHA32F_ARB),
        GL_BGRA | GL_BGRA8_EXT => Some(GL_RGBA8),
        GL_ETC1_RGB8_OES => Some(GL_COMPRESSED_RGB8_ETC2),
        _ => None,
    });
    let data_type = (data_type == Some(GL_HALF_FLOAT_OES)).then_some(GL_HALF_FLOAT);
    internal.or(data_type)?;
    let mut values = args.values.to_vec();
    for (name, replacement) in [("type", data_type), ("internalformat", internal)] {
        if let Some((position, replacement)) = args.command.position(name).zip(replacement) {
            values[position] = replacement.into_value();
        }
    }
    Some(values)
}
