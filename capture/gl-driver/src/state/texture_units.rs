//! What each texture and image unit has bound, and the fixed-function units' environments.

use super::reader::{Getters, Reader};
use crate::arrays::texture_coordinate_sets;
use crate::bindings::TEXTURE_TARGETS;
use retake_gl_schema::constants::*;
use retake_gl_schema::{call, id};

const SWITCHES: [u32; 6] =
    [GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_RECTANGLE, GL_TEXTURE_EXTERNAL_OES];

#[rustfmt::skip]
const ENVIRONMENT: &[u32] = &[
    GL_TEXTURE_ENV_MODE, GL_TEXTURE_ENV_COLOR, GL_COMBINE_RGB, GL_COMBINE_ALPHA, GL_RGB_SCALE, GL_ALPHA_SCALE,
    GL_SRC0_RGB, GL_SRC1_RGB, GL_SRC2_RGB, GL_SOURCE3_RGB_NV, GL_SRC0_ALPHA, GL_SRC1_ALPHA, GL_SRC2_ALPHA, GL_SOURCE3_ALPHA_NV,
    GL_OPERAND0_RGB, GL_OPERAND1_RGB, GL_OPERAND2_RGB, GL_OPERAND3_RGB_NV,
    GL_OPERAND0_ALPHA, GL_OPERAND1_ALPHA, GL_OPERAND2_ALPHA, GL_OPERAND3_ALPHA_NV,
];

#[rustfmt::skip]
const IMAGE: &[u32] = &[
    GL_IMAGE_BINDING_NAME, GL_IMAGE_BINDING_LEVEL, GL_IMAGE_BINDING_LAYERED, GL_IMAGE_BINDING_LAYER,
    GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT,
];

pub fn read(reader: &mut Reader) {
    let gl = reader.gl;
    let active = gl.uint(GL_ACTIVE_TEXTURE);
    let fixed_units = if gl.profile.fixed_function() { texture_coordinate_sets(gl) } else { 0 };
    let targets: Vec<_> = TEXTURE_TARGETS.into_iter().filter(|target| gl.int(target.1).is_some()).collect();
    for index in 0..gl.uint(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS).max(fixed_units) {
        reader.selecting(call!(glActiveTexture(GL_TEXTURE0 + index)), |reader| {
            for (target, binding) in &targets {
                reader.add([call!(glBindTexture(*target, gl.known_uint(*binding)))]);
            }
            reader.add(reader.call(Getters::PLAIN, &[], &[GL_SAMPLER_BINDING], id::glBindSampler, &[index]));
            if index < fixed_units {
                fixed_unit(reader, GL_TEXTURE0 + index);
            }
        });
    }
    gl.run_all([&call!(glActiveTexture(active))]);
    for unit in 0..gl.uint(GL_MAX_IMAGE_UNITS) {
        reader.add(reader.call(Getters::INDEXED, &[unit], IMAGE, id::glBindImageTexture, &[unit]));
    }
}

fn fixed_unit(reader: &mut Reader, unit: u32) {
    reader.capabilities(SWITCHES.into_iter().chain(GL_TEXTURE_GEN_S..=GL_TEXTURE_GEN_Q));
    reader.add(reader.call(Getters::PLAIN, &[], &[GL_CURRENT_TEXTURE_COORDS], id::glMultiTexCoord4f, &[unit]));
    let environment = Getters::without_doubles(id::glGetTexEnviv, id::glGetTexEnvfv);
    reader.parameters(environment, &[GL_TEXTURE_ENV], id::glTexEnvfv, ENVIRONMENT);
    reader.parameters(environment, &[GL_TEXTURE_FILTER_CONTROL], id::glTexEnvf, &[GL_TEXTURE_LOD_BIAS]);
    reader.parameters(environment, &[GL_POINT_SPRITE], id::glTexEnvi, &[GL_COORD_REPLACE]);
    let generation = Getters::without_doubles(id::glGetTexGeniv, id::glGetTexGenfv);
    for coordinate in GL_S..=GL_Q {
        reader.parameters(
            generation,
            &[coordinate],
            id::glTexGenfv,
            &[GL_TEXTURE_GEN_MODE, GL_OBJECT_PLANE, GL_EYE_PLANE],
        );
    }
}
