//! Object names, and nested labels with awkward text in the command buffer and on the queue.

use crate::support::*;

pub const SCENE: Scene = Scene::new(2, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (debug, spinner) = (ash::ext::debug_utils::Device::new(&gpu.instance, gpu), gpu.pipeline(SPIN));
    let name = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(spinner).object_name(c"spinner");
    debug.set_debug_utils_object_name(&name).unwrap();
    let label = |text| vk::DebugUtilsLabelEXT::default().label_name(text);
    Box::new(move |frame| {
        debug.queue_begin_debug_utils_label(gpu.queue, &label(c"frame"));
        frame.draw(|commands| {
            debug.cmd_begin_debug_utils_label(*commands, &label(c"outer"));
            commands.cell(0).spin(spinner, frame.number);
            debug.cmd_begin_debug_utils_label(*commands, &label(c"<b>\"inner\"</b>, \x1b[31m é"));
            commands.cell(1).spin(spinner, frame.number + 1);
            (0..2).for_each(|_| debug.cmd_end_debug_utils_label(*commands));
        });
        debug.queue_end_debug_utils_label(gpu.queue);
    })
}
