//! Answers the viewer's questions about draws: from the calls where it can, and by reading back after the draw.

mod coverage;
mod details;
mod pixels;
mod watch;

use crate::bound::Bound;
use crate::player::CommandRecorder;
use crate::targets::ImageSlice;
use crate::timed::TimedPlayer;
use crate::until;
use coverage::OuterTargets;
use retake_format::{EventKind, Picture};
use retake_replay::inspect::{BUFFER_HEAD_BYTES, Buffer, Coverage, DrawDetails, Image, Texels};
use retake_replay::player::Inspected;
use retake_replay::{Error, Look};
use retake_vulkan_schema::handle::{VkBuffer, VkImageView};
use retake_vulkan_schema::{Class, texels};
use retake_vulkan_transfer::Region;
use watch::{Moment, Read, read_image, watch};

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

        let Looking { compared, shown, images, mut buffers, .. } = looking;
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
        let details = details::shaders(&player.objects, &bound).map(|shaders| DrawDetails {
            state: [details::state(&player.objects, &bound), crate::rays::settings(&player.objects, &bound, event)]
                .concat(),
            shaders,
            images,
            buffers,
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
        let (wanted, bytes) =
            wanted.zip(read.into_iter().next()).ok_or_else(|| Error::Request("the draw has no such image".into()))?;
        // The pass has ended, so the player is none the worse for either failure.
        pixels::decode(&wanted, &bytes.map_err(Error::Request)?).map_err(|error| Error::Request(error.to_string()))
    }

    fn coverage(&mut self, events: &[usize]) -> Result<Vec<Option<Coverage>>, Error> {
        coverage::of_events(&mut self.player, events)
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
                pixels::describe(id, binding, &image, (id as usize) < moment.targets.len())
            };
            self.images = (0..).zip(images(recorder, self.bound, moment.targets)).map(describe).collect();
            for (binding, id, offset) in self.bound.buffers() {
                let bytes = VkBuffer(id).info(recorder.objects).map(|buffer| buffer.size());
                self.buffers.push(Buffer { binding, bytes: bytes.unwrap_or(0), ..Buffer::default() });
                let bytes = bytes.ok_or_else(|| "the capture does not hold it".to_owned());
                regions.push(bytes.and_then(|bytes| read_head(recorder, id, offset, bytes)));
            }
            regions.extend(self.shown.as_mut().map(|shown| {
                *shown = until::resolved(recorder, *shown, moment.position).map_err(|error| error.to_string())?;
                read_image(recorder, shown)
            }));
        }
        regions
    }
}

fn read_head(recorder: &mut CommandRecorder, id: u64, offset: u64, bytes: u64) -> Read<Region> {
    let rest = bytes.checked_sub(offset).filter(|rest| *rest > 0).ok_or("it is bound at its end")?;
    let buffer = recorder.objects.vk(Class::Buffer, id).map_err(|error| error.to_string())?;
    // SAFETY: the buffer is live, every buffer can be copied from, and the range is inside it.
    unsafe { recorder.job.read_buffer(buffer, offset, rest.min(BUFFER_HEAD_BYTES as u64)) }
        .map_err(|error| crate::failed("reading a buffer")(error).to_string())
}

/// The targets, and then what the bound sets hold.
fn images(recorder: &CommandRecorder, bound: &Bound, targets: &[ImageSlice]) -> Vec<(String, ImageSlice)> {
    let name = |at: usize, target: &ImageSlice| match target.part.aspect {
        ash::vk::ImageAspectFlags::COLOR => format!("colour {at}"),
        _ => "depth".to_owned(),
    };
    let viewed = |(binding, view): (String, u64)| {
        let image = VkImageView(view).info(recorder.objects)?.image().0;
        let shape = recorder.objects.image(image).ok()?.shape;
        Some((binding, ImageSlice { image, shape, part: shape.parts().next()?, slice: 0 }))
    };
    let targets = targets.iter().enumerate().map(|(at, target)| (name(at, target), *target));
    targets.chain(bound.views().into_iter().filter_map(viewed)).collect()
}
