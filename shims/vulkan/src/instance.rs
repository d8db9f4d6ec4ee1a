//! The instances that were made through the layer.

use crate::{dispatch_key, lock};
use ash::prelude::VkResult;
use ash::vk::{self, Handle};
use retake_vulkan_schema::{Application, Function};
use std::collections::HashMap;
use std::ffi::{CStr, CString};
use std::sync::{Arc, Mutex};

static INSTANCES: Mutex<Vec<Arc<Instance>>> = Mutex::new(Vec::new());

pub struct Instance {
    pub key: usize,
    pub api: ash::Instance,
    pub next_lookup: vk::PFN_vkGetInstanceProcAddr,
    /// Found as the instance is made. Later, the end of the chain answers with the functions at its start: this layer's.
    pub extension_functions: HashMap<CString, Function>,
    pub api_version: u32,
    pub application: Application,
    /// What the launcher is to call the program.
    pub program: String,
    /// It has what most device extensions depend on.
    pub has_properties2: bool,
    /// If not, as under `retake monitor`, nothing needs hiding.
    pub may_be_captured: bool,
    /// The layer offers `VK_EXT_frame_boundary` whether or not the driver does.
    pub offers_boundaries: bool,
    /// The layer changes nothing and sees nothing.
    pub is_passive: bool,
}

impl Instance {
    /// The instance of a live instance or physical device.
    pub fn of(handle: impl Handle) -> Arc<Self> {
        // SAFETY: the loader only passes live handles.
        let key = unsafe { dispatch_key(handle.as_raw()) };
        let found = lock(&INSTANCES).iter().rfind(|instance| instance.key == key).cloned();
        found.expect("the loader made the instance through this layer")
    }

    pub fn register(self) {
        lock(&INSTANCES).push(Arc::new(self));
    }

    pub fn forget(&self) {
        lock(&INSTANCES).retain(|other| !std::ptr::eq(&**other, self));
    }

    pub fn next(&self, name: &CStr) -> vk::PFN_vkVoidFunction {
        self.extension_functions.get(name).copied()
    }

    /// The next layer's function of this name.
    ///
    /// # Safety
    /// `F` must be its type.
    pub unsafe fn next_as<F>(&self, name: &CStr) -> Option<F> {
        // SAFETY: the caller's promise.
        self.next(name).map(|function| unsafe { std::mem::transmute_copy(&function) })
    }

    /// Everything that the driver offers.
    pub fn extensions(&self, physical: vk::PhysicalDevice) -> VkResult<Vec<vk::ExtensionProperties>> {
        // SAFETY: the physical device is this instance's.
        unsafe { self.api.enumerate_device_extension_properties(physical) }
    }
}
