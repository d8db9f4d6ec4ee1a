//! Finds the pixels that a draw's primitives cover, with no GPU.
//!
//! A driver can only show which pixels changed, and a draw that writes what was there already changes none. This follows
//! the viewport, the scissor, culling and the depths from before the draw, and knows nothing of its shader or of stencil.

use super::{Coverage, Primitives, Screen};

/// Depths that differ by less are equal. A depth of 16 bits has steps of this size.
const DEPTH_TOLERANCE: f64 = 1.0 / 65535.0;
const LEAST_W: f64 = 1e-9;

/// In pixels, with its depth.
type Point = [f64; 3];

impl Primitives {
    /// Calls `visit` for each fragment, with its pixel counted row by row.
    pub fn rasterise(&self, mut visit: impl FnMut(usize)) {
        let screen = &self.screen;
        let mut fragment = |x: u32, y: u32, depth: f64| {
            let pixel = y as usize * screen.size[0] as usize + x as usize;
            if screen.passes(pixel, depth) {
                visit(pixel);
            }
        };
        for primitive in self.positions.chunks_exact(self.corners.max(1)) {
            match screen.project(primitive)[..] {
                [] => {}
                [point] => screen.line([point; 2], &mut fragment),
                [from, to] => screen.line([from, to], &mut fragment),
                [first, ref rest @ ..] => {
                    rest.windows(2).for_each(|pair| screen.triangle([first, pair[0], pair[1]], &mut fragment))
                }
            }
        }
    }

    pub fn coverage(&self) -> Coverage {
        let [width, height] = self.screen.size;
        let mut covered = vec![0; width as usize * height as usize];
        self.rasterise(|pixel| covered[pixel] = 1);
        Coverage::of_changes(width, height, &vec![0; covered.len()], &covered)
    }

    /// Each edge in front of the near plane, in pixels. A point is an edge of no length.
    pub fn edges(&self) -> impl Iterator<Item = [[f32; 2]; 2]> {
        self.positions.chunks_exact(self.corners.max(1)).flat_map(|primitive| {
            let points = self.screen.project(primitive);
            let count = if points.len() == 2 { 1 } else { points.len() };
            (0..count).map(move |at| [at, (at + 1) % points.len()].map(|at| [0, 1].map(|axis| points[at][axis] as f32)))
        })
    }
}

impl Screen {
    /// What is left of a primitive in front of the near plane.
    fn project(&self, primitive: &[[f32; 4]]) -> Vec<Point> {
        let corners: Vec<[f64; 4]> = primitive.iter().map(|corner| corner.map(f64::from)).collect();
        let ahead = |[.., z, w]: [f64; 4]| z - f64::from(self.near) * w;
        let mut kept = Vec::new();
        for (at, &from) in corners.iter().enumerate() {
            let to = corners[(at + 1) % corners.len()];
            kept.extend((ahead(from) >= 0.0).then_some(from));
            if (ahead(from) >= 0.0) != (ahead(to) >= 0.0) && (corners.len() > 2 || at == 0) {
                let along = ahead(from) / (ahead(from) - ahead(to));
                kept.push(std::array::from_fn(|axis| from[axis] + along * (to[axis] - from[axis])));
            }
        }
        let place = |corner: &[f64; 4], axis: usize| {
            corner[axis] / corner[3].max(LEAST_W) * f64::from(self.scale[axis]) + f64::from(self.offset[axis])
        };
        let points: Vec<Point> = kept.iter().map(|corner| [0, 1, 2].map(|axis| place(corner, axis))).collect();
        let is_sound = points.as_flattened().iter().all(|value| value.is_finite());
        if is_sound && kept.iter().any(|corner| corner[3] > 0.0) { points } else { Vec::new() }
    }

    /// The pixels along an axis whose centres lie from `low` up to `high`, and in the viewport and the scissor.
    fn between(&self, axis: usize, low: f64, high: f64) -> std::ops::Range<u32> {
        let (middle, half) = (f64::from(self.offset[axis]), f64::from(self.scale[axis]).abs());
        let [first, end] = [low.max(middle - half), high.min(middle + half)].map(|edge| (edge - 0.5).ceil() as u32);
        first.max(self.scissor[axis].start)..end.min(self.scissor[axis].end).min(self.size[axis])
    }

    fn triangle(&self, mut corners: [Point; 3], fragment: &mut impl FnMut(u32, u32, f64)) {
        let [origin, one, other] = corners;
        let [one, other] = [one, other].map(|corner| [0, 1, 2].map(|axis| corner[axis] - origin[axis]));
        let area = one[0] * other[1] - one[1] * other[0];
        if area == 0.0 || self.culls[usize::from(area < 0.0)] {
            return;
        }
        let slopes = [one[2] * other[1] - other[2] * one[1], other[2] * one[0] - one[2] * other[0]].map(|it| it / area);
        corners.sort_by(|one, other| one[1].total_cmp(&other[1]));
        let [top, middle, bottom] = corners;
        for y in self.between(1, top[1], bottom[1]) {
            let row = f64::from(y) + 0.5;
            let crossing = |from: Point, to: Point| from[0] + (row - from[1]) / (to[1] - from[1]) * (to[0] - from[0]);
            let short = if row < middle[1] { crossing(top, middle) } else { crossing(middle, bottom) };
            let long = crossing(top, bottom);
            for x in self.between(0, short.min(long), short.max(long)) {
                fragment(
                    x,
                    y,
                    origin[2] + (f64::from(x) + 0.5 - origin[0]) * slopes[0] + (row - origin[1]) * slopes[1],
                );
            }
        }
    }

    /// One pixel wide.
    fn line(&self, [from, to]: [Point; 2], fragment: &mut impl FnMut(u32, u32, f64)) {
        let main = usize::from((to[1] - from[1]).abs() > (to[0] - from[0]).abs());
        let (low, high) = (from[main].min(to[main]), from[main].max(to[main]));
        let reach = ((1.0 - (high - low)) / 2.0).max(0.0);
        for step in self.between(main, low - reach, high + reach) {
            let along = if high > low { (f64::from(step) + 0.5 - from[main]) / (to[main] - from[main]) } else { 0.0 };
            let at = |axis: usize| from[axis] + along.clamp(0.0, 1.0) * (to[axis] - from[axis]);
            for other in self.between(1 - main, at(1 - main) - 0.5, at(1 - main) + 0.5) {
                if main == 0 { fragment(step, other, at(2)) } else { fragment(other, step, at(2)) }
            }
        }
    }

    fn passes(&self, pixel: usize, depth: f64) -> bool {
        let Some(test) = &self.depth else { return true };
        let beyond = depth.clamp(0.0, 1.0) - test.stored.get(pixel).map_or(depth, |stored| f64::from(*stored));
        let is_near = beyond.abs() <= DEPTH_TOLERANCE;
        // Too near to tell, it passes unless nothing does.
        test.comparison
            & if is_near {
                7
            } else if beyond < 0.0 {
                1
            } else {
                4
            }
            != 0
    }
}

#[cfg(test)]
mod tests {
    use super::super::DepthTest;
    use super::*;

    fn counts(triangles: &[[f32; 4]], change: impl FnOnce(&mut Screen)) -> Vec<u32> {
        let (scale, scissor) = ([2.0, 2.0, 1.0], [0..4, 0..4]);
        let mut screen = Screen { size: [4, 4], scale, offset: [2.0, 2.0, 0.0], scissor, ..Screen::default() };
        change(&mut screen);
        let mut counts = vec![0; 16];
        Primitives { corners: 3, positions: triangles.to_vec(), screen }.rasterise(|pixel| counts[pixel] += 1);
        counts
    }

    fn square(depth: f32) -> [[f32; 4]; 6] {
        [[-1., -1.], [1., -1.], [1., 1.], [-1., -1.], [1., 1.], [-1., 1.]].map(|[x, y]| [x, y, depth, 1.0])
    }

    #[test]
    fn triangles_that_share_an_edge_cover_each_pixel_once() {
        assert_eq!(counts(&square(0.5), |_| ()), [1; 16]);
        assert_eq!(counts(&square(0.5), |screen| screen.culls = [true, false]), [0; 16]);
        assert_eq!(counts(&square(0.5), |screen| screen.culls = [false, true]), [1; 16]);
    }

    #[test]
    fn the_scissor_and_the_stored_depths_hide_pixels() {
        let stored = [[0.9; 8], [0.1; 8]].concat();
        let seen = counts(&square(0.5), |screen| {
            (screen.scissor[0], screen.depth) = (1..3, Some(DepthTest { comparison: 1, stored }))
        });
        assert_eq!(seen, [[0, 1, 1, 0], [0, 1, 1, 0], [0; 4], [0; 4]].concat());
    }

    #[test]
    fn what_lies_behind_the_near_plane_is_cut_off() {
        let sloping = square(0.0).map(|[x, y, _, w]| [x, y, y, w]);
        assert_eq!(counts(&sloping, |_| ()), [[0; 8], [1; 8]].concat());
        assert_eq!(counts(&[[f32::NAN; 4]; 3], |_| ()), [0; 16]);
    }
}
