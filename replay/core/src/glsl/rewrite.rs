//! Shaders for experiments. What comes out may fail to compile, and the experiment then fails by name.

use super::preprocess::{version, without_comments};

/// A fetch's name is `texture` or `texelFetch`, and then any of these in order.
const FETCH_SUFFIXES: [&str; 12] =
    ["1D", "2D", "3D", "Cube", "Rect", "Gather", "Proj", "Lod", "Grad", "Offset", "ARB", "EXT"];

/// A shader of the same version as `source`, which writes one translucent colour to each of its outputs.
pub fn constant_fragment(source: &str, outputs: usize) -> String {
    let source = without_comments(source);
    let words = version(&source).map(|(_, words)| words);
    let number: u32 = words.and_then(|words| words.split_whitespace().next()?.parse().ok()).unwrap_or(0);
    let version = words.map(|words| format!("#version {words}\n")).unwrap_or_default();
    if number < 130 {
        return format!("{version}void main() {{ gl_FragColor = vec4(0.5); }}");
    }
    let writes: String = (0..outputs).map(|output| format!("colours[{output}] = vec4(0.5); ")).collect();
    let location = if number >= 300 { "layout(location = 0)" } else { "" };
    format!("{version}{location} out mediump vec4 colours[{outputs}]; void main() {{ {writes}}}")
}

/// Each fetch becomes a nearly opaque colour that follows its coordinates, unless it `stays` by its sampler's name.
pub fn without_fetches(source: &str, stays: &dyn Fn(&str) -> bool) -> String {
    /// The replacement's end, which follows the coordinates.
    const END: &str = ") * vec4(0.9, 0.7, 0.5, 0.001) + vec4(0.0, 0.0, 0.0, 0.99))";
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let source = without_comments(source);
    let (mut rest, mut out) = (source.as_str(), String::new());
    // For each open bracket: if it is a replaced fetch's, which of its arguments is being read.
    let mut open: Vec<Option<usize>> = Vec::new();
    // Where the output is cut back to, for each of those fetches that is past its coordinates.
    let mut cuts = Vec::new();
    while let Some(first) = rest.chars().next() {
        let length = if is_word(first) { rest.find(|c| !is_word(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
        let token;
        (token, rest) = rest.split_at(length);
        let arguments = is_fetch(token).then(|| rest.trim_start().strip_prefix('(')).flatten();
        let sampler =
            |arguments: &&str| !stays(arguments.trim_start().split(|c| !is_word(c)).next().unwrap_or_default());
        if let Some((_, coordinates)) = arguments.filter(sampler).and_then(|arguments| arguments.split_once(',')) {
            out += "(float(";
            rest = coordinates;
            open.push(Some(1));
            continue;
        }
        match (token, open.last_mut()) {
            ("(", _) => open.push(None),
            (",", Some(Some(argument))) => {
                *argument += 1;
                cuts.extend((*argument == 2).then_some(out.len()));
            }
            (")", _) => {
                if let Some(argument) = open.pop().flatten() {
                    out.truncate(cuts.pop_if(|_| argument > 1).unwrap_or(out.len()));
                    out += END;
                    continue;
                }
            }
            _ => {}
        }
        out += token;
    }
    out
}

/// Whether running it twice surely leaves what running it once does: it names no storage block, atomic or image load.
pub fn is_repeatable(source: &str) -> bool {
    let source = without_comments(source);
    let mut words = source.split(|c: char| !c.is_alphanumeric() && c != '_');
    let accumulates = |word: &str| {
        word == "buffer" || ["atomic", "imageAtomic", "imageLoad"].iter().any(|start| word.starts_with(start))
    };
    // A shader that was given as SPIR-V has no text.
    !source.trim().is_empty() && !words.any(accumulates)
}

fn is_fetch(name: &str) -> bool {
    let suffixes = name.strip_prefix("texture").or(name.strip_prefix("texelFetch"));
    suffixes.is_some_and(|all| {
        FETCH_SUFFIXES.iter().fold(all, |rest, suffix| rest.strip_prefix(suffix).unwrap_or(rest)).is_empty()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::glsl::estimate;

    #[test]
    fn fetches_go_and_their_coordinates_stay() {
        let source = "void main() { c = textureLod(a, f(texture2D(b[0], p).xy, q), g(1, 2)) * texture(shadow, p) * textureSize(a, 0); }";
        let rewritten = without_fetches(source, &|name| name == "shadow");
        assert_eq!(estimate(&rewritten, &|_| None).fetches, 1.0);
        assert!(rewritten.contains("(float( f((float( p) * ") && rewritten.contains(".xy, q)) * vec4"), "{rewritten}");
        assert!(rewritten.contains("textureSize(a, 0)") && !rewritten.contains("g(1, 2)"), "{rewritten}");
    }

    #[test]
    fn only_a_shader_that_accumulates_nothing_is_repeatable() {
        assert!(is_repeatable("// a buffer\nuniform samplerBuffer frame_buffer; void main() { imageStore(a, b, c); }"));
        for source in
            ["", "buffer B { int n; };", "uniform atomic_uint n;", "x = imageLoad(a, b);", "imageAtomicAdd(a)"]
        {
            assert!(!is_repeatable(source), "{source}");
        }
    }

    #[test]
    fn a_constant_shader_keeps_the_version() {
        assert!(constant_fragment("// #version 110\n # version 300 es\n", 2).starts_with("#version  300 es\nlayout"));
        assert_eq!(constant_fragment("void main() {}", 2), "void main() { gl_FragColor = vec4(0.5); }");
    }
}
