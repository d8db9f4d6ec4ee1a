//! Colours, shapes and texels that depend only on their arguments, so that every run draws the same.

pub use retake_planted::noise;

/// An opaque colour. Neighbouring numbers give clearly different ones.
pub fn hue(number: u32) -> [f32; 4] {
    let wave = |phase: f32| 0.55 + 0.45 * (number as f32 * 2.4 + phase).sin();
    [wave(0.0), wave(2.1), wave(4.2), 1.0]
}

/// A dark colour, to clear to.
pub fn shade(number: u32) -> [f32; 4] {
    let [red, green, blue, _] = hue(number).map(|channel| channel * 0.2);
    [red, green, blue, 1.0]
}

/// A triangle in clip space, turned by `steps` small steps.
pub fn triangle(steps: u32) -> [[f32; 2]; 3] {
    [0.0, 2.1, 4.2].map(|corner| {
        let (sine, cosine) = (corner + steps as f32 * 0.3).sin_cos();
        [0.9 * cosine, 0.9 * sine]
    })
}

/// A square of RGBA texels with no symmetry, so that a flip or a wrong row length shows.
pub fn pattern(side: u32, seed: u32) -> Vec<[u8; 4]> {
    let texel = |index: u32| {
        let (x, y) = (index % side * 8 / side, index / side * 8 / side);
        let [red, green, blue, _] = hue(seed + (x / 2 + y / 2) % 2).map(|channel| channel * 255.0);
        [red as u8, (green * (x + 2) as f32 / 9.0) as u8, (blue * (y + 2) as f32 / 9.0) as u8, 255]
    };
    (0..side * side).map(texel).collect()
}

/// A square of RGBA texels that are smooth, with a fine grain of its own in each channel.
pub fn grainy(side: u32, seed: u32) -> Vec<[u8; 4]> {
    let texel = |(index, grain): (u32, &[u8])| {
        let (x, y) = (index % side * 200 / side, index / side * 200 / side);
        let [red, green, blue] = [0, 1, 2].map(|channel| u32::from(grain[channel] >> 4));
        [(x + seed + red) as u8, (y + green) as u8, ((x + y) / 2 + blue) as u8, 255]
    };
    (0..).zip(noise((3 * side * side) as usize, seed).chunks(3)).map(texel).collect()
}
