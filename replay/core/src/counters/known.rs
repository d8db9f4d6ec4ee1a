//! The counters that Retake reads, and the part of the GPU that each tells of.

/// One of Retake's units, or the cores that several of them share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Vertex,
    Raster,
    /// They run every stage: vertex and fragment work in a draw, and compute work in a dispatch.
    Cores,
    Fragment,
    Texture,
    Blend,
    Memory,
    Compute,
    /// No unit.
    Gpu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// The percent of the time that the part is busy.
    Busy,
    /// The same, once it is divided by this other counter.
    ShareOf(&'static str),
    /// Of anything else.
    Percent,
    Bytes,
    Count,
}

#[derive(Debug)]
pub struct Known {
    pub name: &'static str,
    pub part: Part,
    pub scale: Scale,
    pub meaning: &'static str,
}

const fn row(name: &'static str, part: Part, scale: Scale, meaning: &'static str) -> Known {
    Known { name, part, scale, meaning }
}

use Part::*;
use Scale::*;

const AMD_ACTIVE: Scale = ShareOf("GRBM_2");
const NVIDIA_ACTIVE: Scale = ShareOf("NVML_GPM_METRIC_GRAPHICS_UTIL");

/// A driver's most telling counters come first, since a slow frame may not get every pass.
#[rustfmt::skip]
pub const TABLE: &[Known] = &[
    // RADV: radv_perfcounter.c in Mesa. It gives its hit ratios the unit of bytes, but they are percentages.
    row("VALU Busy", Cores, Busy, "vector arithmetic busy"),
    row("SALU Busy", Cores, Busy, "scalar arithmetic busy"),
    row("VRAM read size", Memory, Bytes, "read"),
    row("VRAM write size", Memory, Bytes, "written"),
    row("VMEM Load Instructions", Texture, Count, "fetch and buffer load instructions"),
    row("L0 cache hit ratio", Texture, Percent, "hits in the first cache"),
    row("L2 cache hit ratio", Memory, Percent, "hits in the L2 cache"),
    row("VALU Instructions", Cores, Count, "vector instructions"),
    row("Waves", Cores, Count, "waves"),
    row("GPU active cycles", Gpu, Count, "cycles"),

    // radeonsi gives only a block and a number. These are of the enum GRBM_PERF_SEL in Linux, and are the same on
    // every GPU that it has counters for; those of other blocks change with each generation.
    row("GRBM_11", Cores, AMD_ACTIVE, "waves in flight (SPI)"),
    row("GRBM_13", Texture, AMD_ACTIVE, "texture addressing busy (TA)"),
    row("GRBM_6", Blend, AMD_ACTIVE, "colour block busy (CB)"),
    row("GRBM_9", Raster, AMD_ACTIVE, "scan converter busy (SC)"),
    row("GRBM_8", Vertex, AMD_ACTIVE, "primitive assembly busy (PA)"),
    row("GRBM_7", Raster, AMD_ACTIVE, "depth block busy (DB)"),

    // ANV and iris: the files oa-*.xml in Mesa. Later GPUs call an EU an XVE.
    row("EU Active", Cores, Busy, "execution units busy"),
    row("XVE Active", Cores, Busy, "vector engines busy"),
    row("Samplers Busy", Texture, Busy, "samplers busy"),
    row("GTI Read Throughput", Memory, Bytes, "read"),
    row("GTI Write Throughput", Memory, Bytes, "written"),
    row("GPU Memory Byte Read", Memory, Bytes, "read"),
    row("GPU Memory Byte Write", Memory, Bytes, "written"),
    row("EU Stall", Cores, Percent, "execution units stalled"),
    row("XVE Stall", Cores, Percent, "vector engines stalled"),
    row("EU Thread Occupancy", Cores, Percent, "occupancy"),
    row("XVE Thread Occupancy", Cores, Percent, "occupancy"),
    row("XVE Threads Occupancy All", Cores, Percent, "occupancy"),
    row("Samplers Bottleneck", Texture, Percent, "held up by the samplers"),
    row("Sampler Texels", Texture, Count, "texels sampled"),
    row("Sampler Texels Misses", Texture, Count, "texels that missed the cache"),
    row("Sampler 2x2 Read", Texture, Count, "blocks of four texels sampled"),
    row("Rasterized Pixels", Raster, Count, "pixels rasterised"),
    row("Rasterizer Sample Output", Raster, Count, "samples rasterised"),
    row("Samples Blended", Blend, Count, "samples blended"),
    row("Pixel Blend", Blend, Count, "pixels blended"),
    row("VS Threads Dispatched", Vertex, Count, "vertex shader threads"),
    row("IA Vertex", Vertex, Count, "vertices"),
    row("FS Threads Dispatched", Fragment, Count, "fragment shader threads"),
    row("CS Threads Dispatched", Compute, Count, "compute shader threads"),
    row("VF Bottleneck", Vertex, Percent, "held up by vertex fetch"),
    row("VS Bottleneck", Vertex, Percent, "held up by the vertex shader"),
    row("Strip-Fans Bottleneck", Raster, Percent, "held up by triangle setup"),
    row("Hi-Depth Bottleneck", Raster, Percent, "held up by the early depth test"),

    // Turnip and freedreno: fd6_perfcntr.c in Mesa. It does not say over how many copies of a block the cycles are
    // summed, so they stay counts.
    row("PERF_PC_BUSY_CYCLES", Vertex, Count, "cycles of primitive control"),
    row("PERF_RAS_BUSY_CYCLES", Raster, Count, "cycles of the rasteriser"),
    row("PERF_SP_ALU_WORKING_CYCLES", Cores, Count, "cycles of arithmetic"),
    row("PERF_TP_BUSY_CYCLES", Texture, Count, "cycles of the texture processors"),
    row("PERF_RB_BUSY_CYCLES", Blend, Count, "cycles of the render back ends"),
    row("PERF_UCHE_BUSY_CYCLES", Memory, Count, "cycles of the L2 cache"),
    row("PERF_CP_BUSY_CYCLES", Gpu, Count, "cycles"),

    // NVIDIA: nvmlGpmMetricId_t in nvml.h. These are percentages of the wall clock's time, in some of which a replay
    // leaves the GPU idle.
    row("NVML_GPM_METRIC_SM_UTIL", Cores, NVIDIA_ACTIVE, "multiprocessors busy"),
    row("NVML_GPM_METRIC_FP32_UTIL", Cores, NVIDIA_ACTIVE, "32-bit arithmetic busy"),
    row("NVML_GPM_METRIC_FP16_UTIL", Cores, NVIDIA_ACTIVE, "16-bit arithmetic busy"),
    row("NVML_GPM_METRIC_INTEGER_UTIL", Cores, NVIDIA_ACTIVE, "integer arithmetic busy"),
    row("NVML_GPM_METRIC_DRAM_BW_UTIL", Memory, NVIDIA_ACTIVE, "memory bandwidth used"),
    row("NVML_GPM_METRIC_SM_OCCUPANCY", Cores, Percent, "occupancy"),
    row("NVML_GPM_METRIC_GRAPHICS_UTIL", Gpu, Percent, "GPU busy during the replay"),
];

/// By the driver's name for it.
pub fn find(counter: &str) -> Option<&'static Known> {
    TABLE.iter().find(|known| is_named(counter, known.name))
}

/// Versions of radeonsi pad a counter's number with more or fewer zeros.
pub(super) fn is_named(counter: &str, name: &str) -> bool {
    fn numbered(name: &str) -> Option<(&str, u32)> {
        name.rsplit_once('_').and_then(|(block, number)| Some((block, number.parse().ok()?)))
    }
    counter == name || numbered(name).is_some_and(|wanted| numbered(counter) == Some(wanted))
}
