//! Takes the program's addresses in this process. On a software driver, a device address is a pointer.

use super::captured;
use retake_vulkan_schema::Script;
use std::ops::Range;

const PAGE_BYTES: u64 = 4096;
/// A null pointer, with any offset, must go on faulting.
const LOWEST: u64 = 1 << 20;

/// Zeroed pages, which take no memory until they are written.
#[derive(Default)]
pub struct Reserved(pub(super) Vec<Range<u64>>);

impl Reserved {
    /// Call before the driver is loaded, or it may take some of them. Those that are taken already are left out.
    pub fn new(script: &Script) -> Self {
        let mut wanted = Vec::<Range<u64>>::new();
        for addresses in captured::buffers(script).into_iter().map(|buffer| buffer.addresses) {
            // A driver may need a little more than the buffer's size.
            let Some(end) = addresses.end.saturating_add(256).checked_next_multiple_of(PAGE_BYTES) else { continue };
            let start = addresses.start / PAGE_BYTES * PAGE_BYTES;
            match wanted.last_mut().filter(|last| start < last.end) {
                Some(last) => last.end = last.end.max(end),
                None => wanted.push(start..end),
            }
        }
        wanted.retain(|pages| pages.start >= LOWEST && take(pages));
        Self(wanted)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

fn take(pages: &Range<u64>) -> bool {
    let (start, bytes) = (pages.start as *mut libc::c_void, (pages.end - pages.start) as usize);
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: without MAP_FIXED the address is only a wish, so nothing that is mapped is replaced.
    unsafe {
        let given =
            libc::mmap(start, bytes, libc::PROT_READ | libc::PROT_WRITE, flags | libc::MAP_FIXED_NOREPLACE, -1, 0);
        // Kernels before 4.17 do not know that flag, and choose another place.
        if given != start && given != libc::MAP_FAILED {
            libc::munmap(given, bytes);
        }
        given == start
    }
}

impl Drop for Reserved {
    fn drop(&mut self) {
        for pages in &self.0 {
            // SAFETY: the pages are this value's, and it outlives the device that imports them.
            unsafe { libc::munmap(pages.start as _, (pages.end - pages.start) as usize) };
        }
    }
}
