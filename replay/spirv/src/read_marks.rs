//! A shader that marks, in a table, each page of memory that it reads through a device address, and each element that
//! it picks from a large array of descriptors.
//!
//! The table is reached by its own address, so the shader fits the same layouts and descriptors as before.

use crate::editor::{Editor, ids};
use crate::{MAX_PARTS, Module, id, is_atomic, literal};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{AddressingModel, Capability, MemoryAccess, Op, StorageClass, Word};

const EXTENSION: &str = "SPV_KHR_physical_storage_buffer";
const ADDRESSED: Operand = Operand::StorageClass(StorageClass::PhysicalStorageBuffer);

/// A table of 32-bit words: one for each page, of which those far apart share one, and then one for each element.
#[derive(Clone, Copy)]
pub struct ReadMarks {
    pub address: u64,
}

impl ReadMarks {
    /// A read is marked in the page where it starts, and ends in that one or the next.
    pub const PAGE_BYTES: u64 = 1 << 14;
    pub const PAGES: u64 = 1 << 22;
    pub const ELEMENTS: u64 = 1 << 21;
    /// Picks from an array of up to this many descriptors are not marked.
    pub const SMALL_ARRAY: u64 = 64;

    /// The position of a page's word.
    pub fn word_of(page: u64) -> usize {
        (page % Self::PAGES) as usize
    }
}

impl Module {
    /// Whether it declares a large array of descriptors.
    pub fn has_large_arrays(&self) -> bool {
        self.module.types_global_values.iter().filter_map(|each| each.result_id).any(|id| self.is_large_array(id))
    }

    /// Whether [`Self::marking_reads`] marks every use of such arrays.
    pub fn marks_all_picks(&self) -> bool {
        let blocks = self.module.functions.iter().flat_map(|function| &function.blocks);
        blocks.flat_map(|block| &block.instructions).all(|instruction| {
            let mut operands = instruction.operands.iter().filter_map(Operand::id_ref_any);
            self.is_debug(instruction)
                || self.pick(instruction).is_some()
                || !operands.any(|id| self.is_large_array(id))
        })
    }

    fn is_large_array(&self, value: Word) -> bool {
        use StorageClass::{StorageBuffer, Uniform, UniformConstant};
        let variable = self.get(value).filter(|variable| variable.class.opcode == Op::Variable).filter(|variable| {
            matches!(variable.operands.first(), Some(Operand::StorageClass(StorageBuffer | Uniform | UniformConstant)))
        });
        let Some(kind) = variable.and_then(|it| self.get(id(self.get(it.result_type?)?, 1)?)) else { return false };
        let length = id(kind, 1).and_then(|length| self.get(length)).filter(|it| it.class.opcode == Op::Constant);
        let length = length.and_then(|length| literal(length.operands.first()?));
        matches!(kind.class.opcode, Op::TypeArray | Op::TypeRuntimeArray)
            && length.is_none_or(|length| u64::from(length) > ReadMarks::SMALL_ARRAY)
    }

    /// The 32-bit index with which an instruction picks from a large array.
    fn pick(&self, instruction: &Instruction) -> Option<Word> {
        let is_chain = matches!(instruction.class.opcode, Op::AccessChain | Op::InBoundsAccessChain);
        let index = id(instruction, 1).filter(|_| is_chain)?;
        let width = literal(self.get(self.get(index)?.result_type?)?.operands.first()?)?;
        (width == 32 && self.is_large_array(id(instruction, 0)?)).then_some(index)
    }

    /// `None` if the shader may read through an address in a way that a mark does not cover.
    pub fn marking_reads(&self, marks: ReadMarks) -> Option<Vec<u32>> {
        let (mut editor, mut is_covered) = (Editor::new(self)?, true);
        let marker = Marker::new(&mut editor, marks);
        editor.rewrite(|editor, _, instruction| {
            let read = match instruction.class.opcode {
                Op::Load => id(&instruction, 0),
                Op::CopyMemory => id(&instruction, 1),
                _ if is_atomic(&instruction) => id(&instruction, 0),
                op => {
                    let mut operands = instruction.operands.iter().filter_map(Operand::id_ref_any);
                    is_covered &= reads_nothing(op) || !operands.any(|value| self.addressed_type(value).is_some());
                    None
                }
            };
            if let Some((pointer, kind)) = read.and_then(|pointer| Some((pointer, self.addressed_type(pointer)?))) {
                is_covered &= id(kind, 1).is_some_and(|pointee| self.is_small(pointee));
                marker.mark_page(editor, pointer);
            }
            self.pick(&instruction).into_iter().for_each(|index| marker.mark_element(editor, index));
            editor.code.push(instruction);
        });
        editor.finish().filter(|_| is_covered)
    }

    /// The type of a value that is a device address.
    fn addressed_type(&self, value: Word) -> Option<&Instruction> {
        self.get(self.get(value)?.result_type?).filter(|kind| kind.operands.first() == Some(&ADDRESSED))
    }

    /// Whether a value of this type has so few numbers that it lies within a page's length, even with padding.
    fn is_small(&self, kind: Word) -> bool {
        let mut waiting = vec![kind];
        for _ in 0..MAX_PARTS {
            let Some(kind) = waiting.pop() else { return true };
            let parts = self.parts(kind);
            if parts.is_empty() && self.get(kind).is_none_or(|kind| kind.class.opcode == Op::TypeArray) {
                return false;
            }
            waiting.extend(parts);
        }
        false
    }
}

/// These only write through a pointer, or make one value from another.
fn reads_nothing(op: Op) -> bool {
    use Op::*;
    matches!(op, AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain | Bitcast | ConvertPtrToU)
        || matches!(op, Store | CopyObject | Phi | Select | FunctionCall | ReturnValue | Variable)
        || matches!(op, CompositeConstruct | CompositeInsert | PtrEqual | PtrNotEqual | PtrDiff)
}

fn allow_addresses(editor: &mut Editor) {
    let declare = |all: &mut Vec<Instruction>, op, operand: Operand| {
        if !all.iter().any(|declared| declared.operands.first() == Some(&operand)) {
            all.push(Instruction::new(op, None, None, vec![operand]));
        }
    };
    let module = &mut editor.module;
    declare(&mut module.extensions, Op::Extension, Operand::LiteralString(EXTENSION.into()));
    declare(&mut module.capabilities, Op::Capability, Operand::Capability(Capability::PhysicalStorageBufferAddresses));
    if let Some(addressing) = module.memory_model.as_mut().and_then(|model| model.operands.first_mut()) {
        *addressing = Operand::AddressingModel(AddressingModel::PhysicalStorageBuffer64);
    }
}

struct Marker {
    /// The two halves of an address, which need no 64-bit integers.
    halves: Word,
    address: Word,
    table_pointer: Word,
    word_pointer: Word,
}

impl Marker {
    fn new(editor: &mut Editor, marks: ReadMarks) -> Self {
        allow_addresses(editor);
        let uint = editor.uint();
        let halves = editor.vector(uint, 2);
        let parts = [marks.address as u32, (marks.address >> 32) as u32].map(|half| editor.number(half));
        let address = editor.global(Op::ConstantComposite, Some(halves), ids(&parts));
        let words = editor.global(Op::TypeRuntimeArray, None, ids(&[uint]));
        let table = editor.global(Op::TypeStruct, None, ids(&[words]));
        let [table_pointer, word_pointer] =
            [table, uint].map(|to| editor.global(Op::TypePointer, None, vec![ADDRESSED, Operand::IdRef(to)]));
        editor.decorate_words(table, words);
        Self { halves, address, table_pointer, word_pointer }
    }

    fn mark_page(&self, editor: &mut Editor, pointer: Word) {
        let (uint, shift) = (editor.uint(), ReadMarks::PAGE_BYTES.ilog2());
        let [down, up, mask] = [shift, 32 - shift, ReadMarks::PAGES as u32 - 1].map(|number| editor.number(number));
        let address = editor.value(Op::Bitcast, self.halves, &[pointer]);
        let [low, high] = [0, 1].map(|half| editor.part(uint, address, half));
        let low = editor.value(Op::ShiftRightLogical, uint, &[low, down]);
        let high = editor.value(Op::ShiftLeftLogical, uint, &[high, up]);
        let page = editor.value(Op::BitwiseOr, uint, &[low, high]);
        let index = editor.value(Op::BitwiseAnd, uint, &[page, mask]);
        self.mark(editor, index);
    }

    fn mark_element(&self, editor: &mut Editor, element: Word) {
        let uint = editor.uint();
        let [mask, first] = [ReadMarks::ELEMENTS - 1, ReadMarks::PAGES].map(|number| editor.number(number as u32));
        let inside = editor.value(Op::BitwiseAnd, uint, &[element, mask]);
        let index = editor.value(Op::IAdd, uint, &[first, inside]);
        self.mark(editor, index);
    }

    fn mark(&self, editor: &mut Editor, index: Word) {
        let [zero, one] = [0, 1].map(|number| editor.number(number));
        let table = editor.value(Op::Bitcast, self.table_pointer, &[self.address]);
        let word = editor.value(Op::AccessChain, self.word_pointer, &[table, zero, index]);
        let aligned = [Operand::MemoryAccess(MemoryAccess::ALIGNED), Operand::LiteralBit32(4)];
        editor.code.push(Instruction::new(Op::Store, None, None, [&ids(&[word, one])[..], &aligned].concat()));
    }
}
