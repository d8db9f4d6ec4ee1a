//! A frame as a Direct3D translator makes it: the game draws to a back buffer, under its own markers and the
//! translator's, and a submit of the translator's then shows that. `--engine` says whose frame it is.

use crate::support::*;
use std::ffi::CStr;

pub const SCENE: Scene = Scene::new(3, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let debug = ash::ext::debug_utils::Device::new(&gpu.instance, gpu);
    let [spinner, viewer] = [SPIN, VIEW].map(|shaders| gpu.pipeline(shaders));
    let back_buffer = gpu.target(&[Attachment::cleared(Layout::SHADER_READ_ONLY_OPTIMAL)]);
    let picture = gpu.set(&[Bound::Texture(back_buffer.images[0].view)]);
    let blit = gpu.render_pass(&[Attachment::kept(gpu.shown_layout)]);
    let labelled = move |commands: Commands, names: &[&CStr], body: &dyn Fn()| {
        let label = |name| vk::DebugUtilsLabelEXT::default().label_name(name);
        names.iter().for_each(|name| debug.cmd_begin_debug_utils_label(*commands, &label(name)));
        body();
        names.iter().for_each(|_| debug.cmd_end_debug_utils_label(*commands));
    };
    Box::new(move |frame| {
        gpu.now(|commands| {
            labelled(commands, &[c"Graphics commands", c"Color pass 1 (0: Back buffer)"], &|| {
                back_buffer.pass(commands, frame.number, || {
                    // One marker of the game's, which the translator has ended and begun again.
                    labelled(commands, &[c"Terrain", c"Relaxed sync"], &|| commands.spin(spinner, frame.number));
                    labelled(commands, &[c"Terrain"], &|| commands.spin(spinner, frame.number + 9));
                });
            });
        });
        frame.record(|commands| {
            let (image, framebuffer) = (frame.canvas.image, frame.canvas.framebuffer);
            commands.transition(image, Layout::UNDEFINED, gpu.shown_layout);
            labelled(commands, &[c"Swapchain blit"], &|| {
                let draw = || commands.set(picture).draw(viewer);
                commands.pass(blit, framebuffer, image.size, 0, vk::SubpassContents::INLINE, draw);
            });
        });
    })
}
