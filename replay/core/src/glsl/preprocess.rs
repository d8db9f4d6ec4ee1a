//! From GLSL source to the tokens that a compiler would see: comments gone, conditions decided, plain macros expanded.
//!
//! A macro with parameters becomes a function, which costs the same.

use super::reader::{Reader, Text};
use crate::listing::Stage;
use std::collections::HashMap;

const MAX_MACRO_DEPTH: usize = 16;
/// Expansion stops here, so that macros which double one another take bounded time.
const MAX_STEPS: usize = 1 << 22;
const PAIRS: [&str; 16] =
    ["++", "--", "+=", "-=", "*=", "/=", "<=", ">=", "==", "!=", "&&", "||", "<<", ">>", "^=", "|="];

type Macros<'a> = HashMap<&'a str, Vec<&'a str>>;

/// Blanks out comments and joins continued lines. Each line after those keeps its number.
pub fn without_comments(source: &str) -> String {
    let (mut rest, mut out, mut owed) = (source, String::new(), 0);
    while let Some(at) = rest.find(['/', '\\', '\n']) {
        out.push_str(&rest[..at]);
        rest = &rest[at..];
        let skipped = match rest.as_bytes() {
            [b'/', b'/', ..] => {
                let mut ends = rest.match_indices('\n').map(|(end, _)| end);
                ends.find(|end| !rest[..*end].trim_end_matches('\r').ends_with('\\')).unwrap_or(rest.len())
            }
            [b'/', b'*', ..] => {
                out.push(' ');
                rest[2..].find("*/").map_or(rest.len(), |end| end + 4)
            }
            [b'\\', b'\n', ..] => 2,
            [b'\\', b'\r', b'\n', ..] => 3,
            _ => {
                let times = if rest.starts_with('\n') { 1 + std::mem::take(&mut owed) } else { 1 };
                out += &rest[..1].repeat(times);
                rest = &rest[1..];
                continue;
            }
        };
        owed += rest[..skipped].matches('\n').count();
        rest = &rest[skipped..];
    }
    out + rest
}

/// The version's line, and its words after `version`, in a source with no comments.
pub fn version(source: &str) -> Option<(&str, &str)> {
    source
        .lines()
        .find_map(|line| Some((line, line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("version")?)))
}

/// `is_predefined` says which of the names that begin with `GL_` the compiler defines.
pub fn tokens<'a>(source: &'a str, is_predefined: &dyn Fn(&str) -> bool) -> Vec<&'a str> {
    let (mut macros, mut out, mut steps) = (Macros::new(), Vec::new(), 0);
    // For each open condition: whether this branch counts, and whether any has yet.
    let mut conditions: Vec<(bool, bool)> = Vec::new();
    for line in source.lines() {
        let words = split(line);
        let predefined = words.iter().filter(|word| words[0] == "#" && word.starts_with("GL_") && is_predefined(word));
        macros.extend(predefined.map(|name| (*name, vec!["1"])));
        let active = conditions.last().is_none_or(|(active, _)| *active);
        let holds = |directive: &str, rest: &[&str]| match directive {
            "ifdef" | "ifndef" => rest.first().is_some_and(|name| macros.contains_key(name)) == (directive == "ifdef"),
            "else" => true,
            _ => condition(rest, &macros, 0) != 0.0,
        };
        match words[..] {
            ["#", directive @ ("if" | "ifdef" | "ifndef"), ref rest @ ..] => {
                let taken = active && holds(directive, rest);
                conditions.push((taken, taken || !active));
            }
            ["#", directive @ ("elif" | "else"), ref rest @ ..] => {
                if let Some((active, done)) = conditions.last_mut() {
                    *active = !*done && holds(directive, rest);
                    *done |= *active;
                }
            }
            ["#", "endif", ..] => _ = conditions.pop(),
            _ if !active => {}
            ["#", "version", number, ref profile @ ..] => {
                macros.insert("__VERSION__", vec![number]);
                if number == "100" || profile == ["es"] {
                    macros.insert("GL_ES", vec!["1"]);
                }
            }
            ["#", "define", name, "(", ref rest @ ..] if line.contains(&format!("{name}(")) => {
                let body = rest.iter().skip_while(|word| **word != ")").skip(1).copied().collect::<Vec<_>>();
                out.extend(["float", name, "(", ")", "{"]);
                expand(&body, &macros, 0, &mut steps, &mut out);
                out.extend([";", "}"]);
            }
            ["#", "define", name, ref body @ ..] => _ = macros.insert(name, body.to_vec()),
            ["#", "undef", name, ..] => _ = macros.remove(name),
            ["#", ..] => {}
            _ => expand(&words, &macros, 0, &mut steps, &mut out),
        }
    }
    out
}

fn split(line: &str) -> Vec<&str> {
    let (mut rest, mut words) = (line.trim_start(), Vec::new());
    while let Some(first) = rest.chars().next() {
        let number = rest.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit());
        let length = if number || first.is_alphabetic() || first == '_' {
            let exponent = |at: usize| rest[..at].ends_with(['e', 'E']) && !rest.starts_with("0x");
            let goes_on = |&(at, c): &(usize, char)| {
                c.is_alphanumeric() || c == '_' || (number && (c == '.' || (matches!(c, '+' | '-') && exponent(at))))
            };
            rest.char_indices().find(|next| !goes_on(next)).map_or(rest.len(), |(at, _)| at)
        } else if PAIRS.iter().any(|pair| rest.starts_with(pair)) {
            2
        } else {
            first.len_utf8()
        };
        words.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    words
}

fn expand<'a>(words: &[&'a str], macros: &Macros<'a>, depth: usize, steps: &mut usize, out: &mut Vec<&'a str>) {
    for word in words {
        *steps += 1;
        match macros.get(word) {
            Some(body) if depth < MAX_MACRO_DEPTH && *steps < MAX_STEPS => expand(body, macros, depth + 1, steps, out),
            _ => out.push(word),
        }
    }
}

fn condition(words: &[&str], macros: &Macros, depth: usize) -> f64 {
    let (mut plain, mut words) = (Vec::new(), words.iter());
    while let Some(word) = words.next() {
        if *word != "defined" {
            expand(&[word], macros, depth, &mut (MAX_STEPS - 1000), &mut plain);
            continue;
        }
        let name = words.next().and_then(|name| match *name {
            "(" => (words.next(), words.next()).0,
            _ => Some(name),
        });
        plain.push(if name.is_some_and(|name| macros.contains_key(name)) { "1" } else { "0" });
    }
    // Unknown names are 0.
    Reader::new(&Text::new(""), &plain, Stage::Vertex, &|_| Some(0.0)).expression(0).number.unwrap_or(0.0)
}
