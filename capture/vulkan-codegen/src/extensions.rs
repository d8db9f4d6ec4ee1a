//! Which extensions are tracked, and which of them or of the core versions bring each name.

use crate::Generated;
use crate::overrides::{HIDDEN_EXTENSIONS, UNTRACKED_EXTENSIONS, find_row};
use crate::registry::{Provider, Registry};
use std::collections::{BTreeMap, BTreeSet};
use vulkan_registry::RequireContent;

const LINUX_PLATFORMS: [&str; 3] = ["xlib", "xcb", "wayland"];

pub struct Extensions<'a> {
    registry: &'a Registry,
    hidden: BTreeMap<&'a str, &'static str>,
    /// The hidden ones too.
    untracked: BTreeMap<&'a str, &'static str>,
    providers: BTreeMap<&'a str, BTreeSet<&'a str>>,
}

impl<'a> Extensions<'a> {
    pub fn new(registry: &'a Registry) -> Self {
        let (mut hidden, mut untracked) = (BTreeMap::new(), BTreeMap::new());
        for Provider { name, extension, .. } in &registry.providers {
            let Some(extension) = extension else { continue };
            let platform = extension.platform.as_deref().filter(|platform| !LINUX_PLATFORMS.contains(platform));
            hidden.extend(find_row(HIDDEN_EXTENSIONS, |row| row.0, name).map(|row| (name.as_str(), row.1)));
            let row = find_row(UNTRACKED_EXTENSIONS, |row| row.0, name).map(|row| row.1);
            let reason = row.or(platform.map(|_| "provisional, or for another platform"));
            untracked.extend(reason.map(|reason| (name.as_str(), reason)));
        }
        for name in dependants(registry, hidden.keys().copied().collect()) {
            hidden.entry(name).or_insert("depends on a hidden extension");
        }
        untracked.extend(&hidden);
        for name in dependants(registry, untracked.keys().copied().collect()) {
            untracked.entry(name).or_insert("depends on an untracked extension");
        }

        let mut providers = BTreeMap::<_, BTreeSet<_>>::new();
        for provider in registry.providers.iter().filter(|provider| !untracked.contains_key(provider.name.as_str())) {
            let blocks =
                provider.blocks.iter().filter(|block| holds(&block.depends, &|name| !untracked.contains_key(name)));
            for content in blocks.flat_map(|block| &block.contents) {
                let name = match content {
                    RequireContent::Type(item) | RequireContent::Command(item) => &item.name,
                    RequireContent::Enum(item) => &item.name,
                    _ => continue,
                };
                let name = registry.canonical(name.as_deref().unwrap_or_default());
                providers.entry(name).or_default().insert(provider.name.as_str());
            }
        }
        Self { registry, hidden, untracked, providers }
    }

    pub fn is_tracked(&self, name: &str) -> bool {
        self.providers.contains_key(name)
    }

    /// Source for the versions and extensions of which any one brings `name`; an empty list if every device has it.
    pub fn providers(&self, name: &str) -> String {
        let providers = self.providers.get(name).filter(|providers| !providers.contains("VK_VERSION_1_0"));
        format!("&{:?}", providers.into_iter().flatten().collect::<Vec<_>>())
    }

    pub fn emit(&self, out: &mut Generated) {
        let of_type = |wanted: &str| -> BTreeSet<&str> {
            let is_wanted = |provider: &&Provider| {
                provider.extension.as_ref().is_some_and(|extension| extension.typ.as_deref() == Some(wanted))
            };
            self.registry.providers.iter().filter(is_wanted).map(|provider| provider.name.as_str()).collect()
        };
        let need_instance = dependants(self.registry, of_type("instance"));
        let mut rows = Vec::new();
        for name in of_type("device") {
            let (hidden, untracked) = (self.hidden.get(name), self.untracked.get(name));
            let fate = hidden.map(|_| "hidden").or(untracked.map(|_| "untracked")).unwrap_or("tracked");
            out.cover(name, fate, untracked.unwrap_or(&""));
            let (headless, tracked) = (!need_instance.contains(name), untracked.is_none());
            rows.push(format!(
                "Extension {{ name: {name:?}, hidden: {hidden:?}, tracked: {tracked}, headless: {headless} }}"
            ));
        }
        out.table("EXTENSIONS", "Extension", rows);
    }
}

/// `absent`, and every extension that cannot be had without them.
fn dependants<'a>(registry: &'a Registry, mut absent: BTreeSet<&'a str>) -> BTreeSet<&'a str> {
    loop {
        let before = absent.len();
        for Provider { name, extension, .. } in &registry.providers {
            if extension.as_ref().is_some_and(|extension| !holds(&extension.depends, &|name| !absent.contains(name))) {
                absent.insert(name);
            }
        }
        if absent.len() == before {
            return absent;
        }
    }
}

/// Evaluates a `depends` attribute, in which `+` is and, `,` is or, and both bind from the left.
fn holds(depends: &Option<String>, present: &dyn Fn(&str) -> bool) -> bool {
    fn evaluate(text: &str, present: &dyn Fn(&str) -> bool) -> bool {
        let mut depth = 0;
        for (position, character) in text.char_indices().rev() {
            let side = |range| evaluate(&text[range], present);
            match character {
                ')' => depth += 1,
                '(' => depth -= 1,
                '+' if depth == 0 => return side(0..position) && side(position + 1..text.len()),
                ',' if depth == 0 => return side(0..position) || side(position + 1..text.len()),
                _ => {}
            }
        }
        text.strip_prefix('(').map_or_else(|| present(text), |inner| evaluate(&inner[..inner.len() - 1], present))
    }
    depends.as_ref().is_none_or(|text| evaluate(text, present))
}

#[cfg(test)]
mod tests {
    #[test]
    fn dependencies_bind_from_the_left() {
        let holds = |text: &str| super::holds(&Some(text.to_owned()), &|name| name == "yes");
        assert!(holds("((no,yes)+yes),no"));
        assert!(!holds("yes,no+no"));
        assert!(holds("yes,(no+no)"));
    }
}
