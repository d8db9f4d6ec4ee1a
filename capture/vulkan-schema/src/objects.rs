//! From a typed handle to the structure that its object was made with.

use crate::images::ImageShape;
use crate::layouts::Creations;
use crate::{Class, View, handle, view};

macro_rules! made_with {
    ($($handle:ident: $class:ident, $info:ident;)*) => {$(
        impl handle::$handle {
            /// `None` for null, and for an object that does not exist.
            pub fn info(self, objects: &(impl Creations + ?Sized)) -> Option<view::$info<'_>> {
                View::of(objects.info(Class::$class, self.0))
            }
        }
    )*};
}

made_with! {
    VkAccelerationStructureKHR: AccelerationStructureKHR, VkAccelerationStructureCreateInfoKHR;
    VkBuffer: Buffer, VkBufferCreateInfo;
    VkDescriptorSet: DescriptorSet, VkDescriptorSetAllocateInfo;
    VkDescriptorSetLayout: DescriptorSetLayout, VkDescriptorSetLayoutCreateInfo;
    VkDeviceMemory: DeviceMemory, VkMemoryAllocateInfo;
    VkFramebuffer: Framebuffer, VkFramebufferCreateInfo;
    VkImage: Image, VkImageCreateInfo;
    VkImageView: ImageView, VkImageViewCreateInfo;
    VkSampler: Sampler, VkSamplerCreateInfo;
    VkPipelineLayout: PipelineLayout, VkPipelineLayoutCreateInfo;
    VkQueryPool: QueryPool, VkQueryPoolCreateInfo;
    VkRenderPass: RenderPass, RenderPassCreateInfo;
    VkSemaphore: Semaphore, VkSemaphoreCreateInfo;
    VkShaderEXT: ShaderEXT, VkShaderCreateInfoEXT;
    VkShaderModule: ShaderModule, VkShaderModuleCreateInfo;
}

impl handle::VkSemaphore {
    /// `None` for all but a timeline.
    pub fn initial_value(self, objects: &(impl Creations + ?Sized)) -> Option<u64> {
        let kind = self.info(objects)?.chained::<view::VkSemaphoreTypeCreateInfo>()?;
        (kind.semaphoreType() == ash::vk::SemaphoreType::TIMELINE).then(|| kind.initialValue())
    }
}

impl handle::VkImage {
    /// `None` also for an image that no device could make.
    pub fn shape(self, objects: &(impl Creations + ?Sized)) -> Option<ImageShape> {
        self.info(objects)?.shape()
    }
}
