//! Device extensions: their names, and which of them are hidden.

use crate::instance::Instance;
use crate::slice;
use ash::vk;
use retake_vulkan_schema::extension_named;
use std::ffi::CStr;

pub fn name_of(extension: &vk::ExtensionProperties) -> &str {
    extension.extension_name_as_c_str().ok().and_then(|name| name.to_str().ok()).unwrap_or_default()
}

/// Why programs are not told of an extension, if they are not.
pub fn hidden_because(instance: &Instance, name: &str) -> Option<&'static str> {
    extension_named(name).filter(|_| instance.may_be_captured)?.hidden
}

/// The extensions that a create info asks for.
///
/// # Safety
/// The info must be valid.
pub unsafe fn requested<'a>(info: &vk::DeviceCreateInfo<'a>) -> Vec<&'a CStr> {
    // SAFETY: the caller's promise.
    unsafe {
        slice(info.pp_enabled_extension_names, info.enabled_extension_count)
            .iter()
            .map(|name| CStr::from_ptr(*name))
            .collect()
    }
}
