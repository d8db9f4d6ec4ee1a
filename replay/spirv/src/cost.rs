//! Counts a shader's work by walking its structured control flow, each block once.

use crate::values::{Inputs, Values};
use crate::{Module, id, is_fetch};
use retake_replay::ShaderCost;
use rspirv::dr::{Block, Instruction, Operand};
use rspirv::spirv::{GlslStd450Op as Glsl, Op, Word};
use std::collections::HashMap;

/// Deeper nesting of calls, loops and branches is skipped.
const MAX_DEPTH: usize = 200;

impl Module {
    /// The cost of one invocation of the entry point with this name.
    pub fn cost(&self, entry: &str, inputs: &Inputs) -> Option<ShaderCost> {
        let functions = &self.module.functions;
        let blocks = functions.iter().flat_map(|function| &function.blocks);
        let mut walk = Walk {
            module: self,
            values: Values::new(self, inputs),
            unvisited: blocks.filter_map(|block| Some((block.label_id()?, block))).collect(),
            starts: functions
                .iter()
                .filter_map(|each| Some((each.def_id()?, each.blocks.first()?.label_id()?)))
                .collect(),
            functions: HashMap::new(),
            depth: 0,
        };
        Some(walk.function(self.entry_point(entry)?))
    }
}

struct Walk<'a> {
    module: &'a Module,
    values: Values<'a>,
    unvisited: HashMap<Word, &'a Block>,
    /// Each function's first block.
    starts: HashMap<Word, Word>,
    functions: HashMap<Word, ShaderCost>,
    depth: usize,
}

impl Walk<'_> {
    fn function(&mut self, function: Word) -> ShaderCost {
        if let Some(start) = self.starts.remove(&function) {
            let cost = self.region(start);
            self.functions.insert(function, cost);
        }
        self.functions.get(&function).copied().unwrap_or_default()
    }

    /// From `label` on, up to a block that has been visited or is held back.
    fn region(&mut self, mut label: Word) -> ShaderCost {
        let mut cost = ShaderCost::default();
        self.depth += 1;
        while let Some(block) = self.unvisited.remove(&label).filter(|_| self.depth < MAX_DEPTH) {
            let mut own = ShaderCost::default();
            block.instructions.iter().for_each(|instruction| own.add(self.instruction(instruction), 1.0));
            let merge = block
                .instructions
                .iter()
                .nth_back(1)
                .filter(|each| matches!(each.class.opcode, Op::LoopMerge | Op::SelectionMerge));
            let Some((kind, after)) = merge.and_then(|merge| Some((merge.class.opcode, id(merge, 0)?))) else {
                cost.add(own, 1.0);
                label = targets(block).find(|target| self.unvisited.contains_key(target)).unwrap_or(label);
                continue;
            };
            let count = if kind == Op::LoopMerge { self.loop_count(block, after) } else { Some(1.0) };
            let held_back = self.unvisited.remove(&after);
            let dearest = targets(block).map(|target| self.region(target)).reduce(ShaderCost::dearer);
            self.unvisited.extend(held_back.map(|block| (after, block)));
            own.add(dearest.unwrap_or_default(), 1.0);
            cost.add(own, count.unwrap_or(1.0));
            cost.unknown_loops |= count.is_none();
            label = after;
        }
        self.depth -= 1;
        cost
    }

    /// Compilers test a loop's condition in its header, or in the block after it.
    fn loop_count(&self, header: &Block, after: Word) -> Option<f64> {
        let next = targets(header).next().and_then(|label| self.unvisited.get(&label).copied());
        let test = [header].into_iter().chain(next).find(|block| targets(block).any(|target| target == after))?;
        self.values.loop_count(id(test.instructions.last()?, 0)?)
    }

    /// Other sets of extended instructions, such as debug information, do no work.
    fn is_glsl(&self, instruction: &Instruction) -> bool {
        let set = id(instruction, 0).and_then(|set| self.module.get(set)?.operands.first());
        matches!(set, Some(Operand::LiteralString(name)) if name == "GLSL.std.450")
    }

    fn instruction(&mut self, instruction: &Instruction) -> ShaderCost {
        if instruction.class.opcode == Op::FunctionCall {
            return id(instruction, 0).map(|function| self.function(function)).unwrap_or_default();
        }
        let width_of =
            |kind: Option<Word>| kind.and_then(|kind| self.module.components(kind)).map_or(1.0, |(_, n)| f64::from(n));
        let operand = |at| width_of(id(instruction, at).and_then(|value| self.module.get(value)?.result_type));
        let (width, code) = (width_of(instruction.result_type), instruction.class.opcode as u32);
        let arithmetic = match instruction.class.opcode {
            Op::Dot | Op::MatrixTimesVector => 2.0 * operand(0),
            Op::VectorTimesMatrix => 2.0 * operand(1),
            Op::MatrixTimesMatrix => 2.0 * width * width.sqrt(),
            Op::ExtInst if self.is_glsl(instruction) => built_in(instruction, width, operand(2)),
            // The specification numbers arithmetic, comparisons, bit operations and derivatives together.
            _ if (Op::SNegate as u32..=Op::FwidthCoarse as u32).contains(&code) => width,
            _ => 0.0,
        };
        let fetches = f64::from(is_fetch(instruction));
        ShaderCost { arithmetic, fetches, unknown_loops: false }
    }
}

fn built_in(instruction: &Instruction, width: f64, argument: f64) -> f64 {
    let Some(Operand::LiteralExtInstInteger(number)) = instruction.operands.get(1) else { return 0.0 };
    let slow = ShaderCost::TRANSCENDENTAL;
    match Glsl::from_u32(*number) {
        _ if (Glsl::Sin as u32..=Glsl::InverseSqrt as u32).contains(number) => slow * width,
        Some(Glsl::Length | Glsl::Distance) => 2.0 * argument + slow,
        Some(Glsl::Normalize | Glsl::Refract) => 3.0 * width + slow,
        Some(Glsl::FMix | Glsl::Cross) => 3.0 * width,
        Some(Glsl::FClamp | Glsl::Fma) => 2.0 * width,
        Some(Glsl::SmoothStep | Glsl::Reflect | Glsl::MatrixInverse) => 6.0 * width,
        Some(_) => width,
        None => 0.0,
    }
}

/// The blocks that this one may branch to.
fn targets(block: &Block) -> impl Iterator<Item = Word> {
    let labels = block.instructions.last().and_then(|branch| match branch.class.opcode {
        Op::Branch => branch.operands.get(..),
        Op::BranchConditional | Op::Switch => branch.operands.get(1..),
        _ => None,
    });
    labels.into_iter().flatten().filter_map(Operand::id_ref_any)
}
