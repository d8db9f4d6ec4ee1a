//! The instance, the device, and the few objects that every scene uses.

use crate::support::Attachment;
use crate::{Features, Options, Scene};
use ash::{ext, khr, vk};

const ADDRESS_COMMANDS_FEATURES: i32 = 1_000_318_006;
const ZERO_INITIALIZE_FEATURES: i32 = 1_000_620_000;

/// A family of queues, with one of them and a command pool of its own.
#[derive(Clone, Copy)]
pub struct Family {
    pub index: u32,
    pub queue: vk::Queue,
    pub pool: vk::CommandPool,
}

pub struct Gpu {
    pub entry: ash::Entry,
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    pub queue: vk::Queue,
    /// The same as `queue` on a device that has only one.
    pub second_queue: vk::Queue,
    /// Whether `VK_EXT_frame_boundary` is enabled.
    pub marks_frames: bool,
    pub options: Options,
    pub pool: vk::CommandPool,
    /// Clears one colour attachment, and leaves it in `shown_layout`.
    pub window_pass: vk::RenderPass,
    pub shown_layout: vk::ImageLayout,
    /// A sampled image, a storage buffer, a uniform buffer and a storage image, at bindings 0 to 3.
    pub set_layout: vk::DescriptorSetLayout,
    /// One such set, and push constants.
    pub layout: vk::PipelineLayout,
    pub sampler: vk::Sampler,
}

impl std::ops::Deref for Gpu {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.device
    }
}

impl Gpu {
    pub unsafe fn open(scene: &Scene, options: Options) -> &'static Self {
        let entry = ash::Entry::load().expect("the Vulkan loader is installed");
        let application = vk::ApplicationInfo::default().api_version(vk::make_api_version(0, 1, scene.version, 0));
        let application = application.application_name(&options.application).application_version(2);
        let application = application.engine_name(&options.engine).engine_version(3);
        let names = [ext::debug_utils::NAME, khr::surface::NAME, khr::xcb_surface::NAME].map(|name| name.as_ptr());
        let names = &names[..if scene.presents { 3 } else { 1 }];
        let info = vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(names);
        let instance = entry.create_instance(&info, None).unwrap();
        let physical = instance.enumerate_physical_devices().unwrap()[0];

        let families = instance.get_physical_device_queue_family_properties(physical);
        let family = families[0];
        assert!(family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE));
        let queue_count = family.queue_count.min(2);
        let mut queues = vec![vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0; 2][..queue_count as usize])];
        let one_of = |index| vk::DeviceQueueCreateInfo::default().queue_family_index(index).queue_priorities(&[1.0]);
        let work = vk::QueueFlags::GRAPHICS
            | vk::QueueFlags::COMPUTE
            | vk::QueueFlags::TRANSFER
            | vk::QueueFlags::SPARSE_BINDING;
        let can_work = |index: &u32| families[*index as usize].queue_flags.intersects(work);
        queues.extend((1..families.len() as u32).filter(can_work).map(one_of));
        let offered = instance.enumerate_device_extension_properties(physical).unwrap();
        let wanted = scene.extensions.iter().copied().chain(scene.presents.then_some(khr::swapchain::NAME));
        let wanted = wanted.chain(options.zero_initialize.then_some(c"VK_EXT_zero_initialize_device_memory"));
        let wanted = wanted.chain(options.by_address.then_some(c"VK_KHR_device_address_commands"));
        let adds_marks = options.mark_frames && !scene.extensions.contains(&ext::frame_boundary::NAME);
        let wanted = wanted.chain(adds_marks.then_some(ext::frame_boundary::NAME));
        let enabled: Vec<_> =
            wanted.filter(|&name| offered.iter().any(|offer| offer.extension_name_as_c_str() == Ok(name))).collect();
        if let Some(missing) = scene.extensions.iter().find(|name| scene.needs_newer_driver && !enabled.contains(name))
        {
            give_up(&missing.to_string_lossy());
        }
        let names: Vec<_> = enabled.iter().map(|name| name.as_ptr()).collect();
        let marks_frames = enabled.contains(&ext::frame_boundary::NAME);

        let mut features = Features::default();
        (scene.features)(&mut features);
        if options.by_address {
            features.add_by_number(ADDRESS_COMMANDS_FEATURES, &[true]);
        }
        if options.zero_initialize {
            features.add_by_number(ZERO_INITIALIZE_FEATURES, &[true]);
        }
        let mut boundary = vk::PhysicalDeviceFrameBoundaryFeaturesEXT::default().frame_boundary(true);
        let mut info = vk::DeviceCreateInfo { p_next: features.chain_added(), ..Default::default() }
            .queue_create_infos(&queues)
            .enabled_extension_names(&names)
            .enabled_features(&features.core);
        if scene.version >= 2 {
            info = info.push_next(&mut features.v12);
        }
        if scene.version >= 3 {
            info = info.push_next(&mut features.v13);
        }
        if enabled.contains(&ext::graphics_pipeline_library::NAME) {
            info = info.push_next(&mut features.pipeline_libraries);
        }
        if marks_frames {
            info = info.push_next(&mut boundary);
        }
        let device = match instance.create_device(physical, &info, None) {
            Err(vk::Result::ERROR_FEATURE_NOT_PRESENT) => give_up("a feature that it enables"),
            created => created.unwrap(),
        };

        let shown_layout =
            if scene.presents { vk::ImageLayout::PRESENT_SRC_KHR } else { vk::ImageLayout::TRANSFER_SRC_OPTIMAL };
        let mut gpu = Self {
            queue: device.get_device_queue(0, 0),
            second_queue: device.get_device_queue(0, queue_count - 1),
            sampler: device.create_sampler(&vk::SamplerCreateInfo::default(), None).unwrap(),
            entry,
            instance,
            physical,
            device,
            marks_frames,
            options,
            shown_layout,
            pool: Default::default(),
            window_pass: Default::default(),
            set_layout: Default::default(),
            layout: Default::default(),
        };
        gpu.pool = gpu.command_pool();
        gpu.window_pass = gpu.render_pass(&[Attachment::cleared(shown_layout)]);
        gpu.set_layout = gpu.usual_set_layout(Default::default());
        gpu.layout = gpu.pipeline_layout(gpu.set_layout);
        Box::leak(Box::new(gpu))
    }

    /// The family that has this ability and the fewest others. The first one can do everything.
    pub unsafe fn family(&self, ability: vk::QueueFlags) -> Family {
        let families = self.instance.get_physical_device_queue_family_properties(self.physical);
        let others = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE | vk::QueueFlags::VIDEO_DECODE_KHR;
        let able = (0..).zip(families).filter(|(index, family)| *index == 0 || family.queue_flags.contains(ability));
        let (index, _) = able.min_by_key(|(_, family)| (family.queue_flags & others).as_raw().count_ones()).unwrap();
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(index);
        Family { index, queue: self.get_device_queue(index, 0), pool: self.create_command_pool(&info, None).unwrap() }
    }
}

fn give_up(lacking: &str) -> ! {
    eprintln!("this driver cannot run the scene: it lacks {lacking}");
    std::process::exit(1)
}
