//! Holds a GPU at a steady clock while it is measured, where the kernel lets any user do that.
//!
//! Only amdgpu does, since Linux 5.18. The state belongs to a context, and the kernel puts it back when the context's
//! file is closed, so a crash cannot leave it behind.

use retake_format::{Note, NoteKind};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

const SWITCH: &str = "RETAKE_NO_STABLE_CLOCK";

/// From `amdgpu_drm.h`: `DRM_IOCTL_AMDGPU_CTX`, two of its operations, and `AMDGPU_CTX_STABLE_PSTATE_PEAK`.
const CONTEXT_REQUEST: libc::Ioctl = 0xc010_6442;
const ALLOCATE: u32 = 1;
const SET_STABLE_STATE: u32 = 6;
const PEAK: u32 = 4;

/// `union drm_amdgpu_ctx`: an operation, its flags, a context and a priority; and in return a new context.
type Request = [u32; 4];

pub struct StableClocks {
    /// One for each GPU that is held.
    files: Vec<File>,
}

impl StableClocks {
    /// Holds the GPUs that this process's driver has open.
    pub fn hold() -> Self {
        let is_wanted = std::env::var_os(SWITCH).is_none_or(|value| value.is_empty());
        let open = fs::read_dir("/proc/self/fd").into_iter().flatten().flatten().filter(|_| is_wanted);
        let paths = open.filter_map(|entry| fs::read_link(entry.path()).ok());
        let nodes: BTreeSet<PathBuf> = paths.filter(|path| path.starts_with("/dev/dri")).collect();
        Self::of(&nodes, Path::new("/sys/class/drm"), ask_kernel)
    }

    fn of(nodes: &BTreeSet<PathBuf>, class: &Path, mut ask: impl FnMut(&File, &mut Request) -> io::Result<()>) -> Self {
        let mut hold = |node: &PathBuf| {
            let (file, mut context) = (File::options().read(true).write(true).open(node)?, [ALLOCATE, 0, 0, 0]);
            ask(&file, &mut context)?;
            ask(&file, &mut [SET_STABLE_STATE, PEAK, context[0], 0]).map(|()| file)
        };
        let free =
            nodes.iter().filter(|node| node.file_name().is_some_and(|name| is_free(&class.join(name).join("device"))));
        let held =
            free.map(|node| hold(node).inspect_err(|error| tracing::info!(?node, %error, "cannot hold the clock")));
        Self { files: held.flatten().collect() }
    }

    pub fn note(&self) -> Option<Note> {
        let detail =
            format!("it was held at its steady peak, which may be below a game's boost; {SWITCH}=1 leaves it free");
        (!self.files.is_empty()).then(|| Note::new(NoteKind::Remark, "the AMD GPU's clock", detail))
    }
}

/// Whether the device takes amdgpu's requests, and its clock is the kernel's to choose. The kernel would not put back a
/// level that the user has set by hand.
fn is_free(device: &Path) -> bool {
    fs::read_link(device.join("driver")).is_ok_and(|driver| driver.ends_with("amdgpu"))
        && fs::read_to_string(device.join("power_dpm_force_performance_level"))
            .is_ok_and(|level| level.trim() == "auto")
}

fn ask_kernel(file: &File, request: &mut Request) -> io::Result<()> {
    // SAFETY: the file is amdgpu's, and the request has the size that its number states.
    match unsafe { libc::ioctl(file.as_raw_fd(), CONTEXT_REQUEST, request.as_mut_ptr()) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The requests that a device is sent, and whether the report says that it was held.
    fn held(driver: &str, level: &str, is_busy: bool) -> (Vec<Request>, bool) {
        let folder = tempfile::tempdir().unwrap();
        let (node, device) = (folder.path().join("renderD128"), folder.path().join("class/renderD128/device"));
        fs::create_dir_all(&device).unwrap();
        fs::write(&node, "").unwrap();
        fs::write(device.join("power_dpm_force_performance_level"), level).unwrap();
        std::os::unix::fs::symlink(format!("../bus/pci/drivers/{driver}"), device.join("driver")).unwrap();
        let mut requests = Vec::new();
        let clocks = StableClocks::of(&[node].into(), &folder.path().join("class"), |_, request| {
            requests.push(std::mem::replace(request, [7, 0, 0, 0]));
            if is_busy && requests.len() == 2 { Err(io::ErrorKind::ResourceBusy.into()) } else { Ok(()) }
        });
        (requests, clocks.note().is_some())
    }

    #[test]
    fn only_an_amdgpu_whose_clock_is_free_is_held() {
        assert_eq!(held("amdgpu", "auto\n", false), (vec![[1, 0, 0, 0], [6, 4, 7, 0]], true));
        assert!(!held("amdgpu", "auto\n", true).1);
        assert_eq!(held("amdgpu", "manual\n", false), (Vec::new(), false));
        assert_eq!(held("radeon", "auto\n", false), (Vec::new(), false));
    }
}
