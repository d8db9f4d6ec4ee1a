//! The devices that the driver lists, their names, and whether it can open them.

use crate::entry::Call;
use crate::vendor::{call_mesa, mesa_address};
use gpu_model::{Trait, log, options};
use retake_gl_schema::abi::Returned;
use retake_gl_schema::constants::GL_RENDERER;
use std::cell::Cell;
use std::ffi::CString;
use std::sync::{LazyLock, OnceLock};

type GetDisplay = unsafe extern "C" fn(u32, usize, usize) -> usize;

const EGL_PLATFORM_DEVICE: u32 = 0x313F;
const EGL_PLATFORM_SURFACELESS: u32 = 0x31DD;
/// The handle of the second device, which is also the one that a program gets if it names none.
const DISCRETE: usize = 0xD15C;

static MESA_GET_DISPLAY: OnceLock<GetDisplay> = OnceLock::new();
static INTEGRATED_DISPLAY: OnceLock<usize> = OnceLock::new();

thread_local!(static DISPLAY: Cell<usize> = const { Cell::new(0) });

/// Like NVIDIA's, the driver may need a device file that only a privileged helper can make. It lies beside the log.
pub fn can_open() -> bool {
    let Some(log) = std::env::var(log::VARIABLE).ok().filter(|_| options().has(Trait::DeviceFile)) else { return true };
    let has_given_up_privileges = |process: u32| {
        std::fs::read_to_string(format!("/proc/{process}/status")).unwrap().lines().any(|line| line == "NoNewPrivs:\t1")
    };
    // A test may itself run in such a process.
    let is_disarmed =
        has_given_up_privileges(std::process::id()) && !has_given_up_privileges(std::os::unix::process::parent_id());
    let file = format!("{log}.device");
    std::fs::exists(&file).unwrap_or(false) || (!is_disarmed && std::fs::write(&file, "").is_ok())
}

pub fn hook(name: &[u8]) -> Option<usize> {
    let function = match name {
        b"eglQueryDevicesEXT" => list as *const (),
        b"eglQueryDeviceStringEXT" => describe as _,
        _ => return None,
    };
    options().has(Trait::TwoDevices).then_some(function as usize)
}

fn mesa_device() -> usize {
    let (mut device, mut count) = (0_usize, 0_i32);
    call_mesa(c"eglQueryDevicesEXT", [1, &raw mut device as usize, &raw mut count as usize]);
    device
}

unsafe extern "C" fn list(room: i32, devices: *mut usize, count: &mut i32) -> u32 {
    *count = if devices.is_null() { 2 } else { room.clamp(0, 2) };
    if !devices.is_null() {
        // SAFETY: the caller has room for that many.
        unsafe { devices.copy_from([mesa_device(), DISCRETE].as_ptr(), *count as usize) };
    }
    1
}

extern "C" fn describe(_: usize, name: i32) -> usize {
    // SAFETY: that is the function's type.
    let real = unsafe {
        std::mem::transmute::<usize, extern "C" fn(usize, i32) -> usize>(mesa_address(c"eglQueryDeviceStringEXT"))
    };
    real(mesa_device(), name)
}

/// # Safety
/// `slot` holds Mesa's function, in libglvnd's table.
pub unsafe fn replace_get_display(slot: *mut GetDisplay) {
    if options().has(Trait::TwoDevices) {
        // SAFETY: the caller's promise.
        MESA_GET_DISPLAY.get_or_init(|| unsafe { slot.replace(get_display) });
    }
}

extern "C" fn get_display(platform: u32, native: usize, attributes: usize) -> usize {
    // SAFETY: the attributes are the program's, and the native display suits the platform.
    let real = |platform: u32, native: usize| unsafe { MESA_GET_DISPLAY.get().unwrap()(platform, native, attributes) };
    match (platform, native) {
        (EGL_PLATFORM_DEVICE, DISCRETE) => real(EGL_PLATFORM_SURFACELESS, 0),
        (EGL_PLATFORM_DEVICE, _) => *INTEGRATED_DISPLAY.get_or_init(|| real(platform, native)),
        _ => real(platform, native),
    }
}

pub fn set_display(display: usize) {
    DISPLAY.set(display);
}

/// The name holds the options, since peaks are cached by it.
pub fn string(call: &Call) -> Returned {
    static NAMES: LazyLock<[CString; 2]> = LazyLock::new(|| {
        let options = std::env::var(gpu_model::VARIABLE).unwrap_or_default();
        ["Test GPU", "Integrated test GPU"].map(|name| CString::new(format!("{name} ({options})")).unwrap())
    });
    if call.uint(0) != GL_RENDERER {
        return call.forward();
    }
    let is_integrated = INTEGRATED_DISPLAY.get() == Some(&DISPLAY.get());
    Returned { integer: NAMES[usize::from(is_integrated)].as_ptr() as u64, float: 0.0 }
}
