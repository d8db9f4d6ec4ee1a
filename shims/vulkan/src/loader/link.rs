//! The loader's list of the layers below this one.

use crate::links;
use ash::vk;
use std::ffi::c_void;

/// `VkLayerInstanceLink` and `VkLayerDeviceLink`. Only the latter's second function is used.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Link {
    next: *mut Link,
    pub instance_lookup: vk::PFN_vkGetInstanceProcAddr,
    pub device_lookup: Option<vk::PFN_vkGetDeviceProcAddr>,
}

/// Takes this layer's link out of a create info's chain, leaving the next layer's in its place.
///
/// # Safety
/// `next` must be the chain that the loader passed down.
pub unsafe fn take_link(next: *const c_void, tag: vk::StructureType) -> Option<Link> {
    /// `VkLayerInstanceCreateInfo` and `VkLayerDeviceCreateInfo`.
    #[repr(C)]
    struct LoaderInfo {
        header: vk::BaseOutStructure<'static>,
        function: u32,
        link: *mut Link,
    }
    const LINK_INFO: u32 = 0;
    // SAFETY: the tag and the function give the type, and the loader expects each layer to advance the link.
    unsafe {
        let mut infos = links(next).filter(|link| (**link).s_type == tag).map(|link| link.cast::<LoaderInfo>());
        let info = infos.find(|info| (**info).function == LINK_INFO)?;
        let link = *(*info).link.as_ref()?;
        (*info).link = link.next;
        Some(link)
    }
}
