//! Starts a program under the shims, and serves them for as long as anything under it may render.

use crate::clients::{Attached, Clients, Standing, api_name};
use crate::control::{self, Process, Reply, Request};
use crate::destination::Destination;
use crate::error::Error;
use crate::event::{Event, Notice};
use crate::explain::Evidence;
use crate::held::{Circumstances, Held, Verdict};
use crate::hotkey::Hotkey;
use crate::inbox::{Input, Outcome, Recording};
use crate::launch::Launch;
use crate::program::Program;
use crate::requests::Requests;
use crate::server::Server;
use crate::session_folder::SessionFolder;
use crate::shims::{self, Shims};
use crate::system_load::Sampler;
use crate::unreached::Unreached;
use crate::{processes, steam, x11};
use retake_cpu::Watcher;
use retake_format::live::SystemLoad;
use retake_runtime::wire::{Client, Message, Window, read_measurement};
use retake_runtime::{CONFIG_VARIABLE, Config};
use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(20);
/// What a program leaves behind usually ends or renders at once, and then the wait is not worth a word.
const SILENT_LINGER: Duration = Duration::from_secs(2);

/// Compression is first reported after the one time, and then at intervals of the other.
const SILENT_COMPRESSION: Duration = Duration::from_secs(1);
const COMPRESSION_REPORTS: Duration = Duration::from_secs(3);
/// Each takes a core and room on the disk, so the hotkey is ignored while this many are waiting or being written.
const MAX_CAPTURES_IN_HAND: u64 = 2;

/// A running program. Call [`Self::next_event`] until [`Event::Ended`]; see the [crate] for what it takes charge of.
///
/// Dropping it sooner leaves the program running, with no more captures.
pub struct Launcher {
    config: Config,
    hotkey: Option<Hotkey>,
    linger: Duration,
    started: Instant,
    program: Program,
    /// `None` once nothing is left that may render, and every capture is written.
    server: Option<Server>,
    /// Nothing is left that may render.
    is_closing: bool,
    compression_reported: Option<Instant>,
    /// When the user was told that a signal would give up the captures that are being written.
    may_interrupt_since: Option<Instant>,
    is_ignoring_presses: bool,
    inbox: Receiver<Input>,
    sender: Sender<Input>,
    events: VecDeque<Event>,
    clients: Clients,
    /// By display; `None` where the hotkey cannot be heard.
    keyboards: HashMap<String, Option<x11::Listener>>,
    control: Option<control::Listener>,
    requests: Requests,
    recordings: Vec<Recording>,
    held: Vec<Held>,
    /// By page, the number of each shim's latest capture.
    latest: HashMap<PathBuf, u64>,
    destination: Option<Arc<Destination>>,
    unreached: Unreached,
    loads: Sampler,
    threads: Watcher,
    /// Since when only processes that do not render have been left, and whether that has been said.
    lingering: Option<(Instant, bool)>,
    _folder: SessionFolder,
}

impl Launcher {
    pub fn start(launch: Launch) -> Result<Self, Error> {
        let Launch {
            command: words,
            mut config,
            destination,
            hotkey,
            stdout_to_stderr,
            environment,
            linger,
            markers,
            sampling,
        } = launch;
        let destination = destination.map(Arc::new);
        let (name, arguments) = words.split_first().ok_or(Error::NoProgram)?;
        let folder = SessionFolder::create()?;
        let shims = Shims::unpack()?;
        config.folder = folder.path().to_owned();
        config.entries = shims.entries(config.lookup_only)?;
        config.entries.extend(shims::marker_entries().into_iter().filter(|_| markers && !config.monitor));
        (config.manifest, config.launcher) = (shims.manifest(), std::process::id());
        config.hotkey = hotkey.as_ref().map(|hotkey| hotkey.chord.clone());
        // Only a path that is not UTF-8 has no JSON.
        let json = serde_json::to_string(&config).map_err(|error| Error::file("use", folder.path())(error.into()))?;

        let mut command = Command::new(name);
        steam::give_back_libraries(&mut command);
        command.args(arguments).envs(environment).env(CONFIG_VARIABLE, json);
        config.entries.iter().for_each(|entry| shims::prepend(&mut command, entry));
        if stdout_to_stderr {
            command.stdout(std::io::stderr());
        }
        let ((sender, inbox), loads) = (mpsc::channel(), Sampler::default());
        let threads = Watcher::start(sampling);
        let control = destination.as_ref().map(|_| control::Listener::bind(folder.path())).transpose()?;
        let server = Server::start(&config, destination.clone(), (loads.clone(), threads.clone()), sender.clone())?;
        Ok(Self {
            program: Program::start(command)?,
            server: Some(server),
            is_closing: false,
            compression_reported: None,
            may_interrupt_since: None,
            is_ignoring_presses: false,
            started: Instant::now(),
            events: VecDeque::new(),
            clients: Clients::default(),
            keyboards: HashMap::new(),
            requests: Requests::new(),
            recordings: Vec::new(),
            held: Vec::new(),
            latest: HashMap::new(),
            destination,
            unreached: Unreached::new(shims.process_shim()),
            lingering: None,
            _folder: folder,
            control,
            config,
            hotkey,
            linger,
            loads,
            threads,
            inbox,
            sender,
        })
    }

    /// Since the program was started.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Whether a capture has begun whose file is not yet complete.
    pub fn is_capturing(&self) -> bool {
        !self.held.is_empty() || self.recordings.iter().any(|recording| !self.clients.is_outdone(&recording.client))
    }

    /// Asks every process that renders for a capture, and those that start later, until the game has given one.
    pub fn request_capture(&mut self) {
        self.clients.request_capture(|_| true);
        self.requests.standing = true;
        self.publish_request();
        self.requests.asked_now();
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

    /// How busy the system says each GPU has been since this client attached, with the latest clocks.
    pub fn system_load(&self, client: &Client) -> Vec<SystemLoad> {
        self.loads.overall(client.pid)
    }

    /// Whether this client only tested the driver, as far as can be told by now: it has shown nothing, and either
    /// another has done more or it has ended one frame at most.
    pub fn is_probe(&self, client: &Client) -> bool {
        self.clients.is_outdone(client) || self.clients.find(client).is_some_and(Attached::only_probed)
    }

    /// For when nothing comes. Indented lines: each process that rendered, those that could not load the shims or
    /// never rendered, and the likely cure.
    pub fn explain(&self) -> Vec<String> {
        let Self { config, hotkey, program, clients, unreached, .. } = self;
        let (was_asked, is_running) = (self.requests.was_ever_asked, !self.is_closing);
        Evidence { config, hotkey: hotkey.as_ref(), program, clients, unreached, was_asked, is_running }.explain()
    }

    /// Waits 20 ms at most.
    pub fn next_event(&mut self) -> Result<Event, Error> {
        if self.events.is_empty() {
            self.advance()?;
        }
        let event = self.events.pop_front().unwrap_or(Event::Quiet);
        if let Event::Notice(notice) = &event {
            tracing::debug!(?notice);
        }
        Ok(event)
    }

    fn advance(&mut self) -> Result<(), Error> {
        if self.server.is_none() {
            match self.inbox.try_recv() {
                Ok(input) => self.handle(input)?,
                Err(_) if !self.held.is_empty() => self.judge_held(true),
                Err(_) => self.events.push_back(Event::Ended { status: self.program.status() }),
            }
            return Ok(());
        }
        self.events.extend(self.program.poll().into_iter().map(Event::Notice));
        self.answer_control();
        self.report_compression();
        if !self.is_closing {
            self.judge_held(false);
            self.report_stall();
        }
        if !self.events.is_empty() {
            return Ok(());
        }
        if let Ok(input) = self.inbox.recv_timeout(TICK) {
            return self.handle(input);
        }
        if !self.is_closing {
            self.unreached.look(&self.config, &self.program, &self.clients);
            self.is_closing = self.is_over();
        }
        self.server.take_if(|server| self.is_closing && server.close());
        Ok(())
    }

    fn report_compression(&mut self) {
        if self.may_interrupt_since.is_some_and(|since| self.program.was_signalled_since(since)) {
            return self.recordings.iter().for_each(|recording| recording.compression.give_up());
        }
        // Whoever has just pressed Ctrl-C is waiting for an answer.
        let is_awaited = self.is_closing && self.program.was_interrupted() && self.may_interrupt_since.is_none();
        let is_due = self.compression_reported.is_none_or(|last| last.elapsed() > COMPRESSION_REPORTS);
        for Recording { first_frame, compression, .. } in self.recordings.clone() {
            if let Some((time, done_bytes, bytes)) = compression.progress()
                && (is_due && time > SILENT_COMPRESSION || is_awaited && time > SILENT_COMPRESSION / 4)
            {
                self.notify(Notice::Compressing { first_frame, done_bytes, bytes, may_interrupt: self.is_closing });
                self.compression_reported = Some(Instant::now());
                self.may_interrupt_since = self.may_interrupt_since.or(self.is_closing.then(Instant::now));
            }
        }
    }

    fn notify(&mut self, notice: Notice) {
        self.events.push_back(Event::Notice(notice));
    }

    fn is_over(&mut self) -> bool {
        if self.program.is_ending() {
            return !self.program.has_members();
        }
        // What Flatpak's portal starts is no descendant, and may have yet to attach.
        if !self.program.has_members() && processes::configured_with(&self.config.folder).is_empty() {
            return true;
        }
        if self.program.is_running() || self.clients.living().next().is_some() {
            self.lingering = None;
            return false;
        }
        let (since, said) = self.lingering.get_or_insert((Instant::now(), false));
        if since.elapsed() >= self.linger || self.program.was_interrupted() {
            return true;
        }
        if since.elapsed() > SILENT_LINGER && !std::mem::replace(said, true) {
            self.notify(Notice::Lingering(self.linger));
        }
        false
    }

    fn handle(&mut self, input: Input) -> Result<(), Error> {
        match input {
            Input::Status(client, message) => {
                self.register(&client);
                match message {
                    Some((Message::Measured, payload)) => {
                        let (mut timeline, callers) = read_measurement(&payload).map_err(Error::Measurements)?;
                        self.threads.explain(client.pid, &mut timeline, &callers);
                        self.events.push_back(Event::Measured { client, timeline });
                    }
                    Some((Message::Say(words), _)) => self.notify(Notice::FromShim(words)),
                    Some((Message::Window(window), _)) => self.listen_for_hotkey(&client, window),
                    _ => {}
                }
            }
            Input::Hotkey(page) => {
                tracing::info!("the hotkey was pressed");
                let shim = self.clients.all().iter().find(|shim| shim.client.page == page);
                let is_full = shim.map_or(0, |shim| shim.page.waiting_requests()) + self.recordings.len() as u64
                    >= MAX_CAPTURES_IN_HAND;
                if !std::mem::replace(&mut self.is_ignoring_presses, is_full) && is_full {
                    self.notify(Notice::PressIgnored);
                }
                if is_full {
                    return Ok(());
                }
                self.clients.request_capture(|client| client.page == page);
                self.requests.was_asked_by_hand = true;
                self.requests.asked_now();
            }
            Input::CaptureBegan(recording) => {
                self.register(&recording.client);
                let standing = self.clients.find(&recording.client).map_or(Standing::Idle, Attached::standing);
                self.requests.capture_began(&recording, standing);
                self.publish_request();
                self.latest.insert(recording.client.page.clone(), recording.number);
                self.recordings.push(recording);
            }
            Input::CaptureEnded(number, written) => {
                let Some(recording) = self.recordings.extract_if(.., |known| known.number == number).next() else {
                    return Ok(());
                };
                match written {
                    Some(Ok(written)) => self.held.push(Held::new(recording, written)),
                    Some(Err(failed)) => self.end_capture(&recording, Some(Err(failed))),
                    None => self.end_capture(&recording, None),
                }
            }
        }
        Ok(())
    }

    fn end_capture(&mut self, recording: &Recording, outcome: Option<Outcome>) {
        self.requests.capture_ended(recording, outcome.as_ref());
        self.publish_request();
        self.events.extend(outcome.map(|outcome| outcome.map_or_else(Event::CaptureFailed, Event::Captured)));
    }

    /// Without the file, a process is still asked when it is registered.
    fn publish_request(&self) {
        let path = self.config.standing_request();
        let done = if self.requests.standing { std::fs::write(path, "") } else { std::fs::remove_file(path) };
        tracing::trace!(self.requests.standing, ?done, "published the request");
    }

    fn judge_held(&mut self, is_over: bool) {
        let is_scheduled = self.config.frame.is_some() || self.requests.standing;
        let is_deliberate = self.requests.was_asked_by_hand || !is_scheduled;
        for mut held in std::mem::take(&mut self.held) {
            let Self { clients, program, linger, .. } = &*self;
            let is_repeated = self.latest.get(&held.recording.client.page) > Some(&held.recording.number);
            let now = Circumstances { clients, program, linger: *linger, is_repeated, is_deliberate, is_over };
            let Some(verdict) = held.judge(&now) else {
                self.held.push(held);
                continue;
            };
            let Held { recording, written, .. } = held;
            tracing::info!(recording.client.program, recording.first_frame, ?verdict, "a capture was judged");
            let kept_in = self.destination.as_ref().filter(|_| verdict == Verdict::Keep);
            let outcome = kept_in.map(|destination| written.keep(destination));
            if let Verdict::PassOver(game) = verdict {
                self.notify(Notice::PassedOver { program: recording.client.program.clone(), game });
            }
            self.end_capture(&recording, outcome);
        }
    }

    fn register(&mut self, client: &Client) {
        match self.clients.register(client) {
            Ok(Some(shim)) => {
                if self.requests.standing && shim.page.requests() == 0 {
                    shim.page.request_capture();
                }
                self.program.adopt(client.pid);
                self.loads.watch(client.pid);
                retake_runtime::Page::open(&client.page)
                    .into_iter()
                    .for_each(|page| self.threads.watch(client.pid, page));
            }
            Ok(None) => {}
            Err(error) => self.notify(Notice::CannotTrigger { client: client.clone(), error }),
        }
    }

    /// On Wayland the shim listens.
    fn listen_for_hotkey(&mut self, client: &Client, window: Window) {
        let (Some(hotkey), Window::X11 { display, id }) = (self.hotkey.clone(), window) else { return };
        if !self.keyboards.contains_key(&display) {
            let keyboard = x11::Keyboard::open(&display).and_then(|keyboard| {
                if !keyboard.has_key(&hotkey)? {
                    self.notify(Notice::HotkeyNotOnKeyboard(hotkey.clone()));
                }
                Ok(keyboard.listen(hotkey.chord.clone(), self.sender.clone()))
            });
            if let Err(why) = &keyboard {
                self.notify(Notice::HotkeyUnavailable { hotkey, display: display.clone(), why: why.to_string() });
            }
            self.keyboards.insert(display.clone(), keyboard.ok());
        }
        self.keyboards[&display].iter().for_each(|listener| listener.watch(id, client));
    }

    fn answer_control(&mut self) {
        while let Some((request, mut connection)) = self.control.as_ref().and_then(control::Listener::accept) {
            match request {
                Request::List => connection.reply(&Reply::List(self.processes())),
                Request::Trigger(None) => {
                    self.request_capture();
                    self.requests.add_trigger(connection, None);
                }
                Request::Trigger(Some(pid)) => {
                    self.clients.request_capture(|client| client.pid == pid);
                    self.requests.add_trigger(connection, Some(pid));
                }
            }
        }
        self.requests.keep_triggers_waiting();
    }

    fn report_stall(&mut self) {
        if self.program.is_ending() || !self.held.is_empty() {
            return;
        }
        if let Some((stall, capture)) = self.requests.find_stall(&self.config, &self.clients, &self.recordings) {
            let explanation = self.explain();
            self.requests.fail_triggers(capture, &[&[stall.to_string()], &explanation[..]].concat());
            self.notify(Notice::Stalled { stall, explanation });
        }
    }

    /// Those that render; or while there is none, the launched program.
    fn processes(&self) -> Vec<Process> {
        let launched_pid = self.program.pid();
        let launched = Process {
            pid: launched_pid,
            program: self.program.name().to_owned(),
            api: None,
            frames: 0,
            launcher_pid: std::process::id(),
            launched_pid,
        };
        let rendering = self.clients.by_process().filter(|shim| shim.is_alive()).map(|shim| Process {
            pid: shim.client.pid,
            program: shim.client.program.clone(),
            api: Some(api_name(shim.client.layer).to_lowercase()),
            frames: shim.page.frames(),
            ..launched.clone()
        });
        let rendering: Vec<_> = rendering.collect();
        if rendering.is_empty() { vec![launched] } else { rendering }
    }
}
