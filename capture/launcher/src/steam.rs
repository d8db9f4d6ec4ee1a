//! Keeps what Steam sets for a game out of the launcher, which Steam starts in the game's place.
//!
//! Steam's overlay would hook the launcher and whatever else it starts, and its runtime's old libraries would stand in
//! for the system's.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

const OVERLAY: &str = "gameoverlayrenderer.so";
/// Each variable, and parts of the paths that Steam adds to it.
const LISTS: [(&str, &[&str]); 2] =
    [("LD_PRELOAD", &[OVERLAY]), ("LD_LIBRARY_PATH", &["/steam-runtime", "/ubuntu12_", "/steamapps/"])];

/// Where a variable's value waits for the game.
fn kept(variable: &str) -> String {
    format!("RETAKE_GAME_{variable}")
}

fn mentions(text: &[u8], part: &str) -> bool {
    text.windows(part.len()).any(|found| found == part.as_bytes())
}

/// Whether the game will have Steam's overlay, which takes F12 for its screenshots.
pub fn has_overlay() -> bool {
    let mut lists = ["LD_PRELOAD".to_owned(), kept("LD_PRELOAD")].into_iter().filter_map(std::env::var_os);
    lists.any(|list| mentions(list.as_bytes(), OVERLAY))
}

/// If Steam's libraries are in this process's environment, starts it again without them. A [`Launcher`](crate::Launcher)
/// gives them back to the game. Call it first: it returns only if there is nothing to do, or with why it could not.
pub fn restart_without_libraries() -> std::io::Result<()> {
    let changes: Vec<_> =
        LISTS.iter().filter_map(|(variable, parts)| Some((variable, cleaned(variable, parts)?))).collect();
    if changes.is_empty() {
        return Ok(());
    }
    let (mut command, mut arguments) = (Command::new(std::env::current_exe()?), std::env::args_os());
    command.arg0(arguments.next().unwrap_or_default()).args(arguments);
    for (variable, (whole, rest)) in changes {
        command.env(kept(variable), whole);
        if rest.is_empty() {
            command.env_remove(variable)
        } else {
            command.env(variable, rest)
        };
    }
    Err(command.exec())
}

/// The variable with and without Steam's paths, if it has any.
fn cleaned(variable: &str, parts: &[&str]) -> Option<(OsString, OsString)> {
    let is_steams = |path: &[u8]| parts.iter().any(|part| mentions(path, part));
    let whole = std::env::var_os(variable).filter(|whole| is_steams(whole.as_bytes()))?;
    let is_separator = |byte: &u8| *byte == b':' || (*byte == b' ' && variable == "LD_PRELOAD");
    let rest: Vec<_> =
        whole.as_bytes().split(is_separator).filter(|path| !path.is_empty() && !is_steams(path)).collect();
    let rest = OsStr::from_bytes(&rest.join(&b':')).to_owned();
    Some((whole, rest))
}

pub(crate) fn give_back_libraries(game: &mut Command) {
    for (variable, _) in LISTS {
        if let Some(whole) = std::env::var_os(kept(variable)) {
            game.env(variable, whole).env_remove(kept(variable));
        }
    }
}
