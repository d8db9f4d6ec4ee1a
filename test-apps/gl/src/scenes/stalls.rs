//! A cheap frame in a debug group, with whatever stall the command line plants before it.

use crate::support::*;
use scene_kit::stalls::Stall;

pub const SCENE: Scene = Scene::new(Profile::Core, 1, start);

const LARGE: i32 = 2048;

#[inline(never)]
unsafe fn planted_caller(app: &App, kind: Stall, seed: u32, (framebuffer, texels): &mut (u32, Vec<u8>)) {
    if texels.is_empty() && kind != Stall::Compile {
        (*framebuffer, *texels) = (crate::support::framebuffer(), vec![7; (4 * LARGE * LARGE) as usize]);
        let texture = empty_texture(gl::TEXTURE_2D);
        image(gl::TEXTURE_2D, 0, LARGE, null());
        gl::FramebufferTexture2D(gl::FRAMEBUFFER, gl::COLOR_ATTACHMENT0, gl::TEXTURE_2D, texture, 0);
    }
    match kind {
        // The driver compiles the larger part in the draw.
        Stall::Compile => {
            let steps: String = (0..60).map(|step| format!("v = sin(v.yzwx * {step}.{seed} + uv.x);")).collect();
            fill(app.fill(&format!("vec4 f(vec4 v) {{ {steps} return v; }}"), "f(uv.xyxy)"));
        }
        Stall::ReadBack => {
            draw_to(*framebuffer);
            gl::ReadPixels(0, 0, LARGE, LARGE, gl::BGRA, gl::UNSIGNED_BYTE, texels.as_mut_ptr().cast());
        }
        _ => image(gl::TEXTURE_2D, 0, LARGE, pointer(texels)),
    }
    draw_to(0);
}

unsafe fn start(app: &App) -> DrawFrame {
    let (spinner, own, mut large) = (app.spinner(), app.clone(), Default::default());
    let mut stall = app.plan.stalls.start(move |kind, seed| planted_caller(&own, kind, seed, &mut large));
    Box::new(move |frame| {
        gl::PushDebugGroup(gl::DEBUG_SOURCE_APPLICATION, 0, -1, c"update".as_ptr());
        stall(frame);
        gl::PopDebugGroup();
        clear(frame);
        spin(spinner, frame);
    })
}
