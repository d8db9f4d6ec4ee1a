//! The size of a query's result.

use crate::View;
use crate::view::VkQueryPoolCreateInfo;
use ash::vk::{QueryResultFlags as Flags, QueryType};
use retake_format::Value;

impl VkQueryPoolCreateInfo<'_> {
    /// What one of the pool's queries writes.
    pub fn result_bytes(self, flags: Flags) -> u64 {
        let values = match self.queryType() {
            QueryType::PIPELINE_STATISTICS => self.pipelineStatistics().as_raw().count_ones().into(),
            QueryType::TRANSFORM_FEEDBACK_STREAM_EXT => 2,
            _ => 1,
        };
        bytes(values, flags)
    }
}

/// What one query of a pool, given by its `VkQueryPoolCreateInfo`, writes.
#[deprecated = "a missing pool reads as one of single values; use `view::VkQueryPoolCreateInfo::result_bytes`"]
pub fn query_result_bytes(pool: &Value, flags: Flags) -> u64 {
    VkQueryPoolCreateInfo::of(pool).map_or(bytes(1, flags), |pool| pool.result_bytes(flags))
}

fn bytes(values: u64, flags: Flags) -> u64 {
    (values + u64::from(flags.contains(Flags::WITH_AVAILABILITY))) * if flags.contains(Flags::TYPE_64) { 8 } else { 4 }
}
