//! Writes the viewer's overview of the demo scene to the path given.

use scene_harness::{Sandbox, Viewer, picture};

fn main() {
    let path = std::env::args_os().nth(1).expect("the path of a PNG file");
    let mut sandbox = Sandbox::new("screenshot");
    sandbox.retake("demo --api gl -o .").ok();
    let mut viewer = Viewer::start(&mut sandbox, "opengl.rtk");
    viewer.input("mousemove 800 10");
    picture::save(&viewer.shows("Overview"), path.as_ref());
    viewer.quit().ok();
}
