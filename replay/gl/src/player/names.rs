//! The replay's names for the capture's objects.

use crate::script::{Key, Script};
use foldhash::HashMap;
use retake_gl_driver::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::lower::Resolve;
use retake_gl_schema::{Class, Value, call, id};

#[derive(Clone, Copy)]
pub struct Entry {
    pub live: u64,
    pub made_in_frame: bool,
    /// A deleted program keeps its name for as long as it is in use.
    pub deleted: bool,
}

#[derive(Default)]
pub struct Names {
    pub entries: HashMap<Key, Entry>,
    /// The capture's name for each of the driver's.
    captured: HashMap<Key, u64>,
    pub in_frame: bool,
}

/// The `glGen*` and `glDelete*s` of a class.
fn commands(class: Class) -> Option<(u32, u32)> {
    Some(match class {
        Class::Texture => (id::glGenTextures, id::glDeleteTextures),
        Class::Buffer => (id::glGenBuffers, id::glDeleteBuffers),
        Class::Renderbuffer => (id::glGenRenderbuffers, id::glDeleteRenderbuffers),
        Class::Sampler => (id::glGenSamplers, id::glDeleteSamplers),
        Class::Framebuffer => (id::glGenFramebuffers, id::glDeleteFramebuffers),
        Class::VertexArray => (id::glGenVertexArrays, id::glDeleteVertexArrays),
        Class::Query => (id::glGenQueries, id::glDeleteQueries),
        Class::Pipeline => (id::glGenProgramPipelines, id::glDeleteProgramPipelines),
        Class::TransformFeedback => (id::glGenTransformFeedbacks, id::glDeleteTransformFeedbacks),
        _ => return None,
    })
}

impl Names {
    pub fn insert(&mut self, key: Key, live: u64) {
        self.entries.insert(key, Entry { live, made_in_frame: self.in_frame, deleted: false });
        self.captured.insert((key.0, key.1, live), key.2);
    }

    pub fn captured(&self, live: Key) -> Option<Key> {
        self.captured.get(&live).map(|name| (live.0, live.1, *name))
    }

    /// Notes a deletion that the frame itself made.
    pub fn forget(&mut self, key: Key) {
        if key.1 == Class::Program {
            self.entries.entry(key).and_modify(|entry| entry.deleted = true);
        } else if let Some(entry) = self.entries.remove(&key) {
            self.captured.remove(&(key.0, key.1, entry.live));
        }
    }

    /// Deletes an object, in a context that can see it.
    pub fn delete(&mut self, gl: &Gl, key: Key) {
        let Some(Entry { live, deleted: false, .. }) = self.entries.remove(&key) else { return };
        self.captured.remove(&(key.0, key.1, live));
        let call = match (key.1, commands(key.1)) {
            (_, Some((_, deleter))) => return gl.delete(deleter, live as u32),
            (Class::Program, _) if gl.is(&call!(glIsShader(live))) == Some(true) => call!(glDeleteShader(live)),
            (Class::Program, _) => call!(glDeleteProgram(live)),
            (Class::Sync, _) => call!(glDeleteSync(live)),
            (Class::List, _) => call!(glDeleteLists(live, 1)),
            (Class::Assembly, _) => return gl.delete(id::glDeleteProgramsARB, live as u32),
            _ => return,
        };
        gl.run_all([&call]);
    }
}

/// Resolves one call's values, in one context.
pub struct Resolver<'a> {
    pub script: &'a Script<'a>,
    pub names: &'a mut Names,
    pub gl: &'a Gl,
    pub context: u32,
    pub lent: Option<(&'a Value, &'a [u8])>,
    /// The first program or shader that the capture never made.
    pub stale: Option<u64>,
}

impl Resolve for Resolver<'_> {
    /// A name that is not known was generated before the frame and not yet bound, or was chosen by the program, or
    /// is a fence or query of an earlier frame. Each gets a new object.
    fn object(&mut self, class: Class, name: u64) -> u64 {
        if name == 0 || class == Class::Surface {
            return name;
        }
        let key = self.script.key(self.context, class, name);
        if let Some(entry) = self.names.entries.get(&key) {
            return entry.live;
        }
        let live = match (class, commands(class)) {
            (_, Some((generator, _))) => self.gl.known_uint_of(generator, &[1]).into(),
            (Class::Sync, _) => self.gl.run(&call!(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0))),
            _ if class.keeps_its_name() => name,
            _ => {
                self.stale.get_or_insert(name);
                return 0;
            }
        };
        self.names.insert(key, live);
        live
    }

    fn bytes<'b>(&'b self, value: &'b Value) -> Option<&'b [u8]> {
        match self.lent {
            Some((blob, bytes)) if blob == value => Some(bytes),
            _ => self.script.stream.capture.bytes(value).ok()?,
        }
    }
}
