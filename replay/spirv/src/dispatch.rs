//! A compute shader for one of a dispatch's experiments. It adds up what it would have written, so that the compiler
//! can drop none of the work.

use crate::editor::{Editor, ids};
use crate::flow::Flow;
use crate::recorder::Recorder;
use crate::{Listed, Module, id, is_atomic, is_fetch, literal};
use retake_replay::experiments::Experiment;
use retake_replay::listing::trace::UNLIKELY_SUM;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, StorageClass, Word};

/// Of a larger value, the rest is neither added up nor made up.
const MAX_SCALARS: f64 = 256.0;

impl Module {
    /// The sum may go to binding 0 of `set`. `None` if the shader writes in a way that cannot be taken out.
    pub fn changed_dispatch(&self, listed: &Listed, experiment: Experiment, set: u32) -> Option<Vec<u32>> {
        let (mut editor, mut is_safe) = (Editor::new(self)?, true);
        let recorder = Recorder::new(&mut editor, listed.function, 1, set)?;
        let changer = Changer { flow: Flow::of(self), recorder };
        editor.rewrite(|editor, [function, _], instruction| {
            let class = id(&instruction, 0).and_then(|pointer| changer.flow.storage(pointer));
            let is_outside = matches!(class, Some(StorageClass::StorageBuffer | StorageClass::Image));
            let is_replaced = match (instruction.class.opcode, experiment) {
                (Op::Store, _) if is_outside => changer.keep(editor, id(&instruction, 1)),
                (Op::ImageWrite, _) => changer.keep(editor, id(&instruction, 2)),
                _ if is_atomic(&instruction) && is_outside => {
                    let zero = instruction.result_type.map(|kind| editor.filled(kind, 0.0));
                    stand_in(editor, &instruction, zero);
                    changer.keep(editor, instruction.operands.last().and_then(Operand::id_ref_any))
                }
                (Op::Load, Experiment::NoReads) if is_outside => {
                    changer.make_up(editor, &instruction, changer.flow.varying_index(&instruction))
                }
                (Op::ImageRead, Experiment::NoReads) => changer.make_up(editor, &instruction, id(&instruction, 1)),
                (Op::ControlBarrier, Experiment::NoBarriers) => true,
                (_, Experiment::NoFetches) if is_fetch(&instruction) => editor.fake_fetch(&instruction).is_some(),
                (Op::Return, _) if function == listed.function => {
                    changer.recorder.call_report(editor);
                    false
                }
                (Op::CopyMemory | Op::CopyMemorySized | Op::CooperativeMatrixStoreKHR, _) => {
                    is_safe &= !is_outside;
                    false
                }
                _ => false,
            };
            editor.code.extend((!is_replaced).then_some(instruction));
        });
        let (recorder, truth) = (&changer.recorder, editor.kind(Op::TypeBool, Vec::new()));
        let (sum, [zero, unlikely]) = (recorder.get(&mut editor, 0), [0, UNLIKELY_SUM].map(|it| editor.number(it)));
        let writes = editor.value(Op::IEqual, truth, &[sum, unlikely]);
        recorder.define_report(&mut editor, writes, |editor| {
            let pointer = recorder.in_buffer(editor, zero);
            editor.effect(Op::Store, &[pointer, sum]);
        });
        editor.finish().filter(|_| is_safe)
    }
}

struct Changer<'a> {
    flow: Flow<'a>,
    recorder: Recorder,
}

impl Changer<'_> {
    /// Adds a value to the sum. Always true, since the write goes even if its value cannot be added.
    fn keep(&self, editor: &mut Editor, value: Option<Word>) -> bool {
        let typed = value.and_then(|value| Some((value, editor.original.get(value)?.result_type?)));
        if let Some((value, kind)) = typed.filter(|(_, kind)| editor.original.scalars(Some(*kind)) <= MAX_SCALARS) {
            self.add_up(editor, value, kind);
        }
        true
    }

    fn add_up(&self, editor: &mut Editor, value: Word, kind: Word) {
        if is_word(editor.original, kind) {
            let bits = editor.value(Op::Bitcast, self.recorder.uint, &[value]);
            self.recorder.add(editor, 0, bits);
        }
        for (position, part_kind) in (0..).zip(editor.original.parts(kind)) {
            let part = editor.part(part_kind, value, position);
            self.add_up(editor, part, part_kind);
        }
    }

    /// Replaces a read, if its index is one that a value can be made of.
    fn make_up(&self, editor: &mut Editor, read: &Instruction, index: Option<Word>) -> bool {
        let original = editor.original;
        let made = index.zip(read.result_type).and_then(|(index, kind)| {
            let (scalar, count) = original.components(original.get(index)?.result_type?)?;
            let scalar =
                scalar.result_id.filter(|it| is_word(original, *it) && original.scalars(Some(kind)) <= MAX_SCALARS)?;
            let mut sum = editor.number(0);
            for position in 0..count {
                let part = if count > 1 { editor.part(scalar, index, position) } else { index };
                sum = editor.value(Op::IAdd, self.recorder.uint, &[sum, part]);
            }
            Some(self.made_of(editor, kind, sum))
        });
        stand_in(editor, read, made)
    }

    fn made_of(&self, editor: &mut Editor, kind: Word, index: Word) -> Word {
        let (original, one) = (editor.original, editor.number(1));
        let parts = original.parts(kind);
        if !parts.is_empty() {
            let mut index = index;
            let mut part = |kind| {
                index = editor.value(Op::IAdd, self.recorder.uint, &[index, one]);
                self.made_of(editor, kind, index)
            };
            let parts: Vec<Word> = parts.into_iter().map(&mut part).collect();
            return editor.value(Op::CompositeConstruct, kind, &parts);
        }
        match original.get(kind).filter(|_| is_word(original, kind)).map(|kind| kind.class.opcode) {
            // Such a value may be used as an index.
            Some(Op::TypeInt) => editor.value(Op::BitwiseAnd, kind, &[index, one]),
            Some(_) => {
                let (number, small) = (editor.value(Op::ConvertUToF, kind, &[index]), editor.filled(kind, 0.001));
                editor.value(Op::FMul, kind, &[number, small])
            }
            None => editor.filled(kind, 0.0),
        }
    }
}

/// Whether it is a number of 32 bits.
fn is_word(module: &Module, kind: Word) -> bool {
    let number = module.get(kind).filter(|kind| matches!(kind.class.opcode, Op::TypeInt | Op::TypeFloat));
    number.and_then(|number| literal(number.operands.first()?)) == Some(32)
}

/// Gives the result of an instruction this value.
fn stand_in(editor: &mut Editor, replaced: &Instruction, value: Option<Word>) -> bool {
    let copy = |value| Instruction::new(Op::CopyObject, replaced.result_type, replaced.result_id, ids(&[value]));
    editor.code.extend(value.map(copy));
    value.is_some()
}
