//! Rendering without pass objects: to a kept image, and to the window in a pass that is suspended and resumed.

use crate::support::*;

pub const SCENE: Scene =
    Scene { version: 3, features: |features| features.v13.dynamic_rendering = vk::TRUE, ..Scene::new(3, start) };

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let [spinner, viewer] = [SPIN, VIEW].map(|shaders| {
        gpu.build_with(PipelineState { pass: vk::RenderPass::null(), ..gpu.pipeline_state(shaders) }, |info| {
            gpu.create(
                info.push_next(&mut vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[FORMAT])),
            )
        })
    });
    let (target, set) = gpu.canvas();
    let (kept, drawing) = (target.images[0], Layout::COLOR_ATTACHMENT_OPTIMAL);
    Box::new(move |frame| {
        frame.record(|commands| {
            let render = |image: Image, load, flags, body: &dyn Fn()| {
                let colour = vk::RenderingAttachmentInfo::default().image_view(image.view).image_layout(drawing);
                let colours = [colour.load_op(load).clear_value(clear_colour(frame.number))];
                let info = vk::RenderingInfo::default().flags(flags).render_area(area(image.size)).layer_count(1);
                gpu.cmd_begin_rendering(*commands, &info.color_attachments(&colours));
                body();
                gpu.cmd_end_rendering(*commands);
            };
            commands.transition(kept, Layout::SHADER_READ_ONLY_OPTIMAL, drawing);
            render(kept, vk::AttachmentLoadOp::LOAD, Default::default(), &|| {
                commands.cell(0).spin(spinner, frame.number)
            });
            commands.transition(kept, drawing, Layout::SHADER_READ_ONLY_OPTIMAL);

            let (shown, clear) = (frame.canvas.image, vk::AttachmentLoadOp::CLEAR);
            commands.transition(shown, Layout::UNDEFINED, drawing);
            render(shown, clear, vk::RenderingFlags::SUSPENDING, &|| commands.cell(0).set(set).draw(viewer));
            render(shown, clear, vk::RenderingFlags::RESUMING, &|| commands.cell(1).spin(spinner, frame.number));
            commands.transition(shown, drawing, gpu.shown_layout);
        })
    })
}
