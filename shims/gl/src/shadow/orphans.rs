//! Buffers and images that are deleted while a vertex array or a framebuffer still holds them.
//!
//! Such an object lives on with no name, and nothing can read it. So its deletion is put off until its holder's. Looking
//! into every holder at every deletion would slow a game that streams, so only the newest are looked into, which is
//! where programs with this habit have it; and the looking stops in a program that shows no sign of the habit.
//! A texture is kept for its views in the same way, since they share its texels.

use super::Shadow;
use retake_gl_driver::bindings::{BUFFER_TARGETS, TEXTURE_TARGETS};
use retake_gl_driver::framebuffers::{self, Image};
use retake_gl_driver::{Gl, arrays};
use retake_gl_schema::abi::Words;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Class, Command, Kind, call, id, raise};
use std::collections::HashMap;

const NEWEST_HOLDERS: usize = 4;
/// Deletions in a row that found nothing, after which no more are looked into.
const PATIENCE: u32 = 64;

type Object = (Class, u32);

/// One context's.
#[derive(Default)]
pub struct Orphans {
    newest_holders: Vec<Object>,
    /// Each object that is kept, and its holder.
    kept: HashMap<Object, Object>,
    fruitless: u32,
    /// The names that are passed on in place of the program's.
    passed_on: Vec<u32>,
}

pub fn watches(command: &Command) -> bool {
    use id::*;
    let generates = [glGenVertexArrays, glCreateVertexArrays, glGenFramebuffers, glCreateFramebuffers];
    let deletes =
        [glDeleteVertexArrays, glDeleteFramebuffers, glDeleteBuffers, glDeleteTextures, glDeleteRenderbuffers];
    [&generates[..], &deletes, &[glIsBuffer, glIsTexture, glIsRenderbuffer]]
        .iter()
        .any(|ids| ids.contains(&command.canonical))
}

fn names(words: &Words) -> Vec<u32> {
    // SAFETY: the driver reads, or has written, as many.
    unsafe { raise::array(words[1], (words[0] as i32).max(0) as usize) }
}

fn held_by(gl: &Gl, (class, holder): Object) -> Vec<Object> {
    let is_array = class == Class::VertexArray;
    let exists =
        gl.is(&if is_array { call!(glIsVertexArray(holder)) } else { call!(glIsFramebuffer(holder)) }) == Some(true);
    let bound = if is_array {
        [GL_VERTEX_ARRAY_BINDING; 2]
    } else {
        [GL_DRAW_FRAMEBUFFER_BINDING, GL_READ_FRAMEBUFFER_BINDING]
    };
    // Deleting an object detaches it from the holder that is bound.
    if !exists || bound.iter().any(|binding| gl.uint(*binding) == holder) {
        return Vec::new();
    }
    if is_array {
        let previous = gl.uint(GL_VERTEX_ARRAY_BINDING);
        gl.run(&call!(glBindVertexArray(holder)));
        let buffers =
            arrays::enabled(gl).into_iter().map(|array| array.buffer).chain([gl.uint(GL_ELEMENT_ARRAY_BUFFER_BINDING)]);
        gl.run(&call!(glBindVertexArray(previous)));
        return buffers.map(|buffer| (Class::Buffer, buffer)).collect();
    }
    let images = framebuffers::with_bound(gl, holder, || framebuffers::all_attached(gl));
    let object = |(_, image): (u32, Image)| match image {
        Image::Texture { name, .. } => Some((Class::Texture, name)),
        Image::Renderbuffer(name) => Some((Class::Renderbuffer, name)),
        Image::Surface => None,
    };
    images.into_iter().filter_map(object).collect()
}

/// What deleting the object would have done to the context.
fn unbind(gl: &Gl, (class, name): Object) {
    let bound_to = |targets: &[(u32, u32)]| -> Vec<u32> {
        targets.iter().filter(|known| gl.uint(known.1) == name).map(|known| known.0).collect()
    };
    gl.run_all(&match class {
        Class::Buffer => bound_to(&BUFFER_TARGETS).into_iter().map(|target| call!(glBindBuffer(target, 0))).collect(),
        Class::Texture => {
            bound_to(&TEXTURE_TARGETS).into_iter().map(|target| call!(glBindTexture(target, 0))).collect()
        }
        _ => Vec::from_iter(
            (gl.uint(GL_RENDERBUFFER_BINDING) == name).then(|| call!(glBindRenderbuffer(GL_RENDERBUFFER, 0))),
        ),
    });
}

/// A call that is about to delete objects of a class that can be held.
pub struct Deletion {
    class: Class,
    names: Vec<u32>,
    /// Those that may have them, newest first.
    holders: Vec<Object>,
}

/// A view of a texture, other than those that are being deleted.
fn view_of(shadow: &Shadow, texture: u32, deleted: &[u32]) -> Option<u32> {
    let mut views = shadow.textures.iter().filter(|(_, known)| known.original() == Some(texture));
    views.find(|(view, _)| !deleted.contains(view)).map(|(view, _)| *view)
}

impl Deletion {
    pub fn has_viewed_textures(&self, shadow: &Shadow) -> bool {
        let is_viewed = |name: &u32| shadow.textures.get(name).is_some_and(|known| known.has_had_views);
        self.class == Class::Texture && self.names.iter().any(is_viewed)
    }
}

impl Orphans {
    pub fn has_given_up(&self) -> bool {
        self.fruitless >= PATIENCE
    }

    pub fn is_at_rest(&self) -> bool {
        self.kept.is_empty() && (self.has_given_up() || self.newest_holders.is_empty())
    }

    pub fn keep_viewed(&mut self, gl: &Gl, shadow: &Shadow, Deletion { names, .. }: &Deletion) {
        for (name, view) in names.iter().filter_map(|name| Some((*name, view_of(shadow, *name, names)?))) {
            unbind(gl, (Class::Texture, name));
            self.kept.insert((Class::Texture, name), (Class::Texture, view));
        }
    }

    /// Deletes the textures whose last views are among those that have just been deleted.
    fn release_viewed(&mut self, gl: &Gl, shadow: &mut Shadow, mut deleted: Vec<u32>) {
        let is_deleted = |holder: &Object, deleted: &[u32]| holder.0 == Class::Texture && deleted.contains(&holder.1);
        while let Some(held) = self.kept.iter().find(|(_, holder)| is_deleted(holder, &deleted)).map(|it| *it.0) {
            if let Some(view) = view_of(shadow, held.1, &deleted) {
                self.kept.insert(held, (Class::Texture, view));
            } else {
                self.kept.remove(&held);
                gl.delete(id::glDeleteTextures, held.1);
                super::textures::delete(shadow, vec![held.1]);
                deleted.push(held.1);
            }
        }
    }

    pub fn deletion(&self, command: &Command, words: &Words) -> Option<Deletion> {
        let Some(Kind::Objects(class @ (Class::Buffer | Class::Texture | Class::Renderbuffer), _)) =
            command.params.get(1).map(|param| param.kind)
        else {
            return None;
        };
        let wanted = if class == Class::Buffer { Class::VertexArray } else { Class::Framebuffer };
        let holders = self.newest_holders.iter().rev().copied().filter(|holder| holder.0 == wanted).collect();
        Some(Deletion { class, names: names(words), holders })
    }

    pub fn is_worth_searching(&self, deletion: &Deletion) -> bool {
        !deletion.holders.is_empty() && self.fruitless < PATIENCE
    }

    /// Keeps those of the objects that are still held. Its queries may raise errors.
    pub fn search(&mut self, gl: &Gl, Deletion { class, names, holders }: &Deletion) {
        self.fruitless += 1;
        for &holder in holders {
            if names.iter().all(|name| self.kept.contains_key(&(*class, *name))) {
                break;
            }
            for held in held_by(gl, holder)
                .into_iter()
                .filter(|held| held.0 == *class && held.1 != 0 && names.contains(&held.1))
            {
                unbind(gl, held);
                self.kept.entry(held).or_insert(holder);
                self.fruitless = 0;
            }
        }
    }

    /// Takes the objects that are kept out of the call's arguments.
    pub fn spare(&mut self, Deletion { class, mut names, .. }: Deletion, words: &mut Words) {
        if names.extract_if(.., |name| self.kept.contains_key(&(class, *name))).count() > 0 {
            self.passed_on = names;
            words[..2].copy_from_slice(&[self.passed_on.len() as u64, self.passed_on.as_ptr() as u64]);
        }
    }
}

/// The result to give the program.
pub fn after(
    gl: &Gl,
    shadow: &mut Shadow,
    orphans: &mut Orphans,
    command: &Command,
    words: &Words,
    result: u64,
) -> u64 {
    match command.params.last().map(|param| param.kind) {
        Some(Kind::Object(class)) if orphans.kept.contains_key(&(class, words[0] as u32)) => return 0,
        Some(Kind::NewObjects(class, _)) => {
            orphans.newest_holders.extend(names(words).into_iter().map(|name| (class, name)));
            orphans.newest_holders.drain(..orphans.newest_holders.len().saturating_sub(NEWEST_HOLDERS));
        }
        Some(Kind::Objects(Class::Texture, _)) if !orphans.kept.is_empty() => {
            orphans.release_viewed(gl, shadow, names(words))
        }
        Some(Kind::Objects(class @ (Class::VertexArray | Class::Framebuffer), _)) => {
            let names = names(words);
            let is_deleted = |holder: &Object| holder.0 == class && names.contains(&holder.1);
            orphans.newest_holders.retain(|holder| !is_deleted(holder));
            for ((class, name), _) in orphans.kept.extract_if(|_, holder| is_deleted(holder)) {
                match class {
                    Class::Buffer => gl.delete(id::glDeleteBuffers, name),
                    Class::Renderbuffer => gl.delete(id::glDeleteRenderbuffers, name),
                    _ => {
                        gl.delete(id::glDeleteTextures, name);
                        super::textures::delete(shadow, vec![name]);
                    }
                }
            }
        }
        _ => {}
    }
    result
}
