//! A mesh that the user turns with the pointer. Its faces are sorted and painted from the back, so it needs no renderer.

use eframe::egui::{self, Color32, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, vec2};
use retake_analysis::text::{count, plural};
use retake_replay::inspect::mesh::{Primitives, Vertices};
use std::sync::Arc;

/// More could not be sorted and painted at the window's rate.
const MAX_SHOWN: usize = 100_000;
/// The edges of more would hide the faces.
const MAX_OUTLINED: usize = 4000;
const FACE: [f32; 3] = [0.45, 0.68, 0.95];

type Point = [f32; 3];

#[derive(Clone, Copy, PartialEq)]
struct Camera {
    /// About the vertical, and about the horizontal.
    turn: Vec2,
    zoom: f32,
    pan: Vec2,
}

const HOME: Camera = Camera { turn: vec2(0.5, 0.3), zoom: 1.0, pan: Vec2::ZERO };

pub struct Model {
    /// Within a sphere of radius 1. A line or a point repeats its last corner.
    faces: Vec<[Point; 3]>,
    corners: usize,
    caption: String,
    camera: Camera,
    painted: Option<((Camera, Rect), Vec<Shape>)>,
}

impl Model {
    pub fn of_vertices(vertices: &Vertices) -> Result<Self, String> {
        let position = &vertices.attributes[vertices.position().ok_or("no attribute could be its position")?];
        let point = |at: u32| position.values.get(at as usize).map_or([f32::NAN; 3], |[x, y, z, _]| [*x, *y, *z]);
        let points: Vec<Point> = vertices.corners().into_iter().map(point).collect();
        Ok(Self::new(&points, vertices.topology.corners(), &format!("placed by {}", position.name)))
    }

    pub fn of_primitives(primitives: &Primitives) -> Self {
        let (clip, up) = (&primitives.positions, -primitives.screen.scale[1].signum());
        // Under a perspective, w is the distance from the eye, and x and y are not yet distorted by it.
        let has_perspective = clip.iter().any(|position| position[3] != clip[0][3]);
        let shape = primitives.screen.scale[0].abs() / primitives.screen.scale[1].abs();
        let point = |&[x, y, z, w]: &[f32; 4]| [x * shape, y * up, -if has_perspective { w } else { z }];
        Self::new(&clip.iter().map(point).collect::<Vec<_>>(), primitives.corners, "in clip space")
    }

    fn new(points: &[Point], corners: usize, place: &str) -> Self {
        let all = points.chunks_exact(corners.max(1));
        let sound = all.clone().filter(|face| face.as_flattened().iter().all(|it| it.is_finite())).take(MAX_SHOWN);
        let mut faces: Vec<[Point; 3]> = sound.map(|face| [0, 1, 2].map(|at| face[at.min(face.len() - 1)])).collect();
        let bound = |pick: fn(f32, f32) -> f32| {
            [0, 1, 2].map(|axis| faces.as_flattened().iter().map(|point| point[axis]).reduce(pick).unwrap_or(0.0))
        };
        let (low, high) = (bound(f32::min), bound(f32::max));
        let radius = (length(difference(high, low)) / 2.0).max(f32::MIN_POSITIVE);
        for point in faces.as_flattened_mut() {
            *point = [0, 1, 2].map(|axis| (point[axis] - (low[axis] + high[axis]) / 2.0) / radius);
        }
        let whole = plural(all.len() as u64, ["point", "line", "triangle"][corners.clamp(1, 3) - 1]);
        let part = if faces.len() < all.len() { format!("{} of ", count(faces.len() as u64)) } else { String::new() };
        Self { faces, corners, caption: format!("{part}{whole}, {place}."), camera: HOME, painted: None }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        ui.weak(format!(
            "{} Drag to turn, drag with the right button to move, scroll to zoom.",
            retake_analysis::text::label(&self.caption, 100)
        ));
        let (response, painter) =
            ui.allocate_painter(ui.available_size().max(Vec2::splat(50.0)), Sense::click_and_drag());
        if response.dragged_by(egui::PointerButton::Primary) {
            self.camera.turn += response.drag_delta() * 0.01;
        } else {
            self.camera.pan += response.drag_delta();
        }
        if response.hovered() {
            let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.004).exp());
            (self.camera.zoom, self.camera.pan) = (self.camera.zoom * factor, self.camera.pan * factor);
        }
        if response.double_clicked() {
            self.camera = HOME;
        }
        let view = (self.camera, response.rect);
        let painted =
            self.painted.take().filter(|(own, _)| *own == view).unwrap_or_else(|| (view, self.paint(response.rect)));
        painter.rect_filled(response.rect, 4, ui.visuals().extreme_bg_color);
        painter.extend(self.painted.insert(painted).1.iter().cloned());
    }

    fn paint(&self, area: Rect) -> Vec<Shape> {
        let ((across_sin, across_cos), (down_sin, down_cos)) =
            (self.camera.turn.x.sin_cos(), self.camera.turn.y.sin_cos());
        let turned = |[x, y, z]: Point| {
            let (x, z) = (x * across_cos + z * across_sin, z * across_cos - x * across_sin);
            [x, y * down_cos - z * down_sin, y * down_sin + z * down_cos]
        };
        let mut faces: Vec<[Point; 3]> = self.faces.iter().map(|face| face.map(turned)).collect();
        let depth = |face: &[Point; 3]| face[0][2] + face[1][2] + face[2][2];
        faces.sort_unstable_by(|one, other| depth(one).total_cmp(&depth(other)));
        let scale = area.size().min_elem() / 2.0 * self.camera.zoom;
        let place = |[x, y, _]: Point| -> Pos2 { area.center() + self.camera.pan + vec2(x, -y) * scale };
        let shade = |light: f32| {
            let [red, green, blue] = FACE.map(|part| (part * light * 255.0) as u8);
            Color32::from_rgb(red, green, blue)
        };
        let (mut mesh, is_outlined) = (egui::Mesh::default(), faces.len() <= MAX_OUTLINED);
        for face in &faces {
            let [a, b, c] = face.map(place);
            match self.corners {
                1 => mesh.add_colored_rect(Rect::from_center_size(a, Vec2::splat(3.0)), shade(1.0)),
                2 => line(&mut mesh, [a, b], Stroke::new(1.0, shade(1.0))),
                _ => {
                    let [[ax, ay, az], [bx, by, bz]] = [1, 2].map(|at| difference(face[at], face[0]));
                    let normal = [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx];
                    triangle(
                        &mut mesh,
                        [a, b, c],
                        shade(0.3 + 0.7 * normal[2].abs() / length(normal).max(f32::MIN_POSITIVE)),
                    );
                    let edges = [[a, b], [b, c], [c, a]].into_iter().filter(|_| is_outlined);
                    edges.for_each(|edge| line(&mut mesh, edge, Stroke::new(1.0, shade(0.25))));
                }
            }
        }
        vec![Shape::Mesh(Arc::new(mesh))]
    }
}

fn difference(one: Point, other: Point) -> Point {
    [0, 1, 2].map(|axis| one[axis] - other[axis])
}

fn length([x, y, z]: Point) -> f32 {
    x.hypot(y).hypot(z)
}

fn triangle(mesh: &mut egui::Mesh, corners: [Pos2; 3], colour: Color32) {
    let first = mesh.vertices.len() as u32;
    corners.into_iter().for_each(|corner| mesh.colored_vertex(corner, colour));
    mesh.add_triangle(first, first + 1, first + 2);
}

fn line(mesh: &mut egui::Mesh, [from, to]: [Pos2; 2], stroke: Stroke) {
    let side = (to - from).normalized().rot90() * stroke.width / 2.0;
    triangle(mesh, [from - side, from + side, to + side], stroke.color);
    triangle(mesh, [from - side, to + side, to - side], stroke.color);
}
