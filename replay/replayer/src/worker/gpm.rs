//! NVIDIA's GPU Performance Monitoring, through NVML. It samples the whole GPU too seldom to tell draws apart, so it
//! is read around a loop of passes. NVML's safe wrapper does not cover it.

use nvml_wrapper_sys::bindings::{self as nvml, NvmlLib, nvmlDevice_t, nvmlGpmSample_t, nvmlReturn_t};
use retake_replay::Error;
use retake_replay::counters::{Counting, Sample, Source, WHOLE_FRAME};
use std::ffi::CString;
use std::ptr::null_mut;
use std::time::{Duration, Instant};

/// NVML asks for more than 100 ms between two samples.
const LOOP: Duration = Duration::from_millis(500);
const SUCCESS: nvmlReturn_t = nvml::nvmlReturn_enum_NVML_SUCCESS;
const METRICS: [(&str, u32); 7] = [
    ("NVML_GPM_METRIC_GRAPHICS_UTIL", nvml::nvmlGpmMetricId_t_NVML_GPM_METRIC_GRAPHICS_UTIL),
    ("NVML_GPM_METRIC_SM_UTIL", nvml::nvmlGpmMetricId_t_NVML_GPM_METRIC_SM_UTIL),
    ("NVML_GPM_METRIC_SM_OCCUPANCY", nvml::nvmlGpmMetricId_t_NVML_GPM_METRIC_SM_OCCUPANCY),
    ("NVML_GPM_METRIC_INTEGER_UTIL", nvml::nvmlGpmMetricId_t_NVML_GPM_METRIC_INTEGER_UTIL),
    ("NVML_GPM_METRIC_DRAM_BW_UTIL", nvml::nvmlGpmMetricId_t_NVML_GPM_METRIC_DRAM_BW_UTIL),
    ("NVML_GPM_METRIC_FP32_UTIL", nvml::nvmlGpmMetricId_t_NVML_GPM_METRIC_FP32_UTIL),
    ("NVML_GPM_METRIC_FP16_UTIL", nvml::nvmlGpmMetricId_t_NVML_GPM_METRIC_FP16_UTIL),
];

/// Calls a function that an older library may lack.
macro_rules! call {
    ($library:expr, $function:ident($($argument:expr),*)) => {
        check(stringify!($function), $library.$function.as_ref().ok().map(|function| function($($argument),*)))
    };
}

struct Gpm<'p> {
    player: &'p mut dyn Counting,
    library: NvmlLib,
    device: nvmlDevice_t,
    samples: [nvmlGpmSample_t; 2],
}

/// `None` unless the player's device is one that NVML knows.
pub fn open<'p>(player: &'p mut dyn Counting) -> Result<Option<Box<dyn Source + 'p>>, Error> {
    // SAFETY: this is NVIDIA's library, and starting it has no precondition.
    let library = unsafe { NvmlLib::new("libnvidia-ml.so.1").ok().filter(|it| call!(it, nvmlInit_v2()).is_ok()) };
    let Some(library) = library else { return Ok(None) };
    let uuid = player.device_uuid().map(uuid_text);
    let mut gpm = Gpm { player, library, device: null_mut(), samples: [null_mut(); 2] };
    // SAFETY: the text ends in a zero.
    let find = |uuid: CString| unsafe { call!(gpm.library, nvmlDeviceGetHandleByUUID(uuid.as_ptr(), &mut gpm.device)) };
    if uuid.map(find).is_none_or(|found| found.is_err()) {
        return Ok(None);
    }
    let mut support = nvml::nvmlGpmSupport_t { version: nvml::NVML_GPM_SUPPORT_VERSION, isSupportedDevice: 0 };
    // SAFETY: the device is NVML's, and the structure says its version.
    unsafe { call!(gpm.library, nvmlGpmQueryDeviceSupport(gpm.device, &mut support)) }?;
    if support.isSupportedDevice == 0 {
        return Err(Error::Unavailable(
            "NVML has them only for Hopper and some later GPUs, and not for this one".into(),
        ));
    }
    for sample in &mut gpm.samples {
        // SAFETY: it writes one handle.
        unsafe { call!(gpm.library, nvmlGpmSampleAlloc(sample)) }?;
    }
    Ok(Some(Box::new(gpm)))
}

/// As NVML writes the UUID that Vulkan and OpenGL give.
fn uuid_text(uuid: [u8; 16]) -> CString {
    let hex = format!("{:032x}", u128::from_be_bytes(uuid));
    let text = format!("GPU-{}", [0..8, 8..12, 12..16, 16..20, 20..32].map(|digits| &hex[digits]).join("-"));
    CString::new(text).expect("digits and dashes hold no zero")
}

fn check(function: &str, result: Option<nvmlReturn_t>) -> Result<(), Error> {
    Err(Error::Unavailable(match result {
        Some(SUCCESS) => return Ok(()),
        Some(nvml::nvmlReturn_enum_NVML_ERROR_NO_PERMISSION) => {
            format!("{function} gave NVML_ERROR_NO_PERMISSION; run as root, or as a user who may open /dev/nvidia*")
        }
        Some(nvml::nvmlReturn_enum_NVML_ERROR_NOT_SUPPORTED) => format!("this GPU does not support {function}"),
        Some(error) => format!("{function} gave NVML's error {error}"),
        None => format!("this NVIDIA driver is too old to have {function}"),
    }))
}

impl Source for Gpm<'_> {
    fn name(&self) -> &'static str {
        "NVML GPM"
    }

    fn offered(&self) -> Vec<String> {
        METRICS.iter().map(|(name, _)| name.to_string()).collect()
    }

    fn fits_one_pass(&self, _: &[&str]) -> bool {
        true
    }

    fn read(&mut self, counters: &[&str], _: &[usize]) -> Result<Vec<Sample>, Error> {
        let [sample1, sample2] = self.samples;
        // SAFETY: the device and the sample are NVML's.
        let take = |sample| unsafe { call!(self.library, nvmlGpmSampleGet(self.device, sample)) };
        take(sample1)?;
        let start = Instant::now();
        while self.player.play_plainly().map(|()| start.elapsed() < LOOP)? {}
        take(sample2)?;

        // SAFETY: all zeroes are a valid request.
        let mut request: nvml::nvmlGpmMetricsGet_t = unsafe { std::mem::zeroed() };
        (request.version, request.numMetrics) = (nvml::NVML_GPM_METRICS_GET_VERSION, METRICS.len() as u32);
        (request.sample1, request.sample2) = (sample1, sample2);
        request.metrics.iter_mut().zip(METRICS).for_each(|(metric, (_, id))| metric.metricId = id);
        // SAFETY: it has room for as many metrics as it states.
        unsafe { call!(self.library, nvmlGpmMetricsGet(&mut request)) }?;
        let value = |name: &&str| {
            let metric = &request.metrics[METRICS.iter().position(|(own, _)| own == name)?];
            (metric.nvmlReturn == SUCCESS).then_some(metric.value)
        };
        Ok(vec![(WHOLE_FRAME, counters.iter().map(value).collect())])
    }
}

impl Drop for Gpm<'_> {
    fn drop(&mut self) {
        // SAFETY: the samples are not used again, and the library was started.
        unsafe {
            let made = self.samples.into_iter().filter(|sample| !sample.is_null());
            made.for_each(|sample| _ = call!(self.library, nvmlGpmSampleFree(sample)));
            _ = call!(self.library, nvmlShutdown());
        }
    }
}
