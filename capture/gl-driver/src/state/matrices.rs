//! The matrix stacks. Only a stack's top can be asked for, so the rest is popped, read and pushed back.

use super::reader::Reader;
use crate::Gl;
use crate::arrays::texture_coordinate_sets;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, call, id};

/// Selects each stack in turn, and gives `work` the calls that did so and the queries for its depth and its top.
fn for_each_stack(gl: &Gl, mut work: impl FnMut(&[Call], u32, u32)) {
    let previous = [call!(glActiveTexture(gl.uint(GL_ACTIVE_TEXTURE))), call!(glMatrixMode(gl.uint(GL_MATRIX_MODE)))];
    let mut visit = |selectors: &[Call], depth: u32, top: u32| {
        if selectors.iter().all(|selector| gl.succeeds(selector)) {
            work(selectors, depth, top);
        }
    };
    visit(&[call!(glMatrixMode(GL_MODELVIEW))], GL_MODELVIEW_STACK_DEPTH, GL_MODELVIEW_MATRIX);
    visit(&[call!(glMatrixMode(GL_PROJECTION))], GL_PROJECTION_STACK_DEPTH, GL_PROJECTION_MATRIX);
    for set in 0..texture_coordinate_sets(gl) {
        let selectors = [call!(glActiveTexture(GL_TEXTURE0 + set)), call!(glMatrixMode(GL_TEXTURE))];
        visit(&selectors, GL_TEXTURE_STACK_DEPTH, GL_TEXTURE_MATRIX);
    }
    for index in 0..gl.uint(GL_MAX_PROGRAM_MATRICES_ARB) {
        visit(&[call!(glMatrixMode(GL_MATRIX0_ARB + index))], GL_CURRENT_MATRIX_STACK_DEPTH_ARB, GL_CURRENT_MATRIX_ARB);
    }
    gl.run_all(&previous);
}

pub fn read(reader: &mut Reader) {
    let gl = reader.gl;
    for_each_stack(gl, |selectors, depth, top| {
        let load = || gl.get::<f32>(id::glGetFloatv, &[top]).map(|matrix| call!(glLoadMatrixf(&matrix[..16])));
        let mut upper = Vec::new();
        for _ in 1..gl.uint(depth) {
            upper.splice(..0, [call!(glPushMatrix())].into_iter().chain(load()));
            gl.run(&call!(glPopMatrix()));
        }
        let bottom = load();
        gl.run_all(&upper);
        reader.add(selectors.iter().cloned().chain(bottom).chain(upper));
    });
    reader.always([call!(glMatrixMode(gl.uint(GL_MATRIX_MODE)))]);
}

/// Leaves each stack with the identity alone.
pub fn empty_stacks(gl: &Gl) {
    for_each_stack(gl, |_, depth, _| {
        (1..gl.uint(depth)).for_each(|_| gl.run_all([&call!(glPopMatrix())]));
        gl.run(&call!(glLoadIdentity()));
    });
}
