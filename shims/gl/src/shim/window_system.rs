//! What the shim makes of the GLX and EGL calls that it is only told of.

use super::Shim;
use retake_format::{Note, NoteKind};
use retake_gl_driver::bindings::bound_texture;

pub struct WindowSystemCall<'a> {
    pub name: &'static str,
    /// Why it matters.
    pub reason: &'static str,
    pub words: &'a [usize],
}

impl Shim {
    pub fn note(&mut self, WindowSystemCall { name, reason, .. }: WindowSystemCall) {
        match &mut self.capture {
            Some(capture) => capture.recording.note(Note::new(NoteKind::Unsupported, name, reason)),
            None => _ = self.unsupported_calls.insert(name, reason),
        }
    }

    pub fn note_in_frame(&mut self, WindowSystemCall { name, reason, .. }: WindowSystemCall) {
        self.capture.iter_mut().for_each(|it| it.recording.note(Note::new(NoteKind::Approximate, name, reason)));
    }

    pub fn waited(&mut self, _: WindowSystemCall) {
        if let Some(mut current) = self.current().filter(|current| current.is_recorded()) {
            current.quietly(|current| current.recorder().map(|mut recorder| recorder.waited_outside()));
        } else if let Some(capture) = &mut self.capture {
            capture.maps.settle(&mut capture.recording, capture.bound[1]);
        }
    }

    pub fn shared_image(&mut self, call: WindowSystemCall) {
        // From `EGL_GL_TEXTURE_2D` to the last face of a cube map.
        const TEXTURES: std::ops::RangeInclusive<u32> = 0x30B1..=0x30B8;
        let &[_, context, target, name, _] = call.words else { return };
        let group = self.contexts.get(&context).filter(|_| TEXTURES.contains(&(target as u32)));
        if let Some(shadow) = group.and_then(|(context, _)| self.shadows.get_mut(&context.group)) {
            shadow.textures.entry(name as u32).or_default().is_shared_outside = true;
            self.watch_objects_again();
        }
    }

    /// A texture that was bound before the capture is read like any other.
    pub fn bound_drawable(&mut self, call: WindowSystemCall) {
        let Some(mut current) = self.current().filter(|current| current.is_recorded()) else { return };
        current.quietly(|current| {
            let texture = bound_texture(current.gl, current.context.recipe.texture_target_of(call.words[1]));
            if current.recorder().is_some_and(|mut recorder| !recorder.redefine_from_outside(texture)) {
                let detail = "the texture that it fills could not be read";
                current.recorder().into_iter().for_each(|mut recorder| recorder.unsupported(call.name, detail));
            }
        });
    }
}
