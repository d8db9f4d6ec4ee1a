//! The parts of vk.xml that the tables need, by name, with Vulkan SC left out.

use std::collections::BTreeMap;
use vulkan_registry as xml;

/// A parameter or a member.
#[derive(Clone, Default)]
pub struct Declaration {
    pub name: String,
    pub base: String,
    /// Everything but the type and the name: `const`, stars and brackets.
    pub punctuation: String,
    pub len: Option<String>,
    pub optional: Option<String>,
    /// Marked `noautovalidity`: it may legally hold garbage.
    pub lax: bool,
    pub values: Option<String>,
    pub stride: Option<String>,
    /// Of a union: the sibling that says which member it holds.
    pub selector: Option<String>,
    /// Of a union's member: the enumerants that choose it, between commas.
    pub selection: Option<String>,
}

impl Declaration {
    pub fn stars(&self) -> usize {
        self.punctuation.matches('*').count()
    }
}

pub enum Type {
    Handle { object_type: String },
    Enum,
    Flags { bits: Option<String>, wide: bool },
    Struct { members: Vec<Declaration>, extends: Vec<String> },
    Union { members: Vec<Declaration> },
}

pub struct Command {
    pub result: String,
    pub params: Vec<Declaration>,
    pub only_inside_pass: bool,
    /// It does work on the device, as opposed to setting state or synchronising.
    pub is_action: bool,
}

/// A core version or an extension, and what it brings.
pub struct Provider {
    pub name: String,
    pub extension: Option<xml::Extension>,
    pub blocks: Vec<xml::Require>,
}

#[derive(Default)]
pub struct Registry {
    pub types: BTreeMap<String, Type>,
    pub commands: BTreeMap<String, Command>,
    /// The group and value of each enumerant and constant.
    pub enumerants: BTreeMap<String, (String, i64)>,
    pub aliases: BTreeMap<String, String>,
    pub providers: Vec<Provider>,
    pub formats: Vec<xml::Format>,
    pub capabilities: Vec<xml::SpirvCapability>,
    pub spirv_extensions: Vec<xml::SpirvExtension>,
}

/// The children of an element that are of one kind.
macro_rules! children {
    ($contents:expr, $variant:path) => {
        $contents.into_iter().filter_map(|content| match content {
            $variant(child) => Some(child),
            #[allow(unreachable_patterns)]
            _ => None,
        })
    };
}
pub(crate) use children;

macro_rules! declaration {
    ($element:expr, $content:ident) => {
        Declaration {
            name: children!(&$element.contents, xml::$content::Name).cloned().collect(),
            base: children!(&$element.contents, xml::$content::Type).cloned().collect(),
            punctuation: children!(&$element.contents, xml::$content::Text).cloned().collect(),
            len: $element.altlen.clone().or($element.len.clone()),
            optional: $element.optional.clone(),
            lax: $element.noautovalidity.is_some(),
            ..Declaration::default()
        }
    };
}

pub fn is_vulkan(api: &Option<String>) -> bool {
    api.as_ref().is_none_or(|list| list.split(',').any(|api| api == "vulkan"))
}

impl Registry {
    pub fn load() -> Self {
        let mut registry = Self::default();
        let own = xml::Registry::parse(include_str!("own_commands.xml"));
        for content in xml::Registry::vk().contents.into_iter().chain(own.contents) {
            registry.add(content);
        }
        registry.flatten_unions();
        registry
    }

    /// Puts a union's members in its place, so that each is a field which is read only when it is chosen.
    fn flatten_unions(&mut self) {
        let union = |(name, definition): (&String, &Type)| match definition {
            Type::Union { members } => Some((name.clone(), members.clone())),
            _ => None,
        };
        let unions: BTreeMap<_, _> = self.types.iter().filter_map(union).collect();
        let flatten = |member: Declaration| match unions.get(&member.base) {
            Some(choices) if member.selector.is_some() => {
                let chosen = |choice: &Declaration| Declaration { selector: member.selector.clone(), ..choice.clone() };
                choices.iter().map(chosen).collect()
            }
            // Only commands on the device are stored, so these hold no host address.
            Some(_) if member.base.starts_with("VkDeviceOrHostAddress") => {
                vec![Declaration { base: "VkDeviceAddress".to_owned(), ..member }]
            }
            _ => vec![member],
        };
        for definition in self.types.values_mut() {
            if let Type::Struct { members, .. } = definition {
                *members = std::mem::take(members).into_iter().flat_map(flatten).collect();
            }
        }
    }

    pub fn canonical<'a>(&'a self, name: &'a str) -> &'a str {
        self.aliases.get(name).map_or(name, |target| self.canonical(target))
    }

    pub fn aliases_of(&self, name: &str) -> Vec<&str> {
        self.aliases.iter().filter(|(_, target)| *target == name).map(|(alias, _)| alias.as_str()).collect()
    }

    pub fn value(&self, enumerant: &str) -> i64 {
        self.enumerants.get(self.canonical(enumerant)).unwrap_or_else(|| panic!("no enumerant {enumerant}")).1
    }

    fn add(&mut self, content: xml::RegistryContent) {
        use xml::RegistryContent as Content;
        match content {
            Content::Types(types) => children!(types.contents, xml::TypesContent::Type).for_each(|t| self.add_type(t)),
            Content::Commands(commands) => {
                children!(commands.contents, xml::CommandsContent::Command).for_each(|c| self.add_command(c));
            }
            Content::Enums(group) => {
                for item in children!(group.contents, xml::EnumsContent::Enum).filter(|item| is_vulkan(&item.api)) {
                    self.add_enumerant(&item.name, &item.alias, &group.name, number(&item.value, &item.bitpos));
                }
            }
            Content::Feature(feature) if is_vulkan(&feature.api) => {
                let name = format!("VK_VERSION_{}", feature.number.unwrap_or_default().replace('.', "_"));
                self.add_provider(name, None, children!(feature.contents, xml::FeatureContent::Require).collect());
            }
            Content::Extensions(extensions) => {
                let extensions = children!(extensions.contents, xml::ExtensionsContent::Extension);
                for mut extension in extensions.filter(|extension| is_vulkan(&extension.supported)) {
                    let blocks = children!(extension.contents.drain(..), xml::ExtensionContent::Require).collect();
                    self.add_provider(extension.name.clone().unwrap_or_default(), Some(extension), blocks);
                }
            }
            Content::Formats(all) => self.formats.extend(children!(all.contents, xml::FormatsContent::Format)),
            Content::SpirvCapabilities(all) => {
                self.capabilities.extend(children!(all.contents, xml::SpirvCapabilitiesContent::SpirvCapability));
            }
            Content::SpirvExtensions(all) => {
                self.spirv_extensions.extend(children!(all.contents, xml::SpirvExtensionsContent::SpirvExtension));
            }
            _ => {}
        }
    }

    fn add_type(&mut self, element: xml::Type) {
        if !is_vulkan(&element.api) {
            return;
        }
        let name =
            element.name.unwrap_or_else(|| children!(&element.contents, xml::TypeContent::Name).cloned().collect());
        if let Some(target) = element.alias {
            self.aliases.insert(name, target);
            return;
        }
        let members = children!(&element.contents, xml::TypeContent::Member).filter(|member| is_vulkan(&member.api));
        let members = members.map(|member| Declaration {
            values: member.values.clone(),
            selector: member.selector.clone(),
            selection: member.selection.clone(),
            ..declaration!(member, MemberContent)
        });
        let definition = match element.category.as_deref() {
            Some("handle") => Type::Handle { object_type: element.objtypeenum.unwrap_or_default() },
            Some("enum") => Type::Enum,
            Some("union") => Type::Union { members: members.collect() },
            Some("bitmask") => Type::Flags {
                bits: element.requires.or(element.bitvalues),
                wide: children!(&element.contents, xml::TypeContent::Type).any(|base| base == "VkFlags64"),
            },
            Some("struct") => Type::Struct {
                members: members.collect(),
                extends: element.structextends.iter().flat_map(|list| list.split(',')).map(String::from).collect(),
            },
            _ => return,
        };
        self.types.insert(name, definition);
    }

    fn add_command(&mut self, element: xml::Command) {
        if let (Some(name), Some(target)) = (element.name, element.alias) {
            self.aliases.insert(name, target);
        } else if is_vulkan(&element.api) {
            let proto = || children!(&element.contents, xml::CommandContent::Proto).flat_map(|proto| &proto.contents);
            let params = children!(&element.contents, xml::CommandContent::Param)
                .filter(|param| is_vulkan(&param.api))
                .map(|param| Declaration { stride: param.stride.clone(), ..declaration!(param, ParamContent) });
            let command = Command {
                result: children!(proto(), xml::ProtoContent::Type).cloned().collect(),
                params: params.collect(),
                only_inside_pass: element.renderpass.as_deref() == Some("inside"),
                is_action: element.tasks.as_deref().is_some_and(|tasks| tasks.contains("action")),
            };
            self.commands.insert(children!(proto(), xml::ProtoContent::Name).cloned().collect(), command);
        }
    }

    fn add_provider(&mut self, name: String, extension: Option<xml::Extension>, mut blocks: Vec<xml::Require>) {
        blocks.retain(|block| is_vulkan(&block.api));
        let own_number = extension.as_ref().and_then(|extension| extension.number.clone());
        let items = children!(blocks.iter().flat_map(|block| &block.contents), xml::RequireContent::Enum);
        for item in items.filter(|item| is_vulkan(&item.api)) {
            // Each extension owns a thousand values, from a billion up.
            let extension_number = number(&item.extnumber.clone().or(own_number.clone()), &None);
            let sign = if item.dir.is_some() { -1 } else { 1 };
            let offset = number(&item.offset, &None).zip(extension_number);
            let value = offset.map(|(offset, extension)| sign * (1_000_000_000 + (extension - 1) * 1000 + offset));
            self.add_enumerant(&item.name, &item.alias, &item.extends, value.or(number(&item.value, &item.bitpos)));
        }
        self.providers.push(Provider { name, extension, blocks });
    }

    fn add_enumerant(
        &mut self,
        name: &Option<String>,
        alias: &Option<String>,
        group: &Option<String>,
        value: Option<i64>,
    ) {
        let name = name.clone().unwrap_or_default();
        if let Some(target) = alias {
            self.aliases.insert(name, target.clone());
        } else if let (Some(group), Some(value)) = (group, value) {
            self.enumerants.insert(name, (group.clone(), value));
        }
    }
}

fn number(value: &Option<String>, bit: &Option<String>) -> Option<i64> {
    if let Some(bit) = bit {
        return Some(1 << bit.parse::<u32>().ok()?);
    }
    let value = value.as_ref()?;
    value.strip_prefix("0x").map_or(value.parse().ok(), |digits| i64::from_str_radix(digits, 16).ok())
}
