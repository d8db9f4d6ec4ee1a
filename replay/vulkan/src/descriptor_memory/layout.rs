//! A program builds its driver's sizes and offsets into its descriptor memory and its shaders, and no replay can move
//! them. So a device with others is refused.

use crate::device::Device;
use crate::objects::Objects;
use ash::vk::{self, Handle};
use retake_replay::Error;
use retake_vulkan_schema::descriptor_memory::{
    HEAP_SIZE_FUNCTION, HeapProperties, buffer_limits, buffer_properties, set_offsets, suits,
};
use retake_vulkan_schema::view::{
    VkPushDataInfoEXT, VkSamplerCreateInfo, VkSamplerCustomBorderColorIndexCreateInfoEXT, retakeBorderColor,
    retakeDescriptorLimit,
};
use retake_vulkan_schema::{COMMANDS, Class, Script, View, cmd, field};

/// `None` unless descriptor buffers are enabled.
pub fn of_buffers(device: &Device) -> Option<vk::PhysicalDeviceDescriptorBufferPropertiesEXT<'static>> {
    // SAFETY: the device has the extension.
    device
        .offers
        .has(field::descriptorBuffer)
        .then(|| unsafe { buffer_properties(&device.instance.api, device.physical) })
}

/// `None` unless heaps are enabled.
pub fn of_heaps(device: &Device) -> Option<HeapProperties> {
    let instance = &device.instance;
    // SAFETY: the device has the extension, and the function has that name.
    device.offers.has(field::descriptorHeap).then(|| unsafe {
        let size_of = instance.entry.get_instance_proc_addr(instance.api.handle(), HEAP_SIZE_FUNCTION.as_ptr());
        HeapProperties::of(&instance.api, device.physical, size_of)
    })
}

/// Call before any sampler is made, since one with a custom border colour takes an index.
pub fn prepare_device(objects: &Objects) -> Result<(), Error> {
    let (device, script) = (objects.device, objects.source.script);
    let (mut limits, heaps) = (of_buffers(device).as_ref().map(buffer_limits).unwrap_or_default(), of_heaps(device));
    limits.extend(heaps.iter().flat_map(|heaps| heaps.limits.clone()));
    check_limits(script, &limits).map_err(|differences| device.lacks(differences))?;
    let Some(heaps) = heaps else { return Ok(()) };
    let pushes = script.calls.iter().filter_map(VkPushDataInfoEXT::of);
    let pushed = pushes.map(|push| u64::from(push.offset()) + push.data().size()).max().unwrap_or(0);
    if pushed > heaps.max_push_data_size {
        return Err(device.lacks(format!("a maxPushDataSize of {pushed} (it has {})", heaps.max_push_data_size)));
    }
    register_border_colours(objects)
}

fn check_limits(script: &Script, here: &[(String, u64)]) -> Result<(), String> {
    let difference = |limit: retakeDescriptorLimit| {
        let (name, captured) = (limit.pName(), limit.value());
        match here.iter().find(|(own, _)| *own == name) {
            Some((name, own)) => {
                (!suits(name, captured, *own)).then(|| format!("{name} is {own} in place of {captured}"))
            }
            None => Some(format!("it has no {}", name.escape_default())),
        }
    };
    let differences =
        Vec::from_iter(script.setup().iter().filter_map(retakeDescriptorLimit::of).filter_map(difference));
    if differences.is_empty() {
        return Ok(());
    }
    Err(format!("the layout of descriptors that the program has built into its memory: {}", differences.join("; ")))
}

/// A heap's samplers name their colours by index, so each colour gets the index that it had.
fn register_border_colours(objects: &Objects) -> Result<(), Error> {
    let (device, setup) = (objects.device, objects.source.script.setup());
    let samplers = setup.iter().filter_map(VkSamplerCreateInfo::of);
    let named = samplers.filter_map(View::chained::<VkSamplerCustomBorderColorIndexCreateInfoEXT>).map(|it| it.index());
    let Some(highest) = named.chain(setup.iter().filter_map(retakeBorderColor::of).map(|it| it.index())).max() else {
        return Ok(());
    };
    let mut own = vk::PhysicalDeviceCustomBorderColorPropertiesEXT::default();
    if device.offers.has(field::customBorderColors) {
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut own);
        // SAFETY: it only asks, about an extension that the device has.
        unsafe { device.instance.api.get_physical_device_properties2(device.physical, &mut all) };
    }
    if highest >= own.max_custom_border_color_samplers {
        return Err(device.lacks(format!("a custom border colour with the index {highest}")));
    }
    let command = cmd::vkRegisterCustomBorderColorEXT;
    for (call, colour) in setup.iter().filter_map(|call| Some((call, retakeBorderColor::of(call)?))) {
        let (prepared, mut index) = (objects.prepare(call)?, colour.index());
        let args = [device.api.handle().as_raw(), prepared.slot(1), vk::TRUE.into(), (&raw mut index) as u64];
        // SAFETY: those are the command's arguments, and the index is below the limit.
        let result = unsafe { (COMMANDS[command as usize].call)(device.function(command)?, &args) };
        if result != 0 || index != colour.index() {
            return Err(device.lacks(format!("room for a custom border colour at the index {}", colour.index())));
        }
    }
    Ok(())
}

pub fn check_set_layouts(objects: &Objects) -> Result<(), Error> {
    let (device, all) = (objects.device, &objects.source.descriptors.set_offsets);
    if all.is_empty() {
        return Ok(());
    }
    if !device.offers.has(field::descriptorBuffer) {
        return Err(device.lacks(field::descriptorBuffer));
    }
    let functions = ash::ext::descriptor_buffer::Device::new(&device.instance.api, &device.api);
    for (&id, captured) in all {
        let (layout, info) = (objects.vk(Class::DescriptorSetLayout, id)?, captured.layout().info(objects));
        // SAFETY: the layout is live, and was checked to be for descriptor buffers.
        let (size, offsets) =
            unsafe { set_offsets(functions.fp(), device.api.handle(), layout, info.expect("it is made")) };
        let wanted = Vec::from_iter(captured.pOffsets());
        if size > captured.size() || offsets != wanted {
            return Err(device.lacks(format!(
                "the layout of descriptors that the program has built into its memory: VkDescriptorSetLayout {id} has \
                 {size} bytes and bindings at {offsets:?}, in place of {} and {wanted:?}",
                captured.size()
            )));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::check_limits;
    use crate::script_builder::ScriptBuilder;
    use retake_vulkan_schema::make;

    #[test]
    fn each_size_that_differs_is_named() {
        let mut builder = ScriptBuilder::new();
        let limits = [("samplerDescriptorSize", 32_u64), ("storageImageDescriptorSize", 64)];
        builder.setup.extend(limits.map(|(name, value)| make!(retakeDescriptorLimit(pName: name, value: value))));
        let (script, mut here) = (builder.finish().unwrap(), limits.map(|(name, value)| (name.to_owned(), value)));
        assert_eq!(check_limits(&script, &here), Ok(()));
        here[0].1 = 16;
        assert!(check_limits(&script, &here).unwrap_err().ends_with(": samplerDescriptorSize is 16 in place of 32"));
    }
}
