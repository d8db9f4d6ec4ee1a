//! What the host does to a sparse resource in a pass: bind it, start it afresh, and fill its blocks.

use super::{binds_in, run_at};
use crate::checked_script::CheckedScript;
use crate::objects::Objects;
use crate::plan::{HostOp, Layouts};
use crate::{adapt, failed};
use ash::vk::{self, ImageLayout as Layout};
use retake_format::{Call, Value};
use retake_replay::Error;
use retake_vulkan_schema::handle::VkImage;
use retake_vulkan_schema::sparse::{Bind, BlockTable, Span, TexelBox};
use retake_vulkan_schema::view::{retakeImageLayouts, retakeImageRegion};
use retake_vulkan_schema::{Class, View, cmd};
use retake_vulkan_transfer::{JOB_BYTES, Job};
use std::collections::BTreeMap;

pub enum SparseOp<'a> {
    /// It runs at once, so earlier jobs must have ended.
    Bind {
        resource: (Class, u64),
        binds: Vec<Bind>,
    },
    /// Unlike an ordinary image, it is not cleared: it may be far larger than its memory.
    Start {
        id: u64,
        layouts: Vec<Layout>,
    },
    Fill {
        id: u64,
        boxes: Vec<(TexelBox, &'a Value)>,
        bytes: u64,
    },
}

pub(super) fn by_resource(calls: &[Call]) -> BTreeMap<(Class, u64), Vec<Bind>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    binds_in(calls).for_each(|(resource, bind)| all.entry(resource).or_default().push(bind));
    all
}

/// Adds what a call does to a sparse resource. Returns `false` for any other call.
pub fn add_op<'a>(
    source: &CheckedScript<'a>,
    position: usize,
    planned: &mut Layouts,
    ops: &mut Vec<HostOp<'a>>,
) -> bool {
    let (script, is_setup) = (source.script, position < source.script.setup_calls);
    let call = &script.calls[position];
    let is_filled_by_boxes = |image: VkImage| {
        source.sparse.of.contains_key(&(Class::Image, image.0))
            && image.shape(script).is_some_and(|shape| shape.samples == 1)
    };
    if call.command == cmd::vkQueueBindSparse && !is_setup {
        let binds = by_resource(std::slice::from_ref(call)).into_iter();
        ops.extend(binds.map(|(resource, binds)| HostOp::Sparse(SparseOp::Bind { resource, binds })));
    } else if let Some(start) =
        retakeImageLayouts::of(call).filter(|start| is_setup && is_filled_by_boxes(start.image()))
    {
        let (id, layouts): (_, Vec<_>) = (start.image().0, start.pLayouts().map(adapt::layout).collect());
        planned.insert(id, layouts.clone());
        ops.push(HostOp::Sparse(SparseOp::Start { id, layouts }));
    } else if let Some(region) = retakeImageRegion::of(call) {
        let (image, filled) = (region.image().0, (region.texels(), region.pData()));
        match ops.last_mut() {
            Some(HostOp::Sparse(SparseOp::Fill { id, boxes, bytes })) if *id == image && *bytes < JOB_BYTES => {
                boxes.push(filled);
                *bytes += region.dataSize();
            }
            _ => ops.push(HostOp::Sparse(SparseOp::Fill { id: image, boxes: vec![filled], bytes: region.dataSize() })),
        }
    } else {
        return false;
    }
    true
}

/// The binds that put back the blocks which the frames change, and no others.
pub fn undo_binds<'a>(source: &CheckedScript) -> Vec<HostOp<'a>> {
    let (setup, frames) = source.script.calls.split_at(source.script.setup_calls);
    let setup = by_resource(setup);
    let undo = |(resource, later): ((Class, u64), Vec<Bind>)| {
        let shape = VkImage(resource.1).shape(source.script).filter(|_| resource.0 == Class::Image);
        let mut first = BlockTable::new(source.sparse.of[&resource].clone(), shape);
        setup.get(&resource).into_iter().flatten().for_each(|bind| first.apply(bind));
        let mut last = first.clone();
        later.iter().for_each(|bind| last.apply(bind));
        HostOp::Sparse(SparseOp::Bind { resource, binds: first.binds_from(&last) })
    };
    by_resource(frames).into_iter().map(undo).collect()
}

impl SparseOp<'_> {
    pub fn target(&self) -> (Class, u64) {
        match self {
            Self::Bind { resource, .. } => *resource,
            Self::Start { id, .. } | Self::Fill { id, .. } => (Class::Image, *id),
        }
    }

    pub fn run(&self, objects: &Objects, job: &mut Job, current: &mut Layouts) -> Result<(), Error> {
        match self {
            Self::Bind { resource, binds } => bind(objects, *resource, binds),
            Self::Start { id, layouts } => {
                current.insert(*id, layouts.clone());
                // SAFETY: the layouts were checked against the image.
                unsafe { job.start_image(&objects.image(*id)?, layouts) };
                Ok(())
            }
            Self::Fill { id, boxes, .. } => {
                let layouts =
                    current.get(id).ok_or_else(|| Error::Invalid(format!("VkImage {id} has texels and no layouts")))?;
                let loans = boxes.iter().map(|(_, data)| objects.source.lend(data)).collect::<Result<Vec<_>, _>>()?;
                let boxes: Vec<_> = boxes.iter().zip(&loans).map(|((texels, _), loan)| (*texels, &**loan)).collect();
                // SAFETY: the boxes were checked against the image.
                unsafe { job.write_boxes(&objects.image(*id)?, layouts, &boxes) }
                    .map_err(failed("filling a sparse image"))
            }
        }
    }
}

/// Makes some binds of one resource, and waits for them.
pub(super) fn bind(objects: &Objects, (class, id): (Class, u64), binds: &[Bind]) -> Result<(), Error> {
    let (mut opaque, mut boxes) = (Vec::new(), Vec::new());
    for bind in binds {
        let (memory, memory_offset) = bind.backing.map_or_else(Default::default, |backing| {
            let run = &objects.sparse_runs[run_at(&objects.sparse_runs, backing.memory, backing.offset)];
            (run.place.0, run.place.1 + (backing.offset - run.bytes.start))
        });
        match &bind.span {
            Span::Opaque { bytes, is_metadata } => {
                let flags = if *is_metadata { vk::SparseMemoryBindFlags::METADATA } else { Default::default() };
                let (resource_offset, size) = (bytes.start, bytes.end - bytes.start);
                opaque.push(vk::SparseMemoryBind { resource_offset, size, memory, memory_offset, flags });
            }
            Span::Texels(texels @ TexelBox { part, .. }) => {
                let subresource =
                    vk::ImageSubresource { aspect_mask: part.aspect, mip_level: part.mip, array_layer: part.layer };
                let ((offset, extent), flags) = (texels.vk(), Default::default());
                boxes.push(vk::SparseImageMemoryBind { subresource, offset, extent, memory, memory_offset, flags });
            }
        }
    }
    let device = objects.device;
    let queue = device.queues.for_binds.ok_or_else(|| device.lacks("a queue that binds sparse resources"))?;
    // SAFETY: the binds were checked against layouts that this driver shares, and replay has one thread.
    let run = |info: vk::BindSparseInfo| unsafe {
        let bound = device.api.queue_bind_sparse(queue, &[info], vk::Fence::null());
        bound.and_then(|()| device.api.queue_wait_idle(queue)).map_err(failed("binding a sparse resource"))
    };
    let info = vk::BindSparseInfo::default();
    if !opaque.is_empty() && class == Class::Buffer {
        run(info
            .buffer_binds(&[vk::SparseBufferMemoryBindInfo::default().buffer(objects.vk(class, id)?).binds(&opaque)]))?;
    } else if !opaque.is_empty() {
        let binds = vk::SparseImageOpaqueMemoryBindInfo::default().image(objects.vk(class, id)?).binds(&opaque);
        run(info.image_opaque_binds(&[binds]))?;
    }
    if !boxes.is_empty() {
        run(info.image_binds(&[vk::SparseImageMemoryBindInfo::default().image(objects.vk(class, id)?).binds(&boxes)]))?;
    }
    Ok(())
}
