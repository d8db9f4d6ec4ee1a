//! Lights, materials, fog, a clip plane and a stipple, set once under a matrix that has since changed.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Compatibility, 1, start);

unsafe fn start(_: &App) -> DrawFrame {
    gl::MatrixMode(gl::PROJECTION);
    gl::Frustum(-0.4, 0.4, -0.3, 0.3, 1.0, 10.0);
    gl::MatrixMode(gl::MODELVIEW);
    gl::Rotatef(25.0, 0.0, 1.0, 1.0);
    gl::Lightfv(gl::LIGHT0, gl::POSITION, [1.0, 1.0, 1.0, 0.0].as_ptr());
    gl::Lightfv(gl::LIGHT3, gl::POSITION, [0.5, 0.0, -1.0, 1.0].as_ptr());
    gl::Lightfv(gl::LIGHT3, gl::SPOT_DIRECTION, [0.4, 0.0, -1.0].as_ptr());
    gl::Lightf(gl::LIGHT3, gl::SPOT_CUTOFF, 20.0);
    gl::Lightf(gl::LIGHT3, gl::LINEAR_ATTENUATION, 0.1);
    gl::Lightfv(gl::LIGHT3, gl::DIFFUSE, hue(1).as_ptr());
    gl::ClipPlane(gl::CLIP_PLANE2, [0.0, -1.0, 0.0, 0.7].as_ptr());
    gl::LightModelfv(gl::LIGHT_MODEL_AMBIENT, shade(2).as_ptr());
    gl::LightModeli(gl::LIGHT_MODEL_LOCAL_VIEWER, 1);
    gl::Materialfv(gl::FRONT, gl::SPECULAR, hue(4).as_ptr());
    gl::Materialf(gl::FRONT, gl::SHININESS, 30.0);
    gl::ColorMaterial(gl::FRONT, gl::DIFFUSE);
    gl::Fogi(gl::FOG_MODE, gl::EXP2 as i32);
    gl::Fogf(gl::FOG_DENSITY, 0.15);
    gl::Fogfv(gl::FOG_COLOR, hue(5).as_ptr());
    gl::PolygonStipple(noise(128, 1).iter().map(|bits| bits | 0xee).collect::<Vec<_>>().as_ptr());
    gl::ShadeModel(gl::FLAT);
    let switches = [gl::LIGHTING, gl::LIGHT0, gl::LIGHT3, gl::COLOR_MATERIAL, gl::FOG, gl::CLIP_PLANE2, gl::NORMALIZE];
    switches.into_iter().chain([gl::POLYGON_STIPPLE]).for_each(|switch| gl::Enable(switch));
    gl::Color3f(0.6, 0.7, 0.5);
    gl::LoadIdentity();
    gl::Translatef(0.0, 0.0, -3.0);
    Box::new(|frame| {
        clear(frame);
        gl::Rotatef(7.0, 0.1, 0.0, 1.0);
        gl::Begin(gl::QUADS);
        for tile in 0..144 {
            for (right, up) in [(0, 0), (1, 0), (1, 1), (0, 1)] {
                let [x, y] = [tile % 12 + right, tile / 12 + up].map(|step| step as f32 / 6.0 - 1.0);
                gl::Normal3f(x, y, 1.5);
                gl::Vertex3f(x, y, -0.3 * (x * x + y * y));
            }
        }
        gl::End();
    })
}
