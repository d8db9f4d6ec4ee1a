//! Follows the program's OpenGL calls, and chooses which of them it must see next.
//!
//! Everything that it knows is behind one lock, and exists from the first context on.

mod current;
pub mod entry;
mod frames;
mod front_buffer;
mod intercept;
mod measuring;
mod streaming;
mod window_system;

pub use window_system::WindowSystemCall;

use crate::context::Context;
use crate::platform::{self, Binding, ContextRecipe};
use crate::record::Capture;
use crate::shadow::Shadow;
use crate::{hide, live, real};
use current::Current;
use frames::Frames;
use retake_gl_driver::Gl;
use retake_gl_schema::id;
use retake_runtime::{Layer, Session, guard};
use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

static SHIM: Mutex<Option<Shim>> = Mutex::new(None);

pub struct Shim {
    pub session: Session,
    /// By the platform's handle. A context has its [`Gl`] from when it is first made current.
    pub contexts: HashMap<usize, (Context, Option<Gl>)>,
    /// By share group.
    pub shadows: HashMap<u32, Shadow>,
    pub frames: Frames,
    pub capture: Option<Capture>,
    /// The unsupported commands that have ever been called, and why they are: their effects may last.
    pub unsupported_calls: BTreeMap<&'static str, &'static str>,
    contexts_made: u32,
    /// The commands that make and delete objects, and for now go straight to the driver.
    passing: Vec<u32>,
}

/// `None` if there is no launcher or no context yet, or if the shim is switched off.
pub fn with_shim<T>(work: impl FnOnce(&mut Shim) -> T) -> Option<T> {
    guard::shielded(|| SHIM.lock().ok()?.as_mut().map(work))?
}

/// Like [`with_shim`], but first attaches to the launcher if that has not been done.
pub fn with_attached_shim(work: impl FnOnce(&mut Shim)) {
    guard::shielded(|| {
        let mut shim = SHIM.lock().ok()?;
        if shim.is_none() {
            *shim = Some(Shim::new(Session::attach(Layer::Gl)?));
        }
        shim.as_mut().map(work)
    });
}

impl Shim {
    fn new(session: Session) -> Self {
        guard::install();
        entry::watch_everything(true);
        live::COLLECTOR.start(&session);
        // SAFETY: it is a plain function, and a preloaded library is never unloaded.
        unsafe { libc::atexit(frames::at_exit) };
        let (contexts, shadows, frames, unsupported_calls, passing) = Default::default();
        Self { session, contexts, shadows, frames, capture: None, unsupported_calls, contexts_made: 0, passing }
    }

    pub fn add_context(&mut self, handle: usize, recipe: ContextRecipe, share: usize) {
        self.contexts_made += 1;
        self.watch_objects_again();
        let group = self.contexts.get(&share).map_or(self.contexts_made, |(context, _)| context.group);
        self.shadows.entry(group).or_default();
        self.contexts.insert(handle, (Context::new(self.contexts_made, group, recipe), None));
    }

    /// A context that is current somewhere lives on until it is released.
    pub fn destroy_context(&mut self, handle: usize) {
        let Some((context, _)) = self.contexts.get_mut(&handle) else { return };
        context.destroyed = true;
        let (id, group) = (context.id, context.group);
        if context.is_current {
            return;
        }
        if let Some(capture) = &mut self.capture {
            capture.forget_context(id);
        }
        self.contexts.remove(&handle);
        if self.contexts.values().all(|(context, _)| context.group != group) {
            self.shadows.remove(&group);
        }
        self.watch_objects_again();
        self.forget_probe();
        self.choose_table();
    }

    /// Call once the thread's binding has changed.
    pub fn switched_context(&mut self, from: Option<Binding>, to: Option<Binding>) {
        let left = from.map(|from| from.context).filter(|handle| Some(*handle) != to.map(|to| to.context));
        if let Some(handle) = left
            && let Some((context, _)) = self.contexts.get_mut(&handle)
        {
            context.is_current = false;
            if context.destroyed {
                self.destroy_context(handle);
            }
        }
        if let Some((context, gl)) = to.and_then(|to| self.contexts.get_mut(&to.context)) {
            context.is_current = true;
            if gl.is_none() {
                // SAFETY: the context is current, and this is used only through `current`.
                let made = gl.insert(unsafe { Gl::new(real::function) });
                context.extensions = hide::Extensions::of(made);
            }
        }
    }

    /// The calling thread's context, with what goes with it.
    pub fn current(&mut self) -> Option<Current<'_>> {
        let binding = platform::binding()?;
        let (context, gl) = self.contexts.get_mut(&binding.context)?;
        let shadow = self.shadows.get_mut(&context.group)?;
        Some(Current { gl: gl.as_ref()?, context, shadow, binding, capture: self.capture.as_mut() })
    }

    pub fn choose_table(&self) {
        let mut contexts = self.contexts.values().map(|(context, _)| context);
        if contexts.clone().any(|context| context.pending_error.is_some()) {
            entry::catch(id::glGetError);
        }
        self.frames.awaited_draws().iter().copied().for_each(entry::catch);
        let compiling = contexts.any(|context| context.list.is_some());
        let following = compiling || self.capture.is_some() || self.frames.needs_every_call();
        intercept::ONLY_TIMING.store(!following && live::is_measuring(), Relaxed);
        entry::watch_everything(following || live::is_measuring());
    }
}
