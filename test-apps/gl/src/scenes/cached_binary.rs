//! A program that is loaded from its binary without asking for formats, and is compiled only if that fails.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 1, start);

unsafe fn start(app: &App) -> DrawFrame {
    let (earlier_run, mut binary) = (app.spinner(), vec![0_u8; 1 << 20]);
    let (mut length, mut format, mut is_linked) = (0, 0, 0);
    gl::GetProgramBinary(earlier_run, binary.len() as i32, &mut length, &mut format, binary.as_mut_ptr().cast());
    let loaded = gl::CreateProgram();
    gl::ProgramBinary(loaded, format, pointer(&binary), length);
    gl::GetProgramiv(loaded, gl::LINK_STATUS, &mut is_linked);
    if length == 0 {
        // With its own cache off, Mesa has no binaries.
        gl::GetError();
    }
    let spinner = if is_linked == 0 { app.spinner() } else { loaded };
    Box::new(move |frame| {
        clear(frame);
        spin(spinner, frame);
    })
}
