//! Compiles a Wayland keymap for a shim, whose program may not have loaded libxkbcommon.

use retake_runtime::keys::Keymap;
use std::ffi::CString;
use xkbcommon_dl::{XkbCommon, xkb_context_flags, xkb_keymap, xkb_keymap_compile_flags, xkb_keymap_format};

/// XKB's key codes are the kernel's plus this.
const KEYCODE_OFFSET: u32 = 8;
/// The kernel's `KEY_MAX`.
const LAST_KEY: u32 = 0x2ff;

/// The text ends at its first zero.
pub fn compile(text: &[u8]) -> Result<Keymap, String> {
    let xkb = xkbcommon_dl::xkbcommon_option().ok_or("libxkbcommon.so.0 is missing or too old")?;
    let text: Vec<_> = text.iter().map_while(|byte| std::num::NonZero::new(*byte)).collect();
    let text = CString::from(text);
    // SAFETY: the call takes only flags. A compositor's keymap is whole, and includes no file.
    let context = unsafe { (xkb.xkb_context_new)(xkb_context_flags::XKB_CONTEXT_NO_DEFAULT_INCLUDES) };
    if context.is_null() {
        return Err("out of memory".to_owned());
    }
    let (format, flags) =
        (xkb_keymap_format::XKB_KEYMAP_FORMAT_TEXT_V1, xkb_keymap_compile_flags::XKB_KEYMAP_COMPILE_NO_FLAGS);
    // SAFETY: the context and the text are live, and a keymap holds its own reference to the context.
    let keymap = unsafe {
        let keymap = (xkb.xkb_keymap_new_from_string)(context, text.as_ptr(), format, flags);
        (xkb.xkb_context_unref)(context);
        keymap
    };
    if keymap.is_null() {
        return Err("libxkbcommon cannot compile the compositor's keymap".to_owned());
    }
    // SAFETY: the keymap is live until it is released here.
    unsafe {
        let keys = (0..=LAST_KEY).map(|key| (key, keysyms(xkb, keymap, key + KEYCODE_OFFSET)));
        let keys = keys.filter(|(_, keysyms)| !keysyms.is_empty()).collect();
        (xkb.xkb_keymap_unref)(keymap);
        Ok(keys)
    }
}

/// # Safety
/// The keymap is live.
unsafe fn keysyms(xkb: &XkbCommon, keymap: *mut xkb_keymap, keycode: u32) -> Vec<u32> {
    let mut keysyms = Vec::new();
    // SAFETY: an unknown key has no layouts, and the keymap owns as many keysyms as it says.
    unsafe {
        for layout in 0..(xkb.xkb_keymap_num_layouts_for_key)(keymap, keycode) {
            for level in 0..(xkb.xkb_keymap_num_levels_for_key)(keymap, keycode, layout) {
                let mut found = std::ptr::null();
                let count = (xkb.xkb_keymap_key_get_syms_by_level)(keymap, keycode, layout, level, &mut found);
                keysyms.extend((0..count as usize).map(|index| found.add(index).read()));
            }
        }
    }
    keysyms
}

#[cfg(test)]
mod tests {
    use super::*;
    use xkeysym::key;

    #[test]
    fn a_key_has_the_kernels_code_and_the_keysyms_of_every_layout() {
        let text = b"xkb_keymap {
            xkb_keycodes { <AC01> = 38; <FK12> = 96; };
            xkb_types { type \"ONE_LEVEL\" { modifiers = none; }; };
            xkb_compat { };
            xkb_symbols { key <AC01> { [ a ], [ Cyrillic_ef ] }; key <FK12> { [ F12 ] }; };
        };\0";
        assert_eq!(compile(text), Ok(Keymap::from([(30, vec![key::a, key::Cyrillic_ef]), (88, vec![key::F12])])));
    }

    #[test]
    fn a_broken_keymap_is_an_error() {
        assert!(compile(b"xkb_keymap {").unwrap_err().contains("cannot compile"));
    }
}
