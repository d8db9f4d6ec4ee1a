//! What each operator, access and call costs.

use super::language::{fetch_access, fold, is_name, precedence, width_of};
use super::reader::{ANYTHING, MAX_DEPTH, Operand, Purpose, Reader, SCALAR, Storage};
use crate::listing::{Access, Inner, ShaderOp, Site, Stage, built_in};

/// So many fetches are remembered, each of at most so many tokens.
const MAX_REMEMBERED: usize = 32;
/// A footprint can be taken of these.
const FLAT_SAMPLERS: [&str; 4] = ["sampler2D", "sampler2DArray", "sampler2DShadow", "sampler2DArrayShadow"];

/// One of a call's, with its first token and the token that follows it.
struct Argument<'a> {
    value: Operand<'a>,
    first: &'a str,
    after: &'a str,
}

impl<'a> Reader<'a> {
    /// Expressions up to and including `end`.
    pub fn list(&mut self, end: &str) -> Vec<Operand<'a>> {
        self.arguments(end).into_iter().map(|argument| argument.value).collect()
    }

    fn arguments(&mut self, end: &str) -> Vec<Argument<'a>> {
        let mut arguments = Vec::new();
        while !self.rest.is_empty() && !self.eat(end) {
            let (before, first) = (self.rest.len(), self.peek());
            let value = self.expression(0);
            if self.rest.len() == before {
                self.next();
            } else {
                arguments.push(Argument { value, first, after: self.peek() });
            }
        }
        arguments
    }

    /// An expression whose operators all bind tighter than `above`.
    pub fn expression(&mut self, above: u8) -> Operand<'a> {
        let name = self.peek();
        let mut left = self.primary();
        while precedence(self.peek()) > above {
            let operator = self.next();
            let right = self.expression(precedence(operator));
            if precedence(operator) == 1 {
                self.assign(name, left, operator, right);
            }
            left = self.operate(left, operator, right);
        }
        left
    }

    fn assign(&mut self, name: &'a str, target: Operand, operator: &str, value: Operand) {
        self.change(name);
        if let Some(variable) = self.variables.get_mut(name).filter(|variable| variable.storage == Storage::Local) {
            variable.varies |= value.varies;
            variable.is_from_memory |= value.is_from_memory;
        }
        let places = (self.text.start(name), self.text.end(operator), self.text.start(self.peek()));
        if let (Storage::Buffer, (Some(start), Some(middle), Some(end))) = (target.storage, places) {
            self.replace(Purpose::NoWrites, start..middle, "retake_keep(");
            self.insert(Purpose::NoWrites, end, ")");
        }
    }

    fn operate(&mut self, left: Operand, operator: &str, right: Operand) -> Operand<'a> {
        use ShaderOp::{Fused, Plain, Root};
        let number = left.number.zip(right.number).and_then(|(left, right)| fold(operator, left, right));
        let (narrow, wide) = (left.width.min(right.width), left.width.max(right.width));
        let is_matrix_product = operator.starts_with('*') && wide > 4.0 && narrow > 1.0;
        let steps = if narrow > 4.0 { wide * wide.sqrt() } else { wide };
        self.add(match operator {
            "=" | ":" => Vec::new(),
            _ if number.is_some() => Vec::new(),
            _ if is_matrix_product => vec![(Plain, steps), (Fused, steps)],
            "+" | "-" | "+=" | "-=" if left.is_product || right.is_product => vec![(Fused, wide)],
            "/" | "/=" | "%" if right.number.is_none() => vec![(Root, right.width), (Plain, wide)],
            _ => vec![(Plain, wide)],
        });
        let width = match operator {
            "?" => right.width,
            _ if is_matrix_product => narrow,
            _ => wide,
        };
        let is_product = matches!(operator, "*" | "/") && !is_matrix_product && number.is_none();
        Operand { number, is_product, ..Operand::from(width, &[left, right]) }
    }

    /// An atom, and the fields and elements that are taken of it.
    fn primary(&mut self) -> Operand<'a> {
        if self.depth >= MAX_DEPTH {
            return SCALAR;
        }
        self.depth += 1;
        let (name, sites) = (self.peek(), self.listing.sites.len());
        let mut operand = self.atom();
        // The brackets of the last index that differs between invocations; and the access as far as its type is known.
        let (mut brackets, mut named) = (None, (operand, self.last));
        loop {
            let open = self.peek();
            if self.eat(".") {
                operand = self.field(name, operand);
                let site = self.latest_site.filter(|_| fetch_access(name).is_some());
                site.into_iter().for_each(|site| self.listing.sites[site].is_scalar = operand.width == 1.0);
            } else if self.eat("[") {
                let index = Operand::from(1.0, &self.list("]"));
                self.listing.has_indices_from_memory |= operand.storage == Storage::Buffer && index.is_from_memory;
                brackets = Some((open, self.last)).filter(|_| index.varies).or(brackets);
                operand = element(operand, index);
            } else if self.functions.contains_key(name) && self.eat("(") {
                // One of an array of subroutines.
                operand = self.call(name);
            } else if self.eat("++") || self.eat("--") {
                self.change(name);
            } else {
                break;
            }
            named = if operand.kind.is_empty() { named } else { (operand, self.last) };
        }
        self.depth -= 1;
        let is_variable = is_name(name) && sites == self.listing.sites.len();
        if is_variable { self.access(name, operand, brackets, named) } else { operand }
    }

    fn field(&mut self, base: &str, of: Operand<'a>) -> Operand<'a> {
        let field = self.next();
        let is_swizzle = field.len() <= 4 && field.chars().all(|c| "xyzwrgbastpq".contains(c));
        let is_vector = of.kind.is_empty() || width_of(of.kind).is_some();
        let member = self.fields.get(field).filter(|_| !(is_swizzle && is_vector)).copied();
        let member = member.unwrap_or(Operand { width: if is_swizzle { field.len() as f64 } else { 1.0 }, ..SCALAR });
        let is_scalar_uniform = member.width == 1.0 && of.storage == Storage::Uniform;
        let number = is_scalar_uniform.then(|| (self.uniform)(&format!("{base}.{field}"))).flatten();
        Operand { number, width: member.width, kind: member.kind, dimensions: member.dimensions, ..of }
    }

    /// Counts a variable's being read or written, where that goes to memory.
    fn access(
        &mut self,
        name: &str,
        operand: Operand<'a>,
        brackets: Option<(&str, &str)>,
        (named, named_end): (Operand, &str),
    ) -> Operand<'a> {
        let (is_written, is_read) = (precedence(self.peek()) == 1, self.peek() != "=");
        // One value for all invocations is read once.
        let reads = is_read && brackets.is_some();
        let (load, store) = match operand.storage {
            Storage::Local => return operand,
            Storage::Uniform if width_of(named.kind).is_none() && !self.structures.contains_key(named.kind) => {
                return operand;
            }
            Storage::Uniform => (ShaderOp::IndexedUniform, None),
            Storage::Shared => (ShaderOp::SharedLoad, Some(ShaderOp::SharedStore)),
            Storage::Buffer => (ShaderOp::BufferLoad, Some(ShaderOp::BufferStore)),
        };
        let operations = reads.then_some(load).into_iter().chain(store.filter(|_| is_written));
        self.add(operations.map(|operation| operation.of_width(operand.width)));

        let is_replaced = operand.storage == Storage::Buffer && !is_written && self.can_make_up(&named);
        let places = brackets.filter(|_| is_replaced).and_then(|(open, close)| {
            Some([self.text.start(name)?..self.text.end(open)?, self.text.start(close)?..self.text.end(named_end)?])
        });
        if let Some([before, after]) = places.filter(|[_, after]| !after.is_empty()) {
            self.replace(Purpose::NoReads, before, format!("retake_{}(int(", named.kind));
            self.replace(Purpose::NoReads, after, "))");
        }
        let is_from_memory = operand.storage == Storage::Shared || (operand.storage == Storage::Buffer && reads);
        Operand { is_from_memory: operand.is_from_memory || is_from_memory, ..operand }
    }

    fn atom(&mut self) -> Operand<'a> {
        let token = self.peek();
        if matches!(token, "-" | "+" | "!" | "~" | "++" | "--") {
            if self.next().len() == 2 {
                self.change(self.peek());
            }
            let operand = self.primary();
            let apply = |number: f64| match token {
                "-" => Some(-number),
                "!" => Some(f64::from(number == 0.0)),
                _ => None,
            };
            Operand { number: operand.number.and_then(apply), ..operand }
        } else if self.eat("(") {
            Operand { storage: Storage::Local, ..self.list(")").pop().unwrap_or(SCALAR) }
        } else if token.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            Operand { number: self.next().trim_end_matches(['f', 'F', 'u', 'U']).parse().ok(), ..SCALAR }
        } else if !is_name(token) {
            SCALAR
        } else if self.eat(token) && self.eat("(") {
            self.call(token)
        } else if token.starts_with("gl_") {
            self.listing.decides_coverage |= matches!(token, "gl_FragDepth" | "gl_FragDepthEXT" | "gl_SampleMask");
            let is_matrix = token.contains("Matrix");
            let is_scalar = ["ID", "Index"].iter().any(|end| token.ends_with(end)) && !token.contains("InvocationID");
            let width = if is_matrix {
                16.0
            } else if is_scalar {
                1.0
            } else {
                4.0
            };
            Operand { width, varies: !is_matrix, dimensions: usize::from(token == "gl_TexCoord"), ..SCALAR }
        } else {
            let variable =
                self.variables.get(token).copied().unwrap_or(Operand { storage: Storage::Uniform, ..SCALAR });
            let is_scalar_uniform = variable.width == 1.0 && variable.storage == Storage::Uniform;
            let truth = ["false", "true"].iter().position(|word| *word == token).map(|truth| truth as f64);
            let number = variable.number.or(truth).or_else(|| is_scalar_uniform.then(|| (self.uniform)(token))?);
            Operand { number, ..variable }
        }
    }

    /// From after its opening bracket.
    fn call(&mut self, name: &'a str) -> Operand<'a> {
        let (open, before) = (self.last, self.rest);
        let arguments = self.arguments(")");
        let values: Vec<Operand> = arguments.iter().map(|argument| argument.value).collect();
        let wide = values.iter().map(|value| value.width).fold(1.0, f64::max);
        if let Some(width) = width_of(name).or(self.structures.get(name).map(|(width, _)| *width)) {
            let number = values.first().filter(|_| width == 1.0).and_then(|only| only.number);
            return Operand { number, ..Operand::from(width, &values) };
        }
        if let Some(&(block, width)) = self.functions.get(name) {
            self.run(Inner::Times(block, 1.0));
            return Operand { width, ..ANYTHING };
        }
        if let Some(access) = fetch_access(name) {
            let tokens = &before[..before.len() - self.rest.len()];
            self.latest_site = None;
            match self.fetched.iter().find(|(earlier, _)| *earlier == tokens) {
                Some(&(_, site)) => self.listing.sites[site].is_scalar = false,
                None => {
                    self.latest_site = Some(self.listing.sites.len());
                    self.fetched.truncate(MAX_REMEMBERED);
                    self.fetched.extend((tokens.len() <= MAX_REMEMBERED).then_some((tokens, self.listing.sites.len())));
                    self.fetch(name, access, open, &arguments);
                }
            }
            return Operand { is_from_memory: true, ..Operand::from(4.0, &values) };
        }
        if name.starts_with("atomic") || name.starts_with("imageAtomic") {
            return self.atomic(name, &arguments);
        }
        let (operations, width) = match name {
            "imageLoad" | "subpassLoad" => return self.image_load(name, &arguments),
            "imageStore" => (vec![(ShaderOp::ImageStore, 1.0)], 1.0),
            "barrier" => (vec![(ShaderOp::Barrier, 1.0)], 1.0),
            "textureSize" | "imageSize" | "textureQueryLevels" => (Vec::new(), 2.0),
            _ if name.contains("emoryBarrier") || name.contains("BitsTo") => (Vec::new(), wide),
            // Compilers multiply instead.
            "pow" if values.get(1).is_some_and(|power| matches!(power.number, Some(2.0 | 3.0 | 4.0))) => {
                (vec![(ShaderOp::Plain, 2.0 * wide)], wide)
            }
            _ => built_in(name, wide),
        };
        // What constants alone decide is worked out by the compiler.
        if values.is_empty() || values.iter().any(|value| value.number.is_none()) {
            self.add(operations);
        }
        Operand::from(width, &values)
    }

    fn fetch(&mut self, name: &str, access: Access, open: &str, arguments: &[Argument]) {
        let binding = arguments.first().map_or("", |sampler| sampler.first).to_owned();
        self.listing.sites.push(Site {
            block: self.block,
            binding,
            sampler: None,
            access,
            is_scalar: false,
            word: None,
        });
        let [sampler, place, ..] = arguments else { return };
        let has_footprint = self.stage == Stage::Fragment && access != Access::Texel && !name.contains("Proj");
        let marks = (self.text.end(open), self.text.start(sampler.after), self.text.start(place.after));
        if let (Some(start), Some(comma), Some(end)) = marks
            && let Some(source) = self.text.source.get(start..comma)
            && has_footprint
            && FLAT_SAMPLERS.contains(&sampler.value.kind)
        {
            let word = self.listing.watch(self.listing.sites.len() - 1);
            self.insert(Purpose::Trace, comma + 1, " retake_site(");
            self.insert(Purpose::Trace, end, format!(", textureSize({}, 0).xy, {word})", source.replace('\n', " ")));
        }
    }

    fn image_load(&mut self, name: &str, arguments: &[Argument]) -> Operand<'a> {
        self.add([(ShaderOp::ImageLoad, 1.0)]);
        if let [image, place] = arguments
            && let Some((start, comma)) = self.text.start(name).zip(self.text.end(image.after))
            && let Some(end) = self.text.start(place.after)
        {
            let sign = ["iimage", "uimage"].iter().find(|start| image.value.kind.starts_with(**start));
            let made = format!("retake_{}vec4(retake_index(", sign.map_or("", |start| &start[..1]));
            self.replace(Purpose::NoReads, start..comma, made);
            self.insert(Purpose::NoReads, end, ")");
        }
        Operand { width: 4.0, ..ANYTHING }
    }

    fn atomic(&mut self, name: &str, arguments: &[Argument]) -> Operand<'a> {
        let is_shared = arguments.first().is_some_and(|memory| memory.value.storage == Storage::Shared);
        self.add([(if is_shared { ShaderOp::SharedStore } else { ShaderOp::Atomic }, 1.0)]);
        // Its last argument stands in for its result.
        if let Some((start, end)) = self.text.start(name).zip(self.text.start(self.last)).filter(|_| !is_shared) {
            match arguments {
                [.., before, _] => self.text.end(before.after).into_iter().for_each(|comma| {
                    self.replace(Purpose::NoWrites, start..comma, "(");
                }),
                _ => self.replace(Purpose::NoWrites, start..end, "(0u"),
            }
        }
        ANYTHING
    }
}

fn element<'a>(of: Operand<'a>, index: Operand) -> Operand<'a> {
    let (width, kind) = match of.width {
        _ if of.dimensions > 0 => (of.width, of.kind),
        5.0.. => (of.width.sqrt(), ""),
        _ => (1.0, ""),
    };
    let dimensions = of.dimensions.saturating_sub(1);
    Operand { kind, dimensions, storage: of.storage, ..Operand::from(width, &[of, index]) }
}
