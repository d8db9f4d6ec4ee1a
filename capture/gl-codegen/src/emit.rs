//! The tables as Rust source, and the coverage listing.

use crate::classify::Classified;
use crate::overrides::EXTENSIONS;
use crate::registry::Registry;
use std::collections::BTreeMap;

/// Many commands have the same parameters or providers: each distinct list becomes one constant.
#[derive(Default)]
struct Shared(BTreeMap<String, usize>);

impl Shared {
    fn name(&mut self, element: &str, items: impl Iterator<Item = String>) -> String {
        let next = self.0.len();
        let definition = format!("&[{element}] = &[{}]", items.collect::<Vec<_>>().join(", "));
        format!("L{}", self.0.entry(definition).or_insert(next))
    }
}

pub fn commands(commands: &[Classified]) -> String {
    let id_of = |name: &str| commands.partition_point(|command| command.name < name);
    let mut shared = Shared::default();
    let (mut rows, mut ids, mut exported) = (String::new(), String::new(), String::new());
    for (id, classified) in commands.iter().enumerate() {
        let Classified { name, command, role, listed, result, .. } = classified;
        let params = command.params.iter().zip(&classified.params);
        let params = params.map(|(param, kind)| format!("Param {{ name: {:?}, kind: {kind} }}", param.name));
        let params = shared.name("Param", params);
        let providers = shared.name("&str", command.providers.iter().map(|provider| format!("{provider:?}")));
        let change = classified.change.and_then(|change| change.split_once(", "));
        let change = change.map_or("None".to_owned(), |(class, part)| format!("Some((Class::{class}, Part::{part}))"));
        let traits = shared.name("Trait", classified.traits.iter().map(|name| format!("Trait::{name}")));
        let canonical = id_of(classified.canonical);
        rows += &format!(
            "Command {{ id: {id}, canonical: {canonical}, name: {name:?}, params: {params}, result: {result}, \
             role: Role::{role}, change: {change}, listed: {listed}, traits: {traits}, providers: {providers} }},\n"
        );
        ids += &format!("pub const {name}: u32 = {id};\n");
        if name.starts_with("gl") {
            exported += &format!("{name} {id} ");
        }
    }
    let lists: String =
        shared.0.iter().map(|(definition, number)| format!("const L{number}: {definition};\n")).collect();
    format!(
        "{lists}pub const COMMAND_COUNT: usize = {};\npub static COMMANDS: [Command; COMMAND_COUNT] = [\n{rows}];\n\
         #[allow(non_upper_case_globals)]\npub mod id {{\n{ids}}}\n\
         /// Invokes a macro with the name and the id of every OpenGL command.\n#[macro_export]\n\
         macro_rules! with_all_commands {{ ($callback:ident) => {{ $callback! {{ {exported} }} }} }}\n",
        commands.len()
    )
}

pub fn constants(registry: &Registry) -> String {
    let values: BTreeMap<_, _> = registry.enumerants.iter().map(|known| (&known.name, known.value)).collect();
    values.iter().map(|(name, value)| format!("pub const {name}: u32 = {value:#x};\n")).collect()
}

/// By value, and among the names of one value in the registry's order, which has the core name first.
pub fn enumerants(registry: &Registry) -> String {
    let mut sorted: Vec<_> = registry.enumerants.iter().collect();
    sorted.sort_by_key(|known| known.value);
    let rows = sorted.iter().map(|known| format!("({:#x}, {:?}, {:?}),\n", known.value, known.name, known.groups));
    format!("&[\n{}]", rows.collect::<String>())
}

pub fn hidden_extensions(registry: &Registry) -> String {
    let rows = registry.extensions.iter().filter_map(|name| {
        let row = EXTENSIONS.iter().find(|row| fast_glob::glob_match(row.pattern, name.trim_start_matches("GL_")))?;
        (row.rule == "hidden").then(|| format!("({name:?}, {:?}),\n", row.reason))
    });
    format!("&[\n{}]", rows.collect::<String>())
}

pub fn coverage(commands: &[Classified]) -> String {
    let line = |command: &Classified| {
        let mut reasons = command.reasons.clone();
        reasons.dedup();
        match command.unsupported {
            Some(reason) => format!("{}\tunsupported\t{reason}\n", command.name),
            None if reasons.is_empty() => format!("{}\tgenerated\n", command.name),
            None => format!("{}\truled\t{}\n", command.name, reasons.join("; ")),
        }
    };
    commands.iter().filter(|command| command.name.starts_with("gl")).map(line).collect()
}
