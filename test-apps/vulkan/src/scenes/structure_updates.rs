//! Structures that each frame uses as the last one left them, and only then updates, rebuilds and copies.
//!
//! A shader chooses one of the instances, so nothing that the host wrote says which bottom level the frame needs.

use crate::support::*;
use vk::CopyAccelerationStructureModeKHR as Mode;

pub const SCENE: Scene = Scene::with_ray_queries(7, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let rays = Rays::new(gpu);
    let (corners, address) = rays.input(&triangle(0));
    let (moving_shape, choices) =
        (Shape::Triangles(address, 1), [3, 6, 9].map(|steps| rays.built(rays.triangle(steps))));
    let moving = rays.built(moving_shape);
    let (instances, address) = rays.input(&[moving.in_corner(0), choices[0].in_corner(3)]);
    let chosen_shape = Shape::Instances(address, 2);
    let (refitted_shape, boxes) = (rays.instances(&[choices[0], moving]), rays.built(rays.square()));
    let [chosen, refitted] = [chosen_shape, refitted_shape].map(|shape| rays.built(shape));
    // Shaders get these by address.
    let fixed_shape = rays.instances(&[boxes]);
    let [fixed, copy] = [rays.built(fixed_shape), rays.structure_for(fixed_shape)];
    let unnamed = rays.built(rays.instances(&[choices[0], boxes]));

    let set_layout = rays.set_layout(Default::default());
    let layout = gpu.pipeline_layout(set_layout);
    let (placer, by_address) =
        (rays.compute_pipeline("place.comp", layout), gpu.pipeline(["fill.vert", "query_by_address.frag"]));
    let by_set = gpu.build(PipelineState { layout, ..gpu.pipeline_state(QUERY) });
    let [chosen_set, refitted_set] = [chosen, refitted].map(|top| rays.set(set_layout, top));
    rays.update(chosen_set, Bound::Storage(instances.handle));
    let (before, shown) = gpu.canvas();
    let viewer = gpu.pipeline(VIEW);

    Box::new(move |frame| {
        corners.write(0, triangle(frame.number + 1));
        frame.record(|commands| {
            let query = |set| {
                gpu.cmd_bind_descriptor_sets(*commands, GRAPHICS, layout, 0, &[set], &[]);
                commands.draw(by_set);
            };
            // What is bound here must outlast the builds.
            gpu.cmd_bind_pipeline(*commands, vk::PipelineBindPoint::COMPUTE, placer);
            gpu.cmd_bind_descriptor_sets(*commands, vk::PipelineBindPoint::COMPUTE, layout, 0, &[chosen_set], &[]);
            commands.constants(&[!choices[frame.number as usize % 3].address, 1]);
            before.pass(commands, 0, || query(chosen_set));
            rays.copy(commands, Mode::CLONE, [fixed, copy]);
            rays.build(commands, UPDATE, moving, moving_shape);
            rays.build(commands, UPDATE, refitted, refitted_shape);
            gpu.cmd_dispatch(*commands, 1, 1, 1);
            commands.barrier();
            rays.build(commands, BUILD, chosen, chosen_shape);
            frame.pass(commands, || {
                commands.cell(0).set(shown).draw(viewer);
                for (cell, set) in (1..).zip([chosen_set, refitted_set]) {
                    commands.cell(cell);
                    query(set);
                }
                commands.cell(3).constants(&[copy.address]).draw(by_address);
                commands.cell(4).constants(&[unnamed.address]).draw(by_address);
            });
        })
    })
}
