//! Draws of known, different costs, chosen on the command line: the yardstick for timing and bottlenecks.

use crate::screen::Canvas;
use crate::support::*;
use scene_kit::planted::{self, Cost, Draw};

pub const SCENE: Scene = Scene { size: |_| planted::SIZE, max_bytes: 4 << 20, ..Scene::new(7, start) };

struct Renderer {
    gpu: &'static Gpu,
    pipelines: Vec<(Cost, vk::Pipeline)>,
    set: vk::DescriptorSet,
    /// Like the window's pass, but it keeps what is there.
    continuing: vk::RenderPass,
}

impl Renderer {
    unsafe fn new(gpu: &'static Gpu) -> Self {
        let plan = &gpu.options.plan;
        let pipeline = |cost: Cost| match cost.shaders() {
            Some(shaders) => gpu.build(PipelineState {
                blends: cost == Cost::Blend,
                ..gpu.pipeline_state(shaders.map(|shader| shader.file))
            }),
            None => gpu.compute_pipeline(planted::COMPUTE_SHADER.file),
        };
        let set = gpu.set(&[Bound::Storage(gpu.buffer(&vec![[0f32; 64]; planted::GROUPS as usize]).handle)]);
        if plan.kinds().contains(&Cost::Texture) {
            let image = gpu.texture_of(TEXTURE_FORMAT, planted::TEXTURE_SIDE, &planted::texels(), Usage::empty());
            let linear = vk::SamplerCreateInfo::default().min_filter(vk::Filter::LINEAR).mag_filter(vk::Filter::LINEAR);
            let texels = [gpu.sampled(image.view).sampler(gpu.create_sampler(&linear, None).unwrap())];
            gpu.describe(Bound::Texture(image.view), |write| {
                gpu.update_descriptor_sets(&[write.dst_set(set).image_info(&texels)], &[]);
            });
        }
        let pipelines = plan.kinds().into_iter().map(|cost| (cost, pipeline(cost))).collect();
        Self { gpu, pipelines, set, continuing: gpu.render_pass(&[Attachment::kept(gpu.shown_layout)]) }
    }

    /// Neighbouring draws share a pass; a dispatch has to end it.
    unsafe fn record(
        &self,
        commands: Commands,
        canvas: (Image, vk::Framebuffer),
        draws: &[Draw],
        frame: u32,
        mut clears: bool,
    ) {
        let gpu = self.gpu;
        let mut pass = |body: &dyn Fn()| {
            let pass = if std::mem::take(&mut clears) { gpu.window_pass } else { self.continuing };
            commands.pass(pass, canvas.1, canvas.0.size, frame, vk::SubpassContents::INLINE, body);
        };
        let is_dispatch = |draw: &Draw| draw.cost == Cost::Compute;
        let perform = |draw: &Draw| {
            let point = if is_dispatch(draw) { vk::PipelineBindPoint::COMPUTE } else { GRAPHICS };
            gpu.cmd_bind_pipeline(
                *commands,
                point,
                self.pipelines.iter().find(|(cost, _)| *cost == draw.cost).unwrap().1,
            );
            gpu.cmd_bind_descriptor_sets(*commands, point, gpu.layout, 0, &[self.set], &[]);
            commands.constants(&draw.constants(frame));
            if is_dispatch(draw) {
                gpu.cmd_dispatch(*commands, planted::GROUPS, 1, 1);
                commands.barrier();
            } else {
                gpu.cmd_draw(*commands, draw.vertices(), 1, 0, 0);
            }
        };
        if draws.first().is_none_or(is_dispatch) {
            pass(&|| {});
        }
        for run in draws.chunk_by(|one, next| is_dispatch(one) == is_dispatch(next)) {
            let body = || run.iter().for_each(perform);
            if is_dispatch(&run[0]) { body() } else { pass(&body) }
        }
    }
}

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (renderer, plan) = (Renderer::new(gpu), &gpu.options.plan);
    let mut scratch = None;
    plan.tell_truth(|draws| {
        let first = scratch.is_none();
        let canvas = *scratch.get_or_insert_with(|| {
            let image = gpu.image(&image_info(FORMAT, planted::SIZE, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC));
            (image, gpu.framebuffer(gpu.window_pass, &[image]))
        });
        gpu.now(|commands| renderer.record(commands, canvas, draws, 0, first));
    });

    let (parts, once) = (plan.parts(), gpu.options.record_once);
    let mut recorded: Vec<Vec<Commands>> = Vec::new();
    Box::new(move |frame| {
        let record = |buffers: &[Commands], canvas: &Canvas| {
            for (index, (commands, (draws, _))) in buffers.iter().zip(&parts).enumerate() {
                commands.record(if once { REUSABLE } else { ONE_TIME }, |commands| {
                    renderer.record(commands, (canvas.image, canvas.framebuffer), draws, frame.number, index == 0);
                });
            }
        };
        for canvas in &frame.canvases[recorded.len()..] {
            recorded.push(parts.iter().map(|_| gpu.commands()).collect());
            record(recorded.last().unwrap(), canvas);
        }
        if !once {
            record(&recorded[frame.index], &frame.canvas);
        }
        for (index, (commands, (_, sleep))) in recorded[frame.index].iter().zip(&parts).enumerate() {
            let start = std::time::Instant::now();
            frame.submit_part(*commands, index == 0, index + 1 == parts.len());
            if gpu.options.clocked {
                gpu.queue_wait_idle(gpu.queue).unwrap();
                eprintln!("frame {} had work for {} ns", frame.number, start.elapsed().as_nanos());
            }
            if let Some(sleep) = sleep {
                gpu.queue_wait_idle(gpu.queue).unwrap();
                std::thread::sleep(*sleep);
            }
        }
    })
}
