//! The near side: runs `ssh`, and says which of the many things that can go wrong did.

use super::{GREETING, Reply, Request, SUBCOMMAND, VERSION};
use crate::lines;
use crate::status::bad_input;
use anyhow::{Context, anyhow, bail};
use retake_replay::{Activity, MeasureRequest, Measurements};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::os::fd::AsFd;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::str::FromStr;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

/// Long enough to type a password.
const LOGIN_TIMEOUT: Duration = Duration::from_secs(120);
/// The far side reports ten times a second.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(30);
/// The measurements of 100,000 draws take about 50 MB.
const MAX_LINE_BYTES: u64 = 1 << 30;

#[derive(clap::Args)]
pub struct Ssh {
    /// The command that stands for ssh, with options, such as 'ssh -i KEY'
    #[arg(long = "ssh", value_name = "COMMAND", env = "RETAKE_SSH", default_value = "ssh")]
    command: String,
    /// The other machines' retake, if it is not on their PATH or in ~/.cargo/bin or ~/.local/bin
    #[arg(long, value_name = "PATH", env = "RETAKE_REMOTE", default_value = "retake")]
    remote_retake: String,
}

/// `[USER@]HOST[:PORT]`, a name from the ssh configuration, or `.` for this machine.
#[derive(Clone, PartialEq)]
pub struct Host(String);

impl FromStr for Host {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        // Some ssh configurations hand the name to a shell.
        let is_plain = |letter: char| letter.is_alphanumeric() || "@.:-_[]%/+".contains(letter);
        let is_valid =
            text.chars().all(is_plain) && text.split('@').all(|part| !part.is_empty() && !part.starts_with('-'));
        is_valid.then(|| Self(text.to_owned())).ok_or("write [USER@]HOST[:PORT], and give --on once for each machine")
    }
}

impl Host {
    pub fn name(&self) -> &str {
        &self.0
    }

    pub fn is_local(&self) -> bool {
        self.0 == "."
    }

    /// ssh takes a port only in a URI.
    fn destination(&self) -> String {
        let has_port = self.0.rsplit_once(':').is_some_and(|(host, port)| {
            port.parse::<u16>().is_ok() && (!host.contains(':') || (host.ends_with(']') && !host.contains('/')))
        });
        if has_port { format!("ssh://{}", self.0) } else { self.0.clone() }
    }
}

pub struct Connection {
    ssh: Child,
    lines: Receiver<Vec<u8>>,
    errors: File,
}

impl Connection {
    pub fn open(host: &Host, ssh: &Ssh) -> anyhow::Result<Self> {
        let words = shlex::split(&ssh.command).filter(|words| !words.is_empty());
        let words = words.ok_or_else(|| bad_input("--ssh is not a command"))?;
        let errors = tempfile::tempfile()?;
        let mut child = Command::new(&words[0])
            .args(&words[1..])
            .args(["-T", "-o", "ConnectTimeout=20", "--", &host.destination(), &remote_command(&ssh.remote_retake)?])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(errors.try_clone()?)
            .spawn()
            .with_context(|| format!("cannot run {}", words[0]))?;
        let mut output = BufReader::new(child.stdout.take().context("ssh has no output")?);
        let (sender, lines) = sync_channel(1);
        std::thread::spawn(move || {
            let mut line = Vec::new();
            while (&mut output).take(MAX_LINE_BYTES).read_until(b'\n', &mut line).is_ok()
                && line.ends_with(b"\n")
                && sender.send(std::mem::take(&mut line)).is_ok()
            {}
        });
        let mut connection = Self { ssh: child, lines, errors };
        connection.await_greeting(&ssh.remote_retake)?;
        Ok(connection)
    }

    fn await_greeting(&mut self, binary: &str) -> anyhow::Result<()> {
        let deadline = Instant::now() + LOGIN_TIMEOUT;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            match self.lines.recv_timeout(left) {
                Ok(line) => match String::from_utf8_lossy(&line).trim_end().strip_prefix(GREETING) {
                    Some(VERSION) => return Ok(()),
                    Some(other) => {
                        bail!("it has Retake {other}, and this is {VERSION}; install the same version on both")
                    }
                    None => {}
                },
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => match self.end() {
                    (Some(127), _) => {
                        bail!("{binary} was not found there; install Retake, or give --remote-retake PATH")
                    }
                    (Some(255) | None, why) => bail!("cannot connect: {why}"),
                    (_, why) => bail!("its {binary} did not answer as Retake {VERSION} does: {why}"),
                },
            }
        }
        bail!("Retake did not answer there within {} s", LOGIN_TIMEOUT.as_secs())
    }

    /// Sends the capture, and waits for its measurements.
    pub fn measure(
        &mut self,
        path: &Path,
        measure: MeasureRequest,
        mut on_progress: impl FnMut(&Activity),
    ) -> anyhow::Result<Measurements> {
        let capture = File::open(path)?;
        let capture_bytes = capture.metadata()?.len();
        let mut input =
            File::from(self.ssh.stdin.as_ref().context("the connection was lost")?.as_fd().try_clone_to_owned()?);
        // On a thread, so that a stalled line shows as silence. If it fails, the far side's end says why.
        std::thread::spawn(move || {
            lines::send(&mut input, &Request { measure, capture_bytes })?;
            io::copy(&mut capture.take(capture_bytes), &mut input)
        });
        loop {
            let line = self.lines.recv_timeout(SILENCE_TIMEOUT).map_err(|error| match error {
                RecvTimeoutError::Timeout => {
                    anyhow!("the connection was lost: silent for {} s", SILENCE_TIMEOUT.as_secs())
                }
                RecvTimeoutError::Disconnected => anyhow!("the connection was lost: {}", self.end().1),
            })?;
            match serde_json::from_slice(&line).context("its answer is not one of this version of Retake")? {
                Reply::Progress(activity) => on_progress(&activity),
                Reply::Done(measurements) => return Ok(measurements),
                Reply::Failed { message, bad_input: true } => return Err(bad_input(message)),
                Reply::Failed { message, .. } => bail!(message),
            }
        }
    }

    /// ssh's status, and its last words.
    fn end(&mut self) -> (Option<i32>, String) {
        drop(self.ssh.stdin.take());
        let deadline = Instant::now() + Duration::from_secs(5);
        while self.ssh.try_wait().is_ok_and(|status| status.is_none()) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
        }
        self.ssh.kill().ok();
        let status = self.ssh.wait().ok();
        let mut bytes = Vec::new();
        self.errors.rewind().and_then(|()| self.errors.read_to_end(&mut bytes)).ok();
        let text = String::from_utf8_lossy(&bytes);
        let words: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let silent = || format!("ssh {}", status.map_or("ended".to_owned(), retake_host::describe_end));
        let why = if words.is_empty() { silent() } else { words[words.len().saturating_sub(3)..].join(" ") };
        (status.and_then(|status| status.code()), why)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.ssh.kill().ok();
        self.ssh.wait().ok();
    }
}

/// For any login shell. A login without a terminal often lacks the user's own folders in its `PATH`.
fn remote_command(binary: &str) -> anyhow::Result<String> {
    let binary = binary.strip_prefix("~/").map_or(binary.to_owned(), |rest| format!("./{rest}"));
    let script = format!(r#"PATH="$PATH:$HOME/.cargo/bin:$HOME/.local/bin"; exec "$0" {SUBCOMMAND}"#);
    Ok(format!("sh -c '{script}' {}", shlex::try_quote(&binary)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_port_makes_a_uri_and_an_ipv6_address_does_not() {
        for (typed, destination) in [
            ("ann@box", "ann@box"),
            ("ann@box:2222", "ssh://ann@box:2222"),
            ("ssh://box:2222", "ssh://box:2222"),
            ("fe80::1", "fe80::1"),
            ("[::1]:22", "ssh://[::1]:22"),
        ] {
            assert_eq!(typed.parse::<Host>().unwrap().destination(), destination);
        }
    }

    #[test]
    fn a_host_is_never_an_option_or_a_command() {
        for bad in ["", "-F", "ann@-F", "a b", "a;b", "$(a)", "a,b", "ann@"] {
            assert!(bad.parse::<Host>().is_err(), "{bad}");
        }
    }
}
