//! Unpacks the libraries that `build.rs` embedded, and switches them on through a program's environment.

use crate::error::Error;
use object::LittleEndian as Le;
use object::read::elf::{ElfFile64, Sym};
use retake_runtime::ListEntry;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

/// File names and contents.
static EMBEDDED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/shims.rs"));
const PROCESS_SHIM: &str = "libretake_process.so";
const GL_SHIM: &str = "libretake_gl.so";
const GL_LOOKUP_SHIM: &str = "libretake_gl_lookup.so";
const VULKAN_SHIM: &str = "libretake_vulkan.so";

/// The folder that the shims are unpacked in.
pub struct Shims(PathBuf);

impl Shims {
    /// The folder is named by its content, so that versions never mix.
    pub fn unpack() -> Result<Self, Error> {
        let mut hasher = blake3::Hasher::new();
        EMBEDDED.iter().for_each(|(_, bytes)| _ = hasher.update(bytes));
        let folder = loadable_folder()?.join(format!("shims-{}", &hasher.finalize().to_hex()[..16]));
        EMBEDDED.iter().try_for_each(|(name, bytes)| install(&folder.join(name), bytes))?;
        Ok(Self(folder))
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// The one that every process loads.
    pub(crate) fn process_shim(&self) -> PathBuf {
        self.0.join(PROCESS_SHIM)
    }

    /// What a process's environment must have for the shims to load. The process shim stands first.
    pub(crate) fn entries(&self, lookup_only: bool) -> Result<Vec<ListEntry>, Error> {
        let entry = |variable: &str, paths: &[PathBuf], default: &str| ListEntry {
            variable: variable.to_owned(),
            first: paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(":"),
            default: default.to_owned(),
        };
        let gl_shim = self.0.join(if lookup_only { GL_LOOKUP_SHIM } else { GL_SHIM });
        if lookup_only {
            let whole = fs::read(self.0.join(GL_SHIM));
            let edited = whole.and_then(|library| without_commands(&library).map_err(std::io::Error::other));
            install(&gl_shim, &edited.map_err(Error::file("unpack", &gl_shim))?)?;
        }
        // Every loader looks for implicit layers under `XDG_DATA_DIRS`, and puts them nearest to the program.
        install(&self.0.join("vulkan/implicit_layer.d/retake.json"), manifest(&self.0.join(VULKAN_SHIM)).as_bytes())?;
        Ok(vec![
            entry("LD_PRELOAD", &[self.process_shim(), gl_shim], ""),
            entry("XDG_DATA_DIRS", std::slice::from_ref(&self.0), "/usr/local/share:/usr/share"),
        ])
    }
}

/// The OpenGL shim with its commands and extensions made local, so that only a lookup can reach them.
fn without_commands(library: &[u8]) -> object::Result<Vec<u8>> {
    // A symbol's `st_info`, and the `st_other` that follows it.
    const LOCAL_FUNCTION: u8 = 2;
    const HIDDEN: u8 = 2;
    let file = ElfFile64::<Le>::parse(library)?;
    let (symbols, mut edited) = (file.elf_dynamic_symbol_table(), library.to_vec());
    for symbol in symbols.iter().filter(|symbol| !symbol.is_undefined(Le)) {
        let name = String::from_utf8_lossy(symbols.symbol_name(Le, symbol)?);
        let is_platform = name.starts_with("glX") || name.starts_with("egl");
        let is_extension = name.ends_with(char::is_uppercase) && !name.contains("GetProcAddress");
        let is_hidden = if is_platform { is_extension } else { name.starts_with("gl") };
        if is_hidden {
            let info = std::ptr::from_ref(&symbol.st_info).addr() - library.as_ptr().addr();
            edited[info..][..2].copy_from_slice(&[LOCAL_FUNCTION, HIDDEN]);
        }
    }
    Ok(edited)
}

fn manifest(library: &Path) -> String {
    let layer = serde_json::json!({
        "name": "VK_LAYER_RETAKE_capture",
        "type": "GLOBAL",
        "library_path": library,
        "api_version": "1.4.0",
        "implementation_version": "1",
        "description": "Retake's frame capture",
        "disable_environment": { "RETAKE_DISABLE_VULKAN": "1" },
    });
    serde_json::json!({ "file_format_version": "1.1.2", "layer": layer }).to_string()
}

/// Puts the entry at the head of whatever the program would otherwise be given.
pub fn prepend(command: &mut Command, ListEntry { variable, first, default }: &ListEntry) {
    let chosen =
        command.get_envs().find(|(name, _)| **name == **variable).and_then(|(_, value)| value.map(OsString::from));
    let rest = chosen.or_else(|| std::env::var_os(variable)).filter(|rest| !rest.is_empty()).unwrap_or(default.into());
    let first = OsStr::new(first);
    command.env(variable, if rest.is_empty() { first.to_owned() } else { [first, &rest].join(OsStr::new(":")) });
}

/// The private folder, or the user's cache where libraries cannot be loaded from that.
fn loadable_folder() -> Result<PathBuf, Error> {
    let cache = std::env::home_dir().map(|home| home.join(".cache/retake"));
    for folder in [retake_host::private_folder()?].into_iter().chain(cache) {
        // LD_PRELOAD splits at spaces and colons, and expands what follows a dollar.
        let nameable = folder.to_str().is_some_and(|path| !path.contains([' ', ':', '$']));
        let mount = || fs::create_dir_all(&folder).ok().and_then(|()| rustix::fs::statvfs(&folder).ok());
        if nameable && mount().is_some_and(|mount| !mount.f_flag.contains(rustix::fs::StatVfsMountFlags::NOEXEC)) {
            return Ok(folder);
        }
    }
    Err(Error::NoLoadableFolder)
}

/// Replaces the file whole, unless it is right already: a running game may have it mapped.
fn install(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    if fs::read(path).is_ok_and(|found| found == bytes) {
        return Ok(());
    }
    let written = (|| {
        let folder = retake_host::folder_of(path);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    })();
    tracing::debug!(?path, ?written, "unpacking");
    written.map_err(Error::file("unpack", path))
}
