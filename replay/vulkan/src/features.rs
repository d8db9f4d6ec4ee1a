//! Versions, extensions and features, all by name, since a feature keeps its name when it moves into the core.

use ash::vk;
use retake_format::{BlobId, Value};
use retake_replay::Error;
use retake_vulkan_schema::view::VkDeviceCreateInfo;
use retake_vulkan_schema::{
    Class, Fields, GROUPS, Kind, Prepared, Reader, Resolver, STRUCTURES, View, blank, extension_named, field, group,
    make, st,
};
use std::collections::BTreeSet;

const VERSIONS: [&str; 5] = ["VK_VERSION_1_0", "VK_VERSION_1_1", "VK_VERSION_1_2", "VK_VERSION_1_3", "VK_VERSION_1_4"];
/// What counting a draw's work needs, shader statistics, meshes, tying queues together, and the program's own device addresses.
const OWN_FEATURES: [&str; 8] = [
    field::transformFeedback,
    field::timelineSemaphore,
    field::bufferDeviceAddressCaptureReplay,
    field::occlusionQueryPrecise,
    field::pipelineStatisticsQuery,
    field::fragmentStoresAndAtomics,
    field::vertexPipelineStoresAndAtomics,
    field::pipelineExecutableInfo,
];
/// Enabled where the device has them, whatever the program did.
pub const OWN_EXTENSIONS: [&str; 3] =
    ["VK_KHR_pipeline_executable_properties", "VK_EXT_transform_feedback", crate::counters::EXTENSION];
/// These change where memory lies or who may read it, which replay decides for itself.
const UNWANTED_FEATURES: [&str; 2] = [field::protectedMemory, field::bufferDeviceAddressMultiDevice];
/// Enabled on a software driver, whose device addresses are those of the memory that it is given.
pub const HOST_MEMORY: &str = "VK_EXT_external_memory_host";

/// Each holds the features of the extensions that one version took in.
const CORE_FEATURES: [u32; 4] = [
    st::VkPhysicalDeviceVulkan11Features,
    st::VkPhysicalDeviceVulkan12Features,
    st::VkPhysicalDeviceVulkan13Features,
    st::VkPhysicalDeviceVulkan14Features,
];

#[derive(Default)]
pub struct FeatureSet(BTreeSet<&'static str>);

impl FeatureSet {
    pub fn new(version: u32, extensions: &[&'static str]) -> Self {
        let versions = VERSIONS.iter().take(vk::api_version_minor(version) as usize + 1);
        Self(versions.chain(extensions).copied().collect())
    }

    /// What a `VkDeviceCreateInfo` enables. Subgroup operations need no enabling, so all are taken to be there.
    pub fn of_creation(info: VkDeviceCreateInfo, version: u32) -> Self {
        let known = info.ppEnabledExtensionNames().filter_map(|name| Some(extension_named(&name)?.name));
        let mut offers = Self::new(version, &known.collect::<Vec<_>>());
        offers.add_features(&info.to_value());
        offers.add_subgroup_operations(u64::MAX);
        offers
    }

    fn add_features(&mut self, holder: &Value) {
        holder.visit(&mut |_, inner| {
            if matches!(inner, Value::Struct(id, _) if holds_features(*id)) {
                let (fields, values) = inner.parts();
                self.0.extend(
                    fields
                        .iter()
                        .zip(values)
                        .filter(|(_, value)| value.as_u64() > Some(0))
                        .map(|(field, _)| field.name),
                );
            }
        });
    }

    fn add_subgroup_operations(&mut self, bits: u64) {
        let all = GROUPS[group::VkSubgroupFeatureFlagBits as usize].members;
        self.0.extend(all.iter().filter(|member| member.value & bits != 0).map(|member| member.name));
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.has(name))
    }

    /// All that is here and not in `other`.
    pub fn beyond(&self, other: &Self) -> Vec<&'static str> {
        self.0.difference(&other.0).copied().collect()
    }

    /// The features that are here and not in `other`.
    pub fn features_beyond(&self, other: &Self) -> Vec<&'static str> {
        self.beyond(other)
            .into_iter()
            .filter(|name| !name.starts_with("VK_") && !UNWANTED_FEATURES.contains(name))
            .filter(|name| !name.contains("CaptureReplay"))
            .collect()
    }
}

fn holds_features(id: u32) -> bool {
    id == st::VkPhysicalDeviceFeatures || STRUCTURES[id as usize].extends.contains(&st::VkPhysicalDeviceFeatures2)
}

/// A `vkCreateDevice` call with this info.
pub fn prepare(info: Value) -> Result<Prepared, Error> {
    struct Nothing;
    impl Resolver for Nothing {
        fn handle(&self, _: Class, _: u64) -> Option<u64> {
            None
        }
        fn blob(&self, _: BlobId) -> Option<&[u8]> {
            None
        }
    }
    Prepared::new(&make!(vkCreateDevice(pCreateInfo: info, pDevice: 0)), &Nothing)
        .map_err(|fault| Error::Invalid(fault.to_string()))
}

/// The `VkPhysicalDeviceFeatures2` chain that enables what the program had and the device has. Adds that to `offers`.
pub fn enable(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    captured: &FeatureSet,
    offers: &mut FeatureSet,
) -> Result<Value, Error> {
    let is_usable = |id: &u32| {
        let structure = &STRUCTURES[*id as usize];
        structure.extends.contains(&st::VkPhysicalDeviceFeatures2) && offers.has_any(structure.providers)
    };
    let mut candidates: Vec<_> = (0..STRUCTURES.len() as u32).filter(is_usable).collect();
    // A core version's structure may not be chained together with those that it gathers.
    candidates.sort_by_key(|id| !CORE_FEATURES.contains(id));
    let (mut chain, mut covered) = (make!(VkPhysicalDeviceFeatures2 {}), BTreeSet::new());
    for id in candidates {
        let fields = STRUCTURES[id as usize].fields;
        let is_wanted = |name| captured.has(name) || OWN_FEATURES.contains(&name);
        if fields.iter().any(|field| is_wanted(field.name) && !covered.contains(field.name)) {
            covered.extend(fields.iter().map(|field| field.name));
            chain.chain(Value::Struct(id, blank(fields)));
        }
    }

    let question = prepare(make!(VkDeviceCreateInfo { pNext: chain }))?;
    let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
    // SAFETY: the chain lies in the prepared call's own memory, which nothing else reads.
    let mut chain = unsafe {
        let head = (*(question.slot(1) as *const vk::DeviceCreateInfo)).p_next.cast_mut();
        instance.get_physical_device_features2(physical, &mut *head.cast());
        instance.get_physical_device_properties2(
            physical,
            &mut vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups),
        );
        Reader::default().chain(head.cast())
    };
    chain.visit_mut(&mut |field, value| {
        let is_wanted = (captured.has(field.name) || OWN_FEATURES.contains(&field.name))
            && !UNWANTED_FEATURES.contains(&field.name);
        if matches!(field.kind, Kind::Number(_)) && !is_wanted {
            *value = Value::Uint(0);
        }
    });
    offers.add_features(&chain);
    offers.add_subgroup_operations(subgroups.supported_operations.as_raw().into());
    Ok(chain)
}
