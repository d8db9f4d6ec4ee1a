//! Answers the viewer's questions about draws: from the calls where it can, and by reading back after the draw.

mod coverage;
mod details;
mod history;
mod pixels;
mod primitives;
mod rehearsal;
mod usage;
mod vertices;
mod watch;

use crate::bound::Bound;
use crate::player::CommandRecorder;
use crate::targets::{self, ImageSlice};
use crate::timed::TimedPlayer;
use crate::until;
use ash::vk::ImageAspectFlags as Aspect;
use coverage::OuterTargets;
use retake_format::{EventKind, Picture};
use retake_replay::edits::{Refusal, ScopedEdit, Side};
use retake_replay::inspect::mesh::Vertices;
use retake_replay::inspect::variables::{BLOCK_BYTES, Number};
use retake_replay::inspect::{BUFFER_HEAD_BYTES, Buffer, Coverage, DrawDetails, History, Image, Pixel, Texels, Usage};
use retake_replay::player::{Inspected, OnPrimitives};
use retake_replay::{Error, Look};
use retake_spirv::{Module, binding_name};
use retake_vulkan_schema::handle::{VkBuffer, VkImageView};
use retake_vulkan_schema::images::Part;
use retake_vulkan_schema::view::vkCmdDrawIndexed;
use retake_vulkan_schema::{View, texels};
use retake_vulkan_transfer::Region;
use std::ops::Range;
use watch::{Moment, Read, read_image, read_range, watch};

impl Inspected for TimedPlayer<'_> {
    fn target(&mut self, event: usize) -> Result<Picture, Error> {
        let plan = self.player.isolated(|events| events.contains(&event))?;
        until::picture(&mut self.player, &plan, event)
    }

    fn look(&mut self, event: usize) -> Result<Look, Error> {
        let (script, player) = (self.player.objects.source, &mut self.player);
        // A dispatch has no target of its own, and shows the latest draw's.
        let latest_draw = script.outline.events[..=event].iter().rposition(|event| event.kind == EventKind::Draw);
        let events: Vec<usize> = latest_draw.filter(|draw| *draw != event).into_iter().chain([event]).collect();
        let bound = Bound::at(script, event);
        let mut looking = Looking::new(event, &bound);
        let mut read = watch(player, &events, |recorder, moment| looking.visit(recorder, &moment))?.into_iter();

        let Looking { compared, shown, mut images, mut buffers, .. } = looking;
        let coverage = compared.compare(&mut read);
        for (buffer, head) in buffers.iter_mut().zip(&mut read) {
            match head {
                Ok(head) => buffer.head = head,
                Err(failure) => buffer.failure = Some(failure),
            }
        }
        let picture = |(shown, bytes): (ImageSlice, Read<Vec<u8>>)| {
            let undecoded = || format!("Retake cannot show {}", shown.shape.format.name);
            texels::picture(&shown.shape, shown.part, shown.slice, &bytes?).ok_or_else(undecoded)
        };
        let target = shown.zip(read.next()).map_or_else(|| Ok(until::no_target(&player.objects)), picture);
        let objects = &player.objects;
        let details = details::shaders(objects, &bound).and_then(|(shaders, modules)| {
            let mut gaps = Vec::new();
            let uniforms = details::variables(&modules, &bound.push_constants(script)?, &buffers, &mut gaps);
            buffers.iter_mut().for_each(|buffer| buffer.head.truncate(BUFFER_HEAD_BYTES));
            name_images(objects, &bound, &modules, &mut images);
            let state = [details::state(objects, &bound), crate::rays::settings(objects, &bound, event)].concat();
            Ok(DrawDetails { state, shaders, images, buffers, uniforms, gaps })
        });
        Ok(Look { target, coverage, details: details.map_err(|error| error.to_string()) })
    }

    fn texels(&mut self, event: usize, image: u64, level: u32, layer: u32) -> Result<Texels, Error> {
        let (bound, mut wanted) = (Bound::at(self.player.objects.source, event), None);
        let read = watch(&mut self.player, &[event], |recorder, moment| {
            let found = images(recorder, &bound, moment.targets).into_iter().nth(image as usize);
            wanted = found.filter(|_| moment.is_after).map(|(_, found)| pixels::within(found, level, layer));
            wanted.iter().map(|wanted| read_image(recorder, wanted)).collect()
        })?;
        let (wanted, bytes) = wanted.zip(read.into_iter().next()).ok_or_else(no_image)?;
        // The pass has ended, so the player is none the worse for either failure.
        pixels::decode(&wanted, &bytes.map_err(Error::Request)?).map_err(|error| Error::Request(error.to_string()))
    }

    fn coverage(&mut self, events: &[usize]) -> Result<Vec<Option<Coverage>>, Error> {
        coverage::of_events(&mut self.player, events)
    }

    fn levels(&mut self, event: usize, image: u64) -> Result<Vec<Vec<Texels>>, Error> {
        let (bound, mut wanted) = (Bound::at(self.player.objects.source, event), Err(no_image()));
        let read = watch(&mut self.player, &[event], |recorder, moment| {
            let found =
                images(recorder, &bound, moment.targets).into_iter().nth(image as usize).filter(|_| moment.is_after);
            let Some((binding, found)) = found else { return Vec::new() };
            let described = pixels::describe(image, String::new(), &found, !binding.starts_with("set "));
            let count =
                |level: u32| if found.shape.is_volume { (described.layers >> level).max(1) } else { described.layers };
            let level = |level: u32| Vec::from_iter((0..count(level)).map(|layer| pixels::within(found, level, layer)));
            wanted = described.check_size().map(|()| Vec::from_iter((0..described.levels).map(level)));
            // The slices of a volume come in one reading.
            wanted
                .iter()
                .flatten()
                .flatten()
                .filter(|it| it.slice == found.slice)
                .map(|it| read_image(recorder, it))
                .collect()
        })?;
        let (mut read, mut bytes) = (read.into_iter(), Vec::new());
        let mut decode = |position: usize, image: &ImageSlice| {
            if position == 0 || !image.shape.is_volume {
                bytes = read.next().ok_or_else(no_image)?.map_err(Error::Request)?;
            }
            pixels::decode(image, &bytes)
        };
        wanted?
            .iter()
            .map(|level| level.iter().enumerate().map(|(position, image)| decode(position, image)).collect())
            .collect()
    }

    fn bytes(&mut self, event: usize, buffer: usize, range: Range<u64>) -> Result<Vec<u8>, Error> {
        let found = Bound::at(self.player.objects.source, event).buffers().into_iter().nth(buffer);
        let (_, id, _) = found.ok_or_else(|| Error::Request("the draw has no such buffer".into()))?;
        let mut read = watch(&mut self.player, &[event], |recorder, moment| {
            Vec::from_iter(moment.is_after.then(|| read_range(recorder, id, range.clone())))
        })?;
        read.pop()
            .filter(|read| read.as_ref().is_ok() || read.as_ref().is_err_and(|why| why != watch::AT_ITS_END))
            .unwrap_or(Ok(Vec::new()))
            .map_err(Error::Request)
    }

    fn usage(&mut self) -> Result<Usage, Error> {
        usage::find(self.player.objects.source)
    }

    fn history(&mut self, pixel: &Pixel) -> Result<History, Error> {
        history::follow(&mut self.player, pixel)
    }

    fn vertices(&mut self, event: usize) -> Result<Read<Vertices>, Error> {
        vertices::read(&mut self.player, event)
    }

    fn primitives(&mut self, events: &[usize], with_depths: bool, each: &mut OnPrimitives) -> Result<(), Error> {
        primitives::catch(&mut self.player, events, with_depths, each)
    }

    fn take_edits(&mut self, edits: &[ScopedEdit]) -> Result<Result<Vec<String>, Refusal>, Error> {
        self.prepare_edits(edits)
    }

    fn play_side(&mut self, side: Option<Side>) -> Result<(), Error> {
        self.switch_side(side);
        Ok(())
    }
}

fn no_image() -> Error {
    Error::Request("the draw has no such image".into())
}

/// Adds what the shaders call each image, whether they store to it, and its sampler.
fn name_images(objects: &crate::objects::Objects, bound: &Bound, modules: &[Module], images: &mut [Image]) {
    let (used, sources) = (Vec::from_iter(modules.iter().flat_map(Module::used_resources)), bound.images());
    let apart =
        Vec::from_iter(sources.iter().filter(|(_, it)| it.view == 0 && it.sampler != 0).map(|(_, it)| it.sampler));
    for image in images {
        let binding = image.binding.split('[').next().unwrap_or_default();
        let mut own = used.iter().filter(|it| binding_name(it.resource.set, it.resource.binding) == binding);
        (image.variable, image.is_stored_to) = (own.clone().find_map(|it| it.name.clone()), own.any(|it| it.may_write));
        let is_it = |view: u64| VkImageView(view).info(objects).is_some_and(|it| it.image().0 == image.slice.resource);
        let source = sources.iter().find(|(name, it)| name == binding && is_it(it.view) && !image.is_stored_to);
        // Which of several samplers that are bound apart goes with it, only the code knows.
        let sampler = source.map(|(_, it)| if let (0, [only]) = (it.sampler, &apart[..]) { *only } else { it.sampler });
        image.sampler = sampler.and_then(|sampler| details::sampler(objects, sampler));
    }
}

/// Reads the compared targets before the event and after it, then the buffers, then the picture.
struct Looking<'b> {
    event: usize,
    bound: &'b Bound<'b>,
    compared: OuterTargets,
    shown: Option<ImageSlice>,
    images: Vec<Image>,
    buffers: Vec<Buffer>,
}

impl<'b> Looking<'b> {
    fn new(event: usize, bound: &'b Bound) -> Self {
        Self { event, bound, compared: OuterTargets::of(&[]), shown: None, images: Vec::new(), buffers: Vec::new() }
    }

    fn visit(&mut self, recorder: &mut CommandRecorder, moment: &Moment) -> Vec<Read<Region>> {
        self.shown = moment.targets.first().copied().or(self.shown);
        if moment.event != self.event {
            return Vec::new();
        }
        self.compared = OuterTargets::of(moment.targets);
        let mut regions = self.compared.read(recorder);
        if moment.is_after {
            let describe = |(id, (binding, image)): (u64, (String, ImageSlice))| {
                let is_target = !binding.starts_with("set ");
                pixels::describe(id, binding, &image, is_target)
            };
            self.images = (0..).zip(images(recorder, self.bound, moment.targets)).map(describe).collect();
            for (binding, id, offset) in self.bound.buffers() {
                let bytes = VkBuffer(id).info(recorder.objects).map_or(0, |buffer| buffer.size());
                let element =
                    self.bound.index_buffer().filter(|_| binding == "indices").map(|it| Number::Unsigned(it.2));
                let source = recorder.objects.source;
                let first = vkCmdDrawIndexed::of(&source.script.calls[source.outline.events[self.event].call])
                    .map(|it| it.firstIndex());
                let offset = offset + element.zip(first).map_or(0, |(it, first)| it.bytes() as u64 * u64::from(first));
                self.buffers.push(Buffer { binding, bytes, resource: id, offset, element, ..Buffer::default() });
                regions.push(read_range(recorder, id, offset..offset.saturating_add(BLOCK_BYTES as u64)));
            }
            regions.extend(self.shown.as_mut().map(|shown| {
                *shown = until::resolved(recorder, *shown, moment.position).map_err(|error| error.to_string())?;
                read_image(recorder, shown)
            }));
        }
        regions
    }
}

/// The targets, what the bound sets hold, and the stencil.
fn images(recorder: &CommandRecorder, bound: &Bound, targets: &[ImageSlice]) -> Vec<(String, ImageSlice)> {
    let name = |at: usize, target: &ImageSlice| match target.part.aspect {
        Aspect::COLOR => format!("colour {at}"),
        Aspect::DEPTH => "depth".to_owned(),
        _ => "stencil".to_owned(),
    };
    let viewed = |(binding, view): (String, u64)| {
        let viewed = targets::target(recorder.objects, VkImageView(view))?;
        viewed.shape.index(viewed.part).map(|_| (binding, viewed))
    };
    let stencil = targets
        .last()
        .filter(|it| it.part.aspect == Aspect::DEPTH && it.shape.format.whole().contains(Aspect::STENCIL));
    let stencil = stencil
        .map(|it| ("stencil".to_owned(), ImageSlice { part: Part { aspect: Aspect::STENCIL, ..it.part }, ..*it }));
    let targets = targets.iter().enumerate().map(|(at, target)| (name(at, target), *target));
    targets.chain(bound.views().into_iter().filter_map(viewed)).chain(stencil).collect()
}
