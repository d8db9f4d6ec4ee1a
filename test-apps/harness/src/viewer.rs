//! `retake view` on a private X server, worked with clicks and keys. Its title tells what it shows.

use crate::{Finished, Picture, Running, Sandbox};

pub struct Viewer<'a> {
    sandbox: &'a Sandbox,
    process: Running,
    window: String,
}

impl<'a> Viewer<'a> {
    pub const SIZE: [u32; 2] = [1360, 860];

    pub fn start(sandbox: &'a mut Sandbox, arguments: &str) -> Self {
        sandbox.open_display_of(Self::SIZE);
        let (mut process, mut window) = (sandbox.start_retake(&format!("view {arguments}"), &[]), String::new());
        process.until("its window shows", |_| {
            window = sandbox.run(&["xdotool", "search", "--onlyvisible", "--name", "Retake"]).stdout.trim().to_owned();
            !window.is_empty()
        });
        let viewer = Self { sandbox, process, window };
        viewer.input(&format!("windowfocus --sync {}", viewer.window));
        viewer
    }

    /// Runs `xdotool` with these words.
    pub fn input(&self, words: &str) {
        self.sandbox.run(&["xdotool"].into_iter().chain(words.split(' ')).collect::<Vec<_>>()).ok();
    }

    pub fn click(&self, x: u32, y: u32) {
        self.input(&format!("mousemove {x} {y} sleep 0.1 click 1"));
    }

    /// Waits until the title holds `words`, no work is going on and the window has stopped changing; gives its picture.
    #[track_caller]
    pub fn shows(&mut self, words: &str) -> Picture {
        let (sandbox, window, mut last) = (self.sandbox, &self.window, None);
        self.process.until(&format!("the viewer shows {words:?}"), |_| {
            // Long enough for the window to have taken the keys that were pressed.
            std::thread::sleep(std::time::Duration::from_millis(400));
            let title = sandbox.run(&["xdotool", "getwindowname", window]).stdout;
            let now = (title.contains(words) && !title.contains("(working)")).then(|| sandbox.screen(Self::SIZE));
            std::mem::replace(&mut last, now).is_some_and(|before| Some(&before) == last.as_ref())
        });
        last.unwrap()
    }

    /// Presses keys until the window's corner changes its shade, as it does under a dialog.
    #[track_caller]
    pub fn open_dialog(&mut self, keys: &str) {
        let (sandbox, before) = (self.sandbox, self.shade());
        self.process.until("a dialog opens", |_| {
            sandbox.run(&["xdotool", "key", keys, "sleep", "0.5"]).ok();
            sandbox.screen([1, 1]).rgb[0] < before
        });
        self.shows("Retake");
    }

    /// The red of the top left pixel.
    pub fn shade(&self) -> u8 {
        self.sandbox.screen([1, 1]).rgb[0]
    }

    pub fn quit(self) -> Finished {
        self.input("key ctrl+q");
        self.process.finish()
    }
}
