//! A program's text, as reports show it.

use retake_analysis::text::label;

#[test]
fn nothing_in_a_label_steers_a_terminal_or_reorders_its_line() {
    for steering in ['\x1b', '\r', '\n', '\x7f', '\u{9b}', '\u{202e}', '\u{2066}'] {
        let text = format!("a{steering}bcd");
        assert_eq!([label(&text, 5), label(&text, 4)], ["a\u{fffd}bcd", "a\u{fffd}b…"], "{steering:?}");
    }
}
