//! The parts of a Khronos registry that the tables need.

use roxmltree::{Document, Node};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Registry {
    /// By name, so that the tables can be searched by bisection.
    pub commands: BTreeMap<String, Command>,
    pub enumerants: Vec<Enumerant>,
    pub extensions: Vec<String>,
}

pub struct Command {
    pub result: Declaration,
    pub params: Vec<Declaration>,
    pub alias: Option<String>,
    /// The versions and extensions that have it.
    pub providers: BTreeSet<String>,
}

pub struct Declaration {
    pub name: String,
    /// Such as `GLfloat`; `void` where the registry names no type.
    pub base: String,
    pub pointers: usize,
    pub constant: bool,
    pub len: Option<String>,
    pub group: String,
    pub class: Option<String>,
}

pub struct Enumerant {
    pub name: String,
    pub value: u32,
    pub groups: String,
}

pub fn parse(sources: &[&str]) -> Result<Registry, roxmltree::Error> {
    let mut registry = Registry::default();
    for source in sources {
        let document = Document::parse(source)?;
        let root = document.root_element();
        let commands = children(root, "commands").flat_map(|list| children(list, "command")).filter_map(command);
        registry.commands.extend(commands.map(|command| (command.result.name.clone(), command)));
        let enumerants = children(root, "enums").flat_map(|list| children(list, "enum"));
        registry.enumerants.extend(enumerants.filter_map(enumerant));

        let extensions = || children(root, "extensions").flat_map(|list| children(list, "extension"));
        registry.extensions.extend(extensions().map(|extension| attribute(extension, "name")));
        for provider in children(root, "feature").chain(extensions()) {
            for required in children(provider, "require").flat_map(|list| children(list, "command")) {
                if let Some(command) = registry.commands.get_mut(&attribute(required, "name")) {
                    command.providers.insert(attribute(provider, "name"));
                }
            }
        }
    }
    Ok(registry)
}

fn children<'a, 'input>(node: Node<'a, 'input>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'input>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

fn attribute(node: Node, name: &str) -> String {
    node.attribute(name).unwrap_or_default().to_owned()
}

fn command(node: Node) -> Option<Command> {
    Some(Command {
        result: declaration(children(node, "proto").next()?),
        params: children(node, "param").map(declaration).collect(),
        alias: children(node, "alias").next().map(|alias| attribute(alias, "name")),
        providers: BTreeSet::new(),
    })
}

fn declaration(node: Node) -> Declaration {
    let child_text = |tag: &'static str| children(node, tag).next().and_then(|child| child.text());
    let punctuation: String = node.children().filter(Node::is_text).filter_map(|text| text.text()).collect();
    Declaration {
        name: child_text("name").unwrap_or_default().to_owned(),
        base: child_text("ptype").unwrap_or("void").to_owned(),
        pointers: punctuation.matches(['*', '[']).count(),
        constant: punctuation.starts_with("const"),
        len: node.attribute("len").map(str::to_owned),
        group: attribute(node, "group"),
        class: node.attribute("class").map(str::to_owned),
    }
}

/// `None` for the few that are negative or wider than a `GLenum`.
fn enumerant(node: Node) -> Option<Enumerant> {
    let text = node.attribute("value")?;
    let value = text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u32::from_str_radix(digits, 16)).ok()?;
    Some(Enumerant { name: attribute(node, "name"), value, groups: attribute(node, "group") })
}
