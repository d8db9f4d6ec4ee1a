//! The socket that shims connect to. Status messages are taken in order; each capture gets a thread.

use super::receive::{self, Incoming};
use super::{Destination, Notice, Recording};
use anyhow::Context;
use retake_runtime::Config;
use retake_runtime::wire::{self, Client, Message, Record};
use std::io;
use std::os::unix::net::{UnixListener, UnixStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// A shim sends its first records at once. One that was stopped half-way must not hold up the others.
const GREETING_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Server {
    listener: UnixListener,
    thread: Option<JoinHandle<()>>,
    discard_unfinished: Arc<AtomicBool>,
}

impl Server {
    pub fn start(config: &Config, destination: Option<Destination>, notices: Sender<Notice>) -> anyhow::Result<Self> {
        let socket = config.socket();
        let listener = UnixListener::bind(&socket).with_context(|| format!("cannot listen on {}", socket.display()))?;
        let discard_unfinished = Arc::<AtomicBool>::default();
        let (accepting, discard) = (listener.try_clone()?, Arc::clone(&discard_unfinished));
        let thread = thread::spawn(move || serve(&accepting, destination.as_ref(), &discard, &notices));
        Ok(Self { listener, thread: Some(thread), discard_unfinished })
    }

    pub fn discard_unfinished(&self) {
        self.discard_unfinished.store(true, Relaxed);
    }

    /// Refuses new connections, and returns once those already made are served and their captures are written.
    pub fn finish(mut self) {
        let thread = self.thread.take();
        drop(self);
        thread.map(JoinHandle::join);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // On Linux `accept` then hands out the waiting connections, and fails after the last.
        rustix::net::shutdown(&self.listener, rustix::net::Shutdown::Read).ok();
    }
}

fn serve(listener: &UnixListener, destination: Option<&Destination>, discard: &AtomicBool, notices: &Sender<Notice>) {
    thread::scope(|scope| {
        for (number, mut stream) in (0..).zip(listener.incoming().map_while(Result::ok)) {
            match (greeting(&stream), destination) {
                (Ok(Some(Message::Hello(client))), _) => {
                    let message = match wire::read_record(&mut stream) {
                        Ok(Some(Record::Message(message, payload))) => Some((message, payload)),
                        _ => None,
                    };
                    notices.send(Notice::Status(client, message)).ok();
                }
                (Ok(Some(Message::Begin { client, api, driver, first_frame })), Some(destination)) => {
                    let recording = Recording { number, client: client.clone(), first_frame, began: Instant::now() };
                    notices.send(Notice::CaptureBegan(recording)).ok();
                    let incoming = Incoming { client, api, driver, first_frame };
                    scope.spawn(move || {
                        notices
                            .send(Notice::CaptureEnded(
                                number,
                                receive::capture(stream, &incoming, destination, discard),
                            ))
                            .ok();
                    });
                }
                _ => {}
            }
        }
    });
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
