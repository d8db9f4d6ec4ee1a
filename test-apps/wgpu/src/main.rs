//! A program written with wgpu, which uses Vulkan as an engine does: suballocated memory, staging belts, timeline
//! semaphores and imageless framebuffers. Each frame moves particles in a dispatch and draws them in a window.

use clap::Parser;
use scene_kit::content::{pattern, shade};
use scene_kit::{Picture, Run, SIZE, Window, picture};
use std::ptr::NonNull;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages, rwh, util::DeviceExt};

const FORMAT: TextureFormat = TextureFormat::Bgra8Unorm;
const PARTICLES: u32 = 16;

#[derive(Parser)]
struct Options {
    #[command(flatten)]
    run: Run,
}

fn main() {
    let run = Options::parse().run;
    let window = Window::open(SIZE, |_| None);
    // With wgpu's own checks off, as in a release: they would add dispatches, and take the validation layer's output.
    let flags = wgpu::InstanceFlags::empty();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        flags,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let target = wgpu::SurfaceTargetUnsafe::RawHandle {
        raw_display_handle: Some(rwh::XlibDisplayHandle::new(NonNull::new(window.display()), 0).into()),
        raw_window_handle: rwh::XlibWindowHandle::new(window.id).into(),
    };
    // SAFETY: the window and its connection are never closed.
    let surface = unsafe { instance.create_surface_unsafe(target) }.unwrap();
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let usual = surface.get_default_config(&adapter, SIZE[0], SIZE[1]).unwrap();
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    surface.configure(&device, &wgpu::SurfaceConfiguration { format: FORMAT, usage, ..usual });

    let scene = Scene::new(device, queue);
    run.play(|frame, wanted| {
        let wgpu::CurrentSurfaceTexture::Success(shown) = surface.get_current_texture() else {
            panic!("no image to draw on")
        };
        scene.draw(frame, &shown.texture);
        let picture = wanted.then(|| scene.read_picture(&shown.texture));
        scene.queue.present(shown);
        picture
    });
}

struct Scene {
    device: wgpu::Device,
    queue: wgpu::Queue,
    particles: wgpu::Buffer,
    texture: wgpu::Texture,
    samples: wgpu::TextureView,
    advance: (wgpu::ComputePipeline, wgpu::BindGroup),
    paint: (wgpu::RenderPipeline, wgpu::BindGroup),
}

impl Scene {
    fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("scene.wgsl"));
        let advance = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let attributes = &wgpu::vertex_attr_array![0 => Float32x2];
        let buffers = &[Some(wgpu::VertexBufferLayout {
            array_stride: 16,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes,
        })];
        let targets = &[Some(FORMAT.into())];
        let paint = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets,
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: wgpu::MultisampleState { count: 4, ..Default::default() },
            multiview_mask: None,
            cache: None,
        });

        let particles = buffer(&device, 16 * PARTICLES, BufferUsages::STORAGE | BufferUsages::VERTEX);
        let sampled = describe([16, 16], 1, TextureUsages::TEXTURE_BINDING);
        let texture =
            device.create_texture_with_data(&queue, &sampled, Default::default(), pattern(16, 1).as_flattened());
        let samples = device
            .create_texture(&describe(SIZE, 4, TextureUsages::RENDER_ATTACHMENT))
            .create_view(&Default::default());
        let group = |layout, entries: &[(u32, BindingResource)]| {
            let entries: Vec<_> =
                entries.iter().cloned().map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries })
        };
        let (view, sampler) = (texture.create_view(&Default::default()), device.create_sampler(&Default::default()));
        let state = group(advance.get_bind_group_layout(0), &[(0, particles.as_entire_binding())]);
        let look = group(
            paint.get_bind_group_layout(0),
            &[(1, BindingResource::TextureView(&view)), (2, BindingResource::Sampler(&sampler))],
        );
        Self { device, queue, particles, texture, samples, advance: (advance, state), paint: (paint, look) }
    }

    fn draw(&self, frame: u32, target: &wgpu::Texture) {
        let origin = wgpu::Origin3d { x: 0, y: frame % 16, z: 0 };
        let row = wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() };
        self.queue.write_texture(row, pattern(4, frame).as_flattened(), Default::default(), extent([16, 1]));

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.advance.0);
        pass.set_bind_group(0, &self.advance.1, &[]);
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);

        let [r, g, b, a] = shade(frame).map(f64::from);
        let resolved = target.create_view(&Default::default());
        let ops =
            wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), store: wgpu::StoreOp::Discard };
        let colour = wgpu::RenderPassColorAttachment {
            view: &self.samples,
            depth_slice: None,
            resolve_target: Some(&resolved),
            ops,
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(colour)],
            ..Default::default()
        });
        pass.set_pipeline(&self.paint.0);
        pass.set_bind_group(0, &self.paint.1, &[]);
        pass.set_vertex_buffer(0, self.particles.slice(..));
        pass.draw(0..3, 0..PARTICLES);
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    fn read_picture(&self, shown: &wgpu::Texture) -> Picture {
        let row_bytes = 4 * SIZE[0];
        let pixels = buffer(&self.device, row_bytes * SIZE[1], BufferUsages::COPY_DST | BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            shown.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &pixels, layout },
            shown.size(),
        );
        self.queue.submit([encoder.finish()]);
        pixels.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        picture::from_rows(SIZE, pixels.get_mapped_range(..).unwrap().chunks(row_bytes as usize), [2, 1, 0])
    }
}

fn buffer(device: &wgpu::Device, size: u32, usage: BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size: size.into(), usage, mapped_at_creation: false })
}

fn extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}

fn describe(size: [u32; 2], sample_count: u32, usage: TextureUsages) -> wgpu::TextureDescriptor<'static> {
    let (size, dimension) = (extent(size), wgpu::TextureDimension::D2);
    wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count,
        dimension,
        format: FORMAT,
        usage,
        view_formats: &[],
    }
}
