//! Unpacks the libraries that `build.rs` embedded, and switches them on through a program's environment.

use crate::error::Error;
use crate::platforms;
use object::LittleEndian as Le;
use object::read::elf::{ElfFile64, Sym};
use retake_runtime::{ListEntry, Placement};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// File names and contents.
static EMBEDDED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/shims.rs"));
const PROCESS_SHIM: &str = "libretake_process.so";
const GL_SHIM: &str = "libretake_gl.so";
const GL_LOOKUP_SHIM: &str = "libretake_gl_lookup.so";
const VULKAN_SHIM: &str = "libretake_vulkan.so";
/// Where a loader looks for implicit layers, under each folder of `XDG_DATA_DIRS`.
const LAYERS: &str = "vulkan/implicit_layer.d";
const MANIFEST: &str = "retake.json";
/// A second folder for the manifest, which a container is not told of and so does not mask.
const SPARE: &str = "spare";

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

    pub(crate) fn manifest(&self) -> PathBuf {
        self.0.join(LAYERS).join(MANIFEST)
    }

    /// What a process's environment must have for the shims to load. The process shim stands first.
    pub(crate) fn entries(&self, lookup_only: bool) -> Result<Vec<ListEntry>, Error> {
        let entry = |variable: &str, paths: &[&Path], placement| ListEntry {
            variable: variable.to_owned(),
            first: paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(":"),
            default: if variable == "XDG_DATA_DIRS" { "/usr/local/share:/usr/share" } else { "" }.to_owned(),
            placement,
        };
        let preloaded = [PROCESS_SHIM, if lookup_only { GL_LOOKUP_SHIM } else { GL_SHIM }];
        let gl_shim = self.0.join(preloaded[1]);
        if lookup_only {
            let whole = fs::read(self.0.join(GL_SHIM));
            let edited = whole.and_then(|library| without_commands(&library).map_err(std::io::Error::other));
            install(&gl_shim, &edited.map_err(Error::file("unpack", &gl_shim))?)?;
        }
        for name in preloaded {
            install(&self.0.join(platforms::FOLDER_32).join(name), &platforms::empty_library())?;
        }
        let (libraries, spare) = (platforms::link(&self.0), self.0.join(SPARE));
        for path in [self.manifest(), spare.join(MANIFEST)] {
            install(&path, manifest(&self.0.join(VULKAN_SHIM)).as_bytes())?;
        }
        let private = retake_host::private_folder()?;
        let shared = [private.as_path(), &self.0];
        Ok(vec![
            entry("LD_PRELOAD", &[&libraries.join(preloaded[0]), &libraries.join(preloaded[1])], Placement::Always),
            // Every loader looks for implicit layers here, and puts the first nearest to the program.
            entry("XDG_DATA_DIRS", &[&self.0], Placement::Always),
            entry("VK_IMPLICIT_LAYER_PATH", &[&spare], Placement::IfSet),
            // Steam's container copies all manifests into one folder, where they have no order, and masks the originals.
            // Loaders from 1.3.296 on look here first, and load a layer of one name once.
            entry("VK_ADD_IMPLICIT_LAYER_PATH", &[&spare], Placement::IfMasked),
            entry(
                "PRESSURE_VESSEL_FILESYSTEMS_RW",
                &shared[..if self.0.starts_with(&private) { 1 } else { 2 }],
                Placement::Always,
            ),
        ])
    }
}

/// What makes DXVK and vkd3d-proton pass a game's markers and names on to Vulkan.
pub fn marker_entries() -> [ListEntry; 2] {
    [
        ("DXVK_DEBUG", "markers", Placement::UnlessSet),
        // vkd3d-proton's own regions do not nest in the game's, so the second option leaves them out.
        ("VKD3D_CONFIG", "debug_utils,app_debug_marker_only", Placement::Options),
    ]
    .map(|(variable, first, placement)| ListEntry {
        variable: variable.to_owned(),
        first: first.to_owned(),
        default: String::new(),
        placement,
    })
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
        "library_arch": "64",
        "api_version": "1.4.0",
        "implementation_version": "1",
        "description": "Retake's frame capture",
        "disable_environment": { "RETAKE_DISABLE_VULKAN": "1" },
    });
    serde_json::json!({ "file_format_version": "1.1.2", "layer": layer }).to_string()
}

/// Puts the entry at the head of whatever the program would otherwise be given.
pub fn prepend(command: &mut Command, entry: &ListEntry) {
    let ListEntry { variable, first, default, placement } = entry;
    let chosen =
        command.get_envs().find(|(name, _)| **name == **variable).and_then(|(_, value)| value.map(OsString::from));
    let found = chosen.or_else(|| std::env::var_os(variable));
    if *placement == Placement::IfMasked || !entry.is_missing_from(found.as_deref().map(OsStr::as_bytes)) {
        return;
    }
    let rest = found.filter(|rest| !rest.is_empty()).unwrap_or(default.into());
    let (first, separator) = (OsStr::new(first), OsStr::new(entry.separator()));
    command.env(variable, if rest.is_empty() { first.to_owned() } else { [first, &rest].join(separator) });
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
