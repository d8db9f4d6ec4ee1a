//! The parameters of textures and samplers.

use super::reader::{Getters, Reader, Setting};
use crate::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::{call, id};

#[rustfmt::skip]
const SAMPLING_ENUMS: &[u32] = &[
    GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER, GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R,
    GL_TEXTURE_COMPARE_MODE, GL_TEXTURE_COMPARE_FUNC, GL_TEXTURE_SRGB_DECODE_EXT, GL_TEXTURE_CUBE_MAP_SEAMLESS,
    GL_TEXTURE_REDUCTION_MODE_ARB,
];
const SAMPLING_FLOATS: &[u32] =
    &[GL_TEXTURE_MIN_LOD, GL_TEXTURE_MAX_LOD, GL_TEXTURE_LOD_BIAS, GL_TEXTURE_MAX_ANISOTROPY];

#[rustfmt::skip]
const TEXTURE_ONLY: &[u32] = &[
    GL_TEXTURE_BASE_LEVEL, GL_TEXTURE_MAX_LEVEL, GL_TEXTURE_SWIZZLE_R, GL_TEXTURE_SWIZZLE_G, GL_TEXTURE_SWIZZLE_B,
    GL_TEXTURE_SWIZZLE_A, GL_DEPTH_STENCIL_TEXTURE_MODE,
];

/// Of the texture bound to `target`.
pub fn texture(gl: &Gl, target: u32) -> Vec<Setting> {
    let mut reader = Reader::new(gl);
    let getters = Getters::without_doubles(id::glGetTexParameteriv, id::glGetTexParameterfv);
    reader.parameters(getters, &[target], id::glTexParameteri, TEXTURE_ONLY);
    if gl.profile.fixed_function() {
        reader.parameters(getters, &[target], id::glTexParameteri, &[GL_DEPTH_TEXTURE_MODE, GL_GENERATE_MIPMAP]);
    }
    // These answer queries about sampling, and refuse to have it set.
    if matches!(target, GL_TEXTURE_2D_MULTISAMPLE | GL_TEXTURE_2D_MULTISAMPLE_ARRAY) {
        return reader.settings;
    }
    reader.parameters(getters, &[target], id::glTexParameteri, SAMPLING_ENUMS);
    reader.parameters(getters, &[target], id::glTexParameterf, SAMPLING_FLOATS);
    reader.parameters(getters, &[target], id::glTexParameteriv, &[GL_TEXTURE_CROP_RECT_OES]);
    // The border is kept as bits, and only the integer calls neither clamp nor convert them.
    let bits = gl.get::<u32>(id::glGetTexParameterIuiv, &[target, GL_TEXTURE_BORDER_COLOR]);
    match bits {
        Some(bits) => reader.add([call!(glTexParameterIuiv(target, GL_TEXTURE_BORDER_COLOR, &bits[..4]))]),
        None => reader.parameters(getters, &[target], id::glTexParameterfv, &[GL_TEXTURE_BORDER_COLOR]),
    }
    reader.settings
}

pub fn sampler(gl: &Gl, sampler: u32) -> Vec<Setting> {
    let mut reader = Reader::new(gl);
    let getters = Getters::without_doubles(id::glGetSamplerParameteriv, id::glGetSamplerParameterfv);
    reader.parameters(getters, &[sampler], id::glSamplerParameteri, SAMPLING_ENUMS);
    reader.parameters(getters, &[sampler], id::glSamplerParameterf, SAMPLING_FLOATS);
    let bits = gl.get::<u32>(id::glGetSamplerParameterIuiv, &[sampler, GL_TEXTURE_BORDER_COLOR]);
    reader.add(bits.map(|bits| call!(glSamplerParameterIuiv(sampler, GL_TEXTURE_BORDER_COLOR, &bits[..4]))));
    reader.settings
}
