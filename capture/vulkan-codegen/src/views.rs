//! A type for each row of [`VIEWS`], with a method for each field, and a constant for the name of every field.

use crate::Generated;
use crate::overrides::When;
use crate::registry::{Declaration, Registry, Type};
use crate::structures::{fixed_count, is_stored, rule, scalar};
use crate::view_rows::{ASH_NAMES, NEWER_THAN_ASH, VIEWS};
use std::collections::BTreeSet;

struct View<'a> {
    name: &'a str,
    /// The structures and commands that it reads.
    members: Vec<&'a str>,
}

/// How one field of one member is read.
#[derive(Clone, PartialEq)]
struct Accessor {
    /// The type of one element.
    element: String,
    /// Source for a function from a `&Value` to that type.
    convert: String,
    count: Count,
}

#[derive(Clone, Copy, PartialEq)]
enum Count {
    One,
    Optional,
    Many,
}

struct Views<'a> {
    registry: &'a Registry,
    views: Vec<View<'a>>,
    handles: BTreeSet<&'a str>,
}

/// `owners` are all the structures and commands whose fields the tables describe.
pub fn emit<'a>(registry: &'a Registry, owners: impl Iterator<Item = &'a str>, out: &mut Generated) {
    let mut views = Views { registry, views: VIEWS.iter().flat_map(|row| parse(row)).collect(), handles: [].into() };
    out.line("/// Typed readers of the calls and structures that `view_rows.rs` in `retake-vulkan-codegen` lists.");
    out.line("#[allow(non_camel_case_types, non_snake_case)]\npub mod view {");
    out.line("use crate::views::{Extends, Items, Place, View, read};");
    out.line("use crate::{Owner, Value, cmd, handle, st};\nuse ash::vk;");
    (0..views.views.len()).for_each(|position| views.view(position, out));
    out.line("}\n/// The id of an object in a capture, or its handle in the layer, with its class. Null is 0.\npub mod handle {");
    for name in &views.handles {
        out.line(format!("#[derive(Clone, Copy, Debug, PartialEq)] pub struct {name}(pub u64);"));
    }
    out.line("}\n/// The name of each field, for rules that hold wherever a field of that name lies.");
    out.line("#[allow(non_upper_case_globals)]\npub mod field {");
    let names: BTreeSet<_> = owners.flat_map(|owner| views.fields(owner)).map(|field| &field.name).collect();
    names.iter().for_each(|name| out.line(format!("pub const r#{name}: &str = {name:?};")));
    out.line("}");
}

fn parse(row: &'static str) -> Vec<View<'static>> {
    match row.split_once(':') {
        Some((name, members)) => vec![View { name, members: members.split_whitespace().collect() }],
        None => row.split_whitespace().map(|name| View { name, members: vec![name] }).collect(),
    }
}

impl<'a> Views<'a> {
    fn fields(&self, owner: &str) -> Vec<&'a Declaration> {
        let all = match (self.registry.commands.get(owner), self.registry.types.get(owner)) {
            (Some(command), _) => &command.params,
            (_, Some(Type::Struct { members, .. })) => members,
            _ => panic!("{owner} is not the current name of a command or a structure"),
        };
        all.iter().filter(|field| is_stored(field)).collect()
    }

    /// The first view that reads a structure.
    fn view_of(&self, structure: &str) -> Option<&'a str> {
        self.views.iter().find(|view| view.members.contains(&structure)).map(|view| view.name)
    }

    fn view(&mut self, position: usize, out: &mut Generated) {
        let (name, members) = (self.views[position].name, self.views[position].members.clone());
        let owner = |member: &&str| match self.registry.commands.contains_key(*member) {
            true => format!("Owner::Command(cmd::{member}),"),
            false => format!("Owner::Structure(st::{member}),"),
        };
        out.line(format!(
            "/// Reads `{}`.\n#[derive(Clone, Copy)] pub struct {name}<'a>(Place<'a>);\n\
             impl<'a> View<'a> for {name}<'a> {{ const MEMBERS: &'static [Owner] = &[{}];\n\
             #[inline] fn at(place: Place<'a>) -> Self {{ Self(place) }}\n\
             #[inline] fn place(self) -> Place<'a> {{ self.0 }} }}",
            members.join("`, `"),
            members.iter().map(owner).collect::<String>()
        ));
        let bases = members.iter().flat_map(|member| match self.registry.types.get(*member) {
            Some(Type::Struct { extends, .. }) => &extends[..],
            _ => &[],
        });
        for base in bases.filter_map(|base| self.view_of(self.registry.canonical(base))).collect::<BTreeSet<_>>() {
            out.line(format!("impl<'a> Extends<{base}<'a>> for {name}<'a> {{}}"));
        }
        let fields: BTreeSet<_> = members.iter().flat_map(|member| self.fields(member)).map(|f| &f.name).collect();
        let methods: String = fields.into_iter().filter_map(|field| self.method(&members, field)).collect();
        out.line(format!("impl<'a> {name}<'a> {{\n{methods}}}"));
    }

    /// `None` if the field has no view, or members give it different types.
    fn method(&mut self, members: &[&str], name: &str) -> Option<String> {
        let (mut positions, mut accessors) = (Vec::new(), Vec::new());
        for member in members {
            let fields = self.fields(member);
            let position = fields.iter().position(|field| field.name == name);
            positions.push(position);
            if let Some(position) = position {
                accessors.push(self.accessor(member, fields[position])?);
            }
        }
        let Accessor { element, convert, count } = accessors.pop()?;
        if accessors
            .iter()
            .any(|other| other.element != element || (other.count == Count::Many) != (count == Count::Many))
        {
            return None;
        }
        let is_always_there = count == Count::One && accessors.iter().all(|other| other.count == Count::One);
        let value = format!("self.0.field(&{positions:?})");
        let (result, body) = match count {
            Count::Many => (format!("Items<'a, {element}>"), format!("Items::new({value}, {convert})")),
            _ if is_always_there && !positions.contains(&None) => (element, format!("read::one({value}, {convert})")),
            _ => (format!("Option<{element}>"), format!("read::optional({value}, {convert})")),
        };
        Some(format!("#[inline] pub fn r#{name}(self) -> {result} {{ {body} }}\n"))
    }

    fn accessor(&mut self, owner: &str, field: &'a Declaration) -> Option<Accessor> {
        let (base, rule) = (self.registry.canonical(&field.base), rule(owner, field));
        let stars = field.punctuation.matches('*').count() - usize::from(base == "char");
        let is_output = stars > 0 && !field.punctuation.contains("const");
        if field.name == "pNext" || (is_output && base != "void") || matches!(rule, Some(When::Never)) {
            return None;
        }
        let has_length = field.len.as_deref().is_some_and(|len| len != "null-terminated");
        let may_be_null = rule.is_some() || field.optional.as_deref().is_some_and(|list| list.starts_with("true"));
        let mut count = match () {
            () if has_length || fixed_count(field).is_some() => Count::Many,
            () if field.selector.is_some() => Count::Optional,
            () if may_be_null && field.punctuation.contains('*') => Count::Optional,
            () => Count::One,
        };
        let (element, convert) = match self.registry.types.get(base) {
            _ if base == "void" || field.name == "pCode" => {
                count = Count::One;
                ("&'a Value".to_owned(), "std::convert::identity".to_owned())
            }
            _ if base == "char" => ("std::borrow::Cow<'a, str>".to_owned(), "read::text".to_owned()),
            _ if base == "VkBool32" => ("bool".to_owned(), "|value| read::whole(value) != 0".to_owned()),
            Some(Type::Struct { .. }) => (format!("{}<'a>", self.view_of(base)?), "read::structure".to_owned()),
            Some(Type::Union { .. }) => ("&'a Value".to_owned(), "std::convert::identity".to_owned()),
            Some(Type::Handle { .. }) => {
                self.handles.insert(base);
                (format!("handle::{base}"), format!("|value| handle::{base}(read::whole(value))"))
            }
            _ if NEWER_THAN_ASH.contains(&base) => ("u64".to_owned(), "read::whole".to_owned()),
            Some(Type::Enum | Type::Flags { .. }) => {
                let name = base["Vk".len()..].replace("FlagBits", "Flags");
                let name = ASH_NAMES.iter().find(|row| row.0 == name).map_or(name.as_str(), |row| row.1);
                (format!("vk::{name}"), format!("|value| vk::{name}::from_raw(read::whole(value) as _)"))
            }
            None => match scalar(base).0.to_lowercase() {
                name if name == "f32" => (name, "read::float".to_owned()),
                name if name == "u64" => (name, "read::whole".to_owned()),
                name => (name, "|value| read::whole(value) as _".to_owned()),
            },
        };
        Some(Accessor { element, convert, count })
    }
}
