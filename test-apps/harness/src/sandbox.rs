//! A folder and an environment to run programs in.

use crate::{Finished, Picture, Running, display::Display, drivers, picture};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Where Cargo puts programs: the folder of this one, or the one above for a test or an example.
fn build_folder() -> PathBuf {
    let own = std::env::current_exe().unwrap();
    own.ancestors()
        .skip(1)
        .find(|folder| !folder.ends_with("deps") && !folder.ends_with("examples"))
        .unwrap()
        .to_owned()
}

/// The path of one of the workspace's programs. `RETAKE` may name another build of `retake`.
pub fn program(name: &str) -> String {
    let chosen = std::env::var_os("RETAKE").filter(|_| name == "retake");
    let path = chosen.map_or_else(|| build_folder().join(name), |path| std::path::absolute(path).unwrap());
    assert!(path.exists(), "{} is missing: run `cargo build --workspace` first", path.display());
    path.display().to_string()
}

pub struct Sandbox {
    folder: PathBuf,
    variables: BTreeMap<&'static str, String>,
    display: Option<Display>,
    steps: Cell<u32>,
}

impl Sandbox {
    /// An empty folder, software drivers and no display.
    pub fn new(name: &str) -> Self {
        let mut sandbox = Self::on_selected_driver(name);
        sandbox.variables.extend(drivers::mesa());
        sandbox
    }

    /// The same, on whichever driver the environment selects.
    pub fn on_selected_driver(name: &str) -> Self {
        let root = build_folder().join("scenes");
        let folder = root.join(name);
        std::fs::remove_dir_all(&folder).ok();
        std::fs::create_dir_all(&folder).unwrap();
        // Tests share one cache, of compiled shaders and unpacked shims, and leave the user's alone.
        let variables = BTreeMap::from([("XDG_CACHE_HOME", root.join("cache").display().to_string())]);
        Self { folder, variables, display: None, steps: Cell::new(0) }
    }

    /// One that holds `frame.rtk`, a capture of a scene of this program. `scene` is its name and options.
    pub fn with_capture(name: &str, scenes: &str, scene: &str) -> Self {
        let mut sandbox = Self::new(name);
        sandbox.open_display();
        let game: Vec<_> = [program(scenes)].into_iter().chain(scene.split(' ').map(String::from)).collect();
        sandbox.start_retake("run --frame 1 --exit -o frame.rtk", &game).finish().ok();
        sandbox.close_display();
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.join(name)
    }

    /// Sets a variable for every later command.
    pub fn set(&mut self, name: &'static str, value: impl Into<String>) {
        self.variables.insert(name, value.into());
    }

    /// Puts an entry at the head of a list that colons part, unless the list has it.
    pub fn prepend(&mut self, name: &'static str, entry: &str) {
        let list = self.variables.entry(name).or_insert_with(|| entry.to_owned());
        if !list.split(':').any(|other| other == entry) {
            *list = format!("{entry}:{list}");
        }
    }

    /// Leaves later commands with no OpenGL or Vulkan driver.
    pub fn hide_drivers(&mut self) {
        for variable in ["VK_ICD_FILENAMES", "__EGL_VENDOR_LIBRARY_FILENAMES"] {
            self.set(variable, "no-such-driver.json");
        }
    }

    /// Keeps this test's launchers apart from all others. The path is short enough for a socket.
    pub fn own_runtime_folder(&mut self) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        self.set("RETAKE_RUNTIME_DIR", folder.path().display().to_string());
        folder
    }

    /// Starts an X server for later commands, unless there is one.
    pub fn open_display(&mut self) {
        self.open_display_of([640, 600]);
    }

    pub fn open_display_of(&mut self, size: [u32; 2]) {
        self.display = self.display.take().or_else(|| Some(Display::start(self, size)));
    }

    pub fn close_display(&mut self) {
        self.display = None;
    }

    /// What the X server shows in its top left corner, where windows open.
    pub fn screen(&self, size: [u32; 2]) -> Picture {
        self.display.as_ref().expect("a display is open").corner(size)
    }

    pub fn start(&self, words: &[impl AsRef<str>]) -> Running {
        let mut command = Command::new(words[0].as_ref());
        command.args(words[1..].iter().map(AsRef::as_ref)).current_dir(&self.folder).envs(&self.variables);
        command.env_remove("WAYLAND_DISPLAY").env_remove("DISPLAY");
        command.envs(self.display.iter().map(|display| ("DISPLAY", &display.name)));
        Running::start(&mut command, &self.path(format!("step{}", self.steps.replace(self.steps.get() + 1))))
    }

    #[track_caller]
    pub fn run(&self, words: &[impl AsRef<str>]) -> Finished {
        self.start(words).finish()
    }

    /// Starts `retake` with `arguments`, split at spaces, and then `-- game` if there is a game.
    pub fn start_retake(&self, arguments: &str, game: &[String]) -> Running {
        let words = [program("retake")].into_iter().chain(arguments.split_whitespace().map(String::from));
        let separator = game.first().map(|_| "--".to_owned());
        self.start(&words.chain(separator).chain(game.iter().cloned()).collect::<Vec<_>>())
    }

    #[track_caller]
    pub fn retake(&self, arguments: &str) -> Finished {
        self.start_retake(arguments, &[]).finish()
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    pub fn picture(&self, name: impl AsRef<Path>) -> Picture {
        picture::load(&self.path(name))
    }

    /// The picture from `retake replay` with these arguments, which is kept as `name`.
    #[track_caller]
    pub fn replay(&self, arguments: &str, name: &str) -> Picture {
        self.retake(&format!("replay {arguments} --screenshot {name}")).ok();
        self.picture(name)
    }

    /// The names in a folder, in order.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}
