use super::*;
use crate::experiments::Experiment;
use crate::listing::{Listing, ShaderOp};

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
    assert_eq!(cost("uniform ivec2 size; void main() { float x; for (int i = 0; i < size.y; i++) x *= x; }").0, 50.0);
    assert_eq!(cost("uniform int n; void main() { float x; for (int i = 0; i < n; i++) x *= x; }"), (1.0, 0.0, true));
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
    let words = ["(", ")", "{", "}", "for", "if", "float", "main", "=", ";", "é", "1.", "\n#if", "\n#define", "[", ","];
    let mut seed = 1_u32;
    let mut word = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        words[seed as usize >> 28]
    };
    let soups = (0..500).map(|_| (0..60).map(|_| word()).collect::<Vec<_>>().join(" "));
    for source in soups.chain(["(".repeat(100_000), "{".repeat(100_000), "#define A A A A A\nA".into()]) {
        assert!(cost(&source).0.is_finite());
        let shader = Source::read(&source, Stage::Fragment, &|_| None, &|name| name == "GL_ES");
        _ = (shader.traced(DIALECT, true), shader.changed_dispatch(DIALECT, Experiment::NoReads, &|_| false));
    }
}

const DIALECT: Dialect = Dialect { is_es: false, has_fixed_function: true, binding: 7 };

fn listing(source: &str) -> Listing {
    Source::read(source, Stage::Fragment, &|_| None, &|name| name == "GL_ES").listing
}

fn amount(listing: &Listing, wanted: ShaderOp) -> f64 {
    let all = listing.blocks.iter().flat_map(|block| &block.operations);
    all.filter(|(operation, _)| *operation == wanted).map(|(_, amount)| amount).sum()
}

#[test]
fn only_accesses_that_differ_between_invocations_go_to_memory() {
    let listing = listing(
        "struct Bone { mat4 turn; float weight; }; layout(std430) readonly buffer B { int count; Bone bones[]; } b;
        uniform U { vec4 table[8]; }; flat in int own;
        void main() { int i = own * 2; c = b.bones[i].turn * table[i] * b.bones[i].weight + b.bones[b.count].turn[0] + table[1]; }",
    );
    let amounts =
        [ShaderOp::WideBufferLoad, ShaderOp::BufferLoad, ShaderOp::IndexedUniform].map(|it| amount(&listing, it));
    assert_eq!(amounts, [4.0, 1.0, 1.0]);
}

#[test]
fn a_fetch_is_made_once_until_its_coordinates_change() {
    let sites = |body: &str| listing(&format!("uniform sampler2D t; void main() {{ vec2 p; {body} }}")).sites.len();
    assert_eq!(sites("a = texture(t, p).x; b = texture(t, p).y;"), 1);
    assert_eq!(sites("a = texture(t, p); p.x += 1.0; b = texture(t, p);"), 2);
    assert_eq!(sites("if (c) a = texture(t, p); else b = texture(t, p);"), 2);
}

#[test]
fn a_loop_is_open_if_memory_steers_it() {
    let is_open = |body: &str| {
        listing(&format!("buffer B {{ int n; int next[]; }}; void main() {{ int own = gl_VertexID; {body} }}"))
            .has_open_loop
    };
    assert!(!is_open("for (int i = own; i < n; i += 2) x += next[i]; for (uint s = 32u; s > 0u; s >>= 1) x++;"));
    assert!(is_open("int last = next[own]; for (int i = 0; i < last; i++) x++;"));
    assert!(is_open("for (int i = 0; i < 9; i++) if (next[i + own] > 0) --i;"));
    assert!(is_open("while (own != 0) own = next[own];"));
}

#[test]
fn a_loop_keeps_its_line_through_comments() {
    let listing =
        listing("/* one\ntwo */ // three \\\nstill\nvoid main() {\n  for (int i = 0; i < 9; i++) x = sin(x);\n}");
    let found = listing.main_loop(Stage::Fragment, None).unwrap();
    assert_eq!((&*found.place, found.trips), ("line 5", 9.0));
}

#[test]
fn a_shader_is_raised_to_write_a_trace_or_says_why_it_cannot() {
    let traced =
        |source: &str| Source::read(source, Stage::Fragment, &|_| None, &|name| name == "GL_ES").traced(DIALECT, true);
    assert!(traced("#version 120\nvoid main() {}").unwrap().starts_with("#version 150 compatibility\n"));
    assert!(traced("#version 100\nvoid main() {}").unwrap().starts_with("#version 310 es\n"));
    assert!(traced("#define ALL void main() {}\nALL").unwrap_err().contains("macro"));
}

#[test]
fn the_compiler_s_own_macros_choose_the_branch() {
    let source =
        "#if defined GL_ES && !defined GL_ARB_other\nvoid main() { x = sin(y); }\n#else\nvoid main() {}\n#endif";
    assert_eq!(amount(&listing(source), ShaderOp::Trigonometric), 1.0);
}
