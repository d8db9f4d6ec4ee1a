//! How a command reaches the layer, and how the layer reaches lavapipe.

use crate::HOOKS;
use ash::vk::{self, Handle};
use std::collections::{BTreeMap, HashMap};
use std::ffi::{CStr, CString, c_char};
use std::sync::RwLock;

type Function = unsafe extern "system" fn();
type Lookup = dyn Fn(&CStr) -> Option<Function> + Send + Sync;

/// A command's name, without a vendor's suffix, and the layer's function for it.
pub struct Hook(pub &'static str, pub *const ());

/// Defines commands, and lists them in `HOOKS`. In a body, the name between the bars is a closure that makes the same
/// call of lavapipe; a second name is lavapipe's function itself.
macro_rules! hooks {
    ($(fn $name:ident($first:ident: $handle:ty $(, $arg:ident: $kind:ty)* $(,)?) $(-> $result:ty)? =
        |$forward:pat_param $(, $next:ident)?| $body:expr;)*) => {
        $(unsafe extern "system" fn $name($first: $handle $(, $arg: $kind)*) $(-> $result)? {
            type Next = unsafe extern "system" fn($handle $(, $kind)*) $(-> $result)?;
            let next = || $crate::hooks::Below::of($first).function::<Next>(stringify!($name));
            let $forward = || next()($first $(, $arg)*);
            $(let $next = next();)?
            $body
        })*

        pub const HOOKS: &[$crate::hooks::Hook] = &[$($crate::hooks::Hook(stringify!($name), $name as *const ())),*];
    };
}

/// What lies below the layer for one instance or one device.
pub struct Below {
    lookup: Box<Lookup>,
    /// Looked up at the start, since the loader later answers for an instance with the top of the chain.
    hooked: HashMap<&'static str, Function>,
    /// For the layer's own calls.
    device: Option<ash::Device>,
}

static BELOW: RwLock<BTreeMap<usize, &'static Below>> = RwLock::new(BTreeMap::new());

/// The loader's pointer at the start of a dispatchable object, which its children share.
pub unsafe fn dispatch_key(handle: impl Handle) -> usize {
    *(handle.as_raw() as *const usize)
}

impl Below {
    pub unsafe fn register(
        handle: impl Handle,
        device: Option<ash::Device>,
        lookup: impl Fn(&CStr) -> Option<Function> + Send + Sync + 'static,
    ) {
        let spelt =
            |name: &str| SUFFIXES.iter().find_map(|suffix| lookup(&CString::new([name, suffix].concat()).ok()?));
        let hooked = HOOKS.iter().copied().flatten().filter_map(|hook| Some((hook.0, spelt(hook.0)?))).collect();
        let below = Box::leak(Box::new(Self { lookup: Box::new(lookup), hooked, device }));
        BELOW.write().unwrap().insert(dispatch_key(handle), below);
    }

    pub unsafe fn of(handle: impl Handle) -> &'static Self {
        BELOW.read().unwrap()[&dispatch_key(handle)]
    }

    /// Lavapipe's function for a command that the layer hooks. `F` must be its type.
    pub unsafe fn function<F>(&self, name: &str) -> F {
        std::mem::transmute_copy(&self.hooked[name])
    }
}

/// Lavapipe's device, for a device, a queue or a command buffer.
pub unsafe fn lavapipe(handle: impl Handle) -> &'static ash::Device {
    Below::of(handle).device.as_ref().expect("the handle belongs to a device")
}

const SUFFIXES: [&str; 3] = ["", "KHR", "EXT"];

unsafe fn look_up(handle: impl Handle + Copy, name: *const c_char) -> Option<Function> {
    let name = CStr::from_ptr(name);
    let is_named =
        |hook: &&Hook| name.to_string_lossy().strip_prefix(hook.0).is_some_and(|rest| SUFFIXES.contains(&rest));
    let own = match name.to_bytes() {
        b"vkGetInstanceProcAddr" => test_gpu_instance_function as *const (),
        b"vkGetDeviceProcAddr" => test_gpu_device_function as _,
        b"vkCreateInstance" => crate::instance::create as _,
        b"vkCreateDevice" => crate::device::create as _,
        _ if handle.is_null() => return None,
        // Lavapipe lacks most of these.
        _ if let Some(hook) = crate::counters::HOOKS.iter().find(is_named) => hook.1,
        _ => {
            let next = (Below::of(handle).lookup)(name)?;
            HOOKS.iter().copied().flatten().find(is_named).map_or(next as _, |hook| hook.1)
        }
    };
    Some(std::mem::transmute::<*const (), Function>(own))
}

// Under their usual names, these would take the place of the loader's own, since the library is preloaded.
#[unsafe(no_mangle)]
unsafe extern "system" fn test_gpu_instance_function(instance: vk::Instance, name: *const c_char) -> Option<Function> {
    look_up(instance, name)
}

#[unsafe(no_mangle)]
unsafe extern "system" fn test_gpu_device_function(device: vk::Device, name: *const c_char) -> Option<Function> {
    look_up(device, name)
}
