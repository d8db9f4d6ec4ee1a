//! Branches, loops and jumps: where one block of the listing ends and the next begins.

use super::language::precedence;
use super::reader::{MAX_DEPTH, Operand, Purpose, Reader, SCALAR};
use crate::listing::Inner;

impl<'a> Reader<'a> {
    /// Takes at least one token.
    pub fn statement(&mut self) {
        let before = self.rest.len();
        self.depth += 1;
        if self.depth < MAX_DEPTH {
            self.nested_statement();
        }
        self.depth -= 1;
        if self.rest.len() == before {
            self.next();
        }
    }

    fn nested_statement(&mut self) {
        let first = self.peek();
        // A loop may change what a fetch depends on before it comes round again.
        if matches!(first, "for" | "while" | "do") {
            self.fetched.clear();
        }
        if self.eat("{") {
            self.in_scope(Self::compound);
        } else if self.eat("if") {
            let decided = self.condition().number;
            let then = self.branch();
            let otherwise = if self.eat("else") { self.branch() } else { self.listing.add_block() };
            match decided {
                Some(value) => self.run(Inner::Times(if value != 0.0 { then } else { otherwise }, 1.0)),
                None => self.run(Inner::OneOf(vec![then, otherwise])),
            }
        } else if self.eat("for") {
            self.in_scope(|reader| {
                let (counter, count) = reader.loop_header();
                let body = reader.branch();
                reader.listing.has_open_loop |= reader.variables.get(counter).is_some_and(|it| it.is_changed);
                reader.add_loop(first, body, count);
            });
        } else if self.eat("while") {
            let is_never = self.condition().number == Some(0.0);
            self.listing.has_open_loop |= !is_never;
            let body = self.branch();
            self.add_loop(first, body, is_never.then_some(0.0));
        } else if self.eat("do") {
            let body = self.branch();
            let is_once = self.eat("while") && self.condition().number == Some(0.0);
            self.listing.has_open_loop |= !is_once;
            self.eat(";");
            self.add_loop(first, body, is_once.then_some(1.0));
        } else if self.eat("switch") {
            self.condition();
            self.statement();
        } else if matches!(first, "return" | "discard" | "break" | "continue") {
            self.jump();
        } else {
            self.declaration_or_expression();
        }
    }

    fn condition(&mut self) -> Operand<'static> {
        let operands = if self.eat("(") { self.list(")") } else { Vec::new() };
        Operand { number: operands.last().and_then(|last| last.number), ..SCALAR }
    }

    /// From after its opening brace.
    pub fn compound(&mut self) {
        let (head, mut cases) = (self.block, Vec::new());
        while !self.rest.is_empty() && !self.eat("}") {
            let (jumps, is_label) = (self.jumps, matches!(self.peek(), "case" | "default"));
            if is_label {
                self.take_until(":");
                self.fetched.clear();
                cases.push(self.begin_block());
                continue;
            }
            self.statement();
            // What follows a jump runs less often than what comes before it.
            if self.jumps > jumps && !matches!(self.peek(), "}" | "case" | "default") {
                let rest = self.begin_block();
                self.listing.blocks[cases.last().copied().unwrap_or(head)].inner.push(Inner::Times(rest, 1.0));
            }
        }
        self.block = head;
        if !cases.is_empty() {
            cases.push(self.listing.add_block());
            self.run(Inner::OneOf(cases));
        }
    }

    /// Starts a block between two statements, with a counter if that place is in the text.
    pub fn begin_block(&mut self) -> usize {
        self.block = self.listing.add_block();
        if let Some(at) = self.text.end(self.last) {
            let word = self.listing.count(self.block);
            self.insert(Purpose::Trace, at, format!(" retake_record[{word}]++;"));
        }
        self.block
    }

    /// Reads the next statement as a block of its own.
    fn branch(&mut self) -> usize {
        let (outer, start) = (self.block, self.text.end(self.last));
        let block = self.listing.add_block();
        self.block = block;
        let sites = self.listing.sites.len();
        self.statement();
        self.fetched.retain(|(_, site)| *site < sites);
        if let Some((start, end)) = start.zip(self.text.end(self.last)).filter(|(start, end)| start < end) {
            let word = self.listing.count(block);
            self.insert(Purpose::Trace, start, format!("{{ retake_record[{word}]++; "));
            self.insert(Purpose::Trace, end, " }");
        }
        self.block = outer;
        block
    }

    fn add_loop(&mut self, keyword: &str, body: usize, count: Option<f64>) {
        let line = self.text.line(keyword).map(|(number, _)| format!("line {number}"));
        self.listing.blocks[body].loop_place = Some(line.unwrap_or_else(|| "a macro".into()));
        self.run(count.map_or(Inner::Repeated(body), |count| Inner::Times(body, count)));
    }

    fn jump(&mut self) {
        let keyword = self.next();
        self.list(";");
        self.jumps += 1;
        self.listing.decides_coverage |= keyword == "discard";
        let ends = keyword == "discard" || (keyword == "return" && self.is_in_main);
        if let Some((start, end)) = self.text.start(keyword).zip(self.text.end(self.last)).filter(|_| ends) {
            self.insert(Purpose::Exit, start, format!("{{ retake_report({}u); ", u32::from(keyword == "return")));
            self.insert(Purpose::Exit, end, " }");
        }
    }

    /// Reads `(int i = A; i < B; i += C)` and its kin. Returns the counter's name, and the trips if they are known.
    fn loop_header(&mut self) -> (&'a str, Option<f64>) {
        self.eat("(");
        let equals = self.rest.iter().take(4).position(|token| *token == "=");
        let counter = equals.and_then(|at| self.rest.get(at.checked_sub(1)?)).copied().unwrap_or_default();
        let first = equals.map(|at| {
            self.rest = &self.rest[at + 1..];
            self.expression(0)
        });
        self.list(";");
        self.declare(counter, Operand::from(1.0, first.as_slice()));
        let comparison = if self.eat(counter) { self.next() } else { "" };
        let limit = self.expression(precedence("<"));
        self.list(";");
        let step = match self.rest {
            [_, "++", ..] | ["++", ..] => Some(Operand { number: Some(1.0), ..SCALAR }),
            [_, "--", ..] | ["--", ..] => Some(Operand { number: Some(-1.0), ..SCALAR }),
            [_, sign @ ("+=" | "-="), rest @ ..] => {
                self.rest = rest;
                let step = self.expression(0);
                Some(Operand { number: step.number.map(|step| if *sign == "+=" { step } else { -step }), ..step })
            }
            // It ends, in a number of steps that is not worked out.
            [_, "*=" | "/=" | ">>" | "<<", ..] => Some(SCALAR),
            _ => None,
        };
        self.list(")");
        self.variables.entry(counter).and_modify(|counter| counter.is_changed = false);
        let is_plain = |operand: Option<Operand>| operand.is_some_and(|operand| !operand.is_from_memory);
        let compares = matches!(comparison, "<" | ">" | "!=" | "<=" | ">=");
        self.listing.has_open_loop |= !(compares && [first, Some(limit), step].into_iter().all(is_plain));
        let steps = || Some((limit.number? - first?.number?) / step?.number?);
        let count =
            steps().map(|steps| if matches!(comparison, "<=" | ">=") { steps.floor() + 1.0 } else { steps.ceil() });
        (counter, count.filter(|count| compares && count.is_finite()).map(|count| count.max(0.0)))
    }
}
