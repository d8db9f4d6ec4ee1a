//! Pipelines and a framebuffer that outlive the modules, layouts, cache and passes which they were made from.

use crate::support::*;

pub const SCENE: Scene =
    Scene { version: 3, features: |features| features.v13.maintenance4 = vk::TRUE, ..Scene::new(2, start) };

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let set_layout = gpu.usual_set_layout(Default::default());
    let layout = gpu.pipeline_layout(set_layout);
    gpu.destroy_descriptor_set_layout(set_layout, None);
    let pass = gpu.render_pass(&[Attachment::cleared(Layout::GENERAL)]);
    let cache = gpu.create_pipeline_cache(&Default::default(), None).unwrap();
    let [spinner, viewer] = [SPIN, VIEW].map(|shaders| {
        let create = |info: vk::GraphicsPipelineCreateInfo| gpu.create_graphics_pipelines(cache, &[info], None);
        gpu.build_with(PipelineState { layout, pass, ..gpu.pipeline_state(shaders) }, create).unwrap()[0]
    });
    let (mut target, set) = gpu.canvas();
    target.framebuffer = gpu.framebuffer(pass, &target.images);
    gpu.destroy_pipeline_cache(cache, None);
    gpu.destroy_pipeline_layout(layout, None);
    gpu.destroy_render_pass(pass, None);
    Box::new(move |frame| {
        frame.record(|commands| {
            target.pass(commands, 0, || commands.spin(spinner, frame.number));
            frame.pass(commands, || commands.cell(0).set(set).draw(viewer));
        })
    })
}
