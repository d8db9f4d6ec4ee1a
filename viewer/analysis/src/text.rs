//! Numbers and outside text, as every report shows them.

/// Three figures and a unit.
pub fn time(ns: u64) -> String {
    scaled(ns, &[" ns", " µs", " ms", " s"])
}

pub fn count(number: u64) -> String {
    scaled(number, &["", "k", "M", "G"])
}

pub fn bytes(number: u64) -> String {
    scaled(number, &[" B", " kB", " MB", " GB"])
}

fn scaled(number: u64, units: &[&str; 4]) -> String {
    let step = (number.max(1).ilog10() / 3).min(3);
    let value = number as f64 / 1000_f64.powi(step as i32);
    let decimals = if step == 0 { 0 } else { usize::from(value < 100.0) + usize::from(value < 10.0) };
    format!("{value:.decimals$}{}", units[step as usize])
}

/// To one decimal; 0 of nothing.
pub fn percent(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { (part / whole * 1000.0).round() / 10.0 } else { 0.0 }
}

/// A program's text on one line of at most `width` characters, with nothing that a terminal would obey.
pub fn label(text: &str, width: usize) -> String {
    let shown = |c: char| {
        let steers = c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if steers { '\u{fffd}' } else { c }
    };
    if text.chars().nth(width).is_none() {
        return text.chars().map(shown).collect();
    }
    text.chars().take(width.saturating_sub(1)).map(shown).chain(['…']).collect()
}

/// Such as "1 draw" or "2 draws".
pub fn plural(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Whether each word of `search` is in one of the texts, whatever its case.
pub fn has_words(texts: &[&str], search: &str) -> bool {
    search
        .split_whitespace()
        .map(str::to_lowercase)
        .all(|word| texts.iter().any(|text| text.to_lowercase().contains(&word)))
}
