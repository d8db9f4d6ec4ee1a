//! Adds types, constants and instructions to a copy of a module.

use crate::{Module, is_float};
use rspirv::binary::Assemble;
use rspirv::dr::{self, Block, Function, Instruction, Operand};
use rspirv::spirv::{Decoration, FunctionControl, Op, Word};
use std::collections::HashMap;

pub struct Editor<'a> {
    pub original: &'a Module,
    pub module: dr::Module,
    next: Word,
    /// The instructions that are being put together for a block.
    pub code: Vec<Instruction>,
    numbers: HashMap<u32, Word>,
}

impl<'a> Editor<'a> {
    pub fn new(original: &'a Module) -> Option<Self> {
        let next = original.module.header.as_ref()?.bound;
        Some(Self { original, module: original.module.clone(), next, code: Vec::new(), numbers: HashMap::new() })
    }

    pub fn finish(mut self) -> Option<Vec<u32>> {
        self.module.header.as_mut()?.bound = self.next;
        Some(self.module.assemble())
    }

    pub fn fresh(&mut self) -> Word {
        let id = self.next;
        self.next = id.saturating_add(1);
        id
    }

    /// A constant, a variable, or a type that is to have decorations of its own.
    pub fn global(&mut self, op: Op, kind: Option<Word>, operands: Vec<Operand>) -> Word {
        let id = self.fresh();
        self.module.types_global_values.push(Instruction::new(op, kind, Some(id), operands));
        id
    }

    pub fn annotate(&mut self, op: Op, target: Word, rest: &[Operand]) {
        self.module.annotations.push(Instruction::new(op, None, None, [&[Operand::IdRef(target)], rest].concat()));
    }

    /// Lays out a buffer's `block`, whose one member is an `array` of 32-bit words.
    pub fn decorate_words(&mut self, block: Word, array: Word) {
        let (number, of) = (Operand::LiteralBit32, Operand::Decoration);
        self.annotate(Op::Decorate, array, &[of(Decoration::ArrayStride), number(4)]);
        self.annotate(Op::Decorate, block, &[of(Decoration::Block)]);
        self.annotate(Op::MemberDecorate, block, &[number(0), of(Decoration::Offset), number(0)]);
    }

    /// Most types may be declared only once.
    pub fn kind(&mut self, op: Op, operands: Vec<Operand>) -> Word {
        let mut declared = self.module.types_global_values.iter();
        let found = declared.find(|each| each.class.opcode == op && each.operands == operands);
        found.and_then(|found| found.result_id).unwrap_or_else(|| self.global(op, None, operands))
    }

    pub fn uint(&mut self) -> Word {
        self.kind(Op::TypeInt, vec![Operand::LiteralBit32(32), Operand::LiteralBit32(0)])
    }

    pub fn vector(&mut self, scalar: Word, count: u32) -> Word {
        self.kind(Op::TypeVector, vec![Operand::IdRef(scalar), Operand::LiteralBit32(count)])
    }

    pub fn number(&mut self, number: u32) -> Word {
        if !self.numbers.contains_key(&number) {
            let uint = self.uint();
            let constant = self.global(Op::Constant, Some(uint), vec![Operand::LiteralBit32(number)]);
            self.numbers.insert(number, constant);
        }
        self.numbers[&number]
    }

    /// `value` in each component of a float or a vector of them, and zeros in any other type.
    pub fn filled(&mut self, kind: Word, value: f32) -> Word {
        let floats = self.original.components(kind).filter(|(scalar, count)| is_float(scalar) && *count <= 4);
        let Some((scalar, count)) = floats.and_then(|(scalar, count)| Some((scalar.result_id?, count))) else {
            return self.global(Op::ConstantNull, Some(kind), Vec::new());
        };
        let one = self.global(Op::Constant, Some(scalar), vec![Operand::LiteralBit32(value.to_bits())]);
        if count == 1 { one } else { self.global(Op::ConstantComposite, Some(kind), ids(&vec![one; count as usize])) }
    }

    /// Adds an instruction that has a result.
    pub fn value(&mut self, op: Op, kind: Word, operands: &[Word]) -> Word {
        self.value_with(op, kind, ids(operands))
    }

    pub fn value_with(&mut self, op: Op, kind: Word, operands: Vec<Operand>) -> Word {
        let id = self.fresh();
        self.code.push(Instruction::new(op, Some(kind), Some(id), operands));
        id
    }

    pub fn part(&mut self, kind: Word, whole: Word, position: u32) -> Word {
        self.value_with(Op::CompositeExtract, kind, vec![Operand::IdRef(whole), Operand::LiteralBit32(position)])
    }

    /// Adds one that has none.
    pub fn effect(&mut self, op: Op, operands: &[Word]) {
        self.code.push(Instruction::new(op, None, None, ids(operands)));
    }

    /// Makes the code so far a block.
    pub fn block(&mut self, label: Word) -> Block {
        let label = Some(Instruction::new(Op::Label, None, Some(label), Vec::new()));
        Block { label, instructions: std::mem::take(&mut self.code) }
    }

    /// Adds a function with no parameters and no result.
    pub fn function(&mut self, id: Word, blocks: Vec<Block>) {
        let void = self.kind(Op::TypeVoid, Vec::new());
        let signature = self.kind(Op::TypeFunction, ids(&[void]));
        let operands = vec![Operand::FunctionControl(FunctionControl::NONE), Operand::IdRef(signature)];
        self.module.functions.push(Function {
            def: Some(Instruction::new(Op::Function, Some(void), Some(id), operands)),
            end: Some(Instruction::new(Op::FunctionEnd, None, None, Vec::new())),
            parameters: Vec::new(),
            blocks,
        });
    }

    /// Has `edit` put what is to stand for each instruction into `code`. It is told the function and the block.
    pub fn rewrite(&mut self, mut edit: impl FnMut(&mut Self, [Word; 2], Instruction)) {
        let mut functions = std::mem::take(&mut self.module.functions);
        for function in &mut functions {
            let owner = function.def_id().unwrap_or(0);
            for block in &mut function.blocks {
                let place = [owner, block.label_id().unwrap_or(0)];
                std::mem::take(&mut block.instructions).into_iter().for_each(|each| edit(self, place, each));
                block.instructions = std::mem::take(&mut self.code);
            }
        }
        self.module.functions = functions;
    }
}

pub fn ids(ids: &[Word]) -> Vec<Operand> {
    ids.iter().copied().map(Operand::IdRef).collect()
}
