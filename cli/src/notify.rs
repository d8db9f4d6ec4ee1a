//! Tells a player who cannot see the terminal, through the desktop's notifications.

use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};

/// It does not wait, and a desktop with no such service is no fault. The launcher reaps what this starts.
pub fn show(title: &str, text: &str) {
    let has_socket = std::env::var_os("XDG_RUNTIME_DIR").is_some_and(|folder| Path::new(&folder).join("bus").exists());
    if !has_socket && std::env::var_os("DBUS_SESSION_BUS_ADDRESS").is_none() {
        return;
    }
    // A notification's text is markup, and `notify-send` also reads escapes in it.
    let text = crate::text::printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('\\', "&#92;");
    let start = |program: &str, arguments: &[&str]| {
        Command::new(program).args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
    };
    const SERVICE: &str = "org.freedesktop.Notifications";
    let started =
        start("notify-send", &["--app-name=Retake", "--", title, &text]).or_else(|error| match error.kind() {
            ErrorKind::NotFound => {
                let call = [
                    "--user",
                    "--timeout=2",
                    "--",
                    "call",
                    SERVICE,
                    "/org/freedesktop/Notifications",
                    SERVICE,
                    "Notify",
                ];
                start(
                    "busctl",
                    &[&call[..], &["susssasa{sv}i", "Retake", "0", "", title, &text, "0", "0", "-1"]].concat(),
                )
            }
            _ => Err(error),
        });
    tracing::debug!(started = ?started.map(|child| child.id()), "notified the desktop");
}
