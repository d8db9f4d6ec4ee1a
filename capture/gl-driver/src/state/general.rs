//! State that the core profile has too: rasterization, the per-fragment operations, and their switches.

use super::reader::{Getters, Reader};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, Value, call, id};

#[rustfmt::skip]
const CAPABILITIES: &[u32] = &[
    GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_STENCIL_TEST, GL_SCISSOR_TEST, GL_DITHER, GL_COLOR_LOGIC_OP,
    GL_POLYGON_OFFSET_FILL, GL_POLYGON_OFFSET_LINE, GL_POLYGON_OFFSET_POINT, GL_LINE_SMOOTH, GL_POLYGON_SMOOTH,
    GL_MULTISAMPLE, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK,
    GL_SAMPLE_SHADING, GL_DEPTH_CLAMP, GL_DEPTH_CLAMP_NEAR_AMD, GL_DEPTH_CLAMP_FAR_AMD, GL_DEPTH_BOUNDS_TEST_EXT,
    GL_FRAMEBUFFER_SRGB, GL_PRIMITIVE_RESTART, GL_PRIMITIVE_RESTART_FIXED_INDEX, GL_RASTERIZER_DISCARD,
    GL_PROGRAM_POINT_SIZE, GL_TEXTURE_CUBE_MAP_SEAMLESS, GL_BLEND_ADVANCED_COHERENT_KHR,
    GL_CONSERVATIVE_RASTERIZATION_NV, GL_CONSERVATIVE_RASTERIZATION_INTEL, GL_FILL_RECTANGLE_NV,
];

#[rustfmt::skip]
const PLAIN: &[(u32, &[u32])] = &[
    (id::glClearColor, &[GL_COLOR_CLEAR_VALUE]),
    (id::glClearStencil, &[GL_STENCIL_CLEAR_VALUE]),
    (id::glColorMask, &[GL_COLOR_WRITEMASK]),
    (id::glDepthMask, &[GL_DEPTH_WRITEMASK]),
    (id::glDepthFunc, &[GL_DEPTH_FUNC]),
    (id::glDepthBoundsEXT, &[GL_DEPTH_BOUNDS_EXT]),
    (id::glCullFace, &[GL_CULL_FACE_MODE]),
    (id::glFrontFace, &[GL_FRONT_FACE]),
    (id::glLineWidth, &[GL_LINE_WIDTH]),
    (id::glPointSize, &[GL_POINT_SIZE]),
    (id::glLogicOp, &[GL_LOGIC_OP_MODE]),
    (id::glBlendColor, &[GL_BLEND_COLOR]),
    (id::glSampleCoverage, &[GL_SAMPLE_COVERAGE_VALUE, GL_SAMPLE_COVERAGE_INVERT]),
    (id::glMinSampleShading, &[GL_MIN_SAMPLE_SHADING_VALUE]),
    (id::glPrimitiveRestartIndex, &[GL_PRIMITIVE_RESTART_INDEX]),
    (id::glProvokingVertex, &[GL_PROVOKING_VERTEX]),
    (id::glClipControl, &[GL_CLIP_ORIGIN, GL_CLIP_DEPTH_MODE]),
    (id::glPrimitiveBoundingBox, &[GL_PRIMITIVE_BOUNDING_BOX]),
];

#[rustfmt::skip]
const PARAMETERS: &[(u32, &[u32])] = &[
    (id::glHint, &[GL_LINE_SMOOTH_HINT, GL_POLYGON_SMOOTH_HINT, GL_TEXTURE_COMPRESSION_HINT, GL_FRAGMENT_SHADER_DERIVATIVE_HINT, GL_GENERATE_MIPMAP_HINT]),
    (id::glClampColor, &[GL_CLAMP_READ_COLOR, GL_CLAMP_VERTEX_COLOR, GL_CLAMP_FRAGMENT_COLOR]),
    (id::glPointParameterf, &[GL_POINT_FADE_THRESHOLD_SIZE]),
    (id::glPointParameteri, &[GL_POINT_SPRITE_COORD_ORIGIN]),
    (id::glPatchParameteri, &[GL_PATCH_VERTICES]),
    (id::glPatchParameterfv, &[GL_PATCH_DEFAULT_OUTER_LEVEL, GL_PATCH_DEFAULT_INNER_LEVEL]),
];

const BLEND_FACTORS: &[u32] = &[GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA];
const BLEND_EQUATIONS: &[u32] = &[GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA];

/// A setter, and the pnames for the front face and for the back.
#[rustfmt::skip]
const STENCIL: [(u32, u32, &[u32], &[u32]); 3] = [
    (id::glStencilFuncSeparate, id::glStencilFunc, &[GL_STENCIL_FUNC, GL_STENCIL_REF, GL_STENCIL_VALUE_MASK], &[GL_STENCIL_BACK_FUNC, GL_STENCIL_BACK_REF, GL_STENCIL_BACK_VALUE_MASK]),
    (id::glStencilOpSeparate, id::glStencilOp, &[GL_STENCIL_FAIL, GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS], &[GL_STENCIL_BACK_FAIL, GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_PASS]),
    (id::glStencilMaskSeparate, id::glStencilMask, &[GL_STENCIL_WRITEMASK], &[GL_STENCIL_BACK_WRITEMASK]),
];

pub fn read(reader: &mut Reader) {
    let gl = reader.gl;
    reader.capabilities(CAPABILITIES.iter().copied());
    reader.capabilities((0..gl.uint(GL_MAX_CLIP_DISTANCES).min(8)).map(|plane| GL_CLIP_DISTANCE0 + plane));
    reader.plain(PLAIN);
    for (setter, pnames) in PARAMETERS {
        reader.parameters(Getters::PLAIN, &[], *setter, pnames);
    }
    first_of(reader, &[(id::glClearDepth, &[GL_DEPTH_CLEAR_VALUE]), (id::glClearDepthf, &[GL_DEPTH_CLEAR_VALUE])]);
    first_of(reader, &[(id::glDepthRange, &[GL_DEPTH_RANGE]), (id::glDepthRangef, &[GL_DEPTH_RANGE])]);
    reader.plain(&[(id::glPolygonOffset, &[GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_UNITS])]);
    if gl.get::<f32>(id::glGetFloatv, &[GL_POLYGON_OFFSET_CLAMP]).is_some_and(|clamp| clamp[0] != 0.0) {
        reader.plain(&[(
            id::glPolygonOffsetClamp,
            &[GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_UNITS, GL_POLYGON_OFFSET_CLAMP],
        )]);
    }
    for (setter, pname) in [(id::glViewport, GL_VIEWPORT), (id::glScissor, GL_SCISSOR_BOX)] {
        reader.always(reader.call(Getters::PLAIN, &[], &[pname], setter, &[]));
    }
    reader.add(reader.call(Getters::INDEXED, &[0], &[GL_SAMPLE_MASK_VALUE], id::glSampleMaski, &[0]));
    polygon_mode(reader);
    blending(reader);
    stencil(reader);
    viewports(reader);
    current_attributes(reader);
}

fn first_of(reader: &mut Reader, rows: &[(u32, &[u32])]) {
    reader.add(rows.iter().find_map(|(setter, pnames)| reader.call(Getters::PLAIN, &[], pnames, *setter, &[])));
}

fn polygon_mode(reader: &mut Reader) {
    let Some([front, back, ..]) = reader.gl.get::<u32>(id::glGetIntegerv, &[GL_POLYGON_MODE]) else { return };
    let differs = back != front && reader.gl.profile.compatibility();
    reader.add(
        [call!(glPolygonMode(GL_FRONT_AND_BACK, front))]
            .into_iter()
            .chain(differs.then(|| call!(glPolygonMode(GL_BACK, back)))),
    );
}

/// The setting of each index whose arguments differ from those of `common`, which has set them all.
fn exceptions(reader: &mut Reader, count: u32, pnames: &[u32], setter: u32, common: Option<Call>) {
    let at = |reader: &Reader, index: u32| reader.call(Getters::INDEXED, &[index], pnames, setter, &[index]);
    let Some(common) = common.or_else(|| at(reader, 0)) else { return };
    for index in 0..count {
        reader.add(at(reader, index).filter(|call| call.args[1..] != common.args[1..]));
    }
}

fn switch_exceptions(reader: &mut Reader, count: u32, capability: u32) {
    let at = |index: u32| reader.gl.is(&call!(glIsEnabledi(capability, index)));
    let differing: Vec<_> =
        (1..count).filter_map(|index| Some((index, at(index).filter(|on| Some(*on) != at(0))?))).collect();
    for (index, on) in differing {
        reader.add([if on { call!(glEnablei(capability, index)) } else { call!(glDisablei(capability, index)) }]);
    }
}

fn blending(reader: &mut Reader) {
    let gl = reader.gl;
    first_of(reader, &[(id::glBlendFuncSeparate, BLEND_FACTORS), (id::glBlendFunc, &[GL_BLEND_SRC, GL_BLEND_DST])]);
    // Only the call that sets both equations takes the advanced ones.
    if gl.uint(GL_BLEND_EQUATION_RGB) == gl.uint(GL_BLEND_EQUATION_ALPHA) {
        reader.plain(&[(id::glBlendEquation, &[GL_BLEND_EQUATION_RGB])]);
    } else {
        reader.plain(&[(id::glBlendEquationSeparate, BLEND_EQUATIONS)]);
    }
    let buffers = gl.uint(GL_MAX_DRAW_BUFFERS);
    switch_exceptions(reader, buffers, GL_BLEND);
    exceptions(reader, buffers, BLEND_FACTORS, id::glBlendFuncSeparatei, None);
    exceptions(reader, buffers, BLEND_EQUATIONS, id::glBlendEquationSeparatei, None);
    exceptions(reader, buffers, &[GL_COLOR_WRITEMASK], id::glColorMaski, None);
}

fn stencil(reader: &mut Reader) {
    let gl = reader.gl;
    // EXT_stencil_two_side has a back face of its own, which the queries for the front answer while it is selected.
    let two_sided = gl.int(GL_ACTIVE_STENCIL_FACE_EXT);
    if two_sided.is_some() {
        reader.selecting(call!(glActiveStencilFaceEXT(GL_BACK)), |reader| {
            STENCIL.iter().for_each(|(_, setter, front, _)| reader.plain(&[(*setter, front)]));
        });
        gl.run(&call!(glActiveStencilFaceEXT(GL_FRONT)));
    }
    for (separate, both, front, back) in STENCIL {
        let front_only = reader.call(Getters::PLAIN, &[], front, separate, &[GL_FRONT]);
        reader.add(front_only.or_else(|| reader.call(Getters::PLAIN, &[], front, both, &[])));
        reader.add(reader.call(Getters::PLAIN, &[], back, separate, &[GL_BACK]));
    }
    if let Some(face) = two_sided {
        gl.run(&call!(glActiveStencilFaceEXT(face)));
        // The default needs saying only after a setting above has selected the back.
        let selected_back = |call: &Call| call.command == id::glActiveStencilFaceEXT;
        for setting in reader.settings.iter_mut().filter(|setting| setting.calls.first().is_some_and(selected_back)) {
            setting.calls.push(call!(glActiveStencilFaceEXT(GL_FRONT)));
        }
        reader.add([call!(glActiveStencilFaceEXT(face))]);
        reader.capabilities([GL_STENCIL_TEST_TWO_SIDE_EXT]);
    }
}

fn viewports(reader: &mut Reader) {
    let gl = reader.gl;
    let count = gl.uint(GL_MAX_VIEWPORTS);
    let whole = gl.get::<i32>(id::glGetIntegerv, &[GL_VIEWPORT]);
    let whole = whole.map(|[x, y, width, height, ..]| call!(glViewportIndexedf(0, x, y, width, height)));
    exceptions(reader, count, &[GL_VIEWPORT], id::glViewportIndexedf, whole);
    exceptions(reader, count, &[GL_SCISSOR_BOX], id::glScissorIndexed, None);
    let depth_range = if gl.profile.es { id::glDepthRangeIndexedfOES } else { id::glDepthRangeIndexed };
    exceptions(reader, count, &[GL_DEPTH_RANGE], depth_range, None);
    switch_exceptions(reader, count, GL_SCISSOR_TEST);

    let swizzle =
        [GL_VIEWPORT_SWIZZLE_X_NV, GL_VIEWPORT_SWIZZLE_Y_NV, GL_VIEWPORT_SWIZZLE_Z_NV, GL_VIEWPORT_SWIZZLE_W_NV];
    for index in 0..count {
        reader.add(reader.call(Getters::INDEXED, &[index], &swizzle, id::glViewportSwizzleNV, &[index]));
    }
    if let Some(mode) = gl.int(GL_WINDOW_RECTANGLE_MODE_EXT) {
        let count = gl.uint(GL_NUM_WINDOW_RECTANGLES_EXT);
        let boxes =
            (0..count).filter_map(|index| gl.get::<i32>(id::glGetIntegeri_v, &[GL_WINDOW_RECTANGLE_EXT, index]));
        let boxes: Vec<i32> = boxes.flat_map(|answer| answer.into_iter().take(4)).collect();
        reader.add([call!(glWindowRectanglesEXT(mode, boxes.len() / 4, &boxes[..]))]);
    }
}

/// OpenGL does not say whether an attribute was last given as floats or as integers. Mesa and NVIDIA answer either
/// query with the same bits, so integers show as floats too small or too odd to have been meant.
fn current_attributes(reader: &mut Reader) {
    let gl = reader.gl;
    for index in 0..gl.uint(GL_MAX_VERTEX_ATTRIBS) {
        let Some(answer) = gl.get::<f32>(id::glGetVertexAttribfv, &[index, GL_CURRENT_VERTEX_ATTRIB]) else { continue };
        let bits = Value::Bytes(bytemuck::cast_slice(&answer[..4]).to_vec());
        let integers =
            gl.has(id::glVertexAttribI4iv) && answer[..4].iter().any(|part| part.is_subnormal() || part.is_nan());
        reader.add([if integers {
            call!(glVertexAttribI4iv(index, bits))
        } else {
            call!(glVertexAttrib4fv(index, bits))
        }]);
    }
}
