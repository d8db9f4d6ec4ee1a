//! The size of a query's result.

use crate::Fields;
use ash::vk::{QueryResultFlags as Flags, QueryType};
use retake_format::Value;

/// What one query of a pool, given by its `VkQueryPoolCreateInfo`, writes.
pub fn query_result_bytes(pool: &Value, flags: Flags) -> u64 {
    let values = match QueryType::from_raw(pool.u32("queryType") as i32) {
        QueryType::PIPELINE_STATISTICS => pool.u32("pipelineStatistics").count_ones().into(),
        QueryType::TRANSFORM_FEEDBACK_STREAM_EXT => 2,
        _ => 1,
    };
    (values + u64::from(flags.contains(Flags::WITH_AVAILABILITY))) * if flags.contains(Flags::TYPE_64) { 8 } else { 4 }
}
