//! The log that `-v` and `RETAKE_LOG` turn on. It goes to standard error.

use crate::status::bad_input;
use crate::text::printable;
use retake_replayer::LOG_VARIABLE;
use std::io::{self, Write};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// The filter that `RETAKE_LOG` holds, unless it is unset or empty.
pub fn chosen() -> anyhow::Result<Option<Targets>> {
    let text = std::env::var_os(LOG_VARIABLE).unwrap_or_default();
    let text = Some(text.to_string_lossy()).filter(|text| !text.trim().is_empty());
    let help = "give a level (error, warn, info, debug, trace or off) or a list such as info,retake_replay=trace";
    text.map(|text| parse(&text).ok_or_else(|| bad_input(format!("{LOG_VARIABLE} is \"{text}\"; {help}")))).transpose()
}

fn parse(text: &str) -> Option<Targets> {
    let text: String = text.split_whitespace().collect::<String>().to_lowercase().replace('-', "_");
    let text = match text.as_str() {
        "1" | "on" | "true" | "yes" => "debug",
        "false" | "no" => "off",
        other => other,
    };
    // Any other word would be taken for a module's name, and silently log nothing.
    text.parse().ok().filter(|targets: &Targets| targets.iter().all(|(target, _)| target.starts_with("retake")))
}

/// The filter for so many `-v`s.
pub fn verbose(times: u8) -> Option<Targets> {
    (times > 0).then(|| Targets::new().with_default(if times == 1 { Level::DEBUG } else { Level::TRACE }))
}

pub fn start(filter: Targets) {
    let lines = tracing_subscriber::fmt::layer().with_writer(|| Line(Vec::new()));
    tracing_subscriber::registry().with(lines).with(filter).init();
}

/// One event, written at once and with a game's text unable to steer the terminal.
struct Line(Vec<u8>);

impl Write for Line {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        let line = printable(String::from_utf8_lossy(&self.0).trim_end()) + "\n";
        io::stderr().write_all(line.as_bytes()).ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_spellings_work_and_a_word_that_would_log_nothing_is_refused() {
        let logs =
            |text: &str, level| parse(text).map(|targets| targets.would_enable("retake_replay::measure", &level));
        for text in ["debug", " DEBUG ", "1", "true", "retake", "warn, retake-replay=trace"] {
            assert_eq!(logs(text, Level::DEBUG), Some(true), "{text}");
        }
        for text in ["info", "0", "off", "retake_launcher=trace"] {
            assert_eq!(logs(text, Level::DEBUG), Some(false), "{text}");
        }
        for text in ["verbose", "/tmp/retake.log", "retake=loud"] {
            assert_eq!(logs(text, Level::ERROR), None, "{text}");
        }
    }
}
