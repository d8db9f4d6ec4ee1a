//! Lets one `LD_PRELOAD` serve both 64-bit and 32-bit programs.
//!
//! A 32-bit program, such as Wine's first loader or one of Steam's probes, must hand the variable on to the game, and
//! its dynamic loader complains of each 64-bit library there. So the paths go through the loader's `$PLATFORM`, which
//! leads to the shims in a 64-bit program and to empty libraries in a 32-bit one.

use std::ffi::CStr;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

const TOKEN: &str = "$PLATFORM";
/// What glibc makes of the token on x86-64. The token itself is for scripts and loaders that take it literally.
const NAMES_64: [&str; 4] = ["x86_64", "haswell", "xeon_phi", TOKEN];
const NAMES_32: [&str; 3] = ["i386", "i486", "i586"];
/// The folder of the empty libraries, which the other 32-bit names lead to.
pub const FOLDER_32: &str = "i686";

/// The path by which to preload what is in `folder`. It is the folder itself where the token cannot be relied on.
pub fn link(folder: &Path) -> PathBuf {
    let links = NAMES_64.map(|name| (name, ".")).into_iter().chain(NAMES_32.map(|name| (name, FOLDER_32)));
    let mut made = links.map(|(name, target)| std::os::unix::fs::symlink(target, folder.join(name)));
    let is_linked = made.all(|made| made.err().is_none_or(|error| error.kind() == ErrorKind::AlreadyExists));
    if is_linked && kernel_names_platform() { folder.join(TOKEN) } else { folder.to_owned() }
}

/// Without that, glibc drops a path that has the token.
fn kernel_names_platform() -> bool {
    // SAFETY: the value is 0, or the address of a string that lives as long as the process.
    unsafe {
        let name = libc::getauxval(libc::AT_PLATFORM);
        name != 0 && CStr::from_ptr(name as *const _) == c"x86_64"
    }
}

/// A 32-bit shared library with no code and no symbols.
pub fn empty_library() -> Vec<u8> {
    const HEADER: u32 = 52;
    const SEGMENT: u32 = 32;
    const DYNAMIC: u32 = HEADER + 3 * SEGMENT;
    const HASH: u32 = DYNAMIC + 6 * 8;
    const SYMBOLS: u32 = HASH + 16;
    const STRINGS: u32 = SYMBOLS + 16;
    const END: u32 = STRINGS + 4;
    const READ_WRITE: u32 = 6;
    let halves = |low: u32, high: u32| low | high << 16;
    let segment = |kind: u32, start: u32, end: u32, align: u32| {
        [kind, start, start, start, end - start, end - start, READ_WRITE, align]
    };
    let parts: [&[u32]; _] = [
        // The magic; 32 bits, little-endian, version 1; a shared object for the 386, with three segments.
        &[u32::from_le_bytes(*b"\x7fELF"), 0x01_01_01, 0, 0],
        &[halves(3, 3), 1, 0, HEADER, 0, 0, halves(HEADER, SEGMENT), halves(3, 0), 0],
        &segment(libc::PT_LOAD, 0, END, 4096),
        &segment(libc::PT_DYNAMIC, DYNAMIC, HASH, 4),
        // Without this, the loader would make the program's stack executable.
        &segment(libc::PT_GNU_STACK, 0, 0, 16),
        // DT_HASH, DT_STRTAB, DT_SYMTAB, DT_STRSZ, DT_SYMENT and the end.
        &[4, HASH, 5, STRINGS, 6, SYMBOLS, 10, 1, 11, 16, 0, 0],
        // One bucket and one chain; the rest is zeros.
        &[1, 1],
    ];
    let mut bytes: Vec<u8> = parts.concat().into_iter().flat_map(u32::to_le_bytes).collect();
    bytes.resize(END as usize, 0);
    bytes
}
