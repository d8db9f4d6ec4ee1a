//! Which images share memory in a replay with what they overlapped in the program.
//!
//! A linear image does wherever its rows lie as they did. The bytes of any other mean something only to the driver that
//! wrote them. So it shares on the capture's own device alone, and only if restoring it cannot spoil a neighbour's
//! contents, nor theirs its own. Images that are alike, or have `ALIAS_BIT`, share with each other on any device.

use crate::objects::Objects;
use crate::placement::Place;
use crate::plan::{HostOp, Plan};
use crate::player::Player;
use ash::vk;
use rangemap::RangeSet;
use retake_format::{Note, NoteKind};
use retake_replay::Error;
use retake_vulkan_schema::handle::{VkBuffer, VkImage};
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::view::{retakeBufferContents, retakeImageContents, retakeImageLayouts, retakeImagePlace};
use retake_vulkan_schema::{Class, View};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// A note names at most this many images.
const MOST_NAMED: usize = 8;

/// The memory and the offset that each resource was bound to.
pub type Bindings = HashMap<(Class, u64), (u64, u64)>;

struct Tenant {
    id: u64,
    /// Empty if the capture does not say.
    bytes: Range<u64>,
    /// 0 unless it is linear.
    row_pitch: u64,
    has_contents: bool,
    /// The host sets it during the frames.
    is_set_late: bool,
}

#[derive(Default)]
struct CapturedMemory {
    images: Vec<Tenant>,
    /// Where buffers and sparse blocks lie.
    others: RangeSet<u64>,
    /// What the host writes as plain bytes: at any time, and during the frames.
    written: RangeSet<u64>,
    written_late: RangeSet<u64>,
}

pub struct Sharing {
    memories: HashMap<u64, CapturedMemory>,
    /// The images that overlapped something and get memory of their own: the linear ones, and the rest.
    apart: [Vec<u64>; 2],
}

impl Sharing {
    pub fn new(objects: &Objects, bindings: &Bindings) -> Self {
        let (script, mut memories) = (objects.source.script, HashMap::<u64, CapturedMemory>::new());
        let (mut places, mut filled, mut late) = (HashMap::new(), HashSet::new(), HashSet::new());
        let within = |start: u64, size: u64| Some(start..start.saturating_add(size)).filter(|bytes| !bytes.is_empty());
        for (position, call) in script.calls.iter().enumerate() {
            let is_late = position >= script.setup_calls;
            places.extend(retakeImagePlace::of(call).map(|place| (place.image().0, place)));
            filled.extend(retakeImageContents::of(call).map(|contents| contents.image().0));
            late.extend(retakeImageLayouts::of(call).filter(|_| is_late).map(|start| start.image().0));
            if let Some(contents) = retakeBufferContents::of(call)
                && let Some(&(memory, start)) = bindings.get(&(Class::Buffer, contents.buffer().0))
                && let Some(bytes) = within(start.saturating_add(contents.offset()), contents.dataSize())
            {
                memories.entry(memory).or_default().write(bytes, is_late);
            }
        }
        for run in &objects.sparse_runs {
            let memory = memories.entry(run.memory).or_default();
            memory.others.insert(run.bytes.clone());
            memory.write(run.bytes.clone(), true);
        }
        for (&(class, id), &(memory, start)) in bindings {
            let memory = memories.entry(memory).or_default();
            if class == Class::Buffer {
                memory.others.extend(VkBuffer(id).info(script).and_then(|info| within(start, info.size())));
                continue;
            }
            let (size, row_pitch) = places.get(&id).map_or((0, 0), |place| (place.size(), place.rowPitch()));
            let (has_contents, is_set_late) = (filled.contains(&id), late.contains(&id));
            let bytes = within(start, size).unwrap_or(start..start);
            if row_pitch > 0 && has_contents && !bytes.is_empty() {
                memory.write(bytes.clone(), is_set_late);
            }
            memory.images.push(Tenant { id, bytes, row_pitch, has_contents, is_set_late });
        }
        Self { memories, apart: Default::default() }
    }

    /// Where an image counts as lying. `needs` are its own on this device, or `None` if it must have an allocation.
    pub fn place(
        &mut self,
        objects: &mut Objects,
        id: u64,
        (memory, offset): (u64, u64),
        needs: Option<vk::MemoryRequirements>,
    ) -> Place {
        let (script, captured) = (objects.source.script, &self.memories[&memory]);
        let alone = Place { memory: None, is_image: true, offset, size: 1 };
        let Some(image) = captured.images.iter().find(|image| image.id == id) else { return alone };
        let others = || captured.images.iter().filter(|other| other.id != id);
        let may_alias =
            |id| VkImage(id).info(script).is_some_and(|info| info.flags().contains(vk::ImageCreateFlags::ALIAS));
        let is_twin = |other: &Tenant| {
            let is_alike =
                || !image.bytes.is_empty() && script.info(Class::Image, id) == script.info(Class::Image, other.id);
            other.bytes.start == offset && (is_alike() || (may_alias(id) && may_alias(other.id)))
        };
        let has_twin = others().any(is_twin);
        let neighbours = || others().filter(|other| other.bytes.start < image.bytes.end && offset < other.bytes.end);
        let has_strangers = !image.bytes.is_empty()
            && (captured.others.overlaps(&image.bytes) || neighbours().any(|other| !is_twin(other)));

        let fits = needs.is_some_and(|needs| {
            if image.row_pitch > 0 {
                return has_same_rows(objects, image, needs.size);
            }
            let is_contested = captured.written.overlaps(&image.bytes) || neighbours().any(|other| other.has_contents);
            script.device == Some(objects.device.driver().device)
                && needs.size <= image.bytes.end - offset
                && offset.is_multiple_of(needs.alignment)
                && !(image.is_set_late || captured.written_late.overlaps(&image.bytes))
                && !(image.has_contents && is_contested)
        });
        let is_linear = image.row_pitch > 0;
        if has_strangers && fits && (is_linear || !has_twin) {
            objects.covered.extend((image.has_contents && !is_linear && neighbours().next().is_none()).then_some(id));
            return Place::of(memory, &image.bytes);
        }
        self.apart[usize::from(!is_linear)].extend(has_strangers.then_some(id));
        Place { memory: has_twin.then_some(memory), ..alone }
    }

    pub fn notes(mut self) -> impl Iterator<Item = Note> {
        self.apart.iter_mut().for_each(|ids| ids.sort_unstable());
        let kinds = [
            (
                NoteKind::Unsupported,
                "linear images that share memory",
                "this device lays them out otherwise, so they get their own",
            ),
            (
                NoteKind::Remark,
                "images that share memory",
                "they get their own here, with the contents that were saved",
            ),
        ];
        self.apart.into_iter().zip(kinds).filter(|(ids, _)| !ids.is_empty()).map(|(ids, (kind, subject, what))| {
            let named = ids.iter().take(MOST_NAMED).map(u64::to_string).collect::<Vec<_>>().join(", ");
            let more =
                if ids.len() > MOST_NAMED { format!(" and {} more", ids.len() - MOST_NAMED) } else { String::new() };
            Note::new(
                kind,
                subject,
                format!("{what}, and do not see what is written under another name (VkImage {named}{more})"),
            )
        })
    }
}

impl CapturedMemory {
    fn write(&mut self, bytes: Range<u64>, is_late: bool) {
        self.written_late.extend(is_late.then(|| bytes.clone()));
        self.written.insert(bytes);
    }
}

fn has_same_rows(objects: &Objects, image: &Tenant, size: u64) -> bool {
    let is_linear = VkImage(image.id).info(objects).is_some_and(|info| info.tiling() == vk::ImageTiling::LINEAR);
    objects.image(image.id).is_ok_and(|made| {
        let first = vk::ImageSubresource::default().aspect_mask(made.shape.format.aspects()[0]);
        // SAFETY: the image is live and linear.
        let rows = is_linear.then(|| unsafe { objects.device.api.get_image_subresource_layout(made.handle, first) });
        let is_flat = made.shape.part_count() == 1 && !made.shape.is_volume;
        rows.is_some_and(|rows| rows.row_pitch == image.row_pitch)
            && (is_flat || size == image.bytes.end - image.bytes.start)
    })
}

/// Buffers that overlapped and cannot on this device, each with where it lay. A capture holds their bytes once, so what
/// the host writes to one is written to all.
#[derive(Default)]
pub struct PartedBuffers {
    groups: Vec<Vec<(u64, Range<u64>)>>,
    /// Each buffer's group, and where it began.
    members: HashMap<u64, (usize, u64)>,
}

impl PartedBuffers {
    pub fn add(&mut self, group: Vec<(u64, Range<u64>)>) {
        self.members.extend(group.iter().map(|(id, bytes)| (*id, (self.groups.len(), bytes.start))));
        self.groups.push(group);
    }

    /// The writes that stand for one: each a buffer, an offset and some of the bytes.
    pub fn writes<'b>(&self, id: u64, offset: u64, bytes: &'b [u8]) -> Vec<(u64, u64, &'b [u8])> {
        let Some(&(group, base)) = self.members.get(&id) else { return vec![(id, offset, bytes)] };
        let start = base.saturating_add(offset);
        let write = |(other, range): &(u64, Range<u64>)| {
            let common = range.start.max(start)..range.end.min(start.saturating_add(bytes.len() as u64));
            (!common.is_empty()).then(|| {
                (
                    *other,
                    common.start - range.start,
                    &bytes[(common.start - start) as usize..(common.end - start) as usize],
                )
            })
        };
        self.groups[group].iter().filter_map(write).collect()
    }
}

/// The textures under a buffer that a whole pass has just left as they were. No later pass need restore them, though
/// nothing in the calls says that a shader does not write there.
pub fn intact_images(player: &mut Player, plan: &Plan) -> Result<HashSet<u64>, Error> {
    let (source, covered) = (player.objects.source, std::mem::take(&mut player.objects.covered));
    let mut intact = HashSet::new();
    for (op, _) in plan.setup.iter().take_while(|_| !covered.is_empty()) {
        let HostOp::Image { id, parts, .. } = op else { continue };
        if !covered.contains(id) {
            continue;
        }
        let (job, regions) = player.record(|recorder| {
            parts.iter().map(|(part, _)| recorder.read(*id, *part)).collect::<Result<Vec<_>, _>>()
        })?;
        let mut is_intact = true;
        for ((_, data), region) in parts.iter().zip(regions) {
            is_intact &= region.map(|region| job.bytes(region)) == Some(&*source.lend(data)?);
        }
        intact.extend(is_intact.then_some(*id));
    }
    Ok(intact)
}
