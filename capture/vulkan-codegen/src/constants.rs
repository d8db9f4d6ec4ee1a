//! The tables that need no override: classes of object, enumerants, formats, and what SPIR-V asks of a device.

use crate::Generated;
use crate::extensions::Extensions;
use crate::registry::{Registry, Type, children};
use std::collections::BTreeMap;
use vulkan_registry as xml;

fn groups(registry: &Registry) -> impl Iterator<Item = &String> {
    registry.types.iter().filter(|(_, definition)| matches!(definition, Type::Enum)).map(|(name, _)| name)
}

pub fn group_id(registry: &Registry, name: &str) -> Option<usize> {
    let name = registry.canonical(name);
    groups(registry).position(|group| group == name)
}

pub fn emit(registry: &Registry, extensions: &Extensions, out: &mut Generated) {
    classes(registry, out);
    enumerants(registry, extensions, out);
    let mut formats: Vec<_> = registry.formats.iter().map(|format| self::format(registry, format)).collect();
    formats.sort();
    out.table("FORMATS", "Format", formats.into_iter().map(|(_, row)| row));
    out.table("CAPABILITIES", "Capability", registry.capabilities.iter().filter_map(capability));
    out.table("SPIRV_EXTENSIONS", "(&str, &[&str])", registry.spirv_extensions.iter().map(spirv_extension));
}

fn classes(registry: &Registry, out: &mut Generated) {
    let mut rows = Vec::new();
    out.line("#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]\npub enum Class {");
    for (name, definition) in &registry.types {
        if let Type::Handle { object_type } = definition
            && let Some((_, value)) = registry.enumerants.get(object_type)
        {
            out.line(format!("{},", &name[2..]));
            rows.push(format!("(Class::{}, {value})", &name[2..]));
        }
    }
    out.line("}");
    out.table("OBJECT_TYPES", "(Class, u64)", rows);
}

fn enumerants(registry: &Registry, extensions: &Extensions, out: &mut Generated) {
    let mut members = BTreeMap::<_, BTreeMap<_, _>>::new();
    for (name, (group, value)) in &registry.enumerants {
        let row = format!(
            "Enumerant {{ value: {}, name: {name:?}, providers: {} }},\n",
            *value as u64,
            extensions.providers(name)
        );
        members.entry(registry.canonical(group)).or_default().insert(*value as u64, row);
    }
    out.ids("group", groups(registry).map(String::as_str));
    let rows = groups(registry).map(|name| {
        let members: String = members.remove(name.as_str()).unwrap_or_default().into_values().collect();
        format!("Group {{ name: {name:?}, members: &[\n{members}] }}")
    });
    out.table("GROUPS", "Group", rows);
}

fn text(attribute: &Option<String>) -> &str {
    attribute.as_deref().unwrap_or_default()
}

fn format(registry: &Registry, format: &xml::Format) -> (i64, String) {
    let value = registry.value(text(&format.name));
    let components = children!(&format.contents, xml::FormatContent::Component).map(|component| {
        let (name, numeric) = (text(&component.name), text(&component.numeric_format));
        let bits = text(&component.bits).parse().unwrap_or(0);
        format!("Component {{ name: b'{name}', bits: {bits}, numeric: {numeric:?} }},")
    });
    let planes = children!(&format.contents, xml::FormatContent::Plane).map(|plane| {
        let (width, height) = (text(&plane.width_divisor), text(&plane.height_divisor));
        format!("Plane {{ format: {}, divisors: [{width}, {height}] }},", registry.value(text(&plane.compatible)))
    });
    let row = format!(
        "Format {{ value: {value}, name: {:?}, block_bytes: {}, block: [{}], packed: {}, components: &[{}], planes: &[{}] }}",
        text(&format.name),
        text(&format.block_size),
        format.block_extent.as_deref().unwrap_or("1,1,1"),
        format.packed.is_some(),
        components.collect::<String>(),
        planes.collect::<String>()
    );
    (value, row)
}

fn capability(capability: &xml::SpirvCapability) -> Option<String> {
    let name = text(&capability.name);
    let number = name.parse::<spirv::Capability>().ok()? as u32;
    let enablers = children!(&capability.contents, xml::SpirvCapabilityContent::Enable).map(|enable| {
        // A property is named by its bit, or by its member if it is a Boolean.
        let property = enable.value.as_ref().filter(|value| *value != "VK_TRUE").or(enable.member.as_ref());
        enable.feature.as_ref().or(enable.extension.as_ref()).or(enable.version.as_ref()).or(property)
    });
    let enablers: Vec<_> = enablers.flatten().collect();
    Some(format!("Capability {{ number: {number}, name: {name:?}, enablers: &{enablers:?} }}"))
}

fn spirv_extension(extension: &xml::SpirvExtension) -> String {
    let enablers = children!(&extension.contents, xml::SpirvExtensionContent::Enable);
    let enablers: Vec<_> =
        enablers.filter_map(|enable| enable.extension.as_ref().or(enable.version.as_ref())).collect();
    format!("({:?}, &{enablers:?})", text(&extension.name))
}
