//! The textures of a draw as a report names them, and as a probe samples them.

use crate::bound::Bound;
use crate::objects::Objects;
use crate::player::CommandRecorder;
use crate::{adapt, own_objects};
use ash::vk::{self, ImageAspectFlags as Aspect, ImageLayout as Layout, ImageViewType as ViewType};
use retake_format::Call;
use retake_replay::demands::{Filter, Sampled, SurveyedStage, Texture};
use retake_replay::probes::SamplerKind;
use retake_vulkan_schema::handle::{VkImageView, VkSampler};
use retake_vulkan_schema::images::Part;
use retake_vulkan_schema::view::VkDebugUtilsObjectNameInfoEXT;
use retake_vulkan_schema::{View, format, make};
use std::collections::BTreeMap;

/// One of the game's image views, with how a draw sampled it.
#[derive(Clone, Copy, PartialEq)]
pub struct Source {
    pub view: u64,
    /// 0 if the view is bound alone.
    pub sampler: u64,
    pub layout: Layout,
}

/// Those that the stages fetch from. Adds those that a probe can sample to `sources`.
pub fn describe(objects: &Objects, bound: &Bound, stages: &[SurveyedStage], sources: &mut Vec<Source>) -> Vec<Sampled> {
    let sites = stages.iter().flat_map(|stage| &stage.listing.sites);
    let samplers: BTreeMap<&str, Option<&String>> = sites.map(|site| (&*site.binding, site.sampler.as_ref())).collect();
    let (images, mut all) = (bound.images(), Vec::new());
    for (binding, image) in images.iter().filter(|(binding, _)| samplers.contains_key(&**binding)) {
        let apart = images.iter().find(|(own, _)| Some(own) == samplers[&**binding]);
        let source = Source {
            sampler: apart.map_or(image.sampler, |(_, it)| it.sampler),
            layout: adapt::layout(image.layout),
            ..*image
        };
        let Some((texture, kind)) = source.describe(objects, binding) else { continue };
        let number = sources.iter().position(|known| *known == source).unwrap_or_else(|| {
            sources.push(source);
            sources.len() - 1
        });
        all.push(Sampled { binding: binding.clone(), texture, source: kind.map(|kind| (number, kind)) });
    }
    all
}

impl Source {
    fn describe(self, objects: &Objects, binding: &str) -> Option<(Texture, Option<SamplerKind>)> {
        let (view, sampler) = (VkImageView(self.view).info(objects)?, VkSampler(self.sampler).info(objects));
        let (shape, range) = (view.image().shape(objects)?, view.subresourceRange());
        let seen_as = format(view.format().as_raw() as u32)?;
        let [width, height, depth] =
            shape.extent.map(|side| side.checked_shr(range.baseMipLevel()).unwrap_or(0).max(1));
        let is_named = |name: &VkDebugUtilsObjectNameInfoEXT| {
            name.objectType() == vk::ObjectType::IMAGE && name.objectHandle() == view.image().0
        };
        let label = objects.source.script.setup().iter().filter_map(VkDebugUtilsObjectNameInfoEXT::of).rfind(is_named);
        let levels = range.levelCount().min(shape.mips.saturating_sub(range.baseMipLevel()));
        let has_mipmaps = levels > 1 && sampler.is_some_and(|sampler| sampler.maxLod() >= 1.0);
        let texture = Texture {
            name: label.and_then(|label| label.pObjectName()).map_or_else(|| binding.to_owned(), Into::into),
            format: seen_as.name.trim_start_matches("VK_FORMAT_").into(),
            size: [width, height],
            layers: depth.max(range.layerCount().min(shape.layers)),
            bytes_per_texel: f64::from(seen_as.block_bytes) / f64::from(seen_as.block.iter().product::<u32>()),
            filter: Filter::of(
                sampler.is_some_and(|sampler| sampler.minFilter() != vk::Filter::NEAREST),
                has_mipmaps && sampler.is_some_and(|sampler| sampler.mipmapMode() == vk::SamplerMipmapMode::LINEAR),
            ),
            has_mipmaps,
            anisotropy: sampler.filter(|sampler| sampler.anisotropyEnable()).map_or(1, |it| it.maxAnisotropy() as u32),
        };
        let holds_integers = range.aspectMask() == Aspect::STENCIL
            || seen_as.components.first().is_some_and(|component| component.numeric.ends_with("INT"));
        // A probe samples all of a texture, and blocks with no memory would flatter it.
        let has_holes = view.image().info(objects)?.flags().contains(vk::ImageCreateFlags::SPARSE_RESIDENCY);
        let is_plain = !has_holes && shape.samples == 1 && seen_as.planes.is_empty() && !holds_integers;
        let usable = sampler.filter(|sampler| is_plain && !sampler.unnormalizedCoordinates());
        let kind = usable.and_then(|sampler| match (view.viewType(), sampler.compareEnable()) {
            (ViewType::TYPE_2D, true) => Some(SamplerKind::Shadow),
            (ViewType::TYPE_2D_ARRAY, true) => Some(SamplerKind::LayeredShadow),
            (ViewType::TYPE_2D, false) => Some(SamplerKind::Flat),
            (ViewType::TYPE_2D_ARRAY, false) => Some(SamplerKind::Layered),
            (ViewType::TYPE_3D, false) => Some(SamplerKind::Volume),
            (ViewType::CUBE, false) => Some(SamplerKind::Cube),
            _ => None,
        });
        Some((texture, kind))
    }

    /// The barriers that put the view into the layout that it was sampled in, and back. `None` if it has no contents.
    pub fn transitions(self, recorder: &CommandRecorder) -> Option<[Vec<Call>; 2]> {
        let view = VkImageView(self.view).info(recorder.objects)?;
        let (image, shape) = (view.image().0, view.image().shape(recorder.objects)?);
        let mut changes = Vec::new();
        for part in shape.parts_in(view.subresourceRange().vk()) {
            let now = recorder.layout(image, part).filter(|now| *now != Layout::UNDEFINED)?;
            changes.extend((now != self.layout).then_some((part, now)));
        }
        let range = |part: Part| {
            make!(VkImageSubresourceRange {
                aspectMask: shape.format.whole(),
                baseMipLevel: part.mip,
                levelCount: 1,
                baseArrayLayer: part.layer,
                layerCount: 1
            })
        };
        let there = own_objects::transitions(changes.iter().map(|&(part, now)| (image, range(part), now, self.layout)));
        let back = own_objects::transitions(changes.iter().map(|&(part, now)| (image, range(part), self.layout, now)));
        Some([there, back].map(|barrier| Vec::from_iter((!changes.is_empty()).then_some(barrier))))
    }
}
