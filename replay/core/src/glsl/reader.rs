//! The state of one reading of a shader. Its statements, declarations and expressions each have a file.

use super::Uniforms;
use crate::listing::{Inner, Listing, ShaderOp, Stage};
use std::collections::HashMap;
use std::ops::Range;

/// Deeper nesting is skipped.
pub const MAX_DEPTH: usize = 200;

/// Which rewriting an edit belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Where an invocation ends, which every rewriting needs.
    Exit,
    Trace,
    NoWrites,
    NoReads,
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub purpose: Purpose,
    pub replaced: Range<usize>,
    pub text: String,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Storage {
    #[default]
    Local,
    Uniform,
    Buffer,
    Shared,
}

#[derive(Clone, Copy)]
pub struct Operand<'a> {
    /// Components: 9 and 16 are matrices.
    pub width: f64,
    pub number: Option<f64>,
    /// The name of its type, if it is a variable or a field of one.
    pub kind: &'a str,
    /// Those of an array that have not been indexed yet.
    pub dimensions: usize,
    pub storage: Storage,
    /// Whether it differs between invocations.
    pub varies: bool,
    pub is_from_memory: bool,
    pub is_product: bool,
    /// Since it was declared.
    pub is_changed: bool,
}

pub const SCALAR: Operand = Operand {
    width: 1.0,
    number: None,
    kind: "",
    dimensions: 0,
    storage: Storage::Local,
    varies: false,
    is_from_memory: false,
    is_product: false,
    is_changed: false,
};
/// Such as a parameter, which each caller may give another value.
pub const ANYTHING: Operand = Operand { varies: true, is_from_memory: true, ..SCALAR };

impl Operand<'_> {
    /// A value of this width that is computed from these.
    pub fn from(width: f64, inputs: &[Operand]) -> Operand<'static> {
        let varies = inputs.iter().any(|input| input.varies);
        Operand { width, varies, is_from_memory: inputs.iter().any(|input| input.is_from_memory), ..SCALAR }
    }
}

/// The text that the tokens are parts of.
pub struct Text<'a> {
    pub source: &'a str,
    /// Where each line starts, and whether it is a directive.
    lines: Vec<(usize, bool)>,
}

impl<'a> Text<'a> {
    pub fn new(source: &'a str) -> Self {
        let line = |line: &str| (line.as_ptr() as usize - source.as_ptr() as usize, line.trim_start().starts_with('#'));
        Self { source, lines: source.split_inclusive('\n').map(line).collect() }
    }

    /// The number and the start of a token's line, unless the token came from a macro.
    pub fn line(&self, token: &str) -> Option<(usize, usize)> {
        let offset = (token.as_ptr() as usize).checked_sub(self.source.as_ptr() as usize)?;
        let number = self.lines.partition_point(|(start, _)| *start <= offset);
        let (start, is_directive) = *self.lines.get(number.checked_sub(1)?)?;
        (offset < self.source.len() && !is_directive && !token.is_empty()).then_some((number, start))
    }

    pub fn start(&self, token: &str) -> Option<usize> {
        self.line(token).map(|_| token.as_ptr() as usize - self.source.as_ptr() as usize)
    }

    pub fn end(&self, token: &str) -> Option<usize> {
        self.start(token).map(|start| start + token.len())
    }
}

pub struct Reader<'a> {
    pub text: &'a Text<'a>,
    pub stage: Stage,
    pub uniform: &'a Uniforms<'a>,
    pub rest: &'a [&'a str],
    /// The token before `rest`.
    pub last: &'a str,
    pub variables: HashMap<&'a str, Operand<'a>>,
    /// What each declaration of the open scopes has hidden.
    pub hidden: Vec<(&'a str, Option<Operand<'a>>)>,
    /// Of all structures and blocks, by name alone.
    pub fields: HashMap<&'a str, Operand<'a>>,
    /// Each one's components, and whether a rewritten shader can make up a value of it.
    pub structures: HashMap<&'a str, (f64, bool)>,
    /// For each name, the block that picks among its definitions, and the width of its result.
    pub functions: HashMap<&'a str, (usize, f64)>,
    pub listing: Listing,
    /// Where operations are being added.
    pub block: usize,
    pub edits: Vec<Edit>,
    /// The arguments and the site of each fetch that a compiler would not make again.
    pub fetched: Vec<(&'a [&'a str], usize)>,
    /// The site of the latest fetch, if it is new.
    pub latest_site: Option<usize>,
    /// How many statements have left their block early.
    pub jumps: usize,
    pub is_in_main: bool,
    pub depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a Text<'a>, tokens: &'a [&'a str], stage: Stage, uniform: &'a Uniforms<'a>) -> Self {
        let (variables, hidden, fields, structures, functions, listing, edits) = Default::default();
        Self {
            text,
            stage,
            uniform,
            rest: tokens,
            last: "",
            variables,
            hidden,
            fields,
            structures,
            functions,
            listing,
            block: 0,
            edits,
            fetched: Vec::new(),
            latest_site: None,
            jumps: 0,
            is_in_main: false,
            depth: 0,
        }
    }

    pub fn next(&mut self) -> &'a str {
        self.last = self.rest.split_off_first().copied().unwrap_or_default();
        self.last
    }

    pub fn peek(&self) -> &'a str {
        self.rest.first().copied().unwrap_or_default()
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && !self.next().is_empty()
    }

    /// Takes the tokens up to and including `end`, and returns those before it.
    pub fn take_until(&mut self, end: &str) -> Vec<&'a str> {
        std::iter::from_fn(|| (!self.rest.is_empty() && !self.eat(end)).then(|| self.next())).collect()
    }

    pub fn add(&mut self, operations: impl IntoIterator<Item = (ShaderOp, f64)>) {
        self.listing.blocks[self.block].operations.extend(operations);
    }

    pub fn run(&mut self, inner: Inner) {
        self.listing.blocks[self.block].inner.push(inner);
    }

    /// A variable may be changed again on another path, so neither its value nor what was fetched with it is known.
    pub fn change(&mut self, name: &str) {
        self.variables.get_mut(name).into_iter().for_each(|it| (it.number, it.is_changed) = (None, true));
        self.fetched.retain(|(arguments, _)| !arguments.contains(&name));
    }

    pub fn declare(&mut self, name: &'a str, variable: Operand<'a>) {
        self.fetched.retain(|(arguments, _)| !arguments.contains(&name));
        self.hidden.push((name, self.variables.insert(name, variable)));
    }

    /// What `read` declares is forgotten after it.
    pub fn in_scope(&mut self, read: impl FnOnce(&mut Self)) {
        let outer = self.hidden.len();
        read(self);
        for (name, hidden) in self.hidden.split_off(outer).into_iter().rev() {
            _ = match hidden {
                Some(variable) => self.variables.insert(name, variable),
                None => self.variables.remove(name),
            };
        }
    }

    pub fn replace(&mut self, purpose: Purpose, replaced: Range<usize>, text: impl Into<String>) {
        self.edits.push(Edit { purpose, replaced, text: text.into() });
    }

    pub fn insert(&mut self, purpose: Purpose, at: usize, text: impl Into<String>) {
        self.replace(purpose, at..at, text);
    }
}
