//! One version of a shader's text, here and in the user's own editor.

use crate::task::Task;
use crate::views::Shared;
use crate::views::changes::{self, Compared, Trial};
use crate::widgets;
use eframe::egui::Ui;
use retake_files::Error;
use retake_files::shaders::{Form, read_text};
use retake_replay::edits::{Change, Edit, Message};
use retake_replay::inspect::ShaderText;
use retake_replay::listing::Stage;
use std::io;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::SystemTime;

const WATCH_SECONDS: f32 = 0.5;

pub struct Variant {
    pub shader: Arc<ShaderText>,
    pub form: Form,
    /// One that has the shader.
    pub draw: usize,
    pub text: String,
    pub errors: Vec<Message>,
    pub has_new_errors: bool,
    number: usize,
    original: String,
    loading: Option<Task<String>>,
    trying: Option<Task<Result<Compared, Vec<Message>>>>,
    outside: Option<Outside>,
}

/// A file for the user's editor. It is left behind, since it may hold their only copy.
struct Outside {
    path: PathBuf,
    changed: Option<SystemTime>,
    editor: Option<Child>,
}

impl Variant {
    pub fn new(shared: &Shared, shader: &ShaderText, form: Form, number: usize) -> Self {
        let shader = Arc::new(shader.clone());
        let original = Arc::clone(&shader);
        let loading = shared.workers.start(move |_, _| form.text(&original).map_err(|error| error.to_string()));
        Self { loading: Some(loading), ..Self::blank(shader, form, number) }
    }

    fn blank(shader: Arc<ShaderText>, form: Form, number: usize) -> Self {
        let (draw, text, errors, has_new_errors, original, loading, trying, outside) = Default::default();
        Self { shader, form, draw, text, errors, has_new_errors, number, original, loading, trying, outside }
    }

    pub fn copy(&self, number: usize) -> Self {
        Self {
            text: self.text.clone(),
            original: self.original.clone(),
            ..Self::blank(Arc::clone(&self.shader), self.form, number)
        }
    }

    pub fn title(&self) -> String {
        format!("{}: {}{}", self.number + 1, self.form.name(), if self.is_edited() { ", edited" } else { "" })
    }

    pub fn is_edited(&self) -> bool {
        self.text != self.original
    }

    pub fn revert(&mut self) {
        (self.text, self.errors) = (self.original.clone(), Vec::new());
    }

    /// If not, says why.
    pub fn is_ready(&mut self, ui: &mut Ui) -> bool {
        if let Some(Task::Done(text)) = self.loading.take_if(|task| task.show(ui).is_some()) {
            (self.text, self.original) = (text.clone(), text);
        }
        self.loading.is_none()
    }

    pub fn show_progress(&mut self, ui: &mut Ui) {
        self.trying.iter_mut().for_each(|task| _ = task.show(ui));
        if let Some(outside) = &self.outside {
            widgets::remark(ui, &format!("Tried whenever {} is saved.", outside.path.display()));
        }
    }

    pub fn try_it(&mut self, shared: &Shared) {
        let (shader, form, text, draws) = (Arc::clone(&self.shader), self.form, self.text.clone(), vec![self.draw]);
        let Some(stage) = shader.kind else { return };
        self.errors.clear();
        self.trying = Some(shared.start(move |host, path, watch| match form.compile(&text, &shader, None) {
            Ok(code) => changes::compare(host, path, Edit { draws, change: Change::Shader { stage, code } }, watch),
            Err(Error::Rejected(messages)) => Ok(Err(messages)),
            Err(error) => Err(error.to_string()),
        }));
    }

    /// Gives a trial that has just ended.
    pub fn poll(&mut self, shared: &Shared) -> Option<Trial> {
        // Watching draws the window again, which would disturb the timing.
        if let Some(outside) = self.outside.as_mut().filter(|_| !self.trying.as_ref().is_some_and(Task::is_running)) {
            shared.workers.context.request_repaint_after_secs(WATCH_SECONDS);
            match outside.news() {
                Some(Ok(text)) => {
                    self.text = text;
                    self.try_it(shared);
                }
                Some(Err(why)) => self.errors = vec![Message::plain(why)],
                None => {}
            }
        }
        let Task::Done(tried) = self.trying.take_if(|task| task.poll().is_some())? else { return None };
        let compared = tried.map_err(|errors| (self.errors, self.has_new_errors) = (errors, true)).ok()?;
        let title = format!("Draw {}'s {} shader, variant {}", self.draw, self.shader.stage, self.number + 1);
        Some(Trial { title, task: Task::Done(compared) })
    }

    pub fn open_outside(&mut self, stage: Stage) {
        let (extension, known) = (format!(".{}", self.form.extension(stage)), self.outside.take().map(|it| it.path));
        let open = || -> io::Result<Outside> {
            let new = || {
                Ok::<_, io::Error>(tempfile::Builder::new().prefix("retake-").suffix(&extension).tempfile()?.keep()?.1)
            };
            let path = known.map_or_else(new, Ok)?;
            std::fs::write(&path, &self.text)?;
            let changed = path.metadata()?.modified().ok();
            // VISUAL may hold arguments.
            let mut shell = Command::new("sh");
            shell.args(["-c", r#"eval "${VISUAL:-xdg-open}" '"$1"'"#, "sh"]).arg(&path).stdin(Stdio::null());
            Ok(Outside { path, changed, editor: Some(shell.spawn()?) })
        };
        match open() {
            Ok(outside) => self.outside = Some(outside),
            Err(error) => self.errors = vec![Message::plain(format!("the editor cannot be started: {error}"))],
        }
    }
}

impl Outside {
    /// The text if it has been saved, or what has gone wrong.
    fn news(&mut self) -> Option<Result<String, String>> {
        if let Some(status) = self.editor.as_mut().and_then(|editor| editor.try_wait().ok()?) {
            self.editor = None;
            if !status.success() {
                return Some(Err(format!(
                    "the editor ended with {status}; set VISUAL to one with a window, or open the file yourself"
                )));
            }
        }
        let changed = self.path.metadata().and_then(|file| file.modified()).ok()?;
        (self.changed.replace(changed) != Some(changed))
            .then(|| read_text(&self.path).map_err(|error| error.to_string()))
    }
}
