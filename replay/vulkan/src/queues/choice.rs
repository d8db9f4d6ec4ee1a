//! Which of this device's queues stands for each of the program's.

use ash::vk::{self, QueueFlags as Ability};
use retake_format::Value;
use retake_vulkan_schema::submits::batches;
use retake_vulkan_schema::view::{QueueSubmit, retakeQueueFamilies, vkGetDeviceQueue};
use retake_vulkan_schema::{Class, Script, View, cmd, make};
use std::collections::{BTreeMap, BTreeSet};

/// A queue of this device.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lane {
    pub family: u32,
    pub index: u32,
}

pub struct Lanes {
    /// The first can do everything.
    pub all: Vec<Lane>,
    /// For each of the program's queues that has work. One that gets no lane of its own has the first.
    pub of_queue: BTreeMap<u64, usize>,
    pub for_binds: Option<Lane>,
    /// Why there is only one, should the program have used more.
    pub shortage: &'static str,
}

impl Lanes {
    /// `main` is the family that can run all of the frame. Lanes are tied together by timeline semaphores.
    pub fn choose(script: &Script, here: &[vk::QueueFamilyProperties], main: u32, has_timelines: bool) -> Self {
        let has_work = |call: &&_| batches(call).any(|batch| !batch.command_buffers.is_empty());
        let used: BTreeSet<_> =
            script.calls.iter().filter(has_work).filter_map(QueueSubmit::of).map(|submit| submit.queue().0).collect();
        let families = script.setup().iter().find_map(retakeQueueFamilies::of);
        let family_of = |queue: u64| {
            let index = vkGetDeviceQueue::of(script.creation(Class::Queue, queue)?)?.queueFamilyIndex();
            let family = families?.pQueueFamilyProperties().get(index as usize).filter(|_| has_timelines)?;
            let [width, height, depth] = family.minImageTransferGranularity().sides();
            Some(vk::QueueFamilyProperties {
                queue_flags: family.queueFlags(),
                queue_count: family.queueCount(),
                timestamp_valid_bits: family.timestampValidBits(),
                min_image_transfer_granularity: vk::Extent3D { width, height, depth },
            })
        };
        let mut lanes = Self::matching(used.into_iter().map(|queue| (queue, family_of(queue))).collect(), here, main);
        if families.is_none() {
            lanes.shortage = "the capture does not say what they can do";
        } else if !has_timelines {
            lanes.shortage = "this device lacks timeline semaphores";
        }
        if script.calls.iter().any(|call| call.command == cmd::vkQueueBindSparse) {
            let mut all = [main].into_iter().chain(0..here.len() as u32);
            let family = all.find(|family| here[*family as usize].queue_flags.contains(Ability::SPARSE_BINDING));
            lanes.for_binds = family.map(|family| Lane { family, index: 0 });
        }
        lanes
    }

    fn matching(
        mut used: Vec<(u64, Option<vk::QueueFamilyProperties>)>,
        here: &[vk::QueueFamilyProperties],
        main: u32,
    ) -> Self {
        let rank = |family: &vk::QueueFamilyProperties| {
            [Ability::GRAPHICS, Ability::COMPUTE].map(|bit| family.queue_flags.contains(bit))
        };
        used.sort_by_key(|(_, family)| std::cmp::Reverse(family.as_ref().map(rank)));
        let (mut all, mut of_queue) = (vec![Lane { family: main, index: 0 }], BTreeMap::new());
        for (position, (queue, captured)) in used.into_iter().enumerate() {
            let free = |(family, own): (u32, &vk::QueueFamilyProperties)| {
                let (captured, index) = (captured?, all.iter().filter(|lane| lane.family == family).count() as u32);
                // Render targets stay exclusive to the main family.
                let may_draw = family == main || !captured.queue_flags.contains(Ability::GRAPHICS);
                (index < own.queue_count && may_draw && can_stand_for(own, &captured))
                    .then_some((rank(own), Lane { family, index }))
            };
            let lane = (0..).zip(here).filter_map(free).min_by_key(|(rank, _)| *rank).filter(|_| position > 0);
            of_queue.insert(queue, lane.map_or(0, |_| all.len()));
            all.extend(lane.map(|(_, lane)| lane));
        }
        Self { all, of_queue, for_binds: None, shortage: "this device has no other that can do it" }
    }

    /// The replayer's own scripts run on the first.
    pub fn of(&self, queue: u64) -> usize {
        self.of_queue.get(&queue).copied().unwrap_or(0)
    }

    pub fn families(&self) -> BTreeSet<u32> {
        self.all.iter().map(|lane| lane.family).collect()
    }

    /// A `VkDeviceQueueCreateInfo` for each family.
    pub fn create_infos(&self) -> Vec<Value> {
        let mut counts = BTreeMap::new();
        for lane in self.for_binds.iter().chain(&self.all) {
            counts.insert(lane.family, lane.index as usize + 1);
        }
        let info = |(family, count): (u32, usize)| {
            make!(VkDeviceQueueCreateInfo { queueFamilyIndex: family, pQueuePriorities: vec![1.0_f32; count] })
        };
        counts.into_iter().map(info).collect()
    }
}

/// Any family that can draw or compute can also copy, whether or not it says so.
fn can_stand_for(own: &vk::QueueFamilyProperties, captured: &vk::QueueFamilyProperties) -> bool {
    let (work, finest) = (Ability::GRAPHICS | Ability::COMPUTE, vk::Extent3D { width: 1, height: 1, depth: 1 });
    own.queue_flags.contains(captured.queue_flags & work)
        && own.queue_flags.intersects(work | Ability::TRANSFER)
        && (own.timestamp_valid_bits > 0 || captured.timestamp_valid_bits == 0)
        && [finest, captured.min_image_transfer_granularity].contains(&own.min_image_transfer_granularity)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn family(queue_flags: Ability, queue_count: u32) -> vk::QueueFamilyProperties {
        let min_image_transfer_granularity = vk::Extent3D { width: 1, height: 1, depth: 1 };
        vk::QueueFamilyProperties { queue_flags, queue_count, timestamp_valid_bits: 64, min_image_transfer_granularity }
    }

    #[test]
    fn each_queue_gets_the_least_able_family_that_will_do_and_has_one_left() {
        let [all, compute, copy] = [Ability::GRAPHICS | Ability::COMPUTE, Ability::COMPUTE, Ability::TRANSFER];
        let families = |here: &[_]| {
            let lanes =
                Lanes::matching((1..).zip([copy, compute, all].map(|flags| Some(family(flags, 1)))).collect(), here, 0);
            lanes.of_queue.values().map(|lane| (lanes.all[*lane].family, lanes.all[*lane].index)).collect::<Vec<_>>()
        };
        assert_eq!(families(&[family(all, 4), family(copy, 1), family(compute, 4)]), [(1, 0), (2, 0), (0, 0)]);
        assert_eq!(families(&[family(all, 1), family(compute, 4)]), [(1, 1), (1, 0), (0, 0)]);
        assert_eq!(families(&[family(all, 2), family(Ability::SPARSE_BINDING, 1)]), [(0, 0), (0, 1), (0, 0)]);
    }
}
