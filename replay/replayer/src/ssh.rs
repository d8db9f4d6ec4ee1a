//! Reaches another machine through the user's own `ssh`, with no daemon and no port, and says which of the many things
//! that can go wrong did.

use crate::Error;
use crate::link::{End, Limits, Link};
use crate::local::{LOG_VARIABLE, Subject, log_filter};
use crate::protocol::{Request, VERSION};
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::str::FromStr;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

/// The `retake` subcommand that runs [`serve_remote`](crate::serve_remote).
pub const REMOTE_SUBCOMMAND: &str = "remote";
/// The far side's first line is this and its version. Login scripts may print anything before it.
pub const GREETING: &str = "retake-remote ";
const MAX_BYTES_BEFORE_GREETING: u64 = 1 << 20;
/// Long enough to type a password.
const LOGIN_TIMEOUT: Duration = Duration::from_secs(120);
/// The far side reports ten times a second.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone, Debug)]
pub struct Ssh {
    /// The command that stands for ssh, with options, in a shell's quoting.
    pub command: String,
    /// The other machine's `retake`.
    pub remote_retake: String,
}

impl Default for Ssh {
    fn default() -> Self {
        Self { command: "ssh".into(), remote_retake: "retake".into() }
    }
}

/// `[USER@]HOST[:PORT]`, a name from the ssh configuration, or `.` for this machine.
#[derive(Clone, Debug, PartialEq)]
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
    pub link: Link,
    login: Login,
}

/// The ssh process, and a file with what it prints on standard error.
struct Login {
    ssh: Child,
    errors: File,
}

impl Connection {
    pub fn open(host: &Host, ssh: &Ssh) -> Result<Self, Error> {
        let words = shlex::split(&ssh.command).filter(|words| !words.is_empty());
        let words = words.ok_or_else(|| Error::BadInput("--ssh is not a command".into()))?;
        let failed = || Error::failed(format!("cannot run {}", words[0]));
        let errors = tempfile::tempfile().map_err(failed())?;
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).args(["-T", "-o", "ConnectTimeout=20", "--", &host.destination()]);
        command.arg(remote_command(&ssh.remote_retake)?).stdin(Stdio::piped()).stdout(Stdio::piped());
        tracing::debug!(?command, "logging in");
        let mut child = command.stderr(errors.try_clone().map_err(failed())?).spawn().map_err(failed())?;
        let (input, output) = child.stdout.take().zip(child.stdin.take()).expect("both are piped");
        let mut login = Login { ssh: child, errors };
        let input = login.await_greeting(input, &ssh.remote_retake)?;
        // The far side watches its own replay for hangs.
        Ok(Self { link: Link::new(input, output, Limits { stall: Duration::MAX, silence: SILENCE_TIMEOUT }), login })
    }

    pub fn load(&self, subject: &Subject) -> Result<(), Error> {
        let file = File::open(subject.path()).map_err(retake_format::Error::from)?;
        let bytes = file.metadata().map_err(retake_format::Error::from)?.len();
        self.link.send(Request::Load { device: subject.device.clone(), bytes }, Some(file.take(bytes)));
        Ok(())
    }

    pub fn explain(&mut self, end: End) -> Error {
        let why = match end {
            End::Failed { error, .. } => return error,
            End::Cancelled => return Error::Cancelled,
            End::Stalled(_) | End::Silent => format!("silent for {} s", SILENCE_TIMEOUT.as_secs()),
            End::Closed => self.login.end().1,
        };
        Error::Connection(format!("the connection was lost: {why}"))
    }
}

impl Login {
    /// Returns what follows the greeting.
    fn await_greeting(&mut self, input: ChildStdout, binary: &str) -> Result<BufReader<ChildStdout>, Error> {
        let (sender, greeted) = channel();
        std::thread::spawn(move || {
            let mut input = BufReader::new(input);
            let mut lines = (&mut input).take(MAX_BYTES_BEFORE_GREETING).split(b'\n').map_while(Result::ok);
            let version = lines
                .find_map(|line| String::from_utf8_lossy(&line).trim_end().strip_prefix(GREETING).map(str::to_owned));
            version.map(|version| sender.send((version, input)))
        });
        Err(Error::Connection(match greeted.recv_timeout(LOGIN_TIMEOUT) {
            Ok((version, input)) if version == VERSION => return Ok(input),
            Ok((other, _)) => format!("it has Retake {other}, and this is {VERSION}; install the same version on both"),
            Err(RecvTimeoutError::Timeout) => {
                format!("Retake did not answer there within {} s", LOGIN_TIMEOUT.as_secs())
            }
            Err(RecvTimeoutError::Disconnected) => match self.end() {
                (Some(127), _) => format!("{binary} was not found there; install Retake, or give --remote-retake PATH"),
                (Some(255) | None, why) => format!("cannot connect: {why}"),
                (_, why) => format!("its {binary} did not answer as Retake {VERSION} does: {why}"),
            },
        }))
    }

    /// ssh's status, and its last words.
    fn end(&mut self) -> (Option<i32>, String) {
        let deadline = Instant::now() + Duration::from_secs(5);
        while self.ssh.try_wait().is_ok_and(|status| status.is_none()) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
        }
        self.ssh.kill().ok();
        let status = self.ssh.wait().ok();
        let text = self.printed();
        let words: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let silent = || format!("ssh {}", status.map_or("ended".to_owned(), retake_host::describe_end));
        let why = if words.is_empty() { silent() } else { words[words.len().saturating_sub(3)..].join(" ") };
        (status.and_then(|status| status.code()), why)
    }

    fn printed(&mut self) -> String {
        let mut bytes = Vec::new();
        self.errors.rewind().and_then(|()| self.errors.read_to_end(&mut bytes)).ok();
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

impl Drop for Login {
    fn drop(&mut self) {
        self.ssh.kill().ok();
        self.ssh.wait().ok();
        self.printed().lines().for_each(|line| tracing::info!("the other machine: {line}"));
    }
}

/// For any login shell. A login without a terminal often lacks the user's own folders in its `PATH`.
fn remote_command(binary: &str) -> Result<String, Error> {
    let binary = binary.strip_prefix("~/").map_or(binary.to_owned(), |rest| format!("./{rest}"));
    let script =
        format!(r#"PATH="$PATH:$HOME/.cargo/bin:$HOME/.local/bin"; {LOG_VARIABLE}="$1" exec "$0" {REMOTE_SUBCOMMAND}"#);
    let words = shlex::try_join([&*binary, &log_filter().unwrap_or_default()]);
    Ok(format!("sh -c '{script}' {}", words.map_err(|error| Error::BadInput(format!("--remote-retake: {error}")))?))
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
