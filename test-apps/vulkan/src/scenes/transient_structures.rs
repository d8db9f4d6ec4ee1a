//! Structures that live for one frame, so that a capture holds none in a driver's own form. The instances are given
//! through pointers.

use crate::support::*;
use vk::CopyAccelerationStructureModeKHR as Mode;

pub const SCENE: Scene = Scene::with_ray_queries(1, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let rays = Rays::new(gpu);
    let layout = gpu.pipeline_layout(rays.set_layout(vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR));
    let (pipeline, push) = (
        gpu.build(PipelineState { layout, ..gpu.pipeline_state(QUERY) }),
        ash::khr::push_descriptor::Device::new(&gpu.instance, gpu),
    );
    let mut retired: Vec<Structure> = Vec::new();
    Box::new(move |frame| {
        retired.drain(..).for_each(|old| rays.functions.destroy_acceleration_structure(old.handle, None));
        let shape = rays.triangle(frame.number);
        let [built, copied] = [0; 2].map(|_| rays.structure_for(shape));
        let [first, second] = [built.in_corner(0), copied.in_corner(3)].map(|instance| rays.input(&[instance]).1);
        let instances = Shape::InstancePointers(rays.input(&[second, first]).1, 2);
        let top = rays.structure_for(instances);
        frame.record(|commands| {
            rays.build(commands, BUILD, built, shape);
            rays.copy(commands, Mode::CLONE, [built, copied]);
            rays.build(commands, BUILD, top, instances);
            describe_structure(top, |write| push.cmd_push_descriptor_set(*commands, GRAPHICS, layout, 0, &[write]));
            frame.pass(commands, || commands.cell(0).draw(pipeline));
        });
        retired.extend([built, copied, top]);
    })
}
