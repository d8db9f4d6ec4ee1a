//! Query pools, and the commands that name their queries.

use super::limits::{Checked, fits, in_buffer, require};
use retake_format::Call;
use retake_vulkan_schema::handle::VkQueryPool;
use retake_vulkan_schema::view::{OneQuery, QueryRange, VkQueryPoolCreateInfo, vkCmdCopyQueryPoolResults};
use retake_vulkan_schema::{Script, View};

const MAX_QUERIES: u32 = 1 << 24;

pub fn call(script: &Script, call: &Call) -> Checked {
    if let Some(pool) = VkQueryPoolCreateInfo::of(call) {
        require((1..=MAX_QUERIES).contains(&pool.queryCount()), "it has too many queries, or none")
    } else if let Some(one) = OneQuery::of(call) {
        in_pool(script, one.queryPool(), one.query(), 1).map(drop)
    } else if let Some(copy) = vkCmdCopyQueryPoolResults::of(call) {
        let pool = in_pool(script, copy.queryPool(), copy.firstQuery(), copy.queryCount())?;
        let before_last = u64::from(copy.queryCount().saturating_sub(1)).saturating_mul(copy.stride());
        in_buffer(
            script,
            copy.dstBuffer(),
            before_last.saturating_add(copy.dstOffset()),
            pool.result_bytes(copy.flags()),
        )
    } else if let Some(range) = QueryRange::of(call) {
        in_pool(script, range.queryPool(), range.firstQuery(), range.queryCount()).map(drop)
    } else {
        Ok(())
    }
}

fn in_pool(script: &Script, pool: VkQueryPool, first: u32, count: u32) -> Checked<VkQueryPoolCreateInfo<'_>> {
    let info = pool.info(script).ok_or("it names a query pool that does not exist")?;
    require(fits(first, count, info.queryCount()), "it names queries that a pool lacks").map(|()| info)
}
