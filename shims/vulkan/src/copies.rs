//! Changed copies of the program's structures, which are not the layer's to write to.

use crate::{linked, links, slice};
use ash::vk;
use retake_vulkan_schema::{STRUCTURES, TAGS};
use std::ffi::c_void;

/// More than any structure that a program chains to a device, a resource or a submit.
const LARGEST_LINK_BYTES: usize = 1024;
const PAGE_BYTES: usize = 4096;

/// What it hands out is good for as long as it lives.
#[derive(Default)]
pub struct StructCopies(Vec<Vec<u64>>);

impl StructCopies {
    unsafe fn keep_bytes(&mut self, start: *const u8, size: usize) -> *mut u8 {
        self.0.push(vec![0; size.div_ceil(8)]);
        let copy = self.0.last_mut().map_or(std::ptr::null_mut(), Vec::as_mut_ptr).cast::<u8>();
        // SAFETY: the caller has `size` bytes there, and the room was just made.
        unsafe { copy.copy_from_nonoverlapping(start, size) };
        copy
    }

    pub fn keep<T: Copy>(&mut self, value: &T) -> *mut T {
        // SAFETY: the size is the value's own.
        unsafe { self.keep_bytes(std::ptr::from_ref(value).cast(), size_of::<T>()).cast() }
    }

    /// Copies the links before a `T` in the chain at the writable `next`, and returns the pointer that leads to it.
    unsafe fn lead_to<T: vk::TaggedStructure>(&mut self, mut next: *mut *const c_void) -> Option<*mut *const c_void> {
        // SAFETY: each link's tag gives its size.
        unsafe {
            linked::<T>(*next)?;
            // The loader's own links are copied too: it walks them again after the call, when the copies are gone.
            for link in links(*next).take_while(|link| (**link).s_type != T::STRUCTURE_TYPE) {
                let copy = self.keep_bytes(link.cast(), size_of_link(link)).cast::<vk::BaseOutStructure>();
                *next = copy.cast();
                next = (&raw mut (*copy).p_next).cast();
            }
        }
        Some(next)
    }

    /// A writable copy of one link of a chain, in its place.
    pub unsafe fn link<T: vk::TaggedStructure + Copy>(&mut self, next: *mut *const c_void) -> Option<*mut T> {
        // SAFETY: the pointer leads to a `T`.
        unsafe {
            let next = self.lead_to::<T>(next)?;
            let copy = self.keep(&*(*next).cast::<T>());
            *next = copy.cast();
            Some(copy)
        }
    }

    pub unsafe fn unlink<T: vk::TaggedStructure>(&mut self, next: *mut *const c_void) {
        // SAFETY: the pointer leads to a link.
        unsafe {
            if let Some(next) = self.lead_to::<T>(next) {
                *next = (*(*next).cast::<vk::BaseInStructure>()).p_next.cast();
            }
        }
    }

    /// The address of a copy of some infos, each of `size` bytes, with no frame boundary in their chains.
    pub unsafe fn without_boundaries(&mut self, infos: u64, count: u32, size: usize) -> u64 {
        // SAFETY: the caller has that many infos there, and each starts as a link does.
        unsafe {
            let bytes = slice(infos as *const u8, count * size as u32);
            let copy = self.keep_bytes(bytes.as_ptr(), bytes.len());
            for info in (0..count as usize).map(|index| copy.add(index * size).cast::<vk::BaseOutStructure>()) {
                self.unlink::<vk::FrameBoundaryEXT>((&raw mut (*info).p_next).cast());
            }
            copy as u64
        }
    }
}

/// For a structure that the tables lack, as much as it could have and as can be read.
unsafe fn size_of_link(link: *const vk::BaseOutStructure) -> usize {
    // SAFETY: every link starts with its tag.
    let tag = unsafe { (*link).s_type.as_raw() } as u32;
    if let Some(id) = TAGS.binary_search_by_key(&tag, |row| row.0).ok().and_then(|row| TAGS[row].1) {
        return STRUCTURES[id as usize].size;
    }
    let in_page = PAGE_BYTES - link as usize % PAGE_BYTES;
    if in_page >= LARGEST_LINK_BYTES || is_readable(link as usize + in_page) { LARGEST_LINK_BYTES } else { in_page }
}

fn is_readable(address: usize) -> bool {
    // SAFETY: Linux reads the mask before it refuses the operation, which does not exist, so nothing changes.
    unsafe { libc::syscall(libc::SYS_rt_sigprocmask, -1, address, 0, 8) };
    std::io::Error::last_os_error().raw_os_error() != Some(libc::EFAULT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_changed_behind_an_unknown_one_at_the_end_of_what_can_be_read() {
        let theirs = vk::MemoryAllocateFlagsInfo::default().device_mask(3);
        let s_type = vk::StructureType::from_raw(0x7000_0000);
        // SAFETY: the unknown link fills the last bytes of the first page, and the chain is valid.
        unsafe {
            let access = libc::PROT_READ | libc::PROT_WRITE;
            let pages = libc::mmap(0 as _, 2 * PAGE_BYTES, access, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS, -1, 0);
            libc::mprotect(pages.add(PAGE_BYTES), PAGE_BYTES, libc::PROT_NONE);
            let unknown = pages.add(PAGE_BYTES).cast::<vk::BaseInStructure>().sub(1);
            unknown.write(vk::BaseInStructure { s_type, p_next: (&raw const theirs).cast(), ..Default::default() });
            let (mut copies, mut head) = (StructCopies::default(), unknown.cast_const().cast());
            (*copies.link::<vk::MemoryAllocateFlagsInfo>(&mut head).unwrap()).device_mask = 5;
            assert_eq!((theirs.device_mask, linked::<vk::MemoryAllocateFlagsInfo>(head).unwrap().device_mask), (3, 5));
        }
    }
}
