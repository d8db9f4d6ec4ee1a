//! The AMD GPUs that shaders can be compiled for with no such card.

use serde::{Deserialize, Serialize};

struct Chip {
    /// What Mesa calls it. Some versions use the later names.
    families: &'static [&'static str],
    /// Cards, devices and other names, as people write them.
    products: &'static [&'static str],
}

const fn chip(families: &'static [&'static str], products: &'static [&'static str]) -> Chip {
    Chip { families, products }
}

#[rustfmt::skip]
const CHIPS: &[Chip] = &[
    chip(&["vangogh"], &["Steam Deck", "gfx1033"]),
    chip(&["gfx1201"], &["RX 9070", "navi48"]),
    chip(&["gfx1200"], &["RX 9060", "navi44"]),
    chip(&["gfx1151", "strix_halo"], &["8060S", "8050S"]),
    chip(&["gfx1150"], &["890M", "880M"]),
    chip(&["phoenix", "gfx1103_r1"], &["780M", "760M", "ROG Ally", "Legion Go", "gfx1103"]),
    chip(&["navi31", "gfx1100"], &["RX 7900"]),
    chip(&["navi32", "gfx1101"], &["RX 7800", "RX 7700"]),
    chip(&["navi33", "gfx1102"], &["RX 7600"]),
    chip(&["raphael_mendocino", "gfx1036"], &["610M"]),
    chip(&["rembrandt"], &["680M", "660M", "gfx1035"]),
    chip(&["navi21"], &["RX 6950", "RX 6900", "RX 6800", "gfx1030"]),
    chip(&["navi22"], &["RX 6750", "RX 6700", "gfx1031"]),
    chip(&["navi23"], &["RX 6650", "RX 6600", "gfx1032"]),
    chip(&["navi24"], &["RX 6500", "RX 6400", "gfx1034"]),
    chip(&["navi10"], &["RX 5700", "RX 5600", "gfx1010"]),
    chip(&["navi14"], &["RX 5500", "gfx1012"]),
    chip(&["renoir"], &[]),
    chip(&["raven"], &[]),
    chip(&["vega20"], &["Radeon VII", "gfx906"]),
    chip(&["vega10"], &["Vega 64", "Vega 56", "gfx900"]),
    chip(&["polaris10"], &["RX 590", "RX 580", "RX 570", "RX 480", "RX 470"]),
    chip(&["polaris11"], &["RX 560", "RX 460"]),
    chip(&["polaris12"], &["RX 550"]),
];
/// Words that tell no chip from another.
const PREFIXES: [&str; 6] = ["amd", "valve", "asus", "lenovo", "radeon", "rx"];
const SUFFIXES: [&str; 6] = ["graphics", "xtx", "xt", "gre", "oled", "lcd"];

/// Parsed from a chip's or a card's name. Case, spaces and punctuation do not count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target(String);

#[derive(Debug, thiserror::Error)]
#[error("no AMD GPU has that name; the chips, with some of their cards, are {}", listing())]
pub struct UnknownTarget;

impl Target {
    /// Mesa's name for the chip.
    pub fn chip(&self) -> &str {
        &self.0
    }

    /// That name, and those that other versions of Mesa use.
    pub(crate) fn families(&self) -> &'static [&'static str] {
        CHIPS.iter().find(|chip| chip.families[0] == self.0).map_or(&[], |chip| chip.families)
    }
}

impl std::str::FromStr for Target {
    type Err = UnknownTarget;

    fn from_str(name: &str) -> Result<Self, UnknownTarget> {
        let wanted = essence(name);
        let is_named = |chip: &&Chip| chip.families.iter().chain(chip.products).any(|known| essence(known) == wanted);
        CHIPS.iter().find(is_named).map(|chip| Self(chip.families[0].to_owned())).ok_or(UnknownTarget)
    }
}

fn essence(name: &str) -> String {
    let plain: String = name.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase();
    let rest = PREFIXES.iter().fold(&*plain, |rest, word| rest.strip_prefix(word).unwrap_or(rest));
    SUFFIXES.iter().fold(rest, |rest, word| rest.strip_suffix(word).unwrap_or(rest)).to_owned()
}

fn listing() -> String {
    let entry = |chip: &Chip| match chip.products.first() {
        Some(product) => format!("{} ({})", chip.families[0], product.to_lowercase().replace(' ', "-")),
        None => chip.families[0].to_owned(),
    };
    CHIPS.iter().map(entry).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chip_of(name: &str) -> Option<String> {
        name.parse::<Target>().ok().map(|target| target.0)
    }

    #[test]
    fn a_card_is_found_however_it_is_spelt() {
        let spellings = [
            ("vangogh", &["steam-deck", "SteamDeck", "Steam Deck OLED", "Van Gogh", "steam_deck"][..]),
            ("navi31", &["AMD Radeon RX 7900 XTX", "rx7900xt", "7900-gre", "gfx1100", "Navi 31"]),
            ("vega10", &["Radeon RX Vega 64"]),
            ("phoenix", &["Radeon 780M Graphics", "rog-ally"]),
        ];
        for (chip, names) in spellings {
            names.iter().for_each(|name| assert_eq!(chip_of(name).as_deref(), Some(chip), "{name}"));
        }
        // The mobile 6800 is another chip than the desktop's.
        assert_eq!(["RX 6800M", "rtx-4090", "radeon", ""].map(chip_of), [None, None, None, None]);
    }

    #[test]
    fn no_name_belongs_to_two_chips() {
        for chip in CHIPS {
            for name in chip.families.iter().chain(chip.products) {
                assert_eq!(chip_of(name).as_deref(), Some(chip.families[0]));
            }
        }
    }
}
