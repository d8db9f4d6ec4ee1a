//! Saves sparse resources: their bindings and resident blocks when the frame first names them, and then each bind of
//! theirs with the blocks that it brings in.

use super::contents::{CHUNK_BYTES, has_contents};
use super::{CaptureFailure, Recorder};
use crate::tracking::{Binding, Object, Objects};
use ash::vk;
use rangemap::RangeSet;
use retake_format::{Call, NoteKind, Section, Value};
use retake_vulkan_schema::images::Part;
use retake_vulkan_schema::sparse::{Bind, BlockTable, Span, TexelBox, bind_info};
use retake_vulkan_schema::view::{
    VkBindSparseInfo, VkSparseBufferMemoryBindInfo, VkSparseImageMemoryBindInfo, VkSparseImageOpaqueMemoryBindInfo,
    vkQueueBindSparse,
};
use retake_vulkan_schema::{Class, View, make, set};
use retake_vulkan_transfer::{Image, Job, in_jobs};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The capture's sparse resources, by class and handle.
#[derive(Default)]
pub struct SparseResources(BTreeMap<(Class, u64), Known>);

struct Known {
    resource: Arc<Object>,
    /// The blocks that have been bound in the frame since its contents were last saved.
    unsaved: Option<BlockTable>,
}

impl Recorder {
    /// Writes a new resource's layout and bindings into the setup. Returns whether it is sparse.
    pub(super) fn write_sparse(&mut self, objects: &mut Objects, resource: &Arc<Object>) -> bool {
        let Some(table) = objects.resources.sparse.table(resource) else { return false };
        let (key, binds) = ((resource.class, resource.id), table.binds());
        let is_strict = self.device.properties.sparse_properties.residency_non_resident_strict == vk::TRUE;
        self.recording.call(Section::Setup, &table.layout.call(key, is_strict));
        for backing in binds.iter().filter_map(|bind| bind.backing) {
            if let Some(memory) = objects.resources.sparse.memory(backing.memory).map(|memory| memory.handle) {
                self.mention(objects, Class::DeviceMemory, memory);
            }
        }
        if !binds.is_empty()
            && let Some(queue) = objects.resources.sparse.queue
            && let Some(queue) = self.mention(objects, Class::Queue, queue)
        {
            self.recording
                .call(Section::Setup, &make!(vkQueueBindSparse(queue: queue, pBindInfo: [bind_info(key, &binds)])));
        }
        self.note_uncertain(resource, &table);
        self.sparse
            .0
            .insert((resource.class, resource.handle), Known { resource: Arc::clone(resource), unsaved: None });
        true
    }

    fn note_uncertain(&mut self, image: &Object, table: &BlockTable) {
        if table.is_uncertain {
            let detail =
                "it is bound both by texels and by opaque ranges outside its mip tail, and which came last is not kept";
            self.note(NoteKind::Unsupported, format!("VkImage {}", image.id), detail);
        }
    }

    /// Stores a `vkQueueBindSparse` that is not yet tracked, one call for each batch. Binds of resources that the frame
    /// has not named are left out: if it names them later, they are part of the setup.
    pub fn bind_sparse(&mut self, call: &Call, unknown: &[u32]) {
        let (device, Some(whole)) = (Arc::clone(&self.device), vkQueueBindSparse::of(call)) else { return };
        let objects = &mut *device.objects();
        self.note_unknown(unknown);
        self.compare(objects);
        self.sparse.0.retain(|_, known| objects.is_live(&known.resource));
        for (position, batch) in whole.pBindInfo().enumerate() {
            let is_known = |class, handle| self.sparse.0.contains_key(&(class, handle));
            let buffers = batch.pBufferBinds().filter(|binds| is_known(Class::Buffer, binds.buffer().0));
            let opaque = batch.pImageOpaqueBinds().filter(|binds| is_known(Class::Image, binds.image().0));
            let images = batch.pImageBinds().filter(|binds| is_known(Class::Image, binds.image().0));
            let mut info = batch.to_value();
            set!(
                &mut info,
                VkBindSparseInfo {
                    pBufferBinds: buffers.map(VkSparseBufferMemoryBindInfo::to_value).collect::<Vec<Value>>(),
                    pImageOpaqueBinds: opaque.map(VkSparseImageOpaqueMemoryBindInfo::to_value).collect::<Vec<Value>>(),
                    pImageBinds: images.map(VkSparseImageMemoryBindInfo::to_value).collect::<Vec<Value>>()
                }
            );
            let fence = if position + 1 == whole.pBindInfo().len() { whole.fence().0 } else { 0 };
            let one = make!(vkQueueBindSparse(queue: whole.queue().0, pBindInfo: [info], fence: fence));
            self.store(objects, Call { thread: call.thread, ..one });
        }
    }

    /// The driver has that call, and it is tracked. Unless it `has_ended`, what it binds cannot be read.
    pub fn bound_sparse(&mut self, call: &Call, has_ended: bool) {
        let device = Arc::clone(&self.device);
        let (objects, mut changed) = (&*device.objects(), BTreeMap::new());
        let batches = vkQueueBindSparse::of(call).into_iter().flat_map(|call| call.pBindInfo());
        for (key, bind) in batches.flat_map(|batch: VkBindSparseInfo| objects.binds_of(batch)) {
            let Some(Known { resource, unsaved }) = self.sparse.0.get_mut(&key) else { continue };
            let entry =
                changed.entry(key).or_insert_with(|| (Arc::clone(resource), objects.resources.sparse.table(resource)));
            if let (_, Some(table)) = entry {
                unsaved.get_or_insert_with(|| BlockTable::new(table.layout.clone(), table.shape)).apply(&bind);
            }
        }
        for (key, (resource, table)) in changed {
            let Some(table) = table else { continue };
            self.note_uncertain(&resource, &table);
            self.watch_blocks(objects, &resource, &table);
            if !has_ended {
                self.sparse.0.entry(key).and_modify(|known| known.unsaved = None);
                self.note_unread_blocks(&resource);
            }
        }
    }

    fn note_unread_blocks(&mut self, resource: &Object) {
        let detail =
            "blocks were bound to it while a queue waited for the program, and what they held before is not saved";
        self.note(NoteKind::Approximate, format!("Vk{:?} {}", resource.class, resource.id), detail);
    }

    /// Saves the blocks that the frame has bound since the last submit.
    pub(super) fn save_bound_blocks(&mut self, objects: &Objects) -> Result<(), CaptureFailure> {
        let live = self.sparse.0.values_mut().filter(|known| objects.is_live(&known.resource));
        let unsaved: Vec<_> =
            live.filter_map(|known| Some((Arc::clone(&known.resource), known.unsaved.take()?))).collect();
        for (resource, mut table) in unsaved {
            table.retain(|memory| objects.resources.sparse.memory(memory).is_some());
            // A copy that is collected late would land in the wrong place among the frame's calls.
            if self.contents.is_behind {
                self.note_unread_blocks(&resource);
            } else {
                self.save_blocks(objects, &resource, &table, Some(Section::Frames), &[])?;
            }
        }
        Ok(())
    }

    /// Saves the first contents of a resource, if it is sparse. Returns whether it is.
    pub(super) fn save_sparse(
        &mut self,
        objects: &Objects,
        resource: &Arc<Object>,
        discarded: &[bool],
    ) -> Result<bool, CaptureFailure> {
        let Some(table) = objects.resources.sparse.table(resource) else { return Ok(false) };
        self.watch_blocks(objects, resource, &table);
        if let Some(state) = objects.resources.images.get(&resource.handle).filter(|_| resource.class == Class::Image) {
            self.recording
                .call(Section::Setup, &make!(retakeImageLayouts(image: resource.id, pLayouts: state.layouts.clone())));
            self.watches.add(objects, resource, None, true);
        }
        self.save_blocks(objects, resource, &table, None, discarded).map(|()| true)
    }

    /// With no `section`, blocks go into the setup, unless the frame has already used their memory under another name.
    fn save_blocks(
        &mut self,
        objects: &Objects,
        resource: &Object,
        table: &BlockTable,
        section: Option<Section>,
        discarded: &[bool],
    ) -> Result<(), CaptureFailure> {
        let binds = table.binds();
        let backed: Vec<_> = binds.iter().filter_map(|bind| table.layout.backed(bind)).collect();
        let is_reused = backed.iter().any(|(memory, bytes)| self.aliases.is_occupied(*memory, bytes));
        let section = section.unwrap_or(if is_reused { Section::Frames } else { Section::Setup });
        backed.into_iter().for_each(|(memory, bytes)| self.aliases.occupy(memory, bytes));
        if resource.class == Class::Image {
            return self.save_texels(objects, resource, table, section, discarded);
        }
        // Many blocks may lie on one piece of memory, which the replay gives them too.
        let mut saved = FxHashMap::<u64, RangeSet<u64>>::default();
        for (start, (memory, bytes)) in
            binds.iter().filter_map(|bind| Some((opaque_start(bind)?, table.layout.backed(bind)?)))
        {
            let saved = saved.entry(memory).or_default();
            for piece in saved.gaps(&bytes) {
                let inside = start + (piece.start - bytes.start)..start + (piece.end - bytes.start);
                self.save_buffer(objects, resource, section, inside)?;
            }
            saved.insert(bytes);
        }
        Ok(())
    }

    fn save_texels(
        &mut self,
        objects: &Objects,
        image: &Object,
        table: &BlockTable,
        section: Section,
        discarded: &[bool],
    ) -> Result<(), CaptureFailure> {
        let Some(state) = objects.resources.images.get(&image.handle) else { return Ok(()) };
        let (shape, resident) = (state.shape, table.resident_texels(CHUNK_BYTES));
        // An image that cannot be partly resident has no contents until all of it is bound.
        let is_usable =
            !table.layout.aspects.is_empty() || objects.resources.sparse.table(image).is_some_and(|all| all.is_full());
        let mut boxes = resident.unwrap_or_else(|| shape.parts().map(|part| TexelBox::whole(&shape, part)).collect());
        boxes.retain(|texels| {
            let is_needed = |index: usize| has_contents(state.layouts[index]) && discarded.get(index) != Some(&true);
            is_usable && shape.index(texels.part).is_some_and(is_needed)
        });
        if boxes.is_empty() {
            return Ok(());
        } else if shape.samples > 1 {
            return self.save_image(objects, image, section, discarded);
        }
        let mut parts: Vec<Part> = boxes.iter().map(|texels| texels.part).collect();
        parts.sort_by_key(|part| shape.index(*part));
        parts.dedup();
        let source = Image { handle: vk::Handle::from_raw(image.handle), shape };
        let read = |recorder: &mut Self, parts: &[Part]| {
            let is_wanted = |texels: &&TexelBox| {
                parts.binary_search_by_key(&shape.index(texels.part), |part| shape.index(*part)).is_ok()
            };
            let boxes: Vec<_> = boxes.iter().filter(is_wanted).copied().collect();
            for some in in_jobs(&boxes, |texels| texels.bytes(&shape)) {
                // SAFETY: the image is live, readable and in these layouts, and the route has brought it to this queue.
                let copy = |job: &mut Job| unsafe { job.read_boxes(&source, &state.layouts, some) };
                recorder.read_into(section, some.iter().map(|texels| texels.call(image.id, &shape)), copy)?;
            }
            Ok(())
        };
        self.read_parts(objects, image, state, &parts, read).map(drop)
    }

    /// Watches the blocks of a buffer that the host may write to, in place of those that it had.
    fn watch_blocks(&mut self, objects: &Objects, resource: &Arc<Object>, table: &BlockTable) {
        if resource.class != Class::Buffer {
            return;
        }
        self.watches.forget(resource);
        for bind in table.binds() {
            let Some((start, (memory, bytes))) = opaque_start(&bind).zip(table.layout.backed(&bind)) else { continue };
            let Some(memory) = objects.resources.sparse.memory(memory) else { continue };
            if self.memory_flags(memory).is_some_and(|flags| flags.contains(vk::MemoryPropertyFlags::HOST_VISIBLE)) {
                let (binding, is_coherent) =
                    (Binding { memory: Arc::clone(memory), offset: bytes.start }, self.is_coherent(memory));
                self.watches.add_piece(objects, resource, start, (&binding, bytes), is_coherent);
            }
        }
    }
}

fn opaque_start(bind: &Bind) -> Option<u64> {
    if let Span::Opaque { bytes, .. } = &bind.span { Some(bytes.start) } else { None }
}
