//! A shader that marks, in a table, each page of memory that it reads through a device address.
//!
//! The table is reached by its own address, so the shader fits the same layouts and descriptors as before.

use crate::editor::{Editor, ids};
use crate::{MAX_PARTS, Module, id, is_atomic};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{MemoryAccess, Op, StorageClass, Word};

const EXTENSION: &str = "SPV_KHR_physical_storage_buffer";
const ADDRESSED: Operand = Operand::StorageClass(StorageClass::PhysicalStorageBuffer);

/// A table with a 32-bit word for each page. Pages that lie far apart share a word.
#[derive(Clone, Copy)]
pub struct ReadMarks {
    pub address: u64,
}

impl ReadMarks {
    /// A read is marked in the page where it starts, and ends in that one or the next.
    pub const PAGE_BYTES: u64 = 1 << 14;
    pub const WORDS: u64 = 1 << 22;

    /// The position of a page's word.
    pub fn word_of(page: u64) -> usize {
        (page % Self::WORDS) as usize
    }
}

impl Module {
    /// `None` if the shader may read in a way that a mark does not cover.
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
                marker.mark(editor, pointer);
            }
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

struct Marker {
    /// The two halves of an address, which need no 64-bit integers.
    halves: Word,
    address: Word,
    table_pointer: Word,
    word_pointer: Word,
}

impl Marker {
    fn new(editor: &mut Editor, marks: ReadMarks) -> Self {
        let uint = editor.uint();
        let halves = editor.vector(uint, 2);
        let parts = [marks.address as u32, (marks.address >> 32) as u32].map(|half| editor.number(half));
        let address = editor.global(Op::ConstantComposite, Some(halves), ids(&parts));
        let words = editor.global(Op::TypeRuntimeArray, None, ids(&[uint]));
        let table = editor.global(Op::TypeStruct, None, ids(&[words]));
        let [table_pointer, word_pointer] =
            [table, uint].map(|to| editor.global(Op::TypePointer, None, vec![ADDRESSED, Operand::IdRef(to)]));
        editor.decorate_words(table, words);
        let extension = vec![Operand::LiteralString(EXTENSION.into())];
        if !editor.module.extensions.iter().any(|declared| declared.operands == extension) {
            editor.module.extensions.push(Instruction::new(Op::Extension, None, None, extension));
        }
        Self { halves, address, table_pointer, word_pointer }
    }

    fn mark(&self, editor: &mut Editor, pointer: Word) {
        let (uint, shift) = (editor.uint(), ReadMarks::PAGE_BYTES.ilog2());
        let [zero, one, down, up, mask] =
            [0, 1, shift, 32 - shift, ReadMarks::WORDS as u32 - 1].map(|number| editor.number(number));
        let address = editor.value(Op::Bitcast, self.halves, &[pointer]);
        let [low, high] = [0, 1].map(|half| editor.part(uint, address, half));
        let low = editor.value(Op::ShiftRightLogical, uint, &[low, down]);
        let high = editor.value(Op::ShiftLeftLogical, uint, &[high, up]);
        let page = editor.value(Op::BitwiseOr, uint, &[low, high]);
        let index = editor.value(Op::BitwiseAnd, uint, &[page, mask]);
        let table = editor.value(Op::Bitcast, self.table_pointer, &[self.address]);
        let word = editor.value(Op::AccessChain, self.word_pointer, &[table, zero, index]);
        let aligned = [Operand::MemoryAccess(MemoryAccess::ALIGNED), Operand::LiteralBit32(4)];
        editor.code.push(Instruction::new(Op::Store, None, None, [&ids(&[word, one])[..], &aligned].concat()));
    }
}
