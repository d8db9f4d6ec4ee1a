//! Descriptor sets and layouts.

use super::*;
use std::slice::from_ref;
use vk::DescriptorType as Type;

/// The types of the usual set's bindings.
const USUAL: [Type; 4] =
    [Type::COMBINED_IMAGE_SAMPLER, Type::STORAGE_BUFFER, Type::UNIFORM_BUFFER, Type::STORAGE_IMAGE];

/// Something for one of the usual set's bindings.
#[derive(Clone, Copy)]
pub enum Bound {
    Texture(vk::ImageView),
    Storage(vk::Buffer),
    Uniform(vk::Buffer),
    StorageImage(vk::ImageView),
}

pub fn binding(index: u32, kind: Type, count: u32) -> vk::DescriptorSetLayoutBinding<'static> {
    let stages =
        if kind == Type::INPUT_ATTACHMENT { vk::ShaderStageFlags::FRAGMENT } else { vk::ShaderStageFlags::ALL };
    vk::DescriptorSetLayoutBinding::default()
        .binding(index)
        .descriptor_type(kind)
        .descriptor_count(count)
        .stage_flags(stages)
}

pub fn whole(buffer: vk::Buffer) -> vk::DescriptorBufferInfo {
    vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }
}

impl Gpu {
    pub unsafe fn usual_set_layout(&self, flags: vk::DescriptorSetLayoutCreateFlags) -> vk::DescriptorSetLayout {
        let bindings: Vec<_> = (0..).zip(USUAL).map(|(index, kind)| binding(index, kind, 1)).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().flags(flags).bindings(&bindings);
        self.create_descriptor_set_layout(&info, None).unwrap()
    }

    pub unsafe fn pipeline_layout(&self, set: vk::DescriptorSetLayout) -> vk::PipelineLayout {
        let constants = [vk::PushConstantRange { stage_flags: vk::ShaderStageFlags::ALL, offset: 0, size: 48 }];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(from_ref(&set)).push_constant_ranges(&constants);
        self.create_pipeline_layout(&info, None).unwrap()
    }

    /// Room for a few sets of any kind.
    pub unsafe fn descriptor_pool(&self, flags: vk::DescriptorPoolCreateFlags) -> vk::DescriptorPool {
        let kinds = USUAL.into_iter().chain([Type::INPUT_ATTACHMENT, Type::UNIFORM_BUFFER_DYNAMIC]);
        let sizes: Vec<_> = kinds.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 16 }).collect();
        let info = vk::DescriptorPoolCreateInfo::default().flags(flags).max_sets(4).pool_sizes(&sizes);
        self.create_descriptor_pool(&info, None).unwrap()
    }

    pub unsafe fn set_from(&self, pool: vk::DescriptorPool, layout: vk::DescriptorSetLayout) -> vk::DescriptorSet {
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(from_ref(&layout));
        self.allocate_descriptor_sets(&info).unwrap()[0]
    }

    /// A set with one binding of its own kind, not yet written, and a pipeline layout for it.
    pub unsafe fn special_set(&self, only: vk::DescriptorSetLayoutBinding) -> (vk::DescriptorSet, vk::PipelineLayout) {
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(from_ref(&only));
        let layout = self.create_descriptor_set_layout(&info, None).unwrap();
        (self.set_from(self.descriptor_pool(Default::default()), layout), self.pipeline_layout(layout))
    }

    /// A usual set. The bindings that are not named stay unwritten, but for the texture.
    pub unsafe fn set(&'static self, contents: &[Bound]) -> vk::DescriptorSet {
        let set = self.set_from(self.descriptor_pool(Default::default()), self.set_layout);
        // Mesa 22's lavapipe crashes on binding an unwritten sampler, used or not.
        if !contents.iter().any(|bound| matches!(bound, Bound::Texture(_))) {
            self.update(set, Bound::Texture(self.texture(0).view));
        }
        contents.iter().for_each(|&bound| self.update(set, bound));
        set
    }

    pub unsafe fn update(&self, set: vk::DescriptorSet, bound: Bound) {
        self.describe(bound, |write| self.update_descriptor_sets(&[write.dst_set(set)], &[]));
    }

    /// A usual set for `stripes.frag`, whose storage buffer is the eight colours at `offset`.
    pub unsafe fn stripes_at(&'static self, buffer: vk::Buffer, offset: u64) -> vk::DescriptorSet {
        let (set, colours) = (self.set(&[]), [vk::DescriptorBufferInfo { buffer, offset, range: 32 }]);
        self.describe(Bound::Storage(buffer), |write| {
            self.update_descriptor_sets(&[write.dst_set(set).buffer_info(&colours)], &[])
        });
        set
    }

    pub fn sampled(&self, image_view: vk::ImageView) -> vk::DescriptorImageInfo {
        vk::DescriptorImageInfo { sampler: self.sampler, image_view, image_layout: Layout::SHADER_READ_ONLY_OPTIMAL }
    }

    /// Calls `apply` with the write that binds `bound`, which names no set yet.
    pub fn describe(&self, bound: Bound, apply: impl FnOnce(vk::WriteDescriptorSet)) {
        let at =
            |index: usize| vk::WriteDescriptorSet::default().dst_binding(index as u32).descriptor_type(USUAL[index]);
        match bound {
            Bound::Texture(view) => apply(at(0).image_info(&[self.sampled(view)])),
            Bound::Storage(buffer) => apply(at(1).buffer_info(&[whole(buffer)])),
            Bound::Uniform(buffer) => apply(at(2).buffer_info(&[whole(buffer)])),
            Bound::StorageImage(view) => apply(at(3).image_info(&[self.sampled(view).image_layout(Layout::GENERAL)])),
        }
    }
}
