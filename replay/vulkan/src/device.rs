//! Opens a device that is as like the captured one as it can be.

use crate::addresses::Reserved;
use crate::features::{self, FeatureSet};
use crate::queues::{Lanes, Queues};
use crate::{failed, placement};
use ash::vk::{self, Handle};
use retake_format::Driver;
use retake_replay::{Error, choose_device};
use retake_vulkan_schema::view::{VkDeviceCreateInfo, retakeDevice};
use retake_vulkan_schema::{
    Application, COMMANDS, Function, Operation, Prepared, Script, View, extension_named, make, operation,
};
use retake_vulkan_transfer::{Gpu, Job};
use std::cell::RefCell;
use std::ffi::CString;
use std::mem::ManuallyDrop;
use std::sync::Arc;

pub struct Instance {
    pub api: ash::Instance,
    version: u32,
    /// Keeps the loader loaded.
    pub entry: ash::Entry,
}

pub struct Device {
    pub api: Arc<ash::Device>,
    pub physical: vk::PhysicalDevice,
    pub properties: vk::PhysicalDeviceProperties,
    pub memory: vk::PhysicalDeviceMemoryProperties,
    pub family: u32,
    pub timestamp_bits: u32,
    pub queue: vk::Queue,
    pub queues: Queues,
    /// What is enabled here, and what was in the captured program.
    pub offers: FeatureSet,
    pub captured: FeatureSet,
    pub gpu: ManuallyDrop<Gpu>,
    /// Pipelines that are no longer used. They last as long as the device, because lavapipe 22 goes on reading the
    /// last one that it drew with.
    pub retired: RefCell<Vec<vk::Pipeline>>,
    functions: Vec<Option<Function>>,
    pub instance: Instance,
    /// After all that could still use it.
    pub reserved: Reserved,
}

impl Instance {
    /// Drivers choose workarounds by the program's names, so the replay goes by them where it knows them.
    pub fn new(captured_version: u32, captured: Option<&Application>) -> Result<Self, Error> {
        // SAFETY: this loads the system's Vulkan loader, as any Vulkan program does.
        let entry = unsafe { ash::Entry::load() };
        let entry =
            entry.map_err(|error| Error::Unavailable(format!("the Vulkan loader is not installed ({error})")))?;
        // Some drivers have parts of 1.2 that they do not list as extensions. Later versions have stricter rules.
        let version = captured_version.clamp(vk::API_VERSION_1_2, vk::make_api_version(0, 1, 4, 0));
        let own = Application::named(c"retake");
        let application = captured.unwrap_or(&own).info().api_version(version);
        // SAFETY: the info is complete.
        let api =
            unsafe { entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None) };
        let api =
            api.map_err(|error| Error::Unavailable(format!("no Vulkan driver could be started (VK_{error:?})")))?;
        Ok(Self { api, version, entry })
    }

    /// Best first.
    pub fn devices(&self) -> Result<Vec<(vk::PhysicalDevice, vk::PhysicalDeviceProperties)>, Error> {
        use vk::PhysicalDeviceType as Kind;
        // SAFETY: they only ask.
        let mut devices: Vec<_> = unsafe {
            let all = self.api.enumerate_physical_devices().map_err(failed("listing devices"))?;
            all.into_iter().map(|physical| (physical, self.api.get_physical_device_properties(physical))).collect()
        };
        let order = [Kind::DISCRETE_GPU, Kind::INTEGRATED_GPU, Kind::VIRTUAL_GPU, Kind::CPU];
        devices.sort_by_key(|(_, properties)| {
            order.iter().position(|kind| *kind == properties.device_type).unwrap_or(order.len())
        });
        Ok(devices)
    }

    fn extensions(&self, physical: vk::PhysicalDevice) -> Result<Vec<String>, Error> {
        // SAFETY: it only asks.
        let all = unsafe { self.api.enumerate_device_extension_properties(physical) }
            .map_err(failed("listing extensions"))?;
        let name = |extension: &vk::ExtensionProperties| match extension.extension_name_as_c_str() {
            Ok(name) => Ok(name.to_string_lossy().into_owned()),
            Err(_) => Err(Error::Driver("the name of an extension has no end".into())),
        };
        all.iter().map(name).collect()
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: its device has been destroyed.
        unsafe { self.api.destroy_instance(None) };
    }
}

impl Device {
    pub fn new(script: &Script, name: Option<&str>) -> Result<Self, Error> {
        let described = script.setup().iter().find_map(retakeDevice::of);
        let (Some(described), Some(creation)) = (described, script.setup().iter().find_map(VkDeviceCreateInfo::of))
        else {
            return Err(Error::Invalid("it does not describe its device".into()));
        };
        let captured = FeatureSet::of_creation(creation, described.apiVersion());
        let reserved = Reserved::new(script);
        let instance = Instance::new(described.apiVersion(), script.application.as_ref())?;
        let mut devices = instance.devices()?;
        devices.sort_by_key(|(_, properties)| script.device != Some(retake_vulkan_schema::driver(properties).device));
        let names: Vec<_> =
            devices.iter().map(|(_, properties)| retake_vulkan_schema::driver(properties).device).collect();
        let chosen = choose_device(&names, name)?;
        let ((physical, properties), name) = (devices[chosen], &names[chosen]);
        tracing::debug!(among = ?names, "replaying on {name}, {}", retake_vulkan_schema::driver(&properties).version);
        if properties.api_version < vk::API_VERSION_1_1 {
            return Err(Error::Unavailable(format!("{name} lacks Vulkan 1.1")));
        }

        // SAFETY: they only ask.
        let (families, memory) = unsafe {
            (
                instance.api.get_physical_device_queue_family_properties(physical),
                instance.api.get_physical_device_memory_properties(physical),
            )
        };
        let draws = script.calls.iter().any(|call| operation(call.command) == Operation::BeginPass);
        let family = placement::queue_family(&families, draws);
        let family = family.ok_or_else(|| Error::Unavailable(format!("{name} has no queue that can run the frame")))?;

        let listed = instance.extensions(physical)?;
        let extensions = listed.iter().filter_map(|name| extension_named(name));
        let extensions = extensions.filter(|extension| {
            if extension.name == features::HOST_MEMORY {
                return properties.device_type == vk::PhysicalDeviceType::CPU && !reserved.is_empty();
            }
            features::OWN_EXTENSIONS.contains(&extension.name)
                || (extension.headless && extension.tracked && captured.has(extension.name))
        });
        let extensions: Vec<_> = extensions.map(|extension| extension.name).collect();
        let reserved = Some(reserved).filter(|_| extensions.contains(&features::HOST_MEMORY)).unwrap_or_default();
        let mut offers = FeatureSet::new(properties.api_version.min(instance.version), &extensions);
        let features = features::enable(&instance.api, physical, &captured, &mut offers)?;
        tracing::debug!(family, ?extensions, "opening the device");
        tracing::debug!(dropped = ?captured.beyond(&offers), "versions, extensions and features that replay does without");
        let has_timelines = offers.has("VK_VERSION_1_2") && offers.has(retake_vulkan_schema::field::timelineSemaphore);
        let lanes = Lanes::choose(script, &families, family, has_timelines);
        let info = make!(VkDeviceCreateInfo {
            pNext: features,
            pQueueCreateInfos: lanes.create_infos(),
            ppEnabledExtensionNames: extensions
        });
        let prepared = features::prepare(info)?;

        // SAFETY: the info is complete, and asks only for what the device has.
        unsafe {
            let mut info = *(prepared.slot(1) as *const vk::DeviceCreateInfo);
            // The tables lack this extension's structures. Every driver that has it has this.
            let mut counters =
                vk::PhysicalDevicePerformanceQueryFeaturesKHR::default().performance_counter_query_pools(true);
            if offers.has(crate::counters::EXTENSION) {
                info = info.push_next(&mut counters);
            }
            let api = instance.api.create_device(physical, &info, None).map_err(failed("opening the device"))?;
            let look_up =
                |name: &&str| instance.api.get_device_proc_addr(api.handle(), CString::new(*name).ok()?.as_ptr());
            let functions =
                COMMANDS.iter().map(|command| [command.name].iter().chain(command.aliases).find_map(look_up)).collect();
            let (queue, api) = (api.get_device_queue(family, 0), Arc::new(api));
            let gpu = ManuallyDrop::new(Gpu::new(Arc::clone(&api), memory));
            let timestamp_bits = families[family as usize].timestamp_valid_bits;
            Ok(Self {
                queues: Queues::get(&api, lanes),
                api,
                physical,
                properties,
                memory,
                family,
                timestamp_bits,
                queue,
                offers,
                captured,
                gpu,
                retired: RefCell::default(),
                functions,
                instance,
                reserved,
            })
        }
    }

    pub fn driver(&self) -> Driver {
        retake_vulkan_schema::driver(&self.properties)
    }

    pub fn lacks(&self, what: impl std::fmt::Display) -> Error {
        Error::Unavailable(format!("{} lacks {what}", self.driver().device))
    }

    pub fn function(&self, command: u32) -> Result<Function, Error> {
        self.functions[command as usize].ok_or_else(|| self.lacks(COMMANDS[command as usize].name))
    }

    /// Makes a call on the device, and returns the handle that it makes, if any.
    pub fn call(&self, prepared: &Prepared) -> Result<u64, Error> {
        // SAFETY: the call was checked, and its objects are destroyed only after everything that names them.
        unsafe { call_on(self.api.handle().as_raw(), self.function(prepared.command)?, prepared) }
    }

    pub fn job(&self, family: u32) -> Result<Job, Error> {
        Job::new(&self.gpu, family).map_err(failed("starting a command buffer"))
    }

    /// Runs a job to its end. The command line watches for a driver that never gets there.
    pub fn run(&self, job: &mut Job) -> Result<(), Error> {
        // SAFETY: one thread of a replay uses the queues.
        unsafe { job.submit(self.queue, &[]) }.map_err(failed("submitting work"))?;
        self.finish(job)
    }

    pub fn finish(&self, job: &mut Job) -> Result<(), Error> {
        while !job.wait(std::time::Duration::from_secs(60)).map_err(failed("running the frame"))? {}
        Ok(())
    }

    /// The 64-bit results of a pool's first queries, one in each item. Their batches must have run.
    ///
    /// It does not ask the driver to wait, which would be for ever on a device that gives no results.
    pub fn query_results<T>(&self, pool: vk::QueryPool, results: &mut [T]) -> Result<(), Error> {
        // They are due as the batch ends. This is for a driver that is a little late.
        const ATTEMPTS: u32 = 100;
        for _ in 0..ATTEMPTS {
            // SAFETY: it only asks, and there is room for the answers.
            match unsafe { self.api.get_query_pool_results(pool, 0, results, vk::QueryResultFlags::TYPE_64) } {
                Err(vk::Result::NOT_READY) => std::thread::sleep(std::time::Duration::from_millis(10)),
                result => return result.map_err(failed("reading queries")),
            }
        }
        Err(Error::no_query_results(&self.driver().device))
    }
}

/// [`Device::call`] for another thread.
///
/// # Safety
/// As for [`Prepared::call`].
pub unsafe fn call_on(device: u64, function: Function, prepared: &Prepared) -> Result<u64, Error> {
    let (command, mut made) = (&COMMANDS[prepared.command as usize], 0);
    // SAFETY: the caller's promise.
    let result = unsafe { prepared.call_into(function, device, &mut made) };
    if command.returns_status && result != 0 {
        return Err(failed(&format!("in {}", command.name))(vk::Result::from_raw(result as i32)));
    }
    Ok(made)
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: everything made on the device borrows it, and so is gone.
        unsafe {
            self.retired.take().into_iter().for_each(|pipeline| self.api.destroy_pipeline(pipeline, None));
            ManuallyDrop::drop(&mut self.gpu);
            self.api.destroy_device(None);
        }
    }
}
