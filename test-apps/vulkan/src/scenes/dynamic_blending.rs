//! Blending that is all dynamic, in a pipeline that lists no attachment, as wined3d makes them.

use crate::support::*;
use ash::ext::extended_dynamic_state3;

pub const SCENE: Scene = Scene {
    extensions: &[extended_dynamic_state3::NAME],
    features,
    ..Scene::on_newer_driver("extendedDynamicState3ColorWriteMask", 1, start)
};

fn features(features: &mut crate::Features) {
    features.add(
        vk::PhysicalDeviceExtendedDynamicState3FeaturesEXT::default()
            .extended_dynamic_state3_color_blend_enable(true)
            .extended_dynamic_state3_color_blend_equation(true)
            .extended_dynamic_state3_color_write_mask(true),
    );
}

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    use vk::DynamicState as State;
    let blending = extended_dynamic_state3::Device::new(&gpu.instance, gpu);
    let dynamic = &[State::COLOR_BLEND_ENABLE_EXT, State::COLOR_BLEND_EQUATION_EXT, State::COLOR_WRITE_MASK_EXT];
    let pipeline = gpu.build_with(PipelineState { dynamic, ..gpu.pipeline_state(SHAPE) }, |info| {
        gpu.create(info.color_blend_state(&Default::default()))
    });
    let corners = [0, 1, 2, 3].map(|shape| gpu.buffer(&triangle(shape)));
    Box::new(move |frame| {
        frame.draw(|commands| {
            blending.cmd_set_color_blend_enable(*commands, 0, &[vk::FALSE]);
            blending.cmd_set_color_blend_equation(*commands, 0, &[Default::default()]);
            blending.cmd_set_color_write_mask(*commands, 0, &[vk::ColorComponentFlags::RGBA]);
            commands.vertices(corners[frame.number as usize % 4].handle, 0).draw(pipeline);
        })
    })
}
