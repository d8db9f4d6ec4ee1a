//! Streams that dispatch, then choose pipelines, constants and vertices by address. The set of pipelines changes between
//! two submits, and holds one that is gone.

use crate::support::generated::Token;
use crate::support::*;

pub const SCENE: Scene = Scene {
    extensions: &[c"VK_EXT_device_generated_commands", ash::khr::maintenance5::NAME],
    features,
    ..Scene::on_newer_driver("VK_EXT_device_generated_commands", 4, start)
};

fn features(features: &mut crate::Features) {
    features.v12.buffer_device_address = vk::TRUE;
    features.add(vk::PhysicalDeviceMaintenance5FeaturesKHR::default().maintenance5(true));
    features.add_by_number(1_000_572_000, &[true]);
}

/// One sequence of the stream that draws.
#[repr(C)]
struct Sequence {
    pipeline: u64,
    tint: [f32; 4],
    vertices: u64,
    size_and_stride: [u32; 2],
    draw: [u32; 4],
}

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let [gradient, tinted, gone] = ["gradient.frag", "tint.frag", "tint.frag"].map(|fragment| {
        let bindable = vk::PipelineCreateFlags2KHR::from_raw(1 << 38);
        let mut flags = vk::PipelineCreateFlags2CreateInfoKHR::default().flags(bindable);
        let dynamic = &[vk::DynamicState::VERTEX_INPUT_BINDING_STRIDE];
        let state = PipelineState { dynamic, ..gpu.pipeline_state([SHAPE[0], fragment]) };
        gpu.build_with(state, |info| gpu.create({ info }.push_next(&mut flags)))
    });
    let shapes = [0, 3].map(|steps| {
        let (buffer, address) = gpu.buffer_with_address(24, vk::BufferUsageFlags2KHR::VERTEX_BUFFER);
        buffer.write(0, triangle(steps));
        address
    });
    let mover = gpu.compute_pipeline("corner.comp");
    let moves = gpu.generator(
        vk::ShaderStageFlags::COMPUTE,
        mover,
        &[(0, Token::Constants(16)), (16, Token::Dispatch)],
        [1, 32],
    );
    moves.stream.write(0, shapes[0]);
    moves.stream.write(1, [0.02_f32, 0.01]);
    moves.stream.write(1, [3_u32, 1, 1, 0]);

    let tokens = [(0, Token::Pipeline), (8, Token::Constants(16)), (24, Token::Vertices), (40, Token::Draw)];
    let stages = vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT;
    let draws = gpu.generator(stages, gradient, &tokens, [2, size_of::<Sequence>() as u32]);
    draws.put(gpu, 3, gone);
    gpu.destroy_pipeline(gone, None);

    let (viewer, (target, set)) = (gpu.pipeline(VIEW), gpu.canvas());
    Box::new(move |frame| {
        for (index, vertices) in shapes.into_iter().enumerate() {
            let (pipeline, tint) = (index as u64, hue(frame.number));
            draws
                .stream
                .write(index, Sequence { pipeline, tint, vertices, size_and_stride: [24, 8], draw: [3, 1, 0, 0] });
        }
        let generate = |commands: Commands| {
            gpu.cmd_bind_pipeline(*commands, GRAPHICS, gradient);
            draws.execute(commands);
        };
        draws.put(gpu, 1, tinted);
        gpu.now(|commands| {
            gpu.cmd_bind_pipeline(*commands, vk::PipelineBindPoint::COMPUTE, mover);
            moves.execute(commands);
            commands.barrier();
            target.pass(commands, 0, || generate(commands.cell(0)));
        });
        draws.put(gpu, 1, gradient);
        frame.draw(|commands| {
            commands.cell(0).set(set).draw(viewer);
            generate(commands.cell(1));
        })
    })
}
