//! A secondary command buffer recorded at load and executed twice, around one that is recorded each frame.

use crate::support::*;

pub const SCENE: Scene = Scene::new(3, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (spinner, blended) =
        (gpu.pipeline(SPIN), gpu.build(PipelineState { blends: true, ..gpu.pipeline_state(SPIN) }));
    let [fixed, fresh] = [0; 2].map(|_| gpu.commands_from(gpu.pool, vk::CommandBufferLevel::SECONDARY));
    let record = move |commands: Commands, flags, body: &dyn Fn(Commands)| {
        let inherited = vk::CommandBufferInheritanceInfo::default().render_pass(gpu.window_pass);
        let flags = flags | vk::CommandBufferUsageFlags::RENDER_PASS_CONTINUE;
        commands.record_as(vk::CommandBufferBeginInfo::default().flags(flags).inheritance_info(&inherited), body);
    };
    record(fixed, vk::CommandBufferUsageFlags::SIMULTANEOUS_USE, &|commands| {
        let half_white = [1.0, 1.0, 1.0, 0.5];
        commands.cell(0).constants(&[&half_white, triangle(0).as_flattened(), &[0.0]].concat()).draw(blended);
    });
    Box::new(move |frame| {
        record(fresh, ONE_TIME, &|commands| commands.cell(0).spin(spinner, frame.number));
        frame.record(|commands| {
            let execute = || gpu.cmd_execute_commands(*commands, &[*fixed, *fresh, *fixed]);
            frame.canvas.pass(commands, frame.number, vk::SubpassContents::SECONDARY_COMMAND_BUFFERS, execute);
        });
    })
}
