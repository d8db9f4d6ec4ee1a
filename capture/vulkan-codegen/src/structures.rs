//! The structures that stored commands can reach, their C layouts, and the description of one field.

use crate::Generated;
use crate::extensions::Extensions;
use crate::overrides::{FIELDS, LISTS, OMITTED_STRUCTURES, When, find_row};
use crate::registry::{Declaration, Registry, Type};
use std::collections::BTreeSet;

const POINTER_BYTES: usize = 8;
/// The only unions that the registry leaves whole, and a stored command reaches, are clear values.
const UNION_BYTES: usize = 16;

pub struct Structures<'a> {
    registry: &'a Registry,
    extensions: &'a Extensions<'a>,
    /// Sorted; a position here is an id.
    names: Vec<&'a str>,
    omitted: BTreeSet<&'a str>,
}

impl<'a> Structures<'a> {
    pub fn new(registry: &'a Registry, extensions: &'a Extensions, mut waiting: Vec<&'a str>) -> Self {
        let (mut names, mut omitted) = (BTreeSet::new(), BTreeSet::new());
        while let Some(name) = waiting.pop().map(|name| registry.canonical(name)) {
            let Some(Type::Struct { members, .. }) = registry.types.get(name) else { continue };
            if !names.insert(name) {
                continue;
            }
            let followed = members.iter().filter(|member| !matches!(rule(name, member), Some(When::Never)));
            waiting.extend(followed.map(|member| member.base.as_str()));
            for (other, definition) in &registry.types {
                let Type::Struct { extends, .. } = definition else { continue };
                if extensions.is_tracked(other) && extends.iter().any(|base| registry.canonical(base) == name) {
                    match find_row(OMITTED_STRUCTURES, |row| row.0, other) {
                        Some(_) => drop(omitted.insert(other.as_str())),
                        None => waiting.push(other),
                    }
                }
            }
        }
        Self { registry, extensions, names: names.into_iter().collect(), omitted }
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.names.iter().copied()
    }

    fn id(&self, name: &str) -> Option<usize> {
        self.names.binary_search(&self.registry.canonical(name)).ok()
    }

    fn members(&self, name: &str) -> &'a [Declaration] {
        match self.registry.types.get(self.registry.canonical(name)) {
            Some(Type::Struct { members, .. }) => members,
            _ => &[],
        }
    }

    /// The size and alignment of one value of a type.
    pub fn measure(&self, name: &str) -> (usize, usize) {
        let size = match self.registry.types.get(self.registry.canonical(name)) {
            Some(Type::Struct { members, .. }) => return self.lay_out(members).1,
            Some(Type::Union { .. }) => return (UNION_BYTES, 4),
            Some(Type::Handle { .. } | Type::Flags { wide: true, .. }) => 8,
            Some(Type::Enum | Type::Flags { .. }) => 4,
            None => scalar(name).1,
        };
        (size, size)
    }

    /// Each member's offset, then the size and alignment of the whole.
    fn lay_out(&self, members: &[Declaration]) -> (Vec<usize>, (usize, usize)) {
        let (mut offsets, mut end, mut widest) = (Vec::new(), 0_usize, 1);
        let measure = |member: &Declaration| {
            assert!(!member.punctuation.contains(':'), "{} is a bit field", member.name);
            let (size, alignment) =
                if member.stars() > 0 { (POINTER_BYTES, POINTER_BYTES) } else { self.measure(&member.base) };
            (size * fixed_count(member).unwrap_or(1), alignment)
        };
        // The members of one union lie over each other.
        for overlaid in members.chunk_by(|one, next| one.selector.is_some() && one.selector == next.selector) {
            let largest = |one: (usize, usize), other: (usize, usize)| (one.0.max(other.0), one.1.max(other.1));
            let (size, alignment) = overlaid.iter().map(measure).fold((0, 1), largest);
            offsets.extend(overlaid.iter().map(|_| end.next_multiple_of(alignment)));
            end = end.next_multiple_of(alignment) + size.next_multiple_of(alignment);
            widest = widest.max(alignment);
        }
        (offsets, (end.next_multiple_of(widest), widest))
    }

    /// Whether a copy of a value's bytes is a copy of all of it.
    pub fn is_plain(&self, name: &str) -> bool {
        self.members(name).iter().all(|member| !member.punctuation.contains('*') && self.is_plain(&member.base))
    }

    /// Source for the fields of a structure or a command.
    pub fn fields(&self, owner: &str, declarations: &[Declaration], offsets: &[usize]) -> String {
        let kept: Vec<_> = declarations.iter().filter(|field| is_stored(field)).collect();
        let fields = declarations.iter().zip(offsets).filter(|(field, _)| is_stored(field));
        let fields: Vec<_> = fields.map(|(field, offset)| self.field(owner, field, *offset, &kept)).collect();
        format!("&[\n{}]", fields.join(",\n"))
    }

    fn field(&self, owner: &str, field: &Declaration, offset: usize, siblings: &[&Declaration]) -> String {
        let Declaration { name, punctuation, lax, .. } = field;
        let sibling = |wanted: &str| {
            let position = siblings.iter().position(|sibling| sibling.name == wanted);
            position.unwrap_or_else(|| panic!("{owner}.{name} needs a rule: there is no {wanted}"))
        };
        let is_command = !owner.starts_with("Vk");
        let stars = punctuation.matches('*').count() - usize::from(field.base == "char" || name == "pNext");
        let output = is_command && stars > 0 && !punctuation.contains("const");
        let rule = rule(owner, field);
        // A structure's pointer that is not const is an output, which holds rubbish until the call has returned.
        let may_be_rubbish = stars > 0 && (*lax || !(is_command || punctuation.contains("const")));
        assert!(!may_be_rubbish || rule.is_some(), "{owner}.{name} needs a rule");

        let len = field.len.as_deref().map(|len| len.trim_end_matches("null-terminated").trim_end_matches(','));
        let len = len.filter(|len| !len.is_empty() && (!output || field.base == "void"));
        let shape = match (stars, fixed_count(field), len) {
            (1, _, None) if matches!(rule, Some(When::Never)) => "Shape::Pointer".to_owned(),
            (2, _, Some(len)) if let Some(count) = len.strip_suffix(",1") => {
                format!("Shape::Gathered(Len::Field({}))", sibling(count))
            }
            (2.., ..) => {
                let row = find_row(LISTS, |row| row.0, &format!("{owner}.{name}"));
                let (_, infos, count) = row.unwrap_or_else(|| panic!("{owner}.{name} needs a rule"));
                let mut stored = self.members(&siblings[sibling(infos)].base).iter().filter(|member| is_stored(member));
                let count = stored.position(|member| member.name == *count).expect("the row names a field");
                format!("Shape::Lists({}, {count})", sibling(infos))
            }
            (0, None, _) => "Shape::One".to_owned(),
            (0, Some(count), _) if is_command => format!("Shape::Array(Len::Fixed({count}))"),
            (0, Some(count), _) => format!("Shape::Inline({count})"),
            (_, _, None) if field.base != "void" => "Shape::Pointer".to_owned(),
            (_, _, None) => panic!("{owner}.{name} needs a rule: it has no length"),
            (_, _, Some(len)) => match (len.strip_suffix(" + 31) / 32"), &field.stride) {
                (Some(samples), _) => format!("Shape::Array(Len::Bits({}))", sibling(&samples[1..])),
                (_, Some(stride)) => format!("Shape::Array(Len::Strided({}, {}))", sibling(len), sibling(stride)),
                _ => format!("Shape::Array(Len::Field({}))", sibling(len.trim_end_matches(" / 4"))),
            },
        };
        let values = |names: &str| names.split_whitespace().map(|name| self.registry.value(name)).collect::<Vec<_>>();
        let when = match rule {
            None if let Some((selector, selection)) = field.selector.as_ref().zip(field.selection.as_ref()) => {
                format!("When::OneOf({}, &{:?})", sibling(selector), values(&selection.replace(',', " ")))
            }
            None | Some(When::Present) => "When::Always".to_owned(),
            Some(When::OneOf(field, names)) => format!("When::OneOf({}, &{:?})", sibling(field), values(names)),
            Some(When::Without(bit)) => format!("When::Without({}, {})", sibling("flags"), self.registry.value(bit)),
            Some(When::Static(states)) => format!("When::Static(&{:?})", values(states)),
            Some(When::Asked) => "When::Asked".to_owned(),
            Some(When::Never) => "When::Never".to_owned(),
        };
        let kind = if matches!(rule, Some(When::Never)) { "Kind::Data".to_owned() } else { self.kind(field) };
        let optional: Vec<_> = field.optional.iter().flat_map(|list| list.split(',')).collect();
        let [outer, inner] = [0, stars].map(|level| optional.get(level) == Some(&"true"));
        let optional = outer || matches!(rule, Some(When::Present | When::Asked | When::Static(_)));
        format!(
            "Field {{ name: {name:?}, offset: {offset}, kind: {kind}, shape: {shape}, when: {when}, \
             optional: {optional}, nullable: {}, lax: {lax}, output: {output} }}",
            inner || *lax
        )
    }

    fn kind(&self, field: &Declaration) -> String {
        let base = self.registry.canonical(&field.base);
        let flags = |group: &str, name: &str| {
            let group = crate::constants::group_id(self.registry, group);
            format!("Kind::Flags({group:?}, {})", self.measure(name).0)
        };
        match self.registry.types.get(base) {
            _ if field.name == "pNext" => "Kind::Next".to_owned(),
            _ if base == "void" || field.name == "pCode" => "Kind::Data".to_owned(),
            _ if base == "char" => "Kind::Text".to_owned(),
            _ if base == "VkDeviceAddress" => "Kind::Address".to_owned(),
            Some(Type::Struct { .. }) => format!("Kind::Struct({})", self.id(base).expect("it was reached")),
            Some(Type::Handle { .. }) => format!("Kind::Handle(Class::{})", &base[2..]),
            Some(Type::Union { .. }) => "Kind::ClearValue".to_owned(),
            Some(Type::Flags { bits, .. }) => flags(bits.as_deref().unwrap_or_default(), base),
            Some(Type::Enum) if base.contains("FlagBits") => flags(base, base),
            Some(Type::Enum) => {
                format!("Kind::Enum({})", crate::constants::group_id(self.registry, base).expect("it is an enum"))
            }
            None => format!("Kind::Number(Scalar::{})", scalar(base).0),
        }
    }

    fn type_tag(&self, name: &str) -> Option<i64> {
        self.members(name).first()?.values.as_ref().map(|tag| self.registry.value(tag))
    }

    pub fn emit(&self, out: &mut Generated) {
        out.ids("st", self.names.iter().copied());
        let rows = self.names.iter().map(|name| {
            let Type::Struct { members, extends } = &self.registry.types[*name] else { unreachable!() };
            let (offsets, (size, _)) = self.lay_out(members);
            format!(
                "Structure {{ name: {name:?}, aliases: &{:?}, size: {size}, tag: {:?}, extends: &{:?}, \
                 providers: {}, fields: {} }}",
                self.registry.aliases_of(name),
                self.type_tag(name),
                extends.iter().filter_map(|base| self.id(base)).collect::<Vec<_>>(),
                self.extensions.providers(name),
                self.fields(name, members, &offsets)
            )
        });
        out.table("STRUCTURES", "Structure", rows);

        let mut tags = Vec::new();
        for name in &self.omitted {
            let (_, harmless, reason) = find_row(OMITTED_STRUCTURES, |row| row.0, name).expect("it matched before");
            out.cover(name, if *harmless { "omitted" } else { "unsupported" }, reason);
            tags.extend(self.type_tag(name).filter(|_| *harmless).map(|tag| (tag, None)));
        }
        let stored = self.names.iter().enumerate().filter(|(_, name)| !self.omitted.contains(*name));
        tags.extend(stored.filter_map(|(id, name)| Some((self.type_tag(name)?, Some(id)))));
        tags.sort_unstable();
        out.table("TAGS", "(u32, Option<u32>)", tags.iter().map(|row| format!("{row:?}")));
    }
}

/// A type tag and an allocator say nothing, and are left out.
pub fn is_stored(field: &Declaration) -> bool {
    !["sType", "pAllocator"].contains(&field.name.as_str())
}

pub fn rule(owner: &str, field: &Declaration) -> Option<When> {
    find_row(FIELDS, |row| row.0, &format!("{owner}.{}", field.name)).map(|row| row.1)
}

pub fn fixed_count(field: &Declaration) -> Option<usize> {
    let (_, count) = field.punctuation.split_once('[')?;
    let count = count.trim().trim_end_matches(']').parse();
    Some(count.unwrap_or_else(|_| panic!("{} needs a rule: its size is no number", field.name)))
}

/// The name of a C type in `retake_format::Scalar`, and its size.
pub fn scalar(name: &str) -> (&'static str, usize) {
    match name {
        "uint8_t" => ("U8", 1),
        "uint16_t" => ("U16", 2),
        "int32_t" => ("I32", 4),
        "uint32_t" | "VkBool32" | "VkSampleMask" => ("U32", 4),
        "uint64_t" | "size_t" | "VkDeviceSize" | "VkDeviceAddress" => ("U64", 8),
        "float" => ("F32", 4),
        _ => panic!("the type {name} needs a rule"),
    }
}
