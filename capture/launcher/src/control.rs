//! Lists and triggers this user's launchers from another process: lines of JSON, on a socket in each session folder.

use crate::error::Error;
use crate::session_folder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

const SOCKET: &str = "control.socket";
/// A launcher answers within its tick, unless it is suspended.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);
/// Whoever connects sends a request at once.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(1);

/// A process that can be asked for a capture.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Process {
    pub pid: u32,
    pub program: String,
    /// `opengl` or `vulkan`; none while the launched program has yet to render.
    pub api: Option<String>,
    pub frames: u64,
    pub launcher_pid: u32,
    /// The process that the launcher started, which may be a script.
    pub launched_pid: u32,
}

/// The launchers that were running, and could capture, when they were looked for.
#[derive(Debug, Default)]
pub struct Launchers {
    /// Each one's folder and processes.
    answering: Vec<(PathBuf, Vec<Process>)>,
    /// The folders of those that did not answer in time, as a suspended one does not.
    pub silent: Vec<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TriggerError {
    #[error("no program is armed; start one with `retake run -- PROGRAM`")]
    NoLauncher,
    #[error("process {0} is not armed; `retake ps` lists those that are")]
    UnknownProcess(u32),
    #[error("several programs are armed; name one of {}", names(.0))]
    Ambiguous(Vec<Process>),
    #[error("the program or its launcher stopped before the capture was made")]
    Lost(#[source] Option<io::Error>),
    /// The launcher's reason, in lines.
    #[error("{}", .0.join("\n"))]
    NotCaptured(Vec<String>),
}

fn names(processes: &[Process]) -> String {
    processes.iter().map(|process| format!("{} ({})", process.pid, process.program)).collect::<Vec<_>>().join(", ")
}

impl Launchers {
    pub fn find() -> Result<Self, Error> {
        let mut found = Self::default();
        for folder in session_folder::list_live()? {
            match Connection::ask(&folder, &Request::List).and_then(|mut connection| connection.receive()) {
                Ok(Reply::List(processes)) => found.answering.push((folder, processes)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => found.silent.push(folder),
                answer => tracing::debug!(?folder, ?answer, "a launcher only monitors, or is just starting or ending"),
            }
        }
        Ok(found)
    }

    pub fn processes(&self) -> impl Iterator<Item = &Process> {
        self.answering.iter().flat_map(|(_, processes)| processes)
    }

    /// Asks for a capture, waits for it, and returns its path.
    ///
    /// `pid` is any of a [`Process`]'s three. It is not needed when there is only one launcher.
    pub fn trigger(&self, pid: Option<u32>) -> Result<PathBuf, TriggerError> {
        let is_named = |process: &Process| {
            pid.is_none_or(|pid| [process.pid, process.launcher_pid, process.launched_pid].contains(&pid))
        };
        let named: Vec<_> = self.answering.iter().filter(|(_, processes)| processes.iter().any(is_named)).collect();
        let (folder, processes) = match named[..] {
            [launcher] => launcher,
            [] => return Err(pid.map_or(TriggerError::NoLauncher, TriggerError::UnknownProcess)),
            _ => return Err(TriggerError::Ambiguous(named.iter().flat_map(|(_, all)| all.clone()).collect())),
        };
        let renders = |pid: &u32| processes.iter().any(|process| process.pid == *pid && process.api.is_some());
        let asked = Connection::ask(folder, &Request::Trigger(pid.filter(renders)));
        let mut connection = asked.map_err(|error| TriggerError::Lost(Some(error)))?;
        loop {
            match connection.receive() {
                Ok(Reply::Captured(path)) => return Ok(path.into()),
                Ok(Reply::CapturedAt(path)) => return Ok(path.into()),
                Ok(Reply::Failed(lines)) => return Err(TriggerError::NotCaptured(lines)),
                Ok(Reply::Working | Reply::List(_)) => {}
                Err(error) => {
                    tracing::debug!(%error, "the launcher's replies ended");
                    return Err(TriggerError::Lost(None));
                }
            }
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Request {
    List,
    /// Capture in this process, or in every one that renders.
    Trigger(Option<u32>),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Reply {
    List(Vec<Process>),
    /// Sent every second until there is an outcome.
    Working,
    Captured(String),
    /// For a path that is not UTF-8.
    CapturedAt(std::ffi::OsString),
    /// Why not, in lines.
    Failed(Vec<String>),
}

pub(crate) struct Connection(BufReader<UnixStream>);

impl Connection {
    fn new(stream: UnixStream, timeout: Duration) -> io::Result<Self> {
        stream.set_read_timeout(Some(timeout))?;
        stream.set_write_timeout(Some(timeout))?;
        Ok(Self(BufReader::new(stream)))
    }

    fn ask(folder: &Path, request: &Request) -> io::Result<Self> {
        let mut connection = Self::new(UnixStream::connect(folder.join(SOCKET))?, ANSWER_TIMEOUT)?;
        connection.send(request)?;
        Ok(connection)
    }

    /// Whoever asked may have gone, which is no concern of the launcher's.
    pub fn reply(&mut self, reply: &Reply) {
        if let Err(error) = self.send(reply) {
            tracing::debug!(%error, ?reply, "a reply was not delivered");
        }
    }

    fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        self.0.get_mut().write_all((serde_json::to_string(message)? + "\n").as_bytes())
    }

    /// The end of the stream is an error too.
    fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let mut line = Vec::new();
        self.0.read_until(b'\n', &mut line)?;
        Ok(serde_json::from_slice(&line)?)
    }
}

/// The launcher's end.
pub(crate) struct Listener(UnixListener);

impl Listener {
    pub fn bind(folder: &Path) -> Result<Self, Error> {
        let socket = folder.join(SOCKET);
        let listener = UnixListener::bind(&socket).map_err(Error::file("listen on", &socket))?;
        listener.set_nonblocking(true).map_err(Error::file("listen on", &socket))?;
        Ok(Self(listener))
    }

    /// A request that is waiting, if there is one.
    pub fn accept(&self) -> Option<(Request, Connection)> {
        let mut connection = Connection::new(self.0.accept().ok()?.0, REQUEST_TIMEOUT).ok()?;
        let request = connection.receive();
        tracing::debug!(?request, "another process connected");
        Some((request.ok()?, connection))
    }
}
