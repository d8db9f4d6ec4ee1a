//! Textures whose texels come from outside their share group: EGL images, pixmaps and imported memory.
//!
//! A replay has none of those. So whenever such a texture may have changed, it is read again, and what is new becomes
//! an upload among the frame's calls.

use super::{Recipe, Use};
use crate::record::Recorder;
use retake_format::{Note, NoteKind};
use retake_gl_driver::bindings::bound_texture;
use retake_gl_driver::state::pixels;
use retake_gl_schema::{Call, Class, Part, call, id};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Outside {
    /// Counts the waits and the changes of context, after which another's drawing may show.
    pub changes: u64,
    /// The latest uploads, by share group and name.
    texels: BTreeMap<(u32, u32), Vec<Call>>,
}

impl Recipe {
    fn part(&self, wanted: Part) -> Vec<Call> {
        self.parts.iter().filter(|part| part.0 == wanted).flat_map(|part| part.1.clone()).collect()
    }
}

impl Recorder<'_> {
    pub(super) fn watch_if_shared(&mut self, name: u32, recipe: &Recipe) {
        if self.shadow.textures.get(&name).is_some_and(|known| known.is_shared_outside) {
            self.capture.outside.texels.insert((self.context.group, name), recipe.part(Part::Contents));
        }
    }

    /// Stands in for a call that has given a texture its storage. Returns whether it could be read.
    pub fn redefine_from_outside(&mut self, name: u32) -> bool {
        let Some(recipe) = self.texture(name).filter(|recipe| recipe.gaps.is_empty()) else { return false };
        let mut storage = recipe.part(Part::Storage);
        storage.retain(|call| call.command != id::glGenTextures);
        self.upload(name, storage, recipe.part(Part::Contents));
        true
    }

    /// Call before work.
    pub fn refresh_from_outside(&mut self) {
        let (group, changes) = (self.context.group, self.capture.outside.changes);
        if self.capture.outside.texels.is_empty()
            || std::mem::replace(&mut self.joined().outside_changes, changes) == changes
        {
            return;
        }
        let names: Vec<u32> =
            self.capture.outside.texels.range((group, 0)..=(group, u32::MAX)).map(|it| it.0.1).collect();
        for name in names {
            let is_shared = self.shadow.textures.get(&name).is_some_and(|known| known.is_shared_outside);
            let now = is_shared.then(|| self.texture(name)).flatten().map(|recipe| recipe.part(Part::Contents));
            if let Some(now) = now.filter(|now| *now != self.capture.outside.texels[&(group, name)]) {
                self.upload(name, Vec::new(), now);
            }
        }
    }

    fn upload(&mut self, name: u32, storage: Vec<Call>, texels: Vec<Call>) {
        self.save(Class::Texture, name.into(), Use::Any);
        let key = (self.context.group, name);
        let (target, (neutralising, restoring)) =
            (self.capture.texture_targets[&key], pixels::neutralising_calls(self.gl));
        let rebind = call!(glBindTexture(target, bound_texture(self.gl, target)));
        let calls = neutralising.into_iter().chain(storage).chain(texels.clone()).chain(restoring).chain([rebind]);
        calls.for_each(|call| self.insert(call));
        self.capture.outside.texels.insert(key, texels);
        let detail =
            "their texels come from another context, API or process; a replay uploads them, which adds to its time";
        self.capture.recording.note(Note::new(NoteKind::Approximate, "shared textures", detail));
    }
}
