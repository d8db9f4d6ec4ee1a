//! Where a shader declares that it finds device addresses.

use crate::{Module, id, literal};
use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, Op, StorageClass, Word};
use std::collections::{BTreeSet, HashMap, HashSet};

/// More than any device has room for.
const MAX_PUSHED_BYTES: u64 = 4096;

#[derive(Default)]
pub struct AddressPlaces {
    /// The offsets of the push constants that are pointers, 64-bit integers or pairs of 32-bit ones.
    pub pushed: BTreeSet<u64>,
    /// It can load a pointer or a 64-bit integer from a buffer.
    pub in_buffers: bool,
}

impl Module {
    pub fn address_places(&self) -> AddressPlaces {
        use StorageClass::{PhysicalStorageBuffer, PushConstant, ShaderRecordBufferKHR, StorageBuffer, Uniform};
        let (mut pushed, mut loaded) = (Vec::new(), Vec::new());
        for pointer in self.module.types_global_values.iter().filter(|kind| kind.class.opcode == Op::TypePointer) {
            match pointer.operands[..] {
                [Operand::StorageClass(PushConstant), Operand::IdRef(kind)] if !self.is_address(kind) => {
                    pushed.extend(self.get(kind).filter(|kind| kind.class.opcode == Op::TypeStruct).map(|_| (kind, 0)));
                }
                [
                    Operand::StorageClass(PhysicalStorageBuffer | ShaderRecordBufferKHR | StorageBuffer | Uniform),
                    Operand::IdRef(kind),
                ] => loaded.push(kind),
                _ => {}
            }
        }
        AddressPlaces { pushed: self.offsets_of_addresses(pushed), in_buffers: self.holds_wide_word(loaded) }
    }

    fn is_wide_word(&self, kind: Word) -> bool {
        self.get(kind).is_some_and(|kind| match kind.class.opcode {
            Op::TypeInt => kind.operands.first().and_then(literal) == Some(64),
            opcode => opcode == Op::TypePointer,
        })
    }

    fn is_address(&self, kind: Word) -> bool {
        self.is_wide_word(kind)
            || self.components(kind).is_some_and(|(it, count)| it.class.opcode == Op::TypeInt && count == 2)
    }

    fn holds_wide_word(&self, mut waiting: Vec<Word>) -> bool {
        let mut seen = HashSet::new();
        while let Some(kind) = waiting.pop() {
            if self.is_wide_word(kind) {
                return true;
            }
            let Some(declared) = self.get(kind).filter(|_| seen.insert(kind)) else { continue };
            let members = if declared.class.opcode == Op::TypeStruct { usize::MAX } else { 1 };
            waiting.extend(declared.operands.iter().take(members).filter_map(Operand::id_ref_any));
        }
        false
    }

    /// `waiting` holds types, each with its offset.
    fn offsets_of_addresses(&self, mut waiting: Vec<(Word, u64)>) -> BTreeSet<u64> {
        let (mut offsets, mut strides) = (HashMap::new(), HashMap::new());
        for annotation in &self.module.annotations {
            match annotation.operands[..] {
                [
                    _,
                    Operand::LiteralBit32(member),
                    Operand::Decoration(Decoration::Offset),
                    Operand::LiteralBit32(bytes),
                ] => offsets.insert((id(annotation, 0), member as usize), u64::from(bytes)),
                [_, Operand::Decoration(Decoration::ArrayStride), Operand::LiteralBit32(bytes)] => {
                    strides.insert(id(annotation, 0), u64::from(bytes))
                }
                _ => None,
            };
        }
        let (mut found, mut seen) = (BTreeSet::new(), HashSet::new());
        while let Some((kind, start)) = waiting.pop() {
            if self.is_address(kind) {
                found.insert(start);
            } else if start < MAX_PUSHED_BYTES && seen.insert((kind, start)) {
                let offset = |index: usize| {
                    let stride = strides.get(&Some(kind)).map(|stride| stride * index as u64);
                    offsets.get(&(Some(kind), index)).copied().or(stride)
                };
                let parts = self.parts(kind).into_iter().enumerate();
                waiting.extend(parts.filter_map(|(index, part)| Some((part, start + offset(index)?))));
            }
        }
        found
    }
}
