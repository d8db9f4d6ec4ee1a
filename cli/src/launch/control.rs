//! How `retake ps` and `retake trigger` talk to launchers: lines of JSON, on a socket in each private session folder.

use super::folder;
use crate::lines;
use serde::{Deserialize, Serialize};
use std::io::{self, BufReader, ErrorKind};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

const SOCKET: &str = "control.socket";
/// A launcher answers within its tick, unless it is suspended.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Serialize, Deserialize)]
pub enum Request {
    List,
    /// Capture in this process, or in every one that renders.
    Trigger(Option<u32>),
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    List(Vec<Armed>),
    /// Sent every second until there is an outcome.
    Working,
    Captured(String),
    /// Why not, in lines.
    Failed(Vec<String>),
}

/// A process that can be asked for a capture.
#[derive(Clone, Serialize, Deserialize)]
pub struct Armed {
    pub pid: u32,
    pub program: String,
    /// `opengl` or `vulkan`; none while the launched program has yet to render.
    pub api: Option<String>,
    pub frames: u64,
    pub launcher_pid: u32,
    /// The process that the launcher started, which may be a script.
    pub launched_pid: u32,
}

/// One end of a conversation.
pub struct Line(BufReader<UnixStream>);

impl Line {
    fn new(stream: UnixStream, timeout: Duration) -> io::Result<Self> {
        stream.set_read_timeout(Some(timeout))?;
        stream.set_write_timeout(Some(timeout))?;
        Ok(Self(BufReader::new(stream)))
    }

    pub fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        lines::send(self.0.get_mut(), message)
    }

    pub fn receive<T: serde::de::DeserializeOwned>(&mut self) -> io::Result<T> {
        lines::receive(&mut self.0)
    }
}

/// The launcher's end.
pub struct Listener(UnixListener);

impl Listener {
    pub fn bind(session: &Path) -> io::Result<Self> {
        let listener = UnixListener::bind(session.join(SOCKET))?;
        listener.set_nonblocking(true)?;
        Ok(Self(listener))
    }

    /// A request that is waiting, if there is one.
    pub fn accept(&self) -> Option<(Request, Line)> {
        let mut line = Line::new(self.0.accept().ok()?.0, Duration::from_secs(1)).ok()?;
        Some((line.receive().ok()?, line))
    }
}

/// A running launcher, as others see it.
pub struct Session {
    folder: PathBuf,
    pub armed: Vec<Armed>,
}

impl Session {
    pub fn ask(&self, request: &Request) -> io::Result<Line> {
        let mut line = Line::new(UnixStream::connect(self.folder.join(SOCKET))?, ANSWER_TIMEOUT)?;
        line.send(request)?;
        Ok(line)
    }
}

/// This user's launchers.
pub fn sessions() -> anyhow::Result<Vec<Session>> {
    let mut sessions = Vec::new();
    for folder in folder::live_sessions()? {
        let mut session = Session { folder, armed: Vec::new() };
        match session.ask(&Request::List).and_then(|mut line| line.receive()) {
            Ok(Reply::List(armed)) => {
                session.armed = armed;
                sessions.push(session);
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                say!("the launcher of {} does not answer: is it suspended?", session.folder.display());
            }
            // It only monitors, or is just starting or ending.
            _ => {}
        }
    }
    Ok(sessions)
}
