//! The state that alters pixels on their way to and from client memory.

use super::reader::{Getters, Reader};
use crate::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, IntoValue, id, make};

/// A setter, the value that changes nothing, and the pnames that have it.
#[rustfmt::skip]
const NEUTRAL: &[(u32, i32, &[u32])] = &[
    (id::glPixelStorei, 4, &[GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT]),
    (id::glPixelStorei, 0, &[
        GL_UNPACK_SWAP_BYTES, GL_UNPACK_LSB_FIRST, GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_PIXELS,
        GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_COMPRESSED_BLOCK_WIDTH, GL_UNPACK_COMPRESSED_BLOCK_HEIGHT,
        GL_UNPACK_COMPRESSED_BLOCK_DEPTH, GL_UNPACK_COMPRESSED_BLOCK_SIZE,
        GL_PACK_SWAP_BYTES, GL_PACK_LSB_FIRST, GL_PACK_ROW_LENGTH, GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_PIXELS,
        GL_PACK_SKIP_ROWS, GL_PACK_SKIP_IMAGES, GL_PACK_COMPRESSED_BLOCK_WIDTH, GL_PACK_COMPRESSED_BLOCK_HEIGHT,
        GL_PACK_COMPRESSED_BLOCK_DEPTH, GL_PACK_COMPRESSED_BLOCK_SIZE, GL_PACK_INVERT_MESA,
    ]),
    (id::glPixelTransferf, 1, &[GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE, GL_DEPTH_SCALE]),
    (id::glPixelTransferf, 0, &[
        GL_RED_BIAS, GL_GREEN_BIAS, GL_BLUE_BIAS, GL_ALPHA_BIAS, GL_DEPTH_BIAS, GL_MAP_COLOR, GL_MAP_STENCIL,
        GL_INDEX_SHIFT, GL_INDEX_OFFSET,
    ]),
];
const BUFFERS: [(u32, u32); 2] =
    [(GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING), (GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING)];

pub(super) fn read(reader: &mut Reader) {
    for (setter, _, pnames) in NEUTRAL {
        reader.parameters(Getters::PLAIN, &[], *setter, pnames);
    }
}

/// The `glPixelStore` calls that differ from the defaults.
pub fn store_calls(gl: &Gl) -> Vec<Call> {
    let mut reader = Reader::new(gl);
    read(&mut reader);
    let neutral = neutral_calls();
    let calls = reader.settings.into_iter().flat_map(|setting| setting.calls);
    calls.filter(|call| call.command == id::glPixelStorei && !neutral.contains(call)).collect()
}

pub fn neutral_calls() -> Vec<Call> {
    let rows = NEUTRAL.iter().flat_map(|(setter, value, pnames)| pnames.iter().map(|pname| (*setter, *pname, *value)));
    let rows = rows.chain(BUFFERS.map(|(target, _)| (id::glBindBuffer, target, 0)));
    rows.map(|(setter, name, value)| make(setter, vec![name.into_value(), value.into_value()])).collect()
}

/// The calls that let pixels pass unchanged to and from client memory, and those that then put the state back.
pub fn neutralising_calls(gl: &Gl) -> (Vec<Call>, Vec<Call>) {
    let is_changed = |&(setter, neutral, pname): &(u32, i32, u32)| match setter {
        id::glPixelTransferf => {
            gl.profile.compatibility()
                && gl.get::<f32>(id::glGetFloatv, &[pname]).is_some_and(|it| it[0] != neutral as f32)
        }
        _ => gl.int(pname).is_some_and(|value| value != neutral),
    };
    let mut rows =
        NEUTRAL.iter().flat_map(|(setter, value, pnames)| pnames.iter().map(|pname| (*setter, *value, *pname)));
    // Most programs leave all of it alone, and this is asked for each of thousands of textures.
    if !rows.any(|row| is_changed(&row)) && BUFFERS.iter().all(|(_, binding)| gl.uint(*binding) == 0) {
        return Default::default();
    }
    let mut reader = Reader::new(gl);
    read(&mut reader);
    for (target, binding) in BUFFERS {
        reader.add(reader.call(Getters::PLAIN, &[], &[binding], id::glBindBuffer, &[target]));
    }
    let neutral = neutral_calls();
    let changed: Vec<_> =
        reader.settings.into_iter().flat_map(|it| it.calls).filter(|it| !neutral.contains(it)).collect();
    let undoes = |call: &Call| {
        changed.iter().any(|it| it.command == call.command && it.args[0].as_u64() == call.args[0].as_u64())
    };
    (neutral.iter().filter(|call| undoes(call)).cloned().collect(), changed)
}

pub fn with_neutral_state<T>(gl: &Gl, work: impl FnOnce() -> T) -> T {
    let (neutralising, restoring) = neutralising_calls(gl);
    gl.run_all(&neutralising);
    let result = work();
    gl.run_all(&restoring);
    // Reading an image changes this.
    let alignment = restoring.iter().any(|call| call.args[0].as_u64() == Some(GL_PACK_ALIGNMENT.into()));
    gl.run_all(&(!alignment).then(|| make(id::glPixelStorei, vec![GL_PACK_ALIGNMENT.into_value(), 4.into_value()])));
    result
}
