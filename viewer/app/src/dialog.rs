//! Chooses a file, inside the window, so that it works with no desktop portal and over a forwarded display.

use eframe::egui::{Context, Id, Key, Modal, ScrollArea, TextEdit, Ui};
use retake_format::Capture;
use std::path::{Path, PathBuf};

/// Makes a file's bytes, in the format that its name asks for.
pub type Save = Box<dyn Fn(&Path) -> crate::Outcome<Vec<u8>>>;

pub enum Purpose {
    Open,
    Compare,
    /// The dialog writes the file itself.
    Save(Save),
}

pub struct Dialog {
    purpose: Purpose,
    folder: PathBuf,
    /// Whether each is a file, and its path; folders first.
    entries: Vec<(bool, PathBuf)>,
    typed: String,
    message: String,
    /// The user has been told that this file exists.
    replacing: Option<PathBuf>,
}

impl Dialog {
    pub fn new(purpose: Purpose, folder: &Path, typed: &str) -> Self {
        let (entries, message, typed) = (Vec::new(), String::new(), typed.to_owned());
        let mut dialog = Self { purpose, folder: PathBuf::new(), entries, typed, message, replacing: None };
        dialog.enter(&Path::new(".").join(folder));
        dialog
    }

    /// Offers a name beside `document`'s.
    pub fn to_save(save: Save, document: &Path, suffix: &str, extension: &str) -> Self {
        let name = format!("{}{suffix}.{extension}", document.file_stem().unwrap_or_default().display());
        Self::new(Purpose::Save(save), document.parent().unwrap_or(document), &name)
    }

    /// Once it is over: the choice, or `None` if there was none.
    pub fn show(&mut self, context: &Context) -> Option<Option<(Purpose, PathBuf)>> {
        let modal = Modal::new(Id::unique("dialog")).show(context, |ui| self.contents(ui));
        if modal.should_close() {
            return Some(None);
        }
        let path = modal.inner.filter(|path| self.accept(path))?;
        Some(Some((std::mem::replace(&mut self.purpose, Purpose::Open), path)))
    }

    fn enter(&mut self, folder: &Path) {
        match folder.canonicalize().and_then(|folder| Ok((folder.read_dir()?, folder))) {
            Ok((entries, folder)) => {
                let visible = entries.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
                let ours = |path: &Path| path.extension().is_some_and(|end| end == "rtk" || end == "rtp");
                let entries = visible.map(|entry| (!entry.path().is_dir(), entry.path()));
                self.entries = entries.filter(|(is_file, path)| !is_file || ours(path)).collect();
                self.entries.sort();
                self.entries.insert(0, (false, folder.join("..")));
                (self.folder, self.message) = (folder, String::new());
            }
            Err(error) => self.message = format!("{}: {error}", folder.display()),
        }
    }

    fn contents(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let verb = match self.purpose {
            Purpose::Open => "Open",
            Purpose::Compare => "Compare",
            Purpose::Save(_) => "Save",
        };
        ui.set_width(560.0);
        ui.heading(verb);
        ui.weak(self.folder.display().to_string());
        let mut chosen = None;
        let list = ScrollArea::vertical().max_height(300.0).min_scrolled_height(300.0).auto_shrink(false);
        list.show_rows(ui, ui.spacing().interact_size.y, self.entries.len(), |ui, rows| {
            for (is_file, path) in &self.entries[rows] {
                let name = path.file_name().map_or("..".into(), |name| name.to_string_lossy());
                if ui.selectable_label(false, format!("{name}{}", if *is_file { "" } else { "/" })).clicked() {
                    chosen = Some(path.clone());
                }
            }
        });
        let field = TextEdit::singleline(&mut self.typed).hint_text("A name or a path").desired_width(f32::INFINITY);
        ui.add(field).request_focus();
        ui.colored_label(ui.visuals().error_fg_color, &self.message);
        ui.horizontal(|ui| {
            if ui.button(verb).clicked() || ui.input(|input| input.key_pressed(Key::Enter)) {
                let in_home = self.typed.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
                chosen = Some(in_home.unwrap_or_else(|| self.folder.join(&self.typed)));
                if chosen.as_ref().is_some_and(|path| path.is_dir()) {
                    self.typed.clear();
                }
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
        chosen
    }

    /// Returns whether the dialog's work is done.
    fn accept(&mut self, path: &Path) -> bool {
        if path.is_dir() {
            self.enter(path);
            return false;
        }
        let Purpose::Save(save) = &self.purpose else { return true };
        let fault = if Capture::open(path).is_ok() {
            "it is a capture, and will not be replaced".to_owned()
        } else if path.exists() && self.replacing.replace(path.to_owned()).as_deref() != Some(path) {
            "it exists; choose it again to replace it".to_owned()
        } else if let Err(error) =
            save(path).and_then(|bytes| retake_host::write_whole(path, &bytes).map_err(|error| error.to_string()))
        {
            error
        } else {
            return true;
        };
        self.message = format!("{}: {fault}", path.display());
        false
    }
}
