//! Hears the hotkey on an X11 display, without taking it from the game.
//!
//! XInput 2.1's raw events reach every listener whoever has grabbed the keyboard, are not made by auto-repeat, and
//! know nothing of NumLock. They name no window, so the focus decides whom a key is for.

use crate::hotkey::Hotkey;
use crate::inbox::Input;
use retake_runtime::keys::{Chord, KeysDown};
use retake_runtime::wire::{self, Client};
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, PoisonError};
use x11rb::connection::Connection;
use x11rb::errors::{ConnectError, ConnectionError, ReplyError};
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{self, ConnectionExt as _, XIEventMask};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, InputFocus, MapState, Window};
use x11rb::rust_connection::RustConnection;

type Watched = Arc<Mutex<Vec<Drawable>>>;

#[derive(Clone)]
struct Drawable {
    id: u32,
    /// Of the shim that draws to it.
    page: PathBuf,
    /// As its process knows it.
    pid: u32,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum X11Error {
    #[error(transparent)]
    Connect(#[from] ConnectError),
    #[error(transparent)]
    Connection(#[from] ConnectionError),
    #[error(transparent)]
    Reply(#[from] ReplyError),
    #[error("the server lacks XInput 2.1")]
    OldXInput,
}

pub struct Listener(Watched);

impl Listener {
    pub fn watch(&self, id: u32, client: &Client) {
        let drawable = Drawable { id, page: client.page.clone(), pid: crate::processes::inner_pid(client.pid) };
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(drawable);
    }
}

/// Fails if no hotkey could be heard on this display.
pub fn check_x11_hotkey(display: &str) -> Result<(), X11Error> {
    Keyboard::open(display).map(drop)
}

pub struct Keyboard {
    connection: RustConnection,
    root: Window,
}

impl Keyboard {
    /// An empty name is `$DISPLAY`.
    pub fn open(display: &str) -> Result<Self, X11Error> {
        let (connection, screen) = RustConnection::connect(Some(display).filter(|name| !name.is_empty()))?;
        let version = connection.xinput_xi_query_version(2, 2)?.reply()?;
        if (version.major_version, version.minor_version) < (2, 1) {
            return Err(X11Error::OldXInput);
        }
        let root = connection.setup().roots[screen].root;
        let mask = vec![XIEventMask::RAW_KEY_PRESS | XIEventMask::RAW_KEY_RELEASE];
        let selection = xinput::EventMask { deviceid: xinput::Device::ALL_MASTER.into(), mask };
        connection.xinput_xi_select_events(root, &[selection])?.check()?;
        Ok(Self { connection, root })
    }

    /// In the present layout.
    pub fn has_key(&self, hotkey: &Hotkey) -> Result<bool, X11Error> {
        let (first, last) = (self.connection.setup().min_keycode, self.connection.setup().max_keycode);
        let mapping = self.connection.get_keyboard_mapping(first, last - first + 1)?.reply()?;
        Ok(mapping.keysyms.contains(&hotkey.chord.keysym))
    }

    /// Its thread ends with the display, or at the first key after the listener is dropped.
    pub fn listen(self, chord: Chord, launcher: Sender<Input>) -> Listener {
        let listener = Listener(Watched::default());
        let watched = Arc::clone(&listener.0);
        std::thread::spawn(move || {
            if let Err(error) = self.forward_presses(&chord, &watched, &launcher) {
                tracing::info!(%error, "the hotkey is no longer heard on an X11 display");
            }
        });
        listener
    }

    fn forward_presses(&self, chord: &Chord, watched: &Watched, launcher: &Sender<Input>) -> Result<(), X11Error> {
        let mut down = KeysDown::default();
        let held = self.connection.query_keymap()?.reply()?.keys;
        for keycode in (8..=255).filter(|keycode| held[*keycode as usize / 8] >> (keycode % 8) & 1 == 1) {
            down.press(keycode, self.keysyms(keycode), chord);
        }
        while Arc::strong_count(watched) > 1 {
            match self.connection.wait_for_event()? {
                Event::XinputRawKeyRelease(key) => down.release(key.detail),
                Event::XinputRawKeyPress(key) if down.press(key.detail, self.keysyms(key.detail), chord) => {
                    let watched = watched.lock().unwrap_or_else(PoisonError::into_inner).clone();
                    for page in self.addressees(watched)? {
                        launcher.send(Input::Hotkey(page)).ok();
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn keysyms(&self, keycode: u32) -> Vec<u32> {
        let mapping = || self.connection.get_keyboard_mapping(keycode.try_into().ok()?, 1).ok()?.reply().ok();
        mapping().map(|mapping| mapping.keysyms).unwrap_or_default()
    }

    /// The pages of the shims that a key pressed now is meant for.
    fn addressees(&self, watched: Vec<Drawable>) -> Result<Vec<PathBuf>, X11Error> {
        let mut focus = self.connection.get_input_focus()?.reply()?.focus;
        if [InputFocus::POINTER_ROOT.into(), self.root].contains(&focus) {
            focus = self.connection.query_pointer(self.root)?.reply()?.child;
        }
        let focused = self.lineage(focus);
        // A GLX drawable is no window, but its id shows which client made it.
        let client = |id: u32| id & !self.connection.setup().resource_id_mask;
        // Wine may draw to a hidden window of another connection than the one that has the focus.
        let focused_pid = focused.iter().find_map(|window| self.owner(*window));
        let is_meant = |&Drawable { id: drawable, pid, .. }: &Drawable| {
            let lineage = self.lineage(drawable);
            // With the focus nowhere, no other program is being typed into.
            focus == x11rb::NONE
                || drawable == wire::Window::ANY
                || focused_pid == Some(pid)
                || lineage.contains(&focus)
                || focused.iter().any(|window| client(*window) == client(drawable))
                || lineage.last().is_some_and(|top| self.is_unmanaged_and_shown(*top))
        };
        let mut pages: Vec<_> = watched.into_iter().filter(is_meant).map(|drawable| drawable.page).collect();
        pages.sort();
        pages.dedup();
        Ok(pages)
    }

    /// The process that a window says it belongs to.
    fn owner(&self, window: Window) -> Option<u32> {
        let name = self.connection.intern_atom(true, b"_NET_WM_PID").ok()?.reply().ok()?.atom;
        let property =
            self.connection.get_property(false, window, name, AtomEnum::CARDINAL, 0, 1).ok()?.reply().ok()?;
        property.value32()?.next()
    }

    /// The window and its ancestors below the root. Empty for what is not a window.
    fn lineage(&self, mut window: Window) -> Vec<Window> {
        let mut lineage = Vec::new();
        while let Some(tree) = self.connection.query_tree(window).ok().and_then(|cookie| cookie.reply().ok())
            && window != tree.root
        {
            lineage.push(std::mem::replace(&mut window, tree.parent));
        }
        lineage
    }

    /// Older full-screen games bypass the window manager, and grab the keyboard without ever having the focus.
    fn is_unmanaged_and_shown(&self, window: Window) -> bool {
        let attributes = self.connection.get_window_attributes(window).ok().and_then(|cookie| cookie.reply().ok());
        attributes.is_some_and(|found| found.override_redirect && found.map_state == MapState::VIEWABLE)
    }
}
