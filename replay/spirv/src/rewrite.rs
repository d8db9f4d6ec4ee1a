//! A fragment shader with one thing taken away. Its interface stays, so it fits the same pipeline and descriptors.

use crate::{Module, id, is_fetch, literal};
use retake_replay::experiments::Experiment;
use rspirv::binary::Assemble;
use rspirv::dr::{self, Block, Function, Instruction, Operand};
use rspirv::spirv::{Decoration, ExecutionMode, FunctionControl, Op, StorageClass, Word};

/// Coordinates times this all fall on the first texels, which no compiler can know.
const SHRINK: f32 = 1e-5;

impl Module {
    /// The code for an experiment. `None` if that does not concern shaders, or finds nothing in this one to change.
    pub fn variant(&self, entry: &str, experiment: Experiment) -> Option<Vec<u32>> {
        let mut editor =
            Editor { original: self, module: self.module.clone(), next: self.module.header.as_ref()?.bound };
        match experiment {
            Experiment::ConstantFragment => editor.write_constants(self.entry_point(entry)?)?,
            Experiment::TinyTextures => editor.replace_fetches(Editor::shrunk)?,
            Experiment::NoFetches => editor.replace_fetches(Editor::faked)?,
            Experiment::Unchanged | Experiment::NoPixels | Experiment::NoBlending => return None,
        }
        editor.module.header.as_mut()?.bound = editor.next;
        Some(editor.module.assemble())
    }
}

struct Editor<'a> {
    original: &'a Module,
    module: dr::Module,
    next: Word,
}

fn is_float(scalar: &Instruction) -> bool {
    scalar.class.opcode == Op::TypeFloat && scalar.operands.first().and_then(literal) == Some(32)
}

impl Editor<'_> {
    fn fresh(&mut self) -> Word {
        let id = self.next;
        self.next = id.saturating_add(1);
        id
    }

    fn constant(&mut self, op: Op, kind: Word, operands: Vec<Operand>) -> Word {
        let id = self.fresh();
        self.module.types_global_values.push(Instruction::new(op, Some(kind), Some(id), operands));
        id
    }

    /// `value` in each component of a float or a vector of them, and zeros in any other type.
    fn filled(&mut self, kind: Word, value: f32) -> Word {
        let floats = self.original.components(kind).filter(|(scalar, count)| is_float(scalar) && *count <= 4);
        let Some((scalar, count)) = floats.and_then(|(scalar, count)| Some((scalar.result_id?, count))) else {
            return self.constant(Op::ConstantNull, kind, Vec::new());
        };
        let one = self.constant(Op::Constant, scalar, vec![Operand::LiteralBit32(value.to_bits())]);
        if count == 1 {
            one
        } else {
            self.constant(Op::ConstantComposite, kind, vec![Operand::IdRef(one); count as usize])
        }
    }

    /// Points the entry at a new function. The old one stays, since names and decorations refer to it.
    fn write_constants(&mut self, entry: Word) -> Option<()> {
        let (original, mut body) = (self.original, Vec::new());
        let entry_point = original.module.entry_points.iter().find(|each| id(each, 1) == Some(entry))?;
        let has_location = |variable: Word| {
            let location = [Operand::IdRef(variable), Operand::Decoration(Decoration::Location)];
            original.module.annotations.iter().any(|each| each.operands.starts_with(&location))
        };
        for variable in
            entry_point.operands.iter().skip(3).filter_map(Operand::id_ref_any).filter(|each| has_location(*each))
        {
            let pointer = original.get(original.get(variable)?.result_type?)?;
            if pointer.operands.first() == Some(&Operand::StorageClass(StorageClass::Output)) {
                let value = self.filled(id(pointer, 1)?, 0.5);
                body.push(Instruction::new(
                    Op::Store,
                    None,
                    None,
                    vec![Operand::IdRef(variable), Operand::IdRef(value)],
                ));
            }
        }
        body.push(Instruction::new(Op::Return, None, None, Vec::new()));
        let (old, new, label) = (original.get(entry)?, self.fresh(), self.fresh());
        let signature = vec![Operand::FunctionControl(FunctionControl::NONE), Operand::IdRef(id(old, 1)?)];
        self.module.functions.push(Function {
            def: Some(Instruction::new(Op::Function, old.result_type, Some(new), signature)),
            end: Some(Instruction::new(Op::FunctionEnd, None, None, Vec::new())),
            parameters: Vec::new(),
            blocks: vec![Block {
                label: Some(Instruction::new(Op::Label, None, Some(label), Vec::new())),
                instructions: body,
            }],
        });
        let module = &mut self.module;
        module
            .execution_modes
            .retain(|mode| !mode.operands.contains(&Operand::ExecutionMode(ExecutionMode::DepthReplacing)));
        let mentions =
            module.entry_points.iter_mut().chain(&mut module.execution_modes).flat_map(|each| &mut each.operands);
        mentions
            .filter(|operand| **operand == Operand::IdRef(entry))
            .for_each(|operand| *operand = Operand::IdRef(new));
        Some(())
    }

    fn replace_fetches(&mut self, replace: fn(&mut Self, &Instruction) -> Option<Vec<Instruction>>) -> Option<()> {
        let (mut functions, mut any) = (std::mem::take(&mut self.module.functions), false);
        for block in functions.iter_mut().flat_map(|function| &mut function.blocks) {
            for instruction in std::mem::take(&mut block.instructions) {
                let reads = instruction.result_id.is_some() && !instruction.class.opname.contains("Sparse");
                let replacement = (reads && is_fetch(&instruction)).then(|| replace(self, &instruction)).flatten();
                any |= replacement.is_some();
                block.instructions.extend(replacement.unwrap_or_else(|| vec![instruction]));
            }
        }
        self.module.functions = functions;
        any.then_some(())
    }

    /// A fetch's coordinates, their type and their number, if they are floats.
    fn coordinates(&self, fetch: &Instruction) -> Option<(Word, Word, u32)> {
        let coordinates = self.original.get(id(fetch, 1)?)?;
        let (_, count) = self.original.components(coordinates.result_type?).filter(|(scalar, _)| is_float(scalar))?;
        Some((coordinates.result_id?, coordinates.result_type?, count))
    }

    fn shrunk(&mut self, fetch: &Instruction) -> Option<Vec<Instruction>> {
        let (coordinates, kind, _) = self.coordinates(fetch)?;
        let (factor, small, mut fetch) = (self.filled(kind, SHRINK), self.fresh(), fetch.clone());
        fetch.operands[1] = Operand::IdRef(small);
        let factors = vec![Operand::IdRef(coordinates), Operand::IdRef(factor)];
        Some(vec![Instruction::new(Op::FMul, Some(kind), Some(small), factors), fetch])
    }

    /// The result still varies with the coordinates, so the arithmetic on both sides of it cannot be dropped.
    fn faked(&mut self, fetch: &Instruction) -> Option<Vec<Instruction>> {
        let kind = fetch.result_type?;
        let (scalar, wanted) = self.original.components(kind)?;
        let (op, operands) = match self.coordinates(fetch).filter(|_| is_float(scalar) && wanted <= 4) {
            Some((from, _, 1)) if wanted == 1 => (Op::CopyObject, vec![Operand::IdRef(from)]),
            Some((from, _, 1)) => (Op::CompositeConstruct, vec![Operand::IdRef(from); wanted as usize]),
            Some((from, ..)) if wanted == 1 => {
                (Op::CompositeExtract, vec![Operand::IdRef(from), Operand::LiteralBit32(0)])
            }
            Some((from, _, count)) => {
                let picks = (0..wanted).map(|at| Operand::LiteralBit32(at % count.max(1)));
                (Op::VectorShuffle, [from, from].map(Operand::IdRef).into_iter().chain(picks).collect())
            }
            None => (Op::CopyObject, vec![Operand::IdRef(self.filled(kind, 0.5))]),
        };
        Some(vec![Instruction::new(op, Some(kind), fetch.result_id, operands)])
    }
}
