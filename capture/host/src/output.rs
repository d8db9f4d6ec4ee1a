//! Results that are written whole or not at all.

use crate::folder_of;
use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// A file that takes its name only when it is finished. Until then, what had the name is untouched.
pub struct Output {
    path: PathBuf,
    place: Place,
}

enum Place {
    Beside(NamedTempFile),
    /// A device or a pipe, which cannot be replaced.
    Itself(File),
}

impl Output {
    pub fn create(path: &Path) -> io::Result<Self> {
        let old = path.metadata().ok();
        // A name such as /dev/stdout stands for a file that is open already.
        let is_stream = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start));
        if is_stream || old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Self { path: path.to_owned(), place: Place::Itself(File::options().append(true).open(path)?) });
        }
        if old.is_some() {
            File::options().write(true).open(path)?;
        }
        // A link stays a link, even to a file that is not there yet.
        let linked = || path.read_link().map(|target| folder_of(path).join(target));
        let path = path.canonicalize().or_else(|_| linked()).unwrap_or_else(|_| path.to_owned());
        let mut builder = tempfile::Builder::new();
        let file = builder.prefix(".retake-").permissions(Permissions::from_mode(0o666)).tempfile_in(folder_of(&path));
        // Its error would name a file that the user has never heard of.
        let file = file.map_err(|error| io::Error::from(error.kind()))?;
        old.map(|old| file.as_file().set_permissions(old.permissions())).transpose()?;
        Ok(Self { path, place: Place::Beside(file) })
    }

    pub fn file(&mut self) -> &mut File {
        match &mut self.place {
            Place::Beside(file) => file.as_file_mut(),
            Place::Itself(file) => file,
        }
    }

    pub fn finish(self) -> io::Result<()> {
        let Place::Beside(file) = self.place else { return Ok(()) };
        // A network file system reports a full disk only now.
        file.as_file().sync_data()?;
        file.persist(self.path).map(drop).map_err(|error| error.error)
    }
}

pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut output = Output::create(path)?;
    output.file().write_all(bytes)?;
    output.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unfinished_output_leaves_the_old_file_and_a_link_stays_one() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        std::os::unix::fs::symlink("file", &link).unwrap();
        write_whole(&link, b"old").unwrap();
        Output::create(&link).unwrap().file().write_all(b"half").unwrap();
        assert_eq!(std::fs::read(&file).unwrap(), b"old");
        assert!(link.is_symlink() && folder.path().read_dir().unwrap().count() == 2);
    }
}
