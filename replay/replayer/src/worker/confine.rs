//! Takes the user's files away from the worker, with Landlock, before a stranger's calls reach a driver.
//!
//! Afterwards it can write only to devices and its own caches and scratch folder, and cannot read the home folder beyond
//! drivers' settings. Files that are open stay usable. A kernel without Landlock (before Linux 5.13) changes nothing.

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, RulesetStatus, path_beneath_rules,
};
use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

pub const NO_CONFINEMENT: &str = "RETAKE_NO_CONFINEMENT";
/// Variables with these beginnings choose drivers, layers and their files.
const DRIVER_VARIABLES: [&str; 10] =
    ["LD_", "VK_", "VULKAN_", "__EGL_", "__GL", "LIBGL_", "MESA_", "GBM_", "DRIRC_", "XDG_DATA_DIRS"];
const CACHE_VARIABLES: [&str; 2] = ["MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH"];

/// Where Mesa, built without `memfd_create`, makes the nameless files that back device memory.
const RUNTIME_VARIABLE: &str = "XDG_RUNTIME_DIR";
const SCRATCH: &str = "retake-replay";

/// Holds for the calling thread and those that it starts. Returns whether it is in force.
pub fn confine() -> Result<bool, RulesetError> {
    if variable(NO_CONFINEMENT).is_some() {
        return Ok(false);
    }
    let home = std::env::home_dir().filter(|home| home.parent().is_some());
    let in_home = |name: &str| home.as_ref().map(|home| home.join(name));
    let base = |name: &str, usual: &str| variable(name).or_else(|| in_home(usual));

    let caches: Vec<_> = CACHE_VARIABLES.into_iter().filter_map(variable).chain(own_cache()).collect();
    caches.iter().for_each(|cache| _ = std::fs::create_dir_all(cache));
    let scratch = variable(RUNTIME_VARIABLE).filter(|folder| folder.ends_with(SCRATCH));
    let writable = ["/dev", "/proc"].map(PathBuf::from).into_iter().chain(caches).chain(scratch);

    let settings = [base("XDG_CONFIG_HOME", ".config"), base("XDG_DATA_HOME", ".local/share")];
    let settings = settings.into_iter().flatten().map(|folder| folder.join("vulkan")).chain(in_home(".drirc"));
    let readable = all_but(home.as_deref()).into_iter().chain(settings).chain(driver_folders());

    let abi = ABI::V3;
    let status = Ruleset::default()
        .handle_access(AccessFs::from_all(abi))?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(abi)))?
        .add_rules(path_beneath_rules(writable, AccessFs::from_all(abi)))?
        .restrict_self()?;
    Ok(status.ruleset != RulesetStatus::NotEnforced)
}

/// Variables for the worker that move what drivers write to where it may write.
pub fn variables() -> Vec<(&'static str, PathBuf)> {
    if variable(NO_CONFINEMENT).is_some() {
        return Vec::new();
    }
    let unset = CACHE_VARIABLES.into_iter().filter(|name| variable(name).is_none());
    let caches = unset.filter_map(|name| Some((name, own_cache()?.join("shaders"))));
    let runtime =
        variable(RUNTIME_VARIABLE).into_iter().chain(std::iter::once_with(retake_host::private_folder).flatten());
    let scratch = runtime.map(|folder| folder.join(SCRATCH)).find(|folder| {
        DirBuilder::new().mode(0o700).create(folder).ok();
        rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok()
    });
    caches.chain(scratch.map(|folder| (RUNTIME_VARIABLE, folder))).collect()
}

fn own_cache() -> Option<PathBuf> {
    Some(
        variable("XDG_CACHE_HOME")
            .filter(|folder| folder.is_absolute())
            .or_else(|| Some(std::env::home_dir()?.join(".cache")))?
            .join("retake"),
    )
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Landlock can only allow, so this lists what lies beside each step of the way to `hidden`.
fn all_but(hidden: Option<&Path>) -> Vec<PathBuf> {
    let Some(hidden) = hidden.and_then(|hidden| hidden.canonicalize().ok()) else { return vec!["/".into()] };
    let beside = hidden.ancestors().skip(1).flat_map(|folder| folder.read_dir().into_iter().flatten().flatten());
    beside.filter_map(|entry| entry.path().canonicalize().ok()).filter(|path| !hidden.starts_with(path)).collect()
}

/// Where a driver that the user has chosen lies. A manifest in PREFIX/share names a library in PREFIX/lib.
fn driver_folders() -> Vec<PathBuf> {
    let is_about_drivers = |name: &str| DRIVER_VARIABLES.iter().any(|start| name.starts_with(start));
    let values = std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_about_drivers));
    let paths = values.flat_map(|(_, value)| std::env::split_paths(&value).collect::<Vec<_>>());
    let folders = |path: PathBuf| {
        let libraries = path.ancestors().find(|folder| folder.ends_with("share")).and_then(Path::parent);
        let libraries = libraries.into_iter().flat_map(|prefix| ["lib", "lib64"].map(|name| prefix.join(name)));
        let own = if path.is_file() { retake_host::folder_of(&path) } else { &path };
        libraries.chain([own.to_owned()]).collect::<Vec<_>>()
    };
    paths.filter(|path| path.exists()).flat_map(folders).collect()
}
