//! Decides when the hotkey has been pressed: in the launcher for X11, and in a shim for Wayland.

use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// A key and its modifiers, as keysyms.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chord {
    pub keysym: u32,
    /// For each modifier that must be down, the keys that hold it. Others may be down too, as they are in play.
    pub modifiers: Vec<Vec<u32>>,
}

/// The keysyms on each key, in all its layouts and levels, by the kernel's code for the key.
pub type Keymap = HashMap<u32, Vec<u32>>;

/// The keysyms on each key that is down. Kept from events: by the time anyone could ask, a quick tap is over.
#[derive(Default)]
pub struct KeysDown(HashMap<u32, Vec<u32>>);

impl KeysDown {
    /// Returns whether this press completes `chord`. A repeat does not.
    pub fn press(&mut self, keycode: u32, keysyms: Vec<u32>, chord: &Chord) -> bool {
        let is_down = |modifier: &Vec<u32>| self.0.values().flatten().any(|keysym| modifier.contains(keysym));
        let completes = keysyms.contains(&chord.keysym) && chord.modifiers.iter().all(is_down);
        self.0.insert(keycode, keysyms).is_none() && completes
    }

    pub fn release(&mut self, keycode: u32) {
        self.0.remove(&keycode);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chord_needs_its_modifiers_and_a_fresh_press() {
        let chord = Chord { keysym: 9, modifiers: vec![vec![1, 2]] };
        let mut keys = KeysDown::default();
        assert!(!keys.press(90, vec![9], &chord));
        keys.release(90);
        assert!(!keys.press(20, vec![2], &chord) && !keys.press(50, vec![5], &chord));
        assert!(keys.press(90, vec![9], &chord));
        assert!(!keys.press(90, vec![9], &chord));
        keys.release(90);
        keys.release(20);
        assert!(!keys.press(90, vec![9], &chord));
    }
}
