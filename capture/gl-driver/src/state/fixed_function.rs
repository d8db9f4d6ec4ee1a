//! State that only the compatibility profile and ES 1 have, apart from lights, texture units and matrices.

use super::reader::{Getters, Reader};
use crate::arrays::texture_coordinate_sets;
use retake_gl_schema::constants::*;
use retake_gl_schema::size::control_point_components;
use retake_gl_schema::{Value, call, id};

#[rustfmt::skip]
const CAPABILITIES: &[u32] = &[
    GL_ALPHA_TEST, GL_FOG, GL_NORMALIZE, GL_RESCALE_NORMAL, GL_AUTO_NORMAL, GL_COLOR_SUM, GL_INDEX_LOGIC_OP,
    GL_LINE_STIPPLE, GL_POLYGON_STIPPLE, GL_POINT_SMOOTH, GL_POINT_SPRITE, GL_VERTEX_PROGRAM_TWO_SIDE,
    GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB, GL_FRAGMENT_SHADER_ATI, GL_RASTER_POSITION_UNCLIPPED_IBM,
];

#[rustfmt::skip]
const PLAIN: &[(u32, &[u32])] = &[
    (id::glColor4f, &[GL_CURRENT_COLOR]),
    (id::glSecondaryColor3f, &[GL_CURRENT_SECONDARY_COLOR]),
    (id::glNormal3f, &[GL_CURRENT_NORMAL]),
    (id::glFogCoordf, &[GL_CURRENT_FOG_COORD]),
    (id::glIndexf, &[GL_CURRENT_INDEX]),
    (id::glEdgeFlag, &[GL_EDGE_FLAG]),
    (id::glAlphaFunc, &[GL_ALPHA_TEST_FUNC, GL_ALPHA_TEST_REF]),
    (id::glShadeModel, &[GL_SHADE_MODEL]),
    (id::glLineStipple, &[GL_LINE_STIPPLE_REPEAT, GL_LINE_STIPPLE_PATTERN]),
    (id::glPixelZoom, &[GL_ZOOM_X, GL_ZOOM_Y]),
    (id::glClearAccum, &[GL_ACCUM_CLEAR_VALUE]),
    (id::glListBase, &[GL_LIST_BASE]),
];

#[rustfmt::skip]
const PARAMETERS: &[(u32, &[u32])] = &[
    (id::glFogfv, &[GL_FOG_MODE, GL_FOG_COLOR, GL_FOG_DENSITY, GL_FOG_START, GL_FOG_END, GL_FOG_COORD_SRC, GL_FOG_DISTANCE_MODE_NV]),
    (id::glPointParameterfv, &[GL_POINT_SIZE_MIN, GL_POINT_SIZE_MAX, GL_POINT_DISTANCE_ATTENUATION]),
    (id::glHint, &[GL_PERSPECTIVE_CORRECTION_HINT, GL_POINT_SMOOTH_HINT, GL_FOG_HINT]),
];

pub fn read(reader: &mut Reader) {
    raster_position(reader);
    reader.capabilities(CAPABILITIES.iter().copied());
    reader.plain(PLAIN);
    for (setter, pnames) in PARAMETERS {
        reader.parameters(Getters::PLAIN, &[], *setter, pnames);
    }
    let gl = reader.gl;
    for plane in (0..gl.uint(GL_MAX_CLIP_PLANES).min(8)).map(|index| GL_CLIP_PLANE0 + index) {
        let doubles = gl.get::<f64>(id::glGetClipPlane, &[plane]).map(|answer| call!(glClipPlane(plane, &answer[..4])));
        let floats =
            || gl.get::<f32>(id::glGetClipPlanef, &[plane]).map(|answer| call!(glClipPlanef(plane, &answer[..4])));
        reader.add(doubles.or_else(floats));
    }
    reader.add(gl.get::<u32>(id::glGetPolygonStipple, &[]).map(|rows| call!(glPolygonStipple(&rows[..]))));
    if let Some(restarts) = gl.is(&call!(glIsEnabled(GL_PRIMITIVE_RESTART_NV))) {
        let switch = if restarts { id::glEnableClientState } else { id::glDisableClientState };
        reader.add([retake_gl_schema::make(switch, vec![Value::Uint(GL_PRIMITIVE_RESTART_NV.into())])]);
    }
    if gl.profile.compatibility() {
        pixel_maps(reader);
        evaluators(reader);
        program_environments(reader);
    }
}

/// `glWindowPos` takes the raster colour and coordinates from the current ones, which are then put back to their
/// defaults.
fn raster_position(reader: &mut Reader) {
    let gl = reader.gl;
    let Some([x, y, z, ..]) = gl.get::<f32>(id::glGetFloatv, &[GL_CURRENT_RASTER_POSITION]) else { return };
    if gl.uint(GL_CURRENT_RASTER_POSITION_VALID) == 0 {
        return reader.add([call!(glRasterPos2f(2, 2))]);
    }
    let mut calls = vec![call!(glDepthRange(0, 1))];
    let mut afterwards = vec![call!(glColor4f(1, 1, 1, 1)), call!(glSecondaryColor3f(0, 0, 0))];
    calls.extend(reader.call(Getters::PLAIN, &[], &[GL_CURRENT_RASTER_COLOR], id::glColor4f, &[]));
    calls.extend(reader.call(Getters::PLAIN, &[], &[GL_CURRENT_RASTER_SECONDARY_COLOR], id::glSecondaryColor3f, &[]));
    let active = gl.uint(GL_ACTIVE_TEXTURE);
    for unit in (0..texture_coordinate_sets(gl)).map(|set| GL_TEXTURE0 + set) {
        gl.run(&call!(glActiveTexture(unit)));
        calls.extend(reader.call(
            Getters::PLAIN,
            &[],
            &[GL_CURRENT_RASTER_TEXTURE_COORDS],
            id::glMultiTexCoord4f,
            &[unit],
        ));
        afterwards.push(call!(glMultiTexCoord4f(unit, 0, 0, 0, 1)));
    }
    gl.run(&call!(glActiveTexture(active)));
    calls.push(call!(glWindowPos3f(x, y, z)));
    reader.add(calls.into_iter().chain(afterwards));
}

fn pixel_maps(reader: &mut Reader) {
    for map in GL_PIXEL_MAP_I_TO_I..=GL_PIXEL_MAP_A_TO_A {
        let mut values = vec![0_f32; reader.gl.uint(map - GL_PIXEL_MAP_I_TO_I + GL_PIXEL_MAP_I_TO_I_SIZE) as usize];
        // SAFETY: the map has just said how long it is.
        if !values.is_empty() && unsafe { reader.gl.fill(&call!(glGetPixelMapfv(map, Value::Null)), &mut values) } {
            reader.add([call!(glPixelMapfv(map, values.len(), &values[..]))]);
        }
    }
}

fn evaluators(reader: &mut Reader) {
    let gl = reader.gl;
    for target in (GL_MAP1_COLOR_4..=GL_MAP1_VERTEX_4).chain(GL_MAP2_COLOR_4..=GL_MAP2_VERTEX_4) {
        reader.capabilities([target]);
        let Some([u_order, v_order, ..]) = gl.get::<u32>(id::glGetMapiv, &[target, GL_ORDER]) else { continue };
        let Some([u1, u2, v1, v2, ..]) = gl.get::<f32>(id::glGetMapfv, &[target, GL_DOMAIN]) else { continue };
        let components = control_point_components(target).unwrap_or(4);
        let mut points = vec![0_f32; components * (u_order * v_order.max(1)) as usize];
        // SAFETY: there are as many points as the orders say.
        if unsafe { gl.fill(&call!(glGetMapfv(target, GL_COEFF, Value::Null)), &mut points) } {
            let row = components * v_order as usize;
            reader.add([match target {
                ..GL_MAP2_COLOR_4 => call!(glMap1f(target, u1, u2, components, u_order, &points[..])),
                _ => call!(glMap2f(target, u1, u2, row, u_order, v1, v2, components, v_order, &points[..])),
            }]);
        }
    }
    let floats = |pname: u32| gl.get::<f32>(id::glGetFloatv, &[pname]).unwrap_or_default();
    let ([steps, ..], [u1, u2, ..]) = (floats(GL_MAP1_GRID_SEGMENTS), floats(GL_MAP1_GRID_DOMAIN));
    reader.add([call!(glMapGrid1f(steps, u1, u2))]);
    let ([u_steps, v_steps, ..], [u1, u2, v1, v2, ..]) = (floats(GL_MAP2_GRID_SEGMENTS), floats(GL_MAP2_GRID_DOMAIN));
    reader.add([call!(glMapGrid2f(u_steps, u1, u2, v_steps, v1, v2))]);
}

fn program_environments(reader: &mut Reader) {
    let gl = reader.gl;
    for target in [GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB] {
        for index in 0..gl.uint_of(id::glGetProgramivARB, &[target, GL_MAX_PROGRAM_ENV_PARAMETERS_ARB]) {
            let answer = gl.get::<f32>(id::glGetProgramEnvParameterfvARB, &[target, index]);
            reader.add(answer.map(|value| call!(glProgramEnvParameter4fvARB(target, index, &value[..4]))));
        }
    }
}
