//! A context: its kind, its state, and the helper context in which its shared objects are read.
//!
//! The helper has the program's configuration and share group, and default state. Reading there leaves the program's
//! bindings, queries, feedback and display lists alone; and its state is the default to compare the program's with.

use super::Recipe;
use crate::platform::{self, Binding};
use crate::real;
use crate::record::Recorder;
use crate::shadow::condition::Condition;
use retake_format::{Note, NoteKind, Section};
use retake_gl_driver::Gl;
use retake_gl_driver::images::ImageCopier;
use retake_gl_driver::state::{self, Baseline};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Class, HIDDEN_EXTENSIONS, Part, call};
use std::collections::{HashMap, HashSet};

/// A context that has made a call during the capture.
pub struct CapturedContext {
    pub group: u32,
    helper: Option<HelperContext>,
    /// How many entries of the attribute stack, and of the client's, are from before the capture.
    pub inherited_attributes: [u32; 2],
    pub before_pop: Option<Baseline>,
    /// The transform feedback objects that have ended a capture of their own.
    pub fed: HashSet<u32>,
    /// The query that counts the vertices of the draw in flight.
    pub counting: Option<u32>,
    /// The parameters of a new texture, by target.
    pub texture_defaults: HashMap<u32, Baseline>,
    pub array_defaults: Option<Baseline>,
    /// How often shared images may have changed when this context last looked.
    pub outside_changes: u64,
}

struct HelperContext {
    handle: usize,
    recipe: platform::ContextRecipe,
    copier: Option<ImageCopier>,
}

impl Drop for HelperContext {
    fn drop(&mut self) {
        self.recipe.destroy(self.handle);
    }
}

impl CapturedContext {
    pub fn programs(&self) -> impl Iterator<Item = u32> {
        self.helper.iter().flat_map(|helper| &helper.copier).flat_map(ImageCopier::programs)
    }
}

impl Recorder<'_> {
    pub fn joined(&mut self) -> &mut CapturedContext {
        self.capture.joined.get_mut(&self.context.id).expect("a context joins before anything else is done in it")
    }

    /// Runs `work` with the helper current on a drawable, and then gives the thread its own context back.
    fn in_helper<T>(&mut self, drawable: usize, work: impl FnOnce(&mut Option<ImageCopier>) -> Option<T>) -> Option<T> {
        let own = self.binding;
        if ![own, Binding { draw: drawable, read: drawable, ..own }]
            .into_iter()
            .all(|it| self.context.recipe.can_return_to(it))
        {
            self.unsupported(
                "snapshot",
                "the window was destroyed during the frame, and some objects could not be read",
            );
            return None;
        }
        let entered = |helper: &&mut HelperContext| {
            helper.recipe.make_current(Binding { context: helper.handle, draw: drawable, read: drawable })
        };
        let Some(helper) = self.joined().helper.as_mut().filter(entered) else {
            self.unsupported("snapshot", "the driver would not give Retake a context of its own to read objects in");
            return None;
        };
        // Even a panic must not leave the program in the wrong context.
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&mut helper.copier)));
        helper.recipe.make_current(own);
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    pub fn with_copier_on<T>(&mut self, drawable: usize, work: impl FnOnce(&mut ImageCopier) -> T) -> Option<T> {
        self.in_helper(drawable, |copier| {
            let copier = copier.as_mut()?;
            copier.gl.take_error();
            let result = work(copier);
            // The parameters that it put back must be seen by the program.
            copier.gl.run(&call!(glFinish()));
            Some(result)
        })
    }

    pub fn with_copier<T>(&mut self, work: impl FnOnce(&mut ImageCopier) -> T) -> Option<T> {
        self.with_copier_on(self.binding.draw, work)
    }

    /// Saves the context, the first time that it is used in the capture.
    pub fn join(&mut self) {
        let (gl, context) = (self.gl, self.context);
        if self.capture.has_context(context.id) {
            return;
        }
        // Another context is sure to see only what has finished.
        gl.run(&call!(glFinish()));
        let recipe = context.recipe.clone();
        let helper =
            recipe.create_sharing(self.binding.context).map(|handle| HelperContext { handle, recipe, copier: None });
        let inherited_attributes = [GL_ATTRIB_STACK_DEPTH, GL_CLIENT_ATTRIB_STACK_DEPTH].map(|depth| gl.uint(depth));
        let joined = CapturedContext {
            group: context.group,
            helper,
            inherited_attributes,
            before_pop: None,
            fed: HashSet::new(),
            counting: None,
            texture_defaults: HashMap::new(),
            array_defaults: None,
            outside_changes: self.capture.outside.changes,
        };
        self.capture.joined.insert(context.id, joined);
        let defaults = self.in_helper(self.binding.draw, |copier| {
            // SAFETY: the helper is current, as it is whenever its copier is used.
            let helper = unsafe { Gl::new(real::function) };
            let defaults = Baseline::new(&state::read(&helper));
            *copier = Some(ImageCopier::new(helper));
            Some(defaults)
        });

        let (version, extensions) = (gl.driver().version, gl.extensions().join(" "));
        let declaration =
            call!(retakeContext(context.id, context.group, gl.profile.mask, gl.profile.flags, &*version, &*extensions));
        self.capture.recording.call(Section::Setup, &declaration);
        self.save_default_textures();
        let settings = context.ati.calls(self.shadow).chain(defaults.unwrap_or_default().changes(state::read(gl)));
        let strings = self.shadow.named_strings.values().cloned();
        let condition = context.condition.filter(|condition| gl.is(&call!(glIsQuery(condition.query))) == Some(true));
        condition.inspect(|condition| self.save_query_result(condition.query));
        let condition = condition.map(|Condition { query, mode }| call!(glBeginConditionalRender(query, mode)));
        let mut recipe = Recipe::default().with(Part::Settings, strings.chain(settings).chain(condition));
        if gl.uint(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0 {
            recipe.gaps.push("transform feedback that began before the frame is not resumed".into());
        }
        if gl.int(GL_RENDER_MODE).is_some_and(|mode| mode as u32 != GL_RENDER) {
            recipe.gaps.push("selection or feedback mode that began before the frame is not resumed".into());
        }
        self.write_recipe(Class::Context, context.id, recipe);
        context.groups.calls(gl).into_iter().for_each(|call| self.insert(call));

        // What a timer reads is never the same twice.
        for (_, query) in state::active_queries(gl).into_iter().filter(|(target, _)| *target != GL_TIME_ELAPSED) {
            let detail = "it was running when the frame began, and counts from zero in a replay";
            self.capture.recording.note(Note::new(NoteKind::Approximate, format!("query {query}"), detail));
        }
        for (extension, reason) in HIDDEN_EXTENSIONS.iter().filter(|hidden| gl.profile.has(hidden.0)) {
            self.capture.recording.note(Note::new(NoteKind::Hidden, *extension, *reason));
        }
        if gl.uint(GL_NUM_PROGRAM_BINARY_FORMATS) > 0 {
            self.capture.recording.note(Note::new(
                NoteKind::Hidden,
                "program binary formats",
                "a binary runs on one driver only",
            ));
        }
    }
}
