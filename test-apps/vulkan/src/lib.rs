//! Small Vulkan programs, one hazard each, all clean under the validation layer. `docs/testing.md` says how to add one.
//!
//! A scene is a C program in all but syntax, so its functions are unsafe as a whole. They share one contract, the
//! specification's valid usage, which the tests check with the validation layer. Objects live until the program ends
//! unless destroying them is the point.
#![allow(unsafe_op_in_unsafe_fn)]

mod features;
mod gpu;
mod probe;
mod scenes;
mod screen;
mod support;

use ash::vk;
use clap::Parser;
use features::Features;
use gpu::Gpu;
use scene_kit::{Run, planted::Plan};
pub use scenes::SCENES;
use screen::{Frame, Screen};
use std::ffi::{CStr, CString};

/// Submits one frame's work, the last of it through the [`Frame`].
type DrawFrame = Box<dyn FnMut(&Frame)>;

/// The software drivers that every scene is tested on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    Lavapipe,
    SwiftShader,
}

/// A driver that cannot run a scene. The scene is captured on the other, and this one must refuse the replay by name.
#[derive(Clone, Copy)]
pub struct ExpectedFailure {
    pub driver: Driver,
    /// The extension or feature, as `vulkaninfo` names it. A version of the driver that has it must pass.
    pub lacks: &'static str,
    pub reason: &'static str,
}

#[derive(Clone, Copy)]
pub struct Scene {
    /// How many draws and dispatches each frame has.
    pub draws: u64,
    /// How large a capture of one frame may be.
    pub max_bytes: u64,
    pub expected_failure: Option<ExpectedFailure>,
    /// Whether it is tested on the lavapipe of `scripts/install-newer-mesa`, and cannot do without any of its extensions.
    pub needs_newer_driver: bool,
    pub presents: bool,
    /// The minor version of Vulkan.
    version: u32,
    /// Device extensions, each enabled if it is offered.
    extensions: &'static [&'static CStr],
    features: fn(&mut Features),
    /// The picture's size in each frame.
    size: fn(u32) -> [u32; 2],
    /// Whether a frame may begin before the GPU has finished the one before.
    overlaps: bool,
    start: unsafe fn(&'static Gpu) -> DrawFrame,
}

impl Scene {
    const fn new(draws: u64, start: unsafe fn(&'static Gpu) -> DrawFrame) -> Self {
        Self {
            draws,
            max_bytes: 200_000,
            expected_failure: None,
            needs_newer_driver: false,
            presents: true,
            version: 0,
            extensions: &[],
            features: |_| {},
            size: |_| scene_kit::SIZE,
            overlaps: false,
            start,
        }
    }

    /// A Vulkan 1.3 scene about an extension or a feature that only the newer lavapipe has.
    const fn on_newer_driver(needs: &'static str, draws: u64, start: unsafe fn(&'static Gpu) -> DrawFrame) -> Self {
        let reason = "of the software drivers, only the newer lavapipe has this";
        let expected_failure = Some(ExpectedFailure { driver: Driver::SwiftShader, lacks: needs, reason });
        Self { expected_failure, needs_newer_driver: true, version: 3, ..Self::new(draws, start) }
    }
}

#[derive(Parser)]
struct Options {
    scene: String,
    /// Draw to an image, with no window, and never present.
    #[arg(long)]
    never_present: bool,
    /// Mark the end of each frame with VK_EXT_frame_boundary, where that is offered.
    #[arg(long, requires = "never_present")]
    mark_frames: bool,
    /// Record the planted scene's command buffers at the start, and submit the same ones in every frame.
    #[arg(long)]
    record_once: bool,
    /// How many threads record in the call storm.
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    threads: u32,
    /// Mark the call storm's command buffers as for one submit.
    #[arg(long)]
    one_time: bool,
    /// Record the call storm but do not submit it, so that a frame's time is that of recording.
    #[arg(long)]
    discard: bool,
    /// Map the ring for each write.
    #[arg(long)]
    remap: bool,
    /// In the planted scene, wait for each submit, and say how long that took.
    #[arg(long)]
    clocked: bool,
    /// Enable VK_EXT_zero_initialize_device_memory, for the scene of zeroed images.
    #[arg(long)]
    zero_initialize: bool,
    /// Make ray pipelines through deferred operations. On lavapipe, the validation layer then loses their handles.
    #[arg(long)]
    defer: bool,
    /// Enable VK_KHR_device_address_commands, for the scene of those.
    #[arg(long)]
    by_address: bool,
    /// Reserve so many bytes of each descriptor heap beyond what the driver asks, which may be none.
    #[arg(long, value_name = "BYTES", default_value_t = 0)]
    reserve: u64,
    /// Draw each plain triangle so many times over, so that it is long enough to be timed.
    #[arg(long, value_name = "N", default_value_t = 1)]
    instances: u32,
    /// The names that the driver is given.
    #[arg(long, value_name = "NAME", default_value = "scene")]
    application: CString,
    #[arg(long, value_name = "NAME", default_value = "scene kit")]
    engine: CString,
    /// Make the swapchain's images, and bind them to it.
    #[arg(long)]
    own_images: bool,
    /// First try the driver on a device that stays alive.
    #[arg(long, value_name = "WORK")]
    probe: Option<probe::Work>,
    /// Ask for a capture before this frame, as retake.h does.
    #[arg(long, value_name = "FRAME")]
    ask_before: Option<u32>,
    #[command(flatten)]
    run: Run,
    #[command(flatten)]
    plan: Plan,
}

/// Runs the scene that the command line names.
pub fn main() {
    let options = Options::parse();
    let mut scene = *scene_kit::find(SCENES, &options.scene);
    scene.presents &= !options.never_present;
    scene.version = scene.version.max((options.mark_frames || options.own_images).into()).max(if options.by_address {
        3
    } else {
        0
    });
    let run = options.run.clone();
    // SAFETY: see the contract above.
    unsafe {
        options.probe.into_iter().for_each(|work| probe::run(work));
        let gpu = Gpu::open(&scene, options);
        let mut screen = Screen::new(gpu, &scene);
        let mut draw = (scene.start)(gpu);
        run.play(|frame, wanted| {
            if gpu.options.ask_before == Some(frame) {
                ask_for_capture();
            }
            screen.show(frame, wanted, &mut draw)
        });
        gpu.device_wait_idle().unwrap();
    }
}

unsafe fn ask_for_capture() {
    let request: Option<extern "C" fn() -> i32> =
        std::mem::transmute(libc::dlsym(libc::RTLD_DEFAULT, c"retake_request_capture".as_ptr()));
    request.expect("the scene runs under Retake")();
}

/// The format of the window and of most images.
const FORMAT: vk::Format = vk::Format::B8G8R8A8_UNORM;
