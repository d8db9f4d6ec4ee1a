//! Gives a shader a record of its own and Retake's trace buffer, and has it write a trace.

use crate::editor::{Editor, ids};
use crate::{Listed, Module, id};
use retake_replay::listing::trace::{self, RECORDS, SCATTER};
use retake_replay::listing::{ShaderOp, Stage};
use rspirv::dr::{Block, Instruction, Operand};
use rspirv::spirv::{Capability, Decoration, ExecutionMode, Op, Scope, SelectionControl, StorageClass, Word};

/// From this version on, an entry point lists every global variable that it uses.
const LISTS_GLOBALS: u32 = 0x1_0400;

pub struct Recorder {
    pub uint: Word,
    /// An array in each invocation, and the buffer: each with the type of a pointer to one of its words.
    record: [Word; 2],
    buffer: [Word; 2],
    /// The function that an invocation calls as it ends.
    report: Word,
}

impl Recorder {
    /// The buffer is binding 0 of `set`.
    pub fn new(editor: &mut Editor, entry: Word, words: u32, set: u32) -> Option<Self> {
        let (uint, length) = (editor.uint(), editor.number(words));
        let array = editor.global(Op::TypeArray, None, ids(&[uint, length]));
        let endless = editor.global(Op::TypeRuntimeArray, None, ids(&[uint]));
        let block = editor.global(Op::TypeStruct, None, ids(&[endless]));
        let zeros = editor.global(Op::ConstantNull, Some(array), Vec::new());
        let mut variable = |class, kind, first: Option<Word>| {
            let class = Operand::StorageClass(class);
            let [whole, word] =
                [kind, uint].map(|to| editor.kind(Op::TypePointer, vec![class.clone(), Operand::IdRef(to)]));
            let operands = [class].into_iter().chain(first.map(Operand::IdRef)).collect();
            [editor.global(Op::Variable, Some(whole), operands), word]
        };
        let record = variable(StorageClass::Private, array, Some(zeros));
        let buffer = variable(StorageClass::StorageBuffer, block, None);

        let (number, of) = (Operand::LiteralBit32, Operand::Decoration);
        editor.decorate_words(block, endless);
        editor.annotate(Op::Decorate, buffer[0], &[of(Decoration::DescriptorSet), number(set)]);
        editor.annotate(Op::Decorate, buffer[0], &[of(Decoration::Binding), number(0)]);
        let module = &mut editor.module;
        let extension = Operand::LiteralString("SPV_KHR_storage_buffer_storage_class".into());
        module.extensions.push(Instruction::new(Op::Extension, None, None, vec![extension]));
        if module.header.as_ref()?.version >= LISTS_GLOBALS {
            let entry_point = module.entry_points.iter_mut().find(|each| id(each, 1) == Some(entry))?;
            entry_point.operands.extend(ids(&[record[0], buffer[0]]));
        }
        Some(Self { uint, record, buffer, report: editor.fresh() })
    }

    fn in_record(&self, editor: &mut Editor, word: u32) -> Word {
        let index = editor.number(word);
        editor.value(Op::AccessChain, self.record[1], &[self.record[0], index])
    }

    pub fn in_buffer(&self, editor: &mut Editor, index: Word) -> Word {
        let member = editor.number(0);
        editor.value(Op::AccessChain, self.buffer[1], &[self.buffer[0], member, index])
    }

    pub fn get(&self, editor: &mut Editor, word: u32) -> Word {
        let pointer = self.in_record(editor, word);
        editor.value(Op::Load, self.uint, &[pointer])
    }

    fn set(&self, editor: &mut Editor, word: u32, value: Word) {
        let pointer = self.in_record(editor, word);
        editor.effect(Op::Store, &[pointer, value]);
    }

    pub fn add(&self, editor: &mut Editor, word: u32, value: Word) {
        let old = self.get(editor, word);
        let sum = editor.value(Op::IAdd, self.uint, &[old, value]);
        self.set(editor, word, sum);
    }

    pub fn call_report(&self, editor: &mut Editor) {
        let void = editor.kind(Op::TypeVoid, Vec::new());
        editor.value(Op::FunctionCall, void, &[self.report]);
    }

    /// Makes the report from the code so far, and from what `write` adds to run only if `condition` holds.
    pub fn define_report(&self, editor: &mut Editor, condition: Word, write: impl FnOnce(&mut Editor)) {
        let [first, then, end] = [(); 3].map(|()| editor.fresh());
        let merge = vec![Operand::IdRef(end), Operand::SelectionControl(SelectionControl::NONE)];
        editor.code.push(Instruction::new(Op::SelectionMerge, None, None, merge));
        editor.effect(Op::BranchConditional, &[condition, then, end]);
        let mut blocks: Vec<Block> = vec![editor.block(first)];
        write(editor);
        editor.effect(Op::Branch, &[end]);
        blocks.push(editor.block(then));
        editor.effect(Op::Return, &[]);
        blocks.push(editor.block(end));
        editor.function(self.report, blocks);
    }

    /// Notes the slopes of a fetch's coordinates, and the size of its texture.
    fn watch(&self, editor: &mut Editor, fetch: &Instruction, word: u32) -> Option<()> {
        let (original, sampled) = (editor.original, id(fetch, 0)?);
        let (image_type, (coordinates, kind, _)) =
            (original.sampled_image_type(sampled)?, original.coordinates(fetch)?);
        let float = original.components(kind)?.0.result_id?;
        let mut parts = Vec::new();
        for op in [Op::DPdx, Op::DPdy] {
            let slopes = editor.value(op, kind, &[coordinates]);
            for position in 0..2 {
                let slope = editor.part(float, slopes, position);
                parts.push(editor.value(Op::Bitcast, self.uint, &[slope]));
            }
        }
        let image = editor.value(Op::Image, image_type.result_id?, &[sampled]);
        let non_uniform = |value| vec![Operand::IdRef(value), Operand::Decoration(Decoration::NonUniform)];
        if original.module.annotations.iter().any(|each| each.operands == non_uniform(sampled)) {
            editor.module.annotations.push(Instruction::new(Op::Decorate, None, None, non_uniform(image)));
        }
        let is_layered = image_type.operands.get(3) == Some(&Operand::LiteralBit32(1));
        let (sides, zero) = (editor.vector(self.uint, 2 + u32::from(is_layered)), editor.number(0));
        let size = editor.value(Op::ImageQuerySizeLod, sides, &[image, zero]);
        parts.extend([0, 1].map(|position| editor.part(self.uint, size, position)));
        let (truth, width) = (editor.kind(Op::TypeBool, Vec::new()), self.get(editor, word + 4));
        let is_first = editor.value(Op::IEqual, truth, &[width, zero]);
        for (word, part) in (word..).zip(parts) {
            let old = self.get(editor, word);
            let kept = editor.value(Op::Select, self.uint, &[is_first, part, old]);
            self.set(editor, word, kept);
        }
        Some(())
    }

    /// Takes a ticket, and copies the record to the slot that it wins.
    fn report_trace(&self, editor: &mut Editor, first_word: u32, words: u32) {
        let (uint, truth) = (self.uint, editor.kind(Op::TypeBool, Vec::new()));
        // Under Vulkan's own memory model, the device's scope needs a feature that the game may not have enabled.
        let model = Operand::Capability(Capability::VulkanMemoryModel);
        let has_model = editor.module.capabilities.iter().any(|each| each.operands.contains(&model));
        let scope = if has_model { Scope::QueueFamily } else { Scope::Device };
        let [zero, one, scope, first, records, scatter, length] =
            [0, 1, scope as u32, first_word, RECORDS, SCATTER, words].map(|number| editor.number(number));
        let tickets = self.in_buffer(editor, first);
        let ticket = editor.value(Op::AtomicIAdd, uint, &[tickets, scope, zero, one]);
        let [scattered, taken] =
            [(Op::IMul, scatter), (Op::IAdd, one)].map(|(op, by)| editor.value(op, uint, &[ticket, by]));
        let half = editor.number(16);
        let high = editor.value(Op::ShiftRightLogical, uint, &[scattered, half]);
        let mixed = editor.value(Op::BitwiseXor, uint, &[scattered, high]);
        let drawn = editor.value(Op::UMod, uint, &[mixed, taken]);
        let is_early = editor.value(Op::ULessThan, truth, &[ticket, records]);
        let slot = editor.value(Op::Select, uint, &[is_early, ticket, drawn]);
        let wins = editor.value(Op::ULessThan, truth, &[slot, records]);
        self.define_report(editor, wins, |editor| {
            let start = editor.value(Op::IMul, uint, &[slot, length]);
            for word in 0..words {
                let (offset, value) = (editor.number(first_word + 1 + word), self.get(editor, word));
                let index = editor.value(Op::IAdd, uint, &[start, offset]);
                let pointer = self.in_buffer(editor, index);
                editor.effect(Op::Store, &[pointer, value]);
            }
        });
    }
}

impl Module {
    /// The same shader, which also writes a [trace](retake_replay::listing::trace) to binding 0 of `set`.
    pub fn traced(&self, listed: &Listed, set: u32) -> Option<Vec<u32>> {
        let (mut editor, listing, mut counted) = (Editor::new(self)?, &listed.listing, 0);
        let recorder = Recorder::new(&mut editor, listed.function, listing.record_words, set)?;
        editor.rewrite(|editor, [function, label], instruction| {
            let (op, one) = (instruction.class.opcode, editor.number(1));
            // These must come first in their block.
            let is_leading =
                matches!(op, Op::Phi | Op::Variable | Op::Line | Op::NoLine) || self.is_debug(&instruction);
            if !is_leading && std::mem::replace(&mut counted, label) != label {
                listed.words.get(&label).into_iter().for_each(|word| recorder.add(editor, *word, one));
            }
            if let Some(word) = instruction.result_id.and_then(|result| listed.words.get(&result)) {
                recorder.watch(editor, &instruction, *word);
            }
            let survives = op == Op::EmitMeshTasksEXT || (op == Op::Return && function == listed.function);
            if survives {
                recorder.set(editor, 0, one);
            }
            if survives || matches!(op, Op::Kill | Op::TerminateInvocation | Op::DemoteToHelperInvocation) {
                recorder.call_report(editor);
            }
            editor.code.push(instruction);
        });
        recorder.report_trace(&mut editor, trace::first_word(listed.stage), listing.record_words);

        let module = &mut editor.module;
        module.capabilities.push(Instruction::new(
            Op::Capability,
            None,
            None,
            vec![Operand::Capability(Capability::ImageQuery)],
        ));
        // Writing would otherwise make hidden fragments run.
        let early = vec![Operand::IdRef(listed.function), Operand::ExecutionMode(ExecutionMode::EarlyFragmentTests)];
        let has_effect = listing.decides_coverage || listing.has(ShaderOp::writes_memory);
        if listed.stage == Stage::Fragment
            && !has_effect
            && module.execution_modes.iter().all(|it| it.operands != early)
        {
            module.execution_modes.push(Instruction::new(Op::ExecutionMode, None, None, early));
        }
        editor.finish()
    }
}
