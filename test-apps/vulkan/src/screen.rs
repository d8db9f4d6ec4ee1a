//! Where frames go: a swapchain on an X11 window, or a plain image for a scene that never presents.

use crate::support::*;
use ash::khr;
use scene_kit::{Picture, Window, picture};
use std::slice::from_ref;

/// An image that a frame is drawn on.
#[derive(Clone, Copy)]
pub struct Canvas {
    pub image: Image,
    pub framebuffer: vk::Framebuffer,
    /// Signalled when the image is ready to present.
    drawn: vk::Semaphore,
}

/// What one frame in flight needs.
#[derive(Clone, Copy)]
struct Slot {
    acquired: vk::Semaphore,
    finished: vk::Fence,
    commands: Commands,
}

/// One frame's chance to draw. It must submit once, through [`Frame::submit`] or a method that calls it.
pub struct Frame<'a> {
    pub number: u32,
    pub canvas: Canvas,
    /// All the images that frames may be given, for work that is recorded ahead.
    pub canvases: &'a [Canvas],
    pub index: usize,
    gpu: &'static Gpu,
    presents: bool,
    slot: Slot,
}

impl Frame<'_> {
    pub unsafe fn submit(&self, commands: Commands) {
        self.submit_part(commands, true, true);
    }

    /// For a frame that draws on the canvas in several submits.
    pub unsafe fn submit_part(&self, commands: Commands, first: bool, last: bool) {
        let mut boundary = vk::FrameBoundaryEXT::default()
            .flags(vk::FrameBoundaryFlagsEXT::FRAME_END)
            .frame_id(self.number.into())
            .images(from_ref(&self.canvas.image.handle));
        let mut info = vk::SubmitInfo::default().command_buffers(from_ref(&commands.handle));
        if self.presents && first {
            info = info.wait_semaphores(from_ref(&self.slot.acquired)).wait_dst_stage_mask(&[ALL_COMMANDS]);
        }
        if self.presents && last {
            info = info.signal_semaphores(from_ref(&self.canvas.drawn));
        }
        if self.gpu.marks_frames && last {
            info = info.push_next(&mut boundary);
        }
        self.gpu
            .queue_submit(self.gpu.queue, &[info], if last { self.slot.finished } else { vk::Fence::null() })
            .unwrap();
    }

    /// Records a one-time command buffer and submits it.
    pub unsafe fn record(&self, body: impl FnOnce(Commands)) {
        self.submit(self.slot.commands.record(ONE_TIME, body));
    }

    /// The pass on the window, which clears it to a colour that tells the frame.
    pub unsafe fn pass(&self, commands: Commands, body: impl FnOnce()) {
        self.canvas.pass(commands, self.number, vk::SubpassContents::INLINE, body);
    }

    /// A frame that is nothing but that pass.
    pub unsafe fn draw(&self, body: impl FnOnce(Commands)) {
        self.record(|commands| self.pass(commands, || body(commands)));
    }
}

impl Canvas {
    pub unsafe fn pass(&self, commands: Commands, frame: u32, contents: vk::SubpassContents, body: impl FnOnce()) {
        commands.pass(commands.gpu.window_pass, self.framebuffer, self.image.size, frame, contents, body);
    }
}

struct Presenter {
    window: Window,
    surface: vk::SurfaceKHR,
    functions: khr::swapchain::Device,
    swapchain: vk::SwapchainKHR,
}

pub struct Screen {
    gpu: &'static Gpu,
    scene: Scene,
    presenter: Option<Presenter>,
    canvases: Vec<Canvas>,
    slots: [Slot; 2],
}

impl Screen {
    pub unsafe fn new(gpu: &'static Gpu, scene: &Scene) -> Self {
        let presenter = scene.presents.then(|| {
            let window = Window::open((scene.size)(0), |_| None);
            let info =
                vk::XcbSurfaceCreateInfoKHR::default().connection(window.xcb_connection()).window(window.id as u32);
            let surfaces = khr::xcb_surface::Instance::new(&gpu.entry, &gpu.instance);
            let surface = surfaces.create_xcb_surface(&info, None).unwrap();
            let functions = khr::swapchain::Device::new(&gpu.instance, gpu);
            Presenter { window, surface, functions, swapchain: vk::SwapchainKHR::null() }
        });
        let slots =
            [0, 1].map(|_| Slot { acquired: gpu.semaphore(), finished: gpu.fence(true), commands: gpu.commands() });
        let mut screen = Self { gpu, scene: *scene, presenter, canvases: Vec::new(), slots };
        screen.resize((scene.size)(0));
        screen
    }

    unsafe fn resize(&mut self, size: [u32; 2]) {
        let gpu = self.gpu;
        gpu.device_wait_idle().unwrap();
        for canvas in self.canvases.drain(..) {
            gpu.destroy_framebuffer(canvas.framebuffer, None);
            gpu.destroy_image_view(canvas.image.view, None);
        }
        // Unless frames are saved, the images cannot be copied from, as in most games.
        let readable = gpu.options.run.saves_frames() || !self.scene.presents;
        let usage = Usage::COLOR_ATTACHMENT | if readable { Usage::TRANSFER_SRC } else { Usage::empty() };
        let info = image_info(crate::FORMAT, size, usage);
        let images = match &mut self.presenter {
            Some(presenter) => {
                presenter.recreate(gpu, size, usage).into_iter().map(|image| gpu.viewed(image, &info)).collect()
            }
            None => vec![gpu.image(&info)],
        };
        for image in images {
            let framebuffer = gpu.framebuffer(gpu.window_pass, &[image]);
            self.canvases.push(Canvas { image, framebuffer, drawn: gpu.semaphore() });
        }
    }

    /// Lets `draw` draw a frame and presents it. Returns the picture if it is `wanted`.
    pub unsafe fn show(&mut self, number: u32, wanted: bool, draw: &mut DrawFrame) -> Option<Picture> {
        let (gpu, slot, size) = (self.gpu, self.slots[number as usize % 2], (self.scene.size)(number));
        if size != self.canvases[0].image.size {
            self.resize(size);
        }
        gpu.wait(slot.finished);
        gpu.reset_fences(&[slot.finished]).unwrap();
        let index = self.presenter.as_ref().map_or(0, |Presenter { functions, swapchain, .. }| {
            functions.acquire_next_image(*swapchain, u64::MAX, slot.acquired, vk::Fence::null()).unwrap().0
        });
        let (canvas, presents) = (self.canvases[index as usize], self.scene.presents);
        draw(&Frame { number, canvas, canvases: &self.canvases, index: index as usize, gpu, presents, slot });
        let picture = wanted.then(|| read_picture(gpu, canvas.image));
        if let Some(Presenter { functions, swapchain, .. }) = &self.presenter {
            let info = vk::PresentInfoKHR::default()
                .wait_semaphores(from_ref(&canvas.drawn))
                .swapchains(from_ref(swapchain))
                .image_indices(from_ref(&index));
            functions.queue_present(gpu.queue, &info).unwrap();
        }
        if !self.scene.overlaps {
            gpu.wait(slot.finished);
        }
        picture
    }
}

impl Presenter {
    unsafe fn recreate(&mut self, gpu: &Gpu, size: [u32; 2], usage: Usage) -> Vec<vk::Image> {
        self.window.resize(size);
        let surfaces = khr::surface::Instance::new(&gpu.entry, &gpu.instance);
        assert!(surfaces.get_physical_device_surface_support(gpu.physical, 0, self.surface).unwrap());
        let capabilities = surfaces.get_physical_device_surface_capabilities(gpu.physical, self.surface).unwrap();
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(self.surface)
            .min_image_count(capabilities.min_image_count)
            .image_format(crate::FORMAT)
            .image_extent(area(size).extent)
            .image_array_layers(1)
            .image_usage(usage)
            .pre_transform(capabilities.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::OPAQUE)
            .present_mode(vk::PresentModeKHR::FIFO)
            .old_swapchain(self.swapchain);
        self.swapchain = self.functions.create_swapchain(&info, None).unwrap();
        self.functions.destroy_swapchain(info.old_swapchain, None);
        let images = self.functions.get_swapchain_images(self.swapchain).unwrap();
        if gpu.options.own_images {
            (0..images.len() as u32).map(|index| self.own_image(gpu, size, usage, index)).collect()
        } else {
            images
        }
    }

    unsafe fn own_image(&self, gpu: &Gpu, size: [u32; 2], usage: Usage, index: u32) -> vk::Image {
        let mut owner = vk::ImageSwapchainCreateInfoKHR::default().swapchain(self.swapchain);
        let image = gpu.create_image(&image_info(crate::FORMAT, size, usage).push_next(&mut owner), None).unwrap();
        let mut slot = vk::BindImageMemorySwapchainInfoKHR::default().swapchain(self.swapchain).image_index(index);
        gpu.bind_image_memory2(&[vk::BindImageMemoryInfo::default().image(image).push_next(&mut slot)]).unwrap();
        image
    }
}

unsafe fn read_picture(gpu: &'static Gpu, image: Image) -> Picture {
    let row_bytes = 4 * image.size[0] as usize;
    let pixels = gpu.buffer(&vec![0u8; row_bytes * image.size[1] as usize]);
    gpu.now(|commands| {
        commands.transition(image, gpu.shown_layout, Layout::TRANSFER_SRC_OPTIMAL);
        let region = [whole_copy(image.size)];
        gpu.cmd_copy_image_to_buffer(*commands, image.handle, Layout::TRANSFER_SRC_OPTIMAL, pixels.handle, &region);
        commands.transition(image, Layout::TRANSFER_SRC_OPTIMAL, gpu.shown_layout);
    });
    let bytes = std::slice::from_raw_parts(pixels.mapped, row_bytes * image.size[1] as usize);
    let picture = picture::from_rows(image.size, bytes.chunks(row_bytes), [2, 1, 0]);
    gpu.destroy(pixels);
    picture
}
