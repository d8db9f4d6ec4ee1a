//! Where a shader's values come from: which differ between invocations, which were read from memory, and which
//! descriptor an image is.

use crate::{Module, id, is_atomic, is_fetch, literal};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass, Word};
use std::collections::{HashMap, HashSet};

const VARIES: u8 = 1;
const FROM_MEMORY: u8 = 2;
/// Each sweep carries what is known once more around every loop.
const MAX_SWEEPS: usize = 8;
/// Of access chains, loads and calls between a value and its variable.
const MAX_STEPS: usize = 32;

pub struct Flow<'a> {
    module: &'a Module,
    marks: HashMap<Word, u8>,
    /// For each parameter, what the first call gives it.
    arguments: HashMap<Word, Word>,
    /// For each value, whether its only use takes one component of it.
    only_extracted: HashMap<Word, bool>,
    /// Before SPIR-V 1.3, these structures make a uniform a storage buffer.
    buffer_blocks: HashSet<Word>,
    decorations: HashMap<(Word, Decoration), u32>,
}

impl<'a> Flow<'a> {
    pub fn of(module: &'a Module) -> Self {
        let (marks, arguments, only_extracted, buffer_blocks, decorations) = Default::default();
        let mut flow = Self { module, marks, arguments, only_extracted, buffer_blocks, decorations };
        for annotation in &module.module.annotations {
            match annotation.operands[..] {
                [Operand::IdRef(block), Operand::Decoration(Decoration::BufferBlock)] => {
                    _ = flow.buffer_blocks.insert(block)
                }
                [Operand::IdRef(target), Operand::Decoration(kind), ref number] => {
                    flow.decorations.extend(literal(number).map(|number| ((target, kind), number)));
                }
                _ => {}
            }
        }
        let functions = &module.module.functions;
        let parameters: HashMap<_, _> = functions.iter().map(|each| (each.def_id(), &each.parameters)).collect();
        let code = || functions.iter().flat_map(|function| function.all_inst_iter());
        for instruction in code() {
            let is_extract = instruction.class.opcode == Op::CompositeExtract;
            for used in ids(instruction) {
                flow.only_extracted.entry(used).and_modify(|only| *only = false).or_insert(is_extract);
            }
            let callee = parameters.get(&id(instruction, 0)).filter(|_| instruction.class.opcode == Op::FunctionCall);
            for (parameter, argument) in callee.into_iter().copied().flatten().zip(ids(instruction).skip(1)) {
                parameter.result_id.into_iter().for_each(|own| _ = flow.arguments.entry(own).or_insert(argument));
            }
        }
        for _ in 0..MAX_SWEEPS {
            if code().filter(|instruction| flow.follow(instruction)).count() == 0 {
                break;
            }
        }
        flow
    }

    /// Returns whether anything new was learnt.
    fn follow(&mut self, instruction: &Instruction) -> bool {
        let mut marks = ids(instruction).fold(0, |marks, used| marks | self.marks_of(used));
        let mut targets = Vec::from_iter(instruction.result_id);
        match instruction.class.opcode {
            Op::Store => targets.extend(id(instruction, 0).and_then(|pointer| self.variable(pointer))),
            Op::Load => match id(instruction, 0).and_then(|pointer| self.storage(pointer)) {
                Some(StorageClass::Input) => marks |= VARIES,
                Some(StorageClass::Workgroup) => marks |= FROM_MEMORY,
                Some(StorageClass::StorageBuffer) if self.varying_index(instruction).is_some() => marks |= FROM_MEMORY,
                _ => {}
            },
            // Each caller may give another value, and a callee may write through any pointer that it is given.
            Op::FunctionParameter | Op::FunctionCall | Op::ImageRead => {
                marks |= VARIES | FROM_MEMORY;
                targets.extend(ids(instruction).filter(|it| self.storage(*it) == Some(StorageClass::Function)));
            }
            _ if is_fetch(instruction) => marks |= FROM_MEMORY,
            _ if is_atomic(instruction) => marks |= VARIES | FROM_MEMORY,
            _ => {}
        }
        targets.retain(|target| marks & !self.marks_of(*target) != 0);
        targets.iter().for_each(|target| *self.marks.entry(*target).or_default() |= marks);
        !targets.is_empty()
    }

    fn marks_of(&self, value: Word) -> u8 {
        self.marks.get(&value).copied().unwrap_or(0)
    }

    pub fn is_from_memory(&self, value: Word) -> bool {
        self.marks_of(value) & FROM_MEMORY != 0
    }

    pub fn is_only_extracted(&self, value: Word) -> bool {
        self.only_extracted.get(&value) == Some(&true)
    }

    /// The access chains that make a pointer, and then what they start from.
    fn chain(&self, pointer: Word) -> impl Iterator<Item = &'a Instruction> + use<'a> {
        let module = self.module;
        let base =
            move |link: &&Instruction| module.get(id(link, 0).filter(|_| link.class.opname.ends_with("AccessChain"))?);
        std::iter::successors(module.get(pointer), base).take(MAX_STEPS)
    }

    pub fn variable(&self, pointer: Word) -> Option<Word> {
        self.chain(pointer).last()?.result_id
    }

    /// The last index in the address of a load that differs between invocations.
    pub fn varying_index(&self, load: &Instruction) -> Option<Word> {
        self.indices(load).find(|index| self.marks_of(*index) & VARIES != 0)
    }

    /// Those in the address of a load, a store or an atomic, the last first.
    pub fn indices(&self, access: &Instruction) -> impl Iterator<Item = Word> + use<'a> {
        let links = self.chain(id(access, 0).unwrap_or(0)).filter(|link| link.class.opname.ends_with("AccessChain"));
        links.flat_map(|link| link.operands.iter().skip(1).rev().filter_map(Operand::id_ref_any))
    }

    /// Every kind of storage buffer reads as one.
    pub fn storage(&self, pointer: Word) -> Option<StorageClass> {
        let kind = self.module.get(self.chain(pointer).last()?.result_type?)?;
        let &[Operand::StorageClass(class), Operand::IdRef(pointee)] = &kind.operands[..] else { return None };
        let element = self.module.get(pointee).filter(|it| it.class.opname.ends_with("Array")).and_then(|it| id(it, 0));
        let is_buffer = class == StorageClass::PhysicalStorageBuffer
            || (class == StorageClass::Uniform && self.buffer_blocks.contains(&element.unwrap_or(pointee)));
        Some(if is_buffer { StorageClass::StorageBuffer } else { class })
    }

    /// Those of a fetch's image, and of its sampler if that is bound apart.
    pub fn bindings(&self, image: Word) -> (Option<String>, Option<String>) {
        let combined = self.sources(image).find(|source| source.class.opcode == Op::SampledImage);
        (self.binding(image), combined.and_then(|combined| self.binding(id(combined, 1)?)))
    }

    fn binding(&self, value: Word) -> Option<String> {
        let variable = self.sources(value).last()?.result_id?;
        let [set, binding] =
            [Decoration::DescriptorSet, Decoration::Binding].map(|it| self.decorations.get(&(variable, it)));
        Some(crate::binding_name(*set?, *binding?))
    }

    /// From an image or a sampler back to its variable.
    fn sources(&self, value: Word) -> impl Iterator<Item = &'a Instruction> {
        let source = |step: &&Instruction| match step.class.opcode {
            Op::Variable => None,
            Op::FunctionParameter => self.module.get(*self.arguments.get(&step.result_id?)?),
            _ => self.module.get(id(step, 0)?),
        };
        std::iter::successors(self.module.get(value), source).take(MAX_STEPS)
    }
}

fn ids(instruction: &Instruction) -> impl Iterator<Item = Word> {
    instruction.operands.iter().filter_map(Operand::id_ref_any)
}
