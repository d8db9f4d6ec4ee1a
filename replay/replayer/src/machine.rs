//! Where replays run. A machine has one capture loaded at a time, and loads another when a question is about that.
//!
//! Two games' resources would not fit in one GPU's memory, and two replays at once would spoil each other's times.

use crate::link::{End, OnPicture};
use crate::local::{Process, Subject};
use crate::protocol::{Answer, Question, Reply, replied};
use crate::ssh::{Connection, Host, Ssh};
use crate::{Error, Watch, first_load, worker};
use retake_format::{Api, Driver};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Clones are the same machine, and their questions take turns.
#[derive(Clone)]
pub struct Machine(Arc<Mutex<State>>);

pub(crate) struct State {
    route: Route,
    loaded: Option<Arc<Subject>>,
}

enum Route {
    /// With no program, the calling one.
    Local {
        program: Option<PathBuf>,
        process: Option<Process>,
    },
    Remote(Result<Connection, Error>),
}

impl Machine {
    /// This machine, with the calling program as the replaying process: see [`serve_if_asked`](crate::serve_if_asked).
    pub fn local() -> Self {
        Self::by(Route::Local { program: None, process: None })
    }

    /// This machine, with a `retake` command of this version as the replaying process.
    pub fn with_program(retake: impl Into<PathBuf>) -> Self {
        Self::by(Route::Local { program: Some(retake.into()), process: None })
    }

    /// Logs in, which may ask for a password on the terminal.
    pub fn connect(host: &Host, ssh: &Ssh) -> Result<Self, Error> {
        Ok(if host.is_local() { Self::local() } else { Self::by(Route::Remote(Ok(Connection::open(host, ssh)?))) })
    }

    fn by(route: Route) -> Self {
        Self(Arc::new(Mutex::new(State { route, loaded: None })))
    }

    /// The best first.
    pub fn devices(&self, api: Api, watch: &mut Watch) -> Result<Vec<Driver>, Error> {
        replied!(self.ask_itself(&Question::Devices(api), watch)?, Devices).map(|answer| answer.value)
    }

    /// Whether replays here are kept from the user's files.
    pub fn is_confined(&self, watch: &mut Watch) -> Result<bool, Error> {
        replied!(self.ask_itself(&Question::IsConfined, watch)?, IsConfined).map(|answer| answer.value)
    }

    pub(crate) fn ask_itself(&self, question: &Question, watch: &mut Watch) -> Result<Answer<Reply>, Error> {
        Ok(self.take_turn().ask(None, question, watch, &mut |_| ControlFlow::Continue(()))?.0)
    }

    pub(crate) fn is_local(&self) -> bool {
        matches!(self.take_turn().route, Route::Local { .. })
    }

    /// Frees the device, if this is what it holds. Another machine frees it at its next capture, or when it is left.
    pub(crate) fn unload(&self, subject: &Arc<Subject>) {
        // Whoever has the turn is asking about something else, and unloads this to do so.
        let Some(mut state) = self.0.try_lock().ok().filter(|state| state.has_loaded(subject)) else { return };
        state.loaded = None;
        if let Route::Local { process, .. } = &mut state.route {
            *process = None;
        }
    }

    pub(crate) fn take_turn(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// The answer, and its size in bytes.
    pub fn ask(
        &mut self,
        subject: Option<&Arc<Subject>>,
        question: &Question,
        watch: &mut Watch,
        on_picture: &mut OnPicture,
    ) -> Result<(Answer<Reply>, u64), Error> {
        tracing::debug!(?question, "asking");
        let is_loaded = subject.is_some_and(|subject| self.has_loaded(subject));
        match &mut self.route {
            Route::Local { program, process } => {
                process.take_if(|process| !is_loaded || process.has_ended());
                match process.as_mut().map(|process| process.link.catch_up(watch)) {
                    Some(Err(End::Cancelled)) => return Err(Error::Cancelled),
                    Some(Err(_)) => *process = None,
                    Some(Ok(())) | None => {}
                }
                let start = || {
                    let (program, subject) =
                        (program.clone().map_or_else(worker::own_program, Ok)?, subject.map(|it| &**it));
                    first_load::ensure(&program, subject, question, watch)?;
                    Process::start(&program, subject)
                };
                let mut running = process.take().map_or_else(start, Ok)?;
                self.loaded = subject.cloned();
                let answer = match running.link.ask(question, watch, on_picture) {
                    Ok(answer) => Ok(answer),
                    Err(End::Cancelled) => Err(Error::Cancelled),
                    Err(End::Failed { error, is_fatal: false }) => Err(error),
                    Err(end) => return Err(running.explain(end, subject.map(|it| &**it))),
                };
                *process = subject.and(Some(running));
                answer
            }
            Route::Remote(route) => {
                let connection = route.as_mut().map_err(|lost| lost.clone())?;
                let mut end = connection.link.catch_up(watch).err();
                if let Some(subject) = subject.filter(|_| end.is_none() && !is_loaded) {
                    connection.load(subject)?;
                    self.loaded = Some(Arc::clone(subject));
                }
                match end.take().map_or_else(|| connection.link.ask(question, watch, on_picture), Err) {
                    Ok(answer) => Ok(answer),
                    Err(End::Cancelled) => Err(Error::Cancelled),
                    Err(End::Failed { error, is_fatal: false }) => Err(error),
                    Err(end) => {
                        let lost = connection.explain(end);
                        *route = Err(lost.clone());
                        Err(lost)
                    }
                }
            }
        }
    }

    fn has_loaded(&self, subject: &Arc<Subject>) -> bool {
        self.loaded.as_ref().is_some_and(|loaded| Arc::ptr_eq(loaded, subject))
    }
}
