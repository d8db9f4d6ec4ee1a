//! Variables, structures, interface blocks and functions.

use super::language::{is_name, width_of};
use super::reader::{ANYTHING, MAX_DEPTH, Operand, Purpose, Reader, SCALAR, Storage};
use crate::listing::Inner;

/// What the words before a type say.
#[derive(Clone, Copy, Default)]
struct Qualifiers<'a> {
    storage: Storage,
    is_input: bool,
    /// The word `buffer`, and those that limit access.
    buffer: Option<&'a str>,
    access: Option<&'a str>,
}

impl<'a> Reader<'a> {
    pub fn declaration_or_expression(&mut self) {
        let mut qualifiers = self.qualifiers();
        match *self.rest {
            ["subroutine", ..] => return self.subroutine(),
            ["struct", name, "{", ..] => {
                self.rest = &self.rest[3..];
                self.structure(name, qualifiers);
            }
            [word, name, "{", ..] if is_name(word) && is_name(name) => {
                self.qualify(&mut qualifiers);
                self.rest = &self.rest[2..];
                self.interface_block(name, qualifiers);
            }
            _ if self.is_at_declaration() => {
                let variable = self.typed(qualifiers);
                if self.rest.get(1) == Some(&"(") {
                    self.function(variable.width);
                    return;
                }
                self.declarators(variable).into_iter().for_each(|(name, variable)| self.declare(name, variable));
            }
            _ => _ = self.expression(0),
        }
        while self.eat(",") {
            self.expression(0);
        }
        self.eat(";");
    }

    /// Takes layouts, and names that two more names or a layout follow.
    fn qualifiers(&mut self) -> Qualifiers<'a> {
        let mut qualifiers = Qualifiers::default();
        loop {
            match *self.rest {
                ["layout", "(", ..] => _ = self.take_until(")"),
                ["subroutine" | "struct", ..] => return qualifiers,
                [first, "layout" | "struct", ..] if is_name(first) => self.qualify(&mut qualifiers),
                [first, second, third, ..] if is_name(first) && is_name(second) => {
                    let is_array_type = third == "[" && width_of(second).is_some();
                    if !is_name(third) && !is_array_type {
                        return qualifiers;
                    }
                    self.qualify(&mut qualifiers);
                }
                _ => return qualifiers,
            }
        }
    }

    fn qualify(&mut self, qualifiers: &mut Qualifiers<'a>) {
        match self.next() {
            "uniform" => qualifiers.storage = Storage::Uniform,
            "shared" => qualifiers.storage = Storage::Shared,
            word @ "buffer" => (qualifiers.storage, qualifiers.buffer) = (Storage::Buffer, Some(word)),
            word @ ("readonly" | "writeonly") => qualifiers.access = Some(word),
            "in" | "attribute" | "varying" => qualifiers.is_input = true,
            _ => {}
        }
    }

    fn is_at_declaration(&self) -> bool {
        matches!(*self.rest, [kind, name, ..] | [kind, "[", "]", name, ..] | [kind, "[", _, "]", name, ..]
            if is_name(kind) && is_name(name))
    }

    /// Takes a type.
    fn typed(&mut self, qualifiers: Qualifiers) -> Operand<'a> {
        let kind = self.next();
        Operand { dimensions: self.dimensions(), ..self.of_kind(kind, qualifiers) }
    }

    fn of_kind(&self, kind: &'a str, qualifiers: Qualifiers) -> Operand<'a> {
        let width = width_of(kind).or(self.structures.get(kind).map(|(width, _)| *width)).unwrap_or(1.0);
        Operand { width, kind, storage: qualifiers.storage, varies: qualifiers.is_input, ..SCALAR }
    }

    fn dimensions(&mut self) -> usize {
        std::iter::from_fn(|| self.eat("[").then(|| self.list("]"))).count()
    }

    /// Takes names, each perhaps with a value, up to the semicolon.
    fn declarators(&mut self, of_type: Operand<'a>) -> Vec<(&'a str, Operand<'a>)> {
        let mut declared = Vec::new();
        while is_name(self.peek()) {
            let name = self.next();
            let mut variable = Operand { dimensions: of_type.dimensions + self.dimensions(), ..of_type };
            if self.eat("=") {
                let value = if self.eat("{") { self.braced_values() } else { self.expression(0) };
                // The program may set a uniform to something else.
                variable.number = value.number.filter(|_| variable.storage != Storage::Uniform);
                (variable.varies, variable.is_from_memory) = (value.varies, value.is_from_memory);
            }
            declared.push((name, variable));
            // The next one's value may use it.
            if self.depth > 1 {
                self.declare(name, variable);
            }
            if !self.eat(",") {
                break;
            }
        }
        declared
    }

    fn braced_values(&mut self) -> Operand<'a> {
        let mut open = 1;
        while (1..MAX_DEPTH).contains(&open) && !self.rest.is_empty() {
            match self.next() {
                "{" => open += 1,
                "}" => open -= 1,
                _ => {}
            }
        }
        SCALAR
    }

    /// From after the opening brace to the closing one.
    fn members(&mut self, storage: Storage) -> Vec<(&'a str, Operand<'a>)> {
        let mut members = Vec::new();
        while !self.rest.is_empty() && !self.eat("}") {
            let qualifiers = Qualifiers { storage, ..self.qualifiers() };
            let of_type = self.typed(qualifiers);
            members.extend(self.declarators(of_type));
            self.eat(";");
        }
        self.fields.extend(members.iter().copied());
        members
    }

    fn structure(&mut self, name: &'a str, qualifiers: Qualifiers) {
        let members = self.members(Storage::Local);
        let is_plain = members.iter().all(|(_, member)| self.can_make_up(member));
        self.structures.insert(name, (members.iter().map(|(_, member)| member.width).sum(), is_plain));
        let variable = self.of_kind(name, qualifiers);
        self.declarators(variable).into_iter().for_each(|(name, variable)| self.declare(name, variable));
        let Some(end) = self.text.end(self.peek()).filter(|_| self.depth == 1) else {
            self.structures.entry(name).and_modify(|(_, is_plain)| *is_plain = false);
            return;
        };
        let plain = members.iter().filter(|(_, member)| self.can_make_up(member));
        let (kept, made): (String, Vec<String>) = plain
            .map(|(field, member)| (format!("retake_keep(it.{field}); "), format!("retake_{}(i)", member.kind)))
            .unzip();
        self.insert(Purpose::NoWrites, end, format!(" void retake_keep({name} it) {{ {kept}}}"));
        if is_plain {
            let made = made.join(", ");
            self.insert(Purpose::NoReads, end, format!(" {name} retake_{name}(int i) {{ return {name}({made}); }}"));
        }
    }

    pub fn can_make_up(&self, value: &Operand) -> bool {
        let is_plain_structure = self.structures.get(value.kind).is_some_and(|(_, is_plain)| *is_plain);
        value.dimensions == 0 && (is_plain_structure || super::instrument::PLAIN_TYPES.contains(&value.kind))
    }

    fn interface_block(&mut self, name: &'a str, qualifiers: Qualifiers) {
        // The compiler then refuses any write that the rewriting has missed.
        let keyword = qualifiers.buffer.map(|buffer| qualifiers.access.unwrap_or(buffer));
        if let Some((word, start)) = keyword.and_then(|word| Some((word, self.text.start(word)?))) {
            let length = if word == "buffer" { 0 } else { word.len() };
            self.replace(Purpose::NoWrites, start..start + length, "readonly ");
        }
        let members = self.members(qualifiers.storage);
        let instances = self.declarators(self.of_kind(name, qualifiers));
        for (name, variable) in if instances.is_empty() { members } else { instances } {
            self.declare(name, Operand { varies: qualifiers.is_input, ..variable });
        }
    }

    /// The block that picks among the definitions of a function.
    fn chooser(&mut self, name: &'a str, width: f64) -> usize {
        if !self.functions.contains_key(name) {
            let block = self.listing.add_block();
            self.listing.blocks[block].inner.push(Inner::OneOf(Vec::new()));
            self.functions.insert(name, (block, width));
        }
        self.functions[name].0
    }

    fn define(&mut self, chooser: usize, definition: usize) {
        if let Some(Inner::OneOf(definitions)) = self.listing.blocks[chooser].inner.first_mut() {
            definitions.push(definition);
        }
    }

    /// A prototype or a definition, from its name on. Returns its chooser.
    fn function(&mut self, width: f64) -> usize {
        let name = self.next();
        let (chooser, parameters) = (self.chooser(name, width), self.take_until(")"));
        if self.eat("{") {
            let outer = self.block;
            self.in_scope(|reader| {
                for parameter in parameters.split(|token| *token == ",") {
                    if let [.., kind, name, "[", _, "]"] | [.., kind, name] = *parameter {
                        let width = reader.of_kind(kind, Qualifiers::default()).width;
                        reader.declare(name, Operand { width, kind, ..ANYTHING });
                    }
                }
                reader.fetched.clear();
                reader.is_in_main = name == "main";
                let body = reader.begin_block();
                reader.define(chooser, body);
                reader.compound();
            });
            self.block = outer;
            if name == "main" {
                self.run(Inner::Times(chooser, 1.0));
                self.text
                    .start(self.last)
                    .into_iter()
                    .for_each(|at| self.insert(Purpose::Exit, at, " retake_report(1u); "));
            }
        }
        chooser
    }

    /// A type of subroutine, and each uniform of that type, is a function whose definitions are those of the type.
    fn subroutine(&mut self) {
        self.next();
        if self.eat("uniform") {
            let kind = self.next();
            let function = self.functions.get(kind).copied();
            let names = self.take_until(";").into_iter().filter(|token| is_name(token));
            self.functions.extend(names.filter_map(|name| Some((name, function?))));
        } else {
            let kinds = if self.eat("(") { self.take_until(")") } else { Vec::new() };
            let qualifiers = self.qualifiers();
            let width = self.typed(qualifiers).width;
            let function = self.function(width);
            for kind in kinds {
                self.functions.get(kind).copied().into_iter().for_each(|(chooser, _)| self.define(chooser, function));
            }
        }
    }
}
