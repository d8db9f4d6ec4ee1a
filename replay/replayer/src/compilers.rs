//! The variables that a process needs for its driver to give shader statistics, or to stand in for another GPU.
//!
//! Mesa has two stand-ins for an AMD GPU. With drm-shim preloaded, RADV and radeonsi see a kernel that reports a real
//! card's properties and runs nothing. RADV's null device needs no extra package and knows more chips, but has no OpenGL.

use crate::{Error, ShaderOptions, Target};
use retake_format::Api;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const SHIM: &str = "libamdgpu_noop_drm_shim.so";
const LIBRARY_FOLDERS: [&str; 6] = [
    "/usr/local/lib/x86_64-linux-gnu",
    "/usr/local/lib64",
    "/usr/local/lib",
    "/usr/lib/x86_64-linux-gnu",
    "/usr/lib64",
    "/usr/lib",
];
/// The loader's name, and its older one.
const DRIVER_LISTS: [&str; 2] = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"];
const RADV_MANIFESTS: [&str; 2] = ["radeon_icd.x86_64.json", "radeon_icd.json"];

/// One way to start a driver.
#[derive(Clone)]
pub struct Compiler {
    /// Part of its device's name.
    pub device: Option<String>,
    pub variables: Vec<(&'static str, OsString)>,
}

impl Compiler {
    fn with(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    /// Keeps what the user has in a variable that is a list.
    fn with_item(self, name: &'static str, separator: &str, item: impl Into<OsString>) -> Self {
        let items = std::env::var_os(name).filter(|list| !list.is_empty()).into_iter().chain([item.into()]);
        self.with(name, items.collect::<Vec<_>>().join(separator.as_ref()))
    }
}

/// Those to try, the truest first.
pub fn compilers(api: Api, device: Option<&str>, options: &ShaderOptions) -> Result<Vec<Compiler>, Error> {
    let mut own = Compiler { device: device.map(str::to_owned), variables: Vec::new() };
    if api != Api::Vulkan {
        // A shader that comes from the cache is not compiled, and so nothing is said of it.
        own = own.with("MESA_SHADER_CACHE_DISABLE", "true");
        // With its own thread, a Gallium driver drops synchronous debug output.
        own = own.with("GALLIUM_THREAD", "0");
        own = if options.disassembly { own.with("radeonsi_debug_disassembly", "true") } else { own };
    }
    let Some(target) = &options.target else { return Ok(vec![own]) };
    let shim = find_shim();
    let amd = if api == Api::Vulkan {
        let manifest = find_radv().ok_or_else(|| missing(target, "RADV", "mesa-vulkan-drivers or vulkan-radeon"))?;
        // Before Mesa 23.1, pipeline libraries must be asked for.
        DRIVER_LISTS.into_iter().fold(own, |own, list| own.with(list, &manifest)).with_item("RADV_PERFTEST", ",", "gpl")
    } else if shim.is_some() {
        own.with("MESA_LOADER_DRIVER_OVERRIDE", "radeonsi").with("LIBGL_ALWAYS_SOFTWARE", "0")
    } else {
        return Err(missing(target, "radeonsi on Mesa's drm-shim, for OpenGL", "mesa-drm-shim"));
    };
    let named = |family: &str| Compiler { device: Some(family.to_owned()), ..amd.clone() };
    let families = target.families().iter();
    let shimmed = families.clone().filter_map(|family| {
        Some(named(family).with("AMDGPU_GPU_ID", family).with_item("LD_PRELOAD", ":", shim.as_ref()?))
    });
    let null = families.filter(|_| api == Api::Vulkan).map(|family| named(family).with("RADV_FORCE_FAMILY", family));
    Ok(shimmed.chain(null).collect())
}

fn missing(target: &Target, what: &str, package: &str) -> Error {
    Error::Failed(format!("compiling for {} needs {what}; install {package}", target.chip()))
}

/// When no compiler gave an answer. Mesa aborts on a chip that it does not know.
pub fn none_worked(api: Api, target: &Target, last: &Error) -> Error {
    let cure = match (api, find_shim()) {
        (Api::Vulkan, None) => "a newer Mesa, and mesa-drm-shim if its RADV has no null device",
        _ => "a newer Mesa and its mesa-drm-shim",
    };
    Error::Failed(format!("this Mesa cannot stand in for {} ({last}); install {cure}", target.chip()))
}

fn listed(variable: &str) -> Vec<PathBuf> {
    std::env::var_os(variable).map(|list| std::env::split_paths(&list).collect()).unwrap_or_default()
}

fn find_shim() -> Option<PathBuf> {
    let folders = listed("LD_LIBRARY_PATH").into_iter().chain(LIBRARY_FOLDERS.map(PathBuf::from));
    let preloaded = listed("LD_PRELOAD").into_iter().filter(|library| library.ends_with(SHIM));
    preloaded.chain(folders.map(|folder| folder.join(SHIM))).find(|library| library.is_absolute() && library.is_file())
}

/// Among the drivers that the user has chosen, and then where the loader looks.
fn find_radv() -> Option<PathBuf> {
    let is_radv = |manifest: &PathBuf| RADV_MANIFESTS.iter().any(|name| manifest.ends_with(name));
    let chosen = DRIVER_LISTS.into_iter().flat_map(listed).filter(is_radv);
    let mut shared = listed("XDG_DATA_DIRS");
    shared.retain(|folder| folder.is_absolute());
    if shared.is_empty() {
        shared = vec!["/usr/local/share".into(), "/usr/share".into()];
    }
    let folders = [Path::new("/etc")].into_iter().chain(shared.iter().map(PathBuf::as_path));
    let installed = folders.flat_map(|folder| RADV_MANIFESTS.map(|name| folder.join("vulkan/icd.d").join(name)));
    chosen.chain(installed).find(|manifest| manifest.is_file())
}
