//! A fragment shader with one thing taken away. Its interface stays, so it fits the same pipeline and descriptors.

use crate::editor::{Editor, ids};
use crate::{Module, id, is_fetch, is_float};
use retake_replay::experiments::Experiment;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, ExecutionMode, Op, StorageClass, Word};

/// Coordinates times this all fall on the first texels, which no compiler can know.
const SHRINK: f32 = 1e-5;

impl Module {
    /// The code for an experiment. `None` if that does not concern shaders, or finds nothing in this one to change.
    pub fn variant(&self, entry: &str, experiment: Experiment) -> Option<Vec<u32>> {
        let mut editor = Editor::new(self)?;
        match experiment {
            Experiment::ConstantFragment => editor.write_constants(self.entry_point(entry)?)?,
            Experiment::TinyTextures => editor.replace_fetches(Editor::shrink_fetch)?,
            Experiment::NoFetches => editor.replace_fetches(Editor::fake_fetch)?,
            _ => return None,
        }
        editor.finish()
    }
}

impl Editor<'_> {
    /// Points the entry at a new function. The old one stays, since names and decorations refer to it.
    fn write_constants(&mut self, entry: Word) -> Option<()> {
        let original = self.original;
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
                self.effect(Op::Store, &[variable, value]);
            }
        }
        self.effect(Op::Return, &[]);
        let (new, label) = (self.fresh(), self.fresh());
        let body = self.block(label);
        self.function(new, vec![body]);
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

    fn replace_fetches(&mut self, replace: fn(&mut Self, &Instruction) -> Option<()>) -> Option<()> {
        let mut any = false;
        self.rewrite(|editor, _, instruction| {
            let reads = is_fetch(&instruction) || instruction.class.opcode == Op::ImageRead;
            let is_replaced = reads && replace(editor, &instruction).is_some();
            editor.code.extend((!is_replaced).then_some(instruction));
            any |= is_replaced;
        });
        any.then_some(())
    }

    fn shrink_fetch(&mut self, fetch: &Instruction) -> Option<()> {
        let (coordinates, kind, count) = self.original.coordinates(fetch)?;
        let (factor, mut fetch) = (self.filled(kind, SHRINK), fetch.clone());
        let mut small = self.value(Op::FMul, kind, &[coordinates, factor]);
        // The last is the divisor of the others.
        if fetch.class.opname.contains("Proj") {
            let picks = (0..count).map(|at| Operand::LiteralBit32(if at + 1 == count { count + at } else { at }));
            small =
                self.value_with(Op::VectorShuffle, kind, ids(&[small, coordinates]).into_iter().chain(picks).collect());
        }
        fetch.operands[1] = Operand::IdRef(small);
        self.code.push(fetch);
        Some(())
    }

    /// The result still varies with the coordinates, so the arithmetic on both sides of it cannot be dropped.
    pub fn fake_fetch(&mut self, fetch: &Instruction) -> Option<()> {
        let kind = fetch.result_type.filter(|_| !fetch.class.opname.contains("Sparse"))?;
        let (scalar, wanted) = self.original.components(kind)?;
        let (op, operands) = match self.original.coordinates(fetch).filter(|_| is_float(scalar) && wanted <= 4) {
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
        self.code.push(Instruction::new(op, Some(kind), fetch.result_id, operands));
        Some(())
    }
}
