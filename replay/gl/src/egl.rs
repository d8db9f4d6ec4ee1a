//! EGL devices, and contexts and pbuffers on them. No display is needed.

use khronos_egl as egl;
use retake_format::Driver;
use retake_gl_driver::images::Level;
use retake_gl_driver::{Gl, Profile};
use retake_gl_schema::Command;
use retake_gl_schema::constants::GL_CONTEXT_CORE_PROFILE_BIT;
use retake_replay::{Error, choose_device};
use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;
use std::sync::LazyLock;

pub use egl::{Context, Surface};

type Library = egl::DynamicInstance<egl::EGL1_5>;

const PLATFORM_DEVICE: egl::Enum = 0x313F;
const PLATFORM_SURFACELESS: egl::Enum = 0x31DD;
const MAX_DEVICES: usize = 64;

static LIBRARY: LazyLock<Result<Library, String>> = LazyLock::new(|| {
    // SAFETY: this is the system's EGL.
    unsafe { Library::load_required_from_filename("libEGL.so.1") }.map_err(|error| error.to_string())
});

fn library() -> Result<&'static Library, Error> {
    LIBRARY
        .as_ref()
        .map_err(|error| Error::Unavailable(format!("EGL 1.5 does not load ({error}); install libegl1 and a driver")))
}

pub fn load(command: &'static Command) -> usize {
    library().ok().and_then(|egl| egl.get_proc_address(command.name)).map_or(0, |function| function as usize)
}

pub struct Device {
    egl: &'static Library,
    display: egl::Display,
    is_software: bool,
    pub driver: Driver,
}

/// The handles of `EGL_EXT_device_enumeration`, hardware first, each with whether it is software.
fn enumerate(egl: &Library) -> Option<Vec<(bool, *mut c_void)>> {
    type QueryDevices = extern "C" fn(i32, *mut *mut c_void, *mut i32) -> u32;
    type QueryString = extern "C" fn(*mut c_void, i32) -> *const c_char;
    let (mut devices, mut count) = (vec![null_mut(); MAX_DEVICES], 0);
    // SAFETY: these are the extension's signatures, and the strings are static.
    let mut devices: Vec<_> = unsafe {
        let query =
            std::mem::transmute::<extern "system" fn(), QueryDevices>(egl.get_proc_address("eglQueryDevicesEXT")?);
        let string =
            std::mem::transmute::<extern "system" fn(), QueryString>(egl.get_proc_address("eglQueryDeviceStringEXT")?);
        query(MAX_DEVICES as i32, devices.as_mut_ptr(), &mut count);
        let is_software = |device: *mut c_void| {
            let extensions = string(device, egl::EXTENSIONS);
            !extensions.is_null() && CStr::from_ptr(extensions).to_string_lossy().contains("EGL_MESA_device_software")
        };
        devices.into_iter().take(count as usize).map(|device| (is_software(device), device)).collect()
    };
    devices.sort_by_key(|(is_software, _)| *is_software);
    Some(devices).filter(|devices| !devices.is_empty())
}

/// A device's name without the versions of the kernel and the compiler, which Mesa adds in brackets.
fn model(driver: &Driver) -> &str {
    driver.device.split(" (").next().unwrap_or_default()
}

impl Device {
    /// The devices that can make a context, the best first. Each is opened only when it is reached.
    pub fn all() -> Result<impl Iterator<Item = Self>, Error> {
        let egl = library()?;
        let (platform, natives) = enumerate(egl)
            .map_or((PLATFORM_SURFACELESS, vec![(false, null_mut())]), |devices| (PLATFORM_DEVICE, devices));
        Ok(natives.into_iter().filter_map(move |(is_software, native)| {
            // SAFETY: the native display is what this platform takes.
            let display = unsafe { egl.get_platform_display(platform, native, &[egl::ATTRIB_NONE]) }.ok()?;
            egl.initialize(display).inspect_err(|error| tracing::warn!(%error, "an EGL device does not start")).ok()?;
            let mut device = Self { egl, display, is_software, driver: Driver::default() };
            let probe = |es: bool| device.create_context(&Profile { es, version: 20, ..Profile::default() }, None);
            let context = probe(false).or_else(|_| probe(true));
            let context = context.inspect_err(|error| tracing::warn!(%error, "an EGL device is passed over")).ok()?;
            device.make_current(context, None, None).ok()?;
            // SAFETY: the context is current.
            device.driver = unsafe { Gl::new(load) }.driver();
            egl.make_current(display, None, None, None).and(egl.destroy_context(display, context)).ok()?;
            Some(device)
        }))
    }

    /// With none wanted, the GPU that the capture was made on, or else the best. A laptop may list its slower one first.
    pub fn choose(wanted: Option<&str>, captured: &Driver) -> Result<Self, Error> {
        let mut devices: Vec<Self> = Vec::new();
        for device in Self::all()? {
            let is_rival = devices.first().is_none_or(|best| best.is_software == device.is_software);
            if wanted.is_none() && is_rival && model(&device.driver) == model(captured) {
                return Ok(device);
            }
            devices.push(device);
        }
        let names: Vec<String> = devices.iter().map(|device| device.driver.device.clone()).collect();
        tracing::debug!(?names, wanted, "EGL devices");
        Ok(devices.swap_remove(choose_device(&names, wanted)?))
    }

    /// Asks for the capture's version and then for the least of its profile: NVIDIA gives a core context no more than
    /// it is asked for. What the frame really needs is checked call by call.
    pub fn create_context(&self, profile: &Profile, share: Option<Context>) -> Result<Context, Error> {
        let (api, name, versions) = match (profile.es, profile.version) {
            (true, ..20) => (egl::OPENGL_ES_API, "OpenGL ES 1", vec![10]),
            (true, _) => (egl::OPENGL_ES_API, "OpenGL ES 2 or 3", vec![20]),
            (_, version) if profile.mask & GL_CONTEXT_CORE_PROFILE_BIT != 0 || !profile.fixed_function() => {
                (egl::OPENGL_API, "OpenGL core profile", vec![version.max(32), 32])
            }
            _ => (egl::OPENGL_API, "OpenGL compatibility profile", vec![10]),
        };
        // SAFETY: `EGL_KHR_no_config_context` gives null a meaning: a context that suits every surface.
        let any_config = unsafe { egl::Config::from_ptr(null_mut()) };
        let create = |version: u32| {
            let (major, minor) = (version as i32 / 10, version as i32 % 10);
            let attributes = [egl::CONTEXT_MAJOR_VERSION, major, egl::CONTEXT_MINOR_VERSION, minor, egl::NONE];
            self.egl.create_context(self.display, any_config, share, &attributes)
        };
        let first = self.egl.bind_api(api).and_then(|()| create(versions[0]));
        let context = versions[1..].iter().fold(first, |made, version| made.or_else(|_| create(*version)));
        context
            .map_err(|error| Error::Unavailable(format!("{} makes no {name} context ({error:?})", self.driver.device)))
    }

    /// A pbuffer as near to `shape` as the device has, and what it has instead where that differs.
    pub fn create_surface(&self, shape: &Level, srgb: bool) -> Result<(Surface, Vec<String>), Error> {
        let [red, green, blue, alpha] = shape.colour;
        // Each with what it costs to have too little of it, and too much.
        let wanted = [
            ("red bits", egl::RED_SIZE, red, 8, 4),
            ("green bits", egl::GREEN_SIZE, green, 8, 4),
            ("blue bits", egl::BLUE_SIZE, blue, 8, 4),
            ("alpha bits", egl::ALPHA_SIZE, alpha, 100, 2),
            ("depth bits", egl::DEPTH_SIZE, shape.depth_bits, 100, 1),
            ("stencil bits", egl::STENCIL_SIZE, shape.stencil_bits, 100, 1),
            ("samples", egl::SAMPLES, shape.samples, 10, 20),
        ];
        let refused = |error: egl::Error| {
            Error::Unavailable(format!(
                "{} makes no {}×{} pbuffer ({error:?})",
                self.driver.device, shape.width, shape.height
            ))
        };
        let mut configs = Vec::with_capacity(self.egl.get_config_count(self.display).map_err(refused)?);
        let filter = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, 0, egl::NONE];
        self.egl.choose_config(self.display, &filter, &mut configs).map_err(refused)?;
        let get = |config: egl::Config, attribute: i32| {
            self.egl.get_config_attrib(self.display, config, attribute).unwrap_or(0) as u32
        };
        let cost = |config: &egl::Config| -> u64 {
            let each = wanted.iter().map(|&(_, attribute, wanted, short, over)| {
                let has = get(*config, attribute);
                u64::from(wanted.abs_diff(has)) * if has < wanted { short } else { over }
            });
            each.sum()
        };
        let config = configs.into_iter().min_by_key(cost).ok_or(egl::Error::BadConfig).map_err(refused)?;
        let size = [egl::WIDTH, shape.width.max(1) as i32, egl::HEIGHT, shape.height.max(1) as i32];
        let create = |extra: &[i32]| {
            self.egl.create_pbuffer_surface(self.display, config, &[&size, extra, &[egl::NONE]].concat())
        };
        let encoded = if srgb { create(&[egl::GL_COLORSPACE, egl::GL_COLORSPACE_SRGB]).ok() } else { None };
        let differing = wanted.iter().filter(|row| get(config, row.1) != row.2);
        let mut differences: Vec<_> =
            differing.map(|row| format!("{} {} for {}", get(config, row.1), row.0, row.2)).collect();
        differences.extend((srgb && encoded.is_none()).then(|| "no sRGB encoding".to_owned()));
        Ok((encoded.map_or_else(|| create(&[]), Ok).map_err(refused)?, differences))
    }

    pub fn make_current(&self, context: Context, draw: Option<Surface>, read: Option<Surface>) -> Result<(), Error> {
        let result = self.egl.make_current(self.display, draw, read, Some(context));
        result.map_err(|error| Error::Driver(format!("eglMakeCurrent gave {error:?}")))
    }
}
