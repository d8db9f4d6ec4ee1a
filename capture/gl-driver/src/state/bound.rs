//! Which objects are bound or active, the default objects' own state, and last of all the selectors.

use super::reader::{Getters, Reader, Setting};
use super::{pixels, vertex_arrays};
use crate::bindings::BUFFER_TARGETS;
use crate::{Gl, framebuffers, subroutines};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, call, id};

/// A target, how many indices it has, and the queries for an index's buffer, start and size.
type Indexed = (u32, u32, [u32; 3]);

#[rustfmt::skip]
const INDEXED: [Indexed; 3] = [
    (GL_UNIFORM_BUFFER, GL_MAX_UNIFORM_BUFFER_BINDINGS, [GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE]),
    (GL_SHADER_STORAGE_BUFFER, GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, [GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE]),
    (GL_ATOMIC_COUNTER_BUFFER, GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS, [GL_ATOMIC_COUNTER_BUFFER_BINDING, GL_ATOMIC_COUNTER_BUFFER_START, GL_ATOMIC_COUNTER_BUFFER_SIZE]),
];
#[rustfmt::skip]
const FEEDBACK: Indexed =
    (GL_TRANSFORM_FEEDBACK_BUFFER, GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS, [GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, GL_TRANSFORM_FEEDBACK_BUFFER_START, GL_TRANSFORM_FEEDBACK_BUFFER_SIZE]);

#[rustfmt::skip]
const QUERY_TARGETS: [u32; 19] = [
    GL_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED_CONSERVATIVE, GL_TIME_ELAPSED, GL_PRIMITIVES_GENERATED,
    GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, GL_TRANSFORM_FEEDBACK_OVERFLOW, GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW,
    GL_VERTICES_SUBMITTED, GL_PRIMITIVES_SUBMITTED, GL_VERTEX_SHADER_INVOCATIONS, GL_TESS_CONTROL_SHADER_PATCHES,
    GL_TESS_EVALUATION_SHADER_INVOCATIONS, GL_GEOMETRY_SHADER_INVOCATIONS, GL_GEOMETRY_SHADER_PRIMITIVES_EMITTED,
    GL_FRAGMENT_SHADER_INVOCATIONS, GL_COMPUTE_SHADER_INVOCATIONS, GL_CLIPPING_INPUT_PRIMITIVES, GL_CLIPPING_OUTPUT_PRIMITIVES,
];

pub(super) fn read(reader: &mut Reader) {
    let gl = reader.gl;
    default_objects(reader);
    pixels::read(reader);
    INDEXED.iter().for_each(|row| indexed_buffers(reader, row));
    reader.plain(&[
        (id::glBindVertexArray, &[GL_VERTEX_ARRAY_BINDING]),
        (id::glBindProgramPipeline, &[GL_PROGRAM_PIPELINE_BINDING]),
        (id::glUseProgram, &[GL_CURRENT_PROGRAM]),
    ]);
    for (setter, target, binding) in [
        (id::glBindFramebuffer, framebuffers::draw_target(gl), GL_DRAW_FRAMEBUFFER_BINDING),
        (id::glBindFramebuffer, GL_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING),
        (id::glBindRenderbuffer, GL_RENDERBUFFER, GL_RENDERBUFFER_BINDING),
        (id::glBindTransformFeedback, GL_TRANSFORM_FEEDBACK, GL_TRANSFORM_FEEDBACK_BINDING),
    ] {
        reader.add(reader.call(Getters::PLAIN, &[], &[binding], setter, &[target]));
    }
    let assembly = Getters::without_doubles(id::glGetProgramivARB, id::glGetProgramivARB);
    for target in [GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB] {
        reader.add(reader.call(assembly, &[target], &[GL_PROGRAM_BINDING_ARB], id::glBindProgramARB, &[target]));
    }
    subroutines::selection(gl).into_iter().for_each(|call| reader.add([call]));
    for (target, query) in active_queries(gl) {
        reader.add([call!(glBeginQuery(target, query))]);
    }

    for (target, binding) in BUFFER_TARGETS.into_iter().filter(|known| known.0 != GL_ELEMENT_ARRAY_BUFFER) {
        let call = reader.call(Getters::PLAIN, &[], &[binding], id::glBindBuffer, &[target]);
        // Setting an array or an indexed binding changes these too.
        let disturbed = target == GL_ARRAY_BUFFER || INDEXED.iter().chain([&FEEDBACK]).any(|row| row.0 == target);
        if disturbed { reader.always(call) } else { reader.add(call) }
    }
    if gl.profile.fixed_function() {
        reader.always([call!(glClientActiveTexture(gl.uint(GL_CLIENT_ACTIVE_TEXTURE)))]);
    }
    reader.always([call!(glActiveTexture(gl.uint(GL_ACTIVE_TEXTURE)))]);
}

fn default_objects(reader: &mut Reader) {
    let gl = reader.gl;
    if gl.profile.es || gl.profile.compatibility() {
        let bound = gl.uint(GL_VERTEX_ARRAY_BINDING);
        gl.run(&call!(glBindVertexArray(0)));
        reader.settings.extend(vertex_arrays::read(gl));
        gl.run(&call!(glBindVertexArray(bound)));
    }
    let bound = gl.uint(GL_TRANSFORM_FEEDBACK_BINDING);
    if bound == 0 || gl.succeeds(&call!(glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0))) {
        indexed_buffers(reader, &FEEDBACK);
        gl.run_all(&(bound != 0).then(|| call!(glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, bound))));
    }
    let selection = framebuffers::with_bound(gl, 0, || framebuffer_selection(gl));
    selection.into_iter().for_each(|call| reader.add([call]));
}

/// The draw and read buffers of the bound framebuffer.
pub fn framebuffer_selection(gl: &Gl) -> Vec<Call> {
    let draw = match framebuffers::draw_buffers(gl)[..] {
        [] => None,
        [only] if !gl.profile.es => Some(call!(glDrawBuffer(only))),
        ref buffers => Some(call!(glDrawBuffers(buffers.len(), buffers))),
    };
    draw.into_iter().chain(gl.int(GL_READ_BUFFER).map(|buffer| call!(glReadBuffer(buffer)))).collect()
}

/// The buffers of the bound transform feedback object.
pub fn feedback_buffers(gl: &Gl) -> Vec<Setting> {
    let mut reader = Reader::new(gl);
    indexed_buffers(&mut reader, &FEEDBACK);
    reader.settings
}

fn indexed_buffers(reader: &mut Reader, &(target, count, [binding, start, size]): &Indexed) {
    let gl = reader.gl;
    for index in 0..gl.uint(count) {
        let wide = |pname: u32| gl.get::<u64>(id::glGetInteger64i_v, &[pname, index]).map_or(0, |answer| answer[0]);
        let buffer = gl.uint_of(id::glGetIntegeri_v, &[binding, index]);
        reader.add([match if buffer == 0 { [0; 2] } else { [start, size].map(wide) } {
            [0, 0] => call!(glBindBufferBase(target, index, buffer)),
            [start, 0] => call!(glBindBufferOffsetEXT(target, index, buffer, start)),
            [start, size] => call!(glBindBufferRange(target, index, buffer, start, size)),
        }]);
    }
}

/// Each with its target.
pub fn active_queries(gl: &Gl) -> Vec<(u32, u32)> {
    let active = QUERY_TARGETS.map(|target| (target, gl.uint_of(id::glGetQueryiv, &[target, GL_CURRENT_QUERY])));
    active.into_iter().filter(|(_, query)| *query != 0).collect()
}

/// Ends whatever a frame may have left running.
pub(super) fn end_all(gl: &Gl) {
    let unconditional = [call!(glEndConditionalRender()), call!(glEndTransformFeedback())];
    gl.run_all(&unconditional);
    gl.run_all(&active_queries(gl).into_iter().map(|(target, _)| call!(glEndQuery(target))).collect::<Vec<_>>());
    gl.run_all([&call!(glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0))]);
}
