//! Sparse resources stay sparse in a replay. Only the memory that the capture binds is allocated.

mod ops;
mod support;

pub use ops::{SparseOp, add_op, undo_binds};
pub use support::{check_features, check_readable, keep_flags};

use crate::objects::Objects;
use crate::placement::{self, Place};
use ash::vk;
use rangemap::RangeSet;
use retake_format::Call;
use retake_replay::Error;
use retake_vulkan_schema::sparse::Bind;
use retake_vulkan_schema::view::vkQueueBindSparse;
use retake_vulkan_schema::{Class, View};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// An unbroken piece of a captured memory that is bound at some time. It is given memory as a buffer is.
pub struct Run {
    pub memory: u64,
    pub bytes: Range<u64>,
    pub needs: vk::MemoryRequirements,
    pub users: BTreeSet<(Class, u64)>,
    /// Where it lies in the replay.
    pub place: (vk::DeviceMemory, u64),
}

fn binds_in(calls: &[Call]) -> impl Iterator<Item = ((Class, u64), Bind)> {
    calls.iter().filter_map(vkQueueBindSparse::of).flat_map(|call| call.pBindInfo()).flat_map(|info| info.binds())
}

/// The run that holds a byte of a captured memory.
fn run_at(runs: &[Run], memory: u64, offset: u64) -> usize {
    runs.partition_point(|run| (run.memory, run.bytes.end) <= (memory, offset))
}

/// Lists the runs in `objects`, whose sparse resources have just been made. Refuses a driver that cuts them otherwise.
pub fn find_runs(objects: &mut Objects) -> Result<(), Error> {
    let (layouts, types) = (&objects.source.sparse.of, support::compare_layouts(objects)?);
    let backed = |(resource, bind)| Some((resource, layouts[&resource].backed(&bind)?));
    let backed: Vec<_> = binds_in(&objects.source.script.calls).filter_map(backed).collect();
    let mut memories = BTreeMap::<u64, RangeSet<u64>>::new();
    backed.iter().for_each(|(_, (memory, bytes))| memories.entry(*memory).or_default().insert(bytes.clone()));
    let run = |memory, bytes: Range<u64>| {
        let needs = vk::MemoryRequirements { size: bytes.end - bytes.start, alignment: 1, memory_type_bits: !0 };
        Run { memory, bytes, needs, users: BTreeSet::new(), place: Default::default() }
    };
    let runs = memories.into_iter().flat_map(|(memory, all)| all.into_iter().map(move |bytes| run(memory, bytes)));
    objects.sparse_runs = runs.collect();
    for (resource, (memory, bytes)) in &backed {
        let position = run_at(&objects.sparse_runs, *memory, bytes.start);
        let Run { needs, users, .. } = &mut objects.sparse_runs[position];
        needs.alignment = needs.alignment.max(layouts[resource].block_bytes);
        needs.memory_type_bits &= types[resource];
        users.insert(*resource);
    }
    let place = |(_, (memory, bytes)): &(_, (u64, Range<u64>))| Place::of(*memory, bytes);
    let groups = placement::aliases(&backed.iter().map(place).collect::<Vec<_>>());
    objects.aliased.extend(groups.into_iter().filter(|group| group.len() > 1).flatten().map(|at| backed[at].0));
    Ok(())
}

/// Makes the setup's binds, once the runs have their memory.
pub fn bind_setup(objects: &Objects) -> Result<(), Error> {
    let calls = objects.source.script.setup().iter().map(std::slice::from_ref);
    calls.flat_map(ops::by_resource).try_for_each(|(resource, binds)| ops::bind(objects, resource, &binds))
}
