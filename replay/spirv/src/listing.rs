//! Lists a shader's work by walking its structured control flow, each block once.

use crate::flow::Flow;
use crate::values::{Inputs, Values};
use crate::{Module, id, is_atomic, is_fetch};
use retake_replay::ShaderCost;
use retake_replay::listing::{Access, Inner, Listing, ShaderOp, Site, Stage, built_in};
use rspirv::dr::{Block, Instruction, Operand};
use rspirv::spirv::{BuiltIn, Capability, Dim, ExecutionModel, GlslStd450Op as Glsl, Op, StorageClass, Word};
use std::collections::HashMap;

/// Deeper nesting of calls, loops and branches is skipped.
const MAX_DEPTH: usize = 200;
/// Instructions that later ones are compared with.
const MAX_REMEMBERED: usize = 128;

/// A listing, with where its words in a record belong in the module.
pub struct Listed {
    pub listing: Listing,
    pub stage: Stage,
    pub(crate) function: Word,
    /// By the label of a block, or the result of a fetch.
    pub(crate) words: HashMap<Word, u32>,
}

impl Module {
    /// The cost of one invocation of the entry point with this name.
    pub fn cost(&self, entry: &str, inputs: &Inputs) -> Option<ShaderCost> {
        Some(self.list(entry, inputs)?.listing.cost())
    }

    pub fn list(&self, entry: &str, inputs: &Inputs) -> Option<Listed> {
        let (functions, function) = (&self.module.functions, self.entry_point(entry)?);
        let blocks = functions.iter().flat_map(|function| &function.blocks);
        let model = self.module.entry_points.iter().find(|each| id(each, 1) == Some(function))?.operands.first();
        let mut walk = Walk {
            module: self,
            values: Values::new(self, inputs),
            flow: Flow::of(self),
            unvisited: blocks.filter_map(|block| Some((block.label_id()?, block))).collect(),
            starts: functions
                .iter()
                .filter_map(|each| Some((each.def_id()?, each.blocks.first()?.label_id()?)))
                .collect(),
            functions: HashMap::new(),
            listed: Listed { listing: Listing::default(), stage: stage(model?)?, function, words: HashMap::new() },
            earlier: HashMap::new(),
            repeats: HashMap::new(),
            depth: 0,
        };
        let main = walk.function(function)?;
        let (listing, annotations) = (&mut walk.listed.listing, &self.module.annotations);
        listing.blocks[0].inner.push(Inner::Times(main, 1.0));
        let is_marked =
            |marks: &[Operand]| annotations.iter().flat_map(|each| &each.operands).any(|it| marks.contains(it));
        listing.decides_coverage |= is_marked(&[BuiltIn::FragDepth, BuiltIn::SampleMask].map(Operand::BuiltIn));
        let addresses = Operand::Capability(Capability::PhysicalStorageBufferAddresses);
        listing.has_pointers = self.module.capabilities.iter().any(|each| each.operands.contains(&addresses));
        listing.has_pointers |=
            self.module.all_inst_iter().any(|it| it.class.opcode == Op::ConvertUToAccelerationStructureKHR);
        Some(walk.listed)
    }
}

fn stage(model: &Operand) -> Option<Stage> {
    let Operand::ExecutionModel(model) = model else { return None };
    Some(match model {
        ExecutionModel::Vertex => Stage::Vertex,
        ExecutionModel::TessellationControl => Stage::TessellationControl,
        ExecutionModel::TessellationEvaluation => Stage::TessellationEvaluation,
        ExecutionModel::Geometry => Stage::Geometry,
        ExecutionModel::Fragment => Stage::Fragment,
        ExecutionModel::TaskEXT | ExecutionModel::TaskNV => Stage::Task,
        ExecutionModel::MeshEXT | ExecutionModel::MeshNV => Stage::Mesh,
        ExecutionModel::GLCompute => Stage::Compute,
        _ => return None,
    })
}

struct Walk<'a> {
    module: &'a Module,
    values: Values<'a>,
    flow: Flow<'a>,
    unvisited: HashMap<Word, &'a Block>,
    /// Each function's first block.
    starts: HashMap<Word, Word>,
    /// Each one's block in the listing.
    functions: HashMap<Word, usize>,
    listed: Listed,
    /// Within a block, the first result of each load, swizzle or fetch. A compiler makes the same one only once.
    earlier: HashMap<(Op, Vec<Operand>), Word>,
    repeats: HashMap<Word, Word>,
    depth: usize,
}

impl Walk<'_> {
    fn function(&mut self, function: Word) -> Option<usize> {
        if let Some(start) = self.starts.remove(&function) {
            let block = self.region(start);
            self.functions.insert(function, block);
        }
        self.functions.get(&function).copied()
    }

    /// A loop's header runs on every trip, so it counts only for the loop's own block.
    fn counted_block(&mut self, label: Word) -> usize {
        let is_countable = self.unvisited.get(&label).is_some_and(|block| !is_loop_header(block));
        let block = self.listed.listing.add_block();
        if is_countable {
            self.count(block, label);
        }
        block
    }

    fn count(&mut self, block: usize, label: Word) {
        let word = self.listed.listing.count(block);
        self.listed.words.insert(label, word);
    }

    fn run(&mut self, block: usize, inner: Inner) {
        self.listed.listing.blocks[block].inner.push(inner);
    }

    /// From `label` on, up to a block that has been visited or is held back.
    fn region(&mut self, mut label: Word) -> usize {
        let head = self.counted_block(label);
        let mut current = head;
        self.depth += 1;
        while let Some(block) = self.unvisited.remove(&label).filter(|_| self.depth < MAX_DEPTH) {
            let next = if is_loop_header(block) {
                self.add_loop(current, block)
            } else {
                self.instructions(current, block);
                match merge_of(block) {
                    Some(merge) => self.add_choice(current, block, merge),
                    None => targets(block).find(|target| self.unvisited.contains_key(target)),
                }
            };
            let Some(next) = next.filter(|next| self.unvisited.contains_key(next)) else { break };
            // After a choice, some invocations may have left.
            if merge_of(block).is_some() || targets(block).count() > 1 {
                current = self.counted_block(next);
                self.run(head, Inner::Times(current, 1.0));
            }
            label = next;
        }
        self.depth -= 1;
        head
    }

    fn instructions(&mut self, current: usize, block: &Block) {
        self.earlier.clear();
        block.instructions.iter().for_each(|instruction| self.instruction(current, instruction));
    }

    /// Returns the label after it.
    fn add_choice(&mut self, current: usize, header: &Block, merge: &Instruction) -> Option<Word> {
        let after = id(merge, 0)?;
        let (held_back, mut labels) = (self.unvisited.remove_entry(&after), Vec::from_iter(targets(header)));
        labels.dedup();
        let sides = labels.into_iter().map(|label| self.region(label)).collect();
        self.run(current, Inner::OneOf(sides));
        self.unvisited.extend(held_back);
        Some(after)
    }

    /// Returns the label after it.
    fn add_loop(&mut self, current: usize, header: &Block) -> Option<Word> {
        let (merge, label, own) = (merge_of(header)?, header.label_id()?, self.listed.listing.add_block());
        let (after, continuing) = (id(merge, 0)?, id(merge, 1)?);
        let condition = self.loop_condition(header, after);
        self.count(own, label);
        self.instructions(own, header);
        let [ending, last] = [after, continuing].map(|label| self.unvisited.remove_entry(&label));
        let mut parts: Vec<usize> = targets(header).map(|label| self.region(label)).collect();
        self.unvisited.extend(last);
        parts.push(self.region(continuing));
        parts.into_iter().for_each(|part| self.run(own, Inner::Times(part, 1.0)));
        self.unvisited.extend(ending);

        let count = condition.and_then(|condition| self.values.loop_count(condition));
        self.run(current, count.map_or(Inner::Repeated(own), |count| Inner::Times(own, count)));
        let is_closed = condition.is_some_and(|it| self.values.only_counts(it) && !self.flow.is_from_memory(it));
        let listing = &mut self.listed.listing;
        listing.has_open_loop |= !is_closed;
        listing.blocks[own].loop_place = Some(place(header));
        listing.blocks[own].tests_first = condition.is_some() && continuing != label;
        Some(after)
    }

    /// Compilers test a loop's condition in its header, or in the block after it.
    fn loop_condition(&self, header: &Block, after: Word) -> Option<Word> {
        let next = targets(header).next().and_then(|label| self.unvisited.get(&label).copied());
        let test = [header].into_iter().chain(next).find(|block| targets(block).any(|target| target == after))?;
        id(test.instructions.last()?, 0)
    }

    fn is_repeat(&mut self, instruction: &Instruction) -> bool {
        let op = instruction.class.opcode;
        if matches!(op, Op::Store | Op::FunctionCall | Op::ControlBarrier) {
            // What was read through that pointer may have changed. After a call or a barrier, anything may have.
            let root = id(instruction, 0).and_then(|pointer| self.flow.variable(pointer)).filter(|_| op == Op::Store);
            let stays = |pointer: &Operand| {
                root.is_some() && pointer.id_ref_any().and_then(|it| self.flow.variable(it)) != root
            };
            self.earlier.retain(|(op, operands), _| *op != Op::Load || operands.first().is_some_and(stays));
        }
        let is_pure =
            is_fetch(instruction) || matches!(op, Op::Load | Op::AccessChain | Op::VectorShuffle | Op::SampledImage);
        let Some(result) = instruction.result_id.filter(|_| is_pure) else { return false };
        if self.earlier.len() >= MAX_REMEMBERED {
            self.earlier.clear();
        }
        let first_of = |operand: &Operand| {
            operand
                .id_ref_any()
                .and_then(|used| self.repeats.get(&used))
                .map_or(operand.clone(), |first| Operand::IdRef(*first))
        };
        let first = *self.earlier.entry((op, instruction.operands.iter().map(first_of).collect())).or_insert(result);
        self.repeats.insert(result, first);
        first != result
    }

    fn instruction(&mut self, block: usize, instruction: &Instruction) {
        match instruction.class.opcode {
            _ if self.is_repeat(instruction) => {}
            Op::FunctionCall => {
                let callee = id(instruction, 0).and_then(|function| self.function(function));
                callee.into_iter().for_each(|callee| self.run(block, Inner::Times(callee, 1.0)));
            }
            Op::Kill | Op::TerminateInvocation | Op::DemoteToHelperInvocation => {
                self.listed.listing.decides_coverage = true;
            }
            _ if is_fetch(instruction) => self.fetch(block, instruction),
            _ => {
                let operations = self.operations(instruction);
                let is_access = operations.iter().any(|(it, _)| it.reads_memory() || it.writes_memory());
                self.listed.listing.has_indices_from_memory |=
                    is_access && self.flow.indices(instruction).any(|index| self.flow.is_from_memory(index));
                self.listed.listing.blocks[block].operations.extend(operations);
            }
        }
    }

    fn operations(&self, instruction: &Instruction) -> Vec<(ShaderOp, f64)> {
        use ShaderOp::{Fused, Plain, Root};
        let defined = |at| self.module.get(id(instruction, at)?);
        let operand = |at| self.module.scalars(defined(at).and_then(|value| value.result_type));
        let is_made_by = |at, ops: &[Op]| defined(at).is_some_and(|value| ops.contains(&value.class.opcode));
        let (width, code) = (self.module.scalars(instruction.result_type), instruction.class.opcode as u32);
        let storage = || id(instruction, 0).and_then(|pointer| self.flow.storage(pointer));
        let multiplied = |steps| vec![(Plain, steps), (Fused, steps)];
        match instruction.class.opcode {
            Op::Load => match storage().filter(|_| self.flow.varying_index(instruction).is_some()) {
                Some(StorageClass::StorageBuffer) => vec![ShaderOp::BufferLoad.of_width(width)],
                Some(StorageClass::Uniform) => vec![ShaderOp::IndexedUniform.of_width(width)],
                Some(StorageClass::Workgroup) => vec![ShaderOp::SharedLoad.of_width(width)],
                _ => Vec::new(),
            },
            Op::Store => match storage() {
                Some(StorageClass::StorageBuffer) => vec![ShaderOp::BufferStore.of_width(operand(1))],
                Some(StorageClass::Workgroup) => vec![ShaderOp::SharedStore.of_width(operand(1))],
                _ => Vec::new(),
            },
            _ if is_atomic(instruction) && storage() == Some(StorageClass::Workgroup) => {
                vec![(ShaderOp::SharedStore, 1.0)]
            }
            _ if is_atomic(instruction) => vec![(ShaderOp::Atomic, 1.0)],
            Op::ControlBarrier => vec![(ShaderOp::Barrier, 1.0)],
            Op::ImageRead | Op::ImageSparseRead => vec![(ShaderOp::ImageLoad, 1.0)],
            Op::ImageWrite => vec![(ShaderOp::ImageStore, 1.0)],
            Op::Dot | Op::MatrixTimesVector => multiplied(operand(0)),
            Op::VectorTimesMatrix => multiplied(operand(1)),
            Op::MatrixTimesMatrix => multiplied(width * width.sqrt()),
            Op::FAdd | Op::FSub
                if (0..2).any(|at| is_made_by(at, &[Op::FMul, Op::VectorTimesScalar, Op::MatrixTimesScalar])) =>
            {
                vec![(Fused, width)]
            }
            Op::FDiv | Op::FMod | Op::FRem | Op::SDiv | Op::UDiv | Op::SMod | Op::UMod
                if !is_made_by(1, &[Op::Constant, Op::ConstantComposite]) =>
            {
                // A vector is divided by a number that was copied to each component.
                vec![(Root, if is_made_by(1, &[Op::CompositeConstruct]) { 1.0 } else { width }), (Plain, width)]
            }
            Op::FNegate => Vec::new(),
            Op::ExtInst => {
                self.glsl_name(instruction).map(|name| built_in(&name, operand(2).max(width)).0).unwrap_or_default()
            }
            // The specification numbers arithmetic, comparisons, bit operations and derivatives together.
            _ if (Op::SNegate as u32..=Op::FwidthCoarse as u32).contains(&code) => vec![(Plain, width)],
            _ => Vec::new(),
        }
    }

    /// Other sets of extended instructions, such as debug information, do no work.
    fn glsl_name(&self, instruction: &Instruction) -> Option<String> {
        let set = self.module.get(id(instruction, 0)?)?.operands.first()?;
        let (Operand::LiteralString(set), Operand::LiteralExtInstInteger(number)) = (set, instruction.operands.get(1)?)
        else {
            return None;
        };
        let name = format!("{:?}", Glsl::from_u32(*number).filter(|_| set == "GLSL.std.450")?);
        // Such as the F of FMix.
        let has_type_letter = name[1..].starts_with(char::is_uppercase);
        Some(name[usize::from(has_type_letter)..].to_lowercase())
    }

    fn fetch(&mut self, block: usize, fetch: &Instruction) {
        let (name, image) = (fetch.class.opname, id(fetch, 0).unwrap_or(0));
        let has_gradients = fetch.operands.iter().any(|operand| {
            matches!(operand, Operand::ImageOperands(given) if given.contains(rspirv::spirv::ImageOperands::GRAD))
        });
        let access = match name {
            _ if name.contains("Fetch") => Access::Texel,
            _ if name.contains("Implicit") || has_gradients => Access::Sample,
            _ => Access::Level,
        };
        let (binding, sampler) = self.flow.bindings(image);
        let is_scalar = fetch.result_id.is_some_and(|result| self.flow.is_only_extracted(result));
        let listing = &mut self.listed.listing;
        listing.sites.push(Site {
            block,
            binding: binding.unwrap_or_default(),
            sampler,
            access,
            is_scalar,
            word: None,
        });
        let is_flat =
            self.module.sampled_image_type(image).is_some_and(|it| it.operands.contains(&Operand::Dim(Dim::Dim2D)));
        let has_footprint = self.listed.stage == Stage::Fragment && is_flat && !name.contains("Proj");
        if let Some(result) = fetch.result_id.filter(|_| has_footprint && self.module.coordinates(fetch).is_some()) {
            let word = listing.watch(listing.sites.len() - 1);
            self.listed.words.insert(result, word);
        }
    }
}

/// What says where a loop or a choice ends, if the block begins one.
fn merge_of(block: &Block) -> Option<&Instruction> {
    block.instructions.iter().nth_back(1).filter(|each| matches!(each.class.opcode, Op::LoopMerge | Op::SelectionMerge))
}

fn is_loop_header(block: &Block) -> bool {
    merge_of(block).is_some_and(|merge| merge.class.opcode == Op::LoopMerge)
}

/// The line in the source, if the module has that; otherwise the label that the disassembly shows.
fn place(header: &Block) -> String {
    let line = header.instructions.iter().find(|each| each.class.opcode == Op::Line);
    let line = line.and_then(|line| crate::literal(line.operands.get(1)?));
    line.map_or_else(|| format!("%{}", header.label_id().unwrap_or(0)), |line| format!("line {line}"))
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
