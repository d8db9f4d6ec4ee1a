//! Lights and materials.

use super::reader::{Getters, Reader};
use retake_gl_schema::constants::*;
use retake_gl_schema::id;

#[rustfmt::skip]
const LIGHT: &[u32] = &[
    GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR, GL_POSITION, GL_SPOT_DIRECTION, GL_SPOT_EXPONENT, GL_SPOT_CUTOFF,
    GL_CONSTANT_ATTENUATION, GL_LINEAR_ATTENUATION, GL_QUADRATIC_ATTENUATION,
];
const MATERIAL: &[u32] = &[GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR, GL_EMISSION, GL_SHININESS];
const MODEL: &[u32] =
    &[GL_LIGHT_MODEL_AMBIENT, GL_LIGHT_MODEL_TWO_SIDE, GL_LIGHT_MODEL_LOCAL_VIEWER, GL_LIGHT_MODEL_COLOR_CONTROL];

pub fn read(reader: &mut Reader) {
    for light in (0..reader.gl.uint(GL_MAX_LIGHTS)).map(|index| GL_LIGHT0 + index) {
        reader.capabilities([light]);
        reader.parameters(Getters::without_doubles(id::glGetLightiv, id::glGetLightfv), &[light], id::glLightfv, LIGHT);
    }
    reader.parameters(Getters::PLAIN, &[], id::glLightModelfv, MODEL);

    let getters = Getters::without_doubles(id::glGetMaterialiv, id::glGetMaterialfv);
    let faces: &[_] = if reader.gl.profile.es {
        &[(GL_FRONT, GL_FRONT_AND_BACK)]
    } else {
        &[(GL_FRONT, GL_FRONT), (GL_BACK, GL_BACK)]
    };
    for (asked, set) in faces {
        for pname in MATERIAL {
            reader.add(reader.call(getters, &[*asked], &[*pname], id::glMaterialfv, &[*set, *pname]));
        }
    }
    // After the materials, which it overrides once it is on.
    reader.plain(&[(id::glColorMaterial, &[GL_COLOR_MATERIAL_FACE, GL_COLOR_MATERIAL_PARAMETER])]);
    reader.capabilities([GL_COLOR_MATERIAL, GL_LIGHTING]);
}
