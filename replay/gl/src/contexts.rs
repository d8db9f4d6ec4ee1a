//! The replay's contexts and surfaces, standing in for the program's.

use crate::egl::{self, Device};
use crate::script::{Binding, Script};
use retake_format::{Driver, Note, NoteKind};
use retake_gl_driver::images::{ImageCopier, Level};
use retake_gl_driver::state::{self, Setting};
use retake_gl_driver::{Gl, Profile};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, call};
use retake_replay::Error;
use std::collections::BTreeMap;

pub struct Context {
    handle: egl::Context,
    pub gl: Gl,
    /// Its state when it was new.
    pub defaults: Vec<Setting>,
    /// What a pbuffer's one colour buffer is called here: Mesa says front, and others back.
    pub surface_buffer: u32,
    pub stands_in_for_es: bool,
    /// For painting and reading images without disturbing the replayed state.
    twin: Option<(egl::Context, ImageCopier)>,
}

pub struct Contexts {
    device: Device,
    /// As the first context reports it, which is how a capture describes its own.
    driver: Driver,
    by_id: BTreeMap<u32, Context>,
    surfaces: BTreeMap<u32, (egl::Surface, (u32, u32))>,
    /// A context takes its first draw buffer from the first surface that it meets, so each meets this one.
    placeholder: egl::Surface,
    binding: Binding,
    pub notes: Vec<Note>,
}

impl Contexts {
    pub fn new(script: &Script, device: Option<&str>) -> Result<Self, Error> {
        let device = Device::choose(device, &script.stream.capture.description().driver)?;
        let (placeholder, _) = device.create_surface(&Level { colour: [8; 4], ..Level::default() }, false)?;
        let (by_id, surfaces, binding, notes) = Default::default();
        let mut contexts = Self { driver: device.driver.clone(), device, by_id, surfaces, placeholder, binding, notes };
        // For desktop OpenGL, Mesa's plain surfaces can encode sRGB. Asking for it would change how they are drawn to.
        let (mut groups, mut always_encodes) = (BTreeMap::new(), true);
        for (id, spec) in &script.contexts {
            let create = |profile: &Profile| contexts.create_context(profile, groups.get(&spec.group).copied());
            let (handle, gl) = create(&spec.profile).or_else(|refusal| {
                let desktop = spec.profile.es.then(|| create(&Profile::default()).ok()).flatten();
                desktop.filter(|(_, gl)| gl.profile.has("GL_ARB_ES2_compatibility")).ok_or(refusal)
            })?;
            let stands_in_for_es = spec.profile.es && !gl.profile.es;
            if stands_in_for_es {
                let detail = "this driver has none, so the capture is replayed on desktop OpenGL";
                contexts.notes.push(Note::new(NoteKind::Approximate, "OpenGL ES", detail));
            }
            if groups.is_empty() {
                contexts.driver = gl.driver();
            }
            groups.insert(spec.group, handle);
            always_encodes &= Level::surface_is_srgb(&gl);
            let is_front = !gl.profile.es && matches!(gl.uint(GL_DRAW_BUFFER), GL_FRONT | GL_FRONT_LEFT);
            let (defaults, surface_buffer) = (state::read(&gl), if is_front { GL_FRONT } else { GL_BACK });
            contexts.by_id.insert(*id, Context { handle, gl, defaults, surface_buffer, stands_in_for_es, twin: None });
        }
        for (id, (shape, srgb)) in &script.surfaces {
            let (surface, differences) = contexts.device.create_surface(shape, *srgb && !always_encodes)?;
            contexts.surfaces.insert(*id, (surface, (shape.width, shape.height)));
            if !differences.is_empty() {
                contexts.notes.push(Note::new(
                    NoteKind::Approximate,
                    "window format",
                    format!("this device has {}", differences.join(", ")),
                ));
            }
        }
        Ok(contexts)
    }

    /// Leaves it current.
    fn create_context(&self, profile: &Profile, share: Option<egl::Context>) -> Result<(egl::Context, Gl), Error> {
        let handle = self.device.create_context(profile, share)?;
        self.device.make_current(handle, Some(self.placeholder), Some(self.placeholder))?;
        // SAFETY: the context is current, and its `Gl` is handed out only while it is.
        Ok((handle, unsafe { Gl::new(egl::load) }))
    }

    pub fn driver(&self) -> Driver {
        self.driver.clone()
    }

    pub fn binding(&self) -> Binding {
        self.binding
    }

    pub fn context(&self) -> Result<&Context, Error> {
        self.by_id.get(&self.binding.context).ok_or_else(|| Error::Invalid("the capture has no context".into()))
    }

    pub fn gl(&self) -> Result<&Gl, Error> {
        Ok(&self.context()?.gl)
    }

    /// Whether every context has a command.
    pub fn all_have(&self, command: u32) -> bool {
        self.by_id.values().all(|context| context.gl.profile.offered(retake_gl_schema::Command::get(command)).is_some())
    }

    /// One pixel for a surface that does not exist.
    pub fn surface_size(&self, surface: u32) -> (u32, u32) {
        self.surfaces.get(&surface).map_or((1, 1), |surface| surface.1)
    }

    fn bind(&self, context: egl::Context, draw: u32, read: u32) -> Result<(), Error> {
        let [draw, read] = [draw, read].map(|id| self.surfaces.get(&id).map_or(self.placeholder, |surface| surface.0));
        self.device.make_current(context, Some(draw), Some(read))
    }

    /// The program's threads waited for one another in ways that are not recorded, so a context finishes before
    /// another starts.
    pub fn switch_to(&mut self, binding: Binding) -> Result<(), Error> {
        if binding != self.binding {
            if binding.context != self.binding.context {
                self.finish();
            }
            self.binding = binding;
            self.bind(self.context()?.handle, binding.draw, binding.read)?;
        }
        Ok(())
    }

    /// Changes the context, for work that needs no surface.
    pub fn switch_to_context(&mut self, context: u32) -> Result<(), Error> {
        self.switch_to(Binding { context, ..self.binding })
    }

    pub fn finish(&self) {
        self.run(&call!(glFinish()));
    }

    pub fn run(&self, call: &Call) -> u64 {
        self.gl().map_or(0, |gl| gl.run(call))
    }

    /// Runs `work` in the current context's twin, on a surface.
    pub fn in_twin<T>(&mut self, surface: u32, work: impl FnOnce(&mut ImageCopier) -> T) -> Result<T, Error> {
        self.finish();
        let Binding { context: id, draw, read } = self.binding;
        let (own, profile) = (self.context()?.handle, &self.gl()?.profile);
        let profile = Profile { version: profile.version.max(20), extensions: profile.extensions.clone(), ..*profile };
        let (handle, mut copier) = match self.by_id.get_mut(&id).and_then(|context| context.twin.take()) {
            Some(twin) => twin,
            None => self.create_context(&profile, Some(own)).map(|(handle, gl)| (handle, ImageCopier::new(gl)))?,
        };
        self.bind(handle, surface, surface)?;
        let result = work(&mut copier);
        copier.gl.run_all([&call!(glFinish())]);
        self.by_id.entry(id).and_modify(|context| context.twin = Some((handle, copier)));
        self.bind(own, draw, read)?;
        Ok(result)
    }
}
