//! A frame may copy the results of queries that an earlier frame made. No replay has those, so they are stored as data.

use super::Recorder;
use crate::tracking::Objects;
use ash::vk::{self, Handle, QueryResultFlags as Flags};
use retake_format::{Call, NoteKind};
use retake_vulkan_schema::view::{OneQuery, QueryRange, vkCmdCopyQueryPoolResults};
use retake_vulkan_schema::{Operation, View, cmd, make, operation, set};
use rustc_hash::FxHashSet;

/// The pools and numbers of the queries that the captured frames have made or reset.
#[derive(Default)]
pub struct Written(FxHashSet<(u64, u32)>);

impl Recorder {
    /// The commands that stand for `call` in the capture: usually itself.
    pub(super) fn with_known_queries(&mut self, objects: &Objects, call: Call) -> Vec<Call> {
        if let Some(one) = OneQuery::of(&call).filter(|_| operation(call.command) != Operation::BeginQuery) {
            self.queries.0.insert((one.queryPool().0, one.query()));
        } else if call.command == cmd::vkCmdResetQueryPool {
            self.queries.0.extend(named(&call));
        } else if let Some(copy) = vkCmdCopyQueryPoolResults::of(&call)
            && !named(&call).all(|query| self.queries.0.contains(&query))
        {
            let offsets = (0..).map(|index| copy.dstOffset() + index * copy.stride());
            let each = |((pool, query), offset): ((u64, u32), u64)| {
                if !self.queries.0.contains(&(pool, query)) {
                    return self.earlier_result(objects, copy, query, offset);
                }
                let mut one = call.clone();
                set!(&mut one, vkCmdCopyQueryPoolResults { firstQuery: query, queryCount: 1, dstOffset: offset });
                Some(one)
            };
            return named(&call).zip(offsets).filter_map(each).collect();
        }
        vec![call]
    }

    /// The command that writes what the copy would.
    fn earlier_result(
        &mut self,
        objects: &Objects,
        copy: vkCmdCopyQueryPoolResults,
        query: u32,
        offset: u64,
    ) -> Option<Call> {
        if self.contents.is_behind {
            self.note(
                NoteKind::Unsupported,
                "vkCmdCopyQueryPoolResults",
                "it copies results from before the frame that were not ready",
            );
            return None;
        }
        let flags = copy.flags() & !Flags::WAIT;
        let Some(size) = copy.queryPool().info(objects).map(|pool| pool.result_bytes(flags) as usize) else {
            self.note(NoteKind::Unsupported, "vkCmdCopyQueryPoolResults", "it names a VkQueryPool that does not exist");
            return None;
        };
        let mut words = vec![0_u64; size.div_ceil(8)];
        let (api, pool) = (&self.device.api, vk::QueryPool::from_raw(copy.queryPool().0));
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
        if !matches!(result, vk::Result::SUCCESS | vk::Result::NOT_READY) {
            let detail = format!("it copies results from before the frame that could not be read ({result:?})");
            self.note(NoteKind::Unsupported, "vkCmdCopyQueryPoolResults", detail);
            return None;
        }
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).take(size).collect();
        (result == vk::Result::SUCCESS || flags.contains(Flags::WITH_AVAILABILITY)).then(|| {
            make!(vkCmdUpdateBuffer(commandBuffer: copy.commandBuffer().0, dstBuffer: copy.dstBuffer().0, dstOffset: offset, pData: &bytes[..]))
        })
    }
}

fn named(call: &Call) -> impl Iterator<Item = (u64, u32)> {
    QueryRange::of(call).into_iter().flat_map(|range| {
        (range.firstQuery()..range.firstQuery() + range.queryCount()).map(move |query| (range.queryPool().0, query))
    })
}
