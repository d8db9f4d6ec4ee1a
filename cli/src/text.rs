//! Words for the terminal. Nothing here panics on a closed stream, or lets a game's text steer the terminal.

pub use retake_host::parse_seconds;
pub use retake_report::text::printable;

use retake_format::{Driver, Note, NoteKind};
use serde::Serialize;
use std::io::{self, Write};

/// One line on standard error, formatted as by `format!`, with control characters escaped.
macro_rules! say {
    ($($words:tt)*) => { $crate::text::say_line(&format!($($words)*)) };
}

pub fn say_line(line: &str) {
    // One write, so that the game's output cannot land inside the line.
    io::stderr().write_all(format!("retake: {}\n", printable(line)).as_bytes()).ok();
}

pub fn say_lines(lines: &[String]) {
    lines.iter().for_each(|line| say_line(line));
}

pub fn print_json(document: &impl Serialize) -> anyhow::Result<()> {
    Ok(writeln!(io::stdout(), "{}", retake_report::text::harmless_json(serde_json::to_string_pretty(document)?))?)
}

/// As JSON or as text. The text has the warning about a wrong picture in it, and for JSON it is said beside.
pub fn print_report<D: Serialize>(
    json: bool,
    document: &D,
    text: impl FnOnce(&D) -> String,
    (name, picture): (&str, &retake_replay::PictureCheck),
) -> anyhow::Result<std::process::ExitCode> {
    if json {
        crate::commands::profile::warn_if_wrong(name, picture);
        print_json(document)?;
    } else {
        io::stdout().write_all(text(document).as_bytes())?;
    }
    Ok(std::process::ExitCode::SUCCESS)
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
