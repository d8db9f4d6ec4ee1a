//! A frame may copy the results of queries that an earlier frame made. No replay has those, so they are stored as data.

use super::Recorder;
use crate::tracking::Objects;
use ash::vk::{self, Handle, QueryResultFlags as Flags};
use retake_format::{Call, NoteKind};
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::{Class, Fields, cmd, make};
use rustc_hash::FxHashSet;

/// The pools and numbers of the queries that the captured frames have made or reset.
#[derive(Default)]
pub struct Written(FxHashSet<(u64, u32)>);

impl Recorder {
    /// The commands that stand for `call` in the capture: usually itself.
    pub(super) fn with_known_queries(&mut self, objects: &Objects, call: Call) -> Vec<Call> {
        match call.command {
            cmd::vkCmdEndQuery
            | cmd::vkCmdEndQueryIndexedEXT
            | cmd::vkCmdWriteTimestamp
            | cmd::vkCmdWriteTimestamp2 => {
                self.queries.0.insert((call.u64("queryPool"), call.u32("query")));
            }
            cmd::vkCmdResetQueryPool => self.queries.0.extend(named(&call)),
            cmd::vkCmdCopyQueryPoolResults if !named(&call).all(|query| self.queries.0.contains(&query)) => {
                let offsets = (0..).map(|index| call.u64("dstOffset") + index * call.u64("stride"));
                return named(&call)
                    .zip(offsets)
                    .filter_map(|(query, offset)| self.one_result(objects, &call, query, offset))
                    .collect();
            }
            _ => {}
        }
        vec![call]
    }

    fn one_result(&mut self, objects: &Objects, copy: &Call, (pool, query): (u64, u32), offset: u64) -> Option<Call> {
        if self.queries.0.contains(&(pool, query)) {
            return Some(copy.clone().with("firstQuery", query).with("queryCount", 1).with("dstOffset", offset));
        }
        if self.contents.is_behind {
            self.note(
                NoteKind::Unsupported,
                "vkCmdCopyQueryPoolResults",
                "it copies results from before the frame that were not ready",
            );
            return None;
        }
        let flags = Flags::from_raw(copy.u32("flags")) & !Flags::WAIT;
        let size = retake_vulkan_schema::query_result_bytes(objects.info(Class::QueryPool, pool), flags) as usize;
        let mut words = vec![0_u64; size.div_ceil(8)];
        let (api, pool) = (&self.device.api, vk::QueryPool::from_raw(pool));
        // SAFETY: the pool is live, and there is room for one result.
        let result = unsafe {
            (api.fp_v1_0().get_query_pool_results)(
                api.handle(),
                pool,
                query,
                1,
                size,
                words.as_mut_ptr().cast(),
                size as u64,
                flags,
            )
        };
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).take(size).collect();
        (result == vk::Result::SUCCESS || flags.contains(Flags::WITH_AVAILABILITY)).then(|| {
            make!(vkCmdUpdateBuffer(commandBuffer: copy.get("commandBuffer"), dstBuffer: copy.get("dstBuffer"), dstOffset: offset, pData: &bytes[..]))
        })
    }
}

fn named(call: &Call) -> impl Iterator<Item = (u64, u32)> + use<> {
    let (pool, first) = (call.u64("queryPool"), call.u32("firstQuery"));
    (first..first + call.u32("queryCount")).map(move |query| (pool, query))
}
