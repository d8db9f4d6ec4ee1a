//! A plain X11 window. It lives as long as the program, unless it is destroyed.

use std::ffi::{c_ulong, c_void};
use x11_dl::xlib::{self, Xlib};

pub struct Window {
    xlib: Xlib,
    display: *mut xlib::Display,
    pub id: c_ulong,
}

impl Window {
    /// `choose_visual` gets the connection and returns a visual's id, or `None` for the screen's own.
    pub fn open(size: [u32; 2], choose_visual: impl FnOnce(*mut c_void) -> Option<c_ulong>) -> Self {
        let xlib = Xlib::open().expect("libX11 is installed");
        // SAFETY: the connection and the visual are checked before use, and zero is valid for both structures.
        unsafe {
            (xlib.XInitThreads)();
            let display = (xlib.XOpenDisplay)(std::ptr::null());
            assert!(!display.is_null(), "this scene needs an X server");
            let root = (xlib.XDefaultRootWindow)(display);
            let default = || (xlib.XVisualIDFromVisual)((xlib.XDefaultVisual)(display, 0));
            let visualid = choose_visual(display.cast()).unwrap_or_else(default);
            let mut wanted = xlib::XVisualInfo { visualid, ..std::mem::zeroed() };
            let found = (xlib.XGetVisualInfo)(display, xlib::VisualIDMask, &mut wanted, &mut 0);
            let xlib::XVisualInfo { visual, depth, .. } = *found.as_ref().expect("the visual exists");
            let mut attributes = xlib::XSetWindowAttributes {
                colormap: (xlib.XCreateColormap)(display, root, visual, xlib::AllocNone),
                event_mask: xlib::KeyPressMask | xlib::KeyReleaseMask,
                ..std::mem::zeroed()
            };
            let (class, mask) = (xlib::InputOutput as u32, xlib::CWColormap | xlib::CWBorderPixel | xlib::CWEventMask);
            let [width, height] = size;
            let id = (xlib.XCreateWindow)(
                display,
                root,
                0,
                0,
                width,
                height,
                0,
                depth,
                class,
                visual,
                mask,
                &mut attributes,
            );
            (xlib.XStoreName)(display, id, c"scene".as_ptr());
            (xlib.XMapWindow)(display, id);
            (xlib.XSync)(display, 0);
            Self { xlib, display, id }
        }
    }

    pub fn display(&self) -> *mut c_void {
        self.display.cast()
    }

    /// The same connection, as XCB knows it.
    pub fn xcb_connection(&self) -> *mut c_void {
        let library = Box::leak(Box::new(x11_dl::xlib_xcb::Xlib_xcb::open().expect("libX11-xcb is installed")));
        // SAFETY: the connection is never closed.
        unsafe { (library.XGetXCBConnection)(self.display) }
    }

    pub fn destroy(&self) {
        // SAFETY: the connection is never closed.
        unsafe {
            (self.xlib.XDestroyWindow)(self.display, self.id);
            (self.xlib.XSync)(self.display, 0);
        }
    }

    pub fn resize(&self, [width, height]: [u32; 2]) {
        // SAFETY: the connection and the window are never closed.
        unsafe {
            (self.xlib.XResizeWindow)(self.display, self.id, width, height);
            (self.xlib.XSync)(self.display, 0);
        }
    }
}

// SAFETY: `XInitThreads` was called before the connection was opened.
unsafe impl Send for Window {}
// SAFETY: as above.
unsafe impl Sync for Window {}
