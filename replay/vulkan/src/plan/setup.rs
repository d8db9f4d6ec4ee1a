//! Adapts a script's calls to this device, and makes its objects.

use super::compile::Compilations;
use super::step::at;
use crate::adapt::adapt;
use crate::needs::SupportCheck;
use crate::objects::Objects;
use crate::queues::Concurrency;
use crate::{addresses, blend_attachments, descriptor_sets, rays, resources, sparse};
use retake_format::Call;
use retake_replay::{Error, Progress};
use retake_vulkan_schema::handle::VkDescriptorSet;
use retake_vulkan_schema::view::{UpdateExecutionSet, VkImageCreateInfo};
use retake_vulkan_schema::{COMMANDS, Class, Fields, Role, View, cmd};

/// Replay makes its own of these, or does without.
const NOT_MADE: [Class; 8] = [
    Class::DeviceMemory,
    Class::CommandPool,
    Class::DescriptorPool,
    Class::DescriptorUpdateTemplate,
    Class::Framebuffer,
    Class::Fence,
    Class::Semaphore,
    Class::Event,
];

/// The calls that stand for each of the script's, of those that reach the driver as they are; and which of its commands
/// need no change, and so are not copied into those.
pub fn adapt_and_check(objects: &Objects) -> Result<(Vec<Vec<Call>>, Vec<bool>), Error> {
    let (script, mut needs) = (objects.source.script, SupportCheck::new(objects.device, objects.source));
    sparse::check_features(objects.device, objects.source)?;
    let concurrency = Concurrency::new(objects.source, &objects.device.queues.lanes);
    let adapt_one = |call: &Call| {
        let is_made = match COMMANDS[call.command as usize].role {
            Role::Create => call.created().is_some_and(|(class, _)| !NOT_MADE.contains(&class)),
            role => {
                role == Role::Record
                    || UpdateExecutionSet::of(call).is_some()
                    || matches!(
                        call.command,
                        cmd::vkAllocateDescriptorSets | cmd::vkUpdateDescriptorSets | cmd::vkResetQueryPool
                    )
            }
        };
        let mut calls = if is_made && call.command != cmd::vkCmdExecuteCommands {
            adapt(&concurrency.without_foreign_stages(call))
        } else {
            Vec::new()
        };
        rays::fit(objects.device, objects.source, &mut calls)?;
        for call in &mut calls {
            sparse::keep_flags(objects.source, call);
            concurrency.share(call);
            blend_attachments::list(script, call);
            resources::fit_image(objects.device, call)?;
            VkImageCreateInfo::of(call).into_iter().try_for_each(|image| needs.image(image))?;
            needs.add(call);
        }
        let may_stay = COMMANDS[call.command as usize].role == Role::Record
            && call.command != cmd::vkCmdExecuteGeneratedCommandsEXT;
        calls.shrink_to_fit();
        Ok(if may_stay && calls == std::slice::from_ref(call) { (Vec::new(), true) } else { (calls, false) })
    };
    let adapted = script.calls.iter().map(adapt_one).collect::<Result<_, Error>>()?;
    needs.check().map(|()| adapted)
}

/// Resources come first, since the data that others are made with may hold their addresses.
pub fn make_objects(objects: &mut Objects, adapted: &mut [Vec<Call>], progress: &Progress) -> Result<(), Error> {
    let setup = adapted[..objects.source.script.setup_calls].iter_mut().enumerate();
    let made = setup.flat_map(|(position, calls)| {
        calls.extract_if(.., |call| call.created().is_some()).map(move |call| (position, call))
    });
    let (resources, mut others): (Vec<_>, Vec<_>) =
        made.partition(|(_, call)| matches!(call.command, cmd::vkCreateBuffer | cmd::vkCreateImage));
    let (keys, total): (Vec<_>, _) = (resources.iter().filter_map(|(_, call)| call.created()).collect(), others.len());
    let resources = addresses::pin(objects, resources)?;
    tracing::debug!(resources = keys.len(), others = total, "making objects");
    for (position, call) in resources {
        progress.enter_call(position);
        objects.create(call).map_err(|error| at(position, error))?;
    }
    sparse::find_runs(objects)?;
    resources::give_memory(objects, &keys)?;
    sparse::bind_setup(objects)?;
    addresses::find(objects)?;
    rays::make_room(objects, others.iter_mut().map(|(_, call)| call))?;
    let mut compiling = Compilations::default();
    for (done, (position, call)) in others.into_iter().enumerate() {
        progress.report("making objects", done, total);
        if compiling.must_precede(&call) {
            compiling.finish(objects, progress)?;
        }
        progress.enter_call(position);
        let made = match call.created() {
            Some((Class::DescriptorSet, set)) => descriptor_sets::allocate(objects, VkDescriptorSet(set), call),
            Some(key @ (Class::Pipeline | Class::ShaderEXT, _)) => compiling.add(objects, key, position, call),
            _ => objects.create(call).map(drop),
        };
        made.map_err(|error| at(position, error))?;
    }
    compiling.finish(objects, progress)?;
    rays::find_structures(objects)
}
