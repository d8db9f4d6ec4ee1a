//! Everything between a stranger's file and a driver: the reader, the outlines, and the checks of each call.
#![no_main]

use retake_format::{Api, Capture, Value};
use retake_gl_schema::pixels::PixelStore;
use retake_gl_schema::size::PointerState;
use retake_gl_schema::{Class, Source, lower};
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::sync::LazyLock;

/// It has no name, so that nothing is left behind however the fuzzer ends.
static FILE: LazyLock<File> = LazyLock::new(|| tempfile::tempfile_in("/dev/shm").unwrap());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let bytes = retake_fuzz::seal(input).unwrap_or_else(|| input.to_vec());
    FILE.write_all_at(&bytes, 0).and_then(|()| FILE.set_len(bytes.len() as u64)).unwrap();
    let Ok(capture) = Capture::open(format!("/proc/self/fd/{}", FILE.as_raw_fd()).as_ref()) else { return };
    capture.verify_checksums().ok();
    capture.frames().iter().for_each(|frame| _ = capture.picture(frame));
    match capture.description().api {
        Api::OpenGl | Api::OpenGlEs => {
            opengl(&FakeDriver { capture: &capture, has_buffers: input.len().is_multiple_of(2) })
        }
        Api::Vulkan => vulkan(&FakeDriver { capture: &capture, has_buffers: false }),
    }
});

// Real captures serve as seeds: what is mutated is their unpacked form.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, _seed: u32| {
    let unsealed = retake_fuzz::unseal(&data[..size]).filter(|unsealed| unsealed.len() <= max_size);
    let size =
        unsealed.inspect(|unsealed| data[..unsealed.len()].copy_from_slice(unsealed)).map_or(size, |new| new.len());
    libfuzzer_sys::fuzzer_mutate(data, size, max_size)
});

/// Answers what the checks would ask of a driver.
#[derive(Clone, Copy)]
struct FakeDriver<'a> {
    capture: &'a Capture,
    has_buffers: bool,
}

fn opengl(driver: &FakeDriver) {
    let Ok(script) = retake_replay_gl::Script::load(driver.capture) else { return };
    for (args, _) in &script.stream.calls {
        if lower::check_sizes(*args, driver, driver).is_ok() {
            lower::lower(*args, &mut { *driver });
        }
    }
}

fn vulkan(driver: &FakeDriver) {
    let Ok(script) = retake_vulkan_schema::Script::read(driver.capture) else { return };
    if let Ok(frames) = retake_vulkan_schema::schedule::schedule(&script) {
        retake_vulkan_schema::outline_of(&script, &frames);
    }
    script.calls.iter().for_each(|call| _ = retake_vulkan_schema::Prepared::new(call, driver));
}

impl lower::Resolve for FakeDriver<'_> {
    fn object(&mut self, _: Class, name: u64) -> u64 {
        name
    }

    fn bytes<'a>(&'a self, value: &'a Value) -> Option<&'a [u8]> {
        self.capture.bytes(value).ok()?
    }
}

impl PointerState for FakeDriver<'_> {
    fn has_buffer(&self, _: Source) -> bool {
        self.has_buffers
    }

    fn unpack(&self) -> PixelStore {
        PixelStore::default()
    }
}

impl retake_vulkan_schema::Resolver for FakeDriver<'_> {
    fn handle(&self, _: retake_vulkan_schema::Class, id: u64) -> Option<u64> {
        Some(id)
    }

    fn blob(&self, id: retake_format::BlobId) -> Option<&[u8]> {
        self.capture.blob(id).ok()
    }
}
