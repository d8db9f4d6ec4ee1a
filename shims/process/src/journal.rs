//! Writes the launcher's journal. After `new`, nothing here allocates.

use retake_runtime::journal::{BECOMING, FILE_NAME, LOADED, STARTING};
use retake_runtime::{Config, names};
use std::ffi::{CStr, CString};
use std::io::IoSlice;
use std::os::unix::ffi::OsStringExt;

pub struct Journal {
    file: CString,
    /// A file that outlives the launcher, so that only a sandbox can make it vanish.
    shim: CString,
    hidden: String,
    launcher: u32,
}

impl Journal {
    pub fn new(config: &Config) -> Option<Self> {
        let file = CString::new(config.folder.join(FILE_NAME).into_os_string().into_vec()).ok()?;
        let shim = CString::new(config.entries.first()?.first.split(':').next()?).ok()?;
        let folder = config.folder.parent()?.display();
        let hidden = format!(" cannot be captured: a sandbox hides the shims; let it read and write {folder}\n");
        Some(Self { file, shim, hidden, launcher: config.launcher })
    }

    /// False once the launcher has ended, and inside a sandbox that hides it.
    pub fn is_open(&self) -> bool {
        exists(&self.file)
    }

    pub fn note_loaded(&self) {
        self.append([&[LOADED], names::of_this_process(None).as_bytes(), b"\0"]);
    }

    pub fn note_starting(&self, path: &CStr, replaces_process: bool) {
        if !exists(&self.shim) {
            return write(libc::STDERR_FILENO, [b"retake: ", path.to_bytes(), self.hidden.as_bytes()]);
        }
        let is_launched = replaces_process && std::os::unix::process::parent_id() == self.launcher;
        let tag = if is_launched { BECOMING } else { STARTING };
        let (path, mut folder) = (path.to_bytes_with_nul(), [0; 1024]);
        // SAFETY: the length is the buffer's own. The system call, unlike libc's function, never allocates.
        let length = unsafe { libc::syscall(libc::SYS_getcwd, folder.as_mut_ptr(), folder.len()) };
        if path[0] != b'/' && path.contains(&b'/') && length > 0 {
            self.append([&[tag], &folder[..length as usize - 1], b"/", path]);
        } else {
            self.append([&[tag], path]);
        }
    }

    fn append<const N: usize>(&self, parts: [&[u8]; N]) {
        // SAFETY: the path is a C string, and the descriptor is closed by no one else.
        unsafe {
            let file = libc::open(self.file.as_ptr(), libc::O_WRONLY | libc::O_APPEND | libc::O_CLOEXEC);
            if file >= 0 {
                write(file, parts);
                libc::close(file);
            }
        }
    }
}

fn exists(path: &CStr) -> bool {
    // SAFETY: the path is a C string.
    unsafe { libc::access(path.as_ptr(), libc::F_OK) == 0 }
}

fn write<const N: usize>(descriptor: i32, parts: [&[u8]; N]) {
    // SAFETY: `IoSlice` is laid out as `iovec`.
    unsafe { libc::writev(descriptor, parts.map(IoSlice::new).as_ptr().cast(), N as i32) };
}
