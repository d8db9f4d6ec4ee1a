//! The objects that contexts do not share, and so are read in the program's own: framebuffers, vertex arrays,
//! pipelines, transform feedback and queries.

use super::{Recipe, Use, generate};
use crate::record::Recorder;
use retake_gl_driver::framebuffers::{self, Image};
use retake_gl_driver::state::{self, Baseline, vertex_arrays};
use retake_gl_driver::{Gl, queries};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, Call, Class, Part, call, id};

#[rustfmt::skip]
const FRAMEBUFFER_PARAMETERS: [u32; 6] = [
    GL_FRAMEBUFFER_DEFAULT_WIDTH, GL_FRAMEBUFFER_DEFAULT_HEIGHT, GL_FRAMEBUFFER_DEFAULT_LAYERS, GL_FRAMEBUFFER_DEFAULT_SAMPLES,
    GL_FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS, GL_FRAMEBUFFER_FLIP_Y_MESA,
];
const STAGES: [(u32, u32); 6] = [
    (GL_VERTEX_SHADER, GL_VERTEX_SHADER_BIT),
    (GL_TESS_CONTROL_SHADER, GL_TESS_CONTROL_SHADER_BIT),
    (GL_TESS_EVALUATION_SHADER, GL_TESS_EVALUATION_SHADER_BIT),
    (GL_GEOMETRY_SHADER, GL_GEOMETRY_SHADER_BIT),
    (GL_FRAGMENT_SHADER, GL_FRAGMENT_SHADER_BIT),
    (GL_COMPUTE_SHADER, GL_COMPUTE_SHADER_BIT),
];

fn storage(generator: u32, name: u32, calls: impl IntoIterator<Item = Call>) -> Option<Recipe> {
    Some(Recipe::default().with(Part::Storage, [generate(generator, name)].into_iter().chain(calls)))
}

pub fn pipeline(gl: &Gl, name: u32) -> Option<Recipe> {
    gl.is(&call!(glIsProgramPipeline(name))).filter(|exists| *exists)?;
    let program =
        |pname: u32| Some(gl.uint_of(id::glGetProgramPipelineiv, &[name, pname])).filter(|program| *program != 0);
    let stages =
        STAGES.into_iter().filter_map(|(stage, bit)| Some(call!(glUseProgramStages(name, bit, program(stage)?))));
    storage(
        id::glGenProgramPipelines,
        name,
        stages.chain(program(GL_ACTIVE_PROGRAM).map(|active| call!(glActiveShaderProgram(name, active)))),
    )
}

pub fn transform_feedback(gl: &Gl, name: u32) -> Option<Recipe> {
    gl.is(&call!(glIsTransformFeedback(name))).filter(|exists| *exists)?;
    let (bind, previous) =
        (call!(glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, name)), gl.uint(GL_TRANSFORM_FEEDBACK_BINDING));
    let readable = previous == name || gl.succeeds(&bind);
    let (buffers, active) = (state::feedback_buffers(gl), gl.uint(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0);
    gl.run_all([&call!(glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, previous))]);
    let bindings = buffers
        .into_iter()
        .flat_map(|setting| setting.calls)
        .filter(|call| readable && Args::of(call).objects().next().is_some());
    let mut recipe = storage(id::glGenTransformFeedbacks, name, [bind].into_iter().chain(bindings))?;
    if active && readable {
        recipe.gaps.push("transform feedback that began before the frame is not resumed".into());
    }
    Some(recipe)
}

impl Recorder<'_> {
    pub(super) fn framebuffer(&mut self, name: u32) -> Option<Recipe> {
        let gl = self.gl;
        gl.is(&call!(glIsFramebuffer(name))).filter(|exists| *exists)?;
        let (attachments, settings) = framebuffers::with_bound(gl, name, || {
            let parameters = FRAMEBUFFER_PARAMETERS
                .map(|pname| (pname, gl.uint_of(id::glGetFramebufferParameteriv, &[GL_FRAMEBUFFER, pname])));
            let parameters = parameters.into_iter().filter(|parameter| parameter.1 != 0);
            let mut settings = state::framebuffer_selection(gl);
            settings
                .extend(parameters.map(|(pname, value)| call!(glFramebufferParameteri(GL_FRAMEBUFFER, pname, value))));
            (framebuffers::all_attached(gl), settings)
        });
        let mut calls = vec![call!(glBindFramebuffer(GL_FRAMEBUFFER, name))];
        for (point, image) in attachments {
            let mut target = GL_TEXTURE_2D;
            if let Image::Texture { name, .. } = image {
                self.save_held(Class::Texture, name.into(), Use::Attached);
                target = self.capture.texture_targets.get(&(self.context.group, name)).copied().unwrap_or(target);
            }
            let image = self.context.layers.correct(name, point, image, target);
            calls.extend(framebuffers::attach_call(GL_FRAMEBUFFER, point, image, target));
        }
        storage(id::glGenFramebuffers, name, calls.into_iter().chain(settings))
    }

    pub(super) fn vertex_array(&mut self, name: u32) -> Option<Recipe> {
        let gl = self.gl;
        gl.is(&call!(glIsVertexArray(name))).filter(|exists| *exists)?;
        let previous = gl.uint(GL_VERTEX_ARRAY_BINDING);
        let read = |array: u32| {
            gl.run(&call!(glBindVertexArray(array)));
            vertex_arrays::read(gl)
        };
        let defaults = self.joined().array_defaults.get_or_insert_with(|| {
            let fresh = gl.generate(id::glGenVertexArrays);
            let defaults = Baseline::new(&read(fresh));
            gl.delete(id::glDeleteVertexArrays, fresh);
            defaults
        });
        let changes = defaults.changes(read(name));
        gl.run(&call!(glBindVertexArray(previous)));
        storage(id::glGenVertexArrays, name, [call!(glBindVertexArray(name))].into_iter().chain(changes))
    }

    /// For conditional rendering on a query from an earlier frame.
    pub(super) fn save_query_result(&mut self, query: u32) {
        let gl = self.gl;
        if !self.capture.known.insert(self.key(Class::Query, query.into()))
            || gl.is(&call!(glIsQuery(query))) != Some(true)
        {
            return;
        }
        let [target, result] = queries::ask(gl, query, [GL_QUERY_TARGET, GL_QUERY_RESULT]);
        let target = if target == 0 { GL_SAMPLES_PASSED } else { target };
        if let Some(recipe) = storage(id::glGenQueries, query, [call!(retakeQueryResult(query, target, result != 0))]) {
            self.write_recipe(Class::Query, query, recipe);
        }
    }
}
