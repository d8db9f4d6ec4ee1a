//! A pipeline linked from four libraries.

use crate::support::*;

pub const SCENE: Scene = Scene {
    version: 1,
    extensions: &[ash::khr::pipeline_library::NAME, ash::ext::graphics_pipeline_library::NAME],
    features: |features| features.pipeline_libraries.graphics_pipeline_library = vk::TRUE,
    ..Scene::new(1, start)
};

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    use vk::GraphicsPipelineLibraryFlagsEXT as Part;
    let parts = [
        (Part::VERTEX_INPUT_INTERFACE, 0..0),
        (Part::PRE_RASTERIZATION_SHADERS, 0..1),
        (Part::FRAGMENT_SHADER, 1..2),
        (Part::FRAGMENT_OUTPUT_INTERFACE, 0..0),
    ];
    let libraries = gpu.build_with(gpu.pipeline_state(SHAPE), |whole| {
        let stages = std::slice::from_raw_parts(whole.p_stages, 2);
        parts.map(|(part, range)| {
            let info = whole.flags(vk::PipelineCreateFlags::LIBRARY_KHR).stages(&stages[range]);
            gpu.create(info.push_next(&mut vk::GraphicsPipelineLibraryCreateInfoEXT::default().flags(part)))
        })
    });
    let mut linked = vk::PipelineLibraryCreateInfoKHR::default().libraries(&libraries);
    let info = vk::GraphicsPipelineCreateInfo::default().layout(gpu.layout).render_pass(gpu.window_pass);
    let (pipeline, corners) = (gpu.create(info.push_next(&mut linked)), gpu.buffer(&triangle(0)));
    Box::new(move |frame| {
        corners.write(0, triangle(frame.number));
        frame.draw(|commands| commands.cell(0).vertices(corners.handle, 0).draw(pipeline));
    })
}
