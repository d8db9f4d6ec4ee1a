//! What a shim needs that glibc 2.17 lacks, so that it loads in old runtimes and needs no library beyond libc.
//!
//! The definitions are hidden, and only made under `cfg(embedded_shim)`, which the launcher's build script sets.
#![cfg_attr(not(embedded_shim), allow(dead_code))]

use libc::{c_char, c_int, c_void, dl_phdr_info, stat64};

// The unwinder, which would otherwise be libgcc_s.
#[cfg(embedded_shim)]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
unsafe extern "C" {}

macro_rules! stand_in {
    ($($name:literal => $function:ident,)*) => {$(
        #[cfg(embedded_shim)]
        std::arch::global_asm!(
            concat!(".globl ", $name, "\n.hidden ", $name, "\n", $name, ": jmp {}"),
            sym $function,
        );
    )*};
}

// The first three became functions in glibc 2.33, and the last came with 2.35.
stand_in! {
    "stat64" => stat,
    "lstat64" => lstat,
    "fstat64" => fstat,
    "_dl_find_object" => find_object,
}

unsafe extern "C" fn stat(path: *const c_char, out: *mut stat64) -> c_int {
    // SAFETY: here and below, the arguments are the caller's, and on x86-64 the kernel's structure is `stat64`.
    unsafe { libc::syscall(libc::SYS_stat, path, out) as c_int }
}

unsafe extern "C" fn lstat(path: *const c_char, out: *mut stat64) -> c_int {
    // SAFETY: as in `stat`.
    unsafe { libc::syscall(libc::SYS_lstat, path, out) as c_int }
}

unsafe extern "C" fn fstat(descriptor: c_int, out: *mut stat64) -> c_int {
    // SAFETY: as in `stat`.
    unsafe { libc::syscall(libc::SYS_fstat, descriptor, out) as c_int }
}

/// The head of `struct dl_find_object`. The unwinder reads only the last field.
#[repr(C)]
struct FoundObject {
    unused: [usize; 4],
    eh_frame: usize,
}

unsafe extern "C" fn find_object(address: usize, out: *mut FoundObject) -> c_int {
    unsafe extern "C" fn visit(object: *mut dl_phdr_info, _: usize, address: *mut c_void) -> c_int {
        // SAFETY: the loader passes a live object, and `find_object` its own variable.
        let (object, address) = unsafe { (&*object, &mut *address.cast::<usize>()) };
        // SAFETY: the object has that many headers.
        let headers = unsafe { std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
        let start = |header: &libc::Elf64_Phdr| object.dlpi_addr.wrapping_add(header.p_vaddr) as usize;
        let mut loaded = headers.iter().filter(|header| header.p_type == libc::PT_LOAD);
        if !loaded.any(|header| address.wrapping_sub(start(header)) < header.p_memsz as usize) {
            return 0;
        }
        *address = headers.iter().find(|header| header.p_type == libc::PT_GNU_EH_FRAME).map_or(0, start);
        1
    }
    // `visit` replaces the address by that of its object's table.
    let mut eh_frame = address;
    // SAFETY: `visit` is given what it expects, and `out` is the caller's to be filled.
    unsafe {
        if libc::dl_iterate_phdr(Some(visit), (&raw mut eh_frame).cast()) == 0 {
            return -1;
        }
        out.write(FoundObject { unused: [0; 4], eh_frame });
    }
    0
}
