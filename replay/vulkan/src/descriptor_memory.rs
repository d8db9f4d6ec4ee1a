//! Descriptor buffers and heaps. Each descriptor is made again, and written over the bytes that it had in the program.

mod catalogue;
mod layout;
mod remake;
mod trace;

pub use catalogue::{Catalogue, Place};
pub use layout::prepare_device;
pub use trace::{Storage, TraceBinding, TraceMapping};

use crate::addresses::Holder;
use crate::objects::Objects;
use crate::plan::HostOp;
use retake_format::Call;
use retake_replay::Error;
use retake_vulkan_schema::ranges::Ranges;
use retake_vulkan_schema::view::{retakeBufferContents, retakeDescriptorContents};
use retake_vulkan_schema::{View, make, set};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

/// What the capture has said of one buffer, with this replay's descriptors in it.
struct Shadow {
    bytes: Vec<u8>,
    /// Where those are given, apart from `pending`.
    known: Ranges,
    /// Given since the last batch.
    pending: Vec<Range<u64>>,
    /// Where plain contents have been written since then, with the program's own descriptors in them.
    spoilt: Vec<Range<u64>>,
}

/// Follows the host's calls while a plan is made.
pub struct Substitution {
    /// By number.
    descriptors: HashMap<u32, Vec<u8>>,
    /// By id.
    buffers: BTreeMap<u64, Shadow>,
}

impl Substitution {
    /// The script's objects must have been made.
    pub fn new(objects: &mut Objects) -> Result<Self, Error> {
        layout::check_set_layouts(objects)?;
        for (id, info) in objects.source.descriptors.embedded_samplers() {
            objects.create(make!(vkCreateSampler(pCreateInfo: info, pSampler: id)))?;
        }
        let remade = objects.source.descriptors.all().map(|it| Ok((it.number(), remake::descriptor(objects, it)?)));
        Ok(Self { descriptors: remade.collect::<Result<_, Error>>()?, buffers: BTreeMap::new() })
    }

    pub fn follow(&mut self, objects: &Objects, call: &Call) -> Result<(), Error> {
        if let Some(plain) = retakeBufferContents::of(call) {
            let shadow = self.buffers.get_mut(&plain.buffer().0);
            shadow.into_iter().for_each(|it| it.spoilt.push(plain.offset()..plain.offset() + plain.dataSize()));
        } else if let Some(contents) = retakeDescriptorContents::of(call)
            && let Some(buffer) = contents.buffer().info(objects)
        {
            let shadow = self.buffers.entry(contents.buffer().0).or_insert_with(|| {
                let (known, pending, spoilt) = Default::default();
                Shadow { bytes: vec![0; buffer.size() as usize], known, pending, spoilt }
            });
            let range = contents.offset()..contents.offset() + contents.size();
            assemble(
                objects,
                &self.descriptors,
                contents,
                &mut shadow.bytes[range.start as usize..range.end as usize],
            )?;
            shadow.pending.push(range);
        }
        Ok(())
    }

    /// The writes that must follow those of the calls since the last time.
    pub fn finish<'a>(&mut self) -> Vec<HostOp<'a>> {
        let mut writes = Vec::new();
        for (&id, shadow) in self.buffers.iter_mut().filter(|(_, it)| !it.pending.is_empty() || !it.spoilt.is_empty()) {
            shadow.known.extend(shadow.pending.iter().cloned());
            let spoilt = shadow.spoilt.drain(..).flat_map(|range| shadow.known.within(range));
            for Range { start, end } in Ranges::from_iter(spoilt.chain(shadow.pending.drain(..))).iter() {
                let bytes = shadow.bytes[start as usize..end as usize].to_vec();
                writes.push(HostOp::Descriptors { id, offset: start, bytes });
            }
        }
        writes
    }

    /// Substitutes the descriptors in the data of the command at a position, if it has any. Its addresses have then
    /// been moved too.
    pub fn update(&self, objects: &Objects, position: usize, call: &mut Call) -> Result<bool, Error> {
        let Some(contents) = Catalogue::contents_of_update(objects.source.script, position) else { return Ok(false) };
        let mut bytes = vec![0; contents.size() as usize];
        assemble(objects, &self.descriptors, contents, &mut bytes)?;
        set!(call, vkCmdUpdateBuffer { pData: &bytes[..] });
        Ok(true)
    }
}

/// Addresses are moved before the descriptors go in, so that none of those is taken for an address.
fn assemble(
    objects: &Objects,
    descriptors: &HashMap<u32, Vec<u8>>,
    contents: retakeDescriptorContents,
    bytes: &mut [u8],
) -> Result<(), Error> {
    let data = Catalogue::decode(objects.source, contents)?;
    match data.background {
        [] => bytes.fill(0),
        background => bytes.copy_from_slice(&objects.addresses.relocate(Holder::Other, background, contents.offset())),
    }
    for run in data.runs() {
        let descriptor = &descriptors[&run.descriptor];
        run.offsets().for_each(|offset| bytes[offset as usize..][..descriptor.len()].copy_from_slice(descriptor));
    }
    Ok(())
}
