//! A shader that has been read, and the copies of it that write a trace or leave a dispatch's work out.

use super::reader::{Edit, Purpose, Reader, Text};
use super::version::Version;
use super::{Uniforms, preprocess, without_fetches};
use crate::experiments::Experiment;
use crate::listing::trace::{self, RECORDS, SCATTER, UNLIKELY_SUM};
use crate::listing::{Listing, Stage};

/// A changed dispatch can make up values of these, and add them to its sum.
pub const PLAIN_TYPES: [&str; 15] = [
    "float", "vec2", "vec3", "vec4", "int", "ivec2", "ivec3", "ivec4", "uint", "uvec2", "uvec3", "uvec4", "mat2",
    "mat3", "mat4",
];

/// What the context takes.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub is_es: bool,
    pub has_fixed_function: bool,
    /// A binding of a storage buffer, for the trace.
    pub binding: u32,
}

pub struct Source {
    pub listing: Listing,
    stage: Stage,
    /// With no comments.
    text: String,
    edits: Vec<Edit>,
    /// Where the directives end that must come first.
    first_code: Option<usize>,
}

impl Source {
    /// `is_predefined` says which of the macros that begin with `GL_` the compiler defines.
    pub fn read(source: &str, stage: Stage, uniform: &Uniforms, is_predefined: &dyn Fn(&str) -> bool) -> Self {
        let source = preprocess::without_comments(source);
        let (text, tokens) = (Text::new(&source), preprocess::tokens(&source, is_predefined));
        let mut reader = Reader::new(&text, &tokens, stage, uniform);
        while !reader.rest.is_empty() {
            reader.statement();
        }
        let Reader { listing, mut edits, .. } = reader;
        edits.sort_by_key(|edit| (edit.replaced.start, !edit.replaced.is_empty()));
        let first_code = tokens.iter().find_map(|token| text.line(token)).map(|(_, start)| start);
        Self { listing, stage, edits, first_code, text: source.clone() }
    }

    /// The same shader, which also writes a [trace](crate::listing::trace). `tests_early` keeps hidden fragments out of it.
    pub fn traced(&self, dialect: Dialect, tests_early: bool) -> Result<String, String> {
        let (first, words) = (trace::place(&self.listing, self.stage)?.start / 4, self.listing.record_words);
        let zeros = vec!["0u"; words as usize].join(", ");
        let mut prelude = format!(
            "highp uint retake_record[{words}] = uint[]({zeros}); void retake_report(uint survives) {{ \
             retake_record[0] = survives; highp uint ticket = atomicAdd(retake_words[{first}], 1u); \
             highp uint n = ticket * {SCATTER}u, slot = ticket < {RECORDS}u ? ticket : (n ^ n >> 16) % (ticket + 1u); \
             if (slot < {RECORDS}u) {{ highp uint at = {first}u + 1u + slot * {words}u; "
        );
        prelude.extend((0..words).map(|word| format!("retake_words[at + {word}u] = retake_record[{word}]; ")));
        prelude += "} }";
        if self.stage == Stage::Fragment {
            prelude += if tests_early { " layout(early_fragment_tests) in;" } else { "" };
            prelude.extend((2..=4).map(|width| {
                format!(
                    " highp vec{width} retake_site(highp vec{width} at, highp ivec2 size, int word) {{ \
                     highp uvec4 slopes = floatBitsToUint(vec4(dFdx(at.xy), dFdy(at.xy))); \
                     if (retake_record[word + 4] != 0u) return at; \
                     retake_record[word] = slopes.x; retake_record[word + 1] = slopes.y; \
                     retake_record[word + 2] = slopes.z; retake_record[word + 3] = slopes.w; \
                     retake_record[word + 4] = uint(size.x); retake_record[word + 5] = uint(size.y); return at; }}"
                )
            }));
        }
        self.edited(dialect, &prelude, &[Purpose::Exit, Purpose::Trace])
    }

    /// The compute shader for one of a dispatch's experiments. It adds up what it would have written, so that the
    /// compiler can drop none of the work. `stays` is as for [`without_fetches`].
    pub fn changed_dispatch(
        &self,
        dialect: Dialect,
        experiment: Experiment,
        stays: &dyn Fn(&str) -> bool,
    ) -> Result<String, String> {
        let mut prelude = format!(
            "highp uint retake_sum = 0u; void retake_report(uint survives) {{ \
             if (retake_sum == {UNLIKELY_SUM}u) retake_words[0] = 1u; }} \
             int retake_index(int i) {{ return i; }} int retake_index(ivec2 i) {{ return i.x + i.y; }} \
             int retake_index(ivec3 i) {{ return i.x + i.y + i.z; }}"
        );
        prelude.extend(PLAIN_TYPES.map(helpers));
        prelude += "\n#define imageStore(image, place, value) retake_keep(value)\n";
        let mut purposes = vec![Purpose::Exit, Purpose::NoWrites];
        match experiment {
            Experiment::NoReads => purposes.push(Purpose::NoReads),
            Experiment::NoBarriers => prelude += "#define barrier()\n",
            _ => {}
        }
        let text = self.edited(dialect, &prelude, &purposes)?;
        Ok(if experiment == Experiment::NoFetches { without_fetches(&text, stays) } else { text })
    }

    /// In OpenGL ES, the shaders of a program must be of one version.
    pub fn beside_traced(&self, dialect: Dialect) -> Result<String, String> {
        if Version::of(&self.text, dialect).is_es { self.edited(dialect, "", &[]) } else { Ok(self.text.clone()) }
    }

    fn edited(&self, dialect: Dialect, prelude: &str, purposes: &[Purpose]) -> Result<String, String> {
        let has_exit = self.edits.iter().any(|edit| edit.purpose == Purpose::Exit);
        let mut done = self.first_code.filter(|_| has_exit).ok_or("its main function is hidden in a macro")?;
        let (version, binding) = (Version::of(&self.text, dialect), dialect.binding);
        let buffer =
            format!("layout(std430, binding = {binding}) buffer RetakeTrace {{ highp uint retake_words[]; }};");
        let buffer = if purposes.is_empty() { "" } else { &buffer };
        let mut out = format!("{}{}{buffer} {prelude}\n", &self.text[..done], version.declarations(self.stage));
        // An edit inside text that another has replaced is dropped.
        for edit in self.edits.iter().filter(|edit| purposes.contains(&edit.purpose)) {
            if let Some(kept) = self.text.get(done..edit.replaced.start) {
                out.extend([kept, &edit.text]);
                done = edit.replaced.end.max(edit.replaced.start);
            }
        }
        Ok(version.raise(&(out + &self.text[done..]), self.stage, dialect))
    }
}

/// For one type: a function that adds a value to the sum, and one that makes up a value from an index.
fn helpers(kind: &str) -> String {
    let width = kind.chars().last().and_then(|last| last.to_digit(10)).unwrap_or(1);
    let parts = |part: &dyn Fn(u32) -> String, joint: &str| Vec::from_iter((0..width).map(part)).join(joint);
    let (kept, made) = match kind {
        "float" => ("retake_sum += floatBitsToUint(it)".into(), "float(i) * 0.001 + 0.5".into()),
        // Such a value may be used as an index.
        "int" | "uint" => ("retake_sum += uint(it)".into(), "i & 1".into()),
        _ => {
            let part = match &kind[..1] {
                "m" => format!("vec{width}"),
                "i" | "u" => "int".into(),
                _ => "float".into(),
            };
            (parts(&|at| format!("retake_keep(it[{at}])"), "; "), parts(&|at| format!("retake_{part}(i + {at})"), ", "))
        }
    };
    format!(
        " void retake_keep(highp {kind} it) {{ {kept}; }} highp {kind} retake_{kind}(int i) {{ return {kind}({made}); }}"
    )
}
