//! Small OpenGL programs, one hazard each. `docs/testing.md` says how to add one.
//!
//! A scene is a C program in all but syntax, so its functions are unsafe as a whole. They share one contract: the
//! bindings are loaded, the scene's context is current, and each pointer covers what the call's other arguments say.
#![allow(unsafe_op_in_unsafe_fn)]

mod bindings;
mod platform;
mod scenes;
mod support;

use bindings::gl;
use clap::Parser;
use platform::{Lookup, Surface};
pub use platform::{Platform, Profile};
use scene_kit::{Run, planted::Plan};
pub use scenes::SCENES;
use std::{ffi::c_void, sync::Arc};

/// Draws the frame with the given number, short of presenting it.
type DrawFrame = Box<dyn FnMut(u32)>;

#[derive(Clone, Copy)]
pub struct Scene {
    pub profile: Profile,
    /// How many draws and dispatches each frame has.
    pub draws: u64,
    pub platform: Platform,
    /// How large a capture of one frame may be.
    pub max_bytes: u64,
    size: [u32; 2],
    samples: i32,
    single_buffered: bool,
    /// On GLX only.
    accumulates: bool,
    /// On GLX only.
    without_errors: bool,
    /// What `glGetError` gives after each frame.
    pending_error: u32,
    start: unsafe fn(&App) -> DrawFrame,
}

impl Scene {
    const fn new(profile: Profile, draws: u64, start: unsafe fn(&App) -> DrawFrame) -> Self {
        let (platform, size) = (Platform::Pbuffer, scene_kit::SIZE);
        Self {
            profile,
            draws,
            platform,
            max_bytes: 200_000,
            size,
            samples: 0,
            single_buffered: false,
            accumulates: false,
            without_errors: false,
            pending_error: gl::NO_ERROR,
            start,
        }
    }
}

/// What a scene is given as it starts.
#[derive(Clone)]
struct App {
    profile: Profile,
    surface: Arc<dyn Surface>,
    context: platform::Context,
    plan: Plan,
}

#[derive(Parser)]
struct Options {
    scene: String,
    /// Instead of the scene's own.
    #[arg(long)]
    platform: Option<Platform>,
    /// Instead of the scene's own.
    #[arg(long)]
    profile: Option<Profile>,
    #[arg(long, default_value = "get-proc-address")]
    lookup: Lookup,
    /// Shrink the window before this frame is shown.
    #[arg(long, value_name = "FRAME")]
    resize_in: Option<u32>,
    #[command(flatten)]
    run: Run,
    #[command(flatten)]
    plan: Plan,
}

/// Runs the scene that the command line names. `linked` finds functions in a program that is linked to them.
pub fn main(linked: Option<fn(&str) -> *const c_void>) {
    let options = Options::parse();
    let mut scene = *scene_kit::find(SCENES, &options.scene);
    scene.platform = options.platform.unwrap_or(scene.platform);
    scene.profile = options.profile.unwrap_or(scene.profile);
    // SAFETY: the bindings are loaded first, and `play` makes a context current.
    unsafe {
        match linked {
            Some(lookup) => platform::load(lookup),
            None => platform::load(options.lookup.loader(&scene)),
        }
        play(&scene, options);
    }
}

unsafe fn play(scene: &Scene, options: Options) {
    let surface = platform::open(scene);
    let app = App { profile: scene.profile, context: surface.new_context(None), surface, plan: options.plan };
    app.surface.make_current(app.context);
    if scene.profile == Profile::Core {
        support::vertex_array();
    }
    let mut draw = (scene.start)(&app);
    assert_eq!(gl::GetError(), gl::NO_ERROR, "glGetError after the scene's set-up");

    // Pictures are read in another context, which neither depends on the scene's state nor changes it.
    let mut reader = None;
    options.run.play(|frame, wanted| {
        draw(frame);
        if options.resize_in == Some(frame) {
            app.surface.window().resize([100, 50]);
        }
        let picture = wanted.then(|| {
            gl::Finish();
            app.surface.make_current(*reader.get_or_insert_with(|| app.surface.new_context(None)));
            let picture = support::read_picture(scene.size);
            app.surface.make_current(app.context);
            picture
        });
        if scene.single_buffered {
            gl::Flush()
        } else {
            app.surface.swap()
        }
        assert_eq!(gl::GetError(), scene.pending_error, "glGetError after frame {frame}");
        picture
    });
}
