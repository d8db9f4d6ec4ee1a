//! What the scene `fates` draws, in both APIs: a square for each thing that can become of a draw at the middle of a
//! half-float target. A last draw shows that target.

#[derive(Clone, Copy, PartialEq)]
pub enum Trial {
    Plain,
    FailsStencil,
    Culled,
    Scissored,
    /// It is drawn in a corner, and does not reach the middle.
    Elsewhere,
    Blended,
}

/// With its colour and its depth. The shader discards a colour with a negative alpha.
pub const DRAWS: [(Trial, [f32; 4], f32); 8] = [
    (Trial::Plain, [0.5, 0.0, 0.0, 1.0], 0.5),
    (Trial::Plain, [0.0, 1.0, 0.0, 1.0], 0.75),
    (Trial::FailsStencil, [0.0, 0.0, 1.0, 1.0], 0.25),
    (Trial::Plain, [1.0, 1.0, 0.0, -1.0], 0.25),
    (Trial::Culled, [1.0, 0.0, 1.0, 1.0], 0.25),
    (Trial::Scissored, [0.0, 1.0, 1.0, 1.0], 0.25),
    (Trial::Elsewhere, [1.0, 1.0, 1.0, 1.0], 0.25),
    (Trial::Blended, [4.5, 0.5, 0.0, 0.5], 0.25),
];
/// The side of that corner, and of the scissor.
pub const CORNER: u32 = 8;

/// The draws start at the third index, and add 1 to each.
pub const INDICES: [u16; 8] = [9, 9, 0, 1, 2, 0, 2, 3];
pub const VERTICES: [[f32; 2]; 5] = [[9.0, 9.0], [-0.75, -0.5], [0.75, -0.5], [0.75, 0.5], [-0.75, 0.5]];

/// `{ vec4 tint; mat2 turn; struct { vec3 colour; float reach; } lights[2]; }`, as std140 lays it out.
pub const MATERIAL: [[f32; 4]; 5] =
    [[1.0, 0.5, 0.0, 1.0], [1.0, 2.0, 0.0, 0.0], [3.0, 4.0, 0.0, 0.0], [0.1, 0.2, 0.3, 7.0], [0.4, 0.5, 0.6, 8.0]];
