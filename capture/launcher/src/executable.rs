//! Recognises the programs that no library can be preloaded into.

use object::elf::{EM_X86_64, FileHeader64, PT_INTERP};
use object::read::elf::{FileHeader, ProgramHeader};
use object::{Endianness, FileKind, ReadCache};
use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// Why the shims do not load into a program. It displays as words to follow the program's name, with the cure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Obstacle {
    #[error("is setuid, setgid or has capabilities, so it ignores preloaded libraries; run a plain copy of it")]
    Privileged,
    #[error("is a 32-bit program, and the shims are 64-bit; run its 64-bit build if it has one")]
    Is32Bit,
    #[error(
        "runs in one of Wine's 32-bit processes, and the shims are 64-bit; use Wine's new WoW64, with \
         PROTON_USE_WOW64=1 or WINEARCH=wow64"
    )]
    Wine32Bit,
    #[error("is built for another processor; Retake captures x86-64 programs")]
    OtherProcessor,
    #[error("is statically linked, so it cannot load the shims; run a dynamically linked build")]
    Static,
    #[error("was started without the shims' environment; put `retake run --` right before it")]
    NoEnvironment,
    #[error(
        "runs in a sandbox that hides the shims; let it read and write Retake's folder, which `retake doctor` names"
    )]
    Sandboxed,
}

impl Obstacle {
    /// Whether the shims still load into the programs that this one starts. Steam starts games through a 32-bit helper.
    pub fn spares_children(self) -> bool {
        matches!(self, Self::Is32Bit | Self::Wine32Bit | Self::Static)
    }
}

/// What the file itself shows. A bare name is looked for on `PATH`.
pub fn obstacle(program: &Path) -> Option<Obstacle> {
    let path = find(program)?;
    let metadata = path.metadata().ok()?;
    let (user, group) = (rustix::process::getuid(), rustix::process::getgid());
    let changes_identity = (metadata.mode() & libc::S_ISUID != 0 && metadata.uid() != user.as_raw())
        || (metadata.mode() & libc::S_ISGID != 0 && metadata.gid() != group.as_raw());
    let has_capabilities = !user.is_root() && rustix::fs::getxattr(&path, "security.capability", &mut [0u8; 0]).is_ok();
    let file = File::open(&path).map(ReadCache::new).ok();
    let kind = file.as_ref().and_then(|file| FileKind::parse(file).ok());
    // The kernel ignores these bits on a script. A file that cannot be read is no script.
    if (changes_identity || has_capabilities) && (kind.is_some() || file.is_none()) {
        return Some(Obstacle::Privileged);
    }
    if kind? == FileKind::Elf32 {
        return Some(Obstacle::Is32Bit);
    }
    let file = file.as_ref()?;
    let header = FileHeader64::<Endianness>::parse(file).ok()?;
    let endian = header.endian().ok()?;
    if header.e_machine(endian) != EM_X86_64 {
        return Some(Obstacle::OtherProcessor);
    }
    let is_dynamic =
        header.program_headers(endian, file).ok()?.iter().any(|segment| segment.p_type(endian) == PT_INTERP);
    (!is_dynamic).then_some(Obstacle::Static)
}

fn find(program: &Path) -> Option<PathBuf> {
    if program.components().count() > 1 {
        return program.is_file().then(|| program.to_owned());
    }
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(program)).find(|path| path.is_file())
}
