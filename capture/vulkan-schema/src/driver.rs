//! How a device is named in captures and reports. Equal names promise equal pictures, so both sides use this.

use crate::{enumerant, group};
use ash::vk;
use retake_format::Driver;

pub fn driver(properties: &vk::PhysicalDeviceProperties) -> Driver {
    const NVIDIA: u32 = 0x10de;
    let vendor = match properties.vendor_id {
        0x1002 => "AMD".to_owned(),
        NVIDIA => "NVIDIA".to_owned(),
        0x1ae0 => "Google".to_owned(),
        0x8086 => "Intel".to_owned(),
        id => match enumerant(group::VkVendorId, id.into()) {
            Some(vendor) => vendor.name.trim_start_matches("VK_VENDOR_ID_").to_owned(),
            None => format!("vendor {id:#06x}"),
        },
    };
    let dotted =
        |version| format!("{}.{}.{}", version >> 22, vk::api_version_minor(version), vk::api_version_patch(version));
    let own = match (properties.vendor_id, properties.driver_version) {
        (NVIDIA, version) => format!("{}.{}.{:02}", version >> 22, version >> 14 & 0xff, version >> 6 & 0xff),
        (_, version) => dotted(version),
    };
    Driver {
        vendor,
        device: properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned(),
        version: format!("Vulkan {}, driver {own}", dotted(properties.api_version)),
    }
}
