//! Addresses that no search of the data could move: unaligned, split, inverted, and one that is only a number.

use crate::support::*;

pub const SCENE: Scene =
    Scene { version: 2, features: |features| features.v12.buffer_device_address = vk::TRUE, ..Scene::new(1, start) };

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let pipeline = gpu.pipeline(["fill.vert", "odd_pointers.frag"]);
    let [root, first, second, third] = [0; 4].map(|_| gpu.buffer_with_address(64, Default::default()));
    let [[r0, r1], [a0, a1], [b0, b1], [c0, c1]] =
        [root, first, second, third].map(|(_, address)| [address as u32, (address >> 32) as u32]);
    root.0.write(0, [0, a0, a1, 0, b1, 0, b0, 0, !c0, !c1, a0, a1, !a0, !a1]);
    Box::new(move |frame| {
        for (step, (buffer, _)) in (frame.number..).zip([first, second, third]) {
            buffer.write(0, hue(step).map(|channel| (channel * 255.0) as u8));
        }
        frame.draw(|commands| commands.cell(0).constants(&[r0, 7, r1]).draw(pipeline));
    })
}
