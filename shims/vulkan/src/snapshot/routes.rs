//! Which queues a resource must visit in order to be read, and to be left as the program left it.
//!
//! Only its owner may read an exclusive resource, and not every family can read every image. So a read may have to
//! finish a handover that the program has begun, or make one of its own, and afterwards undo either.

use super::contents::PATIENCE;
use super::{CaptureFailure, Recorder};
use crate::tracking::{ImageState, Objects, Sharing};
use ash::vk::{self, Handle, ImageAspectFlags as Aspect, QueueFlags};
use retake_vulkan_schema::Class;
use retake_vulkan_schema::images::{Part, whole_range};
use retake_vulkan_schema::layouts::is_first_layout;
use retake_vulkan_transfer::{Handover, Subject};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

enum Action {
    /// The queue catches up with what the program has given it.
    Wait,
    HandOver(Handover),
    /// These parts of an image; for a buffer, none.
    Read(Vec<Part>),
}

/// Each action with the family that does it.
pub struct Route(Vec<(u32, Action)>);

impl Route {
    fn pass(&mut self, handovers: &[Handover]) {
        self.0.extend(handovers.iter().map(|handover| (handover.from, Action::HandOver(*handover))));
        self.0.extend(handovers.iter().map(|handover| (handover.to, Action::HandOver(*handover))));
    }

    /// Acquires what the program has released before the route, and afterwards sends it back to be released again.
    fn around_releases(self, released: &[Handover]) -> Self {
        let mut route = Self(released.iter().map(|handover| (handover.from, Action::Wait)).collect());
        route.0.extend(released.iter().map(|handover| (handover.to, Action::HandOver(*handover))));
        route.0.extend(self.0);
        route.pass(&released.iter().map(Handover::reversed).collect::<Vec<_>>());
        route.0.extend(released.iter().map(|handover| (handover.from, Action::HandOver(*handover))));
        route
    }
}

impl Recorder {
    pub(super) fn buffer_route(&self, objects: &Objects, buffer: u64) -> Route {
        let owners = &objects.resources.owners;
        let owner = owners.of_buffer(buffer).unwrap_or(self.contents.family);
        Route(vec![(owner, Action::Read(Vec::new()))]).around_releases(owners.released((Class::Buffer, buffer)))
    }

    /// `None` if no queue that the program has can read the image.
    pub(super) fn image_route(
        &self,
        objects: &Objects,
        image: u64,
        state: &ImageState,
        parts: &[Part],
    ) -> Option<Route> {
        let (here, shape) = (self.contents.family, &state.shape);
        let any_of = match shape.format.whole() {
            _ if shape.samples > 1 => QueueFlags::COMPUTE,
            Aspect::COLOR => QueueFlags::GRAPHICS | QueueFlags::COMPUTE | QueueFlags::TRANSFER,
            _ => QueueFlags::GRAPHICS,
        };
        let reader = |first_choice: u32| {
            let is_able = |family: &u32| self.device.families[*family as usize].queue_flags.intersects(any_of);
            let is_allowed = |family: &u32| !matches!(&state.sharing, Sharing::Among(all) if !all.contains(family));
            let others = (0..self.device.families.len() as u32).filter(|family| !objects.queues_of(*family).is_empty());
            [first_choice, here].into_iter().chain(others).filter(is_able).find(is_allowed)
        };
        let Sharing::Exclusive(owners) = &state.sharing else {
            return Some(Route(vec![(reader(here)?, Action::Read(parts.to_vec()))]));
        };
        let mut by_owner: BTreeMap<u32, Vec<Part>> = BTreeMap::new();
        for part in parts {
            by_owner.entry(owners[shape.index(*part)?].unwrap_or(here)).or_default().push(*part);
        }
        let mut route = Route(Vec::new());
        for (owner, parts) in by_owner {
            let reader = reader(owner)?;
            let lend = |subject| Handover::between(subject, [owner, reader]);
            let loans: Vec<_> = subjects(image, state, &parts).into_iter().filter_map(lend).collect();
            route.pass(&loans);
            route.0.push((reader, Action::Read(parts)));
            route.pass(&loans.iter().map(Handover::reversed).collect::<Vec<_>>());
        }
        Some(route.around_releases(objects.resources.owners.released((Class::Image, image))))
    }

    /// Follows a route, with `read` recording into the open job. Returns `false`, having done nothing, if the route
    /// needs another queue and that cannot be had.
    pub(super) fn follow(
        &mut self,
        objects: &Objects,
        route: Route,
        mut read: impl FnMut(&mut Self, &[Part]) -> Result<(), CaptureFailure>,
    ) -> Result<bool, CaptureFailure> {
        let (device, home) = (Arc::clone(&self.device), (self.contents.family, self.contents.queue));
        let queue_of =
            |family| if family == home.0 { Some(home.1) } else { objects.queues_of(family).first().copied() };
        let queues: Option<Vec<vk::Queue>> = route.0.iter().map(|(family, _)| queue_of(*family)).collect();
        let Some(queues) = queues else { return Ok(false) };
        let leaves_home = queues.iter().any(|queue| *queue != home.1);
        // Each queue's part must end before the next one's begins, and one that waits for the program would never end.
        let all_queues = (leaves_home && !self.contents.is_behind).then(|| device.borrow_queues(PATIENCE)).flatten();
        if leaves_home && all_queues.is_none() {
            return Ok(false);
        }
        // The program may have left work on the resource in any queue of a family, and the route visits only one.
        let families: BTreeSet<u32> = route.0.iter().map(|(family, _)| *family).filter(|_| leaves_home).collect();
        for family in families {
            for queue in objects.queues_of(family).iter().filter(|queue| !queues.contains(queue) && **queue != home.1) {
                self.move_to(family, *queue)?;
                self.open_job()?;
            }
        }
        for ((family, action), queue) in route.0.into_iter().zip(queues) {
            self.move_to(family, queue)?;
            match action {
                Action::Wait => _ = self.open_job()?,
                // SAFETY: the resource is live, and the route has brought it to where this barrier expects it.
                Action::HandOver(handover) => unsafe { self.open_job()?.hand_over(&handover) },
                Action::Read(parts) => read(self, &parts)?,
            }
        }
        self.move_to(home.0, home.1).map(|()| true)
    }
}

/// The levels and layers that these parts lie in, as they are. Reading one aspect moves the others' layouts too.
fn subjects(image: u64, state: &ImageState, parts: &[Part]) -> Vec<Subject> {
    let (shape, handle) = (&state.shape, vk::Image::from_raw(image));
    let mut places: Vec<_> = parts.iter().map(|part| (part.mip, part.layer)).collect();
    places.sort_unstable();
    places.dedup();
    let mut subjects = Vec::new();
    for (mip, layer) in places {
        let layout = |aspect: Aspect| Some((aspect, state.layouts[shape.index(Part { aspect, mip, layer })?]));
        let mut aspects: Vec<_> = shape.format.aspects().iter().copied().filter_map(layout).collect();
        if aspects.iter().all(|(_, layout)| *layout == aspects[0].1) {
            aspects = vec![(shape.format.whole(), aspects[0].1)];
        }
        for (aspect, layout) in aspects.into_iter().filter(|(_, layout)| !is_first_layout(*layout)) {
            let level = whole_range(aspect).base_mip_level(mip).level_count(1);
            let range = if shape.is_volume { level } else { level.base_array_layer(layer).layer_count(1) };
            subjects.push(Subject::Image { handle, range, layouts: [layout; 2] });
        }
    }
    subjects
}
