//! Puts back what a pass has changed, by running again the parts of the setup that made it.

use super::Player;
use crate::script::{Key, Script, Section};
use retake_gl_driver::bindings::{self, Subject, whole_texture};
use retake_gl_driver::{buffers, state};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, Class, Part, Role, Trait, call, id};
use retake_replay::Error;
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub struct Changes {
    parts: HashSet<(Key, Part)>,
    /// A list changes whatever is bound when it is called, so every object of that class counts.
    everywhere: HashSet<(Class, Part)>,
    /// Whether all that follows from these has been added.
    complete: bool,
}

/// These are small and changed in many ways, so they are always made anew.
fn is_always_rebuilt(class: Class) -> bool {
    matches!(
        class,
        Class::Framebuffer
            | Class::VertexArray
            | Class::Pipeline
            | Class::TransformFeedback
            | Class::Sampler
            | Class::Query
    )
}

/// Whether the objects that a call names can from then on be written by draws or read-backs.
fn opens_to_the_gpu(args: Args) -> bool {
    const WRITTEN: [u32; 5] = [
        GL_SHADER_STORAGE_BUFFER,
        GL_ATOMIC_COUNTER_BUFFER,
        GL_TRANSFORM_FEEDBACK_BUFFER,
        GL_PIXEL_PACK_BUFFER,
        GL_QUERY_BUFFER,
    ];
    args.command.has(Trait::OpensToWrites) || (args.command.has(Trait::BindsBuffers) && WRITTEN.contains(&args.uint(0)))
}

/// The other objects that a section names.
fn held_by<'a>(script: &'a Script, section: &'a Section) -> impl Iterator<Item = Key> + 'a {
    let named = section.calls.clone().flat_map(|position| script.args(position).objects());
    named.map(|(class, name)| script.key(section.binding.context, class, name)).filter(|key| *key != section.object)
}

impl Changes {
    fn has(&self, object: Key, part: Part) -> bool {
        let class = if object.1 == Class::DefaultTexture { Class::Texture } else { object.1 };
        self.parts.contains(&(object, part)) || self.everywhere.contains(&(class, part))
    }

    fn rebuilds(&self, object: Key) -> bool {
        is_always_rebuilt(object.1) || self.has(object, Part::Storage)
    }

    /// Uniforms and a surface's pixels are put back whether they have changed or not.
    fn reruns(&self, Section { object, part, .. }: &Section) -> bool {
        let always = *part != Part::Storage && matches!(object.1, Class::Program | Class::Assembly | Class::Surface);
        always || self.rebuilds(*object) || self.has(*object, *part)
    }

    fn add_consequences(&mut self, script: &Script) {
        let storages = || script.sections.iter().filter(|section| section.part == Part::Storage);
        let refillable: HashSet<Key> = script
            .sections
            .iter()
            .filter(|section| section.part == Part::Contents)
            .map(|section| section.object)
            .collect();
        // A view's or a buffer texture's contents are those of what it holds, which stands before it in the setup.
        for section in storages().rev().filter(|section| !refillable.contains(&section.object)) {
            if self.has(section.object, Part::Contents)
                && matches!(section.object.1, Class::Texture | Class::DefaultTexture)
            {
                self.parts.extend(held_by(script, section).map(|held| (held, Part::Contents)));
                // Compressed texels are given with their levels. Any other image with no contents is cleared before use.
                if section.calls.clone().any(|position| script.args(position).command.has(Trait::Compressed)) {
                    self.parts.insert((section.object, Part::Storage));
                }
            }
        }
        let mut holders: HashMap<Key, Vec<Key>> = HashMap::new();
        for section in storages() {
            held_by(script, section)
                .filter(|held| !held.1.keeps_its_name())
                .for_each(|held| holders.entry(held).or_default().push(section.object));
        }
        let mut pending: Vec<Key> = holders.keys().copied().filter(|held| self.rebuilds(*held)).collect();
        while let Some(held) = pending.pop() {
            pending.extend(
                holders
                    .remove(&held)
                    .into_iter()
                    .flatten()
                    .filter(|holder| self.parts.insert((*holder, Part::Storage))),
            );
        }
        self.complete = true;
    }
}

impl Player<'_> {
    /// The object of this class that a call acts on.
    pub fn subject(&self, args: Args, class: Class) -> Result<Option<Key>, Error> {
        let key = |class: Class, name: u64| self.script.key(self.contexts.binding().context, class, name);
        Ok(match bindings::subject(self.contexts.gl()?, args, class) {
            Subject::Named(name) => Some(key(class, name)),
            Subject::Bound(0) if class == Class::Texture => {
                args.named(&["target"]).map(|target| key(Class::DefaultTexture, whole_texture(target as u32).into()))
            }
            Subject::Bound(live) => self.names.captured(key(class, live.into())),
        })
    }

    /// Notes what the coming call of the first pass changes.
    pub(super) fn note_change(&mut self, position: usize) -> Result<(), Error> {
        let (script, args, context) = (self.script, self.script.args(position), self.contexts.binding().context);
        let named = || args.objects().map(|(class, name)| script.key(context, class, name));
        if opens_to_the_gpu(args) {
            self.changes.parts.extend(named().map(|object| (object, Part::Contents)));
        }
        let change = args.command.change.map(|(class, part)| {
            let destination = args.command.position("dstName").and_then(|position| args.class(position));
            (destination.unwrap_or(class), part)
        });
        if self.checks.compiling.is_some() && args.command.listed {
            self.changes.everywhere.extend(change);
        } else if !self.names.in_frame {
            return Ok(());
        } else if let Some((class, part)) = change {
            self.changes.parts.extend(self.subject(args, class)?.map(|object| (object, part)));
        } else if args.command.id == id::glDeleteLists {
            let (group, names) = (script.key(context, Class::List, 0).0, args.int(0)..args.int(0) + args.int(1));
            let lists = self
                .names
                .entries
                .keys()
                .filter(|key| (key.0, key.1) == (group, Class::List) && names.contains(&(key.2 as i64)));
            self.changes.parts.extend(lists.map(|list| (*list, Part::Storage)));
        } else if args.command.role == Role::Delete {
            self.changes.parts.extend(named().map(|object| (object, Part::Storage)));
        }
        Ok(())
    }

    pub(super) fn rewind(&mut self) -> Result<(), Error> {
        let script = self.script;
        if !self.changes.complete {
            self.changes.add_consequences(script);
        }
        self.contexts.finish();
        self.reset_contexts()?;
        for context in script.contexts.keys().copied() {
            self.contexts.switch_to_context(context)?;
            let is_here = |key: &Key| script.key(context, key.1, key.2) == *key;
            let doomed = self
                .names
                .entries
                .iter()
                .filter(|(key, entry)| is_here(key) && (entry.made_in_frame || self.changes.rebuilds(**key)));
            for key in doomed.map(|(key, _)| *key).collect::<Vec<_>>() {
                self.names.delete(self.contexts.gl()?, key);
            }
            let changed: Vec<_> = self.names.entries.keys().copied().filter(is_here).collect();
            changed.into_iter().try_for_each(|key| self.undo_in_place(key))?;
            for (target, _) in bindings::TEXTURE_TARGETS {
                if self.changes.has((context, Class::DefaultTexture, target.into()), Part::Settings) {
                    self.reset_texture_parameters(target, 0)?;
                }
            }
        }
        let sections = script.sections.iter().filter(|section| section.object.1 != Class::Context);
        sections
            .into_iter()
            .try_for_each(|section| if self.changes.reruns(section) { self.run_section(section) } else { Ok(()) })
    }

    /// What running an object's sections again would not undo.
    fn undo_in_place(&mut self, object: Key) -> Result<(), Error> {
        let (gl, live) = (self.contexts.gl()?, self.names.entries[&object].live as u32);
        if object.1 == Class::Buffer
            && self.changes.has(object, Part::Contents)
            && self.current_mapping(object)?.is_some()
        {
            buffers::with_bound(gl, live, || gl.run(&call!(glUnmapBuffer(GL_ARRAY_BUFFER))));
        }
        if object.1 == Class::Texture
            && self.changes.has(object, Part::Settings)
            && let Some(target) = bindings::bind_texture(gl, live)
        {
            self.reset_texture_parameters(target, live)?;
        }
        Ok(())
    }

    fn reset_texture_parameters(&self, target: u32, texture: u32) -> Result<(), Error> {
        let gl = self.contexts.gl()?;
        let fresh = gl.generate(id::glGenTextures);
        gl.run(&call!(glBindTexture(target, fresh)));
        let defaults = state::textures::texture(gl, target);
        gl.delete(id::glDeleteTextures, fresh);
        gl.run(&call!(glBindTexture(target, texture)));
        gl.run_all(defaults.iter().flat_map(|setting| &setting.calls));
        Ok(())
    }
}
