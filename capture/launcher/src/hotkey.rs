//! A key with its modifiers, as people write it.

use retake_runtime::keys::Chord;
use std::fmt;
use std::str::FromStr;
use xkeysym::{Keysym, key};

/// Each modifier's spellings, and the keys that hold it.
const MODIFIERS: [(&[&str], &[u32]); 4] = [
    (&["ctrl", "control", "ctl", "strg"], &[key::Control_L, key::Control_R]),
    (&["shift"], &[key::Shift_L, key::Shift_R]),
    (&["alt"], &[key::Alt_L, key::Alt_R, key::Meta_L, key::Meta_R]),
    (&["super", "win", "windows", "meta", "logo"], &[key::Super_L, key::Super_R]),
];

/// What keycaps say, where X11's name is another.
const ALIASES: [(&[&str], u32); 13] = [
    (&["esc"], key::Escape),
    (&["enter"], key::Return),
    (&["del"], key::Delete),
    (&["ins"], key::Insert),
    (&["pgup", "pageup"], key::Page_Up),
    (&["pgdn", "pgdown", "pagedown"], key::Page_Down),
    (&["printscreen", "prtsc", "prtscn", "prtscr", "prntscrn", "sysrq", "sysreq"], key::Print),
    (&["break"], key::Pause),
    (&["numlk"], key::Num_Lock),
    (&["contextmenu", "apps"], key::Menu),
    (&["scrlk"], key::Scroll_Lock),
    (&["backtick", "backquote", "tilde"], key::grave),
    (&["spacebar"], key::space),
];

/// X11's names for the keypad's signs.
const KEYPAD: [(&[&str], &str); 5] = [
    (&["+", "plus"], "add"),
    (&["-", "minus"], "subtract"),
    (&["*", "times"], "multiply"),
    (&["/", "slash"], "divide"),
    (&[".", ",", "dot"], "decimal"),
];

/// Parsed from text such as `F12` or `Ctrl+Shift+F9`.
#[derive(Clone, Debug)]
pub struct Hotkey {
    name: String,
    pub(crate) chord: Chord,
}

impl Hotkey {
    pub const USUAL: &str = "F12";
    /// For a game that has Steam's overlay, where F12 takes a screenshot.
    pub const UNDER_STEAM: &str = "Ctrl+F10";
}

#[derive(Debug, thiserror::Error)]
#[error("no key is called \"{0}\"; write a key such as F12, Print or K, after any of Ctrl+, Shift+, Alt+ and Super+")]
pub struct UnknownKey(pub String);

impl FromStr for Hotkey {
    type Err = UnknownKey;

    fn from_str(text: &str) -> Result<Self, UnknownKey> {
        let (mut rest, mut modifiers) = (text.trim(), Vec::new());
        while let Some((word, after)) = rest.split_once(['+', '-', ' '])
            && let Some((_, keys)) = MODIFIERS.iter().find(|(names, _)| names.contains(&&*folded(word)))
        {
            modifiers.push(keys.to_vec());
            // In "Ctrl + F9" the space has been taken for the separator; in "Ctrl++" the second sign is the key.
            rest = after.trim_start();
            rest = rest.strip_prefix(['+', '-']).filter(|key| !key.is_empty()).unwrap_or(rest).trim_start();
        }
        let keysym = keysym(rest).ok_or_else(|| UnknownKey(rest.to_owned()))?;
        Ok(Self { name: text.trim().to_owned(), chord: Chord { keysym, modifiers } })
    }
}

impl fmt::Display for Hotkey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.name)
    }
}

fn folded(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' '], "")
}

fn keysym(name: &str) -> Option<u32> {
    if let Ok(character) = name.to_lowercase().parse() {
        return Some(Keysym::from_char(character).raw());
    }
    // A keycap may bear two names, as Pause/Break does.
    if let Some((first, _)) = name.split_once('/').filter(|(_, second)| !second.trim().is_empty()) {
        return keysym(first.trim());
    }
    let lower = name.to_lowercase();
    let on_keypad = ["numpad", "keypad", "num", "kp"].iter().find_map(|prefix| lower.strip_prefix(prefix));
    let wanted = match on_keypad
        .filter(|key| !["lock", "lk", "bersign", "erosign"].contains(&&*folded(key)))
        .map(|key| key.trim_start_matches([' ', '_']))
    {
        Some(key) => format!(
            "kp{}",
            KEYPAD.iter().find(|(signs, _)| signs.contains(&key)).map_or(folded(key), |it| it.1.to_owned())
        ),
        None => folded(name),
    };
    let alias = ALIASES.iter().find(|(names, _)| names.contains(&&*wanted)).map(|(_, keysym)| *keysym);
    let named = |keysym: &u32| Keysym::new(*keysym).name().is_some_and(|name| folded(&name[3..]) == wanted);
    // From the top, so that a letter's lower case is found first.
    alias.or_else(|| (0..=0xffff).rev().find(named))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> (u32, usize) {
        let hotkey: Hotkey = text.parse().unwrap();
        (hotkey.chord.keysym, hotkey.chord.modifiers.len())
    }

    #[test]
    fn ordinary_spellings_name_the_same_key() {
        for text in ["Ctrl+Shift+F9", "shift-control-f9", " CTRL + Shift + F9 ", "ctrl shift f9"] {
            assert_eq!(parsed(text), (key::F9, 2), "{text}");
        }
        for (text, keysym) in [("Print Screen", key::Print), ("scroll_lock", key::Scroll_Lock), ("K", key::k)] {
            assert_eq!(parsed(text), (keysym, 0), "{text}");
        }
        for (text, keysym) in [
            ("SysRq", key::Print),
            ("Pause/Break", key::Pause),
            ("Num 5", key::KP_5),
            ("Numpad +", key::KP_Add),
            ("Num /", key::KP_Divide),
            ("Num Lock", key::Num_Lock),
            ("tilde", key::grave),
            ("numbersign", key::numbersign),
        ] {
            assert_eq!(parsed(text), (keysym, 0), "{text}");
        }
        assert_eq!(parsed("Ctrl++"), (key::plus, 1));
        assert_eq!(parsed("Alt+Numpad 5"), (key::KP_5, 1));
    }

    #[test]
    fn an_unknown_key_is_named() {
        assert!("Ctrl+F99".parse::<Hotkey>().unwrap_err().to_string().contains("\"F99\""));
        for bad in ["", "Ctrl+", "Hyper+F1", "Ctrl"] {
            assert!(bad.parse::<Hotkey>().is_err(), "{bad}");
        }
    }
}
