//! Memory that several of a frame's resources lie in. Its bytes are saved once, and the replay shares it again.
//!
//! A buffer leaves out what another buffer has saved, and what lies under an image that is saved as an image.

use super::contents::has_contents;
use super::mapped::store_bytes;
use super::mentions::is_usable;
use super::{CaptureFailure, Recorder};
use crate::tracking::{Binding, Object, Objects};
use ash::vk::{self, Handle, ImageUsageFlags as Usage};
use rangemap::RangeSet;
use retake_format::{NoteKind, Section};
use retake_vulkan_schema::rays::holds_only_structures;
use retake_vulkan_schema::view::{VkBufferCreateInfo, VkBufferUsageFlags2CreateInfo, VkImageCreateInfo};
use retake_vulkan_schema::{Class, View, make};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::sync::Arc;

/// A buffer's saved bytes end on a whole word for others, so that no device address is cut in two.
const WORD_BYTES: u64 = 8;
/// The uses of Vulkan 1.0, conditional rendering, transform feedback and device addresses. A replay may have to read or
/// rewrite the data of a buffer with any other, so such a buffer has all of its own.
const PLAIN_USES: u64 = 0x2_1bff;
/// Stands for a memory's id. A replay that keeps addresses puts buffers of two memories in one place, if the program
/// freed the first and was given its addresses again.
const ADDRESS_SPACE: u64 = u64::MAX;

#[derive(Default)]
pub struct Aliases {
    /// By id.
    memories: FxHashMap<u64, SharedMemory>,
    /// The ranges of memories that the submit in hand adds.
    newly_occupied: Vec<(u64, Range<u64>)>,
    /// The ids of the images whose texels the replay has in full, from the file or from the frame.
    whole_images: FxHashSet<u64>,
}

#[derive(Default)]
struct SharedMemory {
    /// Where earlier submits' resources lie.
    occupied: RangeSet<u64>,
    /// What the replay keeps up to date through buffers. That ends with a buffer, since it is then no longer watched.
    saved: RangeSet<u64>,
    savers: Vec<(Arc<Object>, Range<u64>)>,
}

impl Aliases {
    /// Memory that the frame has already used under another name holds a resource's contents only from here on.
    pub fn is_occupied(&self, memory: u64, range: &Range<u64>) -> bool {
        self.memories.get(&memory).is_some_and(|memory| memory.occupied.overlaps(range))
    }

    pub fn occupy(&mut self, memory: u64, range: Range<u64>) {
        self.newly_occupied.extend((!range.is_empty()).then_some((memory, range)));
    }

    /// A buffer has this range of its memory at this address.
    fn occupy_addresses(&mut self, memory: u64, range: &Range<u64>, address: u64) {
        let addresses = address..address + (range.end - range.start);
        let within = |at: u64| range.start + (at.clamp(addresses.start, addresses.end) - address);
        let earlier = self.memories.entry(ADDRESS_SPACE).or_default().occupied.overlapping(&addresses);
        let earlier: Vec<_> = earlier.map(|other| within(other.start)..within(other.end)).collect();
        self.memories.entry(memory).or_default().occupied.extend(earlier);
        self.occupy(ADDRESS_SPACE, addresses);
    }

    fn end_submit(&mut self) {
        for (memory, range) in self.newly_occupied.drain(..) {
            self.memories.entry(memory).or_default().occupied.insert(range);
        }
    }
}

impl SharedMemory {
    fn forget_destroyed(&mut self, objects: &Objects) {
        if self.savers.extract_if(.., |(buffer, _)| !objects.is_live(buffer)).count() > 0 {
            self.saved = self.savers.iter().map(|(_, range)| range.clone()).collect();
        }
    }
}

/// The images that lie wholly inside each buffer, by the buffer's id.
type Covered = FxHashMap<u64, Vec<(Arc<Object>, Range<u64>)>>;

impl Recorder {
    /// Saves the first contents of the buffers and images that the submit in hand has named.
    pub(super) fn save_new_resources(&mut self, objects: &mut Objects) -> Result<(), CaptureFailure> {
        let covered = self.find_covered(objects);
        let (mentions, objects) = (std::mem::take(&mut self.mentions.submit), &*objects);
        let mut resources: Vec<_> = mentions.resources.iter().filter(|resource| is_usable(objects, resource)).collect();
        resources.sort_by_key(|resource| (resource.class == Class::Buffer, has_plain_uses(resource)));
        resources.retain(|resource| !VkBufferCreateInfo::of(&resource.call).is_some_and(holds_only_structures));
        let mut checked = FxHashSet::default();
        for resource in resources {
            let is_image = resource.class == Class::Image;
            let discarded =
                mentions.discarded.get(&resource.handle).filter(|_| is_image).map_or(&[][..], Vec::as_slice);
            if self.save_sparse(objects, resource, discarded)? {
                continue;
            }
            let binding = objects.resources.bindings.get(&(resource.class, resource.handle));
            let placed = self.place_of(objects, resource);
            if binding.is_some() && placed.is_none() && resource.is_linear_image() {
                let detail =
                    "its planes are bound apart, and what the host writes to them during the frame is not seen";
                self.note(NoteKind::Unsupported, format!("VkImage {}", resource.id), detail);
            }
            if let Some((Binding { memory, .. }, range)) = &placed {
                self.aliases.occupy(memory.id, range.clone());
                if checked.insert(memory.id) {
                    self.aliases.memories.entry(memory.id).or_default().forget_destroyed(objects);
                }
            }
            match placed {
                Some(placed) if !is_image => {
                    let images = covered.get(&resource.id).map_or(&[][..], Vec::as_slice);
                    self.save_new_buffer(objects, resource, placed, images)?
                }
                placed => self.save_new_image(objects, resource, placed, discarded)?,
            }
        }
        self.aliases.end_submit();
        Ok(())
    }

    fn place_of<'o>(&self, objects: &'o Objects, resource: &Object) -> Option<(&'o Binding, Range<u64>)> {
        let binding = objects.resources.bindings.get(&(resource.class, resource.handle))?;
        Some((binding, binding.offset..binding.offset + self.size_in_memory(resource)?))
    }

    /// Finds the images inside the new buffers, and adds the plain textures among them to the capture: their bytes
    /// would be saved anyway, and twice if a later submit named them. Reading any other image may rewrite its memory,
    /// which a buffer may have taken over.
    fn find_covered(&mut self, objects: &mut Objects) -> Covered {
        let mut buffers = FxHashMap::<u64, Vec<(u64, Range<u64>)>>::default();
        for buffer in self.mentions.submit.resources.iter().filter(|resource| resource.class == Class::Buffer) {
            if let Some((binding, range)) = self.place_of(objects, buffer) {
                buffers.entry(binding.memory.id).or_default().push((buffer.id, range));
            }
        }
        let mut covered = Covered::default();
        for handle in objects.resources.images.keys().take_while(|_| !buffers.is_empty()) {
            let Some(binding) = objects.resources.bindings.get(&(Class::Image, *handle)) else { continue };
            let around = buffers.get(&binding.memory.id).into_iter().flatten();
            for (buffer, outer) in around.filter(|(_, outer)| outer.contains(&binding.offset)) {
                let image = objects.get(Class::Image, *handle).filter(|image| !image.is_linear_image());
                let placed = image.and_then(|image| Some((Arc::clone(image), self.place_of(objects, image)?.1)));
                covered.entry(*buffer).or_default().extend(placed.filter(|(_, inner)| inner.end <= outer.end));
            }
        }
        let rewritable = Usage::COLOR_ATTACHMENT | Usage::DEPTH_STENCIL_ATTACHMENT | Usage::STORAGE;
        let is_texture = |image: &&Arc<Object>| {
            let state = &objects.resources.images[&image.handle];
            VkImageCreateInfo::of(&image.call).is_some_and(|info| !info.usage().intersects(rewritable))
                && state.is_readable
                && state.layouts.iter().all(|layout| has_contents(*layout))
        };
        let mut textures: Vec<_> = covered.values().flatten().map(|(image, _)| image).filter(is_texture).collect();
        textures.sort_by_key(|image| image.id);
        textures.into_iter().for_each(|image| _ = self.mention(objects, Class::Image, image.handle));
        covered
    }

    fn save_new_image(
        &mut self,
        objects: &Objects,
        image: &Arc<Object>,
        placed: Option<(&Binding, Range<u64>)>,
        discarded: &[bool],
    ) -> Result<(), CaptureFailure> {
        let Some(state) = objects.resources.images.get(&image.handle) else { return Ok(()) };
        let is_saved =
            |(index, layout): (usize, &vk::ImageLayout)| has_contents(*layout) && discarded.get(index) != Some(&true);
        let saved = state.layouts.iter().enumerate().filter(|part| is_saved(*part)).count();
        if saved == state.layouts.len() && state.is_readable {
            self.aliases.whole_images.insert(image.id);
        }
        let mut section = Section::Setup;
        if let Some((binding, range)) = &placed {
            let first = vk::ImageSubresource::default().aspect_mask(state.shape.format.aspects()[0]);
            // SAFETY: the image is live and linear.
            let pitch =
                || unsafe { self.device.api.get_image_subresource_layout(vk::Image::from_raw(image.handle), first) };
            let row_pitch = if image.is_linear_image() { pitch().row_pitch } else { 0 };
            let place = make!(retakeImagePlace(image: image.id, size: range.end - range.start, rowPitch: row_pitch));
            self.recording.call(Section::Setup, &place);
            // With no contents, it must not be started afresh while another has the memory.
            if saved > 0 && self.aliases.is_occupied(binding.memory.id, range) {
                section = Section::Frames;
            }
        }
        let is_coherent = placed.as_ref().is_none_or(|(binding, _)| self.is_coherent(&binding.memory));
        self.watches.add(objects, image, placed, is_coherent);
        self.save_image(objects, image, section, discarded)
    }

    fn save_new_buffer(
        &mut self,
        objects: &Objects,
        buffer: &Arc<Object>,
        (binding, range): (&Binding, Range<u64>),
        images: &[(Arc<Object>, Range<u64>)],
    ) -> Result<(), CaptureFailure> {
        let mut wanted = RangeSet::from([range.clone()]);
        for (_, inner) in images.iter().filter(|(image, _)| self.aliases.whole_images.contains(&image.id)) {
            wanted.remove(inner.clone());
        }
        if wanted.gaps(&range).next().is_some() {
            let detail =
                "bytes that lie under an image are saved as its texels, so data that a buffer keeps there may be lost";
            self.note(NoteKind::Remark, "buffers over images", detail);
        }
        if let Some(address) = objects.resources.addresses.of(buffer.handle) {
            self.aliases.occupy_addresses(binding.memory.id, &range, address);
        }
        let memory = self.aliases.memories.entry(binding.memory.id).or_default();
        let whole_words = wanted.iter().map(|piece| piece.start..piece.end / WORD_BYTES * WORD_BYTES);
        let whole_words: Vec<_> = whole_words.filter(|piece| !piece.is_empty()).collect();
        if has_plain_uses(buffer) {
            memory.saved.overlapping(&range).for_each(|saved| wanted.remove(saved.clone()));
        }
        memory.saved.extend(whole_words.iter().cloned());
        memory.savers.extend(whole_words.into_iter().map(|piece| (Arc::clone(buffer), piece)));

        let mut pieces = Vec::new();
        for piece in wanted {
            let reused =
                memory.occupied.overlapping(&piece).map(|other| other.start.max(piece.start)..other.end.min(piece.end));
            pieces.extend(memory.occupied.gaps(&piece).map(|fresh| (Section::Setup, fresh)));
            pieces.extend(reused.map(|reused| (Section::Frames, reused)));
        }
        let mut pieces =
            pieces.into_iter().map(|(section, piece)| (section, piece.start - range.start..piece.end - range.start));
        let is_coherent = self.is_coherent(&binding.memory);
        match self.watches.add(objects, buffer, Some((binding, range.clone())), is_coherent) {
            Some(bytes) if !self.contents.is_behind => {
                for (section, piece) in pieces {
                    store_bytes(
                        &mut self.recording,
                        section,
                        buffer,
                        piece.start,
                        &bytes[piece.start as usize..piece.end as usize],
                    );
                }
                Ok(())
            }
            _ => pieces.try_for_each(|(section, piece)| self.save_buffer(objects, buffer, section, piece)),
        }
    }
}

fn has_plain_uses(resource: &Object) -> bool {
    VkBufferCreateInfo::of(&resource.call).is_some_and(|info| {
        let wide = info.chained::<VkBufferUsageFlags2CreateInfo>().map(|wide| wide.usage().as_raw());
        wide.unwrap_or(info.usage().as_raw().into()) & !PLAIN_USES == 0
    })
}
