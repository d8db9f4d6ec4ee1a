//! The values that are known before a shader runs, as far as loops need them to be counted.

use crate::{Module, id, literal};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass, Word};
use std::collections::HashMap;

const MAX_DEPTH: usize = 10;

/// What a pipeline and a draw give a shader.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Inputs {
    /// Each specialisation constant's id and bits.
    pub specialisation: Vec<(u32, u32)>,
    pub push_constants: Vec<u8>,
}

pub struct Values<'a> {
    module: &'a Module,
    inputs: &'a Inputs,
    /// What is stored to each variable, in order.
    stores: HashMap<Word, Vec<Word>>,
}

impl<'a> Values<'a> {
    pub fn new(module: &'a Module, inputs: &'a Inputs) -> Self {
        let mut stores: HashMap<Word, Vec<Word>> = HashMap::new();
        let all = module.module.all_inst_iter().filter(|each| each.class.opcode == Op::Store);
        all.filter_map(|store| id(store, 0).zip(id(store, 1)))
            .for_each(|(to, value)| stores.entry(to).or_default().push(value));
        Self { module, inputs, stores }
    }

    pub fn of(&self, value: Word) -> Option<f64> {
        self.nested(value, 0)
    }

    /// How often a loop runs whose `condition` compares a counter with a limit.
    pub fn loop_count(&self, condition: Word) -> Option<f64> {
        let comparison = self.module.get(condition)?;
        let (counter, limit) = (self.module.get(id(comparison, 0)?)?, self.of(id(comparison, 1)?)?);
        let (first, next) = match counter.class.opcode {
            Op::Phi => (id(counter, 0)?, id(counter, 2)?),
            Op::Load => {
                self.stores.get(&id(counter, 0)?).and_then(|stored| Some((*stored.first()?, *stored.last()?)))?
            }
            _ => return None,
        };
        let next = self.module.get(next)?;
        let step = match next.class.opcode {
            Op::IAdd | Op::FAdd => self.of(id(next, 1)?)?,
            Op::ISub | Op::FSub => -self.of(id(next, 1)?)?,
            _ => return None,
        };
        let steps = (limit - self.of(first)?) / step;
        let count = if comparison.class.opname.ends_with("ThanEqual") { steps.floor() + 1.0 } else { steps.ceil() };
        count.is_finite().then_some(count.max(0.0))
    }

    /// Whether `condition` compares a counter that each trip changes once, by a step that is known.
    pub fn only_counts(&self, condition: Word) -> bool {
        let counts = || {
            let comparison = self.module.get(condition).filter(|it| it.class.opname.contains("Than"))?;
            let counter = self.module.get(id(comparison, 0)?)?;
            let next = match (counter.class.opcode, self.stores.get(&id(counter, 0)?).map(Vec::as_slice)) {
                (Op::Phi, _) if counter.operands.len() == 4 => id(counter, 2)?,
                (Op::Load, Some(&[_, next])) => next,
                _ => return None,
            };
            let next = self.module.get(next)?;
            let from = self.module.get(id(next, 0)?)?;
            let is_own =
                from.result_id == counter.result_id || (from.class.opcode == Op::Load && id(from, 0) == id(counter, 0));
            let steps = ["Add", "Sub", "Mul", "Div", "Shift"].iter().any(|name| next.class.opname.contains(name));
            self.of(id(next, 1)?).filter(|step| is_own && steps && *step != 0.0)
        };
        counts().is_some()
    }

    fn nested(&self, value: Word, depth: usize) -> Option<f64> {
        let defined = self.module.get(value).filter(|_| depth < MAX_DEPTH)?;
        let operand = |position| self.nested(id(defined, position)?, depth + 1);
        match defined.class.opcode {
            Op::Constant => self.typed(defined, literal(defined.operands.first()?)?),
            Op::SpecConstant => {
                let given = self.decoration(&[Operand::IdRef(value), Operand::Decoration(Decoration::SpecId)]);
                let given = self.inputs.specialisation.iter().find(|(id, _)| Some(*id) == given);
                self.typed(defined, given.map(|(_, bits)| *bits).or(literal(defined.operands.first()?))?)
            }
            Op::Load => match self.stores.get(&id(defined, 0)?).map(Vec::as_slice) {
                Some([only]) => self.nested(*only, depth + 1),
                _ => self.typed(defined, self.push_constant(self.module.get(id(defined, 0)?)?, depth)?),
            },
            Op::ConvertSToF | Op::ConvertUToF | Op::Bitcast | Op::CopyObject => operand(0),
            Op::ConvertFToS | Op::ConvertFToU => operand(0).map(f64::trunc),
            Op::SNegate | Op::FNegate => operand(0).map(|value| -value),
            Op::IAdd | Op::FAdd => Some(operand(0)? + operand(1)?),
            Op::ISub | Op::FSub => Some(operand(0)? - operand(1)?),
            Op::IMul | Op::FMul => Some(operand(0)? * operand(1)?),
            _ => None,
        }
    }

    fn typed(&self, value: &Instruction, bits: u32) -> Option<f64> {
        let kind =
            self.module.get(value.result_type?).filter(|kind| kind.operands.first().and_then(literal) == Some(32))?;
        Some(if kind.class.opcode == Op::TypeFloat { f32::from_bits(bits).into() } else { bits.cast_signed().into() })
    }

    /// The number that follows these operands in an annotation.
    fn decoration(&self, operands: &[Operand]) -> Option<u32> {
        self.module.module.annotations.iter().find_map(|each| literal(each.operands.strip_prefix(operands)?.first()?))
    }

    /// The bits of a member of the push constant block, or of a component of one.
    fn push_constant(&self, chain: &Instruction, depth: usize) -> Option<u32> {
        let pointer = self.module.get(self.module.get(id(chain, 0)?)?.result_type?)?;
        if pointer.operands.first() != Some(&Operand::StorageClass(StorageClass::PushConstant)) {
            return None;
        }
        let index = |position| self.nested(id(chain, position)?, depth + 1).map(|index| index as usize);
        let (block, member) = (self.module.get(id(pointer, 1)?)?, index(1)?);
        let is_vector = self.module.get(id(block, member)?)?.class.opcode == Op::TypeVector;
        let component = if chain.operands.len() == 2 { 0 } else { index(2).filter(|at| is_vector && *at < 4)? };
        let of_member = [
            Operand::IdRef(block.result_id?),
            Operand::LiteralBit32(member as u32),
            Operand::Decoration(Decoration::Offset),
        ];
        let offset = self.decoration(&of_member)? as usize + 4 * component;
        self.inputs.push_constants.get(offset..)?.first_chunk().copied().map(u32::from_le_bytes)
    }
}
