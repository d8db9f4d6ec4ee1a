<?xml version="1.0" encoding="UTF-8"?>
<registry>
    <comment>What a capture must say and no Vulkan command can. docs/vulkan.md describes each.</comment>
    <commands>
        <command>
            <proto><type>void</type> <name>retakeDevice</name></proto>
            <param><type>uint32_t</type> <name>apiVersion</name></param>
            <param><type>uint32_t</type> <name>memoryTypeCount</name></param>
            <param len="memoryTypeCount">const <type>VkMemoryPropertyFlags</type>* <name>pMemoryTypes</name></param>
        </command>
        <command>
            <proto><type>void</type> <name>retakeBufferContents</name></proto>
            <param><type>VkBuffer</type> <name>buffer</name></param>
            <param><type>VkDeviceSize</type> <name>offset</name></param>
            <param><type>VkDeviceSize</type> <name>dataSize</name></param>
            <param len="dataSize">const <type>void</type>* <name>pData</name></param>
        </command>
        <command>
            <proto><type>void</type> <name>retakeQueueFamilies</name></proto>
            <param><type>uint32_t</type> <name>familyCount</name></param>
            <param len="familyCount">const <type>VkQueueFamilyProperties</type>* <name>pQueueFamilyProperties</name></param>
        </command>
        <command>
            <proto><type>void</type> <name>retakeSparseLayout</name></proto>
            <param optional="true"><type>VkBuffer</type> <name>buffer</name></param>
            <param optional="true"><type>VkImage</type> <name>image</name></param>
            <param><type>VkDeviceSize</type> <name>size</name></param>
            <param><type>VkDeviceSize</type> <name>alignment</name></param>
            <param><type>VkBool32</type> <name>residencyNonResidentStrict</name></param>
            <param optional="true"><type>uint32_t</type> <name>requirementCount</name></param>
            <param len="requirementCount">const <type>VkSparseImageMemoryRequirements</type>* <name>pRequirements</name></param>
        </command>
        <command>
            <proto><type>void</type> <name>retakeImagePlace</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
            <param><type>VkDeviceSize</type> <name>size</name></param>
            <param><type>VkDeviceSize</type> <name>rowPitch</name></param>
        </command>
        <command>
            <proto><type>void</type> <name>retakeImageRegion</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
            <param><type>VkImageAspectFlags</type> <name>aspect</name></param>
            <param><type>uint32_t</type> <name>mipLevel</name></param>
            <param><type>uint32_t</type> <name>arrayLayer</name></param>
            <param>const <type>VkOffset3D</type>* <name>pOffset</name></param>
            <param>const <type>VkExtent3D</type>* <name>pExtent</name></param>
            <param><type>VkDeviceSize</type> <name>dataSize</name></param>
            <param len="dataSize">const <type>void</type>* <name>pData</name></param>
        </command>
        <command>
            <proto><type>void</type> <name>retakeDescriptorLimit</name></proto>
            <param len="null-terminated">const <type>char</type>* <name>pName</name></param>
            <param><type>uint64_t</type> <name>value</name></param>
        </command>
        <command>
            <proto><type>void</type> <name>retakeSetLayoutOffsets</name></proto>
            <param><type>VkDescriptorSetLayout</type> <name>layout</name></param>
            <param><type>VkDeviceSize</type> <name>size</name></param>
            <param><type>uint32_t</type> <name>bindingCount</name></param>
            <param len="bindingCount">const <type>VkDeviceSize</type>* <name>pOffsets</name></param>
        </command>
        <command>
            <proto><type>void</type> <name>retakeBorderColor</name></proto>
            <param><type>uint32_t</type> <name>index</name></param>
            <param>const <type>VkSamplerCustomBorderColorCreateInfoEXT</type>* <name>pBorderColor</name></param>
        </command>
        <command>
            <proto><type>void</type> <name>retakeDescriptor</name></proto>
            <param><type>uint32_t</type> <name>number</name></param>
            <param><type>VkDescriptorType</type> <name>descriptorType</name></param>
            <param><type>VkBool32</type> <name>isForHeap</name></param>
            <param><type>uint32_t</type> <name>size</name></param>
            <param optional="true"><type>VkSampler</type> <name>sampler</name></param>
            <param optional="true"><type>VkImageView</type> <name>imageView</name></param>
            <param><type>VkImageLayout</type> <name>imageLayout</name></param>
            <param optional="true"><type>VkBuffer</type> <name>buffer</name></param>
            <param><type>VkDeviceSize</type> <name>offset</name></param>
            <param><type>VkDeviceSize</type> <name>range</name></param>
            <param><type>VkFormat</type> <name>format</name></param>
            <param><type>VkDeviceAddress</type> <name>accelerationStructure</name></param>
        </command>
        <command>
            <proto><type>void</type> <name>retakeDescriptorContents</name></proto>
            <param optional="true"><type>VkBuffer</type> <name>buffer</name></param>
            <param><type>VkDeviceSize</type> <name>offset</name></param>
            <param><type>VkDeviceSize</type> <name>size</name></param>
            <param><type>uint32_t</type> <name>runCount</name></param>
            <param><type>VkDeviceSize</type> <name>dataSize</name></param>
            <param len="dataSize">const <type>void</type>* <name>pData</name></param>
        </command>
        <command>
            <proto><type>void</type> <name>retakeOpaqueAddresses</name></proto>
            <param><type>VkBuffer</type> <name>buffer</name></param>
            <param><type>uint64_t</type> <name>bufferAddress</name></param>
            <param><type>uint64_t</type> <name>memoryAddress</name></param>
        </command>
        <command>
            <proto><type>void</type> <name>retakeImageLayouts</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
            <param><type>uint32_t</type> <name>layoutCount</name></param>
            <param len="layoutCount">const <type>VkImageLayout</type>* <name>pLayouts</name></param>
        </command>
        <command>
            <proto><type>void</type> <name>retakeImageContents</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
            <param><type>VkImageAspectFlags</type> <name>aspect</name></param>
            <param><type>uint32_t</type> <name>mipLevel</name></param>
            <param><type>uint32_t</type> <name>arrayLayer</name></param>
            <param><type>VkDeviceSize</type> <name>dataSize</name></param>
            <param len="dataSize">const <type>void</type>* <name>pData</name></param>
        </command>
        <command>
            <proto><type>void</type> <name>retakeAccelerationStructureContents</name></proto>
            <param><type>VkAccelerationStructureKHR</type> <name>accelerationStructure</name></param>
            <param><type>VkAccelerationStructureTypeKHR</type> <name>level</name></param>
            <param><type>VkDeviceSize</type> <name>dataSize</name></param>
            <param len="dataSize">const <type>void</type>* <name>pData</name></param>
        </command>
        <command>
            <proto><type>void</type> <name>retakePresentedImage</name></proto>
            <param><type>VkImage</type> <name>image</name></param>
        </command>
    </commands>
</registry>
