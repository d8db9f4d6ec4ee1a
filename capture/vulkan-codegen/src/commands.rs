//! The commands that the layer intercepts: their table, a way to call each, and a macro that lists their C signatures.

use crate::Generated;
use crate::extensions::Extensions;
use crate::overrides::{COMMANDS, OPERATIONS, Role, find_row};
use crate::registry::{Command, Declaration, Registry, Type};
use crate::structures::{Structures, fixed_count};
use std::collections::BTreeSet;

const SLOT_BYTES: usize = 8;

struct Row<'a> {
    name: &'a str,
    command: &'a Command,
    role: Role,
    reason: &'static str,
}

impl<'a> Row<'a> {
    /// The parameters that the tables describe.
    fn described(&self) -> &'a [Declaration] {
        if matches!(self.role, Role::Watched | Role::Forwarded) { &[] } else { &self.command.params }
    }
}

pub struct Commands<'a> {
    registry: &'a Registry,
    extensions: &'a Extensions<'a>,
    rows: Vec<Row<'a>>,
}

impl<'a> Commands<'a> {
    pub fn new(registry: &'a Registry, extensions: &'a Extensions) -> Self {
        let tracked = registry.commands.iter().filter(|(name, _)| extensions.is_tracked(name) || is_own(name));
        let rows = tracked.map(|(name, command)| {
            let row = find_row(COMMANDS, |row| row.0, name).unwrap_or_else(|| panic!("{name} needs a row"));
            Row { name, command, role: row.1, reason: row.2 }
        });
        Self { registry, extensions, rows: rows.collect() }
    }

    pub fn parameter_types(&self) -> Vec<&'a str> {
        let params = self.rows.iter().flat_map(Row::described).filter(|param| param.name != "pAllocator");
        params.map(|param| param.base.as_str()).collect()
    }

    /// The commands whose parameters the tables describe.
    pub fn described(&self) -> impl Iterator<Item = &'a str> {
        self.rows.iter().filter(|row| !row.described().is_empty()).map(|row| row.name)
    }

    /// The feature without which a command that sets dynamic state may not be used, where it has one to itself.
    fn own_feature(&self, name: &str) -> Option<&'a str> {
        let Type::Struct { members, .. } = &self.registry.types["VkPhysicalDeviceExtendedDynamicState3FeaturesEXT"]
        else {
            unreachable!()
        };
        let state = name.strip_prefix("vkCmdSet")?.trim_end_matches("EXT").trim_end_matches("NV");
        let mut features = members.iter().map(|member| member.name.as_str());
        features.find(|feature| feature.strip_prefix("extendedDynamicState3") == Some(state))
    }

    pub fn emit(&self, structures: &Structures, out: &mut Generated) {
        self.rows.iter().for_each(|row| out.cover(row.name, &format!("{:?}", row.role).to_lowercase(), row.reason));
        let forwarded = self.rows.iter().filter(|row| row.role == Role::Forwarded);
        let names = forwarded.flat_map(|row| self.registry.aliases_of(row.name).into_iter().chain([row.name]));
        out.table("FORWARDED", "&str", names.collect::<BTreeSet<_>>().iter().map(|name| format!("{name:?}")));
        let rows: Vec<_> = self.rows.iter().filter(|row| row.role != Role::Forwarded).collect();
        out.ids("cmd", rows.iter().map(|row| row.name));
        out.table("OPERATIONS", "Operation", rows.iter().map(|row| format!("Operation::{}", operation(row))));
        out.table("OWN_FEATURES", "Option<&str>", rows.iter().map(|row| format!("{:?}", self.own_feature(row.name))));

        let (mut table, mut callers, mut hooks) = (Vec::new(), BTreeSet::new(), String::new());
        for row in rows {
            let Row { name, command, role, .. } = row;
            let types: Vec<_> = command.params.iter().map(|param| rust_type(param, structures)).collect();
            let result = match command.result.as_str() {
                "void" => "()",
                "VkResult" => "i32",
                _ => "u64",
            };
            let caller = format!("call_{}_{}", types.join("_"), result.replace("()", "void"));
            let slots: Vec<_> = (0..types.len()).map(|slot| format!("Slot::from_slot(slots[{slot}])")).collect();
            callers.insert(format!(
                "#[allow(clippy::unit_arg)] unsafe fn {caller}(function: Function, slots: &[u64]) -> u64 {{ unsafe {{ \
                 std::mem::transmute::<Function, unsafe extern \"system\" fn({}) -> {result}>(function)({})\
                 .into_slot() }} }}",
                types.join(", "),
                slots.join(", ")
            ));
            if !is_own(name) && *name != "vkCreateDevice" {
                let params: Vec<_> = types.iter().enumerate().map(|(slot, kind)| format!("a{slot}: {kind}")).collect();
                hooks += &format!("{role:?} {name}({}) -> {result};\n", params.join(", "));
            }
            let offsets: Vec<_> = (0..types.len()).map(|slot| slot * SLOT_BYTES).collect();
            table.push(format!(
                "Command {{ name: {name:?}, aliases: &{:?}, role: Role::{role:?}, providers: {}, slots: {}, \
                 returns_status: {}, only_inside_pass: {}, plain_arrays: {}, call: {caller}, fields: {} }}",
                self.registry.aliases_of(name),
                self.extensions.providers(name),
                types.len(),
                result == "i32",
                command.only_inside_pass,
                plain_arrays(row, structures).map_or("None".to_owned(), |arrays| format!("Some(&[{arrays}])")),
                structures.fields(name, row.described(), &offsets)
            ));
        }
        out.table("COMMANDS", "Command", table);
        callers.iter().for_each(|caller| out.line(caller));
        out.line(format!(
            "/// Hands a macro the role, name and C signature of each device command that the layer intercepts.\n\
             #[macro_export]\nmacro_rules! intercepted_commands {{ ($receiver:ident) => {{ $receiver! {{\n{hooks}}} }} }}"
        ));
    }
}

fn operation(row: &Row) -> &'static str {
    let found = find_row(OPERATIONS, |row| row.0, row.name).map(|row| row.1);
    assert!(found.is_some() || !row.command.is_action, "{} does work, and needs a row that says which", row.name);
    found.unwrap_or("Other")
}

fn is_own(name: &str) -> bool {
    name.starts_with("retake")
}

fn is_pointer(param: &Declaration) -> bool {
    param.punctuation.contains('*') || fixed_count(param).is_some()
}

fn rust_type(param: &Declaration, structures: &Structures) -> &'static str {
    match param.base.as_str() {
        _ if is_pointer(param) => "u64",
        "float" => "f32",
        base => match structures.measure(base).0 {
            2 => "u16",
            4 => "u32",
            8 => "u64",
            size => panic!("{} is passed by value in {size} bytes", param.name),
        },
    }
}

/// Source for a command's arrays, if copying their bytes copies all of its arguments.
fn plain_arrays(row: &Row, structures: &Structures) -> Option<String> {
    let params = (row.role == Role::Record).then_some(&row.command.params)?;
    let array = |(slot, param): (usize, &Declaration)| {
        let count = params.iter().position(|count| Some(&count.name) == param.len.as_ref())?;
        let size = if param.base == "void" { 1 } else { structures.measure(&param.base).0 };
        let is_plain = structures.is_plain(&param.base) && param.stride.is_none() && param.stars() == 1;
        is_plain.then(|| format!("PlainArray {{ slot: {slot}, count_slot: {count}, element_bytes: {size} }},"))
    };
    params.iter().enumerate().filter(|(_, param)| is_pointer(param)).map(array).collect()
}
