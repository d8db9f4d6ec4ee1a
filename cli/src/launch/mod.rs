//! The launcher: starts a program under the shims, and serves them for as long as anything under it may render.
//!
//! A command drives it by calling [`Launcher::next_event`] until [`Event::Ended`]. Hotkeys, signals, the writing of
//! captures and the lines that report them are dealt with here.

pub mod control;
mod destination;
mod executable;
mod explain;
pub mod folder;
mod hotkey;
mod program;
mod receive;
mod requests;
mod server;
pub mod shims;
mod spool;
pub mod x11;

pub use destination::Destination;
pub use hotkey::Hotkey;
pub use program::describe_end;
pub use receive::Outcome;

use anyhow::Context;
use program::Program;
use retake_runtime::wire::{Client, Message, Window};
use retake_runtime::{CONFIG_VARIABLE, Config, Page};
use server::Server;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(20);

/// How long the processes that a program leaves behind may take to start rendering.
const DEFAULT_LINGER: Duration = Duration::from_secs(20);

pub struct Launch {
    pub command: Vec<OsString>,
    /// The launcher fills in the folder.
    pub config: Config,
    /// Without one, nothing is captured.
    pub destination: Option<Destination>,
    pub hotkey: Option<Hotkey>,
    /// Keeps standard output for Retake's own document.
    pub stdout_to_stderr: bool,
    /// Set for the program only.
    pub environment: Vec<(OsString, OsString)>,
    pub linger: Duration,
}

impl Launch {
    pub fn new(command: Vec<OsString>) -> Self {
        Self {
            command,
            config: Config { frames: 1, ..Config::default() },
            destination: None,
            hotkey: None,
            stdout_to_stderr: false,
            environment: Vec::new(),
            linger: DEFAULT_LINGER,
        }
    }
}

pub enum Event {
    /// Nothing for the caller, who may look at its clock.
    Quiet,
    /// The payload of a [`Message::Measured`]. They come in the order that they were sent.
    Measured { client: Client, json: Vec<u8> },
    /// It has been reported to the user.
    Capture(Outcome),
    /// The last event. The status is as a shell gives it, or `None` if [`Launcher::end_program`] ended the program.
    Ended { status: Option<u8> },
}

/// What the launcher's threads tell it.
enum Notice {
    Status(Client, Option<(Message, Vec<u8>)>),
    CaptureBegan(Recording),
    CaptureEnded(u64, Option<Outcome>),
    /// The hotkey was pressed in a window of the shim with this page.
    Hotkey(PathBuf),
}

/// One shim in one process.
struct Shim {
    client: Client,
    page: Page,
}

/// A capture that has begun, and whose file is not yet complete.
struct Recording {
    number: u64,
    client: Client,
    first_frame: u64,
    began: Instant,
}

pub struct Launcher {
    config: Config,
    hotkey: Option<Hotkey>,
    linger: Duration,
    started: Instant,
    program: Program,
    server: Option<Server>,
    notices: Receiver<Notice>,
    sender: Sender<Notice>,
    shims: Vec<Shim>,
    keyboards: HashMap<String, Option<x11::Listener>>,
    control: Option<control::Listener>,
    requests: requests::Requests,
    recordings: Vec<Recording>,
    strays: explain::Strays,
    process_shim: PathBuf,
    /// Since when only processes that do not render have been left, and whether that has been said.
    lingering: Option<(Instant, bool)>,
    _folder: folder::Session,
}

impl Launcher {
    pub fn start(launch: Launch) -> anyhow::Result<Self> {
        let Launch { command: words, mut config, destination, hotkey, stdout_to_stderr, environment, linger } = launch;
        let folder = folder::Session::create()?;
        let shims = shims::Shims::unpack()?;
        config.folder = folder.path().to_owned();
        config.entries = shims.entries(config.lookup_only)?;
        config.hotkey = hotkey.as_ref().map(|hotkey| hotkey.chord.clone());
        let (sender, notices) = mpsc::channel();

        let mut command = Command::new(words.first().context("no program was named")?);
        command.args(&words[1..]).envs(environment).env(CONFIG_VARIABLE, serde_json::to_string(&config)?);
        config.entries.iter().for_each(|entry| shims::prepend(&mut command, entry));
        if let Some(obstacle) = executable::obstacle(words[0].as_ref()) {
            say!("{} {obstacle}", words[0].display());
        }
        if stdout_to_stderr {
            command.stdout(std::io::stderr());
        }
        let control = destination.as_ref().map(|_| control::Listener::bind(folder.path())).transpose()?;
        let server = Server::start(&config, destination, sender.clone())?;
        Ok(Self {
            program: Program::start(command)?,
            server: Some(server),
            started: Instant::now(),
            shims: Vec::new(),
            keyboards: HashMap::new(),
            requests: requests::Requests::default(),
            recordings: Vec::new(),
            strays: explain::Strays::default(),
            process_shim: shims.process_shim(),
            control,
            lingering: None,
            _folder: folder,
            config,
            hotkey,
            linger,
            notices,
            sender,
        })
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn is_capturing(&self) -> bool {
        !self.recordings.is_empty()
    }

    /// Ends the program and all that it started. Events go on until [`Event::Ended`].
    pub fn end_program(&mut self) {
        self.program.end();
    }

    /// From now on, a capture that is cut short is dropped rather than kept as partial.
    pub fn discard_unfinished_captures(&self) {
        self.server.iter().for_each(Server::discard_unfinished);
    }

    /// The game has been found: do not wait for what the program leaves behind to start rendering.
    pub fn expect_no_more_processes(&mut self) {
        self.linger = Duration::ZERO;
    }

    /// Waits 20 ms at most, except for a capture that is still being written at the end.
    pub fn next_event(&mut self) -> Event {
        if self.server.is_none() {
            return match self.notices.try_recv() {
                Ok(notice) => self.handle(notice),
                Err(_) => Event::Ended { status: self.program.status() },
            };
        }
        self.program.tend();
        self.tend_requests();
        if let Ok(notice) = self.notices.recv_timeout(TICK) {
            return self.handle(notice);
        }
        if self.shims.is_empty() {
            self.strays.look(&self.process_shim);
        }
        if self.is_over() {
            self.server.take().into_iter().for_each(Server::finish);
        }
        Event::Quiet
    }

    fn live_shims(&self) -> impl Iterator<Item = &Shim> {
        self.shims.iter().filter(|shim| program::is_alive(shim.client.pid))
    }

    fn is_over(&mut self) -> bool {
        if self.program.is_ending() || !self.program.has_descendants() {
            return !self.program.has_descendants();
        }
        if self.program.is_running() || self.live_shims().next().is_some() {
            self.lingering = None;
            return false;
        }
        let (since, said) = self.lingering.get_or_insert((Instant::now(), false));
        if since.elapsed() >= self.linger || self.program.was_interrupted() {
            return true;
        }
        if since.elapsed() > Duration::from_secs(2) && !std::mem::replace(said, true) {
            say!("the program has ended; waiting up to {} s for what it started to render", self.linger.as_secs_f64());
        }
        false
    }

    fn handle(&mut self, notice: Notice) -> Event {
        match notice {
            Notice::Status(client, message) => {
                self.welcome(&client);
                match message {
                    Some((Message::Measured, json)) => return Event::Measured { client, json },
                    Some((Message::Say(words), _)) => say!("{words}"),
                    Some((Message::Window(window), _)) => self.watch(&client, window),
                    _ => {}
                }
            }
            Notice::Hotkey(page) => {
                self.live_shims().filter(|shim| shim.client.page == page).for_each(|shim| shim.page.request_capture());
                self.requests.asked_now();
            }
            Notice::CaptureBegan(recording) => {
                self.requests.capture_began(recording.number, recording.client.pid);
                self.welcome(&recording.client);
                self.recordings.push(recording);
            }
            Notice::CaptureEnded(number, outcome) => {
                self.requests.capture_ended(number, outcome.as_ref());
                self.recordings.retain(|recording| recording.number != number);
                return outcome.map_or(Event::Quiet, Event::Capture);
            }
        }
        Event::Quiet
    }

    fn welcome(&mut self, client: &Client) {
        if self.shims.iter().any(|shim| shim.client.page == client.page) {
            return;
        }
        match Page::open(&client.page) {
            Ok(page) => {
                if self.requests.standing {
                    page.request_capture();
                }
                crate::system_load::watch(client.pid);
                self.shims.push(Shim { client: client.clone(), page });
            }
            Err(error) => say!("{} cannot be triggered: {}: {error}", client.program, client.page.display()),
        }
    }

    fn watch(&mut self, client: &Client, window: Window) {
        if let (Some(hotkey), Window::X11 { display, id }) = (&self.hotkey, &window) {
            let listener = self.keyboards.entry(display.clone()).or_insert_with(|| {
                let listener = x11::Listener::start(display, hotkey.clone(), self.sender.clone());
                listener
                    .inspect_err(|why| say!("{hotkey} will not work on display {display}: {why}; use `retake trigger`"))
                    .ok()
            });
            listener.iter().for_each(|listener| listener.watch(*id, client.page.clone()));
        }
    }
}
