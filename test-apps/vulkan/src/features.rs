//! The features that a scene may switch on.

use ash::vk;
use std::ffi::c_void;

#[derive(Default)]
pub struct Features {
    pub core: vk::PhysicalDeviceFeatures,
    pub v12: vk::PhysicalDeviceVulkan12Features<'static>,
    pub v13: vk::PhysicalDeviceVulkan13Features<'static>,
    pub pipeline_libraries: vk::PhysicalDeviceGraphicsPipelineLibraryFeaturesEXT<'static>,
    added: Vec<*mut vk::BaseInStructure<'static>>,
}

/// Any structure of features: they are all a header and then flags.
#[repr(C)]
struct Flags(vk::BaseInStructure<'static>, [vk::Bool32; 16]);

impl Features {
    /// Adds an extension's structure of features.
    pub fn add(&mut self, features: impl vk::ExtendsDeviceCreateInfo + 'static) {
        self.added.push(Box::into_raw(Box::new(features)).cast());
    }

    /// Adds one that is newer than `ash`, by the number of its `sType`. `first_flags` are in the order of its members.
    pub fn add_by_number(&mut self, s_type: i32, first_flags: &[bool]) {
        let header = vk::BaseInStructure { s_type: vk::StructureType::from_raw(s_type), ..Default::default() };
        self.add(Flags(header, std::array::from_fn(|index| (first_flags.get(index) == Some(&true)).into())));
    }

    /// A `pNext` chain of the added structures.
    pub unsafe fn chain_added(&self) -> *const c_void {
        self.added.iter().fold(std::ptr::null(), |next: *const c_void, &structure| {
            (*structure).p_next = next.cast();
            structure.cast_const().cast()
        })
    }
}

// SAFETY: it begins with a header, and the scene gives it the type of a structure that may extend a device's.
unsafe impl vk::ExtendsDeviceCreateInfo for Flags {}
