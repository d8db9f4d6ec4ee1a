//! Unpacks the libraries that `build.rs` embedded, and switches them on through a program's environment.

use super::folder;
use anyhow::{Context, bail};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

/// File names and contents.
const EMBEDDED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/shims.rs"));
const GL_SHIM: &str = "libretake_gl.so";
const VULKAN_SHIM: &str = "libretake_vulkan.so";

pub fn switch_on(command: &mut Command) -> anyhow::Result<()> {
    let folder = unpack()?;
    if folder.join(GL_SHIM).exists() {
        prepend(command, "LD_PRELOAD", folder.join(GL_SHIM).as_os_str(), "");
    }
    if folder.join(VULKAN_SHIM).exists() {
        // Every loader looks for implicit layers under these folders, and puts them nearest to the program.
        install(&folder.join("vulkan/implicit_layer.d/retake.json"), manifest(&folder.join(VULKAN_SHIM)).as_bytes())?;
        prepend(command, "XDG_DATA_DIRS", folder.as_os_str(), "/usr/local/share:/usr/share");
    }
    Ok(())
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

/// Puts `first` at the head of a list, which is `default` when the user has not set it.
fn prepend(command: &mut Command, variable: &str, first: &OsStr, default: &str) {
    let chosen =
        command.get_envs().find(|(name, _)| *name == variable).and_then(|(_, value)| value.map(OsString::from));
    let rest = chosen.or_else(|| std::env::var_os(variable)).filter(|rest| !rest.is_empty()).unwrap_or(default.into());
    command.env(variable, if rest.is_empty() { first.to_owned() } else { [first, &rest].join(OsStr::new(":")) });
}

/// Returns the folder, which is named by its content so that versions never mix.
fn unpack() -> anyhow::Result<PathBuf> {
    let mut hasher = blake3::Hasher::new();
    EMBEDDED.iter().for_each(|(_, bytes)| _ = hasher.update(bytes));
    let folder = loadable_folder()?.join(format!("shims-{}", &hasher.finalize().to_hex()[..16]));
    EMBEDDED.iter().try_for_each(|(name, bytes)| install(&folder.join(name), bytes))?;
    Ok(folder)
}

/// The private folder, or the user's cache where libraries cannot be loaded from that.
fn loadable_folder() -> anyhow::Result<PathBuf> {
    let cache = std::env::home_dir().map(|home| home.join(".cache/retake"));
    for folder in [folder::private()?].into_iter().chain(cache) {
        // LD_PRELOAD splits at spaces and colons, and expands what follows a dollar.
        let nameable = folder.to_str().is_some_and(|path| !path.contains([' ', ':', '$']));
        let mount = || fs::create_dir_all(&folder).ok().and_then(|()| rustix::fs::statvfs(&folder).ok());
        if nameable && mount().is_some_and(|mount| !mount.f_flag.contains(rustix::fs::StatVfsMountFlags::NOEXEC)) {
            return Ok(folder);
        }
    }
    bail!("set RETAKE_RUNTIME_DIR to a folder that is not mounted noexec, with no space, colon or dollar in its path")
}

/// Replaces the file whole, unless it is right already: a running game may have it mapped.
fn install(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    if fs::read(path).is_ok_and(|found| found == bytes) {
        return Ok(());
    }
    let written = (|| {
        let folder = crate::files::folder_of(path);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    })();
    written.with_context(|| format!("cannot unpack {}", path.display()))
}
