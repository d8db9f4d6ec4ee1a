//! Estimates what a GLSL shader costs, by reading it as a compiler would, without checking it.
//!
//! It follows the widths of values and the values of constants, which is enough to count components and most loops.
//! It takes any text, in time that follows its length.

mod language;
mod preprocess;
mod rewrite;

pub use rewrite::{constant_fragment, is_repeatable, without_fetches};

use crate::ShaderCost;
use language::{built_in, fold, is_name, precedence, width_of};
use std::collections::HashMap;

/// Deeper nesting is skipped.
const MAX_DEPTH: usize = 200;
/// Each reading follows calls one step further into functions that are defined after their callers.
const MAX_READINGS: usize = 16;

/// Each one's cost, and the width of its result.
type Functions<'a> = HashMap<&'a str, (ShaderCost, f64)>;

/// The cost of `main`. Loops often count to a uniform, so `uniform` gives the current value of one by name: `steps` for
/// a scalar, `size.y` for a vector's component or a structure's field.
pub fn estimate(source: &str, uniform: &dyn Fn(&str) -> Option<f64>) -> ShaderCost {
    let source = preprocess::without_comments(source);
    let tokens = preprocess::tokens(&source);
    let main = |functions: &Functions| functions.get("main").map(|(cost, _)| *cost).unwrap_or_default();
    let mut earlier = Functions::new();
    for _ in 0..MAX_READINGS {
        let mut reader = Reader { earlier, ..Reader::new(&tokens, uniform) };
        while !reader.rest.is_empty() {
            reader.statement();
        }
        if !reader.has_prototypes || reader.functions == reader.earlier {
            return main(&reader.functions);
        }
        earlier = reader.functions;
    }
    ShaderCost { unknown_loops: true, ..main(&earlier) }
}

/// The value of a preprocessor condition, in which unknown names are 0.
fn constant(tokens: &[&str]) -> f64 {
    Reader::new(tokens, &|_| Some(0.0)).expression(0).number.unwrap_or(0.0)
}

#[derive(Clone, Copy)]
struct Operand {
    /// Components: 9 and 16 are matrices.
    width: f64,
    number: Option<f64>,
}

const SCALAR: Operand = Operand { width: 1.0, number: None };

struct Reader<'a> {
    rest: &'a [&'a str],
    uniform: &'a dyn Fn(&str) -> Option<f64>,
    variables: HashMap<&'a str, Operand>,
    functions: Functions<'a>,
    /// What the reading before this one found, which is what a prototype stands for.
    earlier: Functions<'a>,
    has_prototypes: bool,
    cost: ShaderCost,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn new(rest: &'a [&'a str], uniform: &'a dyn Fn(&str) -> Option<f64>) -> Self {
        let (variables, functions, earlier, cost) = Default::default();
        Self { rest, uniform, variables, functions, earlier, has_prototypes: false, cost, depth: 0 }
    }

    fn next(&mut self) -> &'a str {
        self.rest.split_off_first().copied().unwrap_or_default()
    }

    fn peek(&self) -> &'a str {
        self.rest.first().copied().unwrap_or_default()
    }

    fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && !self.next().is_empty()
    }

    /// The cost of the next statement, which is not added.
    fn apart(&mut self) -> ShaderCost {
        let outer = std::mem::take(&mut self.cost);
        self.statement();
        std::mem::replace(&mut self.cost, outer)
    }

    /// Takes at least one token.
    fn statement(&mut self) {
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
        if self.eat("{") {
            while !self.rest.is_empty() && !self.eat("}") {
                self.statement();
            }
        } else if self.eat("if") {
            let decided = self.primary().number;
            let then = self.apart();
            let otherwise = if self.eat("else") { self.apart() } else { ShaderCost::default() };
            let taken = decided.map(|value| if value != 0.0 { then } else { otherwise });
            self.cost.add(taken.unwrap_or(then.dearer(otherwise)), 1.0);
        } else if self.eat("for") {
            let count = self.loop_count();
            let body = self.apart();
            self.cost.add(body, count.unwrap_or(1.0));
            self.cost.unknown_loops |= count.is_none();
        } else if self.eat("while") {
            self.cost.unknown_loops |= self.primary().number != Some(0.0);
        } else if self.eat("subroutine") {
            self.subroutine();
        } else {
            self.declaration_or_expression();
        }
    }

    /// A type of subroutine, and each uniform of that type, counts as a function as dear as the dearest of the type.
    fn subroutine(&mut self) {
        if self.eat("uniform") {
            let kind = self.next();
            let function = self.functions.get(kind).copied().unwrap_or_default();
            for name in self.names_up_to(";") {
                self.functions.insert(name, function);
            }
        } else if self.eat("(") {
            let kinds = self.names_up_to(")");
            let name = self.rest.iter().take_while(|token| **token != "(").last().copied().unwrap_or_default();
            self.declaration_or_expression();
            let (cost, width) = self.functions.get(name).copied().unwrap_or_default();
            for kind in kinds {
                self.functions.entry(kind).and_modify(|known| *known = (known.0.dearer(cost), width));
            }
        } else {
            self.declaration_or_expression();
        }
    }

    fn names_up_to(&mut self, end: &str) -> Vec<&'a str> {
        let tokens = std::iter::from_fn(|| (!self.rest.is_empty() && !self.eat(end)).then(|| self.next()));
        tokens.filter(|token| is_name(token)).collect()
    }

    fn declaration_or_expression(&mut self) {
        // Qualifiers and keywords are names that another name follows.
        while matches!(self.rest, [first, second, ..] if is_name(first) && is_name(second) && width_of(first).is_none())
        {
            self.next();
        }
        // Outside any function there are no calls, so this one returns a structure or an array.
        if self.depth == 1 && matches!(self.rest, [name, "(", ..] if is_name(name) && *name != "layout") {
            return self.function(1.0);
        }
        let (&[kind, name, ..], Some(width)) = (self.rest, width_of(self.peek())) else {
            self.expression(0);
            self.eat(";");
            return;
        };
        if !is_name(name) {
            self.expression(0);
        } else if self.rest.get(2) == Some(&"(") {
            self.eat(kind);
            return self.function(width);
        } else {
            self.eat(kind);
            loop {
                let name = self.next();
                while self.eat("[") {
                    self.list("]");
                }
                let number = if self.eat("=") { self.expression(0).number } else { None };
                self.variables.insert(name, Operand { width, number });
                if !self.eat(",") {
                    break;
                }
            }
        }
        self.eat(";");
    }

    /// A prototype or a definition, from its name on.
    fn function(&mut self, width: f64) {
        let name = self.next();
        while !self.rest.is_empty() && !self.eat(")") {
            if let Some(width) = width_of(self.next()) {
                self.variables.insert(self.peek(), Operand { width, number: None });
            }
        }
        if self.peek() == "{" {
            let cost = self.apart();
            self.functions.insert(name, (cost, width));
        } else {
            self.has_prototypes = true;
            let later = self.earlier.get(name).copied().unwrap_or((ShaderCost::default(), width));
            self.functions.entry(name).or_insert(later);
        }
    }

    /// Reads `(int i = A; i < B; i += C)` and its kin.
    fn loop_count(&mut self) -> Option<f64> {
        self.eat("(");
        let equals = self.rest.iter().take(4).position(|token| *token == "=");
        let counter = equals.and_then(|at| self.rest.get(at.checked_sub(1)?)).copied().unwrap_or_default();
        let first = equals.and_then(|at| {
            self.rest = &self.rest[at + 1..];
            self.expression(0).number
        });
        self.list(";");
        self.variables.insert(counter, SCALAR);
        let comparison = if self.eat(counter) { self.next() } else { "" };
        let limit = self.expression(precedence("<")).number;
        self.list(";");
        let step = match self.rest {
            [_, "++", ..] | ["++", ..] => Some(1.0),
            [_, "--", ..] | ["--", ..] => Some(-1.0),
            [_, sign @ ("+=" | "-="), rest @ ..] => {
                self.rest = rest;
                self.expression(0).number.map(|step| if *sign == "+=" { step } else { -step })
            }
            _ => None,
        };
        self.list(")");
        let steps = (limit? - first?) / step?;
        let count = match comparison {
            "<" | ">" | "!=" => steps.ceil(),
            "<=" | ">=" => steps.floor() + 1.0,
            _ => return None,
        };
        count.is_finite().then_some(count.max(0.0))
    }

    /// Expressions up to and including `end`.
    fn list(&mut self, end: &str) -> Vec<Operand> {
        let mut operands = Vec::new();
        while !self.rest.is_empty() && !self.eat(end) {
            let before = self.rest.len();
            let operand = self.expression(0);
            if self.rest.len() == before { _ = self.next() } else { operands.push(operand) }
        }
        operands
    }

    /// An expression whose operators all bind tighter than `above`.
    fn expression(&mut self, above: u8) -> Operand {
        let name = self.peek();
        let mut left = self.primary();
        while precedence(self.peek()) > above {
            let operator = self.next();
            let right = self.expression(precedence(operator));
            if precedence(operator) == 1 {
                // It may be assigned again on another path, so its value is no longer known.
                self.variables.entry(name).and_modify(|variable| variable.number = None);
            }
            let number = left.number.zip(right.number).and_then(|(left, right)| fold(operator, left, right));
            let (narrow, wide) = (left.width.min(right.width), left.width.max(right.width));
            let product = operator.starts_with('*') && wide > 4.0 && narrow > 1.0;
            self.cost.arithmetic += match operator {
                "=" | ":" => 0.0,
                _ if number.is_some() => 0.0,
                _ if product && narrow > 4.0 => 2.0 * wide * wide.sqrt(),
                _ if product => 2.0 * wide,
                _ => wide,
            };
            left = Operand { width: if product { narrow } else { wide }, number };
        }
        left
    }

    fn primary(&mut self) -> Operand {
        if self.depth >= MAX_DEPTH {
            return SCALAR;
        }
        self.depth += 1;
        let name = self.peek();
        let mut operand = self.atom();
        loop {
            if self.eat(".") {
                let field = self.next();
                let swizzle = field.len() <= 4 && field.chars().all(|c| "xyzwrgbastpq".contains(c));
                let member = self.variables.get(field).map_or(1.0, |member| member.width);
                let width = if swizzle { field.len() as f64 } else { member };
                let number =
                    (width == 1.0 && is_name(name)).then(|| (self.uniform)(&format!("{name}.{field}"))).flatten();
                operand = Operand { width, number };
            } else if self.eat("[") {
                self.list("]");
            } else if self.functions.contains_key(name) && self.eat("(") {
                // One of an array of subroutines.
                let arguments = self.list(")");
                operand = self.call(name, &arguments);
            } else if !self.eat("++") && !self.eat("--") {
                break;
            }
        }
        self.depth -= 1;
        operand
    }

    fn atom(&mut self) -> Operand {
        let token = self.peek();
        if matches!(token, "-" | "+" | "!" | "~" | "++" | "--") {
            self.next();
            let operand = self.primary();
            let apply = |number: f64| match token {
                "-" => Some(-number),
                "!" => Some(f64::from(number == 0.0)),
                _ => None,
            };
            Operand { number: operand.number.and_then(apply), ..operand }
        } else if self.eat("(") {
            self.list(")").pop().unwrap_or(SCALAR)
        } else if token.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            Operand { width: 1.0, number: self.next().trim_end_matches(['f', 'F', 'u', 'U']).parse().ok() }
        } else if !is_name(token) {
            SCALAR
        } else if self.eat(token) && self.eat("(") {
            let arguments = self.list(")");
            self.call(token, &arguments)
        } else {
            let built_in = if token.ends_with("Matrix") { 16.0 } else { 4.0 };
            let unknown = Operand { width: if token.starts_with("gl_") { built_in } else { 1.0 }, number: None };
            let variable = self.variables.get(token).copied().unwrap_or(unknown);
            let scalar_uniform = || (variable.width == 1.0).then(|| (self.uniform)(token)).flatten();
            Operand { number: variable.number.or_else(scalar_uniform), ..variable }
        }
    }

    fn call(&mut self, name: &str, arguments: &[Operand]) -> Operand {
        if let Some(width) = width_of(name) {
            return Operand { width, number: arguments.first().filter(|_| width == 1.0).and_then(|only| only.number) };
        }
        if let Some(&(cost, width)) = self.functions.get(name) {
            self.cost.add(cost, 1.0);
            return Operand { width, number: None };
        }
        let wide = arguments.iter().map(|argument| argument.width).fold(1.0, f64::max);
        let (cost, width) = built_in(name, wide);
        self.cost.add(cost, 1.0);
        Operand { width, number: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cost(source: &str) -> (f64, f64, bool) {
        let cost = estimate(source, &|name| matches!(name, "steps" | "size.y").then_some(50.0));
        (cost.arithmetic, cost.fetches, cost.unknown_loops)
    }

    #[test]
    fn components_are_counted() {
        let source = "layout(location = 0) in vec4 p; uniform mat4 m; out vec2 uv;
            void main() { gl_Position = m * p; uv = sin(p.xy) * (2.0 * 1e-1); /* p * p */ } // p * p";
        assert_eq!(cost(source), (32.0 + 16.0 + 2.0, 0.0, false));
    }

    #[test]
    fn loops_and_calls_are_multiplied_out() {
        let source = "#define N (2 * 2)\nuniform int steps; uniform sampler2D t; const int M = 1;
            vec4 tap(in vec2 at) { return texture(t, at); }
            void main() { vec4 sum;
                for (int i = 0; i < steps; i++) for (int j = -M; j <= M; ++j) sum += tap(sum.xy);
                for (float x = 0.0; x < float(N); x += 0.5) { sum *= x; } }";
        assert_eq!(cost(source), (150.0 * 4.0 + 8.0 * 4.0, 150.0, false));
        assert_eq!(
            cost("uniform ivec2 size; void main() { float x; for (int i = 0; i < size.y; i++) x *= x; }").0,
            50.0
        );
        assert_eq!(
            cost("uniform int n; void main() { float x; for (int i = 0; i < n; i++) x *= x; }"),
            (1.0, 0.0, true)
        );
    }

    #[test]
    fn only_the_chosen_or_dearer_branch_counts() {
        let source = "#version 330\n#define A\nvoid main() { vec3 c; bool b;
            #if defined(B) || __VERSION__ < 300\n c = sin(c);\n#elif defined A\n c += c;\n#else\n c = cos(c);\n#endif
            if (b) c.x += 1.0; else { c.xy += c.yx; } }";
        assert_eq!(cost(source), (5.0, 0.0, false));
    }

    #[test]
    fn a_function_counts_wherever_it_is_defined_and_whatever_it_returns() {
        let main = "void main() { c = outer(p).tint; }";
        let outer = "Light outer(vec2 at) { return Light(inner(at)[0] * inner(at)[1]); }";
        let inner = "vec4[2] inner(vec2 at) { return vec4[2](texture(t, at), texture(t, sin(at))); }";
        let prototypes = "Light outer(vec2 at); vec4[2] inner(vec2 at);";
        let in_order = cost(&[inner, outer, main].concat());
        assert!(in_order.0 > 32.0 && (in_order.1, in_order.2) == (4.0, false), "{in_order:?}");
        assert_eq!(cost(&[prototypes, main, outer, inner].concat()), in_order);
        assert_eq!(cost(&[inner, outer, prototypes, main].concat()), in_order);
    }

    #[test]
    fn a_subroutine_uniform_counts_as_the_dearest_of_its_type() {
        let source = "subroutine vec4 Shade(vec2 at); layout(location = 1) subroutine uniform Shade one, many[2];
            void main() { c = one(p) * many[1](p); }
            layout(index = 0) subroutine(Shade) vec4 dear(vec2 at) { return sin(texture(t, at)); }
            subroutine(Shade) vec4 cheap(vec2 at) { return vec4(1); }";
        assert_eq!(cost(source), (2.0 * 32.0 + 4.0, 2.0, false));
    }

    #[test]
    fn a_function_that_calls_itself_gives_a_lower_bound() {
        assert!(cost("float f(float x); float f(float x) { return f(x) * x; } void main() { f(1.0); }").2);
    }

    #[test]
    fn any_text_gives_a_finite_cost() {
        let words =
            ["(", ")", "{", "}", "for", "if", "float", "main", "=", ";", "é", "1.", "\n#if", "\n#define", "[", ","];
        let mut seed = 1_u32;
        let mut word = || {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            words[seed as usize >> 28]
        };
        let soups = (0..500).map(|_| (0..60).map(|_| word()).collect::<Vec<_>>().join(" "));
        for source in soups.chain(["(".repeat(100_000), "{".repeat(100_000), "#define A A A A A\nA".into()]) {
            assert!(cost(&source).0.is_finite());
        }
    }
}
