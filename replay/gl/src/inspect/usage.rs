//! What each event reads and writes, from a pass in which nothing is drawn.

use super::images::{self, Bound};
use super::{blocks, keys};
use crate::drawing::{Drawing, stage_of};
use crate::player::{Observer, Player};
use crate::script::{Key, Script};
use retake_format::EventKind;
use retake_gl_driver::framebuffers::{self, Image};
use retake_gl_driver::{arrays, buffers};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, Class, Role, Trait, id};
use retake_replay::inspect::{Access, EventUsage, Resource, Slice, Usage, Use};
use retake_replay::{Error, identity, names};
use std::collections::HashMap;
use std::rc::Rc;

const LABELLED: [Class; 5] = [Class::Texture, Class::Renderbuffer, Class::Buffer, Class::Framebuffer, Class::Program];

/// The program's names for its objects.
pub struct Labels(HashMap<Key, String>);

impl Labels {
    pub fn of(script: &Script) -> Self {
        let (mut labels, mut context) = (HashMap::new(), 0);
        for (args, _) in &script.stream.calls {
            if args.command.id == id::retakeMakeCurrent {
                context = args.uint(0);
            } else if args.command.canonical == id::glObjectLabel
                && let Some(class) = LABELLED.iter().find(|class| class.label_identifier() == Some(args.uint(0)))
            {
                let key = script.key(context, *class, args.uint(1).into());
                labels.insert(key, String::from_utf8_lossy(args.text(3)).into_owned());
            }
        }
        Self(labels)
    }

    pub fn get(&self, player: &Player, class: Class, live: u32) -> Option<String> {
        let key =
            player.script.key(player.contexts.binding().context, class, player.captured_name(class, live.into())?);
        self.0.get(&key).filter(|label| !label.is_empty()).cloned()
    }
}

pub fn find(player: &mut Player) -> Result<Usage, Error> {
    let mut finder = Finder { usage: Usage::default(), labels: Labels::of(player.script), ids: HashMap::new() };
    player.pass(&mut finder)?;
    Ok(finder.usage)
}

struct Finder {
    usage: Usage,
    labels: Labels,
    ids: HashMap<Vec<Rc<str>>, u64>,
}

impl Observer for Finder {
    fn stands_in(&mut self, player: &mut Player, event: usize) -> Result<bool, Error> {
        Ok(player.script.work.outline.events[event].kind.is_draw() && !player.script.calls_lists(event))
    }

    fn after(&mut self, player: &mut Player, event: usize) -> Result<(), Error> {
        let (script, mut usage) = (player.script, EventUsage::default());
        let (kind, args) =
            (script.work.outline.events[event].kind, script.args(script.work.outline.events[event].call));
        let fills_target =
            args.command.has(Trait::WritesTarget) || (kind == EventKind::Clear && args.command.change.is_none());
        if kind == EventKind::Draw || fills_target {
            self.add_targets(player, args, &mut usage)?;
        }
        if kind.is_draw() {
            self.add_inputs(player, event, &mut usage)?;
        } else {
            self.add_transfer(player, args, &mut usage)?;
        }
        player.contexts.gl()?.take_error();
        self.usage.events.push(usage);
        Ok(())
    }

    fn present(&mut self, player: &mut Player, _: usize, surface: u32, size: (u32, u32)) -> Result<(), Error> {
        self.usage.presented = match surface {
            0 => images::targets(player)?
                .first()
                .map(|target| self.image(player, target))
                .transpose()?
                .map(|it| it.slice()),
            _ => {
                let resource = keys::of_surface(surface, GL_COLOR);
                self.usage.resources.entry(resource).and_modify(|window| window.size = [size.0, size.1, 1]);
                Some(Slice { resource, ..Slice::default() })
            }
        };
        Ok(())
    }
}

/// The framebuffer that a call names, or else the one that is bound there.
pub fn framebuffer(player: &Player, args: Args, names: &[&str], binding: u32) -> Result<u32, Error> {
    let key = |name: i64| player.script.key(player.contexts.binding().context, Class::Framebuffer, name as u64);
    let named = args.named(names).map(|name| player.live_name(key(name)).unwrap_or(0));
    Ok(named.unwrap_or(player.contexts.gl()?.uint(binding)))
}

impl Finder {
    fn add_targets(&mut self, player: &mut Player, args: Args, usage: &mut EventUsage) -> Result<(), Error> {
        let gl = player.contexts.gl()?;
        let target = framebuffer(player, args, &["drawFramebuffer", "framebuffer"], GL_DRAW_FRAMEBUFFER_BINDING)?;
        let mut targets = match gl.uint(GL_DRAW_FRAMEBUFFER_BINDING) {
            bound if bound == target => images::targets(player)?,
            _ => framebuffers::with_bound(gl, target, || images::targets(player))?,
        };
        let [colour, depth] = match (args.named(&["mask"]), args.named(&["buffer"])) {
            (Some(mask), _) => {
                [GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT].map(|bits| mask as u32 & bits != 0)
            }
            (_, Some(buffer)) if args.command.role == Role::Clear => {
                [buffer as u32 == GL_COLOR, buffer as u32 != GL_COLOR]
            }
            _ => [true, gl.is_enabled(GL_DEPTH_TEST) || gl.is_enabled(GL_STENCIL_TEST)],
        };
        let only = args.named(&["drawbuffer"]).filter(|_| target != 0).map(|index| format!("colour {index}"));
        let is_chosen = |it: &Bound| only.as_ref().is_none_or(|only| *only == it.binding);
        targets.retain(|it| if it.aspect == Some(GL_COLOR) { colour && is_chosen(it) } else { depth });
        usage.target_label = self.labels.get(player, Class::Framebuffer, target);
        for target in targets {
            usage.uses.push(self.image(player, &target)?);
        }
        Ok(())
    }

    fn add_inputs(&mut self, player: &mut Player, event: usize, usage: &mut EventUsage) -> Result<(), Error> {
        let drawing = Drawing::of_event(player, event)?;
        for input in images::inputs(player.contexts.gl()?, &drawing) {
            usage.uses.push(self.image(player, &input)?);
        }
        let (gl, event) = (player.contexts.gl()?, &player.script.work.outline.events[event]);
        let args = player.script.args(event.call);
        let mut read = Vec::new();
        if args.command.has(Trait::ReadsArrays) {
            read.extend(args.named(&["type"]).map(|_| gl.uint(GL_ELEMENT_ARRAY_BUFFER_BINDING)));
            read.extend(arrays::enabled(gl).into_iter().map(|array| array.buffer));
        }
        let indirect = if event.kind == EventKind::Draw {
            GL_DRAW_INDIRECT_BUFFER_BINDING
        } else {
            GL_DISPATCH_INDIRECT_BUFFER_BINDING
        };
        read.extend(args.value(&["indirect"]).map(|_| gl.uint(indirect)));
        let in_blocks = blocks::of(gl, &drawing).into_iter().map(|block| (block.buffer, block.is_storage));
        for (buffer, is_written) in
            read.into_iter().map(|buffer| (buffer, false)).chain(in_blocks).filter(|it| it.0 != 0)
        {
            usage.uses.push(self.buffer(player, buffer, if is_written { Access::Write } else { Access::Read })?);
        }
        for stage in &drawing.stages {
            let id = *self.ids.entry(stage.sources.clone()).or_insert_with(|| {
                let id = identity(stage.source().as_bytes());
                let name = self
                    .labels
                    .get(player, Class::Program, stage.program)
                    .or_else(|| names::in_source(&stage.source()));
                self.usage.shader_names.extend(name.map(|name| (id, name)));
                id
            });
            usage.shaders.extend(stage_of(stage.kind).map(|stage| (stage, id)));
        }
        Ok(())
    }

    fn add_transfer(&mut self, player: &mut Player, args: Args, usage: &mut EventUsage) -> Result<(), Error> {
        if args.command.has(Trait::ReadsTarget) {
            let (gl, source) =
                (player.contexts.gl()?, framebuffer(player, args, &["readFramebuffer"], GL_READ_FRAMEBUFFER_BINDING)?);
            let is_depth = args.named(&["mask"]).is_some_and(|mask| mask as u32 & GL_COLOR_BUFFER_BIT == 0);
            let point = || {
                if is_depth {
                    GL_DEPTH_ATTACHMENT
                } else {
                    gl.int(GL_READ_BUFFER).map_or(GL_COLOR_ATTACHMENT0, |it| it as u32)
                }
            };
            let image = if source == 0 {
                Some(Image::Surface)
            } else {
                framebuffers::with_bound(gl, source, || framebuffers::attached(gl, point()))
            };
            if let Some(image) = image {
                let read = self.image(player, &Bound::target("", image, if is_depth { GL_DEPTH } else { GL_COLOR }))?;
                usage.uses.push(Use { access: Access::Read, ..read });
            }
        }
        let class = |name: &str| args.class(args.command.position(name)?);
        let written = args.command.change.map(|(changed, _)| player.subject(args, class("dstName").unwrap_or(changed)));
        let (written, context) = (written.transpose()?.flatten(), player.contexts.binding().context);
        let named = args
            .objects()
            .map(|(class, name)| player.script.key(context, class, name))
            .filter(|key| Some(*key) != written);
        let all: Vec<_> =
            written.map(|key| (key, Access::Write)).into_iter().chain(named.map(|key| (key, Access::Read))).collect();
        for (key, access) in all {
            let image = match (key.1, player.live_name(key)) {
                (Class::Texture, Some(name)) => Image::Texture { name, level: 0, layer: None },
                (Class::Renderbuffer, Some(name)) => Image::Renderbuffer(name),
                (Class::Buffer, Some(name)) => {
                    usage.uses.push(self.buffer(player, name, access)?);
                    continue;
                }
                _ => continue,
            };
            usage.uses.push(Use::whole(self.image(player, &Bound::target("", image, GL_COLOR))?.resource, access));
        }
        Ok(())
    }

    fn image(&mut self, player: &mut Player, bound: &Bound) -> Result<Use, Error> {
        let Slice { resource, level, layer } = keys::slice(player, bound.image, bound.aspect.unwrap_or(GL_COLOR));
        if !self.usage.resources.contains_key(&resource)
            && let Some(described) = bound.resource(player)?
        {
            let (name, label) = match bound.image {
                Image::Surface if bound.aspect == Some(GL_COLOR) => ("window".to_owned(), None),
                Image::Surface => ("window's depth".to_owned(), None),
                Image::Renderbuffer(live) => self.names(player, Class::Renderbuffer, live),
                Image::Texture { name, .. } => self.names(player, Class::Texture, name),
            };
            self.usage.resources.insert(resource, Resource { name, label, ..described });
        }
        let access = match bound.aspect {
            Some(GL_COLOR) => Access::ColourTarget,
            Some(_) => Access::DepthTarget,
            None if bound.is_stored_to => Access::Write,
            None => Access::Read,
        };
        let is_whole = matches!(bound.image, Image::Texture { layer: None, .. });
        Ok(Use { resource, access, part: (!is_whole).then_some([level, layer]) })
    }

    fn buffer(&mut self, player: &Player, live: u32, access: Access) -> Result<Use, Error> {
        let resource = keys::of(player, Class::Buffer, live);
        if !self.usage.resources.contains_key(&resource) {
            let ((name, label), bytes) =
                (self.names(player, Class::Buffer, live), buffers::describe(player.contexts.gl()?, live).size);
            self.usage.resources.insert(resource, Resource { name, label, bytes: bytes as u64, ..Resource::default() });
        }
        Ok(Use::whole(resource, access))
    }

    fn names(&self, player: &Player, class: Class, live: u32) -> (String, Option<String>) {
        let name = player.captured_name(class, live.into());
        let name =
            name.map_or_else(|| format!("a deleted {}", class.name()), |name| format!("{} {name}", class.name()));
        (name, self.labels.get(player, class, live))
    }
}
