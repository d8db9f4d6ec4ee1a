//! What the profiler needs of a SPIR-V shader: its work, its text, and its variants for traces and experiments.
//!
//! A module that cannot be read, such as one with instructions newer than the parser, gives `None` throughout.
#![forbid(unsafe_code)]

mod addresses;
mod blocks;
mod dispatch;
mod editor;
mod flow;
mod interface;
mod listing;
mod read_marks;
mod recorder;
mod resources;
mod rewrite;
mod values;

pub use addresses::AddressPlaces;
pub use blocks::Block;
pub use interface::{UsedResource, Varying};
pub use listing::Listed;
pub use read_marks::ReadMarks;
pub use resources::{Resource, ResourceKind};
pub use values::Inputs;

use rspirv::binary::Disassemble;
use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{ExecutionMode, Op, StorageClass, Word};
use std::collections::HashMap;

/// More than a value that a shader loads or stores whole has.
const MAX_PARTS: u32 = 1024;

/// What a [site](retake_replay::listing::Site) calls a descriptor.
pub fn binding_name(set: u32, binding: u32) -> String {
    format!("set {set}, binding {binding}")
}

pub struct Module {
    module: dr::Module,
    /// Every instruction that has a result.
    definitions: HashMap<Word, Instruction>,
}

impl Module {
    pub fn parse(code: &[u8]) -> Option<Self> {
        let module = dr::load_bytes(code).ok()?;
        let definitions = module.all_inst_iter().filter_map(|each| Some((each.result_id?, each.clone()))).collect();
        Some(Self { module, definitions })
    }

    pub fn disassembly(&self) -> String {
        self.module.disassemble()
    }

    /// The invocations in one of a compute shader's groups.
    pub fn group_size(&self, entry: &str, inputs: &Inputs) -> Option<u64> {
        let values = values::Values::new(self, inputs);
        let function = self.entry_point(entry)?;
        let mode = self.module.execution_modes.iter().filter(|mode| id(mode, 0) == Some(function)).find(|mode| {
            let local = [ExecutionMode::LocalSize, ExecutionMode::LocalSizeId].map(Operand::ExecutionMode);
            mode.operands.get(1).is_some_and(|kind| local.contains(kind))
        });
        // A constant marked as the built-in overrides the mode.
        let built_in = self.module.annotations.iter().find(|annotation| {
            annotation.operands.get(2) == Some(&Operand::BuiltIn(rspirv::spirv::BuiltIn::WorkgroupSize))
        });
        let built_in = built_in.and_then(|annotation| self.get(id(annotation, 0)?));
        let sides = built_in.map(|constant| &constant.operands[..]).or(mode.map(|mode| &mode.operands[2..]))?;
        let side = |side: &Operand| literal(side).map(f64::from).or_else(|| values.of(side.id_ref_any()?));
        sides.iter().map(side).product::<Option<f64>>().map(|size| size as u64)
    }

    /// Whether running it twice surely leaves what running it once does: it has no atomic, loads from no storage
    /// image or attachment, and stores to no buffer.
    pub fn is_repeatable(&self) -> bool {
        use StorageClass::{Function, Output, Private, Workgroup};
        let storage = |pointer: Word| self.get(self.get(pointer)?.result_type?)?.operands.first();
        self.module.all_inst_iter().all(|instruction| match instruction.class.opcode {
            Op::Store | Op::CopyMemory | Op::CopyMemorySized | Op::CooperativeMatrixStoreKHR => matches!(
                id(instruction, 0).and_then(storage),
                Some(Operand::StorageClass(Function | Output | Private | Workgroup))
            ),
            Op::ImageRead | Op::ImageSparseRead => false,
            _ => !is_atomic(instruction),
        })
    }

    pub fn queries_rays(&self) -> bool {
        self.module.all_inst_iter().any(|instruction| instruction.class.opcode == Op::RayQueryInitializeKHR)
    }

    fn get(&self, id: Word) -> Option<&Instruction> {
        self.definitions.get(&id)
    }

    fn entry_point(&self, name: &str) -> Option<Word> {
        let named =
            |entry: &&Instruction| matches!(entry.operands.get(2), Some(Operand::LiteralString(own)) if own == name);
        id(self.module.entry_points.iter().find(named)?, 1)
    }

    /// A vector's or matrix's scalar type and their number; for any other type, itself and 1.
    fn components(&self, kind: Word) -> Option<(&Instruction, u32)> {
        let (mut kind, mut count) = (self.get(kind)?, 1_u32);
        for wrapper in [Op::TypeMatrix, Op::TypeVector] {
            if kind.class.opcode == wrapper {
                count = count.saturating_mul(literal(kind.operands.get(1)?)?);
                kind = self.get(id(kind, 0)?)?;
            }
        }
        Some((kind, count))
    }

    /// The types of a composite's members. An array has none unless its length is a small constant.
    fn parts(&self, kind: Word) -> Vec<Word> {
        let Some(declared) = self.get(kind) else { return Vec::new() };
        let count = match declared.class.opcode {
            Op::TypeStruct => return declared.operands.iter().filter_map(Operand::id_ref_any).collect(),
            Op::TypeVector | Op::TypeMatrix => declared.operands.get(1).and_then(literal),
            Op::TypeArray => id(declared, 1).and_then(|length| literal(self.get(length)?.operands.first()?)),
            _ => None,
        };
        id(declared, 0)
            .zip(count.filter(|count| *count <= MAX_PARTS))
            .map_or(Vec::new(), |(part, count)| vec![part; count as usize])
    }

    /// The numbers in a value of this type, up to a limit that bounds the work.
    fn scalars(&self, kind: Option<Word>) -> f64 {
        let (mut waiting, mut count) = (Vec::from_iter(kind), 0_u32);
        for _ in 0..MAX_PARTS {
            let Some(kind) = waiting.pop() else { return count.max(1).into() };
            let parts = self.parts(kind);
            count += u32::from(parts.is_empty());
            waiting.extend(parts);
        }
        MAX_PARTS.into()
    }

    /// A fetch's coordinates, their type and their number, if they are floats.
    fn coordinates(&self, fetch: &Instruction) -> Option<(Word, Word, u32)> {
        let coordinates = self.get(id(fetch, 1)?)?;
        let (_, count) = self.components(coordinates.result_type?).filter(|(scalar, _)| is_float(scalar))?;
        Some((coordinates.result_id?, coordinates.result_type?, count))
    }

    /// The type of the image in a value that is an image with its sampler.
    fn sampled_image_type(&self, value: Word) -> Option<&Instruction> {
        let kind = self.get(self.get(value)?.result_type?).filter(|kind| kind.class.opcode == Op::TypeSampledImage)?;
        self.get(id(kind, 0)?)
    }

    fn is_debug(&self, instruction: &Instruction) -> bool {
        let set = id(instruction, 0).filter(|_| instruction.class.opcode == Op::ExtInst).and_then(|set| self.get(set));
        matches!(set.map(|set| &set.operands[..]), Some([Operand::LiteralString(name)]) if name.starts_with("NonSemantic."))
    }
}

/// The id that is operand `position`.
fn id(instruction: &Instruction, position: usize) -> Option<Word> {
    instruction.operands.get(position)?.id_ref_any()
}

fn literal(operand: &Operand) -> Option<u32> {
    if let Operand::LiteralBit32(bits) = operand { Some(*bits) } else { None }
}

fn is_fetch(instruction: &Instruction) -> bool {
    let name = instruction.class.opname.replace("Sparse", "");
    ["ImageSample", "ImageFetch", "ImageGather", "ImageDrefGather"].iter().any(|kind| name.starts_with(kind))
}

fn is_atomic(instruction: &Instruction) -> bool {
    instruction.class.opname.starts_with("Atomic")
}

fn is_float(scalar: &Instruction) -> bool {
    scalar.class.opcode == Op::TypeFloat && scalar.operands.first().and_then(literal) == Some(32)
}
