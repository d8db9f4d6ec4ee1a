//! The bindings that a module declares.

use crate::{Module, id, literal};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass, Word};

/// The operand of an image's type that says whether it is sampled, and its value for one that is not.
const SAMPLED: (usize, u32) = (5, 2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ResourceKind {
    Sampler,
    /// One that is sampled, with a sampler that is bound apart.
    Image,
    StorageImage,
    /// An image together with its sampler.
    SampledImage,
    UniformBuffer,
    StorageBuffer,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Resource {
    pub set: u32,
    pub binding: u32,
    pub kind: ResourceKind,
    /// `None` for an array whose length is not a plain constant.
    pub count: Option<u32>,
}

impl Module {
    pub fn resources(&self) -> Vec<Resource> {
        let variables = self.module.types_global_values.iter().filter(|each| each.class.opcode == Op::Variable);
        variables.filter_map(|variable| self.resource(variable)).collect()
    }

    pub(crate) fn resource(&self, variable: &Instruction) -> Option<Resource> {
        let number = |decoration| literal(self.decoration(variable.result_id?, decoration)?.first()?);
        let (set, binding) = (number(Decoration::DescriptorSet)?, number(Decoration::Binding)?);
        let declared = self.get(id(self.get(variable.result_type?)?, 1)?)?;
        let (element, count) = match declared.class.opcode {
            Op::TypeArray | Op::TypeRuntimeArray => {
                let length =
                    id(declared, 1).and_then(|length| self.get(length)).filter(|it| it.class.opcode == Op::Constant);
                (self.get(id(declared, 0)?)?, length.and_then(|length| literal(length.operands.first()?)))
            }
            _ => (declared, Some(1)),
        };
        let is_storage = variable.operands.first() == Some(&Operand::StorageClass(StorageClass::StorageBuffer))
            || self.decoration(element.result_id?, Decoration::BufferBlock).is_some();
        let kind = match element.class.opcode {
            Op::TypeSampler => ResourceKind::Sampler,
            Op::TypeImage if literal(element.operands.get(SAMPLED.0)?) == Some(SAMPLED.1) => ResourceKind::StorageImage,
            Op::TypeImage => ResourceKind::Image,
            Op::TypeSampledImage => ResourceKind::SampledImage,
            Op::TypeStruct if is_storage => ResourceKind::StorageBuffer,
            Op::TypeStruct => ResourceKind::UniformBuffer,
            _ => return None,
        };
        Some(Resource { set, binding, kind, count })
    }

    /// The operands that a decoration has on a target.
    pub(crate) fn decoration(&self, target: Word, decoration: Decoration) -> Option<&[Operand]> {
        let start = [Operand::IdRef(target), Operand::Decoration(decoration)];
        self.module.annotations.iter().find_map(|annotation| annotation.operands.strip_prefix(&start))
    }
}
