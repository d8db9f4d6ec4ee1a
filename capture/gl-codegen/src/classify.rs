//! Applies the overrides to the registry, giving each command its role and each parameter its kind.

use crate::Error;
use crate::overrides::{CHANGES, EXTENSIONS, PARAMETERS, ROLES, Row, TRAITS, UNLISTED, UNSUPPORTED};
use crate::registry::{Command, Declaration, Registry};
use fast_glob::glob_match;
use std::collections::{HashMap, HashSet};

const VENDOR_SUFFIXES: &[&str] = &[
    "ARB", "EXT", "KHR", "OES", "NV", "NVX", "AMD", "ATI", "APPLE", "MESA", "ANGLE", "SGIS", "SGIX", "SGI", "INGR",
    "GREMEDY",
];

/// A command, with Rust expressions for its row of the table.
pub struct Classified<'a> {
    pub name: &'a str,
    pub command: &'a Command,
    /// The command that it is an alias of, or itself.
    pub canonical: &'a str,
    pub role: String,
    pub change: Option<&'static str>,
    pub listed: bool,
    pub traits: Vec<&'static str>,
    pub params: Vec<String>,
    pub result: String,
    pub unsupported: Option<&'static str>,
    /// Why its parameters needed rules.
    pub reasons: Vec<&'static str>,
}

#[derive(Default)]
struct Matcher {
    used: HashSet<&'static str>,
    extensions: HashMap<String, Option<&'static str>>,
}

impl Matcher {
    fn find(&mut self, rows: &'static [Row], names: &[String]) -> Option<&'static Row> {
        let found = rows.iter().find(|row| names.iter().any(|name| glob_match(row.pattern, name)))?;
        self.used.insert(found.pattern);
        Some(found)
    }

    fn refusal_of_extension(&mut self, extension: &str) -> Option<&'static str> {
        if !self.extensions.contains_key(extension) {
            let row = self.find(EXTENSIONS, &[extension.trim_start_matches("GL_").to_owned()]);
            self.extensions
                .insert(extension.to_owned(), row.filter(|row| row.rule != "supported").map(|row| row.reason));
        }
        self.extensions[extension]
    }

    fn refusal_of_providers(&mut self, command: &Command) -> Option<&'static str> {
        let refusals: Option<Vec<_>> = command.providers.iter().map(|name| self.refusal_of_extension(name)).collect();
        refusals?.first().copied()
    }
}

pub fn all(registry: &Registry) -> Result<Vec<Classified<'_>>, Error> {
    let (mut matcher, mut unruled) = (Matcher::default(), Vec::new());
    let commands = registry.commands.keys().map(|name| classify(name, registry, &mut matcher, &mut unruled)).collect();
    if !unruled.is_empty() {
        return Err(Error::Unruled(unruled));
    }
    let rows = [EXTENSIONS, UNSUPPORTED, ROLES, CHANGES, TRAITS, UNLISTED, PARAMETERS].into_iter().flatten();
    let unmatched: Vec<_> = rows.map(|row| row.pattern).filter(|pattern| !matcher.used.contains(pattern)).collect();
    if unmatched.is_empty() { Ok(commands) } else { Err(Error::Unmatched(unmatched)) }
}

fn stem(name: &str) -> &str {
    VENDOR_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name)
}

/// The registry withholds `alias` over small differences that do not matter here, so a core command with the same
/// stem and the same parameter types counts too.
fn canonical<'a>(name: &'a str, registry: &'a Registry) -> &'a str {
    let command = &registry.commands[name];
    let shape = |command: &'a Command| command.params.iter().map(|param| (&param.base, param.pointers));
    let khronos_suffix = ["EXT", "OES"].iter().any(|suffix| name.ends_with(suffix));
    let twin = registry.commands.get(stem(name)).filter(|twin| khronos_suffix && shape(twin).eq(shape(command)));
    command.alias.as_deref().or(twin.map(|_| stem(name))).unwrap_or(name)
}

fn classify<'a>(
    name: &'a str,
    registry: &'a Registry,
    matcher: &mut Matcher,
    unruled: &mut Vec<String>,
) -> Classified<'a> {
    let command = &registry.commands[name];
    let canonical = canonical(name, registry);
    let mut names: Vec<String> =
        [name, stem(name), stem(canonical)].map(|name| name.trim_start_matches("gl").into()).into();
    names.dedup();

    let refusal = matcher.refusal_of_providers(command);
    let refusal = refusal.filter(|_| matcher.refusal_of_providers(&registry.commands[canonical]).is_some());
    let unsupported = refusal.or_else(|| matcher.find(UNSUPPORTED, &names).map(|row| row.reason));
    let role = matcher.find(ROLES, &names).map_or("Plain", |row| row.rule);
    let role = match unsupported {
        Some(_) if role == "Query" => role.to_owned(),
        Some(reason) => format!("Unsupported({reason:?})"),
        None if name.starts_with("retake") => "Pseudo".to_owned(),
        None => role.to_owned(),
    };
    let replayed = unsupported.is_none() && !matches!(role.as_str(), "Query" | "Hint");

    let mut reasons = Vec::new();
    let mut kind_of = |param: &Declaration| {
        let qualified: Vec<String> = names.iter().map(|name| format!("{name}.{}", param.name)).collect();
        let may_have_rule = unsupported.is_none() && (param.pointers > 0 || matches!(&*param.base, "GLint" | "GLuint"));
        if may_have_rule
            && let Some(row) = matcher.find(PARAMETERS, &qualified)
            && (role != "Query" || param.pointers == 0)
        {
            reasons.push(row.reason);
            return fill_in(row.rule, param, command);
        }
        let kind = if param.pointers == 0 { Some(scalar_kind(param)) } else { pointer_kind(param, command) };
        let is_text = |kind: &String| unsupported.is_none() && kind.starts_with("Text");
        kind.filter(|kind| replayed || param.pointers == 0 || is_text(kind)).unwrap_or_else(|| {
            unruled.extend(replayed.then(|| format!("{name}.{}", param.name)));
            "Opaque".to_owned()
        })
    };
    let params = command.params.iter().map(&mut kind_of).collect();
    let result = match (command.result.pointers, command.result.base.as_str()) {
        (0, "void") => "Void".to_owned(),
        (0, _) => scalar_kind(&command.result),
        _ => "Opaque".to_owned(),
    };
    let change = if replayed { matcher.find(CHANGES, &names).map(|row| row.rule) } else { None };
    let listed = replayed && role != "Delete" && matcher.find(UNLISTED, &names).is_none();
    let rows = TRAITS.chunks(1).filter(|_| replayed);
    let traits = rows.filter_map(|row| matcher.find(row, &names)).map(|row| row.rule).collect();
    Classified { name, command, canonical, role, change, listed, traits, params, result, unsupported, reasons }
}

fn fill_in(rule: &str, param: &Declaration, command: &Command) -> String {
    let rule = rule.replace("{e}", scalar(&param.base).unwrap_or("U8"));
    let positions = command.params.iter().enumerate();
    positions.fold(rule, |rule, (position, param)| rule.replace(&format!("{{{}}}", param.name), &position.to_string()))
}

/// `None` for pointers in disguise, such as callbacks.
fn scalar(base: &str) -> Option<&'static str> {
    Some(match base {
        "GLbyte" => "I8",
        "void" | "GLubyte" | "GLboolean" | "GLchar" | "GLcharARB" => "U8",
        "GLshort" => "I16",
        "GLushort" | "GLhalfNV" => "U16",
        "GLint" | "GLsizei" | "GLfixed" | "GLclampx" => "I32",
        "GLuint" | "GLenum" | "GLbitfield" | "GLhandleARB" => "U32",
        "GLint64" | "GLint64EXT" | "GLintptr" | "GLintptrARB" | "GLsizeiptr" | "GLsizeiptrARB" => "I64",
        "GLuint64" | "GLuint64EXT" => "U64",
        "GLfloat" | "GLclampf" => "F32",
        "GLdouble" | "GLclampd" => "F64",
        _ => return None,
    })
}

fn class(param: &Declaration) -> Option<&'static str> {
    Some(match (param.base.as_str(), param.class.as_deref().unwrap_or_default()) {
        ("GLsync", _) => "Sync",
        ("GLhandleARB", _) | (_, "program" | "shader") => "Program",
        (_, "texture") => "Texture",
        (_, "buffer") => "Buffer",
        (_, "framebuffer") => "Framebuffer",
        (_, "renderbuffer") => "Renderbuffer",
        (_, "vertex array") => "VertexArray",
        (_, "query") => "Query",
        (_, "sampler") => "Sampler",
        (_, "transform feedback") => "TransformFeedback",
        (_, "program pipeline") => "Pipeline",
        (_, "display list") => "List",
        _ => return None,
    })
}

fn scalar_kind(param: &Declaration) -> String {
    match (class(param), param.base.as_str()) {
        (Some(class), _) => format!("Object(Class::{class})"),
        (None, "GLenum") => format!("Enum({:?})", param.group),
        (None, "GLbitfield") => format!("Flags({:?})", param.group),
        (None, base) => scalar(base).map_or("Opaque".to_owned(), |scalar| format!("Number({scalar})")),
    }
}

/// What the registry alone says of a pointer: that it is a string, or an array with a plain `len`.
fn pointer_kind(param: &Declaration, command: &Command) -> Option<String> {
    if param.pointers != 1 {
        return None;
    }
    if param.constant && param.base.starts_with("GLchar") {
        return Some("Text(None)".to_owned());
    }
    let len = param.len.as_deref()?;
    let element = scalar(&param.base)?;
    if let Ok(count) = len.parse::<u8>() {
        return param.constant.then(|| format!("Data({element}, Size::Fixed({count}), Client)"));
    }
    let (counter, factor) = len.split_once('*').unwrap_or((len, "1"));
    let counter = command.params.iter().position(|param| param.name == counter)?;
    match (class(param), param.constant) {
        (Some(class), true) => Some(format!("Objects(Class::{class}, {counter})")),
        (Some(class), false) => Some(format!("NewObjects(Class::{class}, {counter})")),
        (None, true) => {
            Some(format!("Data({element}, Size::Count({counter}, {}), Client)", factor.parse::<u8>().ok()?))
        }
        (None, false) => None,
    }
}
