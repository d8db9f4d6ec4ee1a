//! Text from a program, made safe for a terminal.

fn steers_terminals(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The same JSON with escapes for those of such characters that JSON itself lets through.
pub fn harmless_json(json: String) -> String {
    let is_raw = |character: char| character >= '\x7f' && steers_terminals(character);
    if !json.contains(is_raw) {
        return json;
    }
    json.chars().map(|it| if is_raw(it) { format!("\\u{:04x}", u32::from(it)) } else { it.into() }).collect()
}

/// `text` with control and direction-changing characters written as escapes.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if steers_terminals(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_cannot_reach_the_terminal() {
        let label = "é\x1b\x7f\u{9b}\u{202e}";
        let json = harmless_json(serde_json::to_string(label).unwrap());
        assert_eq!(
            (&*json, &*serde_json::from_str::<String>(&json).unwrap()),
            (r#""é\u001b\u007f\u009b\u202e""#, label)
        );
        assert_eq!(printable("é\x1b[2J\n\u{9b}\u{202e}"), "é\\u{1b}[2J\\n\\u{9b}\\u{202e}");
    }
}
