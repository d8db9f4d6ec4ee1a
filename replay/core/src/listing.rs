//! A shader as blocks of counted operations, whichever language it came in.
//!
//! Where the text does not tell how often a block runs, an instrumented copy of the shader does: see [`trace`].

mod operations;
pub mod trace;

pub use operations::{ShaderOp, built_in};

use crate::ShaderCost;
use serde::{Deserialize, Serialize};
use trace::{SITE_WORDS, Trace};

/// Blocks that lie deeper in calls, loops and branches are not reached.
const MAX_DEPTH: usize = 600;
/// Nested loops may multiply to no more.
const MOST_RUNS: f64 = 1e15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Task,
    Mesh,
    Vertex,
    TessellationControl,
    TessellationEvaluation,
    Geometry,
    Fragment,
    Compute,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Self::Task => "task",
            Self::Mesh => "mesh",
            Self::Vertex => "vertex",
            Self::TessellationControl => "tessellation control",
            Self::TessellationEvaluation => "tessellation evaluation",
            Self::Geometry => "geometry",
            Self::Fragment => "fragment",
            Self::Compute => "compute",
            Self::RayGeneration => "ray generation",
            Self::Intersection => "intersection",
            Self::AnyHit => "any hit",
            Self::ClosestHit => "closest hit",
            Self::Miss => "miss",
            Self::Callable => "callable",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Listing {
    /// An invocation runs the first once.
    pub blocks: Vec<Block>,
    pub sites: Vec<Site>,
    /// The length of an invocation's record in a trace.
    pub record_words: u32,
    /// It discards fragments or sets their depth, so the depth test cannot be made before it.
    pub decides_coverage: bool,
    /// Some loop does not simply count, or its limit was read from memory.
    pub has_open_loop: bool,
    /// It indexes a buffer with what it has read from memory.
    pub has_indices_from_memory: bool,
    pub has_pointers: bool,
}

/// Operations that run together.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// One for each component.
    pub operations: Vec<(ShaderOp, f64)>,
    pub inner: Vec<Inner>,
    /// Where a record counts its runs.
    pub word: Option<u32>,
    /// If it is a loop's body, where the loop is: "line 12".
    pub loop_place: Option<String>,
    /// It holds the loop's test, and so runs once more than the loop goes round.
    pub tests_first: bool,
}

/// The other blocks that a block runs.
#[derive(Clone, Debug)]
pub enum Inner {
    Times(usize, f64),
    /// A loop of unknown length.
    Repeated(usize),
    OneOf(Vec<usize>),
}

/// A place that fetches from a texture.
#[derive(Clone, Debug)]
pub struct Site {
    pub block: usize,
    /// A sampler's name, or an image's set and binding. Empty where it cannot be told.
    pub binding: String,
    /// The set and binding of a sampler that is apart from its image.
    pub sampler: Option<String>,
    pub access: Access,
    /// Whether only one channel of the result is used.
    pub is_scalar: bool,
    /// Where a record holds its footprint.
    pub word: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// The level follows from the footprint.
    Sample,
    /// The shader names the level.
    Level,
    /// One texel, unfiltered.
    Texel,
}

/// The loop in which a shader spends most of its operations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loop {
    pub stage: Stage,
    pub place: String,
    /// For each invocation, on average.
    pub trips: f64,
    /// Of the shader's operations and fetches.
    pub percent: f64,
}

impl Default for Listing {
    fn default() -> Self {
        Self {
            blocks: vec![Block::default()],
            sites: Vec::new(),
            // The first word says whether the invocation reached its end.
            record_words: 1,
            decides_coverage: false,
            has_open_loop: false,
            has_indices_from_memory: false,
            has_pointers: false,
        }
    }
}

impl Inner {
    fn blocks(&self) -> &[usize] {
        match self {
            Self::Times(block, _) | Self::Repeated(block) => std::slice::from_ref(block),
            Self::OneOf(blocks) => blocks,
        }
    }
}

impl Listing {
    pub fn add_block(&mut self) -> usize {
        self.blocks.push(Block::default());
        self.blocks.len() - 1
    }

    /// Gives a block a counter in the record.
    pub fn count(&mut self, block: usize) -> u32 {
        self.record_words += 1;
        *self.blocks[block].word.insert(self.record_words - 1)
    }

    /// Gives a site room in the record.
    pub fn watch(&mut self, site: usize) -> u32 {
        self.record_words += SITE_WORDS;
        *self.sites[site].word.insert(self.record_words - SITE_WORDS)
    }

    pub fn has(&self, wanted: impl Fn(ShaderOp) -> bool) -> bool {
        self.blocks.iter().flat_map(|block| &block.operations).any(|(operation, _)| wanted(*operation))
    }

    /// Whether a trace would tell anything that the text does not.
    pub fn is_unsure(&self) -> bool {
        let is_open = |inner: &Inner| matches!(inner, Inner::Repeated(_)) || inner.blocks().len() > 1;
        self.sites.iter().any(|site| site.word.is_some())
            || self.blocks.iter().flat_map(|block| &block.inner).any(is_open)
    }

    /// How often an invocation runs each block. What the trace does not tell is guessed: an unknown loop runs once,
    /// and a branch takes its more costly side.
    pub fn runs(&self, trace: Option<&Trace>) -> Vec<f64> {
        let (order, _) = self.innermost_first();
        let weights = self.weights(&order, None);
        let mut runs = vec![0.0; self.blocks.len()];
        runs[0] = 1.0;
        for &at in order.iter().rev() {
            let block = &self.blocks[at];
            runs[at] = trace.zip(block.word).map_or(runs[at], |(trace, word)| trace.mean(word));
            for (inner, times) in block.inner.iter().filter_map(|inner| guess(inner, &weights)) {
                runs[inner] = MOST_RUNS.min(runs[inner] + runs[at] * times);
            }
        }
        runs
    }

    /// What one invocation does, from the text alone.
    pub fn cost(&self) -> ShaderCost {
        let (runs, (_, is_whole)) = (self.runs(None), self.innermost_first());
        let mut cost = ShaderCost { unknown_loops: !is_whole, ..ShaderCost::default() };
        for (block, runs) in self.blocks.iter().zip(&runs).filter(|(_, runs)| **runs > 0.0) {
            block.operations.iter().for_each(|(operation, count)| cost.add(operation.cost(), count * runs));
            cost.unknown_loops |= block.inner.iter().any(|inner| matches!(inner, Inner::Repeated(_)));
        }
        self.sites.iter().for_each(|site| cost.add(ShaderCost::FETCH, runs[site.block]));
        cost
    }

    /// The innermost loop that holds at least half of the work.
    pub fn main_loop(&self, stage: Stage, trace: Option<&Trace>) -> Option<Loop> {
        let (runs, (order, _)) = (self.runs(trace), self.innermost_first());
        let weights = self.weights(&order, Some(&runs));
        let found = |at: usize| {
            let percent = 100.0 * runs[at] * weights[at] / weights[0];
            let place = self.blocks[at].loop_place.clone().filter(|_| percent >= 50.0)?;
            let outer = self.blocks.iter().position(|outer| outer.inner.iter().any(|it| it.blocks().contains(&at)));
            let is_tested = self.blocks[at].tests_first && trace.is_some();
            let trips = runs[at] - outer.filter(|_| is_tested).map_or(0.0, |outer| runs[outer]);
            Some(Loop { stage, place, trips, percent: percent.min(100.0) })
        };
        order.into_iter().find_map(found)
    }

    /// Of one run of each block, with all that it runs in turn.
    fn weights(&self, order: &[usize], runs: Option<&[f64]>) -> Vec<f64> {
        let mut weights = vec![0.0; self.blocks.len()];
        self.sites.iter().for_each(|site| weights[site.block] += ShaderCost::FETCH.weight());
        // A function's runs are those of all of its callers together.
        let mut callers = vec![0.0; self.blocks.len()];
        for (block, runs) in self.blocks.iter().zip(runs.unwrap_or_default()) {
            block.inner.iter().flat_map(Inner::blocks).for_each(|inner| callers[*inner] += runs);
        }
        for &at in order {
            let block = &self.blocks[at];
            let own = block.operations.iter().map(|(operation, count)| operation.cost().weight() * count);
            let inner = block.inner.iter().map(|inner| match runs {
                Some(runs) => inner.blocks().iter().map(|&it| weights[it] * runs[it] / callers[it].max(1e-9)).sum(),
                None => guess(inner, &weights).map_or(0.0, |(inner, times)| weights[inner] * times),
            });
            weights[at] = MOST_RUNS.min(weights[at] + own.chain(inner).sum::<f64>());
        }
        weights
    }

    /// The blocks that can run, each after all that it runs; and false if recursion or depth cut that short.
    fn innermost_first(&self) -> (Vec<usize>, bool) {
        let (mut order, mut is_whole) = (Vec::new(), true);
        let mut is_finished: Vec<Option<bool>> = vec![None; self.blocks.len()];
        let inner_of = |at: usize| (at, self.blocks[at].inner.iter().flat_map(Inner::blocks));
        let mut open = vec![inner_of(0)];
        is_finished[0] = Some(false);
        while let Some((at, rest)) = open.last_mut() {
            let (at, next) = (*at, rest.next());
            match next.map(|next| (*next, is_finished[*next])) {
                Some((next, None)) if open.len() < MAX_DEPTH => {
                    is_finished[next] = Some(false);
                    open.push(inner_of(next));
                }
                Some((_, state)) => is_whole &= state == Some(true),
                None => {
                    is_finished[at] = Some(true);
                    order.push(at);
                    open.pop();
                }
            }
        }
        (order, is_whole)
    }
}

fn guess(inner: &Inner, weights: &[f64]) -> Option<(usize, f64)> {
    match inner {
        Inner::Times(block, times) => Some((*block, *times)),
        Inner::Repeated(block) => Some((*block, 1.0)),
        Inner::OneOf(blocks) => Some((*blocks.iter().max_by(|a, b| weights[**a].total_cmp(&weights[**b]))?, 1.0)),
    }
}
