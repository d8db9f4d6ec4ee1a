//! The layout of each part of each image, as commands change it.

use crate::objects::Objects;
use ash::vk::ImageLayout as Layout;
use retake_format::Call;
use retake_vulkan_schema::handle::VkImage;
use retake_vulkan_schema::layouts::{barrier, transitions};
use retake_vulkan_schema::{Fields, set};
use std::collections::HashMap;

pub type Layouts = HashMap<u64, Vec<Layout>>;

/// Follows a command's changes of layout, and reports each image that it may write as an attachment or in a barrier.
pub fn track_layouts(objects: &Objects, call: &Call, layouts: &mut Layouts, mut touched: impl FnMut(u64)) {
    transitions(call, objects, &mut |transition| {
        // A command that names an image which does not exist is refused as it is prepared.
        let Some(shape) = VkImage(transition.image).shape(objects) else { return };
        touched(transition.image);
        let parts = layouts.entry(transition.image).or_insert_with(|| vec![Layout::UNDEFINED; shape.part_count()]);
        transition.apply(&shape, parts);
    });
}

/// A transfer between queue families states its transition twice, and on one queue it must happen once.
pub fn skip_repeated_transitions(objects: &Objects, call: &mut Call, layouts: &Layouts) {
    call.visit_mut(&mut |_, value| {
        if let Some(transition) = barrier(value).filter(|transition| !transition.discards)
            && let Some(new) = transition.layout
            && let Some((shape, layouts)) = VkImage(transition.image).shape(objects).zip(layouts.get(&transition.image))
            && shape.parts_in(transition.range).all(|part| shape.index(part).is_some_and(|index| layouts[index] == new))
        {
            set!(value, ImageMemoryBarrier { oldLayout: new });
        }
    });
}
