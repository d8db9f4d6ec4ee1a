//! Saves each object when the captured frame first mentions it. Each file answers, for one kind: which calls
//! rebuild this?

mod buffers;
mod containers;
mod context;
mod lists;
mod outside;
mod programs;
mod query_results;
mod renderbuffers;
mod surfaces;
mod targets;
mod textures;

pub use buffers::LockedBuffer;
pub use context::CapturedContext;
pub use outside::Outside;
pub use surfaces::Surface;
pub use targets::Targets;

use crate::record::Recorder;
use retake_format::Section;
use retake_gl_driver::images::Level;
use retake_gl_schema::{Args, Call, Class, IntoValue, Kind, Part, Trait, Value, call, id, make};

/// The least that OpenGL lets a label have.
const MAX_LABEL_BYTES: u32 = 256;

/// The calls that rebuild an object, and what they leave out.
#[derive(Default)]
pub struct Recipe {
    parts: Vec<(Part, Vec<Call>)>,
    gaps: Vec<String>,
    /// For an image of one flat level, which a clear can replace whole.
    flat: Option<Level>,
}

/// How an object is mentioned, which decides whether an image's contents are needed yet, and what a buffer is made for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Attached,
    /// In the state that the capture began with.
    Bound,
    /// A buffer, on this target.
    For(u32),
    Any,
}

impl Use {
    fn of(class: Class, by: Args, otherwise: Self) -> Self {
        match by.named(&["target"]) {
            Some(target) if class == Class::Buffer => Self::For(target as u32),
            _ if by.command.has(Trait::Attaches) => Self::Attached,
            _ => otherwise,
        }
    }
}

impl Recipe {
    fn with(mut self, part: Part, calls: impl IntoIterator<Item = Call>) -> Self {
        self.parts.push((part, calls.into_iter().collect()));
        self
    }
}

fn generate(generator: u32, name: u32) -> Call {
    make(generator, vec![1.into_value(), Value::Array(vec![Value::Handle(name.into())])])
}

impl Recorder<'_> {
    fn key(&self, class: Class, name: u64) -> (u32, Class, u64) {
        (if class.is_shared() { self.context.group } else { self.context.id }, class, name)
    }

    pub fn save_mentioned(&mut self, args: Args) {
        for (class, name) in args.objects() {
            self.save(class, name, Use::of(class, args, Use::Any));
        }
        match args.command.canonical {
            id::glCallLists => self.save_called_lists(args),
            id::glBeginConditionalRender => self.save_query_result(args.uint(0)),
            id::glBeginQuery | id::glBeginQueryIndexed => {
                let keys: Vec<_> = args.objects().map(|(class, name)| self.key(class, name)).collect();
                self.capture.begun_queries.extend(keys.iter().map(|key| (key.0, key.2 as u32)));
                self.capture.known.extend(keys);
            }
            _ if args.command.change == Some((Class::Program, Part::Storage)) => {
                args.objects().take(1).for_each(|(_, name)| self.save_for_relinking(name as u32));
            }
            _ => {}
        }
    }

    /// What a call of the frame creates needs no saving.
    pub fn mark_created(&mut self, call: &Call) {
        let command = Args::of(call).command;
        let created = command.params.iter().map(|param| param.kind).zip(&call.args).filter_map(|pair| match pair {
            (Kind::NewObjects(class, _), names) => Some((class, names.children())),
            _ => None,
        });
        let returned = if let Kind::Object(class) = command.result {
            Some((class, std::slice::from_ref(&call.result)))
        } else {
            None
        };
        for (class, names) in created.chain(returned) {
            for name in names.iter().filter_map(Value::as_u64) {
                self.capture.known.insert(self.key(class, name));
                self.capture.relinkable.extend((class == Class::Program).then_some((self.context.group, name as u32)));
            }
        }
    }

    /// Returns `false` the first time that it is asked for an object that does not exist.
    fn save(&mut self, class: Class, name: u64, how: Use) -> bool {
        let key = self.key(class, name);
        // Replay makes up syncs, and queries unless their result is used.
        if matches!(class, Class::Sync | Class::Query | Class::Surface) || !self.capture.known.insert(key) {
            self.use_image(key, how);
            return true;
        }
        let name = name as u32;
        let recipe = match class {
            Class::Texture => self.texture(name).inspect(|recipe| self.watch_if_shared(name, recipe)),
            Class::Buffer => self.buffer(name, how),
            Class::Renderbuffer => self.with_copier(|copier| renderbuffers::recipe(copier, name)).flatten(),
            Class::Sampler => self.with_copier(|copier| textures::sampler(&copier.gl, name)).flatten(),
            Class::Program => self.program(name),
            Class::Assembly => self.with_copier(|copier| programs::assembly(&copier.gl, name)).flatten(),
            Class::AtiShader => programs::ati_shader(self.shadow, name),
            Class::List => return self.save_lists(vec![name]),
            Class::Framebuffer => self.framebuffer(name),
            Class::VertexArray => self.vertex_array(name),
            Class::Pipeline => containers::pipeline(self.gl, name),
            Class::TransformFeedback => containers::transform_feedback(self.gl, name),
            _ => None,
        };
        let Some(mut recipe) = recipe else { return false };
        self.withhold(key, &mut recipe);
        if let Some((_, calls)) = recipe.parts.iter_mut().find(|part| !part.1.is_empty()) {
            calls.extend(self.label(class, name));
        }
        self.write_recipe(class, name, recipe);
        self.use_image(key, how);
        true
    }

    /// The program's name for an object, by which reports call it.
    fn label(&self, class: Class, name: u32) -> Option<Call> {
        let identifier = class.label_identifier()?;
        let (label, _) = self.gl.text(id::glGetObjectLabel, &[identifier, name], MAX_LABEL_BYTES);
        self.gl.take_error();
        (!label.is_empty()).then(|| call!(glObjectLabel(identifier, name, label.len(), Value::Text(label))))
    }

    /// Saves an object that another holds.
    fn save_held(&mut self, class: Class, name: u64, how: Use) {
        if !self.save(class, name, how) && matches!(class, Class::Texture | Class::Buffer | Class::Renderbuffer) {
            self.unsupported(
                format!("{} {name}", class.name()),
                "it was deleted while still attached, and can no longer be read",
            );
        }
    }

    /// Writes an object's parts, after the objects that they name.
    fn write_recipe(&mut self, class: Class, name: u32, recipe: Recipe) {
        let own = (class, u64::from(name));
        for call in recipe.parts.iter().flat_map(|part| &part.1) {
            if call.result != Value::Null && call.command != id::glCreateProgram {
                self.mark_created(call);
            }
            for (held, name) in Args::of(call).objects() {
                // A list holds names, not objects; and `save_lists` follows the lists that it calls.
                match class {
                    _ if (held, name) == own => {}
                    Class::List if held == Class::List => {}
                    Class::List => _ = self.save(held, name, Use::Any),
                    Class::Context if held != Class::Buffer => self.save_held(held, name, Use::Bound),
                    _ => self.save_held(held, name, Use::of(held, Args::of(call), Use::Any)),
                }
            }
        }
        self.write_parts(class, name, &recipe.parts);
        recipe.gaps.into_iter().for_each(|gap| self.unsupported(format!("{} {name}", class.name()), gap));
    }

    fn write_parts(&mut self, class: Class, name: u32, parts: &[(Part, Vec<Call>)]) {
        for (part, calls) in parts.iter().filter(|part| !part.1.is_empty()) {
            self.write(Section::Setup, &call!(retakePart(class.name(), name, part.name())));
            calls.iter().for_each(|call| self.write(Section::Setup, call));
        }
    }
}
