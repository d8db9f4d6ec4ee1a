//! Hears the hotkey on Wayland, where only the program's own connection is told of its keys.
//!
//! A second keyboard is bound on that connection, with a private queue. Whoever reads the socket fills the queue, so
//! no tap is lost however slow the frames are; it is emptied at each present. Nothing is ever destroyed, because the
//! program may have closed the connection by then.
//!
//! The launcher compiles each keymap, so that no library is loaded into a program that does not use it.

use crate::keys::{Chord, Keymap, KeysDown};
use libc::{c_int, c_void};
use libloading::os::unix::Library;
use std::ffi::CStr;
use std::fs::File;
use std::io;
use std::os::fd::FromRawFd;
use std::os::unix::fs::FileExt;
use std::ptr::null_mut;
use wayland_sys::client::{WaylandClient, wayland_client_option, wl_display, wl_event_queue, wl_proxy};
use wayland_sys::common::{wl_argument, wl_interface, wl_message};

const CLIENT_LIBRARY: &str = "libwayland-client.so.0";

// Requests, events and values of the core protocol.
const DISPLAY_GET_REGISTRY: u32 = 1;
const REGISTRY_BIND: u32 = 0;
const REGISTRY_GLOBAL: u32 = 0;
const SEAT_GET_KEYBOARD: u32 = 1;
const SEAT_CAPABILITIES: u32 = 0;
const SEAT_HAS_KEYBOARD: u32 = 2;
const KEYBOARD_KEYMAP: u32 = 0;
const KEYBOARD_ENTER: u32 = 1;
const KEYBOARD_LEAVE: u32 = 2;
const KEYBOARD_KEY: u32 = 3;
const KEYMAP_XKB_V1: u32 = 1;
const KEY_RELEASED: u32 = 0;
/// Every object here is of this version, whose events are all known.
const VERSION: u32 = 1;
/// libwayland fills in the id of the object that a request makes.
const NEW_OBJECT: wl_argument = wl_argument { o: std::ptr::null() };

/// Fails, saying why, if the hotkey could not be heard for want of a library. It loads them, so no shim calls it.
pub fn check_wayland_libraries() -> Result<(), String> {
    wayland_client_option().ok_or_else(too_old)?;
    // SAFETY: the library runs nothing as it is loaded or unloaded.
    let xkb = unsafe { Library::new("libxkbcommon.so.0") };
    xkb.map(drop).map_err(|_| "libxkbcommon.so.0 is missing or too old".to_owned())
}

fn too_old() -> String {
    format!("{CLIENT_LIBRARY} is missing or too old")
}

/// The program's own libwayland, with the descriptions of interfaces that it exports.
#[derive(Clone, Copy)]
struct Wayland {
    functions: &'static WaylandClient,
    registry: *const wl_interface,
    seat: *const wl_interface,
    keyboard: *const wl_interface,
}

impl Wayland {
    fn find() -> Result<Self, String> {
        // SAFETY: only a library that is loaded already is opened, so none of its code runs.
        let library = unsafe { Library::open(Some(CLIENT_LIBRARY), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
        let library = library.map_err(|_| format!("the program does not use {CLIENT_LIBRARY}"))?;
        // From here on the library stays loaded.
        let functions = wayland_client_option().ok_or_else(too_old)?;
        let interface = |name: &str| {
            // SAFETY: each of these symbols is a `wl_interface`.
            let found = unsafe { library.get::<*const wl_interface>(format!("wl_{name}_interface").as_bytes()) };
            found.map(|symbol| *symbol).map_err(|_| too_old())
        };
        let (registry, seat, keyboard) = (interface("registry")?, interface("seat")?, interface("keyboard")?);
        Ok(Self { functions, registry, seat, keyboard })
    }
}

/// From a keymap's text to its keys.
pub(crate) type CompileKeymap = Box<dyn Fn(&[u8]) -> io::Result<Keymap> + Send>;

/// What has happened since the keyboard was last polled.
#[derive(Default)]
pub(crate) struct Heard {
    pub presses: u32,
    /// Why no key will be understood until the next keymap.
    pub fault: Option<io::Error>,
}

struct State {
    wayland: Wayland,
    registry: *mut wl_proxy,
    /// Each seat, and its keyboard once it has one.
    seats: Vec<(*mut wl_proxy, *mut wl_proxy)>,
    compile: CompileKeymap,
    keymap: Keymap,
    chord: Chord,
    down: KeysDown,
    heard: Heard,
}

pub(crate) struct Keyboard {
    functions: &'static WaylandClient,
    display: *mut wl_display,
    queue: *mut wl_event_queue,
    /// Leaked, so that it outlives every dispatcher.
    state: *mut State,
}

// SAFETY: libwayland locks its connection, and the state is only reached through `&mut Keyboard`.
unsafe impl Send for Keyboard {}

impl Keyboard {
    /// # Safety
    /// `display` is a live `wl_display`.
    pub unsafe fn bind(display: *mut wl_display, chord: Chord, compile: CompileKeymap) -> Result<Self, String> {
        let wayland @ Wayland { functions, .. } = Wayland::find()?;
        // SAFETY: the display is live, and is a proxy too.
        let (queue, wrapper) = unsafe {
            ((functions.wl_display_create_queue)(display), (functions.wl_proxy_create_wrapper)(display.cast()))
        };
        if queue.is_null() || wrapper.is_null() {
            return Err("out of memory".to_owned());
        }
        let (seats, keymap, down, heard) = Default::default();
        let state = State { wayland, registry: null_mut(), seats, compile, keymap, chord, down, heard };
        let state = Box::into_raw(Box::new(state));
        // SAFETY: all are live, and the request takes that one argument.
        unsafe {
            (functions.wl_proxy_set_queue)(wrapper, queue);
            (*state).registry = create(state, wrapper, DISPLAY_GET_REGISTRY, &mut [NEW_OBJECT], wayland.registry);
        }
        for _ in ["the seats", "their capabilities", "the keymap"] {
            // SAFETY: the queue is the display's, and no reference to the state is held while it is dispatched.
            if unsafe { (functions.wl_display_roundtrip_queue)(display, queue) } < 0 {
                return Err("the connection to the compositor has failed".to_owned());
            }
        }
        Ok(Self { functions, display, queue, state })
    }

    /// # Safety
    /// The display is still live.
    pub unsafe fn poll(&mut self) -> Heard {
        // SAFETY: the queue is the display's, and no reference to the state is held while its events are dispatched.
        unsafe {
            (self.functions.wl_display_dispatch_queue_pending)(self.display, self.queue);
            std::mem::take(&mut (*self.state).heard)
        }
    }
}

/// Sends a request that makes an object, which inherits the queue of `parent` and has its events dispatched to `state`.
///
/// # Safety
/// `state` is the leaked one, `parent` is live, and the arguments and the interface are those of the request.
unsafe fn create(
    state: *mut State,
    parent: *mut wl_proxy,
    request: u32,
    args: &mut [wl_argument],
    interface: *const wl_interface,
) -> *mut wl_proxy {
    // SAFETY: the caller vouches for each.
    unsafe {
        let functions = (*state).wayland.functions;
        let construct = *functions.wl_proxy_marshal_array_constructor_versioned;
        let made = construct(parent, request, args.as_mut_ptr(), interface, VERSION);
        if !made.is_null() {
            (functions.wl_proxy_add_dispatcher)(made, dispatch, state.cast(), null_mut());
        }
        made
    }
}

unsafe extern "C" fn dispatch(
    state: *const c_void,
    to: *mut c_void,
    event: u32,
    _: *const wl_message,
    args: *const wl_argument,
) -> c_int {
    let (state, to) = (state.cast::<State>().cast_mut(), to.cast::<wl_proxy>());
    // SAFETY: `state` is the leaked one, and each argument is read as the protocol gives it for that event.
    unsafe {
        let arg = |index: usize| &*args.add(index);
        let wayland = (*state).wayland;
        let seat = (*state).seats.iter().position(|(seat, _)| *seat == to);
        match (to == (*state).registry, seat, event) {
            (true, _, REGISTRY_GLOBAL) if CStr::from_ptr(arg(1).s) == c"wl_seat" => {
                let (name, interface) = (wl_argument { u: arg(0).u }, wl_argument { s: c"wl_seat".as_ptr() });
                let mut request = [name, interface, wl_argument { u: VERSION }, NEW_OBJECT];
                let seat = create(state, to, REGISTRY_BIND, &mut request, wayland.seat);
                (*state).seats.push((seat, null_mut()));
            }
            // A keyboard that is unplugged and comes back is a new object.
            (_, Some(seat), SEAT_CAPABILITIES) => {
                let keyboard = match (arg(0).u & SEAT_HAS_KEYBOARD != 0, (&(*state).seats)[seat].1) {
                    (false, _) => null_mut(),
                    (true, known) if !known.is_null() => known,
                    (true, _) => create(state, to, SEAT_GET_KEYBOARD, &mut [NEW_OBJECT], wayland.keyboard),
                };
                (&mut (*state).seats)[seat].1 = keyboard;
            }
            (true, ..) | (_, Some(_), _) => {}
            (.., KEYBOARD_KEYMAP) => (*state).load_keymap(arg(0).u, &File::from_raw_fd(arg(1).h), arg(2).u),
            (.., KEYBOARD_ENTER) => {
                let held = &*arg(2).a;
                for index in 0..held.size / size_of::<u32>() {
                    (*state).press(held.data.cast::<u32>().add(index).read());
                }
            }
            (.., KEYBOARD_LEAVE) => (*state).down = KeysDown::default(),
            (.., KEYBOARD_KEY) if arg(3).u == KEY_RELEASED => (*state).down.release(arg(2).u),
            (.., KEYBOARD_KEY) => (*state).heard.presses += u32::from((*state).press(arg(2).u)),
            _ => {}
        }
    }
    0
}

impl State {
    fn load_keymap(&mut self, format: u32, file: &File, bytes: u32) {
        if format != KEYMAP_XKB_V1 {
            return;
        }
        let mut text = vec![0; bytes as usize];
        match file.read_exact_at(&mut text, 0).and_then(|()| (self.compile)(&text)) {
            Ok(keymap) => self.keymap = keymap,
            Err(error) => (self.keymap, self.heard.fault) = (Keymap::new(), Some(error)),
        }
    }

    /// Returns whether that completes the chord.
    fn press(&mut self, key: u32) -> bool {
        self.keymap.get(&key).is_some_and(|keysyms| self.down.press(key, keysyms.clone(), &self.chord))
    }
}
