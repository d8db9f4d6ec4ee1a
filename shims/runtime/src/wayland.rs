//! Hears the hotkey on Wayland, where only the program's own connection is told of its keys.
//!
//! A second keyboard is bound on that connection, with a private queue. Whoever reads the socket fills the queue, so
//! no tap is lost however slow the frames are; it is emptied at each present. Nothing is ever destroyed, because the
//! program may have closed the connection by then.

use crate::keys::{Chord, KeysDown};
use libc::{c_char, c_int, c_void};
use std::ffi::CStr;
use std::fs::File;
use std::os::fd::FromRawFd;
use std::os::unix::fs::FileExt;
use std::ptr::{null, null_mut};

type Object = *mut c_void;
/// `union wl_argument`.
type Argument = u64;
type Dispatcher = unsafe extern "C" fn(*const c_void, Object, u32, *const c_void, *const Argument) -> c_int;

const DISPLAY_GET_REGISTRY: u32 = 1;
const REGISTRY_BIND: u32 = 0;
const SEAT_GET_KEYBOARD: u32 = 1;
const SEAT_HAS_KEYBOARD: u32 = 2;
const KEYMAP_TEXT_V1: u32 = 1;
/// XKB's key codes are the kernel's plus this.
const KEYCODE_OFFSET: u32 = 8;

/// A structure of a library's symbols, and a `load` that names what is missing.
macro_rules! library {
    ($type:ident, $file:literal { $($name:ident: $signature:ty,)* }) => {
        struct $type { $($name: $signature,)* }

        impl $type {
            fn load() -> Result<Self, String> {
                // SAFETY: the library is never unloaded, and each type is the one in its header.
                #[allow(clippy::useless_transmute, reason = "some symbols are data")]
                unsafe {
                    let library = libc::dlopen(concat!($file, "\0").as_ptr().cast(), libc::RTLD_LAZY);
                    let find = |name: &str| {
                        let found = if library.is_null() { library } else { libc::dlsym(library, name.as_ptr().cast()) };
                        if found.is_null() { Err(format!("{} is missing or too old", $file)) } else { Ok(found) }
                    };
                    Ok(Self {
                        $($name: std::mem::transmute::<Object, $signature>(find(concat!(stringify!($name), "\0"))?),)*
                    })
                }
            }
        }
    };
}

library!(Client, "libwayland-client.so.0" {
    wl_display_create_queue: unsafe extern "C" fn(Object) -> Object,
    wl_display_roundtrip_queue: unsafe extern "C" fn(Object, Object) -> c_int,
    wl_display_dispatch_queue_pending: unsafe extern "C" fn(Object, Object) -> c_int,
    wl_proxy_create_wrapper: unsafe extern "C" fn(Object) -> Object,
    wl_proxy_set_queue: unsafe extern "C" fn(Object, Object),
    wl_proxy_add_dispatcher: unsafe extern "C" fn(Object, Dispatcher, *const c_void, Object) -> c_int,
    wl_proxy_marshal_array_constructor_versioned: unsafe extern "C" fn(Object, u32, *mut Argument, Object, u32) -> Object,
    wl_registry_interface: Object,
    wl_seat_interface: Object,
    wl_keyboard_interface: Object,
});

library!(Xkb, "libxkbcommon.so.0" {
    xkb_context_new: unsafe extern "C" fn(u32) -> Object,
    xkb_keymap_new_from_string: unsafe extern "C" fn(Object, *const c_char, u32, u32) -> Object,
    xkb_keymap_unref: unsafe extern "C" fn(Object),
    xkb_keymap_num_layouts_for_key: unsafe extern "C" fn(Object, u32) -> u32,
    xkb_keymap_num_levels_for_key: unsafe extern "C" fn(Object, u32, u32) -> u32,
    xkb_keymap_key_get_syms_by_level: unsafe extern "C" fn(Object, u32, u32, u32, *mut *const u32) -> c_int,
});

/// Fails, saying why, if the hotkey could not be heard for want of a library.
pub fn check_wayland_libraries() -> Result<(), String> {
    Client::load().and(Xkb::load()).map(drop)
}

struct State {
    client: Client,
    xkb: Xkb,
    xkb_context: Object,
    keymap: Object,
    registry: Object,
    /// Each seat, and its keyboard once it has one.
    seats: Vec<(Object, Object)>,
    chord: Chord,
    down: KeysDown,
    presses: u32,
}

pub(crate) struct Keyboard {
    display: Object,
    queue: Object,
    state: *mut State,
}

// SAFETY: libwayland locks its connection, and the state is only reached through `&mut Keyboard`.
unsafe impl Send for Keyboard {}

impl Keyboard {
    /// # Safety
    /// `display` is a live `wl_display`.
    pub unsafe fn bind(display: Object, chord: Chord) -> Result<Self, String> {
        const NO_INCLUDES_OR_ENVIRONMENT: u32 = 3;
        let (client, xkb) = (Client::load()?, Xkb::load()?);
        // SAFETY: each object is checked before use. The state is leaked, so it outlives every dispatcher.
        unsafe {
            let (queue, wrapper) =
                ((client.wl_display_create_queue)(display), (client.wl_proxy_create_wrapper)(display));
            let xkb_context = (xkb.xkb_context_new)(NO_INCLUDES_OR_ENVIRONMENT);
            if [queue, wrapper, xkb_context].contains(&null_mut()) {
                return Err("out of memory".to_owned());
            }
            (client.wl_proxy_set_queue)(wrapper, queue);
            let roundtrip = client.wl_display_roundtrip_queue;
            let (keymap, registry, seats, down) = (null_mut(), null_mut(), Vec::new(), KeysDown::default());
            let state = State { client, xkb, xkb_context, keymap, registry, seats, chord, down, presses: 0 };
            let state = Box::into_raw(Box::new(state));
            let interface = (*state).client.wl_registry_interface;
            (*state).registry = State::create(state, wrapper, DISPLAY_GET_REGISTRY, &mut [0], interface);
            // For the seats, for what they have, and for the keymap.
            (0..3).for_each(|_| _ = roundtrip(display, queue));
            Ok(Self { display, queue, state })
        }
    }

    /// How often the hotkey has been pressed since the last call.
    ///
    /// # Safety
    /// The display is still live.
    pub unsafe fn presses(&mut self) -> u32 {
        // SAFETY: the queue is the display's, and no reference to the state is held while its events are dispatched.
        unsafe {
            ((*self.state).client.wl_display_dispatch_queue_pending)(self.display, self.queue);
            std::mem::take(&mut (*self.state).presses)
        }
    }
}

/// Every object here is of version 1, whose events are all known.
unsafe extern "C" fn dispatch(
    state: *const c_void,
    to: Object,
    event: u32,
    _: *const c_void,
    args: *const Argument,
) -> c_int {
    let this = state.cast::<State>().cast_mut();
    // SAFETY: `this` is the leaked state, and each argument is read as the protocol gives it for that event.
    unsafe {
        let number = |index: usize| args.add(index).cast::<u32>().read();
        let pointer = |index: usize| args.add(index).cast::<*const c_char>().read();
        let seat = (*this).seats.iter().position(|(seat, _)| *seat == to);
        match (to == (*this).registry, seat, event) {
            // wl_registry.global
            (true, _, 0) if CStr::from_ptr(pointer(1)) == c"wl_seat" => {
                let mut request = [number(0).into(), c"wl_seat".as_ptr() as Argument, 1, 0];
                let seat = State::create(this, to, REGISTRY_BIND, &mut request, (*this).client.wl_seat_interface);
                (*this).seats.push((seat, null_mut()));
            }
            // wl_seat.capabilities. A keyboard that is unplugged and comes back is a new object.
            (_, Some(seat), 0) => {
                let keyboard = match (number(0) & SEAT_HAS_KEYBOARD != 0, (&(*this).seats)[seat].1) {
                    (false, _) => null_mut(),
                    (true, known) if !known.is_null() => known,
                    (true, _) => {
                        State::create(this, to, SEAT_GET_KEYBOARD, &mut [0], (*this).client.wl_keyboard_interface)
                    }
                };
                (&mut (*this).seats)[seat].1 = keyboard;
            }
            (true, ..) | (_, Some(_), _) => {}
            // wl_keyboard.keymap, .enter, .leave and .key
            (.., 0) => (*this).load_keymap(number(0), &File::from_raw_fd(number(1) as c_int), number(2)),
            (.., 1) => {
                let [bytes, _, keys] = pointer(2).cast::<[usize; 3]>().read();
                (0..bytes / 4).for_each(|index| _ = (*this).press((keys as *const u32).add(index).read()));
            }
            (.., 2) => (*this).down = KeysDown::default(),
            (.., 3) if number(3) == 0 => (*this).down.release(number(2)),
            (.., 3) => (*this).presses += u32::from((*this).press(number(2))),
            _ => {}
        }
    }
    0
}

impl State {
    /// Sends a request that makes an object, which inherits the queue of `parent`.
    unsafe fn create(
        this: *mut Self,
        parent: Object,
        request: u32,
        args: &mut [Argument],
        interface: Object,
    ) -> Object {
        // SAFETY: the caller's arguments are those of the request.
        unsafe {
            let client = &(*this).client;
            let made =
                (client.wl_proxy_marshal_array_constructor_versioned)(parent, request, args.as_mut_ptr(), interface, 1);
            if !made.is_null() {
                (client.wl_proxy_add_dispatcher)(made, dispatch, this.cast(), null_mut());
            }
            made
        }
    }

    fn load_keymap(&mut self, format: u32, file: &File, bytes: u32) {
        let mut text = vec![0; bytes as usize + 1];
        if format == KEYMAP_TEXT_V1 && file.read_exact_at(&mut text[..bytes as usize], 0).is_ok() {
            // SAFETY: the text ends in a zero, and the old keymap is ours or null.
            unsafe {
                (self.xkb.xkb_keymap_unref)(self.keymap);
                self.keymap =
                    (self.xkb.xkb_keymap_new_from_string)(self.xkb_context, text.as_ptr().cast(), KEYMAP_TEXT_V1, 0);
            }
        }
    }

    /// Returns whether that completes the chord.
    fn press(&mut self, key: u32) -> bool {
        if self.keymap.is_null() {
            return false;
        }
        let (xkb, keycode, mut keysyms) = (&self.xkb, key.saturating_add(KEYCODE_OFFSET), Vec::new());
        // SAFETY: the keymap is live, and owns as many keysyms as it says.
        unsafe {
            for layout in 0..(xkb.xkb_keymap_num_layouts_for_key)(self.keymap, keycode) {
                for level in 0..(xkb.xkb_keymap_num_levels_for_key)(self.keymap, keycode, layout) {
                    let mut found = null();
                    let count = (xkb.xkb_keymap_key_get_syms_by_level)(self.keymap, keycode, layout, level, &mut found);
                    keysyms.extend((0..count as usize).map(|index| found.add(index).read()));
                }
            }
        }
        self.down.press(key, keysyms, &self.chord)
    }
}
