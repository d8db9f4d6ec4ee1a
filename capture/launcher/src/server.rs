//! The socket that shims connect to. Status messages are taken in order; each capture gets a thread.

use crate::destination::Destination;
use crate::error::Error;
use crate::inbox::{Input, Recording};
use crate::keymap;
use crate::receive::{self, Incoming};
use crate::system_load::Sampler;
use retake_cpu::Watcher;
use retake_runtime::Config;
use retake_runtime::wire::{self, Client, Message, Record};
use std::io::{self, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::thread::{self, JoinHandle, Scope};
use std::time::{Duration, Instant};

/// A shim sends its first records at once. One that was stopped half-way must not hold up the others.
const GREETING_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Server {
    listener: UnixListener,
    thread: Option<JoinHandle<()>>,
    discard_unfinished: Arc<AtomicBool>,
}

impl Server {
    pub fn start(
        config: &Config,
        destination: Option<Arc<Destination>>,
        (loads, threads): (Sampler, Watcher),
        launcher: Sender<Input>,
    ) -> Result<Self, Error> {
        let socket = config.socket();
        let listener = UnixListener::bind(&socket).map_err(Error::file("listen on", &socket))?;
        let accepting = listener.try_clone().map_err(Error::file("listen on", &socket))?;
        let discard_unfinished = Arc::<AtomicBool>::default();
        let handler =
            Handler { destination, loads, threads, discard_unfinished: Arc::clone(&discard_unfinished), launcher };
        let thread = thread::spawn(move || handler.serve(&accepting));
        Ok(Self { listener, thread: Some(thread), discard_unfinished })
    }

    pub fn discard_unfinished(&self) {
        self.discard_unfinished.store(true, Relaxed);
    }

    /// Refuses new connections. Returns whether those already made are served and their captures are written.
    pub fn close(&mut self) -> bool {
        self.refuse_connections();
        if let Some(Err(panic)) = self.thread.take_if(|thread| thread.is_finished()).map(JoinHandle::join) {
            std::panic::resume_unwind(panic);
        }
        self.thread.is_none()
    }

    fn refuse_connections(&self) {
        // On Linux `accept` then hands out the waiting connections, and fails after the last.
        rustix::net::shutdown(&self.listener, rustix::net::Shutdown::Read).ok();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.refuse_connections();
    }
}

struct Handler {
    destination: Option<Arc<Destination>>,
    loads: Sampler,
    threads: Watcher,
    discard_unfinished: Arc<AtomicBool>,
    launcher: Sender<Input>,
}

impl Handler {
    fn serve(&self, listener: &UnixListener) {
        thread::scope(|scope| {
            for (number, stream) in (0..).zip(listener.incoming().map_while(Result::ok)) {
                if let Err(error) = self.handle(scope, number, stream) {
                    tracing::warn!(%error, "a shim's connection failed");
                }
            }
        });
    }

    fn handle<'a>(&'a self, scope: &'a Scope<'a, '_>, number: u64, mut stream: UnixStream) -> io::Result<()> {
        match (greeting(&stream)?, &self.destination) {
            (Some(Message::Hello(client)), _) => {
                // The greeting counts, whatever becomes of the message.
                let message = status_message(&mut stream).unwrap_or_else(|error| {
                    tracing::warn!(client.pid, %error, "a shim's message was lost");
                    None
                });
                tracing::trace!(client.pid, status = ?message.as_ref().map(|(message, _)| message), "a shim connected");
                self.tell(Input::Status(client, message));
            }
            (Some(Message::Begin { client, api, driver, first_frame }), Some(destination)) => {
                tracing::info!(client.pid, first_frame, %api, ?driver, "a capture began");
                let compression = Arc::default();
                let recording = Recording {
                    number,
                    client: client.clone(),
                    first_frame,
                    began: Instant::now(),
                    compression: Arc::clone(&compression),
                };
                self.tell(Input::CaptureBegan(recording));
                let (loads, threads) = (self.loads.latest(client.pid), self.threads.clone());
                let incoming = Incoming { loads, threads, compression, client, api, driver, first_frame };
                scope.spawn(move || {
                    let outcome = receive::capture(stream, &incoming, destination, &self.discard_unfinished);
                    self.tell(Input::CaptureEnded(number, outcome));
                });
            }
            (greeting, _) => tracing::debug!(?greeting, "a connection was turned away"),
        }
        Ok(())
    }

    /// A launcher that has been dropped has no use for it.
    fn tell(&self, input: Input) {
        self.launcher.send(input).ok();
    }
}

/// The first message. Its process id is put as the launcher knows it: a container has its own.
fn greeting(mut stream: &UnixStream) -> io::Result<Option<Message>> {
    stream.set_read_timeout(Some(GREETING_TIMEOUT))?;
    let Some(Record::Message(mut message, _)) = wire::read_record(&mut stream)? else { return Ok(None) };
    if let Message::Hello(Client { pid, .. }) | Message::Begin { client: Client { pid, .. }, .. } = &mut message {
        *pid = rustix::net::sockopt::socket_peercred(stream)?.pid.as_raw_pid() as u32;
    }
    Ok(Some(message))
}

/// What follows a greeting. A keymap is answered here, because the game waits for it.
fn status_message(stream: &mut UnixStream) -> io::Result<Option<(Message, Vec<u8>)>> {
    let Some(Record::Message(message, payload)) = wire::read_record(stream)? else { return Ok(None) };
    if message == Message::CompileKeymap {
        stream.set_write_timeout(Some(GREETING_TIMEOUT))?;
        stream.write_all(&serde_json::to_vec(&keymap::compile(&payload))?)?;
    }
    Ok(Some((message, payload)))
}
