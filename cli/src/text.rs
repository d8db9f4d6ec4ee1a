//! Words for the terminal. Nothing here panics on a closed stream, or lets a game's text steer the terminal.

use retake_format::{Driver, Incomplete, Note, NoteKind};
use serde::Serialize;
use std::io::{self, Write};
use std::time::Duration;

/// One line on standard error, formatted as by `format!`, with control characters escaped.
macro_rules! say {
    ($($words:tt)*) => { $crate::text::say_line(&format!($($words)*)) };
}

pub fn say_line(line: &str) {
    // One write, so that the game's output cannot land inside the line.
    io::stderr().write_all(format!("retake: {}\n", printable(line)).as_bytes()).ok();
}

/// `text` with control and direction-changing characters written as escapes.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

pub fn say_lines(lines: &[String]) {
    lines.iter().for_each(|line| say_line(line));
}

pub fn print_json(document: &impl Serialize) -> anyhow::Result<()> {
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string_pretty(document)?)?)
}

pub fn size(bytes: u64) -> String {
    indicatif::DecimalBytes(bytes).to_string()
}

/// "1 draw", "2 draws".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn driver(driver: &Driver) -> String {
    format!("{}, {}", driver.device, driver.version)
}

pub fn incomplete(incomplete: &Incomplete) -> String {
    incomplete.to_string()
}

pub fn note(note: &Note) -> String {
    let kind = match note.kind {
        NoteKind::Unsupported => "unsupported",
        NoteKind::Approximate => "approximate",
        NoteKind::Hidden => "hidden",
        NoteKind::Remark => "note",
    };
    format!("{kind}: {}: {}", note.subject, note.detail)
}

/// Says each note, except that what was hidden from the program shares one line.
pub fn say_notes<'a>(notes: impl IntoIterator<Item = &'a Note>) {
    const NAMED: usize = 4;
    let (hidden, others): (Vec<_>, Vec<_>) = notes.into_iter().partition(|note| note.kind == NoteKind::Hidden);
    others.into_iter().for_each(|other| say_line(&note(other)));
    let names: Vec<&str> = hidden.iter().take(NAMED).map(|note| note.subject.as_str()).collect();
    match hidden.len() {
        0 => {}
        1..=NAMED => say!("hidden from the program: {}", names.join(", ")),
        all => say!("hidden from the program: {} and {} more (see `retake info`)", names.join(", "), all - NAMED),
    }
}

/// For clap: `2`, `0.5` or `2s`.
pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    const YEAR: f64 = 365.0 * 86400.0;
    let number = text.trim().trim_end_matches('s').trim_end().parse().ok();
    let seconds = number.filter(|seconds| (0.0..YEAR).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| "give a number of seconds, such as 5 or 0.5".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_cannot_reach_the_terminal() {
        assert_eq!(printable("é\x1b[2J\n\u{9b}\u{202e}"), "é\\u{1b}[2J\\n\\u{9b}\\u{202e}");
    }

    #[test]
    fn seconds_are_finite_and_not_negative() {
        assert_eq!(parse_seconds(" 1.5s"), Ok(Duration::from_millis(1500)));
        for bad in ["-1", "nan", "inf", "1e300", "1,5", "5ms", ""] {
            assert!(parse_seconds(bad).is_err(), "{bad}");
        }
    }
}
